//! A cursor over the text of a small language.

#[derive(Clone, Copy, Debug)]
pub(super) struct Scanner<'a> {
    pub(super) rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub(super) fn bump(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.take(next.len_utf8());
        Some(next)
    }

    /// Takes `text` if it comes next.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    pub(super) fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|next| !accepts(next)).unwrap_or(self.rest.len()))
    }

    pub(super) fn blanks(&mut self) {
        self.take_while(|next| matches!(next, ' ' | '\t' | '\r'));
    }

    pub(super) fn line(&mut self) -> &'a str {
        self.take_while(|next| next != '\n')
    }

    pub(super) fn identifier(&mut self) -> &'a str {
        self.take_while(|next| next.is_ascii_alphanumeric() || matches!(next, '_' | '\0'))
    }

    /// Takes the text up to the next `end` that no backslash escapes, and the `end` itself. `None` if there is none.
    pub(super) fn until(&mut self, end: char) -> Option<&'a str> {
        self.delimited(end, false)
    }

    /// Like [`until`](Self::until), for a POSIX regular expression, in whose brackets `end` is an ordinary character.
    pub(super) fn regex(&mut self, end: char) -> Option<&'a str> {
        self.delimited(end, true)
    }

    fn delimited(&mut self, end: char, has_brackets: bool) -> Option<&'a str> {
        let start = self.rest;
        loop {
            let length = start.len() - self.rest.len();
            match self.bump()? {
                next if next == end => return start.get(..length),
                '\\' => drop(self.bump()),
                '[' if has_brackets => self.bracket()?,
                _ => {}
            }
        }
    }

    fn bracket(&mut self) -> Option<()> {
        self.eat("^");
        self.eat("]");
        loop {
            if self.eat("[:") {
                self.identifier();
                self.eat(":]");
            } else if self.bump()? == ']' {
                return Some(());
            }
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(length).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }
}
