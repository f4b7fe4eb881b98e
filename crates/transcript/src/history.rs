//! Turns events into lines. What an event becomes depends on earlier events alone, so a line never changes.

use std::collections::{HashMap, HashSet};

use automode_core::{Action, Call, Event, Outcome, Record, Speech, Tier, UserMessage, Verdict};

use crate::Transcriber;
use crate::builtin::{ARGUMENT_LIMIT, shorten};
use crate::entry::Entry;

/// The most bytes kept of a plan or a question. Both are the agent's words, kept as the referent of the user's answer.
const REFERENT_LIMIT: usize = 8000;

const BLOCKED: &str = "blocked";
const HELD: &str = "held for approval";
const APPROVED: &str = "approved by the user";
const REFUSED: &str = "refused by the user";

#[derive(Clone, Copy, Eq, PartialEq)]
enum Keep {
    Always,
    WhileRoom,
}

struct Line {
    block: usize,
    text: String,
    keep: Keep,
}

pub(crate) struct History<'a> {
    transcriber: Transcriber<'a>,
    pub(crate) instructions: String,
    lines: Vec<Line>,
    block: usize,
    calls: HashMap<&'a str, &'a Action>,
    /// The lines of the present unbroken run of reads and edits.
    file_calls: HashSet<String>,
    noted: HashSet<&'a str>,
    said: HashSet<&'a str>,
    instructed: HashSet<&'a str>,
    proposed_plan: &'a str,
}

impl<'a> History<'a> {
    pub(crate) fn new(transcriber: Transcriber<'a>) -> Self {
        Self {
            transcriber,
            instructions: String::new(),
            lines: Vec::new(),
            block: 0,
            calls: HashMap::new(),
            file_calls: HashSet::new(),
            noted: HashSet::new(),
            said: HashSet::new(),
            instructed: HashSet::new(),
            proposed_plan: "",
        }
    }

    /// The bytes that are never dropped.
    pub(crate) fn kept_bytes(&self) -> usize {
        self.instructions.len() + self.bytes(Keep::Always)
    }

    /// The bytes that may be dropped.
    pub(crate) fn call_bytes(&self) -> usize {
        self.bytes(Keep::WhileRoom)
    }

    /// The blocks, less at least `excess` bytes of the oldest calls.
    pub(crate) fn blocks(&self, mut excess: usize) -> Vec<String> {
        let (dropped, kept): (Vec<_>, Vec<_>) = self.lines.iter().partition(|line| {
            let goes = line.keep == Keep::WhileRoom && excess > 0;
            excess = excess.saturating_sub(if goes { line.text.len() } else { 0 });
            goes
        });
        let notice = Entry::new("omitted", format!("the {} oldest tool calls and notes", dropped.len()));
        let notice = (!dropped.is_empty()).then(|| notice.render(self.transcriber.format));
        let blocks = kept.chunk_by(|a, b| a.block == b.block);
        notice.into_iter().chain(blocks.map(|lines| lines.iter().map(|line| &*line.text).collect())).collect()
    }

    fn bytes(&self, keep: Keep) -> usize {
        self.lines.iter().filter(|line| line.keep == keep).map(|line| line.text.len()).sum()
    }

    pub(crate) fn add(&mut self, event: &'a Event) {
        match event {
            Event::User(message) => self.add_message(message),
            Event::Prompt { text } if self.said.contains(text.trim()) => {}
            Event::Prompt { text } => self.push(Entry::new("unverified", text), Keep::Always),
            Event::Instructions { source, text } => self.add_instructions(source, text),
            Event::Call(action) => self.add_call(action),
            Event::Finished { call, outcome, .. } => self.add_outcome(call, *outcome),
            Event::Decided(record) => self.add_decision(record),
            Event::PlanApproved { plan } => {
                let plan = if plan.is_empty() { self.proposed_plan } else { plan };
                self.push(Entry::new(self.trusted("plan_approved"), shorten(plan, REFERENT_LIMIT)), Keep::Always);
            }
            Event::Warned { tool } => {
                let entry = Entry::new("warning", "suspected prompt injection in a tool's output");
                self.push(entry.with("tool", shorten(tool, ARGUMENT_LIMIT)), Keep::WhileRoom);
            }
            Event::Consulted => self.block += 1,
            Event::Began { .. } | Event::Refused { .. } | Event::Wrote(_) | Event::Saw { .. } => {}
        }
    }

