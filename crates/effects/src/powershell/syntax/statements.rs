//! Statements and script blocks.

use std::rc::Rc;

use super::scanner::{Parsed, Parser, ends_word, is_name};
use super::{Block, Expression, Form, Jump, Parameter, Statement};

const KEYWORDS: &str =
    "if foreach for while do switch try trap function filter return break continue exit throw enum using class";

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Block> {
        self.expect("{")?;
        let block = self.block_body()?;
        self.expect("}").map(|()| block)
    }

    pub(super) fn block_body(&mut self) -> Parsed<Block> {
        let mut block = Block::default();
        while self.attempt(|parser| parser.keyword("using").and_then(|_| parser.namespace())).is_some() {
            self.skip_separators();
        }
        let has_parameters = self.attempt(|parser| {
            // Only these stand before `param`. Reading any bracket as an attribute would parse nested ones twice.
            while parser.attempt(Self::block_attribute).is_some() {}
            parser.keyword("param")
        });
        if has_parameters.is_some() {
            block.parameters = self.parenthesised(Self::parameter)?;
        }
        self.skip_separators();
        while let Some(name) = self.attempt(|parser| {
            parser.keyword("begin process end clean dynamicparam").filter(|_| parser.skip_lines() == Some('{'))
        }) {
            let body = self.braced()?;
            match name {
                "begin" | "dynamicparam" => block.begin.extend(body),
                "process" => block.process.extend(body),
                _ => block.end.extend(body),
            }
            self.skip_separators();
        }
        block.end.extend(self.statements()?);
        Ok(block)
    }

    /// An attribute such as `[CmdletBinding()]`, as long as it holds no code.
    fn block_attribute(&mut self) -> Option<()> {
        self.expect("[").ok()?;
        self.take_while(|c| is_name(c) || c == '.');
        self.eat("(").then_some(())?;
        self.take_while(|c| !"(){};|".contains(c));
        self.eat(")]").then_some(())
    }

    fn namespace(&mut self) -> Option<()> {
        self.keyword("namespace")?;
        self.skip_blanks();
        (!self.take_while(|c| is_name(c) || c == '.').is_empty()).then_some(())
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        let (start, mut types, mut attributes, mut checks) = (self.at, Vec::new(), String::new(), Vec::new());
        while self.skip_lines() == Some('[') {
            if let Some(name) = self.attempt(Self::type_name) {
                types.push(name);
                continue;
            }
            let from = self.at;
            self.take_while(|c| is_name(c) || "[.".contains(c));
            checks.extend(self.parenthesised(Self::attribute_argument)?.into_iter().flatten());
            self.expect("]")?;
            attributes.extend(self.text[from..self.at].to_lowercase().split_whitespace());
        }
        self.expect("$")?;
        let Some(name) = self.variable_name() else { return self.fault() };
        let default = if self.eat_ahead("=") { Some(self.choice(false)?) } else { None };
        Ok(Parameter { name, types, attributes, checks, default, span: (start..self.at).into() })
    }

    fn attribute_argument(&mut self) -> Parsed<Option<Expression>> {
        if self.peek().is_some_and(char::is_alphabetic) {
            self.take_while(is_name);
            if !self.eat_ahead("=") {
                return Ok(None);
            }
        }
        self.choice(false).map(Some)
    }

    fn statements(&mut self) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        while self.skip_separators().is_some_and(|c| c != ')' && c != '}') {
            let statement = self.statement()?;
            if matches!(statement, Statement::Chain(_)) && !self.is_at_end() {
                return self.fault();
            }
            statements.push(statement);
        }
        Ok(statements)
    }

    pub(super) fn statements_until(&mut self, closing: &str) -> Parsed<Vec<Statement>> {
        let statements = self.nested(Self::statements)?;
        self.expect(closing).map(|()| statements)
    }

    fn braced(&mut self) -> Parsed<Vec<Statement>> {
        self.expect("{")?;
        self.statements_until("}")
    }

    fn condition(&mut self) -> Parsed<Statement> {
        self.expect("(")?;
        self.condition_rest()
    }

    /// A pipeline and the parenthesis that closes it.
    pub(super) fn condition_rest(&mut self) -> Parsed<Statement> {
        self.skip_lines();
        let condition = self.nested(Self::chain)?;
        self.expect(")").map(|()| condition)
    }

    pub(super) fn statement(&mut self) -> Parsed<Statement> {
        let start = self.at;
        if self.sees(":") && self.second().is_some_and(is_name) {
            self.take_while(|c| !ends_word(c));
        }
        let Some(keyword) = self.keyword(KEYWORDS) else { return self.chain() };
        let span = (start..self.at).into();
        Ok(match keyword {
            "if" => self.if_rest()?,
            "foreach" => {
                self.expect("(").and_then(|()| self.expect("$"))?;
                let Some(variable) = self.variable_name().filter(|_| self.keyword("in").is_some()) else {
                    return self.fault();
                };
                Statement::ForEach { variable, source: self.condition_rest()?.into(), body: self.braced()?, span }
            }
            "for" => {
                self.expect("(")?;
                let start = if self.skip_lines() == Some(';') { None } else { Some(self.nested(Self::chain)?.into()) };
                Statement::Loop { start, controls: self.statements_until(")")?, body: self.braced()?, span }
            }
            "while" => Statement::Loop { start: None, controls: vec![self.condition()?], body: self.braced()?, span },
            "do" => {
                let body = self.braced()?;
                self.keyword("while until").map_or_else(|| self.fault(), Ok)?;
                Statement::Loop { start: None, controls: vec![self.condition()?], body, span }
            }
            "switch" => self.switch_rest(start)?,
            "try" => self.try_rest()?,
            "trap" => {
                self.skip_lines();
                self.attempt(Self::type_name);
                Statement::Unsupported { what: "a `trap` statement", body: self.braced()?, span }
            }
            "function" | "filter" => self.function_rest(start, keyword == "filter")?,
            "return" => self.jump_rest(Jump::Return)?,
            "exit" | "throw" => self.jump_rest(Jump::Stop)?,
            "break" | "continue" => {
                self.skip_blanks();
                self.take_while(is_name);
                Statement::Jump(Jump::Turn, None)
            }
            "enum" => {
                self.take_while(|c| is_name(c) || c.is_whitespace() || "{=;:-".contains(c));
                self.expect("}").map(|()| Statement::Chain(Vec::new()))?
            }
            _ => return Err(super::Fault::Syntax(start)),
        })
    }

    fn if_rest(&mut self) -> Parsed<Statement> {
        let mut arms = vec![(self.condition()?, self.braced()?)];
        while self.keyword("elseif").is_some() {
            arms.push((self.condition()?, self.braced()?));
        }
        Ok(Statement::If { arms, otherwise: if self.keyword("else").is_some() { self.braced()? } else { Vec::new() } })
    }

    fn try_rest(&mut self) -> Parsed<Statement> {
        let (body, mut handlers) = (self.braced()?, Vec::new());
        while self.keyword("catch").is_some() {
            self.skip_lines();
            while self.attempt(Self::type_name).is_some() || self.eat(",") {
                self.skip_lines();
            }
            handlers.push(self.braced()?);
        }
        let last = if self.keyword("finally").is_some() { self.braced()? } else { Vec::new() };
        Ok(Statement::Try { body, handlers, last })
    }

    fn switch_rest(&mut self, start: usize) -> Parsed<Statement> {
        while self.skip_lines() == Some('-') {
            self.parameter_name().filter(|name| !name.starts_with(['f', 'F'])).map_or_else(|| self.fault(), Ok)?;
        }
        let (subject, mut clauses) = (self.condition()?.into(), Vec::new());
        let span = (start..self.at).into();
        self.expect("{")?;
        while self.skip_separators() != Some('}') {
            clauses.push((self.argument_atom()?, self.braced()?));
        }
        self.bump();
        Ok(Statement::Switch { subject, clauses, span })
    }

    fn function_rest(&mut self, start: usize, is_filter: bool) -> Parsed<Statement> {
        self.skip_lines();
        let Form::Bare(name) = self.word()?.form else { return self.fault() };
        let span = (start..self.at).into();
        let parameters = if self.skip_lines() == Some('(') { self.parenthesised(Self::parameter)? } else { Vec::new() };
        let mut body = self.nested(Self::block)?;
        body.parameters.extend(parameters);
        if is_filter {
            body.process.append(&mut body.end);
        }
        Ok(Statement::Function { name: name.to_lowercase(), body: Rc::new(body), span })
    }

    fn jump_rest(&mut self, jump: Jump) -> Parsed<Statement> {
        Ok(Statement::Jump(jump, if self.is_at_end() { None } else { Some(self.nested(Self::chain)?.into()) }))
    }
}
