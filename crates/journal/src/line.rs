//! The lines of a journal.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use automode_core::Event;
use bstr::ByteSlice;
use rayon::prelude::*;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::error::At;
use crate::{Error, FORMAT_VERSION};

/// How much of a journal is held in memory at once.
const BATCH_BYTES: u64 = 256 << 10;
/// From this size on, a batch is parsed on several threads.
const SHARED_BYTES: usize = 128 << 10;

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

/// Passes each whole line from `offset` on to `take`, with the events to `keep`. A line that a crash cut short is
/// skipped.
pub(crate) fn read_from<B: DeserializeOwned + Send>(
    mut file: &File,
    path: &Path,
    mut offset: u64,
    keep: fn(&Event) -> bool,
    mut take: impl FnMut(Line<'static, B>),
) -> Result<Progress, Error> {
    file.seek(SeekFrom::Start(offset)).at(path)?;
    let (mut reader, mut batch) = (BufReader::new(file), Vec::new());
    loop {
        batch.clear();
        let is_full = reader.by_ref().take(BATCH_BYTES).read_to_end(&mut batch).at(path)? as u64 == BATCH_BYTES;
        if is_full {
            reader.read_until(b'\n', &mut batch).at(path)?;
        }
        let texts: Vec<_> = batch.lines_with_terminator().take_while(|text| text.ends_with(b"\n")).collect();
        let parsed = |text: &&[u8]| parse(text, path, keep);
        let lines: Result<Vec<_>, _> = match batch.len() < SHARED_BYTES {
            true => texts.iter().map(parsed).collect(),
            false => texts.par_iter().map(parsed).collect(),
        };
        lines?.into_iter().flatten().for_each(&mut take);
        let whole: usize = texts.iter().map(|text| text.len()).sum();
        offset += whole as u64;
        if !is_full || whole < batch.len() {
            return Ok(Progress { offset, is_torn: whole < batch.len() });
        }
    }
}

/// `None` if the line is damaged.
fn parse<B: DeserializeOwned>(
    text: &[u8],
    path: &Path,
    keep: fn(&Event) -> bool,
) -> Result<Option<Line<'static, B>>, Error> {
    let line = str::from_utf8(text).ok().and_then(|text| serde_json::from_str::<Line<'_, B>>(text).ok());
    let Some(mut line) = line.filter(|line| line.v <= FORMAT_VERSION) else {
        refuse_newer(text, path)?;
        tracing::warn!(path = %path.display(), "skipping a damaged journal line");
        return Ok(None);
    };
    line.events.to_mut().retain(keep);
    Ok(Some(line))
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
        self.offset = read_from(&file, &self.path, self.offset, |_| true, take)?.offset;
        Ok(events)
    }
}
