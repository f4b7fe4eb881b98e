//! `cmd.exe`: its command line, its variables and batch files.

mod builtins;
mod syntax;

use std::path::Path;

use automode_core::{Data, Reading, Span, Writing};
use builtins::BUILT_INS;
pub(super) use syntax::is_switch;
use syntax::{HOLE, Simple, after_condition, built_in_words, first_word, split_commands, value_of};

use super::binding::Argument;
use super::machine::Machine;
use super::objects::{Object, Objects};
use super::paths::{self, Access};
use super::{is_among, native};
use crate::command::{Stream, Value, Word};
use crate::overlay::Entry;

/// The longest line that `cmd` takes.
const MAX_LINE_CHARS: usize = 8191;

fn quoted(text: String) -> String {
    if text.is_empty() || text.contains([' ', '\t']) { format!("\"{text}\"") } else { text }
}

/// The command line that PowerShell gives `cmd`. It escapes no quotes.
pub(super) fn line_of(arguments: &[Argument]) -> String {
    let pieces = arguments.iter().flat_map(|argument| match argument {
        Argument::Verbatim(text, _) => vec![text.clone()],
        _ => native::words(argument).iter().map(|word| quoted(word.shown())).collect(),
    });
    pieces.collect::<Vec<_>>().join(" ")
}

/// The command line that other programs give `cmd`. They escape quotes with a backslash, which `cmd` takes for a path.
pub(super) fn escaped_line_of(words: &[Word]) -> String {
    words.iter().map(|word| quoted(word.shown().replace('"', "\\\""))).collect::<Vec<_>>().join(" ")
}

impl Machine<'_, '_> {
    /// Analyses `cmd` with this command line.
    pub(super) fn start_cmd(&mut self, line: &str, span: Span) -> Objects {
        // Git Bash needs the slash doubled.
        let mut rest = line.trim_start();
        let command = loop {
            let Some(switch) = rest.strip_prefix("//").or(rest.strip_prefix('/')).or(rest.strip_prefix("\"/")) else {
                self.report_interactive("cmd", span);
                return Objects::data();
            };
            match switch.split_at_checked(1).map(|(letter, command)| (letter.to_ascii_lowercase(), command)) {
                Some((letter, command)) if "ckr".contains(&letter) => {
                    if letter == "k" {
                        self.report_interactive("cmd", span);
                    }
                    break if rest.starts_with('"') { format!("\"{command}") } else { command.trim().to_owned() };
                }
                Some((letter, _)) if letter == "?" => return Objects::data(),
                _ => rest = switch.trim_start_matches(|c: char| !c.is_whitespace() && c != '/').trim_start(),
            }
        };
        let names_program = command.matches('"').count() == 2
            && is_among("\"*:\\*.exe\"", first_word(&command).0)
            && !command.contains(['&', '|', '<', '>'])
            && !first_word(&command).0.contains(" /");
        let command = match command.strip_prefix('"').filter(|_| !names_program) {
            Some(inner) => {
                inner.rsplit_once('"').map_or(inner.to_owned(), |(inside, after)| format!("{inside}{after}"))
            }
            None => command,
        };
        self.apart(|machine| {
            machine.in_text("the command that `cmd` runs", None, &command, span, |machine| {
                machine.run_lines(&command, None)
            });
            Objects::data()
        })
    }

    pub(super) fn run_batch(&mut self, file: &Word, arguments: &[Word]) -> Objects {
        let Some((path, text)) = self.load(file) else { return Objects::data() };
        let arguments: Vec<_> = [path.clone()].into_iter().chain(arguments.iter().map(Word::shown)).collect();
        let run = |machine: &mut Machine<'_, '_>| machine.run_lines(&text, Some(&arguments));
        // It has a process of its own if PowerShell starts it, and none if `cmd` does.
        self.maybe(|machine| {
            machine.in_text("", Some(Path::new(&path)), &text, file.span, run);
            Objects::data()
        })
    }

    /// `arguments` are a batch file's, from `%0` on.
    fn run_lines(&mut self, text: &str, arguments: Option<&[String]>) {
        let (mut depth, mut start, mut line) = (0, 0, String::new());
        for piece in text.split_inclusive('\n') {
            let span = Span::from(start..start + piece.trim_end().len());
            start += piece.len();
            line.push_str(piece.trim_end_matches(['\r', '\n']));
            if line.ends_with('^') && start < text.len() {
                line.pop();
                continue;
            }
            let line = std::mem::take(&mut line);
            let head = first_word(line.trim_start().trim_start_matches('@')).0;
            if self.cx.is_exhausted(span) || head.starts_with(':') || head.eq_ignore_ascii_case("rem") {
                continue;
            }
            if line.chars().count() > MAX_LINE_CHARS {
                return self
                    .cx
                    .past_limit(format!("a line for `cmd` is over the limit of {MAX_LINE_CHARS} characters"), span);
            }
            let line = self.expand_variables(&line, arguments, span);
            if line.contains(HOLE) {
                self.cx.unknown("a value that `cmd` would read as a part of its command", span);
            }
            for command in split_commands(&line, &mut depth) {
                let run = |machine: &mut Self| machine.in_each_directory(|machine| machine.run_simple(&command, span));
                if command.is_conditional {
                    self.maybe(run)
                } else {
                    run(self)
                };
            }
        }
    }

