//! In a review, the functions that nothing in the file calls.

use std::collections::HashMap;
use std::rc::Rc;

use super::calls::{Call, Closure, parameter_name};
use super::value::{ANY, Origin, Shape, Value};
use super::{Machine, Stance};
use crate::code::Language;

impl Machine<'_, '_> {
    /// Follows the functions that a test runner or another file would call.
    pub(super) fn run_uncalled(&mut self, text: &str) {
        let mut mentions = HashMap::<_, usize>::new();
        for before in text.split('(') {
            let name = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').next();
            *mentions.entry(name.unwrap_or_default()).or_default() += 1;
        }
        // A helper waits for its callers, who say what it is given. Only a definition by keyword counts as a mention.
        let names: HashMap<_, _> = self
            .memory
            .scopes
            .iter()
            .flat_map(|scope| &scope.names)
            .filter_map(|(name, variable)| match self.memory.variables[*variable].value {
                Value::Function(id) => Some((id, name.clone())),
                _ => None,
            })
            .collect();
        let is_helper = |id: usize, closure: &Closure| {
            let own = &closure.function.name;
            let name = if own.is_empty() { names.get(&id) } else { Some(own) };
            name.and_then(|name| mentions.get(name.as_str())).is_some_and(|count| *count > usize::from(!own.is_empty()))
        };
        // The first round only learns what set-up code puts in shared variables.
        let mut roots = Vec::new();
        self.is_silent = true;
        for takes_helpers in [false, true] {
            let mut id = 0;
            while id < self.closures.len() && !self.is_stopped {
                if !self.closures[id].is_called && (takes_helpers || !is_helper(id, &self.closures[id])) {
                    self.call_as_test(id);
                    roots.push(id);
                }
                id += 1;
            }
        }
        self.is_silent = false;
        self.closures.iter_mut().for_each(|closure| closure.visits.clear());
        roots.into_iter().for_each(|id| drop(self.call_as_test(id)));
    }

    /// What a pytest fixture of the same file gives, when its own parameters are the framework's.
    fn call_fixture(&mut self, id: usize) -> Value {
        let span = self.closures[id].function.body.span;
        match self.enter(id, &Call::of(Vec::new(), Value::Data(Origin::Fixture), span)) {
            Value::Object(id) if self.memory.objects[id].shape == Shape::List => {
                self.any_item(&Value::Object(id), span)
            }
            returned => returned,
        }
    }

    fn call_as_test(&mut self, id: usize) -> Value {
        let Closure { ref function, scope, .. } = self.closures[id];
        let function = Rc::clone(function);
        let is_in_tests = matches!(self.stance, Stance::Reviewing(review) if review.is_test);
        let is_test = self.language == Language::Python && (is_in_tests || function.name.starts_with("test_"));
        let mut args = Vec::new();
        self.closures[id].is_called = true;
        for name in function.parameters.iter().map(parameter_name) {
            let variable = name
                .and_then(|name| self.memory.scopes[scope].names.get(name).or(self.memory.scopes[0].names.get(name)));
            let fixture = variable.and_then(|variable| match self.memory.variables[*variable].value.all().first() {
                Some(Value::Function(id)) if !self.closures[*id].function.name.starts_with("test") => Some(*id),
                _ => None,
            });
            args.push(match fixture.filter(|_| is_test).map(|fixture| self.call_fixture(fixture)) {
                Some(provided) => provided,
                None if is_test => Value::Data(Origin::Fixture),
                None => ANY,
            });
        }
        self.blame = None;
        self.enter(id, &Call::of(args, Value::Unset, function.body.span))
    }
}
