//! Python's `argparse`, as far as plain options and operands go.

use std::collections::BTreeMap;

use automode_core::is_listed;

use super::Machine;
use super::calls::Call;
use super::value::{ANY, Shape, Value};

pub(super) struct Parser {
    /// The `add_argument` calls. `None` once the parser is used in a way that is not followed.
    pub(super) declared: Option<Vec<Call>>,
    stretch: usize,
}

impl Machine<'_, '_> {
    pub(super) fn new_parser(&mut self, call: &Call) -> Value {
        self.lose_arguments(call);
        if call.keyword("fromfile_prefix_chars").is_some() {
            self.unknown("arguments that are read from a file", call.span);
        }
        let is_plain =
            call.keywords.iter().all(|(name, _)| is_listed("prog usage description epilog formatter_class", name));
        let declared = (is_plain && call.rest == Value::Unset && call.args.len() < 2).then(Vec::new);
        self.parsers.push(Parser { declared, stretch: self.memory.stretch });
        Value::Parser(self.parsers.len() - 1)
    }

    pub(super) fn parser_method(&mut self, id: usize, name: &str, call: &Call) -> Value {
        self.lose_arguments(call);
        let is_certain = self.parsers[id].stretch == self.memory.stretch;
        match (name, self.parsers[id].declared.take()) {
            ("add_argument", Some(mut declared)) if is_certain => {
                declared.push(call.clone());
                self.parsers[id].declared = Some(declared);
                ANY
            }
            ("parse_args", Some(declared))
                if call.values().all(|value| matches!(value, Value::Unset | Value::Null)) =>
            {
                self.parse_arguments(&declared, call).unwrap_or(ANY)
            }
            _ => ANY,
        }
    }

    fn parse_arguments(&mut self, declared: &[Call], call: &Call) -> Option<Value> {
        let (words, Value::Unset) = self.items(&self.arguments.clone(), call.span) else { return None };
        let spellings = |one: &Call| one.args.iter().filter_map(Value::known).map(str::to_owned).collect::<Vec<_>>();
        let action = |one: &Call| one.keyword("action").map_or(Some("store"), Value::known).map(str::to_owned);
        let mut operands =
            (0..declared.len()).filter(|index| spellings(&declared[*index]).iter().all(|it| !it.starts_with('-')));
        let (mut given, mut words) = (BTreeMap::new(), words.iter().skip(1));
        while let Some(word) = words.next() {
            let word = word.known()?;
            if !word.starts_with('-') {
                given.insert(operands.next()?, Value::literal(word));
                continue;
            }
            let (flag, attached) =
                word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(Value::literal(value))));
            let index = declared.iter().position(|one| spellings(one).iter().any(|it| it == flag))?;
            let value = match action(&declared[index])?.as_str() {
                "store" => attached.or_else(|| words.next().cloned())?,
                other => Value::Bool(other == "store_true"),
            };
            given.insert(index, value);
        }
        let mut fields = BTreeMap::new();
        for (index, one) in declared.iter().enumerate() {
            let (spellings, action) = (spellings(one), action(one)?);
            let is_optional_operand =
                one.keyword("nargs").map(|count| count.known() == Some("?") && !spellings.concat().starts_with('-'));
            let is_plain = is_listed("store store_true store_false", &action) && is_optional_operand != Some(false);
            (is_plain && spellings.len() == one.args.len() && one.rest == Value::Unset).then_some(())?;
            let long = spellings.iter().find(|it| it.starts_with("--")).or(spellings.first())?;
            let name = one.keyword("dest").map_or(Some(long.trim_start_matches('-')), Value::known)?.replace('-', "_");
            let unset = if action == "store" { Value::Null } else { Value::Bool(action == "store_false") };
            let mut value = given.remove(&index).or_else(|| one.keyword("default").cloned()).unwrap_or(unset);
            if let (Some(convert), Value::Text(_)) = (one.keyword("type"), &value) {
                value = self.call(convert, &Call::of(vec![value], Value::Unset, call.span));
            }
            // Two options that share a name override each other in the order in which they are given.
            fields.insert(name, value).is_none().then_some(())?;
        }
        let id = self.memory.allocate(Shape::Class);
        self.memory.objects[id].fields = fields;
        Some(Value::Object(id))
    }
}
