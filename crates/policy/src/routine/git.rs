//! Local git is routine when it discards nothing.

use std::path::Path;

use automode_core::{Effect, EffectKind, Git, Push, Removal, Target};
use automode_effects::disk::{self, Zone};
use automode_effects::repository::{self, Repository, Status};

use crate::objection::{Gravity, Judged, Objection, count};
use crate::survey::Survey;

impl Survey<'_> {
    pub(super) fn judge_git(&self, git: &Git, target: &Target, earlier: &[Effect]) -> Judged {
        let path = &self.changed_place("uses git on", target)?.real;
        if !matches!(self.workspace.zone(path), Zone::Project | Zone::Temp) && !self.is_projects_repository(path) {
            return Err(
                Gravity::Risk.because(format!("changes the repository at {}, outside the project", self.show(target)))
            );
        }
        let repository = || {
            let missing = || Gravity::Unknown.because(format!("{} is not in a repository yet", self.show(target)));
            self.repository(path)?.ok_or_else(missing)
        };
        let is_tracked = |status| matches!(status, Status::Modified | Status::Staged);
        let has_moved = || earlier.iter().any(|effect| effect.kind == EffectKind::Delete(Removal::Moved));
        match git {
            // The disk does not yet show where those files will be.
            Git::Discard | Git::Clean { .. } if has_moved() => {
                Err(Gravity::Risk.because("may discard files that it has just moved"))
            }
            Git::Bookkeeping | Git::Checkout | Git::Commit => Ok(()),
            Git::Stage { untracked, ignored } => self.judge_stage(path, *untracked, *ignored, earlier),
            Git::Rewrite => {
                let is_own_commit = earlier.iter().any(|effect| effect.kind == EffectKind::Git(Git::Commit));
                if !is_own_commit && repository()?.is_head_pushed()? {
                    return Err(Gravity::Unknown.because("rewrites commits that are already pushed"));
                }
                Ok(())
            }
            Git::Rewind(revision) => lost_commits(repository()?.commits_only_on("HEAD", Some(revision))?, earlier),
            Git::DropRef(name) => {
                let dropped = earlier.iter().filter_map(|effect| match &effect.kind {
                    EffectKind::Git(Git::DropRef(name)) => Some(name.as_str()),
                    _ => None,
                });
                let names: Vec<_> = dropped.chain([name.as_str()]).collect();
                lost_commits(repository()?.commits_only_on_any(&names, None)?, earlier)
            }
            Git::Discard => {
                // What this call has staged by then is tracked, and goes too.
                let stages = earlier
                    .iter()
                    .any(|effect| matches!(effect.kind, EffectKind::Git(Git::Stage { untracked: true, .. })));
                let losses =
                    self.losses(path, |status| is_tracked(status) || (stages && status == Status::Untracked))?;
                self.object_to("discards changes to", &losses)
            }
            Git::Clean { untracked, ignored } => {
                // Unstaging a file, or editing an ignore file, earlier in the call exposes more than the disk shows.
                let exposes = earlier.iter().any(|effect| {
                    effect.kind == EffectKind::Git(Git::Bookkeeping)
                        || (!matches!(effect.kind, EffectKind::Read(_))
                            && effect.target.place().is_some_and(|place| place.real.ends_with(".gitignore")))
                });
                let losses = self.losses(path, |status| match status {
                    Status::Untracked | Status::Nested => *untracked,
                    Status::Ignored | Status::IgnoredDirectory => *ignored || exposes,
                    Status::Modified | Status::Staged => exposes,
                })?;
                self.object_to("deletes", &losses)
            }
            Git::DropHistory => {
                Err(Gravity::Risk.because("deletes stashed work or history that git keeps for recovery"))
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

    fn judge_stage(&self, path: &Path, untracked: bool, ignored: bool, earlier: &[Effect]) -> Judged {
        let stages = |file: &Path| {
            let reason = format!("stages {}, which holds credentials", self.workspace.show(file));
            Err(Objection { targets: vec![file.display().to_string()], ..Gravity::Sensitive.because(reason) })
        };
        if !path.is_dir() {
            return if disk::is_credential(path) { stages(path) } else { Ok(()) };
        }
        let Some(repository) = self.repository(path)? else {
            let files = disk::walk(path, 20_000, |directory| !directory.ends_with("node_modules"))?;
            return files.iter().find(|file| disk::is_credential(file)).map_or(Ok(()), |file| stages(file));
        };
        let edits_ignores = earlier.iter().any(|effect| {
            matches!(effect.kind, EffectKind::Write(..) | EffectKind::Delete(_))
                && effect.target.place().is_some_and(|place| place.real.ends_with(".gitignore"))
        });
        for (entry, status) in repository.status(path)? {
            let files = match status {
                Status::Modified | Status::Staged => vec![entry],
                Status::Untracked if untracked => vec![entry],
                Status::Ignored if ignored || (untracked && edits_ignores) => vec![entry],
                Status::IgnoredDirectory if ignored => disk::walk(&entry, 20_000, |_| true)?,
                _ => Vec::new(),
            };
            if let Some(file) = files.iter().find(|file| disk::is_credential(file)) {
                return stages(file);
            }
        }
        Ok(())
    }

    /// Objects unless the remote, or with none named each remote, is as it was when the session began.
    fn judge_remote(&self, verb: &str, path: &Path, remote: Option<&str>) -> Judged {
        self.judge_network_use()?;
        let remotes = repository::find_root(path).map(|root| repository::remotes(&root)).unwrap_or_default();
        let is_original = |name: &str| remotes.get(name).is_some_and(|url| self.facts.began_with_remote(name, url));
        match remote
            .into_iter()
            .chain(remotes.keys().map(String::as_str).filter(|_| remote.is_none()))
            .find(|name| !is_original(name))
        {
            Some(name) => {
                Err(Gravity::Unknown
                    .because(format!("{verb} {name}, which is not a remote that the session began with")))
            }
            None => Ok(()),
        }
    }

    fn judge_push(&self, push: &Push, repository: &Repository, earlier: &[Effect]) -> Judged {
        let default = repository.push_destination();
        let remote = push.remote.as_deref().or(default.as_ref().map(|(remote, _)| remote.as_str()));
        let branch = repository.branch();
        let pushed = match push.refspec.as_deref() {
            Some("HEAD") => branch.as_deref(),
            Some(refspec) => Some(refspec),
            None => default.as_ref().map(|(_, branch)| branch.as_str()),
        };
        let verb = if push.force { "force-pushes" } else { "pushes" };
        let risk = |why: &str| {
            let (what, to) = (pushed.unwrap_or("commits"), remote.unwrap_or("the remote"));
            Err(Gravity::Risk.because(format!("{verb} {what} to {to}{why}")))
        };
        if push.force || !self.settings.routine_push {
            return risk("");
        }
        // The repository is read as it is now, so the call must not first change what is pushed.
        let changes_branch = earlier.iter().any(|effect| {
            matches!(effect.kind, EffectKind::Git(Git::Checkout | Git::Rewind(_) | Git::Rewrite | Git::DropRef(_)))
        });
        let Some(branch) = branch.as_deref().filter(|branch| pushed == Some(branch) && !changes_branch) else {
            return risk(", which is not the working branch");
        };
        if repository.is_default_branch(branch) {
            return risk(", which is a default branch");
        }
        self.judge_remote("pushes to", repository.root(), remote)?;

        let mut files = repository.unpushed_files()?;
        if earlier.iter().any(|effect| effect.kind == EffectKind::Git(Git::Commit)) {
            let changed = repository.status(repository.root())?.into_iter();
            let changed =
                changed.filter(|(_, status)| matches!(status, Status::Modified | Status::Staged | Status::Untracked));
            files.extend(changed.map(|(file, _)| {
                let text = disk::read_text(&file).unwrap_or_default();
                (file, text.into_bytes())
            }));
        }
        let leaks = |(file, content): &&(_, Vec<u8>)| {
            let file: &std::path::PathBuf = file;
            disk::is_credential(file) || self.secret_in(&String::from_utf8_lossy(content), String::new).is_some()
        };
        match files.iter().find(leaks) {
            Some((file, _)) => risk(&format!(", with a secret in {}", self.workspace.show(file))),
            None => Ok(()),
        }
    }
}

fn lost_commits(commits: usize, earlier: &[Effect]) -> Judged {
    if earlier.iter().any(|effect| effect.kind == EffectKind::Git(Git::Commit)) {
        return Err(Gravity::Risk.because("may drop a commit that it has just made"));
    }
    match commits {
        0 => Ok(()),
        _ => {
            Err(Gravity::Risk
                .because(format!("drops {} that no other branch or remote holds", count(commits, "commit"))))
        }
    }
}
