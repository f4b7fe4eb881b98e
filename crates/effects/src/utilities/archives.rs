//! `tar` and the compressors.

use automode_core::{Data, EffectKind, Reading, Removal, Search, Transfer, Writing};

use super::copying::data_from;
use super::remote::host_of;
use super::{paths_in, read_deep, read_files, with_suffix, word_of};
use crate::command::{Command, Stream, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::{self, Args, change_directory, head};

/// A part of the names of each compressor but gzip, and the suffix of its files.
const COMPRESSORS: &[(&str, &str)] =
    &[("bz", ".bz2"), ("bunzip", ".bz2"), ("xz", ".xz"), ("zstd", ".zst"), ("lz4", ".lz4"), ("brotli", ".br")];

pub(crate) fn tar(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if let Some(words) = with_dashes(args.command.args) {
        return programs::run(cx, Command { args: &words, ..args.command });
    }
    let span = args.command.span;
    let archive = args.value("-f").filter(|archive| archive.known() != Some("-"));
    if let Some(host) = archive.and_then(host_of) {
        cx.report(EffectKind::Network(Transfer::Send), host, span);
    }
    let packs = args.has("-c -r");
    match archive {
        Some(archive) if packs => {
            cx.write(archive, if args.has("-c") { Writing::Replace } else { Writing::Edit }, Data::Opaque)
        }
        Some(archive) => cx.read(archive, if args.has("-t") { Reading::Names } else { Reading::Content }),
        None => {}
    }
    // Each `-C` holds for the names that follow it.
    let mut directories =
        args.flags.iter().filter(|flag| flag.is("-C")).filter_map(|flag| flag.value.as_ref()).peekable();
    for name in &args.operands {
        while let Some(directory) = directories.next_if(|directory| directory.span.start <= name.span.start) {
            change_directory(cx, directory);
        }
        if packs {
            read_deep(cx, name, &Search::default());
            if args.has("--remove-files") {
                cx.delete(name, Removal::Whole);
            }
        } else if args.has("-x") {
            extract(cx, args, archive);
        }
    }
    directories.for_each(|directory| change_directory(cx, directory));
    if args.has("-x") {
        extract(cx, args, archive);
    } else if !packs && !args.has("-t") {
        cx.unknown("what `tar` is to do", span);
    }
    Stream::Opaque
}

fn extract(cx: &mut Context<'_>, args: &Args<'_>, archive: Option<&Word>) {
    let origin = match (archive, args.command.stdin) {
        _ if args.has("-O") => return,
        (Some(archive), _) => archive.shown(),
        (None, Stream::Download(url)) => url.clone(),
        (None, _) => "an archive".to_owned(),
    };
    let writing = if args.has("-k") { Writing::Create } else { Writing::Replace };
    cx.write(&paths_in(cx, &Word::literal(".", args.command.span)), writing, Data::Foreign(origin));
}

/// Rewrites the old style, `tar cfz out.tgz src`, in which the values follow all the letters.
fn with_dashes(words: &[Word]) -> Option<Vec<Word>> {
    let (first, mut rest) = words.split_first()?;
    let letters =
        first.known().filter(|letters| letters.len() < 20 && letters.bytes().all(|byte| byte.is_ascii_alphabetic()))?;
    let mut dashed = Vec::new();
    for letter in letters.chars() {
        dashed.push(Word::literal(format!("-{letter}"), first.span));
        if "fCTXIb".contains(letter) {
            dashed.extend(rest.split_off_first().cloned());
        }
    }
    (!dashed.is_empty()).then(|| [&dashed, rest].concat())
}

/// `gzip` and its kin, which replace a file by its packed or unpacked form.
pub(crate) fn compress(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let name = args.command.name;
    let suffix = COMPRESSORS.iter().find(|(part, _)| name.contains(part)).map_or(".gz", |(_, suffix)| suffix);
    let keeps = args.has("-k") || matches!(suffix, ".zst" | ".lz4" | ".br") && !args.has("--rm");
    read_files(cx, &args.operands);
    if args.has("-c -t -l") {
        return Stream::Opaque;
    }
    for file in args.operands.iter().filter(|file| file.known() != Some("-")) {
        let result = match args.value("-o") {
            Some(output) => output.clone(),
            None if !args.has("-d") && !name.contains("un") => with_suffix(file, suffix),
            None if file.known().is_none() => file.clone(),
            None => match head(file).rsplit_once('.') {
                Some((stem, "tgz" | "txz" | "tbz" | "tbz2")) => word_of(&format!("{stem}.tar"), file.span),
                Some((stem, _)) if cx.entry_at(file) != Entry::Missing || head(file).ends_with(suffix) => {
                    word_of(stem, file.span)
                }
                // The program looks for the name with its suffix.
                _ => file.clone(),
            },
        };
        let writing = if args.has("-f") { Writing::Replace } else { Writing::Create };
        if keeps {
            cx.write(&result, writing, Data::Opaque);
        } else {
            let data = data_from(cx, file, false, Data::Moved);
            cx.delete(file, Removal::Moved);
            cx.write(&result, writing, data);
        }
    }
    Stream::Opaque
}
