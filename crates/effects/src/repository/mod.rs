//! The state of a git repository, read without running any program.
//!
//! `git status` starts the filters and monitors that a repository's config names. Nothing here does, and nothing is
//! fetched: an object that a partial clone lacks is an error.
//!
//! Paths are absolute, with the links among their directories resolved.

mod config;
mod history;
mod layout;
mod listing;
mod status;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fmt};

pub(crate) use config::Config;
use gix::bstr::{BString, ByteSlice};
use gix::index::entry::Mode;
use layout::Layout;
pub(crate) use layout::branch;
pub use layout::{find_root, worktrees};
pub use status::Status;

/// Branches that a team shares, whatever the remote's default is. One that ends in `/` or `-` is a prefix.
const SHARED_BRANCHES: &[&str] = &[
    "main",
    "master",
    "trunk",
    "default",
    "develop",
    "development",
    "dev",
    "next",
    "stable",
    "staging",
    "prod",
    "production",
    "live",
    "gh-pages",
    "release",
    "release/",
    "release-",
    "releases/",
    "stable/",
    "deploy/",
];

/// Why a repository's state is not known. It must not be taken to be clean.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RepositoryError {
    /// The directory is not the root of a work tree.
    #[error("{} is not the root of a git work tree", .0.display())]
    NotARepository(PathBuf),
    /// The path is not in this work tree.
    #[error("{} is outside the git work tree", .0.display())]
    Outside(PathBuf),
    /// A file of the work tree cannot be read.
    #[error("{} cannot be read: {source}", path.display())]
    Io {
        /// The file or directory.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// The config, the index, a ref or an object is damaged, missing or in a format that is not supported.
    #[error("the git repository cannot be read: {0}")]
    Unreadable(String),
    /// The answer would take too much work.
    #[error("the git state is past the limit of {limit} {unit}")]
    Limit {
        /// The most that is looked at.
        limit: usize,
        /// What is counted.
        unit: &'static str,
    },
}

