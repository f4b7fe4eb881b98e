//! The methods of texts, lists, records and plain data.

use automode_core::is_listed;

use super::Machine;
use super::calls::Call;
use super::objects::Key;
use super::value::{ANY, Builtin, Origin, Shape, Value};
use crate::code::Language;
use crate::code::library::{self, Api, ENVIRONMENT, FileApi};

impl Machine<'_, '_> {
    pub(super) fn method(&mut self, object: &Value, name: &str, call: &Call) -> Value {
        let is_python = self.language == Language::Python;
        let found = match object {
            _ if library::is_backdoor(self.language, name) => None,
            // A promise stands as its result.
            Value::Data(Origin::Download(_)) | Value::Library(_) if name == "then" && !is_python => {
                Some(self.then(object, call))
            }
            Value::Text(text) => Some(self.text_method(object, text, name, call)),
            Value::Path(text) if !is_python => Some(self.text_method(object, text, name, call)),
            Value::Object(id) => self.object_method(*id, name, call),
            Value::Data(_) => Some(self.data_method(object, name, call)),
            Value::Parser(id) => Some(self.parser_method(*id, name, call)),
            Value::Output(id) => Some(self.output_method(*id, name, call)),
            Value::Environment => {
                let method = self.method_of(ENVIRONMENT, object, name, call.span);
                Some(self.call(&method, call))
            }
            _ => None,
        };
        found.unwrap_or_else(|| {
            let callee = self.attribute(object, name, call.span);
            self.call(&callee, call)
        })
    }

    /// Follows a promise's handler with the result that it is given.
    fn then(&mut self, result: &Value, call: &Call) -> Value {
        self.lose_arguments(call);
        self.call(&call.arg(0, ""), &Call::of(vec![result.clone()], Value::Unset, call.span))
    }

    fn text_method(&mut self, object: &Value, text: &str, name: &str, call: &Call) -> Value {
        let (first, span) = (call.arg(0, ""), call.span);
        match (name, object.known()) {
            ("encode" | "decode" | "toString", _) => object.clone(),
            ("strip" | "trim", _) if first == Value::Unset => Value::Text(text.trim().into()),
            ("split", Some(text))
                if call.args.len() < 2
                    && call.keywords.is_empty()
                    && (first.known() == Some(" ") || first == Value::Unset) =>
            {
                let words =
                    text.split(' ').filter(|word| !word.is_empty() || first != Value::Unset).map(Value::literal);
                if text.contains(['\t', '\n']) || self.language == Language::JavaScript && first == Value::Unset {
                    return ANY;
                }
                self.list(words.collect(), Value::Unset, span)
            }
            ("format", _) => {
                call.values().for_each(|value| self.show(value, span));
                self.format(text, "{}", '{', &call.args, span)
            }
            ("join", _) => self.joined(&first, object, call),
            _ => {
                self.lose_arguments(call);
                ANY
            }
        }
    }

