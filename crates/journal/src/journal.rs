use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use automode_core::Event;
use automode_session::{Facts, Session};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{At, if_present};
use crate::line::{self, Line};
use crate::{Error, FORMAT_VERSION, private};

/// A new snapshot is written once this many bytes have been added since the last. Replaying that many costs about as
/// much as the share of a snapshot's writing that each call bears.
const SNAPSHOT_EVERY: u64 = 12 * 1024;

/// One session's journal, locked against every other process until it is committed or dropped.
///
/// `B` is a bookmark of the caller's, such as how far it has read a transcript, stored together with the events.
#[derive(Debug)]
pub struct Journal<B> {
    /// The facts so far. Events pushed onto it are stored by [`commit`](Self::commit).
    pub session: Session,
    /// The bookmark, stored by [`commit`](Self::commit).
    pub bookmark: B,
    stored_bookmark: B,
    file: File,
    path: PathBuf,
    length: u64,
    snapshot_offset: u64,
    is_torn: bool,
}

/// The fold of a journal up to `offset`.
#[derive(Default, Deserialize, Serialize)]
struct Snapshot<'a, B> {
    /// What a fold holds changes between releases, so a snapshot serves only the one that wrote it.
    release: Cow<'a, str>,
    offset: u64,
    bookmark: B,
    facts: Cow<'a, Facts>,
}

const RELEASE: &str = env!("CARGO_PKG_VERSION");

impl<B: Clone + Default + DeserializeOwned + PartialEq + Serialize> Journal<B> {
    pub(crate) fn open(path: PathBuf) -> Result<Self, Error> {
        let file = private::open(&path).at(&path)?;
        file.lock().at(&path)?;
        let length = file.metadata().at(&path)?.len();

        let snapshot_path = path.with_extension("index");
        let stored = fs::read(&snapshot_path).ok();
        let snapshot = stored.as_deref().and_then(|bytes| serde_json::from_slice::<Snapshot<'_, B>>(bytes).ok());
        let snapshot = snapshot.filter(|snapshot| snapshot.release == RELEASE && snapshot.offset <= length);
        if stored.is_some() && snapshot.is_none() {
            // Left in place, it would look right again once the journal had grown past its offset.
            if_present(fs::remove_file(&snapshot_path)).at(&snapshot_path)?;
        }

        let Snapshot { offset, mut bookmark, facts, .. } = snapshot.unwrap_or_default();
        let mut facts = facts.into_owned();
        let progress = line::read_from(&file, &path, offset, |line: Line<'_, B>| {
            line.events.iter().for_each(|event| facts.apply(event));
            if let Some(later) = line.bookmark {
                bookmark = later;
            }
        })?;
        Ok(Self {
            session: Session::resume(facts),
            stored_bookmark: bookmark.clone(),
            bookmark,
            file,
            path,
            length,
            snapshot_offset: offset,
            is_torn: progress.is_torn,
        })
    }

    /// Whether the last write to this journal was cut short, by a crash or a full disk. That write is left out.
    pub fn was_torn(&self) -> bool {
        self.is_torn
    }

    /// Every event of the session, those not yet committed included.
    pub fn history(&self) -> Result<Vec<Event>, Error> {
        let mut events = Vec::new();
        line::read_from(&self.file, &self.path, 0, |line: Line<'_, B>| events.extend(line.events.into_owned()))?;
        events.extend_from_slice(self.session.events());
        Ok(events)
    }

    /// Stores the new events and the bookmark, and releases the lock.
    pub fn commit(mut self) -> Result<(), Error> {
        let bookmark = Some(&self.bookmark).filter(|bookmark| **bookmark != self.stored_bookmark);
        if self.session.events().is_empty() && bookmark.is_none() {
            return Ok(());
        }
        // The mark keeps a torn line unreadable even if all that it lacked was its end.
        let mut text = if self.is_torn { b"!\n".to_vec() } else { Vec::new() };
        let line = Line { v: FORMAT_VERSION, events: self.session.events().into(), bookmark };
        serde_json::to_writer(&mut text, &line).map_err(io::Error::from).at(&self.path)?;
        text.push(b'\n');
        self.file.write_all(&text).at(&self.path)?;

        let offset = self.length + text.len() as u64;
        if offset - self.snapshot_offset >= SNAPSHOT_EVERY
            && let Err(error) = self.write_snapshot(offset)
        {
            tracing::warn!(%error, "cannot write the journal's snapshot");
        }
        Ok(())
    }

    fn write_snapshot(&self, offset: u64) -> io::Result<()> {
        let facts = Cow::Borrowed(self.session.facts());
        let snapshot = Snapshot { release: RELEASE.into(), offset, bookmark: &self.bookmark, facts };
        private::replace(&self.path.with_extension("index"), &serde_json::to_vec(&snapshot)?)
    }
}
