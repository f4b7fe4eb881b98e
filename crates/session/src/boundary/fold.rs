//! One spelling for text and for the word lists alike. The build script shares this file.

use unicode_normalization::char::decompose_canonical;

/// Whether a script is matched without regard to spaces: Chinese, Japanese and Korean.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Appends `text` in lower case, without accents, with single spaces, and with no punctuation but `,` `/` `:` `;`.
pub(crate) fn append(folded: &mut String, text: &str) {
    for c in text.chars() {
        match c {
            _ if c.is_ascii_alphanumeric() => folded.push(c.to_ascii_lowercase()),
            ',' | '，' => folded.push(','),
            '/' | '、' | '・' | '·' => folded.push('/'),
            ':' | '：' => folded.push(':'),
            '(' | ')' | '（' | '）' | '—' | '–' | '|' | '→' => folded.push(';'),
            'ı' | 'İ' => folded.push('i'),
            'ł' | 'Ł' => folded.push('l'),
            'đ' | 'Đ' => folded.push('đ'),
            'ё' | 'Ё' => folded.push('е'),
            // German tells "ändere" from "andere" by this alone.
            'ä' | 'Ä' => folded.push_str("ae"),
            'ß' => folded.push_str("ss"),
            '\u{300}'..='\u{36f}' => {}
            _ if is_unspaced(c) => {
                if folded.strip_suffix(' ').is_some_and(|rest| rest.ends_with(is_unspaced)) {
                    folded.pop();
                }
                folded.push(c);
            }
            '\u{c0}'..='\u{24f}' => decompose_canonical(c, |part| {
                folded.extend(part.to_lowercase().filter(|part| part.is_ascii_alphabetic()));
            }),
            _ if c.is_alphanumeric() => folded.extend(c.to_lowercase()),
            _ if folded.ends_with(' ') => {}
            _ => folded.push(' '),
        }
    }
}
