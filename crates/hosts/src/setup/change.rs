use std::cmp::Reverse;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, files, platform};

/// What installing or uninstalling would do.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Plan {
    /// The changes. None if all is as it should be.
    pub changes: Vec<Change>,
    /// The steps that were left out because they loosen one of the host's settings.
    pub loosening: Vec<&'static str>,
    pub(super) receipt: Option<Change>,
    /// Directories to remove if they end up empty.
    pub(super) directories: Vec<PathBuf>,
}

/// A change to one file.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Change {
    /// The file. If it is a link, its target is changed.
    pub path: PathBuf,
    /// What the change is for.
    pub purpose: &'static str,
    /// Its text now. `None` if it does not exist.
    pub old: Option<String>,
    /// Its text afterwards. `None` if it is removed.
    pub new: Option<String>,
}

/// Who may read a new file.
#[derive(Clone, Copy, Eq, PartialEq)]
enum Readers {
    Owner,
    Everyone,
}

impl Plan {
    /// Makes the changes, each atomically. Nothing is written if a file has changed since the plan was made.
    pub fn apply(&self) -> Result<(), Error> {
        self.changes.iter().chain(&self.receipt).try_for_each(Change::check)?;
        // The receipt comes first and goes last, so that a run that is cut short can still be undone.
        let (written, removed): (Vec<_>, Vec<_>) = self.receipt.iter().partition(|receipt| receipt.new.is_some());
        // It holds copies of settings files, and they can hold keys.
        written.into_iter().try_for_each(Change::apply)?;
        self.changes.iter().chain(removed).try_for_each(|change| change.write(Readers::Everyone))?;
        let mut directories: Vec<_> = self.directories.iter().collect();
        directories.sort_by_key(|&directory| Reverse(directory));
        for directory in directories {
            // One that has been put to other uses is not empty, and stays.
            let _ = fs::remove_dir(directory);
        }
        Ok(())
    }
}

impl Change {
    /// A change that gives `path` the text that `edit` makes of its present one.
    pub fn new(
        path: &Path,
        purpose: &'static str,
        edit: impl FnOnce(&str) -> Result<String, String>,
    ) -> Result<Self, Error> {
        let old = read(path)?;
        let new = super::edit::in_own_style(old.as_deref().unwrap_or_default(), edit);
        Ok(Self { path: path.into(), purpose, old, new: Some(new.map_err(|problem| Error::content(path, problem))?) })
    }

    /// Makes the change atomically. A file keeps its permissions; a new one is its owner's alone.
    pub fn apply(&self) -> Result<(), Error> {
        self.write(Readers::Owner)
    }

    fn write(&self, readers: Readers) -> Result<(), Error> {
        self.check()?;
        let path = soft_canonicalize::soft_canonicalize(&self.path).map_err(Error::io(&self.path))?;
        let done = match &self.new {
            Some(text) => replace(&path, text, readers),
            None => fs::remove_file(&path),
        };
        done.map_err(Error::io(&self.path))
    }

    fn check(&self) -> Result<(), Error> {
        if read(&self.path)? == self.old {
            return Ok(());
        }
        Err(Error::content(&self.path, "changed while automode was at work; run the command again"))
    }
}

/// The exact text of a file that need not exist.
pub(super) fn read(path: &Path) -> Result<Option<String>, Error> {
    files::read(path)?.map(String::from_utf8).transpose().map_err(|_| Error::content(path, "not UTF-8 text"))
}

fn replace(path: &Path, text: &str, readers: Readers) -> io::Result<()> {
    let directory = path.parent().unwrap_or(path);
    fs::create_dir_all(directory)?;
    let mut file = tempfile::NamedTempFile::new_in(directory)?;
    file.write_all(text.as_bytes())?;
    match fs::metadata(path) {
        Ok(old) => {
            platform::keep_owner(file.as_file(), &old);
            file.as_file().set_permissions(old.permissions())?;
        }
        Err(_) if readers == Readers::Everyone => platform::let_others_read(file.as_file())?,
        Err(_) => {}
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
