//! Variables and objects, and how branches and loops blur them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem;

use automode_core::{EffectKind, Span, Target};

use super::Machine;
use super::value::{ANY, Object, Shape, Value};
use crate::code::Language;
use crate::code::library::{GLOBALS, Library};

const MAX_ALTERNATIVES: usize = 24;
const MAX_PASSES: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Memory {
    pub(super) scopes: Vec<Scope>,
    pub(super) variables: Vec<Variable>,
    pub(super) objects: Vec<Object>,
    /// For each open branch, the values that its assignments have replaced.
    trails: Vec<Vec<(usize, Value)>>,
    /// Changes whenever control flow forks or meets.
    pub(super) stretch: usize,
    /// Objects that were changed where the number and order of changes is not known.
    pub(super) touched: Vec<usize>,
    /// How often the working directory has been changed.
    pub(super) moves: usize,
    /// Whether a loop is being repeated because it has not settled.
    pub(super) is_widening: bool,
    /// Scopes below this index were there before the running callback began.
    pub(super) outside_callback: usize,
}

#[derive(Debug)]
pub(super) struct Scope {
    pub(super) parent: Option<usize>,
    pub(super) names: HashMap<String, usize>,
}

#[derive(Debug)]
pub(super) struct Variable {
    pub(super) value: Value,
    scope: usize,
    /// A callback uses it, at a time that is not known.
    is_shared: bool,
    /// The added code that its value comes from.
    pub(super) blame: Option<Span>,
}

impl Memory {
    pub(super) fn open_scope<'n>(&mut self, parent: Option<usize>, names: impl IntoIterator<Item = &'n str>) -> usize {
        let scope = self.scopes.len();
        self.scopes.push(Scope { parent, names: HashMap::new() });
        for name in names {
            self.declare(scope, name, Value::Unset);
        }
        scope
    }

    pub(super) fn declare(&mut self, scope: usize, name: &str, value: Value) -> usize {
        self.variables.push(Variable { value, scope, is_shared: false, blame: None });
        self.scopes[scope].names.insert(name.to_owned(), self.variables.len() - 1);
        self.variables.len() - 1
    }

    /// The variable that `name` means in `scope`, or else the outermost scope.
    fn find(&mut self, mut scope: usize, name: &str) -> Result<usize, usize> {
        loop {
            if let Some(&found) = self.scopes[scope].names.get(name) {
                self.variables[found].is_shared |= scope < self.outside_callback;
                return Ok(found);
            }
            scope = self.scopes[scope].parent.ok_or(scope)?;
        }
    }

    pub(super) fn is_in_branch(&self) -> bool {
        !self.trails.is_empty()
    }

    pub(super) fn allocate(&mut self, shape: Shape) -> usize {
        let (items, fields) = (Vec::new(), BTreeMap::new());
        self.objects.push(Object { shape, items, fields, rest: Value::Unset, is_lost: false, stretch: self.stretch });
        self.objects.len() - 1
    }
}

impl Machine<'_, '_> {
    pub(super) fn load(&mut self, name: &str, span: Span) -> Value {
        let Ok(found) = self.memory.find(self.frame.scope, name) else { return self.global(name, span) };
        let variable = &self.memory.variables[found];
        self.blame = variable.blame.or(self.blame);
        if variable.value == Value::Unset { ANY } else { variable.value.clone() }
    }

    fn global(&mut self, name: &str, span: Span) -> Value {
        match Library::find(self.language, GLOBALS) {
            Some(globals) if self.language == Language::JavaScript || globals.listed(name).is_some() => {
                if name.starts_with('<') { ANY } else { self.member(globals, name, None, span) }
            }
            _ => ANY,
        }
    }

    pub(super) fn store(&mut self, scope: usize, name: &str, mut value: Value, span: Span) {
        let found = self.memory.find(scope, name).unwrap_or_else(|outermost| {
            // Where the assignment is not reached, the name still means the builtin.
            let is_builtin = Library::find(self.language, GLOBALS).is_some_and(|it| it.listed(name).is_some());
            let before = if is_builtin { self.global(name, span) } else { Value::Unset };
            self.memory.declare(outermost, name, before)
        });
        let old = self.memory.variables[found].value.clone();
        if self.memory.variables[found].is_shared {
            value = self.join(old.clone(), value, span);
        }
        if let Some(trail) = self.memory.trails.last_mut() {
            trail.push((found, old));
        }
        let is_text = value.all().iter().any(|one| one.text().is_some());
        let blame = Some(span).filter(|span| self.stance.is_added(*span)).or(self.blame).filter(|_| is_text);
        self.memory.variables[found] = Variable { value, blame, ..self.memory.variables[found] };
    }

    pub(super) fn join(&mut self, first: Value, second: Value, span: Span) -> Value {
        if first == Value::Unset || first == second {
            return second;
        }
        let mut all = first.all().to_vec();
        for one in second.all().iter().filter(|one| **one != Value::Unset) {
            match all.iter_mut().find_map(|other| other.merge(one).map(|merged| (other, merged))) {
                Some((other, merged)) => *other = merged,
                None => all.push(one.clone()),
            }
        }
        match all.as_slice() {
            [only] => only.clone(),
            _ if all.len() > MAX_ALTERNATIVES => self.blur(&Value::OneOf(all.into()), span),
            _ => Value::OneOf(all.into()),
        }
    }

    /// Applies `f` to each thing that `value` may be.
    pub(super) fn each(&mut self, value: &Value, span: Span, mut f: impl FnMut(&mut Self, &Value) -> Value) -> Value {
        if !matches!(value, Value::OneOf(_)) {
            return f(self, value);
        }
        let mut result = Value::Unset;
        for one in value.alternatives() {
            let found = self.maybe(span, |this| f(this, one));
            result = self.join(result, found, span);
        }
        result
    }

