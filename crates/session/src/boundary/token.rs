//! Turns a sentence into tagged words, keeping paths and commands as they were written.

use super::lexicon::{self, Language, Order};
use super::tag::{Tag, Tags, VERBS, tags};
use super::{fold, idiom};

/// Stands for a literal in the folded text.
const LITERAL: &str = "\u{1}";
/// The longest path, command or quotation that is taken as one, in bytes.
const LONGEST: usize = 160;
const QUOTES: &[(char, char)] = &[('`', '`'), ('"', '"'), ('“', '”'), ('「', '」'), ('«', '»'), ('„', '“')];
const FILES: &[&str] = &["Makefile", "Dockerfile", "Gemfile", "Justfile", "Jenkinsfile", "LICENSE"];

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) tags: Tags,
    /// The spelling, where it may name something.
    pub(super) text: String,
}

impl Token {
    pub(super) fn bare(tags: Tags) -> Self {
        Self { tags, text: String::new() }
    }
}

/// All the tags that occur among some tokens.
pub(super) fn tags_of(tokens: &[Token]) -> Tags {
    tokens.iter().fold(Tags::default(), |all, token| all.with(token.tags))
}

/// The tokens of a sentence, in the order in which a verb comes before its object.
pub(super) fn tokens(sentence: &str) -> (Language, Vec<Token>) {
    let (folded, literals) = set_literals_aside(sentence);
    let (language, phrases) = lexicon::phrases(&folded);
    let mut literals = literals.into_iter();
    let tokens = phrases.into_iter().filter_map(|(text, tags)| match text {
        LITERAL => literals.next(),
        "," => Some(Token::bare(tags!(Comma))),
        "/" => Some(Token::bare(tags!(Or))),
        ":" => Some(Token::bare(tags!(Colon))),
        ";" => Some(Token::bare(tags!(Break))),
        _ if tags.meets(tags!(Other | Trunk | Name)) => Some(Token { tags, text: text.to_owned() }),
        // A word that serves only to spot commands is an unknown word anywhere else.
        _ if tags == tags!(Subcommand) => Some(Token { tags: tags!(Other), text: text.to_owned() }),
        _ => Some(Token::bare(tags)),
    });
    let mut tokens: Vec<_> = tokens.collect();
    if language.order == Order::VerbLast {
        tokens.reverse();
    }
    (language, idiom::rewrite(tokens))
}

fn set_literals_aside(sentence: &str) -> (String, Vec<Token>) {
    let (mut folded, mut literals, mut rest) = (String::new(), Vec::new(), sentence);
    while let Some(first) = rest.chars().next() {
        let is_first = rest.len() == sentence.len();
        let (length, literal) = match quotation(rest, first) {
            // A sentence that is quoted as a whole is still said.
            Some((length, _)) if first != '`' && is_first && length + 1 >= rest.len() => (first.len_utf8(), None),
            Some((length, inner)) => (length, quoted(inner, first == '`')),
            None if is_first && first == '/' && !word(rest)[1..].contains(['/', '.']) => (1, None),
            None if is_path_character(first) => unquoted(rest),
            None => (first.len_utf8(), None),
        };
        let (taken, after) = rest.split_at(length);
        match literal {
            Some(literal) => {
                folded.push_str(LITERAL);
                literals.push(literal);
            }
            None if matches!(taken, "-" | "--") && after.starts_with(' ') => folded.push(';'),
            None if matches!(taken, "&" | "+") => folded.push('/'),
            None => fold::append(&mut folded, taken),
        }
        rest = after;
    }
    (folded, literals)
}

/// The length of the quotation that `text` starts with, and what it holds.
fn quotation(text: &str, first: char) -> Option<(usize, &str)> {
    let (_, close) = QUOTES.iter().find(|(open, _)| *open == first)?;
    let (inner, _) = text[first.len_utf8()..text.floor_char_boundary(LONGEST)].split_once(*close)?;
    Some((first.len_utf8() + inner.len() + close.len_utf8(), inner))
}

fn quoted(text: &str, is_code: bool) -> Option<Token> {
    let literal = |tags| Some(Token { tags, text: text.trim().to_owned() });
    let is_command = || is_code || means(word(text), tags!(Tool));
    if is_plain_git(text) {
        None
    } else if text.is_empty() || text.contains(['(', '=', '<', '"', ';', '!']) || text.contains("::") {
        literal(tags!(Other))
    } else if text.contains(' ') || text.starts_with('-') {
        literal(if is_command() { tags!(Command) } else { tags!(Other) })
    } else {
        literal(if is_path(text) { tags!(Path) } else { tags!(Name) })
    }
}

