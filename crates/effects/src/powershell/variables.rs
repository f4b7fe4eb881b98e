//! Variables, their scopes, and the environment.

use std::path::Path;
use std::rc::Rc;

use automode_core::{EffectKind, Span, secrets};

use super::is_among;
use super::machine::Machine;
use super::objects::{Object, Objects, Shape};
use super::{cmdlets, paths};
use crate::command::Value;
use crate::shell::{self, leftovers};

/// Variables whose value changes what other commands do.
const STEERING: &str = "psdefaultparametervalues ofs pssession* psmoduleautoloadingpreference executioncontext";
/// What Windows puts in every environment. `~` stands for the home.
const WINDOWS: &[(&str, &str)] = &[
    ("USERPROFILE HOME", "~"),
    ("APPDATA", "~/AppData/Roaming"),
    ("LOCALAPPDATA", "~/AppData/Local"),
    ("SYSTEMDRIVE HOMEDRIVE", "C:"),
    ("SYSTEMROOT WINDIR", r"C:\Windows"),
    ("COMSPEC", r"C:\Windows\System32\cmd.exe"),
    ("PROGRAMFILES PROGRAMW6432", r"C:\Program Files"),
    ("PROGRAMFILES(X86)", r"C:\Program Files (x86)"),
    ("PROGRAMDATA ALLUSERSPROFILE", r"C:\ProgramData"),
    ("PUBLIC", r"C:\Users\Public"),
];

/// What a variable may hold on a branch that has not assigned it.
pub(super) fn before_assignment(name: &str) -> Objects {
    if name.starts_with("env:") { Objects::data() } else { Objects::unset() }
}

/// A name without its scope, and whether that scope may be an outer one.
fn without_scope(name: &str) -> (&str, bool) {
    match name.split_once(':') {
        Some(("global" | "script", rest)) => (rest, true),
        Some(("local" | "private" | "using" | "variable", rest)) => (rest, false),
        _ => (name, false),
    }
}

impl Machine<'_, '_> {
    /// What the call has put in a variable.
    pub(super) fn assigned(&self, name: &str) -> Option<&Objects> {
        self.session.state.scopes.last()?.get(name).map(Rc::as_ref)
    }

    /// Sets a variable of the current scope, with no report.
    pub(super) fn put(&mut self, name: &str, value: Objects) {
        if let Some(scope) = self.session.state.scopes.last_mut() {
            scope.insert(name.into(), Rc::new(value));
        }
    }

    /// Sets a variable for as long as `analyse` runs.
    pub(super) fn with(&mut self, name: &str, value: Objects, analyse: impl FnOnce(&mut Self) -> Objects) -> Objects {
        let outer = self.assigned(name).cloned().unwrap_or_else(Objects::unset);
        self.put(name, value);
        let output = analyse(self);
        self.put(name, outer);
        output
    }

    /// Analyses a job or another process, which sees the variables here only through `$using:`.
    pub(super) fn in_runspace(&mut self, analyse: impl FnOnce(&mut Self) -> Objects) -> Objects {
        self.apart(|machine| {
            let passed = machine.session.state.scopes.last().into_iter().flatten().map(|(name, value)| {
                (
                    if name.starts_with("env:") { Rc::clone(name) } else { format!("using:{name}").into() },
                    Rc::clone(value),
                )
            });
            machine.session.state.scopes = vec![passed.collect()];
            analyse(machine)
        })
    }

    pub(super) fn variable(&mut self, name: &str, span: Span) -> Objects {
        let is_passed = name.starts_with("using:") && self.assigned(name).is_some();
        let (name, is_outer) = if is_passed { (name, false) } else { without_scope(name) };
        let name = if name == "psitem" { "_" } else { name };
        if let Some(name) = name.strip_prefix("env:") {
            return self.read_environment(name, span);
        }
        let value = match self.assigned(name) {
            Some(value) if is_outer => {
                let scopes = self.session.state.scopes.iter().filter_map(|scope| scope.get(name));
                scopes.fold(value.clone(), |all, value| all.or(value))
            }
            Some(value) => value.clone(),
            None => self.automatic(name, span),
        };
        self.cx.spend(value.size());
        value
    }

    fn automatic(&mut self, name: &str, span: Span) -> Objects {
        let home = paths::spelled(self.cx.workspace.home());
        match name {
            "null" => Object::Null.into(),
            "true" | "false" => Object::Bool(name == "true").into(),
            "home" => Objects::text(home),
            "profile" => Objects::text(format!("{home}/Documents/PowerShell/Microsoft.PowerShell_profile.ps1")),
            "pwd" => self.location(),
            "pid" | "lastexitcode" => Object::Number(None).into(),
            "?" | "error" | "matches" | "host" | "pshome" | "psversiontable" | "psstyle" | "psedition" => {
                Objects::data()
            }
            _ if name.contains(':') || name == "executioncontext" => {
                self.unknown(format!("the variable `${name}`"), span)
            }
            _ => Objects::unset(),
        }
    }

    /// The working directory.
    pub(super) fn location(&self) -> Objects {
        let object =
            |directory: Option<&Path>| directory.map_or(Object::DATA, |path| Object::Location(paths::spelled(path)));
        Objects::new(self.session.state.directories.iter().map(|directory| object(directory.as_deref())), Shape::One)
    }

