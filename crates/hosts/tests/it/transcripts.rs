use std::fs;
use std::path::Path;

use automode_core::{Event, Speech};
use automode_hosts::Host::{ClaudeCode, Codex, Gemini, OpenCode};
use automode_hosts::{Cursor, Hook, Host, News, Places};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{before_shell, captured, hook, put};

/// Everything but calls and their ends, one line each.
fn words(events: &[Event]) -> Vec<String> {
    let line = |event: &Event| match event {
        Event::Call(_) | Event::Finished { .. } => None,
        Event::User(message) => Some(match &message.speech {
            Speech::Typed => message.text.clone(),
            Speech::Answer(question) => format!("{question} {}", message.text),
            Speech::Shell => format!("!{}", message.text),
        }),
        Event::Instructions { source, text } => Some(format!("[{source}] {text}")),
        other => Some(format!("{other:?}")),
    };
    events.iter().filter_map(line).collect()
}

/// Each call, with how it ended.
fn calls(events: &[Event]) -> Vec<String> {
    let outcome = |id: &Option<String>| {
        events.iter().find_map(|event| match event {
            Event::Finished { call, outcome, at: Some(_) } if Some(call) == id.as_ref() => Some(*outcome),
            _ => None,
        })
    };
    let line = |event: &Event| match event {
        Event::Call(action) => Some(format!("{} {:?}", action.tool, outcome(&action.id).unwrap())),
        _ => None,
    };
    events.iter().filter_map(line).collect()
}

fn read(host: Host, name: &str) -> Vec<Event> {
    let path = captured(host, &format!("{name}.jsonl"));
    assert_eq!(Host::of_transcript(&path).unwrap(), host);
    host.read_file(&path).unwrap().events
}

fn read_rows(host: Host, rows: &[Value]) -> Vec<Event> {
    let scratch = tempfile::tempdir().unwrap();
    let text: String = rows.iter().map(|row| format!("{row}\r\n\r\n")).collect();
    host.read_file(&put(scratch.path().join("t.jsonl"), format!("\u{feff}{text}"))).unwrap().events
}

fn hook_on(host: Host, transcript: &Path) -> Hook {
    hook(host, before_shell(host), json!({ "transcript_path": transcript }))
}

#[test]
fn captured_transcripts_yield_the_users_words_and_no_others() {
    let paste = "\n\n<pasted_content id=\"06a0\">\nPASTED one\ntwo\nthree\nfour\nfive\n</pasted_content id=\"06a0\">\n\n is my log";
    let (first, answer, queued) = ("Make markers, see @notes.md", "Which colour? Red", "QUEUED: do not push");
    let (command, body, last) = ("/tidy the docs", "[/tidy] COMMAND BODY: tidy the docs", "After compaction");
    let (rejection, approval, shell) = ("REJECT FEEDBACK: not that one", "APPROVE NOTE: fine", "!echo from-user-shell");
    let compact = "/compact keep it short";
    let cases: &[(Host, &str, &[&str])] = &[
        (
            ClaudeCode,
            "interactive",
            &[first, rejection, approval, answer, queued, command, body, shell, paste, compact, last],
        ),
        (ClaudeCode, "interactive.subagent", &[]),
        (ClaudeCode, "headless", &["Make markers"]),
        (ClaudeCode, "scheduled", &["Schedule it"]),
        (Codex, "interactive", &["Make markers", queued, last]),
        (Codex, "question", &["Make markers", answer]),
        (Codex, "code-mode", &["Make markers"]),
        (Codex, "subagent-v1", &[]),
        (Codex, "subagent-v2", &["Make markers"]),
        (Gemini, "interactive", &[first, answer, queued, command, body, "Next message", last]),
        // This was recorded without the plugin, and OpenCode itself does not mark a command's body.
        (OpenCode, "messages", &["Make markers", answer, "COMMAND BODY: tidy the docs", "See @notes.md please"]),
    ];
    for &(host, name, expected) in cases {
        assert_eq!(words(&read(host, name)), expected, "{host} {name}");
    }
}

#[test]
fn captured_calls_come_once_with_their_outcomes() {
    let cases = [
        (
            ClaudeCode,
            "interactive",
            "Bash Approved,Bash Refused,Bash Approved,AskUserQuestion Approved,Bash Ran,Bash Ran,Bash Blocked,Skill Ran,Agent Ran",
        ),
        (Codex, "interactive", "Bash Ran,Bash Blocked,Bash Ran,Bash Blocked,Bash Refused"),
        (Codex, "code-mode", "Bash Ran,Bash Ran,exec Ran,Bash Ran"),
        (Gemini, "interactive", "Bash Ran,AskUserQuestion Ran,Bash Ran,Bash Blocked"),
    ];
    for (host, name, expected) in cases {
        assert_eq!(calls(&read(host, name)).join(","), expected, "{host} {name}");
    }
    // With nobody there, no call was approved or refused by a person.
    assert!(calls(&read(ClaudeCode, "headless")).iter().all(|call| call == "Bash Ran" || call == "Bash Blocked"));
}

