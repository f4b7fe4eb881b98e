use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use automode_app::App;
use automode_app::check::{self, Checked};
use automode_core::{Action, Verdict};
use automode_hosts::Host;
use clap::Args;
use serde_json::json;

use super::{Project, current_dir};
use crate::diagnostic;
use crate::terminal::{Findings, masked_json_line};

/// Judge a command or any tool call, without running it
///
/// The exit status is 0 for allow, 3 for defer, 4 for ask and 5 for deny; 1 is an error and 2 a usage error.
#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    call: Call,
    /// Print the decision as JSON
    #[arg(long)]
    json: bool,
}

/// A call and its conversation, as `check` and `prompt` take them.
#[derive(Args)]
pub(super) struct Call {
    /// The shell command, as one argument; `-` reads it from standard input
    #[arg(required_unless_present = "input", conflicts_with = "input")]
    command: Option<String>,
    /// The tool, by Claude Code's name for it: Bash, PowerShell, Write, mcp__server__tool…
    #[arg(long, default_value = "Bash", value_name = "NAME")]
    tool: String,
    /// The tool's input as JSON, in place of a command; `-` reads it from standard input
    #[arg(long, value_name = "JSON")]
    input: Option<String>,
    /// Something that the user said before the call; repeatable
    #[arg(long, short, value_name = "TEXT", visible_alias = "message")]
    user: Vec<String>,
    /// A transcript of the session so far, from any supported host
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// Also follow this host's own permission rules, as its hook does
    #[arg(long)]
    host: Option<Host>,
    #[command(flatten)]
    project: Project,
}

impl Call {
    pub(super) fn resolve(self, app: &App) -> Result<check::Call> {
        let read = |text: String| -> Result<String> {
            let text =
                if text == "-" { io::read_to_string(io::stdin()).context("cannot read standard input")? } else { text };
            Ok(text.trim_start_matches('\u{feff}').to_owned())
        };
        let input = match (self.command, self.input) {
            (Some(command), _) => json!({ "command": read(command)? }),
            (None, Some(input)) => serde_json::from_str(&read(input)?).context("--input is not valid JSON")?,
            (None, None) => bail!("give a command, or --input"),
        };
        let project = self.project.root(app)?;
        let directory =
            Some(current_dir()?).filter(|here| here.starts_with(&project)).unwrap_or_else(|| project.clone());
        let action = Action::new(self.tool, input).in_dir(directory);
        Ok(check::Call { action, project, host: self.host, transcript: self.transcript, messages: self.user })
    }
}

impl Check {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        let call = self.call.resolve(app)?;
        let Checked { decision, warnings } = app.check(&call)?;
        super::config::warn(&warnings);
        if self.json {
            let mut report = serde_json::to_value(&decision)?;
            report["reason"] = decision.reason().into();
            writeln!(Findings, "{}", masked_json_line(&report)?)?;
        } else {
            diagnostic::print(&mut Findings, &decision, &call.action.subject(), &app.workspace(&call.project))?;
        }
        Ok(ExitCode::from(match decision.verdict {
            Verdict::Allow => 0,
            Verdict::Defer => 3,
            Verdict::Ask => 4,
            Verdict::Deny => 5,
        }))
    }
}
