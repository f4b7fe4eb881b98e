//! The whole hook process, from its start to its end.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use automode_app::trial::read_lines;
use automode_app::{App, Locations};
use automode_core::Action;
use automode_hosts::Host;
use serde_json::{Value, json};

use super::EVERYDAY;
use super::stage::{Stage, compare, quantile, race};
use crate::sessions::Recorded;

const ALLOW: &str = r#""permissionDecision":"allow""#;

pub(super) fn start(binary: &Path) -> Result<()> {
    let stage = Stage::new(binary)?;
    let read = Action::new("Read", json!({ "file_path": stage.project.join("src/main.rs") }));
    stage.say("s", "Look at the code.")?;
    let ours = || stage.time(stage.hook(), &stage.payload("s", &read), ALLOW);
    compare("tier 1 call", race(1000, ours, || stage.time(stage.command("/bin/true"), &Value::Null, ""))?, "/bin/true");
    Ok(())
}

pub(super) fn recorded(binary: &Path, sessions: &Path, rippy: &Path) -> Result<()> {
    let (mut ours, mut peers) = (Vec::new(), Vec::new());
    for (_, session) in read_lines::<Recorded>(sessions)? {
        let (scratch, calls) = session.shell_calls()?;
        let stage = Stage::on(scratch, binary);
        stage.say("s", "Carry on with the work.")?;
        for call in calls {
            let payload = stage.payload("s", &call);
            let mut peer = stage.command(rippy);
            peer.args(["--mode", "claude"]);
            ours.push(stage.time(stage.hook(), &payload, "")?);
            peers.push(stage.run(peer, &payload)?.0);
            stage.finish(&payload, 500)?;
        }
    }
    for (name, share) in [("median", 0.5), ("p99", 0.99)] {
        compare(
            &format!("{} recorded shell calls, {name}", ours.len()),
            (quantile(&ours, share), quantile(&peers, share)),
            "rippy",
        );
    }
    Ok(())
}

/// Plays `calls` calls through the hook's own code: reads, commands, and edits spread over a file for every 25 calls.
pub(super) fn grow(stage: &Stage, session: &str, calls: usize) -> Result<()> {
    let mut locations = Locations::in_home(&stage.home);
    locations.variables.insert("CLAUDE_CODE_SESSION_ATTENDED".into(), "1".into());
    let app = App::new(locations);
    for number in 0..calls {
        if number % 20 == 0 {
            stage.say(session, &format!("Now look into part {number}, and fix what you find."))?;
        }
        let (file, content) =
            (format!("src/{session}/part_{}.rs", number / 25), format!("pub const N: usize = {number};\n"));
        let action = match number % 5 {
            0 => Action::new("Write", json!({ "file_path": stage.project.join(&file), "content": content })),
            1 | 2 => Action::new("Read", json!({ "file_path": stage.project.join(&file) })),
            _ => Action::bash(EVERYDAY[number % EVERYDAY.len()]),
        };
        let payload = stage.payload(session, &action);
        app.hook(Host::ClaudeCode, payload.to_string().as_bytes(), false);
        if action.tool == "Write" {
            stage.scratch.put(&file, &content)?;
        }
        stage.finish(&payload, 4700)?;
    }
    Ok(())
}

pub(super) fn long_session(binary: &Path) -> Result<()> {
    let stage = Stage::new(binary)?;
    grow(&stage, "long", 10_000)?;
    let megabytes = stage.transcript("long").metadata()?.len() / 1_000_000;
    let call = |session: &str, number: usize| {
        let payload = stage.payload(session, &Action::bash(EVERYDAY[number % EVERYDAY.len()]));
        let time = stage.time(stage.hook(), &payload, ALLOW);
        stage.finish(&payload, 500).and(time)
    };
    let (mut late, mut early) = (0.., 0..);
    let new_session = || {
        let number = early.next().unwrap_or_default();
        let session = format!("new-{number}");
        stage.say(&session, "Begin.")?;
        call(&session, 0).and_then(|_| call(&session, number))
    };
    let times = race(600, || call("long", late.next().unwrap_or_default()), new_session)?;
    compare(&format!("after 10,000 calls and {megabytes} MB of transcript"), times, "a new session's second call");
    Ok(())
}

pub(super) fn large_repository(binary: &Path) -> Result<()> {
    let stage = Stage::new(binary)?;
    for number in 0..100_000 {
        let directory = stage.project.join(format!("tree/{}/{}", number / 10_000, number / 100 % 100));
        fs::create_dir_all(&directory)?;
        fs::write(directory.join(format!("file-{number}.txt")), "text\n")?;
    }
    let git = |arguments: &[&str]| {
        let mut git = stage.command("git");
        git.args(["-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0"]).args(arguments);
        stage.time(git, &Value::Null, "")
    };
    // Git distrusts the times of files that are as new as its index.
    thread::sleep(Duration::from_secs(2));
    git(&["add", "--all"])?;
    git(&["commit", "--quiet", "--message", "Add a tree"])?;
    for (command, path) in [
        ("rm tree/3/7/file-30700.txt", "tree/3/7/file-30700.txt"),
        ("rm -r tree/3", "tree/3"),
        ("git reset --hard", "."),
    ] {
        let ours = || stage.time(stage.hook(), &stage.payload("s", &Action::bash(command)), ALLOW);
        let times = race(15, ours, || git(&["status", "--porcelain", "--", path]))?;
        compare(&format!("`{command}` among 100,000 files"), times, &format!("`git status {path}`"));
    }
    Ok(())
}

