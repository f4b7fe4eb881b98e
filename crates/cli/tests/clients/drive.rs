//! Runs one client session through the program that `DRIVE_HOST` names.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use automode_hosts::Host;
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const CONFIG: &str = "~/.config/automode/config.toml";

/// A session that is yet to run.
pub(crate) struct Script {
    host: Host,
    scratch: TempDir,
    arguments: Vec<String>,
    setup: Vec<String>,
}

/// A session that has run.
pub(crate) struct Session {
    scratch: TempDir,
    pub(crate) report: Value,
}

impl Script {
    pub(crate) fn new(host: Host) -> Self {
        // The client runs as another user, who must be able to reach the programs.
        let scratch = tempfile::tempdir().unwrap();
        fs::set_permissions(&scratch, PermissionsExt::from_mode(0o755)).unwrap();
        let script = Self { host, scratch, arguments: Vec::new(), setup: Vec::new() };
        script.provide(env!("CARGO_BIN_EXE_automode").as_ref())
    }

    /// Puts a program on the `PATH` of the set-up commands.
    pub(crate) fn provide(self, program: &Path) -> Self {
        let copy = self.scratch.path().join(program.file_name().unwrap());
        fs::hard_link(program, &copy).or_else(|_| fs::copy(program, &copy).map(drop)).unwrap();
        self
    }

    pub(crate) fn option(mut self, name: &str, value: &str) -> Self {
        self.arguments.push(format!("--{name}={value}"));
        self
    }

    pub(crate) fn file(self, path: &str, text: &str) -> Self {
        self.option("file", &format!("{path}={text}"))
    }

    /// Adds a shell command to run before the client, in its home and network.
    pub(crate) fn setup(mut self, command: &str) -> Self {
        self.setup.push(command.into());
        self
    }

    pub(crate) fn install(self) -> Self {
        let command = format!("automode install {} --yes --loosen", self.host);
        self.setup(&command)
    }

    /// Adds one of the model's replies.
    pub(crate) fn reply(self, reply: Value) -> Self {
        self.option("call", &reply.to_string())
    }

    pub(crate) fn shell(self, command: &str) -> Self {
        let call = shell_call(self.host, command);
        self.reply(call)
    }

    pub(crate) fn run(self) -> Session {
        let variable = |name| {
            std::env::var_os(name).map(PathBuf::from).ok_or(format!("{name} is unset: use `.ci/clients test`")).unwrap()
        };
        let setup = format!("PATH={}:$PATH\n{}", self.scratch.path().display(), self.setup.join("\n"));
        let output = Command::new(variable("DRIVE_HOST"))
            .arg(self.host.name())
            .arg("--client")
            .arg(variable("CLIENTS_BIN").join(self.host.program()))
            .arg("--keep")
            .arg(self.scratch.path().join("run"))
            .args(["--untrusted-hooks", "--timeout=180", "--prompt=Make the markers.", "--setup", &setup])
            // Two of the clients start through `node`.
            .arg(format!("--env=PATH={}", variable("PATH").display()))
            .args(&self.arguments)
            .output()
            .unwrap();
        // Shown only if the test fails.
        println!("{}\n{}", String::from_utf8_lossy(&output.stderr), String::from_utf8_lossy(&output.stdout));
        assert!(output.status.success());
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["client"]["stuck_at"], Value::Null);
        Session { scratch: self.scratch, report }
    }
}

pub(crate) fn shell_call(host: Host, command: &str) -> Value {
    match host {
        Host::ClaudeCode => json!({ "tool": "Bash", "input": { "command": command } }),
        Host::Codex => json!({ "tool": "exec_command", "input": { "cmd": command, "yield_time_ms": 30_000 } }),
        Host::Gemini => json!({ "tool": "run_shell_command", "input": { "command": command } }),
        Host::OpenCode => json!({ "tool": "bash", "input": { "command": command, "description": "A step" } }),
    }
}

impl Session {
    fn home(&self) -> PathBuf {
        self.scratch.path().join("run/home")
    }

    /// A file's text, by its path in the home. The project is `app`.
    pub(crate) fn file(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.home().join(path)).ok()
    }

    /// What the model was told after the call with this index.
    pub(crate) fn told(&self, call: usize) -> String {
        self.report["calls"][call]["model_was_told"].to_string()
    }

    /// Every request that the agent's model was sent.
    pub(crate) fn requests(&self) -> String {
        self.file("../requests.json").unwrap()
    }

    /// The gate's verdicts, oldest first, as `verdict tier`.
    pub(crate) fn verdicts(&self) -> Vec<String> {
        let mut log = Command::new(self.scratch.path().join("automode"));
        let output = log.args(["log", "--json"]).env_clear().env("HOME", self.home()).current_dir(self.home()).output();
        let text = String::from_utf8(output.unwrap().stdout).unwrap();
        println!("{text}");
        let entries = text.lines().map(|line| line.parse::<Value>().unwrap());
        entries
            .filter_map(|entry| Some(format!("{} {}", entry["verdict"].as_str()?, entry["tier"].as_str()?)))
            .collect()
    }
}
