use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use automode_core::{Anchors, Target, Timestamp};
use automode_effects::disk::Zone;
use automode_effects::repository::{self, Repository, RepositoryError};
use automode_effects::{Analyser, Workspace};
use automode_session::Facts;

use crate::Settings;
use crate::loss::is_no_newer;

/// The repositories that have been opened.
pub(crate) type Repositories = Rc<RefCell<Vec<Rc<Repository>>>>;

/// What one call is judged against. It lives for that call alone, so what it has read of the disk cannot go stale.
pub(crate) struct Survey<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) analyser: &'a Analyser,
    pub(crate) settings: &'a Settings,
    pub(crate) facts: &'a Facts,
    pub(crate) repositories: Repositories,
}

impl Survey<'_> {
    /// The repository that holds `path`, if any.
    pub(crate) fn repository(&self, path: &Path) -> Result<Option<Rc<Repository>>, RepositoryError> {
        let Some(root) = repository::find_root(path) else { return Ok(None) };
        let mut open = self.repositories.borrow_mut();
        if let Some(repository) = open.iter().find(|repository| repository.root() == root) {
            return Ok(Some(Rc::clone(repository)));
        }
        let repository = Rc::new(Repository::open_with_home(&root, Some(self.workspace.home()))?);
        open.push(Rc::clone(&repository));
        Ok(Some(repository))
    }

    /// A file's content at `HEAD`.
    pub(crate) fn committed(&self, path: &Path) -> Option<Vec<u8>> {
        self.repository(path).ok()??.committed(path).ok()?
    }

    /// A file's text at `HEAD`. Empty if it has none there.
    pub(crate) fn committed_text(&self, path: &Path) -> String {
        self.committed(path).and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default()
    }

    pub(crate) fn is_tracked(&self, path: &Path) -> bool {
        matches!(self.repository(path), Ok(Some(repository)) if repository.is_tracked(path).unwrap_or(false))
    }

    /// Whether git would leave this file out of a commit of everything.
    pub(crate) fn is_ignored(&self, path: &Path) -> Result<bool, RepositoryError> {
        let Some(repository) = self.repository(path)? else { return Ok(false) };
        Ok(repository.is_ignored(path, false)? && !repository.is_tracked(path)?)
    }

    /// Whether the agent has written to this file, or may have done so too long ago to be remembered.
    pub(crate) fn may_have_written(&self, path: &Path) -> bool {
        let is_as_new = |since: Timestamp| !is_no_newer(path, since.before(Duration::from_secs(60)));
        self.facts.written(path).is_some() || self.facts.forgotten_since().is_some_and(is_as_new)
    }

    pub(crate) fn is_in_project(&self, path: &Path) -> bool {
        self.workspace.zone(path) == Zone::Project
    }

    pub(crate) fn anchors(&self) -> Anchors<'_> {
        Anchors { project: self.workspace.project(), home: self.workspace.home() }
    }

    /// A target for a person to read.
    pub(crate) fn show(&self, target: &Target) -> String {
        match target {
            Target::Path(place) if place.given == self.workspace.home() => "the home directory".to_owned(),
            Target::Within(place) if place.real == self.workspace.home() => "files in the home directory".to_owned(),
            Target::Path(place) if place.given == self.workspace.project() => "the project's directory".to_owned(),
            Target::Within(place) if place.real == self.workspace.project() => "files in the project".to_owned(),
            Target::Path(place) if place.given == place.real => self.workspace.show(&place.real),
            Target::Path(place) => {
                format!("{} (really {})", self.workspace.show(&place.given), self.workspace.show(&place.real))
            }
            Target::Within(place) => format!("files in {}", self.workspace.show(&place.real)),
            other => other.to_string(),
        }
    }
}
