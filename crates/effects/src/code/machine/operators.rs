//! Operators, and building text.

use std::rc::Rc;

use automode_core::Span;

use super::Machine;
use super::value::{ANY, ANYTHING, ENTRY, Origin, Value};
use crate::code::Language;
use crate::code::syntax::Operator;

const MAX_TEXT: usize = 64 << 10;

impl Machine<'_, '_> {
    pub(super) fn binary(&mut self, operator: Operator, left: &Value, right: &Value, span: Span) -> Value {
        let is_text = |value: &Value| value.all().iter().any(|one| matches!(one, Value::Text(_)));
        let is_path =
            |value: &Value| value.all().iter().any(|one| matches!(one, Value::Path(_) | Value::Data(Origin::Fixture)));
        let is_list = |value: &Value| matches!(value, Value::Object(_)) && self.language == Language::Python;
        match (operator, left, right) {
            (Operator::Equal, Value::Text(_), Value::Text(_))
                if let (Some(left), Some(right)) = (left.known(), right.known()) =>
            {
                Value::Bool(left == right)
            }
            (Operator::Equal, Value::Module(left), Value::Module(right)) => Value::Bool(left == right),
            (Operator::In, _, Value::Object(_)) => self.contains(right, left, span),
            (Operator::Equal | Operator::In, ..) | (_, Value::Number(_), Value::Number(_)) => Value::Number(None),
            (Operator::Add, ..) if is_list(left) || is_list(right) => {
                let ((mut items, rest), (more, later)) = (self.items(left, span), self.items(right, span));
                if rest == Value::Unset {
                    items.extend(more);
                    return self.list(items, later, span);
                }
                let rest = more.into_iter().chain([later]).fold(rest, |all, item| self.join(all, item, span));
                self.list(items, rest, span)
            }
            (Operator::Add, Value::Number(_), _) | (Operator::Add, _, Value::Number(_))
                if !is_text(left) && !is_text(right) =>
            {
                self.show(left, span);
                self.blur(right, span)
            }
            (Operator::Add, ..) => self.concatenate(left, right, span),
            (Operator::Divide, ..) if is_path(left) || is_text(right) || is_path(right) => {
                self.join_paths(&[left.clone(), right.clone()], true, Value::Path, span)
            }
            (Operator::Remainder, Value::Text(format), _) => {
                let values = if let Value::Object(_) = right { self.items(right, span).0 } else { vec![right.clone()] };
                self.show(right, span);
                self.format(&format.replace("%d", "%s"), "%s", '%', &values, span)
            }
            _ => {
                self.lose(left, span);
                self.lose(right, span);
                ANY
            }
        }
    }

    /// Whether a list holds `item`.
    pub(super) fn contains(&mut self, list: &Value, item: &Value, span: Span) -> Value {
        let (items, rest) = self.items(list, span);
        let texts: Option<Vec<_>> =
            items.iter().map(|one| one.known().filter(|_| matches!(one, Value::Text(_)))).collect();
        match (texts, item) {
            (Some(texts), Value::Text(_))
                if rest == Value::Unset
                    && let Some(item) = item.known() =>
            {
                Value::Bool(texts.contains(&item))
            }
            _ => Value::Number(None),
        }
    }

    /// Puts `values` in the place of each `slot`. Any other use of `mark` leaves the rest of the text unknown.
    pub(super) fn format(&mut self, format: &str, slot: &str, mark: char, values: &[Value], span: Span) -> Value {
        let mut text = Value::literal("");
        let mut pieces = format.split(slot).peekable();
        let mut values = values.iter();
        while let Some(piece) = pieces.next() {
            if let Some((plain, _)) = piece.split_once(mark) {
                return self.concatenate(&text, &Value::Text(format!("{plain}{ANYTHING}").into()), span);
            }
            text = self.concatenate(&text, &Value::Text(piece.into()), span);
            if pieces.peek().is_some() {
                text = self.concatenate(&text, values.next().unwrap_or(&ANY), span);
            }
        }
        text
    }

    pub(super) fn concatenate(&mut self, left: &Value, right: &Value, span: Span) -> Value {
        self.show(left, span);
        self.show(right, span);
        self.combine(left, right, span, |left, right| match (left, right) {
            (Value::Text(empty), other @ Value::Data(_)) | (other @ Value::Data(_), Value::Text(empty))
                if empty.is_empty() =>
            {
                other.clone()
            }
            (Value::Data(Origin::File(..)), Value::Data(Origin::File(..))) => {
                left.merge(right).unwrap_or_else(|| left.derived())
            }
            (content @ Value::Data(Origin::File(..)), added) | (added, content @ Value::Data(Origin::File(..))) => {
                content.edited("", added, false)
            }
            _ => spliced(&left.spelling(), &right.spelling()).map_or(ANY, Value::Text),
        })
    }

    /// Applies `f` to each pair of things that the two values may be.
    pub(super) fn combine(
        &mut self,
        left: &Value,
        right: &Value,
        span: Span,
        f: impl Fn(&Value, &Value) -> Value,
    ) -> Value {
        let pairs = left.alternatives().flat_map(|left| right.alternatives().map(move |right| (left, right)));
        pairs.fold(Value::Unset, |all, (left, right)| self.join(all, f(left, right), span))
    }
}

/// Two texts end to end, in the one spelling that a loop or a recursion then keeps reaching.
pub(super) fn spliced(left: &str, right: &str) -> Option<Rc<str>> {
    let right = if left.ends_with(ANYTHING) { right.trim_start_matches(ANYTHING) } else { right };
    let is_deeper = right.starts_with(ENTRY) && left.strip_suffix('/').is_some_and(|left| left.ends_with(ENTRY));
    let left = if is_deeper { &left[..left.len() - 2] } else { left };
    (left.len() + right.len() <= MAX_TEXT).then(|| [left, right].concat().into())
}
