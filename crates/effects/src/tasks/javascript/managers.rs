//! npm, pnpm, yarn and bun.

use std::path::Path;

use automode_core::{Data, EffectKind, Purpose, Span, Target, Writing};

use super::packages::{Monorepo, Package, is_at_hand, program_of};
use crate::code::{self, Language};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::{self, Args};
use crate::shell;
use crate::tasks::{
    Outcome, add_package, check_package_directory, in_directory, literal, run_program, settle, without_dashes,
};

const INSTALL_HOOKS: &str = "pnpm:devPreinstall preinstall install postinstall prepublish preprepare prepare \
    postprepare dependencies";
const SOURCE_EXTENSIONS: &[&str] = &[".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"];

/// Analyses `run NAME ARGS`, and the bare `NAME ARGS` of the managers that allow it.
pub(crate) fn run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| match args.operands.split_first() {
        Some((file, rest)) if args.command.name == "bun" && is_source_file(cx, file) => {
            code::run_file(cx, Language::JavaScript, file, rest);
            Ok(())
        }
        Some((name, rest)) => run_script(cx, args, literal(name)?, without_dashes(rest), span),
        None if args.command.name.starts_with("yarn") && args.subcommand.is_empty() => install_declared(cx, args, span),
        None => Ok(()),
    })
}

/// Analyses `npm test` and the other scripts that have a subcommand of their own.
pub(crate) fn run_named(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let name = args.subcommand.last().map(String::as_str).filter(|name| !matches!(*name, "t" | "tst"));
    settle(cx, args, |cx, span| run_script(cx, args, name.unwrap_or("test"), without_dashes(&args.operands), span))
}

/// Analyses `install` and `add`, with the project's own lifecycle scripts.
pub(crate) fn install(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let package = Package::find(cx)?.filter(|_| !args.has("--global"));
        let is_declared = |word: &&Word| word.known().zip(package.as_ref()).is_some_and(|(name, it)| it.declares(name));
        let (declared, new): (Vec<_>, Vec<_>) = args.operands.iter().partition(is_declared);
        new.iter().for_each(|word| add_package(cx, word));
        if new.is_empty() || !declared.is_empty() { install_declared(cx, args, span) } else { Ok(()) }
    })
}

/// Analyses a command that leaves the declared dependencies installed, and so sets off the same scripts.
pub(crate) fn reinstall(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| install_declared(cx, args, span))
}

/// Analyses `uninstall`, whose scripts are those of the manifest before it is edited.
pub(crate) fn uninstall(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    reinstall(cx, args);
    cx.write(&Word::literal("package.json", args.command.span), Writing::Edit, Data::Opaque);
    Stream::Opaque
}

/// Analyses the scripts that making a tarball sets off.
pub(crate) fn pack(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let publishes = args.subcommand.iter().any(|word| word == "publish");
    run_hooks(cx, args, if publishes { "prepublishOnly prepack prepare postpack" } else { "prepack prepare postpack" })
}

/// Analyses the scripts that setting a new version sets off.
pub(crate) fn version(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    run_hooks(cx, args, "preversion version postversion")
}

/// Analyses `npx`, which fetches the program unless it is at hand.
pub(crate) fn exec(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    in_each_selected(cx, args, |cx| run_package(cx, args, false))
}

/// Analyses `dlx`, which always fetches the program.
pub(crate) fn fetch_and_run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    run_package(cx, args, true)
}

/// Analyses `pnpm exec` and `yarn exec`, which never fetch.
pub(crate) fn exec_installed(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    in_each_selected(cx, args, |cx| shell::run_words(cx, &args.operands, args.command.stdin))
}

/// Analyses `yarn workspace NAME COMMAND` and `yarn workspaces foreach COMMAND`.
pub(crate) fn in_workspaces(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let count = usize::from(args.subcommand == ["workspace"]);
        let (names, command) = args.operands.split_at_checked(count).ok_or("a workspace of yarn")?;
        let monorepo = Monorepo::around(cx)?;
        let script = command.iter().filter_map(Word::known).find(|word| *word != "run").unwrap_or_default();
        let mut packages = monorepo.select(cx, &names.iter().collect::<Vec<_>>());
        if packages.iter().any(|package| package.has_script(script)) {
            packages.retain(|package| package.has_script(script));
        }
        // With `--all`, the root takes part too, except in the script that it is running.
        let is_running = cx.scripts().iter().any(|it| it.name.ends_with(&format!("package.json: {script}")));
        packages.extend(monorepo.packages.first().filter(|root| count == 0 && !is_running && root.has_script(script)));
        for package in packages {
            in_directory(cx, package.0.directory(), |cx| run_program(cx, &["yarn"], command, &Stream::Terminal, span));
        }
        Ok(())
    })
}

/// Analyses `config get`, which prints every setting if none is named.
pub(crate) fn setting(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let is_secret =
        |name: &str| ["auth", "token", "password", "key", "registries", "scopes"].iter().any(|it| name.contains(it));
    if args.operands.is_empty()
        || args.operands.iter().any(|name| name.known().is_none_or(|it| is_secret(&it.to_lowercase())))
    {
        cx.emit(
            EffectKind::Secret,
            Target::Resource("the package manager's credentials".to_owned()),
            args.command.span,
        );
    }
    Stream::Opaque
}

