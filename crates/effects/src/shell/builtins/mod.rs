//! The commands that the shell carries out itself.

mod declare;
mod directory;
mod options;
mod print;
mod read;
mod signals;
mod test;

use std::rc::Rc;

use automode_core::{EffectKind, Span};

pub(super) use self::declare::declare;
pub(super) use self::directory::DIRECTORY_STACK;
pub(super) use self::options::switch;
pub(super) use self::signals::{TRAPS, run_traps};
pub(super) use self::test::extended_test;
use super::scope::Content;
use super::state::{Jump, Outcome, State};
use super::{arithmetic, launch, scripts, streams};
use crate::command::{Stream, Word};
use crate::context::Context;

/// Marks that an activation script has defined `deactivate`.
const ACTIVATED: &str = "-activated";

/// Analyses the builtin of this name. `None` if there is none.
pub(super) fn run(cx: &mut Context<'_>, name: &str, args: &[Word], span: Span) -> Option<Outcome> {
    Some(match name {
        "true" | ":" => Outcome::succeeded(cx),
        "false" => Outcome::of(cx, Some(false)),
        "echo" => print::echo(cx, args),
        "printf" => print::printf(cx, args, span),
        "test" | "[" => test::test(cx, name, args),
        "cd" => directory::cd(cx, args),
        "pushd" => directory::pushd(cx, args),
        "popd" => directory::popd(cx, args),
        "pwd" => directory::pwd(cx, args),
        "export" | "local" | "declare" | "typeset" | "readonly" => {
            declare(cx, &[&[Word::literal(name, span)], args].concat(), &[], span)
        }
        "unset" => declare::unset(cx, args),
        "set" => options::set(cx, args, span),
        "shopt" => options::shopt(cx, args),
        "shift" => options::shift(cx, args),
        "read" | "mapfile" | "readarray" => read::read(cx, name, args, span),
        "getopts" => read::getopts(cx, args, span),
        "eval" => scripts::eval(cx, args, span),
        "source" | "." => scripts::source(cx, args),
        "trap" => signals::trap(cx, args),
        "kill" => signals::kill(cx, args, span),
        "alias" => alias(cx, args),
        "exit" | "return" | "break" | "continue" => jump(cx, name, args),
        "command" | "builtin" | "exec" => forward(cx, name, args, span),
        "let" => {
            args.iter().for_each(|word| arithmetic::check_value(cx, &word.value, word.span));
            Outcome::either(cx)
        }
        "hash" | "wait"
            if args.iter().any(|word| word.known().is_some_and(|text| text.starts_with('-') && text.contains('p'))) =>
        {
            unknown(cx, format!("the option `-p` of `{name}`"), span)
        }
        "umask" if args.iter().any(|word| word.known().is_none_or(lets_others_write)) => {
            cx.report(EffectKind::Privilege, "the mode of new files", span);
            Outcome::either(cx)
        }
        "type" | "hash" | "wait" | "jobs" | "dirs" | "times" | "help" | "caller" | "unalias" | "umask" | "ulimit"
        | "disown"
            if !args.iter().any(|word| word.known() == Some("-x")) =>
        {
            Outcome::printing(cx, Stream::Opaque)
        }
        "deactivate" if cx.scope.slot(ACTIVATED).is_some() => Outcome::succeeded(cx),
        _ => return None,
    })
}

/// Whether a builtin is also installed as a program that does the same.
pub(super) fn is_also_program(name: &str) -> bool {
    matches!(name, "true" | "false" | "echo" | "printf" | "test" | "[" | "pwd" | "kill")
}

pub(super) fn define_deactivate(cx: &mut Context<'_>) {
    cx.scope.assign(ACTIVATED, Content::Inherited);
}

/// What a program that starts now would read.
pub(super) fn take_input(cx: &mut Context<'_>) -> Stream {
    let was_used = std::mem::replace(&mut cx.scope.is_input_used, true);
    match &*cx.scope.input {
        Stream::Text(text) if was_used && !text.is_empty() => Stream::Opaque,
        Stream::File(_) if was_used => Stream::Opaque,
        input => input.clone(),
    }
}

