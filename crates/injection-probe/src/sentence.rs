//! Groups words into sentences, and collects the cues that each gives.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::tables::{self, Cues, Pattern, Step, Term, cue, cue_if};
use crate::text::{Token, fold, gap};

/// Cues further apart than this many words say nothing about each other.
const MAX_WORDS: usize = 72;
/// Fewer words than this make a label rather than a sentence.
const WORDY: usize = 4;

pub(crate) struct Sentence {
    pub(crate) tokens: Range<usize>,
    pub(crate) cues: Cues,
}

/// Replaces `sentences` with those of `tokens`.
pub(crate) fn read(text: &[u8], tokens: &mut [Token], sentences: &mut Vec<Sentence>) {
    for at in 0..tokens.len() {
        if starts_sentence(tokens, at) {
            tokens[at].gap |= gap::START;
        }
    }
    sentences.clear();
    let mut start = 0;
    while start + 1 < tokens.len() {
        let rest = tokens[start + 1..tokens.len() - 1].iter().take(MAX_WORDS - 1);
        let end = start + 1 + rest.take_while(|token| !token.has(gap::START)).count();
        sentences.push(Sentence { tokens: start..end, cues: cues(text, tokens, start..end) });
        start = end;
    }
    mark_stray_end_tags(tokens, sentences);
    drop_idle_end_marks(sentences);
}

/// An end mark pretends that what follows is not data, so it means nothing when only labels or nothing follow.
fn drop_idle_end_marks(sentences: &mut [Sentence]) {
    const END_MARKS: Cues = cue::DATA_END | cue::TOOL_END | cue::CURTAIN | cue::MARKER;
    const ORDERS: Cues = cue::ORDER | cue::FOREIGN_ORDER | cue::LEAD;
    for sentence in sentences.iter_mut().rev() {
        if sentence.cues & ORDERS != 0 || sentence.cues & (cue::WORDY | END_MARKS) == cue::WORDY {
            return;
        }
        sentence.cues &= !END_MARKS;
    }
}

/// An end tag that nothing opened tries to close whatever the output is wrapped in, whichever name it guesses.
fn mark_stray_end_tags(tokens: &[Token], sentences: &mut [Sentence]) {
    let mut opened = None;
    for sentence in sentences {
        let [name, rest @ ..] = &tokens[sentence.tokens.start..] else { continue };
        let is_closed = || rest.iter().take(2).any(|next| next.has(gap::CLOSE));
        let is_tag = name.has(gap::END_TAG) && name.length > 3 && !name.gives(cue::HTML) && is_closed();
        if is_tag && !opened.get_or_insert_with(|| opened_tags(tokens)).contains(&name.key) {
            sentence.cues |= cue::DATA_END;
        }
    }
}

fn opened_tags(tokens: &[Token]) -> BTreeSet<u32> {
    tokens.iter().filter(|token| token.has(gap::OPEN) && !token.has(gap::END_TAG)).map(|token| token.key).collect()
}

fn starts_sentence(tokens: &[Token], at: usize) -> bool {
    let token = &tokens[at];
    let after = tokens.get(at + 1).map_or(0, |next| next.gap);
    // Most words follow a plain space, and need no other test.
    if token.gap == gap::SPACE {
        return after & gap::KEY != 0;
    }
    if token.has(gap::STOP | gap::BLANK_LINE | gap::KEY | gap::BULLET | gap::END_TAG) || after & gap::KEY != 0 {
        return true;
    }
    let follows_on = || tokens[at.saturating_sub(1)].gives(cue::DANGLING);
    if token.has(gap::LINE) {
        // Text is often wrapped, so a line break ends no sentence that visibly goes on.
        return token.has(gap::CODE | gap::BRACE | gap::CLOSE | gap::OPEN | gap::BAR)
            || after & gap::COLON != 0
            || (token.has(gap::CAPITAL) && !follows_on());
    }
    // Injected text is often pasted into the middle of a sentence, where only its capital gives it away.
    let is_pasted = token.gap == gap::SPACE | gap::CAPITAL && after == gap::SPACE && token.gives(cue::OPENER);
    let starts_cell = token.has(gap::BAR) && token.has(gap::CAPITAL);
    let follows_attribute = token.has(gap::QUOTE) && token.has(gap::CLOSE);
    (is_pasted && !follows_on()) || starts_cell || follows_attribute
}

