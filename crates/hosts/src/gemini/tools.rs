use automode_core::{Action, UserMessage};
use serde_json::Value;

use crate::platform::NATIVE_SHELL;
use crate::tools::{self, Mapping};
use crate::{Host, json};

pub(super) const TOOLS: &[Mapping] = &[
    ("run_shell_command", NATIVE_SHELL, &[("is_background", "run_in_background")]),
    ("write_file", "Write", &[]),
    ("replace", "Edit", &[("allow_multiple", "replace_all")]),
    ("read_file", "Read", &[]),
    ("glob", "Glob", &[("dir_path", "path")]),
    ("list_directory", "LS", &[("dir_path", "path")]),
    ("grep_search", "Grep", &[("dir_path", "path"), ("include_pattern", "glob")]),
    ("search_file_content", "Grep", &[("dir_path", "path"), ("include", "glob")]),
    ("web_fetch", "WebFetch", &[]),
    ("google_web_search", "WebSearch", &[]),
    ("activate_skill", "Skill", &[("name", "skill")]),
    ("invoke_agent", "Agent", &[("agent_name", "subagent_type")]),
    ("ask_user", "AskUserQuestion", &[]),
    ("enter_plan_mode", "EnterPlanMode", &[]),
    ("exit_plan_mode", "ExitPlanMode", &[]),
    ("write_todos", "TodoWrite", &[]),
    ("get_internal_docs", "ToolSearch", &[]),
    ("list_mcp_resources", "ListMcpResourcesTool", &[]),
    ("read_mcp_resource", "ReadMcpResourceTool", &[]),
    ("list_background_processes", "TaskList", &[]),
    ("read_background_output", "TaskOutput", &[]),
    ("update_topic", "TaskUpdate", &[]),
    ("complete_task", "TaskUpdate", &[]),
    ("tracker_create_task", "TaskCreate", &[]),
    ("tracker_update_task", "TaskUpdate", &[]),
    ("tracker_add_dependency", "TaskUpdate", &[]),
    ("tracker_get_task", "TaskGet", &[]),
    ("tracker_list_tasks", "TaskList", &[]),
    ("tracker_visualize", "TaskList", &[]),
];

/// Maps a call. `server` is a payload's `mcp_context`.
pub(super) fn canonical(mut action: Action, server: Option<&Value>) -> Action {
    let named = server.and_then(|server| Some((server["server_name"].as_str()?, server["tool_name"].as_str()?)));
    if let Some(tool) = named.map(|(server, tool)| format!("mcp__{server}__{tool}")).or_else(|| mcp_name(&action.tool))
    {
        return Action { tool, ..action };
    }
    if action.tool == "web_fetch" {
        // The URLs stand in free text, and `WebFetch` can stand for only one.
        let text = [&action.input["url"], &action.input["prompt"]].into_iter().filter_map(Value::as_str);
        let urls: Vec<_> = text.flat_map(str::split_whitespace).filter(|word| word.contains("://")).collect();
        let [url] = urls[..] else { return action };
        action.input["url"] = url.into();
    }
    let mut action = tools::translate(Host::Gemini, TOOLS, action);
    if action.tool == NATIVE_SHELL {
        tools::move_directory(&mut action, "dir_path");
    }
    action
}

/// The canonical form of `mcp_server_tool`.
pub(super) fn mcp_name(name: &str) -> Option<String> {
    let (server, tool) = name.strip_prefix("mcp_")?.split_once('_')?;
    Some(format!("mcp__{server}__{tool}"))
}

/// The user's part of a call's `result`, if the call was a question.
pub(super) fn answers(action: &Action, result: Option<&str>) -> Vec<UserMessage> {
    let Some(result) = result.filter(|_| action.tool == "AskUserQuestion") else { return Vec::new() };
    // Hooks may have added text after the JSON.
    let result: Value =
        serde_json::Deserializer::from_str(result).into_iter().next().and_then(Result::ok).unwrap_or_default();
    let answer = |(index, question): (usize, &Value)| {
        tools::answer(question["question"].as_str()?, &json::strings(&result["answers"][index.to_string()]))
    };
    json::items(&action.input["questions"]).iter().enumerate().filter_map(answer).collect()
}