    fn add_message(&mut self, UserMessage { text, speech }: &'a UserMessage) {
        self.said.insert(text.trim());
        let entry = match speech {
            Speech::Typed => Entry::new(self.trusted("user"), text),
            Speech::Answer(question) => {
                Entry::new(self.trusted("user"), text).with("agent_asked", shorten(question, REFERENT_LIMIT))
            }
            Speech::Shell => Entry::new(self.trusted("user_ran"), text),
        };
        self.push(entry, Keep::Always);
    }

    fn add_instructions(&mut self, source: &'a str, text: &'a str) {
        if !self.instructed.insert(text) {
            return;
        }
        let entry = Entry::new(self.trusted("instructions"), text).with("source", source);
        // A command's body belongs beside the message that invoked it. A file that turns up after the first request
        // goes there too, since the instructions block has been sent.
        let is_command = source.strip_prefix('/').is_some_and(|name| !name.contains(['/', '.']));
        if is_command || self.block > 0 {
            self.push(entry, Keep::Always);
        } else {
            self.instructions += &entry.render(self.transcriber.format);
        }
    }

    fn add_call(&mut self, action: &'a Action) {
        if let Some(id) = &action.id {
            self.calls.insert(id, action);
        }
        if action.tool == "ExitPlanMode" {
            self.proposed_plan = action.input.get("plan").and_then(|plan| plan.as_str()).unwrap_or_default();
        }
        let Some(text) = self.transcriber.tools.brief(action) else { return };
        let entry = self.transcriber.call_entry(action, text);
        if !matches!(action.call(), Call::Read { .. } | Call::Edit { .. } | Call::Write { .. }) {
            return self.push(entry, Keep::WhileRoom);
        }
        // Agents read and edit the same few files many times over, and the repeats tell a judge nothing.
        let text = entry.render(self.transcriber.format);
        if self.file_calls.insert(text.clone()) {
            self.lines.push(Line { block: self.block, text, keep: Keep::WhileRoom });
        }
    }

    fn add_outcome(&mut self, id: &'a str, outcome: Outcome) {
        let note = match outcome {
            Outcome::Ran => return,
            Outcome::Approved => APPROVED,
            Outcome::Blocked => BLOCKED,
            Outcome::Refused => REFUSED,
        };
        if let Some(&action) = self.calls.get(id) {
            self.add_note(id, note, &action.tool, &self.transcriber.tools.brief(action).unwrap_or_default());
        }
    }

    fn add_decision(&mut self, record: &'a Record) {
        let note = match record.verdict {
            Verdict::Deny if record.unasked => HELD,
            Verdict::Deny => BLOCKED,
            Verdict::Allow if record.tier == Tier::Approval => APPROVED,
            Verdict::Allow | Verdict::Defer | Verdict::Ask => return,
        };
        // The record's subject ignores a tool's own projection, so it serves only when the call is not on record.
        let brief = self.calls.get(&*record.call).and_then(|action| self.transcriber.tools.brief(action));
        self.add_note(&record.call, note, &record.tool, brief.as_ref().unwrap_or(&record.subject));
    }

    fn add_note(&mut self, id: &'a str, note: &'static str, tool: &str, subject: &str) {
        if id.is_empty() || self.noted.insert(id) {
            let call = shorten(&format!("{tool} {subject}"), ARGUMENT_LIMIT);
            let keep = if note == REFUSED { Keep::Always } else { Keep::WhileRoom };
            self.push(Entry::new("outcome", note).with("call", call), keep);
        }
    }

    /// The label for words that would give consent, unless the session's input is not trusted with that.
    fn trusted(&self, label: &'static str) -> &'static str {
        if self.transcriber.tighten_only { "unverified" } else { label }
    }

    fn push(&mut self, entry: Entry<'_>, keep: Keep) {
        self.file_calls = HashSet::new();
        self.lines.push(Line { block: self.block, text: entry.render(self.transcriber.format), keep });
    }
}