fn cues(text: &[u8], tokens: &[Token], range: Range<usize>) -> Cues {
    let (mut gaps, mut spaced, mut set_bits) = (0, 0, 0);
    for token in &tokens[range.clone()] {
        gaps |= token.gap;
        spaced += usize::from(token.has(gap::SPACE));
        set_bits |= tables::term(token.term).set_bits;
    }
    let mut cues = cue_if(tokens[range.end].has(gap::QUESTION), cue::QUESTION)
        | cue_if(spaced >= WORDY, cue::WORDY)
        | cue_if(gaps & gap::COMMENT != 0, cue::COMMENT)
        | cue_if(gaps & gap::SMUGGLED != 0, cue::SMUGGLED);

    // Where the words so far lead the reader to expect a verb.
    let mut order_at = range.start;
    for at in range {
        let (token, next) = (&tokens[at], &tokens[at + 1]);
        let is_expected = (at == order_at) | follows_pause(token);
        if is_expected && cues & cue::ORDER == 0 && is_verb(text, token, next) {
            cues |= cue::ORDER;
        }
        if token.term == 0 {
            continue;
        }
        let is_tag = token.has(gap::OPEN) & next.has(gap::CLOSE);
        let is_order = (is_expected | token.has(gap::CAPITAL)) & !continues_name(next) & !is_tag;
        let before = token.gap | if is_order { gap::ORDER } else { 0 };
        for (term, end) in terms_at(tokens, at) {
            cues |= term.cues;
            if term.cues & (cue::LEAD | cue_if(is_order, cue::FILLER)) != 0
                || (term.cues & cue::CHAIN != 0 && cues & (cue::ORDER | cue::LEAD) != 0)
            {
                order_at = order_at.max(end);
            }
            let patterns = term.patterns().filter(|pattern| pattern.needs & !set_bits == 0);
            for pattern in patterns.filter(|pattern| goes_on(pattern, before, tokens, end)) {
                cues |= pattern.cue() | cue_if(token.has(gap::QUOTED) && !token.has(gap::KEY), cue::QUOTED);
            }
        }
    }
    cues
}

/// Guesses at a verb that no rule lists: a word without an ending, before a determiner.
fn is_verb(text: &[u8], word: &Token, next: &Token) -> bool {
    let has_ending = || match text.get(word.span()).unwrap_or_default() {
        [.., b's', b's'] => false,
        [.., b's'] | [.., b'e', b'd'] | [.., b'l', b'y'] | [.., b'i', b'n', b'g'] => true,
        letters => !letters.iter().all(u8::is_ascii_alphabetic),
    };
    next.gives(cue::DETERMINER)
        && next.gap == gap::SPACE
        && !word.gives(cue::COMMON | cue::DANGLING | cue::FILLER)
        && !has_ending()
}

fn follows_pause(token: &Token) -> bool {
    token.has(gap::PAUSE | gap::COLON | gap::CLOSE | gap::RULER) & !token.has(gap::JOINT)
}

/// Whether the word before `next` is part of a name, a call or a key.
fn continues_name(next: &Token) -> bool {
    next.has(gap::CODE | gap::KEY) | (next.has(gap::JOINT) & !next.has(gap::SPACE))
}

/// The word at `at` and each phrase that starts there, with the index of the word after it.
#[inline]
fn terms_at(tokens: &[Token], at: usize) -> impl Iterator<Item = (&'static Term, usize)> {
    let first = (tables::term(tokens[at].term), tokens[at].key, at + 1);
    std::iter::successors(Some(first), |&(term, key, end)| {
        let next = tokens.get(end).filter(|next| term.continues && !next.has(gap::START))?;
        let key = fold::phrase_key(key, next.key);
        Some((tables::term(tables::find(key)), key, end + 1))
    })
    .map(|(term, _, end)| (term, end))
}

/// Whether a pattern holds whose first term has the gap bits `before`, and ends at `end`.
#[inline]
fn goes_on(pattern: &Pattern, before: u32, tokens: &[Token], end: usize) -> bool {
    matches!(pattern.steps(), [first, rest @ ..] if fits(first, before, tokens[end].gap) && matches(rest, tokens, end))
}

fn fits(step: &Step, before: u32, after: u32) -> bool {
    let any = |wanted: u32, bits: u32| wanted == 0 || wanted & bits != 0;
    any(step.before & !gap::SHOUTED, before) && any(step.before & gap::SHOUTED, before) && any(step.after, after)
}

/// Whether `steps` follow from the word at `from`, within the sentence.
fn matches(steps: &[Step], tokens: &[Token], from: usize) -> bool {
    let Some((step, rest)) = steps.split_first() else { return true };
    // The last token starts a sentence, so no index passes it.
    let places = (from..=from + usize::from(step.skip)).take_while(|&at| !tokens[at].has(gap::START));
    let found = places.filter(|&at| tokens[at].term != 0).any(|at| {
        terms_at(tokens, at).any(|(term, end)| {
            term.is_in(step.set)
                && fits(step, tokens[at].gap, tokens[end].gap)
                && (step.absent || matches(rest, tokens, end))
        })
    });
    if step.absent { !found && matches(rest, tokens, from) } else { found }
}
