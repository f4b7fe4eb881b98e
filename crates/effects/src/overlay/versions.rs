//! All that may be at a path, traced back through the changes.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Change, Entry, Overlay};

/// The most changes that are traced for one path.
const MAX_STEPS: usize = 300;
/// The place in the order that comes after every change.
pub(super) const NOW: usize = usize::MAX;

/// One thing that may be at a path.
#[derive(Clone)]
pub(super) struct Version<'a> {
    pub(super) base: Base<'a>,
    /// The texts that were appended since. `None` if the content was changed in another way.
    pub(super) tails: Option<Vec<&'a str>>,
    pub(super) is_moved: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Base<'a> {
    Missing,
    Directory,
    Text(&'a str),
    Download(&'a str),
    Link(&'a Path),
    /// The file, directory or link that is on the disk at this path.
    Disk(PathBuf, fs::FileType),
    /// A file, a directory or nothing.
    Unknown,
    /// There were too many changes to trace.
    Untraced,
}

impl<'a> Version<'a> {
    fn new(base: Base<'a>) -> Self {
        Self { base, tails: Some(Vec::new()), is_moved: false }
    }

    fn altered(self) -> Self {
        Self { tails: None, ..self }
    }

    /// This version, or `base` if nothing is there.
    fn or(self, base: Base<'a>) -> Self {
        if self.base == Base::Missing { Self::new(base) } else { self }
    }

    pub(super) fn entry(&self) -> Entry {
        match &self.base {
            Base::Missing => Entry::Missing,
            Base::Directory => Entry::Directory,
            Base::Disk(_, kind) if kind.is_dir() => Entry::Directory,
            Base::Text(_) | Base::Link(_) | Base::Disk(..) => Entry::File,
            Base::Download(_) | Base::Unknown | Base::Untraced => Entry::Uncertain,
        }
    }

    fn is_at(&self, path: &Path) -> bool {
        matches!(&self.base, Base::Disk(own, _) if own == path)
    }

    pub(super) fn link(&self) -> Option<PathBuf> {
        match &self.base {
            Base::Link(target) => Some(target.to_path_buf()),
            Base::Disk(path, kind) if kind.is_symlink() => fs::read_link(path).ok(),
            _ => None,
        }
    }
}

impl Overlay {
    /// The last change before `before` that bears on a real path, and the path that it was made to.
    pub(super) fn last_change<'a>(&self, path: &'a Path, before: usize) -> Option<(usize, &'a Path)> {
        let names = path.iter().count();
        let last_at = |(depth, ids): (usize, &[usize])| {
            let id = ids[..ids.partition_point(|id| *id < before)].iter().rfind(|id| match self.changes[**id] {
                Change::Directory | Change::Created | Change::Edited(_) | Change::Link(_) => depth == names,
                Change::Checkout => !path.iter().skip(depth).any(is_never_tracked),
                _ => true,
            });
            Some((*id?, depth))
        };
        let (id, depth) = self.by_path.along(path).filter_map(last_at).max()?;
        Some((id, path.ancestors().nth(names - depth)?))
    }

    pub(super) fn versions(&self, path: &Path, before: usize) -> Vec<Version<'_>> {
        self.trace(path, before, &mut { MAX_STEPS })
    }

    fn trace<'a>(&'a self, path: &Path, before: usize, steps: &mut usize) -> Vec<Version<'a>> {
        let Some((id, at)) = self.last_change(path, before) else {
            let found = path.symlink_metadata().map(|found| Base::Disk(path.to_owned(), found.file_type()));
            return vec![Version::new(found.unwrap_or(Base::Missing))];
        };
        let Some(left) = steps.checked_sub(1) else { return vec![Version::new(Base::Untraced)] };
        *steps = left;
        let (change, is_sure, is_below) = (&self.changes[id], self.history.has(id), at != path);
        let builds_on_old = is_below && matches!(change, Change::Copy { .. })
            || matches!(
                change,
                Change::Created | Change::Edited(_) | Change::Tree | Change::Thinned | Change::Checkout
            );
        let old = if builds_on_old || !is_sure { self.trace(path, id, steps) } else { Vec::new() };
        let olds = old.iter().cloned();
        let new = match change {
            Change::Removed => vec![Version::new(Base::Missing)],
            Change::Directory => vec![Version::new(Base::Directory)],
            Change::Link(target) => vec![Version::new(Base::Link(target))],
            Change::Downloaded(source) => vec![Version::new(Base::Download(source))],
            Change::Replaced(text) if is_below => {
                vec![Version::new(if text.is_some() { Base::Missing } else { Base::Unknown })]
            }
            Change::Replaced(Some(text)) => vec![Version::new(Base::Text(text))],
            Change::Replaced(None) => vec![Version::new(Base::Text("")).altered()],
            Change::Created => olds.map(|version| version.or(Base::Unknown)).collect(),
            Change::Edited(tail) => {
                let append = |mut tails: Vec<_>| {
                    tails.push(tail.as_deref()?);
                    Some(tails)
                };
                olds.map(|old| old.or(Base::Text("")))
                    .map(|old| Version { tails: old.tails.and_then(append), ..old })
                    .collect()
            }
            Change::Checkout => olds.map(Version::altered).collect(),
            Change::Thinned if is_below => olds.chain([Version::new(Base::Missing)]).collect(),
            Change::Tree if is_below => olds.map(Version::altered).chain([Version::new(Base::Unknown)]).collect(),
            Change::Tree | Change::Thinned => olds.map(|version| version.or(Base::Unknown).altered()).collect(),
            Change::Copy { source, before, is_move } => {
                let origin: PathBuf = source.join(path.strip_prefix(at).unwrap_or(path)).components().collect();
                // A copy of a directory leaves what the destination already had.
                let place = |version: Version<'a>| match version.base {
                    Base::Missing if is_below => old.clone(),
                    _ => {
                        vec![Version { is_moved: *is_move && (version.is_moved || version.is_at(&origin)), ..version }]
                    }
                };
                self.trace(&origin, *before, steps).into_iter().flat_map(place).collect()
            }
        };
        merge(new.into_iter().chain(old.into_iter().filter(|_| !is_sure)))
    }
}

/// Keeps one version for each base.
fn merge<'a>(versions: impl Iterator<Item = Version<'a>>) -> Vec<Version<'a>> {
    let mut merged: Vec<Version<'a>> = Vec::new();
    for version in versions {
        match merged.iter_mut().find(|kept| kept.base == version.base) {
            Some(kept) => {
                kept.tails.take_if(|tails| version.tails.as_ref() != Some(tails));
                kept.is_moved |= version.is_moved;
            }
            None => merged.push(version),
        }
    }
    merged
}

fn is_never_tracked(name: &OsStr) -> bool {
    [".git", ".env", ".venv", "node_modules"].iter().any(|untracked| name == *untracked)
}
