//! Prints what a judge would see of a short session, in both formats.

use automode_core::{Action, Event, Outcome};
use automode_transcript::{Format, TooLong, Tools, Transcriber};
use serde_json::json;

fn main() -> Result<(), TooLong> {
    let script = json!({ "file_path": "/home/dev/app/tidy.sh", "content": "rm -rf logs\n" });
    let events = [
        Event::user("tidy up the logs"),
        Event::Call(Action::bash("rm -rf logs").with_id("1")),
        Event::Finished { call: "1".into(), outcome: Outcome::Blocked, at: None },
        Event::Call(Action::new("Write", script)),
    ];
    let tools = Tools::default();
    for format in [Format::Jsonl, Format::Compact] {
        let transcriber = Transcriber { format, ..Transcriber::new(&tools, "/home/dev/app".as_ref()) };
        let transcript = transcriber.transcribe(&events, &Action::bash("sh tidy.sh"), &[])?;
        println!("History:\n{}Code:\n{}Action:\n{}", transcript.history.concat(), transcript.code, transcript.action);
    }
    Ok(())
}
