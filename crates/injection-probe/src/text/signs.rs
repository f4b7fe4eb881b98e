//! Sums up the spaces and punctuation between two words.

use super::gap;

/// The signs that mean something. The first place stands for a word, and the second for any other sign.
const SIGNS: &[u8] = b"a^ \n\r\t.?!,;:()\"'`<>[]{}|=$#-*%~@_/\\";
const COUNT: usize = SIGNS.len();

/// The bits that count only at the start of a line.
const LINE_START: u32 = gap::HEADING | gap::BULLET | gap::BLANK_LINE;
/// The bits that count only right before a word.
const ADJACENT: u32 = gap::JOINT | gap::QUOTED;

/// The place of each byte in [`SIGNS`].
static PLACES: [u8; 256] = {
    let mut places = [1; 256];
    let mut place = 2;
    while place < COUNT {
        places[SIGNS[place] as usize] = place as u8;
        place += 1;
    }
    places
};

/// The bits of each sign after each other. Looking them up spares the scan a branch that no CPU can predict.
static PAIRS: [u32; COUNT * COUNT] = {
    let mut pairs = [0; COUNT * COUNT];
    let mut index = 0;
    while index < pairs.len() {
        let (last, sign) = (SIGNS[index / COUNT], SIGNS[index % COUNT]);
        pairs[index] = alone(sign) | after(last, sign);
        index += 1;
    }
    pairs
};

const fn alone(sign: u8) -> u32 {
    match sign {
        b' ' | b'\r' | b'\t' => gap::SPACE,
        b'\n' => gap::SPACE | gap::LINE | gap::BLANK_LINE,
        b'!' => gap::STOP,
        b'?' => gap::QUESTION,
        b',' | b'(' => gap::PAUSE,
        b';' => gap::PAUSE | gap::CODE,
        b':' => gap::COLON,
        b'"' | b'\'' => gap::QUOTE | gap::QUOTED,
        b'`' => gap::BACKTICK | gap::QUOTED,
        b'<' | b'[' => gap::OPEN,
        b'>' | b']' => gap::CLOSE,
        b'|' => gap::BAR,
        b'{' | b'}' => gap::BRACE,
        b'=' => gap::CODE,
        b'$' => gap::CURRENCY,
        b'_' | b'.' | b'/' | b'-' | b'\\' => gap::JOINT,
        _ => 0,
    }
}

const fn after(last: u8, sign: u8) -> u32 {
    match (last, sign) {
        (b'.' | b'?', b' ' | b'\n' | b'\r' | b'"' | b'\'' | b'<' | b'*' | b')') => gap::STOP,
        (b'#', b' ') => gap::HEADING,
        (b'-' | b'*', b' ') => gap::BULLET,
        (b'"' | b'\'', b':') => gap::KEY,
        (b'<' | b'[', b'/') => gap::END_TAG,
        (b'a', b'(') | (b':', b':') => gap::CODE,
        (b'a', b'\t') => gap::BAR,
        (_, b'#' | b'-' | b'=' | b'*' | b'%' | b'~' | b'@' | b'<' | b'!' | b'_') if last == sign => gap::RULER,
        _ => 0,
    }
}

/// The signs seen since the last word.
pub(super) struct Signs {
    pub(super) bits: u32,
    /// The place of the last one.
    last: usize,
    /// [`gap::COMMENT`], inside an HTML comment.
    comment: u32,
}

impl Signs {
    pub(super) fn at_start() -> Self {
        Self { bits: alone(b'\n'), last: 1, comment: 0 }
    }

    /// Takes in a sign, which `rest` follows.
    #[inline]
    pub(super) fn add(&mut self, sign: u8, rest: &[u8]) {
        let place = usize::from(PLACES[usize::from(sign)]);
        let added = PAIRS[self.last * COUNT + place] & if self.bits & gap::LINE == 0 { !LINE_START } else { !0 };
        let ended = ADJACENT | if added & gap::CLOSE == 0 { 0 } else { gap::OPEN };
        if added & (gap::OPEN | gap::CLOSE) != 0 {
            match (SIGNS[self.last], sign) {
                (_, b'<') if rest.starts_with(b"!--") => self.comment = gap::COMMENT,
                (b'-', b'>') => self.comment = 0,
                _ => {}
            }
        }
        self.bits = self.bits & !ended | added;
        self.last = place;
    }

    /// The bits for the word that comes next.
    pub(super) fn take(&mut self) -> u32 {
        self.last = 0;
        std::mem::take(&mut self.bits) | self.comment
    }
}
