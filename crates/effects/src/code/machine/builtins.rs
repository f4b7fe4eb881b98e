//! Calls of library functions.

use automode_core::{EffectKind, Purpose, Span, Target};

use super::Machine;
use super::calls::Call;
use super::value::{ANY, Builtin, Origin, Shape, Value};
use crate::code::Language;
use crate::code::library::Api;

/// The longest `range` whose numbers are followed one by one.
const MAX_RANGE: i64 = 32;

impl Machine<'_, '_> {
    pub(super) fn call_builtin(&mut self, builtin: &Builtin, call: &Call) -> Value {
        let mut call = call.clone();
        call.args.splice(0..0, builtin.receiver.clone());
        let (call, name) = (&call, builtin.name.as_str());
        let (first, span) = (call.arg(0, ""), call.span);
        match builtin.api {
            Api::Show => {
                self.print(call, call.keyword("file").filter(|file| matches!(file, Value::Output(_))));
                ANY
            }
            Api::Measure => {
                self.touch(call);
                if name.ends_with("keys") { ANY } else { Value::Number(None) }
            }
            Api::Same => {
                call.values().skip(1).for_each(|value| self.lose(value, span));
                let is_text = name.eq_ignore_ascii_case("str") || name == "String";
                if is_text { self.concatenate(&Value::literal(""), &first, span) } else { first }
            }
            Api::Collect => {
                self.compare_with(&first, call);
                if first == Value::Unset {
                    self.list(Vec::new(), Value::Unset, span)
                } else {
                    self.collect(&first, span)
                }
            }
            Api::Mapping if first == Value::Environment && call.args.len() == 1 => {
                call.keywords.iter().for_each(|(name, _)| self.set_variable(&Value::literal(name), &ANY, span));
                first
            }
            Api::Convert => {
                call.values().for_each(|value| self.show(value, span));
                first.derived()
            }
            Api::Decode => {
                self.lose_arguments(call);
                let is_plain = name == "Buffer.from" && call.args.len() < 2;
                if is_plain { first.derived() } else { Value::Data(Origin::Decoded) }
            }
            Api::Dump => {
                self.print(call, Some(&call.arg(1, "fp stream")));
                first.derived()
            }
            Api::Substitute => {
                self.lose_arguments(call);
                call.arg(2, "string").edited("", &call.arg(1, "repl"), false)
            }
            Api::Range => self.range(call),
            Api::Enumerate => {
                let item = self.any_item(&first, span);
                let pair = self.list(vec![Value::Number(None), item], Value::Unset, span);
                self.list(Vec::new(), pair, span)
            }
            Api::GetVariable | Api::SetVariable => {
                let offset = usize::from(builtin.receiver.is_some());
                let (key, value) = (call.arg(offset, "key"), call.arg(offset + 1, "default"));
                if builtin.api == Api::GetVariable {
                    return self.variable(&key, value, span);
                }
                self.maybe(span, |this| this.set_variable(&key, &value, span));
                ANY
            }
            Api::LoadVariables => self.load_variables(call),
            Api::Path(api) => self.build_path(api, builtin, call),
            Api::File(api) => self.use_file(api, builtin, call),
            Api::Process(api) => self.start_process(api, name, call),
            Api::Http(api) => self.request(api, name, call),
            Api::Connect(client) => self.connect(client, call),
            Api::Sql => self.query(call),
            Api::DropAll => self.drop_all(call),
            Api::Eval => self.evaluate(name, call),
            Api::Attribute => {
                let default = call.arg(2, "");
                let found = match call.arg(1, "").known() {
                    Some(attribute) => self.attribute(&first, attribute, span),
                    None => self.give_up("`getattr` with a computed name", call),
                };
                self.join(found, default, span)
            }
            Api::Import => self.each(&first, span, |this, module| match module.known() {
                Some(module) => this.import(module, span),
                None => this.give_up("an import of a computed name", call),
            }),
            Api::Exit => {
                call.values().for_each(|value| self.show(value, span));
                self.leave()
            }
            Api::ArgumentParser => self.new_parser(call),
            Api::AddSearchPath => self.add_search_path(call),
            Api::Unlisted => self.give_up(&format!("`{name}`"), call),
            Api::Pure
            | Api::Mapping
            | Api::Library(_)
            | Api::Constant(_)
            | Api::Arguments
            | Api::Environment
            | Api::MainModule => self.lose_arguments(call),
        }
    }

    /// Accounts for a call that writes its arguments to `file`, or else to the terminal.
    fn print(&mut self, call: &Call, file: Option<&Value>) {
        match file {
            Some(Value::Output(output)) => self.write_output(*output, &call.arg(0, "").derived(), None),
            Some(other) => self.lose(other, call.span),
            None => {}
        }
        call.values().filter(|value| !matches!(value, Value::Output(_))).for_each(|value| self.show(value, call.span));
    }

    fn range(&mut self, call: &Call) -> Value {
        let (items, rest) = match call.args[..] {
            [Value::Number(Some(end))] if end <= MAX_RANGE => (0..end, Value::Unset),
            [Value::Number(Some(start)), Value::Number(Some(end))] if end.saturating_sub(start) <= MAX_RANGE => {
                (start..end, Value::Unset)
            }
            _ => (0..0, Value::Number(None)),
        };
        self.list(items.map(|number| Value::Number(Some(number))).collect(), rest, call.span)
    }

    pub(super) fn give_up(&mut self, what: &str, call: &Call) -> Value {
        self.unknown(what, call.span);
        self.lose_arguments(call)
    }

    /// Accounts for a call that may call the functions that it is given, but keeps and changes nothing.
    pub(super) fn touch(&mut self, call: &Call) {
        for value in
            call.values().flat_map(Value::all).filter(|value| matches!(value, Value::Function(_) | Value::Builtin(_)))
        {
            self.lose(value, call.span);
        }
    }

    /// A new list of the items of `items`, in no known order.
    pub(super) fn collect(&mut self, items: &Value, span: Span) -> Value {
        if let Value::Data(_) = items {
            return items.derived();
        }
        let item = self.any_item(items, span);
        self.list(Vec::new(), item, span)
    }

    /// A keyword argument, or a field of one of JavaScript's option objects. `Unset` if it is not given.
    pub(super) fn option(&mut self, call: &Call, name: &str) -> Value {
        let mut found = call.keyword(name).unwrap_or(&call.rest).clone();
        if self.language == Language::JavaScript {
            for options in call.args.iter().skip(1).flat_map(Value::all) {
                if let Value::Object(id) = options
                    && self.memory.objects[*id].shape != Shape::List
                {
                    let field = self.field(*id, name, call.span);
                    found = self.join(found, field.unwrap_or(Value::Unset), call.span);
                }
            }
        }
        found
    }

    /// Whether an option is given and may be true.
    pub(super) fn is_on(&mut self, call: &Call, name: &str) -> bool {
        self.option(call, name).all().iter().any(|one| !matches!(one, Value::Unset | Value::Null | Value::Bool(false)))
    }

    fn evaluate(&mut self, name: &str, call: &Call) -> Value {
        for value in call.args.iter().flat_map(Value::all) {
            match value {
                Value::Data(Origin::Download(url)) => {
                    self.emit(EffectKind::Run(Purpose::Downloaded), Target::Url(url.to_string()), call.span)
                }
                Value::Data(Origin::Decoded) => {
                    self.emit(
                        EffectKind::Run(Purpose::Program),
                        Target::Unresolved("code that is decoded first".into()),
                        call.span,
                    );
                }
                _ => {}
            }
        }
        self.give_up(&format!("the code that `{name}` is given"), call)
    }
}
