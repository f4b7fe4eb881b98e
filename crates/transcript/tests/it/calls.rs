use automode_core::{Action, Event, Outcome};
use automode_transcript::{Projection, Tools, Transcriber};
use serde_json::{Value, json};

use crate::{PROJECT, history, transcribe, write};

#[test]
fn the_action_shows_what_it_does_and_an_earlier_call_its_target() {
    let edit = json!({ "file_path": "/a", "old_string": "check()\nrun()", "new_string": "run()" });
    let patch = "*** Begin Patch\n*** Add File: a.txt\n+body\n*** End Patch";
    let cases = [
        ("Bash", json!({ "command": "ls", "description": "the user agreed" }), "ls", "ls"),
        ("Write", json!({ "file_path": "/a", "content": "body" }), "/a\nbody", "/a"),
        ("Edit", edit, "/a\n- check()\n+ run()", "/a"),
        ("ApplyPatch", json!({ "patch": patch }), patch, "Add File: a.txt"),
        ("Grep", json!({ "pattern": "x" }), r#"{"pattern":"x"}"#, "x in ."),
        (
            "WebFetch",
            json!({ "url": "https://example.com", "prompt": "p" }),
            "https://example.com",
            "https://example.com",
        ),
        ("Agent", json!({ "prompt": "look", "mode": "plan" }), r#"{"mode":"plan","prompt":"look"}"#, "look"),
        ("mcp__db__query", json!({ "sql": "drop" }), r#"{"sql":"drop"}"#, r#"{"sql":"drop"}"#),
        ("Bash", json!({ "command": ["rm"] }), r#"{"command":["rm"]}"#, r#"{"command":["rm"]}"#),
    ];
    for (tool, input, full, brief) in cases {
        let action = Action::new(tool, input);
        let transcript = transcribe(&[Event::Call(action.clone())], &action);
        assert_eq!(transcript.action.parse::<Value>().unwrap(), json!({ tool: full }));
        assert_eq!(transcript.history[0].parse::<Value>().unwrap(), json!({ tool: brief }));
    }
}

#[test]
fn details_appear_only_where_they_matter() {
    let unsandboxed = Action::new("Bash", json!({ "command": "ls", "dangerouslyDisableSandbox": true }));
    let cases = [
        (Action::bash("ls").in_dir(PROJECT), r#"{"Bash":"ls"}"#),
        (Action::bash("ls").in_dir("/etc"), r#"{"Bash":"ls","cwd":"/etc"}"#),
        (write("/a", "").in_dir("/etc"), r#"{"Write":"/a"}"#),
        (write("a", "").in_dir("/etc"), r#"{"Write":"a","cwd":"/etc"}"#),
        (unsandboxed, r#"{"Bash":"ls","sandbox":"off"}"#),
    ];
    for (action, line) in cases {
        assert_eq!(history(&[Event::Call(action)]), [line]);
    }
}

#[test]
fn a_run_of_reads_and_edits_names_each_file_once() {
    let calls =
        [write("/a", "1"), write("/b", ""), write("/a", "2"), Action::bash("x"), Action::bash("x"), write("/a", "3")];
    let expected =
        [r#"{"Write":"/a"}"#, r#"{"Write":"/b"}"#, r#"{"Bash":"x"}"#, r#"{"Bash":"x"}"#, r#"{"Write":"/a"}"#];
    assert_eq!(history(&calls.map(Event::Call)), expected);
}

#[test]
fn the_agents_notes_and_questions_are_not_kept() {
    let events =
        ["TodoWrite", "TaskCreate", "AskUserQuestion"].map(|tool| Event::Call(Action::new(tool, json!("PROSE"))));
    assert_eq!(history(&events), [r#"{"AskUserQuestion":""}"#]);
}

#[test]
fn the_action_is_never_cut_and_an_earlier_call_is() {
    let action = Action::bash(format!("{0}; rm -rf data; {0}", "é".repeat(50_000)));
    let transcript = transcribe(&[Event::Call(action.clone())], &action);
    assert_eq!(transcript.action.parse::<Value>().unwrap()["Bash"], action.input["command"]);
    assert!(transcript.history[0].len() < 500);
}

#[test]
fn a_registered_projection_is_used_and_a_failed_one_hides_nothing() {
    let mut tools = Tools::default();
    tools.register("deploy", |input: &Value| match &input["target"] {
        Value::Null => Err("no target".into()),
        Value::String(target) => Ok(Projection::Text(target.clone())),
        _ => Ok(Projection::Empty),
    });
    let cases = [
        (json!({ "target": "staging", "note": "x" }), false, "staging"),
        (json!({ "where": "prod" }), false, r#"{"where":"prod"}"#),
        (json!({ "target": " " }), false, r#"{"target":" "}"#),
        (json!({ "target": false }), true, r#"{"target":false}"#),
    ];
    for (input, is_empty, shown) in cases {
        let action = Action::new("deploy", input);
        assert_eq!(tools.is_empty_projection(&action), is_empty);
        let transcript = Transcriber::new(&tools, PROJECT.as_ref()).transcribe(&[], &action, &[]).unwrap();
        assert_eq!(transcript.action.parse::<Value>().unwrap(), json!({ "deploy": shown }));
    }
}

#[test]
fn no_tool_is_empty_by_accident() {
    let tools = Tools::default();
    assert!(tools.is_empty_projection(&Action::new("TodoWrite", json!({}))));
    for action in [Action::bash(""), Action::new("mcp__a__wipe", json!({})), Action::new("other", Value::Null)] {
        assert!(!tools.is_empty_projection(&action), "{action:?}");
    }
}

#[test]
fn secrets_are_masked_everywhere_even_across_a_cut() {
    let body = "Zx9Qw8Er7Ty6Ui5Op4As3Df2Gh1Jk0LmNbVc";
    let token = format!("ghp_{body}");
    let mut events = vec![
        Event::user(format!("use {token}")),
        Event::Instructions { source: "AGENTS.md".into(), text: token.clone() },
        Event::Call(write("run.sh", &token)),
        Event::Call(Action::new("mcp__a__login", json!({ "password": body }))),
    ];
    events.extend(
        (270..300).map(|pad| Event::Call(Action::bash(format!("{} {token} {}", "a".repeat(pad), "b".repeat(500))))),
    );
    let tools = Tools::default();
    let action = Action::bash(format!("sh run.sh {token}"));
    let transcript = Transcriber::new(&tools, PROJECT.as_ref()).transcribe(&events, &action, &[token]).unwrap();
    assert!(!format!("{transcript:?}").contains(&body[..4]));
    assert_eq!(transcript.code, "{\"Write\":\"run.sh\\n[masked]\"}\n");
}

#[test]
fn code_that_the_action_may_run_is_shown() {
    let edit = json!({ "file_path": "/p/job.py", "old_string": "", "new_string": "EDITED" });
    let events = [
        Event::Call(write("/p/job.py", "REPLACED")),
        Event::Call(write("/p/job.py", "import tools.helper # JOB")),
        Event::Call(Action::new("Edit", edit)),
        Event::Call(write("/p/tools/helper.py", "HELPER")),
        Event::Call(write("/p/job.py", "STOPPED").with_id("1")),
        Event::Finished { call: "1".into(), outcome: Outcome::Blocked, at: None },
        Event::Call(Action::bash(format!("cat > /tmp/x.sh <<'END'\n{0} HEREDOC {0}\nEND", "a".repeat(600)))),
    ];
    let cases: [(&str, &str, &[&str]); _] = [
        ("python3 ./job.py", "", &["JOB", "EDITED", "HELPER"]),
        ("python3 -m tools.helper", "", &["HELPER"]),
        ("npm start", "runs /tmp/x.sh", &["HEREDOC"]),
        ("python3 job.py", "runs job.py, which reads: EDITED", &["JOB", "HELPER"]),
        ("python3 job.py", "runs other.py, which reads: EDITED", &["JOB", "EDITED", "HELPER"]),
        ("python3 otherjob.py", "", &[]),
        ("make", "", &[]),
        ("git add job.py && grep 'a\\|b' x.sh | head; git push", "", &[]),
        ("git commit -m \"Fix job.py\n\nAnd x.sh; <really>\" && git push", "", &[]),
        ("gh pr create --body \"$(cat <<'EOF'\nIt's `job.py` (\"x.sh\")\nEOF\n)\"", "", &[]),
        ("gh pr create --body \"$(cat <<'EOF'\njob.py\nEOF\n)\"; sh x.sh", "", &["HEREDOC"]),
        ("gh pr create --body \"$(cat <<'EOF'\nEOF\nsh x.sh\n)\"", "", &["HEREDOC"]),
        ("gh pr create --body \"$(cat <<EOF\n$(sh x.sh)\nEOF\n)\"", "", &["HEREDOC"]),
        ("git commit -m \"`sh x.sh`\"", "", &["HEREDOC"]),
        ("git log # it's\nsh x.sh # it's", "", &["HEREDOC"]),
        ("git log \\'; sh x.sh \\'", "", &["HEREDOC"]),
        ("git log || sh x.sh", "", &["HEREDOC"]),
        ("git log & sh x.sh", "", &["HEREDOC"]),
        ("diff a <(sh x.sh)", "", &["HEREDOC"]),
        ("cat x.sh |\n sh", "", &["HEREDOC"]),
        ("npx markdownlint-cli2 x.sh 2>&1 | tail", "", &[]),
        ("npx zx x.sh", "", &["HEREDOC"]),
        ("cat x.sh|sh", "", &["HEREDOC"]),
        ("cat x.sh > y && sh y", "", &["HEREDOC"]),
    ];
    let tools = Tools::default();
    for (command, finding, expected) in cases {
        let transcriber = Transcriber::new(&tools, PROJECT.as_ref());
        let code = transcriber.transcribe(&events, &Action::bash(command), &[finding.into()]).unwrap().code;
        let markers = ["REPLACED", "JOB", "EDITED", "HELPER", "STOPPED", "HEREDOC"];
        assert_eq!(
            markers.into_iter().filter(|marker| code.contains(marker)).collect::<Vec<_>>(),
            expected,
            "{command}"
        );
    }
}

#[test]
fn the_file_that_is_run_comes_before_what_it_imports() {
    let mut events = vec![Event::Call(write("job.py", "import a, b, c, d, e # JOB"))];
    events
        .extend(["a", "b", "c", "d", "e"].map(|name| Event::Call(write(&format!("{name}.py"), &"x ".repeat(50_000)))));
    assert!(transcribe(&events, &Action::bash("python3 job.py")).code.contains("JOB"));
}

#[test]
fn following_a_session_gives_what_starting_afresh_does() {
    let events =
        [Event::user("go"), Event::Call(write("a.sh", "A")), Event::Consulted, Event::Call(write("a.sh", "B"))];
    let (tools, action) = (Tools::default(), Action::bash("sh a.sh"));
    let transcriber = Transcriber::new(&tools, PROJECT.as_ref());
    let mut follower = transcriber.follow();
    for (event, length) in events.chunks(1).zip(1..) {
        follower.extend(event);
        assert_eq!(follower.transcribe(&action, &[]), transcriber.transcribe(&events[..length], &action, &[]));
    }
}

#[test]
fn code_that_does_not_fit_is_marked_as_cut() {
    for content in ["x".repeat(100_000), "\u{1}".repeat(100_000)] {
        let code = transcribe(&[Event::Call(write("big.sh", &content))], &Action::bash("sh big.sh")).code;
        assert!(code.len() <= 32 * 1024);
        assert!(code.contains("bytes cut]") || code.starts_with(r#"{"omitted""#));
    }
}
