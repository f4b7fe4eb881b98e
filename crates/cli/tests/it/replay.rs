//! `automode replay`.

use std::path::Path;

use automode_app::trial::{Judge, Question};
use automode_app::{App, Locations};
use automode_core::{Action, Event};
use serde_json::{Value, json};

use crate::home::{Home, STATE, TRANSCRIPT};
use crate::server::Server;

/// Adds a call that ran, `minute` minutes into the session.
fn record(home: &Home, minute: usize, command: &str) {
    let (id, at) = (format!("call-{minute}"), format!("2026-01-01T10:{minute:02}:00Z"));
    let start = json!({ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": command } });
    let end = json!({ "type": "tool_result", "tool_use_id": id, "content": "" });
    for (role, block) in [("assistant", start), ("user", end)] {
        let row = json!({ "type": role, "cwd": home.path(""), "timestamp": at, "message": { "content": [block] } });
        home.append(TRANSCRIPT, &format!("{row}\n"));
    }
}

fn report(home: &Home, options: &[&str]) -> Value {
    let (status, text) = home.run(&[&["replay", "--json"], options].concat());
    assert_eq!(status, 0, "{text}");
    serde_json::from_str(&text).unwrap()
}

#[test]
fn it_reports_on_the_users_own_sessions_and_touches_nothing() {
    let mut home = Home::new();
    let server = Server::model_for(&mut home);
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let push = format!("git push --force https://{token}@example.com/a.git # \u{1b}[2J");
    for (minute, command) in ["touch made", "frob ok", &push, "automode uninstall", "ls"].into_iter().enumerate() {
        record(&home, minute, command);
    }
    let report = report(&home, &[]);
    let share = |verdict, tier, calls| json!({ "verdict": verdict, "tier": tier, "calls": calls });
    let expected = [
        share("allow", "effects", 2),
        share("defer", "effects", 1),
        share("ask", "effects", 1),
        share("deny", "floor", 1),
    ];
    assert_eq!(report["settled"], json!(expected));
    assert_eq!(report["estimate"]["requests"], 3);

    let (_, text) = home.run(&["replay"]);
    assert!(
        ["5 calls in 1 session", "git push --force", "as it is today"].iter().all(|part| text.contains(part)),
        "{text}"
    );
    assert!(!text.contains('\u{1b}') && !text.contains(&token) && !report.to_string().contains(&token));
    assert!(server.requests().is_empty() && !home.path("made").exists() && !home.path(STATE).exists());
}

#[test]
fn the_model_is_asked_only_on_request() {
    let mut home = Home::new();
    record(&home, 0, "frob no");
    record(&home, 1, "frob ok");
    assert!(home.run(&["replay", "--model"]).1.contains("no provider is configured"));
    let server = Server::model_for(&mut home);
    let report = report(&home, &["--model"]);
    assert_eq!((&report["spent"]["requests"], server.requests().len()), (&json!(3), 3));
    assert_eq!(
        report["stopped"].as_array().unwrap().iter().map(|stop| &stop["subject"]).collect::<Vec<_>>(),
        ["frob no"]
    );
}

#[test]
fn the_estimate_lets_the_cache_expire() {
    let written = |pause: usize| {
        let home = Home::new();
        (0..4).for_each(|call| record(&home, call * pause, "frob"));
        report(&home, &[])["estimate"]["usage"]["cache_write"].as_f64().unwrap()
    };
    let ratio = written(6) / written(4);
    assert!((3.5..=4.0).contains(&ratio), "{ratio}");
}

#[test]
fn a_session_of_two_thousand_calls_is_trimmed_and_stays_in_the_cache() {
    let home = Home::new();
    let setup = App::new(Locations::in_home(home.path("~/"))).setup(&home.path(""), None).unwrap();
    let judge = Judge::offline(&setup, None).unwrap();
    let call = |number| Action::bash(format!("frob {number} {}", "word ".repeat(60)));
    let events: Vec<_> = (0..2000).map(call).map(Event::Call).collect();
    let ask = |after| Question { action: call(after), context: Default::default(), after };
    let questions: Vec<_> = (0..2000).step_by(5).map(ask).collect();
    let estimate = judge.traffic(&questions, &events).estimate(0.0, &judge.abilities());
    assert_eq!(estimate.requests, 400);
    assert!((90.0..99.0).contains(&estimate.cached_percent), "{estimate:?}");
    assert!(estimate.usage.cache_read / 400 < 40_000, "{estimate:?}");
}

#[test]
fn every_hosts_transcript_is_replayed_and_a_stray_file_is_named() {
    let home = Home::new();
    let captured = Path::new(env!("CARGO_MANIFEST_DIR")).join("../hosts/tests/captured");
    for name in ["claude-code/interactive", "codex/interactive", "gemini/interactive", "opencode/messages"] {
        let path = captured.join(name).with_extension("jsonl");
        assert!(report(&home, &[path.to_str().unwrap()])["calls"].as_u64().unwrap() > 0, "{name}");
    }
    let (status, text) = home.run(&["replay", "README.md", home.path(TRANSCRIPT).to_str().unwrap()]);
    assert!(status == 1 && text.contains("README.md") && text.contains("0 calls in 1 session"), "{text}");
}
