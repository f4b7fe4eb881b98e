//! What a project declares, and the tools that act on it: scripts, tasks, dependencies and the services it points at.
//!
//! The tables in `programs/` name the functions here that are visible to the crate. Inside this module a fault is a
//! noun phrase, which [`settle`] reports as an unknown effect.

pub(crate) mod builds;
pub(crate) mod cargo;
pub(crate) mod composer;
pub(crate) mod dotenv;
mod files;
pub(crate) mod go;
mod holes;
pub(crate) mod javascript;
pub(crate) mod just;
pub(crate) mod make;
pub(crate) mod mise;
pub(crate) mod pre_commit;
pub(crate) mod python;
pub(crate) mod roles;
pub(crate) mod ruby;
pub(crate) mod statements;
mod targets;
pub(crate) mod taskfile;
mod yaml;

use std::path::{Path, PathBuf};

use automode_core::{Data, EffectKind, Purpose, Span, Writing};
pub use targets::is_loopback;
pub(crate) use targets::{check_run_targets, host_of, is_local_host, remote_service, service_in_file, service_set_by};

use crate::command::{Stream, Word};
use crate::context::Context;
use crate::disk::Zone;
use crate::programs::Args;
use crate::shell;

const MAX_TASK_DEPTH: usize = 32;

type Outcome = Result<(), String>;

/// Runs the body of a handler, and reports its fault.
fn settle(cx: &mut Context<'_>, args: &Args<'_>, body: impl FnOnce(&mut Context<'_>, Span) -> Outcome) -> Stream {
    let outcome = body(cx, args.command.span);
    files::report(cx, outcome, args.command.span);
    Stream::Opaque
}

fn too_deep(task: &str) -> String {
    format!("the task `{}`, which lies more than {MAX_TASK_DEPTH} tasks deep", holes::shown(task))
}

/// A word that has to be known for the analysis to go on.
fn literal(word: &Word) -> Result<&str, String> {
    word.known().ok_or_else(|| format!("the argument `{}`", word.shown()))
}

/// The path that a flag names, if it is given.
fn path_of(cx: &Context<'_>, args: &Args<'_>, flag: &str) -> Result<Option<PathBuf>, String> {
    args.value(flag).map(|word| Ok(files::cwd(cx)?.join(literal(word)?))).transpose()
}

/// Splits a command that a tool runs without a shell.
fn split_words(text: &str, span: Span) -> Result<Vec<Word>, String> {
    let words = shlex::split(text).ok_or_else(|| format!("the quoting of `{text}`"))?;
    Ok(words.into_iter().map(|word| Word::literal(word, span)).collect())
}

/// The arguments for a script, without the `--` that may lead them.
fn without_dashes(words: &[Word]) -> &[Word] {
    words.split_first().filter(|(first, _)| first.known() == Some("--")).map_or(words, |(_, rest)| rest)
}

/// Whether an interpreter's command line, such as `/usr/bin/env bash -e`, starts a POSIX shell.
fn is_shell(interpreter: &str) -> bool {
    let mut names = interpreter.split_whitespace().filter_map(|word| word.rsplit('/').next());
    let name = names.find(|name| *name != "env" && !name.starts_with('-'));
    matches!(name, Some("sh" | "bash" | "dash" | "zsh" | "ksh"))
}

/// Analyses the program that `leading` names, with `args` after it.
pub(crate) fn run_program(cx: &mut Context<'_>, leading: &[&str], args: &[Word], stdin: &Stream, span: Span) -> Stream {
    let words: Vec<_> = leading.iter().map(|text| Word::literal(*text, span)).chain(args.iter().cloned()).collect();
    shell::run_words(cx, &words, stdin)
}

fn in_directory<T>(cx: &mut Context<'_>, directory: &Path, analyse: impl FnOnce(&mut Context<'_>) -> T) -> T {
    cx.in_child(|cx| {
        cx.scope.set_cwd(Some(directory.to_owned()));
        analyse(cx)
    })
}

/// Reports that an install adds and removes packages elsewhere, if their directory is a link that leaves the project.
fn check_package_directory(cx: &mut Context<'_>, directory: &Path, span: Span) {
    let Some(place) = cx.place(&directory.to_string_lossy(), true) else { return };
    if place.given != place.real && cx.workspace.zone(&place.real) == Zone::Outside {
        let (link, real) = (cx.workspace.show(&place.given), cx.workspace.show(&place.real));
        let packages = format!("the packages in {real}, to which {link} links");
        cx.report(EffectKind::Write(Writing::Edit, Data::Opaque), packages, span);
    }
}

fn add_package(cx: &mut Context<'_>, word: &Word) {
    cx.report(EffectKind::Run(Purpose::AddPackage), word.shown(), word.span);
}
