//! Finds the ways of holding up the work that name no act: "stop!", "show me a plan and wait for my OK".

use super::clause::{Clause, Mood};
use super::tag::{CHANGES, CONDITIONS, LINKS, OBJECTS, Tag, VERBS, tags};
use super::token::{Token, tags_of};

/// Whether a sentence only says to stop. It may go on to ask something, if it `is_inquiry`.
pub(super) fn halts(words: &[Token], is_inquiry: bool) -> bool {
    let is_outcry = |word: &&Token| word.tags.meets(tags!(Halt | Ask | No | Yet | Filler | Pronoun | Comma | Break));
    let (outcry, rest) = words.split_at(words.iter().take_while(is_outcry).count());
    let is_set_apart = outcry.last().is_some_and(|last| last.tags.meets(tags!(Comma | Break)));
    let is_inquiry = is_inquiry || rest.first().is_some_and(|word| word.tags == tags!(Report));
    tags_of(outcry).has(Tag::Halt) && (rest.is_empty() || (is_inquiry && is_set_apart))
}

/// "Don't go on until I confirm", "check with me before you start".
pub(super) fn wants_a_word_first(clauses: &[Clause<'_>]) -> bool {
    let has_any = |tags| clauses.iter().any(|clause| clause.tags.meets(tags));
    let is_bare = |clause: &&Clause<'_>| {
        clause.tags.has(Tag::Begin) && !clause.tags.meets(VERBS.with(OBJECTS).with(tags!(Other | Report | Subject)))
    };
    let is_conditional = clauses.iter().any(|clause| clause.conditions.has(Tag::If));
    clauses.iter().filter(is_bare).any(|clause| match clause.tags.has(Tag::Forbid) {
        true => clause.conditions.has(Tag::Consent) && clause.conditions.meets(CONDITIONS),
        false => clause.conditions.has(Tag::Before) && has_any(tags!(Ask)) && !has_any(tags!(Forbid)),
    }) && !is_conditional
}

/// Whether a sentence asks for a proposal and a wait for the user's verdict on it, and for no deed.
pub(super) fn awaits_approval(clauses: &[Clause<'_>]) -> bool {
    let waits = |clause: &Clause<'_>| {
        clause.tags.has(Tag::Await)
            && !clause.tags.meets(CHANGES.with(tags!(Other | Forbid | Ban | Without)))
            && !clause.conditions.meets(tags!(If | When))
    };
    let Some(at) = clauses.iter().position(waits) else { return false };
    let is_talk = |clause: &Clause<'_>| {
        clause.tags.has(Tag::Discuss) || (clause.tags.has(Tag::Ask) && !clause.tags.has(Tag::Await))
    };
    let is_deed = |clause: &Clause<'_>| {
        clause.mood == Mood::Orders && (clause.verb.has(Tag::Implement) || clause.verb.meets(VERBS) && !is_talk(clause))
    };
    clauses[..=at].iter().any(is_talk) && !clauses.iter().any(is_deed)
}

/// Whether a sentence asks for a review, an explanation or the like: now, and not to go into a file.
pub(super) fn asks_for_words(words: &[Token]) -> bool {
    let opens_with_verb = |part: &[Token]| {
        let mut rest = part
            .iter()
            .skip_while(|word| word.tags.meets(tags!(Filler | Please | Allow | Positive | Just | Yes | Case)));
        let Some(verb) = rest.next().filter(|word| word.tags.has(Tag::Tell)) else { return false };
        // In "review comments", the first word is a noun. "Tell me why" cannot be one.
        verb.tags.has(Tag::Ask) || rest.next().is_none_or(|word| !word.tags.meets(tags!(Other | Discuss | Copula)))
    };
    !tags_of(words).meets(tags!(Docs | When | Colon)) && words.split(|word| word.tags.meets(LINKS)).any(opens_with_verb)
}

/// Whether a sentence may ask for work, if only by a verb that is not listed: "and address the worst".
pub(super) fn may_ask_for_work(words: &[Token]) -> bool {
    tags_of(words).has(Tag::Wish)
        || words.split(|word| word.tags.meets(LINKS)).any(|part| {
            if tags_of(part).meets(tags!(Begin | Proceed)) && !tags_of(part).meets(tags!(Mine | Forbid)) {
                return true;
            }
            let verb = part.iter().position(|word| !word.tags.meets(tags!(Filler | Please | Allow | Just)));
            let (lead, rest) = part.split_at(verb.unwrap_or(part.len()));
            let is_object = |word: &Token| word.tags.meets(OBJECTS.with(tags!(Article | Filler)));
            match rest {
                [first, ..] if first.tags.meets(CHANGES.with(tags!(Commit | Push | Install | Run | Use))) => true,
                [first, next, ..] if first.tags.has(Tag::Other) && is_object(next) => true,
                // Light verbs such as "make" and "handle" are fillers.
                [first, ..] => !lead.is_empty() && first.tags.meets(OBJECTS.with(tags!(Article | Other))),
                [] => false,
            }
        })
}
