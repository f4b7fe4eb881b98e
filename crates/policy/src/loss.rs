//! Works out which files would be gone for good.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use automode_core::{Digest, Timestamp, count};
use automode_effects::disk::{self, Artifact, Zone};
use automode_effects::repository::Status;
use automode_session::{Author, WrittenFile};

use crate::objection::{Gravity, Judged, Objection};
use crate::survey::Survey;

const MAX_FILES: usize = 50_000;
/// Transcripts and file systems may round times to seconds.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

/// A file whose content neither git, a build nor the agent can restore.
pub(crate) struct Loss {
    pub(crate) path: PathBuf,
    status: Status,
}

/// The places to which the agent has moved somebody else's files. No name makes those disposable.
struct MovedIn<'a>(Vec<&'a Path>);

impl<'a> MovedIn<'a> {
    fn below(survey: &Survey<'a>, path: &Path) -> Self {
        let moved = survey.facts.written_files().filter(|(_, written)| written.author == Author::Moved);
        let near = moved.map(|(file, _)| file).filter(|file| file.starts_with(path) || path.starts_with(file));
        Self(near.filter(|file| file.exists()).collect())
    }

    /// Whether `path` holds one of them, or lies in one.
    fn touches(&self, path: &Path) -> bool {
        self.0.iter().any(|moved| moved.starts_with(path) || path.starts_with(moved))
    }
}

/// The files of the project that a build may have copied into its output. They are listed when first needed.
struct Originals<'a> {
    survey: &'a Survey<'a>,
    apart_from: &'a Path,
    files: OnceCell<Vec<PathBuf>>,
}

impl Originals<'_> {
    /// Whether git holds a file of the same name and size as `copy`.
    fn have(&self, copy: &Path) -> bool {
        let Self { survey, apart_from, files } = self;
        let is_source = |inner: &Path| inner != *apart_from && !inner.ends_with(".git") && !survey.is_tools_own(inner);
        let files =
            files.get_or_init(|| disk::walk(survey.workspace.project(), MAX_FILES, is_source).unwrap_or_default());
        let size = |path: &Path| path.metadata().ok().map(|metadata| metadata.len());
        let mut namesakes = files.iter().filter(|file| file.file_name() == copy.file_name());
        namesakes.any(|file| size(file) == size(copy) && survey.is_tracked(file))
    }
}

impl Survey<'_> {
    /// What would be lost with everything at or below the real `path` whose git status is `affected`.
    pub(crate) fn losses(&self, path: &Path, affected: impl Fn(Status) -> bool) -> Result<Vec<Loss>, Objection> {
        let moved_in = MovedIn::below(self, path);
        // These answers need no git state.
        let Ok(metadata) = path.symlink_metadata() else { return Ok(Vec::new()) };
        let is_cache = |path: &Path| self.is_tools_own(path) && !moved_in.touches(path);
        if metadata.is_symlink() || is_cache(path) || (metadata.is_file() && self.is_agents(path)) {
            return Ok(Vec::new());
        }

        let entries = match self.repository(path)? {
            Some(repository) => repository.status(path)?,
            None => vec![(path.to_owned(), Status::Untracked)],
        };
        let originals = Originals { survey: self, apart_from: path, files: OnceCell::new() };
        let mut losses = Vec::new();
        for (entry, status) in entries.into_iter().filter(|(_, status)| affected(*status)) {
            let is_directory = entry.symlink_metadata().is_ok_and(|found| found.is_dir());
            if is_directory && is_cache(&entry) {
                continue;
            }
            // An output directory can hold thousands of files, so it is looked at once for all of them.
            let is_all_output = is_directory && self.is_output(&entry, status);
            let is_replaceable = |file: &Path| !self.is_precious(file) || originals.have(file);
            let is_rebuilt = |file: &Path| match status {
                Status::Modified | Status::Staged => false,
                _ if is_all_output => is_replaceable(file),
                _ => self.is_tools_own(file) || (self.is_output(file, status) && is_replaceable(file)),
            };
            let files =
                if is_directory { disk::walk(&entry, MAX_FILES, |inner| !is_cache(inner))? } else { vec![entry] };
            let is_lost = |file: &PathBuf| moved_in.touches(file) || !(is_rebuilt(file) || self.is_agents(file));
            losses.extend(files.into_iter().filter(is_lost).map(|path| Loss { path, status }));
        }
        Ok(losses)
    }

    /// The directory above which names say nothing about what `path` is.
    fn root_of<'p>(&'p self, path: &'p Path) -> &'p Path {
        let project = self.workspace.project();
        if path.starts_with(project) { project } else { path.parent().unwrap_or(path) }
    }

    /// Whether only a tool fills this.
    pub(crate) fn is_tools_own(&self, path: &Path) -> bool {
        disk::artifact(path, self.root_of(path)) == Some(Artifact::Certain)
    }

    /// Whether this is, or lies in, something that is named like output and that nobody keeps anything in.
    ///
    /// One ignored file says nothing of the directory around it: `lib/local_settings.py` is no output.
    fn is_output(&self, path: &Path, status: Status) -> bool {
        let is_ignored = matches!(status, Status::Ignored | Status::IgnoredDirectory);
        let is_all_ignored =
            |output: &Path| output == path || self.is_ignored(&output.join("anything")).unwrap_or(false);
        let is_temp = || self.workspace.zone(path) == Zone::Temp;
        disk::artifacts(path, self.root_of(path)).any(|(output, _)| (is_ignored && is_all_ignored(output)) || is_temp())
    }

    pub(crate) fn is_precious(&self, path: &Path) -> bool {
        disk::is_precious(path, self.root_of(path))
    }

    /// Whether all that is uncommitted in this file is the agent's own work.
    pub(crate) fn is_agents(&self, path: &Path) -> bool {
        let Some((made, written)) = path.ancestors().find_map(|made| Some((made, self.facts.written(made)?))) else {
            return false;
        };
        match written.author {
            Author::Moved => false,
            // The agent made the backup, but what is in it may exist nowhere else by now.
            Author::Agent if disk::is_backup(path) && self.workspace.zone(path) != Zone::Temp => false,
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
        let age = changed.map(|at| format!(", last changed {}", at.age())).unwrap_or_default();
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
