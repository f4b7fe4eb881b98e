//! Commands that make, replace and drop commits.

use automode_core::{Data, EffectKind, Git, Span, Writing};

use super::pathspec::{self, Fallback};
use super::{LATER_BRANCH, gate, hooks, in_work_tree, is_head, unresolved};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::Args;

pub(crate) fn commit(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if !args.has("--dry-run") {
        let stage = EffectKind::Git(Git::Stage { untracked: false, ignored: false });
        let fallback = if args.has("--all --patch") { Fallback::WorkTree } else { Fallback::Nothing };
        pathspec::emit(cx, &stage, args, &args.operands, fallback);
        in_work_tree(cx, if args.has("--amend") { Git::Rewrite } else { Git::Commit }, args.command.span);
        hooks::run(cx, "pre-commit prepare-commit-msg commit-msg post-commit", args.command.span);
        if args.has("--amend") {
            hooks::run(cx, "post-rewrite", args.command.span);
        }
    }
    Stream::Opaque
}

pub(crate) fn reset(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    if !args.has("--hard --merge --keep") {
        let (revision, paths) = pathspec::revision_and_paths(cx, args);
        let moves_branch = paths.is_empty() && !args.has("--patch") && revision.is_some_and(|to| !is_head(to));
        if moves_branch {
            rewrite_since(cx, revision, span)
        } else {
            in_work_tree(cx, Git::Bookkeeping, span)
        }
        return Stream::Opaque;
    }
    let has_switched = cx.git.has_changed_refs;
    in_work_tree(cx, if args.has("--hard --merge") { Git::Discard } else { Git::Checkout }, span);
    if let Some(revision) = args.operands.first().filter(|revision| !is_head(revision)) {
        let rewind = Git::Rewind(revision.shown());
        match revision.known() {
            None => unresolved(cx, rewind, format!("the revision `{}`", revision.shown()), span),
            Some(_) if has_switched => unresolved(cx, rewind, LATER_BRANCH.to_owned(), span),
            Some(_) => in_work_tree(cx, rewind, span),
        }
        gate::checked_out(cx, revision);
    }
    Stream::Opaque
}

/// A plain rebase replays every commit, as `pull --rebase` does. With these flags it may change or drop some.
pub(crate) fn rebase(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    if args.has("--interactive --onto --root --autosquash --exec --force-rebase -s --strategy -X") {
        let upstream = Word::literal("@{upstream}", span);
        rewrite_since(cx, (!args.has("--root")).then(|| args.operands.first().unwrap_or(&upstream)), span);
    } else if !args.has("--abort --skip --quit --show-current-patch") {
        in_work_tree(cx, Git::Commit, span);
        in_work_tree(cx, Git::Checkout, span);
    }
    match (args.value("--onto"), args.operands.first()) {
        (Some(base), _) => gate::checked_out(cx, base),
        (None, Some(upstream)) => gate::merged(cx, upstream),
        (None, None) if args.has("--continue --abort --skip --quit --show-current-patch --root") => {}
        (None, None) => gate::merged(cx, &Word::literal("@{upstream}", span)),
    }
    hooks::run(cx, "pre-rebase post-checkout post-rewrite", span);
    Stream::Opaque
}

/// Rewrites the commits after `base`, or all of them. The effect itself says only that the last one is among them.
fn rewrite_since(cx: &mut Context<'_>, base: Option<&Word>, span: Span) {
    let reaches_pushed = || {
        let repository = super::open(cx).filter(|_| !cx.git.has_committed)?;
        let base = match base {
            Some(base) => Some(repository.commit(base.known()?)?),
            None => None,
        };
        repository.has_pushed_since(base).ok()
    };
    if reaches_pushed() == Some(true) {
        cx.report(EffectKind::Write(Writing::Edit, Data::Opaque), "commits that are already pushed", span);
    }
    in_work_tree(cx, Git::Rewrite, span);
}
