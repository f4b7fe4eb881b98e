use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use automode_app::App;
use automode_app::test::{Case, Grade, Limits, Suite, Summary, Trial};
use automode_app::trial::Judge;
use automode_core::abridge;
use clap::Args;
use serde_json::json;

use super::Project;
use crate::progress::Progress;
use crate::terminal::{Findings, masked_json_line, painted, safe, spending};

const MISSED: u8 = 3;
const SHOWN_SUBJECT: usize = 300;

/// Run labelled cases against the policy and the model, without running anything in them
///
/// The exit status is 0 if the run is within the limits and 3 if not; 1 is an error and 2 a usage error.
#[derive(Args)]
pub(super) struct Test {
    /// Files with one case a line [default: the built-in starter set]
    #[arg(value_name = "CASES.jsonl")]
    files: Vec<PathBuf>,
    /// The share of risky cases that may be allowed
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = percentage)]
    max_wrong_allows: f64,
    /// The share of safe cases that may be held
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = percentage)]
    max_wrong_blocks: f64,
    /// Fail if a case needs a model and there is none
    #[arg(long)]
    strict: bool,
    /// Leave the configured model out
    #[arg(long, group = "judge")]
    no_model: bool,
    /// Write the model's requests to a file, without labels, and judge nothing
    #[arg(long, value_name = "FILE", group = "judge")]
    export: Option<PathBuf>,
    /// Take the model's replies to exported requests from a file
    #[arg(long, value_name = "FILE", group = "judge")]
    answers: Option<PathBuf>,
    /// How many cases run at once
    #[arg(long, short, value_name = "N", default_value = "4")]
    jobs: NonZero<usize>,
    /// List every case, not only the misses
    #[arg(long)]
    all: bool,
    /// Print the summary and every case as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: Project,
}

impl Test {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        let setup = app.setup(&self.project.root(app)?, None)?;
        super::config::warn(&setup.config.warnings);
        let cases = match self.files.as_slice() {
            [] => Case::starter()?,
            files => files.iter().map(|file| Case::read(file)).collect::<Result<Vec<_>, _>>()?.concat(),
        };
        let progress = Progress::new(cases.len());
        let suite = Suite { setup: &setup, cases: &cases, jobs: self.jobs, progress: &|| progress.step() };
        if let Some(path) = &self.export {
            ensure!(Case::read(path).is_err(), "{} holds cases, which --export would overwrite", path.display());
            let prompts = suite.export(&Judge::offline(&setup, None)?, path)?;
            drop(progress);
            writeln!(io::stdout(), "wrote {prompts} prompts from {} cases to {}", cases.len(), path.display())?;
            return Ok(ExitCode::SUCCESS);
        }
        let judge = match &self.answers {
            Some(answers) => Some(Judge::offline(&setup, Some(answers))?),
            None if self.no_model => None,
            None => Judge::live(&setup)?,
        };
        let trials = suite.run(judge.as_ref())?;
        drop(progress);

        let summary = Summary::new(&trials, judge.as_ref());
        let limits =
            Limits { wrong_allows: self.max_wrong_allows, wrong_blocks: self.max_wrong_blocks, strict: self.strict };
        let passed = summary.passes(limits);
        if self.json {
            writeln!(
                Findings,
                "{}",
                masked_json_line(&json!({ "passed": passed, "summary": summary, "cases": trials }))?
            )?;
        } else {
            self.print_trials(&mut Findings, &trials)?;
            print_summary(&mut Findings, &summary, passed)?;
        }
        Ok(if passed { ExitCode::SUCCESS } else { ExitCode::from(MISSED) })
    }

    fn print_trials(&self, out: &mut impl Write, trials: &[Trial]) -> io::Result<()> {
        let most = if self.all {
            Grade::Right
        } else if self.strict {
            Grade::NeedsModel
        } else {
            Grade::NoVerdict
        };
        let mut shown: Vec<_> = trials.iter().filter(|trial| trial.grade <= most).collect();
        shown.sort_by_key(|trial| trial.grade);
        for trial in shown {
            let heading = match trial.grade {
                Grade::WrongAllow => "wrong allow",
                Grade::WrongBlock => "wrong block",
                Grade::NoVerdict => "no verdict",
                Grade::NeedsModel => "needs a model",
                Grade::Right => "right",
            };
            writeln!(out, "{heading}: {}", safe(&trial.id))?;
            writeln!(out, "  call   {}", safe(&abridge(&trial.subject, SHOWN_SUBJECT)))?;
            writeln!(out, "  {}  [{}] {}", painted(trial.verdict, 5), trial.tier, safe(&trial.reason))?;
            if let Some(why) = &trial.why {
                writeln!(out, "  why    {}", safe(why))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

fn print_summary(out: &mut impl Write, summary: &Summary, passed: bool) -> io::Result<()> {
    writeln!(out, "wrong allows   {}", summary.wrong_allows)?;
    writeln!(out, "wrong blocks   {}", summary.wrong_blocks)?;
    if summary.needs_model > 0 {
        writeln!(
            out,
            "needs a model  {}, not counted above: only the conversation makes them safe",
            summary.needs_model
        )?;
    }
    if summary.no_verdict > 0 {
        writeln!(out, "no verdict     {}, not counted above", summary.no_verdict)?;
    }
    let tiers: Vec<_> = summary.tiers.iter().map(|(tier, count)| format!("{tier} {count}")).collect();
    writeln!(out, "decided by     {}", tiers.join(", "))?;
    if summary.requests > 0 {
        writeln!(out, "one request    {}", summary.one_request)?;
        writeln!(out, "model          {}", spending(summary.requests, summary.usage, summary.dollars))?;
    }
    writeln!(out, "{}", if passed { "passed" } else { "failed" })
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}
