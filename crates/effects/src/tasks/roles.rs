//! Roles that the tables of several toolchains share.

use automode_core::{EffectKind, Purpose, Removal, Transfer};

use super::targets::{CONFIGURATION, ENVIRONMENT, is_live, variable_name};
use super::{files, host_of, is_local_host};
use crate::command::{Command, Stream, Value, Word};
use crate::context::Context;
use crate::programs::is_among;
use crate::{code, programs};

/// The domains of the public registries. Each serves packages from the domain itself or from one of `SERVICES` below
/// it.
const PUBLIC_REGISTRIES: &[&str] = &["crates.io", "npmjs.org", "nuget.org", "pypi.org", "rubygems.org", "yarnpkg.com"];
const SERVICES: &[&str] = &["api.", "index.", "registry."];

/// Words in the name of a target that does more than build.
const ACTING_TARGETS: &str = "deploy destroy drop flash migrate nuke provision publish purge push release reset run \
    ship upload wipe";

/// The hosts of well-known Go modules.
const MODULE_HOSTS: &str =
    "github.com gitlab.com golang.org *.golang.org gopkg.in go.uber.org k8s.io *.k8s.io *.google.com";

/// A registry or an index to use in place of the usual one.
pub(crate) fn registry(cx: &mut Context<'_>, word: &Word) {
    let host = word.known().and_then(host_of);
    let domain = host.map(|host| SERVICES.iter().find_map(|service| host.strip_prefix(service)).unwrap_or(host));
    if !domain.is_some_and(|domain| PUBLIC_REGISTRIES.contains(&domain)) {
        let registry = format!("the package registry {}", host.map_or_else(|| word.shown(), str::to_owned));
        cx.report(EffectKind::Network(Transfer::Send), registry, word.span);
    }
}

/// A package that is looked up. A URL, or a Go module with a version, is asked of the host that it names.
pub(crate) fn looked_up(cx: &mut Context<'_>, word: &Word) {
    let text = programs::head(word);
    let module_host = text.split_once('/').filter(|(host, rest)| host.contains('.') && rest.contains('@'));
    if text.contains("://") || module_host.is_some_and(|(host, _)| !is_among(MODULE_HOSTS, host)) {
        registry(cx, word);
    }
}

/// A `-W` option of a C compiler, which can hand the linker or the preprocessor a file to write or a plug-in.
pub(crate) fn passed_option(cx: &mut Context<'_>, word: &Word) {
    let acts = |option| is_among("-o --output* -Map* -MD -MMD -MF *-plugin* --dependency-file* @*", option);
    if word.shown().split(',').skip(1).any(acts) {
        cx.unknown(format!("the option `-W{}`", word.shown()), word.span);
    }
}

/// The URL, connection string or host of the database to work on.
pub(crate) fn database(cx: &mut Context<'_>, word: &Word) {
    cx.scope.set("DATABASE_URL", word.value.clone());
}

/// The address that a test run is aimed at.
pub(crate) fn site(cx: &mut Context<'_>, word: &Word) {
    let host = word.known().map(|text| host_of(text).unwrap_or(text));
    if !host.is_some_and(is_local_host) {
        let site = format!("the site {}", host.unwrap_or("that the tests are aimed at"));
        cx.report(EffectKind::Network(Transfer::Send), site, word.span);
    }
}

/// The environment, such as `test` or `production`, whose configuration is loaded.
pub(crate) fn environment(cx: &mut Context<'_>, word: &Word) {
    cx.scope.set(ENVIRONMENT, word.value.clone());
}

/// Markers, tags or projects that select tests. Those named for production are kept apart because they reach it.
pub(crate) fn selection(cx: &mut Context<'_>, word: &Word) {
    let text = word.shown().replace("not (", "not ");
    let words = text.split([' ', ',', '(', ')']).filter(|word| !word.is_empty());
    let mut selected = std::iter::once("").chain(words.clone()).zip(words).filter(|(before, _)| *before != "not");
    if let Some((_, name)) =
        selected.find(|(_, name)| is_live(name) && !name.contains("server") || *name == "destructive")
    {
        let services = format!("the services that the `{name}` tests use");
        cx.report(EffectKind::Network(Transfer::Send), services, word.span);
    }
}

/// A test file, a directory or a filter, perhaps with `::test_name` or a line number.
pub(crate) fn test(cx: &mut Context<'_>, word: &Word) {
    let file = word
        .known()
        .and_then(|text| text.split_once(':'))
        .filter(|(path, rest)| path.len() > 1 && !rest.starts_with("//"));
    let file = file.map_or_else(|| word.clone(), |(path, _)| Word::literal(path, word.span));
    programs::run_path(cx, Purpose::Test, &file);
    code::run_test_file(cx, &file);
}

/// A module or a toolchain that a tool loads, by its name or its path.
pub(crate) fn module(cx: &mut Context<'_>, word: &Word) {
    programs::check_value(cx, "the tool", word);
}

/// A further goal of Maven.
pub(crate) fn maven(cx: &mut Context<'_>, word: &Word) {
    goal(cx, "mvn", word);
}

/// A further task of Gradle.
pub(crate) fn gradle(cx: &mut Context<'_>, word: &Word) {
    goal(cx, "gradle", word);
}

/// A further command of sbt.
pub(crate) fn sbt(cx: &mut Context<'_>, word: &Word) {
    goal(cx, "sbt", word);
}

