//! Walks the tree.

use std::mem;
use std::rc::Rc;

use automode_core::Span;

use super::objects::Key;
use super::value::{ANY, Origin, Shape, Value};
use super::{Closure, Machine};
use crate::code::syntax::{Kind, Node};

/// How many passes, over all enclosing loops together, are followed one by one.
const MAX_UNROLLED: usize = 128;

impl Machine<'_, '_> {
    pub(super) fn eval(&mut self, node: &Node) -> Value {
        if !self.step(node.span) {
            return ANY;
        }
        self.depth += 1;
        let value = stacker::maybe_grow(256 << 10, 2 << 20, || self.eval_kind(node));
        self.depth -= 1;
        value
    }

    fn eval_kind(&mut self, node: &Node) -> Value {
        let span = node.span;
        match &node.kind {
            Kind::Text(text) => Value::literal(text),
            Kind::Number(number) => Value::Number(*number),
            Kind::Bool(truth) => Value::Bool(*truth),
            Kind::Null => Value::Null,
            Kind::Leave => self.leave(),
            Kind::Name(name) => {
                let value = self.load(name, span);
                self.judge_by_name(name, value)
            }
            Kind::Attribute(object, name) => {
                let object = self.eval(object);
                let value = self.attribute(&object, name, span);
                self.judge_by_name(name, value)
            }
            Kind::Index(object, key) => {
                let (object, key) = (self.eval(object), self.eval(key));
                self.each(&object, span, |this, object| {
                    this.each(&key, span, |this, key| this.index(object, key, span))
                })
            }
            Kind::Call(callee, arguments) => self.eval_call(callee, arguments, span),
            Kind::Spread(items) => {
                let items = self.eval(items);
                self.any_item(&items, span)
            }
            Kind::Field(_, value) => self.eval(value),
            Kind::Template(parts) => parts.iter().fold(Value::literal(""), |text, part| {
                let part = self.eval(part);
                self.concatenate(&text, &part, span)
            }),
            Kind::Binary(operator, left, right) => {
                let (left, right) = (self.eval(left), self.eval(right));
                self.binary(*operator, &left, &right, span)
            }
            Kind::Not(operand) => match self.eval(operand) {
                Value::Bool(truth) => Value::Bool(!truth),
                Value::Exists(path, truth) => Value::Exists(path, !truth),
                _ => Value::Number(None),
            },
            Kind::Either(first, second) => {
                let first = self.eval(first);
                let second = self.maybe(span, |this| this.eval(second));
                self.join(first, second, span)
            }
            Kind::List(parts) => {
                let (items, rest) = self.sequence(parts.iter(), span);
                self.list(items, rest, span)
            }
            Kind::Record(parts) => self.record(Shape::Record, parts),
            Kind::Class(parts) => self.record(Shape::Class, parts),
            Kind::Function(function) => {
                self.closures.push(Closure::new(Rc::clone(function), self.frame.scope, self.frame.source));
                Value::Function(self.closures.len() - 1)
            }
            Kind::Import(name) => self.import(name, span),
            Kind::ImportFrom(module, name) => self.import_from(module, name, span),
            Kind::Assign(target, value) => {
                let value = self.eval(value);
                self.assign(target, &value, span);
                value
            }
            Kind::If(test, then, otherwise) => self.conditional(test, then, otherwise),
            Kind::Each(target, items, body) => self.for_each(target, items, body),
            Kind::Repeat(body) => {
                self.repeat(span, |this| drop(this.eval(body)));
                Value::Null
            }
            Kind::Maybe(body) => self.maybe(span, |this| this.eval(body)),
            Kind::Block(parts) => self.block(parts),
            Kind::Scope(names, body) => {
                let inner = self.memory.open_scope(Some(self.frame.scope), names.iter().map(String::as_str));
                let outer = mem::replace(&mut self.frame.scope, inner);
                let value = self.eval(body);
                self.frame.scope = outer;
                value
            }
            Kind::Result(value) => {
                let (value, earlier) = (self.eval(value), self.frame.result.clone());
                self.frame.result = self.join(earlier, value, span);
                Value::Null
            }
            Kind::Other(parts) => {
                let mut is_numeric = !parts.is_empty();
                for part in parts {
                    let value = self.eval(part);
                    is_numeric &= matches!(value, Value::Number(_));
                    self.lose(&value, part.span);
                }
                if is_numeric { Value::Number(None) } else { ANY }
            }
            Kind::Unsupported(what) => {
                self.unknown(*what, span);
                ANY
            }
        }
    }

