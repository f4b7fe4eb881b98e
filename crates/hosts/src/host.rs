use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// A coding agent that automode can gate.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    /// Claude Code.
    #[serde(rename = "claude-code")]
    ClaudeCode,
    /// Codex.
    Codex,
    /// Gemini CLI.
    Gemini,
    /// OpenCode.
    OpenCode,
}

impl Host {
    /// Every host.
    pub const ALL: [Self; 4] = [Self::ClaudeCode, Self::Codex, Self::Gemini, Self::OpenCode];

    /// The name used on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::OpenCode => "opencode",
        }
    }

    /// The product's name.
    pub const fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::OpenCode => "OpenCode",
        }
    }

    /// The name of the host's executable.
    pub const fn program(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude",
            other => other.name(),
        }
    }

    /// The files, relative to a project, from which the host takes standing instructions.
    pub const fn instruction_files(self) -> &'static [&'static str] {
        match self {
            Self::ClaudeCode => &["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
            Self::Codex => &["AGENTS.override.md", "AGENTS.md"],
            Self::Gemini => &["GEMINI.md"],
            Self::OpenCode => &["AGENTS.md", "CLAUDE.md"],
        }
    }

    /// The host's names for the events that the hook is registered for.
    pub(crate) const fn events(self) -> &'static [&'static str] {
        match self {
            Self::ClaudeCode => &[
                "PreToolUse",
                "PermissionRequest",
                "PostToolUse",
                "PostToolUseFailure",
                "UserPromptSubmit",
                "SessionStart",
                "ConfigChange",
            ],
            Self::Codex => {
                &["PreToolUse", "PermissionRequest", "PostToolUse", "UserPromptSubmit", "SessionStart", "SubagentStop"]
            }
            Self::Gemini => &["BeforeTool", "AfterTool", "BeforeAgent", "SessionStart"],
            Self::OpenCode => &["tool.execute.before", "tool.execute.after", "chat.message", "session.created"],
        }
    }

    /// The host's name for the event that comes before a call.
    pub(crate) const fn before_tool_event(self) -> &'static str {
        match self {
            Self::ClaudeCode | Self::Codex => "PreToolUse",
            Self::Gemini => "BeforeTool",
            Self::OpenCode => "tool.execute.before",
        }
    }

    /// How long the host waits for the hook, in its own unit. The hook's watchdog answers well before.
    pub(crate) const fn timeout(self) -> u64 {
        match self {
            Self::ClaudeCode | Self::Codex => 60,
            Self::Gemini | Self::OpenCode => 60_000,
        }
    }
}

impl FromStr for Host {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let is_named = |host: &Self| [host.name(), host.program()].iter().any(|own| own.eq_ignore_ascii_case(name));
        Self::ALL.into_iter().find(is_named).ok_or_else(|| Error::UnknownHost(name.into()))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
