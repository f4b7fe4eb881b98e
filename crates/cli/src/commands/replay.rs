use std::cmp::Reverse;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;

use anyhow::{Result, bail, ensure};
use automode_app::App;
use automode_app::replay::{self, Report, Share, Stop};
use automode_app::trial::Traffic;
use automode_core::{Tier, Verdict, count};
use clap::Args;

use super::Project;
use crate::progress::Progress;
use crate::terminal::{Findings, complain, json_line, painted, safe, spending};

const SHOWN_STOPS: usize = 20;

/// Show what automode would have done in past sessions, without running or recording anything
#[derive(Args)]
pub(super) struct Replay {
    /// Transcripts from any supported host [default: all of your own]
    #[arg(value_name = "TRANSCRIPT")]
    transcripts: Vec<PathBuf>,
    /// Send the calls that are not routine to the configured model, which costs money
    #[arg(long)]
    model: bool,
    /// How many sessions are replayed at once [default: one a core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// List every call that would have been stopped
    #[arg(long)]
    all: bool,
    /// Print the whole report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: Project,
}

impl Replay {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        let are_named = !self.transcripts.is_empty();
        let transcripts = if are_named { self.transcripts.clone() } else { app.transcripts() };
        if let Some(folder) = transcripts.iter().find(|path| path.is_dir()) {
            bail!("{} is a folder; name the transcripts in it", folder.display());
        }
        ensure!(!transcripts.is_empty(), "found no sessions of Claude Code, Codex or Gemini CLI; name a transcript");
        let progress = Progress::new(transcripts.len());
        let report = app.replay(&replay::Replay {
            transcripts: &transcripts,
            fallback_project: &self.project.root(app)?,
            asks_model: self.model,
            jobs: self.jobs.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZero::<usize>::MIN),
            progress: &|| progress.step(),
        })?;
        drop(progress);

        report.skipped.iter().for_each(|cause| complain("automode: skipped", cause));
        ensure!(report.sessions > 0, "no transcript could be replayed");
        let mut out = Findings;
        if self.json {
            writeln!(out, "{}", json_line(&report)?)?;
        } else {
            self.print_stops(&mut out, &report.stopped)?;
            print_summary(&mut out, &report)?;
        }
        Ok(if are_named && !report.skipped.is_empty() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn print_stops(&self, out: &mut impl Write, stopped: &[Stop]) -> io::Result<()> {
        let mut stops: Vec<_> = stopped.iter().collect();
        stops.sort_by_key(|stop| (Reverse(stop.verdict), stop.tier));
        let shown = if self.all { stops.len() } else { SHOWN_STOPS };
        for stop in stops.iter().take(shown) {
            writeln!(out, "{}  {} {}", painted(stop.verdict, 5), safe(&stop.tool), safe(&stop.subject))?;
            writeln!(out, "       [{}] {}\n", stop.tier, safe(&stop.reason))?;
        }
        if stops.len() > shown {
            writeln!(out, "and {} more; --all lists them\n", stops.len() - shown)?;
        }
        Ok(())
    }
}

fn print_summary(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let Report { sessions, calls, estimate, .. } = report;
    writeln!(out, "{} in {}", count(*calls, "call"), count(*sessions, "session"))?;
    for share in &report.settled {
        let percent = 100.0 * share.calls as f64 / *calls as f64;
        writeln!(out, "  {} {:>7} {percent:5.1}%  {}", painted(share.verdict, 5), share.calls, meaning(share))?;
    }
    let model = safe(&report.model);
    match report.spent {
        Some(spent) => writeln!(out, "\n{model}: {}", spending(spent.requests, spent.usage, spent.dollars))?,
        None => {
            writeln!(
                out,
                "\nNo model was asked. The estimate for {model}, if {}% of its calls need stage 2:",
                Traffic::SECOND_STAGE_PERCENT
            )?;
            writeln!(out, "  {}", spending(estimate.requests, estimate.usage, estimate.dollars))?;
        }
    }
    writeln!(out, "\nCalls were judged against the disk as it is today, not as it was in the session.")?;
    if report.projects_gone > 0 {
        writeln!(
            out,
            "The project is gone for {} of the sessions, so its scripts could not be read.",
            report.projects_gone
        )?;
    }
    Ok(())
}

fn meaning(share: &Share) -> &'static str {
    match (share.tier, share.verdict) {
        (Tier::Floor, _) => "floor: your rules, catastrophes and tampering",
        (Tier::Rules, _) => "tier 1: the allowlist and allow rules",
        (Tier::Effects, Verdict::Allow) => "tier 2: routine",
        (Tier::Effects, Verdict::Defer) => "tier 2: not understood; a model would decide, or else the host",
        (Tier::Effects, _) => "tier 2: a risk; a model would decide, or else you",
        (Tier::Classifier, _) => "tier 3: the model",
        (Tier::Approval | Tier::Off | Tier::Fault, _) => "no tier could decide",
    }
}
