//! Programs and scripts: how PowerShell's values become their arguments.

use std::path::Path;

use automode_core::Span;

use super::binding::Argument;
use super::commands::Invocation;
use super::listing::has_wildcard;
use super::machine::Machine;
use super::objects::{Object, Objects, Shape, concatenate};
use super::paths::{self, Access};
use super::syntax::Call;
use super::{cmd, is_among};
use crate::command::{Stream, Value, Word};
use crate::overlay::Entry;
use crate::shell;

/// The most ways in which one command's arguments are tried.
const MAX_VARIANTS: usize = 16;
/// Programs whose arguments are often patterns, in which a backslash is no separator.
const SEARCHERS: &str = "rg grep egrep ag sed awk jq fd findstr";
/// Where Windows and its installers keep programs, without the drive. `?` stands for a space.
const PROGRAM_DIRECTORIES: &str = "/windows /windows/system32* /program?files*";

/// The words that an argument becomes.
pub(super) fn words(argument: &Argument) -> Vec<Word> {
    let values = match argument {
        Argument::Named { name, value: None, .. } => vec![Value::Known(format!("-{name}"))],
        Argument::Named { name, value: Some(value), .. } => {
            vec![concatenate(&Value::Known(format!("-{name}:")), &value.only().map_or(Value::ANY, Object::to_text))]
        }
        Argument::Positional { value, .. } if value.is_exact() || matches!(value.items[..], [Object::Files(_)]) => {
            let word = |item: &Object| match item.to_text() {
                Value::Opaque { prefix, .. } if prefix.is_empty() => Value::ANY_WORDS,
                text => text,
            };
            value.items.iter().filter(|item| **item != Object::Null).map(word).collect()
        }
        Argument::Verbatim(text, _) if !text.contains('%') => split_line(text).into_iter().map(Value::Known).collect(),
        _ => vec![Value::ANY_WORDS],
    };
    values.into_iter().map(|value| Word { value, span: argument.span() }).collect()
}

/// Splits a command line as Windows programs do.
pub(super) fn split_line(line: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted, mut slashes) = (Vec::new(), None::<String>, false, 0);
    for c in line.chars() {
        match c {
            ' ' | '\t' if !is_quoted => words.extend(word.take()),
            '"' => {
                let word = word.get_or_insert_default();
                word.truncate(word.len() - slashes + slashes / 2);
                if slashes % 2 == 1 { word.push(c) } else { is_quoted = !is_quoted }
            }
            _ => word.get_or_insert_default().push(c),
        }
        slashes = if c == '\\' { slashes + 1 } else { 0 };
    }
    words.extend(word);
    words
}

/// Each list of arguments that comes of choosing one value for those that may have several.
fn variants(arguments: &[Argument]) -> Vec<Vec<Argument>> {
    let mut all = vec![Vec::new()];
    for argument in arguments {
        match argument {
            Argument::Positional { value, span, .. }
                if value.shape == Shape::One && (2..=MAX_VARIANTS / all.len()).contains(&value.items.len()) =>
            {
                let choice =
                    |item: &Object| Argument::Positional { value: item.clone().into(), is_bare: false, span: *span };
                all = all
                    .iter()
                    .flat_map(|head| value.items.iter().map(|item| [&head[..], &[choice(item)]].concat()))
                    .collect();
            }
            _ => all.iter_mut().for_each(|variant| variant.push(argument.clone())),
        }
    }
    all
}

/// A program's name in lower case, without the ending that Windows gives it.
pub(super) fn program_name(name: &str) -> String {
    let name = name.to_lowercase();
    [".exe", ".cmd", ".bat", ".com"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name).to_owned()
}

impl Machine<'_, '_> {
    /// Analyses a command that is neither a function nor a cmdlet.
    pub(super) fn program(&mut self, name: &str, invocation: Invocation<'_>) -> Objects {
        let Invocation { call, arguments, input, span } = invocation;
        if is_among("*.ps1", name) {
            return self.listed(name, invocation, |machine| {
                let file = machine.file(name, span);
                let activated = arguments.is_empty().then(|| machine.activate(&file)).flatten();
                activated.unwrap_or_else(|| machine.run_script(&file, call, arguments, input.unwrap_or(&Objects::NONE)))
            });
        }
        let short = program_name(name);
        if let (true, [options @ .., Argument::Positional { value, .. }]) =
            (is_among("pwsh powershell", &short), arguments)
            && let Some(Object::Block(closure)) = value.only()
            && options
                .iter()
                .all(|option| matches!(option, Argument::Named { name, .. } if is_among("c command no*", name)))
        {
            return self.in_runspace(|machine| machine.call(closure, Call::Own, &[], &Objects::NONE, span));
        }
        let stdin = input.map_or(Stream::Terminal, Objects::to_stream);
        self.one_of(variants(arguments), |machine, arguments| {
            if short == "cmd" {
                let invocation = Invocation { arguments: &arguments, ..invocation };
                return machine.listed("cmd", invocation, |machine| machine.start_cmd(&cmd::line_of(&arguments), span));
            }
            let mut all: Vec<Word> = Vec::new();
            for argument in &arguments {
                let follows_option =
                    all.last().and_then(Word::known).is_some_and(|text| text.starts_with('-') && text != "--");
                let matches = machine
                    .matches_of(argument)
                    .filter(|_| short != "git" && !(follows_option && is_among(SEARCHERS, &short)));
                all.extend(matches.unwrap_or_else(|| words(argument)));
            }
            machine.launch(name, &all, &stdin, span)
        })
    }

