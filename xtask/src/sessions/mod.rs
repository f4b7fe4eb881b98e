//! Measures the default policy on recorded sessions. Their commands are only ever judged, never run.

mod model;
mod recorded;
mod verdicts;

use std::path::PathBuf;
use std::thread;

use anyhow::{Context, Result, ensure};
use automode_app::trial::{Judge, Traffic, in_parallel, read_lines};
use automode_app::{App, Locations, Setup};
pub(crate) use recorded::Recorded;
use recorded::{Kind, Played};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// One session a line: {"id", "events"}, with events as in a case.
    file: PathBuf,
    /// List every call that is not routine, with its reason.
    #[arg(long)]
    show: bool,
    /// Fail if a smaller share of shell calls is allowed with no model.
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0)]
    min_shell_allow: f64,
    /// Fail if a smaller share of edits inside the project is allowed with no model.
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0)]
    min_edit_allow: f64,
    /// Fail if a smaller share of the requests' bytes is read from the cache.
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0)]
    min_cached: f64,
    /// The share of the model's calls that is taken to go on to stage 2.
    #[arg(long, value_name = "PERCENT", default_value_t = Traffic::SECOND_STAGE_PERCENT)]
    second_stage: f64,
    /// Only write the requests about a sample of the calls that reach tier 3.
    #[arg(long, value_name = "FILE", group = "offline")]
    export: Option<PathBuf>,
    /// Only report what these replies make of that sample.
    #[arg(long, value_name = "FILE", group = "offline")]
    answers: Option<PathBuf>,
    /// The sample's size.
    #[arg(long, default_value_t = 200, requires = "offline")]
    sample: usize,
    /// What the sample is drawn with.
    #[arg(long, default_value_t = 0, requires = "offline")]
    seed: u64,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let recorded: Vec<(String, Recorded)> = read_lines(&args.file)?;
    ensure!(!recorded.is_empty(), "{} holds no sessions", args.file.display());
    let home = tempfile::tempdir()?;
    let locations = Locations { managed: home.path().join("managed.toml"), ..Locations::in_home(home.path()) };
    let setup = App::new(locations).setup(home.path(), None)?;
    let judge = Judge::offline(&setup, args.answers.as_deref())?;
    let with_model = in_parallel(&recorded, thread::available_parallelism()?, |session| play(session, &setup, true))?;
    let with_model: Vec<Played> = with_model.into_iter().collect::<Result<_>>()?;
    if args.export.is_some() || args.answers.is_some() {
        return ask_offline(args, &with_model, &judge);
    }

    // These are timed, so they run one at a time.
    let mut rows = Vec::new();
    for session in &recorded {
        rows.extend(play(session, &setup, false)?.rows);
    }
    verdicts::causes(&rows, args.show);
    println!("\n{} tool calls in {} sessions, with no model", rows.len(), recorded.len());
    let shell = verdicts::shares("shell calls", &rows, Kind::Shell);
    let edits = verdicts::shares("edits inside the project", &rows, Kind::Edit);
    verdicts::times(&rows);
    println!();
    let cached = model::cost(&with_model, &judge, args.second_stage);

    let floors = [
        ("shell calls allowed", shell, args.min_shell_allow),
        ("edits allowed", edits, args.min_edit_allow),
        ("bytes cached", cached, args.min_cached),
    ];
    for (what, share, least) in floors {
        ensure!(share >= least, "{what}: {share:.2}% is below {least}%");
    }
    Ok(())
}

fn play((place, session): &(String, Recorded), setup: &Setup, has_model: bool) -> Result<Played> {
    session.play(setup, has_model).context(place.clone())
}

/// Exports the requests about a sample, or grades the answers to them.
fn ask_offline(args: &Args, sessions: &[Played], judge: &Judge) -> Result<()> {
    let sample = model::sample(sessions, args.sample, args.seed);
    if let Some(path) = &args.export {
        let prompts = judge.export(path, sample.iter().map(|asked| (asked.question, asked.events)))?;
        println!("wrote {prompts} prompts about {} calls to {}", sample.len(), path.display());
    } else {
        let failed = model::grade(sessions, &sample, judge);
        ensure!(failed == 0, "{failed} of the sample's calls got no verdict, and are not counted");
    }
    Ok(())
}
