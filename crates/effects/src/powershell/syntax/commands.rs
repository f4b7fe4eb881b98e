//! Pipelines, and the arguments and redirections of their commands.

use super::scanner::{DASHES, LINE_ENDS, Parsed, Parser, ends_word, is_name, is_quote};
use super::{Argument, Call, Expression, Form, Redirection, Stage, Statement};

impl Parser<'_> {
    /// An assignment, or a chain of pipelines.
    pub(super) fn chain(&mut self) -> Parsed<Statement> {
        let first = self.stage()?;
        self.skip_blanks();
        if first.call.is_none()
            && let Some(operator) = ["=", "+=", "-=", "*=", "/=", "%=", "??="].into_iter().find(|sign| self.eat(sign))
        {
            self.skip_lines();
            let operator = operator.strip_suffix('=').filter(|sign| !sign.is_empty()).map(str::to_owned);
            return Ok(Statement::Assign { target: first.head, operator, value: self.nested(Self::statement)?.into() });
        }
        let (mut pipelines, mut stages) = (Vec::new(), vec![first]);
        loop {
            self.skip_blanks();
            if self.eat("&&") || self.eat("||") {
                pipelines.push(std::mem::take(&mut stages));
            } else if !self.eat_ahead("|") {
                break;
            }
            self.skip_lines();
            stages.push(self.stage()?);
        }
        pipelines.push(stages);
        let chain = Statement::Chain(pipelines);
        Ok(if self.eat("&") { Statement::Background(chain.into()) } else { chain })
    }

    fn stage(&mut self) -> Parsed<Stage> {
        self.skip_blanks();
        let start = self.at;
        let is_dotted = self.sees(".") && self.second().is_some_and(|c| ends_word(c) || is_quote(c) || c == '$');
        let (call, head) = if is_dotted || self.sees("&") {
            self.bump();
            self.skip_blanks();
            (Some(if is_dotted { Call::Dotted } else { Call::Own }), self.argument_atom()?)
        } else if self.sees_expression() {
            (None, self.expression()?)
        } else {
            (Some(Call::Own), self.word()?)
        };
        let mut stage =
            Stage { span: (start..head.span.end).into(), head, call, arguments: vec![], redirections: vec![] };
        let mut takes_parameters = true;
        while !self.is_at_end() && !self.sees("|") && !self.sees("&") {
            if !self.redirection(&mut stage.redirections)? {
                if call.is_none() {
                    break;
                }
                stage.arguments.push(self.argument(&mut takes_parameters)?);
            }
            stage.span.end = self.at;
        }
        Ok(stage)
    }

    fn sees_expression(&mut self) -> bool {
        let start = self.at;
        let is_expression = match self.peek() {
            Some('!') => true,
            Some(c) if DASHES.contains(&c) || "$(@[{,+".contains(c) || is_quote(c) => true,
            // `7z` and `1.ps1` are commands.
            _ => {
                self.number().is_some()
                    && (self.sees("..") || self.peek().is_none_or(|c| ends_word(c) || "+-*/%=]#>".contains(c)))
            }
        };
        self.at = start;
        is_expression
    }

    /// Reads a redirection, if one comes next.
    fn redirection(&mut self, redirections: &mut Vec<Redirection>) -> Parsed<bool> {
        let stream = self.peek().filter(|c| "123456*".contains(*c) && self.second() == Some('>'));
        if stream.is_none() && !self.sees(">") {
            return if self.sees("<") { self.fault() } else { Ok(false) };
        }
        self.at += if stream.is_some() { 2 } else { 1 };
        if !(self.eat("&1") || self.eat("&2")) {
            let appends = self.eat(">");
            self.skip_blanks();
            let takes_output = matches!(stream, None | Some('1' | '*'));
            redirections.push(Redirection { takes_output, appends, target: self.argument_atom()? });
        }
        Ok(true)
    }

    fn argument(&mut self, takes_parameters: &mut bool) -> Parsed<Argument> {
        let start = self.at;
        if self.eat_word("--%") {
            return Ok(self.verbatim());
        }
        if self.eat_word("--") {
            *takes_parameters = false;
            return Ok(Argument::Value(self.since(start, Form::Bare("--".to_owned()))));
        }
        if let Some(name) = self.attempt(|parser| parser.parameter_name().filter(|_| *takes_parameters)) {
            let value = if self.eat(":") { Some(self.argument_list()?) } else { None };
            return Ok(Argument::Parameter(name, value, (start..self.at).into()));
        }
        let splat = self.attempt(|parser| {
            parser.eat("@").then_some(()).filter(|()| parser.peek().is_some_and(is_name))?;
            parser.variable_name().filter(|_| parser.peek().is_none_or(ends_word))
        });
        match splat {
            Some(name) => Ok(Argument::Splat(self.since(start, Form::Variable(name)))),
            None => self.argument_list().map(Argument::Value),
        }
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.attempt(|parser| (parser.eat(word) && parser.peek().is_none_or(ends_word)).then_some(())).is_some()
    }

    pub(super) fn parameter_name(&mut self) -> Option<String> {
        self.bump().filter(|c| DASHES.contains(c))?;
        self.peek().filter(|c| c.is_alphabetic() || "_?".contains(*c))?;
        let name = self.take_while(|c| is_name(c) || "-?".contains(c));
        self.peek().is_none_or(|c| ends_word(c) || c == ':').then(|| name.to_owned())
    }

    fn verbatim(&mut self) -> Argument {
        let (start, mut is_quoted) = (self.at, false);
        while let Some(c) = self.peek().filter(|c| !LINE_ENDS.contains(c)) {
            if !is_quoted && (c == '|' || self.sees("&&")) {
                break;
            }
            is_quoted ^= super::scanner::DOUBLE_QUOTES.contains(&c);
            self.bump();
        }
        Argument::Verbatim(self.text[start..self.at].trim().to_owned(), (start..self.at).into())
    }

    /// One argument, or several with commas between them.
    fn argument_list(&mut self) -> Parsed<Expression> {
        self.skip_blanks();
        self.comma_list(Self::argument_atom)
    }

    pub(super) fn argument_atom(&mut self) -> Parsed<Expression> {
        let start = self.at;
        // A variable that runs on into other text is only a part of a word.
        let is_variable = self.eat("$")
            && self.variable_name().is_some()
            && self.peek().is_none_or(|c| ends_word(c) || c == '.' || c == '[' || self.sees("::"));
        self.at = start;
        if is_variable || self.sees_string() || ["(", "{", "$(", "@(", "@{"].iter().any(|opening| self.sees(opening)) {
            self.nested(|parser| parser.access(false))
        } else {
            self.word()
        }
    }
}
