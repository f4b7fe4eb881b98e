//! Shell code that a command leads to: `bash -c`, script files, `source` and `eval`.

use std::path::Path;

use automode_core::{EffectKind, Place, Purpose, Reading, Span, Target};

use super::scope::{ARGUMENTS, Content};
use super::startup::Startup;
use super::state::{self, Outcome};
use super::{Scope, builtins, functions, interpret, new_shell};
use crate::code::{self, Language};
use crate::command::{Command, Stream, Value, Word};
use crate::context::Context;
use crate::disk::{self, Unreadable};

/// Files in the home with which a toolchain puts itself on the `PATH`.
const TOOLCHAIN_SETUPS: &[&str] =
    &[".cargo/env", ".nvm/nvm.sh", ".sdkman/bin/sdkman-init.sh", ".asdf/asdf.sh", ".local/bin/env"];

/// The depth from which a script that calls itself is taken to be recursing, whatever its arguments are.
const DEEP_RECURSION: usize = 12;

/// Whether a program is `sh`, `bash` or one of their kin.
pub(super) fn is_shell(name: &str) -> bool {
    matches!(name, "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash")
}

/// Analyses a call of a [shell](is_shell).
pub(super) fn run_shell(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    let Command { name, stdin, span, .. } = command;
    let Some((options, args)) = Startup::parse(cx, command) else { return Stream::Opaque };
    let prepare = |scope: &mut Scope| options.apply(scope);
    let output = match args.split_first() {
        _ if options.only_parses() => {
            if let Some(file) = args.first().filter(|_| !options.has('c')) {
                cx.read(file, Reading::Content);
            }
            None
        }
        Some((code, rest)) if options.has('c') => {
            let zero = rest.first().map_or(Content::text(name), |zero| Content::Scalar(zero.value.clone()));
            run_code(cx, &format!("the command that `{name}` runs"), &code.value, code.span, |cx, text| {
                new_shell(cx, text, rest.get(1..).unwrap_or_default(), stdin, |scope| {
                    prepare(scope);
                    scope.assign("0", zero);
                })
            })
        }
        Some((file, rest)) if !options.has('s') && file.known() != Some("/dev/stdin") => {
            // Tracing, and the errors of lines that are no commands, show a file's text.
            if cx.target(file, true).place().is_some_and(|place| disk::is_credential(&place.real)) {
                cx.read(file, Reading::Content);
            }
            load(cx, file).map(|script| script.run(cx, rest, stdin, prepare))
        }
        _ if *stdin == Stream::Terminal => {
            cx.report(EffectKind::Run(Purpose::Interactive), format!("the shell `{name}`"), span);
            None
        }
        _ => from_stream(cx, stdin, span).map(|script| script.run(cx, args, &Stream::Opaque, prepare)),
    };
    output.unwrap_or_default()
}

/// Analyses a file that is run by its path.
pub(super) fn run_file(cx: &mut Context<'_>, file: &Word, args: &[Word], stdin: &Stream) -> Stream {
    let target = cx.target(file, true);
    let text = target.place().and_then(|place| cx.read_file(&place.real).ok());
    let source = target.place().and_then(|place| cx.overlay.downloaded(&place.real)).map(str::to_owned);
    let shebang =
        text.as_deref().map(|text| text.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or("sh"));
    let mut words =
        shebang.unwrap_or_default().split_whitespace().skip_while(|word| word.ends_with("/env") || *word == "-S");
    let interpreter = words.next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    let options: Vec<_> = words.map(|option| Word::literal(option, file.span)).collect();
    let language = match interpreter.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        name if is_shell(name) => {
            let args = [&options, std::slice::from_ref(file), args].concat();
            return run_shell(cx, Command { name: interpreter, args: &args, stdin, span: file.span });
        }
        "python" => Some(Language::Python),
        "node" | "nodejs" | "tsx" | "ts-node" | "bun" => Some(Language::JavaScript),
        _ => None,
    };
    match (language.filter(|_| options.is_empty()), source) {
        (Some(language), _) => code::run_file(cx, language, file, args),
        (None, Some(source)) => cx.run_download(source, file.span),
        (None, None) => cx.emit(EffectKind::Run(Purpose::Program), target, file.span),
    }
    Stream::Opaque
}

