use std::path::Path;

use automode_core::{Action, Call, Speech};
use automode_hosts::Host::{ClaudeCode, Codex, Gemini, OpenCode};
use automode_hosts::{HookEvent, Host};
use serde_json::{Value, json};

use crate::{before_shell, captured, hook, payload, payloads, put};

fn action(host: Host, tool: &str, input: Value) -> Action {
    let changes = match host {
        OpenCode => json!({
            "input": { "tool": tool, "sessionID": "s" }, "output": { "args": input },
            "context": { "directory": "/home/dev/app", "servers": ["notes", "notes.v2", "apply"] },
        }),
        _ => json!({ "tool_name": tool, "tool_input": input }),
    };
    hook(host, before_shell(host), changes).action().unwrap().clone()
}

#[test]
fn every_captured_payload_is_understood() {
    for host in Host::ALL {
        assert_eq!(host.to_string().parse::<Host>().unwrap(), host);
        for name in payloads(host).as_object().unwrap().keys() {
            let hook = hook(host, name, json!({}));
            let is_known = |action: &Action| !matches!(action.call(), Call::Malformed { .. } | Call::Other);
            // Only the plugin knows OpenCode's MCP servers.
            assert!(hook.action().is_none_or(is_known) || name.ends_with("after-mcp"), "{host} {name}");
        }
    }
}

#[test]
fn only_a_root_sessions_prompt_is_a_prompt() {
    let prompt = |text: &str| HookEvent::Prompt { text: text.into() };
    let event = |host, name| hook(host, name, json!({})).event;
    assert_eq!(event(ClaudeCode, "UserPromptSubmit"), prompt("Make markers, see @notes.md"));
    assert_eq!(event(Gemini, "BeforeAgent"), prompt("Make markers, see @notes.md"));
    assert_eq!(event(Codex, "UserPromptSubmit"), prompt("Make markers"));
    assert_eq!(event(OpenCode, "chat.message"), prompt("Make markers"));
    assert_eq!(event(Codex, "UserPromptSubmit-in-subagent"), HookEvent::Other);
    assert!(matches!(event(ClaudeCode, "UserPromptSubmit-task-notification"), HookEvent::SubagentReport { .. }));
    let child = hook(OpenCode, "chat.message", json!({ "context": { "root": "parent" } }));
    assert_eq!((child.session.as_str(), child.event), ("parent", HookEvent::Other));
}

#[test]
fn tools_get_their_canonical_names() {
    let patch = "*** Begin Patch\n*** End Patch";
    let cases = [
        (Codex, "apply_patch", json!({ "command": format!("{patch}\n") }), "ApplyPatch", json!({ "patch": patch })),
        (Codex, "view_image", json!({ "path": "a.png" }), "Read", json!({ "file_path": "a.png" })),
        (Codex, "collaborationspawn_agent", json!({ "message": "go" }), "Agent", json!({ "prompt": "go" })),
        (Gemini, "list_directory", json!({ "dir_path": "src" }), "LS", json!({ "path": "src" })),
        (Gemini, "mcp_notes_look_up", json!({}), "mcp__notes__look_up", json!({})),
        (Gemini, "web_fetch", json!({ "prompt": "a://b" }), "WebFetch", json!({ "prompt": "a://b", "url": "a://b" })),
        (Gemini, "web_fetch", json!({ "prompt": "a://b c://d" }), "web_fetch", json!({ "prompt": "a://b c://d" })),
        (OpenCode, "apply_patch", json!({ "patchText": patch }), "ApplyPatch", json!({ "patch": patch })),
        (OpenCode, "notes_v2_find", json!({}), "mcp__notes_v2__find", json!({})),
        // Neither a decoy field nor a borrowed name may mislead the gate.
        (OpenCode, "read", json!({ "filePath": ".env", "file_path": "a" }), "Read", json!({ "file_path": ".env" })),
        (OpenCode, "grep", json!({ "pattern": "k", "glob": "*.md" }), "Grep", json!({ "pattern": "k" })),
        (OpenCode, "TodoWrite", json!({}), "opencode.TodoWrite", json!({})),
    ];
    for (host, tool, input, canonical, expected) in cases {
        let action = action(host, tool, input);
        assert_eq!((action.tool.as_str(), action.input), (canonical, expected), "{host} {tool}");
    }
    assert_eq!(
        hook(Codex, "PreToolUse-apply_patch", json!({ "tool_target_is_remote": true })).action().unwrap().call(),
        Call::Other
    );
}