impl From<gix::Error> for RepositoryError {
    fn from(error: gix::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

/// The URLs of each remote of the work tree at `root`; see [`Repository::remotes`]. Only config files are read.
///
/// A repository whose config cannot be read has no remotes.
pub fn remotes(root: &Path) -> BTreeMap<String, String> {
    Config::load(Some(root), env::home_dir().as_deref()).map(|config| config.remotes()).unwrap_or_default()
}

/// One work tree with its index, refs and objects. The index and the refs are read once, when first needed.
pub struct Repository {
    root: PathBuf,
    home: Option<PathBuf>,
    config: Config,
    store: gix::Repository,
    index: OnceCell<gix::index::File>,
    /// Every ref that names a commit, with that commit.
    refs: OnceCell<Vec<(String, gix::ObjectId)>>,
}

impl Repository {
    /// Opens the work tree at `root`, with the git config of the user who runs this process.
    pub fn open(root: &Path) -> Result<Self, RepositoryError> {
        Self::open_with_home(root, env::home_dir().as_deref())
    }

    /// Opens the work tree at `root`, with the git config and ignore file found in `home`.
    pub fn open_with_home(root: &Path, home: Option<&Path>) -> Result<Self, RepositoryError> {
        let layout = Layout::of(root).ok_or_else(|| RepositoryError::NotARepository(root.to_owned()))?;
        let config = Config::load(Some(root), home)?;
        let excludes = config.excludes_file().map(|file| format!("core.excludesFile={}", file.display()));
        // Isolation keeps `GIT_DIR` and its kin, which describe some other command, from redirecting the reads.
        let options = gix::open::Options::isolated().open_path_as_is(true).config_overrides(excludes);
        let mut store = options.open(layout.git_dir)?;
        store.set_workdir(root.to_owned())?;
        Ok(Self {
            root: root.to_owned(),
            home: home.map(Path::to_owned),
            config,
            store,
            index: OnceCell::new(),
            refs: OnceCell::new(),
        })
    }

    /// The root of the work tree.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether the index holds this file, or anything below this directory.
    pub fn is_tracked(&self, path: &Path) -> Result<bool, RepositoryError> {
        let name = self.relative(path)?;
        Ok(self.index()?.entry_by_path(name.as_ref()).is_some() || self.tracks_below(&name)?)
    }

    /// Whether an ignore rule covers this path, which need not exist. A tracked file can be covered too.
    pub fn is_ignored(&self, path: &Path, is_dir: bool) -> Result<bool, RepositoryError> {
        let name = self.relative(path)?;
        Ok(!name.is_empty() && is_excluded(&mut self.excludes(path)?, &name, is_dir)?)
    }

    /// The content of a file at HEAD.
    pub fn committed(&self, path: &Path) -> Result<Option<Vec<u8>>, RepositoryError> {
        let name = self.relative(path)?;
        let tree = self.store.find_tree(self.store.head_tree_id_or_empty()?)?;
        let entry = tree.lookup_entry(name.split_str("/"))?.filter(|entry| entry.mode().is_blob_or_symlink());
        entry.map(|entry| self.blob(entry.object_id())).transpose()
    }

    /// The branch that is checked out. `None` if HEAD is detached.
    pub fn branch(&self) -> Option<String> {
        branch(&self.root)
    }

    /// Whether `name` is some remote's default branch, or is named like one that a team shares or releases from.
    pub fn is_default_branch(&self, name: &str) -> bool {
        let name = name.strip_prefix("refs/heads/").or_else(|| name.strip_prefix("heads/")).unwrap_or(name);
        let lower = name.to_ascii_lowercase();
        let is_named =
            |shared: &&str| if shared.ends_with(['/', '-']) { lower.starts_with(shared) } else { lower == *shared };
        SHARED_BRANCHES.iter().any(is_named)
            || self.remotes().keys().any(|remote| {
                let head = self.store.find_reference(&format!("refs/remotes/{remote}/HEAD"));
                let wanted = format!("refs/remotes/{remote}/{name}");
                head.is_ok_and(|head| {
                    head.target().try_name().is_some_and(|target| target.as_bstr() == wanted.as_str())
                })
            })
    }

    /// Each remote's URLs, with `insteadOf` applied: the one for fetching, then any others, separated by spaces.
    pub fn remotes(&self) -> BTreeMap<String, String> {
        self.config.remotes()
    }

    /// The remote and branch that a bare `git push` updates. `None` if it would push no branch, or several.
    pub fn push_destination(&self) -> Option<(String, String)> {
        self.config.push_destination(&self.branch()?)
    }

    /// The directory from which git runs hooks.
    pub fn hooks_dir(&self) -> PathBuf {
        let configured = self.config.path("core.hooksPath").map(|path| self.root.join(path));
        crate::disk::real_path(&configured.unwrap_or_else(|| self.store.common_dir().join("hooks")))
    }

    /// The names in the index that lie below a directory, relative to it.
    pub(crate) fn tracked_below(
        &self,
        directory: &Path,
    ) -> Result<impl Iterator<Item = String> + use<'_>, RepositoryError> {
        let (index, prefix) = (self.index()?, child(&self.relative(directory)?, b""));
        let entries = index.prefixed_entries(prefix.as_ref()).unwrap_or_default().iter();
        Ok(entries.filter_map(move |entry| Some(entry.path(index).get(prefix.len()..)?.as_bstr().to_string())))
    }

    /// The commit that a revision names.
    pub(crate) fn commit(&self, revision: &str) -> Option<gix::ObjectId> {
        Some(self.store.rev_parse_single(revision).ok()?.object().ok()?.peel_to_commit().ok()?.id)
    }

    pub(crate) fn merge_base(&self, one: gix::ObjectId, other: gix::ObjectId) -> Option<gix::ObjectId> {
        Some(self.store.merge_base(one, other).ok()??.detach())
    }

    /// What a commit holds at each of these paths.
    pub(crate) fn objects_at(&self, commit: Option<gix::ObjectId>, paths: &[PathBuf]) -> Vec<Option<gix::ObjectId>> {
        let tree = commit.and_then(|id| self.store.find_commit(id).ok()?.tree().ok());
        let find = |path: &PathBuf| tree.as_ref()?.lookup_entry(self.relative(path).ok()?.split_str("/")).ok()?;
        paths.iter().map(|path| Some(find(path)?.object_id())).collect()
    }

    fn index(&self) -> Result<&gix::index::File, RepositoryError> {
        if let Some(index) = self.index.get() {
            return Ok(index);
        }
        // Like git, this leaves the checksum unverified: hashing would take longer than the rest.
        let index =
            gix::index::File::at_or_default(self.store.index_path(), self.store.object_hash(), true, <_>::default())?;
        Ok(self.index.get_or_init(|| index))
    }

    fn tracks_below(&self, directory: &[u8]) -> Result<bool, RepositoryError> {
        let prefix = child(directory, b"");
        Ok(self.index()?.prefixed_entries(prefix.as_ref()).is_some_and(|entries| !entries.is_empty()))
    }

    /// The ignore rules, for questions about `path`.
    fn excludes(&self, path: &Path) -> Result<gix::AttributeStack<'_>, RepositoryError> {
        path.ancestors().take_while(|directory| directory.starts_with(&self.root)).try_for_each(check_ignore_file)?;
        // Only the ignore files on disk count, so the index need not be read.
        let index = gix::index::State::new(self.store.object_hash());
        Ok(self.store.excludes(&index, None, <_>::default())?)
    }

