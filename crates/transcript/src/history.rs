//! Turns events into lines. What an event becomes depends on earlier events alone, so a line never changes.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;

use automode_core::{Action, Call, Event, Outcome, Record, Speech, Tier, UserMessage, Verdict};

use crate::Transcriber;
use crate::entry::Entry;
use crate::lines::{Deed, Lines, Subject};
use crate::text::Masked;

/// The most bytes kept of a plan or a question. Both are the agent's words, kept as the referent of the user's answer.
const REFERENT_LIMIT: usize = 8000;

const BLOCKED: &str = "blocked";
const HELD: &str = "held for approval";
const APPROVED: &str = "approved by the user";
const REFUSED: &str = "refused by the user";

/// A read or an edit, as far as its line shows it: the tool, the path, the directory, and whether a subagent made it.
type FileCall<'a> = (&'a str, &'a str, Option<&'a OsStr>, bool);

pub(crate) struct History<'a> {
    transcriber: Transcriber<'a>,
    pub(crate) instructions: String,
    pub(crate) lines: Lines<'a>,
    calls: HashMap<&'a str, &'a Action>,
    /// The present unbroken run of reads and edits.
    file_calls: BTreeSet<FileCall<'a>>,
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
            lines: Lines::default(),
            calls: HashMap::new(),
            file_calls: BTreeSet::new(),
            noted: HashSet::new(),
            said: HashSet::new(),
            instructed: HashSet::new(),
            proposed_plan: "",
        }
    }

    pub(crate) fn add(&mut self, event: &'a Event) {
        match event {
            Event::User(message) => self.add_message(message),
            Event::Prompt { text } if self.said.contains(text.trim()) => {}
            Event::Prompt { text } => self.keep(&Entry::new("unverified", &**text)),
            Event::Instructions { source, text } => self.add_instructions(source, text),
            Event::Call(action) => self.add_call(action),
            Event::Finished { call, outcome, .. } => self.add_outcome(call, *outcome),
            Event::Decided(record) => self.add_decision(record),
            Event::PlanApproved { plan } => {
                let plan = if plan.is_empty() { self.proposed_plan } else { plan };
                self.keep(&Entry::new(self.trusted("plan_approved"), Masked::cut(plan, REFERENT_LIMIT)));
            }
            Event::Warned { tool } => self.add_deed(Deed::Warning(tool)),
            Event::Consulted => self.lines.end_block(),
            Event::Began { .. } | Event::Refused { .. } | Event::Wrote(_) | Event::Saw { .. } => {}
        }
    }

    fn add_message(&mut self, UserMessage { text, speech }: &'a UserMessage) {
        let text = text.as_str();
        self.said.insert(text.trim());
        let entry = match speech {
            Speech::Typed => Entry::new(self.trusted("user"), text),
            Speech::Answer(question) => {
                Entry::new(self.trusted("user"), text).with("agent_asked", Masked::cut(question, REFERENT_LIMIT))
            }
            Speech::Shell => Entry::new(self.trusted("user_ran"), text),
        };
        self.keep(&entry);
    }

    fn add_instructions(&mut self, source: &'a str, text: &'a str) {
        if !self.instructed.insert(text) {
            return;
        }
        let entry = Entry::new(self.trusted("instructions"), text).with("source", source);
        // A command's body belongs beside the message that invoked it. A file that turns up after the first request
        // goes there too, since the instructions block has been sent.
        let is_command = source.strip_prefix('/').is_some_and(|name| !name.contains(['/', '.']));
        if is_command || !self.lines.is_in_first_block() {
            self.keep(&entry);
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
        let tools = self.transcriber.tools;
        match action.call() {
            _ if tools.is_empty_projection(action) => {}
            // Agents read and edit the same few files many times over, and the repeats tell a judge nothing.
            Call::Read { path } | Call::Edit { path, .. } | Call::Write { path, .. }
                if !tools.is_registered(&action.tool) =>
            {
                let directory = self.transcriber.directory_of(action).map(|directory| directory.as_os_str());
                if self.file_calls.insert((&action.tool, path, directory, action.agent.is_some())) {
                    self.lines.push_droppable(Deed::Call(action));
                }
            }
            _ => self.add_deed(Deed::Call(action)),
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
            self.add_note(id, note, Subject::Call(action));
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
        let recorded = Subject::Recorded { tool: &record.tool, subject: &record.subject };
        let subject = self.calls.get(&*record.call).copied().map_or(recorded, Subject::Call);
        self.add_note(&record.call, note, subject);
    }

    fn add_note(&mut self, id: &'a str, note: &'static str, subject: Subject<'a>) {
        if !id.is_empty() && !self.noted.insert(id) {
            return;
        }
        let deed = Deed::Outcome(note, subject);
        if note == REFUSED { self.keep_line(deed.render(&self.transcriber)) } else { self.add_deed(deed) }
    }

    /// The label for words that would give consent, unless the session's input is not trusted with that.
    fn trusted(&self, label: &'static str) -> &'static str {
        if self.transcriber.tighten_only { "unverified" } else { label }
    }

    /// Adds an entry that is never dropped.
    fn keep(&mut self, entry: &Entry<'_>) {
        self.keep_line(entry.render(self.transcriber.format));
    }

    fn keep_line(&mut self, line: String) {
        self.file_calls.clear();
        self.lines.push_permanent(line);
    }

    fn add_deed(&mut self, deed: Deed<'a>) {
        self.file_calls.clear();
        self.lines.push_droppable(deed);
    }
}
