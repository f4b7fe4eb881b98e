//! The lines of a journal.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use automode_core::Event;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::error::At;
use crate::{Error, FORMAT_VERSION};

/// All that one process added. It is one line, so a crash loses the events and the bookmark together.
#[derive(Deserialize, Serialize)]
pub(crate) struct Line<'a, B> {
    pub(crate) v: u32,
    pub(crate) events: Cow<'a, [Event]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bookmark: Option<B>,
}

/// The one field that every version of every format has.
#[derive(Deserialize)]
struct Versioned {
    v: u32,
}

/// Tells a text that a later release wrote from one that is damaged.
pub(crate) fn refuse_newer(text: &[u8], path: &Path) -> Result<(), Error> {
    match serde_json::from_slice(text) {
        Ok(Versioned { v }) if v > FORMAT_VERSION => Err(Error::Newer { path: path.to_owned(), version: v }),
        _ => Ok(()),
    }
}

/// How far a journal has been read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    /// The end of the last whole line.
    pub(crate) offset: u64,
    /// Whether a line without an end follows it.
    pub(crate) is_torn: bool,
}

/// Passes each whole line from `offset` on to `take`, skipping those that a crash cut short.
pub(crate) fn read_from<B: DeserializeOwned>(
    mut file: &File,
    path: &Path,
    mut offset: u64,
    mut take: impl FnMut(Line<'static, B>),
) -> Result<Progress, Error> {
    file.seek(SeekFrom::Start(offset)).at(path)?;
    let (mut reader, mut text) = (BufReader::new(file), Vec::new());
    loop {
        text.clear();
        let length = reader.read_until(b'\n', &mut text).at(path)?;
        if !text.ends_with(b"\n") {
            return Ok(Progress { offset, is_torn: length > 0 });
        }
        match serde_json::from_slice::<Line<'_, B>>(&text) {
            Ok(line) if line.v <= FORMAT_VERSION => take(line),
            _ => {
                refuse_newer(&text, path)?;
                tracing::warn!(path = %path.display(), offset, "skipping a damaged journal line");
            }
        }
        offset += length as u64;
    }
}

/// Reads a journal without locking it, and can go on from where it stopped.
#[derive(Debug)]
pub struct Reader {
    path: PathBuf,
    offset: u64,
}

impl Reader {
    /// A reader at the start of the journal in this file.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), offset: 0 }
    }

    /// The events that were added since the last call.
    pub fn read(&mut self) -> Result<Vec<Event>, Error> {
        let file = File::open(&self.path).at(&self.path)?;
        let mut events = Vec::new();
        let take = |line: Line<'_, IgnoredAny>| events.extend(line.events.into_owned());
        self.offset = read_from(&file, &self.path, self.offset, take)?.offset;
        Ok(events)
    }
}
