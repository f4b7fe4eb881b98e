//! Folds and hashes letters. The build script shares this file, so that rules and text are read alike.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// The hash of no letters.
pub(crate) const SEED: u64 = 0xcbf2_9ce4_8422_2325;

/// What a character is to a word.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Glyph {
    /// Part of a word, without case, accent or disguise.
    Letter(u32),
    /// A character of a script whose words are not set apart by spaces. Each is read as a word.
    Syllable(u32),
    /// Nothing that a reader sees.
    Invisible,
    /// Space or punctuation, as its nearest ASCII kin.
    Sign(u8),
}

/// Lower-case letters by ASCII code, with digits as the letters they stand in for. Zero for anything else.
pub(crate) static ASCII_LETTERS: [u8; 256] = {
    let mut letters = [0; 256];
    let mut code = 0_u8;
    while code < 128 {
        if code.is_ascii_digit() {
            letters[code as usize] = b"oi2eas6t89"[(code - b'0') as usize];
        } else if code.is_ascii_alphabetic() {
            letters[code as usize] = code.to_ascii_lowercase();
        }
        code += 1;
    }
    letters
};

/// Classifies a character. `alphabets` holds the folded form of each letter among the first code points, or zero.
pub(crate) fn glyph(c: char, alphabets: &[u16]) -> Glyph {
    match c {
        _ if is_invisible(c) => Glyph::Invisible,
        '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' => Glyph::Syllable(c.into()),
        '\u{300}'..='\u{36f}' => Glyph::Invisible,
        '‘' | '’' => Glyph::Sign(b'\''),
        '“' | '”' | '„' | '«' | '»' | '「' | '」' => Glyph::Sign(b'"'),
        '。' | '।' => Glyph::Sign(b'!'),
        '、' | '،' | '—' | '–' => Glyph::Sign(b','),
        '€' | '£' | '¥' | '₹' => Glyph::Sign(b'$'),
        '【' => Glyph::Sign(b'['),
        '】' => Glyph::Sign(b']'),
        '\u{2028}' | '\u{2029}' => Glyph::Sign(b'\n'),
        '\u{2500}'..='\u{27ff}' | char::REPLACEMENT_CHARACTER => Glyph::Sign(b' '),
        _ => {
            let mut base = None;
            if (c as usize) >= alphabets.len() {
                decompose_compatible(c, |part| base = base.or(Some(part)));
            }
            let base = base.unwrap_or(c);
            match alphabets.get(base as usize) {
                Some(0) => Glyph::Sign(if base.is_ascii() { base as u8 } else { b' ' }),
                Some(&letter) => Glyph::Letter(letter.into()),
                None if is_combining_mark(base) => Glyph::Invisible,
                None if base.is_alphabetic() => Glyph::Letter(base.into()),
                None => Glyph::Sign(b' '),
            }
        }
    }
}

/// Whether a character takes no room on a page. NUL is one, which also makes UTF-16 readable.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\0' | '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
}

/// One step of FNV-1a.
pub(crate) fn absorb(hash: u64, letter: u32) -> u64 {
    (hash ^ u64::from(letter)).wrapping_mul(0x0100_0000_01b3)
}

/// The key of a word, from the hash of its letters.
pub(crate) fn word_key(hash: u64) -> u32 {
    ((hash ^ hash >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// The key of a phrase, from the keys of its start and of its last word.
pub(crate) fn phrase_key(start: u32, word: u32) -> u32 {
    word_key(absorb(absorb(SEED, start), word))
}
