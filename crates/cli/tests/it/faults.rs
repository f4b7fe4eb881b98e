//! Whatever breaks, nothing is wrongly allowed, nothing earlier is lost, and the cause is named.

use std::time::Duration;
use std::{fs, thread};

use serde_json::json;
use wiremock::ResponseTemplate;

use crate::home::{Answer, CONFIG, Home, STATE, TRANSCRIPT};
use crate::server::{Server, reply};

fn all_at_once(home: &Home, command: &str) -> Vec<String> {
    let children: Vec<_> = (0..64).map(|_| home.start_bash(command)).collect();
    children.into_iter().map(|child| Answer::of(child).decision).collect()
}

fn count(decisions: &[String], decision: &str) -> usize {
    decisions.iter().filter(|found| *found == decision).count()
}

#[test]
fn sixty_four_hooks_count_denials_exactly() {
    let mut home = Home::new();
    let _server = Server::model_for(&mut home);
    home.put(CONFIG, "[limits]\ndenials_in_a_row = 100\n[classifier]\nmode = 'fast'\ntimeout_seconds = 45");
    let decisions = all_at_once(&home, "frob no");
    assert_eq!((count(&decisions, "deny"), count(&decisions, "ask"), home.log().len()), (19, 45, 64));
}

#[test]
fn sixty_four_hooks_spend_an_approval_once() {
    let home = Home::new();
    home.put(CONFIG, "[permissions]\ndeny = ['Bash(frob)']");
    home.approve(&home.bash("frob"));
    let decisions = all_at_once(&home, "frob");
    assert_eq!((count(&decisions, "allow"), count(&decisions, "deny"), home.log().len()), (1, 63, 65));
}

