//! The arguments of Python's test runners.

use automode_core::{Data, Writing, is_listed};

use crate::command::{Stream, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::{self, Args};
use crate::tasks::{roles, run_program};

/// The words in the names of tox environments and nox sessions that only check the code.
const CHECKING_WORDS: &str = "all black check cov coverage django docs flake fmt format lint mypy py pypy pytest \
    ruff style test tests type typecheck types typing unit";

/// The role of a test that is named by its path, or by its module and perhaps its class and method.
pub(crate) fn test_module(cx: &mut Context<'_>, word: &Word) {
    let Some(name) = word.known().filter(|name| !name.contains('/') && !name.ends_with(".py")) else {
        return roles::test(cx, word);
    };
    let ends = name.match_indices('.').map(|(end, _)| end).chain([name.len()]);
    let mut files = ends.take(16).map(|end| format!("{}.py", name[..end].replace('.', "/")));
    let exists = |file: &String| cx.place(file, true).is_some_and(|at| cx.entry(&at.real) == Entry::File);
    if let Some(file) = files.find(exists) {
        roles::test(cx, &Word::literal(file, word.span));
    }
}

/// The role of a tox environment or a nox session, whose commands are not read.
pub(crate) fn test_environment(cx: &mut Context<'_>, word: &Word) {
    let only_checks = |names: &str| {
        let mut words = names.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
        words.all(|word| is_listed(CHECKING_WORDS, word))
    };
    if !word.known().is_some_and(only_checks) {
        cx.unknown(format!("the commands of `{}`", word.shown()), word.span);
    }
}

/// The role of `--cov-report`, which can name where the report goes.
pub(crate) fn coverage_report(cx: &mut Context<'_>, word: &Word) {
    if let Some((kind, _)) = programs::head(word).split_once(':').filter(|(kind, _)| !kind.starts_with("term")) {
        cx.write(&programs::tail(word, kind.len() + 1), Writing::Generate, Data::Opaque);
    }
}

/// The role of `-o`, which can add options or move files.
pub(crate) fn pytest_setting(cx: &mut Context<'_>, word: &Word) {
    let is_plain =
        |(name, value): (&str, &str)| value.is_empty() || !matches!(name, "addopts" | "cache_dir" | "log_file");
    if !word.known().and_then(|text| text.split_once('=')).is_some_and(is_plain) {
        cx.unknown(format!("the setting `{}` of pytest", word.shown()), word.span);
    }
}

/// The role of `--settings`.
pub(crate) fn django_settings(cx: &mut Context<'_>, word: &Word) {
    cx.scope.set("DJANGO_SETTINGS_MODULE", word.value.clone());
}

/// Analyses `coverage run`.
pub(crate) fn run_module_or_file(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let leading: &[&str] = if args.has("--module") { &["python", "-m"] } else { &["python"] };
    run_program(cx, leading, &args.operands, args.command.stdin, args.command.span)
}

/// Analyses what follows `--` for tox and nox, which most projects hand to pytest.
pub(crate) fn pass_to_pytest(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let (own, passed) = args.split_at_dashes();
    if let Some(word) = own.first() {
        cx.unknown(format!("`{} {}`", args.title(), word.shown()), word.span);
    }
    run_program(cx, &["pytest"], passed, args.command.stdin, args.command.span)
}
