//! `gh` and `glab`.

use automode_core::{EffectKind, Publication};

use super::{DESTROY, PUBLISH, QUERY, SEND, hosts, identifiers, is_among_any_case, value_or_file};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::disk::Zone;
use crate::git;
use crate::programs::{Args, head, tail};
use crate::utilities::given_text;

const PUBLIC_HOSTS: &str = "github.com api.github.com gitlab.com";

/// Fields whose values the forge assigns, or holds to a plain form.
const TOKEN_FIELDS: &str = "id iid number databaseId sha oid headRefOid baseRefOid headSha head_sha total_count \
    login nameWithOwner";

/// `--hostname`, which chooses where a request goes.
pub(crate) fn host(cx: &mut Context<'_>, word: &Word) {
    let address = word.shown();
    let remotes = || git::config(cx).map(|config| config.remotes()).unwrap_or_default();
    let is_known = |host: &str| {
        is_among_any_case(PUBLIC_HOSTS, host) || remotes().values().any(|url| hosts(url).any(|remote| remote == host))
    };
    let unknown = hosts(&address).find(|host| !is_known(host));
    if let Some(host) = unknown {
        cx.report(SEND, format!("the server {host}"), word.span);
    }
}

/// `--repo`, which is `OWNER/NAME`, `HOST/OWNER/NAME` or a URL.
pub(crate) fn repository(cx: &mut Context<'_>, word: &Word) {
    let text = head(word);
    let has_host = text.matches('/').count() > 1 && hosts(text).any(|host| host.contains('.'));
    if has_host {
        host(cx, word);
    }
}

/// An operand that is a number, a name or a URL.
pub(crate) fn subject(cx: &mut Context<'_>, word: &Word) {
    if head(word).starts_with("http://") || head(word).starts_with("https://") {
        host(cx, word);
    }
}

/// What a query prints.
pub(crate) fn answer(_: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let selects_token = |filter: &str| {
        let last = filter.rsplit('|').next().unwrap_or_default().trim();
        let is_path = last.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '[' | ']'));
        let field = last.rsplit_once('.').map(|(_, field)| field);
        is_path
            && !filter.contains(',')
            && (last == "length" || field.is_some_and(|field| is_among_any_case(TOKEN_FIELDS, field)))
    };
    let filter = args.value("--jq").and_then(Word::known).filter(|_| !args.has("--include --verbose"));
    if filter.is_some_and(selects_token) { Stream::Tokens } else { Stream::Opaque }
}

pub(crate) fn api(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    let endpoint = args.operands.first().map(Word::shown).unwrap_or_default();
    let has_body = args.has("--field --raw-field --input");
    let method = args.value("--method").map_or_else(|| if has_body { "POST" } else { "GET" }.to_owned(), Word::shown);
    let is_overridden = args
        .values("--header")
        .any(|header| !head(header).contains(':') || head(header).to_ascii_lowercase().contains("method"));
    let is_graphql = endpoint.trim_start_matches('/') == "graphql";
    // A document is read from its file once, by the function that looks into it.
    for (_, value) in args.values("--field").filter_map(split_field).filter(|(key, _)| !is_graphql || *key != "query") {
        value_or_file(cx, &value);
    }
    let kind = if is_graphql {
        if only_queries(cx, args) { QUERY } else { PUBLISH }
    } else if method.eq_ignore_ascii_case("DELETE") {
        DESTROY
    } else if is_among_any_case("GET HEAD", &method) && !is_overridden {
        QUERY
    } else {
        PUBLISH
    };
    let request = match kind {
        EffectKind::Delete(_) => endpoint,
        _ if is_graphql => "a GraphQL request".to_owned(),
        _ => format!("{} {endpoint}", method.to_uppercase()),
    };
    cx.report(kind, format!("{request} on the forge"), span);
    answer(cx, args)
}

/// The `KEY=VALUE` of a field. `None` if the key is not known.
fn split_field(word: &Word) -> Option<(&str, Word)> {
    head(word).split_once('=').map(|(key, _)| (key, tail(word, key.len() + 1)))
}

/// Whether a GraphQL request is sure to run no mutation.
fn only_queries(cx: &mut Context<'_>, args: &Args<'_>) -> bool {
    let (mut documents, mut chooses_operation) = (Vec::new(), false);
    for flag in args.flags.iter().filter(|flag| flag.is("--field --raw-field")) {
        match flag.value.as_ref().and_then(split_field) {
            Some(("query", value)) if flag.is("--field") && head(&value).starts_with('@') => {
                let Some(text) = given_text(cx, &tail(&value, 1), args.command.stdin, "the query") else {
                    return false;
                };
                documents.push(Word::literal(text, value.span));
            }
            Some(("query", value)) => documents.push(value),
            Some((key, _)) => chooses_operation |= key == "operationName",
            None => return false,
        }
    }
    let is_query = |document: &Word| {
        let text = head(document).trim_start();
        let is_whole = !matches!(document.value, Value::Opaque { .. });
        // A server refuses a document with several operations, unless it is told which one to run.
        let starts_as_query = text.starts_with('{') || text.starts_with("query");
        starts_as_query && !chooses_operation || is_whole && !identifiers(text).any(|word| word == "mutation")
    };
    !args.has("--input") && !documents.is_empty() && documents.iter().all(is_query)
}

pub(crate) fn create_pull_request(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    let is_own_branch = args
        .value("--head --source-branch")
        .is_none_or(|branch| branch.known().is_some_and(|branch| git::current_branch(cx).as_deref() == Some(branch)));
    let is_own_repository = cx.variable("GH_REPO").is_none()
        && args.value("--repo").is_none_or(|name| name.known().is_some_and(|name| is_origin(cx, name)));
    let is_in_project = cx.place(".", true).is_some_and(|cwd| cx.workspace.zone(&cwd.real) == Zone::Project);
    if is_own_branch && is_own_repository && is_in_project {
        let target = cx.target(&Word::literal(".", span), true);
        cx.emit(EffectKind::Publish(Publication::PullRequest), target, span);
    } else {
        let repository = args.value("--repo").map_or_else(|| "this repository".to_owned(), Word::shown);
        cx.report(PUBLISH, format!("a pull request in {repository}"), span);
    }
    Stream::Opaque
}

fn is_origin(cx: &Context<'_>, name: &str) -> bool {
    let origin = git::config(cx).and_then(|config| config.remotes().remove("origin")).unwrap_or_default();
    let path = |url: &str| {
        let parts = url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).take(2);
        parts.map(str::to_ascii_lowercase).collect::<Vec<_>>()
    };
    !origin.is_empty() && origin.split(' ').all(|url| path(url) == path(name))
}
