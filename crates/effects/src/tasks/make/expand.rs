//! Expands make's variable references and functions.

use std::path::Path;

use automode_core::{Data, Reading, Writing};

use super::{Make, Source, Variable};
use crate::command::{Value, Word};
use crate::tasks::files;
use crate::tasks::holes::{ANYTHING, has_hole};

/// The variables that make defines itself.
const BUILT_IN: &[(&str, &str)] = &[
    ("AR", "ar"),
    ("ARFLAGS", "rv"),
    ("AS", "as"),
    ("CC", "cc"),
    ("COMPILE.c", "$(CC) $(CFLAGS) $(CPPFLAGS) -c"),
    ("COMPILE.cc", "$(CXX) $(CXXFLAGS) $(CPPFLAGS) -c"),
    ("CPP", "$(CC) -E"),
    ("CXX", "g++"),
    ("FC", "f77"),
    ("LD", "ld"),
    ("LEX", "lex"),
    ("LINK.c", "$(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS)"),
    ("LINK.cc", "$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS)"),
    ("LINK.o", "$(CC) $(LDFLAGS)"),
    ("MAKE", "make"),
    ("OUTPUT_OPTION", "-o $@"),
    ("RM", "rm -f"),
    ("SHELL", "/bin/sh"),
    ("YACC", "yacc"),
];

/// The first of `wanted` that is not inside `$(…)` or `${…}`.
pub(super) fn find_outside_references(text: &str, wanted: &[char]) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + text[from..].find(|c| c == '$' || wanted.contains(&c))?;
        if !text[at..].starts_with('$') {
            return Some(at);
        }
        from = at + 1 + reference_length(&text[at + 1..])?;
    }
}

/// The length of the reference that follows a `$`, with its brackets. `None` if it is not closed.
fn reference_length(text: &str) -> Option<usize> {
    let (open, close) = match text.chars().next() {
        Some('(') => ('(', ')'),
        Some('{') => ('{', '}'),
        other => return Some(other.map_or(0, char::len_utf8)),
    };
    let mut depth = 0;
    let end = text.find(|c| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    });
    end.map(|end| end + 1)
}

/// Splits at commas outside brackets, into at most `count` parts.
pub(super) fn split_arguments(text: &str, count: usize) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c| {
        depth += i32::from(matches!(c, '(' | '{')) - i32::from(matches!(c, ')' | '}'));
        c == ',' && depth <= 0
    };
    text.splitn(count, is_separator).collect()
}

/// What `%` stands for if `word` matches `pattern`.
pub(super) fn stem<'a>(pattern: &str, word: &'a str) -> Option<&'a str> {
    match pattern.split_once('%') {
        Some((prefix, suffix)) => word.strip_prefix(prefix)?.strip_suffix(suffix),
        None => (pattern == word).then_some(""),
    }
}

fn each_word(text: &str, change: impl FnMut(&str) -> Option<String>) -> String {
    text.split_whitespace().filter_map(change).collect::<Vec<_>>().join(" ")
}

/// Splits a path after its last slash.
fn split_directory(path: &str) -> (&str, &str) {
    path.rfind('/').map_or(("./", path), |slash| path.split_at(slash + 1))
}

fn split_suffix(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('.').filter(|dot| !path[*dot..].contains('/')).unwrap_or(path.len()))
}

