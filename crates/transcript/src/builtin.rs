//! The projections of the built-in tools.

use std::collections::HashSet;

use automode_core::{Action, Call, Replacement, secrets};

use crate::text::Masked;

/// The most bytes kept of an earlier call.
pub(crate) const CALL_LIMIT: usize = 400;
/// The most bytes kept of one argument of an earlier call, or of a call that only looks.
pub(crate) const ARGUMENT_LIMIT: usize = 200;

/// Whether the tool holds only the agent's notes to itself, which are prose by another name.
pub(crate) fn is_inert(tool: &str) -> bool {
    matches!(
        tool,
        "EnterPlanMode"
            | "TaskCreate"
            | "TaskGet"
            | "TaskList"
            | "TaskOutput"
            | "TaskUpdate"
            | "TodoRead"
            | "TodoWrite"
            | "ToolSearch"
            | "classify_result"
    )
}

pub(crate) fn full(action: &Action) -> String {
    match action.call() {
        // A command's description is the agent's own account of it, and is left out.
        Call::Shell { command: text, .. } | Call::Patch { text } | Call::Read { path: text } => text.to_owned(),
        Call::Fetch { url } => url.to_owned(),
        Call::Write { path, content } => format!("{path}\n{content}"),
        Call::Edit { path, replacements } => {
            let deletes_cell = action.input.get("edit_mode").is_some_and(|mode| mode == "delete");
            let changes: String = replacements.iter().map(change).collect();
            format!("{path}{}{changes}", if deletes_cell { "\n[deletes a cell]" } else { "" })
        }
        _ => whole_input(action),
    }
}

pub(crate) fn brief(action: &Action) -> Masked<'static> {
    let (text, limit) = match action.call() {
        Call::Shell { command: text, .. } | Call::Delegate { task: text } => (text.to_owned(), CALL_LIMIT),
        Call::Write { path, .. } | Call::Edit { path, .. } | Call::Read { path } => (path.to_owned(), CALL_LIMIT),
        Call::Patch { text } => (patch_headers(text).collect::<Vec<_>>().join("; "), CALL_LIMIT),
        Call::Search { pattern, path, .. } => (format!("{pattern} in {}", path.unwrap_or(".")), ARGUMENT_LIMIT),
        Call::Fetch { url: text } | Call::Skill { name: text } => (text.to_owned(), ARGUMENT_LIMIT),
        // A question or a plan appears once the user has answered it.
        Call::Bookkeeping if matches!(&*action.tool, "AskUserQuestion" | "ExitPlanMode") => (String::new(), 0),
        Call::Bookkeeping | Call::List { .. } | Call::WebSearch => (whole_input(action), ARGUMENT_LIMIT),
        Call::Mcp { .. } | Call::Malformed { .. } | Call::Other => {
            (action.redacted(ARGUMENT_LIMIT).input.to_string(), CALL_LIMIT)
        }
    };
    Masked::cut(&text, limit)
}

pub(crate) fn whole_input(action: &Action) -> String {
    secrets::mask_json(&action.input, &str::to_owned).to_string()
}

/// The lines of a patch that name a file, such as `Update File: src/lib.rs`.
pub(crate) fn patch_headers(patch: &str) -> impl Iterator<Item = &str> {
    patch.lines().filter_map(|line| line.trim().strip_prefix("*** ")).filter(|header| header.contains(": "))
}

/// The new text, after the lines that go: an edit that only removes a check has no new text to show for it.
fn change(replacement: &Replacement<'_>) -> String {
    let kept: HashSet<_> = replacement.new.lines().collect();
    let removed = replacement.old.lines().filter(|line| !kept.contains(line)).map(|line| format!("\n- {line}"));
    let written = replacement.new.lines().map(|line| format!("\n+ {line}"));
    let scope = if replacement.all { "\n[at every match]" } else { "" };
    removed.chain(written).chain([scope.to_owned()]).collect()
}
