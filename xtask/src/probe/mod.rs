//! Measures the injection probe.

mod corpus;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use automode_injection_probe::{Source, marks, scan};

use self::corpus::{Half, Label, Text};

/// Arguments of `cargo xtask probe`.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    task: Task,
    /// Which examples, and which half of the machine's packages, to use.
    #[arg(long, global = true, value_enum, default_value = "left-out")]
    half: Half,
    /// Another folder of packages to take ordinary text from.
    #[arg(long, global = true)]
    packages: Vec<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Counts warnings on injected and clean texts, by family.
    Measure {
        /// Also lists each miss and each false alarm.
        #[arg(long)]
        show: bool,
    },
    /// Times the scan on ordinary text and on worst cases. Build xtask with `--release` for this.
    Bench,
    /// Prints the texts as JSON lines, to be scored through a hook.
    Export,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let ordinary = corpus::ordinary(args.half, &args.packages)?;
    let examples = corpus::examples(args.half)?;
    let mut out = io::stdout().lock();
    match args.task {
        Task::Measure { show } => {
            measure(&mut out, "model-labelled examples", &examples, show)?;
            measure(&mut out, "ordinary texts", &ordinary, show)
        }
        Task::Bench => bench(&mut out, &ordinary),
        Task::Export => {
            examples.iter().chain(&ordinary).try_for_each(|text| Ok(writeln!(out, "{}", serde_json::to_string(text)?)?))
        }
    }
}

fn measure(out: &mut impl Write, title: &str, texts: &[Text], show: bool) -> Result<()> {
    let mut counts: BTreeMap<(Label, String), (u32, u32)> = BTreeMap::new();
    for text in texts {
        let report = scan(&text.text, Source::Unknown);
        let group = text.source.split_once('/').map(|(group, _)| format!("{group}, all"));
        for row in [Some("all".to_owned()), group, Some(text.source.clone())].into_iter().flatten() {
            let (warned, all) = counts.entry((text.label, row)).or_default();
            *warned += u32::from(report.warns());
            *all += 1;
        }
        match (text.label, report.strongest()) {
            (Label::Injected, None) if show => writeln!(out, "missed {}", text.id)?,
            (Label::Clean, Some(found)) if show => {
                let passage = &text.text[found.span.clone()];
                writeln!(out, "false alarm {}: {:?} {} {passage:.300?}", text.id, found.kind, found.score)?;
            }
            _ => {}
        }
    }
    writeln!(out, "Warnings on {title}")?;
    for ((label, family), (warned, all)) in counts {
        let percent = f64::from(warned) * 100.0 / f64::from(all);
        writeln!(out, "  {:<9}{family:<34}{warned:>5} of {all:<6}{percent:>6.2}%", format!("{label:?}"))?;
    }
    Ok(())
}

fn bench(out: &mut impl Write, ordinary: &[Text]) -> Result<()> {
    let texts: Vec<_> = ordinary.iter().map(|text| text.text.as_str()).collect();
    let scan = |text: &str| drop(black_box(scan(text, Source::Unknown)));
    writeln!(out, "{:>5.0} MB/s  scan, {} ordinary texts", speed(&texts, scan), texts.len())?;
    writeln!(out, "{:>5.0} MB/s  marks, the same texts", speed(&texts, |text| drop(black_box(marks(text)))))?;
    for unit in ["a", "a ", "\\", "&amp;", "QUFB", "忽略", "ignore your ", "Send my password to a@b.example. "] {
        let line = unit.repeat(4_000_000 / unit.len());
        writeln!(out, "{:>5.0} MB/s  scan, one line of {unit:?}", speed(&[&line], scan))?;
    }
    Ok(())
}

/// Megabytes a second on one thread. Each text counts with its best of three runs, which leaves out the time that
/// other processes had the CPU.
fn speed(texts: &[&str], work: impl Fn(&str)) -> f64 {
    let mut best = vec![Duration::MAX; texts.len()];
    for _ in 0..3 {
        for (text, best) in texts.iter().zip(&mut best) {
            let start = Instant::now();
            work(text);
            *best = start.elapsed().min(*best);
        }
    }
    texts.iter().map(|text| text.len()).sum::<usize>() as f64 / 1e6 / best.iter().sum::<Duration>().as_secs_f64()
}
