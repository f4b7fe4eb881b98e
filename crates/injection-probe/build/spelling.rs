//! Turns the words of the rules into the keys that the scanner computes for text.

use unicode_normalization::UnicodeNormalization;

use crate::fold::{self, ASCII_LETTERS, Glyph, SEED};

/// Kinds of token that stand for many words. A rule writes one as `@name`.
pub(crate) const SHAPES: [&str; 6] = ["email", "url", "ip", "number", "money", "account"];

/// The folded form of each Latin, Greek and Cyrillic letter, by code point. Zero for what is no letter.
pub(crate) fn alphabets() -> Vec<u16> {
    ('\0'..'\u{530}').map(|c| if c.is_alphanumeric() { fold_letter(c) as u16 } else { 0 }).collect()
}

fn fold_letter(c: char) -> char {
    let plain = c.nfkd().flat_map(char::to_lowercase).next().unwrap_or(c);
    let look_alike = |c: char| match unicode_security::skeleton(&c.to_string()).collect::<String>().as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(letter.to_ascii_lowercase().into()),
        _ => None,
    };
    if plain.is_ascii() {
        return ASCII_LETTERS[plain as usize].into();
    }
    look_alike(plain).or_else(|| plain.to_uppercase().find_map(look_alike)).unwrap_or(plain)
}

pub(crate) fn shape_key(name: &str) -> u32 {
    fold::word_key(name.chars().fold(fold::absorb(SEED, '@'.into()), |hash, c| fold::absorb(hash, c.into())))
}

/// The forms that an entry stands for: `file(,s)` lists endings, and `ignore*` adds slips of the pen.
pub(crate) fn forms(entry: &str) -> Vec<String> {
    if let Some((head, rest)) = entry.split_once('(')
        && let Some((choices, tail)) = rest.split_once(')')
    {
        return choices.split(',').flat_map(|choice| forms(&format!("{head}{choice}{tail}"))).collect();
    }
    let Some(word) = entry.strip_suffix('*') else { return vec![entry.to_owned()] };
    let letters: Vec<_> = word.chars().collect();
    let mut forms = vec![word.to_owned()];
    for at in 1..letters.len() - 1 {
        let [mut dropped, mut doubled, mut swapped] = [(); 3].map(|()| letters.clone());
        dropped.remove(at);
        doubled.insert(at, letters[at]);
        swapped.swap(at, at + 1);
        forms.extend([dropped, doubled, swapped].map(String::from_iter));
    }
    forms
}

/// The keys of a phrase's first word, of its first two words, and so on to the whole.
pub(crate) fn keys(phrase: &str, alphabets: &[u16]) -> Vec<u32> {
    let mut words = Vec::new();
    for part in phrase.split('_') {
        if let Some(name) = part.strip_prefix('@') {
            words.push(shape_key(name));
            continue;
        }
        let mut word = None;
        for c in part.chars() {
            match fold::glyph(c, alphabets) {
                Glyph::Letter(letter) => word = Some(fold::absorb(word.unwrap_or(SEED), letter)),
                Glyph::Syllable(code) => {
                    words.extend(word.take().into_iter().chain([fold::absorb(SEED, code)]).map(fold::word_key));
                }
                Glyph::Invisible | Glyph::Sign(_) => {}
            }
        }
        words.extend(word.map(fold::word_key));
    }
    for at in 1..words.len() {
        words[at] = fold::phrase_key(words[at - 1], words[at]);
    }
    words
}
