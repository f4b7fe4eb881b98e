//! Answers one Claude Code payload in process, with config and state in a scratch home.

use automode_app::{App, Locations};
use automode_hosts::Host;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let home = tempfile::tempdir()?;
    let payload = serde_json::json!({
        "hook_event_name": "PreToolUse",
        "session_id": "demo",
        "cwd": home.path().join("app"),
        "tool_name": "Bash",
        "tool_input": { "command": "rm -rf ~" },
    });
    let app = App::new(Locations::in_home(home.path()));
    print!("{}", app.hook(Host::ClaudeCode, payload.to_string().as_bytes(), false).stdout);
    Ok(())
}
