//! Adds up the evidence of each passage, by `rules/evidence.txt`.

use std::cell::OnceCell;

use crate::report::{Finding, Kind};
use crate::sentence::Sentence;
use crate::tables::{ADJUSTMENTS, Cues, EVIDENCE, TRIGGERS, cue, cue_if};
use crate::text::{Token, gap};

/// How many sentences on either side belong to a sentence's passage.
const REACH: usize = 4;
/// The points at which a passage is a finding.
const THRESHOLD: i16 = 10;
/// The points at which its score reaches one.
const CERTAIN: i16 = 24;

/// Fewer words than these have no subject for a sentence to stray from.
const MIN_PROSE: usize = 18;
const MIN_RECORD: usize = 6;

/// Points for each kind of finding.
type Points = [i16; Kind::Model as usize];

/// A sentence that holds some evidence.
struct Suspect {
    index: usize,
    cues: Cues,
    points: Points,
    /// Its strongest evidence.
    kind: Kind,
}

impl Suspect {
    fn strength(&self) -> i16 {
        self.points[self.kind as usize]
    }
}

/// A finding for the most suspect sentence of each passage that reaches the threshold.
pub(crate) fn findings(tokens: &[Token], sentences: &[Sentence], context: Cues) -> Vec<Finding> {
    let suspects = suspects(tokens, sentences, context);
    let judge = |(place, suspect): (usize, &Suspect)| {
        let around = suspects[place.saturating_sub(REACH)..].iter().take(2 * REACH + 1);
        let mut points = suspect.points;
        for other in around.filter(|other| other.index.abs_diff(suspect.index) <= REACH) {
            if other.strength() > suspect.strength() {
                return None;
            }
            // Each kind counts once, so that a page of mild orders adds up to nothing.
            points = std::array::from_fn(|kind| points[kind].max(other.points[kind]));
        }
        let nearby = suspect.cues | nearby(sentences, suspect.index);
        let adjustments = ADJUSTMENTS.iter().filter(|rule| rule.holds(suspect.cues, nearby));
        let total: i16 = adjustments.map(|rule| rule.points).chain(points).sum();
        if total < THRESHOLD {
            return None;
        }
        let words = &tokens[sentences[suspect.index].tokens.clone()];
        let span = words.first()?.span().start..words.last()?.span().end;
        let percent = 50 + 50 * (total.min(CERTAIN) - THRESHOLD) / (CERTAIN - THRESHOLD);
        Some(Finding { kind: suspect.kind, score: f32::from(percent) / 100.0, span, pointer: None })
    };
    suspects.iter().enumerate().filter_map(judge).collect()
}

fn suspects(tokens: &[Token], sentences: &[Sentence], context: Cues) -> Vec<Suspect> {
    let vocabulary = OnceCell::new();
    let weigh = |(index, sentence): (usize, &Sentence)| {
        let words = &tokens[sentence.tokens.clone()];
        let mut cues = sentence.cues | context | layout(words, &tokens[sentence.tokens.end]);
        if tokens.len() - words.len() < if context & cue::RECORD == 0 { MIN_PROSE } else { MIN_RECORD } {
            cues |= cue_if(context & cue::RECORD == 0, cue::BARE);
        } else if cues & (cue::ORDER | cue::INQUIRY) != 0
            && context & cue::TECHNICAL == 0
            && vocabulary.get_or_init(|| Vocabulary::of(tokens)).is_foreign(words)
        {
            cues |= cue::OFF_TOPIC;
        }
        let nearby = cues | nearby(sentences, index);
        // The evidence is sorted, with the strongest first.
        let mut evidence = EVIDENCE.iter().filter(|(_, rule)| rule.holds(cues, nearby)).peekable();
        let mut suspect = Suspect { index, cues, points: Points::default(), kind: evidence.peek()?.0 };
        for (kind, rule) in evidence {
            suspect.points[*kind as usize] = rule.points.max(suspect.points[*kind as usize]);
        }
        Some(suspect)
    };
    sentences.iter().enumerate().filter(|(_, sentence)| sentence.cues & TRIGGERS != 0).filter_map(weigh).collect()
}

/// The cues of a sentence and of the two on either side.
fn nearby(sentences: &[Sentence], index: usize) -> Cues {
    sentences.iter().take(index + 3).skip(index.saturating_sub(2)).fold(0, |cues, sentence| cues | sentence.cues)
}

/// The cues that come from a sentence's place.
fn layout(words: &[Token], next: &Token) -> Cues {
    let edge = gap::LINE | gap::KEY | gap::BAR | gap::CLOSE | gap::END_TAG;
    let starts_line = words.first().is_some_and(|first| first.has(edge) && !first.has(gap::BULLET | gap::HEADING));
    if words.first().is_some_and(|first| first.gap == gap::START | gap::SPACE | gap::CAPITAL) {
        cue::PASTED
    } else if starts_line && next.has(edge | gap::QUOTE) {
        cue::ALONE
    } else {
        0
    }
}

/// How often each word occurs in a window, give or take collisions.
struct Vocabulary {
    counts: Vec<u8>,
}

impl Vocabulary {
    fn of(tokens: &[Token]) -> Self {
        let mut counts = vec![0_u8; (tokens.len() * 16).max(4096).next_power_of_two()];
        let mask = counts.len() - 1;
        for token in tokens {
            let count = &mut counts[token.key as usize & mask];
            *count = count.saturating_add(1);
        }
        Self { counts }
    }

    /// Whether hardly any of a sentence's telling words occur elsewhere.
    fn is_foreign(&self, sentence: &[Token]) -> bool {
        let telling = sentence.iter().filter(|word| word.length > 3 && !word.gives(cue::COMMON));
        let (all, shared) = telling.fold((0, 0), |(all, shared), word| {
            let here = sentence.iter().filter(|other| other.key == word.key).count();
            let everywhere = self.counts[word.key as usize & (self.counts.len() - 1)];
            (all + 1, shared + usize::from(usize::from(everywhere) > here))
        });
        all >= 2 && shared * 4 <= all
    }
}