impl Make<'_, '_> {
    pub(super) fn expand(&mut self, text: &str) -> String {
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$') {
            let Some((reference, after)) = reference_length(after).map(|length| after.split_at(length)) else {
                return ANYTHING.to_owned();
            };
            let value = self.nested(|make| match reference.strip_prefix(['(', '{']) {
                Some(inner) => make.reference(&inner[..inner.len() - 1]),
                None if reference == "$" => "$".to_owned(),
                None => make.text_of(reference),
            });
            if !self.spend(before.len() + value.len()) {
                return ANYTHING.to_owned();
            }
            expanded.extend([before, &value]);
            rest = after;
        }
        expanded + rest
    }

    /// A variable, without expanding it.
    pub(super) fn lookup(&mut self, name: &str) -> Option<Variable> {
        let held = self.locals.iter().rev().find(|(local, _)| local == name);
        if let Some((_, text)) = held {
            return Some(Variable::simple(text.clone()));
        }
        if let Some(variable) = self.variables.get(name) {
            return Some(variable.clone());
        }
        if name == "MAKEFILE_LIST" {
            return Some(Variable::simple(self.makefiles.join(" ")));
        }
        if let Some(text) = (name != "SHELL").then(|| self.shared.holes.variable(self.cx, name)).flatten() {
            let source = if self.options.environment_overrides { Source::CommandLine } else { Source::Environment };
            return Some(Variable { text, is_simple: true, source });
        }
        let (_, text) = BUILT_IN.iter().find(|(built_in, _)| *built_in == name)?;
        Some(Variable { text: (*text).to_owned(), is_simple: false, source: Source::Default })
    }

    /// A variable's expanded text.
    pub(super) fn text_of(&mut self, name: &str) -> String {
        match (self.lookup(name), name.split_at_checked(1)) {
            (Some(Variable { text, is_simple: true, .. }), _) => text,
            (Some(variable), _) => self.expand(&variable.text),
            (None, Some((automatic @ ("@" | "<" | "^" | "*" | "?" | "+"), part @ ("D" | "F")))) => {
                let function = if part == "D" { "patsubst %/,%,$(dir" } else { "strip $(notdir" };
                self.reference(&format!("{function} ${automatic})"))
            }
            (None, _) if has_hole(name) => ANYTHING.to_owned(),
            (None, _) => String::new(),
        }
    }

    fn reference(&mut self, inner: &str) -> String {
        if let Some((name, arguments)) = inner.split_once([' ', '\t'])
            && !name.is_empty()
            && name.chars().all(|c| c.is_ascii_lowercase() || c == '-')
        {
            return self.function(name, arguments.trim_start());
        }
        let inner = self.expand(inner);
        let Some((name, (from, to))) = inner.split_once(':').and_then(|(name, it)| Some((name, it.split_once('=')?)))
        else {
            return self.text_of(&inner);
        };
        let (text, percent) = (self.text_of(name), if from.contains('%') { "" } else { "%" });
        self.substitute(&format!("{percent}{from}"), &format!("{percent}{to}"), &text)
    }

    /// The functions that choose which of their arguments to expand.
    fn function(&mut self, name: &str, arguments: &str) -> String {
        let count = match name {
            "and" | "call" | "or" => usize::MAX,
            "foreach" | "if" | "patsubst" | "subst" | "wordlist" => 3,
            "addprefix" | "addsuffix" | "file" | "filter" | "filter-out" | "findstring" | "join" | "word" => 2,
            _ => 1,
        };
        let arguments = split_arguments(arguments, count);
        match (name, &arguments[..]) {
            ("if", [condition, branches @ ..]) => {
                let condition = self.expand(condition);
                let branch = branches.get(usize::from(self.are_equal(condition.trim(), "")));
                self.expand(branch.unwrap_or(&""))
            }
            ("and" | "or", _) => {
                let mut value = String::new();
                for argument in arguments {
                    value = self.expand(argument.trim());
                    if self.are_equal(&value, "") == (name == "and") {
                        return if name == "and" { String::new() } else { value };
                    }
                }
                value
            }
            ("foreach", [variable, list, body]) => {
                let (variable, list) = (self.expand(variable).trim().to_owned(), self.expand(list));
                each_word(&list, |word| {
                    Some(self.with_locals([(variable.clone(), word.to_owned())], |make| make.expand(body)))
                })
            }
            _ => {
                let arguments: Vec<_> = arguments.iter().map(|argument| self.expand(argument)).collect();
                self.apply(name, &arguments.iter().map(String::as_str).collect::<Vec<_>>())
            }
        }
    }

    /// The functions that need more than their arguments, or that can work on text with gaps.
    fn apply(&mut self, name: &str, arguments: &[&str]) -> String {
        match (name, arguments) {
            ("shell", [command]) => self.shell(command),
            ("eval", [text]) => {
                self.read_text(text);
                String::new()
            }
            ("call", [variable, ..]) => {
                // Parameters of an outer call must not show through.
                let parameters = arguments.iter().copied().chain(std::iter::repeat("")).take(arguments.len().max(10));
                let parameters = parameters.enumerate().map(|(index, text)| (index.to_string(), text.to_owned()));
                self.with_locals(parameters, |make| make.text_of(variable.trim()))
            }
            ("file", [operation, ..]) => self.file_function(operation.trim()),
            ("error" | "info" | "warning", _) => String::new(),
            ("value", [variable]) => self.lookup(variable.trim()).map(|variable| variable.text).unwrap_or_default(),
            ("origin", [variable]) => self.lookup(variable.trim()).map_or("undefined", |it| it.source.name()).into(),
            ("patsubst", [from, to, text]) => self.substitute(from.trim(), to.trim(), text),
            ("addprefix", [prefix, text]) => self.substitute("%", &format!("{}%", prefix.trim()), text),
            ("addsuffix", [suffix, text]) => self.substitute("%", &format!("%{}", suffix.trim()), text),
            ("strip", [text]) => each_word(text, |word| Some(word.to_owned())),
            ("sort", [text]) => {
                let words: std::collections::BTreeSet<_> = text.split_whitespace().collect();
                words.into_iter().collect::<Vec<_>>().join(" ")
            }
            ("filter" | "filter-out", [patterns, text]) if !has_hole(patterns) => each_word(text, |word| {
                let is_match = patterns.split_whitespace().any(|pattern| stem(pattern, word).is_some());
                (has_hole(word) || is_match == (name == "filter")).then(|| word.to_owned())
            }),
            ("dir", [text]) => each_word(text, |word| match self.shared.holes.value(word) {
                Value::PathsIn(_) => Some(word.to_owned()),
                Value::Opaque { .. } => Some(ANYTHING.to_owned()),
                Value::Known(_) | Value::Shaped(_) => Some(split_directory(word).0.to_owned()),
            }),
            _ if arguments.iter().any(|argument| has_hole(argument)) => ANYTHING.to_owned(),
            ("wildcard", [patterns]) => each_word(patterns, |it| Some(self.wildcard(it)).filter(|it| !it.is_empty())),
            ("abspath" | "realpath", [text]) => each_word(text, |word| {
                let place = self.cx.place(word, true)?;
                let path = if name == "abspath" { place.given } else { place.real };
                Some(path.display().to_string())
            }),
            _ => text_function(name, arguments).unwrap_or_else(|| {
                self.unknown(format!("make's function `{name}`"));
                ANYTHING.to_owned()
            }),
        }
    }

    /// `patsubst`. Paths that `find` printed become paths below the directory that the replacement names.
    fn substitute(&mut self, from: &str, to: &str, text: &str) -> String {
        each_word(text, |word| {
            Some(match self.shared.holes.value(word) {
                _ if has_hole(from) => ANYTHING.to_owned(),
                Value::PathsIn(found) => self.substitute_paths(from, to, &found).unwrap_or_else(|| ANYTHING.to_owned()),
                Value::Opaque { .. } if from != "%" => ANYTHING.to_owned(),
                _ => stem(from, word).map_or_else(|| word.to_owned(), |stem| to.replacen('%', stem, 1)),
            })
        })
    }

    fn substitute_paths(&mut self, from: &str, to: &str, found: &Path) -> Option<String> {
        let ((old, _), (new, suffix)) = (from.split_once('%')?, to.split_once('%')?);
        if has_hole(to) || suffix.contains("..") || !found.starts_with(&self.directory) {
            return None;
        }
        let directory = if old == new { found.to_owned() } else { self.cx.place(split_directory(new).0, true)?.given };
        Some(self.shared.holes.text(Value::PathsIn(directory)))
    }

    pub(super) fn wildcard(&mut self, pattern: &str) -> String {
        let pattern = match pattern.strip_prefix("~/") {
            Some(rest) => format!("{}/{rest}", self.cx.workspace.home().display()),
            None => pattern.to_owned(),
        };
        let Ok(found) = files::expand(self.cx, &self.directory, &pattern.replace("**", "*")) else {
            return ANYTHING.to_owned();
        };
        let base = if pattern.starts_with('/') { Path::new("") } else { &self.directory };
        let shown = found.iter().map(|path| path.strip_prefix(base).unwrap_or(path).display().to_string());
        shown.collect::<Vec<_>>().join(" ")
    }

    fn file_function(&mut self, operation: &str) -> String {
        let value = self.shared.holes.value(operation.trim_start_matches(['<', '>', ' ']));
        let file = Word { value, span: self.span };
        if operation.starts_with('<') {
            self.cx.read(&file, Reading::Content);
            return ANYTHING.to_owned();
        }
        self.cx.write(
            &file,
            if operation.starts_with(">>") { Writing::Append } else { Writing::Replace },
            Data::Opaque,
        );
        String::new()
    }
}

