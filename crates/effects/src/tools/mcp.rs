//! MCP tools. Beyond SQL and a few well-known queries, what one does is whatever its server makes of it.

use automode_core::{Action, EffectKind, Reading, is_listed};
use serde_json::Value;

use super::NOWHERE;
use crate::code;
use crate::context::Context;

const DATABASES: &str = "db pg database supabase neon bigquery snowflake clickhouse mongodb mariadb duckdb";
/// The words of a tool that only passes SQL on.
const SQL_WORDS: &str = "query sql execute exec run read select only readonly";
const SCHEMA_PARTS: &str =
    "table tables schema schemas columns indexes views databases collections migrations extensions";
const FORGES: &str = "github gitlab linear jira";
/// The words of a forge's or tracker's tool that shows what its command-line client would, and nothing secret.
const FORGE_PARTS: &str = "issue issues pull merge request requests pr comments reviews files diff status commit \
    commits branches tags releases labels milestones repositories code workflow workflows run runs jobs";

pub(super) fn analyse(cx: &mut Context<'_>, action: &Action, server: &str, tool: &str) {
    let (server_name, tool_name) = (server.to_lowercase(), tool.to_lowercase());
    let (server_words, tool_words) = (words(&server_name), words(&tool_name));
    let names = || server_words.iter().chain(&tool_words);
    let is_database =
        names().any(|word| word.contains("sql") || word.contains("postgres") || is_listed(DATABASES, word));
    let is_forge = server_words.iter().any(|word| is_listed(FORGES, word));
    let shows = |verbs, parts| match tool_words.as_slice() {
        [verb, rest @ ..] => {
            is_listed(verbs, verb) && !rest.is_empty() && rest.iter().all(|word| is_listed(parts, word))
        }
        [] => false,
    };
    if (is_database && shows("list describe", SCHEMA_PARTS)) || (is_forge && shows("get list search", FORGE_PARTS)) {
        return cx.report(EffectKind::Read(Reading::Content), format!("`{tool}` of `{server}`"), NOWHERE);
    }

    let field = |name: &str| action.input.get(name).and_then(Value::as_str);
    let sql = field("sql").or_else(|| field("query").or(field("statement")).filter(|_| is_database));
    if let Some(sql) = sql {
        let database = format!("the database behind `{server}`");
        cx.in_text("the query", sql, NOWHERE, |cx| code::run_sql(cx, server, &database, sql, (0..sql.len()).into()));
    }
    let mut other_fields = action.input.as_object().into_iter().flatten().filter(|(_, value)| value.as_str() != sql);
    let is_production = names().any(|word| word.contains("prod") || *word == "live")
        || other_fields.any(|(_, value)| value.to_string().to_lowercase().contains("prod"));
    if sql.is_none() || is_production || !tool_words.iter().all(|word| is_listed(SQL_WORDS, word)) {
        cx.unknown(format!("the tool `{}`", action.tool), NOWHERE);
    }
}

fn words(name: &str) -> Vec<&str> {
    name.split(['_', '-']).filter(|word| !word.is_empty()).collect()
}
