//! Commands that talk to other repositories.

use automode_core::{Data, EffectKind, Git, Push, Writing};

use super::{LATER_BRANCH, drop_ref, in_work_tree, unresolved};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::Args;

const ALL_BRANCHES: &str = "refs/heads/*";

/// Fetches from the remotes that the repository or its submodules name.
pub(crate) fn fetch_default(cx: &mut Context<'_>, word: &Word) {
    in_work_tree(cx, Git::Fetch(None), word.span);
}

/// Fetches from the remote or URL that `word` names.
pub(crate) fn fetch_from(cx: &mut Context<'_>, word: &Word) {
    in_work_tree(cx, Git::Fetch(Some(word.shown())), word.span);
}

/// `git fetch`, and the first half of `git pull`.
pub(crate) fn fetch(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let count = if args.has("--multiple") { args.operands.len() } else { args.operands.len().min(1) };
    let (remotes, refspecs) = args.operands.split_at(count);
    if remotes.is_empty() {
        in_work_tree(cx, Git::Fetch(None), args.command.span);
    }
    for remote in remotes {
        fetch_from(cx, remote);
    }
    for refspec in refspecs {
        let text = refspec.shown();
        let is_forced = args.has("--force --prune") || text.starts_with('+');
        let is_whole = matches!(refspec.value, Value::Known(_) | Value::Shaped(_));
        match text.split_once(':').map(|(_, local)| local) {
            Some(local) if !is_forced || local.is_empty() || local.starts_with("refs/remotes/") => {}
            Some(local) if refspec.known().is_some() && !local.contains('*') => {
                drop_ref(cx, &Word::literal(local, refspec.span));
            }
            None if is_whole || !is_forced => {}
            _ => unresolved(cx, Git::DropRef(text.clone()), format!("the refs that `{text}` overwrites"), refspec.span),
        }
    }
    Stream::Opaque
}

pub(crate) fn push(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    let remote = args.operands.first().or_else(|| args.value("--repo")).map(Word::shown);
    if args.has("--dry-run") {
        in_work_tree(cx, Git::Fetch(remote), span);
        return Stream::Opaque;
    }
    let has_switched = cx.git.has_changed_refs;
    let config = super::config(cx);
    let is_remapped = config.as_ref().zip(remote.as_ref()).is_some_and(|(config, remote)| config.remaps_pushes(remote));
    for word in refspecs(args) {
        let text = word.as_ref().map(Word::shown);
        let force = args.has("--force --force-with-lease --mirror --prune --delete")
            || text.as_ref().is_some_and(|text| text.starts_with('+') || text.starts_with(':') && text.len() > 1);
        let refspec = text.as_deref().map(|text| match text.trim_start_matches('+') {
            name if args.has("--delete") => format!(":{name}"),
            // A lone colon pushes every branch that both sides have.
            ":" => ALL_BRANCHES.to_owned(),
            name => match config.as_ref().and_then(|config| config.upstream_for_push(name)) {
                Some(upstream) => format!("{name}:{upstream}"),
                None => name.to_owned(),
            },
        });
        let push = Git::Push(Push { remote: remote.clone(), refspec, force });
        match word {
            Some(word) if word.known().is_none() => unresolved(cx, push, format!("the ref `{}`", word.shown()), span),
            _ if is_remapped => unresolved(cx, push, "the refs that the remote's settings choose".to_owned(), span),
            word if has_switched && word.as_ref().is_none_or(super::is_head) => {
                unresolved(cx, push, LATER_BRANCH.to_owned(), span);
            }
            _ => in_work_tree(cx, push, span),
        }
    }
    Stream::Opaque
}

/// What a push names, by operand or by flag. `None` leaves the choice to the config.
fn refspecs(args: &Args<'_>) -> Vec<Option<Word>> {
    let mut refspecs = Vec::new();
    let mut operands = args.operands.iter().skip(1);
    while let Some(word) = operands.next() {
        let tag = if word.known() == Some("tag") { operands.next() } else { None };
        refspecs.push(Some(match tag.and_then(Word::known) {
            Some(name) => Word::literal(format!("refs/tags/{name}"), word.span),
            None => tag.unwrap_or(word).clone(),
        }));
    }
    if refspecs.is_empty() && !args.has("--mirror --all --tags") {
        refspecs.push(None);
    }
    for (flags, glob) in [("--mirror", "refs/*"), ("--all", ALL_BRANCHES), ("--tags --follow-tags", "refs/tags/*")] {
        if args.has(flags) {
            refspecs.push(Some(Word::literal(glob, args.command.span)));
        }
    }
    refspecs
}

pub(crate) fn clone(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let Some(source) = args.operands.first() else { return Stream::Opaque };
    let derived = source.known().map_or(Value::ANY, |url| {
        let name = url.trim_end_matches('/').trim_end_matches("/.git").rsplit(['/', ':']).next().unwrap_or(url);
        let suffix = if args.has("--bare --mirror") { ".git" } else { "" };
        Value::Known(format!("{}{suffix}", name.trim_end_matches(".git")))
    });
    let directory = args.operands.get(1).cloned().unwrap_or(Word { value: derived, span: source.span });
    cx.emit(EffectKind::Git(Git::Fetch(Some(source.shown()))), cx.target(&directory, true), source.span);
    cx.write(&directory, Writing::Create, Data::Foreign(source.shown()));
    Stream::Opaque
}
