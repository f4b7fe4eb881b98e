//! What directories hold. A walk through a large tree must cost little more than the system's own listings.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use super::versions::NOW;
use super::{Change, Entry, Overlay};
use crate::context::MAX_VISITED;

/// The most copies that one directory is traced through.
const MAX_COPIES: usize = 40;

/// What is at a path, if anything is. A link is not followed.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Kind {
    File,
    Directory,
    Link,
    /// It is something else, or the call may have changed it.
    Uncertain,
}

impl From<fs::FileType> for Kind {
    fn from(kind: fs::FileType) -> Self {
        match kind {
            _ if kind.is_file() => Self::File,
            _ if kind.is_dir() => Self::Directory,
            _ if kind.is_symlink() => Self::Link,
            _ => Self::Uncertain,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Child {
    pub(crate) name: String,
    pub(crate) kind: Kind,
}

/// What a directory may hold, sorted by name.
pub(crate) type Children = Rc<[Child]>;

/// The directories that have been read from the disk.
#[derive(Debug, Default)]
pub(crate) struct Directories(RefCell<BTreeMap<OsString, Option<Children>>>);

impl Directories {
    /// `None` if the names are too many, or one is not text.
    fn read(&self, directory: &Path) -> Option<Children> {
        let read = || {
            let mut children = Vec::new();
            for entry in fs::read_dir(directory).into_iter().flatten().flatten().take(MAX_VISITED + 1) {
                let kind = entry.file_type().map_or(Kind::Uncertain, Kind::from);
                children.push(Child { name: entry.file_name().into_string().ok()?, kind });
            }
            children.sort_unstable_by(|one, other| one.name.cmp(&other.name));
            (children.len() <= MAX_VISITED).then(|| children.into())
        };
        self.0.borrow_mut().entry(directory.into()).or_insert_with(read).clone()
    }
}

impl Overlay {
    /// What may be in the directory at a real path. `None` if that is not known, or too much.
    pub(crate) fn children(&self, directory: &Path) -> Option<Children> {
        let is_as_on_disk = self.is_as_on_disk(directory);
        let changed: BTreeSet<_> = self.by_path.names_in(directory).map(|name| name.to_string_lossy()).collect();
        let on_disk = self.directories.read(directory)?;
        if is_as_on_disk && changed.is_empty() {
            return Some(on_disk);
        }
        let child = |name: String| {
            let listed = on_disk.binary_search_by(|child| child.name.cmp(&name)).ok().and_then(|at| on_disk.get(at));
            match listed.filter(|_| is_as_on_disk && !changed.contains(name.as_str())) {
                Some(child) => Some(Child { name, kind: child.kind }),
                None => {
                    let path = directory.join(&name);
                    (self.entry_if_any(&path) != Entry::Missing).then(|| Child { name, kind: self.kind(&path) })
                }
            }
        };
        Some(self.names(directory)?.into_iter().filter_map(child).collect())
    }

    /// What is at a real path.
    pub(crate) fn kind(&self, path: &Path) -> Kind {
        if self.last_change(path, NOW).is_none() {
            return path.symlink_metadata().map_or(Kind::Uncertain, |found| found.file_type().into());
        }
        match self.entry_if_any(path) {
            _ if self.may_be_link(path) => Kind::Link,
            Entry::Directory => Kind::Directory,
            Entry::File => Kind::File,
            Entry::Missing | Entry::Uncertain => Kind::Uncertain,
        }
    }

    /// Whether no change to a directory, or to one around it, can have put anything in it or surely emptied it.
    fn is_as_on_disk(&self, directory: &Path) -> bool {
        self.by_path.along(directory).flat_map(|(_, ids)| ids).all(|id| match self.changes[*id] {
            Change::Checkout | Change::Thinned | Change::Created => true,
            Change::Removed => !self.history.has(*id),
            _ => false,
        })
    }

    /// The names in a directory, in those that it was copied from, and among the changes to any of them.
    fn names(&self, directory: &Path) -> Option<BTreeSet<String>> {
        let (mut names, mut sources) = (BTreeSet::new(), vec![(directory.to_owned(), NOW)]);
        for _ in 0..MAX_COPIES {
            let Some((source, mut before)) = sources.pop() else { return Some(names) };
            names.extend(self.directories.read(&source)?.iter().map(|child| child.name.clone()));
            names.extend(self.by_path.names_in(&source).map(|name| name.to_string_lossy().into_owned()));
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