    fn joined(&mut self, list: &Value, separator: &Value, call: &Call) -> Value {
        let (items, rest) = self.items(list, call.span);
        if rest != Value::Unset {
            let item = self.any_item(list, call.span);
            self.show(&item, call.span);
            return item.derived();
        }
        let mut text = Value::literal("");
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                text = self.concatenate(&text, separator, call.span);
            }
            text = self.concatenate(&text, item, call.span);
        }
        text
    }

    /// `None` where the method is one of the object's own fields.
    fn object_method(&mut self, id: usize, name: &str, call: &Call) -> Option<Value> {
        let (object, first, span) = (Value::Object(id), call.arg(0, ""), call.span);
        let is_python = self.language == Language::Python;
        let shape = self.memory.objects[id].shape;
        if self.memory.objects[id].is_lost {
            return Some(self.data_method(&ANY, name, call));
        }
        Some(match (shape, name) {
            (Shape::List, "append" | "push" | "add") => {
                call.args.iter().for_each(|item| self.put(id, Key::End, item.clone(), span));
                if call.rest != Value::Unset {
                    self.put(id, Key::Unknown, call.rest.clone(), span);
                }
                Value::Number(None)
            }
            (Shape::List, "extend") => {
                let (items, rest) = self.items(&first, span);
                return self.object_method(id, "append", &Call::of(items, rest, span));
            }
            (Shape::List, "includes") if call.args.len() == 1 => self.contains(&object, &first, span),
            (Shape::List, "join") => {
                let separator = if first == Value::Unset { Value::literal(",") } else { first };
                self.joined(&object, &separator, call)
            }
            (Shape::List, "slice") => match (&first, call.args.len()) {
                (Value::Number(Some(start)), 1) if let Ok(start) = usize::try_from(*start) => {
                    let (items, rest) = self.items(&object, span);
                    self.list(items.get(start..).unwrap_or_default().to_vec(), rest, span)
                }
                _ => self.collect(&object, span),
            },
            (Shape::List, "sort" | "reverse") => {
                self.put(id, Key::Unknown, Value::Unset, span);
                self.compare_with(&object, call);
                object
            }
            (Shape::List, "pop" | "shift") => {
                self.put(id, Key::Unknown, Value::Unset, span);
                self.any_content(id, span)
            }
            (Shape::List, _) if is_listed("forEach map filter find some every", name) && call.args.len() == 1 => {
                let results = self.over(&object, span, |this, item| {
                    this.call(
                        &first,
                        &Call::of(vec![item.clone(), Value::Number(None), object.clone()], Value::Unset, span),
                    )
                });
                match name {
                    "map" => results,
                    "filter" => self.collect(&object, span),
                    "find" => self.any_content(id, span),
                    _ => Value::Number(None),
                }
            }
            (Shape::Record, "keys") if is_python => self.collect(&object, span),
            (Shape::Record, "get") if is_python => {
                let found = self.index(&object, &first, span);
                self.join(found, call.arg(1, ""), span)
            }
            (Shape::Record, "items") if is_python && self.memory.objects[id].rest == Value::Unset => {
                let fields = self.memory.objects[id].fields.clone().into_iter();
                let pairs = fields
                    .map(|(key, value)| self.list(vec![Value::literal(&key), value], Value::Unset, span))
                    .collect();
                self.list(pairs, Value::Unset, span)
            }
            _ if (shape == Shape::Class || !is_python) && self.memory.objects[id].fields.contains_key(name) => {
                return None;
            }
            _ => {
                self.lose(&object, span);
                self.data_method(&ANY, name, call)
            }
        })
    }

    /// Follows the functions that a sort is given, which see the items of `list` and nothing else.
    pub(super) fn compare_with(&mut self, list: &Value, call: &Call) {
        for function in call.values().filter(|value| !matches!(value, Value::Object(_) | Value::Unset)) {
            if function != list && matches!(function, Value::Function(_) | Value::Builtin(_)) {
                let item = self.any_item(list, call.span);
                self.repeat(call.span, |this| {
                    drop(this.call(function, &Call::of(vec![item.clone(); 2], Value::Unset, call.span)))
                });
            } else if function != list {
                self.lose(function, call.span);
            }
        }
    }

    fn data_method(&mut self, object: &Value, name: &str, call: &Call) -> Value {
        let api = self.untracked(name).filter(|api| match api {
            // A text's `replace` takes two arguments, a dictionary's `copy` none, and a table's `rename` keywords.
            Api::File(FileApi::Move | FileApi::Copy) => {
                call.args.len() < 2 && !matches!(call.arg(0, "target"), Value::Unset | Value::Object(_))
            }
            Api::File(FileApi::ReadNamed) => call.arg(0, "").all().iter().any(|one| one.text().is_some()),
            _ => true,
        });
        // A document that was parsed from a file saves itself to the path that it is given.
        let is_saved = name == "write" && matches!(object, Value::Data(Origin::File(..)));
        if let Some(api) = api.or(is_saved.then_some(Api::File(FileApi::Export))) {
            return self.call_builtin(&Builtin { api, name: name.to_owned(), receiver: Some(object.clone()) }, call);
        }
        self.lose_arguments(call);
        match name {
            "read" | "toString" | "decode" | "encode" if call.args.iter().all(|one| one.text().is_some()) => {
                object.clone()
            }
            "replace" | "replaceAll" if call.args.len() >= 2 => {
                let is_counted = call.args.len() > 2 || !call.keywords.is_empty();
                let everywhere = name == "replaceAll" || self.language == Language::Python && !is_counted;
                let old = call.args[0].known().filter(|_| {
                    call.arg(2, "count")
                        .all()
                        .iter()
                        .all(|count| matches!(count, Value::Unset | Value::Number(Some(1))))
                });
                object.edited(old.unwrap_or_default(), &call.args[1], everywhere)
            }
            "slice" | "substring" | "rstrip" | "trimEnd" => object.edited("", &Value::literal(""), false),
            "sub" => call.arg(1, "string").edited("", &call.arg(0, "repl"), false),
            _ if is_listed("readlines split splitlines join strip trim map filter concat", name) => object.derived(),
            _ => object.part(),
        }
    }
}
