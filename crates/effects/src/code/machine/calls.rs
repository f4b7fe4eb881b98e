//! Calls, of the code's own functions above all.

use std::mem;
use std::rc::Rc;

use automode_core::{Span, is_listed};

use super::value::{ANY, Origin, Shape, Value};
use super::{Frame, Machine};
use crate::code::Language;
use crate::code::library::CALL;
use crate::code::syntax::{Function, Kind, Node, THIS};

/// How often a function is followed into itself before its arguments are given up on.
const MAX_RECURSION: usize = 3;
/// How many calls of one function a review follows, where text is passed and where none is.
const MAX_VISITS: usize = 256;
const MAX_VAGUE_VISITS: usize = 32;

pub(super) struct Closure {
    pub(super) function: Rc<Function>,
    pub(super) scope: usize,
    source: usize,
    /// The object that it is a method of.
    pub(super) owner: Option<usize>,
    pub(super) is_called: bool,
    /// Code out of sight may call it.
    is_lost: bool,
    pub(super) visits: Vec<Visit>,
}

/// A call that a review has followed.
pub(super) struct Visit {
    args: Vec<Value>,
    is_blamed: bool,
    result: Value,
}

impl Closure {
    pub(super) fn new(function: Rc<Function>, scope: usize, source: usize) -> Self {
        Self { function, scope, source, owner: None, is_called: false, is_lost: false, visits: Vec::new() }
    }
}

/// The arguments of a call.
#[derive(Clone)]
pub(super) struct Call {
    pub(super) args: Vec<Value>,
    /// What any further argument, positional or not, may be.
    pub(super) rest: Value,
    pub(super) keywords: Vec<(String, Value)>,
    pub(super) span: Span,
}

impl Call {
    pub(super) fn of(args: Vec<Value>, rest: Value, span: Span) -> Self {
        Self { args, rest, keywords: Vec::new(), span }
    }

    pub(super) fn keyword(&self, names: &str) -> Option<&Value> {
        self.keywords.iter().find(|(name, _)| is_listed(names, name)).map(|(_, value)| value)
    }

    /// The argument at `index`, or under one of these keywords. `Unset` if there is none.
    pub(super) fn arg(&self, index: usize, keywords: &str) -> Value {
        self.args.get(index).or_else(|| self.keyword(keywords)).unwrap_or(&self.rest).clone()
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Value> {
        self.args.iter().chain(self.keywords.iter().map(|(_, value)| value)).chain([&self.rest])
    }
}

impl Machine<'_, '_> {
    pub(super) fn eval_call(&mut self, callee: &Node, arguments: &[Node], span: Span) -> Value {
        let (subject, name) = match &callee.kind {
            Kind::Attribute(object, name) => (self.eval(object), Some(name)),
            _ => (self.eval(callee), None),
        };
        let positional = arguments.iter().filter(|argument| !matches!(argument.kind, Kind::Field(..)));
        let (args, rest) = self.sequence(positional, span);
        let mut call = Call::of(args, rest, span);
        for argument in arguments {
            if let Kind::Field(name, value) = &argument.kind {
                call.keywords.push((name.clone(), self.eval(value)));
            }
        }
        if self.frame.source == 0 {
            self.place = span;
        }
        let result = self.each(&subject, span, |this, subject| match name {
            Some(name) => this.method(subject, name, &call),
            None => this.call(subject, &call),
        });
        let result = if result == Value::Unset { ANY } else { result };
        match &callee.kind {
            Kind::Attribute(_, name) | Kind::Name(name) => self.judge_by_name(name, result),
            _ => result,
        }
    }

    pub(super) fn call(&mut self, callee: &Value, call: &Call) -> Value {
        match callee {
            Value::OneOf(_) => self.each(callee, call.span, |this, one| this.call(one, call)),
            Value::Function(id) => self.call_closure(*id, call),
            Value::Builtin(builtin) => self.call_builtin(builtin, call),
            Value::Library(library) => match self.member(library, CALL, None, call.span) {
                made @ Value::Library(_) => {
                    self.lose_arguments(call);
                    made
                }
                other => self.call(&other, call),
            },
            Value::Object(id) if self.memory.objects[*id].shape == Shape::Class => {
                let name = if self.language == Language::Python { "__init__" } else { "constructor" };
                let constructor = self.field(*id, name, call.span).filter(|it| matches!(it, Value::Function(_)));
                self.call(&constructor.unwrap_or(ANY), call);
                callee.clone()
            }
            Value::Data(Origin::Computed) => {
                self.unknown("a call of a property whose name is computed", call.span);
                self.lose_arguments(call)
            }
            other => {
                self.lose(other, call.span);
                let result = self.lose_arguments(call);
                if result == ANY { other.part() } else { result }
            }
        }
    }

    /// Accounts for a call out of sight, and gives its result.
    pub(super) fn lose_arguments(&mut self, call: &Call) -> Value {
        call.values().for_each(|value| self.lose(value, call.span));
        call.args.first().map_or(ANY, Value::part)
    }