/// `source FILE ARGS`.
pub(super) fn source(cx: &mut Context<'_>, args: &[Word]) -> Outcome {
    let Some((file, args)) = args.split_first() else { return Outcome::either(cx) };
    let place = cx.place_of(file);
    let is_activation = place.as_ref().is_some_and(|place| {
        let in_home = place.given.strip_prefix(cx.workspace.home()).unwrap_or(&place.given);
        let is_known = ["bin/activate", "Scripts/activate"].iter().any(|end| in_home.ends_with(end));
        (is_known || TOOLCHAIN_SETUPS.iter().any(|setup| in_home == Path::new(setup)))
            && !cx.overlay.is_written(&place.real)
    });
    if let Some(place) = place.filter(|_| is_activation) {
        activate(cx, &place, file.span);
        return Outcome::either(cx);
    }
    cx.read(file, Reading::Content);
    let Some(script) = load(cx, file) else { return Outcome::printing(cx, Stream::Opaque) };
    let mut slots = vec![("BASH_SOURCE", Content::text(script.name.clone()))];
    slots.extend(
        (!args.is_empty()).then(|| (ARGUMENTS, Content::Array(args.iter().map(|word| word.value.clone()).collect()))),
    );
    let saved: Vec<_> = slots.iter().map(|(name, _)| (*name, cx.scope.slot(name).cloned())).collect();
    slots.into_iter().for_each(|(name, content)| cx.scope.assign(name, content));
    let analyse = |cx: &mut Context<'_>| {
        let outcome = script.enter(cx, args, |cx| functions::returning(cx, |cx| interpret(cx, &script.text)));
        outcome.unwrap_or_else(|| Outcome::either(cx))
    };
    state::finally(cx, analyse, |scope| saved.iter().for_each(|(name, slot)| scope.put(name, slot.clone())))
}

/// A tool's own activation script only changes which copy of the tool runs. It is still searched for identified risks.
fn activate(cx: &mut Context<'_>, place: &Place, span: Span) {
    let is_searched = place.given.ends_with("activate") && !place.given.with_file_name("conda").exists();
    if let Some(text) = is_searched.then(|| cx.read_file(&place.real).ok()).flatten() {
        let analyse = |cx: &mut Context<'_>| {
            let run = |cx: &mut Context<'_>| super::run_text(cx, &text, &Stream::Opaque);
            if place.real.starts_with(cx.workspace.project()) {
                cx.in_script(&place.given, None, &text, span, run)
            } else {
                cx.in_text(&cx.workspace.show(&place.given), &text, span, run)
            }
        };
        if text.contains("VIRTUAL_ENV") {
            cx.leniently(analyse)
        } else {
            analyse(cx)
        };
    }
    builtins::define_deactivate(cx);
}

/// `eval ARGS`.
pub(super) fn eval(cx: &mut Context<'_>, args: &[Word], span: Span) -> Outcome {
    let texts: Option<Vec<_>> = args.iter().map(Word::known).collect();
    let code = texts.map_or(Value::ANY, |texts| Value::Known(texts.join(" ")));
    let outcome = run_code(cx, "the command that `eval` runs", &code, span, interpret);
    outcome.unwrap_or_else(|| Outcome::printing(cx, Stream::Opaque))
}

