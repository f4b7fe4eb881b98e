//! Programs that make, overwrite and remove files.

use std::path::Path;

use automode_core::{Catastrophe, Data, EffectKind, Reading, Removal, Span, Writing};

use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::{Args, head, is_among, strip_prefix};
use crate::shell;

/// How the names of whole disks and their partitions start, below `/dev`.
const DISKS: &[&str] =
    &["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/", "ada", "da", "root"];

const MAX_FILE: u64 = 4 << 30;

pub(crate) fn rm(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    for path in &args.operands {
        let is_kept_if_full = !args.has("-r") && cx.entry_at(path) == Entry::Directory && !is_link(cx, path);
        cx.delete(path, if is_kept_if_full { Removal::Empty } else { Removal::Whole });
    }
    Stream::Opaque
}

pub(crate) fn mkdir(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    for path in &args.operands {
        cx.make_directory(path, args.has("-p -d"));
    }
    Stream::Opaque
}

pub(crate) fn tee(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let stdin = args.command.stdin;
    for path in &args.operands {
        let data = shell::data(cx, stdin);
        cx.write(path, if args.has("-a") { Writing::Append } else { Writing::Replace }, data);
    }
    stdin.clone()
}

pub(crate) fn dd(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let value = |name: &str| args.operands.iter().rev().find_map(|operand| operand.known()?.strip_prefix(name));
    if value("if=").is_some_and(|input| is_among("/dev/zero /dev/*random", input)) && value("of=") != Some("/dev/null")
    {
        let count = value("count=").and_then(bytes).unwrap_or(u64::MAX);
        check_size(cx, count.saturating_mul(value("bs=").and_then(bytes).unwrap_or(512)), args.command.span);
    }
    for operand in &args.operands {
        if let Some(input) = strip_prefix(operand, "if=") {
            cx.read(&input, Reading::Content);
        } else if let Some(output) = strip_prefix(operand, "of=") {
            overwrite(cx, &output);
        } else if !head(operand).contains('=') {
            cx.unknown(format!("the argument `{}` of `dd`", operand.shown()), operand.span);
        }
    }
    Stream::Opaque
}

/// A converter that is told of no output file, and so writes one beside its input.
pub(crate) fn convert(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let extension = match args.value("--to").map(Word::shown).as_deref() {
        _ if args.has("--stdout --output --output-dir") => return Stream::Opaque,
        None if args.operands.len() > 1 => return Stream::Opaque,
        None => "txt".to_owned(),
        Some("script" | "python") => "py".to_owned(),
        Some("markdown") => "md".to_owned(),
        Some(format) => format.to_owned(),
    };
    for input in &args.operands {
        let output = input.known().map(|path| Path::new(path).with_extension("").display().to_string());
        let value = output.map_or(Value::ANY, |stem| Value::Known(format!("{stem}.{extension}")));
        cx.write(&Word { value, span: input.span }, Writing::Generate, Data::Opaque);
    }
    Stream::Opaque
}

/// The role of the size that a new file is given.
pub(crate) fn size(cx: &mut Context<'_>, word: &Word) {
    check_size(cx, word.known().and_then(bytes).unwrap_or_default(), word.span);
}

fn check_size(cx: &mut Context<'_>, size: u64, span: Span) {
    if size > MAX_FILE {
        cx.unknown("a file that may fill the disk", span);
    }
}

/// A size such as `512`, `10M` or `2GiB`.
fn bytes(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let power = unit.chars().next().and_then(|unit| " KMGTP".find(unit.to_ascii_uppercase())).unwrap_or_default();
    Some(number.parse::<u64>().ok()?.saturating_mul(1 << (10 * power)))
}

/// The role of a file, or a whole disk, that is overwritten.
pub(crate) fn overwrite(cx: &mut Context<'_>, path: &Word) {
    let is_disk = |name: &str| DISKS.iter().any(|disk| name.starts_with(disk));
    let real = cx.target(path, true).place().map(|place| place.real.to_string_lossy().into_owned());
    if real.as_deref().and_then(|real| real.strip_prefix("/dev/")).is_some_and(is_disk) {
        cx.report(EffectKind::Catastrophe(Catastrophe::DiskWipe), format!("the disk {}", path.shown()), path.span);
    } else {
        cx.write(path, Writing::Replace, Data::Opaque);
    }
}

/// Prints a made-up name of the right shape, so that later commands are judged on a path in the right directory.
pub(crate) fn mktemp(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let template = args.operands.first();
    let directory = match args.value("-p --tmpdir") {
        Some(directory) => directory.known().map(str::to_owned),
        None if template.is_some() && !args.has("-t --tmpdir") => Some(String::new()),
        None => match cx.variable("TMPDIR") {
            Some(value) => value.known().map(|path| if path.is_empty() { "/tmp" } else { path }.to_owned()),
            None => cx.workspace.temp.first().map(|path| path.to_string_lossy().into_owned()),
        },
    };
    let suffix = args.value("--suffix").map_or(Some(""), Word::known);
    let (Some(directory), Some(template), Some(suffix)) =
        (directory, template.map_or(Some("tmp.XXXXXX"), Word::known), suffix)
    else {
        cx.unknown("the place of a temporary file", args.command.span);
        return Stream::Opaque;
    };
    let (before, after) = template.rsplit_once("XXX").unwrap_or((template, ""));
    let name = format!("{before}XXX{}{after}{suffix}", cx.effects().len());
    let path = if directory.is_empty() { name } else { format!("{}/{name}", directory.trim_end_matches('/')) };
    let word = Word::literal(&path, args.command.span);
    match (args.has("-u"), args.has("-d")) {
        (true, _) => {}
        (false, true) => cx.make_directory(&word, false),
        (false, false) => cx.write(&word, Writing::Create, Data::Opaque),
    }
    Stream::Text(path + "\n")
}

pub(super) fn is_link(cx: &Context<'_>, word: &Word) -> bool {
    cx.target(word, false) != cx.target(word, true)
}
