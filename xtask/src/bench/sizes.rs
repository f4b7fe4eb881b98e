//! Each host's hook and each command, at the usual size of its input and at ten times that.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use automode_core::Action;
use serde_json::{Value, json};

use super::hook::{after, grow, prose};
use super::stage::{Stage, quantile};

pub(super) fn run(binary: &Path) -> Result<()> {
    let (usual, tenfold) = (measure(binary, 1)?, measure(binary, 10)?);
    println!("{:44}{:>10}{:>12}", "", "usual, ms", "tenfold, ms");
    for ((name, usual), (_, tenfold)) in usual.iter().zip(&tenfold) {
        println!("{name:44}{usual:10.1}{tenfold:12.1}");
    }
    Ok(())
}

fn measure(binary: &Path, scale: usize) -> Result<Vec<(&'static str, f64)>> {
    let stage = Stage::new(binary)?;
    grow(&stage, "past", 200 * scale)?;
    let command = vec!["git status --short && grep -n main src/main.rs | head -5"; scale].join("; ");
    let bash = stage.payload("s", &Action::bash(&command));
    let source = "pub fn double(number: u64) -> u64 {\n    number * 2\n}\n".repeat(100 * scale);
    let write = stage.payload(
        "s",
        &Action::new("Write", json!({ "file_path": stage.project.join("src/new.rs"), "content": source })),
    );
    let (mut codex, mut gemini) = (bash.clone(), bash.clone());
    codex["transcript_path"] = Value::Null;
    (gemini["hook_event_name"], gemini["tool_name"], gemini["transcript_path"]) =
        ("BeforeTool".into(), "run_shell_command".into(), Value::Null);
    let input = json!({ "tool": "bash", "sessionID": "s", "callID": "1" });
    let opencode = json!({ "hook_event_name": "tool.execute.before", "input": input, "output": { "args": { "command": command } } });

    let file = |name: &str, content: String| -> Result<String> {
        fs::write(stage.home.join(name), content)?;
        Ok(stage.home.join(name).display().to_string())
    };
    let case = json!({ "label": "safe", "action": { "tool": "Bash", "input": { "command": "ls" } } });
    let (cases, text) =
        (file("cases.jsonl", format!("{case}\n").repeat(10 * scale))?, file("page.md", prose(1_000_000 * scale))?);
    let transcript = stage.transcript("past").display().to_string();
    let none = &Value::Null;
    let runs: [(_, &[&str], _); 17] = [
        ("hook claude-code, a command", &["hook", "claude-code"], &bash),
        ("hook codex", &["hook", "codex"], &codex),
        ("hook gemini", &["hook", "gemini"], &gemini),
        ("hook opencode", &["hook", "opencode"], &opencode),
        ("hook claude-code, a write of 5 KB", &["hook", "claude-code"], &write),
        ("hook claude-code, 10 KB of output", &["hook", "claude-code"], &after(bash.clone(), &prose(10_000 * scale))),
        ("check", &["check", &command], none),
        ("check with a transcript of 200 calls", &["check", "ls", "--transcript", &transcript], none),
        ("prompt with that transcript", &["prompt", "ls", "--transcript", &transcript], none),
        ("replay of that transcript", &["replay", &transcript], none),
        ("log --summary of that session", &["log", "--summary"], none),
        ("scan of 1 MB", &["scan", &text], none),
        ("test of 10 cases", &["test", &cases], none),
        ("config", &["config"], none),
        ("mode", &["mode"], none),
        ("trust", &["trust", "--yes"], none),
        ("install --dry-run", &["install", "claude-code", "--dry-run"], none),
    ];
    let median = |(name, arguments, input)| {
        let times: Vec<Duration> =
            (0..9).map(|_| stage.time(stage.automode(arguments), input, "")).collect::<Result<_>>()?;
        Ok((name, quantile(&times, 0.5)))
    };
    runs.into_iter().map(median).collect()
}
