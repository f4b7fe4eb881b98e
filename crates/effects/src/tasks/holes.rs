//! Text with gaps, for task runners that paste values into a command before a shell sees it.

use std::collections::BTreeMap;
use std::path::Path;

use automode_core::{EffectKind, Span, Target};

use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::shell;

/// A gap is one character of this private-use plane, so that it survives any splitting and joining of the text.
const FIRST_MARK: u32 = 0xF_0000;
const MAX_HOLES: usize = 0xFFFD;
/// A shorter value turns up in commands by chance.
const MIN_SECRET: usize = 10;
const VARIABLE: &str = "UNKNOWN_VALUE_";

pub(super) struct Holes {
    /// What is known of each gap. The first one stands for anything at all.
    values: Vec<Value>,
    /// The secrets that may be pasted into a command, each with the name of its variable.
    secrets: BTreeMap<String, String>,
}

/// The place that a command comes from.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub(super) file: &'a Path,
    pub(super) task: &'a str,
    /// The directory in which the command runs, if it is known.
    pub(super) directory: Option<&'a Path>,
    pub(super) span: Span,
}

/// Text of which nothing is known.
pub(super) const ANYTHING: &str = "\u{F0000}";

/// Whether some part of `text` is not known.
pub(super) fn has_hole(text: &str) -> bool {
    !text.is_ascii() && text.contains(|c| index_of(c).is_some())
}

/// The text for a person to read.
pub(super) fn shown(text: &str) -> String {
    text.replace(|c| index_of(c).is_some(), "…")
}

/// Quotes `text` as one argument.
pub(super) fn quote(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:=@,+".contains(c)) {
        return text.to_owned();
    }
    let mut quoted = String::from('\'');
    for c in text.chars() {
        match c {
            '\'' => quoted.push_str(r"'\''"),
            c if index_of(c).is_some() => quoted.extend(['\'', '"', c, '"', '\'']),
            c => quoted.push(c),
        }
    }
    quoted + "'"
}

fn index_of(mark: char) -> Option<usize> {
    usize::try_from(u32::from(mark).checked_sub(FIRST_MARK)?).ok().filter(|index| *index <= MAX_HOLES)
}

impl Default for Holes {
    fn default() -> Self {
        Self { values: vec![Value::ANY_WORDS], secrets: BTreeMap::new() }
    }
}

impl Holes {
    /// The text that stands for a value.
    pub(super) fn text(&mut self, value: Value) -> String {
        if let Value::Known(text) = value {
            return text;
        }
        let index = self.values.iter().position(|held| *held == value).unwrap_or(self.values.len());
        let mark = u32::try_from(index).ok().filter(|_| index <= MAX_HOLES);
        let Some(mark) = mark.and_then(|index| char::from_u32(FIRST_MARK + index)) else { return ANYTHING.to_owned() };
        if index == self.values.len() {
            self.values.push(value);
        }
        mark.to_string()
    }

    /// The text of an environment variable, if it is set.
    pub(super) fn variable(&mut self, cx: &Context<'_>, name: &str) -> Option<String> {
        let text = cx.variable(name).map(|value| self.text(value))?;
        if shell::holds_secret(cx, name) {
            self.note_secret(name, &text);
        }
        Some(text)
    }

    /// Remembers a secret, so that a command into which it is pasted is reported as the shell's own expansion would be.
    pub(super) fn note_secret(&mut self, name: &str, value: &str) {
        if value.len() >= MIN_SECRET {
            self.secrets.entry(value.to_owned()).or_insert_with(|| name.to_owned());
        }
    }

    /// The value that a text stands for.
    pub(super) fn value(&self, text: &str) -> Value {
        let Some(first) = text.find(|c| index_of(c).is_some()) else { return Value::Known(text.to_owned()) };
        let held = |c| index_of(c).map(|index| self.values.get(index));
        if let (Some(Some(value)), 1) = (text.chars().next().and_then(held), text.chars().count()) {
            return value.clone();
        }
        let shape = text.chars().map(|c| match held(c) {
            None => Some(c.to_string()),
            Some(Some(Value::Shaped(shape))) => Some(shape.clone()),
            Some(_) => None,
        });
        let shape: Option<String> = shape.collect();
        shape.map_or_else(|| Value::Opaque { prefix: text[..first].to_owned(), splits: false }, Value::Shaped)
    }

    /// A command with arguments appended, each quoted.
    pub(super) fn append(&mut self, command: &str, args: &[Word]) -> String {
        let mut line = if args.is_empty() { command } else { command.trim_end() }.to_owned();
        for word in args {
            let text = self.text(word.value.clone());
            line.push(' ');
            line += &if word.value.splits() { text } else { quote(&text) };
        }
        line
    }

    /// Analyses a task's command in a shell of its own, with `args` as `$1` and so on.
    pub(super) fn run(&self, cx: &mut Context<'_>, origin: Origin<'_>, command: &str, args: &[Word]) -> Stream {
        for (_, name) in self.secrets.iter().filter(|(value, _)| command.contains(*value)) {
            cx.report(EffectKind::Secret, format!("the variable `{name}`"), origin.span);
        }
        cx.in_child(|cx| {
            cx.scope.set_cwd(origin.directory.map(Path::to_owned));
            let mut text = String::with_capacity(command.len());
            for c in command.chars() {
                let Some(index) = index_of(c) else {
                    text.push(c);
                    continue;
                };
                let name = format!("{VARIABLE}{index}");
                text += &format!("${{{name}}}");
                cx.scope.set(&name, self.values.get(index).cloned().unwrap_or(Value::ANY));
            }
            let first = cx.effects().len();
            let output = cx.in_script(origin.file, Some(&shown(origin.task)), &text, origin.span, |cx| {
                shell::run_script_text(cx, &text, args, &Stream::Terminal)
            });
            if !has_hole(command) {
                return output;
            }
            // Inside single quotes, the shell has taken the name of a gap for its value.
            for effect in cx.effects().iter_mut().skip(first) {
                if effect.target.to_string().contains(VARIABLE) {
                    effect.target = Target::Unresolved("a value that the task works out as it runs".to_owned());
                }
            }
            if matches!(&output, Stream::Text(text) if text.contains(VARIABLE)) { Stream::Opaque } else { output }
        })
    }

    /// Analyses a command whose output becomes part of a task, and returns the text that stands for that output.
    pub(super) fn capture(&mut self, cx: &mut Context<'_>, origin: Origin<'_>, command: &str) -> String {
        match self.run(cx, origin, command, &[]) {
            Stream::Text(text) => text.trim_end_matches(['\n', '\r']).to_owned(),
            Stream::PathsIn(directory) => self.text(Value::PathsIn(directory)),
            Stream::Tokens => self.text(Value::Shaped("\0".to_owned())),
            Stream::Terminal | Stream::File(_) | Stream::Download(_) | Stream::Opaque => ANYTHING.to_owned(),
        }
    }
}

/// Replaces each `{{ … }}` in `text` with what `evaluate` makes of its inside.
pub(super) fn fill(text: &str, mut evaluate: impl FnMut(&str) -> String) -> String {
    let mut filled = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("{{") {
        let Some((inside, after)) = after.split_once("}}") else { break };
        filled += before;
        filled += &evaluate(inside.trim());
        rest = after;
    }
    filled + rest
}
