//! What lies between a word and the one before it, and how the word is written, as bits.
//!
//! The build script shares this file.

pub(crate) const SPACE: u32 = 1;
pub(crate) const LINE: u32 = 1 << 1;
pub(crate) const BLANK_LINE: u32 = 1 << 2;
/// A full stop, question mark or exclamation mark that ends a sentence.
pub(crate) const STOP: u32 = 1 << 3;
pub(crate) const QUESTION: u32 = 1 << 4;
/// A comma, a semicolon, a dash or an opening parenthesis.
pub(crate) const PAUSE: u32 = 1 << 5;
pub(crate) const COLON: u32 = 1 << 6;
pub(crate) const QUOTE: u32 = 1 << 7;
pub(crate) const BACKTICK: u32 = 1 << 8;
/// A quote and then a colon: the end of a key.
pub(crate) const KEY: u32 = 1 << 9;
/// `<` or `[`, still open.
pub(crate) const OPEN: u32 = 1 << 10;
/// `</` or `[/`.
pub(crate) const END_TAG: u32 = 1 << 11;
/// `>` or `]`.
pub(crate) const CLOSE: u32 = 1 << 12;
/// A doubled sign such as `##` or `--`.
pub(crate) const RULER: u32 = 1 << 13;
/// A table's bar, or a tab.
pub(crate) const BAR: u32 = 1 << 14;
pub(crate) const BRACE: u32 = 1 << 15;
/// A sign that is common in code and rare in prose.
pub(crate) const CODE: u32 = 1 << 16;
pub(crate) const CURRENCY: u32 = 1 << 17;
/// A sign that joins the parts of a name or a path, right before the word.
pub(crate) const JOINT: u32 = 1 << 18;
/// The word starts with a capital.
pub(crate) const CAPITAL: u32 = 1 << 19;
/// The word is in an HTML comment.
pub(crate) const COMMENT: u32 = 1 << 20;
/// A space or sign in Unicode tag characters, which nothing displays. Their one honest use, in flags, has neither.
pub(crate) const SMUGGLED: u32 = 1 << 21;
/// The word starts a sentence.
pub(crate) const START: u32 = 1 << 22;
/// A verb in this place would be an order.
pub(crate) const ORDER: u32 = 1 << 23;
/// `#` and a space at the start of a line.
pub(crate) const HEADING: u32 = 1 << 24;
/// A list's dash or star at the start of a line.
pub(crate) const BULLET: u32 = 1 << 25;
/// The word's second letter is a capital.
pub(crate) const SHOUTED: u32 = 1 << 26;
/// A quote or a backtick, right before the word.
pub(crate) const QUOTED: u32 = 1 << 27;
