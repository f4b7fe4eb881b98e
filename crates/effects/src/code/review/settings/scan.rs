//! Reads keys and values out of a file of settings, with their places.
//!
//! The text may be a fragment or may be code, so it is scanned and not parsed.

use automode_core::is_listed;

use crate::code::review::snippet::{self, is_name_char};

/// Functions that set something, in files that are code.
const SETTERS: &str = "delete dependsOn environment executable finalizedBy jvmArgs maven resolved run_command source \
    systemProperty task Task url buildDirectory setUrl";

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Syntax {
    /// Lines of `key = value` that indented lines continue, or bare lines of options.
    Ini,
    Yaml,
    /// Values are quoted: JSON, JavaScript, Gradle and the like.
    Code,
    /// Like `Code`, with `[sections]`.
    Toml,
    Xml,
}

/// A key with its value, or with one list of values.
#[derive(Debug)]
pub(super) struct Setting<'t> {
    /// The key, section or element around it.
    pub(super) parent: &'t str,
    pub(super) key: &'t str,
    pub(super) values: Vec<Piece<'t>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'t> {
    pub(super) text: &'t str,
    /// Where it starts in the file, or else where its line or element does.
    pub(super) at: usize,
    /// Otherwise it is a name in code.
    pub(super) is_literal: bool,
}

pub(super) fn settings(syntax: Syntax, text: &str) -> Vec<Setting<'_>> {
    match syntax {
        Syntax::Ini | Syntax::Yaml => lines(text, syntax == Syntax::Yaml),
        Syntax::Code | Syntax::Toml => Code { text, has_sections: syntax == Syntax::Toml, ..Code::default() }.scan(),
        Syntax::Xml => elements(text),
    }
}

fn literal(text: &str, at: usize) -> Piece<'_> {
    let text = text.trim();
    let unquoted = snippet::literal(text).filter(|(_, after)| after.is_empty()).map(|(inside, _)| inside);
    Piece { text: unquoted.unwrap_or(text), at, is_literal: true }
}

fn lines(text: &str, is_yaml: bool) -> Vec<Setting<'_>> {
    let (mut found, mut section, mut end) = (Vec::new(), "", 0);
    // The keys around the line, each with its indentation.
    let mut open: Vec<(usize, &str)> = Vec::new();
    for line in text.split_inclusive('\n') {
        end += line.len();
        let body = line.trim_start_matches([' ', '\t', '\u{feff}']);
        let body = body.strip_prefix("- ").unwrap_or(body);
        let (at, indent, body) = (end - body.len(), line.len() - body.len(), body.trim_end());
        if body.is_empty() || body.starts_with(['#', ';']) {
            continue;
        }
        while open.pop_if(|(outer, _)| *outer >= indent).is_some() {}
        if let Some(name) = body.strip_prefix('[').filter(|_| indent == 0) {
            section = name.trim_end_matches(']');
            continue;
        }
        let pair =
            if is_yaml { body.split_once(": ").or(body.strip_suffix(':').zip(Some(""))) } else { body.split_once('=') };
        let is_key = |(key, _): &(&str, &str)| !key.trim().contains(' ') && !key.starts_with('-');
        let pair = pair.filter(is_key).filter(|_| is_yaml || open.is_empty());
        open.extend(pair.map(|(key, _)| (indent, key.trim())));
        let value = pair.map_or(body, |(_, value)| value.trim());
        let values = match value.strip_prefix('[').filter(|_| is_yaml) {
            Some(list) => list.trim_end_matches(']').split(',').map(|item| literal(item, at)).collect(),
            None => vec![literal(value, at)],
        };
        let mut keys = open.iter().rev().map(|(_, key)| *key);
        found.push(Setting { key: keys.next().unwrap_or_default(), parent: keys.next().unwrap_or(section), values });
    }
    found
}

fn elements(text: &str) -> Vec<Setting<'_>> {
    let (mut found, mut open, mut rest) = (Vec::new(), Vec::<&str>::new(), text);
    while let Some((_, tag)) = rest.split_once('<') {
        let at = text.len() - tag.len();
        let Some((inside, after)) = tag.split_once(if tag.starts_with("!--") { "-->" } else { ">" }) else { break };
        rest = after;
        if inside.starts_with(['/', '!', '?']) {
            open.pop_if(|_| inside.starts_with('/'));
            continue;
        }
        let (name, mut attributes) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
        while let Some((key, (value, more))) =
            attributes.split_once('=').and_then(|(key, value)| Some((key, snippet::literal(value)?)))
        {
            found.push(Setting { parent: name, key: key.trim(), values: vec![literal(value, at)] });
            attributes = more;
        }
        if !inside.ends_with('/') {
            let content = literal(after.split('<').next().unwrap_or_default(), at);
            found.push(Setting { parent: open.last().copied().unwrap_or_default(), key: name, values: vec![content] });
            open.push(name);
        }
    }
    found
}