    fn blob(&self, id: gix::ObjectId) -> Result<Vec<u8>, RepositoryError> {
        if self.store.find_header(id)?.size() > MAX_CONTENT_BYTES as u64 {
            return Err(TOO_MUCH_CONTENT);
        }
        Ok(self.store.find_blob(id)?.take_data())
    }

    /// The entries of a tree object, by name.
    fn tree(&self, id: gix::ObjectId) -> Result<Tree, RepositoryError> {
        let tree = self.store.find_tree(id)?;
        let entries = tree.decode()?.entries.into_iter();
        Ok(entries.map(|entry| (entry.filename.to_owned(), (entry.mode.into(), entry.oid.to_owned()))).collect())
    }

    /// A path as the index spells it.
    fn relative(&self, path: &Path) -> Result<BString, RepositoryError> {
        let outside = || RepositoryError::Outside(path.to_owned());
        let mut parts = path.strip_prefix(&self.root).map_err(|_| outside())?.iter();
        parts.try_fold(BString::default(), |name, part| {
            if part == ".." { Err(outside()) } else { Ok(child(&name, part.as_encoded_bytes())) }
        })
    }
}

impl fmt::Debug for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repository").field("root", &self.root).finish_non_exhaustive()
    }
}

type Tree = BTreeMap<BString, (Mode, gix::ObjectId)>;

/// The most file content that one question reads into memory.
const MAX_CONTENT_BYTES: usize = 32 << 20;
const TOO_MUCH_CONTENT: RepositoryError = RepositoryError::Limit { limit: MAX_CONTENT_BYTES >> 20, unit: "MiB" };

fn child(directory: &[u8], name: &[u8]) -> BString {
    if directory.is_empty() { name.into() } else { [directory, b"/", name].concat().into() }
}

/// Refuses an ignore file that is a pipe or a device, since reading it might never end.
fn check_ignore_file(directory: &Path) -> Result<(), RepositoryError> {
    let path = directory.join(".gitignore");
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(RepositoryError::Io { path, source: std::io::Error::other("it is not a regular file") });
    }
    Ok(())
}

fn is_excluded(excludes: &mut gix::AttributeStack<'_>, name: &BString, is_dir: bool) -> Result<bool, RepositoryError> {
    Ok(excludes.at_entry(name.as_bstr(), Some(if is_dir { Mode::DIR } else { Mode::FILE }))?.is_excluded())
}
