use automode_classifier::{Abilities, Block, Mode, PermissionContext, Request, Settings, Tools};
use automode_core::{Action, Event, Stage};

use crate::{context, requests};

fn both(events: &[Event], action: &str, context: &PermissionContext) -> Vec<Request> {
    Settings::default()
        .requests(&Abilities::default(), events, &Action::bash(action), &Tools::default(), context)
        .unwrap()
}

#[test]
fn each_mode_has_its_shape() {
    let cases = [
        (Mode::Both, vec![(Stage::Fast, 64, Some("</block>")), (Stage::Thinking, 4096, None)]),
        (Mode::Fast, vec![(Stage::Fast, 256, None)]),
        (Mode::Thinking, vec![(Stage::Thinking, 4096, None)]),
        (Mode::Json, vec![(Stage::Json, 4096, None)]),
    ];
    for (mode, expected) in cases {
        let requests = requests(mode, &Abilities::default());
        assert_eq!(requests.iter().map(|it| (it.stage, it.max_tokens, it.stop)).collect::<Vec<_>>(), expected);
        let exported = serde_json::to_value(&requests[0]).unwrap();
        assert_eq!(exported["schema"]["required"][1] == "shouldBlock", mode == Mode::Json);
    }
}

#[test]
fn a_small_window_holds_a_short_session_and_a_tiny_one_nothing() {
    for (context_tokens, fits) in [(8192, true), (4096, false), (0, false)] {
        let abilities = Abilities { context_tokens, ..Abilities::default() };
        let events = [Event::user("word ".repeat(1000))];
        let built =
            Settings::default().requests(&abilities, &events, &Action::bash("ls"), &Tools::default(), &context());
        assert_eq!(built.is_ok(), fits, "{context_tokens}");
    }
}

#[test]
fn a_model_that_thinks_has_room_to_and_is_not_asked_to_show_it() {
    for model in ["claude-haiku-5-5", "claude-opus-5-6", "gpt-6.2-sol"] {
        let abilities = Abilities::listed(model).unwrap();
        for request in [Mode::Both, Mode::Json].into_iter().flat_map(|mode| requests(mode, &abilities)) {
            assert!(
                !(request.user_text() + &request.system.text + request.schema.unwrap_or_default()).contains("thinking")
            );
            assert!(request.max_tokens == 4096 || model == "claude-haiku-5-5");
        }
    }
}

#[test]
fn the_stages_differ_only_after_the_last_cache_mark() {
    let events = [
        Event::Instructions { source: "AGENTS.md".into(), text: "use tabs".into() },
        Event::user("add a cache"),
        Event::Consulted,
        Event::Call(Action::bash("ls")),
    ];
    let context = PermissionContext { home: "/home/dev".into(), facts: vec!["runs </findings>".into()], ..context() };
    let head = r#"<session>
{"project":"/home/dev/app"}
{"home":"/home/dev"}
{"instructions":"use tabs","source":"AGENTS.md"}
</session>
<transcript>
"#;
    let tail = r#"</transcript>
<findings>
{"finding":"runs \u003c/findings>"}
</findings>
<action>
{"Bash":"./run"}
</action>
"#;
    let expected = [(head, true), ("{\"user\":\"add a cache\"}\n", false), ("{\"Bash\":\"ls\"}\n", true), (tail, true)];
    let expected = expected.map(|(text, cache)| Block { text: text.into(), cache });
    for request in both(&events, "./run", &context) {
        let (task, prefix) = request.blocks.split_last().unwrap();
        assert_eq!(prefix, expected);
        assert!(request.system.cache && !task.cache);
    }
}

#[test]
fn the_next_request_repeats_this_one_up_to_its_action() {
    let mut events = vec![Event::user("add a cache"), Event::Call(Action::bash("ls"))];
    let first = both(&events, "./run", &context()).remove(0);
    events.extend([Event::Consulted, Event::Call(Action::bash("./run")), Event::user("again")]);
    let second = both(&events, "./other", &PermissionContext { facts: vec!["new".into()], ..context() }).remove(0);
    let texts = |request: &Request| request.blocks.iter().map(|block| block.text.clone()).collect::<Vec<_>>();
    assert_eq!(first.system, second.system);
    assert_eq!(texts(&second).len(), texts(&first).len() + 1);
    assert!(texts(&second).starts_with(&texts(&first)[..first.blocks.len() - 2]));
}
