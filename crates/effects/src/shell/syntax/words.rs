//! Reads the parts of a word: quotes, parameters and substitutions.

use std::rc::Rc;

use super::lexer::Lexer;
use super::tokens::Tokens;
use super::{Fault, List, MAX_NESTING, Operator, Parameter, Part, Text, grammar, name_length};
use crate::context::with_stack;
use crate::shell::escapes::{self, Dialect};

/// What ends a word, and which characters are special in it.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Mode {
    Word,
    /// The right side of `=~`.
    Regex,
    DoubleQuotes,
    /// A here-document or an arithmetic expression, which runs to the end of the text.
    Document,
    /// Inside `${…}`, up to the closing brace or `stop`.
    Operand {
        stop: char,
        is_quoted: bool,
    },
}

const OPERATORS: &[(&str, Operator)] = &[
    ("##", Operator::Trim { is_suffix: false, is_longest: true }),
    ("#", Operator::Trim { is_suffix: false, is_longest: false }),
    ("%%", Operator::Trim { is_suffix: true, is_longest: true }),
    ("%", Operator::Trim { is_suffix: true, is_longest: false }),
    ("//", Operator::Replace { is_global: true }),
    ("/#", Operator::Other),
    ("/%", Operator::Other),
    ("/", Operator::Replace { is_global: false }),
    (":", Operator::Slice),
    ("@P", Operator::Prompt),
    ("@", Operator::Other),
    ("*", Operator::Other),
    ("^", Operator::Other),
    (",", Operator::Other),
];

impl Mode {
    fn is_quoted(self) -> bool {
        matches!(self, Self::DoubleQuotes | Self::Document | Self::Operand { is_quoted: true, .. })
    }
}

