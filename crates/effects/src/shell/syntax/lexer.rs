//! Splits a text into tokens for the grammar.

use automode_core::Span;

use super::documents::Document;
use super::tokens::{Item, Open, Place, Tokens};
use super::words::Mode;
use super::{Assignment, Fault, MAX_CASE_NESTING, MAX_NESTING, Part, Redirect, Redirection, Text, name_length};

const OPERATORS: &[&str] = &[";;&", ";;", ";&", ";", "&&", "&", "||", "|&", "|", "(", ")"];
const REDIRECTIONS: &[(&str, Redirection)] = &[
    ("<<<", Redirection::HereString),
    ("<<", Redirection::HereDocument),
    ("<&", Redirection::DuplicateInput),
    ("<>", Redirection::ReadWrite),
    ("<", Redirection::Read),
    (">>", Redirection::Append),
    (">&", Redirection::DuplicateOutput),
    (">|", Redirection::Replace),
    (">", Redirection::Replace),
    ("&>>", Redirection::Both { appends: true }),
    ("&>", Redirection::Both { appends: false }),
];

pub(super) struct Lexer<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    /// Where `text` starts in the whole.
    pub(super) base: usize,
    pub(super) depth: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0, base: 0, depth: 0 }
    }

    pub(super) fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        let is_there = self.rest().starts_with(prefix);
        self.at += if is_there { prefix.len() } else { 0 };
        is_there
    }

    pub(super) fn span_from(&self, start: usize) -> Span {
        (self.base + start..self.base + self.at).into()
    }

    pub(super) fn fault(&self) -> Fault {
        Fault::Syntax(self.base + self.at)
    }

    /// Reads commands to the end of the text or, if `is_nested`, past the parenthesis that closes them.
    pub(super) fn commands(&mut self, out: &mut Tokens, is_nested: bool) -> Result<(), Fault> {
        loop {
            out.depth = out.depth.max(out.open.len());
            let cases = out.open.iter().filter(|open| matches!(open, Open::Patterns | Open::Arm)).count();
            if self.depth + out.open.len() > MAX_NESTING || cases > MAX_CASE_NESTING {
                return Err(Fault::TooDeep);
            }
            self.skip_blanks();
            let at = self.base + self.at;
            if self.rest().is_empty() {
                return if is_nested { Err(self.fault()) } else { Ok(()) };
            } else if self.eat("\n") {
                self.line_end(out, is_nested)?;
            } else if is_nested && out.open.is_empty() && self.eat(")") {
                return if out.documents.is_empty() { Ok(()) } else { Err(self.fault()) };
            } else if let Some(header) = self.arithmetic_command(out)? {
                self.push_arithmetic(out, header, at);
            } else if self.redirect(out, None)? {
                out.place = if out.place == Place::Start { Place::Prefix } else { out.place };
            } else if let Some(operator) = OPERATORS.iter().find(|operator| self.eat(operator)) {
                out.push_operator(operator, at);
            } else {
                self.word_token(out)?;
            }
        }
    }

    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest().starts_with('#') {
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
        }
    }

    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.skip_blanks();
        }
    }

    fn line_end(&mut self, out: &mut Tokens, is_nested: bool) -> Result<(), Fault> {
        let is_whole = out.open.is_empty() && !out.follows(&["&&", "||", "|", "|&"]);
        if !out.follows(&["\n"]) {
            out.operator("\n", self.base + self.at - 1);
        }
        if !matches!(out.place, Place::AfterLoopName | Place::AfterSubject) {
            out.place = Place::Start;
        }
        for document in std::mem::take(&mut out.documents) {
            let body = self.document(&document, is_nested)?;
            if let Some(Some(Item::Redirect(redirect))) = out.items.get_mut(document.item) {
                redirect.target.parts = body;
            }
        }
        if is_whole {
            out.line_ends.push(out.tokens.len());
        }
        Ok(())
    }

    /// A lexer for a text that was taken from `start`.
    pub(super) fn inner<'b>(&self, text: &'b str, start: usize) -> Lexer<'b> {
        Lexer { text, at: 0, base: self.base + start, depth: self.depth + 1 }
    }

    fn arithmetic_command(&mut self, out: &Tokens) -> Result<Option<Text>, Fault> {
        let may_start = matches!(out.place, Place::Start | Place::LoopName) && !out.is_in(Open::Patterns);
        if may_start { self.arithmetic("((") } else { Ok(None) }
    }

    fn push_arithmetic(&mut self, out: &mut Tokens, text: Text, at: usize) {
        if out.place == Place::LoopName {
            out.keyword("-", at);
            out.keyword("in", at);
            out.item(Item::Arithmetic(text), at);
            out.operator(";", at);
            self.skip_blanks();
            self.eat(";");
            out.place = Place::Start;
        } else {
            out.item(Item::Arithmetic(text), at);
            out.place = Place::Arguments;
        }
    }

    fn redirect(&mut self, out: &mut Tokens, descriptor: Option<u32>) -> Result<bool, Fault> {
        let at = self.base + self.at;
        if self.is_at_process() || !self.rest().starts_with(['<', '>', '&']) {
            return Ok(false);
        }
        let Some(&(_, operator)) = REDIRECTIONS.iter().find(|(sign, _)| self.eat(sign)) else { return Ok(false) };
        let strips_tabs = operator == Redirection::HereDocument && self.eat("-");
        if operator == Redirection::HereDocument && self.rest().starts_with("\\\n") {
            return Err(self.fault());
        }
        self.skip_blanks();
        let mut target = self.required_word(Mode::Word)?;
        out.operator(">", at);
        if operator == Redirection::HereDocument {
            let mut document =
                Document { item: out.items.len(), delimiter: String::new(), is_quoted: false, strips_tabs };
            for part in target.parts.drain(..) {
                document.is_quoted |= matches!(part, Part::Quoted(_));
                let (Part::Plain(text) | Part::Quoted(text)) = part else { return Err(self.fault()) };
                document.delimiter.push_str(&text);
            }
            out.documents.push(document);
        }
        out.item(Item::Redirect(Redirect { descriptor, operator, target }), at);
        Ok(true)
    }

    fn required_word(&mut self, mode: Mode) -> Result<Text, Fault> {
        let word = self.word(mode)?;
        if word.parts.is_empty() { Err(self.fault()) } else { Ok(word) }
    }

    fn word_token(&mut self, out: &mut Tokens) -> Result<(), Fault> {
        let at = self.base + self.at;
        let is_pattern = out.is_in(Open::Patterns);
        let is_first = matches!(out.place, Place::Start | Place::Prefix);
        if !is_pattern
            && (is_first || out.place == Place::Declarations)
            && let Some(assignment) = self.assignment()?
        {
            out.item(Item::Assignment(assignment), at);
            out.place = if is_first { Place::Prefix } else { out.place };
            return Ok(());
        }
        if out.place == Place::Start && !is_pattern && self.rest().starts_with("!(") {
            self.at += 1;
            out.keyword("!", at);
            return Ok(());
        }
        let word = self.required_word(Mode::Word)?;
        let plain = word.plain().unwrap_or_default();
        if self.rest().starts_with(['<', '>'])
            && plain.bytes().all(|byte| byte.is_ascii_digit())
            && let Ok(number) = plain.parse()
        {
            self.redirect(out, Some(number))?;
            out.place = if is_first { Place::Prefix } else { out.place };
            return Ok(());
        }
        if !self.keyword(out, plain, at)? {
            out.place = match (out.place, plain) {
                (Place::Subject, _) => Place::AfterSubject,
                (Place::FunctionName, _) => Place::Start,
                (_, "export" | "local" | "declare" | "typeset" | "readonly") if is_first => Place::Declarations,
                (Place::Declarations, _) => Place::Declarations,
                _ => Place::Arguments,
            };
            out.item(Item::Word(word), at);
        }
        Ok(())
    }

    /// Handles a word that has a meaning of its own where it stands.
    fn keyword(&mut self, out: &mut Tokens, word: &str, at: usize) -> Result<bool, Fault> {
        out.place = match (out.place, word) {
            (Place::LoopName, _) => Place::AfterLoopName,
            (Place::AfterLoopName, "in") => Place::Arguments,
            (Place::AfterLoopName, "do") => Place::Start,
            (Place::AfterSubject, "in") => {
                out.open.push(Open::Patterns);
                Place::Start
            }
            (Place::Start, "esac") => {
                // The grammar parses a last arm that lacks its `;;` twice.
                if out.close(Open::Arm) {
                    out.operator(";;", at);
                } else {
                    out.close(Open::Patterns);
                }
                Place::Start
            }
            _ if out.place != Place::Start || out.is_in(Open::Patterns) => return Ok(false),
            (_, "if" | "while" | "until" | "{" | "for") => {
                out.open.push(Open::Block);
                if word == "for" { Place::LoopName } else { Place::Start }
            }
            (_, "fi" | "done" | "}") => {
                out.close(Open::Block);
                Place::Start
            }
            (_, "then" | "else" | "elif" | "do" | "!") => Place::Start,
            // Each is left as a command that is not known, and what it runs is read as a plain loop or command.
            (_, "select" | "coproc") => {
                let text = Text { parts: vec![Part::Plain(word.to_owned())], span: (at..self.base + self.at).into() };
                out.item(Item::Word(text), at);
                out.operator(";", at);
                return if word == "select" { self.keyword(out, "for", at) } else { Ok(true) };
            }
            (_, "case") => Place::Subject,
            (_, "function") => Place::FunctionName,
            (_, "time") => {
                self.skip_blanks();
                return Ok(self.eat("-p ") || !self.rest().starts_with('-'));
            }
            (_, "[[") => {
                let words = self.test()?;
                out.item(Item::Test(words, (at..self.base + self.at).into()), at);
                out.place = Place::Arguments;
                return Ok(true);
            }
            _ => return Ok(false),
        };
        out.keyword(word, at);
        Ok(true)
    }

    fn test(&mut self) -> Result<Vec<Text>, Fault> {
        let mut words: Vec<Text> = Vec::new();
        loop {
            self.skip_lines();
            let start = self.at;
            let word = if words.last().and_then(Text::plain) == Some("=~") {
                self.required_word(Mode::Regex)?
            } else if !self.is_at_process()
                && let Some(sign) = ["&&", "||", "(", ")", "<", ">"].iter().find(|sign| self.eat(sign))
            {
                Text { parts: vec![Part::Plain((*sign).to_owned())], span: self.span_from(start) }
            } else {
                self.required_word(Mode::Word)?
            };
            if word.plain() == Some("]]") {
                return Ok(words);
            }
            words.push(word);
        }
    }

    fn assignment(&mut self) -> Result<Option<Assignment>, Fault> {
        let (start, rest) = (self.at, self.rest());
        let (name, after) = rest.split_at(name_length(rest));
        let subscript = after.strip_prefix('[').and_then(|inside| {
            let end = inside.find([']', ' ', '\t', '\n', ';', '&', '|', '[', '\\'])?;
            inside[end..].starts_with(']').then(|| &inside[..end])
        });
        let after = &after[subscript.map_or(0, |text| text.len() + 2)..];
        let appends = after.starts_with("+=");
        if name.is_empty() || !(appends || after.starts_with('=')) {
            return Ok(None);
        }
        let index = subscript.map(|text| self.inner(text, start + name.len() + 1).word(Mode::Document)).transpose()?;
        self.at += rest.len() - after.len() + 1 + usize::from(appends);
        let is_array = self.eat("(");
        let values = if is_array { self.elements()? } else { vec![self.word(Mode::Word)?] };
        Ok(Some(Assignment { name: name.to_owned(), index, appends, values, is_array, span: self.span_from(start) }))
    }

    fn elements(&mut self) -> Result<Vec<Text>, Fault> {
        let mut elements = Vec::new();
        loop {
            self.skip_lines();
            if self.eat(")") {
                return Ok(elements);
            }
            elements.push(self.required_word(Mode::Word)?);
        }
    }
}