    /// Puts in the values of `%NAME%`. One that may be unset is taken to be, since that is how a path becomes the root.
    fn expand_variables(&mut self, line: &str, arguments: Option<&[String]>, span: Span) -> String {
        let (mut expanded, mut rest) = (String::new(), line);
        while let Some((before, after)) = rest.split_once('%').filter(|_| expanded.len() <= 4 * MAX_LINE_CHARS) {
            expanded.push_str(before);
            let (value, length) = match (arguments, after.split_once('%')) {
                (Some(_), Some(("", _))) => ("%".to_owned(), 1),
                (Some(all), _) if after.starts_with('*') => {
                    (all[1..].iter().cloned().map(quoted).collect::<Vec<_>>().join(" "), 1)
                }
                (Some(all), _) if after.starts_with("~dp0") => (format!("{}\\", paths::split(&all[0]).0), 4),
                (Some(all), _) if after.starts_with(|c: char| c == '~' || c.is_ascii_digit()) => {
                    let digits = after.strip_prefix('~').unwrap_or(after);
                    let index = digits.chars().next().and_then(|digit| digit.to_digit(10));
                    let value = index.map(|index| all.get(index as usize).cloned().unwrap_or_default());
                    (value.unwrap_or_else(|| HOLE.into()), after.len() - digits.len() + usize::from(index.is_some()))
                }
                (_, Some((name, _))) if !name.is_empty() && !name.contains([' ', '"']) => {
                    (self.cmd_variable(name, arguments.is_some(), span), name.len() + 1)
                }
                _ => ("%".to_owned(), 0),
            };
            expanded.push_str(&value);
            rest = &after[length..];
        }
        if rest.contains('%') {
            expanded.push(HOLE);
        }
        expanded + rest
    }

    fn cmd_variable(&mut self, name: &str, is_batch: bool, span: Span) -> String {
        let value = if name.eq_ignore_ascii_case("cd") { self.location() } else { self.read_environment(name, span) };
        match value.only().map(Object::to_text) {
            Some(Value::Known(text)) => text,
            Some(Value::Shaped(_)) if is_among("errorlevel number_of_processors", name) => "0".to_owned(),
            None if is_batch && value == Objects::unset() && !name.contains(':') => {
                self.cx.unknown(format!("the variable `{name}`, which may not be set"), span);
                String::new()
            }
            _ => HOLE.into(),
        }
    }

    fn run_simple(&mut self, command: &Simple, span: Span) -> Objects {
        let stdin = if command.is_piped || command.redirections.iter().any(|(sign, _)| *sign == "<") {
            Stream::Opaque
        } else {
            Stream::Terminal
        };
        for (sign, file) in command.redirections.iter().filter(|(_, file)| !is_among("nul nul:", file)) {
            let file = Object::Text(value_of(file)).into();
            match *sign {
                "<" => self
                    .files(&file, true, Access::Read, span)
                    .iter()
                    .for_each(|file| self.cx.read(file, Reading::Content)),
                _ => self.save(
                    &file,
                    true,
                    if *sign == ">" { Writing::Replace } else { Writing::Append },
                    &Data::Opaque,
                    span,
                ),
            }
        }
        self.run_command(&command.text, &stdin, span)
    }

    fn run_command(&mut self, text: &str, stdin: &Stream, span: Span) -> Objects {
        let (word, _) = first_word(text.trim_start_matches([' ', '\t', '@', ',', ';']));
        let start = text.find(word).unwrap_or_default();
        // A built-in command needs no blank after its name: `cd..`, `rd/s`, `echo.`.
        let letters = word.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(word.len());
        let is_glued = is_among("cd/* cd.. cd..\\* cd\\* rd/* rmdir/* del/* dir/* echo. echo( echo:*", word);
        let (name, rest) = text[start..].split_at(if is_glued { letters } else { word.len() });
        let name = name.replace('"', "");
        self.deeper(span, |machine| match name.to_ascii_lowercase().as_str() {
            "" => Objects::NONE,
            "if" => machine.maybe(|machine| machine.run_command(after_condition(rest), stdin, span)),
            "else" => machine.maybe(|machine| machine.run_command(rest, stdin, span)),
            "call" | "do" if !rest.trim_start().starts_with(':') && !rest.contains(['%', '^']) => {
                machine.run_command(rest, stdin, span)
            }
            lower => {
                let words = built_in_words(rest);
                let listed: Vec<_> =
                    [&name].into_iter().chain(&words).map(|word| Word { value: value_of(word), span }).collect();
                if is_among(BUILT_INS, lower) {
                    let session = &mut *machine.session;
                    machine.cx.invoke(&listed, span, |cx| Machine { cx, session }.built_in(lower, rest, &words, span));
                    return Objects::NONE;
                }
                machine.run_external(&name, rest, stdin, span)
            }
        })
    }

    fn run_external(&mut self, name: &str, line: &str, stdin: &Stream, span: Span) -> Objects {
        if native::program_name(name) == "cmd" {
            return self.start_cmd(line, span);
        }
        let mut words = Vec::new();
        for text in native::split_line(line) {
            let matches = self.matching_files(&text, span).filter(|_| name != "git");
            words.extend(matches.unwrap_or_else(|| vec![Word { value: value_of(&text), span }]));
        }
        // `cmd` looks in the working directory first.
        let is_here =
            |file: &String| self.cx.place(file, true).is_some_and(|place| self.cx.entry(&place.real) == Entry::File);
        let endings =
            if name.contains('.') && !name.starts_with('.') { &[""][..] } else { &[".com", ".exe", ".bat", ".cmd"] };
        let local = endings.iter().filter_map(|ending| paths::portable(&format!("{name}{ending}"))).find(is_here);
        let name = local.map_or(name.to_owned(), |file| if file.contains('/') { file } else { format!("./{file}") });
        self.launch(&name, &words, stdin, span)
    }
}
