use std::path::{Path, PathBuf};

use automode_core::{Action, Event, Outcome, Timestamp};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::tools::canonical;
use crate::transcript::Reading;
use crate::{Hook, Host, files, json, tools};

/// A line that has none of these is of no interest.
pub(crate) const SIGNS: &[&str] = &[r#""call_id""#, r#""user"#, r#""exec-"#, r#""session_meta""#, r#""turn_context""#];

#[derive(Deserialize)]
struct Row<'a> {
    #[serde(rename = "type")]
    kind: String,
    timestamp: Option<String>,
    #[serde(borrow)]
    payload: Body<'a>,
    metadata: Option<Metadata>,
}

#[derive(Deserialize)]
struct Metadata {
    #[serde(default)]
    inherited_user_message: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Body<'a> {
    #[serde(rename = "type")]
    kind: String,
    role: Option<String>,
    cwd: Option<PathBuf>,
    thread_source: Option<String>,
    parent_thread_id: Option<String>,
    call_id: Option<String>,
    name: Option<String>,
    namespace: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    #[serde(borrow, alias = "input")]
    arguments: Option<&'a RawValue>,
    #[serde(borrow)]
    output: Option<&'a RawValue>,
    #[serde(borrow)]
    item: Option<&'a RawValue>,
    #[serde(borrow, rename = "internal_chat_message_metadata_passthrough")]
    marks: Option<&'a RawValue>,
}

/// A call that a script made in code mode.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    #[serde(rename = "type")]
    kind: String,
    id: String,
    status: String,
    command: Vec<String>,
    cwd: String,
    server: String,
    tool: String,
    arguments: Value,
}

/// The root session's transcript. A subagent's hooks name the subagent's own.
pub(crate) fn root_transcript(hook: &Hook, known: Option<PathBuf>) -> Option<PathBuf> {
    let given = hook.transcript.as_deref()?;
    let is_root = |path: &Path| path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(&hook.session));
    if is_root(given) {
        return Some(given.into());
    }
    let search =
        |depth| files::list(given.ancestors().nth(depth)?, depth, "jsonl").into_iter().find(|path| is_root(path));
    let (store, depth) = Host::Codex.transcript_store();
    let in_store = given.ancestors().nth(depth).is_some_and(|directory| directory.ends_with(store));
    let found =
        known.filter(|path| is_root(path)).or_else(|| search(1)).or_else(|| in_store.then(|| search(depth)).flatten());
    // Reading a subagent's file in its place is safe, since its first line tells whose the prompts are.
    found.or_else(|| Some(given.into()))
}

pub(crate) fn read_line(line: &str, reading: &mut Reading<'_>) -> serde_json::Result<()> {
    let Row { kind, timestamp, payload: body, metadata } = serde_json::from_str(line)?;
    let at = || json::time(timestamp.as_deref());
    let is_users = !reading.memory.subagent || metadata.is_some_and(|metadata| metadata.inherited_user_message);
    match (kind.as_str(), body.kind.as_str()) {
        ("session_meta" | "turn_context", _) => {
            reading.memory.subagent |=
                body.parent_thread_id.is_some() || body.thread_source.as_deref() == Some("subagent");
            reading.memory.cwd = body.cwd.or(reading.memory.cwd.take());
        }
        ("response_item", "message") if is_users && body.role.as_deref() == Some("user") => {
            read_message(&body, reading)
        }
        ("response_item", "function_call" | "custom_tool_call") => read_call(body, reading),
        ("response_item", "function_call_output" | "custom_tool_call_output") => read_output(body, at(), reading),
        ("event_msg", "item_completed") => {
            json::field(body.item).into_iter().for_each(|item| read_item(item, at(), reading));
        }
        _ => {}
    }
    Ok(())
}

fn read_message(body: &Body<'_>, reading: &mut Reading<'_>) {
    let (content, marks): (Value, Value) =
        (json::field(body.content).unwrap_or_default(), json::field(body.marks).unwrap_or_default());
    for (index, part) in json::items(&content).iter().enumerate() {
        let Some(text) = part["text"].as_str().filter(|text| !text.trim().is_empty()) else { continue };
        match marks["content_item_kinds"][index].as_str() {
            Some("user.text") => match replies(text) {
                Some(replies) => reading.events.extend(replies),
                None => reading.events.push(Event::user(text)),
            },
            // Older clients mark nothing, so their prompts may set limits but give no consent.
            None if !text.starts_with('<') && !text.starts_with("# AGENTS.md") => {
                reading.events.push(Event::Prompt { text: text.into() });
            }
            _ => {}
        }
    }
}

