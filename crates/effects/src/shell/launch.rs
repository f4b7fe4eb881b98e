//! Finds out what a command's first word names, and hands the command to whatever knows it.

use std::path::Path;

use automode_core::{EffectKind, Purpose, Span, Target};

use super::state::Outcome;
use super::{builtins, find, scripts, xargs};
use crate::command::{Command, Stream, Word};
use crate::context::Context;
use crate::{programs, tasks};

/// Where the system and its package managers install programs. Any `bin` below one of these counts.
const SYSTEM_ROOTS: &[&str] = &[
    "/bin",
    "/sbin",
    "/usr",
    "/opt/homebrew",
    "/opt/local",
    "/home/linuxbrew/.linuxbrew",
    "/nix",
    "/snap",
    "/run/current-system",
    "/Library/Developer",
    "/Library/Frameworks",
    "/Library/Java",
    "/Applications/Xcode.app",
];
/// The same, in the home.
const HOME_ROOTS: &[&str] = &[
    ".asdf",
    ".bun",
    ".cabal",
    ".cargo",
    ".config/composer",
    ".composer",
    ".deno",
    ".dotnet",
    ".fnm",
    ".foundry",
    ".gem",
    ".ghcup",
    ".local",
    ".mise",
    ".nix-profile",
    ".nodenv",
    ".npm-global",
    ".nvm",
    ".poetry",
    ".pub-cache",
    ".pyenv",
    ".rbenv",
    ".rustup",
    ".rvm",
    ".rye",
    ".sdkman",
    ".virtualenvs",
    ".volta",
    ".yarn",
    "anaconda3",
    "go",
    "miniconda3",
    "miniforge3",
    "sdk",
];
/// Where a project's own tools are installed.
const PROJECT_DIRECTORIES: &[&str] =
    &["node_modules/.bin", "vendor/bin", ".venv/bin", "venv/bin", "env/bin", ".venv/Scripts", "venv/Scripts"];
/// Scripts that a tool puts in a project only to start itself.
const LAUNCHERS: &[&str] = &[
    "gradlew",
    "mvnw",
    "manage.py",
    "artisan",
    "bin/bundle",
    "bin/console",
    "bin/phpunit",
    "bin/rails",
    "bin/rake",
    "bin/rspec",
    "bin/rubocop",
];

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
    let is_planted = |path: &&Path| {
        path.ends_with(command.name) && path.parent().is_some_and(|parent| is_tool_directory(cx, parent))
    };
    let planted = cx.overlay.written().find(is_planted).map(|path| cx.overlay.locate(path, true));
    if let Some(place) = planted {
        cx.emit(EffectKind::Run(Purpose::Program), Target::Path(place), command.span);
    }
    match command.name {
        "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" => scripts::run_shell(cx, command),
        "find" | "gfind" => find::run(cx, command),
        "xargs" | "gxargs" => xargs::run(cx, command),

        "rm" | "rmdir" | "cat" | "grep" => {
            let args: Vec<_> = command.args.iter().flat_map(|word| find::refine_word(cx, word)).collect();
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

/// Whether a path names an installed tool, which is known by its name rather than read.
fn is_installed(cx: &Context<'_>, path: &str) -> bool {
    let Some(place) = cx.place(path, false) else { return false };
    let is_tool =
        is_launcher(cx, &place.real) || place.real.parent().is_some_and(|parent| is_tool_directory(cx, parent));
    is_tool && !cx.overlay.written().any(|written| place.real.starts_with(written))
}

fn is_launcher(cx: &Context<'_>, path: &Path) -> bool {
    path.starts_with(cx.workspace.project()) && LAUNCHERS.iter().any(|launcher| path.ends_with(launcher))
}

/// Whether a real path is a directory in which the system, a toolchain or the project's package manager keeps programs.
pub(super) fn is_tool_directory(cx: &Context<'_>, directory: &Path) -> bool {
    let (project, home) = (cx.workspace.project(), cx.workspace.home());
    if directory.starts_with(project) && !home.starts_with(project) {
        return PROJECT_DIRECTORIES.iter().any(|tools| directory.ends_with(tools));
    }
    let has_programs = directory == Path::new("/usr/libexec")
        || ["bin", "sbin", "shims", "gnubin", ".dotnet", ".dotnet/tools"].iter().any(|name| directory.ends_with(name));
    let in_home = directory.strip_prefix(home).is_ok_and(|rest| HOME_ROOTS.iter().any(|root| rest.starts_with(root)));
    has_programs && (in_home || SYSTEM_ROOTS.iter().any(|root| directory.starts_with(root)))
}
