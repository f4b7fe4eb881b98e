//! Splits a client's input into statements and the client's own commands.

use automode_core::Span;
use sqlparser::dialect::{self, Dialect};
use sqlparser::tokenizer::{Token, Tokenizer};

use super::{Act, commands, statement};
use crate::code::parsing::Unparsed;

/// Parts of clients' names, with their dialects.
const DIALECTS: &[(&str, &str)] = &[
    ("psql postgres pgcli supabase neon cockroach timescale redshift", "postgres"),
    ("mysql maria mycli planetscale tidb", "mysql"),
    ("sqlite litecli turso libsql wrangler", "sqlite"),
    ("duck", "duckdb"),
    ("clickhouse", "clickhouse"),
    ("bigquery bq", "bigquery"),
    ("snow", "snowflake"),
    ("mssql sqlcmd sqlserver", "mssql"),
];

pub(super) struct Flavour {
    pub(super) name: &'static str,
    pub(super) dialect: Box<dyn Dialect>,
}

impl Flavour {
    fn of(client: &str) -> Self {
        let client = client.to_ascii_lowercase();
        let found = DIALECTS.iter().find(|(parts, _)| parts.split(' ').any(|part| client.contains(part)));
        let name = found.map_or("generic", |(_, name)| name);
        Self { name, dialect: dialect::dialect_from_str(name).unwrap_or_else(|| Box::new(dialect::GenericDialect)) }
    }
}

pub(super) fn acts(client: &str, sql: &str) -> Result<Vec<(Act, Span)>, Unparsed> {
    let flavour = Flavour::of(client);
    let mut acts = Vec::new();
    // MySQL runs what some comments hold, and servers differ on where a string or comment ends.
    let doubtful: &[&str] = if flavour.name == "generic" { &["/*", "\\'", "\\\"", "#"] } else { &["/*!", "/*M!"] };
    if let Some((at, mark)) = doubtful.iter().find_map(|mark| Some((sql.find(mark)?, mark))) {
        acts.push((Act::Unknown(format!("the `{mark}` in the SQL")), (at..at + mark.len()).into()));
    }
    let mut tokens = tokenize(&flavour, sql)?.into_iter().peekable();
    let mut pending: Vec<(Token, Span)> = Vec::new();
    let finish = |pending: &mut Vec<(Token, Span)>, acts: &mut Vec<_>| {
        if let (Some((_, first)), Some((_, last))) = (pending.first(), pending.last()) {
            let span = first.to(*last);
            let tokens: Vec<_> = pending.drain(..).map(|(token, _)| token).collect();
            acts.extend(statement::acts(&flavour, &tokens).into_iter().map(|act| (act, span)));
        }
    };
    let has_dot_commands = matches!(flavour.name, "sqlite" | "duckdb");
    while let Some((token, span)) = tokens.next() {
        match token {
            Token::Whitespace(_) => {}
            Token::SemiColon => finish(&mut pending, &mut acts),
            Token::Backslash if flavour.name == "mysql" && sql[span.end..].starts_with(['G', 'g']) => {
                tokens.next_if(|(_, letter)| letter.end == span.end + 1);
                finish(&mut pending, &mut acts);
            }
            _ if token == Token::Backslash || token == Token::Period && has_dot_commands && pending.is_empty() => {
                let end = sql[span.start..].find('\n').map_or(sql.len(), |length| span.start + length);
                let line = Span { end, ..span };
                // Other commands leave the statement in progress to go on after them.
                if sql[span.end..].starts_with('g') {
                    finish(&mut pending, &mut acts);
                }
                acts.extend(
                    commands::acts(&flavour, sql[span.start..end].trim_end()).into_iter().map(|act| (act, line)),
                );
                while let Some((_, part)) = tokens.next_if(|(_, part)| part.start < end) {
                    if part.end > end + 1 {
                        acts.push((
                            Act::Unknown("a quote or comment that a client's command leaves open".to_owned()),
                            line,
                        ));
                    }
                }
            }
            _ => pending.push((token, span)),
        }
    }
    finish(&mut pending, &mut acts);
    Ok(acts)
}

/// The tokens of `sql`, each with its bytes.
pub(super) fn tokenize(flavour: &Flavour, sql: &str) -> Result<Vec<(Token, Span)>, Unparsed> {
    let tokens = Tokenizer::new(&*flavour.dialect, sql).tokenize_with_location();
    let tokens = tokens.map_err(|error| Unparsed::Invalid(error.message, (0..sql.len()).into()))?;
    // The tokenizer counts lines and characters.
    let (mut characters, mut here, mut offset) = (sql.chars(), (1, 1), 0);
    let located = tokens.into_iter().map(|token| {
        let start = offset;
        while here < (token.span.end.line, token.span.end.column)
            && let Some(character) = characters.next()
        {
            offset += character.len_utf8();
            here = if character == '\n' { (here.0 + 1, 1) } else { (here.0, here.1 + 1) };
        }
        (token.token, (start..offset).into())
    });
    Ok(located.collect())
}
