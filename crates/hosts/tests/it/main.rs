//! The hosts' formats, through the crate's public interface.
#![cfg(test)]

mod hooks;
mod replies;
mod rules;
mod setup;
mod transcripts;

use std::fs;
use std::path::{Path, PathBuf};

use automode_hosts::{Hook, Host};
use serde_json::Value;

fn captured(host: Host, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/captured").join(host.name()).join(name)
}

fn payloads(host: Host) -> Value {
    fs::read_to_string(captured(host, "payloads.json")).unwrap().parse().unwrap()
}

/// A captured payload, with some of its fields replaced.
fn payload(host: Host, name: &str, changes: Value) -> Vec<u8> {
    let mut payload = payloads(host)[name].take();
    payload.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    payload.to_string().into()
}

fn hook(host: Host, name: &str, changes: Value) -> Hook {
    host.parse(&payload(host, name, changes), &|_| None).unwrap()
}

/// The name of a captured payload that comes before a shell command.
fn before_shell(host: Host) -> &'static str {
    match host {
        Host::ClaudeCode | Host::Codex => "PreToolUse-Bash",
        Host::Gemini => "BeforeTool-shell",
        Host::OpenCode => "tool.execute.before",
    }
}

fn put(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
    let path = path.as_ref();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
    path.into()
}
