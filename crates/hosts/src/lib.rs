//! Hook formats, transcript readers, permission rules and installers for Claude Code, Codex, Gemini CLI and OpenCode.
//!
//! Every host is reached through [`Host`], so a gate built on this crate needs no code for any one of them.
//!
//! ```
//! use automode_core::Verdict;
//! use automode_hosts::{HookEvent, Host, Reply};
//!
//! let payload = br#"{"session_id":"s","cwd":"/app","hook_event_name":"PreToolUse",
//!                    "tool_name":"Bash","tool_input":{"command":"git push"}}"#;
//! let hook = Host::Codex.parse(payload, &|_| None)?;
//! assert!(matches!(&hook.event, HookEvent::BeforeTool(action) if action.subject() == "git push"));
//!
//! // Codex runs a call that is answered with "ask", so it is sent a denial.
//! let reply = Reply::Verdict { verdict: Verdict::Ask, reason: "publishes commits".into(), halt: false };
//! assert!(Host::Codex.reply(&hook, &reply).stdout.contains(r#""permissionDecision":"deny""#));
//! # Ok::<(), automode_hosts::Error>(())
//! ```

mod claude;
mod codex;
mod error;
mod files;
mod gemini;
mod hook;
mod host;
mod json;
mod opencode;
mod places;
mod platform;
mod reply;
mod rules;
mod setup;
mod tools;
mod transcript;
mod trial;

pub use error::Error;
pub use hook::{Environment, Hook, HookEvent};
pub use host::Host;
pub use places::Places;
pub use reply::{Output, Reply};
pub use rules::{HostRule, RuleFault, Rules, Scope};
pub use setup::{Change, Plan, Problem, Registered, Registration, Setup, Status};
pub use transcript::{Cursor, News, Recording};
