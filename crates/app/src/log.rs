//! Past verdicts and warnings, from the journals.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use automode_classifier::Abilities;
use automode_core::{Call, Event, Record, Review, Tier, Timestamp, Usage, Verdict};
use automode_journal::{Reader, Store};
use serde::Serialize;

use crate::config::ModelChoice;
use crate::{App, Error};

/// Which entries to show. Each part that is set must match.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Any of these verdicts. Warnings have none.
    pub verdicts: Vec<Verdict>,
    /// This tool.
    pub tool: Option<String>,
    /// A session whose name holds this text, such as a host's name or part of an id.
    pub session: Option<String>,
    /// This project.
    pub project: Option<PathBuf>,
    /// From this time on.
    pub since: Option<Timestamp>,
}

/// A verdict or a warning.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    /// When, in milliseconds since the Unix epoch.
    pub at: Timestamp,
    /// The session: its host's name, then the host's id for it.
    pub session: String,
    /// The session's project.
    pub project: PathBuf,
    /// The call's tool.
    pub tool: String,
    /// The verdict. Absent for a warning about the tool's output.
    #[serde(flatten)]
    pub ruling: Option<Ruling>,
    /// Why.
    pub reason: String,
}

/// The part of an [`Entry`] that only a verdict has.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ruling {
    /// The verdict.
    pub verdict: Verdict,
    /// What decided.
    pub tier: Tier,
    /// The call's command, path or input.
    pub subject: String,
    /// What to give `automode approve`.
    pub id: Option<String>,
    /// What auto mode would have said, where it was only observing.
    pub observed: Option<Verdict>,
    /// How long the decision took.
    pub micros: u64,
    /// The model's part.
    pub review: Option<Review>,
}

/// What a run of entries adds up to.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    /// How many verdicts there are.
    pub calls: usize,
    /// The count of each verdict.
    pub verdicts: BTreeMap<Verdict, usize>,
    /// The count for each deciding tier.
    pub tiers: BTreeMap<Tier, usize>,
    /// The count of each verdict that auto mode would have given while it only observed.
    pub observed: BTreeMap<Verdict, usize>,
    /// Allowed calls, other than of the tools that no host asks about.
    pub prompts_saved: usize,
    /// The probe's warnings.
    pub warnings: usize,
    /// The median time of a decision.
    pub median_micros: u64,
    /// The time of all decisions together.
    pub total_micros: u64,
    /// The model's requests.
    pub requests: usize,
    /// The model's tokens.
    pub usage: Usage,
    /// Their cost in US dollars, if the price of every model is known.
    pub dollars: Option<f64>,
}

/// Reads the journals, and goes on from where it stopped.
#[derive(Debug)]
pub struct Log {
    store: Store,
    filter: Filter,
    sessions: HashMap<String, Progress>,
}

#[derive(Debug)]
struct Progress {
    reader: Reader,
    project: PathBuf,
    at: Timestamp,
}

impl App {
    /// A reader of the entries that match `filter`.
    pub fn log(&self, filter: Filter) -> Log {
        Log { store: self.store.clone(), filter, sessions: HashMap::new() }
    }
}

impl Log {
    /// The last `limit` entries that have not been returned yet, oldest first.
    pub fn read(&mut self, limit: usize) -> Result<Vec<Entry>, Error> {
        let mut entries: Vec<Entry> = Vec::new();
        for session in self.store.sessions()? {
            let oldest_wanted =
                entries.len().checked_sub(limit).and_then(|index| entries.get(index)).map(|entry| entry.at);
            if Some(session.modified) < oldest_wanted.max(self.filter.since) {
                break;
            }
            if self.filter.session.as_ref().is_some_and(|part| !session.name.contains(part)) {
                continue;
            }
            let start =
                || Progress { reader: Reader::new(session.path), project: PathBuf::new(), at: session.modified };
            let progress = self.sessions.entry(session.name.clone()).or_insert_with(start);
            let events = progress.reader.read()?.into_iter();
            entries.extend(
                events
                    .filter_map(|event| progress.entry(&session.name, event))
                    .filter(|entry| self.filter.accepts(entry)),
            );
            if entries.len() >= limit {
                entries.sort_by_key(|entry| entry.at);
                entries.drain(..entries.len() - limit);
            }
        }
        entries.sort_by_key(|entry| entry.at);
        // Sessions that were passed over are old news to a reader that goes on.
        self.filter.since =
            self.filter.since.max(entries.first().filter(|_| entries.len() >= limit).map(|entry| entry.at));
        Ok(entries)
    }
}

