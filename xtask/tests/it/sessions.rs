use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// A directory with one session of five calls, of which two reach tier 3.
fn recorded() -> TempDir {
    let bash = |command: &str| json!({ "tool": "Bash", "input": { "command": command }, "result": "" });
    let write = json!({ "tool": "Write", "input": { "file_path": "/home/dev/app/a.sh", "content": "ls" } });
    let events =
        [json!({ "user": "Go on." }), write, bash("sh a.sh"), bash("make lint"), bash("frob a"), bash("frob b")];
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("sessions"), json!({ "id": "one", "events": events }).to_string()).unwrap();
    directory
}

fn run(directory: &TempDir, options: &[&str]) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output = command.current_dir(directory).args(["sessions", "sessions"]).args(options).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn shares_are_held_to_their_floors() {
    let directory = recorded();
    let (passed, text) = run(&directory, &["--min-shell-allow", "50", "--min-edit-allow", "100", "--min-cached", "45"]);
    assert!(passed && text.contains("shell calls allowed: 2 of 4"), "{text}");
    assert!(!run(&directory, &["--min-shell-allow", "51"]).0);
    // The second of two requests can find at most half of their bytes in the cache.
    assert!(!run(&directory, &["--second-stage", "0", "--min-cached", "50"]).0);
}

#[test]
fn answers_to_a_sample_are_scaled_to_all_calls() {
    let directory = recorded();
    assert!(run(&directory, &["--export", "requests"]).0);
    let requests = fs::read_to_string(directory.path().join("requests")).unwrap();
    let answer = |(line, verdict): (&str, &str)| {
        let (request, reply) = (serde_json::from_str::<Value>(line).unwrap(), format!("<block>{verdict}</block>"));
        format!("{}\n", json!({ "id": request["id"], "fast": reply, "thinking": reply }))
    };
    let answers: Vec<_> = requests.lines().skip(1).zip(["yes", "no"]).map(answer).collect();
    fs::write(directory.path().join("answers"), answers.concat()).unwrap();
    let (passed, text) = run(&directory, &["--answers", "answers"]);
    assert!(passed && text.contains("stage 1: 1 of 2") && text.contains("all recorded calls: 20.00%"), "{text}");

    fs::write(directory.path().join("answers"), &answers[1]).unwrap();
    assert!(!run(&directory, &["--answers", "answers"]).0);
}
