//! SQL clients: which server they reach, and which statements they send.

use automode_core::{EffectKind, Purpose, Reading, Span};

use super::{SEND, names_production, server};
use crate::code;
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::{Args, head};
use crate::utilities::given_text;

pub(crate) fn psql(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    postgres_server(cx, args);
    let database = name(args.value("--dbname").or(args.operands.first()));
    if args.has("--list") {
        cx.report(super::QUERY, "the list of databases", args.command.span);
    } else {
        send(cx, args, &database, args.values("--command"));
    }
    Stream::Opaque
}

/// The server that a PostgreSQL tool reaches when no flag names one.
pub(crate) fn postgres_server(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let is_named = |word: &Word| head(word).contains("://") || head(word).contains("host=");
    if !args.has("--host") && !args.operands.iter().chain(args.values("--dbname")).any(is_named) {
        server_from(cx, "PGHOST", args.command.span);
    }
    server_from(cx, "PGHOSTADDR", args.command.span);
    for name in ["PGDATABASE", "PGSERVICE"] {
        match cx.variable(name) {
            Some(value) if name == "PGDATABASE" => connection(cx, &Word { value, span: args.command.span }),
            Some(_) => cx.report(SEND, "the server that `PGSERVICE` names", args.command.span),
            None => {}
        }
    }
    Stream::Opaque
}

/// A database's name, which can also be a URL or a list of `key=value` settings.
pub(crate) fn connection(cx: &mut Context<'_>, word: &Word) {
    let Some(text) = word.known() else { return server(cx, word) };
    if text.contains("://") {
        server(cx, word);
    }
    note_production(cx, word);
    let text = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    for (key, value) in text.split([' ', '\t', '\n', '?', '&']).filter_map(|setting| setting.split_once('=')) {
        match key {
            "host" | "hostaddr" => server(cx, &Word::literal(value.trim_matches('\''), word.span)),
            "service" => cx.report(SEND, format!("the server of the service {value}"), word.span),
            _ => {}
        }
    }
}

pub(crate) fn mysql(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    mysql_server(cx, args);
    let database = name(args.value("--database").or(args.operands.first()));

    send(cx, args, &database, args.values("--execute"));
    Stream::Opaque
}

pub(crate) fn mysql_server(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if !args.has("--host") {
        server_from(cx, "MYSQL_HOST", args.command.span);
    }
    Stream::Opaque
}

/// `sqlite3 FILE SQL…` and `duckdb FILE SQL…`.
pub(crate) fn embedded(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let (file, statements) = args.operands.split_first().map_or((None, &[][..]), |(file, rest)| (Some(file), rest));
    match file.filter(|file| !matches!(file.known(), Some(":memory:" | ""))) {
        Some(file) if head(file).starts_with("md:") => cx.report(SEND, "MotherDuck", file.span),
        Some(file) => {
            let path = file.known().and_then(|uri| uri.strip_prefix("file:")?.split('?').next());
            cx.read(&path.map_or_else(|| file.clone(), |path| Word::literal(path, file.span)), Reading::Content);
        }
        None => {}
    }
    let database = name(file);
    for sql in args.values("-cmd") {
        run(cx, args, &database, sql);
    }
    for file in args.values("-init") {
        run_file(cx, args, &database, file);
    }
    send(cx, args, &database, statements.iter().chain(args.values("--command")));
    Stream::Opaque
}

/// A client that takes statements from `--query`, from `--file` or from its input.
pub(crate) fn client(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    send(cx, args, &name(args.value("--database")), args.values("--query"));
    Stream::Opaque
}

/// Analyses the statements and the `--file`s that a client is given, or else its input.
fn send<'a>(cx: &mut Context<'_>, args: &Args<'_>, database: &str, statements: impl Iterator<Item = &'a Word>) {
    let span = args.command.span;
    let mut is_given = args.has("--file");
    for sql in statements {
        is_given = true;
        run(cx, args, database, sql);
    }
    for file in args.values("--file") {
        run_file(cx, args, database, file);
    }
    match args.command.stdin {
        _ if is_given => {}
        Stream::Terminal => cx.report(EffectKind::Run(Purpose::Interactive), format!("`{}`", args.title()), span),
        _ => run_file(cx, args, database, &Word::literal("-", span)),
    }
}

fn run(cx: &mut Context<'_>, args: &Args<'_>, database: &str, sql: &Word) {
    match &sql.value {
        Value::Known(text) => code::run_sql(cx, args.command.name, database, text, sql.span),
        Value::Shaped(shape) => code::run_sql(cx, args.command.name, database, &shape.replace('\0', "1"), sql.span),
        Value::PathsIn(_) | Value::Opaque { .. } => cx.unknown(format!("the SQL `{}`", sql.shown()), sql.span),
    }
}

fn run_file(cx: &mut Context<'_>, args: &Args<'_>, database: &str, file: &Word) {
    if let Some(text) = given_text(cx, file, args.command.stdin, "the SQL") {
        code::run_sql(cx, args.command.name, database, &text, file.span);
    }
}

/// The role of a database's name or URL. A tunnel or a proxy makes a live database look local, and then only its name
/// gives it away.
pub(crate) fn note_production(cx: &mut Context<'_>, word: &Word) {
    let text = head(word).split('?').next().unwrap_or_default();
    let name = text.split_once("dbname=").map_or(text, |(_, rest)| rest).split(' ').next().unwrap_or_default();
    let name = name.rsplit('/').next().filter(|name| !name.contains(['@', '='])).unwrap_or_default();
    if names_production(name) {
        cx.unknown(format!("whether the database {name} holds live records"), word.span);
    }
}

fn server_from(cx: &mut Context<'_>, variable: &str, span: Span) {
    if let Some(value) = cx.variable(variable) {
        server(cx, &Word { value, span });
    }
}

/// A phrase for a database. A URL or a list of settings may hold a password, so it is left out.
fn name(word: Option<&Word>) -> String {
    match word.and_then(Word::known).filter(|name| !name.is_empty() && !name.contains(['=', '@', '?'])) {
        Some(name) => format!("the database {name}"),
        None => "the database".to_owned(),
    }
}