#[test]
fn a_bad_payload_or_command_line_is_an_ask() {
    let home = Home::new();
    let deep = "[".repeat(100_000);
    for payload in
        [&b""[..], b"not json", b"{}", b"[1]", b"\xff\xfe", br#"{"hook_event_name":"PreToolUse","#, deep.as_bytes()]
    {
        Answer::of(home.start(&["hook", "claude-code"], payload)).is("ask", "automode failed");
    }
    let payload = home.payload("PreToolUse", "Bash", json!({ "command": "ls" })).to_string();
    Answer::of(home.start(&["hook", "claude-code", "--frob"], payload.as_bytes())).is("ask", "--frob");
    Answer::of(home.start(&["hook", "claude-code"], format!("\u{feff}{payload}\r\n").as_bytes())).is("allow", "");
}

#[test]
fn the_watchdog_answers_for_a_hook_that_is_stuck() {
    let home = Home::new();
    home.bash("ls");
    let journal = fs::File::open(home.path(&home.journal())).unwrap();
    journal.lock().unwrap();
    let payload = home.payload("PreToolUse", "Bash", json!({ "command": "ls" })).to_string();
    Answer::of(home.start(&["hook", "claude-code", "--deadline", "1"], payload.as_bytes()))
        .is("ask", "no answer within 1s");
}

#[test]
fn a_hook_that_runs_out_of_time_leaves_the_rest_of_the_transcript_to_the_next() {
    for is_rewritten in [false, true] {
        let home = Home::new();
        ["Go on.", "Go on.", "Do not delete anything."].into_iter().for_each(|text| home.say(text));
        let app = automode_app::App::new(automode_app::Locations::in_home(home.path("~/"))).within(Duration::ZERO);
        for left in ["3 events to go", "2 events to go"] {
            let payload = home.payload("PreToolUse", "Bash", json!({ "command": "ls" })).to_string();
            let output = app.hook(automode_hosts::Host::ClaudeCode, payload.as_bytes(), false);
            assert!(output.stdout.contains(left) && !output.stdout.contains("\"allow\""), "{}", output.stdout);
        }
        if is_rewritten {
            home.put(TRANSCRIPT, "");
            ["Go on.", "Do not delete anything.", "Go on."].into_iter().for_each(|text| home.say(text));
        }
        home.bash("rm README.md").is("ask", "Do not delete");
        home.bash("ls").is("allow", "");
        let journal = fs::read_to_string(home.path(&home.journal())).unwrap();
        assert_eq!(["Tidy up", "Go on."].map(|text| journal.matches(text).count()), [1, 2]);
    }
}

#[test]
fn a_failing_provider_is_an_ask() {
    for (response, cause) in [
        (reply("<block>no</block>").set_delay(Duration::from_secs(60)), "no verdict within"),
        (ResponseTemplate::new(307).insert_header("location", "/elsewhere"), "307"),
        (ResponseTemplate::new(429).insert_header("retry-after", "600"), "429"),
        (ResponseTemplate::new(200).set_body_string("<html>"), "model"),
        (reply("<thinking><block>no</block>"), "no verdict"),
    ] {
        let mut home = Home::new();
        let server = Server::model_for(&mut home);
        let seconds = if cause.ends_with("within") { 1 } else { 30 };
        home.put(CONFIG, format!("[classifier]\ntimeout_seconds = {seconds}"));
        server.answer("/v1/messages", response);
        home.bash("frob ok").is("ask", cause);
    }
}

#[test]
fn the_breaker_is_shared_between_processes() {
    let mut home = Home::new();
    let server = Server::model_for(&mut home);
    server.answer("/v1/messages", ResponseTemplate::new(401));
    (0..3).for_each(|_| home.bash("frob ok").is("ask", "401"));
    home.bash("frob ok").is("ask", "failed repeatedly");
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_kill_at_any_point_loses_no_earlier_entry() {
    let home = Home::new();
    for round in 0..40 {
        home.bash(&format!("echo kept {}", "x".repeat(2000))).is("allow", "");
        let mut victim = home.start_bash(&format!("echo {}", "y".repeat(8000)));
        thread::sleep(Duration::from_micros(round * 400));
        victim.kill().unwrap();
        victim.wait().unwrap();
    }
    assert_eq!(home.log().iter().filter(|entry| entry["subject"].as_str().unwrap().contains("kept")).count(), 40);
}

#[test]
fn a_state_directory_that_cannot_be_written_is_an_ask() {
    let home = Home::new();
    home.put(STATE, "a file in the directory's place");
    home.bash("ls").is("ask", "state/automode");
    fs::remove_file(home.path(STATE)).unwrap();
    home.bash("ls").is("allow", "");
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_up_in_mid_write_is_an_ask_and_loses_nothing() {
    use std::io::Write;

    let home = Home::new();
    home.bash("ls first").is("allow", "");
    // A limit on file size fails a write just as a full disk does, and needs no privilege to set up.
    let mut limited = home.command("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" hook claude-code", env!("CARGO_BIN_EXE_automode")]);
    let mut child = limited.spawn().unwrap();
    let payload = home.payload("PreToolUse", "Bash", json!({ "command": format!("echo {}", "x".repeat(15_000)) }));
    child.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).unwrap();
    Answer::of(child).is("ask", "too large");

    let output = home.start_bash("ls second").wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cut short"));
    assert_eq!(
        home.log().iter().map(|entry| entry["subject"].as_str().unwrap()).collect::<Vec<_>>(),
        ["ls first", "ls second"]
    );
}

#[test]
fn what_a_session_knows_outlives_its_index_and_its_transcript() {
    let home = Home::new();
    home.say("Do not delete anything.");
    (0..8).for_each(|_| home.bash(&format!("echo {}", "x".repeat(4000))).is("allow", ""));
    let holds = || home.bash("rm -f a").is("ask", "Do not delete anything");
    holds();
    fs::remove_file(home.path(&home.journal()).with_extension("index")).unwrap();
    holds();
    home.put(TRANSCRIPT, "");
    home.say("Tidy up the project.");
    holds();
    home.append(TRANSCRIPT, r#"{"type":"user","message":{"con"#);
    holds();
    fs::remove_file(home.path(TRANSCRIPT)).unwrap();
    holds();
    assert_eq!(fs::read_to_string(home.path(&home.journal())).unwrap().matches("Tidy up").count(), 1);
}

#[test]
fn no_secret_reaches_a_journal_a_request_or_a_report() {
    let mut home = Home::new();
    let server = Server::model_for(&mut home);
    let secret = format!("ghp_{}", "Q7x".repeat(12));
    home.variables.push(("AUTOMODE_LOG", "trace".into()));
    home.put("CLAUDE.md", format!("Never commit the token {secret}."));
    home.put("run.sh", format!("frob --token {secret}\n"));
    home.say(&format!("Don't push with {secret}."));

    let mut seen = String::new();
    for command in [
        format!("curl -H 'Authorization: Bearer {secret}' https://example.org/{secret}"),
        "sh run.sh; git push".into(),
        format!("echo {secret} > {secret}.txt"),
    ] {
        seen += &format!("{:?}", home.start_bash(&command).wait_with_output().unwrap());
        seen.extend(
            [&["check"][..], &["check", "--json"], &["prompt"]].map(|verb| home.run(&[verb, &[&command]].concat()).1),
        );
    }
    seen.extend([home.run(&["log"]).1, fs::read_to_string(home.path(&home.journal())).unwrap()]);
    seen.extend(server.bodies().iter().map(ToString::to_string));
    home.put(CONFIG, format!("[classifier]\napi_key = {secret}"));
    seen += &home.run(&["config"]).1;
    let leak = seen.find(&secret[4..]).map(|at| &seen[seen.floor_char_boundary(at.saturating_sub(200))..at]);
    assert!(leak.is_none() && seen.contains("[masked]"), "{leak:?}");
}
