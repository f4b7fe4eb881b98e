use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use automode_app::App;
use clap::{Args, ValueEnum};

use super::Project;

/// Show the mode, or choose it for all sessions
#[derive(Args)]
pub(super) struct Mode {
    mode: Option<Choice>,
    #[command(flatten)]
    project: Project,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    /// Decide every call
    #[value(alias = "on")]
    Auto,
    /// Like off, but journal what each verdict would have been
    Observe,
    /// Apply only deny and ask rules, catastrophes and tampering; leave the rest to the host
    Off,
}

impl Mode {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        let project = self.project.root(app)?;
        if let Some(choice) = self.mode {
            app.set_mode(
                &project,
                match choice {
                    Choice::Auto => automode_core::Mode::Auto,
                    Choice::Observe => automode_core::Mode::Observe,
                    Choice::Off => automode_core::Mode::Off,
                },
            )?;
        }
        let state = app.mode(&project)?;
        let cause = if state.circuit_broken { " (the kill switch is thrown: `enabled = \"disabled\"`)" } else { "" };
        writeln!(io::stdout(), "{}{cause}", state.active())?;
        Ok(ExitCode::SUCCESS)
    }
}