impl Progress {
    fn entry(&mut self, session: &str, event: Event) -> Option<Entry> {
        let (tool, ruling, reason) = match event {
            Event::Decided(record) => {
                let Record { at, tool, subject, verdict, tier, reason, micros, review, observed, seal, .. } = *record;
                self.at = at;
                let id = seal.map(|seal| seal.short().to_owned());
                (tool, Some(Ruling { verdict, tier, subject, id, observed, micros, review }), reason)
            }
            Event::Warned { tool } => (tool, None, "its output may hold injected instructions".to_owned()),
            Event::Finished { at: Some(at), .. } => {
                self.at = at;
                return None;
            }
            Event::Began { project, .. } => {
                self.project = project;
                return None;
            }
            _ => return None,
        };
        Some(Entry { at: self.at, session: session.to_owned(), project: self.project.clone(), tool, ruling, reason })
    }
}

impl Filter {
    fn accepts(&self, entry: &Entry) -> bool {
        let is_listed = |ruling: &Ruling| self.verdicts.contains(&ruling.observed.unwrap_or(ruling.verdict));
        (self.verdicts.is_empty() || entry.ruling.as_ref().is_some_and(is_listed))
            && self.tool.as_ref().is_none_or(|tool| tool.eq_ignore_ascii_case(&entry.tool))
            && self.project.as_ref().is_none_or(|project| *project == entry.project)
            && self.since.is_none_or(|since| entry.at >= since)
    }
}

impl Summary {
    /// Adds up `entries`. The `configured` model's prices take the place of the listed ones.
    pub fn of(entries: &[Entry], configured: Option<&ModelChoice>) -> Self {
        let mut summary = Self { dollars: Some(0.0), ..Self::default() };
        let mut times = Vec::new();
        for entry in entries {
            let Some(ruling) = &entry.ruling else {
                summary.warnings += 1;
                continue;
            };
            *summary.verdicts.entry(ruling.verdict).or_default() += 1;
            *summary.tiers.entry(ruling.tier).or_default() += 1;
            if let Some(observed) = ruling.observed {
                *summary.observed.entry(observed).or_default() += 1;
            }
            let is_never_asked = Call::is_allowlisted_tool(&entry.tool);
            summary.prompts_saved +=
                usize::from(ruling.verdict == Verdict::Allow && ruling.tier != Tier::Approval && !is_never_asked);
            times.push(ruling.micros);
            if let Some(review) = ruling.review.as_ref().filter(|review| !review.stages.is_empty()) {
                let own = configured
                    .map(|model| &model.provider)
                    .filter(|provider| provider.effective_model() == Some(&review.model));
                let abilities =
                    own.map(|provider| provider.effective_abilities()).or_else(|| Abilities::listed(&review.model));
                let cost = abilities.and_then(|abilities| {
                    review.stages.iter().map(|stage| abilities.cost(stage.usage)).sum::<Option<f64>>()
                });
                summary.dollars = summary.dollars.zip(cost).map(|(sum, cost)| sum + cost);
                summary.requests += review.stages.len();
                summary.usage = [summary.usage, review.usage()].into_iter().sum();
            }
        }
        times.sort_unstable();
        Self {
            calls: times.len(),
            median_micros: times.get(times.len() / 2).copied().unwrap_or_default(),
            total_micros: times.iter().fold(0, |sum, micros| micros.saturating_add(sum)),
            ..summary
        }
    }
}