/// The length of the word, path or command that `text` starts with, and its token unless it is a plain word.
fn unquoted(text: &str) -> (usize, Option<Token>) {
    let whole = word(text);
    let literal = |tags, text: &str| Some(Token { tags, text: text.to_owned() });
    let mut bare = whole.trim_end_matches('.');
    // Asterisks are emphasis, unless they are part of a glob.
    if !bare.ends_with("/*") && !bare.ends_with("/**") && !bare.ends_with(".*") {
        bare = bare.trim_end_matches(['*', '.']);
    }
    if !bare.starts_with("*.") && !bare.starts_with("**/") && !bare.starts_with("*_") {
        bare = bare.trim_start_matches(['*', '@']);
    }
    if whole.len() > LONGEST || text[whole.len()..].starts_with("://") {
        return (text.find(char::is_whitespace).unwrap_or(text.len()), literal(tags!(Other), ""));
    }
    if bare.starts_with('-') && bare.trim_start_matches('-').starts_with(|c: char| c.is_ascii_alphabetic()) {
        return (whole.len(), literal(tags!(Command), bare));
    }
    if is_path(bare) {
        let is_verb = |part| means(part, VERBS.with(tags!(And | Or)));
        let is_choice = bare.contains('/') && bare.split('/').take(2).all(is_verb);
        return (whole.len(), literal(tags!(Path), bare).filter(|_| !is_choice));
    }
    if means(bare, tags!(Tool)) {
        let mut length = whole.len();
        while let Some(next) = text[length..].strip_prefix(' ').map(|rest| word(rest).trim_end_matches(['.', '*'])) {
            let is_flag = next.starts_with('-') && !next.ends_with('-');
            if length > LONGEST || !(is_flag || (length == whole.len() && means(next, tags!(Subcommand)))) {
                break;
            }
            length += 1 + next.len();
        }
        let command = text[..length].trim_matches(['.', '*']);
        return (length, literal(tags!(Command), command).filter(|_| !is_plain_git(command)));
    }
    let is_identifier = bare.trim_matches(['_', '-']).contains(['_', '-']) && !lexicon::is_known(&folded(bare));
    (whole.len(), literal(tags!(Name), bare).filter(|_| is_identifier))
}

fn is_plain_git(command: &str) -> bool {
    ["git", "git commit", "git push"].iter().any(|plain| command.eq_ignore_ascii_case(plain))
}

fn means(word: &str, tags: Tags) -> bool {
    lexicon::meaning(&folded(word)).is_some_and(|meaning| meaning.meets(tags))
}

fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    fold::append(&mut folded, text);
    folded
}

fn word(text: &str) -> &str {
    text.split(|c| !is_path_character(c)).next().unwrap_or_default()
}

fn is_path_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '/' | '\\' | '*' | '~' | '@' | '-')
}

fn is_path(word: &str) -> bool {
    let has_extension = word.rsplit_once('.').is_some_and(|(stem, extension)| {
        let is_abbreviation = stem.len() == 1 && extension.len() == 1 && stem != "*";
        !is_abbreviation && !stem.ends_with('.') && extension.starts_with(|c: char| c.is_ascii_lowercase() || c == '*')
    });
    (has_extension || word.contains(['/', '\\']) || FILES.contains(&word)) && word.contains(char::is_alphabetic)
}

/// Whether a token could be the name of a file, a branch or a task.
pub(super) fn is_plain_name(token: &Token) -> bool {
    token.tags.has(Tag::Other) && token.text.len() > 1 && token.text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// The last word of a short phrase such as "the server logs", if no other word is unknown. A file may well bear it.
pub(super) fn noun(tokens: &[Token]) -> Option<&str> {
    let article = tokens.iter().position(|token| token.tags.has(Tag::Article))?;
    let phrase =
        tokens[article + 1..].iter().filter(|token| !token.tags.meets(tags!(Existing | Folder | Filler | Yet)));
    let words: Vec<_> = phrase.take(3).collect();
    // In "keep the names short", the second word says how. It is seldom a plural.
    let is_noun = match words[..] {
        [only] => is_plain_name(only),
        [first, last] => is_plain_name(first) && is_plain_name(last) && last.text.ends_with('s'),
        _ => false,
    };
    words.last().filter(|_| is_noun && !tags_of(&tokens[..article]).has(Tag::Other)).map(|word| word.text.as_str())
}