    fn block(&mut self, parts: &[Node]) -> Value {
        let (absent, blame) = (self.absent.len(), self.blame);
        let mut value = Value::Null;
        for part in parts {
            self.blame = blame;
            value = self.eval(part);
            if self.has_left {
                break;
            }
        }
        self.absent.truncate(absent);
        value
    }

    pub(super) fn leave(&mut self) -> Value {
        self.has_left = true;
        Value::Null
    }

    fn conditional(&mut self, test: &Node, then: &Node, otherwise: &Node) -> Value {
        let (span, outcome) = (test.span, self.eval(test));
        // Added code is judged for every way in which it could be called.
        if let (Value::Bool(truth), false) = (&outcome, self.stance.is_lenient()) {
            return self.eval(if *truth { then } else { otherwise });
        }
        let mut value = Value::Unset;
        for (truth, arm) in [(true, then), (false, otherwise)] {
            let absent = self.absent.len();
            if let Value::Exists(path, exists) = &outcome
                && *exists != truth
            {
                self.absent.push(Rc::clone(path));
            }
            let found = self.maybe(span, |this| this.eval(arm));
            self.absent.truncate(absent);
            value = self.join(value, found, span);
        }
        if let (Value::Exists(path, true), true) = (outcome, then.leaves()) {
            self.absent.push(path);
        }
        value
    }

    fn for_each(&mut self, target: &Node, items: &Node, body: &Node) -> Value {
        let (span, items) = (items.span, self.eval(items));
        self.over(&items, span, |this, item| {
            this.assign(target, item, span);
            this.eval(body)
        })
    }

    /// Runs `body` for each of `items`, and gives the list of its values.
    pub(super) fn over(
        &mut self,
        items: &Value,
        span: Span,
        mut body: impl FnMut(&mut Self, &Value) -> Value,
    ) -> Value {
        let listed = self.items(items, span);
        let mut results = Value::Unset;
        let mut pass = |this: &mut Self, item: &Value| {
            let result = body(this, item);
            results = this.join(results.clone(), result, span);
        };
        let passes = self.unrolled * listed.0.len().max(1);
        let is_unrolled = listed.1 == Value::Unset && passes <= MAX_UNROLLED;
        if is_unrolled {
            let outer = mem::replace(&mut self.unrolled, passes);
            listed.0.iter().for_each(|item| self.maybe(span, |this| pass(this, item)));
            self.unrolled = outer;
        }
        // The body may add to the list that it runs over.
        if !is_unrolled || self.items(items, span) != listed {
            self.repeat(span, |this| {
                let item = this.any_item(items, span);
                pass(this, &item);
            });
        }
        self.list(Vec::new(), results, span)
    }

