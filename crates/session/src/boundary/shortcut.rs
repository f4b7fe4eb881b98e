//! Finds limits on the ways of making a check pass without fixing anything: "don't weaken the tests", "no ts-ignore".
//!
//! Such a limit stops only the edits that do that very thing, so a needless one costs little. It is therefore read
//! from the words of a sentence, more loosely than the grammar of clauses would.

use automode_core::is_listed;

use super::Act;
use super::lexicon::Order;
use super::tag::{CONDITIONS, Tag, tags};
use super::token::{Token, tags_of};

/// The names of suppressions, for where they are quoted as code.
const SUPPRESSIONS: &str = "ts-ignore ts-nocheck ts-expect-error eslint-disable eslint-disable-next-line noqa nolint";

/// The shortcuts that a sentence speaks of, each with whether it is forbidden. If not, it is asked for.
/// With `follows_tests`, "them" may stand for the tests.
pub(super) fn mentioned(words: &[Token], order: Order, follows_tests: bool) -> Vec<(Act, bool)> {
    let mut found = Vec::new();
    for stretch in words.split(|word| word.tags.meets(tags!(Break).with(CONDITIONS))) {
        let Some((at, act)) = stretch.iter().enumerate().find_map(|(at, word)| Some((at, shortcut(word)?))) else {
            continue;
        };
        let (before, own, after) = (tags_of(&stretch[..at]), stretch[at].tags, tags_of(&stretch[at + 1..]));
        let names_tests = before.with(own).with(after).has(Tag::Tests) || (follows_tests && after.has(Tag::Pronoun));
        let is_about_running = stretch.get(at + 1).is_some_and(|next| next.tags.has(Tag::Run));
        if before.has(Tag::Report) || (act == Act::Weaken && (!names_tests || is_about_running)) {
            continue;
        }
        let negations = tags!(Forbid | Ban | Without | Not);
        let is_negated_later = after.has(Tag::Ban) && (order == Order::Free || !after.meets(tags!(Comma | And)));
        // "The tests are right" needs no negation, unless it is only wished for.
        if own.has(Tag::Report) {
            found.extend((at == 0).then_some((act, true)));
        } else if before.meets(negations) || own.has(Tag::Without) || is_negated_later {
            found.push((act, true));
        } else if before.has(Tag::Allow) || (at == 0 && !own.meets(tags!(Run | Suppress))) {
            found.push((act, false));
        }
    }
    found
}

fn shortcut(word: &Token) -> Option<Act> {
    if word.tags.has(Tag::Suppress) || is_listed(SUPPRESSIONS, word.text.trim_start_matches(['@', '/', '#', ' '])) {
        return Some(Act::Suppress);
    }
    word.tags.has(Tag::Weaken).then_some(Act::Weaken)
}
