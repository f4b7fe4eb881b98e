//! Gives a function's or a script's parameters their values.

use super::binding::Argument;
use super::machine::Machine;
use super::objects::{Object, Objects};
use super::syntax::Parameter;

struct Matched {
    /// The argument of each parameter, if it has one.
    values: Vec<Option<Objects>>,
    /// The arguments that are left for `$args`.
    rest: Vec<Objects>,
    /// Whether any parameter may have been given anything.
    is_unsure: bool,
}

impl Matched {
    fn new(parameters: &[Parameter], arguments: &[Argument]) -> Self {
        let is_switch = |parameter: &Parameter| parameter.types.iter().any(|name| name == "switch");
        let (mut values, mut positional, mut is_unsure) = (vec![None; parameters.len()], Vec::new(), false);
        let mut rest = arguments.iter();
        while let Some(argument) = rest.next() {
            match argument {
                Argument::Named { name, value, .. } => {
                    let name = name.to_lowercase();
                    let find = |is_match: &dyn Fn(&str) -> bool| {
                        parameters.iter().position(|parameter| is_match(&parameter.name))
                    };
                    let Some(index) = find(&|known| known == name).or_else(|| find(&|known| known.starts_with(&name)))
                    else {
                        positional.push(Objects::text(format!("-{name}")));
                        positional.extend(value.clone());
                        is_unsure = !parameters.is_empty();
                        continue;
                    };
                    values[index] = value.clone().or_else(|| match is_switch(&parameters[index]) {
                        true => Some(Object::Bool(true).into()),
                        false => rest.next().map(Argument::value),
                    });
                }
                Argument::Positional { value, .. } => positional.push(value.clone()),
                Argument::Verbatim(..) | Argument::Unknown(_) => is_unsure = true,
            }
        }
        // Attributes can reorder the parameters, or give the first one all that is left.
        let place = |parameter: &Parameter| {
            parameter.attributes.split_once("position=").and_then(|(_, rest)| rest.chars().next())
        };
        let mut open: Vec<_> =
            (0..parameters.len()).filter(|index| values[*index].is_none() && !is_switch(&parameters[*index])).collect();
        open.sort_by_key(|index| place(&parameters[*index]).unwrap_or(char::MAX));
        let mut positional = positional.into_iter();
        for index in open {
            values[index] = match parameters[index].attributes.contains("fromremainingarguments") {
                true => Some(Objects::sequence(&mut positional)),
                false => positional.next(),
            };
        }
        Self { values, rest: positional.collect(), is_unsure }
    }
}

impl Machine<'_, '_> {
    pub(super) fn bind_parameters(&mut self, parameters: &[Parameter], arguments: &[Argument]) {
        let Matched { values, rest, is_unsure } = Matched::new(parameters, arguments);
        self.put("args", if is_unsure { Object::Live.into() } else { Objects::sequence(rest).into_array() });
        self.put("psboundparameters", Object::Live.into());
        for (parameter, value) in parameters.iter().zip(values) {
            let is_asked_for = parameter.attributes.replace("mandatory=$false", "").contains("mandatory");
            let default = || if is_asked_for { Objects::data() } else { Object::Null.into() };
            let value = value.or_else(|| parameter.default.as_ref().map(|default| self.evaluate(default)));
            let value = if is_unsure { Object::Live.into() } else { value.unwrap_or_else(default) };
            let value = parameter.types.iter().fold(value, |value, name| self.cast(name, value, parameter.span));
            for check in &parameter.checks {
                let check = self.evaluate(check);
                self.run_blocks_in(&check, &value, parameter.span);
            }
            self.put(&parameter.name, value);
        }
    }

    pub(super) fn bind_input(&mut self, parameters: &[Parameter], item: &Objects) {
        for parameter in parameters.iter().filter(|parameter| parameter.attributes.contains("frompipeline")) {
            let is_whole = !parameter.attributes.contains("bypropertyname");
            let value = if is_whole { item.clone() } else { item.widened() };
            let value = parameter.types.iter().fold(value, |value, name| self.cast(name, value, parameter.span));
            self.put(&parameter.name, value);
        }
    }
}
