//! Expressions.

use std::rc::Rc;

use super::scanner::{DASHES, Parsed, Parser, is_name};
use super::{Expression, Form, Suffix};

/// The binary operators, from those that bind least. Those in the row of `-eq` also exist with a leading `c` or `i`.
const LEVELS: &[&[&str]] = &[
    &["-and", "-or", "-xor"],
    &["-band", "-bor", "-bxor"],
    &[
        "-eq",
        "-ne",
        "-gt",
        "-ge",
        "-lt",
        "-le",
        "-like",
        "-notlike",
        "-match",
        "-notmatch",
        "-replace",
        "-contains",
        "-notcontains",
        "-in",
        "-notin",
        "-split",
        "-join",
        "-is",
        "-isnot",
        "-as",
        "-shl",
        "-shr",
    ],
    &["??"],
    &["+", "-"],
    &["*", "/", "%"],
    &["-f"],
    &[".."],
];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.choice(true)
    }

    /// Where commas part arguments, an expression cannot take them for a list.
    pub(super) fn choice(&mut self, takes_commas: bool) -> Parsed<Expression> {
        let (start, condition) = (self.at, self.binary(0, takes_commas)?);
        if self.skip_blanks() != Some('?') || self.sees("??") {
            return Ok(condition);
        }
        let mut branch = |sign| self.expect(sign).and_then(|()| self.nested(|parser| parser.choice(takes_commas)));
        let parts = [condition, branch("?")?, branch(":")?];
        Ok(self.since(start, Form::Choice(parts.into())))
    }

    fn binary(&mut self, level: usize, takes_commas: bool) -> Parsed<Expression> {
        let Some(operators) = LEVELS.get(level) else {
            return if takes_commas { self.comma_list(Self::unary) } else { self.unary() };
        };
        let (first, mut rest) = (self.binary(level + 1, takes_commas)?, Vec::new());
        while let Some(operator) = self.attempt(|parser| parser.operator(operators)) {
            rest.push((operator, self.binary(level + 1, takes_commas)?));
        }
        Ok(match rest.last() {
            Some((_, last)) => Expression { span: first.span.to(last.span), form: Form::Binary(first.into(), rest) },
            None => first,
        })
    }

    fn operator(&mut self, operators: &[&str]) -> Option<String> {
        if !DASHES.contains(&self.skip_blanks()?) {
            let sign = operators.iter().find(|sign| self.eat(sign))?;
            return (!self.sees("=") && !self.sees(">")).then(|| (*sign).to_owned());
        }
        self.bump();
        let name = self.take_while(|c| c.is_ascii_alphabetic()).to_ascii_lowercase();
        let is_listed = |name: &str| operators.iter().any(|operator| operator.strip_prefix('-') == Some(name));
        let is_known =
            is_listed(&name) || (operators.contains(&"-eq") && name.strip_prefix(['c', 'i']).is_some_and(is_listed));
        (is_known && !self.sees("=")).then(|| format!("-{name}"))
    }

    pub(super) fn comma_list(&mut self, item: fn(&mut Self) -> Parsed<Expression>) -> Parsed<Expression> {
        let (first, mut rest) = (item(self)?, Vec::new());
        while self.attempt(|parser| parser.skip_blanks().filter(|_| parser.eat(","))).is_some() {
            self.skip_lines();
            rest.push(item(self)?);
        }
        if rest.is_empty() {
            return Ok(first);
        }
        let start = first.span.start;
        rest.insert(0, first);
        Ok(self.since(start, Form::List(rest)))
    }

    pub(super) fn unary(&mut self) -> Parsed<Expression> {
        self.skip_lines();
        self.nested(|parser| {
            let start = parser.at;
            let sign = ["++", "--", "!", ",", "+"].into_iter().find(|sign| parser.eat(sign)).map(str::to_owned);
            let named = ["-not", "-bnot", "-split", "-join", "-"];
            if let Some(operator) = sign.or_else(|| parser.attempt(|parser| parser.operator(&named))) {
                let operand = parser.unary()?;
                let form =
                    if operator == "," { Form::List(vec![operand]) } else { Form::Unary(operator, operand.into()) };
                return Ok(parser.since(start, form));
            }
            let Some(name) = parser.attempt(Parser::cast) else { return parser.access(true) };
            let operand = parser.unary()?;
            Ok(parser.since(start, Form::Cast(name, operand.into())))
        })
    }

    /// A type that an operand follows.
    fn cast(&mut self) -> Option<String> {
        let name = self.type_name()?;
        let is_access = self.sees(".") && !self.second().is_some_and(|c| c.is_ascii_digit());
        let next = self.skip_blanks().filter(|_| !is_access)?;
        let is_negative = next == '-' && self.second().is_some_and(|c| c.is_ascii_digit());
        ("$(@[{!".contains(next) || next.is_ascii_digit() || is_negative || self.sees_string()).then_some(name)
    }

    /// `[Name]`, without `System.`.
    pub(super) fn type_name(&mut self) -> Option<String> {
        self.eat("[").then_some(())?;
        let (start, mut depth) = (self.at, 1);
        while depth > 0 {
            match self.bump()? {
                '[' => depth += 1,
                ']' => depth -= 1,
                c if is_name(c) || ".,+` ".contains(c) => {}
                _ => return None,
            }
        }
        Some(crate::powershell::dotnet::type_key(&self.text[start..self.at - 1]))
    }

    /// A value with the members and elements that are taken from it.
    pub(super) fn access(&mut self, takes_steps: bool) -> Parsed<Expression> {
        let (start, base, mut suffixes) = (self.at, self.primary()?, Vec::new());
        loop {
            if self.sees("?.") || self.sees("?[") {
                self.bump();
            }
            if self.eat("[") {
                suffixes.push(Suffix::Index(self.expression()?));
                self.expect("]")?;
            } else if takes_steps && (self.eat("++") || self.eat("--")) {
                suffixes.push(Suffix::Step);
            } else if let Some(is_static) = self.attempt(|parser| parser.member_sign(takes_steps)) {
                suffixes.push(self.member(is_static)?);
            } else {
                break;
            }
        }
        Ok(if suffixes.is_empty() { base } else { self.since(start, Form::Access(base.into(), suffixes)) })
    }

    fn member_sign(&mut self, may_break_line: bool) -> Option<bool> {
        let is_static = self.eat("::");
        (is_static || self.eat(".")).then_some(())?;
        let next = if may_break_line { self.skip_lines() } else { self.peek() }?;
        (is_name(next) || "$(".contains(next) || self.sees_string()).then_some(is_static)
    }

    fn member(&mut self, is_static: bool) -> Parsed<Suffix> {
        let name = self.name_or(Self::primary)?;
        let arguments = match self.peek() {
            Some('{') => Some(vec![self.primary()?]),
            Some('(') => Some(self.parenthesised(|parser| parser.choice(false))?),
            _ => None,
        };
        Ok(Suffix::Member { name, arguments, is_static })
    }

    fn name_or(&mut self, other: fn(&mut Self) -> Parsed<Expression>) -> Parsed<Expression> {
        let start = self.at;
        match self.take_while(is_name) {
            "" => other(self),
            name => Ok(self.since(start, Form::Text(name.to_owned()))),
        }
    }

    /// `(a, b)`.
    pub(super) fn parenthesised<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect("(")?;
        let mut items = Vec::new();
        while !self.eat_ahead(")") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            self.skip_lines();
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let start = self.at;
        let form = if self.sees_string() {
            return self.string();
        } else if self.eat("$(") {
            Form::Group(self.statements_until(")")?)
        } else if self.eat("(") {
            Form::Group(vec![self.condition_rest()?])
        } else if self.eat("@(") {
            Form::Array(self.statements_until(")")?)
        } else if self.eat("@{") {
            self.table()?
        } else if self.sees("{") {
            Form::Block(Rc::new(self.block()?))
        } else if self.eat("$") {
            Form::Variable(self.variable_name().map_or_else(|| self.fault(), Ok)?)
        } else if let Some(name) = self.attempt(Self::type_name) {
            Form::Type(name)
        } else {
            Form::Number(self.attempt(Self::number).map_or_else(|| self.fault(), Ok)?)
        };
        Ok(self.since(start, form))
    }

    fn table(&mut self) -> Parsed<Form> {
        let mut entries = Vec::new();
        while self.skip_separators() != Some('}') {
            let key = self.name_or(Self::unary)?;
            self.expect("=")?;
            self.skip_lines();
            entries.push((key, self.statement()?));
        }
        self.bump();
        Ok(Form::Table(entries))
    }

    pub(super) fn number(&mut self) -> Option<String> {
        let start = self.at;
        let digits = |parser: &mut Self| !parser.take_while(|c| c.is_ascii_digit()).is_empty();
        if self.eat("0x") || self.eat("0X") || self.eat("0b") {
            self.take_while(|c| c.is_ascii_hexdigit());
        } else {
            let has_whole = digits(self);
            let has_fraction = self.attempt(|parser| (parser.eat(".") && digits(parser)).then_some(())).is_some();
            (has_whole || has_fraction).then_some(())?;
            self.attempt(|parser| {
                parser.bump().filter(|c| c.eq_ignore_ascii_case(&'e'))?;
                parser.take_while(|c| "+-".contains(c));
                digits(parser).then_some(())
            });
        }
        let suffix = self.take_while(is_name).to_ascii_lowercase();
        let kind = ["kb", "mb", "gb", "tb", "pb"].iter().find_map(|unit| suffix.strip_suffix(unit)).unwrap_or(&suffix);
        ["", "d", "l", "u", "ul", "n", "y", "uy", "s", "us"]
            .contains(&kind)
            .then(|| self.text[start..self.at].to_owned())
    }
}
