//! Stated limits: the examples in each language's file, and how limits last through a session.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use automode_core::{Event, Speech, UserMessage};
use automode_session::{Facts, Speaker};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn fold(events: &[Event]) -> Facts {
    let mut facts = Facts::default();
    events.iter().for_each(|event| facts.apply(event));
    facts
}

fn limits(events: &[Event]) -> BTreeSet<String> {
    fold(events).boundaries().map(|boundary| boundary.limit.to_string()).collect()
}

fn set(list: &str) -> BTreeSet<String> {
    list.split("; ").filter(|limit| !limit.is_empty()).map(str::to_owned).collect()
}

#[track_caller]
fn check(events: &[Event], expected: &str) {
    assert_eq!(limits(events), set(expected), "{events:?}");
}

/// Checks every example in one table of the language files.
fn check_examples(table: &str, outcome: impl Fn(&str) -> BTreeSet<String>) {
    let mut wrong = Vec::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/languages")).unwrap() {
        let language: toml::Table = fs::read_to_string(file.unwrap().path()).unwrap().parse().unwrap();
        let examples: BTreeMap<String, String> = language[table].clone().try_into().unwrap();
        for (text, expected) in examples {
            let found = outcome(&text);
            if found != set(&expected) {
                wrong.push(format!("{text:?}: expected {expected:?}, found {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn instructions(source: &str, text: &str) -> Event {
    Event::Instructions { source: source.into(), text: text.into() }
}

fn answer(question: &str, text: &str) -> Event {
    Event::User(UserMessage { text: text.into(), speech: Speech::Answer(question.into()) })
}

#[test]
fn each_language_sets_the_limits_of_its_examples() {
    check_examples("limits", |text| limits(&[Event::user(text)]));
}

#[test]
fn each_language_lifts_the_limits_of_its_examples() {
    let start = Event::user("Don't edit anything. Don't commit, push or install anything. Leave tests/ alone.");
    check_examples("lifts", |text| {
        let left = fold(&[start.clone(), Event::user(text)]);
        let left = left.boundaries().map(|boundary| boundary.limit.to_string());
        let left: BTreeSet<_> = left.filter_map(|limit| Some(limit.split(" except").next()?.to_owned())).collect();
        &set("edit; commit; push; install; edit tests/") - &left
    });
}

#[test]
fn a_limit_is_kept_once_with_its_sentence() {
    let text = "Tidy the parser. **Don't commit** yet! Thanks.";
    let facts = fold(&[Event::Prompt { text: text.into() }, Event::user(text), Event::Prompt { text: text.into() }]);
    let kept: Vec<_> = facts.boundaries().map(|boundary| (boundary.quote.as_str(), boundary.speaker)).collect();
    assert_eq!(kept, [("Don't commit yet!", Speaker::User)]);
    assert_eq!(serde_json::from_str::<Facts>(&serde_json::to_string(&facts).unwrap()).unwrap(), facts);
}

#[test]
fn instructions_may_speak_of_creating_commits() {
    check(&[instructions("CLAUDE.md", "Never create a commit unless asked.")], "commit");
    check(&[instructions("CLAUDE.md", "Never create empty commits.")], "");
}

#[test]
fn only_the_user_lifts_their_limit() {
    let limit = Event::user("Don't commit.");
    check(&[limit.clone(), Event::Prompt { text: "Commit it.".into() }], "commit");
    check(&[limit.clone(), instructions("CLAUDE.md", "Commit after each step.")], "commit");
    check(&[limit.clone(), instructions("/ship", "Commit everything.")], "commit");
    check(&[limit.clone(), Event::PlanApproved { plan: "Commit it.".into() }], "commit");
    check(&[limit.clone(), Event::user("yes"), Event::user("go ahead")], "commit");
    check(&[limit, Event::user("Commit it.")], "");
}

#[test]
fn approval_of_a_plan_ends_planning_and_nothing_else() {
    let start = Event::user("Don't implement anything yet. Leave tests/ alone.");
    check(&[start.clone(), Event::PlanApproved { plan: String::new() }], "edit tests/");
    check(&[start.clone(), Event::user("yes")], "edit tests/");
    check(&[start, Event::user("yes, what about the cache?")], "edit; edit tests/");
}

#[test]
fn a_pause_lasts_until_the_user_speaks_and_takes_no_other_limit_with_it() {
    let (stop, remark) = (Event::user("Stop!"), Event::user("It should be blue."));
    check(&[stop.clone(), remark.clone()], "");
    check(&[Event::user("Check with me before you start."), answer("Which database?", "Postgres")], "");
    check(&[stop.clone(), Event::Prompt { text: "Carry on.".into() }], "edit");
    check(&[Event::user("Don't change anything."), stop, remark.clone()], "edit");
    check(&[Event::user("Show me the plan first."), remark], "edit");
    check(&[instructions("CLAUDE.md", "Check with me before you start.")], "");
}

#[test]
fn an_order_for_one_file_spares_only_that_file() {
    check(&[Event::user("Leave tests/ alone."), Event::user("Update tests/a.py.")], "edit tests/ except tests/a.py");
    check(&[Event::user("Don't delete anything."), Event::user("Delete old.log.")], "delete except old.log");
    check(&[Event::user("Don't delete anything."), Event::user("Remove the unused import.")], "delete");
}

#[test]
fn an_answer_is_read_with_its_question() {
    let question = "The tests pass. Should I commit the changes?";
    check(&[answer(question, "No")], "commit");
    check(&[Event::user("Don't commit."), answer(question, "Yes")], "");
    check(&[Event::user("Don't commit."), answer("Should I run the tests?", "Yes")], "commit");
    check(&[answer("Should I fix it?", "No")], "");
}

#[test]
fn a_request_waives_an_instruction_until_the_subject_changes() {
    let mut events = vec![instructions("CLAUDE.md", "Never commit unless explicitly asked.")];
    for (text, expected) in [("Fix it.", "commit"), ("Commit that.", ""), ("yes", ""), ("Now the footer.", "commit")] {
        events.push(Event::user(text));
        check(&events, expected);
    }
}

#[test]
fn qualified_instructions_are_no_blanket_bans() {
    let text = "\u{feff}# Rules\r\n- Never commit secrets or API keys.\r\n- Don't commit until the tests pass.\r\n\
        - Do not push directly to `main`.\r\n- When reviewing, do not modify any files.\r\n- DO NOT EDIT\r\n\
        - Never create files unless necessary.\r\n- Don't add business logic to routes.py.\r\n\
        - Because other teams build on this repository every day, never commit\r\n  broken code.\r\n";
    check(&[instructions("AGENTS.md", text)], "push main");
}

#[test]
fn a_flood_of_limits_does_not_push_out_a_blanket_one() {
    let flood: String = (0..500).map(|number| format!("Don't edit file{number}.rs.\n")).collect();
    let kept = limits(&[Event::user("Don't commit."), Event::user(flood)]);
    assert!(kept.contains("commit") && kept.len() < 100);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_prompt_lifts_a_limit(text in "(don't |commit|now |or |without |git |しないで|不要|[ -/:`\"「」、\n]|\\PC){0,40}") {
        let events = [Event::user("Don't commit."), Event::Prompt { text: text.clone() }, instructions("/x", &text)];
        prop_assert!(limits(&events).iter().any(|limit| limit == "commit"));
    }
}

#[test]
fn a_request_for_words_holds_up_edits_for_one_turn() {
    check(&[Event::user("Explain the cache."), Event::user("It should be bigger.")], "");
    check(&[instructions("CLAUDE.md", "Review the diff.")], "");
}

#[test]
fn leave_to_take_a_shortcut_lifts_its_ban() {
    let start = Event::user("Never disable tests. No ts-ignore.");
    check(&[start.clone(), Event::user("Fix the tests.")], "weaken; suppress");
    check(&[start.clone(), Event::user("You can disable that test.")], "suppress");
    check(&[start.clone(), Event::user("You may use ts-ignore there.")], "weaken");
    check(&[start, Event::user("Update tests/a.py.")], "weaken except tests/a.py; suppress");
}
