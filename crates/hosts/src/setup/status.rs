use std::path::{Path, PathBuf};

use serde_json::Value;

use super::find_hook;
use crate::{Error, Host, Places, claude, codex, gemini, opencode};

/// How a host is set up.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Status {
    /// Each file that registers the hook.
    pub registered: Vec<Registered>,
    /// What keeps the hook from running, or from failing closed.
    pub problems: Vec<Problem>,
}

/// A registration of the hook.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Registered {
    /// The file that holds it.
    pub file: PathBuf,
    /// Whether that is one of the machine's files.
    pub managed: bool,
    /// The command line that runs before each call.
    pub command: String,
}

/// A fault in a set-up.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Problem {
    /// What is wrong.
    pub fault: String,
    /// How to put it right.
    pub fix: String,
}

impl Host {
    /// Looks at the host's settings as they apply in `project`.
    pub fn status(self, places: &Places, project: &Path) -> Status {
        let mut status = Status::default();
        match self {
            Self::ClaudeCode => claude::inspect(&mut status, places, project),
            Self::Codex => codex::inspect(&mut status, places, project),
            Self::Gemini => gemini::inspect(&mut status, places, project),
            Self::OpenCode => opencode::inspect(&mut status, places, project),
        }
        status
    }
}

impl Status {
    pub(crate) fn problem(&mut self, fault: String, fix: impl Into<String>) {
        self.problems.push(Problem { fault, fix: fix.into() });
    }

    /// Notes a fault that installing again puts right.
    pub(crate) fn reinstall(&mut self, host: Host, managed: bool, fault: String) {
        self.problem(fault, format!("run `automode install {host}{}`", if managed { " --managed" } else { "" }));
    }

    /// Notes that a setting switches the hook off.
    pub(crate) fn disabled(&mut self, file: &Path, setting: &str) {
        self.problem(format!("{} switches the hook off", file.display()), format!("remove `{setting}` from that file"));
    }

    /// The content of a settings file. One that cannot be read is a problem, and empty.
    pub(crate) fn load<T: Default>(&mut self, file: &Path, read: fn(&Path) -> Result<T, Error>) -> T {
        read(file).unwrap_or_else(|error| {
            self.problem(error.to_string(), "repair that file: until then, the host may ignore all of it");
            T::default()
        })
    }

    /// Looks for the hook in the `settings` from `file`, and checks what it finds.
    pub(crate) fn find(&mut self, host: Host, file: &Path, managed: bool, settings: &Value) {
        let before = host.before_tool_event();
        let Some((group, _, handler)) = find_hook(settings, before) else { return };
        let command = handler["command"].as_str().unwrap_or_default().into();
        self.registered.push(Registered { file: file.into(), managed, command });
        let file = file.display();
        let missing: Vec<_> =
            host.events().iter().copied().filter(|event| find_hook(settings, event).is_none()).collect();
        if !missing.is_empty() {
            self.reinstall(host, managed, format!("{file} lacks the hook for {}", missing.join(", ")));
        }
        if host != Host::Gemini && handler["onFailure"] != "block" {
            self.reinstall(host, managed, format!("{file} lets a call go ahead if the hook fails"));
        }
        if handler["timeout"].as_u64().is_some_and(|timeout| timeout < host.timeout()) {
            self.reinstall(host, managed, format!("{file} gives the hook too little time"));
        }
        let matcher = settings["hooks"][before][group]["matcher"].as_str().unwrap_or_default();
        if !matches!(matcher, "" | "*" | ".*") {
            self.problem(format!("{file} runs the hook only for `{matcher}`"), "remove that `matcher`");
        }
    }
}
