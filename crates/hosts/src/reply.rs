use automode_core::{Action, Verdict, printable};
use serde_json::{Value, json};

use crate::{Hook, HookEvent, Host, json};

/// What the gate has to say to a hook call.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Reply {
    /// The verdict on a call.
    Verdict {
        /// Whether it may run.
        verdict: Verdict,
        /// Why.
        reason: String,
        /// Whether a denial should also end the agent's turn.
        halt: bool,
    },
    /// A warning about what the agent has just been shown.
    Warning {
        /// The text for the agent.
        agent: String,
        /// One line for the user.
        user: String,
    },
    /// A line for the user.
    Notice(String),
    /// Keeps a change of settings from taking effect.
    BlockConfigChange,
    /// No opinion.
    Nothing,
}

/// What the hook's process must print, and its exit status.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Output {
    /// For standard output.
    pub stdout: String,
    /// For standard error.
    pub stderr: String,
    /// The exit status.
    pub status: u8,
}

impl Output {
    fn json(reply: Option<Value>) -> Self {
        Self { stdout: reply.map(|reply| format!("{reply}\n")).unwrap_or_default(), ..Self::default() }
    }
}

impl Host {
    /// Renders a reply in the form that the host honours at this event.
    ///
    /// An ask that could not reach the user is sent as a denial.
    pub fn reply(self, hook: &Hook, reply: &Reply) -> Output {
        let answer = match reply {
            Reply::Verdict { verdict, reason, halt } => self.verdict(hook, *verdict, reason, *halt),
            Reply::Warning { agent, user } => Some(warning(hook, agent, user)),
            Reply::Notice(line) => Some(json!({ "systemMessage": line })),
            Reply::BlockConfigChange if matches!(hook.event, HookEvent::ConfigChange { .. }) => {
                let stderr = "automode: this project's settings may not switch hooks off during a session\n".into();
                return Output { stdout: String::new(), stderr, status: 2 };
            }
            Reply::BlockConfigChange | Reply::Nothing => None,
        };
        // The plugin takes an answer without a verdict for a failure.
        if self == Self::OpenCode && matches!(hook.event, HookEvent::BeforeTool(_)) {
            let mut answer = answer.unwrap_or_else(|| json!({}));
            answer["decision"] = answer.get("decision").cloned().unwrap_or(json!(Verdict::Defer));
            return Output::json(Some(answer));
        }
        Output::json(answer)
    }

    /// The reply for when the gate itself has failed, whatever the state of `payload`.
    ///
    /// A call is asked about where the host honours that, and denied elsewhere. Prompts and session starts go ahead.
    pub fn failure(self, payload: &[u8], cause: &str) -> Output {
        let reason = format!("automode failed: {}. Run `automode doctor`.", printable(cause.trim_end_matches('.')));
        let mut hook = self.parse(payload, &|_| None).unwrap_or_else(|_| self.guess(payload));
        // Claude Code itself refuses an ask that nobody can answer.
        hook.can_ask |= self == Self::ClaudeCode;
        let reply = match hook.event {
            HookEvent::BeforeTool(_) => Reply::Verdict { verdict: Verdict::Ask, reason, halt: false },
            HookEvent::ConfigChange { disables_hooks: true } => Reply::BlockConfigChange,
            _ => Reply::Notice(reason),
        };
        self.reply(&hook, &reply)
    }

    /// Stands in for a payload that does not parse. Unless it names another event, it is about a call.
    fn guess(self, payload: &[u8]) -> Hook {
        let before = self.before_tool_event();
        let text = json::text(payload);
        let named = text.split_once(r#""hook_event_name""#).and_then(|(_, rest)| {
            let rest = rest.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"')?;
            Some(rest.split_once('"')?.0)
        });
        let event = match named {
            Some(name) if name != before => HookEvent::Other,
            _ => HookEvent::BeforeTool(Action::new("", Value::Null)),
        };
        Hook::new(before.into(), String::new(), "/".into(), event)
    }

    fn verdict(self, hook: &Hook, verdict: Verdict, reason: &str, halt: bool) -> Option<Value> {
        // Codex takes a denial with no reason for a broken hook.
        let reason = if reason.trim().is_empty() { "automode" } else { reason };
        let verdict = if verdict == Verdict::Allow && hook.keeps_dialog { Verdict::Defer } else { verdict };
        match hook.event {
            HookEvent::BeforeTool(_) if verdict == Verdict::Ask && !hook.can_ask => {
                self.before_tool(Verdict::Deny, reason, halt)
            }
            HookEvent::BeforeTool(_) => self.before_tool(verdict, reason, halt && verdict == Verdict::Deny),
            HookEvent::PermissionRequest(_) => {
                let decision = match verdict {
                    Verdict::Allow => json!({ "behavior": "allow" }),
                    Verdict::Defer | Verdict::Ask => return None,
                    Verdict::Deny => json!({ "behavior": "deny", "message": reason }),
                };
                Some(json!({ "hookSpecificOutput": { "hookEventName": hook.name, "decision": decision } }))
            }
            _ => None,
        }
    }

    fn before_tool(self, verdict: Verdict, reason: &str, halt: bool) -> Option<Value> {
        let decide = |reason: &str| {
            json!({ "hookSpecificOutput": {
                "hookEventName": "PreToolUse", "permissionDecision": verdict, "permissionDecisionReason": reason,
            } })
        };
        let mut reply = match (self, verdict) {
            (Self::OpenCode, _) => json!({ "decision": verdict, "reason": reason }),
            (_, Verdict::Defer) | (Self::Codex | Self::Gemini, Verdict::Allow) => return None,
            (Self::ClaudeCode, _) => decide(reason),
            // Any further field would make Codex drop the denial, so the agent can only be told to stop.
            (Self::Codex, _) if halt => return Some(decide(&format!("{reason} Stop now, and report this."))),
            (Self::Codex, _) => decide(reason),
            (Self::Gemini, Verdict::Ask) => json!({ "decision": "ask", "systemMessage": reason }),
            (Self::Gemini, Verdict::Deny) => json!({ "decision": "deny", "reason": reason }),
        };
        if halt {
            reply["continue"] = false.into();
            reply["stopReason"] = reason.into();
        }
        Some(reply)
    }
}

fn warning(hook: &Hook, agent: &str, user: &str) -> Value {
    let mut reply = json!({ "systemMessage": user });
    // At a subagent's stop, added text would go to the subagent instead of its parent.
    if hook.name != "SubagentStop" {
        reply["hookSpecificOutput"] = json!({ "hookEventName": hook.name, "additionalContext": agent });
    }
    reply
}
