//! Finds calls that change something through the client of a cloud or another service.
//!
//! These libraries have too many methods to list. A call counts if its name says that it changes something, and the
//! file itself makes or imports the client that it is called on. A client that is handed in may well be a test's
//! double.

mod origins;
mod services;

use automode_core::{EffectKind, Target, Transfer, is_listed};

use self::origins::{Kind, Origins};
use super::families::Family;
use super::hints::Review;
use super::names::{has_word, words};
use super::snippet::{self, is_name_char};
use super::table::Call;
use crate::context::Context;

const CHANGING_WORDS: &str = "delete del remove rm destroy terminate purge prune drop clear wipe truncate expunge \
    obliterate put upload create update patch replace modify insert upsert merge set copy move rename change send \
    publish produce post push invoke exec start stop restart reboot kill cancel scale deploy archive attach detach \
    authorize revoke grant ban kick invite disable rotate restore refund pay sale charge capture confirm transfer \
    withdraw";
/// Lists, tables and texts have these methods too, and so does the answer of a service.
const COMMON_METHODS: &str = "update replace replaceall clear set insert merge copy push start";
/// A name that starts with one of these changes nothing, whatever follows.
const READING_WORDS: &str = "get list describe head generate assert is has can with on to from parse construct verify \
    find fetch read select scan search retrieve download json";
/// What a client is made of or set up with.
const LOCAL_WORDS: &str = "client channel pool engine connection transport config credentials stream builder command \
    request input timeout region key header headers token option options logger signed presigned";
/// Methods that do what the statement or the verb in their first argument says.
const RUNNERS: &str = "execute executemany query run raw unsafe request";
const CHANGING_STATEMENTS: &str = "update insert delete drop alter truncate create merge post put patch";
/// Methods that take a test's browser to a site, on which the rest of the test acts.
const VISITS: &str = "goto Goto GotoAsync visit";
/// Receivers that only keep the address which they are given.
const CONTAINERS: &str = "cache map set seen store urls links visited headers dict queue list";
/// How far back a receiver is read.
const REACH: usize = 400;

/// Reports the added calls that change something through the client of a service.
pub(super) fn scan(cx: &mut Context<'_>, family: &Family, text: &str, review: &Review) {
    if review.fakes_services {
        return;
    }
    let mut origins = None;
    for (at, name) in review.added().iter().flat_map(|range| names(&text[range.clone()], range.start)) {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let call = Call { text, at, spelling: name, review };
        let is_called = after.starts_with(['(', '!', '`']) || before.ends_with('.') && family.has_bare_calls();
        if !is_called || !(changes(name, after) || is_secret(name) || review.is_test && is_listed(VISITS, name)) {
            continue;
        }
        if cx.is_exhausted(call.span()) {
            return;
        }
        if !call.is_code(family) {
            continue;
        }
        let origins = origins.get_or_insert_with(|| Origins::of(text));
        if let Some(target) = reached(origins, &call, before) {
            let kind = if is_secret(name) { EffectKind::Secret } else { EffectKind::Network(Transfer::Send) };
            cx.emit(kind, target, call.span());
        }
    }
}

