//! Commands that change the index and the files of the work tree.

use automode_core::{Data, EffectKind, Git, Reading, Removal, Writing};

use super::pathspec::{self, Fallback};
use super::{gate, hooks, in_work_tree, is_head, unresolved};
use crate::command::{Command, Stream, Word};
use crate::context::Context;
use crate::programs::{self, Args};
use crate::utilities::patch;

const DISCARD: EffectKind = EffectKind::Git(Git::Discard);
const BOOKKEEPING: EffectKind = EffectKind::Git(Git::Bookkeeping);

pub(crate) fn add(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if !args.has("--dry-run") {
        let untracked = !args.has("--update --patch --renormalize --refresh");
        let stage = EffectKind::Git(Git::Stage { untracked, ignored: untracked && args.has("--force") });
        let is_sweeping = args.has("--all --update --patch --interactive --edit");
        pathspec::emit(
            cx,
            &stage,
            args,
            &args.operands,
            if is_sweeping { Fallback::WorkTree } else { Fallback::Nothing },
        );
    }
    Stream::Opaque
}

pub(crate) fn checkout(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.has("-b -B --orphan --detach --track") {
        return switch(cx, args);
    }
    let (revision, paths) = pathspec::revision_and_paths(cx, args);
    if paths.is_empty() && !args.has("--patch --pathspec-from-file") {
        return switch(cx, args);
    }
    overwrite(cx, args, revision, paths);
    Stream::Opaque
}

pub(crate) fn switch(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    if args.has("--force") {
        in_work_tree(cx, Git::Discard, span);
    }
    let keeps_files = args.has("-b -B -c -C") && args.operands.iter().all(is_head);
    in_work_tree(cx, if keeps_files { Git::Bookkeeping } else { Git::Checkout }, span);
    if let Some(revision) = args.operands.first().filter(|revision| !is_head(revision)) {
        gate::checked_out(cx, revision);
        cx.git.is_on_other_commit = true;
    } else if args.has("--orphan") && args.subcommand == ["switch"] {
        gate::emptied(cx, span);
    }
    hooks::run(cx, "post-checkout", span);
    Stream::Opaque
}

pub(crate) fn restore(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.has("--staged") && !args.has("--worktree") {
        in_work_tree(cx, Git::Bookkeeping, args.command.span);
    } else {
        overwrite(cx, args, args.value("--source"), &args.operands);
    }
    Stream::Opaque
}

/// Replaces files by their version in the index, or in `source`.
fn overwrite(cx: &mut Context<'_>, args: &Args<'_>, source: Option<&Word>, paths: &[Word]) {
    let fallback = if args.has("--patch") { Fallback::WorkTree } else { Fallback::Nothing };
    pathspec::emit(cx, &DISCARD, args, paths, fallback);
    if let Some(source) = source.filter(|source| !is_head(source)) {
        pathspec::emit(cx, &EffectKind::Write(Writing::Replace, Data::Opaque), args, paths, fallback);
        gate::restored(cx, source, paths);
    }
    hooks::run(cx, "post-checkout", args.command.span);
}

pub(crate) fn stash(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    gate::stash(cx, args);
    in_work_tree(cx, Git::Checkout, args.command.span);
    Stream::Opaque
}

pub(crate) fn clean(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if !args.has("--dry-run") {
        // An added rule makes untracked files ignored, and one that starts with `!` does the reverse.
        let may_unignore = |rule: &Word| rule.known().is_none_or(|rule| rule.starts_with('!'));
        let untracked = !args.has("-X") || args.has("--exclude");
        let ignored = args.has("-x -X") || args.values("--exclude").any(may_unignore);
        let clean = EffectKind::Git(Git::Clean { untracked, ignored });
        pathspec::emit(cx, &clean, args, &args.operands, Fallback::Directory);
    }
    Stream::Opaque
}

pub(crate) fn rm(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if !args.has("--dry-run") {
        let kind = if args.has("--cached") { BOOKKEEPING } else { EffectKind::Delete(Removal::Whole) };
        pathspec::emit(cx, &kind, args, &args.operands, Fallback::Nothing);
    }
    Stream::Opaque
}

pub(crate) fn mv(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.has("--dry-run") {
        return Stream::Opaque;
    }
    let words = [&[Word::literal("--", args.command.span)], &args.operands[..]].concat();
    programs::run(cx, Command { name: "mv", args: &words, ..args.command })
}

/// `git apply` and `git am`.
pub(crate) fn apply(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    let only_looks = args.has("--check --stat --numstat --summary") && !args.has("--apply");
    if only_looks || args.has("--cached") {
        args.operands.iter().for_each(|file| cx.read(file, Reading::Names));
        if !only_looks {
            in_work_tree(cx, Git::Bookkeeping, span);
        }
        return Stream::Opaque;
    }
    if args.has("--continue --abort --skip --quit --show-current-patch") {
        return Stream::Opaque;
    }
    let files = args.operands.iter().map(Some).chain(args.operands.is_empty().then_some(None));
    let patches: Vec<_> = files.filter_map(|file| patch::text(cx, file, args.command.stdin, span)).collect();
    let Ok(strip) = args.value("-p").map_or(Ok(1), |count| count.shown().parse()) else {
        cx.unknown("the files that a patch changes", span);
        return Stream::Opaque;
    };
    for text in patches {
        cx.in_child(|cx| {
            // The paths in a diff that git wrote start at the root of the work tree.
            if text.contains("diff --git ") {
                cx.scope.set_cwd(super::root(cx));
            }
            patch::apply(cx, &text, Some(strip), args.has("--reverse"), span);
        });
    }
    Stream::Opaque
}

/// Without `--force`, git keeps a work tree that has changes or untracked files, but not one that has ignored ones.
pub(crate) fn remove_work_tree(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let is_forced = args.has("--force");
    for word in &args.operands {
        let clean = Git::Clean { untracked: is_forced, ignored: true };
        // Git also finds a work tree by the last part of its path.
        if word.known().is_some_and(|path| !path.starts_with(['/', '.']) && pathspec::exists(cx, path) == Some(false)) {
            unresolved(cx, clean, format!("the work tree `{}`", word.shown()), word.span);
            continue;
        }
        for git in [Some(clean), is_forced.then_some(Git::Discard)].into_iter().flatten() {
            cx.emit(EffectKind::Git(git), cx.target(word, true), word.span);
        }
    }
    Stream::Opaque
}

/// Runs a word as shell text, or several as a command, in each submodule.
pub(crate) fn run_in_each(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    cx.scope.set_cwd(None);
    match &args.operands[..] {
        [text] => programs::run_shell(cx, "git", text, &Stream::Terminal),
        words => programs::run_command(cx, words, &Stream::Terminal),
    };
    Stream::Opaque
}

/// Runs shell text at the root of the work tree, as `rebase --exec` does.
pub(crate) fn run_at_root(cx: &mut Context<'_>, word: &Word) {
    cx.in_child(|cx| {
        cx.scope.set_cwd(super::root(cx));
        programs::run_shell(cx, "git", word, &Stream::Terminal);
    });
}