    pub(super) fn assign(&mut self, name: &str, value: Objects, span: Span) {
        match without_scope(name) {
            ("null", _) => {}
            (name, _) if name.starts_with("env:") => self.export(&name["env:".len()..], &value, span),
            (name, _) if name.contains(':') || is_among(STEERING, name) => {
                self.cx.unknown(format!("the variable `${name}`"), span);
            }
            // These are read-only. The assignment fails, and the script goes on with the old value.
            ("home" | "pid" | "host" | "error" | "pshome" | "true" | "false", _) => {}
            (name, is_outer) => {
                // A variable that was given a type converts what it is given later.
                let types = self.assigned(&format!("type:{name}")).map(|types| types.items.clone()).unwrap_or_default();
                let value = types.iter().fold(value, |value, kind| match kind {
                    Object::Type(kind) => value.or(&self.cast(kind, value.clone(), span)),
                    _ => value,
                });
                self.define(name, value, is_outer);
            }
        }
    }

    /// Sets a variable, a function or an alias, perhaps in an outer scope.
    pub(super) fn define(&mut self, name: &str, value: Objects, is_outer: bool) {
        if !is_outer || self.session.state.scopes.len() == 1 {
            return self.put(name, value);
        }
        for scope in &mut self.session.state.scopes {
            let either = scope.get(name).map_or_else(|| value.clone(), |old| old.or(&value));
            scope.insert(name.into(), Rc::new(either));
        }
    }

    /// Gives up on whatever may be, or hold, an object that has just had `added` put in it.
    pub(super) fn forget_changed(&mut self, changed: &Objects, added: &Objects) {
        for value in self.session.state.scopes.iter_mut().flat_map(|scope| scope.values_mut()) {
            let has_table = value.items.iter().any(|item| matches!(item, Object::Table(_)));
            let shares = value.shape != Shape::One && (**value == *changed || changed.shape == Shape::Some);
            if has_table || shares {
                *value = Rc::new(Objects::made_from([&**value, added]).widened());
            }
        }
    }

    /// A variable of the environment, which is reported if it holds a secret.
    pub(super) fn read_environment(&mut self, name: &str, span: Span) -> Objects {
        let upper = name.to_uppercase();
        let is_own = self.assigned(&format!("env:{}", name.to_lowercase())).and_then(Objects::known).is_some();
        if !is_own && (shell::holds_secret(self.cx, &upper) || secrets::is_secret_name(&upper)) {
            self.cx.report(EffectKind::Secret, format!("the variable {upper}"), span);
            return Objects::data();
        }
        self.environment(name)
    }

    pub(super) fn environment(&self, name: &str) -> Objects {
        if let Some(value) = self.assigned(&format!("env:{}", name.to_lowercase())) {
            return value.clone();
        }
        let workspace = self.cx.workspace;
        let spelling = workspace.variables().map(|(known, _)| known).find(|known| known.eq_ignore_ascii_case(name));
        if let Some(value) = self.cx.variable(spelling.unwrap_or(&name.to_uppercase())) {
            return Object::Text(value).into();
        }
        match WINDOWS.iter().find(|(names, _)| is_among(names, name)) {
            Some((_, value)) => Objects::text(value.replace('~', &paths::spelled(workspace.home()))),
            None if is_among("TEMP TMP TMPDIR", name) => self.temp_directory(),
            None if is_among("USERNAME USER", name) => Objects::text(paths::split(&paths::spelled(workspace.home())).1),
            None if is_among("COMPUTERNAME OS NUMBER_OF_PROCESSORS RANDOM ERRORLEVEL", name) => Object::token().into(),
            None => Objects::unset(),
        }
    }

    pub(super) fn temp_directory(&self) -> Objects {
        self.cx.workspace.temp.first().map_or_else(Objects::data, |temp| Objects::text(paths::spelled(temp)))
    }

    pub(super) fn export(&mut self, name: &str, value: &Objects, span: Span) {
        let (upper, texts) = (name.to_uppercase(), value.texts());
        if is_among("PSMODULEPATH PATHEXT COMSPEC USERPROFILE __PSLOCKDOWNPOLICY", name) {
            self.cx.unknown(format!("the variable `{upper}`"), span);
        }
        for text in &texts {
            self.cx.in_child(|cx| shell::export(cx, &upper, for_programs(text), span));
        }
        let (key, value) =
            (format!("env:{}", name.to_lowercase()), Objects::new(texts.into_iter().map(Object::Text), Shape::One));
        let (key, value) = (Rc::<str>::from(key), Rc::new(value));
        for scope in &mut self.session.state.scopes {
            scope.insert(Rc::clone(&key), Rc::clone(&value));
        }
    }

    /// Reports the functions and variables at the end of a call that change the meaning of later commands.
    pub(super) fn check_leftovers(&mut self, span: Span) {
        let names = self.session.state.scopes.iter().flat_map(|scope| scope.keys());
        for name in names.filter_map(|name| name.strip_prefix("function:")) {
            if cmdlets::find(name).is_some() || leftovers::hides_program(self.cx, name) {
                leftovers::report(self.cx, &format!("a function in place of `{name}`"), span);
            }
        }
        if leftovers::only_prepares(self.cx) {
            self.exported().iter().for_each(|(name, value)| leftovers::check_variable(self.cx, name, value, span));
        }
    }

    /// The variables that the call has put in the environment, as programs get them.
    pub(super) fn exported(&self) -> Vec<(String, Value)> {
        let variables = self.session.state.scopes.last().into_iter().flatten();
        let value = |objects: &Objects| objects.only().map_or(Value::ANY, |only| for_programs(&only.to_text()));
        variables
            .filter_map(|(name, objects)| Some((name.strip_prefix("env:")?.to_uppercase(), value(objects))))
            .collect()
    }
}

/// A variable's value with its paths, and lists of them, spelled as on Unix.
fn for_programs(value: &Value) -> Value {
    let Some(text) = value.known().filter(|text| text.split(';').any(paths::looks_like_path)) else {
        return value.clone();
    };
    let paths: Option<Vec<_>> = text.split(';').map(paths::portable).collect();
    paths.map_or(Value::ANY, |paths| Value::Known(paths.join(":")))
}
