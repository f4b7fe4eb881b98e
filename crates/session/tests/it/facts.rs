use automode_core::{
    Before, Clearance, Digest, Event, Hazard, Outcome, Record, Review, ReviewOutcome, Tier, Timestamp, Verdict, Written,
};
use automode_session::{Facts, origin};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn fold(events: impl IntoIterator<Item = Event>) -> Facts {
    let mut facts = Facts::default();
    events.into_iter().for_each(|event| facts.apply(&event));
    facts
}

fn record(verdict: Verdict, outcome: Option<ReviewOutcome>) -> Record {
    Record {
        at: Timestamp(0),
        call: "1".into(),
        tool: "Edit".into(),
        subject: String::new(),
        fingerprint: Digest::of("call"),
        verdict,
        tier: if outcome.is_some() { Tier::Classifier } else { Tier::Effects },
        reason: String::new(),
        micros: 0,
        review: outcome.map(|outcome| Review {
            outcome,
            reason: String::new(),
            model: String::new(),
            stages: Vec::new(),
        }),
        observed: None,
        unasked: false,
        seal: None,
        targets: vec!["/a".into()],
        clears: vec![Clearance::Edit("/a".into())],
    }
}

fn decided(verdict: Verdict, outcome: Option<ReviewOutcome>) -> Event {
    Event::Decided(Box::new(record(verdict, outcome)))
}

fn finished(outcome: Outcome) -> Event {
    Event::Finished { call: "1".into(), outcome, at: None }
}

#[test]
fn only_the_classifiers_blocks_count_as_denials() {
    let block = || record(Verdict::Deny, Some(ReviewOutcome::Block));
    for (record, count) in [
        (block(), 1),
        (Record { unasked: true, ..block() }, 0),
        (Record { observed: Some(Verdict::Deny), verdict: Verdict::Defer, ..block() }, 0),
        (record(Verdict::Ask, Some(ReviewOutcome::Timeout)), 0),
        (Record { tier: Tier::Floor, ..record(Verdict::Deny, None) }, 0),
    ] {
        assert_eq!(fold([Event::Decided(Box::new(record.clone()))]).denials().in_session, count, "{record:?}");
    }
}

#[test]
fn only_the_user_can_clear_a_file_for_editing() {
    for (events, is_cleared) in [
        (vec![decided(Verdict::Ask, None), finished(Outcome::Ran)], true),
        (vec![decided(Verdict::Defer, None), finished(Outcome::Approved)], true),
        (vec![decided(Verdict::Defer, None), finished(Outcome::Ran)], false),
        (vec![decided(Verdict::Ask, None), finished(Outcome::Refused)], false),
        (vec![decided(Verdict::Ask, None)], false),
        (vec![decided(Verdict::Allow, Some(ReviewOutcome::Allow)), finished(Outcome::Ran)], false),
    ] {
        assert_eq!(fold(events.clone()).is_cleared(&Clearance::Edit("/a".into())), is_cleared, "{events:?}");
    }
}

#[test]
fn a_denied_target_is_remembered_until_it_is_let_through() {
    let denied = [decided(Verdict::Deny, Some(ReviewOutcome::Block)), Event::user("carry on")];
    assert_eq!(fold(denied.clone()).denied_targets().collect::<Vec<_>>(), ["/a"]);
    assert!(fold(denied.clone()).was_blocked_in_earlier_turn(&Digest::of("call"), &[]));
    assert!(!fold(denied[..1].to_vec()).was_blocked_in_earlier_turn(&Digest::of("call"), &[]));
    let allowed = decided(Verdict::Allow, Some(ReviewOutcome::Allow));
    assert_eq!(fold(denied.into_iter().chain([allowed])).denied_targets().count(), 0);
}

#[test]
fn old_files_are_forgotten_unless_they_could_cause_harm() {
    let hazard =
        Hazard { reason: "deletes".into(), line: "rm".into(), digest: Digest::of("rm"), is_about_packages: false };
    let facts = fold((0..200).map(|number| {
        let before = if number == 0 { Before::Moved } else { Before::Nothing };
        let hazards = if number == 1 { vec![hazard.clone()] } else { Vec::new() };
        let (path, at) = (format!("/{number}").into(), Timestamp(number));
        Event::Wrote(Box::new(Written { call: String::new(), path, at, before, after: None, hazards }))
    }));
    let is_known = ["/0", "/1", "/2", "/99", "/100", "/199"].map(|path| facts.written(path.as_ref()).is_some());
    assert_eq!((is_known, facts.forgotten_since()), ([true, true, false, false, true, true], Some(Timestamp(2))));
}

#[test]
fn a_bare_yes_is_told_from_more_than_that() {
    for text in ["yes", "Yes, go ahead!", "ok do it", "好的，继续", "はい", "Да.", "oui, vas-y", "evet lütfen"]
    {
        assert!(fold([Event::user(text)]).last_said_yes(), "{text}");
    }
    for text in ["yes, but only the logs", "no", "ok?", "yesterday", "please", ""] {
        assert!(!fold([Event::user(text)]).last_said_yes(), "{text}");
    }
    assert!(!fold([Event::Prompt { text: "yes".into() }]).last_said_yes());
}

#[test]
fn only_the_user_gives_a_url() {
    let text = "See [the spec](https://a.test/spec/#top), and http://b.test/x?y=1.";
    let facts = fold([Event::user(text)]);
    assert!(facts.user_gave("https://a.test/spec") && facts.user_gave("http://b.test/x?y=1"));
    assert!(!facts.user_gave("https://a.test/spec?data=secret"));
    assert!(!fold([Event::Prompt { text: text.into() }]).user_gave("https://a.test/spec"));
}

#[test]
fn a_mark_is_traced_to_the_first_output_that_held_it() {
    let events = ["WebFetch", "Bash"].map(|tool| Event::Saw { tool: tool.into(), marks: vec![7] });
    assert_eq!((origin(&events, 7), origin(&events, 8)), (Some("WebFetch"), None));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_snapshot_at_any_point_changes_nothing(picks in prop::collection::vec(0usize..8, 0..80), cut in 0usize..80) {
        let kinds = [
            Event::user("don't commit, and see https://a.test"),
            Event::user("yes"),
            Event::Prompt { text: "do not push".into() },
            decided(Verdict::Deny, Some(ReviewOutcome::Block)),
            decided(Verdict::Ask, None),
            finished(Outcome::Ran),
            finished(Outcome::Refused),
            Event::Warned { tool: "Read".into() },
        ];
        let events: Vec<_> = picks.iter().map(|pick| kinds[*pick].clone()).collect();
        let (before, after) = events.split_at(cut.min(events.len()));
        let mut resumed: Facts = serde_json::from_str(&serde_json::to_string(&fold(before.to_vec())).unwrap()).unwrap();
        after.iter().for_each(|event| resumed.apply(event));
        prop_assert_eq!(resumed, fold(events));
    }
}
