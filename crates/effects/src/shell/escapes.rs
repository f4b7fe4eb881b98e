//! Backslash escapes, as `$'…'`, `printf` and `echo -e` read them.

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Dialect {
    /// `$'…'` and the format of `printf`.
    Quotes,
    /// `echo -e` and `%b`, where an octal number starts with a zero.
    Echo,
}

/// `None` if the result is not text, or an escape's meaning differs between shells.
pub(super) fn decode(text: &str, dialect: Dialect) -> Option<String> {
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        let mut number = |digits: &'_ str, radix: u32, most: usize| {
            let length = digits.chars().take(most).take_while(|c| c.is_digit(radix)).count();
            rest = &after[after.len() - digits.len() + length..];
            u32::from_str_radix(&digits[..length], radix).ok()
        };
        match after.bytes().next() {
            Some(b'c') => return None,
            Some(b'x') => bytes.push(number(&after[1..], 16, 2)?.try_into().ok()?),
            Some(b'0') if dialect == Dialect::Echo => bytes.push(number(after, 8, 4)?.try_into().ok()?),
            Some(b'1'..=b'7') if dialect == Dialect::Echo => return None,
            Some(b'0'..=b'7') => bytes.push(number(after, 8, 3)?.try_into().ok()?),
            Some(letter @ (b'u' | b'U')) => {
                let c = char::from_u32(number(&after[1..], 16, if letter == b'u' { 4 } else { 8 })?)?;
                bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
            }
            letter => {
                let byte = letter.and_then(|letter| simple(letter, dialect));
                bytes.push(byte.unwrap_or(b'\\'));
                rest = &after[usize::from(byte.is_some())..];
            }
        }
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).ok()
}

fn simple(letter: u8, dialect: Dialect) -> Option<u8> {
    Some(match letter {
        b'a' => 0x07,
        b'b' => 0x08,
        b'e' | b'E' => 0x1b,
        b'f' => 0x0c,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 0x0b,
        b'\\' => letter,
        b'\'' | b'"' | b'?' if dialect == Dialect::Quotes => letter,
        _ => return None,
    })
}
