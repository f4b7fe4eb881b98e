//! The Go commands that run other programs.

use automode_core::{EffectKind, Purpose, Reading, Target, Transfer};

use super::holes::{Holes, Origin};
use super::{add_package, files, literal, run_program, settle};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::{self, Args};

/// Analyses `go run`. A package of another module is analysed as the program of its name, if there is an entry.
pub(crate) fn run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let Some((word, rest)) = args.operands.split_first() else { return Stream::Opaque };
    let text = word.known().unwrap_or_default();
    let (package, version) = text.split_once('@').unwrap_or((text, ""));
    if !version.is_empty() {
        add_package(cx, word);
    }
    if is_foreign(cx, package) && programs::is_known(cx, program_name(package)) {
        return run_program(cx, &[program_name(package)], rest, args.command.stdin, word.span);
    }
    cx.emit(EffectKind::Run(Purpose::Program), cx.target(word, true), word.span);
    Stream::Opaque
}

/// Analyses `go tool NAME`, for a tool that go.mod declares.
pub(crate) fn tool(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, _| {
        let Some((word, rest)) = args.operands.split_first() else { return Ok(()) };
        let name = program_name(literal(word)?);
        let module = module_file(cx).unwrap_or_default();
        let mut packages = module.split_whitespace().filter(|package| program_name(package) == name);
        packages.find(|package| is_foreign(cx, package)).ok_or_else(|| format!("`go tool {name}`"))?;
        run_program(cx, &[name], rest, args.command.stdin, word.span);
        Ok(())
    })
}

/// Analyses `go generate`, which runs the commands in `//go:generate` comments.
pub(crate) fn generate(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let here = [Word::literal(".", span)];
        for word in if args.operands.is_empty() { &here[..] } else { &args.operands } {
            let pattern = match literal(word)? {
                file if file.ends_with(".go") => file.to_owned(),
                package if package.starts_with(['.', '/']) => format!("{}/*.go", package.replace("...", "**")),
                package => return Err(format!("the generators of `{package}`")),
            };
            for file in files::expand(cx, files::cwd(cx)?, &pattern)? {
                if cx.is_exhausted(span) || file.components().any(|part| part.as_os_str() == "vendor") {
                    continue;
                }
                let text = files::read(cx, &file)?.unwrap_or_default();
                let origin = Origin { file: &file, task: "go:generate", directory: file.parent(), span };
                for command in text.lines().filter_map(|line| line.strip_prefix("//go:generate ")) {
                    let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
                    cx.scope.set("GOFILE", Value::Known(name));
                    cx.scope.set("GOPACKAGE", Value::Shaped("\0".to_owned()));
                    Holes::default().run(cx, origin, command, &[]);
                }
            }
        }
        Ok(())
    })
}

/// Analyses `go env`, and prints the directories that commands often look into.
pub(crate) fn env(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let [name] = &args.operands[..] else { return Stream::Opaque };
    let set = |name: &str| cx.variable(name).map(|value| value.known().map(str::to_owned));
    let workspace = || set("GOPATH").unwrap_or_else(|| Some(cx.workspace.home().join("go").display().to_string()));
    let text = match name.known() {
        Some("GOPATH") => workspace(),
        Some("GOMODCACHE") => set("GOMODCACHE").unwrap_or_else(|| Some(workspace()? + "/pkg/mod")),
        Some("GOOS" | "GOARCH" | "GOVERSION") => return Stream::Tokens,
        _ => None,
    };
    text.map_or(Stream::Opaque, |text| Stream::Text(text + "\n"))
}

/// Analyses `gotestsum`, which hands its operands to `go test`.
pub(crate) fn test_with(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    run_program(cx, &["go", "test"], &args.operands, &Stream::Terminal, args.command.span)
}

/// The role of `-ldflags`, which can name another linker to run.
pub(crate) fn linker_flags(cx: &mut Context<'_>, word: &Word) {
    if word
        .shown()
        .split([' ', '='])
        .any(|flag| matches!(flag.trim_start_matches('-'), "extld" | "extar" | "o") || flag.contains("-wrapper"))
    {
        cx.unknown("the linker that `-ldflags` names", word.span);
    }
}

/// The role of a profile, which is a file or a URL.
pub(crate) fn profile(cx: &mut Context<'_>, word: &Word) {
    match word.known().filter(|text| text.contains("://")) {
        Some(url) => cx.emit(EffectKind::Network(Transfer::Get), Target::Url(url.to_owned()), word.span),
        None => cx.read(word, Reading::Content),
    }
}

fn module_file(cx: &Context<'_>) -> Option<String> {
    cx.scope.cwd()?.ancestors().find_map(|directory| cx.read_file(&directory.join("go.mod")).ok())
}

/// Whether an import path lies outside the project's own module.
fn is_foreign(cx: &Context<'_>, package: &str) -> bool {
    let is_import = package.split_once('/').is_some_and(|(host, _)| host.contains('.') && !host.starts_with('.'));
    let is_own = |module: String| {
        module.lines().filter_map(|line| line.strip_prefix("module ")).any(|own| package.starts_with(own.trim()))
    };
    is_import && !module_file(cx).is_some_and(is_own)
}

/// The last part of an import path that is not a major version.
fn program_name(package: &str) -> &str {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    package.rsplit('/').find(|part| !is_version(part)).unwrap_or(package)
}
