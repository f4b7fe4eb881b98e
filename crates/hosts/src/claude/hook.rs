use std::path::{Path, PathBuf};

use automode_core::{Action, Call, UserMessage};
use serde_json::Value;

use crate::hook::Payload;
use crate::{Environment, Error, Hook, HookEvent, files, json, tools};

/// The programs that `acceptEdits` runs unasked.
const FILE_PROGRAMS: &[&str] = &["cp", "mkdir", "mv", "rm", "rmdir", "sed", "touch"];

pub(crate) fn parse(mut payload: Payload, environment: Environment<'_>) -> Result<Hook, Error> {
    let attended = environment("CLAUDE_CODE_SESSION_ATTENDED").is_none_or(|value| value != "0");
    let event = match payload.hook_event_name.as_str() {
        "PreToolUse" => HookEvent::BeforeTool(payload.action()?),
        "PermissionRequest" => HookEvent::PermissionRequest(payload.action()?),
        "PostToolUse" | "PostToolUseFailure" => {
            let action = payload.action()?;
            let output = payload.tool_response.take().or(payload.error.take()).unwrap_or_default();
            let words = if attended && action.tool == "AskUserQuestion" { answers(&output) } else { Vec::new() };
            HookEvent::AfterTool { action, output, words }
        }
        "UserPromptSubmit" => match payload.prompt()? {
            text if text.trim_start().starts_with("<task-notification>") => HookEvent::SubagentReport { text },
            text => HookEvent::Prompt { text },
        },
        "SessionStart" => HookEvent::SessionStart,
        "ConfigChange" => {
            let is_projects = matches!(payload.source.as_deref(), Some("project_settings" | "local_settings"));
            let disables_hooks = is_projects && payload.file_path.as_deref().is_some_and(disables_hooks);
            HookEvent::ConfigChange { disables_hooks }
        }
        _ => HookEvent::Other,
    };
    let mode = payload.permission_mode.take();
    let mode = mode.as_deref().unwrap_or("default");
    let (checks_deferred, keeps_dialog) = match &event {
        // An allow at this point leaves a question on screen.
        HookEvent::BeforeTool(action) => (checks(mode, action), action.tool == "ExitPlanMode"),
        // In plan mode a prompt is all that keeps the agent from acting.
        HookEvent::PermissionRequest(action) => (true, mode == "plan" || is_dialog(action)),
        _ => (false, false),
    };
    let project = environment("CLAUDE_PROJECT_DIR").map(PathBuf::from).filter(|path| path.has_root());
    Ok(Hook { project, attended, can_ask: attended, checks_deferred, keeps_dialog, ..payload.into_hook(event)? })
}

/// Whether the host would look at this call before running it.
fn checks(mode: &str, action: &Action) -> bool {
    match (mode, action.call()) {
        ("default" | "dontAsk" | "plan", _) => true,
        ("acceptEdits" | "auto", Call::Shell { command, .. }) => {
            !command.split(|c: char| !c.is_alphanumeric()).any(|word| FILE_PROGRAMS.contains(&word))
        }
        ("acceptEdits" | "auto", call) => !call.is_edit(),
        _ => false,
    }
}

/// Whether the tool's purpose is to put something to the user.
fn is_dialog(action: &Action) -> bool {
    matches!(action.tool.as_str(), "AskUserQuestion" | "ExitPlanMode")
}

/// Whether a settings file switches hooks off. One that cannot be read might.
fn disables_hooks(file: &Path) -> bool {
    match files::read_json(file) {
        Ok(settings) => settings["disableAllHooks"] == true,
        Err(_) => files::read_text(file).map_or(true, |text| text.contains("disableAllHooks")),
    }
}

/// The user's part of a result of `AskUserQuestion`: each choice, and any note beside it.
pub(super) fn answers(result: &Value) -> Vec<UserMessage> {
    let answer = |(question, choice): (&String, _)| {
        let note = &result["annotations"][question]["notes"];
        tools::answer(question, &[json::strings(choice), json::strings(note)].concat())
    };
    json::members(&result["answers"]).filter_map(answer).collect()
}