/// A further task of Rake or Rails, a `NAME=VALUE` for the tasks, or a test file.
pub(crate) fn rake(cx: &mut Context<'_>, word: &Word) {
    let text = programs::head(word);
    match text.split_once('=') {
        Some(("VERSION", _)) => migration(cx, word),
        Some((name, _)) => {
            programs::set_variable(cx, word);
            // The tasks before it have been reported without this variable, though it holds for them too.
            if name.ends_with("_ENV") || name.ends_with("_URL") {
                cx.run_here(Purpose::Migrate, word.span);
            }
        }
        None if text.contains(['/', '.']) => test(cx, word),
        None => goal(cx, "rails", word),
    }
}

/// The migration to go to, which may lie in the past.
pub(crate) fn migration(cx: &mut Context<'_>, word: &Word) {
    let data = format!("whatever the migrations after `{}` added to the database", word.shown());
    cx.report(EffectKind::Delete(Removal::Whole), data, word.span);
}

/// A `name=value` that overrides a setting, as in `-Dspring.datasource.url=…`.
pub(crate) fn property(cx: &mut Context<'_>, word: &Word) {
    if let Some((name, _)) = programs::head(word).split_once('=') {
        // The address of a database is reported where it is used.
        if !name.to_lowercase().ends_with("url") {
            programs::check_value(cx, "the build", word);
        }
        cx.scope.set(&variable_name(name), programs::tail(word, name.len() + 1).value);
    }
}

/// A config file that takes the place of the usual one.
pub(crate) fn configuration(cx: &mut Context<'_>, word: &Word) {
    match word.known().and_then(|path| cx.place(path, true)) {
        Some(place) => cx.scope.set(CONFIGURATION, Value::Known(place.given.display().to_string())),
        None => cx.unknown(format!("the config file `{}`", word.shown()), word.span),
    }
}

/// A target of a generated build, whose rules are not read. One that sounds like more than building is not followed.
pub(crate) fn build_target(cx: &mut Context<'_>, word: &Word) {
    let name = word.shown().to_lowercase();
    let has = |wanted: &str| name.split(|c: char| !c.is_ascii_alphabetic()).any(|part| is_among(wanted, part));
    if name.contains('=') {
        programs::check_value(cx, "the build", word);
    } else if has("install uninstall") {
        cx.report(EffectKind::Persistence, format!("what `{name}` does to this machine"), word.span);
    } else if word.known().is_none() || has(ACTING_TARGETS) {
        cx.unknown(format!("the build target `{name}`"), word.span);
    } else if has("check test tests") {
        cx.run_here(Purpose::Test, word.span);
    }
}

/// The letters that tell `ar` what to do. All but extraction change only the archive.
pub(crate) fn archive_keys(cx: &mut Context<'_>, word: &Word) {
    if !word.known().is_some_and(|keys| keys.chars().all(|key| "cqrsuvD".contains(key))) {
        cx.unknown(format!("`ar {}`", word.shown()), word.span);
    }
}

/// opam puts the values of its variables, such as `%{prefix}%`, into the command that it runs.
pub(crate) fn opam_variables(cx: &mut Context<'_>, args: &programs::Args<'_>) -> Stream {
    if let Some(word) = args.operands.iter().find(|word| word.shown().contains("%{")) {
        cx.unknown(format!("the opam variable in `{}`", word.shown()), word.span);
    }
    Stream::Opaque
}

/// A property of MSBuild. Some of them deploy, run a command or move the output.
pub(crate) fn msbuild_property(cx: &mut Context<'_>, word: &Word) {
    let text = word.shown().to_lowercase();
    if word.known().is_none()
        || ["publishprofile", "deploy", "event", "dir=", "path=", "url="].iter().any(|it| text.contains(it))
    {
        cx.unknown(format!("the property `{}`", word.shown()), word.span);
    } else {
        programs::check_value(cx, "the build", word);
    }
}

/// A project of MSBuild, or a property in the form `/p:Name=Value`.
pub(crate) fn msbuild_operand(cx: &mut Context<'_>, word: &Word) {
    match programs::strip_prefix(word, "/p:") {
        Some(property) => msbuild_property(cx, &property),
        None if word.known().is_some_and(|it| is_among("/warnaserror /nologo /m /v:* /clp:*", it)) => {}
        None => programs::run_path(cx, Purpose::Build, word),
    }
}

/// A path to delete, or a glob that the program itself expands.
pub(crate) fn removed(cx: &mut Context<'_>, word: &Word) {
    let Some(pattern) = word.known().filter(|text| text.contains(['*', '?', '[', '{'])) else {
        return cx.delete(word, Removal::Whole);
    };
    let found = files::cwd(cx).and_then(|cwd| files::expand(cx, cwd, pattern));
    match found.ok().filter(|_| !pattern.contains(['{', '('])) {
        Some(paths) => {
            paths.iter().for_each(|it| cx.delete(&Word::literal(it.to_string_lossy(), word.span), Removal::Whole))
        }
        None => cx.delete(&Word { value: Value::ANY, span: word.span }, Removal::Whole),
    }
}

/// These tools take any number of goals, and each does what it would do alone.
fn goal(cx: &mut Context<'_>, name: &str, word: &Word) {
    programs::run(cx, Command { name, args: std::slice::from_ref(word), stdin: &Stream::Terminal, span: word.span });
}