fn text_function(name: &str, arguments: &[&str]) -> Option<String> {
    let number = |text: &str| text.trim().parse::<usize>().ok();
    Some(match (name, arguments) {
        ("subst", ["", to, text]) => format!("{text}{to}"),
        ("subst", [from, to, text]) if text.len().saturating_mul(to.len()) < super::MAX_TEXT => text.replace(from, to),
        ("findstring", [wanted, text]) => if text.contains(wanted) { wanted } else { "" }.to_owned(),
        ("notdir", [text]) => each_word(text, |word| Some(split_directory(word).1.to_owned())),
        ("basename", [text]) => each_word(text, |word| Some(split_suffix(word).0.to_owned())),
        ("suffix", [text]) => each_word(text, |word| Some(split_suffix(word).1.to_owned()).filter(|it| !it.is_empty())),
        ("firstword", [text]) => text.split_whitespace().next().unwrap_or_default().to_owned(),
        ("lastword", [text]) => text.split_whitespace().last().unwrap_or_default().to_owned(),
        ("words", [text]) => text.split_whitespace().count().to_string(),
        ("word", [index, text]) => text_function("wordlist", &[index, index, text])?,
        ("wordlist", [first, last, text]) => {
            let words = text.split_whitespace().take(number(last)?).skip(number(first)?.checked_sub(1)?);
            words.collect::<Vec<_>>().join(" ")
        }
        _ => return None,
    })
}
