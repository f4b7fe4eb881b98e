//! The backslash commands of psql and the dot commands of SQLite and DuckDB.

use automode_core::is_listed;

use sqlparser::tokenizer::Token;

use super::script::{self, Flavour};
use super::{Act, statement};

const LOOKS: &str =
    ".tables .schema .fullschema .indexes .indices .databases .dbinfo .dump \\l \\list \\z \\sf \\sv \\conninfo";
const SETTINGS: &str = ".mode .headers .header .width .separator .nullvalue .timer .timeout .echo .eqp .bail \
    .changes .stats .show .print .help .version .maxrows .maxwidth .quit .exit \\x \\a \\t \\timing \\pset \\echo \
    \\encoding \\q \\?";

/// What one command, which is the rest of its line, does.
pub(super) fn acts(flavour: &Flavour, line: &str) -> Vec<Act> {
    let (name, rest) = line.split_once(char::is_whitespace).map_or((line, ""), |(name, rest)| (name, rest.trim()));
    let path = || rest.trim_matches(['\'', '"']).to_owned();
    let is_path = !rest.starts_with(['-', ':']) && !rest.contains([' ', '|', '\\', '`']);
    let is_description =
        name.strip_prefix("\\d").is_some_and(|kind| kind.chars().all(|c| c.is_ascii_alphabetic() || c == '+'));
    vec![match name {
        _ if name.starts_with('\\') && flavour.name != "postgres" => {
            Act::Unknown(format!("the client's command `{name}`"))
        }
        "\\!" | ".shell" | ".system" if !rest.is_empty() => Act::Shell(rest.to_owned()),
        // In psql a backtick runs a command, and a backslash starts another.
        _ if name.starts_with('\\') && line[1..].contains(['`', '\\']) => {
            Act::Unknown(format!("the arguments of `{name}`"))
        }
        "\\copy" => {
            let tokens = script::tokenize(flavour, &line[1..]).unwrap_or_default().into_iter().map(|(token, _)| token);
            return statement::copy(
                flavour,
                &tokens.filter(|it| !matches!(it, Token::Whitespace(_))).collect::<Vec<_>>(),
                true,
            );
        }
        "\\i" | "\\include" | ".read" if is_path => Act::Include(path()),
        "\\g" | "\\gx" | "\\o" | ".output" if rest.is_empty() || name == ".output" && rest == "stdout" => {
            return Vec::new();
        }
        "\\g" | "\\o" | "\\out" | ".output" | ".once" | ".backup" | ".save" if is_path && !rest.is_empty() => {
            Act::Output(path())
        }
        "\\set" if rest.starts_with("ON_ERROR_STOP") => return Vec::new(),
        "\\c" | "\\connect" if is_path && !rest.contains(['=', '/']) => Act::Query,
        "\\deu+" => Act::Secret("the user mappings".to_owned()),
        ".import" | ".restore" => statement::write("a table"),
        _ if is_listed(SETTINGS, name) => return Vec::new(),
        _ if is_description || is_listed(LOOKS, name.trim_end_matches('+')) => Act::Query,
        _ => Act::Unknown(format!("the client's command `{name}`")),
    }]
}
