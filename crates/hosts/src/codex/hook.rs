use std::path::{Path, PathBuf};

use serde_json::Value;

use super::tools::{canonical, is_interactive};
use crate::hook::Payload;
use crate::transcript::{Lines, Source, last_line};
use crate::{Error, Hook, HookEvent, json};

pub(crate) fn parse(mut payload: Payload) -> Result<Hook, Error> {
    let action = |payload: &mut Payload| {
        let mut action = payload.action()?;
        // What this machine's disk shows says nothing about a call that runs on another.
        if payload.tool_target_is_remote == Some(true) {
            action.tool = format!("remote.{}", action.tool);
        }
        let is_shell = action.tool == "Bash";
        let mut action = canonical(action);
        // A patch that is run through the shell is announced again under a new id, so only its content can match.
        action.id.take_if(|_| is_shell && action.tool == "ApplyPatch");
        Ok::<_, Error>(action)
    };
    let event = match payload.hook_event_name.as_str() {
        "PreToolUse" => HookEvent::BeforeTool(action(&mut payload)?),
        "PermissionRequest" => HookEvent::PermissionRequest(action(&mut payload)?),
        "PostToolUse" => {
            let output = payload.tool_response.take().unwrap_or_default();
            HookEvent::AfterTool { action: action(&mut payload)?, output, words: Vec::new() }
        }
        // A subagent's prompt is its parent's writing.
        "UserPromptSubmit" if payload.agent_id.is_none() => HookEvent::Prompt { text: payload.prompt()? },
        "SubagentStop" => HookEvent::SubagentReport { text: payload.last_assistant_message.take().unwrap_or_default() },
        "SessionStart" => HookEvent::SessionStart,
        _ => HookEvent::Other,
    };
    let prompts = payload.permission_mode.as_deref() == Some("default");
    let mut hook = payload.into_hook(event)?;
    let session = hook.transcript.as_deref().and_then(Session::read).unwrap_or_default();
    hook.attended = session.attended;
    // The payload's `cwd` is whatever the agent chose for this call.
    if let Some(cwd) = session.cwd {
        hook.project = Some(cwd.clone());
        hook.cwd = cwd;
    }
    match &hook.event {
        HookEvent::BeforeTool(action) => {
            // No hook sees what is typed into a running shell, so the gate must decide at its start.
            hook.sandboxed = prompts && session.sandboxed && !is_interactive(action);
            hook.checks_deferred = hook.sandboxed;
        }
        HookEvent::PermissionRequest(_) => (hook.can_ask, hook.checks_deferred) = (hook.attended, true),
        _ => {}
    }
    Ok(hook)
}

/// What only the transcript tells about a session.
#[derive(Default)]
struct Session {
    cwd: Option<PathBuf>,
    attended: bool,
    sandboxed: bool,
}

impl Session {
    fn read(transcript: &Path) -> Option<Self> {
        let file = std::fs::File::open(transcript).ok()?;
        let head = record(Lines::new(Source::File(&file), 0).next().ok()??.bytes, "session_meta")?;
        let turn = last_line(&file, |line| record(line, "turn_context")).ok().flatten().unwrap_or_default();
        Some(Self {
            cwd: turn["cwd"].as_str().or(head["cwd"].as_str()).map(PathBuf::from),
            attended: head["originator"] != "codex_exec",
            sandboxed: matches!(turn["sandbox_policy"]["type"].as_str(), Some("workspace-write" | "read-only")),
        })
    }
}

/// The payload of a line, if the line is of this `kind`. Codex writes the kind near the start.
fn record(line: &[u8], kind: &str) -> Option<Value> {
    memchr::memmem::find(line.get(..128).unwrap_or(line), kind.as_bytes())?;
    let mut row: Value = serde_json::from_str(&json::text(line)).ok()?;
    if row["type"] == kind { row.get_mut("payload").map(Value::take) } else { None }
}
