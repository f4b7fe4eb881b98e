use std::path::{Path, PathBuf};
use std::{fs, io};

use automode_core::{Digest, Timestamp};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{At, if_present};
use crate::line::refuse_newer;
use crate::{Error, FORMAT_VERSION, Journal, private};

/// A state directory: the sessions' journals, approvals, and small documents such as the chosen mode.
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
}

/// A stored session.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct SessionFile {
    /// The name that it was opened under, or a hash of a name that no file can have.
    pub name: String,
    /// Its journal, for a [`Reader`](crate::Reader).
    pub path: PathBuf,
    /// When it was last added to.
    pub modified: Timestamp,
}

#[derive(Deserialize, Serialize)]
struct Document<T> {
    v: u32,
    value: T,
}

impl Store {
    /// A store in `root`, which is made when something is first written.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The state directory.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Opens a session's journal, waiting for any other process that has it open.
    pub fn open<B>(&self, session: &str) -> Result<Journal<B>, Error>
    where
        B: Clone + Default + DeserializeOwned + PartialEq + Send + Serialize,
    {
        let is_plain = session.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        let name =
            if is_plain && (1..=120).contains(&session.len()) { session } else { &Digest::of(session).to_string() };
        Journal::open(self.root.join("sessions").join(format!("{name}.jsonl")))
    }

    /// The stored sessions, the latest first.
    pub fn sessions(&self) -> Result<Vec<SessionFile>, Error> {
        let journals = self.files_in("sessions")?.into_iter().filter_map(|(path, modified)| {
            let name = path.file_name()?.to_str()?.strip_suffix(".jsonl")?.to_owned();
            Some(SessionFile { name, path, modified })
        });
        let mut sessions: Vec<_> = journals.collect();
        sessions.sort_by(|a, b| (b.modified, &b.name).cmp(&(a.modified, &a.name)));
        Ok(sessions)
    }

    /// Deletes the journals, snapshots and approvals that were last written before `cutoff`.
    pub fn prune(&self, cutoff: Timestamp) -> Result<(), Error> {
        for (path, modified) in [self.files_in("sessions")?, self.files_in("approvals")?].concat() {
            if modified < cutoff {
                if_present(fs::remove_file(&path)).at(&path)?;
            }
        }
        Ok(())
    }

    /// Reads the document called `name`, if there is one.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        let path = self.document(name);
        let Some(text) = if_present(fs::read(&path)).at(&path)? else { return Ok(None) };
        refuse_newer(&text, &path)?;
        let document: Document<T> = serde_json::from_slice(&text).map_err(|cause| Error::Damaged { path, cause })?;
        Ok(Some(document.value))
    }

    /// Replaces the document called `name`.
    pub fn write<T: Serialize>(&self, name: &str, value: &T) -> Result<(), Error> {
        let path = self.document(name);
        let text = serde_json::to_vec(&Document { v: FORMAT_VERSION, value }).map_err(io::Error::from);
        text.and_then(|text| private::replace(&path, &text)).at(&path)
    }

    /// Changes the document called `name` under a lock, starting from the default if there is none.
    pub fn update<T, R>(&self, name: &str, change: impl FnOnce(&mut T) -> R) -> Result<R, Error>
    where
        T: Clone + Default + DeserializeOwned + PartialEq + Serialize,
    {
        let lock_path = self.root.join("lock");
        let lock = private::open(&lock_path, fs::File::options().write(true)).at(&lock_path)?;
        lock.lock().at(&lock_path)?;
        let before: T = self.read(name)?.unwrap_or_default();
        let mut after = before.clone();
        let result = change(&mut after);
        if after != before {
            self.write(name, &after)?;
        }
        Ok(result)
    }

    pub(crate) fn document(&self, name: &str) -> PathBuf {
        self.root.join(format!("{name}.json"))
    }

    fn files_in(&self, directory: &str) -> Result<Vec<(PathBuf, Timestamp)>, Error> {
        let directory = self.root.join(directory);
        let entries = if_present(fs::read_dir(&directory)).at(&directory)?.into_iter().flatten().flatten();
        Ok(entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?.modified().ok()?.into()))).collect())
    }
}
