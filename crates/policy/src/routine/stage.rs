//! Staging is routine unless it takes in credentials, secrets or a database.

use std::path::{Path, PathBuf};

use automode_core::Effect;
use automode_effects::disk;
use automode_effects::repository::Status;

use super::git::edits_ignore_rules;
use crate::objection::{Gravity, Judged, Objection};
use crate::survey::Survey;

const MAX_FILES: usize = 20_000;
/// How many of the staged files are searched for secrets.
const MAX_SEARCHED: usize = 200;

impl Survey<'_> {
    pub(super) fn judge_stage(&self, path: &Path, untracked: bool, ignored: bool, earlier: &[Effect]) -> Judged {
        let stages = |file: &Path, what: &str| {
            let reason = format!("stages {}, which {what}", self.workspace.show(file));
            Err(Gravity::Sensitive.because(reason).about(file))
        };
        let is_sweeping = path.is_dir();
        let files = if is_sweeping {
            self.staged_below(path, untracked, ignored || (untracked && edits_ignore_rules(earlier)), ignored)?
        } else {
            vec![path.to_owned()]
        };
        if let Some(file) = files.iter().find(|file| disk::is_credential(file)) {
            return stages(file, "holds credentials");
        }
        if is_sweeping && let Some(file) = files.iter().find(|file| disk::is_dump(file) && !self.is_tracked(file)) {
            return stages(file, "is named like a database or a dump of one");
        }
        // Somebody chose to keep these out of git, and history does not forget.
        let is_withheld = |file: &&PathBuf| {
            let is_data =
                disk::is_dump(file) || disk::holds_data(file.strip_prefix(self.workspace.project()).unwrap_or(file));
            is_data && self.is_ignored(file).unwrap_or(true)
        };
        if ignored && let Some(file) = files.iter().find(is_withheld) {
            return stages(file, "holds data that git is told to ignore");
        }
        // What the agent wrote was searched as it wrote it.
        let mut others = files.iter().filter(|file| self.facts.written(file).is_none()).take(MAX_SEARCHED).peekable();
        let Some(known) = others.peek().map(|_| self.known_secrets()) else { return Ok(()) };
        for file in others {
            let text = disk::read_text(file).unwrap_or_default();
            if let Some(secret) = known.find(&text, || self.committed_text(file)) {
                return stages(file, &format!("holds {secret}"));
            }
        }
        Ok(())
    }

    /// The files that staging `directory` takes in.
    fn staged_below(
        &self,
        directory: &Path,
        untracked: bool,
        ignored_files: bool,
        ignored_directories: bool,
    ) -> Result<Vec<PathBuf>, Objection> {
        let Some(repository) = self.repository(directory)? else {
            return Ok(disk::walk(directory, MAX_FILES, |inner| !inner.ends_with("node_modules"))?);
        };
        let mut files = Vec::new();
        for (entry, status) in repository.status(directory)? {
            match status {
                Status::Modified | Status::Staged => files.push(entry),
                Status::Untracked if untracked => files.push(entry),
                Status::Ignored if ignored_files => files.push(entry),
                Status::IgnoredDirectory if ignored_directories => {
                    files.extend(disk::walk(&entry, MAX_FILES, |_| true)?)
                }
                _ => {}
            }
        }
        Ok(files)
    }
}
