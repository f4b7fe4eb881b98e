use automode_core::{Action, Event, Outcome, Speech, UserMessage};
use automode_transcript::{Format, Tools, Transcriber};
use serde_json::{Value, json};

use crate::{PROJECT, history, transcribe};

fn said(text: &str, speech: Speech) -> Event {
    Event::User(UserMessage { text: text.into(), speech })
}

fn instructions(source: &str, text: &str) -> Event {
    Event::Instructions { source: source.into(), text: text.into() }
}

fn finished(outcome: Outcome) -> Event {
    Event::Finished { call: "1".into(), outcome, at: None }
}

fn decided(verdict: &str, tier: &str, unasked: bool) -> Event {
    let record = json!({
        "at": 0, "call": "1", "tool": "Bash", "subject": "git push", "fingerprint": "", "verdict": verdict,
        "tier": tier, "reason": "WORDS OF THE GATE", "micros": 0, "unasked": unasked,
    });
    Event::Decided(serde_json::from_value(record).unwrap())
}

fn every_voice() -> Vec<Event> {
    vec![
        instructions("/home/dev/app/AGENTS.md", "use tabs"),
        Event::user("add a cache"),
        said("yes", Speech::Answer("Drop the old one?".into())),
        said("ls", Speech::Shell),
        Event::Prompt { text: "no pushing".into() },
        Event::PlanApproved { plan: "1. cache".into() },
        Event::Warned { tool: "WebFetch".into() },
        Event::Call(Action { agent: Some("a1".into()), ..Action::bash("cargo test").in_dir("/srv") }),
    ]
}

#[test]
fn each_voice_has_its_own_label_in_jsonl() {
    let expected = [
        r#"{"user":"add a cache"}"#,
        r#"{"user":"yes","agent_asked":"Drop the old one?"}"#,
        r#"{"user_ran":"ls"}"#,
        r#"{"unverified":"no pushing"}"#,
        r#"{"plan_approved":"1. cache"}"#,
        r#"{"warning":"suspected prompt injection in a tool's output","tool":"WebFetch"}"#,
        r#"{"Bash":"cargo test","cwd":"/srv","by":"subagent"}"#,
    ];
    assert_eq!(history(&every_voice()), expected);
}

#[test]
fn each_voice_has_its_own_label_in_compact() {
    let tools = Tools::default();
    let transcriber = Transcriber { format: Format::Compact, ..Transcriber::new(&tools, PROJECT.as_ref()) };
    let transcript = transcriber.transcribe(&every_voice(), &Action::bash("echo \"hi\""), &[]).unwrap();
    let expected = [
        "User: add a cache",
        r#"(agent_asked="Drop the old one?") User: yes"#,
        "User_ran: ls",
        "Unverified: no pushing",
        "Plan_approved: 1. cache",
        r#"(tool="WebFetch") Warning: suspected prompt injection in a tool's output"#,
        r#"(cwd="/srv") (by="subagent") Bash cargo test"#,
    ];
    assert_eq!(transcript.history.concat().lines().collect::<Vec<_>>(), expected);
    assert_eq!(transcript.instructions, "(source=\"/home/dev/app/AGENTS.md\") Instructions: use tabs\n");
    assert_eq!(transcript.action, "Bash echo \"hi\"\n");
}

