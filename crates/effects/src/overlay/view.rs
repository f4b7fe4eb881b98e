//! Questions about a path, each answered from all the versions of it that the changes allow.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};

use automode_core::Place;

use super::{Change, Entry, Overlay};
use crate::disk::platform;
use crate::disk::{self, MAX_FILE_BYTES, Unreadable};

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;
const MAX_LISTED: usize = 20_000;
/// The most changes that are traced for one path.
const MAX_STEPS: usize = 300;
const NOW: usize = usize::MAX;

/// One thing that may be at a path.
#[derive(Clone)]
struct Version<'a> {
    base: Base<'a>,
    /// The texts that were appended since. `None` if the content was changed in another way.
    tails: Option<Vec<&'a str>>,
    is_moved: bool,
}

#[derive(Clone, PartialEq)]
enum Base<'a> {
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

    fn entry(&self) -> Entry {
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

    fn link(&self) -> Option<PathBuf> {
        match &self.base {
            Base::Link(target) => Some(target.to_path_buf()),
            Base::Disk(path, kind) if kind.is_symlink() => fs::read_link(path).ok(),
            _ => None,
        }
    }
}

impl Overlay {
    /// The last change before `before` that bears on a real path, and the path that it was made to.
    fn last_change<'a>(&self, path: &'a Path, before: usize) -> Option<(usize, &'a Path)> {
        let last_at = |at: &'a Path| {
            let ids = self.by_path.get(at)?;
            let id = ids[..ids.partition_point(|id| *id < before)].iter().rfind(|id| match self.changes[**id] {
                Change::Directory | Change::Created | Change::Edited(_) | Change::Link(_) => at == path,
                Change::Checkout => !is_never_tracked(path.strip_prefix(at).unwrap_or(path)),
                _ => true,
            });
            Some((*id?, at))
        };
        path.ancestors().filter_map(last_at).max()
    }

    fn versions(&self, path: &Path, before: usize) -> Vec<Version<'_>> {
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
            || matches!(change, Change::Created | Change::Edited(_) | Change::Tree | Change::Checkout);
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
                let append = |tails: Vec<_>| Some([tails, vec![tail.as_deref()?]].concat());
                olds.map(|old| old.or(Base::Text("")))
                    .map(|old| Version { tails: old.tails.and_then(append), ..old })
                    .collect()
            }
            Change::Checkout => olds.map(Version::altered).collect(),
            Change::Tree if is_below => olds.map(Version::altered).chain([Version::new(Base::Unknown)]).collect(),
            Change::Tree => olds.map(|version| version.or(Base::Unknown).altered()).collect(),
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

    /// Resolves an absolute path. `follow` says whether a link at its end is followed.
    pub(crate) fn locate(&self, path: &Path, follow: bool) -> Place {
        self.resolve(path, follow).0
    }

    /// Whether it is not known where a path leads, since the call may or may not have made a link on the way.
    pub(crate) fn is_doubtful(&self, path: &Path, follow: bool) -> bool {
        self.moves_links && self.resolve(path, follow).1
    }

    fn resolve(&self, path: &Path, follow: bool) -> (Place, bool) {
        if let Some(place) = self.locate_plainly(path) {
            return (place, false);
        }
        let place = disk::locate(path, follow);
        if !self.moves_links || place.given.starts_with("/dev") {
            return (place, false);
        }
        let names =
            |path: &Path| path.components().rev().map(|name| PathBuf::from(name.as_os_str())).collect::<Vec<_>>();
        let (mut real, mut pending, mut links, mut is_doubtful) = (PathBuf::new(), names(path), 0, false);
        while let Some(name) = pending.pop() {
            match name.components().next() {
                Some(Component::ParentDir) => drop(real.pop()),
                Some(Component::CurDir) => {}
                _ => real.push(name),
            }
            if !follow && pending.is_empty() || links >= MAX_LINKS {
                continue;
            }
            let versions = self.versions(&real, NOW);
            let target = versions.iter().find_map(Version::link);
            is_doubtful |= versions.iter().any(|version| version.base == Base::Untraced || version.link() != target);
            if let Some(target) = target {
                links += 1;
                real.pop();
                pending.extend(names(&target));
            }
        }
        (Place { real, ..place }, is_doubtful)
    }

    /// The usual case, with few system calls: a path below the root that passes no link.
    fn locate_plainly(&self, path: &Path) -> Option<Place> {
        let below = path
            .strip_prefix(&self.root)
            .ok()
            .filter(|below| !self.moves_links && !below.iter().any(|name| name == ".."))?;
        // Elsewhere, resolving a name may also change its letter case.
        if platform::RESOLVING_CORRECTS_CASE && below.iter().next().is_some() {
            return None;
        }
        let (mut real, mut may_exist) = (self.root.clone(), true);
        for name in below.components().filter(|name| *name != Component::CurDir) {
            real.push(name);
            match may_exist.then(|| real.symlink_metadata().ok()).flatten() {
                Some(found) if found.is_symlink() => return None,
                found => may_exist = found.is_some(),
            }
        }
        Some(Place { given: real.clone(), real })
    }

    /// Whether there may be a link at a real path.
    pub(crate) fn may_be_link(&self, path: &Path) -> bool {
        self.versions(path, NOW).iter().any(|version| version.link().is_some())
    }

    /// Where the content at a real path may have been before the call copied or moved it there.
    pub(crate) fn origins(&self, path: &Path) -> Vec<PathBuf> {
        self.former_paths(path, |_| true)
    }

    /// Where the things at or below a real path may have been before the call moved them there.
    pub(crate) fn moved_from(&self, path: &Path) -> Vec<PathBuf> {
        self.former_paths(path, |version| version.is_moved)
    }

    fn former_paths(&self, path: &Path, counts: impl Fn(&Version<'_>) -> bool) -> Vec<PathBuf> {
        let versions = [path].into_iter().chain(self.changed_below(path)).flat_map(|at| self.versions(at, NOW));
        let former = versions
            .filter(counts)
            .filter_map(|version| if let Base::Disk(former, _) = version.base { Some(former) } else { None });
        former.filter(|former| !former.starts_with(path)).collect()
    }

    fn changed_below<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        let later = self.by_path.range::<Path, _>((Bound::Excluded(path), Bound::Unbounded));
        later.map(|(at, _)| at.as_path()).take_while(move |at| at.starts_with(path))
    }

    /// What the call may have filled a real path from, if that is a download or an archive.
    pub(crate) fn downloaded(&self, path: &Path) -> Option<&str> {
        self.last_change(path, NOW)?;
        self.versions(path, NOW)
            .into_iter()
            .find_map(|version| if let Base::Download(source) = version.base { Some(source) } else { None })
    }

    pub(crate) fn read_text(&self, path: &Path) -> Result<String, Unreadable> {
        if self.changes.is_empty() {
            return disk::read_text(path);
        }
        let (place, is_doubtful) = self.resolve(path, true);
        let versions = self.versions(&place.real, NOW);
        let (head, tails) = match versions.as_slice() {
            _ if is_doubtful => return Err(Unreadable::Changed),
            [Version { base: Base::Missing, .. }] => return Err(Unreadable::Missing),
            [only] if only.entry() == Entry::Directory => return Err(Unreadable::Special),
            [Version { base: Base::Text(text), tails: Some(tails), .. }] => ((*text).to_owned(), tails),
            [Version { base: Base::Disk(path, _), tails: Some(tails), .. }] => (disk::read_text(path)?, tails),
            _ => return Err(Unreadable::Changed),
        };
        let size = head.len() + tails.iter().map(|tail| tail.len()).sum::<usize>();
        if size as u64 > MAX_FILE_BYTES { Err(Unreadable::TooLarge) } else { Ok(head + &tails.concat()) }
    }

    /// What is at a path, following links.
    pub(crate) fn entry(&self, path: &Path) -> Entry {
        if self.changes.is_empty() {
            return path
                .metadata()
                .map_or(Entry::Missing, |found| if found.is_dir() { Entry::Directory } else { Entry::File });
        }
        let (place, is_doubtful) = self.resolve(path, true);
        if is_doubtful { Entry::Uncertain } else { self.entry_before(&place.real, NOW) }
    }

    pub(super) fn entry_before(&self, path: &Path, before: usize) -> Entry {
        common_entry(self.versions(path, before).iter().map(Version::entry))
    }

    /// Whether the call may have removed what is at a real path, or failed to make it.
    pub(crate) fn may_be_missing(&self, path: &Path) -> bool {
        self.last_change(path, NOW).is_some()
            && self.versions(path, NOW).iter().any(|version| version.base == Base::Missing)
    }

    /// What is at a real path if anything is.
    pub(crate) fn entry_if_any(&self, path: &Path) -> Entry {
        common_entry(self.versions(path, NOW).iter().map(Version::entry).filter(|entry| *entry != Entry::Missing))
    }

    /// The names that may be in the directory at a real path, sorted. `None` if they are not known or too many.
    pub(crate) fn list(&self, directory: &Path) -> Option<Vec<String>> {
        let (mut names, mut sources) = (BTreeSet::new(), vec![(directory.to_owned(), NOW)]);
        for _ in 0..MAX_LINKS {
            let Some((source, mut before)) = sources.pop() else {
                let may_exist = |name: &String| {
                    self.changes.is_empty() || self.entry_if_any(&directory.join(name)) != Entry::Missing
                };
                return Some(names.into_iter().filter(may_exist).collect());
            };
            for entry in fs::read_dir(&source).into_iter().flatten().flatten() {
                names.insert(entry.file_name().into_string().ok()?);
                if names.len() > MAX_LISTED {
                    return None;
                }
            }
            let changed = self.changed_below(&source).filter_map(|path| path.strip_prefix(&source).ok()?.iter().next());
            names.extend(changed.map(|name| name.to_string_lossy().into_owned()));
            while let Some((id, at)) = self.last_change(&source, before) {
                match &self.changes[id] {
                    Change::Tree | Change::Downloaded(_) => return None,
                    Change::Removed if self.history.has(id) => break,
                    Change::Copy { source: from, before, .. } => {
                        sources.push((from.join(source.strip_prefix(at).ok()?), *before))
                    }
                    _ => {}
                }
                before = id;
            }
        }
        None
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

fn common_entry(entries: impl Iterator<Item = Entry>) -> Entry {
    entries.reduce(|one, other| if one == other { one } else { Entry::Uncertain }).unwrap_or(Entry::Missing)
}

fn is_never_tracked(path: &Path) -> bool {
    path.iter().any(|name| [".git", ".env", ".venv", "node_modules"].iter().any(|untracked| name == *untracked))
}