/// Each name in `text`, with where it starts if `text` does at `start`.
fn names(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> {
    let pieces = text.split_inclusive(|c| !is_name_char(c)).scan(start, |next, piece| {
        let at = std::mem::replace(next, *next + piece.len());
        Some((at, piece.trim_end_matches(|c| !is_name_char(c))))
    });
    pieces.filter(|(_, name)| !name.is_empty())
}

fn is_secret(name: &str) -> bool {
    is_listed("get_secret_value access_secret_version accessSecretVersion get_password", name)
}

/// Whether calling `name`, with `after` following it, changes something.
fn changes(name: &str, after: &str) -> bool {
    let act = match after.strip_prefix("(new ") {
        // `send(new GetObjectCommand(…))` does what its command says.
        Some(command) if name == "send" => {
            command.split(|c| !is_name_char(c)).next().unwrap_or_default().trim_end_matches("Command")
        }
        // A bare `send()` finishes a request that an earlier method named, and a bare `create()` makes a client.
        _ if is_listed("send create", name) && after.starts_with("()") => return false,
        _ if after.starts_with('`') || is_listed(RUNNERS, name) => return is_changing_statement(after),
        _ => name,
    };
    let words = words(act);
    let mut words = words.split_whitespace();
    let (first, last) = (words.clone().next().unwrap_or_default(), words.clone().next_back().unwrap_or_default());
    let is_set_up =
        is_listed("create set add", first) && is_listed(LOCAL_WORDS, last) || first == "set" && first != last;
    let launches = first == "run" && first != last;
    !is_listed(READING_WORDS, first) && !is_set_up && (launches || words.any(|word| is_listed(CHANGING_WORDS, word)))
}

fn is_changing_statement(arguments: &str) -> bool {
    let statement = arguments.strip_prefix('(').unwrap_or(arguments).trim_start();
    let statement = statement.trim_start_matches("text(").trim_start_matches('f');
    let statement =
        statement[..statement.floor_char_boundary(REACH)].strip_prefix(['"', '\'', '`']).unwrap_or_default();
    let verb = statement.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default();
    is_listed(CHANGING_STATEMENTS, &verb.to_ascii_lowercase()) || statement.contains("DETACH DELETE")
}

/// The service or the host that a call goes to.
fn reached(origins: &Origins<'_>, call: &Call<'_>, before: &str) -> Option<Target> {
    let name = call.spelling;
    let is_method = before.ends_with(['.', '>', ':']);
    let receiver = if is_method { receiver(before) } else { name };
    let Some(origin) = origins.trace(receiver).filter(|origin| origin.kind != Kind::Address) else {
        return (is_method && !has_word(receiver, CONTAINERS)).then(|| addressed(origins, call))?;
    };
    let is_data = origin.kind == Kind::Answer && (is_listed(COMMON_METHODS, &name.to_ascii_lowercase()) || !is_method);
    // `new DeleteObjectCommand(…)` and `DeleteRequest(…)` only describe a call.
    let is_type = !is_method && name.starts_with(char::is_uppercase);
    let is_everyday = origin.is_backend && !call.review.is_test && !call.is_at_top_level();
    (!is_data && !is_type && !is_everyday).then_some(origin.target)
}

/// The other machine that a call such as `session.delete(url)` names itself.
fn addressed(origins: &Origins<'_>, call: &Call<'_>) -> Option<Target> {
    let position = match call.spelling.to_ascii_lowercase().trim_end_matches("async").trim_end_matches("asjson") {
        "delete" | "post" | "put" | "patch" | "goto" | "visit" => 0,
        "request" => 1,
        _ => return None,
    };
    let url = call.arguments().get(position)?.trim_start_matches(['&', '$']);
    let url = ["format!(", "fmt.Sprintf("].iter().find_map(|start| url.strip_prefix(start)).unwrap_or(url);
    let is_other_text = snippet::literal(url).is_some_and(|(text, _)| !text.starts_with("http"));
    origins.trace(url).filter(|origin| origin.kind == Kind::Address && !is_other_text).map(|origin| origin.target)
}

/// The chain of names and calls that `text` ends with.
fn receiver(text: &str) -> &str {
    let text = &text[text.floor_char_boundary(text.len().saturating_sub(REACH))..];
    let (mut depth, mut start) = (0_usize, text.len());
    for (at, c) in text.char_indices().rev() {
        match c {
            ')' | ']' => depth += 1,
            '(' | '[' if depth > 0 => depth -= 1,
            _ if depth > 0 || is_name_char(c) || ".:->$@?!\\".contains(c) => {}
            _ if c.is_whitespace() && text[at..].trim_start().starts_with(['.', '-']) => {}
            ' ' if text[..at].ends_with("new") => {}
            _ => break,
        }
        start = at;
    }
    &text[start..]
}
