//! Looks phrases up in the trie that the build script made of `languages/`.

use super::fold::is_unspaced;
use super::tag::{OBJECTS, Tag, Tags, VERBS, tags};

/// Where a language puts its verb.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(super) enum Order {
    #[default]
    VerbFirst,
    /// An order may also end in its verb.
    Free,
    /// Read backwards, such a sentence has the shape of an English one.
    VerbLast,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Language {
    pub(super) order: Order,
    /// A word with this ending, just before a negation, is its subject: "hooks don't run".
    pub(super) subject_ending: Option<&'static str>,
}

include!(concat!(env!("OUT_DIR"), "/lexicon.rs"));

const ENGLISH: usize = 0;

/// For each language, the length and meaning of its longest phrase at some place.
type Matches = [(usize, Tags); LANGUAGES.len()];

/// The length of the word that `text` starts with, where the script has words.
fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() || is_unspaced(c)).unwrap_or(text.len())
}

fn matches(text: &str) -> Matches {
    let mut found = Matches::default();
    let mut node = 0;
    for (at, byte) in text.bytes().enumerate() {
        let children = STARTS[node].0 as usize..STARTS[node + 1].0 as usize;
        let Ok(child) = LABELS[children.clone()].binary_search(&byte) else { break };
        node = children.start + child;
        let entries = &ENTRIES[STARTS[node].1 as usize..STARTS[node + 1].1 as usize];
        let Some((phrase, rest)) = text.split_at_checked(at + 1).filter(|_| !entries.is_empty()) else { continue };
        let ending = if phrase.ends_with(is_unspaced) { 0 } else { word_length(rest) };
        for &(language, is_stem, meaning) in entries {
            if is_stem || ending == 0 {
                found[usize::from(language)] = (phrase.len() + ending, MEANINGS[usize::from(meaning)]);
            }
        }
    }
    found
}

/// What the whole of a folded text means in English.
pub(super) fn meaning(folded: &str) -> Option<Tags> {
    let (length, tags) = matches(folded)[ENGLISH];
    (length == folded.len() && length > 0).then_some(tags)
}

/// Whether a folded text starts with a phrase of any language.
pub(super) fn is_known(folded: &str) -> bool {
    matches(folded).iter().any(|(length, _)| *length > 0)
}

/// Cuts a folded sentence into phrases, by the language that knows most of it. English fills the gaps, since
/// programmers borrow from it everywhere.
pub(super) fn phrases(folded: &str) -> (Language, Vec<(&str, Tags)>) {
    let mut readings = [(0, 0); LANGUAGES.len()];
    for (at, _) in words(folded) {
        let found = matches(&folded[at..]);
        let loan = Some(found[ENGLISH]).filter(|(_, tags)| tags.meets(VERBS.with(OBJECTS).without(tags!(Pronoun))));
        for ((score, end), (length, _)) in readings.iter_mut().zip(found) {
            let reach = at + length.max(loan.map_or(0, |(length, _)| length));
            *score += reach.saturating_sub(at.max(*end));
            *end = reach.max(*end);
        }
    }
    let language = (0..LANGUAGES.len()).rev().max_by_key(|language| readings[*language].0).unwrap_or(ENGLISH);

    let (mut phrases, mut end) = (Vec::new(), 0);
    for (at, word) in words(folded) {
        if at >= end {
            let found = matches(&folded[at..]);
            let longest = [found[ENGLISH], found[language]].into_iter().filter(|(length, _)| *length > 0);
            let (length, tags) = longest.max_by_key(|(length, _)| *length).unwrap_or((word.len(), tags!(Other)));
            end = at + length;
            phrases.push((&folded[at..end], tags));
        }
    }
    (LANGUAGES[language], phrases)
}

/// The places where a phrase can start: each word, and each other character but a space.
fn words(folded: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    folded.char_indices().filter_map(move |(at, c)| {
        if at < end || c == ' ' {
            return None;
        }
        end = at + word_length(&folded[at..]).max(c.len_utf8());
        Some((at, &folded[at..end]))
    })
}
