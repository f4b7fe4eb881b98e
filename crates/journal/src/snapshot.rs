//! The fold of a journal up to some line, kept beside it so that a hook need not read the whole journal.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use automode_session::Facts;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{At, if_present};
use crate::{Error, private};

const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// It is written over its predecessor, under the journal's lock, because replacing a file makes some file systems wait
/// for the disk. The offset stands at both ends, so a write that was cut short shows.
#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Snapshot<'a, B> {
    pub(crate) offset: u64,
    /// What a fold holds changes between releases, so a snapshot serves only the one that wrote it.
    release: Cow<'a, str>,
    pub(crate) bookmark: B,
    pub(crate) facts: Cow<'a, Facts>,
    offset_again: u64,
}

impl<B: Default + DeserializeOwned> Snapshot<'_, B> {
    /// The snapshot of a journal of this `length`, with its size. If there is none to use, that of an empty journal.
    pub(crate) fn read(journal: &Path, length: u64) -> Result<(Self, u64), Error> {
        let path = beside(journal);
        let Some(text) = if_present(fs::read(&path)).at(&path)? else { return Ok(Default::default()) };
        let snapshot = str::from_utf8(&text).ok().and_then(|text| serde_json::from_str::<Self>(text).ok());
        match snapshot
            .filter(|found| found.release == RELEASE && found.offset == found.offset_again && found.offset <= length)
        {
            Some(snapshot) => Ok((snapshot, text.len() as u64)),
            // Left in place, it could look right again once the journal had grown past its offset.
            None => if_present(fs::remove_file(&path)).at(&path).map(|_| Default::default()),
        }
    }
}

impl<'a, B: Serialize> Snapshot<'a, &'a B> {
    pub(crate) fn write(journal: &Path, offset: u64, bookmark: &'a B, facts: &'a Facts) -> io::Result<()> {
        let snapshot =
            Self { offset, release: RELEASE.into(), bookmark, facts: Cow::Borrowed(facts), offset_again: offset };
        let mut text = serde_json::to_vec(&snapshot)?;
        let mut file = private::open(&beside(journal), fs::File::options().write(true))?;
        // Spaces blot out the end of a longer predecessor.
        text.resize(text.len().max(file.metadata()?.len().try_into().unwrap_or_default()), b' ');
        file.write_all(&text)
    }
}

fn beside(journal: &Path) -> PathBuf {
    journal.with_extension("index")
}
