//! The parser's place in the text, and the classes of characters.

use super::{Expression, Fault, Form, MAX_NESTING};
use crate::context::with_stack;

pub(super) type Parsed<T> = Result<T, Fault>;

pub(super) struct Parser<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    depth: usize,
}

// PowerShell takes typographic dashes and quotes for the plain ones.
pub(super) const DASHES: [char; 4] = ['-', '–', '—', '―'];
pub(super) const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
pub(super) const DOUBLE_QUOTES: [char; 4] = ['"', '“', '”', '„'];
pub(super) const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub(super) fn is_quote(c: char) -> bool {
    SINGLE_QUOTES.contains(&c) || DOUBLE_QUOTES.contains(&c)
}

pub(super) fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether a character ends an argument that is not quoted.
pub(super) fn ends_word(c: char) -> bool {
    c.is_whitespace() || "{}();,|&".contains(c)
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, at: usize) -> Self {
        Self { text, at: if at == 0 && text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { at }, depth: 0 }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub(super) fn second(&self) -> Option<char> {
        self.rest().chars().nth(1)
    }

    pub(super) fn bump(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.at += c.len_utf8())
    }

    pub(super) fn sees(&self, token: &str) -> bool {
        self.rest().starts_with(token)
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_there = self.sees(token);
        self.at += if is_there { token.len() } else { 0 };
        is_there
    }

    pub(super) fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !accepts(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    pub(super) fn fault<T>(&self) -> Parsed<T> {
        Err(Fault::Syntax(self.at))
    }

    /// Takes a token that may stand on a later line.
    pub(super) fn expect(&mut self, token: &str) -> Parsed<()> {
        self.skip_lines();
        if self.eat(token) { Ok(()) } else { self.fault() }
    }

    pub(super) fn expect_end(&self) -> Parsed<()> {
        if self.rest().is_empty() { Ok(()) } else { self.fault() }
    }

    /// Skips blanks, comments and escaped line breaks, and returns what comes next.
    pub(super) fn skip_blanks(&mut self) -> Option<char> {
        loop {
            self.take_while(|c| c.is_whitespace() && !LINE_ENDS.contains(&c));
            if self.eat("<#") {
                self.at += self.rest().find("#>").map_or(self.rest().len(), |end| end + 2);
            } else if self.sees("#") {
                self.take_while(|c| !LINE_ENDS.contains(&c));
            } else if self.sees("`") && self.second().is_some_and(char::is_whitespace) {
                self.bump();
                if !self.eat("\r\n") {
                    self.bump();
                }
            } else {
                return self.peek();
            }
        }
    }

    pub(super) fn skip_lines(&mut self) -> Option<char> {
        while self.skip_blanks().is_some_and(|c| LINE_ENDS.contains(&c)) {
            self.bump();
        }
        self.peek()
    }

    pub(super) fn skip_separators(&mut self) -> Option<char> {
        while self.skip_lines() == Some(';') {
            self.bump();
        }
        self.peek()
    }

    /// Whether the statement ends here.
    pub(super) fn is_at_end(&mut self) -> bool {
        self.skip_blanks().is_none_or(|c| "\n\r;)}".contains(c))
    }

    /// Runs `parse`, and goes back if it finds nothing.
    pub(super) fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let found = parse(self);
        self.at = if found.is_some() { self.at } else { start };
        found
    }

    /// Takes the next word if it is one of these keywords, even from a later line.
    pub(super) fn keyword(&mut self, keywords: &'static str) -> Option<&'static str> {
        self.attempt(|parser| {
            parser.skip_lines();
            let word = parser.take_while(|c| c.is_ascii_alphabetic());
            let is_whole = parser.peek().is_none_or(ends_word);
            keywords.split(' ').find(|keyword| is_whole && keyword.eq_ignore_ascii_case(word))
        })
    }

    /// Takes `token` if it comes next, even on a later line.
    pub(super) fn eat_ahead(&mut self, token: &str) -> bool {
        self.attempt(|parser| parser.expect(token).ok()).is_some()
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(Fault::TooDeep);
        }
        self.depth += 1;
        let parsed = with_stack(self.depth, || parse(self));
        self.depth -= 1;
        parsed
    }

    /// An expression that reaches from `start` to here.
    pub(super) fn since(&self, start: usize, form: Form) -> Expression {
        Expression { form, span: (start..self.at).into() }
    }
}
