//! A scratch home with a project in it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const CONFIG: &str = "~/.config/automode/config.toml";
pub(crate) const STATE: &str = "~/.local/state/automode";
pub(crate) const TRANSCRIPT: &str = "~/.claude/projects/app/s.jsonl";

pub(crate) struct Home {
    root: TempDir,
    pub(crate) variables: Vec<(&'static str, String)>,
    calls: AtomicUsize,
}

/// A hook's reply, as Claude Code would read it.
#[derive(Debug)]
pub(crate) struct Answer {
    /// Empty for no opinion.
    pub(crate) decision: String,
    pub(crate) reason: String,
}

impl Home {
    pub(crate) fn new() -> Self {
        let home = Self { root: tempfile::tempdir().unwrap(), variables: Vec::new(), calls: AtomicUsize::new(0) };
        home.put("README.md", "# app\n");
        home.put(TRANSCRIPT, "");
        home.say("Tidy up the project.");
        home
    }

    /// `~/` is the scratch home, whose name has a space and an accent in it. Anything else is in the project.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        let home = self.root.path().canonicalize().unwrap().join("Zoë Dev");
        name.strip_prefix("~/")
            .map_or_else(|| home.join("app").join(name), |rest| home.join(rest))
            .components()
            .collect()
    }

    pub(crate) fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn append(&self, name: &str, text: &str) {
        fs::OpenOptions::new().append(true).open(self.path(name)).unwrap().write_all(text.as_bytes()).unwrap();
    }

    pub(crate) fn say(&self, text: &str) {
        let row = json!({ "type": "user", "origin": { "kind": "human" }, "promptSource": "typed", "message": { "role": "user", "content": text } });
        self.append(TRANSCRIPT, &format!("{row}\n"));
    }

    pub(crate) fn journal(&self) -> String {
        format!("{STATE}/sessions/claude-code-s.jsonl")
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env_clear().env("HOME", self.path("~/")).env("PATH", "/usr/bin:/bin");
        command.env("CLAUDE_CODE_SESSION_ATTENDED", "1").envs(self.variables.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn start(&self, arguments: &[&str], input: &[u8]) -> Child {
        let mut child = self.command(env!("CARGO_BIN_EXE_automode")).args(arguments).spawn().unwrap();
        // A command that reads nothing may have ended already.
        let _ = child.stdin.take().unwrap().write_all(input);
        child
    }

    pub(crate) fn output(&self, arguments: &[&str]) -> Output {
        self.start(arguments, b"").wait_with_output().unwrap()
    }

    /// The exit status, and all that was printed.
    pub(crate) fn run(&self, arguments: &[&str]) -> (i32, String) {
        let output = self.output(arguments);
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    pub(crate) fn payload(&self, event: &str, tool: &str, input: Value) -> Value {
        json!({
            "hook_event_name": event,
            "session_id": "s",
            "transcript_path": self.path(TRANSCRIPT),
            "cwd": self.path(""),
            "permission_mode": "default",
            "tool_name": tool,
            "tool_input": input,
            "tool_use_id": format!("toolu_{}", self.calls.fetch_add(1, Ordering::Relaxed)),
        })
    }

    pub(crate) fn start_bash(&self, command: &str) -> Child {
        self.start(
            &["hook", "claude-code"],
            self.payload("PreToolUse", "Bash", json!({ "command": command })).to_string().as_bytes(),
        )
    }

    pub(crate) fn bash(&self, command: &str) -> Answer {
        Answer::of(self.start_bash(command))
    }

    pub(crate) fn send(&self, payload: &Value) -> Value {
        reply(self.start(&["hook", "claude-code"], payload.to_string().as_bytes()))
    }

    pub(crate) fn log(&self) -> Vec<Value> {
        let (status, text) = self.run(&["log", "--json"]);
        assert_eq!(status, 0, "{text}");
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// What `automode approve` does once its user has said yes.
    pub(crate) fn approve(&self, denial: &Answer) {
        let id = denial.reason.split("automode approve ").nth(1).unwrap().split('`').next().unwrap();
        let app = automode_app::App::new(automode_app::Locations::in_home(self.path("~/")));
        app.approve(&app.denial(id).unwrap()).unwrap();
    }
}

impl Answer {
    pub(crate) fn of(child: Child) -> Self {
        let reply = reply(child);
        let field = |name: &str| reply["hookSpecificOutput"][name].as_str().unwrap_or_default().to_owned();
        Self { decision: field("permissionDecision"), reason: field("permissionDecisionReason") }
    }

    #[track_caller]
    pub(crate) fn is(&self, decision: &str, cause: &str) {
        assert!(
            self.decision == decision && self.reason.contains(cause),
            "expected {decision} with {cause:?}: {self:?}"
        );
    }
}

fn reply(child: Child) -> Value {
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    if output.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&output.stdout).unwrap() }
}
