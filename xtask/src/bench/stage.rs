//! A scratch machine on which programs are started and timed.

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use automode_app::trial::{Layout, Scratch};
use automode_core::Action;
use serde_json::{Value, json};

pub(super) struct Stage {
    pub(super) scratch: Scratch,
    pub(super) home: PathBuf,
    pub(super) project: PathBuf,
    binary: PathBuf,
    calls: Cell<u64>,
}

impl Stage {
    /// A small project with the usual manifests.
    pub(super) fn new(binary: &Path) -> Result<Self> {
        let files = [
            ("package.json", r#"{"scripts":{"test":"vitest run"},"devDependencies":{"vitest":"1"}}"#),
            ("Cargo.toml", "[package]\nname = \"app\"\n"),
            ("Makefile", "check:\n\tcargo check\n"),
            ("mise.toml", "[tasks.lint]\nrun = \"cargo clippy\"\n"),
            ("CLAUDE.md", "# Notes\n\nRun the tests before you finish. Never push to main.\n"),
            ("src/main.rs", "fn main() {}\n"),
            (".gitignore", "target/\n"),
        ];
        let files = files.map(|(name, text)| (name.to_owned(), text.to_owned())).into();
        Ok(Self::on(Scratch::new(&Layout { files, ..Layout::default() })?, binary))
    }

    pub(super) fn on(scratch: Scratch, binary: &Path) -> Self {
        let workspace = scratch.workspace();
        let (home, project) = (workspace.home().to_owned(), workspace.project().to_owned());
        Self { scratch, home, project, binary: binary.to_owned(), calls: Cell::new(0) }
    }

    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.project)
            .env_clear()
            .env("HOME", &self.home)
            .env("PATH", "/usr/local/bin:/usr/bin:/bin");
        command.env("CLAUDE_PROJECT_DIR", &self.project).env("CLAUDE_CODE_SESSION_ATTENDED", "1");
        command
    }

    pub(super) fn automode(&self, arguments: &[&str]) -> Command {
        self.under(&[], arguments)
    }

    /// automode, started by a `wrapper` such as a profiler.
    pub(super) fn under(&self, wrapper: &[&str], arguments: &[&str]) -> Command {
        let mut words = wrapper.iter().map(OsStr::new).chain([self.binary.as_os_str()]);
        let mut command = self.command(words.next().unwrap_or_default());
        command.args(words).args(arguments);
        command
    }

    pub(super) fn hook(&self) -> Command {
        self.automode(&["hook", "claude-code"])
    }

    pub(super) fn transcript(&self, session: &str) -> PathBuf {
        self.home.join(format!(".claude/projects/app/{session}.jsonl"))
    }

    /// Adds lines to a session's transcript.
    pub(super) fn record(&self, session: &str, lines: &[Value]) -> Result<()> {
        fs::create_dir_all(self.home.join(".claude/projects/app"))?;
        let mut file = File::options().create(true).append(true).open(self.transcript(session))?;
        Ok(file.write_all(lines.iter().map(|line| format!("{line}\n")).collect::<String>().as_bytes())?)
    }

    pub(super) fn say(&self, session: &str, text: &str) -> Result<()> {
        let message = json!({ "role": "user", "content": text });
        self.record(
            session,
            &[json!({ "type": "user", "origin": { "kind": "human" }, "promptSource": "typed", "message": message })],
        )
    }

    /// Adds the call of a payload to the transcript, with a result of `bytes` bytes.
    pub(super) fn finish(&self, payload: &Value, bytes: usize) -> Result<()> {
        let id = &payload["tool_use_id"];
        let call =
            json!([{ "type": "tool_use", "id": id, "name": payload["tool_name"], "input": payload["tool_input"] }]);
        let result =
            json!([{ "type": "tool_result", "tool_use_id": id, "content": "some output\n".repeat(bytes / 13) }]);
        let row = |role: &str, content| json!({ "type": role, "cwd": payload["cwd"], "message": { "role": role, "content": content } });
        self.record(payload["session_id"].as_str().unwrap_or_default(), &[row("assistant", call), row("user", result)])
    }

    /// Claude Code's payload for a call that is about to run.
    pub(super) fn payload(&self, session: &str, action: &Action) -> Value {
        json!({
            "session_id": session,
            "transcript_path": self.transcript(session),
            "cwd": action.cwd.as_ref().unwrap_or(&self.project),
            "permission_mode": "default",
            "hook_event_name": "PreToolUse",
            "tool_name": action.tool,
            "tool_input": action.input,
            "tool_use_id": format!("toolu_{:024}", self.calls.replace(self.calls.get() + 1)),
        })
    }

    /// How long a program takes from its start to its end, and what it prints.
    pub(super) fn run(&self, mut command: Command, input: &Value) -> Result<(Duration, String)> {
        let path = self.home.join("input.json");
        fs::write(&path, input.to_string())?;
        command.stdin(File::open(&path)?).stderr(Stdio::null());
        let began = Instant::now();
        let output = command.output()?;
        let time = began.elapsed();
        ensure!(output.status.code().is_some_and(|status| status != 1), "{command:?} failed: {}", output.status);
        Ok((time, String::from_utf8_lossy(&output.stdout).into_owned()))
    }

    /// Like [`run`](Self::run), for a program whose output must hold `expected`, so that a failure is never timed.
    pub(super) fn time(&self, command: Command, input: &Value, expected: &str) -> Result<Duration> {
        let (time, output) = self.run(command, input)?;
        ensure!(
            output.contains(expected) && !output.contains("automode failed"),
            "expected {expected:?} in {output:?}"
        );
        Ok(time)
    }
}

/// The time that this share of `times` does not exceed, in milliseconds.
pub(super) fn quantile(times: &[Duration], share: f64) -> f64 {
    let mut times = times.to_vec();
    times.sort_unstable();
    let index = (times.len().saturating_sub(1) as f64 * share) as usize;
    times.get(index).map_or(f64::NAN, |time| time.as_secs_f64() * 1000.0)
}

/// The median times of two things that take turns, so that the machine's mood affects both alike.
pub(super) fn race(
    rounds: usize,
    mut ours: impl FnMut() -> Result<Duration>,
    mut other: impl FnMut() -> Result<Duration>,
) -> Result<(f64, f64)> {
    let (ours, other): (Vec<_>, Vec<_>) = (0..rounds).map(|_| Ok((ours()?, other()?))).collect::<Result<_>>()?;
    Ok((quantile(&ours, 0.5), quantile(&other, 0.5)))
}

pub(super) fn compare(what: &str, (ours, other): (f64, f64), beside: &str) {
    println!("{what}: {ours:.2} ms, {:.2} times {beside} ({other:.2} ms)", ours / other);
}
