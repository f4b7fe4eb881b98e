//! What `install` notes, so that `uninstall` can restore each file.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::edit::{self, Edit, Step};
use crate::Error;

/// What an installation has done so far.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct Receipt {
    pub(super) files: Vec<Edited>,
    /// The directories that did not exist before.
    pub(super) directories: Vec<PathBuf>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Edited {
    pub(super) path: PathBuf,
    edits: Vec<Edit>,
    /// The file as it would be without automode.
    original: Option<String>,
    installed: String,
}

impl Receipt {
    /// Whether this step was taken before.
    pub(super) fn covers(&self, step: &Step) -> bool {
        self.files.iter().any(|file| file.path == step.path)
    }

    /// Notes that `step` turns its file from `old` into `new`.
    pub(super) fn note(&mut self, step: &Step, old: Option<&str>, new: &str) -> Result<(), Error> {
        let (original, mut edits) = match self.files.extract_if(.., |file| file.path == step.path).next() {
            Some(earlier) => (earlier.undo(old)?, earlier.edits),
            None => (edit::undo(&step.path, old, &step.leftovers(), old)?, Vec::new()),
        };
        edits.retain(|edit| !step.edits.contains(edit));
        edits.extend_from_slice(&step.edits);
        self.files.push(Edited { path: step.path.clone(), edits, original, installed: new.into() });
        Ok(())
    }

    /// Takes `step` as done, with nothing known of the file's earlier text.
    pub(super) fn assume(&mut self, step: Step) {
        let edits = step.leftovers();
        self.files.push(Edited { path: step.path, edits, original: Some(String::new()), installed: String::new() });
    }
}

impl Edited {
    /// The file's `current` text without automode's part.
    pub(super) fn undo(&self, current: Option<&str>) -> Result<Option<String>, Error> {
        if current == Some(&self.installed) {
            return Ok(self.original.clone());
        }
        edit::undo(&self.path, current, &self.edits, self.original.as_deref())
    }
}
