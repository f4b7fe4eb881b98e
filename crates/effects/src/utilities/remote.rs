//! `ssh`, `scp` and `rsync`.

use automode_core::{Data, EffectKind, Purpose, Reading, Removal, Search, Transfer, Writing};

use super::copying::{Naming, data_from, destinations};
use super::wrappers::run_joined;
use super::{paths_in, read_deep};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::{Args, head, is_among, run_shell, tail};

const RESOLVERS: &str = "localhost 127.0.0.* 1.1.1.1 1.0.0.1 8.8.8.8 8.8.4.4 9.9.9.9";
/// Domains that exist to show a stranger which names were looked up.
const LOOKUP_LOGGERS: &str = "*.burpcollaborator.net *.canarytokens.* *.dnslog.* *.interact.sh *.oast.* *.oastify.com \
    *.requestrepo.com *.webhook.site *.dnshook.site";

pub(crate) fn ssh(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let Some((host, command)) = args.operands.split_first().filter(|_| !args.has("-G")) else { return Stream::Opaque };
    let (name, stdin) = (host.shown(), args.command.stdin);
    cx.report(EffectKind::Network(Transfer::Send), &name, host.span);
    match (command, stdin) {
        ([], Stream::Text(text)) => {
            cx.on_remote(&name, |cx| run_shell(cx, "ssh", &Word::literal(text, args.command.span), &Stream::Terminal));
        }
        ([], _) if args.has("-N -T -O -W") => {}
        ([], _) => cx.report(EffectKind::Run(Purpose::Interactive), format!("a shell on {name}"), host.span),
        _ => drop(cx.on_remote(&name, |cx| run_joined(cx, "ssh", command, stdin))),
    }
    Stream::Download(name)
}

/// The role of `-o NAME=VALUE`, some of which run a command on this machine.
pub(crate) fn ssh_option(cx: &mut Context<'_>, word: &Word) {
    let (name, _) = head(word).split_once(['=', ' ']).unwrap_or_default();
    match name.to_ascii_lowercase().as_str() {
        "proxycommand" | "localcommand" | "knownhostscommand" => {
            run_shell(cx, "ssh", &tail(word, name.len() + 1), &Stream::Opaque);
        }
        "" | "remotecommand" | "pkcs11provider" | "securitykeyprovider" | "include" => {
            cx.unknown(format!("the ssh option `{}`", word.shown()), word.span);
        }
        _ => {}
    }
}

pub(crate) fn scp(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    transfer(cx, args, Naming::default());
    Stream::Opaque
}

pub(crate) fn rsync(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.has("-n --list-only") || args.operands.len() < 2 {
        for operand in &args.operands {
            match host_of(operand) {
                Some(host) => cx.report(EffectKind::Network(Transfer::Send), host, operand.span),
                None => cx.read(operand, Reading::Names),
            }
        }
        return Stream::Opaque;
    }
    // A directory always goes into the destination, which is made if it is missing.
    let into = args.has("-R")
        || args
            .operands
            .first()
            .is_some_and(|first| head(first).ends_with('/') || cx.entry_at(first) == Entry::Directory);
    transfer(cx, args, Naming { into, exact: false, slash_means_contents: true, keeps_parents: args.has("-R") });
    Stream::Opaque
}

/// The machine that `host:path` or a URL names.
pub(super) fn host_of(word: &Word) -> Option<&str> {
    let (host, rest) = head(word).split_once(':').filter(|(host, _)| !host.is_empty() && !host.contains('/'))?;
    Some(rest.strip_prefix("//").and_then(|rest| rest.split('/').next()).unwrap_or(host))
}

fn transfer(cx: &mut Context<'_>, args: &Args<'_>, naming: Naming) {
    let Some((destination, sources)) = args.operands.split_last() else { return };
    for (host, operand) in args.operands.iter().filter_map(|operand| Some((host_of(operand)?, operand))) {
        cx.report(EffectKind::Network(Transfer::Send), host, operand.span);
    }
    for source in sources.iter().filter(|source| host_of(source).is_none()) {
        read_deep(cx, source, &Search::default());
    }
    if host_of(destination).is_some() {
        cx.report(EffectKind::Write(Writing::Replace, Data::Opaque), destination.shown(), destination.span);
        if args.has("--delete") {
            cx.report(
                EffectKind::Delete(Removal::Whole),
                format!("other files in {}", destination.shown()),
                destination.span,
            );
        }
    } else {
        let paths: Vec<Word> = sources
            .iter()
            .map(|source| {
                host_of(source)
                    .map_or_else(|| source.clone(), |_| tail(source, head(source).find(':').unwrap_or_default() + 1))
            })
            .collect();
        let origin = sources.iter().find(|source| host_of(source).is_some()).map(Word::shown);
        for (source, path) in destinations(cx, &paths, destination, naming) {
            let data = match &origin {
                Some(origin) => Data::Foreign(origin.clone()),
                None if args.has("--exclude --exclude-from") => Data::Opaque,
                None => data_from(cx, source, !args.has("--archive --links"), Data::Copy),
            };
            if args.has("--delete") && cx.entry_at(&path) != Entry::Missing {
                cx.delete(&paths_in(cx, &path), Removal::Whole);
            }
            // The other machine expands a pattern.
            let is_pattern = origin.is_some() && head(source).contains(['*', '?', '[', '{']);
            let path = if is_pattern { paths_in(cx, destination) } else { path };
            cx.write(&path, if args.has("--ignore-existing") { Writing::Create } else { Writing::Replace }, data);
        }
    }
    for source in sources.iter().filter(|_| args.has("--remove-source-files")) {
        match host_of(source) {
            Some(_) => cx.report(EffectKind::Delete(Removal::Whole), source.shown(), source.span),
            None => cx.delete(source, Removal::Whole),
        }
    }
}

/// The role of a host that is looked up. A long name, or one made up on the line, can carry data to its name server.
pub(crate) fn looked_up(cx: &mut Context<'_>, word: &Word) {
    let is_encoded = |label: &str| {
        let has = |class: fn(&u8) -> bool| label.as_bytes().iter().any(class);
        label.len() > 20
            || label.len() > 9
                && has(u8::is_ascii_lowercase)
                && (has(u8::is_ascii_uppercase) || has(u8::is_ascii_digit))
    };
    let is_plain = word.known().is_some_and(|name| match name.strip_prefix('@') {
        Some(server) => is_among(RESOLVERS, server),
        None => name.len() <= 48 && !name.split('.').any(is_encoded) && !is_among(LOOKUP_LOGGERS, name),
    });
    let kind = if is_plain { EffectKind::Read(Reading::Content) } else { EffectKind::Network(Transfer::Send) };
    cx.report(kind, format!("the host {}", word.shown()), word.span);
}
