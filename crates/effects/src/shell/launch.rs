//! Finds out what a command's first word names, and hands the command to whatever knows it.

use std::path::Path;

use automode_core::{EffectKind, Purpose, Span, Target};

use super::state::Outcome;
use super::tools::{is_installed, is_launcher, is_tool_directory};
use super::{builtins, find, scripts, xargs};
use crate::command::{Command, Stream, Word};
use crate::context::Context;
use crate::{programs, tasks};

/// Analyses a builtin or a program. Functions have been looked for already.
pub(super) fn run(cx: &mut Context<'_>, words: &[Word], span: Span) -> Outcome {
    let Some((first, args)) = words.split_first() else { return Outcome::succeeded(cx) };
    cx.invoke(words, span, |cx| {
        let Some(name) = first.known() else {
            scripts::report_unknown_code(cx, &format!("the program `{}`", first.shown()), first.span);
            return Outcome::printing(cx, Stream::Opaque);
        };
        if let Some(outcome) = builtins::run(cx, name, args, span) {
            return outcome;
        }
        let stdin = builtins::take_input(cx);
        let command = Command { name: name.rsplit('/').next().unwrap_or(name), args, stdin: &stdin, span };
        if let Some(place) = name.contains('/').then(|| cx.place(name, true)).flatten()
            && is_launcher(cx, &place.real)
        {
            tasks::builds::search_launcher(cx, &place.real, first.span);
        }
        let output = match name.contains('/') {
            true if !is_installed(cx, name) => scripts::run_file(cx, first, args, &stdin),
            true if builtins::is_also_program(command.name) => {
                super::run_words(cx, &[&[Word::literal(command.name, first.span)], args].concat(), &stdin)
            }
            true if name.ends_with("bin/console") => installed(cx, Command { name: "symfony-console", ..command }),
            _ => installed(cx, command),
        };
        Outcome::printing(cx, output)
    })
}

fn installed(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    let is_planted = |path: &&Path| path.parent().is_some_and(|parent| is_tool_directory(cx, parent));
    let planted = cx.overlay.written_as(command.name).find(is_planted).map(|path| cx.overlay.locate(path, true));
    if let Some(place) = planted {
        cx.emit(EffectKind::Run(Purpose::Program), Target::Path(place), command.span);
    }
    match command.name {
        name if scripts::is_shell(name) => scripts::run_shell(cx, command),
        "find" | "gfind" => find::run(cx, command),
        "xargs" | "gxargs" => xargs::run(cx, command),
        "rm" | "rmdir" | "cat" | "grep" => {
            let args: Vec<_> =
                command.args.iter().flat_map(|word| find::refine_word(cx, word, command.name == "rm")).collect();
            described(cx, Command { args: &args, ..command })
        }
        _ => described(cx, command),
    }
}

fn described(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    let effects = cx.effects().len();
    let output = programs::run(cx, command);
    tasks::builds::search(cx, command, effects);
    let is_filter = cx.effects().len() == effects && output == *command.stdin;
    match output {
        Stream::PathsIn(ref directory) if !is_filter => cx.shell.listings.forget(directory),
        Stream::File(path) => return super::file_stream(cx, path),
        _ => {}
    }
    output
}
