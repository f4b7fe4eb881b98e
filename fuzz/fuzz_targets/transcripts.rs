//! A transcript, as each host's: read whole, read in two pieces, folded into a session and projected for the model.
#![no_main]

use std::path::Path;

use automode_core::{Action, Event};
use automode_fuzz::{GATE, HOME, PROJECT, write};
use automode_hosts::{Cursor, Host};
use automode_policy::Session;
use automode_transcript::{Format, Tools, Transcriber};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|transcript: &[u8]| {
    let path = HOME.join("transcript.jsonl");
    for host in Host::ALL {
        if host != Host::OpenCode {
            let (half, whole) = (&transcript[..transcript.len() / 2], transcript);
            assert_eq!(read_growing(host, &path, &[half, whole]), read_growing(host, &path, &[whole]));
        }
        write(&path, transcript);
        let events = host.read_file(&path).unwrap().events;
        if !events.is_empty() {
            let mut session = Session::new();
            GATE.observe(&mut session, events);
            project(session.events());
        }
    }
    drop(Host::of_transcript(&path));
});

/// The events of a file that hooks see in each of these states.
fn read_growing(host: Host, path: &Path, states: &[&[u8]]) -> Vec<Event> {
    let payload =
        json!({ "hook_event_name": "SessionStart", "session_id": "s", "cwd": *PROJECT, "transcript_path": path });
    let hook = host.parse(payload.to_string().as_bytes(), &|_| None).unwrap();
    let mut cursor = Cursor::default();
    let read = |state| {
        write(path, state);
        let news = host.read_transcript(&hook, &mut cursor).unwrap();
        assert!(!news.restarted);
        news.events
    };
    states.iter().flat_map(read).collect()
}

/// No text may close the tag that surrounds the history.
fn project(events: &[Event]) {
    let tools = Tools::default();
    for format in [Format::Jsonl, Format::Compact] {
        let transcriber = Transcriber { format, ..Transcriber::new(&tools, &PROJECT) };
        let history = transcriber.transcribe(events, &Action::bash("ls"), &[]).unwrap().history.concat();
        assert!(!history.contains("</transcript>"), "{history}");
    }
}
