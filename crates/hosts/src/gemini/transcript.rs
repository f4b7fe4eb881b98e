use std::path::{Path, PathBuf};

use automode_core::{Action, Event, Outcome};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::tools::{answers, canonical};
use crate::transcript::Reading;
use crate::{files, json};

/// How the messages begin that Gemini CLI writes in the user's name. Nothing else sets them apart.
const HOST_OPENINGS: &[&str] = &[
    "<session_context>",
    "<hook_context>",
    "<state_snapshot>",
    "<scratchpad>",
    "I ran the following shell command:",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "Please continue.",
    "System: ",
    "[System",
    "User has manually exited Plan Mode",
    "Plan approved.",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record<'a> {
    #[serde(rename = "type")]
    role: String,
    kind: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    #[serde(borrow)]
    display_content: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_calls: Vec<ToolCall<'a>>,
    #[serde(rename = "$set")]
    set: Option<Update>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Update {
    last_updated: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Part {
    text: Option<String>,
    function_response: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct ToolCall<'a> {
    id: String,
    name: String,
    status: String,
    timestamp: Option<String>,
    #[serde(borrow)]
    args: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
}

/// The project that a transcript belongs to.
pub(crate) fn project_of(transcript: &Path) -> Option<PathBuf> {
    let root = files::read_text(&transcript.ancestors().nth(2)?.join(".project_root")).ok()?;
    Some(PathBuf::from(root.trim())).filter(|root| root.has_root())
}

/// A prompt without the files that were attached to it.
pub(super) fn without_files(prompt: &str) -> &str {
    prompt.split_once("\n--- Content from referenced files ---").map_or(prompt, |(typed, _)| typed)
}

pub(crate) fn read_line(line: &str, reading: &mut Reading<'_>) -> serde_json::Result<()> {
    // A new message is followed by an update of the file's time. A summary, and the copies made with it, are not.
    let held = std::mem::take(&mut reading.memory.held);
    let record: Record<'_> = serde_json::from_str(line)?;
    if record.set.as_ref().is_some_and(|update| update.last_updated.is_some()) {
        reading.events.extend(held);
    }
    reading.memory.subagent |= record.kind.as_deref() == Some("subagent");
    match record.role.as_str() {
        "user" if !reading.memory.subagent => reading.memory.held = words(&record),
        "gemini" if !record.tool_calls.is_empty() => read_calls(&record.tool_calls, reading),
        _ => {}
    }
    Ok(())
}

fn words(record: &Record<'_>) -> Vec<Event> {
    let sent = first_text(record.content).filter(|text| !HOST_OPENINGS.iter().any(|opening| text.starts_with(opening)));
    let Some(typed) = first_text(record.display_content) else { return sent.map(Event::user).into_iter().collect() };
    let command = typed.split_whitespace().next().filter(|word| word.starts_with('/'));
    let body = command.zip(sent.filter(|sent| *sent != typed));
    let body = body.map(|(source, text)| Event::Instructions { source: source.into(), text });
    [Event::user(typed)].into_iter().chain(body).collect()
}

/// The text that a message begins with, unless the message carries results. Later parts are the host's additions.
fn first_text(content: Option<&RawValue>) -> Option<String> {
    let text = json::field::<String>(content).or_else(|| {
        let parts: Vec<Part> = json::field(content)?;
        let has_results = parts.iter().any(|part| part.function_response.is_some());
        parts.into_iter().next().filter(|_| !has_results)?.text
    })?;
    Some(without_files(&text).to_owned()).filter(|text| !text.trim().is_empty())
}

/// A message is written again each time that one of its calls changes state, so each is remembered as open or ended.
fn read_calls(calls: &[ToolCall<'_>], reading: &mut Reading<'_>) {
    let seen = &mut reading.memory.calls;
    seen.retain(|id, ended| *ended == false || calls.iter().any(|call| call.id == *id));
    for call in calls {
        let has_ended = matches!(call.status.as_str(), "success" | "error" | "cancelled");
        let before = seen.get(&call.id).and_then(Value::as_bool);
        if before == Some(true) {
            continue;
        }
        seen.insert(call.id.clone(), has_ended.into());
        let action = Action::new(&call.name, json::field(call.args).unwrap_or_default()).with_id(&call.id);
        let action = canonical(Action { cwd: reading.memory.cwd.clone(), ..action }, None);
        if before.is_none() {
            reading.events.push(Event::Call(action.clone()));
        }
        if has_ended {
            reading.events.extend(ending(call, &action));
        }
    }
}

fn ending(call: &ToolCall<'_>, action: &Action) -> Vec<Event> {
    let is_dialog = matches!(action.tool.as_str(), "AskUserQuestion" | "ExitPlanMode");
    let result: Value = json::field(call.result.filter(|_| is_dialog || call.status == "error")).unwrap_or_default();
    let response = &result[0]["functionResponse"]["response"];
    let (output, error) = (response["output"].as_str(), response["error"].as_str().unwrap_or_default());
    let outcome = match call.status.as_str() {
        "cancelled" => Outcome::Refused,
        _ if error.starts_with("Tool execution ") || error.starts_with("Agent execution ") => Outcome::Blocked,
        _ => Outcome::Ran,
    };
    let mut events =
        vec![Event::Finished { call: call.id.clone(), outcome, at: json::time(call.timestamp.as_deref()) }];
    events.extend(answers(action, output).into_iter().map(Event::User));
    if action.tool == "ExitPlanMode" && output.is_some_and(|output| output.starts_with("Plan approved")) {
        events.push(Event::PlanApproved { plan: String::new() });
    }
    events
}
