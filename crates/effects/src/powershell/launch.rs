//! The command lines of `pwsh`, `powershell` and `cmd`.

use automode_core::{EffectKind, Purpose, Span};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::binding::Argument;
use super::machine::Machine;
use super::native::program_name;
use super::objects::{Object, Objects};
use super::syntax::Call;
use super::{cmd, is_among};
use crate::command::{Command, Stream, Word};
use crate::context::Context;
use crate::shell;

#[derive(Clone, Copy)]
enum Meaning {
    Command,
    CommandWithArguments,
    Encoded,
    File,
    Directory,
    Version,
    Help,
    StaysOpen,
    Switch,
    /// Takes a value that is of no consequence. An execution policy given here lasts only as long as the process.
    Setting,
}

/// Each option with its shortest abbreviation, and its other spellings.
const OPTIONS: &[(&str, &str, &str, Meaning)] = &[
    ("command", "c", "", Meaning::Command),
    ("commandwithargs", "commandwithargs", "cwa", Meaning::CommandWithArguments),
    ("encodedcommand", "e", "ec", Meaning::Encoded),
    ("file", "f", "", Meaning::File),
    ("workingdirectory", "wo", "wd", Meaning::Directory),
    ("version", "v", "", Meaning::Version),
    ("help", "h", "?", Meaning::Help),
    ("noexit", "noe", "", Meaning::StaysOpen),
    ("noprofile", "nop", "noprofileloadtime", Meaning::Switch),
    ("nologo", "nol", "", Meaning::Switch),
    ("noninteractive", "noni", "", Meaning::Switch),
    ("login", "l", "sta mta", Meaning::Switch),
    ("executionpolicy", "ex", "ep", Meaning::Setting),
    ("windowstyle", "w", "", Meaning::Setting),
    ("outputformat", "o", "of", Meaning::Setting),
    ("inputformat", "inp", "if", Meaning::Setting),
];

/// What the options ask PowerShell to run.
struct Start<'a> {
    /// What `args` are.
    action: Meaning,
    encoded: Option<&'a Word>,
    args: &'a [Word],
}

/// Analyses a call of `pwsh`, `powershell` or `cmd`, options included.
pub(crate) fn launcher(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    let output = Machine::start(cx, |machine| match program_name(command.name).as_str() {
        "cmd" => machine.start_cmd(&cmd::escaped_line_of(command.args), command.span),
        _ => machine.start_powershell(command),
    });
    output.to_stream().passed_on()
}

fn meaning(option: &str) -> Option<Meaning> {
    let name = option.strip_prefix(['-', '/', '–', '—', '―'])?.to_ascii_lowercase();
    let name = name.strip_prefix('-').unwrap_or(&name);
    let is_meant = |(full, shortest, others, _): &&(&str, &str, &str, Meaning)| {
        (full.starts_with(name) && name.starts_with(shortest)) || is_among(others, name)
    };
    OPTIONS.iter().find(is_meant).map(|(.., meaning)| *meaning)
}

fn decode(encoded: &str) -> Option<String> {
    let bytes = BASE64_STANDARD.decode(encoded.split_whitespace().collect::<String>()).ok()?;
    encoding_rs::UTF_16LE.decode_without_bom_handling_and_without_replacement(&bytes).map(Into::into)
}

/// What a script is given after its name.
fn script_argument(word: &Word) -> Argument {
    let (value, span) = (Object::Text(word.value.clone()).into(), word.span);
    match word.known().and_then(|text| text.strip_prefix('-')).filter(|name| name.starts_with(char::is_alphabetic)) {
        Some(name) => match name.split_once(':') {
            Some((name, value)) => Argument::Named { name: name.to_owned(), value: Some(Objects::text(value)), span },
            None => Argument::Named { name: name.to_owned(), value: None, span },
        },
        None if word.known().is_none() && word.may_hide_option() => Argument::Unknown(span),
        None => Argument::Positional { value, is_bare: false, span },
    }
}

