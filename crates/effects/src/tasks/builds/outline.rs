//! Which parts of a build file a command reaches, going by indentation and by the names that each part mentions.

use std::collections::HashSet;
use std::ops::Range;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Format {
    CMake,
    Gradle,
    Maven,
    Mix,
    MsBuild,
    Nox,
    Rake,
    Tox,
    /// A program that runs from start to end.
    Whole,
}

/// The definition of a task, or what lies between two.
struct Part<'t> {
    /// The names that must all be mentioned for it to run: Rake's namespace and the task's own. Either may be empty.
    names: [&'t str; 2],
    range: Range<usize>,
}

/// The parts of `text` that may run: all that is no task, the tasks that `words` name, and those that these mention.
pub(super) fn reached(format: Format, text: &str, words: &[&str]) -> Vec<Range<usize>> {
    let mut waiting = split(format, text);
    let mut mentioned: HashSet<&str> = words.iter().flat_map(|word| names(word)).collect();
    // Nox runs every session unless it is told which.
    let runs_all = format == Format::Nox && !text.contains("options.sessions") && !words.iter().any(|it| is_choice(it));
    mentioned.extend(implied(format, &mentioned));
    let mut parts = Vec::new();
    // A longer chain of tasks that each name the next is not followed.
    for _ in 0..32 {
        let is_due =
            |part: &mut Part<'_>| runs_all || part.names.iter().all(|it| it.is_empty() || mentioned.contains(it));
        let due: Vec<_> = waiting.extract_if(.., is_due).map(|part| part.range).collect();
        if due.is_empty() {
            break;
        }
        let lines = due.iter().flat_map(|part| text[part.clone()].lines()).map(str::trim_start);
        mentioned.extend(lines.filter(|line| !is_remark(line)).flat_map(names));
        parts.extend(due);
    }
    parts.sort_by_key(|part| part.start);
    parts
}

fn is_choice(word: &str) -> bool {
    word.starts_with("--session") || matches!(word, "-s" | "-e")
}

/// The tasks that a tool runs without their being named.
fn implied(format: Format, named: &HashSet<&str>) -> Vec<&'static str> {
    match format {
        Format::Gradle if named.contains("build") || named.contains("check") => vec!["assemble", "check", "test"],
        Format::Maven if named.iter().any(|name| name.starts_with("-P")) => vec!["-P"],
        _ => Vec::new(),
    }
}

fn is_remark(line: &str) -> bool {
    ["#", "//", "desc ", "description", "namespace ", "<!--"].iter().any(|start| line.starts_with(start))
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).filter(|name| !name.is_empty())
}

fn split(format: Format, text: &str) -> Vec<Part<'_>> {
    let mut parts: Vec<Part<'_>> = Vec::new();
    let (mut start, mut open, mut namespace) = (0, None::<(&str, usize)>, None);
    for line in text.split_inclusive('\n') {
        let (body, indent) = (line.trim(), line.len() - line.trim_start().len());
        let continues = |(_, outer): &(&str, usize)| match format {
            Format::Tox => !line.starts_with('['),
            _ => body.is_empty() || indent > *outer || body.starts_with(['}', ')', ']']) || body.starts_with("COMMAND"),
        };
        open = open.filter(continues).or_else(|| Some((task_name(format, body)?, indent)));
        let declared = || Some((names(body.strip_prefix("namespace :")?).next()?, indent));
        namespace = namespace.filter(continues).or_else(declared);
        let (names, end) = ([namespace, open].map(|it| it.map_or("", |(name, _)| name)), start + line.len());
        match parts.last_mut() {
            Some(last) if last.names == names => last.range.end = end,
            _ => parts.push(Part { names, range: start..end }),
        }
        start = end;
    }
    parts
}

/// The task whose definition starts on this line, if it runs only when it is asked for.
fn task_name(format: Format, line: &str) -> Option<&str> {
    let starts: &[&str] = match format {
        Format::CMake if !line.contains(" ALL") => &["add_custom_target", "function", "macro"],
        Format::Gradle if line.starts_with("clean") => return Some("clean"),
        Format::Gradle if line.starts_with("tasks.") && !line.starts_with("tasks.withType") => {
            let looks_up =
                names(line).nth(1).is_some_and(|it| matches!(it, "register" | "named" | "create" | "getByName"));
            let name = if looks_up { line.split(['"', '\'']).nth(1) } else { names(line).nth(1) };
            return name.filter(|name| !is_built_in(name));
        }
        Format::Gradle if line.contains(".dependsOn") || line.contains(".finalizedBy") => {
            return names(line).next().filter(|name| !is_built_in(name));
        }
        Format::Gradle => &["task ", "val ", "def ", "fun "],
        Format::Maven if line.starts_with("<profile>") => return Some("-P"),
        Format::Mix => return names(line).next().filter(|_| line.contains(": [") || line.contains("cmd ")),
        Format::MsBuild if !line.contains("Targets=") => &["<Target Name="],
        Format::Nox => &["def "],
        Format::Rake => &["task ", "task(", "multitask ", "file ", "def "],
        Format::Tox => &["[testenv:"],
        Format::CMake | Format::Maven | Format::MsBuild | Format::Whole => &[],
    };
    names(starts.iter().find_map(|start| line.strip_prefix(start))?).next()
}

/// Gradle runs these on the way to most goals.
fn is_built_in(task: &str) -> bool {
    task.starts_with("compile") || task.starts_with("process") || matches!(task, "classes" | "jar" | "preBuild")
}
