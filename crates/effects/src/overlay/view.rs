//! Questions about a path, each answered from all the versions of it that the changes allow.

use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::versions::{Base, NOW, Version};
use super::{Entry, Overlay};
use crate::disk::{self, MAX_FILE_BYTES, Unreadable};

impl Overlay {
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
        let versions = [path].into_iter().chain(self.copies_below(path)).flat_map(|at| self.versions(at, NOW));
        let former = versions
            .filter(counts)
            .filter_map(|version| if let Base::Disk(former, _) = version.base { Some(former) } else { None });
        former.filter(|former| !former.starts_with(path)).collect()
    }

    fn copies_below<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        let later = self.copies.range::<Path, _>((Bound::Excluded(path), Bound::Unbounded));
        later.map(PathBuf::as_path).take_while(move |at| at.starts_with(path))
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
        if is_doubtful { Entry::Uncertain } else { self.real_entry(&place.real) }
    }

    /// What is at a real path.
    pub(crate) fn real_entry(&self, path: &Path) -> Entry {
        self.entry_before(path, NOW)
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
}

fn common_entry(entries: impl Iterator<Item = Entry>) -> Entry {
    entries.reduce(|one, other| if one == other { one } else { Entry::Uncertain }).unwrap_or(Entry::Missing)
}
