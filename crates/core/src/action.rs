use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Call, Digest, abridge, secrets};

/// A tool call. Built-in tools go by Claude Code's names and fields, whichever agent made the call.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Action {
    /// The tool's name, such as `Bash` or `mcp__server__tool`.
    pub tool: String,
    /// The tool's arguments.
    pub input: Value,
    /// The host's id for the call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Where the call runs. The project's root when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwd: Option<PathBuf>,
    /// The subagent that makes the call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
}

impl Action {
    /// A call of any tool.
    pub fn new(tool: impl Into<String>, input: Value) -> Self {
        Self { tool: tool.into(), input, id: None, cwd: None, agent: None }
    }

    /// A call of the `Bash` tool.
    pub fn bash(command: impl Into<String>) -> Self {
        Self::new("Bash", json!({ "command": command.into() }))
    }

    /// The same call, with the host's id for it.
    #[must_use]
    pub fn with_id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// The same call, run in another directory.
    #[must_use]
    pub fn in_dir(self, cwd: impl Into<PathBuf>) -> Self {
        Self { cwd: Some(cwd.into()), ..self }
    }

    /// What kind of call this is, with the arguments that matter.
    pub fn call(&self) -> Call<'_> {
        Call::of(self)
    }

    /// Equal for two calls that do the same thing in the same directory.
    pub fn fingerprint(&self) -> Digest {
        let cwd = self.cwd.as_ref().map(|cwd| cwd.to_string_lossy());
        let text = match self.call() {
            // An agent rewords a command's description on each retry, and it changes nothing.
            Call::Shell { command, .. } => {
                let is_unconfined = self.input.get("dangerouslyDisableSandbox") == Some(&Value::Bool(true));
                serde_json::to_vec(&(&self.tool, (command, is_unconfined), cwd))
            }
            _ => serde_json::to_vec(&(&self.tool, &self.input, cwd)),
        };
        // Strings and JSON values always serialise.
        Digest::of(text.unwrap_or_default())
    }

    /// A copy that is fit to keep: secrets masked, and each string cut to about `limit` bytes.
    #[must_use]
    pub fn redacted(&self, limit: usize) -> Self {
        Self {
            tool: self.tool.clone(),
            input: secrets::mask_json(&self.input, &|text| abridge(text, limit).into_owned()),
            id: self.id.clone(),
            cwd: self.cwd.clone(),
            agent: self.agent.clone(),
        }
    }

    /// The command, path or URL that a person would recognise the call by; failing that, its whole input, masked.
    pub fn subject(&self) -> String {
        match self.call() {
            Call::Shell { command: text, .. }
            | Call::Write { path: text, .. }
            | Call::Edit { path: text, .. }
            | Call::Read { path: text }
            | Call::Fetch { url: text }
            | Call::Patch { text } => text.to_owned(),
            _ => secrets::mask_json(&self.input, &str::to_owned).to_string(),
        }
    }
}
