use std::borrow::Cow;
use std::path::PathBuf;

use automode_core::{Action, Event, Outcome, Speech, UserMessage};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::hook::answers;
use crate::json;
use crate::transcript::Reading;

/// A line that has none of these is of no interest.
pub(crate) const SIGNS: &[&str] = &[r#""user""#, r#""tool_use""#, r#""queued_command""#];

/// How the blocks begin that the host or an editor adds to a prompt.
const ADDED_BLOCKS: &[&str] = &["<system-reminder>", "<ide_opened_file>", "<ide_selection>", "<ide_diagnostics>"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row<'a> {
    #[serde(rename = "type")]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    #[serde(borrow)]
    attachment: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_use_result: Option<&'a RawValue>,
    origin: Option<Origin>,
    prompt_source: Option<String>,
    row_source: Option<String>,
    is_meta: bool,
    is_sidechain: bool,
    is_compact_summary: bool,
    #[serde(rename = "sourceToolUseID")]
    source_tool_use_id: Option<String>,
    agent_id: Option<String>,
    cwd: Option<PathBuf>,
    timestamp: Option<String>,
    user_feedback: Option<String>,
    permission_decision: Option<Permission>,
    tool_denial_kind: Option<String>,
    tool_denial_by_person: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Origin {
    kind: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Permission {
    decision: String,
    source: String,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Attachment<'a> {
    #[serde(rename = "type")]
    kind: String,
    origin: Option<Origin>,
    #[serde(borrow)]
    prompt: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block<'a> {
    #[serde(rename = "type")]
    kind: String,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    id: Option<String>,
    name: Option<String>,
    input: Option<Value>,
    tool_use_id: Option<String>,
    is_error: Option<bool>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

pub(crate) fn read_line(line: &str, reading: &mut Reading<'_>) -> serde_json::Result<()> {
    let row: Row<'_> = serde_json::from_str(line)?;
    if reading.memory.cwd.is_none() {
        reading.memory.cwd.clone_from(&row.cwd);
    }
    let content = || json::field::<Message<'_>>(row.message).and_then(|message| message.content);
    match &*row.kind {
        "assistant" => read_calls(&row, blocks(content()), reading),
        "user" => {
            let blocks = blocks(content());
            let command = reading.memory.command.take();
            if blocks.iter().any(|block| block.kind == "tool_result") {
                read_results(&row, &blocks, reading);
            } else if !row.is_sidechain && !row.is_compact_summary {
                read_prompt(&row, text_of(&blocks), command, reading);
            }
        }
        "attachment" if !row.is_sidechain => {
            let queued = json::field::<Attachment<'_>>(row.attachment).filter(|attachment| {
                attachment.kind == "queued_command" && attachment.origin.as_ref().is_some_and(Origin::is_human)
            });
            reading.events.extend(queued.and_then(|queued| text_of(&blocks(queued.prompt))).map(Event::user));
        }
        _ => {}
    }
    Ok(())
}

impl Origin {
    fn is_human(&self) -> bool {
        self.kind == "human"
    }
}

/// A message's blocks. A bare string is one block of text.
fn blocks(content: Option<&RawValue>) -> Vec<Block<'_>> {
    match content {
        Some(text) if text.get().starts_with('"') => {
            vec![Block { kind: "text".into(), text: content, ..Block::default() }]
        }
        _ => json::field(content).unwrap_or_default(),
    }
}

fn text_of(blocks: &[Block<'_>]) -> Option<String> {
    let texts =
        blocks.iter().filter(|block| block.kind == "text").filter_map(|block| json::field::<String>(block.text));
    let is_added = |text: &String| ADDED_BLOCKS.iter().any(|tag| text.trim_start().starts_with(tag));
    let text = texts.filter(|text| blocks.len() == 1 || !is_added(text)).collect::<Vec<_>>().join("\n");
    (!text.trim().is_empty()).then_some(text)
}

fn read_calls(row: &Row<'_>, blocks: Vec<Block<'_>>, reading: &mut Reading<'_>) {
    for block in blocks.into_iter().filter(|block| block.kind == "tool_use") {
        let (Some(tool), Some(id)) = (block.name, block.id) else { continue };
        let input = block.input.unwrap_or_default();
        // Any tool can return a field called `answers` or `plan`, so the id must vouch for it.
        if matches!(tool.as_str(), "AskUserQuestion" | "ExitPlanMode") {
            reading.memory.calls.insert(id.clone(), tool.as_str().into());
        }
        let (cwd, agent) = (row.cwd.clone(), row.agent_id.clone());
        reading.events.push(Event::Call(Action { tool, input, id: Some(id), cwd, agent }));
    }
}

fn read_results(row: &Row<'_>, blocks: &[Block<'_>], reading: &mut Reading<'_>) {
    let permission = row.permission_decision.as_ref();
    let by_person = permission.is_some_and(|permission| permission.source.starts_with("user"));
    let stopped =
        row.tool_denial_kind.is_some() || permission.is_some_and(|permission| permission.decision == "reject");
    let outcome = match (stopped, by_person) {
        _ if row.tool_denial_by_person => Outcome::Refused,
        (true, true) => Outcome::Refused,
        (true, false) => Outcome::Blocked,
        (false, true) => Outcome::Approved,
        (false, false) => Outcome::Ran,
    };
    for block in blocks {
        let Some(call) = block.tool_use_id.clone() else { continue };
        // Older clients tell of a refusal only in the result's text.
        let outcome = if permission.is_none() && !stopped { told(block).unwrap_or(outcome) } else { outcome };
        let dialog = reading.memory.calls.remove(&call);
        reading.events.push(Event::Finished { call, outcome, at: json::time(row.timestamp.as_deref()) });
        let answered = outcome.ran() && block.is_error != Some(true) && (by_person || permission.is_none());
        let Some(dialog) = dialog.filter(|_| answered) else { continue };
        let result: Value = json::field(row.tool_use_result).unwrap_or_default();
        if dialog == "ExitPlanMode" {
            reading.events.push(Event::PlanApproved { plan: result["plan"].as_str().unwrap_or_default().into() });
        } else {
            reading.events.extend(answers(&result).into_iter().map(Event::User));
        }
    }
    let note = match outcome {
        Outcome::Approved => text_of(blocks),
        _ => row.user_feedback.clone(),
    };
    reading.events.extend(note.filter(|note| !note.trim().is_empty()).map(Event::user));
}

/// How a call was stopped, if its result begins like the host's message for that.
fn told(result: &Block<'_>) -> Option<Outcome> {
    const REFUSED: &[&str] =
        &["The user doesn't want to", "User rejected", "The user rejected", "[Request interrupted by user"];
    const BLOCKED: &[&str] =
        &["PreToolUse:", "Permission for this ", "Permission to use ", "Blocked by ", "Denied by ", "Hook PreToolUse"];
    let text = blocks(result.content).first()?.text?.get();
    let text = text.trim_start_matches('"').trim_start_matches("<tool_use_error>").trim_start_matches("Error: ");
    let begins = |openings: &[&str]| openings.iter().any(|opening| text.starts_with(opening));
    begins(REFUSED).then_some(Outcome::Refused).or(begins(BLOCKED).then_some(Outcome::Blocked))
}

fn read_prompt(row: &Row<'_>, text: Option<String>, command: Option<String>, reading: &mut Reading<'_>) {
    let Some(text) = text else { return };
    let (prompt_source, row_source) = (row.prompt_source.as_deref(), row.row_source.as_deref());
    let by_person = match &row.origin {
        Some(origin) => origin.is_human(),
        None => matches!(prompt_source, Some("typed" | "sdk")),
    };
    let unmarked = row.origin.is_none() && prompt_source.is_none();
    let local = unmarked && row_source == Some("local");
    if row.is_meta {
        let is_body = unmarked && row.source_tool_use_id.is_none() && row_source != Some("harness");
        reading.events.extend(command.filter(|_| is_body).map(|source| Event::Instructions { source, text }));
    } else if let Some((name, typed)) = slash_command(&text).filter(|_| by_person || local) {
        reading.memory.command = by_person.then(|| name.into());
        reading.events.push(Event::user(typed));
    } else if by_person {
        reading.events.push(Event::user(text));
    } else if local && text.starts_with("<bash-input>") {
        let shell = |text: &str| Event::User(UserMessage { text: text.into(), speech: Speech::Shell });
        reading.events.extend(element(&text, "bash-input").map(shell));
    } else if unmarked && row_source.is_none() && !text.starts_with(['<', '[']) {
        // Older clients mark nothing, so their prompts may set limits but give no consent.
        reading.events.push(Event::Prompt { text });
    }
}

/// The name of a slash command, and the line as it was typed.
fn slash_command(text: &str) -> Option<(&str, String)> {
    let name = element(text, "command-name").filter(|_| text.starts_with("<command-"))?;
    let typed = format!("{name} {}", element(text, "command-args").unwrap_or_default());
    Some((name, typed.trim_end().into()))
}

fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{name}>"))?.1.rsplit_once(&format!("</{name}>"))?.0)
}
