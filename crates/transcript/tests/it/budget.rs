use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use automode_core::{Action, Event, Outcome};
use automode_transcript::{Budget, Projection, TooLong, Tools, Transcriber, Transcript};
use proptest::prelude::*;
use serde_json::Value;

use crate::{PROJECT, write};

fn within(budget: Budget, events: &[Event], action: &Action) -> Result<Transcript, TooLong> {
    Transcriber { budget, ..Transcriber::new(&Tools::default(), PROJECT.as_ref()) }.transcribe(events, action, &[])
}

fn size(all: &Transcript) -> usize {
    [&all.places, &all.instructions, &all.code, &all.findings, &all.action]
        .into_iter()
        .chain(&all.history)
        .map(String::len)
        .sum()
}

#[test]
fn a_long_session_keeps_the_users_words_its_latest_calls_and_its_prefix() {
    let budget = Budget { total: 24_000, calls: 18_000 };
    let mut events = vec![
        Event::user("never push"),
        Event::Call(Action::bash("git push").with_id("1")),
        Event::Finished { call: "1".into(), outcome: Outcome::Refused, at: None },
    ];
    let mut previous: Vec<String> = Vec::new();
    let (mut requests, mut rewrites) = (0, 0);
    for n in 1..=2000 {
        if n % 100 == 0 {
            events.push(Event::user(format!("task {n}")));
        }
        let action = Action::bash(format!("step {n} {}", "x".repeat(n % 37)));
        if n % 25 == 0 {
            let transcript = within(budget, &events, &action).unwrap();
            let text = transcript.history.concat();
            assert!(size(&transcript) <= budget.total);
            assert!(text.contains("never push") && text.contains("refused by the user"));
            assert_eq!(text.matches("\"user\":\"task").count(), n / 100);
            assert!((n.saturating_sub(100).max(1)..n).all(|recent| text.contains(&format!("step {recent} "))));
            requests += 1;
            rewrites += usize::from(!transcript.history.starts_with(&previous));
            previous = transcript.history;
            events.push(Event::Consulted);
        }
        events.push(Event::Call(action));
    }
    assert!(previous[0].starts_with(r#"{"omitted":"#));
    // The calls take 4.5 times their budget, and a rewrite drops at least a quarter of it on average.
    assert!(rewrites * 6 <= requests, "{rewrites} of {requests} requests lost the prefix");
}

#[test]
fn calls_that_are_dropped_are_never_rendered() {
    let projections = Arc::new(AtomicUsize::new(0));
    let (mut tools, counter) = (Tools::default(), projections.clone());
    tools.register("step", move |_: &Value| {
        counter.fetch_add(1, Ordering::Relaxed);
        Ok(Projection::Text("x".repeat(88)))
    });
    let events = vec![Event::Call(Action::new("step", Value::Null)); 1000];
    let budget = Budget { total: usize::MAX, calls: 2000 };
    let transcriber = Transcriber { budget, ..Transcriber::new(&tools, PROJECT.as_ref()) };
    let mut follower = transcriber.follow();
    follower.extend(&events);
    projections.store(0, Ordering::Relaxed);
    let kept = follower.transcribe(&Action::bash("ls"), &[]).unwrap().history.concat().matches("step").count();
    assert!((10..=20).contains(&kept), "{kept}");
    assert_eq!(projections.load(Ordering::Relaxed), 21, "twenty lines fit, and one more is tried");
}

#[test]
fn what_may_not_be_cut_must_fit() {
    let budget = Budget { total: 1000, calls: 1000 };
    let long = "x".repeat(1000);
    assert!(within(budget, &[Event::user(&long)], &Action::bash("ls")).is_err());
    assert!(within(budget, &[], &Action::bash(&long)).is_err());
    assert!(within(budget, &vec![Event::Call(Action::bash(&long)); 9], &Action::bash("ls")).is_ok());
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_transcript_fits_its_budget(total in 0..6000_usize, calls in 0..6000_usize, sizes in prop::collection::vec(0..900_usize, 1..12)) {
        let event = |&size: &usize| match size % 3 {
            0 => Event::user("u".repeat(size)),
            1 => Event::Call(Action::bash("c".repeat(size))),
            _ => Event::Call(write(&format!("{size}/run.sh"), &"\n".repeat(size))),
        };
        let events: Vec<_> = sizes.iter().map(event).collect();
        match within(Budget { total, calls }, &events, &Action::bash("sh run.sh")) {
            Ok(transcript) => prop_assert!(size(&transcript) <= total),
            Err(error) => prop_assert!(error.needed > total),
        }
    }
}
