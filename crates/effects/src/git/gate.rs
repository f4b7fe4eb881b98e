//! Commands that change automode's config or a host's hook settings without naming them.
//!
//! Such a file may well differ between branches, so this is a risk to ask about rather than tampering. A revision that
//! the repository lacks, or whose name is not known, is not looked into.

use std::path::PathBuf;

use automode_core::{EffectKind, Span};
use gix::ObjectId;

use super::pathspec;
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::Args;
use crate::repository::{Repository, Status};

/// The role of a revision that the work tree comes to hold.
pub(crate) fn checked_out(cx: &mut Context<'_>, revision: &Word) {
    restored(cx, revision, &[]);
}

/// Like [`checked_out`], for the files that `paths` select. With no paths, that is all of them.
pub(super) fn restored(cx: &mut Context<'_>, revision: &Word, paths: &[Word]) {
    check(cx, paths, revision.span, |repository, files| {
        Some(differing(repository, files, repository.commit("HEAD"), Some(commit(repository, revision)?)))
    });
}

/// The work tree loses every tracked file.
pub(super) fn emptied(cx: &mut Context<'_>, span: Span) {
    check(cx, &[], span, |repository, files| Some(differing(repository, files, repository.commit("HEAD"), None)));
}

/// The role of a revision whose changes since the branches parted come in.
pub(crate) fn merged(cx: &mut Context<'_>, revision: &Word) {
    check(cx, &[], revision.span, |repository, files| {
        let (ours, theirs) = (repository.commit("HEAD")?, commit(repository, revision)?);
        // Finding the base takes a walk through history, which is needed only if the two differ.
        let files = Some(differing(repository, files, Some(ours), Some(theirs))).filter(|files| !files.is_empty())?;
        Some(differing(repository, files, repository.merge_base(ours, theirs), Some(theirs)))
    });
}

/// The role of a commit, or of a range `A..B`, whose changes are made again or undone.
pub(crate) fn picked(cx: &mut Context<'_>, revision: &Word) {
    check(cx, &[], revision.span, |repository, files| {
        let text = revision.known()?;
        let parent = format!("{text}^");
        let ends = text.split_once("..").map_or([&*parent, text], |(from, to)| [from, to.trim_start_matches('.')]);
        let [from, to] = ends.map(|name| repository.commit(if name.is_empty() { "HEAD" } else { name }));
        Some(differing(repository, files, from, Some(to?)))
    });
}

/// `git stash`, which takes uncommitted changes away.
pub(super) fn stash(cx: &mut Context<'_>, args: &Args<'_>) {
    let takes_untracked = args.has("--include-untracked --all");
    let is_index_stale = cx.git.has_uncommitted || (takes_untracked && cx.git.has_changed_refs);
    let is_taken = |(_, status): &(PathBuf, Status)| match status {
        Status::Modified | Status::Staged => true,
        Status::Untracked => takes_untracked,
        Status::Ignored | Status::IgnoredDirectory | Status::Nested => false,
    };
    // The operands of `save` are its message.
    let paths = if args.subcommand.ends_with(&["save".to_owned()]) { &[][..] } else { &args.operands };
    check(cx, paths, args.command.span, |repository, mut files| {
        files.retain(|file| match repository.status(file) {
            Ok(found) if is_index_stale && found.is_empty() => file.exists(),
            found => found.map_or(true, |found| found.iter().any(is_taken)),
        });
        Some(files)
    });
}

/// `git stash pop` and its kin, which bring a stash's changes back.
pub(crate) fn unstash(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let name = match args.operands.last().and_then(Word::known) {
        Some(number) if number.parse::<usize>().is_ok() => format!("stash@{{{number}}}"),
        Some(name) if args.operands.len() > usize::from(args.subcommand.ends_with(&["branch".to_owned()])) => {
            name.to_owned()
        }
        _ => "stash".to_owned(),
    };
    check(cx, &[], args.command.span, |repository, files| {
        // A stash's first parent is what it changes, and its third holds the untracked files.
        let stash = repository.commit(&name)?;
        let [base, untracked] = ["^1", "^3"].map(|parent| repository.commit(&format!("{stash}{parent}")));
        Some(
            [differing(repository, files.clone(), base, Some(stash)), differing(repository, files, None, untracked)]
                .concat(),
        )
    });
    Stream::Opaque
}

/// Reports those of the gate's files that `paths` select and that are `changed`.
fn check(
    cx: &mut Context<'_>,
    paths: &[Word],
    span: Span,
    changed: impl FnOnce(&Repository, Vec<PathBuf>) -> Option<Vec<PathBuf>>,
) {
    let Some(repository) = super::open(cx).filter(|found| cx.workspace.project().starts_with(found.root())) else {
        return;
    };
    let targets: Vec<_> = paths.iter().filter_map(|word| pathspec::target(cx, word)).collect();
    let mut files = cx.workspace.gate_files();
    files.retain(|file| {
        targets.is_empty()
            || targets.iter().any(|target| target.place().is_none_or(|place| file.starts_with(&place.real)))
    });
    for file in changed(&repository, files).unwrap_or_default() {
        cx.report(EffectKind::Privilege, format!("{}, which git would change", cx.workspace.show(&file)), span);
    }
}

fn commit(repository: &Repository, revision: &Word) -> Option<ObjectId> {
    let name = revision.known().map(|name| if name == "-" { "@{-1}" } else { name })?;
    // Git makes a branch of its own for a name that only a remote has.
    let on_remote = || repository.remotes().keys().find_map(|remote| repository.commit(&format!("{remote}/{name}")));
    repository.commit(name).or_else(on_remote)
}

/// The `files` that differ between two commits. `None` stands for a commit with no files.
fn differing(
    repository: &Repository,
    files: Vec<PathBuf>,
    from: Option<ObjectId>,
    to: Option<ObjectId>,
) -> Vec<PathBuf> {
    let versions = repository.objects_at(from, &files).into_iter().zip(repository.objects_at(to, &files));
    files.into_iter().zip(versions).filter(|(_, (old, new))| old != new).map(|(file, _)| file).collect()
}
