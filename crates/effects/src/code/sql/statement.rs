//! What one statement does. A change is named from its first words; only a query must be parsed in full.

use automode_core::{Data, EffectKind, Removal, Writing, is_listed};
use sqlparser::tokenizer::Token;

use super::script::Flavour;
use super::{Act, query};

/// How many changes inside one query are named.
const MAX_CHANGES: usize = 16;

/// Words between a verb and the name of what it acts on.
const FILLERS: &str =
    "from into table only if not exists or replace ignore low_priority unique temp temporary concurrently";
const TRANSACTION_WORDS: &str = "begin start commit rollback end abort transaction tran work isolation level read only \
    write committed uncommitted repeatable serializable deferred immediate exclusive set";
const SESSION_SETTINGS: &str = "search_path statement_timeout lock_timeout timezone time names client_encoding \
    datestyle client_min_messages work_mem application_name enable_seqscan nocount default_transaction_read_only";
/// Pragmas that change nothing lasting, whatever their argument.
const REPORTING_PRAGMAS: &str = "table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list \
    foreign_key_check integrity_check quick_check database_list compile_options collation_list function_list \
    show_tables database_size version foreign_keys busy_timeout query_only";
/// Pragmas that report unless they are given a value.
const SETTING_PRAGMAS: &str = "journal_mode user_version schema_version page_count page_size freelist_count encoding \
    synchronous auto_vacuum cache_size application_id";
/// SQL Server needs no semicolon before another statement.
const VERBS: &str = "insert update delete merge drop truncate alter create grant revoke deny exec execute kill \
    shutdown backup restore dbcc reconfigure disable enable";

/// A keyword or an unquoted name, in lower case.
pub(super) fn word(token: &Token) -> Option<String> {
    match token {
        Token::Word(word) if word.quote_style.is_none() => Some(word.value.to_ascii_lowercase()),
        _ => None,
    }
}

fn is(token: Option<&Token>, words: &str) -> bool {
    token.and_then(word).is_some_and(|word| is_listed(words, &word))
}

fn has(tokens: &[Token], words: &str) -> bool {
    tokens.iter().any(|token| is(Some(token), words))
}

/// The tokens outside any parentheses, up to the one that closes an enclosing pair.
fn outermost(tokens: &[Token]) -> impl Iterator<Item = (usize, &Token)> {
    let depths = tokens.iter().enumerate().scan(0_usize, |depth, (index, token)| {
        match token {
            Token::LParen => *depth += 1,
            Token::RParen => *depth = depth.checked_sub(1)?,
            _ => {}
        }
        Some((*depth, index, token))
    });
    depths.filter(|(depth, ..)| *depth == 0).map(|(_, index, token)| (index, token))
}

/// The dotted name that `tokens` start with, after any fillers.
fn name(tokens: &[Token]) -> String {
    let mut name = String::new();
    for token in tokens.iter().skip_while(|token| is(Some(token), FILLERS)) {
        match token {
            Token::Word(part) if name.is_empty() || name.ends_with('.') => name.push_str(&part.value),
            Token::Period => name.push('.'),
            _ => break,
        }
    }
    name
}

pub(super) fn write(what: &str) -> Act {
    Act::Change { kind: EffectKind::Write(Writing::Edit, Data::Opaque), what: what.to_owned(), is_sweeping: false }
}

fn delete(what: String, is_sweeping: bool) -> Act {
    Act::Change { kind: EffectKind::Delete(Removal::Whole), what, is_sweeping }
}

fn privilege() -> Act {
    Act::Change { kind: EffectKind::Privilege, what: "users and their rights".to_owned(), is_sweeping: false }
}

pub(super) fn acts(flavour: &Flavour, tokens: &[Token]) -> Vec<Act> {
    let Some((first, rest)) = tokens.split_first() else { return Vec::new() };
    let verb = word(first).unwrap_or_else(|| first.to_string());
    let unknown = || Act::Unknown(format!("the SQL statement `{}`", verb.to_uppercase()));
    let hides_another = || flavour.name != "postgres" && flavour.name != "mysql" && has(rest, VERBS);
    vec![match verb.as_str() {
        "select" | "with" | "values" | "table" | "from" | "(" => return read(flavour, tokens),
        "explain" | "describe" | "desc" | "summarize" => {
            // Some forms run the statement, so each is judged as if it did.
            let starts =
                "select with values table from insert update delete merge replace create execute declare refresh";
            return match rest.iter().position(|token| is(Some(token), starts)) {
                Some(start) => acts(flavour, &rest[start..]),
                None if rest.contains(&Token::LParen) || hides_another() => vec![unknown()],
                None => vec![Act::Query],
            };
        }
        "show" if is(rest.first(), "create") && is(rest.get(1), "user") => Act::Secret("a password hash".to_owned()),
        "show" if !rest.contains(&Token::LParen) && flavour.name != "mssql" => Act::Query,
        "use" if rest.len() == 1 => return Vec::new(),
        _ if tokens.iter().all(|token| is(Some(token), TRANSACTION_WORDS)) => return Vec::new(),
        "set" if has(rest, "role authorization password") => privilege(),
        "set" if is(rest.iter().find(|token| !is(Some(token), "local session")), SESSION_SETTINGS) => {
            let sets_more = flavour.name != "postgres" && rest.contains(&Token::Comma);
            return if rest.contains(&Token::LParen) || hides_another() || sets_more {
                vec![unknown()]
            } else {
                Vec::new()
            };
        }
        "set" => write("a setting"),
        "pragma" => {
            let pragma = name(rest).to_ascii_lowercase();
            let pragma = pragma.rsplit('.').next().unwrap_or_default();
            let has_value = rest.iter().any(|token| matches!(token, Token::Eq | Token::LParen));
            let only_reports = is_listed(REPORTING_PRAGMAS, pragma) || is_listed(SETTING_PRAGMAS, pragma) && !has_value;
            if only_reports { Act::Query } else { write(&format!("the setting {pragma}")) }
        }
        "copy" => return copy(flavour, tokens, false),
        "insert" | "replace" | "merge" | "update" | "delete" => change_rows(&verb, rest),
        "truncate" => delete(format!("every row of table {}", name(rest)), true),
        "grant" | "revoke" | "reassign" => privilege(),
        "create" | "alter" | "drop" if is(rest.first(), "user role group login policy default") => privilege(),
        "create" | "alter" | "drop" => change_schema(&verb, rest),
        "kill" | "shutdown" => delete("a running session".to_owned(), false),
        "vacuum" if has(rest, "into") => unknown(),
        "vacuum" | "analyze" | "reindex" | "optimize" | "cluster" | "refresh" | "comment" | "rename" | "lock"
        | "flush" => write("tables"),
        _ => unknown(),
    }]
}

