//! An approval is a file of its own, outside any session: a headless run has ended by the time its user approves.

use std::fs;

use automode_core::{Digest, Timestamp};

use crate::error::{At, if_present};
use crate::{Error, Store};

impl Store {
    /// Lets the call with this seal through once, up to `until`.
    pub fn approve(&self, seal: &Digest, until: Timestamp) -> Result<(), Error> {
        self.write(&name(seal), &until)
    }

    /// Uses up the approval for this seal. Of any number of processes that try at once, one succeeds.
    pub fn spend(&self, seal: &Digest, now: Timestamp) -> Result<bool, Error> {
        let Some(until) = self.read::<Timestamp>(&name(seal))? else { return Ok(false) };
        let path = self.document(&name(seal));
        Ok(if_present(fs::remove_file(&path)).at(&path)?.is_some() && now <= until)
    }
}

fn name(seal: &Digest) -> String {
    // A seal may have been read from a journal, and must not be able to name another path.
    format!("approvals/{}", Digest::of(seal.to_string()))
}
