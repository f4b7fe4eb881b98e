use automode_core::{Action, UserMessage};
use serde_json::Value;

use crate::platform::NATIVE_SHELL;
use crate::tools::{self, Mapping};
use crate::{Host, json};

const EDIT_FIELDS: &[(&str, &str)] = &[
    ("filePath", "file_path"),
    ("oldString", "old_string"),
    ("newString", "new_string"),
    ("replaceAll", "replace_all"),
];

pub(super) const TOOLS: &[Mapping] = &[
    ("bash", NATIVE_SHELL, &[]),
    ("write", "Write", &[("filePath", "file_path")]),
    ("edit", "Edit", EDIT_FIELDS),
    ("apply_patch", "ApplyPatch", &[("patchText", "patch")]),
    ("read", "Read", &[("filePath", "file_path")]),
    ("glob", "Glob", &[]),
    ("list", "LS", &[]),
    ("grep", "Grep", &[("include", "glob")]),
    ("webfetch", "WebFetch", &[]),
    ("websearch", "WebSearch", &[]),
    ("codesearch", "WebSearch", &[]),
    ("skill", "Skill", &[("name", "skill")]),
    ("task", "Agent", &[]),
    ("question", "AskUserQuestion", &[]),
    ("todowrite", "TodoWrite", &[]),
    ("todoread", "TodoRead", &[]),
    ("lsp", "LSP", &[]),
    ("plan_enter", "EnterPlanMode", &[]),
    ("plan_exit", "ExitPlanMode", &[]),
    ("list_mcp_resources", "ListMcpResourcesTool", &[]),
    ("list_mcp_resource_templates", "ListMcpResourcesTool", &[]),
    ("read_mcp_resource", "ReadMcpResourceTool", &[]),
    // OpenCode's own stand-in for a call that it could not parse. It only reports the mistake.
    ("invalid", "ToolSearch", &[]),
];

pub(super) fn canonical(action: Action, servers: &[String]) -> Action {
    if let Some(tool) = mcp_name(&action.tool, servers) {
        return Action { tool, ..action };
    }
    let mut action = tools::translate(Host::OpenCode, TOOLS, action);
    if action.tool == NATIVE_SHELL {
        tools::move_directory(&mut action, "workdir");
    }
    action
}

/// The canonical form of `server_tool`, if it begins with one of these servers. The longest name wins.
pub(super) fn mcp_name(name: &str, servers: &[String]) -> Option<String> {
    let spelled = |server: &String| server.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let split = |server: String| Some((name.strip_prefix(&server)?.strip_prefix('_')?, server));
    let (tool, server) = servers.iter().map(spelled).filter_map(split).min_by_key(|(tool, _)| tool.len())?;
    tools::canonical_name(TOOLS, name).is_none().then(|| format!("mcp__{server}__{tool}"))
}

/// The user's `choices`, if the call was a question.
pub(super) fn answers(action: &Action, choices: &Value) -> Vec<UserMessage> {
    let questions = json::items(&action.input["questions"]).iter().filter(|_| action.tool == "AskUserQuestion");
    let answer =
        |(question, choice): (&Value, _)| tools::answer(question["question"].as_str()?, &json::strings(choice));
    questions.zip(json::items(choices)).filter_map(answer).collect()
}
