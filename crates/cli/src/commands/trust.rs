use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use automode_app::App;
use clap::Args;

use super::Project;
use crate::terminal::{self, safe};

/// Let a project's own config and allow rules loosen the policy, for as long as they stay unchanged
#[derive(Args)]
pub(super) struct Trust {
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
    /// Withdraw the trust
    #[arg(long, conflicts_with = "yes")]
    revoke: bool,
    #[command(flatten)]
    project: Project,
}

impl Trust {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        let (project, mut out) = (self.project.root(app)?, io::stdout());
        if self.revoke {
            app.trust(&project, &[])?;
            writeln!(out, "This project's settings can now only tighten the policy.")?;
            return Ok(ExitCode::SUCCESS);
        }
        let proposals = app.proposals(&project)?;
        if proposals.iter().all(|proposal| proposal.is_trusted) {
            writeln!(
                out,
                "{}",
                if proposals.is_empty() { "This project has nothing to trust." } else { "Already trusted." }
            )?;
            return Ok(ExitCode::SUCCESS);
        }
        for proposal in proposals.iter().filter(|proposal| !proposal.is_trusted) {
            writeln!(out, "{}", safe(&proposal.file.to_string_lossy()))?;
            terminal::quote(&mut out, &proposal.content)?;
        }
        if !self.yes {
            terminal::require("trust` without `--yes")?;
            if !terminal::confirm("Trust these settings?")? {
                writeln!(out, "Not trusted.")?;
                return Ok(ExitCode::FAILURE);
            }
        }
        app.trust(&project, &proposals)?;
        writeln!(out, "Trusted. Any change to them needs `automode trust` again.")?;
        Ok(ExitCode::SUCCESS)
    }
}
