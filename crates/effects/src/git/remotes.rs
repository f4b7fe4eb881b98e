//! Commands that talk to other repositories.

use automode_core::{Data, EffectKind, Git, Push, Writing};

use super::{drop_ref, in_work_tree, may_have_switched, unresolved};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::Args;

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
    let sweeps = [("--mirror", "refs/*"), ("--all", "refs/heads/*"), ("--tags --follow-tags", "refs/tags/*")];
    let sweeps = sweeps.iter().filter(|(flags, _)| args.has(flags)).map(|(_, glob)| Word::literal(*glob, span));
    let named = args.operands.iter().skip(1).cloned();
    let mut refspecs: Vec<_> = named.chain(sweeps).map(Some).collect();
    if args.operands.len() < 2 && !args.has("--mirror --all --tags") {
        refspecs.push(None);
    }
    let has_switched = may_have_switched(cx);
    for word in refspecs {
        let text = word.as_ref().map(Word::shown);
        let refspec = text.as_deref().map(|text| text.trim_start_matches('+'));
        let refspec = refspec.map(|name| if args.has("--delete") { format!(":{name}") } else { name.to_owned() });
        let force = args.has("--force --force-with-lease --mirror --prune --delete")
            || text.is_some_and(|text| text.starts_with('+') || text.starts_with(':') && text.len() > 1);
        // A lone colon pushes every branch that both sides have.
        let refspec = refspec.map(|refspec| if refspec == ":" { "refs/heads/*".to_owned() } else { refspec });
        let push = Git::Push(Push { remote: remote.clone(), refspec, force });
        match word {
            Some(word) if word.known().is_none() => unresolved(cx, push, format!("the ref `{}`", word.shown()), span),
            word if has_switched && word.as_ref().is_none_or(super::is_head) => {
                unresolved(cx, push, "the branch that is checked out by then".to_owned(), span);
            }
            _ => in_work_tree(cx, push, span),
        }
    }
    Stream::Opaque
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