impl Lexer<'_> {
    pub(super) fn word(&mut self, mode: Mode) -> Result<Text, Fault> {
        let (start, mut parts) = (self.at, Vec::new());
        self.parts(mode, &mut parts)?;
        Ok(Text { parts, span: self.span_from(start) })
    }

    pub(super) fn is_at_process(&self) -> bool {
        self.rest().starts_with("<(") || self.rest().starts_with(">(")
    }

    fn parts(&mut self, mode: Mode, parts: &mut Vec<Part>) -> Result<(), Fault> {
        let is_quoted = mode.is_quoted();
        // The parentheses of an extended glob or a regular expression that are still open.
        let mut groups = 0_usize;
        loop {
            let rest = self.rest();
            let run = rest.bytes().take_while(|byte| !b" \t\n;&|<>()'\"\\$`}/:".contains(byte)).count();
            push(parts, &rest[..run], is_quoted);
            self.at += run;
            let Some(c) = self.rest().chars().next() else {
                let is_open = groups > 0 || matches!(mode, Mode::DoubleQuotes | Mode::Operand { .. });
                return if is_open { Err(self.fault()) } else { Ok(()) };
            };
            match (c, mode) {
                ('\\', _) => self.escape(mode, parts),
                ('$', _) => self.dollar(is_quoted, parts)?,
                ('`', _) => parts.push(self.backquotes(mode)?),
                ('"', Mode::DoubleQuotes) => return Ok(()),
                ('"', _) if mode != Mode::Document => self.double_quotes(parts)?,
                ('\'', Mode::Word | Mode::Regex | Mode::Operand { .. }) => self.single_quotes(is_quoted, parts)?,
                (_, Mode::Operand { stop, .. }) if c == stop || c == '}' => return Ok(()),
                ('<' | '>', _) if !is_quoted && self.is_at_process() => {
                    self.at += 2;
                    parts.push(Part::Process { list: self.list(true)?, is_written: c == '>' });
                }
                _ => {
                    if matches!(mode, Mode::Word | Mode::Regex) {
                        let is_extended = rest[..run].ends_with(['@', '!', '?', '+', '*']);
                        match c {
                            '(' if groups > 0 || is_extended || mode == Mode::Regex => groups += 1,
                            ')' if groups > 0 => groups -= 1,
                            '|' if mode == Mode::Regex => {}
                            '}' | '/' | ':' => {}
                            _ if groups == 0 => return Ok(()),
                            _ => {}
                        }
                    }
                    push(parts, c.encode_utf8(&mut [0; 4]), is_quoted);
                    self.at += 1;
                }
            }
        }
    }

    fn escape(&mut self, mode: Mode, parts: &mut Vec<Part>) {
        self.at += 1;
        let is_escaped = |c: &char| match mode {
            Mode::Document => "$`\\\n".contains(*c),
            Mode::DoubleQuotes => "$`\\\n\"".contains(*c),
            Mode::Operand { is_quoted: true, .. } => "$`\\\n\"}".contains(*c),
            _ => true,
        };
        let Some(c) = self.rest().chars().next().filter(is_escaped) else { return push(parts, "\\", true) };
        self.at += c.len_utf8();
        if c != '\n' {
            push(parts, c.encode_utf8(&mut [0; 4]), true);
        }
    }

    fn single_quotes(&mut self, is_quoted: bool, parts: &mut Vec<Part>) -> Result<(), Fault> {
        let (inside, _) = self.rest()[1..].split_once('\'').ok_or(self.fault())?;
        self.at += inside.len() + 2;
        // In `"${a:-'b'}"` the quotes are kept, and shells differ on what they protect.
        if is_quoted && inside.contains(['$', '`', '}', '"', '\\']) {
            return Err(self.fault());
        }
        parts.push(Part::Quoted(if is_quoted { format!("'{inside}'") } else { inside.to_owned() }));
        Ok(())
    }

    fn double_quotes(&mut self, parts: &mut Vec<Part>) -> Result<(), Fault> {
        self.at += 1;
        if self.rest().starts_with('"') {
            parts.push(Part::Quoted(String::new()));
        }
        self.parts(Mode::DoubleQuotes, parts)?;
        self.at += 1;
        Ok(())
    }

    /// The text up to the next `end` that no backslash escapes.
    fn escaped_until(&mut self, end: u8) -> Result<&str, Fault> {
        let (rest, mut length) = (self.rest(), 0);
        loop {
            match *rest.as_bytes().get(length).ok_or(self.fault())? {
                byte if byte == end => break,
                byte => length += if byte == b'\\' { 2 } else { 1 },
            }
        }
        self.at += length + 1;
        Ok(&rest[..length])
    }

    fn backquotes(&mut self, mode: Mode) -> Result<Part, Fault> {
        self.at += 1;
        let (start, mut text) = (self.at, String::new());
        let mut chars = self.escaped_until(b'`')?.chars().peekable();
        while let Some(c) = chars.next() {
            let is_escaped = |next: &char| "$`\\".contains(*next) || (*next == '"' && mode == Mode::DoubleQuotes);
            text.push(if c == '\\' { chars.next_if(is_escaped).unwrap_or(c) } else { c });
        }
        let list = self.inner(&text, start).list(false)?;
        Ok(Part::Output { list, is_quoted: mode.is_quoted() })
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.depth >= MAX_NESTING {
            return Err(Fault::TooDeep);
        }
        self.depth += 1;
        let result = with_stack(self.depth, || read(self));
        self.depth -= 1;
        result
    }

    fn list(&mut self, is_nested: bool) -> Result<Rc<List>, Fault> {
        self.nested(|lexer| {
            let mut tokens = Tokens::default();
            lexer.commands(&mut tokens, is_nested)?;
            grammar::parse(&mut tokens).map(Rc::new)
        })
    }

    /// Reads `opening` and an expression up to `))`, unless the parentheses turn out to be subshells.
    pub(super) fn arithmetic(&mut self, opening: &str) -> Result<Option<Text>, Fault> {
        let Some(inside) = self.rest().strip_prefix(opening) else { return Ok(None) };
        let (mut depth, mut quote, mut is_escaped) = (1_usize, None, false);
        let end = inside.bytes().position(|byte| {
            match (byte, quote) {
                _ if is_escaped => is_escaped = false,
                (b'\\', None | Some(b'"')) => is_escaped = true,
                (b'\'' | b'"', None) => quote = Some(byte),
                (b'(', None) => depth += 1,
                (b')', None) => depth -= 1,
                _ if quote == Some(byte) => quote = None,
                _ => {}
            }
            depth == 0
        });
        let Some(end) = end.filter(|end| inside[*end..].starts_with("))")) else { return Ok(None) };
        let text = self.inner(&inside[..end], self.at + opening.len()).nested(|lexer| lexer.word(Mode::Document))?;
        self.at += opening.len() + end + 2;
        Ok(Some(text))
    }

    fn dollar(&mut self, is_quoted: bool, parts: &mut Vec<Part>) -> Result<(), Fault> {
        let start = self.at;
        if let Some(expression) = self.arithmetic("$((")? {
            parts.push(Part::Arithmetic(expression));
        } else if self.eat("$(") {
            parts.push(Part::Output { list: self.list(true)?, is_quoted });
        } else if self.eat("$[") {
            parts.push(Part::Arithmetic(self.subscript()?));
        } else if self.eat("${") {
            let parameter = Rc::new(self.nested(|lexer| lexer.braced(start, is_quoted))?);
            parts.push(Part::Parameter { parameter, is_quoted });
        } else if !is_quoted && self.eat("$'") {
            let decoded = escapes::decode(self.escaped_until(b'\'')?, Dialect::Quotes);
            parts.push(decoded.filter(|text| !text.contains('\0')).map_or(Part::Opaque, Part::Quoted));
        } else {
            self.at += 1;
            let name = self.parameter_name(1).to_owned();
            let continued = self.rest().strip_prefix("\\\n");
            let is_cut = continued.is_some_and(|after| name.is_empty() || !after.starts_with([' ', '\t', '\n']));
            if is_cut {
                return Err(self.fault());
            } else if !name.is_empty() {
                let (operator, span) = (Operator::Bare, self.span_from(start));
                let parameter = Parameter { name, index: None, is_indirect: false, operator, operands: vec![], span };
                parts.push(Part::Parameter { parameter: Rc::new(parameter), is_quoted });
            } else if is_quoted || !self.rest().starts_with('"') {
                push(parts, "$", is_quoted);
            }
        }
        Ok(())
    }

    fn parameter_name(&mut self, most_digits: usize) -> &str {
        let rest = self.rest();
        let digits = rest.bytes().take(most_digits).take_while(u8::is_ascii_digit).count();
        let is_special = rest.starts_with(['@', '*', '#', '?', '-', '$', '!']);
        let length = name_length(rest).max(digits).max(usize::from(is_special));
        self.at += length;
        &rest[..length]
    }

    /// Reads an expression up to `]`.
    fn subscript(&mut self) -> Result<Text, Fault> {
        let start = self.at;
        let inside = self.escaped_until(b']')?.to_owned();
        self.inner(&inside, start).nested(|lexer| lexer.word(Mode::Document))
    }

    /// Reads what follows `${`.
    fn braced(&mut self, start: usize, is_quoted: bool) -> Result<Parameter, Fault> {
        let is_alone = self.rest().get(1..2) == Some("}");
        let is_length = !is_alone && self.eat("#");
        let is_indirect = !is_alone && self.eat("!");
        let name = self.parameter_name(9).to_owned();
        let index = self.eat("[").then(|| self.subscript()).transpose()?;
        let mut operands = Vec::new();
        let operator = self.operator().unwrap_or(if is_length { Operator::Length } else { Operator::Value });
        if !matches!(operator, Operator::Value | Operator::Length) {
            let is_quoted = is_quoted && matches!(operator, Operator::Fallback { .. });
            let stop = match operator {
                Operator::Replace { .. } => '/',
                Operator::Slice => ':',
                _ => '}',
            };
            operands.push(self.word(Mode::Operand { stop, is_quoted })?);
            if self.eat("/") || self.eat(":") {
                operands.push(self.word(Mode::Operand { stop: '}', is_quoted })?);
            }
        }
        if name.is_empty() || (is_length && operator != Operator::Length) || !self.eat("}") {
            return Err(self.fault());
        }
        Ok(Parameter { name, index, is_indirect, operator, operands, span: self.span_from(start) })
    }

    fn operator(&mut self) -> Option<Operator> {
        let has_colon = self.rest().starts_with(':');
        if let Some(&sign @ (b'-' | b'=' | b'?' | b'+')) = self.rest().as_bytes().get(usize::from(has_colon)) {
            self.at += usize::from(has_colon) + 1;
            return Some(Operator::Fallback { sign, has_colon });
        }
        OPERATORS.iter().find(|(sign, _)| self.eat(sign)).map(|(_, operator)| *operator)
    }
}

fn push(parts: &mut Vec<Part>, text: &str, is_quoted: bool) {
    match (parts.last_mut(), is_quoted) {
        _ if text.is_empty() => {}
        (Some(Part::Quoted(last)), true) | (Some(Part::Plain(last)), false) => last.push_str(text),
        (_, true) => parts.push(Part::Quoted(text.to_owned())),
        (_, false) => parts.push(Part::Plain(text.to_owned())),
    }
}
