//! The commands that a build file spells out, as shell text.

use std::ops::Range;

use automode_core::Span;

use super::outline::Format;
use crate::tasks::holes::quote;

/// The variable that stands for whatever the build tool fills in.
pub(super) const UNKNOWN: &str = "BUILD_VALUE";

/// How much text after its start one command can take.
const MAX_LENGTH: usize = 2048;

/// The placeholders whose values are known, and those values.
const PLACEHOLDERS: &[(&str, &str)] = &[
    ("${CMAKE_COMMAND} -E remove_directory", "rm -r"),
    ("${CMAKE_COMMAND} -E remove", "rm"),
    ("${CMAKE_COMMAND} -E", ""),
    ("${CMAKE_SOURCE_DIR}", "$OLDPWD"),
    ("${CMAKE_CURRENT_SOURCE_DIR}", "$OLDPWD"),
    ("${PROJECT_SOURCE_DIR}", "$OLDPWD"),
    ("${project.basedir}", "."),
    ("${basedir}", "."),
    ("{toxinidir}", "."),
    ("$ENV{HOME}", "$HOME"),
    ("${user.home}", "$HOME"),
    ("{homedir}", "$HOME"),
    ("$(HOME)", "$HOME"),
    ("&quot;", "\""),
    ("&amp;", "&"),
];

/// Each command in a part of `text`, with where it starts.
pub(super) fn spelt_in(format: Format, text: &str, part: Range<usize>) -> Vec<(Span, String)> {
    let (start, read): (&str, fn(&str) -> Option<String>) = match format {
        Format::CMake => ("COMMAND ", cmake),
        Format::Maven => ("<executable>", maven),
        Format::Mix => ("\"cmd ", |rest| rest.split('"').next().map(str::to_owned)),
        Format::MsBuild => ("<Exec Command=\"", |rest| rest.split('"').next().map(str::to_owned)),
        Format::Nox => (".run(", nox),
        Format::Tox => ("\ncommands", tox),
        Format::Gradle | Format::Rake | Format::Whole => return Vec::new(),
    };
    let body = &text[part.clone()];
    let is_live = |at: &usize| {
        let before = &body[body.floor_char_boundary(at.saturating_sub(MAX_LENGTH))..*at];
        match format {
            Format::Tox => true,
            // A command that is bound to no phase runs only as `exec:exec`.
            Format::Maven => before.rsplit_once("<phase>").is_some_and(|(_, phase)| !phase.starts_with("deploy")),
            _ => !before.rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with('#')),
        }
    };
    let starts = body.match_indices(start).map(|(at, _)| at).filter(is_live).take(256);
    let commands = starts.filter_map(|at| {
        let rest = &body[at + start.len()..];
        let span = (part.start + at + usize::from(start.starts_with('\n'))..part.start + at + start.len()).into();
        Some((span, fill(&read(&rest[..rest.floor_char_boundary(MAX_LENGTH)])?)))
    });
    commands.collect()
}

/// A command of CMake runs in the build directory, and ends at the next keyword.
fn cmake(rest: &str) -> Option<String> {
    let is_keyword = |word: &&str| word.len() > 5 && word.bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
    let words: Vec<_> = rest.split(')').next()?.split_whitespace().take_while(|word| !is_keyword(word)).collect();
    Some(format!("cd \"${UNKNOWN}\" && {}", words.join(" ")))
}

fn maven(rest: &str) -> Option<String> {
    let rest = rest.split("</configuration>").next()?;
    let arguments = rest.split("<argument>").flat_map(|part| part.split("<commandlineArgs>"));
    Some(arguments.filter_map(|part| part.split('<').next()).collect::<Vec<_>>().join(" "))
}

fn nox(rest: &str) -> Option<String> {
    let arguments = rest.split(')').next()?.split(',').map(str::trim);
    let is_positional = |it: &&str| !it.is_empty() && (it.starts_with(['"', '\'']) || !it.contains('='));
    let word = |argument: &str| match argument.strip_prefix(['"', '\'']) {
        Some(literal) => quote(literal.trim_end_matches(['"', '\''])),
        None => format!("\"${UNKNOWN}\""),
    };
    Some(arguments.filter(is_positional).map(word).collect::<Vec<_>>().join(" "))
}

/// The lines of `commands`, `commands_pre` or `commands_post`. A dash in front only excuses a failure.
fn tox(rest: &str) -> Option<String> {
    let mut lines = rest.split_once('=')?.1.lines();
    let first = lines.next();
    let lines = first.into_iter().chain(lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t'])));
    Some(lines.map(|line| line.trim_start_matches([' ', '\t', '-', '!'])).collect::<Vec<_>>().join("\n"))
}

/// Replaces the build tool's placeholders: `${…}`, `$(…)` and `{…}`.
fn fill(command: &str) -> String {
    let command = PLACEHOLDERS.iter().fold(command.to_owned(), |text, (name, value)| text.replace(name, value));
    let (mut filled, mut rest) = (String::new(), command.as_str());
    while let Some((before, after)) = rest.split_once('{').or_else(|| rest.split_once("$(")) {
        filled.extend([before.trim_end_matches('$'), "${", UNKNOWN, "}"]);
        rest = after.split_once(['}', ')']).map_or("", |(_, after)| after);
    }
    filled + rest
}
