//! Lists directories beside the index. Nearly all the time of a status goes on this, so it is shared among threads.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use gix::bstr::{BStr, ByteSlice};
use gix::index::entry::{Stage, Stat, stat};
use gix::index::{Entry, State};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::child;
use crate::disk::platform;

/// The most directory entries that one status looks at.
pub(super) const MAX_ENTRIES: usize = 500_000;
/// With fewer tracked files than this, starting threads costs more than it saves.
const MANY_FILES: usize = 2000;

/// What one directory holds.
#[derive(Default)]
pub(super) struct Listing<'a> {
    /// The files that nobody has touched since the index recorded them.
    pub(super) untouched: Vec<&'a Entry>,
    pub(super) others: Vec<(OsString, fs::FileType)>,
}

/// The listings of the directories below some path.
pub(super) struct Listings<'a> {
    index: &'a State,
    ahead: HashMap<&'a BStr, io::Result<Listing<'a>>>,
}

impl<'a> Listings<'a> {
    /// For a walk from `top`, a name in the work tree at `root`.
    pub(super) fn new(index: &'a State, root: &Path, top: &BStr) -> Self {
        let tracked = index.prefixed_entries(child(top, b"").as_ref()).unwrap_or_default();
        if !(MANY_FILES..=MAX_ENTRIES).contains(&tracked.len()) {
            return Self { index, ahead: HashMap::new() };
        }
        let mut directories: Vec<_> = tracked.iter().map(|entry| parent(entry.path(index))).collect();
        // Most repeats are neighbours, and dropping them first leaves little to sort.
        directories.dedup();
        directories.sort_unstable();
        directories.dedup();
        let listed = |name: &'a BStr| Some((name, list(index, &root.join(name.to_path().ok()?), name)));
        Self { index, ahead: directories.into_par_iter().filter_map(listed).collect() }
    }

    /// The listing of the directory at `path`, which the index calls `name`.
    pub(super) fn take(&mut self, path: &Path, name: &BStr) -> io::Result<Listing<'a>> {
        self.ahead.remove(name).unwrap_or_else(|| list(self.index, path, name))
    }
}

/// Whether a file's times, size and inode show that it is as the index has it.
pub(super) fn is_untouched(index: &State, entry: &Entry, now: &Stat) -> bool {
    // A file written in the same second as the index may have changed again without its times showing it.
    entry.stage() == Stage::Unconflicted
        && !entry.stat.is_racy(index.timestamp(), <_>::default())
        && now.matches(&entry.stat, stat::Options { use_nsec: true, ..<_>::default() })
}

fn list<'a>(index: &'a State, path: &Path, name: &BStr) -> io::Result<Listing<'a>> {
    let prefix = child(name, b"");
    let tracked = index.prefixed_entries(prefix.as_ref()).unwrap_or_default();
    let mut listing = Listing::default();
    for found in fs::read_dir(path)?.take(MAX_ENTRIES + 1) {
        let found = found?;
        let (base, kind) = (found.file_name(), found.file_type()?);
        let order = |entry: &Entry| entry.path(index).get(prefix.len()..).cmp(&Some(base.as_encoded_bytes()));
        let entry = tracked.binary_search_by(order).ok().and_then(|at| tracked.get(at)).filter(|_| kind.is_file());
        match entry.filter(|entry| platform::listed_stat(&found).is_some_and(|now| is_untouched(index, entry, &now))) {
            Some(entry) => listing.untouched.push(entry),
            None => listing.others.push((base, kind)),
        }
    }
    Ok(listing)
}

fn parent(name: &BStr) -> &BStr {
    name.rsplit_once_str("/").map_or(&[][..], |(parent, _)| parent).as_bstr()
}
