//! A push is routine only by a setting, and only of the working branch.

use std::path::PathBuf;

use automode_core::{Effect, Git, Push};
use automode_effects::disk;
use automode_effects::repository::{Repository, Status};

use super::git::{changes, has_committed};
use crate::objection::{Gravity, Judged, Objection};
use crate::survey::Survey;

impl Survey<'_> {
    pub(super) fn judge_push(&self, push: &Push, repository: &Repository, earlier: &[Effect]) -> Judged {
        let default = repository.push_destination();
        let remote = push.remote.as_deref().or(default.as_ref().map(|(remote, _)| remote.as_str()));
        let branch = repository.branch();
        let pushed = match push.refspec.as_deref() {
            Some("HEAD") => branch.as_deref(),
            Some(refspec) => Some(refspec),
            None => default.as_ref().map(|(_, branch)| branch.as_str()),
        };
        let risk = |why: &str| {
            let (what, to) = (pushed.unwrap_or("commits"), remote.unwrap_or("the remote"));
            Err(Gravity::Risk.because(match what.strip_prefix(':') {
                Some(name) => format!("deletes {name} from {to}"),
                None if push.force => format!("force-pushes {what} to {to}"),
                None => format!("pushes {what} to {to}{why}"),
            }))
        };
        if push.force || !self.settings.routine_push {
            return risk("");
        }
        // The repository is read as it is now, so the call must not first change what is pushed.
        if changes(earlier).any(|git| matches!(git, Git::Checkout | Git::Rewind(_) | Git::Rewrite | Git::DropRef(_))) {
            return risk(" after changing what is checked out");
        }
        let Some(branch) = branch.as_deref().filter(|branch| pushed == Some(branch)) else {
            return risk(", and that is not the working branch");
        };
        if repository.is_default_branch(branch) {
            return risk(", and that is a default branch");
        }
        self.judge_remote("pushes to", repository.root(), remote)?;
        match self.unpushed_secret(repository, has_committed(earlier))? {
            Some(file) => risk(&format!(", with a secret in {}", self.workspace.show(&file))),
            None => Ok(()),
        }
    }

    /// A file with a secret in the commits that a push would send, or in the work tree if the call `commits` first.
    fn unpushed_secret(&self, repository: &Repository, commits: bool) -> Result<Option<PathBuf>, Objection> {
        let committed = repository.unpushed_files()?.into_iter();
        let committed = committed.map(|(file, bytes)| (String::from_utf8_lossy(&bytes).into_owned(), file));
        let changed = if commits { repository.status(repository.root())? } else { Vec::new() };
        let changed = changed
            .into_iter()
            .filter(|(_, status)| matches!(status, Status::Modified | Status::Staged | Status::Untracked))
            .map(|(file, _)| (disk::read_text(&file).unwrap_or_default(), file));
        let known = self.known_secrets();
        let leaks =
            |(text, file): &(String, PathBuf)| disk::is_credential(file) || known.find(text, String::new).is_some();
        Ok(committed.chain(changed).find(leaks).map(|(_, file)| file))
    }
}
