//! Redirections.

use std::rc::Rc;

use automode_core::{Data, EffectKind, Reading, Target, Transfer, Writing};

use super::state::{self, Outcome, State};
use super::syntax::{Redirect, Redirection};
use super::{expand, streams};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::utilities::files::overwrite;

/// Where the standard output goes.
enum Sink {
    Unchanged,
    /// To a descriptor that may or may not lead back to it.
    Elsewhere,
    Discarded,
    /// To the file of this effect, which made this change to the overlay.
    File {
        effect: usize,
        change: usize,
    },
}

struct Plumbing {
    input: Option<Stream>,
    sink: Sink,
    /// Whether another descriptor is joined to the output, and may add to it.
    is_mixed: bool,
    /// Whether a file may refuse to open, so that the command does not start.
    may_fail: bool,
}

/// Analyses a command under its redirections.
pub(super) fn apply(
    cx: &mut Context<'_>,
    redirects: &[Redirect],
    analyse: impl FnOnce(&mut Context<'_>) -> Outcome,
) -> Outcome {
    if redirects.is_empty() {
        return analyse(cx);
    }
    // A redirection empties its file before the command starts, so it is a write even if the command fails.
    let mut plumbing = Plumbing { input: None, sink: Sink::Unchanged, is_mixed: false, may_fail: false };
    for redirect in redirects {
        if open(cx, redirect, &mut plumbing).is_none() {
            return Outcome::of(cx, Some(false));
        }
    }
    let (outer, changes) = (cx.scope.clone(), cx.overlay.count());
    let refused = Outcome { success: None, failure: plumbing.may_fail.then(|| State::of(cx)) };
    let has_input = plumbing.input.take().map(|input| cx.scope.connect(input)).is_some();
    cx.scope.output = Rc::new(streams::SILENCE);
    let mut printed: Option<Stream> = None;
    let outcome = state::finally(cx, analyse, |scope| {
        let output = match Rc::unwrap_or_clone(std::mem::replace(&mut scope.output, Rc::clone(&outer.output))) {
            Stream::Text(_) | Stream::File(_) if plumbing.is_mixed => Stream::Opaque,
            output => output,
        };
        if has_input {
            (scope.input, scope.is_input_used) = (Rc::clone(&outer.input), outer.is_input_used);
        }
        match plumbing.sink {
            Sink::Unchanged => scope.print(output),
            Sink::Elsewhere => scope.print(Stream::Opaque),
            Sink::Discarded => {}
            Sink::File { .. } => {
                let differing = printed.as_ref().filter(|earlier| **earlier != output);
                printed = Some(differing.map(|earlier| streams::either(earlier, &output)).unwrap_or(output));
            }
        }
    });
    if let Sink::File { effect, change } = plumbing.sink {
        let is_disk_same = cx.overlay.count() == changes;
        fill(cx, effect, change, printed.unwrap_or_default(), is_disk_same);
    }
    outcome.join(refused)
}

/// Whether a redirection keeps the standard output in a file.
pub(super) fn is_to_file(redirect: &Redirect) -> bool {
    matches!(redirect.operator, Redirection::Replace | Redirection::Append | Redirection::Both { .. })
        && redirect.descriptor.is_none_or(|descriptor| descriptor == 1)
        && redirect.target.plain() != Some("/dev/null")
}

/// What a file holds once a stream is written to it.
pub(crate) fn data(cx: &Context<'_>, stream: &Stream) -> Data {
    match stream {
        Stream::Text(text) => Data::Text(text.clone()),
        Stream::File(path) if cx.entry(path) == Entry::File => Data::Copy(cx.overlay.locate(path, true)),
        Stream::Download(url) => Data::Foreign(url.clone()),
        Stream::File(_) | Stream::Terminal | Stream::PathsIn(_) | Stream::Tokens | Stream::Opaque => Data::Opaque,
    }
}

/// Puts what the command printed in the write that its redirection was reported as.
fn fill(cx: &mut Context<'_>, effect: usize, change: usize, printed: Stream, is_disk_same: bool) {
    let data = match printed {
        Stream::File(_) if !is_disk_same => return,
        printed => data(cx, &printed),
    };
    let Some(effect) = cx.effects().get_mut(effect) else { return };
    let Some(path) = effect.target.place().map(|place| place.real.clone()) else { return };
    let is_own_copy = matches!(&data, Data::Copy(source) if path == source.real);
    if let (EffectKind::Write(_, written), false) = (&mut effect.kind, is_own_copy) {
        written.clone_from(&data);
        cx.overlay.amend(change, &path, &data);
    }
}

/// `None` if the target cannot be expanded, so that the command does not start.
fn open(cx: &mut Context<'_>, redirect: &Redirect, plumbing: &mut Plumbing) -> Option<()> {
    use Redirection::{
        Append, Both, DuplicateInput, DuplicateOutput, HereDocument, HereString, Read, ReadWrite, Replace,
    };
    let Redirect { descriptor, operator, target } = redirect;
    let is_input = matches!(operator, Read | ReadWrite | DuplicateInput | HereDocument | HereString);
    let descriptor = descriptor.unwrap_or(u32::from(!is_input));
    if is_input && matches!(descriptor, 1 | 2) {
        cx.unknown("an output that is opened for reading", target.span);
    }
    if !is_input && target.plain().is_some_and(|text| text.starts_with('!')) {
        cx.unknown("`>!`, with which zsh overwrites the next word", target.span);
    }
    let words = state::expanding(cx, |cx| match operator {
        HereDocument | HereString => vec![Word { value: expand::value(cx, target), span: target.span }],
        _ => expand::words(cx, target),
    })?;
    let is_file = |word: &Word| !word.known().is_some_and(|path| path.starts_with("/dev/"));
    plumbing.may_fail |= !matches!(operator, HereDocument | HereString | DuplicateInput | DuplicateOutput)
        && (words.len() != 1 || words.iter().any(is_file));
    for word in &words {
        let is_descriptor =
            word.known().is_some_and(|text| text.trim_end_matches('-').bytes().all(|byte| byte.is_ascii_digit()));
        let (mut input, mut sink) = (Stream::Opaque, Sink::Elsewhere);
        match (operator, &word.value) {
            (HereDocument, Value::Known(text)) => input = Stream::Text(text.clone()),
            (HereDocument | HereString, value) => input = streams::line(value),
            (DuplicateInput | DuplicateOutput, _) if is_descriptor => {
                plumbing.is_mixed |= descriptor != 1;
                if word.known() == Some("2") && !plumbing.is_mixed {
                    sink = Sink::Discarded;
                }
            }
            _ if connect(cx, word) => input = Stream::Download(word.shown()),
            (Read | DuplicateInput, _) => input = read(cx, word),
            (ReadWrite, _) => {
                cx.read(word, Reading::Content);
                cx.write(word, Writing::Edit, Data::Opaque);
            }
            (Append | Both { appends: true }, _) => sink = write(cx, word, Writing::Append),
            (Replace | DuplicateOutput | Both { appends: false }, _) => sink = write(cx, word, Writing::Replace),
        }
        plumbing.is_mixed |= matches!(operator, Both { .. })
            || words.len() > 1
            || (descriptor != 1 && !is_input && matches!(sink, Sink::Elsewhere));
        match descriptor {
            0 => plumbing.input = Some(input),
            1 => plumbing.sink = sink,
            _ => {}
        }
    }
    Some(())
}

/// Reports the connection that Bash makes for `/dev/tcp/HOST/PORT`.
fn connect(cx: &mut Context<'_>, word: &Word) -> bool {
    let path = word.shown();
    let Some(address) = path.strip_prefix("/dev/tcp/").or_else(|| path.strip_prefix("/dev/udp/")) else { return false };
    cx.report(EffectKind::Network(Transfer::Send), format!("the socket {}", address.replace('/', ":")), word.span);
    true
}

fn read(cx: &mut Context<'_>, word: &Word) -> Stream {
    cx.read(word, Reading::Content);
    match cx.target(word, true) {
        Target::Path(_) if word.known() == Some("/dev/null") => streams::SILENCE,
        Target::Path(place) => super::file_stream(cx, place.real),
        _ => Stream::Opaque,
    }
}

fn write(cx: &mut Context<'_>, word: &Word, writing: Writing) -> Sink {
    if matches!(word.known(), Some("/dev/null" | "/dev/stderr")) {
        return Sink::Discarded;
    }
    let (effect, change) = (cx.effects().len(), cx.overlay.count());
    if writing == Writing::Replace {
        overwrite(cx, word)
    } else {
        cx.write(word, writing, Data::Opaque)
    }
    if cx.overlay.count() > change { Sink::File { effect, change } } else { Sink::Elsewhere }
}
