use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use automode_app::App;
use automode_app::log::{Entry, Filter, Summary};
use automode_core::{Timestamp, Verdict, abridge};
use clap::Args;
use jiff::tz::TimeZone;
use jiff::{Span, SpanRelativeTo};

use super::current_dir;
use crate::terminal::{json_line, painted, safe, spending};

const POLL: Duration = Duration::from_millis(300);

/// Show recent verdicts and their reasons
#[derive(Args)]
pub(super) struct Log {
    /// Only these verdicts: allow, defer, ask, deny
    #[arg(long, value_delimiter = ',', value_parser = verdict)]
    verdict: Vec<Verdict>,
    /// Only calls of this tool
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Only sessions whose name holds this text, such as a host's name or part of an id
    #[arg(long, value_name = "TEXT")]
    session: Option<String>,
    /// Only sessions in this project
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Only the last so long, such as 30m, 12h or 7d
    #[arg(long, value_name = "TIME", value_parser = duration)]
    since: Option<Duration>,
    /// At most this many entries [default: 40, or all with --json or --summary]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
    /// Keep printing entries as they come
    #[arg(long, short, conflicts_with = "summary")]
    follow: bool,
    /// Print only the totals: prompts saved, denials, time and cost
    #[arg(long)]
    summary: bool,
    /// Print JSON, one object a line
    #[arg(long)]
    json: bool,
}

fn verdict(name: &str) -> Result<Verdict> {
    Ok(serde_json::from_value(name.to_lowercase().into())?)
}

fn duration(text: &str) -> Result<Duration> {
    Ok(text.parse::<Span>()?.to_duration(SpanRelativeTo::days_are_24_hours())?.unsigned_abs())
}

impl Log {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        let project = self
            .project
            .map(|root| root.canonicalize().with_context(|| format!("cannot use the project {}", root.display())));
        let since = self.since.map(|span| Timestamp::now().before(span));
        let mut log = app.log(Filter {
            verdicts: self.verdict,
            tool: self.tool,
            session: self.session,
            project: project.transpose()?,
            since,
        });
        let entries = log.read(self.limit.unwrap_or(if self.json || self.summary { usize::MAX } else { 40 }))?;
        let mut out = io::BufWriter::new(io::stdout().lock());
        // A broken config must not hide the log, which may be what explains it.
        let model = app.config(&current_dir()?).ok().and_then(|config| config.model(app.locations()));
        let summary = Summary::of(&entries, model.as_ref());
        if !self.summary {
            print_entries(&mut out, &entries, self.json)?;
        }
        match (self.follow, self.json, self.summary) {
            (true, ..) => loop {
                thread::sleep(POLL);
                print_entries(&mut out, &log.read(usize::MAX)?, self.json)?;
            },
            (_, true, true) => writeln!(out, "{}", json_line(&summary)?)?,
            (_, true, false) => {}
            (_, false, is_alone) => print_summary(&mut out, &summary, is_alone)?,
        }
        out.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}

fn print_entries(out: &mut impl Write, entries: &[Entry], json: bool) -> Result<()> {
    let zone = TimeZone::system();
    for entry in entries {
        match json {
            true => writeln!(out, "{}", json_line(entry)?)?,
            false => print_entry(out, entry, &zone)?,
        }
    }
    Ok(out.flush()?)
}

fn print_entry(out: &mut impl Write, entry: &Entry, zone: &TimeZone) -> Result<()> {
    let time = jiff::Timestamp::from_millisecond(entry.at.0.try_into()?)?.to_zoned(zone.clone());
    let time = time.strftime("%m-%d %H:%M:%S");
    let Some(ruling) = &entry.ruling else {
        return Ok(writeln!(out, "{time}  warn   {}: {}", safe(&entry.tool), entry.reason)?);
    };
    writeln!(
        out,
        "{time}  {}  {} {}",
        painted(ruling.verdict, 5),
        safe(&entry.tool),
        safe(&abridge(&ruling.subject, 160))
    )?;
    let approval =
        ruling.id.as_ref().filter(|_| ruling.verdict == Verdict::Deny).map(|id| format!(" [automode approve {id}]"));
    Ok(writeln!(out, "{:23}{}: {}{}", "", ruling.tier, safe(&entry.reason), approval.unwrap_or_default())?)
}

fn print_summary(out: &mut impl Write, summary: &Summary, is_alone: bool) -> io::Result<()> {
    if summary.calls + summary.warnings == 0 {
        return writeln!(out, "No entries match.");
    }
    fn list<K: std::fmt::Display>(counts: &std::collections::BTreeMap<K, usize>) -> String {
        counts.iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
    }
    write!(out, "{}", if is_alone { "" } else { "\n" })?;
    writeln!(out, "calls          {}: {}", summary.calls, list(&summary.verdicts))?;
    if !summary.observed.is_empty() {
        writeln!(out, "would have     {}", list(&summary.observed))?;
    }
    writeln!(out, "decided by     {}", list(&summary.tiers))?;
    writeln!(out, "prompts saved  {}", summary.prompts_saved)?;
    if summary.warnings > 0 {
        writeln!(out, "warnings       {}", summary.warnings)?;
    }
    let millis = |micros| Duration::from_micros(micros).as_secs_f64() * 1000.0;
    writeln!(
        out,
        "time           {:.2} ms median, {:.0} ms in all",
        millis(summary.median_micros),
        millis(summary.total_micros)
    )?;
    let cost = if summary.dollars.is_some() { "" } else { ", price not known" };
    writeln!(out, "model          {}{cost}", spending(summary.requests, summary.usage, summary.dollars))
}
