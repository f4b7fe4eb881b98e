//! Build files that are programs, and so are not followed, but are searched for what is plainly more than a build.
//!
//! What is not understood in them is passed over: a well-known goal is still taken to do what its name says.

mod commands;
mod outline;

use std::path::{Path, PathBuf};

use automode_core::{Effect, EffectKind, Span};

use self::outline::Format;
use super::files;
use crate::command::{Command, Stream, Value};
use crate::context::Context;
use crate::programs::is_among;
use crate::{code, shell};

/// Tools, the files that they run, and how those are written.
const BUILD_FILES: &[(&str, &str, Format)] = &[
    ("gradle gradlew", "build.gradle build.gradle.kts", Format::Gradle),
    ("mvn mvnw mvnd", "pom.xml", Format::Maven),
    ("rake rails", "Rakefile lib/tasks/*.rake", Format::Rake),
    ("cmake ninja", "CMakeLists.txt", Format::CMake),
    ("dotnet", "*.csproj *.fsproj Directory.Build.targets", Format::MsBuild),
    ("tox", "tox.ini", Format::Tox),
    ("nox", "noxfile.py", Format::Nox),
    ("mix", "mix.exs", Format::Mix),
    ("cargo", "build.rs", Format::Whole),
    ("pip pip3 setup.py", "setup.py", Format::Whole),
];

/// The launchers that tools generate are longer than this, or do nothing but start the tool.
const MAX_LAUNCHER: usize = 2048;

/// Reports the known risks in the build files that a command runs. Its own effects start at `first`.
pub(crate) fn search(cx: &mut Context<'_>, command: Command<'_>, first: usize) {
    let Some((_, patterns, format)) = BUILD_FILES.iter().find(|(tools, ..)| is_among(tools, command.name)) else {
        return;
    };
    let builds = |effect: &Effect| matches!(effect.kind, EffectKind::Run(_) | EffectKind::Delete(_));
    if !cx.effects().iter().skip(first).any(builds) {
        return;
    }
    let words: Vec<_> = command.args.iter().filter_map(|word| word.known()).collect();
    for path in locate(cx, patterns, *format, &words) {
        if let Ok(text) = cx.read_file(&path) {
            search_file(cx, &path, &text, *format, &words, command.span);
        }
    }
}

/// Reports the known risks in a script that is taken for a tool's launcher.
pub(crate) fn search_launcher(cx: &mut Context<'_>, path: &Path, span: Span) {
    if let Some(text) = cx.read_file(path).ok().filter(|text| text.len() <= MAX_LAUNCHER) {
        search_file(cx, path, &text, Format::Whole, &[], span);
    }
}

fn locate(cx: &Context<'_>, patterns: &str, format: Format, words: &[&str]) -> Vec<PathBuf> {
    let Some(cwd) = cx.scope.cwd() else { return Vec::new() };
    let within = |directory: &Path| -> Vec<PathBuf> {
        patterns.split(' ').flat_map(|pattern| files::expand(cx, directory, pattern).unwrap_or_default()).collect()
    };
    let directories = cwd.ancestors().take_while(|at| at.starts_with(cx.workspace.project()));
    let mut paths = directories.map(within).find(|paths| !paths.is_empty()).unwrap_or_default();
    // `:app:test` is a task of the project in `app`.
    for (project, _) in words.iter().filter(|_| format == Format::Gradle).filter_map(|word| word.rsplit_once(':')) {
        paths.extend(within(&cwd.join(project.trim_start_matches(':').replace(':', "/"))));
    }
    paths.sort();
    paths.dedup();
    paths
}

fn search_file(cx: &mut Context<'_>, path: &Path, text: &str, format: Format, words: &[&str], span: Span) {
    let parts = outline::reached(format, text, words);
    let mut scratch = Context::new(cx.workspace, cx.programs, files::parent(path).to_owned());
    scratch.scope.set(commands::UNKNOWN, Value::ANY);
    for (at, command) in parts.iter().flat_map(|part| commands::spelt_in(format, text, part.clone())) {
        scratch.in_child(|cx| cx.in_text("", &command, at, |cx| shell::run_text(cx, &command, &Stream::Opaque)));
    }
    code::inspect_code(&mut scratch, path, text, &parts);
    let mut effects = scratch.finish().effects;
    if words.iter().any(|word| word.ends_with("clean")) {
        effects.extend(code::cleaned(cx, path, text, &parts));
    }
    // Builds read their signing keys and the logins of registries as a matter of course.
    effects.retain(|effect| !matches!(effect.kind, EffectKind::Read(_)));
    code::report_plain_risks(cx, path, text, effects, span);
}
