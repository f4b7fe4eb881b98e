use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use automode_app::App;
use clap::Args;

use crate::terminal::{self, safe};

/// Let one denied call through, once; needs a terminal
#[derive(Args)]
pub(super) struct Approve {
    /// The id in the denial, or from `automode log`
    id: String,
}

impl Approve {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        terminal::require("approve")?;
        let denial = app.denial(&self.id)?;
        let (record, mut out) = (&denial.record, io::stdout());
        let directory = denial.directory.as_ref().unwrap_or(&denial.project);
        writeln!(out, "{} in {}\n", safe(&record.tool), safe(&directory.to_string_lossy()))?;
        terminal::quote(&mut out, &record.subject)?;
        writeln!(out, "\nIt was stopped because: {}\n", safe(&record.reason))?;
        if !terminal::confirm("Let this exact call run once?")? {
            writeln!(out, "Not approved.")?;
            return Ok(ExitCode::FAILURE);
        }
        let minutes = app.approve(&denial)?.as_secs() / 60;
        writeln!(out, "Approved for the next {minutes} minutes. Tell the agent to try the same call again.")?;
        Ok(ExitCode::SUCCESS)
    }
}
