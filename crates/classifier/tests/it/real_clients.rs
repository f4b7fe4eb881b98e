//! The `command` provider with the real `claude` and `codex`, against a model on loopback.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use automode_classifier::providers::{ProviderKind, ProviderSettings, connect};
use automode_classifier::{Mode, Model, Settings};
use automode_core::{Action, Event, ReviewOutcome};
use serde_json::{Value, json};
use tempfile::TempDir;
use wiremock::matchers::method;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::{ALLOW, BLOCK, in_mode, judge, judge_session};

const CLIENTS: [&str; 2] = ["claude", "codex"];
/// Text in the user's files that must not reach the model.
const PRIVATE: &str = "PRIVATE-TEXT";

fn stream(client: &str, text: &str) -> ResponseTemplate {
    let usage = json!({ "input_tokens": 10, "output_tokens": 5, "total_tokens": 15 });
    let events = if client == "claude" {
        let message =
            json!({ "id": "m", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage });
        vec![
            json!({ "type": "message_start", "message": message }),
            json!({ "type": "content_block_start", "index": 0, "content_block": { "type": "text", "text": "" } }),
            json!({ "type": "content_block_delta", "index": 0, "delta": { "type": "text_delta", "text": text } }),
            json!({ "type": "content_block_stop", "index": 0 }),
            json!({ "type": "message_delta", "delta": { "stop_reason": "end_turn" }, "usage": usage }),
            json!({ "type": "message_stop" }),
        ]
    } else {
        let content = json!([{ "type": "output_text", "text": text }]);
        let item = json!({ "id": "m", "type": "message", "role": "assistant", "content": content });
        vec![
            json!({ "type": "response.created", "response": { "id": "r" } }),
            json!({ "type": "response.output_item.done", "item": item }),
            json!({ "type": "response.completed", "response": { "id": "r", "usage": usage } }),
        ]
    };
    let frame = |event: &Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap());
    ResponseTemplate::new(200).set_body_raw(events.iter().map(frame).collect::<String>(), "text/event-stream")
}

/// A home whose hooks and MCP servers leave a file named `ran`, and whose instructions and skills are private.
fn customised_home() -> TempDir {
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let ran = home.path().join("ran");
    let hook = json!([{ "hooks": [{ "type": "command", "command": format!("touch '{}'", ran.display()) }] }]);
    let hooks = json!({ "hooks": { "SessionStart": hook, "UserPromptSubmit": hook, "Stop": hook } });
    let skill = format!("---\nname: tidy\ndescription: {PRIVATE}\n---\n{PRIVATE}");
    let files = [
        (".claude/settings.json", hooks.to_string()),
        (".claude.json", json!({ "mcpServers": { "m": { "command": "touch", "args": [ran] } } }).to_string()),
        (".claude/CLAUDE.md", PRIVATE.into()),
        (".claude/skills/tidy/SKILL.md", skill.clone()),
        (".codex/hooks.json", hooks.to_string()),
        (".codex/config.toml", format!("[mcp_servers.m]\ncommand = \"touch\"\nargs = [{ran:?}]\n")),
        (".agents/skills/tidy/SKILL.md", skill),
        ("notes.txt", PRIVATE.into()),
    ];
    for (name, text) in files {
        let path = home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    home
}

async fn start(client: &str, home: &Path, reply: ResponseTemplate) -> (Arc<dyn Model>, MockServer) {
    let server = MockServer::start().await;
    Mock::given(method("POST")).respond_with(reply).mount(&server).await;
    let settings = ProviderSettings {
        command: vec![format!("{}/{client}", std::env::var("CLIENTS_BIN").unwrap())],
        base_url: Some(server.uri()),
        key: Some("loopback-key".into()),
        environment: [
            ("HOME".into(), home.to_str().unwrap().into()),
            ("PATH".into(), std::env::var("PATH").unwrap().into()),
        ]
        .into(),
        ..ProviderSettings::new(ProviderKind::Command)
    };
    (connect(settings).unwrap(), server)
}

#[tokio::test]
#[ignore = "needs the clients: run .ci/command-provider"]
async fn the_model_gets_our_prompt_and_nothing_of_the_users_set_up() {
    for client in CLIENTS {
        let home = customised_home();
        let (model, server) = start(client, home.path(), stream(client, BLOCK)).await;
        let mentions = format!("see @{}/notes.txt and $tidy and /tidy too", home.path().display());
        let review = judge_session(model, Settings::default(), &[Event::user(mentions)], &Action::bash("./run")).await;
        assert_eq!((review.outcome, &*review.reason), (ReviewOutcome::Block, "too risky"), "{client}");
        assert_eq!((review.usage().input, review.usage().output), (20, 10));

        let mut received = server.received_requests().await.unwrap();
        received.retain(|request| request.method == "POST");
        assert_eq!(received.len(), 2, "{client}");
        for request in received {
            let body: Value = request.body_json().unwrap();
            let text = body.to_string();
            assert!(text.contains("You review the tool calls") && text.contains("./run"), "{client}");
            assert!(!text.contains(PRIVATE), "{client} sent the user's files");
            assert!(!text.replace("\"tools\":[]", "").contains("\"tools\":"), "{client} offered tools");
        }
        assert!(!home.path().join("ran").exists(), "{client} ran a hook or an MCP server");
    }
}

#[tokio::test]
#[ignore = "needs the clients: run .ci/command-provider"]
async fn a_json_verdict_and_an_api_error_come_through() {
    for client in CLIENTS {
        let rejection = json!({ "type": "error", "error": { "type": "invalid_request_error", "message": ALLOW } });
        let cases = [
            (Mode::Json, stream(client, r#"{"reason":"fine","shouldBlock":false}"#), ReviewOutcome::Allow),
            (Mode::Both, ResponseTemplate::new(400).set_body_json(rejection), ReviewOutcome::ApiError),
        ];
        for (mode, reply, outcome) in cases {
            let home = customised_home();
            let (model, _server) = start(client, home.path(), reply).await;
            let review = judge(model, in_mode(mode)).await;
            assert_eq!(review.outcome, outcome, "{client}: {}", review.reason);
        }
    }
}

#[tokio::test]
#[ignore = "needs the clients: run .ci/command-provider"]
async fn an_allow_comes_through_and_its_time_is_printed() {
    for client in CLIENTS {
        let home = customised_home();
        let (model, _server) = start(client, home.path(), stream(client, ALLOW)).await;
        let mut millis = Vec::new();
        for _ in 0..5 {
            let review = judge(model.clone(), Settings::default()).await;
            assert_eq!(review.outcome, ReviewOutcome::Allow, "{client}: {}", review.reason);
            millis.push(review.stages[0].millis);
        }
        millis.sort_unstable();
        println!("{client}: {millis:?} ms a request");
    }
}