    /// Runs code that may be skipped or cut short: afterwards a variable may hold anything that it held meanwhile.
    pub(super) fn maybe<T>(&mut self, span: Span, run: impl FnOnce(&mut Self) -> T) -> T {
        self.branch(span, run).0
    }

    /// Also gives the variables that were assigned, each with its value beforehand.
    fn branch<T>(&mut self, span: Span, run: impl FnOnce(&mut Self) -> T) -> (T, BTreeMap<usize, Value>) {
        self.memory.trails.push(Vec::new());
        self.memory.stretch += 1;
        let moves = self.memory.moves;
        let had_left = mem::take(&mut self.has_left);
        let result = run(self);
        self.has_left = had_left;
        self.memory.stretch += 1;
        if self.memory.moves != moves && !self.stance.is_lenient() {
            self.cx.scope.set_cwd(None);
        }
        let mut before = BTreeMap::new();
        for (variable, old) in self.memory.trails.pop().unwrap_or_default() {
            let now = self.memory.variables[variable].value.clone();
            self.memory.variables[variable].value = self.join(old.clone(), now, span);
            before.entry(variable).or_insert(old);
        }
        if let Some(outer) = self.memory.trails.last_mut() {
            outer.extend(before.clone());
        }
        (result, before)
    }

    /// Runs code that may run any number of times, until another pass would find nothing new.
    pub(super) fn repeat(&mut self, span: Span, mut run: impl FnMut(&mut Self)) {
        let was_widening = self.memory.is_widening;
        for pass in 0.. {
            let (scopes, objects, touched) =
                (self.memory.scopes.len(), self.memory.objects.len(), self.memory.touched.len());
            self.memory.is_widening = pass > 0 || was_widening;
            let had_directory = self.cx.scope.cwd().is_some();
            let ((), before) = self.branch(span, &mut run);
            let mut is_settled = self.memory.touched[touched..].iter().all(|object| *object >= objects);
            is_settled &= had_directory == self.cx.scope.cwd().is_some();
            for (index, old) in before {
                let Variable { value, scope, .. } = &self.memory.variables[index];
                if *scope >= scopes || same_alternatives(value, &old) {
                    continue;
                }
                if pass > 0 && !self.stance.is_lenient() {
                    let blurred = self.blur(&value.clone(), span);
                    self.memory.variables[index].value = blurred;
                }
                is_settled &= self.memory.variables[index].value == old;
            }
            if is_settled || self.is_stopped || self.stance.is_lenient() {
                break;
            }
            if pass == MAX_PASSES {
                self.stop(&format!("{MAX_PASSES} passes over a loop"), span);
            }
        }
        self.memory.is_widening = was_widening;
    }

    /// Gives up on `value`, keeping only where its data comes from.
    pub(super) fn blur(&mut self, value: &Value, span: Span) -> Value {
        self.lose(value, span);
        value.derived()
    }

    /// Accounts for whatever code out of sight could do with `value`.
    pub(super) fn lose(&mut self, value: &Value, span: Span) {
        if self.stance.is_lenient() {
            return;
        }
        let mut pending = vec![value.clone()];
        while let Some(value) = pending.pop() {
            let name = match &value {
                Value::OneOf(all) => {
                    pending.extend(all.iter().cloned());
                    continue;
                }
                Value::Object(id) => {
                    if !mem::replace(&mut self.memory.objects[*id].is_lost, true) {
                        self.memory.touched.push(*id);
                        pending.extend(self.memory.objects[*id].contents().cloned());
                    }
                    continue;
                }
                Value::Function(id) => {
                    self.call_back(*id, span);
                    continue;
                }
                Value::Output(id) => {
                    self.write_output(*id, &ANY, None);
                    continue;
                }
                Value::Parser(id) => {
                    self.parsers[*id].declared = None;
                    continue;
                }
                Value::Environment => {
                    self.reveal_environment(span);
                    continue;
                }
                Value::Builtin(builtin) if !builtin.api.is_harmless() => format!("`{}`", builtin.name),
                Value::Builtin(builtin) => {
                    pending.extend(builtin.receiver.clone());
                    continue;
                }
                Value::Library(library) if !library.is_harmless() => format!("`{}`", library.name()),
                Value::Module(_) => "a module".to_owned(),
                Value::Database(..) => "a database connection".to_owned(),
                _ => continue,
            };
            self.unknown(format!("{name}, passed on as a value"), span);
        }
    }

    /// Accounts for `value` being printed or serialised, which changes nothing in it.
    pub(super) fn show(&mut self, value: &Value, span: Span) {
        let (mut pending, mut seen) = (vec![value.clone()], HashSet::new());
        while let Some(value) = pending.pop() {
            match &value {
                Value::OneOf(all) => pending.extend(all.iter().cloned()),
                Value::Object(id) if seen.insert(*id) => pending.extend(self.memory.objects[*id].contents().cloned()),
                Value::Object(_) | Value::Database(..) => {}
                Value::Library(library) if library.name() == "sys.path" => {}
                Value::Environment => self.reveal_environment(span),
                other => self.lose(other, span),
            }
        }
    }

    fn reveal_environment(&mut self, span: Span) {
        self.emit(EffectKind::Secret, Target::Resource("the whole environment".to_owned()), span);
    }
}

pub(super) fn same_alternatives(first: &Value, second: &Value) -> bool {
    first.all().len() == second.all().len() && first.all().iter().all(|one| second.all().contains(one))
}
