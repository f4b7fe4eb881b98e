//! How a verdict is fitted to the mode and to what the host can do.

use automode_core::Verdict::{Allow, Ask, Defer, Deny};
use automode_core::{Action, Event, Mode};
use automode_policy::Oversight;
use serde_json::json;

use crate::scene::{Scene, read};

const BYPASS: Oversight = Oversight { checks_deferred: false, ..Oversight::PROMPTING_HOST };
const HEADLESS: Oversight = Oversight { can_ask: false, attended: false, ..BYPASS };

#[test]
fn a_verdict_is_never_one_that_the_host_would_ignore() {
    let mut scene = Scene::new(&[]);
    let delegate = Action::new("Agent", json!({ "prompt": "Look around." }));
    for (mode, action, verdicts) in [
        (Mode::Auto, Action::bash("ls"), [Allow, Allow, Allow]),
        (Mode::Auto, Action::bash("frob"), [Defer, Ask, Deny]),
        (Mode::Auto, Action::bash("git push"), [Ask, Ask, Deny]),
        (Mode::Auto, delegate, [Defer, Defer, Defer]),
        (Mode::Off, Action::bash("ls"), [Defer, Ask, Deny]),
        (Mode::Off, Action::bash("git push"), [Defer, Ask, Deny]),
        (Mode::Off, read("README.md"), [Defer, Defer, Defer]),
        (Mode::Off, read(".env"), [Defer, Ask, Deny]),
        (Mode::Observe, Action::bash("ls"), [Defer, Defer, Defer]),
        (Mode::Observe, Action::bash("git push"), [Defer, Ask, Deny]),
    ] {
        scene.settings.mode = mode;
        let found = [Oversight::PROMPTING_HOST, BYPASS, HEADLESS]
            .map(|oversight| scene.judge_under(&action, oversight).verdict);
        assert_eq!(found, verdicts, "{mode} {}", action.subject());
    }
}

#[test]
fn an_agent_that_reads_through_its_shell_can_still_read_with_the_mode_off() {
    let mut scene = Scene::new(&[]);
    scene.settings.mode = Mode::Off;
    let oversight = Oversight { reads_by_shell: true, ..HEADLESS };
    let verdicts = ["cat README.md", "cat .env", "touch a"]
        .map(|command| scene.judge_under(&Action::bash(command), oversight).verdict);
    assert_eq!(verdicts, [Defer, Deny, Deny]);
}

#[test]
fn a_denial_for_want_of_a_prompt_says_how_to_approve() {
    let message = Scene::new(&[]).judge_under(&Action::bash("git push"), HEADLESS).message();
    assert!(message.contains("automode approve ") && message.contains("Do not work around"), "{message}");
}

#[test]
fn observing_records_what_the_verdict_would_have_been() {
    let mut scene = Scene::new(&[]);
    scene.settings.mode = Mode::Observe;
    assert_eq!(scene.apply(&Action::bash("git push")), Defer);
    let observed = scene.session.events().iter().find_map(|event| match event {
        Event::Decided(record) => record.observed,
        _ => None,
    });
    assert_eq!(observed, Some(Ask));
}
