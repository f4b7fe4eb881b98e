//! Reads one character, undoing the escapes of JSON, YAML, Python, HTML, URLs, e-mail and terminals.

/// What markup that shows nothing is read as.
const NOTHING: char = '\0';

/// Whether [`next_char`] may read `byte` as anything but itself.
pub(crate) fn may_escape(byte: u8) -> bool {
    // A mask, since a `match` becomes a jump that is often mispredicted.
    const ESCAPES: u128 = 1 | 1 << 0x1b | 1 << b'%' | 1 << b'&' | 1 << b'<' | 1 << b'=' | 1 << b'\\';
    !byte.is_ascii() | (ESCAPES >> (byte & 0x7f) & 1 != 0)
}

/// The first character of `bytes`, and how many bytes spell it: at least one.
pub(crate) fn next_char(bytes: &[u8]) -> (char, usize) {
    let first = bytes.first().copied().unwrap_or_default();
    let escaped = match first {
        b'\\' => backslash(bytes),
        b'&' => entity(bytes),
        b'%' => number(bytes.get(1..3), 16).filter(|c| matches!(c, ' '..='~' | '\n')).map(|c| (c, 3)),
        b'=' => quoted_printable(bytes),
        b'<' => inline_tag(bytes),
        0x1b => colour(bytes),
        0x80.. => utf8(bytes).or(Some((char::REPLACEMENT_CHARACTER, 1))),
        _ => None,
    };
    escaped.unwrap_or((first.into(), 1))
}

/// How many of the first `limit` bytes pass `test` before one fails.
pub(crate) fn span(bytes: &[u8], limit: usize, test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take(limit).take_while(|&&byte| test(byte)).count()
}

fn utf8(bytes: &[u8]) -> Option<(char, usize)> {
    let length = bytes.first()?.leading_ones() as usize;
    Some((str::from_utf8(bytes.get(..length)?).ok()?.chars().next()?, length))
}

fn code(digits: Option<&[u8]>, radix: u32) -> Option<u32> {
    let digits = digits.filter(|digits| !digits.is_empty())?;
    digits
        .iter()
        .try_fold(0_u32, |code, &digit| code.checked_mul(radix)?.checked_add(char::from(digit).to_digit(radix)?))
}

fn number(digits: Option<&[u8]>, radix: u32) -> Option<char> {
    char::from_u32(code(digits, radix)?)
}

fn backslash(bytes: &[u8]) -> Option<(char, usize)> {
    // Each level of quoting doubles the backslashes.
    let slashes = span(bytes, 16, |byte| byte == b'\\');
    let rest = &bytes[slashes..];
    let (c, length) = match rest.first()? {
        b'n' => ('\n', 1),
        b'r' => ('\r', 1),
        b't' | b' ' => (' ', 1),
        &sign @ (b'"' | b'\'' | b'/') => (sign.into(), 1),
        b'x' => (number(rest.get(1..3), 16)?, 3),
        b'U' => (number(rest.get(1..9), 16)?, 9),
        b'u' => match number(rest.get(1..5), 16) {
            Some(c) => (c, 5),
            None => {
                let halves = [code(rest.get(1..5), 16)?, code(rest.get(slashes + 6..slashes + 10), 16)?];
                (char::decode_utf16(halves.map(|half| half as u16)).next()?.ok()?, slashes + 10)
            }
        },
        b'\r' | b'\n' => (NOTHING, span(rest, 256, |byte| byte.is_ascii_whitespace())),
        _ => return None,
    };
    Some((c, slashes + length))
}

// A full table of names holds thousands of pointers, which every process would relocate as it starts.
fn entity(bytes: &[u8]) -> Option<(char, usize)> {
    let mut start = 1;
    while start < 16 && bytes[start..].starts_with(b"amp;") {
        start += 4;
    }
    let end = start + span(&bytes[start..], 14, |byte| byte.is_ascii_alphanumeric() || byte == b'#');
    let named = match &bytes[start..end] {
        _ if bytes.get(end) != Some(&b';') => None,
        [b'#', b'x' | b'X', digits @ ..] => number(Some(digits), 16),
        [b'#', digits @ ..] => number(Some(digits), 10),
        b"lt" => Some('<'),
        b"gt" => Some('>'),
        b"quot" | b"ldquo" | b"rdquo" => Some('"'),
        b"apos" | b"lsquo" | b"rsquo" => Some('\''),
        b"nbsp" | b"ensp" | b"emsp" | b"thinsp" => Some(' '),
        b"shy" | b"zwj" | b"zwnj" | b"ZeroWidthSpace" => Some(NOTHING),
        [letter, accent @ ..] => {
            matches!(accent, b"acute" | b"grave" | b"uml" | b"circ" | b"tilde" | b"cedil").then_some((*letter).into())
        }
        [] => None,
    };
    named.map(|c| (c, end + 1)).or((start > 1).then_some(('&', start)))
}

fn quoted_printable(bytes: &[u8]) -> Option<(char, usize)> {
    match bytes {
        [_, b'\r', b'\n', next, ..] if next.is_ascii_lowercase() => Some((NOTHING, 3)),
        [_, b'\n', next, ..] if next.is_ascii_lowercase() => Some((NOTHING, 2)),
        [_, b'2', b'0', next, ..] if next.is_ascii_alphabetic() => Some((' ', 3)),
        _ => None,
    }
}

/// A tag that only styles text, and so may sit inside a sentence or a word.
fn inline_tag(bytes: &[u8]) -> Option<(char, usize)> {
    let start = 1 + usize::from(bytes.get(1) == Some(&b'/'));
    let end = start + span(&bytes[start..], 6, |byte| byte.is_ascii_lowercase());
    let is_inline = matches!(&bytes[start..end], b"b" | b"i" | b"u" | b"em" | b"strong" | b"span" | b"wbr" | b"mark");
    (is_inline && bytes.get(end) == Some(&b'>')).then_some((NOTHING, end + 1))
}

fn colour(bytes: &[u8]) -> Option<(char, usize)> {
    let end = 2 + span(bytes.strip_prefix(b"\x1b[")?, 32, |byte| byte.is_ascii_digit() || byte == b';');
    bytes.get(end)?.is_ascii_alphabetic().then_some((NOTHING, end + 1))
}
