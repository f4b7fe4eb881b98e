//! Which files git's path arguments stand for.

use std::path::Path;

use automode_core::{EffectKind, Span, Target};

use crate::command::{Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::Args;

const WILDCARDS: [char; 4] = ['*', '?', '[', '\\'];

/// What a command acts on when it is given no path.
#[derive(Clone, Copy)]
pub(super) enum Fallback {
    Nothing,
    Directory,
    WorkTree,
}

/// Reports an effect on each pathspec of a command.
pub(super) fn emit(cx: &mut Context<'_>, kind: &EffectKind, args: &Args<'_>, paths: &[Word], fallback: Fallback) {
    let span = args.command.span;
    let mut targets: Vec<(Target, Span)> =
        paths.iter().filter_map(|word| Some((target(cx, word)?, word.span))).collect();
    if args.has("--pathspec-from-file") {
        targets.push((some_files_of(super::work_tree(cx)), span));
    }
    if targets.is_empty() {
        let here = || cx.target(&Word::literal(".", span), true);
        let target = match fallback {
            Fallback::WorkTree => super::work_tree(cx),
            Fallback::Directory => here(),
            Fallback::Nothing if paths.is_empty() => return,
            // Exclusions alone stand for everything else.
            Fallback::Nothing => some_files_of(here()),
        };
        targets.push((target, span));
    }
    for (target, span) in targets {
        super::emit(cx, kind.clone(), target, span);
    }
}

/// `None` for a pathspec that only takes files away from the others.
pub(super) fn target(cx: &Context<'_>, word: &Word) -> Option<Target> {
    let Some(text) = word.known() else { return Some(cx.target(word, false)) };
    let (magic, pattern) = split_magic(text);
    if magic.iter().any(|name| matches!(*name, "exclude" | "!" | "^")) {
        return None;
    }
    let is_from_top = magic.iter().any(|name| matches!(*name, "top" | "/"));
    let Some(base) = (if is_from_top { super::root(cx) } else { Some(".".into()) }) else {
        return Some(super::work_tree(cx));
    };
    let at = |path: &str| {
        let path = if path.is_empty() { base.clone() } else { base.join(path) };
        cx.target(&Word::literal(path.to_string_lossy(), word.span), false)
    };
    if magic.iter().any(|name| !matches!(*name, "top" | "/" | "glob" | "literal")) {
        return Some(some_files_of(at("")));
    }
    // Brackets are common in the names of routes, as in `app/[id]/page.tsx`.
    let is_literal =
        || magic.contains(&"literal") || !pattern.contains(['*', '?']) && exists(cx, pattern) == Some(true);
    Some(match pattern.split_once(WILDCARDS) {
        Some((fixed, rest)) if !is_literal() && !rest.contains("..") => {
            some_files_of(at(fixed.rsplit_once('/').map_or("", |(directory, _)| directory)))
        }
        Some(_) if !is_literal() => some_files_of(super::work_tree(cx)),
        _ => at(pattern),
    })
}

/// Splits the operands of `checkout` or `reset` into a revision and paths, as git would.
pub(super) fn revision_and_paths<'a>(cx: &Context<'_>, args: &'a Args<'_>) -> (Option<&'a Word>, &'a [Word]) {
    match (args.dashes, args.operands.split_first()) {
        (Some(0), _) | (_, None) => (None, &args.operands),
        (None, Some((first, _))) if may_be_path(cx, first) => (None, &args.operands),
        (_, Some((first, rest))) => (Some(first), rest),
    }
}

/// A name that is neither a file nor a revision counts as a revision: restoring a missing file loses nothing.
fn may_be_path(cx: &Context<'_>, word: &Word) -> bool {
    let is_revision = |name| super::open(cx).is_some_and(|repository| repository.commit(name).is_some());
    match &word.value {
        Value::Known(text) if text.starts_with(':') || text.contains(WILDCARDS) => true,
        Value::Known(text) => {
            // What an earlier `git switch` leaves uncertain is tracked and unchanged, so the disk as it is decides.
            let is_on_disk = || cx.place(text, false).is_none_or(|place| place.real.symlink_metadata().is_ok());
            exists(cx, text).unwrap_or_else(is_on_disk) && !is_revision(text)
        }
        Value::Shaped(shape) => shape.contains(['/', '.']),
        Value::PathsIn(_) | Value::Opaque { .. } => true,
    }
}

/// `None` if that cannot be told.
pub(super) fn exists(cx: &Context<'_>, path: &str) -> Option<bool> {
    let path = if Path::new(path).is_absolute() { path.into() } else { cx.scope.cwd()?.join(path) };
    match cx.entry(&path) {
        Entry::Missing => Some(false),
        Entry::File | Entry::Directory => Some(true),
        Entry::Uncertain => None,
    }
}

/// The words of `:(top,glob)pattern` or the signs of `:/!pattern`, and the pattern.
fn split_magic(text: &str) -> (Vec<&str>, &str) {
    let Some(rest) = text.strip_prefix(':') else { return (Vec::new(), text) };
    if let Some((words, pattern)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        return (words.split(',').collect(), pattern);
    }
    let pattern = rest.trim_start_matches(['/', '!', '^']);
    let signs = rest.strip_suffix(pattern).unwrap_or_default();
    (signs.matches(['/', '!', '^']).collect(), pattern.strip_prefix(':').unwrap_or(pattern))
}

pub(super) fn some_files_of(target: Target) -> Target {
    match target {
        Target::Path(place) => Target::Within(place),
        other => other,
    }
}
