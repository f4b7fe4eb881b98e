//! Python's package managers, task runners and test runners.

mod tasks;
mod testing;

use std::path::Path;

use automode_core::{EffectKind, Purpose};
use serde_json::Value as Json;
pub(crate) use tasks::{hatch_run, pdm_run, pipenv_run, poe, rye_run};
pub(crate) use testing::{
    coverage_report, django_settings, pass_to_pytest, pytest_setting, run_module_or_file, test_environment, test_module,
};

use super::files::{self, Document};
use super::{add_package, check_package_directory, run_program};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::{self, Args};
use crate::shell;

/// The tables of pyproject.toml below which dependencies are listed.
const DEPENDENCY_TABLES: &[&str] = &[
    "/project/dependencies",
    "/project/optional-dependencies",
    "/dependency-groups",
    "/tool/uv/dev-dependencies",
    "/tool/pdm/dev-dependencies",
];

/// The role of something to install: a project's directory, a name that the project declares, or a new package.
pub(crate) fn requirement(cx: &mut Context<'_>, word: &Word) {
    let text = word.known().unwrap_or_default();
    let path = text.split('[').next().unwrap_or(text);
    let is_archive = [".whl", ".gz", ".zip"].iter().any(|suffix| path.ends_with(suffix));
    if path.starts_with(['.', '/']) && !is_archive {
        cx.emit(EffectKind::Run(Purpose::Install), cx.target(&Word::literal(path, word.span), true), word.span);
    } else if is_declared(cx, path) {
        cx.run_here(Purpose::Install, word.span);
    } else {
        add_package(cx, word);
    }
}

/// The role of a requirements file, which may also be a URL or the standard input.
pub(crate) fn requirements(cx: &mut Context<'_>, word: &Word) {
    if word.known().is_some_and(|text| text.contains("://") || text == "-" || text.starts_with("/dev/")) {
        return add_package(cx, word);
    }
    programs::run_path(cx, Purpose::Install, word);
}

/// The role of a version of Python, or the path of an interpreter.
pub(crate) fn interpreter(cx: &mut Context<'_>, word: &Word) {
    if word.known().is_none_or(|text| text.contains('/')) {
        shell::run_words(cx, &[word.clone(), Word::literal("--version", word.span)], &Stream::Terminal);
    }
}

/// Analyses `uv run`.
pub(crate) fn uv_run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let (span, stdin) = (args.command.span, args.command.stdin);
    let first = args.operands.first().and_then(Word::known).unwrap_or_default();
    if first.contains("://") {
        cx.run_here(Purpose::Downloaded, span);
    } else if args.has("--module") {
        return run_program(cx, &["python", "-m"], &args.operands, stdin, span);
    } else if args.has("--script") || first.ends_with(".py") || first == "-" {
        let text = cx.place(first, true).and_then(|place| cx.read_file(&place.real).ok()).unwrap_or_default();
        for name in inline_dependencies(&text) {
            requirement(cx, &Word::literal(name, span));
        }
        return run_program(cx, &["python"], &args.operands, stdin, span);
    }
    shell::run_words(cx, &args.operands, stdin)
}

/// Analyses `uv sync`, which also removes the packages that the project does not declare.
pub(crate) fn uv_sync(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.subcommand == ["sync"] && !args.has("--check --dry-run") {
        check_package_directory(cx, Path::new(".venv"), args.command.span);
    }
    Stream::Opaque
}

/// Analyses `uvx` and `pipx run`, which fetch a tool and run it.
pub(crate) fn run_tool(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let Some((tool, rest)) = args.operands.split_first() else { return Stream::Opaque };
    let package = args.value("--from --spec").unwrap_or(tool);
    if !package.known().is_some_and(|name| is_declared(cx, name)) {
        add_package(cx, package);
    }
    run_program(cx, &[package_name(&tool.shown())], rest, args.command.stdin, tool.span)
}

/// Whether `name`, with no version, is among the dependencies of the project.
fn is_declared(cx: &Context<'_>, name: &str) -> bool {
    let fold = |requirement: &str| package_name(requirement).to_lowercase().replace(['_', '.'], "-");
    let (wanted, Some(cwd)) = (fold(name), cx.scope.cwd()) else { return false };
    if name.is_empty() || package_name(name) != name {
        return false;
    }
    let manifest = Document::nearest(cx, &["pyproject.toml"]).ok().flatten().map(|it| it.root).unwrap_or_default();
    let mut pending: Vec<_> = DEPENDENCY_TABLES.iter().filter_map(|table| manifest.pointer(table)).collect();
    let poetry = &manifest["tool"]["poetry"];
    let groups = files::entries(&poetry["group"]).map(|(_, group)| group).chain([poetry]);
    let mut tables = groups.map(|group| &group["dependencies"]).chain([&poetry["dev-dependencies"]]);
    if tables.any(|table| files::entries(table).any(|(name, _)| fold(name) == wanted)) {
        return true;
    }
    while let Some(value) = pending.pop() {
        if value.is_array() && files::strings(value).any(|requirement| fold(requirement) == wanted) {
            return true;
        }
        pending.extend(files::entries(value).map(|(_, value)| value));
    }
    let lists = files::expand(cx, cwd, "*requirements*.txt").unwrap_or_default();
    lists.iter().filter_map(|list| cx.read_file(list).ok()).any(|text| text.lines().any(|line| fold(line) == wanted))
}

fn package_name(requirement: &str) -> &str {
    requirement.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).next().unwrap_or_default()
}

/// What a script's `# /// script` block asks to have installed.
fn inline_dependencies(script: &str) -> Vec<String> {
    let block = script.lines().skip_while(|line| *line != "# /// script").skip(1).take_while(|line| *line != "# ///");
    let block: Vec<_> = block.map(|line| line.trim_start_matches('#')).collect();
    let metadata: Json = toml::from_str(&block.join("\n")).unwrap_or_default();
    files::strings(&metadata["dependencies"]).map(str::to_owned).collect()
}
