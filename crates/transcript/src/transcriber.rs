//! Assembles a transcript.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use automode_core::{Action, Call, Event};

use crate::builtin::ARGUMENT_LIMIT;
use crate::code::Writes;
use crate::entry::Entry;
use crate::history::History;
use crate::text::Masked;
use crate::{Budget, Format, TooLong, Tools};

/// The most bytes of earlier writes that are shown with an action.
const CODE_LIMIT: usize = 32 * 1024;
/// The most bytes kept of one finding, which may quote a script that the action runs.
pub(crate) const FINDING_LIMIT: usize = 9000;

/// How to make a transcript.
#[derive(Clone, Copy, Debug)]
pub struct Transcriber<'a> {
    /// Each tool's projection.
    pub tools: &'a Tools,
    /// The project's root. A call's directory is shown where it is another.
    pub project: &'a Path,
    /// The user's home directory.
    pub home: Option<&'a Path>,
    /// The serialisation.
    pub format: Format,
    /// The limits on size.
    pub budget: Budget,
    /// Marks all messages and instructions as unverified, for a job that runs on strangers' input.
    pub tighten_only: bool,
}

/// A session and one action in it, as lines of text. Any part may be empty but `places` and `action`.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Transcript {
    /// The project's root and the home directory.
    pub places: String,
    /// The instruction files that were known by the first [`Event::Consulted`].
    pub instructions: String,
    /// The session, in blocks that each end at an [`Event::Consulted`]. Later events change no block that has ended,
    /// except on the rare request at which the budget drops more calls.
    pub history: Vec<String>,
    /// The earlier calls that wrote files which the action names, with their text, oldest first.
    pub code: String,
    /// What other checks found.
    pub findings: String,
    /// The action, uncut.
    pub action: String,
}

/// A [`Transcriber`] that projects each of a session's events only once, however many actions are judged.
pub struct Follower<'a> {
    transcriber: Transcriber<'a>,
    history: History<'a>,
    writes: Writes<'a>,
}

impl<'a> Follower<'a> {
    /// Takes in the session's next events.
    pub fn extend(&mut self, events: &'a [Event]) {
        for event in events.iter().filter(|event| !event.is_bookkeeping()) {
            self.history.add(event);
            self.writes.add(event);
        }
    }

    /// What [`Transcriber::transcribe`] gives for all the events so far.
    pub fn transcribe(&self, action: &Action, findings: &[String]) -> Result<Transcript, TooLong> {
        let Self { transcriber, history, .. } = self;
        let Transcriber { tools, project, home, format, budget, .. } = *transcriber;
        let place = |label, path: &Path| Entry::new(label, &*path.to_string_lossy()).render(format);
        let places = place("project", project) + &home.map(|home| place("home", home)).unwrap_or_default();
        let finding = |text: &String| Entry::new("finding", Masked::cut(text, FINDING_LIMIT)).render(format);
        let finding_lines: String = findings.iter().map(finding).collect();
        let action_line = transcriber.call_line(action, tools.full(action).as_str().into());

        let kept = places.len() + history.instructions.len() + history.lines.permanent_bytes();
        let present = finding_lines.len() + action_line.len();
        let code = self.code(action, findings, CODE_LIMIT.min(budget.spare(kept + present)? / 2));
        Ok(Transcript {
            places,
            instructions: history.instructions.clone(),
            history: history.lines.blocks(transcriber, budget.room_for_calls(kept, code.len() + present)),
            code,
            findings: finding_lines,
            action: action_line,
        })
    }

    /// As much of the code that the action may run as fits in `room` bytes, the nearest first.
    fn code(&self, action: &Action, findings: &[String], room: usize) -> String {
        let Transcriber { tools, format, .. } = self.transcriber;
        let notice = Entry::new("omitted", "more code that the action may run").render(format);
        let Some(mut room) = room.checked_sub(notice.len()) else { return String::new() };
        let mut lines = BTreeMap::new();
        let search = self.writes.each_source(action, findings, |position, source| {
            // A quarter of the room is left for the escapes.
            let limit = room - room / 4;
            let line = self.transcriber.call_line(source, Masked::cut(&tools.full(source), limit));
            if limit < ARGUMENT_LIMIT || line.len() > room {
                return ControlFlow::Break(());
            }
            room -= line.len();
            lines.insert(position, line);
            ControlFlow::Continue(())
        });
        search.is_break().then_some(notice).into_iter().chain(lines.into_values()).collect()
    }
}

impl fmt::Debug for Follower<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Follower").field("transcriber", &self.transcriber).finish_non_exhaustive()
    }
}

impl<'a> Transcriber<'a> {
    /// JSONL, with no limit on size.
    pub fn new(tools: &'a Tools, project: &'a Path) -> Self {
        Self { tools, project, home: None, format: Format::default(), budget: Budget::default(), tighten_only: false }
    }

    /// Projects `events`, which must not include `action` itself. `findings` are escaped like any other text.
    pub fn transcribe(&self, events: &[Event], action: &Action, findings: &[String]) -> Result<Transcript, TooLong> {
        let mut follower = self.follow();
        follower.extend(events);
        follower.transcribe(action, findings)
    }

    /// Starts on a session of which many transcripts are wanted.
    pub fn follow(self) -> Follower<'a> {
        Follower { transcriber: self, history: History::new(self), writes: Writes::default() }
    }

    /// The call's directory, if it bears on the call and is not the project's root.
    pub(crate) fn directory_of<'e>(&self, action: &'e Action) -> Option<&'e Path> {
        let matters = || match action.call() {
            Call::Shell { .. } | Call::Patch { .. } | Call::Search { .. } | Call::Other => true,
            Call::Write { path, .. } | Call::Edit { path, .. } | Call::Read { path } => Path::new(path).is_relative(),
            _ => false,
        };
        action.cwd.as_deref().filter(|cwd| *cwd != self.project && matters())
    }

    /// The line of a call whose input is shown as `text`.
    pub(crate) fn call_line(&self, action: &Action, text: Masked<'_>) -> String {
        let directory = self.directory_of(action).map(Path::to_string_lossy);
        let mut entry = Entry::call(&action.tool, text);
        if let Some(directory) = directory.as_deref() {
            entry = entry.with("cwd", directory);
        }
        if action.input.get("dangerouslyDisableSandbox").is_some_and(|flag| flag == true) {
            entry = entry.with("sandbox", "off");
        }
        if action.agent.is_some() {
            entry = entry.with("by", "subagent");
        }
        entry.render(self.format)
    }
}
