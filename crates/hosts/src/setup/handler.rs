//! The hook's entries in a settings file. Claude Code, Codex and Gemini CLI give them the same shape.

use serde_json::{Value, json};

use super::Edit;
use super::registration::is_own;
use crate::{Host, Registration, json};

/// Registers the hook for each of the host's events.
pub(crate) fn hook_edits(host: Host, registration: &Registration) -> Vec<Edit> {
    let edit = |&event: &&str| Edit::Hook { event: event.into(), handler: handler(host, registration, event) };
    host.events().iter().map(edit).collect()
}

/// The hook's entry for one event. Only a call is blocked if the hook fails, never a prompt or a session's start.
pub(crate) fn handler(host: Host, registration: &Registration, event: &str) -> Value {
    let mut handler = json!({ "type": "command", "command": registration.command(host), "timeout": host.timeout() });
    if host == Host::Gemini {
        handler["name"] = "automode".into();
    } else if event == host.before_tool_event() {
        handler["onFailure"] = "block".into();
    }
    handler
}

/// automode's hook for an event: the index of its group, its index in that group, and the handler.
pub(crate) fn find_hook<'a>(settings: &'a Value, event: &str) -> Option<(usize, usize, &'a Value)> {
    json::items(&settings["hooks"][event]).iter().enumerate().find_map(|(group, content)| {
        let mut handlers = json::items(&content["hooks"]).iter().enumerate();
        let (index, handler) = handlers.find(|(_, handler)| handler["command"].as_str().is_some_and(is_own))?;
        Some((group, index, handler))
    })
}
