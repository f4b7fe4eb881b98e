//! Finds the sentences that somebody wrote, among Markdown, code and pasted output.

/// A line that starts with one of these was pasted.
const PASTED: &[&str] = &[
    ">",
    "}",
    "//",
    "/*",
    "$ ",
    "@@",
    "<!--",
    "error:",
    "error[",
    "Error:",
    "ERROR",
    "warning:",
    "WARN ",
    "hint:",
    "note: ",
    "fatal:",
    "remote:",
    "npm ERR",
    "npm WARN",
    "npm warn",
    "INFO",
    "DEBUG",
    "# Code generated",
    "# DO NOT EDIT",
    "no changes added",
    "nothing to commit",
    "(use \"",
];
/// A line at least this long may have been wrapped.
const WRAPPED: usize = 60;

/// A line, with those that continue it.
pub(super) struct Block<'a> {
    pub(super) text: &'a str,
    pub(super) is_item: bool,
    /// Whether it may introduce a list.
    pub(super) is_heading: bool,
}

/// In a document, unlike a message, a quotation is the author's own emphasis.
pub(super) fn blocks(text: &str, is_document: bool) -> Vec<Block<'_>> {
    let (mut blocks, mut end, mut code_end) = (Vec::<Block<'_>>::new(), 0, 0);
    // Where the last block starts, if it looks cut off.
    let mut open = None;
    for raw in text.split_inclusive('\n') {
        let start = end;
        end += raw.len();
        let line = raw.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || (is_document && c == '>'));
        let (line, line_start) = (line.trim_end(), end - line.len());
        let continued = open.take().filter(|_| line.starts_with(|c: char| c.is_lowercase() || c == '`'));
        if start < code_end || line.is_empty() || is_pasted(line) {
            continue;
        }
        if let Some(fence) = ["```", "~~~"].into_iter().find(|fence| line.matches(fence).count() == 1) {
            code_end = text[end..].find(fence).map_or(end, |at| end + at + fence.len());
            if line.starts_with(fence) {
                continue;
            }
        }
        let item = item(line);
        let body = item.unwrap_or(line).trim_start_matches(['#', ' ']);
        let from = continued.unwrap_or(line_start + line.len() - body.len());
        let is_item = continued.and_then(|_| blocks.pop()).map_or(item.is_some(), |block| block.is_item);
        let is_heading = line.starts_with('#')
            || line.trim_end_matches(['*', '_']).ends_with([':', '：'])
            || (line.starts_with("**") && line.ends_with("**"));
        blocks.push(Block { text: &text[from..line_start + line.len()], is_item, is_heading });
        open = (line.len() >= WRAPPED && !is_heading && !line.ends_with(['.', '!', '?'])).then_some(from);
    }
    blocks
}

fn is_pasted(line: &str) -> bool {
    let stamp = line.trim_start_matches('[').as_bytes();
    matches!(stamp, [b'0'..=b'9', b'0'..=b'9', b':', b'0'..=b'9', ..] | [b'2', b'0', _, _, b'-' | b'/', ..])
        || PASTED.iter().any(|start| line.starts_with(start))
}

/// The text of a list item.
fn item(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    match unnumbered.len() < line.len() {
        true => unnumbered.strip_prefix(['.', ')', '、']),
        false => line.strip_prefix(['•', '・', '❌']).or_else(|| line.strip_prefix(['-', '*', '+'])?.strip_prefix(' ')),
    }
}

/// Each sentence, with its closing mark.
pub(super) fn sentences(block: &str) -> impl Iterator<Item = &str> {
    let (mut start, mut is_code) = (0, false);
    let has_code = block.matches('`').count().is_multiple_of(2);
    block.char_indices().filter_map(move |(at, c)| {
        let end = at + c.len_utf8();
        is_code ^= has_code && c == '`';
        let closes = match c {
            '。' | '！' | '？' | '；' | ';' => true,
            '.' if ["e.g", "i.e", "z.B"].iter().any(|short| block[..at].ends_with(short)) => false,
            '.' | '!' | '?' => block[end..].starts_with(|c: char| c.is_whitespace() || c == '*' || !c.is_ascii()),
            _ => false,
        };
        ((closes && !is_code) || end == block.len())
            .then(|| block[std::mem::replace(&mut start, end)..end].trim())
            .filter(|sentence| !sentence.contains(" // "))
    })
}
