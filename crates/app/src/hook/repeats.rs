use std::collections::HashMap;

use automode_core::{Event, secrets};

/// Drops from a transcript that is read afresh what the journal already holds, so that old consent is not given anew.
pub(super) fn without_repeats(events: Vec<Event>, history: &[Event]) -> Vec<Event> {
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
