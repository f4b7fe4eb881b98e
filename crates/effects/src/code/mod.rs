//! Python, JavaScript and SQL, and a table of APIs for other languages.

use std::ops::Range;
use std::path::Path;

use automode_core::Span;

use crate::command::{Command, Stream, Word};
use crate::context::Context;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Language {
    Python,
    JavaScript,
}

/// Analyses a call of `python`, `node`, `tsx` and their kin, options included.
pub(crate) fn interpreter(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    cx.unknown(format!("the program `{}`", command.name), command.span);
    Stream::Opaque
}

/// Analyses a script file that is run with `args`.
pub(crate) fn run_file(cx: &mut Context<'_>, _language: Language, file: &Word, _args: &[Word]) {
    cx.unknown("code", file.span);
}

/// Analyses inline code that `span` leads to.
pub(crate) fn run_inline(cx: &mut Context<'_>, _language: Language, _text: &str, span: Span) {
    cx.unknown("code", span);
}

/// Analyses a test file that the call names to a test runner, reporting only what clearly reaches outside the project.
pub(crate) fn run_test_file(_cx: &mut Context<'_>, _file: &Word) {}

/// Analyses SQL that `client` (`psql`, `sqlite3`, an MCP server's name) sends to `database`, a noun phrase.
pub(crate) fn run_sql(cx: &mut Context<'_>, _client: &str, _database: &str, _sql: &str, span: Span) {
    cx.unknown("SQL", span);
}

pub(crate) fn inspect(_cx: &mut Context<'_>, _path: &Path, _text: &str, _added: &[Range<usize>]) {}
