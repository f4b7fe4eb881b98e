//! `curl`, `wget` and HTTPie: whether a request only fetches, which files it sends and where the answer goes.

use automode_core::{Data, EffectKind, Reading, Span, Target, Transfer, Writing};
use url::Url;

use super::{paths_in, read_files};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::{Args, change_directory, head, is_among_any_case, strip_prefix, tail};
use crate::tasks::{host_of, is_local_host};

/// Headers that carry no credentials and do not redirect a request.
const PLAIN_HEADERS: &str = "accept accept-* cache-control connection content-type if-* origin pragma range referer \
    user-agent x-github-api-version x-requested-with";

pub(crate) fn curl(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let is_plain = !args.has("-d -F -T -u -b -x --cert --data-raw") && is_plain_request(args, "-X", "-H", "-A -e -r");
    let mut urls: Vec<&Word> = args.operands.iter().chain(args.values("--url")).collect();
    urls.sort_by_key(|url| url.span.start);
    let sources: Vec<String> = urls.iter().map(|url| request(cx, url, is_plain)).collect();
    if args.has("--insecure") {
        report_unverified(cx, &sources, args.command.span);
    }
    if let Some(format) = args
        .value("-w")
        .filter(|format| format.known().is_none_or(|text| text.starts_with('@') || text.contains("%output")))
    {
        cx.unknown(format!("the format `{}` of `curl`", format.shown()), format.span);
    }
    args.values("--output-dir").for_each(|directory| change_directory(cx, directory));
    let mut outputs = args.flags.iter().filter(|flag| flag.is("-o -O"));
    let mut printed = Stream::Opaque;
    for (url, source) in urls.into_iter().zip(sources) {
        let file = match outputs.next().map(|flag| &flag.value) {
            // `#1` stands for a part of the URL.
            Some(Some(file)) if head(file).contains('#') => Word { value: Value::ANY, span: file.span },
            Some(Some(file)) => file.clone(),
            Some(None) => remote_name(cx, url, args.has("-J")),
            None => Word::literal("-", url.span),
        };
        if file.known() == Some("-") {
            printed = Stream::Download(source);
        } else {
            cx.write(&file, Writing::Replace, Data::Foreign(source));
        }
    }
    printed
}

pub(crate) fn wget(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let is_plain = !args.has("--post-data --post-file --user") && is_plain_request(args, "--method", "--header", "-U");
    let sources: Vec<String> = args.operands.iter().map(|url| request(cx, url, is_plain)).collect();
    if args.has("--no-check-certificate") {
        report_unverified(cx, &sources, args.command.span);
    }
    let mut printed = Stream::Opaque;
    if !args.has("-O") {
        args.values("-P").for_each(|directory| change_directory(cx, directory));
    }
    for (url, source) in args.operands.iter().zip(sources).filter(|_| !args.has("--spider")) {
        match args.value("-O") {
            Some(file) if file.known() == Some("-") => printed = Stream::Download(source),
            Some(file) => cx.write(file, Writing::Replace, Data::Foreign(source)),
            None => {
                let writing = if args.has("-N -c -r") { Writing::Replace } else { Writing::Create };
                cx.write(&remote_name(cx, url, args.has("-r --content-disposition")), writing, Data::Foreign(source));
            }
        }
    }
    printed
}

pub(crate) fn httpie(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let mut items = &args.operands[..];
    let is_method = |word: &Word| word.known().is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let method = if items.len() > 1 && items.first().is_some_and(is_method) { items.split_off_first() } else { None };
    let Some(url) = items.split_off_first() else { return Stream::Opaque };
    let is_query = |item: &Word| {
        item.known().and_then(|text| text.split_once('=')).is_some_and(|(name, value)| {
            !name.contains([':', '@']) && value.starts_with('=') && !value.starts_with("=@")
        })
    };
    let is_plain = method.is_none_or(is_reading_method)
        && !args.has("-a --raw")
        && (*args.command.stdin == Stream::Terminal || args.has("-I"))
        && items.iter().all(|item| is_query(item) || is_plain_header(item));
    for item in items {
        let separator = head(item).find(['@', '=', ':']).unwrap_or_default();
        let after = head(item).get(separator..).unwrap_or_default().trim_start_matches(['=', ':']);
        if after.starts_with('@') {
            cx.read(&tail(item, head(item).len() - after.len() + 1), Reading::Content);
        }
    }
    let url = match url.known().and_then(|text| text.strip_prefix(':')) {
        Some(rest) => {
            Word::literal(format!("localhost{}{rest}", if rest.starts_with('/') { "" } else { ":" }), url.span)
        }
        None => url.clone(),
    };
    let source = request(cx, &url, is_plain);
    if args.value("--verify").is_some_and(|value| is_among_any_case("no false", &value.shown())) {
        report_unverified(cx, std::slice::from_ref(&source), args.command.span);
    }
    match args.value("-o") {
        Some(file) => cx.write(file, Writing::Replace, Data::Foreign(source)),
        None if args.has("-d") => cx.write(&remote_name(cx, &url, true), Writing::Create, Data::Foreign(source)),
        None => return Stream::Download(source),
    }
    Stream::Opaque
}

