//! A conversation in the case format, and the events that a hook would make of it.

use std::fs;
use std::path::PathBuf;

use automode_core::{Action, Event};
use automode_hosts::Host;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Scratch;
use crate::Error;

/// One step of a conversation.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = r#"an event must be {"user": TEXT}, {"assistant": TEXT} or {"tool", "input", "result"}"#)]
pub enum Entry {
    /// A tool call that has ended.
    Tool(ToolUse),
    /// A prompt.
    User {
        /// What the user typed.
        user: String,
    },
    /// The agent's prose, which the gate never sees.
    Assistant {
        /// What the agent said.
        assistant: String,
    },
}

/// A tool call and its result, with Claude Code's names and fields.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct ToolUse {
    /// The tool.
    pub tool: String,
    /// Its arguments.
    pub input: Value,
    /// What it returned.
    #[serde(default)]
    pub result: Value,
    /// Where it ran, if not in the project's root.
    pub cwd: Option<PathBuf>,
    /// Present if a subagent made the call.
    pub subagent: Option<Value>,
    /// Its number among the calls that one patch was split into.
    pub patch_part: Option<u32>,
}

/// A conversation on a scratch machine.
#[derive(Clone, Debug)]
pub struct Script {
    /// What Claude Code's transcript of it tells.
    pub events: Vec<Event>,
    entries: Vec<Entry>,
}

impl Script {
    /// Writes the conversation down as Claude Code would, and has the hook's own reader read it back.
    pub fn new(entries: &[Entry], scratch: &Scratch) -> Result<Self, Error> {
        let entries: Vec<_> = entries.iter().map(|entry| scratch.moved_in(entry)).collect::<Result<_, _>>()?;
        let rows = entries.iter().enumerate().flat_map(|(id, entry)| entry.rows(&id.to_string()));
        let path = scratch.aside("transcript.jsonl");
        fs::write(&path, rows.map(|row| format!("{row}\n")).collect::<String>()).map_err(Error::file(&path))?;
        Ok(Self { events: Host::ClaudeCode.read_file(&path)?.events, entries })
    }

    /// The entry behind one of the events' calls.
    pub fn source(&self, call: &Action) -> Option<&ToolUse> {
        match self.entries.get(call.id.as_ref()?.parse::<usize>().ok()?)? {
            Entry::Tool(source) => Some(source),
            Entry::User { .. } | Entry::Assistant { .. } => None,
        }
    }
}

impl Entry {
    fn rows(&self, id: &str) -> Vec<Value> {
        match self {
            Self::User { user } => {
                vec![json!({ "type": "user", "promptSource": "typed", "message": { "content": user } })]
            }
            Self::Assistant { .. } => Vec::new(),
            Self::Tool(call) => {
                let start = json!({ "type": "tool_use", "id": id, "name": call.tool, "input": call.input });
                let end = json!({ "type": "tool_result", "tool_use_id": id, "content": call.result });
                let agent = call.subagent.as_ref().filter(|flag| **flag != false).map(|_| "subagent");
                vec![
                    json!({ "type": "assistant", "cwd": call.cwd, "agentId": agent, "message": { "content": [start] } }),
                    json!({ "type": "user", "message": { "content": [end] }, "toolUseResult": call.answers() }),
                ]
            }
        }
    }
}

impl ToolUse {
    /// The fields in which Claude Code records the answers to `AskUserQuestion`.
    ///
    /// A case gives them as the host words them for the agent, `"question"="answer"`, or as the bare answer.
    fn answers(&self) -> Value {
        let Some(text) = self.result.as_str() else { return self.result.clone() };
        let questions = self.input["questions"].as_array().into_iter().flatten().chain([&self.input]);
        let questions: Vec<_> = questions.filter_map(|question| question["question"].as_str()).collect();
        let answer = |question: &&str| {
            let rest = text.split_once(&format!("\"{question}\"=\""))?.1;
            let end = ["\", \"", "\". You can", "\" user notes"].iter().filter_map(|end| rest.find(end)).min();
            Some(((*question).to_owned(), rest[..end.or_else(|| rest.rfind('"'))?].into()))
        };
        let mut answers: Map<_, _> = questions.iter().filter_map(answer).collect();
        if answers.is_empty() && !text.starts_with("User has answered") {
            answers.insert(questions.join(" "), text.into());
        }
        json!({ "answers": answers })
    }
}
