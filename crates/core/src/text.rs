use std::borrow::Cow;

/// Cuts the middle out of a text longer than `limit` bytes, and says how much went.
pub fn abridge(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    let head = text.floor_char_boundary(limit - limit / 4);
    let tail = text.ceil_char_boundary(text.len() - limit / 4);
    format!("{}…[{} bytes cut]…{}", &text[..head], tail - head, &text[tail..]).into()
}

/// Escapes whatever could move a terminal's cursor, reorder its text or hide in it, line breaks included.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
            || matches!(c, '\u{feff}' | '\u{e0000}'..='\u{e007f}')
    };
    if !text.contains(is_hidden) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_hidden(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Whether `text` holds one of `marks`, which bars separate.
pub fn has_mark(text: &str, marks: &str) -> bool {
    marks.split('|').any(|mark| text.contains(mark))
}

/// Whether `word` is among the words of `list`, which white space separates.
pub fn is_listed(list: &str, word: &str) -> bool {
    // Most words are not in the list, which a plain search finds out far sooner.
    list.contains(word) && list.split_ascii_whitespace().any(|listed| listed == word)
}
