//! `cp`, `mv`, `ln` and `install`: which file each source becomes.

use std::path::Path;

use automode_core::{Data, EffectKind, Place, Removal, Search, Target, Writing};

use super::{files, paths_in, read_deep, read_files, word_of};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::disk::platform;
use crate::overlay::Entry;
use crate::programs::Args;

/// How a command finds the new name of a source.
#[derive(Clone, Copy, Default)]
pub(super) struct Naming {
    /// The destination is a directory, whatever the disk says.
    pub(super) into: bool,
    /// The destination is the new name itself.
    pub(super) exact: bool,
    /// A source that ends with a slash stands for what is in it.
    pub(super) slash_means_contents: bool,
    /// A source keeps its whole path below the destination.
    pub(super) keeps_parents: bool,
}

pub(crate) fn cp(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let is_recursive = args.has("-r -a");
    let naming = Naming {
        slash_means_contents: platform::HAS_BSD_CP && args.command.name == "cp",
        keeps_parents: args.has("--parents"),
        ..Naming::default()
    };
    for (source, destination) in transfers(cx, args, naming) {
        if is_recursive {
            read_deep(cx, source, &Search::default());
        } else {
            read_files(cx, [source]);
        }
        // A recursive copy, or one that is told to, copies a link itself.
        let follows = args.has("-L -H -l -s") || !args.has("-r -a -P -d");
        let data = data_from(cx, source, follows, if args.has("-l -s") { Data::Link } else { Data::Copy });
        cx.write(&destination, overwriting(args), data);
    }
    Stream::Opaque
}

pub(crate) fn mv(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    for (source, destination) in transfers(cx, args, Naming::default()) {
        let (data, target) = (data_from(cx, source, false, Data::Moved), cx.target(&destination, false));
        let is_discarded = destination.known() == Some("/dev/null");
        cx.delete(source, if is_discarded { Removal::Whole } else { Removal::Moved });
        cx.emit(EffectKind::Write(overwriting(args), data), target, destination.span);
    }
    Stream::Opaque
}

pub(crate) fn ln(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let links = match &args.operands[..] {
        [source] if !args.has("-t") => {
            let here = Word::literal(".", source.span);
            vec![(source, inside(cx, &here, source, Naming::default()))]
        }
        operands => {
            let exact = args.has("-n") && operands.last().is_some_and(|last| files::is_link(cx, last));
            transfers(cx, args, Naming { exact, ..Naming::default() })
        }
    };
    for (source, link) in links {
        let target = cx.target(&link, false);
        let pointee = match (&target, source.known()) {
            (Target::Path(link), Some(text)) if args.has("-s") && !args.has("-r") => {
                let directory = link.real.parent().unwrap_or(Path::new("/"));
                cx.place(&directory.join(text).to_string_lossy(), true)
            }
            (Target::Path(_), Some(text)) => cx.place(text, true),
            _ => None,
        };
        // A later write through the link would land in a place that nothing has looked at.
        if pointee.is_none() {
            cx.unknown(format!("a link to `{}`", source.shown()), source.span);
        }
        let writing = if args.has("-f") { Writing::Replace } else { Writing::Create };
        cx.emit(EffectKind::Write(writing, pointee.map_or(Data::Opaque, Data::Link)), target, link.span);
    }
    Stream::Opaque
}

pub(crate) fn install(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.has("-d") { files::mkdir(cx, args) } else { cp(cx, args) }
}

fn overwriting(args: &Args<'_>) -> Writing {
    let last = args.flags.iter().rfind(|flag| flag.is("-n -f -i"));
    if last.is_some_and(|flag| flag.is("-n")) { Writing::Create } else { Writing::Replace }
}

pub(super) fn data_from(cx: &Context<'_>, source: &Word, follow: bool, data: fn(Place) -> Data) -> Data {
    match cx.target(source, follow) {
        Target::Path(place) => data(place),
        _ => Data::Opaque,
    }
}

/// Each source with the path that it gets, by the operands and by `-t` and `-T`.
fn transfers<'a>(cx: &mut Context<'_>, args: &'a Args<'_>, naming: Naming) -> Vec<(&'a Word, Word)> {
    let naming = Naming { into: args.has("-t"), exact: naming.exact || args.has("-T"), ..naming };
    match (args.value("-t"), &args.operands[..]) {
        (Some(directory), sources) => destinations(cx, sources, directory, naming),
        // The last of the paths that one word stands for would be the destination.
        (None, [.., last]) if last.value.may_be_many() => {
            cx.unknown(format!("the destination of `{}`", args.title()), last.span);
            args.operands.iter().map(|source| (source, last.clone())).collect()
        }
        (None, [sources @ .., destination]) => destinations(cx, sources, destination, naming),
        (None, []) => Vec::new(),
    }
}

/// Each source with the path that it gets. A source comes twice if it is not certain what the destination is.
pub(super) fn destinations<'a>(
    cx: &Context<'_>,
    sources: &'a [Word],
    destination: &Word,
    naming: Naming,
) -> Vec<(&'a Word, Word)> {
    let is_many = !matches!(sources, [Word { value: Value::Known(_) | Value::Shaped(_), .. }]);
    let (is_inside, is_exact) = match cx.entry_at(destination) {
        _ if naming.exact => (false, true),
        _ if naming.into || sources.len() > 1 => (true, false),
        Entry::Directory => (true, false),
        Entry::Missing if destination.known().is_some_and(|path| path.ends_with('/')) => {
            let is_renamed = !is_many && sources.iter().any(|source| cx.entry_at(source) == Entry::Directory);
            (!is_renamed, is_renamed)
        }
        Entry::File | Entry::Missing => (false, true),
        Entry::Uncertain => (destination.known().is_some(), true),
    };
    let mut pairs = Vec::new();
    for source in sources.iter().filter(|source| source.known() != Some("") && destination.known() != Some("")) {
        pairs.extend(is_inside.then(|| (source, inside(cx, destination, source, naming))));
        pairs.extend(is_exact.then(|| (source, destination.clone())));
    }
    pairs
}

/// The path that `source` gets in `directory`.
fn inside(cx: &Context<'_>, directory: &Word, source: &Word, naming: Naming) -> Word {
    let (Value::Known(parent) | Value::Shaped(parent), Value::Known(path) | Value::Shaped(path)) =
        (&directory.value, &source.value)
    else {
        return paths_in(cx, directory);
    };
    let name = match path.trim_end_matches('/').rsplit('/').next().unwrap_or_default() {
        _ if naming.keeps_parents => path,
        _ if naming.slash_means_contents && path.ends_with('/') => return directory.clone(),
        "" | "." | ".." => return directory.clone(),
        name => name,
    };
    word_of(&format!("{parent}/{name}"), directory.span)
}
