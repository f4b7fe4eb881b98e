//! Carries out a search against the disk, as the call has left it.

use std::path::{Path, PathBuf};

use automode_core::Span;

use super::expression::{Query, Test};
use crate::command::Value;
use crate::context::{Context, MAX_MATCHES};
use crate::disk::{self, Artifact};
use crate::overlay::{Children, Kind};

/// Stands for the files of a search that finds none now, so that what it would do to them is still reported.
const NOTHING_YET: &str = "…";

pub(super) struct Found {
    /// As `find` would print it.
    pub(super) path: String,
    pub(super) is_directory: bool,
}

/// What a search finds.
#[derive(Default)]
pub(super) struct Matches {
    pub(super) files: Vec<Found>,
    /// Directories that only a tool fills, each of which stands for the matches in it.
    pub(super) caches: Vec<PathBuf>,
}

impl Matches {
    /// The paths of the files, and values that cover the other matches.
    pub(super) fn into_parts(self) -> (Vec<String>, Vec<Value>) {
        (
            self.files.into_iter().map(|found| found.path).collect(),
            self.caches.into_iter().map(Value::PathsIn).collect(),
        )
    }
}

struct File<'a> {
    shown: &'a str,
    name: &'a str,
    /// The real path of the directory that holds it.
    directory: &'a Path,
    kind: Kind,
}

/// A directory that the search is in.
struct Level {
    real: PathBuf,
    children: Children,
    next: usize,
    /// The length of its path as `find` prints it, with the slash.
    shown_length: usize,
    /// Whether only a tool fills it, once that has been looked into.
    is_cache: Option<bool>,
}

struct Walk<'a> {
    query: &'a Query,
    is_wanted: &'a dyn Fn(usize) -> bool,
    is_removal: bool,
    span: Span,
    visited: usize,
    matches: Matches,
    /// The matches that lie in the caches, which are named too if they turn out to be few.
    cached: Vec<Found>,
}

/// What the expression does with one file.
struct Visit<'a> {
    file: &'a File<'a>,
    is_wanted: &'a dyn Fn(usize) -> bool,
    may_reach: bool,
    is_pruned: bool,
}

/// The files that may reach a wanted action. `None` if they are not known, too many, or not the project's.
///
/// For an action that `is_removal`, a cache may stand for the matches in it, since all of it could go with no loss.
pub(super) fn run(
    cx: &mut Context<'_>,
    query: &Query,
    is_wanted: impl Fn(usize) -> bool,
    is_removal: bool,
    span: Span,
) -> Option<Matches> {
    if query.is_faulty || query.follows_links || cx.is_remote() {
        return None;
    }
    let own = |root: &str| cx.place(root, false).map(|place| place.real).filter(|real| cx.is_own(real));
    let roots: Vec<_> =
        query.roots.iter().map(|root| root.known().and_then(|root| Some((root, own(root)?)))).collect::<Option<_>>()?;
    let mut walk = Walk {
        query,
        is_wanted: &is_wanted,
        is_removal,
        span,
        visited: 0,
        matches: <_>::default(),
        cached: Vec::new(),
    };
    for (shown, real) in &roots {
        cx.begins_walk(real).then(|| walk.through(cx, shown, real))??;
    }
    let Walk { mut matches, cached, .. } = walk;
    if matches.files.len() + cached.len() <= MAX_MATCHES {
        matches.files.extend(cached);
        matches.caches.clear();
    }
    if matches.files.is_empty() && matches.caches.is_empty() {
        let root = roots.first()?.0;
        let path = format!("{root}{}{NOTHING_YET}", if root.ends_with('/') { "" } else { "/" });
        matches.files.push(Found { path, is_directory: false });
    }
    Some(matches)
}

