//! Playing a host's part, in order to try a hook out.

use std::path::Path;

use automode_core::Verdict;
use serde_json::{Value, json};

use crate::{Host, Output};

impl Host {
    /// The payload that the host would send before running the shell command `command`.
    pub fn sample_payload(self, session: &str, cwd: &Path, command: &str) -> String {
        let (name, cwd, input) = (self.before_tool_event(), cwd.to_string_lossy(), json!({ "command": command }));
        let payload = match self {
            Self::OpenCode => json!({
                "hook_event_name": name, "input": { "tool": "bash", "sessionID": session },
                "output": { "args": input }, "context": { "directory": cwd },
            }),
            _ => json!({
                "hook_event_name": name, "session_id": session, "cwd": cwd, "tool_input": input,
                "tool_name": if self == Self::Gemini { "run_shell_command" } else { "Bash" },
            }),
        };
        payload.to_string()
    }

    /// The verdict that the host would take from a hook's answer before a call, and its reason.
    pub fn understand(self, output: &Output) -> (Verdict, String) {
        let reply: Value = output.stdout.parse().unwrap_or_default();
        let (verdict, reason) = match self {
            Self::ClaudeCode | Self::Codex => {
                let reply = &reply["hookSpecificOutput"];
                (&reply["permissionDecision"], &reply["permissionDecisionReason"])
            }
            Self::Gemini | Self::OpenCode => {
                (&reply["decision"], reply.get("reason").unwrap_or(&reply["systemMessage"]))
            }
        };
        (serde_json::from_value(verdict.clone()).unwrap_or(Verdict::Defer), reason.as_str().unwrap_or_default().into())
    }
}
