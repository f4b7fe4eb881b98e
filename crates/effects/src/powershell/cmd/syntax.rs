//! How `cmd` splits a line into commands and words.

use crate::command::Value;
use crate::powershell::is_among;

/// What stands in a line for text that is not known.
pub(super) const HOLE: char = '…';

/// A simple command.
#[derive(Default)]
pub(super) struct Simple {
    /// Its text, without redirections.
    pub(super) text: String,
    /// Each redirection's sign and file.
    pub(super) redirections: Vec<(&'static str, String)>,
    pub(super) is_conditional: bool,
    pub(super) is_piped: bool,
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (text, mut is_quoted) = (text.trim_start(), false);
    let end = text.find(|c: char| {
        is_quoted ^= c == '"';
        !is_quoted && c.is_whitespace()
    });
    text.split_at(end.unwrap_or(text.len()))
}

/// The words of a built-in command, for which `,`, `;` and `=` are blanks too, and a slash starts a switch.
pub(super) fn built_in_words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), String::new(), false);
    for c in text.chars().chain([' ']) {
        let follows_switch = c == '/' && word.starts_with('/') && word.len() == 2;
        if !is_quoted && (c.is_whitespace() || ",;=".contains(c) || follows_switch) && !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        is_quoted ^= c == '"';
        if c != '"' && (is_quoted || !(c.is_whitespace() || ",;=".contains(c))) {
            word.push(c);
        }
    }
    words.extend((!word.trim().is_empty()).then(|| word.trim_end().to_owned()));
    words
}

pub(in crate::powershell) fn is_switch(word: &str) -> bool {
    word.strip_prefix('/').is_some_and(|rest| !rest.contains(['/', '\\']) || rest.contains(':'))
        && !word.starts_with("//")
        && word.as_bytes().get(2..4) != Some(b":/")
}

pub(super) fn value_of(text: &str) -> Value {
    // Between two `!` stands a variable, if delayed expansion is on.
    match text.find(HOLE).or(text.find('!').filter(|_| text.matches('!').count() > 1)) {
        Some(at) => Value::Opaque { prefix: text[..at].to_owned(), splits: true },
        None => Value::Known(text.to_owned()),
    }
}

/// Splits a line at `&`, `&&`, `||`, `|` and parentheses. `depth` counts those that are open.
pub(super) fn split_commands(line: &str, depth: &mut usize) -> Vec<Simple> {
    let (mut commands, mut chars, mut is_quoted) = (Vec::new(), line.chars().peekable(), false);
    let mut current = Simple { is_conditional: *depth > 0, ..Simple::default() };
    while let Some(c) = chars.next() {
        let opens = || {
            current.text.trim().is_empty()
                || is_among("if for else", first_word(&current.text).0.trim_start_matches('@'))
        };
        match c {
            '"' => {
                is_quoted = !is_quoted;
                current.text.push(c);
            }
            _ if is_quoted => current.text.push(c),
            '^' => current.text.extend(chars.next()),
            '>' | '<' => {
                if current.text.ends_with(" 1") || current.text.ends_with(" 2") {
                    current.text.pop();
                }
                let sign = if c == '<' {
                    "<"
                } else if chars.next_if_eq(&'>').is_some() {
                    ">>"
                } else {
                    ">"
                };
                if chars.next_if_eq(&'&').is_some() {
                    chars.next();
                    continue;
                }
                while chars.next_if(|c| c.is_whitespace()).is_some() {}
                let mut file = String::new();
                while let Some(c) = chars.next_if(|c| is_quoted || !(c.is_whitespace() || "&|<>)".contains(*c))) {
                    if c == '"' { is_quoted = !is_quoted } else { file.push(c) }
                }
                current.redirections.push((sign, file));
            }
            _ if "&|".contains(c) || (c == '(' && opens()) || (c == ')' && *depth > 0) => {
                let is_double = "&|".contains(c) && chars.next_if_eq(&c).is_some();
                *depth = *depth + usize::from(c == '(') - usize::from(c == ')');
                let is_conditional =
                    current.is_conditional || is_double || c != '&' || is_among("if", first_word(&current.text).0);
                commands.push(std::mem::replace(
                    &mut current,
                    Simple { is_conditional, is_piped: c == '|' && !is_double, ..Simple::default() },
                ));
            }
            _ => current.text.push(c),
        }
    }
    commands.push(current);
    commands
}

/// What follows the condition of an `if`.
pub(super) fn after_condition(text: &str) -> &str {
    let (mut word, mut rest) = first_word(text);
    while is_among("/i not", word) {
        (word, rest) = first_word(rest);
    }
    let (second, after) = first_word(rest);
    match second {
        _ if is_among("exist defined errorlevel", word) || word.ends_with("==") => after,
        _ if is_among("== equ neq lss leq gtr geq", second) => first_word(after).1,
        _ if second.starts_with("==") => after,
        _ => rest,
    }
}
