//! Programs that change nothing, but whose output later commands use.

use std::path::Path;

use automode_core::Target;

use super::{common_root, keys, reveal_variable};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::{Args, strip_prefix};

pub(crate) fn cat(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    match &args.operands[..] {
        _ if !args.flags.is_empty() => Stream::Opaque,
        [] => args.command.stdin.clone(),
        [file] if file.known() == Some("-") => args.command.stdin.clone(),
        [file] => match cx.target(file, true) {
            Target::Path(place) if !cx.is_remote() => Stream::File(place.real),
            _ => Stream::Opaque,
        },
        _ => Stream::Opaque,
    }
}

pub(crate) fn ls(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let prints_only_names = args.flags.iter().all(|flag| flag.is("-1 -A -S -d -r -t"));
    // The names in a directory are printed without it, so as paths they would lead elsewhere.
    let is_printed = |word: &Word| matches!(word.value, Value::PathsIn(_)) || cx.entry_at(word) == Entry::File;
    let root = match &args.operands[..] {
        _ if !prints_only_names => None,
        [] => cx.scope.cwd().map(Path::to_owned),
        operands if args.has("-d") || operands.iter().all(is_printed) => common_root(cx, operands),
        _ => None,
    };
    root.map_or(Stream::Opaque, Stream::PathsIn)
}

/// Counts and hashes stand alone unless a file's name follows them.
pub(crate) fn summary(_cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.operands.is_empty() { Stream::Tokens } else { Stream::Opaque }
}

pub(crate) fn cut(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let value = |flag| args.value(flag).and_then(Word::known);
    let is_plain = args.flags.iter().all(|flag| flag.is("-b -c -d -f -s"));
    keys::read_lines(cx, &args.operands, args.flags.len() == 2 && value("-d") == Some("=") && value("-f") == Some("1"));
    parts_of_tokens(args, is_plain && args.operands.is_empty())
}

pub(crate) fn tr(_cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    parts_of_tokens(args, args.has("-d") && args.operands.len() == 1)
}

/// What is left of tokens when a filter `only_removes` characters is tokens.
fn parts_of_tokens(args: &Args<'_>, only_removes: bool) -> Stream {
    if only_removes && *args.command.stdin == Stream::Tokens { Stream::Tokens } else { Stream::Opaque }
}

pub(crate) fn date(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let mut is_token = args.has("-I");
    for operand in &args.operands {
        match strip_prefix(operand, "+") {
            Some(format) => is_token = format.known().is_some_and(is_token_format),
            None if args.has("-j") => {}
            None => cx.unknown(format!("`date {}`, which may set the clock", operand.shown()), operand.span),
        }
    }
    if is_token { Stream::Tokens } else { Stream::Opaque }
}

fn is_token_format(format: &str) -> bool {
    let is_plain = |text: &str| text.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.:".contains(letter));
    let is_number = |field: &str| {
        let field = field.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '-');
        field.starts_with(|letter| "CFGHIMNRSTUVWYZabdhjmsuwyz".contains(letter)) && is_plain(field)
    };
    let mut parts = format.split('%');
    format.contains('%')
        && !format.starts_with(['-', '.'])
        && parts.next().is_some_and(is_plain)
        && parts.all(is_number)
}

pub(crate) fn basename(_cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let (paths, suffix) = match &args.operands[..] {
        [path, suffix] if args.flags.is_empty() => (std::slice::from_ref(path), Some(suffix)),
        paths => (paths, args.value("-s")),
    };
    each_line(paths, |path| {
        let name = path.rsplit('/').find(|part| !part.is_empty()).unwrap_or(path.get(..1)?);
        let stem = name.strip_suffix(suffix.map_or(Some(""), Word::known)?);
        Some(stem.filter(|stem| !stem.is_empty()).unwrap_or(name).to_owned())
    })
}

pub(crate) fn dirname(_cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    each_line(&args.operands, |path| {
        let parent = path.trim_end_matches('/').rsplit_once('/').map(|(parent, _)| parent.trim_end_matches('/'));
        let top = if path.starts_with('/') { "/" } else { "." };
        Some(parent.filter(|parent| !parent.is_empty()).unwrap_or(top).to_owned())
    })
}

pub(crate) fn realpath(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let resolves = args.command.name.ends_with("realpath") || args.has("-f");
    if !resolves || cx.is_remote() || !args.flags.iter().all(|flag| flag.is("-f -q")) {
        return Stream::Opaque;
    }
    each_line(&args.operands, |path| {
        cx.place(path, true)?.real.to_str().filter(|_| !path.is_empty()).map(str::to_owned)
    })
}

pub(crate) fn seq(_cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let is_natural =
        |word: &Word| matches!(&word.value, Value::Known(text) | Value::Shaped(text) if !text.contains('-'));
    let is_plain = args.flags.iter().all(|flag| flag.is("-w")) && args.operands.iter().all(is_natural);
    if is_plain { Stream::Tokens } else { Stream::Opaque }
}

pub(crate) fn printenv(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.operands.is_empty() {
        reveal_variable(cx, None, args.command.span);
    }
    for name in &args.operands {
        reveal_variable(cx, name.known(), name.span);
    }
    Stream::Opaque
}

/// A line for each word, if every word and every line is known.
fn each_line(words: &[Word], line: impl Fn(&str) -> Option<String>) -> Stream {
    let lines: Option<String> = words.iter().map(|word| Some(line(word.known()?)? + "\n")).collect();
    lines.map_or(Stream::Opaque, Stream::Text)
}
