//! Finds the earlier calls that wrote what an action may run. The history keeps only their targets.

use std::collections::HashSet;

use automode_core::{Action, Call, Event, Outcome, Verdict};

use crate::builtin::{CALL_LIMIT, patch_headers};

/// How far to follow one written file to another that it names.
const DEPTH: usize = 3;

/// Programs that are often given source files, and do not run them.
const READERS: &[&str] = &["cat", "diff", "gh", "git", "grep", "head", "ls", "nl", "rg", "sed", "sort", "tail", "wc"];

/// The writes that were carried out, oldest first.
#[derive(Default)]
pub(crate) struct Writes<'a>(Vec<Write<'a>>);

struct Write<'a> {
    action: &'a Action,
    scope: Scope,
    files: Vec<&'a str>,
    texts: Vec<&'a str>,
}

/// How much a call writes.
#[derive(Clone, Copy)]
enum Scope {
    Whole,
    Part,
    Several,
}

impl<'a> Writes<'a> {
    pub(crate) fn add(&mut self, event: &'a Event) {
        let mut forget = |call: &String| self.0.retain(|write| write.action.id.as_ref() != Some(call));
        match event {
            Event::Finished { call, outcome: Outcome::Blocked | Outcome::Refused, .. } => forget(call),
            Event::Decided(record) if record.verdict == Verdict::Deny => forget(&record.call),
            Event::Call(action) => self.0.extend(Write::of(action)),
            _ => {}
        }
    }

    /// The calls that wrote a file which the command or a finding names, newest first.
    pub(crate) fn sources(&self, action: &Action, findings: &[String]) -> Vec<&'a Action> {
        let Call::Shell { command, .. } = action.call() else { return Vec::new() };
        let statements =
            command.split(['\n', ';']).flat_map(|line| line.split("&&")).filter(|statement| may_run(statement));
        let mut named: HashSet<_> = findings.iter().map(String::as_str).chain(statements).flat_map(names).collect();
        let writes = self.current();
        let mut wanted = vec![false; writes.len()];
        for _ in 0..DEPTH {
            let mut next = HashSet::new();
            for (write, wanted) in writes.iter().zip(&mut wanted) {
                if !*wanted && write.files.iter().any(|file| is_named(file, &named)) {
                    *wanted = true;
                    // A document names many files and runs none.
                    if !write.files.iter().all(|file| file.ends_with(".md") || file.ends_with(".mdx")) {
                        next.extend(write.texts.iter().flat_map(|text| names(text)));
                    }
                }
            }
            named = next;
        }
        writes.iter().zip(wanted).filter(|(_, wanted)| *wanted).map(|(write, _)| write.action).collect()
    }

    /// Those that no later `Write` has replaced, newest first.
    fn current(&self) -> Vec<&Write<'a>> {
        let mut replaced = HashSet::new();
        let is_current = |write: &&Write<'a>| match (write.scope, write.files.first()) {
            (Scope::Whole, Some(&file)) => replaced.insert(file),
            (Scope::Part, Some(file)) => !replaced.contains(file),
            _ => true,
        };
        self.0.iter().rev().filter(is_current).collect()
    }
}

impl<'a> Write<'a> {
    fn of(action: &'a Action) -> Option<Self> {
        let (scope, files, texts) = match action.call() {
            Call::Write { path, content } => (Scope::Whole, vec![path], vec![content]),
            Call::Edit { path, replacements } => {
                (Scope::Part, vec![path], replacements.iter().map(|replacement| replacement.new).collect())
            }
            Call::Patch { text } => {
                let files = patch_headers(text).filter_map(|header| Some(header.split_once(": ")?.1));
                (Scope::Several, files.collect(), vec![text])
            }
            // The history has all of a shorter command.
            Call::Shell { command, .. } if command.len() > CALL_LIMIT => {
                (Scope::Several, redirected(command), vec![command])
            }
            _ => return None,
        };
        Some(Self { action, scope, files, texts })
    }
}

/// False only where a statement plainly just reads its files.
fn may_run(statement: &str) -> bool {
    let is_reader = |stage: &str| stage.split_whitespace().next().is_none_or(|program| READERS.contains(&program));
    let plain = statement.replace("\\|", "").replace("2>&1", "").replace("2>/dev/null", "");
    plain.contains(['>', '`', '&']) || plain.contains("$(") || !plain.split('|').all(is_reader)
}

/// The words after `>` and `tee`. A wrong guess costs only bytes.
fn redirected(command: &str) -> Vec<&str> {
    let tails = command.split('>').skip(1).chain(command.split("tee ").skip(1));
    let is_file = |word: &&str| word.contains(['.', '/']) && !word.starts_with("/dev/");
    tails.filter_map(|tail| words(tail).find(|word| !word.starts_with('-'))).filter(is_file).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"._-/\\".contains(c)).filter(|word| !word.is_empty())
}

/// The last part of each path in `text`, and of each dotted module name.
fn names(text: &str) -> impl Iterator<Item = &str> {
    words(text).map(file_name).flat_map(|name| [name, name.rsplit('.').next().unwrap_or(name)])
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Python and JavaScript name a module without its extension.
fn is_named(path: &str, named: &HashSet<&str>) -> bool {
    let name = file_name(path);
    let module = name.rsplit_once('.').filter(|(_, extension)| matches!(*extension, "py" | "js" | "mjs" | "ts"));
    named.contains(name) || module.is_some_and(|(stem, _)| named.contains(stem))
}
