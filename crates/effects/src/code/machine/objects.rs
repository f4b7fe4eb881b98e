//! What lists and records hold.

use std::mem;

use automode_core::{Span, is_listed};

use super::Machine;
use super::memory::same_alternatives;
use super::value::{ANY, Object, Shape, Value};
use crate::code::Language;

const MAX_ITEMS: usize = 256;

impl Machine<'_, '_> {
    pub(super) fn list(&mut self, items: Vec<Value>, mut rest: Value, span: Span) -> Value {
        let id = self.memory.allocate(Shape::List);
        let mut items = items.into_iter();
        self.memory.objects[id].items = items.by_ref().take(MAX_ITEMS).collect();
        for item in items {
            rest = self.join(rest, item, span);
        }
        self.memory.objects[id].rest = rest;
        Value::Object(id)
    }

    /// The first items of `value` in order, and what any later one may be.
    pub(super) fn items(&mut self, value: &Value, span: Span) -> (Vec<Value>, Value) {
        match value {
            Value::Object(id) if self.memory.objects[*id].is_lost => (Vec::new(), ANY),
            Value::Object(id) if self.memory.objects[*id].shape == Shape::List => {
                (self.memory.objects[*id].items.clone(), self.memory.objects[*id].rest.clone())
            }
            Value::Object(id) if self.memory.objects[*id].shape == Shape::Record => {
                let Object { fields, rest, .. } = &self.memory.objects[*id];
                let keys = fields.keys().map(|key| Value::literal(key)).collect();
                if *rest == Value::Unset && fields.len() < 2 {
                    return (keys, Value::Unset);
                }
                // The order of the keys is not kept.
                let others = if *rest == Value::Unset { Value::Unset } else { ANY };
                (Vec::new(), keys.into_iter().fold(others, |all, key| self.join(all, key, span)))
            }
            Value::OneOf(_) => (Vec::new(), self.each(value, span, |this, one| this.any_item(one, span))),
            Value::Environment | Value::Database(..) => (Vec::new(), ANY),
            other => (Vec::new(), self.blur(other, span)),
        }
    }

    pub(super) fn any_item(&mut self, value: &Value, span: Span) -> Value {
        let (items, rest) = self.items(value, span);
        items.into_iter().fold(rest, |all, item| self.join(all, item, span))
    }

    /// What an object may hold under a key that is not known.
    pub(super) fn any_content(&mut self, id: usize, span: Span) -> Value {
        if self.memory.objects[id].is_lost {
            return ANY;
        }
        let contents: Vec<_> = self.memory.objects[id].contents().cloned().collect();
        contents.into_iter().fold(Value::Null, |all, one| self.join(all, one, span))
    }

    pub(super) fn field(&mut self, id: usize, name: &str, span: Span) -> Option<Value> {
        let object = &self.memory.objects[id];
        if object.is_lost {
            return Some(ANY);
        }
        let (found, rest) = (object.fields.get(name).cloned(), object.rest.clone());
        Some(self.join(found.unwrap_or(Value::Unset), rest, span)).filter(|value| *value != Value::Unset)
    }

    /// Stores `value` under `key`, or at the end of a list.
    pub(super) fn put(&mut self, id: usize, key: Key<'_>, value: Value, span: Span) {
        let object = &mut self.memory.objects[id];
        let is_certain = object.stretch == self.memory.stretch && object.shape != Shape::Class;
        let old = match key {
            _ if object.is_lost => return self.lose(&value, span),
            Key::End if is_certain && object.rest == Value::Unset && object.items.len() < MAX_ITEMS => {
                return object.items.push(value);
            }
            Key::Field(name) if is_certain => return drop(object.fields.insert(name.to_owned(), value)),
            Key::Field(name) => object.fields.get(name).cloned().unwrap_or(Value::Null),
            Key::End => object.rest.clone(),
            Key::Unknown => {
                let moved = mem::take(&mut object.items);
                let rest = object.rest.clone();
                self.memory.touched.extend(moved.first().map(|_| id));
                moved.into_iter().fold(rest, |all, item| self.join(all, item, span))
            }
        };
        let new = self.join(old.clone(), value, span);
        let is_changed = !same_alternatives(&new, &old);
        match key {
            Key::Field(name) => drop(self.memory.objects[id].fields.insert(name.to_owned(), new)),
            Key::End | Key::Unknown => self.memory.objects[id].rest = new,
        }
        if is_changed {
            self.memory.touched.push(id);
            if self.memory.is_widening && !is_certain {
                self.lose(&Value::Object(id), span);
            }
        }
    }

    /// Loses `value` if it is stored under a name by which the language calls it unasked.
    pub(super) fn lose_if_implicit(&mut self, name: &str, value: &Value, span: Span) {
        let is_implicit = match self.language {
            Language::Python => name.starts_with("__") && name != "__init__",
            Language::JavaScript => is_listed("toString valueOf toJSON then next return throw", name),
        };
        if is_implicit {
            self.lose(value, span);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Key<'a> {
    Field(&'a str),
    End,
    /// Anywhere, which leaves a list in no known order.
    Unknown,
}

impl Object {
    pub(super) fn contents(&self) -> impl Iterator<Item = &Value> {
        self.items.iter().chain(self.fields.values()).chain([&self.rest])
    }
}
