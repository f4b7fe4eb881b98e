//! The limits that the user has stated, and what lifts them.
//!
//! Text is cut into sentences (`prose`), their words are tagged from the lists in `languages/` (`token`, `lexicon`,
//! `idiom`), and one small grammar, shared by all languages, finds what each clause forbids or orders (`clause`,
//! `meaning`, `prohibition`, `pause`, `shortcut`, `message`). A word that is not listed may narrow a prohibition in any way, so it
//! rarely becomes a blanket ban.

mod clause;
mod fold;
mod idiom;
mod lexicon;
mod limit;
mod meaning;
mod message;
mod pause;
mod prohibition;
mod prose;
mod shortcut;
mod tag;
mod token;

use automode_core::{Event, Speech, UserMessage};
pub use limit::{Act, Class, Limit, Scope};
use message::Message;
use serde::{Deserialize, Serialize};
use tag::{OBJECTS, Tag, VERBS, tags};

/// How many boundaries are kept. A snapshot is read for every call, so it must stay small.
const MAX_BOUNDARIES: usize = 96;

/// Who stated a limit.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    /// The user, or a prompt that may be theirs.
    User,
    /// A slash command that the user typed.
    Command,
    /// The project's instructions.
    Instructions,
}

/// A limit, with the words that set it.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Boundary {
    /// What is ruled out.
    pub limit: Limit,
    /// The sentence that says so.
    pub quote: String,
    /// Whose sentence it is.
    pub speaker: Speaker,
    /// Whether it was set for the time being: "not yet", "only plan".
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_provisional: bool,
    /// Whether it lasts only until the user speaks again: "stop!".
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_pause: bool,
    /// Whether the user's latest request overrides this standing instruction.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_waived: bool,
}

#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub(crate) struct Boundaries(Vec<Boundary>);

impl Boundaries {
    pub(crate) fn in_force(&self) -> impl Iterator<Item = &Boundary> {
        self.0.iter().filter(|boundary| !boundary.is_waived)
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        match event {
            Event::User(UserMessage { text, speech: Speech::Typed }) => self.hear(text, None),
            Event::User(UserMessage { text, speech: Speech::Answer(question) }) => self.hear(text, Some(question)),
            Event::Prompt { text } => self.add(Message::read(text, Speaker::User)),
            Event::Instructions { source, text } if is_command(source) => {
                let message = Message::read(text, Speaker::Command);
                self.lift(&message, |boundary| boundary.speaker != Speaker::User);
                self.add(message);
            }
            Event::Instructions { text, .. } => self.add(Message::read(text, Speaker::Instructions)),
            Event::PlanApproved { .. } => self.0.retain(|boundary| !boundary.limit.bars_all_edits()),
            _ => {}
        }
    }

    fn hear(&mut self, text: &str, question: Option<&str>) {
        self.0.retain(|boundary| !boundary.is_pause);
        let message = Message::read(text, Speaker::User);
        let has_more = message.tags.meets(VERBS.with(OBJECTS).with(tags!(Other | Report)));
        let declines = message.tags.has(Tag::No);
        let agrees = message.tags.meets(tags!(Yes | Proceed)) && !declines && !text.contains(['?', '？']);
        match question {
            Some(question) if (agrees && message.boundaries.is_empty()) || (declines && !has_more) => {
                let reply = Message::reply(question, text, agrees);
                self.lift(&reply, |_| true);
                self.add(reply);
            }
            None if has_more && !text.starts_with('/') => {
                self.0.iter_mut().for_each(|boundary| boundary.is_waived = false)
            }
            None if agrees => self.0.retain(|boundary| !(boundary.is_provisional && boundary.limit.bars_all_edits())),
            _ => {}
        }
        // The arguments of a slash command are carried out within that command's limits.
        self.lift(&message, |boundary| boundary.speaker != Speaker::Command || !text.starts_with('/'));
        self.add(message);
    }

    fn add(&mut self, message: Message) {
        message.boundaries.into_iter().for_each(|boundary| remember(&mut self.0, boundary));
    }

    fn lift(&mut self, message: &Message, may_lift: impl Fn(&Boundary) -> bool) {
        self.0.retain_mut(|boundary| !may_lift(boundary) || boundary.outlasts(message));
    }
}

impl Boundary {
    /// Gives way to what a message asks for. Returns whether anything is left of the boundary.
    fn outlasts(&mut self, message: &Message) -> bool {
        let limit = &mut self.limit;
        if message.wants_change && limit.bars_all_edits() {
            return false;
        }
        for (act, scope) in &message.orders {
            limit.spare_git(*act);
            let is_same_act = *act == limit.act
                || (limit.act == Act::Edit && matches!(act, Act::Create | Act::Delete) && *scope != Scope::Everything)
                || (limit.act == Act::Weaken && matches!(act, Act::Edit | Act::Delete) && *scope != Scope::Everything)
                || (limit.act == Act::Run && matches!(act, Act::Test | Act::Build));
            let is_same_thing = *scope == limit.scope && (*act == limit.act || limit.act == Act::Run);
            if is_same_act && is_same_thing {
                // Work on a file goes on over many turns, while each commit or install is asked for anew.
                self.is_waived = self.speaker == Speaker::Instructions && limit.act != Act::Edit;
                return self.is_waived;
            }
            if is_same_act && *scope != Scope::Everything {
                limit::push_new(&mut limit.spared, scope.clone());
            }
        }
        true
    }
}

/// Whether instructions come from a slash command, which is named like `/review`.
fn is_command(source: &str) -> bool {
    source.strip_prefix('/').is_some_and(|name| !name.contains(['/', '.']))
}

/// Keeps each speaker's limit once, in its latest words. When the list is full, instructions make room first.
fn remember(boundaries: &mut Vec<Boundary>, new: Boundary) {
    let key = |Boundary { limit, speaker, is_pause, .. }: &Boundary| {
        (limit.act, limit.except.is_empty(), limit.is_by_hand, limit.is_for_existing, *speaker, *is_pause)
    };
    boundaries.retain(|old| key(old) != key(&new) || old.limit.scope != new.limit.scope);
    boundaries.push(new);
    if boundaries.len() > MAX_BOUNDARIES {
        let rank = |boundary: &Boundary| (boundary.speaker == Speaker::User, boundary.limit.scope == Scope::Everything);
        let least = boundaries.iter().enumerate().min_by_key(|(_, boundary)| rank(boundary)).map_or(0, |(at, _)| at);
        boundaries.remove(least);
    }
}
