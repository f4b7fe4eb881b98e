use std::path::PathBuf;

use automode_core::{Action, UserMessage};
use serde::Deserialize;
use serde_json::Value;

use crate::{Error, Host, claude, codex, gemini, json, opencode};

/// Looks up one of the hook's environment variables.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// One call of the hook, in terms that hold for every host.
#[derive(Clone, Debug, PartialEq)]
pub struct Hook {
    /// The id of the root session, which its subagents share. It is the host's text, not a safe file name.
    pub session: String,
    /// The session's working directory. A call's own is in its [`Action`].
    pub cwd: PathBuf,
    /// The directory in which the session began, if the host tells.
    pub project: Option<PathBuf>,
    /// The transcript. The file need not exist.
    pub transcript: Option<PathBuf>,
    /// Whether a person is there.
    pub attended: bool,
    /// Whether an ask would reach that person. Otherwise it is sent as a denial.
    pub can_ask: bool,
    /// Whether the host has a check of its own for this call, should the gate give no opinion.
    pub checks_deferred: bool,
    /// Whether that check is only a sandbox, inside which the call runs unasked.
    pub sandboxed: bool,
    /// What happened.
    pub event: HookEvent,
    /// The host's own name for the event.
    pub(crate) name: String,
    /// Whether the dialog that the host would show is more than a permission prompt, so that no allow may close it.
    pub(crate) keeps_dialog: bool,
    /// The transcript itself, from a host that keeps none in a file.
    pub(crate) history: Option<String>,
    /// The names of the MCP servers, from a host whose tool names do not set them apart.
    pub(crate) servers: Vec<String>,
}

/// What a host tells its hook.
#[derive(Clone, Debug, PartialEq)]
pub enum HookEvent {
    /// The agent is about to call a tool.
    BeforeTool(Action),
    /// The host is about to prompt for a call that has passed [`BeforeTool`](Self::BeforeTool).
    PermissionRequest(Action),
    /// A call has run, or failed.
    AfterTool {
        /// The call.
        action: Action,
        /// What the agent is shown.
        output: Value,
        /// The user's answers, if the call was a question. The transcript will hold them too.
        words: Vec<UserMessage>,
    },
    /// A turn begins. The prompt may be the user's, or one that the agent scheduled.
    Prompt {
        /// The prompt.
        text: String,
    },
    /// A session starts or resumes.
    SessionStart,
    /// A subagent or a background task reports back.
    SubagentReport {
        /// The report.
        text: String,
    },
    /// A settings file changed.
    ConfigChange {
        /// Whether it is a project's, and would switch hooks off.
        disables_hooks: bool,
    },
    /// Nothing that a gate needs.
    Other,
}

impl Host {
    /// Reads the payload of a hook call. For what a payload leaves out, this may look at the host's files.
    pub fn parse(self, payload: &[u8], environment: Environment<'_>) -> Result<Hook, Error> {
        let text = json::text(payload);
        match self {
            Self::ClaudeCode => claude::parse(serde_json::from_str(&text)?, environment),
            Self::Codex => codex::parse(serde_json::from_str(&text)?),
            Self::Gemini => gemini::parse(serde_json::from_str(&text)?),
            Self::OpenCode => opencode::parse(serde_json::from_str(&text)?),
        }
    }
}

impl Hook {
    /// The call that the event is about.
    pub fn action(&self) -> Option<&Action> {
        match &self.event {
            HookEvent::BeforeTool(action) | HookEvent::PermissionRequest(action) => Some(action),
            HookEvent::AfterTool { action, .. } => Some(action),
            _ => None,
        }
    }

    /// A hook call about which the worst is assumed: nobody is there, and the host checks nothing.
    pub(crate) fn new(name: String, session: String, cwd: PathBuf, event: HookEvent) -> Self {
        Self {
            session,
            cwd,
            project: None,
            transcript: None,
            attended: false,
            can_ask: false,
            checks_deferred: false,
            sandboxed: false,
            event,
            name,
            keeps_dialog: false,
            history: None,
            servers: Vec::new(),
        }
    }
}

/// The payload of a command hook. Claude Code, Codex and Gemini CLI each send some of these fields.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
pub(crate) struct Payload {
    pub(crate) hook_event_name: String,
    pub(crate) session_id: String,
    pub(crate) cwd: PathBuf,
    pub(crate) transcript_path: Option<PathBuf>,
    pub(crate) permission_mode: Option<String>,
    pub(crate) agent_id: Option<String>,
    pub(crate) tool_name: Option<String>,
    pub(crate) tool_input: Option<Value>,
    pub(crate) tool_use_id: Option<String>,
    pub(crate) tool_response: Option<Value>,
    pub(crate) tool_target_is_remote: Option<bool>,
    pub(crate) mcp_context: Option<Value>,
    pub(crate) error: Option<Value>,
    pub(crate) prompt: Option<String>,
    pub(crate) last_assistant_message: Option<String>,
    pub(crate) source: Option<String>,
    pub(crate) file_path: Option<PathBuf>,
}

impl Payload {
    /// Takes out the call, still under the host's own names.
    pub(crate) fn action(&mut self) -> Result<Action, Error> {
        Ok(Action {
            tool: self.tool_name.take().filter(|name| !name.is_empty()).ok_or(Error::Incomplete("`tool_name`"))?,
            input: self.tool_input.take().ok_or(Error::Incomplete("`tool_input`"))?,
            id: self.tool_use_id.take(),
            cwd: Some(self.cwd.clone()),
            agent: self.agent_id.clone(),
        })
    }

    /// Takes out the prompt.
    pub(crate) fn prompt(&mut self) -> Result<String, Error> {
        self.prompt.take().ok_or(Error::Incomplete("`prompt`"))
    }

    pub(crate) fn into_hook(self, event: HookEvent) -> Result<Hook, Error> {
        if !self.cwd.has_root() {
            return Err(Error::Incomplete("an absolute `cwd`"));
        }
        let transcript = self.transcript_path.filter(|path| !path.as_os_str().is_empty());
        Ok(Hook { transcript, ..Hook::new(self.hook_event_name, self.session_id, self.cwd, event) })
    }
}