/// The answers in a reply to the agent's questions. `None` for any other message.
fn replies(text: &str) -> Option<Vec<Event>> {
    let list = text.trim().strip_prefix("<send_user_message_question_reply>")?;
    let list: Value =
        serde_json::from_str(list.trim_end_matches("</send_user_message_question_reply>")).unwrap_or_default();
    let answer = |reply: &Value| tools::answer(reply["question"].as_str()?, &json::strings(&reply["answer"]));
    Some(json::items(&list).iter().filter_map(answer).map(Event::User).collect())
}

fn read_call(body: Body<'_>, reading: &mut Reading<'_>) {
    let (Some(id), Some(name), Some(text)) = (body.call_id, body.name, json::field::<String>(body.arguments)) else {
        return;
    };
    let input = match name.as_str() {
        _ if body.kind == "function_call" => serde_json::from_str(&text).unwrap_or(Value::String(text)),
        // A script's calls have lines of their own, except for what it types into a running program.
        "exec" if !text.contains("write_stdin") => {
            reading.memory.calls.insert(id, Value::Null);
            return;
        }
        _ => tools::input("command", text),
    };
    if name == "request_user_input" {
        reading.memory.calls.insert(id.clone(), input["questions"].clone());
    }
    let tool = match body.namespace {
        Some(server) if server.starts_with("mcp__") => format!("{}__{name}", server.trim_end_matches('_')),
        namespace => namespace.unwrap_or_default() + &name,
    };
    let action = Action { tool, input, id: Some(id), cwd: reading.memory.cwd.clone(), agent: None };
    reading.events.push(Event::Call(canonical(action)));
}

fn read_output(body: Body<'_>, at: Option<Timestamp>, reading: &mut Reading<'_>) {
    let Some(call) = body.call_id else { return };
    let questions = reading.memory.calls.remove(&call);
    if questions == Some(Value::Null) {
        return;
    }
    reading.events.push(Event::Finished { call, outcome: outcome(body.output.map_or("", RawValue::get)), at });
    let Some(questions) = questions else { return };
    let result: Value = json::field::<String>(body.output).and_then(|text| text.parse().ok()).unwrap_or_default();
    let answer = |question: &Value| {
        tools::answer(
            question["question"].as_str()?,
            &json::strings(&result["answers"][question["id"].as_str()?]["answers"]),
        )
    };
    reading.events.extend(json::items(&questions).iter().filter_map(answer).map(Event::User));
}

/// Reads the outcome from the words with which Codex begins a result, here still as JSON.
fn outcome(output: &str) -> Outcome {
    const STOPPED: &[&str] = &["Command blocked by", "Tool call blocked by", "exec_command failed", "patch rejected"];
    let output = output.trim_matches('"');
    let after_time =
        output.strip_prefix("Wall time").and_then(|rest| rest.split_once(r"\n")).map_or(output, |(_, rest)| rest);
    if after_time.starts_with("aborted by user") {
        Outcome::Refused
    } else if STOPPED.iter().any(|opening| output.starts_with(opening)) {
        Outcome::Blocked
    } else {
        Outcome::Ran
    }
}

fn read_item(mut item: Item, at: Option<Timestamp>, reading: &mut Reading<'_>) {
    let action = match item.kind.as_str() {
        _ if !item.id.starts_with("exec-") => return,
        "CommandExecution" => Action::bash(item.command.pop().unwrap_or_default()),
        "McpToolCall" => Action::new(format!("mcp__{}__{}", item.server, item.tool), item.arguments),
        _ => return,
    };
    let own = url::Url::parse(&item.cwd).ok().and_then(|url| url.to_file_path().ok());
    let action = Action { cwd: own.or(reading.memory.cwd.clone()), ..action.with_id(&item.id) };
    let outcome = if item.status == "declined" { Outcome::Refused } else { Outcome::Ran };
    reading.events.extend([Event::Call(canonical(action)), Event::Finished { call: item.id, outcome, at }]);
}