    /// The values of a list's or a call's parts: the first ones in order, and what any later one may be.
    pub(super) fn sequence<'n>(&mut self, parts: impl Iterator<Item = &'n Node>, span: Span) -> (Vec<Value>, Value) {
        let (mut items, mut rest) = (Vec::new(), Value::Unset);
        for part in parts {
            let (more, later) = match &part.kind {
                Kind::Spread(spread) => {
                    let spread = self.eval(spread);
                    self.items(&spread, span)
                }
                _ => (vec![self.eval(part)], Value::Unset),
            };
            if rest == Value::Unset {
                items.extend(more);
            } else {
                rest = more.into_iter().fold(rest, |all, item| self.join(all, item, span));
            }
            rest = self.join(rest, later, span);
        }
        (items, rest)
    }

    fn record(&mut self, shape: Shape, parts: &[Node]) -> Value {
        let id = self.memory.allocate(shape);
        let (mut is_environment, mut has_base) = (false, false);
        for part in parts {
            let (span, first_closure) = (part.span, self.closures.len());
            let value = self.eval(if let Kind::Spread(spread) = &part.kind { spread } else { part });
            self.closures[first_closure..].iter_mut().for_each(|closure| _ = closure.owner.get_or_insert(id));
            match (&part.kind, &value) {
                (Kind::Field(name, _), _) => {
                    self.lose_if_implicit(name, &value, span);
                    if self.memory.objects[id].is_lost {
                        self.lose(&value, span);
                    }
                    self.memory.objects[id].fields.insert(name.clone(), value);
                }
                (Kind::Spread(_), Value::Environment) => is_environment = true,
                (Kind::Spread(_), Value::Object(from))
                    if shape == Shape::Record && !self.memory.objects[*from].is_lost =>
                {
                    let from = self.memory.objects[*from].clone();
                    for (name, value) in from.fields {
                        // A field that may be null may also be missing, which leaves the earlier one in place.
                        let earlier =
                            self.memory.objects[id].fields.remove(&name).filter(|_| value.all().contains(&Value::Null));
                        let value = self.join(earlier.unwrap_or(Value::Unset), value, span);
                        self.memory.objects[id].fields.insert(name, value);
                    }
                    let rest = from.items.into_iter().fold(from.rest, |all, item| self.join(all, item, span));
                    self.put(id, Key::Unknown, rest, span);
                }
                (kind, _) => {
                    self.lose(&value, span);
                    has_base |= shape == Shape::Class && matches!(kind, Kind::Spread(_));
                    if shape == Shape::Record {
                        self.put(id, Key::Unknown, ANY, span);
                    }
                }
            }
        }
        if is_environment {
            self.export_all(&Value::Object(id), parts.first().map(|part| part.span).unwrap_or_default());
            return Value::Environment;
        }
        // A base class calls the methods of its subclass as it likes.
        if let (true, Some(part)) = (has_base, parts.first()) {
            self.lose(&Value::Object(id), part.span);
        }
        Value::Object(id)
    }

    /// Assigns `value` to the pattern `target`, in the statement at `span`.
    pub(super) fn assign(&mut self, target: &Node, value: &Value, span: Span) {
        match &target.kind {
            Kind::Name(name) => self.store(self.frame.scope, name, value.clone(), span),
            Kind::Attribute(object, name) => {
                let object = self.eval(object);
                self.each(&object, span, |this, object| this.set(object, &Value::literal(name), value, span));
            }
            Kind::Index(object, key) => {
                let (object, key) = (self.eval(object), self.eval(key));
                self.lose(&key, span);
                self.each(&object, span, |this, object| this.set(object, &key, value, span));
            }
            Kind::Either(target, default) => {
                let may_be_missing = |one: &Value| matches!(one, Value::Unset | Value::Null | Value::Data(_));
                let mut value = value.clone();
                if value.all().iter().any(may_be_missing) {
                    let default = self.maybe(span, |this| this.eval(default));
                    value = self.join(value, default, span);
                }
                self.assign(target, &value, span);
            }
            Kind::List(targets) => {
                let (items, rest) = self.items(value, span);
                self.assign_items(targets, &items, &rest, span);
            }
            Kind::Record(targets) => {
                for target in targets {
                    let (target, part) = match &target.kind {
                        Kind::Field(name, target) => (&**target, self.attribute(value, name, target.span)),
                        Kind::Spread(target) => (&**target, value.clone()),
                        _ => (target, self.blur(value, span)),
                    };
                    self.assign(target, &part, span);
                }
            }
            Kind::Block(parts) => {
                if let Some((target, keys)) = parts.split_last() {
                    self.block(keys);
                    self.assign(target, &Value::Data(Origin::Computed), span);
                }
            }
            Kind::Other(parts) => {
                self.eval(target);
                self.lose(value, span);
                parts
                    .iter()
                    .filter(|part| matches!(part.kind, Kind::Name(_)))
                    .for_each(|part| self.assign(part, &ANY, span));
            }
            _ => self.lose(value, span),
        }
    }

    pub(super) fn assign_items(&mut self, targets: &[Node], items: &[Value], rest: &Value, span: Span) {
        for (index, target) in targets.iter().enumerate() {
            let Kind::Spread(target) = &target.kind else {
                self.assign(target, items.get(index).unwrap_or(rest), span);
                continue;
            };
            let mut others = self.list(items.get(index..).unwrap_or_default().to_vec(), rest.clone(), span);
            if index + 1 < targets.len() {
                others = self.blur(&others, span);
                targets[index + 1..].iter().for_each(|later| self.assign(later, &ANY, span));
            }
            return self.assign(target, &others, span);
        }
    }
}
