use std::path::PathBuf;

use automode_core::Action;
use serde::Deserialize;
use serde_json::Value;

use super::tools::{answers, canonical};
use super::transcript::typed_text;
use crate::{Error, Hook, HookEvent, json};

/// The arguments of one of OpenCode's plugin hooks.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
pub(crate) struct Payload {
    hook_event_name: String,
    #[serde(default)]
    input: Input,
    #[serde(default)]
    output: Value,
    #[serde(default)]
    context: Context,
}

#[derive(Default, Deserialize)]
struct Input {
    tool: Option<String>,
    #[serde(rename = "sessionID")]
    session: Option<String>,
    #[serde(rename = "callID")]
    call: Option<String>,
    args: Option<Value>,
}

/// What the plugin adds.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Context {
    root: Option<String>,
    directory: Option<PathBuf>,
    attended: bool,
    /// Whether OpenCode is certain to prompt for this call.
    prompts: bool,
    /// Whether it prompts for such calls, but for those that the user has allowed.
    checks: bool,
    servers: Vec<String>,
    history: Option<String>,
}

pub(crate) fn parse(payload: Payload) -> Result<Hook, Error> {
    let Payload { hook_event_name: name, input, mut output, context } = payload;
    let cwd = match context.directory {
        Some(directory) => directory,
        None => std::env::current_dir().map_err(|_| Error::Incomplete("a directory"))?,
    };
    let session = context.root.or(input.session.clone());
    let agent = input.session.filter(|own| Some(own) != session.as_ref());
    let action = |arguments: Option<Value>| {
        let tool = input.tool.ok_or(Error::Incomplete("`input.tool`"))?;
        let arguments = arguments.ok_or(Error::Incomplete("`args`"))?;
        let action = Action { tool, input: arguments, id: input.call, cwd: Some(cwd.clone()), agent: agent.clone() };
        Ok::<_, Error>(canonical(action, &context.servers))
    };
    let event = match name.as_str() {
        "tool.execute.before" => HookEvent::BeforeTool(action(output.get_mut("args").map(Value::take))?),
        "tool.execute.after" => {
            let action = action(input.args)?;
            let words = answers(&action, &output["metadata"]["answers"]);
            // The metadata repeats the output, for display.
            output.as_object_mut().and_then(|result| result.remove("metadata"));
            HookEvent::AfterTool { action, output, words }
        }
        // A subagent's prompt is its parent's writing.
        "chat.message" if agent.is_none() => HookEvent::Prompt { text: typed_text(json::items(&output["parts"])) },
        "session.created" => HookEvent::SessionStart,
        _ => HookEvent::Other,
    };
    let session = match session {
        None if event != HookEvent::Other => return Err(Error::Incomplete("`input.sessionID`")),
        session => session.unwrap_or_default(),
    };
    Ok(Hook {
        project: Some(cwd.clone()),
        attended: context.attended,
        can_ask: context.attended && context.prompts,
        checks_deferred: context.checks,
        history: context.history,
        servers: context.servers,
        ..Hook::new(name, session, cwd, event)
    })
}
