use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use automode_core::Event;
use automode_session::Session;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::error::At;
use crate::line::{self, Line};
use crate::snapshot::Snapshot;
use crate::{Error, FORMAT_VERSION, private};

/// Replaying this many bytes of a journal costs less than writing the smallest snapshot.
const MIN_REPLAY: u64 = 3000;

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
    /// The length of the journal at which a new snapshot is worth its writing.
    snapshot_due: u64,
    is_torn: bool,
}

impl<B: Clone + Default + DeserializeOwned + PartialEq + Send + Serialize> Journal<B> {
    pub(crate) fn open(path: PathBuf) -> Result<Self, Error> {
        let file = private::open(&path, File::options().read(true).append(true)).at(&path)?;
        file.lock().at(&path)?;
        let length = file.metadata().at(&path)?.len();

        let (Snapshot { offset, mut bookmark, facts, .. }, snapshot_size) = Snapshot::read(&path, length)?;
        let mut facts = facts.into_owned();
        let progress = line::read_from(
            &file,
            &path,
            offset,
            |_| true,
            |line: Line<'_, B>| {
                line.events.iter().for_each(|event| facts.apply(event));
                if let Some(later) = line.bookmark {
                    bookmark = later;
                }
            },
        )?;
        Ok(Self {
            session: Session::resume(facts),
            stored_bookmark: bookmark.clone(),
            bookmark,
            file,
            path,
            length,
            snapshot_due: offset + (snapshot_size / 8).max(MIN_REPLAY),
            is_torn: progress.is_torn,
        })
    }

    /// Whether the last write to this journal was cut short, by a crash or a full disk. That write is left out.
    pub fn was_torn(&self) -> bool {
        self.is_torn
    }

    /// The session so far, as the classifier needs it: the events that are not [bookkeeping](Event::is_bookkeeping),
    /// committed or not. A [`Reader`](crate::Reader) gives them all.
    pub fn history(&self) -> Result<Vec<Event>, Error> {
        let mut events = Vec::new();
        let take = |line: Line<'_, IgnoredAny>| events.extend(line.events.into_owned());
        let is_needed = |event: &Event| !event.is_bookkeeping();
        line::read_from(&self.file, &self.path, 0, is_needed, take)?;
        events.extend(self.session.events().iter().filter(|event| is_needed(event)).cloned());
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
        if offset >= self.snapshot_due
            && let Err(error) = Snapshot::write(&self.path, offset, &self.bookmark, self.session.facts())
        {
            tracing::warn!(%error, "cannot write the journal's snapshot");
        }
        Ok(())
    }
}
