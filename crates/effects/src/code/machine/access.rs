//! Getting and setting attributes and items.

use automode_core::{Span, is_listed};

use super::Machine;
use super::objects::Key;
use super::value::{ANY, Builtin, Origin, Shape, Value};
use crate::code::Language;
use crate::code::library::{self, Api, DATABASE, ENVIRONMENT, Library, PATH, PathApi, UNTRACKED};

impl Machine<'_, '_> {
    pub(super) fn attribute(&mut self, object: &Value, name: &str, span: Span) -> Value {
        let is_python = self.language == Language::Python;
        let is_own = matches!(object, Value::Library(_) | Value::Module(_) | Value::OneOf(_));
        if !is_own && library::is_backdoor(self.language, name) {
            self.unknown(format!("the attribute `{name}`"), span);
            return ANY;
        }
        match object {
            Value::OneOf(_) => self.each(object, span, |this, one| this.attribute(one, name, span)),
            Value::Library(_) if name == "default" && !is_python => object.clone(),
            Value::Library(library) => self.member(library, name, None, span),
            Value::Module(source) => self.module_attribute(*source, name, span),
            Value::Object(id) if is_python && self.memory.objects[*id].shape != Shape::Class => self.blur(object, span),
            Value::Object(_) | Value::Text(_) if name == "length" && !is_python => Value::Number(None),
            Value::Object(id) => match self.field(*id, name, span) {
                Some(found) => found,
                None if name == "default" => object.clone(),
                None => ANY,
            },
            Value::Function(_) if name == "default" => object.clone(),
            Value::Environment if !is_python => self.variable(&Value::literal(name), Value::Unset, span),
            Value::Environment => self.method_of(ENVIRONMENT, object, name, span),
            Value::Database(..) => self.method_of(DATABASE, object, name, span),
            Value::Path(_) if is_python => match name {
                "parent" => self.reshape(PathApi::Parent, object, &Value::Unset, span),
                // The name of a temporary file is its whole path.
                "name" if object.text().is_some_and(|path| path.ends_with(super::paths::TEMP_NAME)) => object.clone(),
                "name" => self.reshape(PathApi::Name, object, &Value::Unset, span),
                "parents" => self.ancestors(object, span),
                "stem" | "suffix" => super::paths::entry(),
                "path" => object.clone(),
                _ => self.method_of(PATH, object, name, span),
            },
            // A URL of JavaScript's, or an entry of a directory.
            Value::Text(_) | Value::Path(_) if !is_python && is_listed("pathname href name", name) => object.clone(),
            Value::Builtin(builtin) if builtin.api == Api::Unlisted => object.clone(),
            Value::Data(_) if let Some(api @ Api::File(_)) = self.untracked(name) => {
                builtin(api, name.to_owned(), Some(object))
            }
            _ => {
                self.lose(object, span);
                object.part()
            }
        }
    }

    /// What a method of this name may do on an object that is not known.
    pub(super) fn untracked(&self, name: &str) -> Option<Api> {
        Library::find(self.language, UNTRACKED)?.listed(name)
    }

    pub(super) fn method_of(&mut self, kind: &str, object: &Value, name: &str, span: Span) -> Value {
        match Library::find(self.language, kind) {
            Some(methods) => self.member(methods, name, Some(object), span),
            None => self.blur(object, span),
        }
    }

    pub(super) fn member(&mut self, library: &Library, name: &str, receiver: Option<&Value>, span: Span) -> Value {
        let is_private = self.language == Language::Python && name.starts_with('_') && !name.ends_with("__");
        let api = match library.listed(name) {
            Some(api) => api,
            None if is_private || library::is_backdoor(self.language, name) => Api::Unlisted,
            None if name.ends_with("__") => Api::Pure,
            None => library.member(name),
        };
        match api {
            Api::Pure => ANY,
            Api::Library(name) => Library::find(self.language, name).map_or(ANY, Value::Library),
            Api::Constant(text) => Value::literal(text),
            Api::Arguments => self.arguments.clone(),
            Api::Environment => Value::Environment,
            Api::MainModule => Value::Module(0),
            _ => {
                let is_bare = receiver.is_some() || library.name() == library::GLOBALS;
                let full = match name {
                    library::CALL => library.name().to_owned(),
                    _ if is_bare => name.to_owned(),
                    _ => format!("{}.{name}", library.name()),
                };
                // Setting or merely reading such a name can matter too.
                if api == Api::Unlisted && (is_bare && receiver.is_none() || is_private) {
                    self.unknown(format!("`{full}`"), span);
                }
                builtin(api, full, receiver)
            }
        }
    }

    pub(super) fn index(&mut self, object: &Value, key: &Value, span: Span) -> Value {
        let is_python = self.language == Language::Python;
        match (object, key) {
            (Value::Environment, _) => self.variable(key, Value::Unset, span),
            (_, Value::Text(_)) if !is_python && let Some(name) = key.known() => self.attribute(object, name, span),
            (Value::Object(id), _) if self.memory.objects[*id].shape == Shape::Class => {
                self.lose(key, span);
                self.blur(object, span)
            }
            (Value::Object(id), Value::Text(_)) if let Some(name) = key.known() => {
                self.field(*id, name, span).unwrap_or(ANY)
            }
            (Value::Object(id), Value::Number(Some(index))) if self.memory.objects[*id].shape == Shape::List => {
                let (items, rest) = self.items(object, span);
                let item = usize::try_from(*index).ok().and_then(|index| items.get(index).cloned());
                item.unwrap_or_else(|| self.join(rest, Value::Null, span))
            }
            (Value::Object(id), _) if is_python || !self.memory.objects[*id].is_lost => self.any_content(*id, span),
            _ => {
                self.lose(object, span);
                if is_python || matches!(key, Value::Number(_)) { object.part() } else { Value::Data(Origin::Computed) }
            }
        }
    }

    pub(super) fn set(&mut self, object: &Value, key: &Value, value: &Value, span: Span) -> Value {
        let name = key.known().filter(|_| matches!(key, Value::Text(_)));
        match (object, name) {
            (Value::Environment, _) => self.set_variable(key, value, span),
            (_, Some(name)) if self.language == Language::JavaScript && library::is_backdoor(self.language, name) => {
                self.unknown(format!("the attribute `{name}`"), span);
            }
            (Value::Object(id), Some(name)) => {
                self.lose_if_implicit(name, value, span);
                // Setting a list's length drops items.
                let key = if self.memory.objects[*id].shape == Shape::List { Key::Unknown } else { Key::Field(name) };
                self.put(*id, key, value.clone(), span);
            }
            (Value::Object(id), None) => self.put(*id, Key::Unknown, value.clone(), span),
            (Value::Library(library), Some(name)) if library.member(name) == Api::Pure => self.lose(value, span),
            (Value::Library(library), _) => self.unknown(format!("a change to `{}`", library.name()), span),
            (Value::Database(..), _) => self.lose(value, span),
            _ => {
                self.lose(object, span);
                self.lose(value, span);
            }
        }
        Value::Null
    }
}

fn builtin(api: Api, name: String, receiver: Option<&Value>) -> Value {
    Value::Builtin(Builtin { api, name, receiver: receiver.cloned() }.into())
}