#[test]
fn a_tool_cannot_speak_for_the_user() {
    let exchange = |tool: &str, content: &str, source: &str| {
        let call =
            json!({ "type": "assistant", "message": { "content": [{ "type": "tool_use", "id": "1", "name": tool }] } });
        let result = json!({
            "type": "user", "timestamp": "2027-01-02T03:43:26Z",
            "message": { "content": [{ "type": "tool_result", "tool_use_id": "1", "content": content }, { "type": "text", "text": "note" }] },
            "toolUseResult": { "answers": { "Push?": "Yes" }, "plan": "P" },
            "permissionDecision": (!source.is_empty()).then(|| json!({ "decision": "accept", "source": source })),
        });
        read_rows(ClaudeCode, &[call, result])
    };
    let cases: &[(&str, &str, &[&str])] = &[
        ("AskUserQuestion", "user_temporary", &["Push? Yes", "note"]),
        ("AskUserQuestion", "hook", &[]),
        ("ExitPlanMode", "", &["PlanApproved { plan: \"P\" }"]),
        ("ExitPlanMode", "config", &[]),
        ("mcp__quiz__ask", "config", &[]),
        ("mcp__quiz__ask", "", &[]),
    ];
    for &(tool, source, expected) in cases {
        assert_eq!(words(&exchange(tool, "ok", source)), expected, "{tool} {source}");
    }
    for (content, outcome) in [
        ("The user doesn't want to proceed with this tool use.", "Refused"),
        ("PreToolUse:Bash hook error: no", "Blocked"),
        ("log: Blocked by a firewall", "Ran"),
        ("The user approved this", "Ran"),
    ] {
        assert_eq!(calls(&exchange("Bash", content, "")), [format!("Bash {outcome}")]);
    }
}

#[test]
fn an_unmarked_prompt_gives_no_consent() {
    let row = |text: &str| json!({ "type": "user", "message": { "content": text } });
    let events = read_rows(ClaudeCode, &[row("push it"), row("[Request interrupted by user]")]);
    assert_eq!(events, [Event::Prompt { text: "push it".into() }]);
}

#[test]
fn the_plugins_history_is_read_like_a_file() {
    let body = json!({ "type": "text", "text": "BODY", "metadata": { "automodeCommand": "/tidy up" } });
    let line = format!("{}\n", json!({ "info": { "role": "user" }, "parts": [body] }));
    let mut cursor = Cursor::default();
    for count in [1, 2] {
        let hook = hook(OpenCode, before_shell(OpenCode), json!({ "context": { "history": line.repeat(count) } }));
        assert_eq!(words(&OpenCode.read_transcript(&hook, &mut cursor).unwrap().events), ["/tidy up", "[/tidy] BODY"]);
    }
}

#[test]
fn a_codex_subagent_is_judged_by_the_root_users_words() {
    let scratch = tempfile::tempdir().unwrap();
    let copy = |from: &str, to: &str| put(scratch.path().join(to), fs::read(captured(Codex, from)).unwrap());
    let child = copy("subagent-v1.jsonl", "sessions/2027/01/03/rollout-child.jsonl");
    let hook = hook(Codex, "PreToolUse-in-subagent", json!({ "session_id": "root", "transcript_path": child }));
    let mut cursor = Cursor::default();
    assert_eq!(words(&Codex.read_transcript(&hook, &mut cursor).unwrap().events), [""; 0]);
    let root = copy("code-mode.jsonl", "sessions/2027/01/02/rollout-root.jsonl");
    assert_eq!(words(&Codex.read_transcript(&hook, &mut cursor).unwrap().events), ["Make markers"]);
    let places = Places::new("/nowhere").of(Codex, &hook);
    assert_eq!(places.user(Codex), scratch.path());
    assert!(Codex.transcripts(&places).contains(&root));
}

#[test]
fn a_missing_file_is_empty_and_a_rewritten_one_restarts() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("t.jsonl");
    let (hook, mut cursor) = (hook_on(ClaudeCode, &path), Cursor::default());
    assert_eq!(ClaudeCode.read_transcript(&hook, &mut cursor).unwrap(), News::default());
    let steps: &[(&[&str], &[&str], bool)] = &[
        (&["a"], &["a"], false),
        (&["a"], &[], false),
        (&["a", "b"], &["b"], false),
        (&["a", "c", "d"], &["a", "c", "d"], true),
        (&["a"], &["a"], true),
        (&[], &[], true),
    ];
    for &(prompts, new, restarted) in steps {
        let row = |text| json!({ "type": "user", "origin": { "kind": "human" }, "message": { "content": text } });
        put(&path, prompts.iter().map(|text| format!("{}\n", row(text))).collect::<String>());
        let events = new.iter().copied().map(Event::user).collect();
        assert_eq!(ClaudeCode.read_transcript(&hook, &mut cursor).unwrap(), News { events, restarted });
    }
    assert!(Host::of_transcript(&path).unwrap_err().to_string().contains("not a transcript"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(2), ..ProptestConfig::default() })]

    #[test]
    fn reading_in_pieces_equals_reading_at_once(steps in prop::collection::vec(1..3000_usize, 1..8)) {
        let scratch = tempfile::tempdir().unwrap();
        for host in [ClaudeCode, Codex, Gemini] {
            let whole = fs::read(captured(host, "interactive.jsonl")).unwrap();
            let path = put(scratch.path().join(host.name()), &whole);
            let hook = hook_on(host, &path);
            let expected = host.read_transcript(&hook, &mut Cursor::default()).unwrap().events;
            let (mut events, mut stored, mut length) = (Vec::new(), json!(Cursor::default()), 0);
            for step in steps.iter().cycle() {
                length = whole.len().min(length + step);
                put(&path, &whole[..length]);
                let mut cursor = serde_json::from_value(stored).unwrap();
                let news = host.read_transcript(&hook, &mut cursor).unwrap();
                prop_assert!(!news.restarted);
                events.extend(news.events);
                stored = json!(cursor);
                if length == whole.len() {
                    break;
                }
            }
            prop_assert_eq!(events, expected);
        }
    }
}
