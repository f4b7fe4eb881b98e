//! Statements: assignments, branches and loops.

use automode_core::Span;

use super::machine::Machine;
use super::objects::{Object, Objects, Shape};
use super::syntax::{Expression, Form, Jump, Stage, Statement};
use crate::command::Value;

/// The most objects that a loop is analysed for one by one.
const MAX_UNROLLED: usize = 64;

impl Statement {
    /// The expression, if the statement is nothing else.
    pub(super) fn as_expression(&self) -> Option<&Expression> {
        let Self::Chain(pipelines) = self else { return None };
        match pipelines.as_slice() {
            [stages] => match stages.as_slice() {
                [Stage { head, call: None, redirections, .. }] if redirections.is_empty() => Some(head),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Expression {
    /// The expression without the parentheses around it.
    pub(super) fn bared(&self) -> &Self {
        match &self.form {
            Form::Group(statements) if statements.len() == 1 => statements[0].as_expression().map_or(self, Self::bared),
            _ => self,
        }
    }
}

impl Machine<'_, '_> {
    /// Analyses statements, and returns what they print.
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Objects {
        let (skips, mut outputs) = (self.session.skips, Vec::new());
        for statement in statements {
            let may_be_skipped = self.session.skips != skips;
            let output = self.statement(statement);
            let is_step = statement.as_expression().is_some_and(Expression::is_step);
            if !is_step && !matches!(statement, Statement::Assign { .. }) {
                outputs.push(if may_be_skipped { output.or(&Objects::NONE) } else { output });
            }
            if self.session.open_tries > 0 {
                self.escape();
            }
        }
        Objects::sequence(outputs)
    }

    /// The value that a statement gives to an assignment or to parentheses.
    pub(super) fn value_of(&mut self, statement: &Statement) -> Objects {
        match statement {
            _ if let Some(expression) = statement.as_expression() => self.evaluate(expression),
            Statement::Assign { .. } => self.statement(statement),
            _ => self.statement(statement).collected(),
        }
    }

    fn statement(&mut self, statement: &Statement) -> Objects {
        self.deeper(Span::default(), |machine| machine.dispatch(statement))
    }

    fn dispatch(&mut self, statement: &Statement) -> Objects {
        match statement {
            Statement::Chain(pipelines) => self.chain(pipelines),
            Statement::Background(statement) => self.apart(|machine| machine.statement(statement)).widened(),
            Statement::Assign { target, operator, value } => {
                let mut value = self.value_of(value);
                if let Some(operator) = operator {
                    let old = self.evaluate(target);
                    value = self.operate(operator, &old, &value, target.span);
                }
                self.store(target, value.clone());
                value
            }
            Statement::If { arms, otherwise } => self.branch(arms, otherwise),
            Statement::ForEach { variable, source, body, span } => {
                let source = self.value_of(source);
                self.each(&source, *span, |machine, item| {
                    machine.assign(variable, item, *span);
                    machine.statements(body)
                })
            }
            Statement::Loop { start, controls, body, span } => {
                start.iter().for_each(|start| drop(self.statement(start)));
                self.repeat(*span, |machine| {
                    machine.maybe(|machine| machine.statements(controls));
                    machine.statements(body)
                })
            }
            Statement::Switch { subject, clauses, span } => self.switch(subject, clauses, *span),
            Statement::Try { body, handlers, last } => self.attempt(body, handlers, last),
            Statement::Function { name, body, span } => {
                let (scope, name) = name.split_once(':').unwrap_or(("local", name));
                let function = self.closure(body, *span);
                self.define(&format!("function:{name}"), function, scope != "local");
                Objects::NONE
            }
            Statement::Jump(jump, value) => {
                let value = value.as_ref().map(|value| self.statement(value));
                self.escape();
                self.session.skips += usize::from(*jump != Jump::Stop);
                value.filter(|_| *jump == Jump::Return).unwrap_or(Objects::NONE)
            }
            Statement::Unsupported { what, body, span } => {
                self.cx.unknown(*what, *span);
                self.maybe(|machine| machine.statements(body))
            }
        }
    }

    /// Each pipeline but the first runs only if the one before it has succeeded, or failed.
    fn chain(&mut self, pipelines: &[Vec<Stage>]) -> Objects {
        let mut outputs = Vec::new();
        for stages in pipelines {
            let run = |machine: &mut Self| machine.pipeline(stages);
            outputs.push(if outputs.is_empty() { run(self) } else { self.maybe(run) });
        }
        Objects::sequence(outputs)
    }

    fn branch(&mut self, arms: &[(Statement, Vec<Statement>)], otherwise: &[Statement]) -> Objects {
        let mut ends = Vec::new();
        for (condition, body) in arms {
            match condition.as_expression() {
                Some(expression) => drop(self.test(expression)),
                None => drop(self.statement(condition)),
            }
            let before = self.snapshot();
            let may_be_taken = !self.is_never_true(condition.as_expression());
            self.assume(condition.as_expression(), true);
            let output = self.statements(body);
            ends.extend(may_be_taken.then(|| (self.snapshot(), output)));
            self.resume(before);
            self.assume(condition.as_expression(), false);
        }
        let mut output = self.statements(otherwise);
        for (end, printed) in &ends {
            self.join(end);
            output = output.or(printed);
        }
        if let [(condition, body)] = arms
            && otherwise.is_empty()
            && matches!(body.last(), Some(Statement::Jump(..)))
        {
            self.assume(condition.as_expression(), false);
        }
        output
    }

    /// Whether a condition is a variable that is sure to be empty, such as a parameter that was not given.
    fn is_never_true(&self, condition: Option<&Expression>) -> bool {
        let Some(Form::Variable(name)) = condition.map(|condition| &condition.form) else { return false };
        self.assigned(name).is_some_and(|value| value.shape == Shape::One && value.known().as_deref() == Some(""))
    }

    /// Takes note that a variable is not empty, where a condition has just shown that.
    fn assume(&mut self, condition: Option<&Expression>, holds: bool) {
        match condition.map(|condition| &condition.bared().form) {
            Some(Form::Unary(operator, operand)) if operator == "-not" || operator == "!" => {
                self.assume(Some(operand), !holds)
            }
            Some(Form::Binary(first, rest))
                if rest.iter().all(|(sign, _)| sign == if holds { "-and" } else { "-or" }) =>
            {
                rest.iter()
                    .map(|(_, operand)| operand)
                    .chain([&**first])
                    .for_each(|part| self.assume(Some(part), holds));
            }
            Some(Form::Variable(name)) if holds && (!name.contains(':') || name.starts_with("env:")) => {
                let value = match name.strip_prefix("env:") {
                    Some(name) => self.environment(name),
                    None => self.variable(name, Span::default()),
                };
                let is_empty = |item: &Object| item.to_text() == Value::Known(String::new());
                if value.shape == Shape::One && value.items.iter().any(is_empty) {
                    let rest = Objects::new(value.items.into_iter().filter(|item| !is_empty(item)), Shape::One);
                    self.put(name, if rest.items.is_empty() { Objects::data() } else { rest });
                }
            }
            _ => {}
        }
    }

    fn switch(&mut self, subject: &Statement, clauses: &[(Expression, Vec<Statement>)], span: Span) -> Objects {
        let subject = self.value_of(subject);
        self.each(&subject, span, |machine, item| {
            machine.with("_", item.clone(), |machine| {
                let mut outputs = Vec::new();
                for (pattern, body) in clauses {
                    let pattern = machine.evaluate(pattern);
                    machine.run_blocks_in(&pattern, &item, span);
                    outputs.push(machine.maybe(|machine| machine.statements(body)));
                }
                Objects::sequence(outputs)
            })
        })
    }

    fn attempt(&mut self, body: &[Statement], handlers: &[Vec<Statement>], last: &[Statement]) -> Objects {
        let mut end = None;
        let mut output = self.catching(|machine| {
            machine.escape();
            machine.session.open_tries += 1;
            let output = machine.statements(body);
            machine.session.open_tries -= 1;
            end = Some(machine.snapshot());
            output
        });
        for handler in handlers {
            let printed =
                self.maybe(|machine| machine.with("_", Objects::data(), |machine| machine.statements(handler)));
            output = output.or(&printed);
        }
        // With no handler, a failure runs `finally` and then leaves. What follows is reached only from the body's end.
        if let Some(end) = end.filter(|_| handlers.is_empty()) {
            self.statements(last);
            self.escape();
            self.resume(end);
        }
        Objects::sequence([output, self.statements(last)])
    }

    /// Analyses `body` for each object of `source`.
    pub(super) fn each(
        &mut self,
        source: &Objects,
        span: Span,
        mut body: impl FnMut(&mut Self, Objects) -> Objects,
    ) -> Objects {
        let (skips, items) = (self.session.skips, self.elements(source, MAX_UNROLLED, span));
        let mut outputs = Vec::new();
        if items.items.is_empty() || items.items.len() > MAX_UNROLLED {
            let any = if items.items.is_empty() { Objects::data() } else { items.clone().shaped(Shape::One) };
            outputs.push(self.repeat(span, |machine| body(machine, any.clone())));
        } else {
            for item in &items.items {
                let mut turn = |machine: &mut Self| machine.catching(|machine| body(machine, item.clone().into()));
                outputs.push(match item.is_single() {
                    true if items.is_exact() && self.session.skips == skips => turn(self),
                    true => self.maybe(turn),
                    false => self.repeat(span, turn),
                });
            }
        }
        Objects::sequence(outputs)
    }
}
