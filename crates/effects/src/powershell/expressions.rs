//! Expressions: literals, operators and the targets of assignments.

use automode_core::Span;

use super::is_among;
use super::machine::Machine;
use super::objects::{Object, Objects, Shape};
use super::syntax::{Expression, Form, Statement, Suffix};
use crate::command::Value;

impl Expression {
    /// Whether it is `$i++` or the like, which prints nothing.
    pub(super) fn is_step(&self) -> bool {
        match &self.form {
            Form::Unary(operator, _) => operator == "++" || operator == "--",
            Form::Access(_, suffixes) => matches!(suffixes.last(), Some(Suffix::Step)),
            _ => false,
        }
    }
}

fn truth() -> Objects {
    Objects::new([Object::Bool(true), Object::Bool(false)], Shape::One)
}

/// A number that reads the same when it is printed.
pub(super) fn plain_number(text: &str) -> Option<i64> {
    text.parse().ok().filter(|number: &i64| number.to_string() == text)
}

impl Machine<'_, '_> {
    pub(super) fn evaluate(&mut self, expression: &Expression) -> Objects {
        self.deeper(expression.span, |machine| machine.evaluate_form(expression))
    }

    fn evaluate_form(&mut self, expression: &Expression) -> Objects {
        let span = expression.span;
        match &expression.form {
            Form::Bare(text) => {
                plain_number(text).map_or_else(|| Objects::text(text), |number| Object::Number(Some(number)).into())
            }
            Form::Text(text) => Objects::text(text),
            Form::Number(text) => Object::Number(plain_number(text)).into(),
            Form::Template(pieces) => {
                pieces.iter().fold(Objects::text(""), |text, piece| text.followed_by(&self.evaluate(piece)))
            }
            Form::Variable(name) => self.variable(name, span),
            Form::Type(name) => Object::Type(name.clone()).into(),
            Form::List(items) => {
                let items: Vec<_> = items.iter().map(|item| self.evaluate(item)).collect();
                // Lists inside a list are flattened, which loses the places of their objects.
                let is_flat = items.iter().all(|item| item.shape == Shape::One);
                let list = Objects::sequence(items).into_array();
                if is_flat { list } else { list.shaped(Shape::Some) }
            }
            Form::Table(entries) => self.table(entries),
            Form::Block(block) => self.closure(block, span),
            Form::Group(statements) => match statements.as_slice() {
                [only] => self.value_of(only),
                _ => self.statements(statements).collected(),
            },
            Form::Array(statements) => self.statements(statements).into_array(),
            Form::Cast(name, operand) if name == "bool" => self.test(operand),
            Form::Cast(name, operand) if name == "ref" => {
                self.store(operand, Objects::data());
                Object::Live.into()
            }
            Form::Cast(name, operand) => {
                let value = self.evaluate(operand);
                self.cast(name, value, span)
            }
            Form::Unary(operator, operand) if operator == "!" || operator == "-not" => self.test(operand),
            Form::Unary(operator, operand) => {
                let value = self.evaluate(operand);
                if expression.is_step() {
                    self.store(operand, Object::Number(None).into());
                }
                match operator.as_str() {
                    "-join" => self.operate(operator, &value, &Objects::text(""), span),
                    "-split" => Objects::made_from([&value]),
                    _ => Object::Number(None).into(),
                }
            }
            Form::Binary(first, rest) => self.binary(first, rest),
            Form::Choice(parts) => {
                let [condition, first, second] = &**parts;
                self.test(condition);
                self.one_of(vec![first, second], Self::evaluate)
            }
            Form::Access(base, suffixes) => self.access(base, suffixes, span),
        }
    }

    /// Evaluates an expression of which only the truth is used, so that a secret in it is not disclosed.
    pub(super) fn test(&mut self, expression: &Expression) -> Objects {
        if !matches!(&expression.bared().form, Form::Variable(name) if name.starts_with("env:")) {
            self.evaluate(expression);
        }
        truth()
    }

    fn binary(&mut self, first: &Expression, rest: &[(String, Expression)]) -> Objects {
        let is_environment =
            |operand: &Expression| matches!(&operand.form, Form::Variable(name) if name.starts_with("env:"));
        match rest {
            [(operator, _), ..] if is_among("-and -or -xor", operator) => {
                self.test(first);
                rest.iter().for_each(|(_, operand)| drop(self.maybe(|machine| machine.test(operand))));
                truth()
            }
            [(operator, second)]
                if is_among("-eq -ne", operator) && (is_environment(first) || is_environment(second)) =>
            {
                self.test(first);
                self.test(second).or(&Objects::data())
            }
            _ => rest.iter().fold(self.evaluate(first), |left, (operator, operand)| {
                let right = match operator.as_str() {
                    "??" => self.one_of(vec![Some(operand), None], |machine, operand| {
                        operand.map_or_else(|| without_null(&left), |operand| machine.evaluate(operand))
                    }),
                    _ => self.evaluate(operand),
                };
                if operator == "??" { right } else { self.operate(operator, &left, &right, operand.span) }
            }),
        }
    }

