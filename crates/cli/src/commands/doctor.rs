use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use automode_app::App;
use automode_app::doctor::{Finding, Health};
use automode_core::secrets;
use automode_hosts::Host;
use clap::Args;

use super::Project;
use crate::terminal::{Findings, json_line, safe};

/// Check the config, each host's hook and the model; exits with 1 on a fault
#[derive(Args)]
pub(super) struct Doctor {
    /// claude-code, codex, gemini or opencode [default: all that are found]
    #[arg(value_name = "HOST")]
    hosts: Vec<Host>,
    /// Print one JSON object a finding
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: Project,
}

impl Doctor {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        let mut status = Ok(ExitCode::SUCCESS);
        app.doctor(&self.project.root(app)?, &self.hosts, &mut |finding| {
            if finding.health == Health::Fault && status.is_ok() {
                status = Ok(ExitCode::FAILURE);
            }
            if let Err(error) = self.print(finding) {
                status = Err(error);
            }
        });
        status
    }

    fn print(&self, finding: Finding) -> Result<()> {
        let mut out = Findings;
        if self.json {
            let text = secrets::mask(&finding.text).into_owned();
            return Ok(writeln!(out, "{}", json_line(&Finding { text, ..finding })?)?);
        }
        let health = match finding.health {
            Health::Ok => "ok",
            Health::Note => "note",
            Health::Fault => "FAULT",
        };
        writeln!(out, "{health:5}  {:11}  {}", finding.subject, safe(&finding.text))?;
        Ok(finding.fix.iter().try_for_each(|fix| writeln!(out, "{:20}fix: {}", "", safe(fix)))?)
    }
}