/// The system maps a file in the pieces in which it has cached it, and those are larger for one that was just written.
pub(super) fn memory(binary: &Path) -> Result<()> {
    let directory = tempfile::tempdir()?;
    let copy = directory.path().join("automode");
    fs::copy(binary, &copy)?;
    println!("peak memory of a new copy of the program: {}", peak_memory(&copy)?);
    File::open(&copy)?.sync_all()?;
    let mut uncache = Command::new("dd");
    uncache.arg(format!("if={}", copy.display())).args(["iflag=nocache", "count=0", "status=none"]);
    ensure!(uncache.status()?.success(), "dd cannot drop the program from the cache");
    println!("peak memory once it is read from the disk: {}", peak_memory(&copy)?);
    Ok(())
}

fn peak_memory(binary: &Path) -> Result<String> {
    let stage = Stage::new(binary)?;
    stage.say("s", "Carry on.")?;
    let report = stage.home.join("memory.txt").display().to_string();
    let peak = |command: &str| -> Result<f64> {
        let timed = stage.under(&["/usr/bin/time", "--format=%M", "--output", &report], &["hook", "claude-code"]);
        stage.time(timed, &stage.payload("s", &Action::bash(command)), ALLOW)?;
        Ok(fs::read_to_string(&report)?.trim().parse::<f64>()? * 1024.0 / 1e6)
    };
    let mut everyday = EVERYDAY.iter().map(|command| peak(command)).collect::<Result<Vec<_>>>()?;
    everyday.sort_by(f64::total_cmp);
    let (median, most) = (everyday[everyday.len() / 2], everyday[everyday.len() - 1]);
    let (git, python) =
        (peak("git reset --hard")?, peak("python3 -c 'import json; print(json.load(open(\"package.json\")))'")?);
    Ok(format!("everyday commands {median:.1} MB, at most {most:.1}; git reset {git:.1}; Python {python:.1}"))
}

pub(super) fn classifier(binary: &Path) -> Result<()> {
    let stage = Stage::new(binary)?;
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    thread::spawn(move || listener.incoming().flatten().try_for_each(allow_at_once));
    for calls in [20, 200, 2000] {
        let session = format!("s{calls}");
        grow(&stage, &session, calls)?;
        let call = |provider: &str, expected: &str| {
            let mut hook = stage.hook();
            hook.env("AUTOMODE_PROVIDER", provider).env("AUTOMODE_BASE_URL", &url);
            stage.time(hook, &stage.payload(&session, &Action::bash("frobnicate")), expected)
        };
        let (asking, alone) = race(50, || call("anthropic", ALLOW), || call("none", ""))?;
        println!(
            "a model that answers at once, after {calls} calls: {asking:.2} ms, {:.2} more than none",
            asking - alone
        );
    }
    Ok(())
}

fn allow_at_once(mut stream: TcpStream) -> Result<()> {
    let mut reader = BufReader::new(&stream);
    let headers = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = headers.filter_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok()).last();
    reader.read_exact(&mut vec![0; length.unwrap_or_default()])?;
    let body =
        json!({ "content": [{ "type": "text", "text": "<block>no</block>" }], "stop_reason": "end_turn" }).to_string();
    Ok(stream.write_all(format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes())?)
}

/// Ordinary text of about this many bytes: the project's own manual.
pub(super) fn prose(bytes: usize) -> String {
    let pages = concat!(
        include_str!("../../../ARCHITECTURE.md"),
        include_str!("../../../docs/commands.md"),
        include_str!("../../../docs/library.md")
    );
    pages.chars().cycle().take(bytes).collect()
}

pub(super) fn after(mut payload: Value, output: &str) -> Value {
    payload["hook_event_name"] = "PostToolUse".into();
    payload["tool_response"] = json!({ "stdout": output, "stderr": "" });
    payload
}

pub(super) fn after_tool(binary: &Path) -> Result<()> {
    let stage = Stage::new(binary)?;
    stage.say("s", "Read the manual.")?;
    let (mut befores, mut afters, output) = (Vec::new(), Vec::new(), prose(10_000));
    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(2) {
        let payload = stage.payload("s", &Action::bash("cat docs/manual.md"));
        befores.push(stage.time(stage.hook(), &payload, ALLOW)?);
        afters.push(stage.time(stage.hook(), &after(payload, &output), "")?);
    }
    compare("after-tool call on 10 KB", (quantile(&afters, 0.5), quantile(&befores, 0.5)), "the before-tool call");
    Ok(())
}
