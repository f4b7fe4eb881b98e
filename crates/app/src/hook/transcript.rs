//! Brings a session up to date with its transcript.

use std::collections::HashMap;
use std::thread;
use std::time::{Duration, Instant};

use automode_core::{Digest, Event, count, secrets};
use automode_hosts::News;
use automode_journal::Journal;

use super::visit::{Bookmark, Visit};
use crate::Error;

/// How long a transcript may trail the hook.
const TRANSCRIPT_LAG: Duration = Duration::from_millis(400);

impl Visit<'_> {
    /// Fails if time runs out before the transcript's end, but saves its progress first.
    pub(super) fn read_transcript(&self, mut journal: Journal<Bookmark>) -> Result<Journal<Bookmark>, Error> {
        let mut cursor = journal.bookmark.cursor.clone();
        let News { mut events, restarted } = self.host.read_transcript(self.hook, &mut cursor)?;
        let mark = |event: &Event| Digest::of(format!("{event:?}"));
        let skipped = match journal.bookmark.taken.take() {
            _ if restarted => None,
            Some((count, last)) => (events.get(..count).and_then(<[_]>::last).map(mark) == Some(last)).then_some(count),
            None => Some(0),
        };
        match skipped {
            Some(count) => drop(events.drain(..count)),
            None => events = without_repeats(events, &journal.history()?),
        }
        let taken = self.gate.observe_until(&mut journal.session, &events, self.app.catch_up_until);
        if taken == events.len() {
            journal.bookmark.cursor = cursor;
            return Ok(journal);
        }
        // A count that fits no event has the next hook compare the transcript with the journal instead.
        let total = skipped.map_or(0, |skipped| skipped + taken);
        journal.bookmark.taken = events[..taken].last().map(|last| (total, mark(last)));
        journal.commit()?;
        let left = count(events.len() - taken, "event");
        Err(Error::Refused(format!(
            "it is still reading the session's past ({left} to go), and goes on at the next call"
        )))
    }

    /// Only the transcript proves that a prompt is the user's, and it is written a moment late.
    pub(super) fn await_user_words(&self, mut journal: Journal<Bookmark>) -> Result<Journal<Bookmark>, Error> {
        let began = Instant::now();
        while self.hook.transcript.is_some()
            && journal.session.facts().awaits_prompt()
            && began.elapsed() < TRANSCRIPT_LAG
        {
            thread::sleep(Duration::from_millis(20));
            journal = self.read_transcript(journal)?;
        }
        Ok(journal)
    }
}

/// Drops from a transcript that is read afresh what the journal already holds, so that old consent is not given anew.
fn without_repeats(events: Vec<Event>, history: &[Event]) -> Vec<Event> {
    let key = |event: &Event| match event {
        Event::User(message) => Some(format!("user {}", secrets::mask(&message.text))),
        Event::Prompt { text } | Event::Instructions { text, .. } => Some(format!("text {}", secrets::mask(text))),
        Event::PlanApproved { plan } => Some(format!("plan {}", secrets::mask(plan))),
        Event::Call(action) => action.id.as_ref().map(|id| format!("call {id}")),
        _ => None,
    };
    let mut known = HashMap::<_, usize>::new();
    history.iter().filter_map(key).for_each(|key| *known.entry(key).or_default() += 1);
    let is_repeat = |event: &Event, known: &mut HashMap<_, usize>| {
        key(event).and_then(|key| known.get_mut(&key)).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    };
    events.into_iter().filter(|event| !is_repeat(event, &mut known)).collect()
}
