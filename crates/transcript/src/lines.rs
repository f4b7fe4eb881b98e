//! The lines of a history. Those that the budget may drop are rendered only once they are known to stay.

use std::sync::OnceLock;

use automode_core::Action;

use crate::Transcriber;
use crate::budget::lines_to_drop;
use crate::builtin::ARGUMENT_LIMIT;
use crate::entry::Entry;
use crate::text::Masked;

/// Something that the agent did, or that befell it.
pub(crate) enum Deed<'a> {
    Call(&'a Action),
    Outcome(&'static str, Subject<'a>),
    /// The probe warned of this tool's output.
    Warning(&'a str),
}

/// The call that an outcome is of.
pub(crate) enum Subject<'a> {
    Call(&'a Action),
    /// A call that is known only from the record of its verdict.
    Recorded {
        tool: &'a str,
        subject: &'a str,
    },
}

enum Content<'a> {
    Permanent(String),
    Droppable(Deed<'a>, OnceLock<String>),
}

struct Line<'a> {
    block: usize,
    content: Content<'a>,
}

#[derive(Default)]
pub(crate) struct Lines<'a> {
    all: Vec<Line<'a>>,
    block: usize,
    permanent_bytes: usize,
    droppable: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn push_permanent(&mut self, text: String) {
        self.permanent_bytes += text.len();
        self.all.push(Line { block: self.block, content: Content::Permanent(text) });
    }

    pub(crate) fn push_droppable(&mut self, deed: Deed<'a>) {
        self.droppable += 1;
        self.all.push(Line { block: self.block, content: Content::Droppable(deed, OnceLock::new()) });
    }

    pub(crate) fn end_block(&mut self) {
        self.block += 1;
    }

    pub(crate) fn is_in_first_block(&self) -> bool {
        self.block == 0
    }

    pub(crate) fn permanent_bytes(&self) -> usize {
        self.permanent_bytes
    }

    /// The blocks, with at most `room` bytes of droppable lines.
    pub(crate) fn blocks(&self, transcriber: &Transcriber<'_>, room: usize) -> Vec<String> {
        let newest = self.all.iter().rev().filter(|line| line.is_droppable());
        let dropped = lines_to_drop(self.droppable, newest.map(|line| line.text(transcriber).len()), room);
        let mut to_drop = 0..dropped;
        let kept: Vec<_> = self.all.iter().filter(|line| !line.is_droppable() || to_drop.next().is_none()).collect();
        let notice = format!("the {dropped} oldest tool calls and notes");
        let notice = (dropped > 0).then(|| Entry::new("omitted", &*notice).render(transcriber.format));
        let text = |lines: &[&Line<'_>]| lines.iter().map(|line| line.text(transcriber)).collect();
        notice.into_iter().chain(kept.chunk_by(|a, b| a.block == b.block).map(text)).collect()
    }
}

impl Line<'_> {
    fn is_droppable(&self) -> bool {
        matches!(self.content, Content::Droppable(..))
    }

    fn text(&self, transcriber: &Transcriber<'_>) -> &str {
        match &self.content {
            Content::Permanent(text) => text,
            Content::Droppable(deed, text) => text.get_or_init(|| deed.render(transcriber)),
        }
    }
}

impl Deed<'_> {
    pub(crate) fn render(&self, transcriber: &Transcriber<'_>) -> String {
        let Transcriber { tools, format, .. } = *transcriber;
        let entry = match self {
            Self::Call(action) => return transcriber.call_line(action, tools.brief(action)),
            Self::Outcome(note, subject) => {
                let call = match subject {
                    Subject::Call(action) => format!("{} {}", action.tool, tools.brief(action).as_str()),
                    Subject::Recorded { tool, subject } => format!("{tool} {subject}"),
                };
                Entry::new("outcome", *note).with("call", Masked::cut(&call, ARGUMENT_LIMIT))
            }
            Self::Warning(tool) => Entry::new("warning", "suspected prompt injection in a tool's output")
                .with("tool", Masked::cut(tool, ARGUMENT_LIMIT)),
        };
        entry.render(format)
    }
}
