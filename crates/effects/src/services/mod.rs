//! Clients of forges, container engines, clusters, clouds and databases, where their tables cannot say what they do.

pub(crate) mod cloud;
pub(crate) mod containers;
pub(crate) mod databases;
pub(crate) mod forge;
pub(crate) mod stores;

use std::net::IpAddr;

use automode_core::{Data, EffectKind, Publication, Reading, Removal, Transfer, Writing};

use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::strip_prefix;
use crate::tasks::is_local_host;
use crate::utilities::report;

const QUERY: EffectKind = EffectKind::Read(Reading::Content);
const CHANGE: EffectKind = EffectKind::Write(Writing::Edit, Data::Opaque);
const DESTROY: EffectKind = EffectKind::Delete(Removal::Whole);
const PUBLISH: EffectKind = EffectKind::Publish(Publication::Other);
const SEND: EffectKind = EffectKind::Network(Transfer::Send);

/// A host, `HOST:PORT`, URL or socket that a client is pointed at, and to which it hands its credentials.
pub(crate) fn server(cx: &mut Context<'_>, word: &Word) {
    let Some(address) = word.known() else {
        return report(cx, SEND, "a server whose address is not known", word.span);
    };
    let socket = address.starts_with('/').then_some(address);
    for host in hosts(address).chain(socket).filter(|host| !is_local_host(host)) {
        report(cx, SEND, format!("the server {host}"), word.span);
    }
}

/// A value that is the content of a file if it is written as `@FILE`, `file://FILE` or `fileb://FILE`.
pub(crate) fn value_or_file(cx: &mut Context<'_>, word: &Word) {
    let file = ["@", "file://", "fileb://"].iter().find_map(|prefix| strip_prefix(word, prefix));
    if let Some(file) = file.filter(|file| file.known() != Some("-")) {
        cx.read(&file, Reading::Content);
    }
}

/// The hosts of an address, without the user, the password and the port. Database URLs can list several.
fn hosts(address: &str) -> impl Iterator<Item = &str> {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    authority.rsplit('@').next().unwrap_or_default().split(',').map(|host| match host.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next().unwrap_or_default(),
        None if host.parse::<IpAddr>().is_ok() => host,
        None => host.split(':').next().unwrap_or_default(),
    })
}

/// The text of a file that a client is given, or of its input for `-`. Reports the read, and why there is no text.
fn text_of(cx: &mut Context<'_>, file: &Word, stdin: &Stream, what: &str) -> Option<String> {
    let path = match (file.known(), stdin) {
        (Some("-"), Stream::Text(text)) => return Some(text.clone()),
        (Some("-"), Stream::File(path)) => Some(path.clone()),
        (Some("-"), _) => None,
        (path, _) => {
            cx.read(file, Reading::Content);
            path.and_then(|path| cx.place(path, true)).map(|place| place.given)
        }
    };
    let problem = match path.map(|path| cx.read_file(&path).map_err(|why| (cx.workspace.show(&path), why))) {
        Some(Ok(text)) => return Some(text),
        Some(Err((name, why))) => format!("{what} in {name}, which {why}"),
        None => format!("{what} that the client is given"),
    };
    cx.unknown(problem, file.span);
    None
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The runs of letters, digits and underscores in a text.
fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