fn run_script(cx: &mut Context<'_>, args: &Args<'_>, name: &str, rest: &[Word], span: Span) -> Outcome {
    let (mut is_found, mut directories) = (args.has("--if-present"), Vec::new());
    for_each_selected(cx, args, |cx, package| {
        is_found |= package.run(cx, name, rest, span);
        directories.push(package.0.directory().to_owned());
    })?;
    // All but npm fall back on an installed program of that name.
    for directory in directories.iter().filter(|_| !is_found && args.command.name != "npm").collect::<Vec<_>>() {
        is_found |= in_directory(cx, directory, |cx| {
            is_at_hand(cx, name).then(|| run_program(cx, &[name], rest, args.command.stdin, span)).is_some()
        });
    }
    is_found.then_some(()).ok_or_else(|| format!("the script `{name}`, which package.json does not have"))
}

fn run_hooks(cx: &mut Context<'_>, args: &Args<'_>, hooks: &str) -> Stream {
    settle(cx, args, |cx, span| {
        let hooks = hooks.split(' ').filter(|_| !args.has("--ignore-scripts"));
        for_each_selected(cx, args, |cx, package| hooks.clone().for_each(|hook| package.run_alone(cx, hook, &[], span)))
    })
}

fn install_declared(cx: &mut Context<'_>, args: &Args<'_>, span: Span) -> Outcome {
    cx.run_here(Purpose::Install, span);
    if !args.has("--dry-run --lockfile-only --package-lock-only") {
        check_package_directory(cx, Path::new("node_modules"), span);
    }
    if args.has("--ignore-scripts --dry-run --lockfile-only --package-lock-only") || Package::find(cx)?.is_none() {
        return Ok(());
    }
    let (nearest, monorepo) = (Package::nearest(cx)?, Monorepo::around(cx)?);
    let is_member = monorepo.packages.iter().any(|package| package.0.path == nearest.0.path);
    for package in if is_member { &monorepo.packages[..] } else { std::slice::from_ref(&nearest) } {
        INSTALL_HOOKS.split_ascii_whitespace().for_each(|hook| package.run_alone(cx, hook, &[], span));
    }
    Ok(())
}

fn run_package(cx: &mut Context<'_>, args: &Args<'_>, always_fetches: bool) -> Stream {
    let program = args.operands.first().filter(|_| !args.has("--package"));
    for package in args.values("--package").chain(program).filter(|_| !args.has("--no-install")) {
        if always_fetches || !package.known().is_some_and(|name| name.starts_with(['.', '/']) || is_at_hand(cx, name)) {
            add_package(cx, package);
        }
    }
    if let Some(text) = args.value("--call") {
        return programs::run_shell(cx, args.command.name, text, args.command.stdin);
    }
    let Some((first, rest)) = args.operands.split_first() else {
        cx.emit(EffectKind::Run(Purpose::Interactive), Target::Resource("a shell".into()), args.command.span);
        return Stream::Opaque;
    };
    let program = first.known().map_or_else(|| first.clone(), |name| Word::literal(program_of(name), first.span));
    if program.known().is_some_and(|name| name.contains('/') && !name.starts_with(['.', '/'])) {
        cx.unknown(format!("the program `{}`", program.shown()), program.span);
        return Stream::Opaque;
    }
    shell::run_words(cx, &[&[program], without_dashes(rest)].concat(), args.command.stdin)
}

fn is_selecting(args: &Args<'_>) -> bool {
    args.has("--workspace --filter --workspaces --recursive --workspace-root")
}

/// Analyses something in the directory of each selected package, or here if none is selected.
fn in_each_selected(cx: &mut Context<'_>, args: &Args<'_>, run: impl Fn(&mut Context<'_>) -> Stream) -> Stream {
    if !is_selecting(args) {
        return run(cx);
    }
    settle(cx, args, |cx, _| for_each_selected(cx, args, |cx, it| drop(in_directory(cx, it.0.directory(), &run))))
}

fn for_each_selected(
    cx: &mut Context<'_>,
    args: &Args<'_>,
    mut visit: impl FnMut(&mut Context<'_>, &Package),
) -> Outcome {
    if !is_selecting(args) {
        visit(cx, &Package::nearest(cx)?);
        return Ok(());
    }
    let monorepo = Monorepo::with_default(cx, if args.command.name == "pnpm" { &["**"] } else { &[] })?;
    let selectors: Vec<_> = args.values("--workspace --filter").collect();
    let is_root_alone = args.has("--workspace-root") && selectors.is_empty();
    let mut packages = if is_root_alone { Vec::new() } else { monorepo.select(cx, &selectors) };
    // Without a workspace file, pnpm counts the package in the working directory like any other.
    let lacks_file = |root: &Package| cx.entry(&root.0.directory().join("pnpm-workspace.yaml")) == Entry::Missing;
    let is_loose =
        args.command.name == "pnpm" && monorepo.packages.len() > 1 && monorepo.packages.first().is_some_and(lacks_file);
    let takes_root = args.has("--workspace-root --include-workspace-root")
        || is_loose && packages.len() + 1 == monorepo.packages.len();
    packages.extend(monorepo.packages.first().filter(|_| takes_root));
    packages.into_iter().for_each(|package| visit(cx, package));
    Ok(())
}

fn is_source_file(cx: &Context<'_>, word: &Word) -> bool {
    let is_script = |name| Package::find(cx).is_ok_and(|package| package.is_some_and(|it| it.has_script(name)));
    let is_path = |name: &str| name.starts_with(['.', '/']) || SOURCE_EXTENSIONS.iter().any(|it| name.ends_with(it));
    word.known().is_some_and(|name| is_path(name) && !is_script(name))
}
