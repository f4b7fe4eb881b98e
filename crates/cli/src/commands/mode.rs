use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use automode_app::App;
use clap::{Args, ValueEnum};

use super::current_dir;

/// Show the mode, or choose it for all projects and sessions
#[derive(Args)]
pub(super) struct Mode {
    mode: Option<Choice>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    /// Decide every call
    #[value(alias = "on")]
    Auto,
    /// Like off, but journal what each verdict would have been
    Observe,
    /// Apply only deny and ask rules, catastrophes and tampering; leave the rest to the host's prompt
    Off,
}

impl Mode {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        let project = current_dir()?;
        let shown = match self.mode {
            Some(choice) => {
                let mode = match choice {
                    Choice::Auto => automode_core::Mode::Auto,
                    Choice::Observe => automode_core::Mode::Observe,
                    Choice::Off => automode_core::Mode::Off,
                };
                app.set_mode(&project, mode).map(|()| mode.to_string())?
            }
            None => match app.mode(&project)? {
                state if state.circuit_broken => "off (the kill switch is thrown: `enabled = \"disabled\"`)".to_owned(),
                state => state.active().to_string(),
            },
        };
        writeln!(io::stdout(), "{shown}")?;
        Ok(ExitCode::SUCCESS)
    }
}