impl Machine<'_, '_> {
    /// `None` if it only prints its help or its version.
    fn read_options<'a>(&mut self, command: Command<'a>) -> Option<Start<'a>> {
        let Command { name, mut args, span, .. } = command;
        // Windows PowerShell takes a first operand for a command, and PowerShell 7 for a script.
        let mut action = if program_name(name) == "pwsh" { Meaning::File } else { Meaning::Command };
        let mut encoded = None;
        while let Some((word, rest)) = args.split_first() {
            let option = word.known().unwrap_or_default();
            match meaning(option) {
                Some(given @ (Meaning::Command | Meaning::CommandWithArguments | Meaning::File)) => {
                    (action, args) = (given, rest);
                    break;
                }
                Some(Meaning::Version | Meaning::Help) if rest.is_empty() && encoded.is_none() => return None,
                Some(Meaning::StaysOpen) => self.report_interactive(name, span),
                Some(Meaning::Switch | Meaning::Help) => {}
                Some(given) => {
                    match (given, rest.first()) {
                        (Meaning::Encoded, value) => encoded = value,
                        (Meaning::Directory, Some(value)) => {
                            self.enter(&Object::Text(value.value.clone()).into(), value.span)
                        }
                        _ => {}
                    }
                    args = rest.get(1..).unwrap_or_default();
                    continue;
                }
                None if option.len() > 1 && option.starts_with('-') => {
                    self.cx.unknown(format!("the option `{option}` of `{name}`"), word.span);
                }
                None => break,
            }
            args = rest;
        }
        Some(Start { action, encoded, args })
    }

    fn start_powershell(&mut self, command: Command<'_>) -> Objects {
        let Command { name, stdin, span, .. } = command;
        let Some(Start { action, encoded, args }) = self.read_options(command) else { return Objects::data() };
        let (what, input) = (format!("the command that `{name}` runs"), Objects::from_stream(stdin.clone()));
        if let Some(word) = encoded {
            let output = self.run_given(&what, word.known().and_then(decode), &[], &input, word.span);
            if args.is_empty() {
                return output;
            }
        }
        match (action, args) {
            (_, []) if *stdin == Stream::Terminal => {
                self.report_interactive(name, span);
                Objects::data()
            }
            (_, [first, ..]) if first.known() != Some("-") => {
                let arguments: Vec<_> = args[1..].iter().map(script_argument).collect();
                match (action, first.known()) {
                    (Meaning::File, Some(path)) => self.run_file(path, &arguments, &input, first.span),
                    (Meaning::CommandWithArguments, code) => {
                        self.run_given(&what, code.map(str::to_owned), &arguments, &input, first.span)
                    }
                    _ => {
                        let code =
                            args.iter().map(Word::known).collect::<Option<Vec<_>>>().map(|words| words.join(" "));
                        self.run_given(&what, code, &[], &input, first.span.to(args[args.len() - 1].span))
                    }
                }
            }
            _ => match stdin {
                Stream::Download(source) => self.downloaded_code(source.clone(), span),
                _ => self.run_given(&what, shell::input_text(self.cx, stdin), &[], &Objects::NONE, span),
            },
        }
    }

    fn run_file(&mut self, path: &str, arguments: &[Argument], input: &Objects, span: Span) -> Objects {
        self.in_each_directory(|machine| {
            let file = machine.file(path, span);
            let output = machine.run_script(&file, Call::Dotted, arguments, input);
            machine.run_forgotten_blocks();
            output
        })
    }

    fn run_given(
        &mut self,
        what: &str,
        code: Option<String>,
        arguments: &[Argument],
        input: &Objects,
        span: Span,
    ) -> Objects {
        match code {
            Some(code) => self
                .in_text(what, None, &code, span, |machine| Some(machine.run_text(&code, arguments, input)))
                .unwrap_or_else(Objects::data),
            None => self.unknown(what, span),
        }
    }

    pub(super) fn report_interactive(&mut self, name: &str, span: Span) {
        self.cx.report(EffectKind::Run(Purpose::Interactive), format!("the shell `{name}`"), span);
    }
}
