use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A range of bytes in a text.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// The smallest span that covers both.
    #[must_use]
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// The nearest range that can index `text`.
    pub fn within(self, text: &str) -> Range<usize> {
        let start = text.floor_char_boundary(self.start);
        start..text.ceil_char_boundary(self.end).max(start)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

/// Where an effect comes from.
#[derive(Clone, Debug, Default, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub struct Site {
    /// The part of the call's own command. Empty for a tool that has no command.
    pub span: Span,
    /// The line that is to blame, when it stands in a script, a task or inline code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Excerpt>,
}

/// One line of something that a call runs.
#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub struct Excerpt {
    /// What holds the line, such as `scripts/clean.sh` or `package.json: clean`.
    pub source: String,
    /// The line's number there, from 1.
    pub line: usize,
    /// The line, or the relevant part of a very long one.
    pub text: String,
    /// The part of `text` that is to blame.
    pub span: Span,
}

impl Excerpt {
    /// How much of a line is kept before and after the start of the span.
    const REACH: usize = 200;

    /// The line of `text` on which `span` starts.
    pub fn new(source: &str, text: &str, span: Span) -> Self {
        let Range { start, end } = span.within(text);
        let from = text.floor_char_boundary(start.saturating_sub(Self::REACH));
        let from = text[from..start].rfind('\n').map_or(from, |at| from + at + 1);
        let to = text.ceil_char_boundary(start + Self::REACH);
        let to = text[start..to].find(['\n', '\r']).map_or(to, |at| start + at);
        Self {
            source: source.to_owned(),
            line: memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count() + 1,
            text: text[from..to].to_owned(),
            span: (start - from..end.min(to) - from).into(),
        }
    }
}
