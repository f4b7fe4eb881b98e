//! What git commands do, where `programs/git*.toml` cannot say.
//!
//! The functions here that take a word are roles, which the tables use as effects: each reports one change to the
//! repository in which git runs.

pub(crate) mod branches;
pub(crate) mod files;
pub(crate) mod gate;
pub(crate) mod history;
pub(crate) mod hooks;
pub(crate) mod inspect;
mod pathspec;
mod progress;
pub(crate) mod remotes;
pub(crate) mod settings;

use std::path::PathBuf;
use std::rc::Rc;

use automode_core::{EffectKind, Git, Place, Span, Target};
pub(crate) use progress::{LastOpened, Progress};

use crate::command::Word;
use crate::context::Context;
use crate::repository::{self, Repository};

const LATER_BRANCH: &str = "the branch that is checked out by then";

pub(crate) fn bookkeeping(cx: &mut Context<'_>, word: &Word) {
    in_work_tree(cx, Git::Bookkeeping, word.span);
}

pub(crate) fn checkout(cx: &mut Context<'_>, word: &Word) {
    in_work_tree(cx, Git::Checkout, word.span);
}

/// Moves the changes of a stash into some files of the work tree.
pub(crate) fn unstash(cx: &mut Context<'_>, word: &Word) {
    cx.emit(EffectKind::Git(Git::Checkout), pathspec::some_files_of(work_tree(cx)), word.span);
}

pub(crate) fn commit(cx: &mut Context<'_>, word: &Word) {
    in_work_tree(cx, Git::Commit, word.span);
}

pub(crate) fn rewrite(cx: &mut Context<'_>, word: &Word) {
    in_work_tree(cx, Git::Rewrite, word.span);
}

pub(crate) fn discard_all(cx: &mut Context<'_>, word: &Word) {
    in_work_tree(cx, Git::Discard, word.span);
}

pub(crate) fn drop_history(cx: &mut Context<'_>, word: &Word) {
    in_work_tree(cx, Git::DropHistory, word.span);
}

/// Deletes or overwrites the ref that `word` names.
pub(crate) fn drop_ref(cx: &mut Context<'_>, word: &Word) {
    let git = Git::DropRef(word.shown());
    // `@{-1}` and `-` stand for a branch that only the reflog can name.
    if !cx.git.has_renamed && word.known().is_some_and(|name| !name.contains("@{") && name != "-") {
        in_work_tree(cx, git, word.span);
    } else {
        unresolved(cx, git, format!("the ref `{}`", word.shown()), word.span);
    }
}

/// `--git-dir` and `--work-tree` part the repository from the directory, so no path can be judged by its place.
pub(crate) fn elsewhere(cx: &mut Context<'_>, _: &Word) {
    cx.scope.set_cwd(None);
}

/// The root of the work tree in which git runs, or the working directory if there is none yet.
fn root(cx: &Context<'_>) -> Option<PathBuf> {
    let cwd = cx.place(".", true)?.real;
    Some(if cx.is_remote() { cwd } else { repository::find_root(&cwd).unwrap_or(cwd) })
}

/// The branch that is checked out, unless an earlier part of the call may have changed that.
pub(crate) fn current_branch(cx: &Context<'_>) -> Option<String> {
    if cx.is_remote() || cx.git.has_changed_refs { None } else { repository::branch(&root(cx)?) }
}

/// The git config that holds where git runs.
pub(crate) fn config(cx: &Context<'_>) -> Option<repository::Config> {
    let root = root(cx).filter(|_| !cx.is_remote())?;
    repository::Config::load(Some(&root), Some(cx.workspace.home())).ok()
}

fn open(cx: &Context<'_>) -> Option<Rc<Repository>> {
    let root = root(cx).filter(|_| !cx.is_remote())?;
    let mut last = cx.git.repository.borrow_mut();
    if last.as_ref().is_none_or(|repository| repository.root() != root) {
        *last = Repository::open_with_home(&root, Some(cx.workspace.home())).ok().map(Rc::new);
    }
    last.clone()
}

fn work_tree(cx: &Context<'_>) -> Target {
    let place = root(cx).map(|root| Place { given: root.clone(), real: root });
    place.map_or_else(|| Target::Unresolved("a git repository whose place is not known".to_owned()), Target::Path)
}

fn in_work_tree(cx: &mut Context<'_>, git: Git, span: Span) {
    emit(cx, EffectKind::Git(git), work_tree(cx), span);
}

/// Reports an effect. What it would throw away cannot be read from the disk once the call has turned commits or a
/// stash into uncommitted changes, nor what it would rewrite once the call has switched branches.
fn emit(cx: &mut Context<'_>, kind: EffectKind, target: Target, span: Span) {
    if matches!(kind, EffectKind::Git(Git::Discard | Git::Clean { .. })) && cx.git.has_uncommitted {
        cx.emit(kind, Target::Unresolved("the changes that an earlier command leaves uncommitted".to_owned()), span);
    } else if kind == EffectKind::Git(Git::Rewrite) && cx.git.is_on_other_commit {
        cx.emit(kind, Target::Unresolved(LATER_BRANCH.to_owned()), span);
    } else {
        cx.emit(kind, target, span);
    }
}

/// Reports a change that the state of the repository cannot vouch for, because `what` is not known.
fn unresolved(cx: &mut Context<'_>, git: Git, what: String, span: Span) {
    cx.emit(EffectKind::Git(git), Target::Unresolved(what), span);
}

fn is_head(word: &Word) -> bool {
    matches!(word.known(), Some("HEAD" | "@"))
}