impl Walk<'_> {
    /// Nothing is allocated, and the disk is not asked, for a file that does not match.
    fn through(&mut self, cx: &mut Context<'_>, root: &str, real: &Path) -> Option<()> {
        let (mut shown, mut levels) = (root.to_owned(), Vec::new());
        let name = root.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let file = File { shown: root, name, directory: real.parent()?, kind: cx.overlay.kind(real) };
        let (is_match, descends) = self.visit(cx, &file, 0);
        self.matches.files.extend(is_match.then(|| found(&shown, file.kind)));
        let mut entered = descends.then(|| real.to_owned());
        loop {
            if let Some(directory) = entered.take() {
                let children = cx.overlay.children(&directory)?;
                self.visited += children.len();
                if cx.ends_walk(real, self.visited, self.matches.files.len(), self.span) {
                    return None;
                }
                shown.extend((!shown.ends_with('/')).then_some('/'));
                levels.push(Level { real: directory, children, next: 0, shown_length: shown.len(), is_cache: None });
            }
            let depth = levels.len();
            let Some(level) = levels.last_mut() else { break };
            let Some(child) = level.children.get(level.next) else {
                levels.pop();
                continue;
            };
            level.next += 1;
            shown.truncate(level.shown_length);
            shown.push_str(&child.name);
            let (name, kind) = (&*child.name, child.kind);
            let (is_match, descends) =
                self.visit(cx, &File { shown: &shown, name, directory: &level.real, kind }, depth);
            entered = descends.then(|| level.real.join(name));
            if is_match {
                self.keep(found(&shown, kind), &mut levels);
            }
        }
        (!cx.ends_walk(real, 0, self.matches.files.len(), self.span)).then_some(())
    }

    /// Whether a file may reach a wanted action, and whether the search may go into it.
    fn visit(&self, cx: &Context<'_>, file: &File<'_>, depth: usize) -> (bool, bool) {
        let Self { query, is_wanted, .. } = *self;
        let mut visit = Visit { file, is_wanted, may_reach: false, is_pruned: false };
        if depth >= query.min_depth {
            visit.evaluate(cx, &query.test, true);
        }
        let descends = matches!(file.kind, Kind::Directory | Kind::Uncertain)
            && (!visit.is_pruned || query.is_depth_first)
            && query.max_depth.is_none_or(|most| depth < most);
        (visit.may_reach, descends)
    }

    fn keep(&mut self, found: Found, levels: &mut [Level]) {
        // `xargs` and the shell may split such a path into others, which lie anywhere.
        let may_split = found.path.contains(|c: char| c.is_whitespace() || "'\"\\".contains(c));
        let cache = (self.is_removal && !may_split).then(|| levels.iter_mut().find_map(Level::as_cache)).flatten();
        let Some(cache) = cache else { return self.matches.files.push(found) };
        if self.matches.caches.last().is_none_or(|last| last != cache) {
            self.matches.caches.push(cache.to_owned());
        }
        if self.cached.len() <= MAX_MATCHES {
            self.cached.push(found);
        }
    }
}

impl Level {
    fn as_cache(&mut self) -> Option<&Path> {
        let is_cache =
            || self.real.parent().and_then(|parent| disk::artifact(&self.real, parent)) == Some(Artifact::Certain);
        self.is_cache.get_or_insert_with(is_cache).then_some(&self.real)
    }
}

fn found(shown: &str, kind: Kind) -> Found {
    Found { path: shown.to_owned(), is_directory: kind == Kind::Directory }
}

impl Visit<'_> {
    /// `None` where the result is not known. `is_sure` says whether the test is certain to be evaluated.
    fn evaluate(&mut self, cx: &Context<'_>, test: &Test, mut is_sure: bool) -> Option<bool> {
        match test {
            Test::Constant(result) => Some(*result),
            Test::Undecided => None,
            Test::Name { pattern, is_whole_path, ignores_case } => {
                pattern.matches(if *is_whole_path { self.file.shown } else { self.file.name }, *ignores_case)
            }
            Test::Type(letters) => match self.file.kind {
                Kind::File => Some(letters.contains('f')),
                Kind::Directory => Some(letters.contains('d')),
                Kind::Link => Some(letters.contains('l')),
                Kind::Uncertain => None,
            },
            // A directory may become empty as the search goes on.
            Test::Empty if self.file.kind != Kind::File || cx.overlay.count() > 0 => None,
            Test::Empty => self.file.directory.join(self.file.name).metadata().ok().map(|found| found.len() == 0),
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
