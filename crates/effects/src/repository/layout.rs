//! Where a repository keeps its files.

use std::fs;
use std::path::{Path, PathBuf};

use crate::disk;

pub(super) struct Layout {
    /// What belongs to one work tree: HEAD and the index.
    pub(super) git_dir: PathBuf,
    /// What all work trees share: config, refs and objects.
    pub(super) common_dir: PathBuf,
}

impl Layout {
    pub(super) fn of(root: &Path) -> Option<Self> {
        let marker = root.join(".git");
        if marker.metadata().ok()?.is_dir() {
            return Some(Self { git_dir: marker.clone(), common_dir: marker });
        }
        let git_dir = pointer(root, ".git", "gitdir:")?;
        let common_dir = pointer(&git_dir, "commondir", "").unwrap_or_else(|| git_dir.clone());
        Some(Self { git_dir, common_dir })
    }

    /// The full name of the ref that HEAD points to.
    pub(super) fn head_ref(&self) -> Option<String> {
        Some(disk::read_text(&self.git_dir.join("HEAD")).ok()?.strip_prefix("ref:")?.trim().to_owned())
    }
}

/// The branch that is checked out in the work tree at `root`.
pub(crate) fn branch(root: &Path) -> Option<String> {
    let name = Layout::of(root)?.head_ref()?.strip_prefix("refs/heads/")?.to_owned();
    // A repository that keeps its refs in a reftable has this placeholder in HEAD.
    (name != ".invalid").then_some(name)
}

/// The root of the nearest work tree that holds `dir`.
pub fn find_root(dir: &Path) -> Option<PathBuf> {
    let is_root = |dir: &&Path| {
        let marker = dir.join(".git");
        marker.metadata().is_ok_and(|found| found.is_file() || marker.join("HEAD").exists())
    };
    dir.ancestors().find(is_root).map(Path::to_owned)
}

/// The main work tree and the linked ones of the repository that has a work tree at `root`.
///
/// A work tree counts only if it and the repository name each other, so neither can claim a directory alone.
pub fn worktrees(root: &Path) -> Vec<PathBuf> {
    let Some(layout) = Layout::of(root) else { return Vec::new() };
    let root = disk::real_path(root);
    let common_dir = disk::real_path(&layout.common_dir);
    let main = common_dir.parent().filter(|_| common_dir.ends_with(".git")).map(Path::to_owned);
    let linked = fs::read_dir(common_dir.join("worktrees")).into_iter().flatten().filter_map(|entry| {
        let git_dir = entry.ok()?.path();
        let tree = pointer(&git_dir, "gitdir", "")?.parent()?.to_owned();
        (pointer(&tree, ".git", "gitdir:")? == git_dir).then_some(tree)
    });
    let trees: Vec<_> = main.into_iter().chain(linked).collect();
    if trees.contains(&root) { trees } else { vec![root] }
}

/// The path that a one-line file names after `label`.
fn pointer(directory: &Path, file: &str, label: &str) -> Option<PathBuf> {
    let text = disk::read_text(&directory.join(file)).ok()?;
    Some(disk::real_path(&directory.join(text.strip_prefix(label)?.trim())))
}