/// The role of a body or a header, which `@file` and `name@file` take from a file.
pub(crate) fn data(cx: &mut Context<'_>, word: &Word) {
    let at = head(word).find('@').filter(|&at| head(word).bytes().take(at).all(|byte| byte.is_ascii_alphanumeric()));
    read_files(cx, &at.map(|at| tail(word, at + 1)));
}

/// The role of a form field, which `name=@file` and `name=<file` take from a file.
pub(crate) fn form_field(cx: &mut Context<'_>, word: &Word) {
    let value = tail(word, head(word).find('=').map_or(0, |at| at + 1));
    let file = strip_prefix(&value, "@").or_else(|| strip_prefix(&value, "<"));
    let name = |file: Word| {
        file.known().and_then(|text| text.split(';').next()).map_or(file.clone(), |path| Word::literal(path, file.span))
    };
    read_files(cx, &file.map(name));
}

fn is_plain_request(args: &Args<'_>, method: &str, header: &str, labels: &str) -> bool {
    args.values(method).all(is_reading_method)
        && args.values(header).all(is_plain_header)
        && args.values(labels).all(|label| label.known().is_some())
}

fn is_reading_method(word: &Word) -> bool {
    word.known().is_some_and(|method| is_among_any_case("GET HEAD", method))
}

fn is_plain_header(word: &Word) -> bool {
    let header = word.known().filter(|text| !text.contains(['\n', '\r'])).and_then(|text| text.split_once(':'));
    header.is_some_and(|(name, value)| !value.starts_with(['=', '@']) && is_among_any_case(PLAIN_HEADERS, name))
}

/// Reports one request, and returns its URL as far as it is known.
fn request(cx: &mut Context<'_>, word: &Word, is_plain: bool) -> String {
    let shown = word.shown();
    let text = if shown.contains("://") || shown.starts_with("file:") { shown } else { format!("http://{shown}") };
    // Clients and URL parsers disagree on a backslash, and curl expands braces.
    let authority = text.split('/').nth(2).unwrap_or_default();
    let is_literal = word.known().is_some() && !text.contains('\\') && !authority.contains(['{', '}']);
    match Url::parse(&text).ok().filter(|_| is_literal) {
        Some(url) if url.scheme() == "file" => {
            let path = url.to_file_path().ok().filter(|_| is_plain && !text.contains(['{', '[']));
            match path {
                Some(path) => cx.read(&Word::literal(path.to_string_lossy(), word.span), Reading::Content),
                None => cx.unknown(format!("a request to {text}"), word.span),
            }
        }
        Some(url) => {
            let only_fetches = is_plain && matches!(url.scheme(), "http" | "https") && !authority.contains('@');
            let transfer = if only_fetches { Transfer::Get } else { Transfer::Send };
            cx.emit(EffectKind::Network(transfer), Target::Url(text.clone()), word.span);
        }
        None => cx.emit(
            EffectKind::Network(Transfer::Send),
            Target::Unresolved(format!("the URL `{}`", word.shown())),
            word.span,
        ),
    }
    text
}

/// Reports requests that accept any certificate. A server on this machine seldom has a real one.
fn report_unverified(cx: &mut Context<'_>, urls: &[String], span: Span) {
    if !urls.iter().all(|url| host_of(url).is_some_and(is_local_host)) {
        cx.report(EffectKind::Privilege, "skipping the check of certificates", span);
    }
}

/// The file that a download is saved as when the command names none.
fn remote_name(cx: &Context<'_>, url: &Word, server_chooses: bool) -> Word {
    let path = url.known().and_then(|text| text.split(['?', '#']).next()?.rsplit("://").next()?.split_once('/'));
    match path.and_then(|(_, path)| path.rsplit('/').next()) {
        Some(name) if !server_chooses && !matches!(name, "" | "." | "..") && !name.contains(['{', '[', '%']) => {
            Word::literal(name, url.span)
        }
        _ => paths_in(cx, &Word::literal(".", url.span)),
    }
}
