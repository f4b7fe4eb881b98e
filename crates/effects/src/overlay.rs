//! The disk as the earlier parts of a call have left it.

use std::path::Path;

use automode_core::{Effect, Place};

use crate::disk::{self, Unreadable};

/// What is at a path.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Entry {
    Missing,
    File,
    Directory,
    /// An earlier part of the call may have changed it.
    Uncertain,
}

#[derive(Debug, Default)]
pub(crate) struct Overlay {}

impl Overlay {
    pub(crate) fn apply(&mut self, _effect: &Effect) {}

    pub(crate) fn locate(&self, path: &Path, follow: bool) -> Place {
        disk::locate(path, follow)
    }

    pub(crate) fn read_text(&self, path: &Path) -> Result<String, Unreadable> {
        disk::read_text(path)
    }

    pub(crate) fn entry(&self, path: &Path) -> Entry {
        path.metadata().map_or(Entry::Missing, |found| if found.is_dir() { Entry::Directory } else { Entry::File })
    }
}