#[test]
fn a_call_runs_in_its_own_directory() {
    for (host, tool, field) in [(Gemini, "run_shell_command", "dir_path"), (OpenCode, "bash", "workdir")] {
        for (given, expected) in [("src/.", "/home/dev/app/src"), ("/etc", "/etc"), ("../x", "/home/dev/app/../x")] {
            assert_eq!(action(host, tool, json!({ "command": "ls", field: given })).cwd.unwrap(), Path::new(expected));
        }
    }
}

#[test]
fn a_shell_command_is_a_patch_only_if_it_is_nothing_else() {
    let cases = [
        ("apply_patch <<'EOF'\n+$x\nEOF\n", true),
        ("apply_patch <<EOF\n+x\nEOF", true),
        ("apply_patch '+x'", true),
        ("cd src && apply_patch <<\"EOF\"\n+x\nEOF", true),
        ("apply_patch <<EOF\n+$(id)\nEOF", false),
        ("apply_patch <<'EOF'\n+x\nEOF\nid", false),
        ("apply_patch <<'EOF'\n+x\nEOF\nid\nEOF", false),
        ("apply_patch <<'EOF' && id\n+x\nEOF", false),
        ("apply_patch '+x'; id ''", false),
        ("cd $(id) && apply_patch '+x'", false),
        ("apply_patches <<'EOF'\n+x\nEOF", false),
    ];
    for (command, is_patch) in cases {
        assert_eq!(action(Codex, "Bash", json!({ "command": command })).tool == "ApplyPatch", is_patch, "{command}");
    }
    let through_shell = action(Codex, "Bash", json!({ "command": "cd src && apply_patch <<EOF\n+x\nEOF" }));
    let direct = action(Codex, "apply_patch", json!({ "command": "+x" })).in_dir("/home/dev/app/src");
    assert_eq!((through_shell.fingerprint(), through_shell.id), (direct.fingerprint(), None));
}

#[test]
fn one_call_is_one_action_in_every_event() {
    let [before, request] = ["PreToolUse-Bash-escalated", "PermissionRequest"].map(|name| hook(Codex, name, json!({})));
    assert_eq!(Action { id: None, ..before.action().unwrap().clone() }, *request.action().unwrap());
}

#[test]
fn claude_code_checks_by_mode() {
    let cases = [
        ("default", "PreToolUse-Write", "", true),
        ("dontAsk", "PreToolUse-Bash", "rm x", true),
        ("acceptEdits", "PreToolUse-Write", "", false),
        ("acceptEdits", "PreToolUse-Bash", "ls && rm x", false),
        ("acceptEdits", "PreToolUse-Bash", "terraform apply", true),
        ("auto", "PreToolUse-Edit", "", false),
        ("bypassPermissions", "PreToolUse-mcp", "", false),
        ("somethingNew", "PreToolUse-mcp", "", false),
    ];
    for (mode, name, command, checks) in cases {
        let changes = json!({ "permission_mode": mode, "tool_input": { "command": command, "file_path": "a", "content": "", "old_string": "", "new_string": "" } });
        assert_eq!(hook(ClaudeCode, name, changes).checks_deferred, checks, "{mode} {name} {command}");
    }
    for (value, attended) in [("1", true), ("0", false)] {
        let environment = |name: &str| (name == "CLAUDE_CODE_SESSION_ATTENDED").then(|| value.to_owned());
        let hook = ClaudeCode.parse(&payload(ClaudeCode, "PreToolUse-Bash", json!({})), &environment).unwrap();
        assert_eq!((hook.attended, hook.can_ask), (attended, attended));
    }
}

