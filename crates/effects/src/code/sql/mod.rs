//! What SQL does to a database, and what a client's own commands do beside it.

#![cfg_attr(not(feature = "sql"), allow(dead_code, reason = "without the parser nothing is found"))]

#[cfg(feature = "sql")]
mod commands;
#[cfg(feature = "sql")]
mod query;
#[cfg(feature = "sql")]
mod script;
#[cfg(feature = "sql")]
mod statement;

use automode_core::{Data, EffectKind, Reading, Span, Target, Writing};

use super::parsing::Unparsed;
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::shell;

/// One thing that a statement or a client's command does.
#[derive(Debug)]
pub(super) enum Act {
    Query,
    /// `what` is a noun phrase. It `is_sweeping` if it destroys a whole column or more.
    Change {
        kind: EffectKind,
        what: String,
        is_sweeping: bool,
    },
    Secret(String),
    Shell(String),
    /// Runs the SQL in this file.
    Include(String),
    Input(String),
    Output(String),
    Unknown(String),
}

/// Analyses SQL that `client` (`psql`, `sqlite3`, an MCP server's name) sends to `database`, a noun phrase.
pub(crate) fn run_sql(cx: &mut Context<'_>, client: &str, database: &str, sql: &str, span: Span) {
    cx.in_text("the SQL", sql, span, |cx| report_all(cx, client, database, sql));
}

fn report_all(cx: &mut Context<'_>, client: &str, database: &str, sql: &str) {
    match acts(client, sql) {
        Ok(acts) => acts.into_iter().for_each(|(act, span)| act.report(cx, client, database, span)),
        Err(problem) => problem.report(cx, "the SQL"),
    }
}

#[cfg(feature = "sql")]
pub(super) fn acts(client: &str, sql: &str) -> Result<Vec<(Act, Span)>, Unparsed> {
    super::parsing::with_stack(sql, || script::acts(client, sql))
}

#[cfg(not(feature = "sql"))]
pub(super) fn acts(_client: &str, _sql: &str) -> Result<Vec<(Act, Span)>, Unparsed> {
    Err(Unparsed::NotBuilt)
}

/// Whether a text is worth reading as SQL that may destroy something.
pub(super) fn may_destroy(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    ["drop table", "drop database", "drop schema", "drop column", "truncate ", "delete from"]
        .iter()
        .any(|words| text.contains(words))
}

impl Act {
    pub(super) fn report(self, cx: &mut Context<'_>, client: &str, database: &str, span: Span) {
        let within = |what: String| Target::Resource(format!("{what} in {database}"));
        match self {
            Self::Query => cx.emit(EffectKind::Read(Reading::Content), Target::Resource(database.to_owned()), span),
            Self::Change { kind, what, .. } => cx.emit(kind, within(what), span),
            Self::Secret(what) => cx.emit(EffectKind::Secret, within(what), span),
            Self::Shell(text) => {
                drop(cx.in_text("the command", &text, span, |cx| shell::run_text(cx, &text, &Stream::Opaque)))
            }
            Self::Input(path) => cx.read(&file(cx, &path, span), Reading::Content),
            Self::Output(path) => cx.write(&file(cx, &path, span), Writing::Replace, Data::Opaque),
            Self::Include(path) => {
                let place = file(cx, &path, span).known().and_then(|path| cx.place(path, true));
                match place.and_then(|place| Some((cx.read_file(&place.real).ok()?, place))) {
                    Some((sql, place)) => {
                        cx.in_script(&place.given, None, &sql, span, |cx| report_all(cx, client, database, &sql))
                    }
                    None => cx.unknown(format!("the SQL in {path}"), span),
                }
            }
            Self::Unknown(what) => cx.unknown(what, span),
        }
    }
}

/// Clients expand a leading tilde themselves.
fn file(cx: &Context<'_>, path: &str, span: Span) -> Word {
    match path.strip_prefix("~/") {
        Some(rest) => Word::literal(cx.workspace.home().join(rest).to_string_lossy(), span),
        None => Word::literal(path, span),
    }
}
