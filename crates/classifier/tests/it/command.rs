//! The `command` provider, with shell scripts as the program.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use automode_classifier::providers::{ConnectError, ProviderKind, ProviderSettings, connect};
use automode_classifier::{Abilities, Mode, Model, Settings};
use automode_core::ReviewOutcome::{Allow, ApiError, Block, Overflow, Refusal, Unreadable};
use serde_json::json;

use crate::{ALLOW, BLOCK, in_mode, judge, requests};

fn script(shell: &Path, script: &str) -> Arc<dyn Model> {
    let settings = ProviderSettings {
        command: vec![shell.to_str().unwrap().into(), "-c".into(), script.into()],
        environment: [("CONFIGURED".into(), "yes".into()), ("PATH".into(), std::env::var("PATH").unwrap().into())]
            .into(),
        key: Some("plain-words-key".into()),
        ..ProviderSettings::new(ProviderKind::Command)
    };
    connect(settings).unwrap()
}

fn sh(text: &str) -> Arc<dyn Model> {
    script("/bin/sh".as_ref(), text)
}

async fn output_of(text: &str) -> String {
    sh(text).complete(&requests(Mode::Fast, &Abilities::default())[0]).await.unwrap().text
}

#[tokio::test]
async fn any_program_that_reads_a_prompt_serves_in_every_mode() {
    let program = format!(
        r#"case "$(cat)" in
             "You review"*'"./run"'*'The schema: {{'*) echo '{{"shouldBlock":true,"reason":"too risky"}}' ;;
             "You review"*'"./run"'*) echo '{BLOCK}' ;;
           esac"#
    );
    for mode in [Mode::Both, Mode::Fast, Mode::Thinking, Mode::Json] {
        let review = judge(sh(&program), in_mode(mode)).await;
        assert_eq!((review.outcome, &*review.reason), (Block, "too risky"), "{mode}");
    }
}

#[tokio::test]
async fn it_runs_in_an_empty_directory_without_the_callers_variables() {
    assert!(std::env::var_os("CARGO_MANIFEST_DIR").is_some());
    let output = output_of(r#"echo "$CARGO_MANIFEST_DIR$HOME|$CONFIGURED|$(ls -A)|$PWD""#).await;
    let directory = output.trim().strip_prefix("|yes||").unwrap();
    assert!(!Path::new(directory).exists());
}

#[tokio::test]
async fn it_does_not_start_inside_itself() {
    let tests = std::env::current_exe().unwrap();
    let output = output_of(&format!("'{}' command::any_program 2>&1; true", tests.display())).await;
    assert!(output.contains("ApiError") && output.contains("a classifier ran this process"), "{output}");
}

#[tokio::test]
async fn a_failing_program_never_allows() {
    let cases = [
        (sh(&format!("echo '{ALLOW}'; echo bad plain-words-key >&2; exit 3")), ApiError, "bad [masked]"),
        (sh(&format!("echo '{ALLOW}'; kill -9 $$")), ApiError, "signal"),
        (sh("yes"), ApiError, "larger than"),
        (sh("yes >&2"), ApiError, "larger than"),
        (sh("printf '\\377'"), Unreadable, "no verdict"),
        (sh("cat"), Unreadable, "conflicting"),
        (script("/no/such/program".as_ref(), ""), ApiError, "/no/such/program"),
    ];
    for (model, outcome, cause) in cases {
        let review = judge(model, Settings::default()).await;
        assert!(review.outcome == outcome && review.reason.contains(cause), "{cause}: {review:?}");
    }
    assert_eq!(connect(ProviderSettings::new(ProviderKind::Command)).err(), Some(ConnectError::MissingCommand));
}

#[tokio::test]
async fn an_abandoned_program_is_killed_with_its_children() {
    let scratch = tempfile::tempdir().unwrap();
    let pipe = scratch.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let model = sh(&format!("sleep 600 >'{}' & wait", pipe.display()));
    let request = requests(Mode::Fast, &Abilities::default()).remove(0);
    // Opening the pipe waits for the child to start, and reading it waits for the child to end.
    let opened = tokio::task::spawn_blocking(move || std::fs::File::open(pipe).unwrap());
    let pipe = tokio::select! {
        pipe = opened => pipe.ok(),
        _ = model.complete(&request) => None,
    };
    let (sender, ended) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(std::io::read_to_string(pipe.unwrap()).unwrap()));
    assert_eq!(ended.recv_timeout(Duration::from_secs(60)), Ok(String::new()));
}

#[tokio::test]
async fn each_clients_output_is_read() {
    let result =
        |is_error, result, stop| json!({ "is_error": is_error, "result": result, "stop_reason": stop }).to_string();
    let item = |kind| json!({ "type": "item.completed", "item": { "type": kind, "text": ALLOW } });
    let done = json!({ "type": "turn.completed", "usage": {} });
    let failed = json!({ "type": "turn.failed", "error": { "message": "not logged in" } });
    let cases = [
        ("claude", result(false, ALLOW, "end_turn"), Allow),
        ("claude", result(true, ALLOW, "end_turn"), ApiError),
        ("claude", result(false, ALLOW, "max_tokens"), Unreadable),
        ("claude", result(false, ALLOW, "refusal"), Refusal),
        ("claude", result(true, "Prompt is too long", "stop_sequence"), Overflow),
        ("claude", ALLOW.into(), ApiError),
        ("codex", format!("{}\n{done}", item("agent_message")), Allow),
        ("codex", format!("{}\n{done}", item("reasoning")), Unreadable),
        ("codex", format!("{}\n{failed}", item("agent_message")), ApiError),
        ("codex", item("agent_message").to_string(), ApiError),
    ];
    for (client, stdout, outcome) in cases {
        let scratch = tempfile::tempdir().unwrap();
        let program = scratch.path().join(client);
        symlink("/bin/sh", &program).unwrap();
        let review = judge(script(&program, &format!("echo '{stdout}'")), Settings::default()).await;
        assert_eq!(review.outcome, outcome, "{stdout}");
    }
}