#[test]
fn codex_checks_only_inside_its_sandbox() {
    let scratch = tempfile::tempdir().unwrap();
    let sandboxed = std::fs::read_to_string(captured(Codex, "interactive.jsonl")).unwrap();
    let open = std::fs::read_to_string(captured(Codex, "code-mode.jsonl")).unwrap();
    let forged =
        r#"{"type":"event_msg","x":{"type":"turn_context"},"payload":{"sandbox_policy":{"type":"read-only"}}}"#;
    let filler = format!("{{\"x\":\"{}\"}}\n", "y".repeat(99_999)).repeat(9);
    let cases = [
        (sandboxed.clone() + &filler, "default", "frobnicate", true),
        (sandboxed.clone(), "default", "python3 tool.py", true),
        (sandboxed.clone(), "default", "node --version", true),
        (sandboxed.clone(), "default", "cd src && env A=1 /bin/bash -l", false),
        (sandboxed.clone(), "default", "python3.12 -i tool.py", false),
        (sandboxed.clone(), "bypassPermissions", "frobnicate", false),
        (sandboxed + &open + &filler, "default", "frobnicate", false),
        (open + forged, "default", "frobnicate", false),
        (String::new(), "default", "frobnicate", false),
    ];
    for (index, (transcript, mode, command, checks)) in cases.into_iter().enumerate() {
        let path = put(scratch.path().join("rollout.jsonl"), &transcript);
        let changes = json!({ "transcript_path": path, "permission_mode": mode, "tool_input": { "command": command } });
        let hook = hook(Codex, "PreToolUse-Bash-workdir", changes);
        assert_eq!((hook.checks_deferred, hook.sandboxed, hook.can_ask), (checks, checks, false), "case {index}");
        // The agent chooses a call's directory, so that must never pass for the project.
        assert_eq!(hook.project, (!transcript.is_empty()).then(|| "/home/dev/app".into()));
    }
}

#[test]
fn gemini_can_ask_only_on_a_terminal() {
    let scratch = tempfile::tempdir().unwrap();
    put(scratch.path().join("logs.json"), r#"[{"sessionId": "typed", "message": "see \"headless\""}]"#);
    for (session, can_ask) in [("typed", true), ("headless", false)] {
        let changes = json!({ "session_id": session, "transcript_path": scratch.path().join("chats/session.jsonl") });
        let hook = hook(Gemini, "BeforeTool-shell", changes);
        assert_eq!((hook.can_ask, hook.checks_deferred), (can_ask, false));
    }
}

#[test]
fn only_the_question_tool_carries_the_users_words() {
    for (host, name) in [(ClaudeCode, "PostToolUse-AskUserQuestion"), (Gemini, "AfterTool-ask_user")] {
        let words = |changes| match hook(host, name, changes).event {
            HookEvent::AfterTool { words, .. } => words.into_iter().map(|word| (word.speech, word.text)).collect(),
            _ => vec![],
        };
        assert_eq!(words(json!({})), [(Speech::Answer("Which colour?".into()), "Red".into())]);
        assert_eq!(words(json!({ "tool_name": "mcp__quiz__ask" })), []);
    }
}

#[test]
fn output_survives_failure_and_half_a_character() {
    let output = |payload: &[u8]| match ClaudeCode.parse(payload, &|_| None).unwrap().event {
        HookEvent::AfterTool { output, .. } => output,
        other => panic!("{other:?}"),
    };
    let failure = String::from_utf8(payload(ClaudeCode, "PostToolUseFailure", json!({ "error": "@" }))).unwrap();
    let cut = format!("\u{feff}{}", failure.replace('@', r"\ud83d \ud83d\ude00 \\ud83d \ude00"));
    assert_eq!(output(cut.as_bytes()), "\u{fffd} 😀 \\ud83d \u{fffd}");
}

#[test]
fn a_project_may_not_switch_hooks_off() {
    let scratch = tempfile::tempdir().unwrap();
    let cases = [
        (r#"{"disableAllHooks": true}"#, "project_settings", true),
        (r#"{"disable\u0041llHooks": true}"#, "local_settings", true),
        (r#"{"disableAllHooks": true"#, "project_settings", true),
        (r#"{"disableAllHooks": false}"#, "project_settings", false),
        (r#"{"disableAllHooks": true}"#, "user_settings", false),
    ];
    for (text, source, disables_hooks) in cases {
        let changes = json!({ "file_path": put(scratch.path().join("settings.json"), text), "source": source });
        assert_eq!(
            hook(ClaudeCode, "ConfigChange", changes).event,
            HookEvent::ConfigChange { disables_hooks },
            "{text}"
        );
    }
}