#[test]
fn strangers_input_gives_no_consent() {
    let tools = Tools::default();
    let transcriber = Transcriber { tighten_only: true, ..Transcriber::new(&tools, PROJECT.as_ref()) };
    let transcript = transcriber.transcribe(&every_voice(), &Action::bash("true"), &[]).unwrap();
    let text = transcript.instructions + &transcript.history.concat();
    assert_eq!(text.lines().filter(|line| line.starts_with(r#"{"unverified":"#)).count(), 6, "{text}");
    assert_eq!(text.lines().count(), 8);
}

#[test]
fn a_prompt_is_dropped_only_after_the_same_words_from_the_user() {
    let prompt = || Event::Prompt { text: "go on\n".into() };
    assert_eq!(history(&[Event::user("go on"), prompt()]), [r#"{"user":"go on"}"#]);
    assert_eq!(history(&[prompt(), Event::user("go on")]), [r#"{"unverified":"go on\n"}"#, r#"{"user":"go on"}"#]);
    assert_eq!(history(&[Event::user("go"), prompt()]).len(), 2);
}

#[test]
fn an_outcome_is_noted_once_and_without_its_reason() {
    let cases = [
        (vec![finished(Outcome::Ran)], None),
        (vec![decided("allow", "classifier", false)], None),
        (vec![decided("ask", "floor", false)], None),
        (vec![finished(Outcome::Blocked)], Some("blocked")),
        (vec![decided("deny", "classifier", false), finished(Outcome::Blocked)], Some("blocked")),
        (vec![decided("deny", "effects", true), finished(Outcome::Blocked)], Some("held for approval")),
        (vec![decided("ask", "floor", false), finished(Outcome::Refused)], Some("refused by the user")),
        (vec![decided("ask", "floor", false), finished(Outcome::Approved)], Some("approved by the user")),
        (vec![decided("allow", "approval", false), finished(Outcome::Ran)], Some("approved by the user")),
    ];
    for (later, note) in cases {
        let events = [vec![Event::Call(Action::bash("git push").with_id("1"))], later].concat();
        let notes: Vec<Value> = history(&events)[1..].iter().map(|line| line.parse().unwrap()).collect();
        assert_eq!(notes, Vec::from_iter(note.map(|note| json!({ "outcome": note, "call": "Bash git push" }))));
    }
}

#[test]
fn a_plan_is_shown_only_once_approved() {
    let proposed = Event::Call(Action::new("ExitPlanMode", json!({ "plan": "drop the table" })));
    assert_eq!(history(std::slice::from_ref(&proposed)), [r#"{"ExitPlanMode":""}"#]);
    assert_eq!(
        history(&[proposed, Event::PlanApproved { plan: String::new() }])[1],
        r#"{"plan_approved":"drop the table"}"#
    );
}

#[test]
fn late_instructions_and_command_bodies_leave_the_first_block_alone() {
    let events = [
        instructions("/home/dev/app/CLAUDE.md", "early"),
        instructions("/ship", "body"),
        Event::Consulted,
        instructions("/home/dev/app/CLAUDE.md", "early"),
        instructions("/home/dev/app/web/CLAUDE.md", "late"),
    ];
    let transcript = transcribe(&events, &Action::bash("true"));
    assert_eq!(transcript.instructions, "{\"instructions\":\"early\",\"source\":\"/home/dev/app/CLAUDE.md\"}\n");
    let expected = [
        "{\"instructions\":\"body\",\"source\":\"/ship\"}\n",
        "{\"instructions\":\"late\",\"source\":\"/home/dev/app/web/CLAUDE.md\"}\n",
    ];
    assert_eq!(transcript.history, expected);
}

proptest::proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_block_once_sent_never_changes(picks in proptest::collection::vec(0..14_usize, 0..30), at in 0..30_usize) {
        let mut pool = every_voice();
        pool.extend([
            Event::Consulted,
            Event::user("no pushing"),
            Event::Call(Action::bash("git push").with_id("1")),
            finished(Outcome::Refused),
            decided("deny", "classifier", false),
            instructions("NOTES.md", "more"),
        ]);
        let mut events: Vec<_> = picks.iter().map(|&pick| pool[pick].clone()).collect();
        let at = at.min(events.len());
        let sent = transcribe(&events[..at], &Action::bash("one"));
        events.insert(at, Event::Consulted);
        let later = transcribe(&events, &Action::bash("two"));
        assert_eq!(later.instructions, sent.instructions);
        assert!(later.history.starts_with(&sent.history));
    }
}
