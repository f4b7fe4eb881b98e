//! Which commits exist in only one place.

use std::collections::HashSet;
use std::path::PathBuf;

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::index::entry::Mode;

use super::{MAX_CONTENT_BYTES, Repository, RepositoryError, TOO_MUCH_CONTENT};

const MAX_COMMITS: usize = 10_000;
const MAX_OBJECTS: usize = 20_000;
const REMOTES: &str = "refs/remotes/";
const KEEPERS: [&str; 3] = ["refs/heads/", "refs/tags/", REMOTES];

impl Repository {
    /// How many commits the ref `name` reaches that no other branch, tag or remote ref does, nor the revision `kept`.
    ///
    /// `HEAD` stands for the current branch, if there is one. A ref that does not exist has none.
    ///
    /// # Errors
    ///
    /// [`RepositoryError::Limit`] past 10,000 such commits.
    pub fn commits_only_on(&self, name: &str, kept: Option<&str>) -> Result<usize, RepositoryError> {
        self.commits_only_on_any(&[name], kept)
    }

    /// Like [`commits_only_on`](Self::commits_only_on), for refs that go together.
    pub fn commits_only_on_any(&self, names: &[&str], kept: Option<&str>) -> Result<usize, RepositoryError> {
        let names: HashSet<_> = names.iter().copied().collect();
        let has_head = names.contains("HEAD");
        let current = if has_head { self.store.head_name()?.map(|name| name.to_string()) } else { None };
        let is_named = |full: &str| {
            let short = KEEPERS.iter().find_map(|prefix| full.strip_prefix(prefix)).unwrap_or(full);
            current.as_deref() == Some(full) || names.contains(full) || names.contains(short)
        };
        let (mut tips, mut hidden) = (Vec::new(), Vec::new());
        for (full, id) in self.refs()? {
            if is_named(full) {
                tips.push(*id);
            } else if KEEPERS.iter().any(|prefix| full.starts_with(prefix)) {
                hidden.push(*id);
            }
        }
        if has_head {
            tips.extend(self.head()?);
        }
        if tips.is_empty() {
            return Ok(0);
        }
        if let Some(kept) = kept {
            hidden.push(self.store.rev_parse_single(kept)?.object()?.peel_to_commit()?.id);
        }
        Ok(self.commits(tips, hidden)?.len())
    }

    /// Whether some remote ref reaches the commit at HEAD.
    pub fn is_head_pushed(&self) -> Result<bool, RepositoryError> {
        let (Some(head), pushed) = (self.head()?, self.pushed()?) else { return Ok(false) };
        Ok(!pushed.is_empty() && self.store.rev_walk([head]).with_hidden(pushed).all()?.next().transpose()?.is_none())
    }

    /// Whether HEAD is not pushed, but some commit between it and `base` is. With no `base`, all of history counts.
    pub(crate) fn has_pushed_since(&self, base: Option<ObjectId>) -> Result<bool, RepositoryError> {
        let (head, pushed) = (Vec::from_iter(self.head()?), self.pushed()?);
        let unpushed = self.commits(head.clone(), pushed.into_iter().chain(base).collect())?.len();
        Ok(unpushed > 0 && self.store.rev_walk(head).with_hidden(base).all()?.nth(unpushed).is_some())
    }

    /// Each version of a file that the commits on HEAD which no remote ref reaches add or change.
    ///
    /// # Errors
    ///
    /// [`RepositoryError::Limit`] past 10,000 commits, 20,000 objects or 32 MiB of content.
    pub fn unpushed_files(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, RepositoryError> {
        let tree_of = |id: ObjectId| Ok::<_, RepositoryError>(self.store.find_commit(id)?.tree_id()?.detach());
        let mut pending = Vec::new();
        for commit in self.commits(self.head()?.into_iter().collect(), self.pushed()?)? {
            let parents = commit.parent_ids().map(|id| tree_of(id.detach())).collect::<Result<Vec<_>, _>>()?;
            pending.push((self.root.clone(), tree_of(commit.id)?, parents));
        }
        let (mut files, mut seen, mut objects, mut bytes) = (Vec::new(), HashSet::new(), 0, 0);
        while let Some((directory, tree, parents)) = pending.pop() {
            let parents = parents.into_iter().map(|id| self.tree(id)).collect::<Result<Vec<_>, _>>()?;
            for (name, (mode, id)) in self.tree(tree)? {
                let before = parents.iter().filter_map(|parent| parent.get(&name));
                if mode.is_submodule() || before.clone().any(|(_, old)| *old == id) {
                    continue;
                }
                objects += 1;
                if objects > MAX_OBJECTS {
                    return Err(RepositoryError::Limit { limit: MAX_OBJECTS, unit: "unpushed objects" });
                }
                let path = directory.join(name.to_path_lossy());
                if mode == Mode::DIR {
                    pending.push((
                        path,
                        id,
                        before.filter(|(mode, _)| *mode == Mode::DIR).map(|(_, id)| *id).collect(),
                    ));
                } else if seen.insert((path.clone(), id)) {
                    let content = self.blob(id)?;
                    bytes += content.len();
                    if bytes > MAX_CONTENT_BYTES {
                        return Err(TOO_MUCH_CONTENT);
                    }
                    files.push((path, content));
                }
            }
        }
        Ok(files)
    }

    /// `None` before the first commit.
    fn head(&self) -> Result<Option<ObjectId>, RepositoryError> {
        Ok(self.store.head()?.id().map(gix::Id::detach))
    }

    fn refs(&self) -> Result<&[(String, ObjectId)], RepositoryError> {
        if let Some(refs) = self.refs.get() {
            return Ok(refs);
        }
        let refs = self.tips("refs/")?;
        Ok(self.refs.get_or_init(|| refs))
    }

    fn pushed(&self) -> Result<Vec<ObjectId>, RepositoryError> {
        Ok(self.tips(REMOTES)?.into_iter().map(|(_, id)| id).collect())
    }

    /// The refs below `prefix` that name a commit, but for symbolic ones, which keep nothing alive by themselves.
    fn tips(&self, prefix: &str) -> Result<Vec<(String, ObjectId)>, RepositoryError> {
        let mut tips = Vec::new();
        for reference in self.store.references()?.prefixed(prefix)? {
            let mut reference = reference?;
            if reference.try_id().is_some() {
                let name = reference.name().to_string();
                let id = reference.peel_to_id()?;
                if id.header()?.kind().is_commit() {
                    tips.push((name, id.detach()));
                }
            }
        }
        Ok(tips)
    }

    fn commits(
        &self,
        tips: Vec<ObjectId>,
        hidden: Vec<ObjectId>,
    ) -> Result<Vec<gix::revision::walk::Info<'_>>, RepositoryError> {
        if tips.iter().all(|tip| hidden.contains(tip)) {
            return Ok(Vec::new());
        }
        let walk = self.store.rev_walk(tips).with_hidden(hidden).all()?;
        let commits = walk.take(MAX_COMMITS + 1).collect::<Result<Vec<_>, _>>()?;
        if commits.len() > MAX_COMMITS {
            return Err(RepositoryError::Limit { limit: MAX_COMMITS, unit: "commits" });
        }
        Ok(commits)
    }
}
