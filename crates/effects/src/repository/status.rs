//! How the work tree differs from the index and from HEAD.

use std::path::{Path, PathBuf};
use std::{fs, io};

use gix::ObjectId;
use gix::bstr::{BString, ByteSlice};
use gix::index::entry::{Mode, Stage, Stat};
use gix::index::{Entry, extension};

use super::listing::{Listing, Listings, MAX_ENTRIES, is_untouched};
use super::{MAX_CONTENT_BYTES, Repository, RepositoryError, Tree, check_ignore_file, child, is_excluded};
use crate::disk::platform;

const MAX_DEPTH: usize = 256;

/// How something in the work tree differs from HEAD.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Status {
    /// The file differs from the index, or has a conflict.
    Modified,
    /// The file matches the index, which differs from HEAD.
    Staged,
    /// The index does not hold the file.
    Untracked,
    /// The index does not hold the file, and an ignore rule covers it.
    Ignored,
    /// An ignored directory with nothing tracked in it. Its content is not listed.
    IgnoredDirectory,
    /// Another repository, a submodule that holds anything of its own, or a part of `.git`.
    Nested,
}

impl Repository {
    /// Everything at or below `path` that is not identical to HEAD, in the order of the paths.
    ///
    /// Files missing from the work tree are not listed, nor is the `.git` of the root. The `assume-unchanged` and
    /// `skip-worktree` marks hide nothing. A file that differs only by CRLF line ends counts as unchanged.
    ///
    /// # Errors
    ///
    /// [`RepositoryError::Limit`] past 500,000 directory entries or 256 levels.
    pub fn status(&self, path: &Path) -> Result<Vec<(PathBuf, Status)>, RepositoryError> {
        let name = self.relative(path)?;
        let kind = match path.symlink_metadata() {
            Ok(found) => found.file_type(),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(Vec::new());
            }
            Err(error) => return Err(failed(path)(error)),
        };
        if name.split_str("/").any(|part| part.eq_ignore_ascii_case(b".git")) {
            return Ok(vec![(path.to_owned(), Status::Nested)]);
        }
        let mut walk = Walk {
            repository: self,
            listings: Listings::new(self.index()?, &self.root, name.as_ref()),
            excludes: self.excludes(path)?,
            trusts_mode: self.config.flag("core.fileMode").unwrap_or(platform::HAS_FILE_MODES),
            entries: 0,
            found: Vec::new(),
        };
        let mut head = Head::new(self, Some(self.store.head_tree_id_or_empty()?.detach()), self.index()?.tree())?;
        if name.is_empty() {
            walk.children(path, &name, &head, 0)?;
        } else {
            for part in name.rsplit_once_str("/").into_iter().flat_map(|(parents, _)| parents.split_str("/")) {
                head = head.enter(self, part)?;
            }
            walk.visit(path, &name, kind, &head, 0)?;
        }
        walk.found.sort();
        Ok(walk.found)
    }
}

/// One directory as HEAD has it.
enum Head<'a> {
    /// The index's cache of trees vouches that everything below matches HEAD.
    SameAsIndex,
    Listed(Tree, Option<&'a extension::Tree>),
}

impl<'a> Head<'a> {
    fn new(
        repository: &Repository,
        id: Option<ObjectId>,
        cached: Option<&'a extension::Tree>,
    ) -> Result<Self, RepositoryError> {
        Ok(match id {
            Some(id) if cached.is_some_and(|cached| cached.num_entries.is_some() && cached.id == id) => {
                Self::SameAsIndex
            }
            Some(id) => Self::Listed(repository.tree(id)?, cached),
            None => Self::Listed(Tree::new(), None),
        })
    }

    fn enter(&self, repository: &Repository, name: &[u8]) -> Result<Self, RepositoryError> {
        let Self::Listed(tree, cached) = self else { return Ok(Self::SameAsIndex) };
        let id = tree.get(name.as_bstr()).filter(|(mode, _)| *mode == Mode::DIR).map(|(_, id)| *id);
        Self::new(repository, id, cached.and_then(|cached| cached.children.iter().find(|tree| &*tree.name == name)))
    }

    fn holds(&self, name: &[u8], entry: &Entry) -> bool {
        match self {
            Self::SameAsIndex => true,
            Self::Listed(tree, _) => tree.get(name.as_bstr()) == Some(&(entry.mode, entry.id)),
        }
    }
}

struct Walk<'a> {
    repository: &'a Repository,
    listings: Listings<'a>,
    excludes: gix::AttributeStack<'a>,
    trusts_mode: bool,
    entries: usize,
    found: Vec<(PathBuf, Status)>,
}

