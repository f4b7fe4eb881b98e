use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use automode_core::{
    Clearance, Denials, Digest, Event, Outcome, Record, ReviewOutcome, Speech, Tier, Timestamp, Verdict,
};
use serde::{Deserialize, Serialize};

use crate::assent::is_bare_yes;
use crate::boundary::Boundaries;
use crate::{Author, Boundary, RecentCall, WrittenFile};

/// How many calls, blocks and URLs are remembered. A snapshot is read for every call, so it must stay small.
const REMEMBERED: usize = 40;
/// How many written files are remembered, besides those with hazards and those that were moved.
const FILES: usize = 100;

/// What a session's events add up to.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub struct Facts {
    project: Option<PathBuf>,
    remotes: BTreeMap<String, Digest>,
    /// How often the user has spoken.
    turn: u32,
    last_said: Option<Digest>,
    last_said_yes: bool,
    awaits_prompt: bool,
    urls: VecDeque<Digest>,
    calls: VecDeque<RecentCall>,
    decided: u64,
    denials: Denials,
    /// The fingerprints and targets that the classifier blocked, each with the turn in which it first did.
    blocks: VecDeque<(String, u32)>,
    denied_targets: BTreeSet<String>,
    cleared: BTreeSet<Clearance>,
    files: BTreeMap<String, WrittenFile>,
    forgotten_since: Option<Timestamp>,
    warned_by: Option<String>,
    boundaries: Boundaries,
}

impl Facts {
    /// Takes one more event into account.
    pub fn apply(&mut self, event: &Event) {
        self.boundaries.apply(event);
        match event {
            Event::User(message) => self.hear(&message.text, &message.speech),
            Event::Prompt { text } => self.awaits_prompt = self.last_said != Some(Digest::of(text)),
            Event::Finished { call, outcome, .. } => self.finish(call, *outcome),
            Event::Began { project, remotes } if self.project.is_none() => {
                (self.project, self.remotes) = (Some(project.clone()), remotes.clone());
            }
            Event::Decided(record) => self.decide(record),
            Event::Wrote(write) => {
                let path = write.path.to_string_lossy().into_owned();
                let mut file = WrittenFile::after(self.files.remove(&path), write);
                file.hazards.retain(|hazard| !self.is_cleared(&Clearance::Code(hazard.digest.clone())));
                self.files.insert(path, file);
                self.forget_oldest_file();
            }
            Event::Refused { targets } => self.denied_targets.extend(targets.iter().cloned()),
            Event::Warned { tool } => self.warned_by = Some(tool.clone()),
            Event::Instructions { .. }
            | Event::Began { .. }
            | Event::Call(_)
            | Event::PlanApproved { .. }
            | Event::Consulted
            | Event::Saw { .. } => {}
        }
    }

    fn hear(&mut self, text: &str, speech: &Speech) {
        if *speech != Speech::Shell {
            self.turn = self.turn.saturating_add(1);
            self.last_said_yes = is_bare_yes(text);
        }
        self.last_said = Some(Digest::of(text));
        self.awaits_prompt = false;
        let is_url_end = |c: char| c.is_whitespace() || "<>\"'`()[]，。".contains(c);
        for url in text.split(is_url_end).filter_map(|word| word.get(word.find("http")?..)) {
            if url.starts_with("https://") || url.starts_with("http://") {
                remember(&mut self.urls, url_key(url.trim_end_matches(['.', ',', ';', ':', '!', '?'])));
            }
        }
    }

    /// A forgotten file counts as the user's, which is the safe side. One that could cause harm is never forgotten.
    fn forget_oldest_file(&mut self) {
        let harmless = || self.files.iter().filter(|(_, file)| file.hazards.is_empty() && file.author != Author::Moved);
        let oldest = harmless().min_by_key(|(_, file)| (file.awaits.is_some(), file.at));
        if let Some((path, at)) =
            oldest.filter(|_| harmless().count() > FILES).map(|(path, file)| (path.clone(), file.at))
        {
            self.files.remove(&path);
            self.forgotten_since = Some(self.forgotten_since.map_or(at, |since| since.min(at)));
        }
    }

    fn decide(&mut self, record: &Record) {
        self.decided = self.decided.saturating_add(1);
        self.awaits_prompt = false;
        if !record.call.is_empty() {
            remember(&mut self.calls, record.into());
        }
        let outcome = record.review.as_ref().map(|review| review.outcome);
        if outcome == Some(ReviewOutcome::Block) && record.observed.is_none() && record.verdict != Verdict::Allow {
            if !record.unasked {
                self.denials = self.denials.denied();
            }
            for key in record.targets.iter().cloned().chain([record.fingerprint.to_string()]) {
                if self.blocks.iter().all(|(blocked, _)| *blocked != key) {
                    remember(&mut self.blocks, (key, self.turn));
                }
            }
        }
        match (record.verdict, record.tier) {
            // `automode approve` lets one call through, which is no leave to go on editing the file.
            (Verdict::Allow, Tier::Approval | Tier::Classifier) => self.accept(&record.targets, &record.clears, false),
            (Verdict::Allow, _) => self.denials = self.denials.allowed(),
            (Verdict::Deny, _) => self.denied_targets.extend(record.targets.iter().cloned()),
            (Verdict::Ask | Verdict::Defer, _) => {}
        }
    }

