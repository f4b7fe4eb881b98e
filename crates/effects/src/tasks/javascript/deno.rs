//! Deno's tasks, and its scripts.

use automode_core::Span;

use super::packages::Package;
use crate::code::{self, Language};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::Args;
use crate::tasks::files::{self, Document};
use crate::tasks::holes::{Holes, Origin};
use crate::tasks::{add_package, literal, settle};

/// Analyses `deno task`, which falls back on package.json.
pub(crate) fn task(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let Some((name, rest)) = args.operands.split_first() else { return Ok(()) };
        let name = literal(name)?;
        match Document::nearest(cx, &["deno.json", "deno.jsonc"])? {
            Some(config) if !config.root["tasks"][name].is_null() => {
                run_task(cx, &config, name, rest, span);
                Ok(())
            }
            _ if Package::find(cx)?.is_some_and(|package| package.run(cx, name, rest, span)) => Ok(()),
            _ => Err(format!("the task `{name}`, which was not found")),
        }
    })
}

/// Analyses `deno run`.
pub(crate) fn run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    match args.operands.split_first() {
        Some((module, _)) if module.known().is_some_and(|name| name.find(':') > Some(1)) => add_package(cx, module),
        Some((file, rest)) => code::run_file(cx, Language::JavaScript, file, rest),
        None => cx.run_here(automode_core::Purpose::Interactive, args.command.span),
    }
    Stream::Opaque
}

/// The role of JavaScript given on the command line.
pub(crate) fn inline(cx: &mut Context<'_>, word: &Word) {
    match word.known() {
        Some(text) => code::run_inline(cx, Language::JavaScript, text, word.span),
        None => cx.unknown("code that is not known", word.span),
    }
}

fn run_task(cx: &mut Context<'_>, config: &Document, name: &str, args: &[Word], span: Span) {
    let task = &config.root["tasks"][name];
    let origin = Origin { file: &config.path, task: name, directory: Some(config.directory()), span };
    let mut holes = Holes::default();
    for dependency in files::strings(&task["dependencies"]) {
        let command = holes.append("deno task", &[Word::literal(dependency, span)]);
        holes.run(cx, origin, &command, &[]);
    }
    if let Some(command) = task.as_str().or(task["command"].as_str()) {
        let command = holes.append(command, args);
        holes.run(cx, origin, &command, &[]);
    }
}
