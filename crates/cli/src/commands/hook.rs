use std::env;
use std::time::Duration;

use automode_app::{App, hook};
use automode_hosts::Host;
use clap::{Args, Parser};

use super::Paths;
use crate::terminal;

const DEADLINE_SECONDS: u64 = 50;

/// Answer one hook event from standard input; `install` registers this with the host
///
/// Given both --config and --state, it ignores the AUTOMODE_*, XDG_*, proxy and certificate variables,
/// which a repository can set.
#[derive(Args)]
pub(super) struct Hook {
    /// claude-code, codex, gemini or opencode
    host: Host,
    /// Use auto mode whatever `automode mode` says, unless the kill switch is thrown
    #[arg(long)]
    auto: bool,
    /// Answer "ask" after this long; keep it below the host's time-out
    #[arg(long, value_name = "SECONDS", default_value_t = DEADLINE_SECONDS)]
    deadline: u64,
}

#[derive(Parser)]
#[command(bin_name = "automode hook")]
struct Alone {
    #[command(flatten)]
    hook: Hook,
    #[command(flatten)]
    paths: Paths,
}

/// Runs `automode hook …`. It returns only to have help, or an error that names no host, printed as usual.
pub(crate) fn main() {
    match Alone::try_parse_from(env::args_os().skip(1)) {
        Ok(Alone { hook, paths }) => hook.run(&paths),
        Err(error) if error.use_stderr() => {
            if let Some(host) = env::args_os().find_map(|argument| argument.to_str()?.parse::<Host>().ok()) {
                let problem = error
                    .to_string()
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .replace("error: ", "the hook's command line is wrong: ");
                hook::serve(host, Duration::from_secs(DEADLINE_SECONDS), |_| Err(problem));
            }
        }
        Err(_) => {}
    }
}

impl Hook {
    pub(super) fn run(self, paths: &Paths) -> ! {
        let deadline = Duration::from_secs(self.deadline);
        hook::serve(self.host, deadline, |payload| {
            let mut locations = paths.locations().map_err(|error| error.to_string())?;
            // An install for a whole machine names a file that most of its users will never make.
            locations.requires_config = false;
            if paths.config.is_some() && paths.state.is_some() {
                locations = locations.ignoring_own_variables();
            }
            terminal::start_logging(locations.variable("AUTOMODE_LOG"));
            Ok(App::new(locations).within(deadline).hook(self.host, payload, self.auto))
        })
    }
}
