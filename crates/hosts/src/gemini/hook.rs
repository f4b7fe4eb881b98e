use serde_json::Value;

use super::tools::{answers, canonical};
use super::transcript::without_files;
use crate::hook::Payload;
use crate::{Error, Hook, HookEvent, files};

pub(crate) fn parse(mut payload: Payload) -> Result<Hook, Error> {
    let server = payload.mcp_context.take();
    let event = match payload.hook_event_name.as_str() {
        "BeforeTool" => HookEvent::BeforeTool(canonical(payload.action()?, server.as_ref())),
        "AfterTool" => {
            let action = canonical(payload.action()?, server.as_ref());
            let mut output = payload.tool_response.take().unwrap_or_default();
            // The other form of the result is a drawing of the terminal, which the agent never sees.
            output.as_object_mut().and_then(|result| result.remove("returnDisplay"));
            let words = answers(&action, output.get("llmContent").and_then(Value::as_str));
            HookEvent::AfterTool { action, output, words }
        }
        "BeforeAgent" => HookEvent::Prompt { text: without_files(&payload.prompt()?).into() },
        "SessionStart" => HookEvent::SessionStart,
        _ => HookEvent::Other,
    };
    let hook = payload.into_hook(event)?;
    let attended = is_attended(&hook);
    // No payload tells the approval mode, so a deferred call may well run unasked.
    Ok(Hook { project: Some(hook.cwd.clone()), attended, can_ask: attended, ..hook })
}

/// Whether the session is on a terminal: only then does Gemini CLI log its prompts. Elsewhere an ask ends the process.
fn is_attended(hook: &Hook) -> bool {
    let log = hook.transcript.as_deref().and_then(|path| path.ancestors().nth(2)).map(|path| path.join("logs.json"));
    let log = log.and_then(|path| files::read(&path).ok().flatten()).unwrap_or_default();
    memchr::memmem::rfind(&log, format!("\"{}\"", hook.session).as_bytes()).is_some()
}
