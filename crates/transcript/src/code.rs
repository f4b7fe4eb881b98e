//! Finds the earlier calls that wrote what an action may run. The history keeps only their targets.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem;
use std::ops::ControlFlow;

use automode_core::{Action, Call, Dialect, Event, Outcome, Verdict};

use crate::builtin::{CALL_LIMIT, patch_headers};
use crate::statements;
use crate::transcriber::FINDING_LIMIT;

/// How far to follow one written file to another that it names.
const DEPTH: usize = 3;

/// A session's writes, oldest first.
#[derive(Default)]
pub(crate) struct Writes<'a> {
    all: Vec<Write<'a>>,
    /// Their positions, under each name that a command or code could give one of their files by.
    by_name: HashMap<&'a str, Vec<usize>>,
    /// For each call that was stopped, how many writes had come by then.
    stopped: HashMap<&'a str, usize>,
}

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
        let position = self.all.len();
        match event {
            Event::Finished { call, outcome: Outcome::Blocked | Outcome::Refused, .. } => {
                _ = self.stopped.insert(call, position)
            }
            Event::Decided(record) if record.verdict == Verdict::Deny => {
                _ = self.stopped.insert(&record.call, position)
            }
            Event::Call(action) => {
                let Some(write) = Write::of(action) else { return };
                for name in write.files.iter().flat_map(|file| aliases(file)) {
                    self.by_name.entry(name).or_default().push(position);
                }
                self.all.push(write);
            }
            _ => {}
        }
    }

    /// Visits the calls that wrote a file which the command or a finding names, newest first, and then those that they
    /// lead to. Each comes with its position among the writes.
    pub(crate) fn each_source(
        &self,
        action: &Action,
        findings: &[String],
        mut visit: impl FnMut(usize, &'a Action) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut texts = match action.call() {
            Call::Shell { dialect: Dialect::Bash, command } => statements::running(command),
            Call::Shell { dialect: Dialect::PowerShell, command } => vec![command],
            _ => return ControlFlow::Continue(()),
        };
        texts.extend(findings.iter().map(String::as_str));
        let mut taken = HashSet::new();
        for _ in 0..DEPTH {
            for (position, write) in self.current(&mem::take(&mut texts)) {
                if !taken.insert(position) {
                    continue;
                }
                if !findings.iter().any(|finding| write.is_quoted_in(finding)) {
                    visit(position, write.action)?;
                }
                // A document names many files and runs none.
                if !write.files.iter().all(|file| file.ends_with(".md") || file.ends_with(".mdx")) {
                    texts.extend(&write.texts);
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The writes to the files that `texts` name, which were carried out and not since replaced, newest first.
    fn current<'s>(&'s self, texts: &[&str]) -> impl Iterator<Item = (usize, &'s Write<'a>)> + use<'s, 'a> {
        let named: BTreeMap<_, _> =
            texts.iter().flat_map(|text| names(text)).filter_map(|name| self.by_name.get_key_value(name)).collect();
        let positions: BTreeSet<_> = named.into_values().flatten().copied().collect();
        let mut replaced = HashSet::new();
        let is_current = move |&(position, write): &(usize, &Write<'a>)| {
            let stopped = write.action.id.as_deref().and_then(|id| self.stopped.get(id));
            match (write.scope, write.files.first()) {
                _ if stopped.is_some_and(|writes| position < *writes) => false,
                (Scope::Whole, Some(&file)) => replaced.insert(file),
                (Scope::Part, Some(file)) => !replaced.contains(file),
                _ => true,
            }
        };
        positions.into_iter().rev().filter_map(|position| Some((position, self.all.get(position)?))).filter(is_current)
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

    /// Whether a finding already shows the judge all that this call wrote.
    fn is_quoted_in(&self, finding: &str) -> bool {
        finding.len() <= FINDING_LIMIT
            && self.files.iter().all(|file| finding.contains(file_name(file)))
            && self.texts.iter().all(|text| !text.trim().is_empty() && finding.contains(text))
    }
}

/// The words after `>` and `tee`. A wrong guess costs only bytes.
fn redirected(command: &str) -> Vec<&str> {
    let tails = command.split('>').skip(1).chain(command.split("tee ").skip(1));
    let is_file = |word: &&str| word.contains(['.', '/']) && !word.starts_with("/dev/");
    tails.filter_map(|tail| words(tail).find(|word| !word.starts_with('-'))).filter(is_file).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_' | '-' | '/' | '\\'))
        .filter(|word| !word.is_empty())
}

/// The last part of each path in `text`, and of each dotted module name.
fn names(text: &str) -> impl Iterator<Item = &str> {
    words(text).map(file_name).flat_map(|name| name.rsplit_once('.').map(|(_, last)| last).into_iter().chain([name]))
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Python and JavaScript name a module without its extension.
fn aliases(path: &str) -> impl Iterator<Item = &str> {
    let name = file_name(path);
    let module = name.rsplit_once('.').filter(|(_, extension)| matches!(*extension, "py" | "js" | "mjs" | "ts"));
    module.map(|(stem, _)| stem).into_iter().chain([name])
}