    fn call_closure(&mut self, id: usize, call: &Call) -> Value {
        let given: Vec<_> = call.values().cloned().collect();
        let active = || self.calls.iter().filter(|(closure, ..)| *closure == id);
        if active().any(|(_, args, _)| *args == given) || active().count() >= MAX_RECURSION {
            if !active().any(|(_, args, _)| *args == given) {
                self.lose_arguments(call);
                self.call_back(id, call.span);
            }
            // What the outer call gives back reaches this place unseen.
            self.recursions.push(id);
            return ANY;
        }
        self.calls.push((id, given, call.span));
        let result = if self.stance.is_lenient() { self.enter_once(id, call) } else { self.enter(id, call) };
        self.calls.pop();
        if self.recursions.contains(&id) && self.calls.iter().all(|(closure, ..)| *closure != id) {
            self.recursions.retain(|other| *other != id);
            return self.blur(&result, call.span);
        }
        result
    }

    /// A review follows a function once for each set of arguments, and only so often, which keeps it quick.
    fn enter_once(&mut self, id: usize, call: &Call) -> Value {
        let args: Vec<_> = call.values().cloned().collect();
        let is_blamed = self.blame.is_some() || self.added_caller().is_some();
        let visits = &self.closures[id].visits;
        if let Some(earlier) = visits.iter().find(|earlier| earlier.is_blamed == is_blamed && earlier.args == args) {
            return earlier.result.clone();
        }
        let has_text = args.iter().flat_map(Value::all).any(|one| one.text().is_some());
        if visits.len() >= if has_text { MAX_VISITS } else { MAX_VAGUE_VISITS } {
            return visits.last().map_or(ANY, |last| last.result.part());
        }
        let result = self.enter(id, call);
        self.closures[id].visits.push(Visit { args, is_blamed, result: result.clone() });
        result
    }

    pub(super) fn enter(&mut self, id: usize, call: &Call) -> Value {
        self.closures[id].is_called = true;
        let Closure { ref function, scope, source, owner, .. } = self.closures[id];
        let function = Rc::clone(function);
        let scope = self.memory.open_scope(Some(scope), function.locals.iter().map(String::as_str));
        if let Some(owner) = owner {
            self.memory.declare(scope, THIS, Value::Object(owner));
        }
        let caller = mem::replace(&mut self.frame, Frame { scope, source, result: Value::Unset });
        let (blame, place) = (self.blame, self.place);
        self.maybe(function.body.span, |this| {
            this.bind(&function, call);
            this.blame = None;
            this.eval(&function.body);
        });
        (self.blame, self.place) = (blame, place);
        let result = mem::replace(&mut self.frame, caller).result;
        if result == Value::Unset { Value::Null } else { result }
    }

    fn bind(&mut self, function: &Function, call: &Call) {
        let is_named = |keyword: &str| function.parameters.iter().any(|it| parameter_name(it) == Some(keyword));
        let mut rest = call.rest.clone();
        for (_, value) in call.keywords.iter().filter(|(keyword, _)| !is_named(keyword)) {
            self.lose(value, function.body.span);
            rest = ANY;
        }
        let mut args = call.args.iter();
        for parameter in &function.parameters {
            let keyword = call.keywords.iter().find(|(keyword, _)| parameter_name(parameter) == Some(keyword));
            let (target, value) = match (&parameter.kind, keyword) {
                (Kind::Spread(target), _) => {
                    (&**target, self.list(args.by_ref().cloned().collect(), rest.clone(), parameter.span))
                }
                (_, Some((_, value))) => {
                    (parameter, self.join(args.next().cloned().unwrap_or(Value::Unset), value.clone(), parameter.span))
                }
                (_, None) => match args.next() {
                    Some(value) => (parameter, value.clone()),
                    None => (parameter, self.join(call.rest.clone(), Value::Null, parameter.span)),
                },
            };
            // A parameter's name is not to blame for what it is given.
            self.assign(target, &value, Span::default());
        }
    }

    /// Follows a function that code out of sight may call at any time, with any arguments.
    pub(super) fn call_back(&mut self, id: usize, span: Span) {
        if !mem::replace(&mut self.closures[id].is_lost, true) {
            self.run_callback(id, span);
        }
    }

    fn run_callback(&mut self, id: usize, span: Span) {
        let outer = mem::replace(&mut self.memory.outside_callback, self.memory.scopes.len());
        let absent = mem::take(&mut self.absent);
        self.repeat(span, |this| {
            let result = this.enter(id, &Call::of(Vec::new(), ANY, span));
            this.lose(&result, span);
        });
        (self.memory.outside_callback, self.absent) = (outer, absent);
    }

    /// Follows the callbacks again, now that their variables hold all that the program puts in them.
    pub(super) fn settle_callbacks(&mut self) {
        let lost: Vec<_> = (0..self.closures.len()).filter(|id| self.closures[*id].is_lost).collect();
        if !lost.is_empty() {
            self.repeat(self.place, |this| lost.iter().for_each(|id| this.run_callback(*id, this.place)));
        }
    }
}

pub(super) fn parameter_name(parameter: &Node) -> Option<&str> {
    match &parameter.kind {
        Kind::Name(name) => Some(name),
        Kind::Either(target, _) => parameter_name(target),
        _ => None,
    }
}