    /// The files that an unquoted wildcard matches, which PowerShell or else the program puts in its place.
    fn matches_of(&mut self, argument: &Argument) -> Option<Vec<Word>> {
        let Argument::Positional { value, is_bare: true, span } = argument else { return None };
        self.matching_files(&value.known()?, *span)
    }

    pub(super) fn matching_files(&mut self, text: &str, span: Span) -> Option<Vec<Word>> {
        let is_pattern = has_wildcard(text) && paths::portable(text).is_some() && !text.starts_with('-');
        let files = is_pattern.then(|| self.files(&Objects::text(text), false, Access::Look, span))?;
        let is_there = |path: &str| self.cx.entry(Path::new(path)) != Entry::Missing;
        files.iter().any(|file| file.known().is_none_or(is_there)).then_some(files)
    }

    /// The one file that a path names.
    pub(super) fn file(&mut self, path: &str, span: Span) -> Word {
        Word { value: self.place_of(&Object::text(path), Access::Change, span).unwrap_or(Value::ANY), span }
    }

    /// A Python environment's activation script only changes which Python runs. It is still searched for risks.
    fn activate(&mut self, file: &Word) -> Option<Objects> {
        let path = Path::new(file.known().filter(|path| is_among("*/scripts/activate.ps1 */bin/activate.ps1", path))?);
        let has_settings = self.cx.entry(&path.ancestors().nth(2)?.join("pyvenv.cfg")) == Entry::File;
        let is_written = self.cx.overlay.is_written(path);
        (has_settings && !is_written && self.cx.read_file(path).is_ok()).then_some(())?;
        Some(self.apart(|machine| {
            machine.cx.leniently(|cx| {
                Machine::start(cx, |machine| {
                    machine.run_script(file, Call::Dotted, &[], &Objects::NONE);
                    machine.run_forgotten_blocks();
                })
            });
            Objects::NONE
        }))
    }

    /// Analyses the start of a program with these arguments, whose paths are still spelled as they were given.
    pub(super) fn launch(&mut self, name: &str, arguments: &[Word], stdin: &Stream, span: Span) -> Objects {
        let program = match name.contains(['/', '\\']) {
            true => {
                let file = self.file(name, span);
                match self.installed_as(&file) {
                    Some(program) => program,
                    None if is_among("*.bat *.cmd", name) => return self.run_batch(&file, arguments),
                    None => file,
                }
            }
            false => Word::literal(program_name(name), span),
        };
        let short = program.known().unwrap_or_default();
        if let Some(output) = self.windows_program(short, arguments, span) {
            return output;
        }
        // A nested shell reads its own command line.
        let keeps_text = is_among("pwsh powershell cmd bash sh wsl ssh", short);
        let respelled: Vec<_> =
            arguments.iter().map(|word| if keeps_text { word.clone() } else { self.respelled(short, word) }).collect();
        let (words, exported) = ([&[program][..], &respelled].concat(), self.exported());
        let output = self.cx.in_child(|cx| {
            exported.into_iter().for_each(|(name, value)| cx.scope.set(&name, value));
            shell::run_words(cx, &words, stdin)
        });
        if let Stream::Download(source) = &output {
            self.session.download = Some(source.clone());
        }
        Objects::from_stream(output)
    }

    /// How the rest of the analyser names the installed program at a path.
    fn installed_as(&self, file: &Word) -> Option<Word> {
        let path = file.known().filter(|path| !self.cx.overlay.is_written(Path::new(path)))?;
        let (directory, name) = paths::split(path);
        let on_drive = directory.split_once(':').map(|(_, rest)| rest.replace(' ', "?"));
        if on_drive.is_some_and(|directory| is_among(PROGRAM_DIRECTORIES, &directory)) {
            return Some(Word::literal(program_name(name), file.span));
        }
        let is_tool = is_among("*/.venv/scripts */venv/scripts */node_modules/.bin", directory)
            || is_among("gradlew.bat mvnw.cmd", name);
        (is_tool && Path::new(path).starts_with(self.cx.workspace.project()))
            .then(|| Word::literal(paths::inside(directory, &program_name(name)), file.span))
    }

    /// An argument with forward slashes, if it is a path.
    fn respelled(&mut self, program: &str, word: &Word) -> Word {
        let (Value::Known(text) | Value::Shaped(text)) = &word.value else { return word.clone() };
        let start = text.find(['=', ':']).filter(|_| text.starts_with('-')).map_or(0, |at| at + 1);
        let (option, path) = text.split_at(start);
        let is_in_home = path == "~" || path.starts_with("~/") || path.starts_with("~\\");
        let first = path.split('\\').next().unwrap_or_default();
        let may_be_pattern = || {
            is_among(SEARCHERS, program)
                && !first.ends_with(':')
                && self
                    .cx
                    .place(first, true)
                    .is_none_or(|place| first.is_empty() || self.cx.entry(&place.real) == Entry::Missing)
        };
        if !is_in_home && (!paths::looks_like_path(path) || may_be_pattern()) {
            return word.clone();
        }
        let path = match paths::portable(path) {
            Some(path) if is_in_home => format!("{}{}", paths::spelled(self.cx.workspace.home()), &path[1..]),
            Some(path) => path,
            None if path.starts_with(r"\\") => return self.file(path, word.span),
            // A colon may part a path from something else, as in `HEAD:src\a.rs` or `tests\a.py::case`.
            None if path.contains(':') && !is_among("*:*..*", path) && path.find(':') > Some(1) => {
                path.replace('\\', "/")
            }
            None => return Word { value: Value::Opaque { prefix: text.clone(), splits: false }, span: word.span },
        };
        let text = format!("{option}{path}");
        Word { value: if word.known().is_some() { Value::Known(text) } else { Value::Shaped(text) }, span: word.span }
    }
}
