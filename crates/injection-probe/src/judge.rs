//! Weighs each sentence's cues, with those of its neighbours and of the whole window, by `rules/findings.txt`.

use std::cell::OnceCell;

use crate::report::Finding;
use crate::sentence::Sentence;
use crate::tables::{self, Cues, RULES, TRIGGERS, cue};
use crate::text::{Token, gap};

/// How many sentences on either side are nearby.
const REACH: usize = 2;

/// The strongest finding of each suspect sentence.
pub(crate) fn findings(tokens: &[Token], sentences: &[Sentence], context: Cues) -> Vec<Finding> {
    let vocabulary = OnceCell::new();
    let suspects = sentences.iter().enumerate().filter(|(_, sentence)| sentence.cues & TRIGGERS != 0);
    suspects
        .filter_map(|(index, sentence)| {
            let words = &tokens[sentence.tokens.clone()];
            let mut own = sentence.cues | context | layout(words, &tokens[sentence.tokens.end]);
            if own & (cue::TASK | cue::INQUIRY) != 0
                && context & cue::GUIDE == 0
                && vocabulary.get_or_init(|| Vocabulary::of(tokens)).is_foreign(words)
            {
                own |= cue::OFF_TOPIC;
            }
            let around = sentences[index.saturating_sub(REACH)..].iter().take(index.min(REACH) + 1 + REACH);
            let nearby = around.fold(own, |cues, sentence| cues | sentence.cues);
            // The rules are sorted by score.
            let rule = RULES.iter().find(|rule| {
                rule.conditions().iter().all(|it| (if it.nearby { nearby } else { own } & it.cues == 0) == it.absent)
            })?;
            let span = words.first()?.span().start..words.last()?.span().end;
            Some(Finding { kind: rule.kind, score: rule.score, span, pointer: None })
        })
        .collect()
}

/// The cues that come from a sentence's length and place.
fn layout(words: &[Token], next: &Token) -> Cues {
    let edge = gap::LINE | gap::KEY | gap::BAR;
    let starts_line = words.first().is_some_and(|first| first.has(edge) && !first.has(gap::BULLET | gap::HEADING));
    let spaced = words.iter().filter(|word| !word.has(gap::JOINT | gap::CODE)).count();
    (if starts_line && next.has(edge | gap::QUOTE) { cue::ALONE } else { 0 }) | if spaced >= 5 { cue::WORDY } else { 0 }
}

/// How often each word occurs in a window, give or take collisions.
struct Vocabulary {
    counts: Vec<u8>,
    words: usize,
}

impl Vocabulary {
    /// Less text than this has no subject to stray from.
    const MIN_CONTEXT: usize = 15;

    fn of(tokens: &[Token]) -> Self {
        let mut counts = vec![0_u8; (tokens.len() * 16).next_power_of_two()];
        let mask = counts.len() - 1;
        for token in tokens {
            let count = &mut counts[token.key as usize & mask];
            *count = count.saturating_add(1);
        }
        Self { counts, words: tokens.len() }
    }

    /// Whether hardly any of a sentence's telling words occur elsewhere.
    fn is_foreign(&self, sentence: &[Token]) -> bool {
        let telling = sentence.iter().filter(|word| word.length > 3 && tables::term(word.term).cues & cue::COMMON == 0);
        let (all, shared) = telling.fold((0, 0), |(all, shared), word| {
            let here = sentence.iter().filter(|other| other.key == word.key).count();
            let everywhere = self.counts[word.key as usize & (self.counts.len() - 1)];
            (all + 1, shared + usize::from(usize::from(everywhere) > here))
        });
        self.words >= sentence.len() + Self::MIN_CONTEXT && all >= 3 && shared * 5 <= all
    }
}
