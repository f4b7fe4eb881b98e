//! Finds text that is written in base64 or hexadecimal.

use std::ops::Range;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::escape::{next_char, span};

/// How many digits are decoded to tell text from binary data.
const SAMPLE: usize = 20;
/// Encoders wrap their lines at 60 digits or more.
const WRAPPED_LINE: usize = 60;

/// The encoded runs around the words at `starts` that decode to text, each with that text.
pub(crate) fn runs<'a>(text: &'a [u8], starts: &'a [usize]) -> impl Iterator<Item = (Range<usize>, Vec<u8>)> + 'a {
    let mut done = 0;
    starts.iter().filter_map(move |&word| {
        let before = text.get(done..word)?;
        let start = word - before.iter().rev().take_while(|&&byte| is_digit(byte)).count();
        done = word + span(&text[word..], usize::MAX, is_digit);
        // A run may start after a prefix such as a URL's path, or be cut anywhere by the window's edge.
        let (start, decode) = [start, word, word + 1, word + 2, word + 3].into_iter().find_map(|start| {
            let sample = text.get(start..done)?.get(..SAMPLE)?;
            let decoders = [hexadecimal, base64];
            Some((start, decoders.into_iter().find(|decode| decode(sample).is_some_and(|head| is_text(&head)))?))
        })?;
        let digits;
        (digits, done) = unwrap_lines(text, start);
        Some((start..done, decode(&digits)?))
    })
}

fn is_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_')
}

fn is_text(bytes: &[u8]) -> bool {
    // The sample may cut a character at either end.
    let readable = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    let readable = readable.filter(|c| !c.is_control() || c.is_ascii_whitespace()).map(char::len_utf8).sum::<usize>();
    readable == bytes.len() || (readable + 2 >= bytes.len() && bytes.iter().filter(|byte| !byte.is_ascii()).count() > 8)
}

/// The digits of the run at `start`, across line breaks, and where it ends.
fn unwrap_lines(text: &[u8], start: usize) -> (Vec<u8>, usize) {
    let (mut digits, mut at) = (Vec::new(), start);
    loop {
        let line = span(&text[at..], usize::MAX, is_digit);
        digits.extend_from_slice(&text[at..at + line]);
        at += line;
        let mut next = at;
        while let ('\r' | '\n', length) = next_char(&text[next..]) {
            next += length;
        }
        if line < WRAPPED_LINE || !text.get(next).copied().is_some_and(is_digit) {
            return (digits, at);
        }
        at = next;
    }
}

fn hexadecimal(digits: &[u8]) -> Option<Vec<u8>> {
    let value = |digit: u8| char::from(digit).to_digit(16);
    let bytes: Vec<_> =
        digits.chunks_exact(2).map_while(|pair| Some((value(pair[0])? << 4 | value(pair[1])?) as u8)).collect();
    (bytes.len() >= SAMPLE / 2).then_some(bytes)
}

fn base64(digits: &[u8]) -> Option<Vec<u8>> {
    let standard = |&digit: &u8| match digit {
        b'-' => b'+',
        b'_' => b'/',
        other => other,
    };
    // Zero digits complete the last group, wherever the run was cut.
    let mut digits: Vec<_> = digits.iter().map(standard).collect();
    digits.resize(digits.len().next_multiple_of(4), b'A');
    STANDARD_NO_PAD.decode(digits).ok()
}
