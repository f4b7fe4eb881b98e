//! Works out which files would be gone for good.

use std::path::{Path, PathBuf};
use std::time::Duration;

use automode_core::{Digest, Timestamp};
use automode_effects::disk::{self, Artifact, Zone};
use automode_effects::repository::Status;
use automode_session::{Author, WrittenFile};

use crate::objection::{Gravity, Judged, Objection, count};
use crate::survey::Survey;

const MAX_FILES: usize = 50_000;
/// Transcripts and file systems may round times to seconds.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

/// A file whose content neither git, a build nor the agent can restore.
pub(crate) struct Loss {
    pub(crate) path: PathBuf,
    status: Status,
}

impl Survey<'_> {
    /// What would be lost with everything at or below the real `path` whose git status is `affected`.
    pub(crate) fn losses(&self, path: &Path, affected: impl Fn(Status) -> bool) -> Result<Vec<Loss>, Objection> {
        let moved_in = self
            .facts
            .written_files()
            .filter(|(file, written)| written.author == Author::Moved && file.starts_with(path) && file.exists());
        let moved_in: Vec<_> = moved_in.map(|(file, _)| file).collect();
        // These answers need no git state.
        let Ok(metadata) = path.symlink_metadata() else { return Ok(Vec::new()) };
        if metadata.is_symlink() || (moved_in.is_empty() && self.artifact(path) == Some(Artifact::Certain)) {
            return Ok(Vec::new());
        }
        if metadata.is_file() && self.is_agents(path) {
            return Ok(Vec::new());
        }

        let entries = match self.repository(path)? {
            Some(repository) => repository.status(path)?,
            None => vec![(path.to_owned(), Status::Untracked)],
        };
        let mut losses = Vec::new();
        for (entry, status) in entries.into_iter().filter(|(_, status)| affected(*status)) {
            let is_moved = |file: &Path| moved_in.iter().any(|moved| file.starts_with(moved));
            let holds_moved = |directory: &Path| moved_in.iter().any(|moved| moved.starts_with(directory));
            let is_made_by_tool = |file: &Path| self.artifact(file) == Some(Artifact::Certain) && !is_moved(file);
            let files = if entry.symlink_metadata().is_ok_and(|found| found.is_dir()) {
                if is_made_by_tool(&entry) && !holds_moved(&entry) {
                    continue;
                }
                disk::walk(&entry, MAX_FILES, |directory| !is_made_by_tool(directory) || holds_moved(directory))?
            } else {
                vec![entry.clone()]
            };
            let is_ignored = matches!(status, Status::Ignored | Status::IgnoredDirectory);
            let is_output = |file: &Path| {
                let may_be_output = is_ignored || self.workspace.zone(file) == Zone::Temp;
                match self.artifact(file) {
                    Some(Artifact::Certain) => !matches!(status, Status::Modified | Status::Staged),
                    Some(Artifact::Likely) => may_be_output && !disk::is_precious(file),
                    None => false,
                }
            };
            // An output directory can hold thousands of files, so its own name is looked at once.
            let is_in_output = is_ignored && entry.is_dir() && self.artifact(&entry).is_some();
            let is_rebuilt = |file: &Path| if is_in_output { !disk::is_precious(file) } else { is_output(file) };
            let lost = files.into_iter().filter(|file| is_moved(file) || !(is_rebuilt(file) || self.is_agents(file)));
            losses.extend(lost.map(|path| Loss { path, status }));
        }
        Ok(losses)
    }

    fn artifact(&self, path: &Path) -> Option<Artifact> {
        let root = Some(self.workspace.project()).filter(|project| path.starts_with(project));
        disk::artifact(path, root.or_else(|| path.parent())?)
    }

    /// Whether all that is uncommitted in this file is the agent's own work.
    pub(crate) fn is_agents(&self, path: &Path) -> bool {
        let Some((made, written)) = path.ancestors().find_map(|made| Some((made, self.facts.written(made)?))) else {
            return false;
        };
        match written.author {
            Author::Moved => false,
            Author::Agent if made == path => is_intact(path, written),
            // In a temp directory of the agent's own, whatever appears is the output of what it runs.
            Author::Agent => self.workspace.zone(made) == Zone::Temp || is_no_newer(path, written.at),
            Author::Shared => {
                let is_from_commit = |content| written.versions.contains(&Digest::of(content));
                made == path && is_intact(path, written) && self.committed(path).is_some_and(is_from_commit)
            }
        }
    }

    /// Objects if there are `losses`. `verb` is what the call does to them, such as `deletes`.
    pub(crate) fn object_to(&self, verb: &str, losses: &[Loss]) -> Judged {
        const NAMED: usize = 3;
        const REMEMBERED: usize = 20;
        let Some(first) = losses.first() else { return Ok(()) };
        let mut names: Vec<_> = losses.iter().take(NAMED).map(|loss| self.workspace.show(&loss.path)).collect();
        if losses.len() > NAMED {
            names.push("…".to_owned());
        }
        let state = match first.status {
            Status::Modified | Status::Staged => "uncommitted changes",
            Status::Untracked => "untracked",
            Status::Ignored | Status::IgnoredDirectory => "ignored by git, but not build output",
            Status::Nested => "in another repository",
        };
        let changed = losses.iter().take(1000).filter_map(|loss| modified(&loss.path)).max();
        let age = changed.map(|at| format!(", last changed {}", ago(Timestamp::now().since(at)))).unwrap_or_default();
        let objection =
            Gravity::Risk.because(format!("{verb} {} that git cannot restore", count(losses.len(), "file")));
        let targets = losses.iter().take(REMEMBERED).map(|loss| loss.path.display().to_string()).collect();
        Err(Objection { targets, ..objection.noting(format!("{}: {state}{age}", names.join(", "))) })
    }
}

/// Whether nobody has changed a file since the agent wrote it.
pub(crate) fn is_intact(path: &Path, written: &WrittenFile) -> bool {
    match &written.content {
        Some(content) => disk::read_text(path).is_ok_and(|text| Digest::ignoring_layout(&text) == *content),
        None => is_no_newer(path, written.at),
    }
}

pub(crate) fn is_no_newer(path: &Path, than: Timestamp) -> bool {
    modified(path).is_some_and(|modified| modified <= than.after(CLOCK_SLACK))
}

fn modified(path: &Path) -> Option<Timestamp> {
    Some(path.symlink_metadata().ok()?.modified().ok()?.into())
}

fn ago(age: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units.iter().find(|(seconds, _)| age.as_secs() >= *seconds) {
        Some((seconds, unit)) => format!("{} ago", count((age.as_secs() / seconds) as usize, unit)),
        None => "just now".to_owned(),
    }
}
