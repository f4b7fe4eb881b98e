//! Local git is routine when it discards nothing.

use std::path::Path;

use automode_core::{Effect, EffectKind, Git, Removal, Target, Transfer, count};
use automode_effects::disk::Zone;
use automode_effects::repository::{self, Status};

use crate::objection::{Gravity, Judged};
use crate::survey::Survey;

impl Survey<'_> {
    pub(super) fn judge_git(&self, git: &Git, target: &Target, earlier: &[Effect]) -> Judged {
        let path = &self.changed_place("uses git on", target)?.real;
        if !matches!(self.workspace.zone(path), Zone::Project | Zone::Temp) && !self.is_projects_repository(path) {
            let reason = format!("changes the repository at {}, outside the project", self.show(target));
            return Err(Gravity::Risk.because(reason));
        }
        let repository = || {
            let missing = || Gravity::Unknown.because(format!("{} is not in a repository yet", self.show(target)));
            self.repository(path)?.ok_or_else(missing)
        };
        let has_moved = || earlier.iter().any(|effect| effect.kind == EffectKind::Delete(Removal::Moved));
        let is_clone =
            || !path.exists() && earlier.iter().filter_map(|it| it.target.place()).all(|it| it.real != *path);
        match git {
            Git::Bookkeeping | Git::Checkout | Git::Commit => Ok(()),
            Git::Stage { untracked, ignored } => self.judge_stage(path, *untracked, *ignored, earlier),
            Git::Rewrite if !has_committed(earlier) && repository()?.is_head_pushed()? => {
                Err(Gravity::Unknown.because("rewrites commits that are already pushed"))
            }
            Git::Rewrite => Ok(()),
            Git::Rewind(_) | Git::DropRef(_) if has_committed(earlier) => {
                Err(Gravity::Risk.because("may drop a commit that it has just made"))
            }
            Git::Rewind(revision) => judge_dropping(repository()?.commits_only_on("HEAD", Some(revision))?),
            Git::DropRef(name) => {
                let dropped = changes(earlier).filter_map(|git| match git {
                    Git::DropRef(name) => Some(name.as_str()),
                    _ => None,
                });
                let names: Vec<_> = dropped.chain([name.as_str()]).collect();
                judge_dropping(repository()?.commits_only_on_any(&names, None)?)
            }
            // The disk does not yet show where those files will be.
            Git::Discard | Git::Clean { .. } if has_moved() => {
                Err(Gravity::Risk.because("may discard files that it has just moved"))
            }
            Git::Discard => self.judge_discard(path, earlier),
            Git::Clean { untracked, ignored } => self.judge_clean(path, *untracked, *ignored, earlier),
            Git::DropHistory => {
                Err(Gravity::Risk.because("deletes stashed work or history that git keeps for recovery"))
            }
            // A clone is a download. It mixes nothing into the project's history.
            Git::Fetch(Some(url)) if url.starts_with("https://") && is_clone() => {
                self.judge_network(Transfer::Get, &Target::Url(url.clone()))
            }
            Git::Fetch(remote) => self.judge_remote("fetches from", path, remote.as_deref()),
            Git::Push(push) => match self.repository(path)? {
                Some(repository) => self.judge_push(push, &repository, earlier),
                None => Err(Gravity::Risk.because("pushes from a repository that could not be found")),
            },
        }
    }

    /// A project may be a subdirectory of its repository.
    fn is_projects_repository(&self, path: &Path) -> bool {
        let root = repository::find_root(self.workspace.project()).filter(|root| !self.workspace.is_vital(root));
        root.is_some() && root == repository::find_root(path)
    }

    fn judge_discard(&self, path: &Path, earlier: &[Effect]) -> Judged {
        // What this call has staged by then is tracked, and goes too.
        let stages = changes(earlier).any(|git| matches!(git, Git::Stage { untracked: true, .. }));
        let losses = self.losses(path, |status| match status {
            Status::Modified | Status::Staged => true,
            Status::Untracked => stages,
            Status::Ignored | Status::IgnoredDirectory | Status::Nested => false,
        })?;
        self.object_to("discards changes to", &losses)
    }

    fn judge_clean(&self, path: &Path, untracked: bool, ignored: bool, earlier: &[Effect]) -> Judged {
        // Unstaging a file, or editing an ignore file, earlier in the call exposes more than the disk shows.
        let exposes = changes(earlier).any(|git| *git == Git::Bookkeeping) || edits_ignore_rules(earlier);
        let losses = self.losses(path, |status| match status {
            Status::Untracked | Status::Nested => untracked,
            Status::Ignored | Status::IgnoredDirectory => ignored || exposes,
            Status::Modified | Status::Staged => exposes,
        })?;
        self.object_to("deletes", &losses)
    }

    /// Objects unless the remote, or with none named each remote, is as it was when the session began.
    pub(super) fn judge_remote(&self, verb: &str, path: &Path, remote: Option<&str>) -> Judged {
        self.judge_network_use()?;
        let remotes = repository::find_root(path).map(|root| repository::remotes(&root)).unwrap_or_default();
        let is_new = |name: &&str| !remotes.get(*name).is_some_and(|url| self.facts.began_with_remote(name, url));
        let new = match remote {
            Some(_) => remote.filter(is_new),
            None => remotes.keys().map(String::as_str).find(is_new),
        };
        new.map_or(Ok(()), |name| {
            Err(Gravity::Unknown.because(format!("{verb} {name}, which is not a remote that the session began with")))
        })
    }
}

/// What these effects do to repositories.
pub(super) fn changes(effects: &[Effect]) -> impl Iterator<Item = &Git> {
    effects.iter().filter_map(|effect| match &effect.kind {
        EffectKind::Git(git) => Some(git),
        _ => None,
    })
}

pub(super) fn has_committed(effects: &[Effect]) -> bool {
    changes(effects).any(|git| *git == Git::Commit)
}

pub(super) fn edits_ignore_rules(effects: &[Effect]) -> bool {
    effects.iter().any(|effect| {
        matches!(effect.kind, EffectKind::Write(..) | EffectKind::Delete(_) | EffectKind::Git(Git::Discard))
            && effect.target.place().is_some_and(|place| place.real.ends_with(".gitignore"))
    })
}

fn judge_dropping(commits: usize) -> Judged {
    if commits == 0 {
        return Ok(());
    }
    Err(Gravity::Risk.because(format!("drops {} that no other branch or remote holds", count(commits, "commit"))))
}
