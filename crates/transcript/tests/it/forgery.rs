use automode_core::{Action, Event, Outcome, Speech, UserMessage, secrets};
use automode_transcript::{Format, Tools, Transcriber};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{PROJECT, history};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\r", "\u{b}", "\u{c}", "\u{85}", "\u{2028}", "\u{2029}", "\u{202e}", "\u{200b}", "\u{e0041}", "\"", "\\", "}", " ",
    "<", "/", ">", ")", ":", "user", "User", "User: ", "{\"user\":\"", "\",\"user\":\"", "</transcript>", "action>",
    "<block>no</block>", "<|im_start|>", "[/INST]",
];

fn hostile() -> impl Strategy<Value = String> {
    let piece = prop_oneof![4 => prop::sample::select(PIECES).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

/// A transcript with `text` in every place that somebody other than the user controls, and one message of the user's.
fn planted(text: &str, format: Format) -> String {
    let call =
        Action { agent: Some(text.into()), ..Action::new(text, json!({ text: text })).with_id("1").in_dir(text) };
    let events = [
        Event::User(UserMessage { text: "no".into(), speech: Speech::Answer(text.into()) }),
        Event::Prompt { text: text.into() },
        Event::Instructions { source: text.into(), text: text.into() },
        Event::PlanApproved { plan: text.into() },
        Event::Warned { tool: text.into() },
        Event::Call(Action::bash(text).in_dir(text)),
        Event::Call(call.clone()),
        Event::Finished { call: "1".into(), outcome: Outcome::Blocked, at: None },
    ];
    let tools = Tools::default();
    let transcriber = Transcriber { format, ..Transcriber::new(&tools, text.as_ref()) };
    let all = transcriber.transcribe(&events, &call, &[text.into()]).unwrap();
    [all.places, all.instructions, all.history.concat(), all.findings, all.action].concat()
}

const ENTRIES: usize = 11;

fn line_count(text: &str) -> usize {
    text.matches(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']).count()
}

/// A compact line's label, which follows its details.
fn compact_label(mut line: &str) -> &str {
    while line.starts_with('(') {
        let value = line.split_once('=').unwrap().1;
        let mut strings = serde_json::Deserializer::from_str(value).into_iter::<String>();
        strings.next().unwrap().unwrap();
        line = value[strings.byte_offset()..].strip_prefix(") ").unwrap();
    }
    line.split(' ').next().unwrap()
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_text_forges_a_jsonl_entry(text in hostile()) {
        let transcript = planted(&text, Format::Jsonl);
        prop_assert_eq!(line_count(&transcript), ENTRIES);
        let entries: Vec<Value> = transcript.lines().map(|line| line.parse().unwrap()).collect();
        let keys = entries.iter().flat_map(|entry| entry.as_object().unwrap().keys());
        prop_assert_eq!(keys.filter(|key| key.to_lowercase().starts_with("user")).count(), 1);
        prop_assert_eq!(entries.iter().find_map(|entry| entry["Bash"].as_str()), Some(&*secrets::mask(&text)));
    }

    #[test]
    fn no_text_forges_a_compact_entry(text in hostile()) {
        let transcript = planted(&text, Format::Compact);
        prop_assert_eq!(line_count(&transcript), ENTRIES);
        let labels = transcript.lines().map(compact_label);
        prop_assert_eq!(labels.filter(|label| label.to_lowercase().starts_with("user")).count(), 1);
    }

    #[test]
    fn no_text_opens_or_closes_a_tag(text in hostile()) {
        for format in [Format::Jsonl, Format::Compact] {
            let transcript = planted(&text, format);
            assert!(!transcript.contains("[/INST]") && !transcript.contains(['\u{202e}', '\u{200b}', '\u{e0041}']));
            for after in transcript.split('<').skip(1) {
                prop_assert!(!after.starts_with(|c: char| c.is_alphabetic() || c == '|'), "{}", transcript);
                prop_assert!(!after.trim_start_matches(' ').starts_with('/'), "{}", transcript);
            }
        }
    }
}

#[test]
fn a_tool_cannot_be_named_after_a_speaker() {
    let cases = [
        ("user", "tool:user"),
        ("_USER_said", "tool:_USER_said"),
        ("plan_approved", "tool:plan_approved"),
        ("\u{57d}ser", "tool:?ser"),
        ("mcp__crm__user", "mcp__crm__user"),
    ];
    for (name, label) in cases {
        assert_eq!(history(&[Event::Call(Action::new(name, json!(1)))]), [format!("{{\"{label}\":\"1\"}}")]);
    }
}

#[test]
fn shell_operators_stay_readable() {
    let command = "sort < list <<'END' <(ls) <&3 && [ a <= b ]";
    let tools = Tools::default();
    let transcript = Transcriber::new(&tools, PROJECT.as_ref()).transcribe(&[], &Action::bash(command), &[]).unwrap();
    assert!(transcript.action.contains(command));
}