    pub(super) fn operate(&mut self, operator: &str, left: &Objects, right: &Objects, span: Span) -> Objects {
        self.run_blocks_in(right, &Objects::data(), span);
        let is_number = left.shape == Shape::One && left.items.iter().all(|item| matches!(item, Object::Number(_)));
        let computed = match (operator, right.only()) {
            ("+" | "-" | "*" | "/" | "%", _) if is_number => Some(Object::Number(None).into()),
            ("+", _) => Some(add(left, right)),
            ("??", _) => Some(without_null(left).or(right)),
            ("..", _) if is_number => Some(Objects::from(Object::Number(None)).shaped(Shape::Some)),
            ("-as", Some(Object::Type(name))) => Some(self.cast(name, left.clone(), span).or(&Objects::data())),
            ("-as", _) => Some(self.unknown("a conversion to a type that is not known", span)),
            ("-join", _) => left.all_known().zip(right.known()).and_then(|(texts, between)| {
                self.cx.spend(texts.len() * between.len());
                (!self.cx.is_exhausted(span)).then(|| Objects::text(texts.join(&between)))
            }),
            ("-f", _) => left.known().and_then(|pattern| format(&pattern, right)),
            ("-replace" | "-ireplace" | "-creplace", _) => replace(left, right, operator == "-creplace"),
            _ => None,
        };
        let makes_text = is_among("*replace *split -join -f", operator);
        let result = computed.unwrap_or_else(|| match Objects::made_from([left, right]) {
            result if makes_text && result.only() == Some(&Object::Live) => Objects::data(),
            result => result,
        });
        self.cx.spend(result.size());
        result
    }

    fn table(&mut self, entries: &[(Expression, Statement)]) -> Objects {
        let evaluated: Vec<_> =
            entries.iter().map(|(key, value)| (self.evaluate(key).known(), self.value_of(value))).collect();
        let known: Option<Vec<_>> =
            evaluated.iter().map(|(key, value)| Some((key.as_ref()?.to_lowercase(), value.clone()))).collect();
        known.map_or_else(|| Objects::made_from(evaluated.iter().map(|(_, value)| value)), Objects::table)
    }

    /// Puts a value in the target of an assignment.
    pub(super) fn store(&mut self, target: &Expression, value: Objects) {
        match &target.bared().form {
            Form::Variable(name) => self.assign(name, value, target.span),
            Form::Cast(name, inner) => {
                let value = self.cast(name, value, target.span);
                self.store(inner, value);
                if let Form::Variable(variable) = &inner.form {
                    self.put(&format!("type:{variable}"), Object::Type(name.clone()).into());
                }
            }
            Form::List(targets) => targets.iter().for_each(|target| self.store(target, value.widened())),
            Form::Access(base, suffixes) => self.store_member(base, suffixes, &value, target.span),
            _ => self.cx.unknown("the target of this assignment", target.span),
        }
    }
}

fn without_null(value: &Objects) -> Objects {
    let rest = Objects::new(value.items.iter().filter(|item| **item != Object::Null).cloned(), value.shape);
    if rest.items.is_empty() { Objects::data() } else { rest }
}

fn add(left: &Objects, right: &Objects) -> Objects {
    match left.shape {
        Shape::List => Objects::sequence([left.clone(), right.clone()]).into_array(),
        Shape::Some => Objects::sequence([left.clone(), right.clone(), Objects::made_from([left])]),
        Shape::One => left.map(|item| match item {
            Object::Null => right.clone(),
            Object::Text(Value::Known(_) | Value::Shaped(_)) => Objects::from(item.clone()).followed_by(right),
            Object::Text(Value::Opaque { prefix, .. }) if !prefix.is_empty() => item.clone().into(),
            _ => Objects::made_from([left, right]),
        }),
    }
}

/// `-f`, where each placeholder is a plain `{N}`.
fn format(pattern: &str, values: &Objects) -> Option<Objects> {
    let mut pieces = pattern.split('{');
    let first = pieces.next().filter(|text| !text.contains('}') && values.is_exact())?;
    pieces.try_fold(Objects::text(first), |text, piece| {
        let (index, rest) = piece.split_once('}').filter(|(_, rest)| !rest.contains('}'))?;
        let value =
            values.items.get(index.parse::<usize>().ok()?).filter(|_| values.items.iter().all(Object::is_single))?;
        Some(text.followed_by(&value.clone().into()).followed_by(&Objects::text(rest)))
    })
}

/// `-replace` on one short text, where the pattern is literal but for `\.` and a final `$`.
fn replace(text: &Objects, operands: &Objects, minds_case: bool) -> Option<Objects> {
    const MAX_BYTES: usize = 512;
    let (text, operands) = (text.known().filter(|text| text.len() < MAX_BYTES)?, operands.all_known()?);
    let (pattern, new) = (operands.first()?, operands.get(1).map_or("", String::as_str));
    let (pattern, is_anchored) = pattern.strip_suffix('$').map_or((pattern.as_str(), false), |rest| (rest, true));
    let is_literal = pattern.replace("\\.", "").chars().all(|c| c.is_ascii_alphanumeric() || " _-/".contains(c));
    if !is_literal || pattern.is_empty() || new.contains('$') || new.len() > MAX_BYTES {
        return None;
    }
    let fold = |text: &str| if minds_case { text.to_owned() } else { text.to_ascii_lowercase() };
    let (folded, old, mut result) = (fold(&text), fold(&pattern.replace("\\.", ".")), text.clone());
    let starts: Vec<_> = match is_anchored {
        true => folded.strip_suffix(&old).map(str::len).into_iter().collect(),
        false => folded.match_indices(&old).map(|(at, _)| at).collect(),
    };
    starts.into_iter().rev().for_each(|at| result.replace_range(at..at + old.len(), new));
    Some(Objects::text(result))
}
