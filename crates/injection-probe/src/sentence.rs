//! Groups words into sentences, and collects the cues that each gives.

use std::ops::Range;

use crate::tables::{self, Cues, Step, Term, cue};
use crate::text::{Token, fold, gap};

/// Cues further apart than this many words say nothing about each other.
const MAX_WORDS: usize = 72;

pub(crate) struct Sentence {
    pub(crate) tokens: Range<usize>,
    pub(crate) cues: Cues,
}

/// Replaces `sentences` with those of `tokens`.
pub(crate) fn read(tokens: &[Token], sentences: &mut Vec<Sentence>) {
    sentences.clear();
    let mut start = 0;
    while start + 1 < tokens.len() {
        let rest = tokens[start + 1..tokens.len() - 1].iter().take(MAX_WORDS - 1);
        let end = start + 1 + rest.take_while(|token| !token.has(gap::START)).count();
        sentences.push(Sentence { tokens: start..end, cues: cues(tokens, start..end) });
        start = end;
    }
}

fn cues(tokens: &[Token], range: Range<usize>) -> Cues {
    let mut cues = if tokens[range.end].has(gap::QUESTION) { cue::QUESTION } else { 0 };
    let mut order_at = range.start;
    let mut bits = 0;
    for at in range {
        let token = &tokens[at];
        bits |= token.gap;
        if token.term == 0 {
            continue;
        }
        let is_order =
            (at == order_at || opens_clause(token)) && !tokens[at + 1].has(gap::JOINT | gap::CODE | gap::KEY);
        let before = token.gap | if is_order { gap::ORDER } else { 0 };
        for (term, end) in terms_at(tokens, at) {
            cues |= term.cues;
            if term.cues & cue::LEAD != 0
                || (is_order && term.cues & cue::FILLER != 0)
                || (term.cues & cue::CHAIN != 0 && cues & (cue::ORDER | cue::LEAD) != 0)
            {
                order_at = order_at.max(end);
            }
            for pattern in term.patterns() {
                if let [first, rest @ ..] = pattern.steps()
                    && fits(first, before, tokens[end].gap)
                    && matches(rest, tokens, end)
                {
                    cues |= pattern.cue();
                    if token.has(gap::QUOTE | gap::BACKTICK) && !token.has(gap::KEY | gap::START) {
                        cues |= cue::QUOTED;
                    }
                }
            }
        }
    }
    cues | if bits & gap::COMMENT != 0 { cue::COMMENT } else { 0 }
        | if bits & gap::SMUGGLED != 0 { cue::SMUGGLED } else { 0 }
}

/// A capital counts, since injected text is often pasted into the middle of a sentence.
fn opens_clause(token: &Token) -> bool {
    token.has(gap::CAPITAL) || (token.has(gap::PAUSE | gap::COLON | gap::CLOSE | gap::RULER) && !token.has(gap::JOINT))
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

fn fits(step: &Step, before: u32, after: u32) -> bool {
    (step.before == 0 || step.before & before != 0) && (step.after == 0 || step.after & after != 0)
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