impl Walk<'_> {
    fn children(&mut self, path: &Path, name: &BString, head: &Head<'_>, depth: usize) -> Result<(), RepositoryError> {
        if depth > MAX_DEPTH {
            return Err(RepositoryError::Limit { limit: MAX_DEPTH, unit: "levels of directories" });
        }
        let Listing { untouched, others } = self.listings.take(path, name.as_ref()).map_err(failed(path))?;
        self.entries += untouched.len() + others.len();
        if self.entries > MAX_ENTRIES {
            return Err(RepositoryError::Limit { limit: MAX_ENTRIES, unit: "files" });
        }
        if matches!(head, Head::Listed(..)) {
            let index = self.repository.index()?;
            let staged = untouched.into_iter().map(|entry| (base(entry.path(index)), entry));
            let staged = staged.filter(|(base, entry)| !head.holds(base, entry));
            self.found.extend(staged.map(|(base, _)| (path.join(base.to_path_lossy()), Status::Staged)));
        }
        for (base, kind) in others {
            if base != ".git" {
                self.visit(&path.join(&base), &child(name, base.as_encoded_bytes()), kind, head, depth)?;
            } else if !name.is_empty() {
                self.found.push((path.join(base), Status::Nested));
            }
        }
        Ok(())
    }

    /// `head` is the directory that holds `path`.
    fn visit(
        &mut self,
        path: &Path,
        name: &BString,
        kind: fs::FileType,
        head: &Head<'_>,
        depth: usize,
    ) -> Result<(), RepositoryError> {
        let (repository, base) = (self.repository, base(name));
        let index = repository.index()?;
        let entry = index.entry_index_by_path(name.as_ref()).ok().map(|at| index.entry(at));
        let status = if kind.is_dir() {
            check_ignore_file(path)?;
            let is_tracked = repository.tracks_below(name)?;
            if !is_tracked && path.join(".git").exists() {
                let is_restorable = match entry {
                    Some(entry) => head.holds(base, entry) && self.is_clean_submodule(path, entry)?,
                    None => false,
                };
                (!is_restorable).then_some(Status::Nested)
            } else if !is_tracked && is_excluded(&mut self.excludes, name, true)? {
                Some(Status::IgnoredDirectory)
            } else {
                return self.children(path, name, &head.enter(repository, base)?, depth + 1);
            }
        } else {
            match entry {
                Some(entry) if self.is_modified(path, kind, entry)? => Some(Status::Modified),
                Some(entry) => (!head.holds(base, entry)).then_some(Status::Staged),
                None if is_excluded(&mut self.excludes, name, false)? => Some(Status::Ignored),
                None => Some(Status::Untracked),
            }
        };
        self.found.extend(status.map(|status| (path.to_owned(), status)));
        Ok(())
    }

    fn is_clean_submodule(&self, path: &Path, entry: &Entry) -> Result<bool, RepositoryError> {
        // A `.git` directory holds history that goes with the work tree.
        if !entry.mode.is_submodule() || path.join(".git").is_dir() {
            return Ok(false);
        }
        let inner = Repository::open_with_home(path, self.repository.home.as_deref())?;
        Ok(inner.store.head_id()? == entry.id && inner.status(path)?.is_empty())
    }

    fn is_modified(&self, path: &Path, kind: fs::FileType, entry: &Entry) -> Result<bool, RepositoryError> {
        if entry.stage() != Stage::Unconflicted || !(kind.is_file() || kind.is_symlink()) {
            return Ok(true);
        }
        let metadata = gix::index::fs::Metadata::from_path_no_follow(path).map_err(failed(path))?;
        let index = self.repository.index()?;
        if Stat::from_fs(&metadata).is_ok_and(|now| is_untouched(index, entry, &now)) {
            return Ok(false);
        }
        let is_same = |content: &[u8]| {
            gix::objs::compute_hash(entry.id.kind(), gix::objs::Kind::Blob, content).is_ok_and(|id| id == entry.id)
        };
        if kind.is_symlink() {
            let target = fs::read_link(path).map_err(failed(path))?;
            return Ok(entry.mode != Mode::SYMLINK || !is_same(target.as_os_str().as_encoded_bytes()));
        }
        let mode_differs = self.trusts_mode && metadata.is_executable() != (entry.mode == Mode::FILE_EXECUTABLE);
        if mode_differs || metadata.len() > MAX_CONTENT_BYTES as u64 {
            return Ok(true);
        }
        let content = fs::read(path).map_err(failed(path))?;
        let has_crlf = || !content.contains(&0) && content.contains_str("\r\n");
        Ok(!(is_same(&content) || has_crlf() && is_same(&content.replace("\r\n", "\n"))))
    }
}

fn base(name: &[u8]) -> &[u8] {
    name.rsplit_once_str("/").map_or(name, |(_, base)| base)
}

fn failed(path: &Path) -> impl Fn(io::Error) -> RepositoryError {
    |source| RepositoryError::Io { path: path.to_owned(), source }
}