fn change_schema(verb: &str, rest: &[Token]) -> Act {
    let kind = rest.iter().position(|token| !is(Some(token), "or replace unique temp temporary materialized virtual"));
    let Some((kind, rest)) = kind.and_then(|kind| rest[kind..].split_first()) else { return write("the schema") };
    let kind = word(kind).unwrap_or_default();
    let what = format!("{kind} {}", name(rest)).trim_end().to_owned();
    let drops_column = |pair: &[Token]| {
        is(pair.first(), "drop") && !is(pair.last(), "constraint default not index key foreign primary")
    };
    match verb {
        "drop" => delete(what, is_listed("table database schema owned keyspace", &kind)),
        "alter" if rest.windows(2).any(drops_column) => delete(format!("a column of {what}"), true),
        _ => write(&what),
    }
}

fn change_rows(verb: &str, rest: &[Token]) -> Act {
    let table = name(rest);
    let tokens = outermost(rest).map(|(_, token)| token).take_while(|token| !is(Some(token), "returning"));
    let clause: Vec<_> = tokens.skip_while(|token| !is(Some(token), "where")).collect();
    let is_every_row = match clause.get(1..) {
        None => true,
        Some([only]) => is(Some(*only), "true") || matches!(only, Token::Number(..)),
        Some([left, Token::Eq, right]) => left == right,
        Some(_) => false,
    };
    let rows = format!("{} of table {table}", if is_every_row { "every row" } else { "rows" });
    match verb {
        "delete" => delete(rows, is_every_row),
        "update" => write(&rows),
        _ => write(&format!("table {table}")),
    }
}

/// A statement that starts like a query.
fn read(flavour: &Flavour, tokens: &[Token]) -> Vec<Act> {
    let mut changes = Vec::new();
    for (index, pair) in tokens.windows(2).enumerate() {
        let rest = &tokens[index + 2..];
        let starts_statement = matches!(pair[0], Token::LParen | Token::RParen) && rest.first() != Some(&Token::LParen);
        match word(&pair[1]).as_deref() {
            _ if changes.len() == MAX_CHANGES => break,
            Some(verb @ ("insert" | "update" | "delete" | "merge")) if starts_statement => {
                changes.push(change_rows(verb, rest))
            }
            Some("into") if changes.is_empty() => changes.push(write("a new table or file")),
            _ => {}
        }
    }
    if flavour.name == "mssql" && has(tokens, VERBS) {
        changes.push(Act::Unknown("a statement that follows the query".to_owned()));
    }
    if changes.is_empty() { query::acts(flavour, tokens) } else { changes }
}

/// `COPY`, whose file is on this machine if it `is_local` or the database is embedded.
pub(super) fn copy(flavour: &Flavour, tokens: &[Token], is_local: bool) -> Vec<Act> {
    let unknown = |what: &str| vec![Act::Unknown(format!("{what} of `COPY`"))];
    let Some((at, direction)) = outermost(tokens).find(|(_, token)| is(Some(token), "to from")) else {
        return unknown("the form");
    };
    let source = tokens.get(1..at).unwrap_or_default();
    if is(Some(direction), "from") && !is(tokens.get(at + 1), "program") {
        return vec![write(&format!("table {}", name(source)))];
    }
    let is_here = |path: &str| (is_local || flavour.name == "duckdb") && !path.contains("://");
    let mut acts = match tokens.get(at + 1) {
        stream if is(stream, "stdout pstdout") => Vec::new(),
        Some(Token::SingleQuotedString(path)) if is_here(path) => vec![Act::Output(path.clone())],
        Some(Token::SingleQuotedString(_)) => vec![write("a file of the server")],
        _ => return unknown("the program or file"),
    };
    acts.extend(match source {
        [Token::LParen, query @ .., Token::RParen] if !is(query.first(), "copy") => self::acts(flavour, query),
        [Token::LParen, ..] => unknown("the query"),
        table => query::secrets(table).into_iter().chain([Act::Query]).collect(),
    });
    acts
}
