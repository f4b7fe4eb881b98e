//! Carries out a search against the disk, as the call has left it.

use std::path::{Path, PathBuf};

use automode_core::Span;

use super::expression::{Query, Test};
use crate::context::{Context, MAX_MATCHES, MAX_VISITED};
use crate::overlay::Entry;

/// Stands for the files of a search that finds none now, so that what it would do to them is still reported.
const NOTHING_YET: &str = "…";

pub(super) struct Found {
    /// As `find` would print it.
    pub(super) path: String,
    pub(super) is_directory: bool,
}

struct File {
    shown: String,
    real: PathBuf,
    depth: usize,
    /// The letter by which `-type` knows it, if that is known.
    kind: Option<char>,
}

/// What the expression does with one file.
struct Visit<'a> {
    file: &'a File,
    is_wanted: &'a dyn Fn(usize) -> bool,
    may_reach: bool,
    is_pruned: bool,
}

/// The files that may reach a wanted action. `None` if they are not known, too many, or not the project's.
pub(super) fn run(
    cx: &mut Context<'_>,
    query: &Query,
    is_wanted: impl Fn(usize) -> bool,
    span: Span,
) -> Option<Vec<Found>> {
    if query.is_faulty || query.follows_links || cx.is_remote() {
        return None;
    }
    let mut pending = Vec::new();
    for root in query.roots.iter().rev() {
        let real = cx.place(root.known()?, false)?.real;
        let is_own = real.starts_with(cx.workspace.project()) || cx.is_in_temp(&real);
        let is_own = is_own && !cx.workspace.home().starts_with(&real);
        pending.push(is_own.then(|| File { shown: root.shown(), kind: kind(cx, &real), real, depth: 0 })?);
    }
    let (mut found, mut visited) = (Vec::new(), 0);
    while let Some(file) = pending.pop() {
        let mut visit = Visit { file: &file, is_wanted: &is_wanted, may_reach: false, is_pruned: false };
        if file.depth >= query.min_depth {
            visit.evaluate(cx, &query.test, true);
        }
        let descends =
            (!visit.is_pruned || query.is_depth_first) && query.max_depth.is_none_or(|most| file.depth < most);
        if descends && matches!(file.kind, Some('d') | None) {
            let names = cx.overlay.list(&file.real)?;
            visited += names.len();
            pending.extend(names.into_iter().rev().map(|name| {
                let (shown, real) = (child(&file.shown, &name), file.real.join(name));
                File { shown, kind: kind(cx, &real), real, depth: file.depth + 1 }
            }));
        }
        if visit.may_reach {
            found.push(Found { is_directory: file.kind == Some('d'), path: file.shown });
        }
        if visited > MAX_VISITED || found.len() > MAX_MATCHES || cx.is_exhausted(span) {
            return None;
        }
    }
    if found.is_empty() {
        found.push(Found { path: child(query.roots.first()?.known()?, NOTHING_YET), is_directory: false });
    }
    Some(found)
}

fn child(parent: &str, name: &str) -> String {
    format!("{parent}{}{name}", if parent.ends_with('/') { "" } else { "/" })
}

fn kind(cx: &Context<'_>, path: &Path) -> Option<char> {
    if cx.overlay.count() == 0 {
        let kind = path.symlink_metadata().ok()?.file_type();
        return [(kind.is_dir(), 'd'), (kind.is_file(), 'f'), (kind.is_symlink(), 'l')]
            .iter()
            .find(|(is, _)| *is)
            .map(|(_, letter)| *letter);
    }
    match cx.overlay.entry_if_any(path) {
        _ if cx.overlay.may_be_link(path) => Some('l'),
        Entry::Directory => Some('d'),
        Entry::File => Some('f'),
        Entry::Missing | Entry::Uncertain => None,
    }
}

impl Visit<'_> {
    /// `None` where the result is not known. `is_sure` says whether the test is certain to be evaluated.
    fn evaluate(&mut self, cx: &Context<'_>, test: &Test, mut is_sure: bool) -> Option<bool> {
        match test {
            Test::Constant(result) => Some(*result),
            Test::Undecided => None,
            Test::Name { pattern, is_whole_path, ignores_case } => {
                let name = self.file.shown.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
                pattern.matches(if *is_whole_path { &self.file.shown } else { name }, *ignores_case)
            }
            Test::Type(letters) => self.file.kind.map(|kind| letters.contains(kind)),
            // A directory may become empty as the search goes on.
            Test::Empty if self.file.kind != Some('f') || cx.overlay.count() > 0 => None,
            Test::Empty => self.file.real.metadata().ok().map(|found| found.len() == 0),
            Test::Prune => {
                self.is_pruned |= is_sure;
                Some(true)
            }
            Test::Act(action) => {
                self.may_reach |= (self.is_wanted)(*action);
                Some(true)
            }
            Test::Not(test) => self.evaluate(cx, test, is_sure).map(|result| !result),
            Test::All(tests) | Test::Any(tests) => {
                let decisive = matches!(test, Test::Any(_));
                let mut result = Some(!decisive);
                for test in tests {
                    match self.evaluate(cx, test, is_sure) {
                        Some(found) if found == decisive => return Some(decisive),
                        Some(_) => {}
                        None => (result, is_sure) = (None, false),
                    }
                }
                result
            }
        }
    }
}
