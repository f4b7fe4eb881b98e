//! Object storage.

use automode_core::{Data, Reading, Removal, Search, Writing};

use super::{CHANGE, DESTROY, QUERY, SEND};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::{Args, head};

/// `cp`, `mv` and `sync` between this disk and buckets.
pub(crate) fn transfer(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let Some((to, sources)) = args.operands.split_last() else { return Stream::Opaque };
    if args.has("--dryrun --dry-run") {
        cx.report(QUERY, to.shown(), args.command.span);
        return Stream::Opaque;
    }
    let verb = args.subcommand.last().map(String::as_str);
    let is_tree = matches!(verb, Some("sync" | "rsync")) || args.has("--recursive");
    for from in sources {
        if is_object(from) {
            read_object(cx, from);
        } else if from.known() != Some("-") {
            cx.read(from, if is_tree { Reading::Tree(Search::default()) } else { Reading::Content });
        }
        if verb == Some("mv") {
            remove(cx, from);
        }
        if is_object(to) {
            cx.report(if is_object(from) { CHANGE } else { SEND }, to.shown(), to.span);
        } else if to.known() != Some("-") {
            let file = if is_tree { None } else { file_in(cx, to, from) };
            cx.write(file.as_ref().unwrap_or(to), Writing::Replace, Data::Foreign(from.shown()));
        }
    }
    if args.has("--delete") {
        remove(cx, to);
    }
    match sources {
        [from] if to.known() == Some("-") => Stream::Download(from.shown()),
        _ => Stream::Opaque,
    }
}

/// An object whose content is printed or copied. Buckets hold backups, state files and keys, and no rule can tell which.
pub(crate) fn read_object(cx: &mut Context<'_>, word: &Word) {
    cx.unknown(format!("the content of {}", word.shown()), word.span);
}

fn is_object(word: &Word) -> bool {
    head(word).contains("://")
}

fn remove(cx: &mut Context<'_>, word: &Word) {
    if is_object(word) { cx.report(DESTROY, word.shown(), word.span) } else { cx.delete(word, Removal::Whole) }
}

/// Where `from` lands, if `directory` is one.
fn file_in(cx: &Context<'_>, directory: &Word, from: &Word) -> Option<Word> {
    let place = cx.place(directory.known()?, true).filter(|place| cx.entry(&place.real) == Entry::Directory)?;
    let name = from.known()?.rsplit('/').next()?;
    Some(Word::literal(place.given.join(name).to_string_lossy(), directory.span))
}