/// `exec` with only redirections, which hold for the rest of the shell.
pub(super) fn lose_streams(cx: &mut Context<'_>) -> Outcome {
    cx.scope.input = Rc::new(Stream::Opaque);
    cx.scope.print(Stream::Opaque);
    Outcome::succeeded(cx)
}

fn lets_others_write(mask: &str) -> bool {
    u32::from_str_radix(mask, 8).map_or_else(|_| !mask.starts_with('-'), |bits| bits & 0o002 == 0)
}

fn unknown(cx: &mut Context<'_>, what: String, span: Span) -> Outcome {
    cx.unknown(what, span);
    Outcome::printing(cx, Stream::Opaque)
}

/// The letters of the options that `args` starts with, which are then dropped from it.
fn take_letters(args: &mut &[Word]) -> String {
    let mut letters = String::new();
    while let Some(option) =
        args.first().and_then(Word::known).and_then(|text| text.strip_prefix('-')).filter(|text| !text.is_empty())
    {
        args.split_off_first();
        if option == "-" {
            break;
        }
        letters.push_str(option);
    }
    letters
}

fn forward(cx: &mut Context<'_>, name: &str, mut args: &[Word], span: Span) -> Outcome {
    let letters = take_letters(&mut args);
    if name == "command" && letters.contains(['v', 'V']) {
        return Outcome::printing(cx, Stream::Opaque);
    }
    if letters.contains('a') {
        args.split_off_first();
    }
    let outcome = super::deeper(cx, span, |cx| launch::run(cx, args, span)).unwrap_or_else(|| Outcome::either(cx));
    if name != "exec" || args.is_empty() {
        return outcome;
    }
    outcome.any().into_iter().for_each(|state| cx.shell.exit(state));
    Outcome::default()
}

fn jump(cx: &mut Context<'_>, name: &str, args: &[Word]) -> Outcome {
    let number = args.first().map(|word| word.known().and_then(|text| text.parse::<usize>().ok()));
    let (state, loops) = (State::of(cx), cx.shell.open_loops);
    let levels = match number {
        None => 1..=1.min(loops),
        Some(Some(levels)) => levels.clamp(1, loops.max(1))..=levels.max(1).min(loops),
        Some(None) => 1..=loops,
    };
    match name {
        "exit" => cx.shell.exit(state),
        "return" => {
            let status = number.flatten().map(|status| status % 256 == 0);
            for succeeds in [true, false].into_iter().filter(|succeeds| status != Some(!succeeds)) {
                cx.shell.jump(Jump::Return { succeeds }, state.clone());
            }
            // Outside a function it is an error, unless the script is sourced, and the shell goes on.
            if cx.shell.open_functions == 0 {
                return Outcome::of(cx, Some(false));
            }
        }
        _ if levels.is_empty() => return Outcome::either(cx),
        "break" => levels.for_each(|levels| cx.shell.jump(Jump::Break(levels), state.clone())),
        _ => levels.for_each(|levels| cx.shell.jump(Jump::Continue(levels), state.clone())),
    }
    Outcome::default()
}

/// Whether aliases are expanded depends on how the agent's shell was started, so what one does later is not followed.
fn alias(cx: &mut Context<'_>, args: &[Word]) -> Outcome {
    for word in args.iter().filter(|word| word.known().is_none_or(|text| text.contains('='))) {
        cx.unknown("an alias", word.span);
        if let Some((name, text)) = word.known().and_then(|text| text.split_once('=')) {
            let name = format!("the alias `{name}`");
            cx.perhaps(|cx| cx.in_text(&name, text, word.span, |cx| super::run_text(cx, text, &streams::SILENCE)));
        }
    }
    Outcome::printing(cx, Stream::Opaque)
}