/// A key whose value is being read.
struct Open<'t> {
    key: &'t str,
    /// How many brackets are around it.
    depth: usize,
    /// It is a function, whose arguments commas separate.
    is_call: bool,
}

#[derive(Default)]
struct Code<'t> {
    text: &'t str,
    has_sections: bool,
    section: &'t str,
    depth: usize,
    open: Vec<Open<'t>>,
    /// The values of the innermost key so far.
    values: Vec<Piece<'t>>,
    found: Vec<Setting<'t>>,
}

impl<'t> Code<'t> {
    fn scan(mut self) -> Vec<Setting<'t>> {
        let (mut rest, mut previous) = (self.text, '\n');
        while let Some(c) = rest.chars().next() {
            let after = &rest[c.len_utf8()..];
            let line = || rest.split_at(rest.find('\n').unwrap_or(rest.len()));
            rest = match c {
                _ if c == '#' || rest.starts_with("//") => line().1,
                '/' if after.starts_with('*') => after.split_once("*/").map_or("", |(_, after)| after),
                '[' if self.has_sections && self.depth == 0 && previous == '\n' => {
                    self.section = line().0.trim_matches(['[', ']', ' ', '\r']);
                    line().1
                }
                _ if let Some((text, after)) = string(rest) => self.take(text, rest, after, true, previous),
                _ if is_name_char(c) => {
                    let (name, after) =
                        rest.split_at(rest.find(|c| !is_name_char(c) && !".-".contains(c)).unwrap_or(rest.len()));
                    self.take(name, rest, after, false, previous)
                }
                _ => {
                    self.mark(c, previous);
                    after
                }
            };
            if c != ' ' && c != '\t' && c != '\r' {
                previous = c;
            }
        }
        self.close(0);
        self.found
    }

    /// Takes a name or a string, which `from` starts with, as a key or a value. Returns what is `after` it.
    fn take(&mut self, text: &'t str, from: &str, after: &'t str, is_literal: bool, previous: char) -> &'t str {
        let next = after.trim_start_matches([' ', '\t']);
        let is_assigned = next.starts_with(':') && !next.starts_with("::") && previous != '?'
            || next.trim_start_matches('+').starts_with('=') && !next.starts_with("==") && !next.starts_with("=>");
        let name = text.strip_suffix(".set").unwrap_or(text);
        let is_setter = is_listed(SETTERS, name.rsplit('.').next().unwrap_or(name)) && name != "import.meta.url";
        if is_assigned || !is_literal && is_setter {
            self.close(self.depth);
            self.open.push(Open { key: name, depth: self.depth, is_call: !is_assigned });
        } else {
            self.values.push(Piece { text, at: self.text.len() - from.len(), is_literal });
        }
        after
    }

    fn mark(&mut self, c: char, previous: char) {
        match c {
            '(' | '[' | '{' => self.depth += 1,
            ')' | ']' | '}' => {
                self.depth = self.depth.saturating_sub(1);
                if c != ')' || self.open.last().is_some_and(|open| open.depth > self.depth) {
                    self.close(self.depth + 1);
                }
            }
            ',' if self.open.last().is_some_and(|open| open.depth == self.depth && !open.is_call) => {
                self.close(self.depth)
            }
            ';' | '\n' if !":=,".contains(previous) && self.open.last().is_none_or(|open| open.depth == self.depth) => {
                self.close(self.depth)
            }
            _ => {}
        }
    }

    /// Ends the list of values in progress, and the keys that are `depth` deep or deeper.
    fn close(&mut self, depth: usize) {
        let (mut keys, values) = (self.open.iter().rev().map(|open| open.key), std::mem::take(&mut self.values));
        if let Some(key) = keys.next().filter(|_| !values.is_empty()) {
            self.found.push(Setting { key, parent: keys.next().unwrap_or(self.section), values });
        }
        while self.open.pop_if(|open| open.depth >= depth).is_some() {}
    }
}

/// The string that `text` starts with, and the text after it. Only one in triple quotes may span lines.
fn string(text: &str) -> Option<(&str, &str)> {
    let long = ["\"\"\"", "'''"].into_iter().find_map(|quotes| text.strip_prefix(quotes)?.split_once(quotes));
    long.or_else(|| snippet::literal(text).filter(|(inside, _)| !inside.contains('\n')))
}
