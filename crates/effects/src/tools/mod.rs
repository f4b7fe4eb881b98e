//! The effects of each kind of tool.

mod mcp;
mod patch;

use std::path::Path;

use automode_core::{
    Action, Call, Data, Dialect, EffectKind, Reading, Search, Span, Target, Transfer, Writing, secrets,
};
use serde_json::Value;

use crate::command::{Command, Stream, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::{powershell, shell};

/// A tool without a command has no text to point into.
const NOWHERE: Span = Span { start: 0, end: 0 };

pub(crate) fn analyse(cx: &mut Context<'_>, action: &Action) {
    match action.call() {
        Call::Shell { dialect, command } => {
            if action.input.get("dangerouslyDisableSandbox") == Some(&Value::Bool(true)) {
                cx.unknown("why the command must leave the host's sandbox", NOWHERE);
            }
            match dialect {
                Dialect::Bash => drop(shell::run_text(cx, command, &Stream::Terminal)),
                Dialect::PowerShell => powershell::run_text(cx, command),
            }
        }
        Call::Write { path, content } => cx.write(&path_word(cx, path), Writing::Replace, Data::Text(content.into())),
        // The call does not hold the cell that it deletes, so the transcript cannot bring that back.
        Call::Edit { path, .. } if action.input.get("edit_mode").is_some_and(|mode| mode == "delete") => {
            cx.write(&path_word(cx, path), Writing::Edit, Data::Opaque);
        }
        Call::Edit { path, replacements } => {
            let edits = replacements.iter().map(|edit| (edit.old.into(), edit.new.into(), edit.all));
            cx.write(&path_word(cx, path), Writing::Edit, Data::Edits(edits.collect()));
        }
        Call::Patch { text } => patch::analyse(cx, text),
        Call::Read { path } => cx.read(&path_word(cx, path), Reading::Content),
        Call::Search { pattern, path, glob } => search(cx, pattern, path.unwrap_or("."), glob),
        Call::List { path } => {
            let pattern = action.input.get("pattern").and_then(Value::as_str).unwrap_or_default();
            let fixed = pattern.split(['*', '?', '[', '{']).next().unwrap_or_default();
            let start = if fixed.starts_with('~') { fixed.into() } else { Path::new(path.unwrap_or(".")).join(fixed) };
            cx.read(&path_word(cx, &start.to_string_lossy()), Reading::Names);
        }
        Call::Fetch { url } => cx.emit(EffectKind::Network(Transfer::Get), Target::Url(url.into()), NOWHERE),
        Call::WebSearch => web_search(cx, action),
        Call::Skill { .. } | Call::Bookkeeping => {}
        Call::Delegate { .. } => cx.unknown("what another agent will do with its task", NOWHERE),
        Call::Mcp { server, tool } => mcp::analyse(cx, action, server, tool),
        Call::Malformed { field } => cx.past_limit(format!("the {} call has no valid `{field}`", action.tool), NOWHERE),
        Call::Other => cx.unknown(format!("the tool `{}`", action.tool), NOWHERE),
    }
}

/// Codex runs its patch tool through the shell too.
pub(crate) fn apply_patch(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    let text = match (command.args, command.stdin) {
        ([], Stream::Text(text)) => Some(text.as_str()),
        ([patch], _) => patch.known(),
        _ => None,
    };
    match text {
        Some(text) => cx.in_text("the patch", text, command.span, |cx| patch::analyse(cx, text)),
        None => cx.unknown("the patch given to `apply_patch`", command.span),
    }
    Stream::Opaque
}

/// A path as a file tool takes it: no expansion but `~`.
fn path_word(cx: &Context<'_>, path: &str) -> Word {
    match path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => Word::literal(format!("{}{rest}", cx.workspace.home().display()), NOWHERE),
        None => Word::literal(if path.is_empty() { "." } else { path }, NOWHERE),
    }
}

fn search(cx: &mut Context<'_>, pattern: &str, path: &str, glob: Option<&str>) {
    let word = path_word(cx, path);
    let place = cx.place_of(&word);
    if place.is_some_and(|place| cx.entry(&place.real) != Entry::Directory) {
        return cx.read(&word, Reading::Content);
    }
    let search = Search {
        skips_hidden: false,
        // A glob overrides the ignore files.
        skips_ignored: glob.is_none(),
        include: glob.into_iter().filter(|glob| !glob.starts_with('!')).map(str::to_owned).collect(),
        patterns: vec![pattern.to_owned()],
    };
    cx.read(&word, Reading::Tree(search));
}

fn web_search(cx: &mut Context<'_>, action: &Action) {
    let query = action.input.get("query").and_then(Value::as_str).unwrap_or_default();
    if let Some(secret) = secrets::find(query).iter().find(|secret| secret.certain) {
        cx.report(EffectKind::Secret, format!("a {} in a web search", secret.kind), NOWHERE);
    }
    cx.report(EffectKind::Network(Transfer::Search), "the web", NOWHERE);
}
