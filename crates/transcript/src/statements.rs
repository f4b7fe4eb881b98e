//! Tells the parts of a shell command that may run a file from those that plainly only name it.
//!
//! This is no parser. From the first construct that it does not follow, all the rest counts as running.

use automode_core::is_listed;

/// Programs that are often given files that the agent wrote, and do not run them.
const READERS: &str =
    "cat diff gh git gofmt grep head ls markdownlint markdownlint-cli2 nl rg rustfmt sed sort tail wc";

/// The statements of a Bash command, less those made of readers alone.
pub(crate) fn running(command: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let (mut statement, mut rest) = (command, command);
    let mut runs = !is_reader(rest);
    while !rest.is_empty() {
        if let Some(next) = ["\n", ";", "&&", "||"].iter().find_map(|separator| rest.strip_prefix(separator)) {
            found.extend(runs.then(|| &statement[..statement.len() - rest.len()]));
            (statement, rest, runs) = (next, next, !is_reader(next));
        } else if let Some(stage) = rest.strip_prefix('|') {
            rest = stage.trim_start();
            runs |= !is_reader(rest);
        } else if let Some(next) = after_token(rest) {
            runs |= rest.starts_with(['>', '&']);
            rest = next;
        } else {
            runs = true;
            break;
        }
    }
    found.extend(runs.then_some(statement));
    found
}

fn is_reader(text: &str) -> bool {
    let mut words = text.split(|c: char| c.is_whitespace() || ";|&".contains(c));
    let program = words.find(|word| !word.is_empty() && *word != "npx");
    program.is_none_or(|program| is_listed(READERS, program))
}

/// What follows one character or quoted string, unless that may hold a command or change how quotes pair up.
fn after_token(text: &str) -> Option<&str> {
    if let Some(rest) = ["2>&1", "2>/dev/null"].iter().find_map(|noise| text.strip_prefix(noise)) {
        return Some(rest);
    }
    if text.starts_with("$'") || text.starts_with("<<") || text.starts_with(['#', '(', '{']) {
        return None;
    }
    if let Some(quoted) = text.strip_prefix('\'') {
        return Some(quoted.split_once('\'')?.1);
    }
    let Some(mut quoted) = text.strip_prefix('"') else { return after_character(text) };
    loop {
        if let Some(rest) = quoted.strip_prefix('"') {
            return Some(rest);
        }
        quoted = after_message(quoted).or_else(|| after_character(quoted))?;
    }
}

fn after_character(text: &str) -> Option<&str> {
    let mut characters = text.strip_prefix('\\').unwrap_or(text).chars();
    characters.next()?;
    let substitutes = text.starts_with('`') || text.starts_with("$(") || text.starts_with("${");
    (!substitutes).then_some(characters.as_str())
}

/// What follows `$(cat <<'EOF' … EOF)`, in which agents put commit messages and the like.
fn after_message(text: &str) -> Option<&str> {
    let (tag, body) = text.strip_prefix("$(cat <<'")?.split_once('\'')?;
    let (_, rest) = body.split_once(&format!("\n{tag}")).filter(|_| body.starts_with('\n'))?;
    rest.trim_start().strip_prefix(')')
}
