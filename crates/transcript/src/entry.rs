//! One line of a transcript, and its two serialisations.

use std::borrow::Cow;

use automode_core::{printable, secrets};
use serde::{Deserialize, Serialize};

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

/// Turn markers of chat templates that have no angle brackets. A local server reads them even inside a message.
const BRACKETED_MARKERS: &[&str] = &["INST]", "SYSTEM_PROMPT]", "TOOL_RESULTS]"];

enum Label<'a> {
    Kind(&'static str),
    Tool(&'a str),
}

pub(crate) struct Entry<'a> {
    label: Label<'a>,
    text: Cow<'a, str>,
    details: Vec<(&'static str, Cow<'a, str>)>,
}

impl<'a> Entry<'a> {
    pub(crate) fn new(kind: &'static str, text: impl Into<Cow<'a, str>>) -> Self {
        debug_assert!(is_reserved(kind), "a tool could pass for `{kind}`");
        Self { label: Label::Kind(kind), text: text.into(), details: Vec::new() }
    }

    pub(crate) fn call(tool: &'a str, text: impl Into<Cow<'a, str>>) -> Self {
        Self { label: Label::Tool(tool), text: text.into(), details: Vec::new() }
    }

    pub(crate) fn with(mut self, name: &'static str, value: impl Into<Cow<'a, str>>) -> Self {
        self.details.push((name, value.into()));
        self
    }

    /// The entry as one line, with its line break.
    pub(crate) fn render(&self, format: Format) -> String {
        let details = self.details.iter().map(|(name, value)| (name, quoted(value)));
        match format {
            Format::Jsonl => {
                let label = match self.label {
                    Label::Kind(kind) => kind.into(),
                    Label::Tool(name) => tool_label(name),
                };
                let details: String = details.map(|(name, value)| format!(",\"{name}\":{value}")).collect();
                format!("{{\"{label}\":{}{details}}}\n", quoted(&self.text))
            }
            Format::Compact => {
                let label = match self.label {
                    Label::Kind(kind) => format!("{}{}:", kind[..1].to_uppercase(), &kind[1..]).into(),
                    Label::Tool(name) => tool_label(name),
                };
                // Details come first, where the text cannot imitate them.
                let details: String = details.map(|(name, value)| format!("({name}={value}) ")).collect();
                format!("{details}{label} {}\n", escape(&self.text, false))
            }
        }
    }
}

fn is_reserved(name: &str) -> bool {
    let name = name.trim_start_matches(|c: char| !c.is_ascii_alphabetic()).to_ascii_lowercase();
    RESERVED.iter().any(|word| name.starts_with(word))
}

/// Whoever supplies a tool chooses its name, so the name must not be able to pass for another kind of entry.
fn tool_label(name: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    if !name.is_empty() && name.chars().all(is_plain) && !is_reserved(name) {
        return name.into();
    }
    format!("tool:{}", name.replace(|c| !is_plain(c), "?")).into()
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", escape(text, true))
}

/// Masks secrets, then applies JSON's escapes to whatever could end the line, hide in it, or read as markup.
fn escape(text: &str, in_quotes: bool) -> String {
    let text = secrets::mask(text);
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (own, rest) = text[at..].split_at(c.len_utf8());
        match c {
            '\\' => escaped.push_str("\\\\"),
            '\n' => escaped.push_str("\\n"),
            '\t' => escaped.push_str("\\t"),
            '"' if in_quotes => escaped.push_str("\\\""),
            _ if opens_markup(c, rest) || printable(own) != own => {
                escaped.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Redirections and comparisons, as in `sort < list` and `<<'EOF'`, stay as they are.
fn opens_markup(c: char, rest: &str) -> bool {
    match c {
        '<' => {
            let is_operator = |next: char| next.is_ascii_digit() || " <='\"(&$-".contains(next);
            !rest.starts_with(is_operator) || rest.trim_start().starts_with('/')
        }
        '[' => BRACKETED_MARKERS.iter().any(|marker| rest.strip_prefix('/').unwrap_or(rest).starts_with(marker)),
        _ => false,
    }
}
