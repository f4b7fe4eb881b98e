//! Strings, unquoted words and the variables inside them.

use super::scanner::{DOUBLE_QUOTES, LINE_ENDS, Parsed, Parser, SINGLE_QUOTES, ends_word, is_name, is_quote};
use super::{Expression, Form};

/// A string as far as it has been read.
#[derive(Default)]
struct Pieces {
    done: Vec<Expression>,
    text: String,
}

impl Pieces {
    fn push(&mut self, piece: Expression) {
        self.done.push(Expression { form: Form::Text(std::mem::take(&mut self.text)), span: piece.span });
        self.done.push(piece);
    }
}

impl Parser<'_> {
    pub(super) fn sees_string(&self) -> bool {
        self.peek().is_some_and(is_quote) || (self.sees("@") && self.second().is_some_and(is_quote))
    }

    pub(super) fn string(&mut self) -> Parsed<Expression> {
        let (start, mut pieces) = (self.at, Pieces::default());
        if self.eat("@") { self.here_string(&mut pieces) } else { self.quoted(&mut pieces) }?;
        Ok(self.finish(start, pieces))
    }

    /// An argument that does not start with a quote or a bracket, though it may have them inside.
    pub(super) fn word(&mut self) -> Parsed<Expression> {
        let (start, mut pieces) = (self.at, Pieces::default());
        while let Some(c) = self.peek().filter(|c| !ends_word(*c)) {
            if is_quote(c) { self.quoted(&mut pieces) } else { self.expandable(&mut pieces) }?;
        }
        match &self.text[start..self.at] {
            "" => self.fault(),
            raw if pieces.done.is_empty() && raw == pieces.text => Ok(self.since(start, Form::Bare(pieces.text))),
            _ => Ok(self.finish(start, pieces)),
        }
    }

    /// The name after a `$` or a `@`, which has been taken. `None` if no name follows.
    pub(super) fn variable_name(&mut self) -> Option<String> {
        let start = self.at;
        if self.eat("{") {
            let name = self.take_while(|c| c != '}' && c != '`');
            return self.eat("}").then(|| name.to_lowercase());
        }
        if !(self.eat("$") || self.eat("^") || self.eat("?")) {
            while !self.take_while(|c| is_name(c) || c == '?').is_empty() && !self.sees("::") && self.eat(":") {}
        }
        (self.at > start).then(|| self.text[start..self.at].to_lowercase())
    }

    fn finish(&self, start: usize, mut pieces: Pieces) -> Expression {
        let last = self.since(start, Form::Text(pieces.text));
        if pieces.done.is_empty() {
            return last;
        }
        pieces.done.push(last);
        self.since(start, Form::Template(pieces.done))
    }

    fn opening_quote(&mut self) -> (&'static [char], bool) {
        let expands = self.bump().is_some_and(|c| DOUBLE_QUOTES.contains(&c));
        (if expands { &DOUBLE_QUOTES } else { &SINGLE_QUOTES }, expands)
    }

    fn quoted(&mut self, pieces: &mut Pieces) -> Parsed<()> {
        let (quotes, expands) = self.opening_quote();
        loop {
            if self.rest().starts_with(quotes) {
                self.bump();
                if !self.rest().starts_with(quotes) {
                    return Ok(());
                }
            }
            self.character(pieces, expands)?;
        }
    }

    fn here_string(&mut self, pieces: &mut Pieces) -> Parsed<()> {
        let (quotes, expands) = self.opening_quote();
        self.take_while(|c| c.is_whitespace() && !LINE_ENDS.contains(&c));
        let mut is_first = true;
        loop {
            match ["\r\n", "\n", "\r"].into_iter().find(|end| self.eat(end)) {
                Some(_) if self.rest().starts_with(quotes) && self.second() == Some('@') => break,
                Some(end) => pieces.text.push_str(if is_first { "" } else { end }),
                None if is_first => return self.fault(),
                // An escaped line break does not hide the end of the string.
                None if self.sees("`") && self.second().is_some_and(|c| LINE_ENDS.contains(&c)) && expands => {
                    self.at += 1
                }
                None => self.character(pieces, expands)?,
            }
            is_first = false;
        }
        self.bump();
        self.bump();
        Ok(())
    }

    fn character(&mut self, pieces: &mut Pieces, expands: bool) -> Parsed<()> {
        if expands {
            return self.expandable(pieces);
        }
        let Some(c) = self.bump() else { return self.fault() };
        pieces.text.push(c);
        Ok(())
    }

    /// Reads one character, escape, variable or subexpression.
    fn expandable(&mut self, pieces: &mut Pieces) -> Parsed<()> {
        let start = self.at;
        match self.bump() {
            None => return self.fault(),
            Some('`') => pieces.text.push(self.escape()?),
            Some('$') if self.eat("(") => {
                let statements = self.statements_until(")")?;
                pieces.push(self.since(start, Form::Group(statements)));
            }
            Some('$') => match self.variable_name() {
                Some(name) => pieces.push(self.since(start, Form::Variable(name))),
                None if self.at > start + 1 => return self.fault(),
                None => pieces.text.push('$'),
            },
            Some(c) => pieces.text.push(c),
        }
        Ok(())
    }

    fn escape(&mut self) -> Parsed<char> {
        Ok(match self.bump() {
            Some('0') => '\0',
            Some('a') => '\x07',
            Some('b') => '\x08',
            Some('e') => '\x1b',
            Some('f') => '\x0c',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('v') => '\x0b',
            Some('u') if self.eat("{") => {
                let code = u32::from_str_radix(self.take_while(|c| c.is_ascii_hexdigit()), 16).ok();
                return code.and_then(char::from_u32).filter(|_| self.eat("}")).map_or_else(|| self.fault(), Ok);
            }
            Some(c) => c,
            None => '`',
        })
    }
}
