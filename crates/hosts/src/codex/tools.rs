use automode_core::{Action, Call, is_listed};

use crate::Host;
use crate::platform::NATIVE_SHELL;
use crate::tools::{self, Mapping};

const TOOLS: &[Mapping] = &[
    ("Bash", NATIVE_SHELL, &[]),
    ("exec_command", NATIVE_SHELL, &[("cmd", "command")]),
    ("shell_command", NATIVE_SHELL, &[]),
    ("apply_patch", "ApplyPatch", &[("command", "patch")]),
    ("view_image", "Read", &[("path", "file_path")]),
    ("web_search", "WebSearch", &[]),
    ("update_plan", "TodoWrite", &[]),
    ("tool_search", "ToolSearch", &[]),
    ("request_user_input", "AskUserQuestion", &[]),
    ("request_user_input_async", "AskUserQuestion", &[]),
    ("list_mcp_resources", "ListMcpResourcesTool", &[]),
    ("list_mcp_resource_templates", "ListMcpResourcesTool", &[]),
    ("read_mcp_resource", "ReadMcpResourceTool", &[]),
    ("get_goal", "TaskGet", &[]),
    ("update_goal", "TaskUpdate", &[]),
    ("spawn_agent", "Agent", &[("message", "prompt"), ("agent_type", "subagent_type")]),
    ("send_input", "Agent", &[("message", "prompt")]),
    ("followup_task", "Agent", &[("message", "prompt")]),
    ("send_message", "SendMessage", &[]),
    ("resume_agent", "TaskUpdate", &[]),
    ("list_agents", "TaskList", &[]),
    ("list_agent_models", "TaskList", &[]),
    ("curr_time", "TaskGet", &[]),
    ("sleep", "TaskOutput", &[]),
    ("wait", "TaskOutput", &[]),
    ("wait_agent", "TaskOutput", &[]),
    ("close_agent", "TaskStop", &[]),
    ("interrupt_agent", "TaskStop", &[]),
];

/// The namespaces that Codex joins, with no separator, to the names of its own tools.
const NAMESPACES: &[&str] = &["clock", "collaboration", "multi_agent_v1"];

/// Shells, interpreters and clients that take orders from a terminal when they are given no program to run.
const INTERACTIVE: &str = "bash sh zsh dash ksh fish pwsh powershell python ipython node deno bun ruby irb perl php lua \
    ghci iex psql mysql mariadb mongosh redis-cli tmux screen script su";

pub(super) fn canonical(mut action: Action) -> Action {
    let bare = NAMESPACES.iter().find_map(|namespace| action.tool.strip_prefix(namespace));
    if let Some(bare) = bare.filter(|bare| tools::canonical_name(TOOLS, bare).is_some()) {
        action.tool = bare.into();
    }
    let mut action = tools::translate(Host::Codex, TOOLS, action);
    if action.tool == NATIVE_SHELL {
        tools::move_directory(&mut action, "workdir");
    }
    // One call must look the same in every event, but they differ in their other fields and in a patch's last line end.
    let command = match action.call() {
        Call::Shell { command, .. } => command.to_owned(),
        Call::Patch { text } => return Action { input: tools::input("patch", text.trim()), ..action },
        _ => return action,
    };
    match shell_patch(&command) {
        Some((directory, patch)) => {
            directory.into_iter().for_each(|directory| tools::enter(&mut action, directory));
            Action { tool: "ApplyPatch".into(), input: tools::input("patch", patch.trim()), ..action }
        }
        None => Action { input: tools::input("command", command), ..action },
    }
}

/// The directory and the patch of a command that does nothing but `apply_patch`.
fn shell_patch(command: &str) -> Option<(Option<&str>, &str)> {
    let is_plain = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    let command = command.trim();
    let (directory, command) = match command.strip_prefix("cd ").and_then(|rest| rest.split_once("&&")) {
        Some((directory, rest)) => (Some(directory.trim_matches(' ')), rest.trim_start()),
        None => (None, command),
    };
    if directory.is_some_and(|directory| !is_plain(directory) || directory.starts_with('-')) {
        return None;
    }
    let rest = command.strip_prefix("apply_patch").or_else(|| command.strip_prefix("applypatch"))?;
    if let Some(quoted) = rest.strip_prefix(" '") {
        return Some((directory, quoted.strip_suffix('\'').filter(|patch| !patch.contains('\''))?));
    }
    let (word, body) = rest.trim_start_matches(' ').strip_prefix("<<")?.split_once('\n')?;
    let word = word.trim_matches(' ');
    let quoted = ['\'', '"'].into_iter().find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote));
    let end = quoted.unwrap_or(word);
    let patch = body.strip_suffix(end).filter(|patch| patch.ends_with('\n'))?;
    let is_literal = quoted.is_some() || !patch.contains(['$', '`', '\\']);
    let is_whole = is_plain(end) && !end.starts_with('-') && patch.lines().all(|line| line.trim() != end);
    (is_literal && is_whole).then_some((directory, patch))
}

/// Whether some part of the command ends with a shell or an interpreter that has nothing to run but its input.
pub(super) fn is_interactive(action: &Action) -> bool {
    let Call::Shell { command, .. } = action.call() else { return false };
    command.split([';', '&', '|', '\n', '(', ')']).any(|part| {
        // Going backwards, what is known of the words that follow.
        let (mut asks_for_prompt, mut has_work) = (false, false);
        part.split_whitespace().rev().map(|word| word.trim_matches(['"', '\''])).any(|word| {
            let name =
                word.rsplit('/').next().unwrap_or(word).trim_end_matches(|c: char| c == '.' || c.is_ascii_digit());
            let waits = (asks_for_prompt || !has_work) && is_listed(INTERACTIVE, name);
            asks_for_prompt |= word == "-i";
            has_work |= !word.starts_with('-') || matches!(word, "--version" | "--help" | "-V");
            waits
        })
    })
}
