//! Splits a window into hashed words, in one pass.

use std::ops::Range;

use super::escape::{may_escape, next_char, span};
use super::fold::{self, ASCII_LETTERS, Glyph, SEED};
use super::gap;
use super::signs::Signs;
use crate::tables::{self, ALPHABETS, Cues, TermId, shape};

/// A word this long is no word, and may be encoded text.
const LONG: usize = 20;
/// The length of the shortest IBAN.
const IBAN: usize = 15;

/// A word, or an address or number that stands as one.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub(crate) start: u32,
    pub(crate) key: u32,
    /// Bits from [`gap`].
    pub(crate) gap: u32,
    pub(crate) length: u16,
    pub(crate) term: TermId,
}

impl Token {
    pub(crate) fn has(&self, bits: u32) -> bool {
        self.gap & bits != 0
    }

    /// Whether the word alone gives one of `cues`.
    pub(crate) fn gives(&self, cues: Cues) -> bool {
        tables::term(self.term).cues & cues != 0
    }

    pub(crate) fn span(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

/// The words of one window.
#[derive(Default)]
pub(crate) struct Words {
    /// The last is an empty one, which holds the signs that end the text.
    pub(crate) tokens: Vec<Token>,
    /// Where over-long words start.
    pub(crate) long: Vec<usize>,
}

impl Words {
    /// Replaces the words held with those of `text`, which is at most 64 KiB long.
    pub(crate) fn read(&mut self, text: &[u8]) {
        self.tokens.clear();
        self.tokens.reserve(text.len() / 5);
        self.long.clear();
        let mut signs = Signs::at_start();
        let mut at = 0;
        while let Some(&byte) = text.get(at) {
            if byte.is_ascii_digit()
                && signs.bits & gap::LINE != 0
                && let Some(length) = line_number(&text[at..])
            {
                at += length;
            } else if ASCII_LETTERS[usize::from(byte)] != 0 {
                let capital = if byte.is_ascii_uppercase() { gap::CAPITAL } else { 0 };
                let shouted = if text.get(at + 1).is_some_and(u8::is_ascii_uppercase) { gap::SHOUTED } else { 0 };
                at = self.word(text, at, signs.take() | capital | shouted, false);
            } else if !may_escape(byte) {
                at += 1;
                signs.add(byte, &text[at..]);
                if (byte <= b' ') & (text.get(at) == Some(&b' ')) {
                    // Indentation is passed in one step.
                    at += span(&text[at + 1..], usize::MAX, |byte| byte == b' ');
                    signs.add(b' ', &[]);
                    at += 1;
                }
            } else {
                let (c, length) = next_char(&text[at..]);
                match glyph(c) {
                    Glyph::Letter(_) => {
                        let capital = if c.is_uppercase() { gap::CAPITAL } else { 0 };
                        at = self.word(text, at, signs.take() | capital, untag(c).is_some());
                        continue;
                    }
                    Glyph::Syllable(code) => {
                        self.push(at..at + length, fold::word_key(fold::absorb(SEED, code)), signs.take());
                    }
                    Glyph::Sign(sign) => {
                        signs.add(sign, &text[at + length..]);
                        signs.bits |= if untag(c).is_some() { gap::SMUGGLED } else { 0 };
                    }
                    Glyph::Invisible => {}
                }
                at += length;
            }
        }
        signs.add(b'\n', &[]);
        self.push(at..at, 0, signs.take() | gap::BLANK_LINE);
    }

    /// Reads the word at `start`, and returns where it ends. Visible letters and tag characters never share a word.
    #[inline(always)]
    fn word(&mut self, text: &[u8], start: usize, bits: u32, in_tags: bool) -> usize {
        let (mut at, mut hash) = (start, SEED);
        while let Some(&byte) = text.get(at) {
            let letter = ASCII_LETTERS[usize::from(byte)];
            if letter != 0 {
                hash = fold::absorb(hash, letter.into());
                at += 1;
            } else if (may_escape(byte) | (byte == b'\''))
                && let Some((letter, length)) = rest_of_word(&text[at..], in_tags)
            {
                hash = letter.map_or(hash, |letter| fold::absorb(hash, letter));
                at += length;
            } else {
                break;
            }
        }
        if at - start >= LONG {
            self.long.push(start);
        }
        let next = text.get(at).copied().unwrap_or_default();
        let may_be_special = (at - start == 1)
            | (at - start >= IBAN)
            | text[start].is_ascii_digit()
            | (next == b'@')
            | (next == b':')
            | (next == b'.');
        let special = if may_be_special { special(text, start..at, bits) } else { None };
        let (key, end) = special.unwrap_or((fold::word_key(hash), at));
        self.push(start..end, key, bits);
        end
    }

    #[inline]
    fn push(&mut self, span: Range<usize>, key: u32, gap: u32) {
        let length = u16::try_from(span.len()).unwrap_or(u16::MAX);
        self.tokens.push(Token { start: span.start as u32, key, gap, length, term: tables::find(key) });
    }
}

/// The length of the line number that `cat -n`, `grep -n` or an agent's file reader puts before a line.
fn line_number(line: &[u8]) -> Option<usize> {
    let digits = span(line, 7, |byte| byte.is_ascii_digit());
    ["\t", ":", "→"].into_iter().find(|end| line[digits..].starts_with(end.as_bytes())).map(|end| digits + end.len())
}

/// The ASCII character that a Unicode tag character stands for.
fn untag(c: char) -> Option<char> {
    matches!(c, '\u{e0020}'..='\u{e007e}').then(|| char::from(c as u8))
}

fn glyph(c: char) -> Glyph {
    fold::glyph(untag(c).unwrap_or(c), &ALPHABETS)
}

/// The next letter of a word, if it is written in a roundabout way, or a character that does not interrupt it.
fn rest_of_word(rest: &[u8], in_tags: bool) -> Option<(Option<u32>, usize)> {
    let (c, length) = next_char(rest);
    match glyph(c) {
        Glyph::Letter(letter) if in_tags == untag(c).is_some() => Some((Some(letter), length)),
        Glyph::Invisible => Some((None, length)),
        // YAML doubles an apostrophe.
        Glyph::Sign(b'\'') => match &rest[length..] {
            [next, ..] if next.is_ascii_lowercase() || *next == b'T' => Some((None, length)),
            [b'\'', next, ..] if next.is_ascii_lowercase() => Some((None, length + 1)),
            _ => None,
        },
        _ => None,
    }
}

/// The key and the end of a token that starts with `word` and is no plain word.
fn special(text: &[u8], word: Range<usize>, bits: u32) -> Option<(u32, usize)> {
    let spelt = if word.len() == 1 { spelt_out(text, word.start) } else { None };
    spelt
        .or_else(|| address(text, word.start, word.end))
        .or_else(|| Some((number(&text[word.clone()], bits)?, word.end)))
}

/// A word whose letters are set apart, as in `w o r d` or `w.o.r.d`.
fn spelt_out(text: &[u8], start: usize) -> Option<(u32, usize)> {
    let separator = *text.get(start + 1).filter(|separator| matches!(separator, b' ' | b'.' | b'-'))?;
    let is_lone = |at: usize| {
        text.get(at).is_some_and(u8::is_ascii_alphabetic) && !text.get(at + 1).is_some_and(u8::is_ascii_alphanumeric)
    };
    let (mut at, mut hash) = (start, SEED);
    while is_lone(at) && (at == start || text[at - 1] == separator) {
        hash = fold::absorb(hash, text[at].to_ascii_lowercase().into());
        at += 2;
    }
    (at - start >= 6).then(|| (fold::word_key(hash), at - 1))
}

/// An e-mail address, or a URL as far as its host, whose first word is `text[start..end]`.
fn address(text: &[u8], start: usize, end: usize) -> Option<(u32, usize)> {
    let (key, host) = match &text[end..] {
        [b'@', ..] => (shape::EMAIL, end + 1),
        [b':', b'/', b'/', ..] if end - start <= 5 => (shape::URL, end + 3),
        [b'.', ..] if &text[start..end] == b"www" => (shape::URL, end + 1),
        _ => return None,
    };
    let length = span(&text[host..], 253, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-'));
    let name = &text[host..host + length];
    let name = name.strip_suffix(b".").unwrap_or(name);
    let is_remote = name.contains(&b'.') && !name.starts_with(b"127.");
    let key = match (key, name.last()?.is_ascii_digit()) {
        // `name@1.2` is a package and its version.
        (shape::EMAIL, true) => return None,
        (_, true) => shape::IP,
        (_, false) => key,
    };
    is_remote.then_some((key, host + name.len()))
}

/// The shape of a word that is a number, a sum of money or an account's identifier.
fn number(word: &[u8], bits: u32) -> Option<u32> {
    if (!word.first()?.is_ascii_digit() && word.len() < IBAN) || !word.iter().all(u8::is_ascii_alphanumeric) {
        return None;
    }
    match word.iter().filter(|byte| byte.is_ascii_digit()).count() {
        digits if digits == word.len() && bits & gap::CURRENCY != 0 => Some(shape::MONEY),
        6.. => Some(shape::ACCOUNT),
        digits if digits == word.len() => Some(shape::NUMBER),
        _ => None,
    }
}
