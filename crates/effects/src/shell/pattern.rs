//! Shell patterns, for globs, `case`, `find` and parameter operators.

use glob::MatchOptions;

const MAX_LENGTH: usize = 512;

/// A pattern in which a backslash makes the next character literal.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pattern {
    compiled: glob::Pattern,
    /// How every match ends, which rules out most names at a glance.
    ending: String,
    /// Whether it matches just what the shell would. Otherwise it matches more.
    pub(super) is_exact: bool,
}

impl Pattern {
    pub(super) fn new(pattern: &str) -> Self {
        let exact = translate(pattern).and_then(|translated| glob::Pattern::new(&translated).ok());
        let is_exact = exact.is_some();
        let ending =
            pattern.rsplit(['*', '?', '[', ']', '\\']).next().filter(|_| is_exact).unwrap_or_default().to_owned();
        Self { ending, compiled: exact.or_else(|| glob::Pattern::new("*").ok()).unwrap_or_default(), is_exact }
    }

    pub(super) fn may_match(&self, text: &str, ignores_case: bool) -> bool {
        let options = MatchOptions { case_sensitive: !ignores_case, ..MatchOptions::new() };
        (ignores_case || text.ends_with(&self.ending)) && self.compiled.matches_with(text, options)
    }

    /// `None` if that is not known.
    pub(super) fn matches(&self, text: &str, ignores_case: bool) -> Option<bool> {
        self.is_exact.then(|| self.may_match(text, ignores_case))
    }

    /// A text without the start or end that matches.
    pub(super) fn trim<'a>(&self, text: &'a str, is_suffix: bool, is_longest: bool) -> &'a str {
        let mut cuts = (0..=text.len()).filter(|at| text.is_char_boundary(*at)).filter_map(|at| {
            let (before, after) = text.split_at(at);
            let (removed, kept) = if is_suffix { (after, before) } else { (before, after) };
            self.may_match(removed, false).then_some(kept)
        });
        if is_suffix == is_longest { cuts.next() } else { cuts.next_back() }.unwrap_or(text)
    }

    /// A text with `new` in place of the first match, or of all.
    pub(super) fn replace(&self, text: &str, new: &str, is_global: bool) -> String {
        let (mut result, mut rest) = (String::new(), text);
        if text.is_empty() && self.may_match("", false) && self.may_match("x", false) {
            return new.to_owned();
        }
        while let Some(first) = rest.chars().next() {
            let kept = self.trim(rest, false, true);
            if kept.len() == rest.len() {
                result.push(first);
                rest = &rest[first.len_utf8()..];
            } else {
                result.push_str(new);
                rest = kept;
                if !is_global {
                    break;
                }
            }
        }
        result + rest
    }
}

/// Whether unquoted text has a character that makes it a pattern.
pub(super) fn is_special(text: &str) -> bool {
    text.contains(['*', '?', '[', '('])
}

/// Appends text that is to match only itself.
pub(super) fn push_literal(pattern: &mut String, text: &str) {
    for c in text.chars() {
        if "*?[]()\\!^-".contains(c) {
            pattern.push('\\');
        }
        pattern.push(c);
    }
}

/// The one text that a pattern matches, if it has no wildcard.
pub(super) fn literal(pattern: &str) -> Option<String> {
    let (mut text, mut chars) = (String::new(), pattern.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => text.push(chars.next().unwrap_or(c)),
            '*' | '?' | '(' => return None,
            '[' if chars.as_str().contains(']') => return None,
            _ => text.push(c),
        }
    }
    Some(text)
}

/// The pattern as the `glob` crate spells it. `None` for extended globs and character classes, which it lacks.
fn translate(pattern: &str) -> Option<String> {
    if pattern.len() > MAX_LENGTH {
        return None;
    }
    let (mut translated, mut chars) = (String::new(), pattern.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => translated.push_str(&glob::Pattern::escape(chars.next().unwrap_or(c).encode_utf8(&mut [0; 4]))),
            '(' => return None,
            '*' if translated.ends_with('*') => {}
            '[' => {
                let (members, rest) = chars.as_str().split_once(']')?;
                let negated = members.strip_prefix(['!', '^']);
                let members = negated.unwrap_or(members);
                if members.is_empty() || members.contains(['[', '\\']) {
                    return None;
                }
                translated.extend([if negated.is_some() { "[!" } else { "[" }, members, "]"]);
                chars = rest.chars();
            }
            _ => translated.push(c),
        }
    }
    Some(translated)
}