/// Analyses a value that is run as shell code. `None` if that cannot be done, which is then reported.
pub(super) fn run_code<T>(
    cx: &mut Context<'_>,
    what: &str,
    code: &Value,
    span: Span,
    analyse: impl FnOnce(&mut Context<'_>, &str) -> T,
) -> Option<T> {
    let Some(text) = code.known() else {
        report_unknown_code(cx, what, span);
        return None;
    };
    state::guard_recursion(cx, text, span, |cx| cx.in_text(what, text, span, |cx| Some(analyse(cx, text))))?
}

/// Reports that text whose value is not known is run.
pub(super) fn report_unknown_code(cx: &mut Context<'_>, what: &str, span: Span) {
    match cx.shell.download.clone() {
        Some(source) => cx.run_download(source, span),
        None => cx.unknown(what, span),
    }
}

/// Reports a script that is written while it may still be running. `changes` is the overlay's count at its start.
pub(super) fn check_unchanged(cx: &mut Context<'_>, path: &Path, changes: usize, span: Span) {
    if cx.overlay.is_written_since(path, changes) {
        cx.unknown(format!("the script `{}`, which is changed while it runs", cx.workspace.show(path)), span);
    }
}

/// Shell code from a file or a pipe.
struct Script {
    /// What `$0` holds.
    name: String,
    place: Option<Place>,
    text: String,
    span: Span,
}

fn load(cx: &mut Context<'_>, file: &Word) -> Option<Script> {
    let Target::Path(place) = cx.target(file, true) else {
        cx.unknown(format!("the script `{}`", file.shown()), file.span);
        return None;
    };
    let script = from_stream(cx, &super::file_stream(cx, place.real.clone()), file.span)?;
    Some(Script { name: file.shown(), place: script.place.map(|_| place), ..script })
}

fn from_stream(cx: &mut Context<'_>, stream: &Stream, span: Span) -> Option<Script> {
    match stream {
        Stream::Text(text) => return Some(Script { name: "sh".to_owned(), place: None, text: text.clone(), span }),
        Stream::File(path) => match cx.read_file(path) {
            Ok(text) => {
                let place = Some(cx.overlay.locate(path, true));
                return Some(Script { name: "sh".to_owned(), place, text: text.replace("\r\n", "\n"), span });
            }
            Err(Unreadable::TooLarge) => {
                cx.past_limit(format!("the script `{}` {}", cx.workspace.show(path), Unreadable::TooLarge), span)
            }
            Err(reason) => cx.unknown(format!("the script `{}`, which {reason}", cx.workspace.show(path)), span),
        },
        Stream::Download(source) => cx.run_download(source.clone(), span),
        _ => report_unknown_code(cx, "the commands that a shell is given to run", span),
    }
    None
}

impl Script {
    fn enter<T>(&self, cx: &mut Context<'_>, args: &[Word], analyse: impl FnOnce(&mut Context<'_>) -> T) -> Option<T> {
        // A script may well call itself with another subcommand.
        let key = format!(
            "{}\0{}",
            args.first().map(Word::shown).filter(|_| cx.shell.depth < DEEP_RECURSION).unwrap_or_default(),
            self.text
        );
        // The text of a listed script goes to the classifier, which must not see a file of secrets.
        let is_listed = |place: &&Place| !disk::is_credential(&place.real);
        let changes = cx.overlay.count();
        let result = state::guard_recursion(cx, &key, self.span, |cx| match self.place.as_ref().filter(is_listed) {
            Some(place) => cx.in_script(&place.given, None, &self.text, self.span, |cx| Some(analyse(cx))),
            None => cx.in_text(&format!("the input of `{}`", self.name), &self.text, self.span, |cx| Some(analyse(cx))),
        });
        self.place.iter().for_each(|place| check_unchanged(cx, &place.real, changes, self.span));
        result?
    }

    fn run(&self, cx: &mut Context<'_>, args: &[Word], stdin: &Stream, prepare: impl FnOnce(&mut Scope)) -> Stream {
        let output = self.enter(cx, args, |cx| {
            new_shell(cx, &self.text, args, stdin, |scope| {
                prepare(scope);
                scope.assign("0", Content::text(&self.name));
                scope.assign("BASH_SOURCE", Content::text(&self.name));
            })
        });
        output.unwrap_or_default()
    }
}
