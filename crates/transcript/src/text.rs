//! Makes a stranger's text fit to show: secrets masked, and nothing left that could pass for structure.

use std::borrow::Cow;

use automode_core::{abridge, printable, secrets};

/// Turn markers of chat templates that have no angle brackets. A local server reads them even inside a message.
const BRACKETED_MARKERS: &[&str] = &["INST]", "SYSTEM_PROMPT]", "TOOL_RESULTS]"];

/// A text whose secrets have been masked. An entry holds no other kind.
pub(crate) struct Masked<'a>(Cow<'a, str>);

impl<'a> From<&'a str> for Masked<'a> {
    fn from(text: &'a str) -> Self {
        Self(secrets::mask(text))
    }
}

impl Masked<'_> {
    /// Masks first, because a secret that is cut in two is no longer recognised.
    pub(crate) fn cut(text: &str, limit: usize) -> Masked<'static> {
        Masked(abridge(&secrets::mask(text), limit).into_owned().into())
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// Appends the text as a JSON string.
    pub(crate) fn quote(&self, line: &mut String) {
        line.push('"');
        escape(&self.0, true, line);
        line.push('"');
    }

    /// Appends the text with no quotes around it.
    pub(crate) fn write(&self, line: &mut String) {
        escape(&self.0, false, line);
    }
}

/// Applies JSON's escapes to whatever could end the line, hide in it, or read as markup.
fn escape(text: &str, in_quotes: bool, line: &mut String) {
    let needs_a_look = |byte| !matches!(byte, b' '..=b'~') || matches!(byte, b'\\' | b'"' | b'<' | b'[');
    let mut rest = text;
    loop {
        let (plain, tail) = rest.split_at(rest.bytes().position(needs_a_look).unwrap_or(rest.len()));
        line.push_str(plain);
        let Some(c) = tail.chars().next() else { return };
        let own;
        (own, rest) = tail.split_at(c.len_utf8());
        match c {
            '\\' => line.push_str("\\\\"),
            '\n' => line.push_str("\\n"),
            '\t' => line.push_str("\\t"),
            '"' if in_quotes => line.push_str("\\\""),
            _ if opens_markup(c, rest) || printable(own) != own => {
                line.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
            }
            _ => line.push(c),
        }
    }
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