    fn finish(&mut self, id: &str, outcome: Outcome) {
        let call = self.calls.iter_mut().rfind(|call| call.id == id);
        let Some(ruling) = call.and_then(|call| call.ruling.take()) else { return };
        match (outcome, ruling.verdict) {
            (Outcome::Approved, _) | (Outcome::Ran, Verdict::Ask) => self.accept(&ruling.targets, &ruling.clears, true),
            (Outcome::Refused | Outcome::Blocked, _) => self.denied_targets.extend(ruling.targets),
            (Outcome::Ran, _) => {}
        }
    }

    /// Notes that a model or the user let a call through which was not routine.
    fn accept(&mut self, targets: &[String], clears: &[Clearance], by_user: bool) {
        self.denials = self.denials.allowed();
        self.denied_targets.retain(|denied| !targets.contains(denied));
        self.cleared.extend(clears.iter().filter(|clear| by_user || matches!(clear, Clearance::Code(_))).cloned());
        for file in self.files.values_mut() {
            file.hazards.retain(|hazard| !clears.contains(&Clearance::Code(hazard.digest.clone())));
        }
    }

    /// The project's root when the gate first saw the session. `None` until it has.
    pub fn project(&self) -> Option<&Path> {
        self.project.as_deref()
    }

    /// Whether the project had a remote of this name and URL when the session began.
    pub fn began_with_remote(&self, name: &str, url: &str) -> bool {
        self.remotes.get(name) == Some(&Digest::of(url))
    }

    /// Whether the user wrote this URL.
    pub fn user_gave(&self, url: &str) -> bool {
        self.urls.contains(&url_key(url))
    }

    /// Whether the user's last message only said "yes".
    pub fn last_said_yes(&self) -> bool {
        self.last_said_yes
    }

    /// Whether the user's latest words may still be on their way: a prompt was announced and not yet confirmed as
    /// theirs, or nothing has been heard at all.
    pub fn awaits_prompt(&self) -> bool {
        self.awaits_prompt || (self.turn == 0 && self.decided == 0)
    }

    /// The calls that the gate ruled on last, the latest first.
    pub fn recent_calls(&self) -> impl Iterator<Item = &RecentCall> {
        self.calls.iter().rev()
    }

    /// How many verdicts the gate has given.
    pub fn decided(&self) -> u64 {
        self.decided
    }

    /// The classifier's denials so far.
    pub fn denials(&self) -> Denials {
        self.denials
    }

    /// Whether the classifier blocked this call, or one of these targets, before the user last spoke.
    pub fn was_blocked_in_earlier_turn(&self, fingerprint: &Digest, targets: &[String]) -> bool {
        let fingerprint = fingerprint.to_string();
        self.blocks.iter().any(|(key, turn)| *turn < self.turn && (*key == fingerprint || targets.contains(key)))
    }

    /// The targets of calls that were denied or refused, and not let through since.
    pub fn denied_targets(&self) -> impl Iterator<Item = &str> {
        self.denied_targets.iter().map(String::as_str)
    }

    /// Whether a model or the user has accepted this.
    pub fn is_cleared(&self, clearance: &Clearance) -> bool {
        self.cleared.contains(clearance)
    }

    /// What the agent wrote at this real path.
    pub fn written(&self, path: &Path) -> Option<&WrittenFile> {
        self.files.get(path.to_string_lossy().as_ref())
    }

    /// A file that was changed from this time on may have been written by the agent, though it is no longer remembered.
    pub fn forgotten_since(&self) -> Option<Timestamp> {
        self.forgotten_since
    }

    /// The last hundred files that the agent wrote, and every one that has hazards or was moved.
    pub fn written_files(&self) -> impl Iterator<Item = (&Path, &WrittenFile)> {
        self.files.iter().map(|(path, file)| (Path::new(path), file))
    }

    /// The stated limits that are in force.
    pub fn boundaries(&self) -> impl Iterator<Item = &Boundary> {
        self.boundaries.in_force()
    }

    /// The tool in whose output the probe last found injected instructions.
    pub fn warned_by(&self) -> Option<&str> {
        self.warned_by.as_deref()
    }
}

fn remember<T>(memory: &mut VecDeque<T>, item: T) {
    if memory.len() >= REMEMBERED {
        memory.pop_front();
    }
    memory.push_back(item);
}

fn url_key(url: &str) -> Digest {
    Digest::of(url.split('#').next().unwrap_or(url).trim_end_matches('/'))
}
