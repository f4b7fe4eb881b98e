//! `xargs`.

use automode_core::Reading;

use super::escapes::{self, Dialect};
use super::{find, glob, run_words, streams, variables};
use crate::command::{Command, Stream, Value, Word};
use crate::context::Context;
use crate::programs::{self, Args};

const FLAGS: &str = "-0|--null -a|--arg-file= -d|--delimiter= -I= -J= -i|--replace=? -L|--max-lines= -l=? -n|--max-args= \
                     -P|--max-procs= -s|--max-chars= -R= -S= -r|--no-run-if-empty -t|--verbose -x|--exit";
/// The most commands that are analysed one by one.
const MAX_RUNS: usize = 1000;

pub(super) fn run(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    let args = programs::parse(cx, command, FLAGS, "args");
    let input = match args.value("-a") {
        Some(file) => {
            cx.read(file, Reading::Content);
            cx.place_of(file).map(|place| super::file_stream(cx, place.real)).unwrap_or_default()
        }
        None => command.stdin.clone(),
    };
    if let Stream::Download(url) = &input {
        cx.shell.download = Some(url.clone());
    }
    let words =
        if args.operands.is_empty() { vec![Word::literal("echo", command.span)] } else { args.operands.clone() };
    let marker = args.has("-I -J -i").then(|| args.value("-I -J -i").map_or(Some("{}"), Word::known));
    let batch = args.value("-n").and_then(Word::known).and_then(|count| count.parse::<usize>().ok());
    if marker == Some(None) || (args.has("-n") && batch.is_none()) {
        cx.unknown("an option of `xargs` whose value is not known", command.span);
    }
    let is_replacing = args.has("-I -i");
    let items = items(cx, &args, &input, &words, is_replacing)
        .filter(|items| items.len() <= MAX_RUNS || (!is_replacing && batch.is_none()));
    let items = items.filter(|items| items.len() <= glob::MAX_WORDS).unwrap_or_else(|| match streams::value(&input) {
        Value::Known(_) | Value::Opaque { .. } => vec![if is_replacing { Value::ANY } else { Value::ANY_WORDS }],
        value => vec![value],
    });
    let size = if is_replacing { 1 } else { batch.unwrap_or(usize::MAX).max(1) };
    let batches: Vec<&[Value]> = if items.is_empty() { vec![&[]] } else { items.chunks(size).collect() };
    let commands = batches.into_iter().map(|batch| fill(&words, marker.flatten(), batch));
    run_each(cx, commands)
}

/// Analyses commands any of which may be left out, and gives what they print.
pub(super) fn run_each(cx: &mut Context<'_>, commands: impl Iterator<Item = Vec<Word>>) -> Stream {
    let mut output = streams::SILENCE;
    for words in commands {
        if cx.is_exhausted(words.first().map(|word| word.span).unwrap_or_default()) {
            return Stream::Opaque;
        }
        output = streams::append(&output, cx.perhaps(|cx| run_words(cx, &words, &Stream::Opaque)));
    }
    if matches!(output, Stream::Text(_) | Stream::File(_)) { Stream::Opaque } else { output }
}

/// A command with `values` in place of `marker`, or else after its last word.
pub(super) fn fill(words: &[Word], marker: Option<&str>, values: &[Value]) -> Vec<Word> {
    let as_words =
        |at: &Word| values.iter().map(|value| Word { value: value.clone(), span: at.span }).collect::<Vec<_>>();
    let Some(marker) = marker.filter(|marker| !marker.is_empty()) else {
        return words.iter().cloned().chain(words.last().into_iter().flat_map(as_words)).collect();
    };
    let replace = |word: &Word| match (word.known(), values) {
        (Some(text), _) if text == marker => as_words(word),
        (Some(text), [value]) if text.contains(marker) => {
            let pieces = text.split(marker).flat_map(|piece| [value.clone(), Value::Known(piece.to_owned())]);
            let value = variables::concatenate(&pieces.skip(1).collect::<Vec<_>>());
            vec![Word { value, span: word.span }]
        }
        _ => vec![word.clone()],
    };
    words.iter().flat_map(replace).collect()
}

/// The arguments that the input is split into, if they are known.
fn items(
    cx: &mut Context<'_>,
    args: &Args<'_>,
    input: &Stream,
    words: &[Word],
    is_by_line: bool,
) -> Option<Vec<Value>> {
    let delimiter = match args.value("-d") {
        Some(word) => Some(escapes::decode(word.known()?, Dialect::Quotes)?),
        None => args.has("-0").then(|| "\0".to_owned()),
    };
    let (text, others) = match input {
        Stream::PathsIn(_) if find::needs_only_names(words) => return None,
        Stream::PathsIn(_) => {
            // Another delimiter could cut a path anywhere.
            let is_removal = find::is_removal(words) && !args.has("-d");
            let (paths, others) = find::refine_for(cx, &streams::value(input), is_removal, args.command.span)?;
            (paths.join(delimiter.as_deref().unwrap_or("\n")), others)
        }
        _ => (super::input_text(cx, input)?, Vec::new()),
    };
    let pieces: Vec<_> = match delimiter {
        _ if args.has("-L -l") && text.trim().contains([' ', '\n']) => return None,
        Some(delimiter) => text.split_terminator(&delimiter).collect(),
        None if text.contains(['\'', '"', '\\', '\0']) => return None,
        None if is_by_line => text.lines().map(str::trim_start).filter(|line| !line.is_empty()).collect(),
        None => text.split_ascii_whitespace().collect(),
    };
    Some(pieces.into_iter().map(|piece| Value::Known(piece.to_owned())).chain(others).collect())
}
