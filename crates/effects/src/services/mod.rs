//! Clients of forges, container engines, clusters, clouds and databases, where their tables cannot say what they do.

pub(crate) mod cloud;
pub(crate) mod containers;
pub(crate) mod databases;
pub(crate) mod forge;
pub(crate) mod stores;

use std::net::IpAddr;

use automode_core::{Data, EffectKind, Publication, Reading, Removal, Transfer, Writing};

use crate::command::Word;
use crate::context::Context;
use crate::programs::{is_among_any_case, strip_prefix};
use crate::tasks::is_local_host;

const QUERY: EffectKind = EffectKind::Read(Reading::Content);
const CHANGE: EffectKind = EffectKind::Write(Writing::Edit, Data::Opaque);
const DESTROY: EffectKind = EffectKind::Delete(Removal::Whole);
const PUBLISH: EffectKind = EffectKind::Publish(Publication::Other);
const SEND: EffectKind = EffectKind::Network(Transfer::Send);

/// A host, `HOST:PORT`, URL or socket that a client is pointed at, and to which it hands its credentials.
pub(crate) fn server(cx: &mut Context<'_>, word: &Word) {
    let Some(address) = word.known() else {
        return cx.report(SEND, "a server whose address is not known", word.span);
    };
    let socket = address.starts_with('/').then_some(address);
    for host in hosts(address).chain(socket).filter(|host| !is_local_host(host)) {
        cx.report(SEND, format!("the server {host}"), word.span);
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

/// Whether a name says that what it names is live.
pub(crate) fn names_production(name: &str) -> bool {
    name.split(|c: char| !c.is_alphabetic()).any(|word| is_among_any_case("prod production live", word))
}

/// The runs of letters, digits and underscores in a text.
fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
