//! The command that a call starts, in a language that is not parsed.

use std::path::PathBuf;

use automode_core::Target;

use super::families::Use;
use super::names::{self, FIXTURE};
use super::snippet::{self, Spelt, is_name_char};
use super::table::Call;
use crate::code::process::{self, Directory, Line, UNKNOWN_TEXT};
use crate::command::{Stream, Value};
use crate::context::Context;

const DIRECTORY_OPTIONS: &[&str] =
    &[".Dir = ", ".current_dir(", ".directory(", "cwd:", "cwd=", "chdir:", "cd:", "WorkingDirectory = "];

impl Call<'_> {
    pub(super) fn start(&self, cx: &mut Context<'_>, usage: Use) {
        let mut arguments = self.arguments();
        let statement = self.onward().split(';').next().unwrap_or_default();
        match usage {
            Use::SpawnIn => drop(arguments.drain(..arguments.len().min(1))),
            Use::Builder => {
                for (at, _) in statement.match_indices(".arg") {
                    arguments.extend(
                        statement[at..]
                            .split_once('(')
                            .map(|(_, inner)| snippet::arguments(inner, true))
                            .unwrap_or_default(),
                    );
                }
            }
            Use::Spawn if self.spelling.starts_with('.') => match snippet::literal(self.subject()) {
                Some(_) => arguments = vec![self.subject()],
                None => return,
            },
            _ => {}
        }
        // Options follow the words of the command.
        let is_option = |it: &&str| {
            it.starts_with('{')
                || it
                    .split_once(['=', ':'])
                    .is_some_and(|(name, rest)| name.chars().all(is_name_char) && !rest.starts_with(':'))
        };
        arguments.truncate(arguments.iter().position(is_option).unwrap_or(arguments.len()));
        let mut words = Vec::new();
        for argument in &arguments {
            let list =
                ["&[", "[", "vec![", "listOf(", "List.of(", "c("].iter().find_map(|start| argument.strip_prefix(start));
            words.extend(list.map_or_else(|| vec![*argument], |list| snippet::arguments(list, true)));
        }
        let line = match (usage, words.as_slice()) {
            (Use::Launch, _) => Line::Unknown,
            _ if self.spelling == "!" || self.spelling.ends_with("x(") && !self.spelling.contains('.') => {
                Line::Shell { text: arguments.join(", "), is_whole: true }
            }
            (Use::Spawn, [only]) if let Some(text) = shell_text(only) => Line::Shell { text, is_whole: false },
            _ => {
                let is_finished = usage != Use::Builder
                    || [".output(", ".status(", ".spawn(", ".assert("].iter().any(|end| statement.contains(end));
                let more = (!is_finished).then_some(Value::ANY_WORDS);
                Line::Words(words.iter().map(|word| self.word(cx, word)).chain(more).collect())
            }
        };
        process::start(cx, &line, &self.directory(cx), &Stream::Opaque, Some(self.review), self.span());
    }

    fn word(&self, cx: &Context<'_>, expression: &str) -> Value {
        if let Some((text, "")) =
            snippet::literal(expression).filter(|(text, _)| !text.contains("#{") && !text.contains("${"))
        {
            return Value::Known(text.to_owned());
        }
        let Spelt { fixed, is_open, .. } = self.spell(expression, "/");
        match self.path(cx, expression) {
            Target::Path(place) | Target::Within(place)
                if fixed.starts_with(FIXTURE) || fixed.starts_with('~') && !is_open =>
            {
                Value::Known(place.given.to_string_lossy().into_owned())
            }
            _ if !is_open && !fixed.is_empty() && !expression.ends_with("...") => Value::Known(fixed),
            _ => Value::Opaque { prefix: String::new(), splits: expression.ends_with("...") },
        }
    }

    fn directory(&self, cx: &Context<'_>) -> Directory {
        let nearby: Vec<_> = self.onward().lines().take_while(|line| !line.trim().is_empty()).take(12).collect();
        let option =
            nearby.iter().find_map(|line| DIRECTORY_OPTIONS.iter().find_map(|option| Some(line.split_once(option)?.1)));
        match option.and_then(|rest| snippet::arguments(rest, false).first().map(|it| self.path(cx, it))) {
            None => Directory::Inherited,
            Some(Target::Path(place)) => Directory::Known(place.real),
            Some(Target::Within(place)) if names::is_scratch(cx, &place.real) => {
                Directory::Known(PathBuf::from(FIXTURE))
            }
            Some(_) => Directory::Unknown,
        }
    }
}

/// A command that is one string literal, with unknown text for whatever is put in it or added to it.
fn shell_text(expression: &str) -> Option<String> {
    let (mut rest, after) = snippet::literal(expression.trim_start_matches(['f', '$', '@']))?;
    let mut text = String::new();
    while let Some(open) = rest.find('{').filter(|open| !rest[*open..].starts_with("{HOME}"))
        && let Some(length) = rest[open..].find('}')
    {
        let name = &rest[open + 1..open + length];
        let value = if names::names_scratch(name) {
            FIXTURE
        } else if name.to_ascii_lowercase().contains("home") {
            "$HOME"
        } else {
            UNKNOWN_TEXT
        };
        text.extend([rest[..open].trim_end_matches(['#', '$']), value]);
        rest = &rest[open + length + 1..];
    }
    text.extend([rest, if after.trim().is_empty() { "" } else { UNKNOWN_TEXT }]);
    Some(text.replace("\\\"", "\""))
}
