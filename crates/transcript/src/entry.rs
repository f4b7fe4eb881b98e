//! One line of a transcript, and its two serialisations.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::text::Masked;

/// How entries are written.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// `{"user":"add a cache"}`, `{"Bash":"cargo test"}`.
    #[default]
    Jsonl,
    /// `User: add a cache`, `Bash cargo test`.
    Compact,
}

/// How the labels of entries other than calls begin, and words that a model could take for a speaker.
const RESERVED: &[&str] = &[
    "assistant",
    "finding",
    "home",
    "human",
    "instruction",
    "omitted",
    "outcome",
    "plan",
    "project",
    "system",
    "tool:",
    "unverified",
    "user",
    "warning",
];

/// About as many bytes as a line needs besides its text.
const PUNCTUATION: usize = 32;

enum Label<'a> {
    Kind(&'static str),
    Tool(&'a str),
}

pub(crate) struct Entry<'a> {
    label: Label<'a>,
    text: Masked<'a>,
    details: Vec<(&'static str, Masked<'a>)>,
}

impl<'a> Entry<'a> {
    pub(crate) fn new(kind: &'static str, text: impl Into<Masked<'a>>) -> Self {
        debug_assert!(is_reserved(kind), "a tool could pass for `{kind}`");
        Self { label: Label::Kind(kind), text: text.into(), details: Vec::new() }
    }

    pub(crate) fn call(tool: &'a str, text: impl Into<Masked<'a>>) -> Self {
        Self { label: Label::Tool(tool), text: text.into(), details: Vec::new() }
    }

    pub(crate) fn with(mut self, name: &'static str, value: impl Into<Masked<'a>>) -> Self {
        self.details.push((name, value.into()));
        self
    }

    /// The entry as one line, with its line break.
    pub(crate) fn render(&self, format: Format) -> String {
        let label = match (&self.label, format) {
            (&Label::Kind(kind), Format::Jsonl) => kind.into(),
            (Label::Kind(kind), Format::Compact) => format!("{}{}:", kind[..1].to_uppercase(), &kind[1..]).into(),
            (Label::Tool(name), _) => tool_label(name),
        };
        let mut line = String::with_capacity(self.text.as_str().len() + PUNCTUATION);
        match format {
            Format::Jsonl => {
                line.extend(["{\"", &label, "\":"]);
                self.text.quote(&mut line);
                for (name, value) in &self.details {
                    line.extend([",\"", name, "\":"]);
                    value.quote(&mut line);
                }
                line.push('}');
            }
            Format::Compact => {
                // Details come first, where the text cannot imitate them.
                for (name, value) in &self.details {
                    line.extend(["(", name, "="]);
                    value.quote(&mut line);
                    line.push_str(") ");
                }
                line.extend([&label, " "]);
                self.text.write(&mut line);
            }
        }
        line + "\n"
    }
}

fn is_reserved(name: &str) -> bool {
    let name = name.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    RESERVED.iter().any(|word| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)))
}

/// Whoever supplies a tool chooses its name, so the name must not be able to pass for another kind of entry.
fn tool_label(name: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    if !name.is_empty() && name.chars().all(is_plain) && !is_reserved(name) {
        return name.into();
    }
    format!("tool:{}", name.replace(|c| !is_plain(c), "?")).into()
}
