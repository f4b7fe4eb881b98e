//! What a shell knows at one point of a script: everything that each of its variables, and its directory, may be.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use automode_core::secrets;

use super::streams;
use super::syntax::{Statement, is_name};
use crate::Workspace;
use crate::command::{Stream, Value};
use crate::context::Source;

/// The most alternatives that are kept apart for a variable.
pub(super) const MAX_CONTENTS: usize = 16;
const MAX_DIRECTORIES: usize = 4;

/// The slot of the positional parameters. Slots that no variable can name hold the rest of the shell's state.
pub(super) const ARGUMENTS: &str = "@";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scope {
    /// Each directory that may be the working one; `None` stands for one that is not known.
    directories: Rc<[Option<Rc<Path>>]>,
    slots: Rc<BTreeMap<Rc<str>, Slot>>,
    pub(super) input: Rc<Stream>,
    /// Whether a command may have read part of the input.
    pub(super) is_input_used: bool,
    pub(super) output: Rc<Stream>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Slot {
    pub(super) contents: Rc<[Content]>,
    pub(super) is_exported: bool,
}

/// One thing that a slot may hold.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Content {
    /// What it held when the call began.
    Initial,
    Unset,
    /// A value from the agent's environment that is not known, or is too secret to pass around.
    Inherited,
    Scalar(Value),
    Array(Vec<Value>),
    Function(Function),
}

#[derive(Clone, Debug)]
pub(super) struct Function {
    pub(super) body: Rc<Statement>,
    /// The text that its spans refer to.
    pub(super) source: Rc<Source>,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.body, &other.body)
    }
}

/// A shell option that changes what commands do.
#[derive(Clone, Copy)]
pub(super) enum Switch {
    ExitOnError,
    NoUnset,
    NoGlob,
    DotGlob,
    NullGlob,
    NoCaseGlob,
    ExportAll,
    Trace,
}

impl Switch {
    fn slot(self) -> &'static str {
        match self {
            Self::ExitOnError => "-e",
            Self::NoUnset => "-u",
            Self::NoGlob => "-f",
            Self::DotGlob => "-dotglob",
            Self::NullGlob => "-nullglob",
            Self::NoCaseGlob => "-nocaseglob",
            Self::ExportAll => "-a",
            Self::Trace => "-x",
        }
    }
}

impl Content {
    pub(super) fn text(text: impl Into<String>) -> Self {
        Self::Scalar(Value::Known(text.into()))
    }

    /// The values, as an array would list them.
    pub(super) fn values(&self) -> Vec<Value> {
        match self {
            Self::Initial | Self::Unset | Self::Function(_) => Vec::new(),
            Self::Inherited => vec![Value::ANY],
            Self::Scalar(value) => vec![value.clone()],
            Self::Array(values) => values.clone(),
        }
    }
}

impl Slot {
    fn initial() -> Self {
        Self { contents: [Content::Initial].into(), is_exported: false }
    }

    pub(super) fn join(&self, other: &Self) -> Self {
        let mut contents = self.contents.to_vec();
        contents.extend(other.contents.iter().filter(|content| !self.contents.contains(content)).cloned());
        if contents.len() > MAX_CONTENTS || contents.contains(&Content::Scalar(Value::ANY_WORDS)) {
            contents = vec![Content::Scalar(Value::ANY_WORDS)];
        }
        Self { contents: contents.into(), is_exported: self.is_exported || other.is_exported }
    }
}

impl Scope {
    pub(crate) fn new(cwd: PathBuf) -> Self {
        Self {
            directories: [Some(cwd.components().collect::<PathBuf>().into())].into(),
            slots: Rc::default(),
            input: Rc::new(Stream::Terminal),
            is_input_used: false,
            output: Rc::new(streams::SILENCE),
        }
    }

    /// The working directory, if it is known.
    pub(crate) fn cwd(&self) -> Option<&Path> {
        match &*self.directories {
            [directory] => directory.as_deref(),
            _ => None,
        }
    }

    pub(crate) fn set_cwd(&mut self, cwd: Option<PathBuf>) {
        if cwd.is_none() || cwd.as_deref() != self.cwd() {
            self.forget_relative_paths();
        }
        self.directories = [cwd.map(Into::into)].into();
    }

    /// Listed paths are mostly relative, so they name other files in another directory.
    fn forget_relative_paths(&mut self) {
        let lists_paths = |content: &Content| content.values().iter().any(|value| matches!(value, Value::PathsIn(_)));
        let names: Vec<_> = self
            .slots
            .iter()
            .filter(|(_, slot)| slot.contents.iter().any(lists_paths))
            .map(|(name, _)| Rc::clone(name))
            .collect();
        for name in names {
            self.assign(&name, Content::Scalar(Value::ANY_WORDS));
        }
        for stream in [&mut self.input, &mut self.output] {
            if matches!(**stream, Stream::PathsIn(_)) {
                *stream = Rc::new(Stream::Opaque);
            }
        }
    }

    /// Puts a variable in the environment, with no report.
    pub(crate) fn set(&mut self, name: &str, value: Value) {
        self.put(name, Some(Slot { contents: [Content::Scalar(value)].into(), is_exported: true }));
    }

    /// Takes a variable out of the environment.
    pub(crate) fn unset(&mut self, name: &str) {
        self.put(name, Some(Slot { contents: [Content::Unset].into(), is_exported: true }));
    }

    /// Empties the environment.
    pub(crate) fn clear(&mut self, workspace: &Workspace) {
        self.slots = Rc::default();
        workspace.variables().map(|(name, _)| name).chain(["HOME", "TMPDIR"]).for_each(|name| self.unset(name));
    }

    /// A variable of the environment that a program would get.
    pub(crate) fn variable(&self, name: &str, workspace: &Workspace) -> Option<Value> {
        let initial = workspace.variable(name);
        let known = || initial.map(|text| Value::Known(text.to_owned()));
        let Some(slot) = self.slots.get(name).filter(|slot| slot.is_exported || initial.is_some()) else {
            return known();
        };
        match &*slot.contents {
            [Content::Scalar(value)] => Some(value.clone()),
            [Content::Unset] => None,
            contents
                if contents
                    .iter()
                    .all(|content| matches!(content, Content::Initial | Content::Inherited | Content::Unset)) =>
            {
                known()
            }
            _ => Some(Value::ANY),
        }
    }

    /// The variables that the call itself has put in the environment, with each value that they may have.
    pub(crate) fn exported(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.slots.iter().filter(|(_, slot)| slot.is_exported).flat_map(|(name, slot)| {
            slot.contents
                .iter()
                .filter_map(|content| if let Content::Scalar(value) = content { Some((&**name, value)) } else { None })
        })
    }

    pub(super) fn slot(&self, name: &str) -> Option<&Slot> {
        self.slots.get(name)
    }

    /// How many slots are set.
    pub(super) fn size(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Rc<str>> {
        self.slots.keys()
    }

    pub(super) fn put(&mut self, name: &str, slot: Option<Slot>) {
        if self.slots.get(name) != slot.as_ref() {
            let slots = Rc::make_mut(&mut self.slots);
            match slot {
                Some(slot) => slots.insert(name.into(), slot),
                None => slots.remove(name),
            };
        }
    }

    pub(super) fn assign(&mut self, name: &str, content: Content) {
        self.assign_any(name, vec![content]);
    }

    pub(super) fn assign_any(&mut self, name: &str, contents: Vec<Content>) {
        self.put(name, Some(Slot { contents: contents.into(), is_exported: self.is_exported(name) }));
    }

    pub(super) fn is_exported(&self, name: &str) -> bool {
        self.slots.get(name).is_some_and(|slot| slot.is_exported)
    }

    /// Everything that a slot may hold, none of it [`Content::Initial`].
    pub(super) fn contents(&self, name: &str, workspace: &Workspace) -> Vec<Content> {
        let mut all = Vec::new();
        for content in self.slots.get(name).map_or(&[Content::Initial][..], |slot| &slot.contents) {
            let contents =
                if *content == Content::Initial { self.initial(name, workspace) } else { vec![content.clone()] };
            for content in contents {
                if !all.contains(&content) {
                    all.push(content);
                }
            }
        }
        all
    }

    /// What a slot holds. Where it may hold several things, that is anything.
    pub(super) fn content(&self, name: &str, workspace: &Workspace) -> Content {
        <[Content; 1]>::try_from(self.contents(name, workspace))
            .map_or(Content::Scalar(Value::ANY_WORDS), |[content]| content)
    }

    fn initial(&self, name: &str, workspace: &Workspace) -> Vec<Content> {
        let path = |path: Option<&Path>| path.and_then(Path::to_str).map_or(Content::Scalar(Value::ANY), Content::text);
        let token = || Content::Scalar(Value::token());
        vec![match (name, workspace.variable(name)) {
            ("PWD", _) => path(self.cwd()),
            ("RANDOM" | "SRANDOM" | "SECONDS" | "LINENO" | "EPOCHSECONDS" | "EPOCHREALTIME" | "PIPESTATUS", _) => {
                token()
            }
            ("UID" | "EUID" | "PPID" | "BASHPID" | "OPTIND" | "SHLVL" | "OSTYPE" | "BASH_VERSION" | "?" | "-", _) => {
                token()
            }
            ("$", _) => Content::text(super::SHELL_ID),
            ("IFS", _) => Content::text(" \t\n"),
            ("_" | "OLDPWD" | "BASH_REMATCH" | "0", _) => Content::Scalar(Value::ANY_WORDS),
            (_, Some(text)) if secrets::is_secret_name(name) || !secrets::find(text).is_empty() => Content::Inherited,
            (_, Some(text)) => Content::text(text),
            ("PATH", None) => Content::text("/usr/local/bin:/usr/bin:/bin"),
            ("TMPDIR", None) => path(workspace.temp.first().map(PathBuf::as_path)),
            ("USER" | "LOGNAME" | "HOSTNAME", None) => token(),
            // The agent's shell may have variables that this process lacks.
            _ if is_name(name) => return vec![Content::Unset, Content::Inherited],
            _ => Content::Unset,
        }]
    }

    pub(super) fn switch(&mut self, switch: Switch, is_on: bool) {
        self.put(switch.slot(), is_on.then(|| Slot { contents: [Content::Inherited].into(), is_exported: false }));
    }

    pub(super) fn may_be_on(&self, switch: Switch) -> bool {
        self.slots.contains_key(switch.slot())
    }

    pub(super) fn is_on(&self, switch: Switch) -> bool {
        self.slots.get(switch.slot()).is_some_and(|slot| slot.contents.len() == 1)
    }

    /// Drops what a new shell does not inherit.
    pub(super) fn start_shell(&mut self, workspace: &Workspace) {
        if !self.slots.is_empty() {
            let is_kept = |name: &str, slot: &Slot| slot.is_exported || workspace.variable(name).is_some();
            Rc::make_mut(&mut self.slots).retain(|name, slot| !matches!(&**name, "IFS" | "PWD") && is_kept(name, slot));
        }
    }

    pub(super) fn connect(&mut self, input: Stream) {
        (self.input, self.is_input_used) = (Rc::new(input), false);
    }

    pub(super) fn print(&mut self, stream: Stream) {
        if stream != streams::SILENCE {
            self.output = Rc::new(streams::append(&self.output, stream));
        }
    }

    /// One scope for each directory that this one may be in.
    pub(super) fn split_directories(&self) -> Vec<Self> {
        match &*self.directories {
            [_] => vec![self.clone()],
            all => all.iter().map(|one| Self { directories: [one.clone()].into(), ..self.clone() }).collect(),
        }
    }

    /// Makes this scope cover `other` as well.
    pub(super) fn join(&mut self, other: &Self) {
        if self.directories != other.directories {
            let mut all = self.directories.to_vec();
            all.extend(other.directories.iter().filter(|directory| !self.directories.contains(directory)).cloned());
            self.directories = if all.len() > MAX_DIRECTORIES { [all.swap_remove(0), None].into() } else { all.into() };
        }
        if !Rc::ptr_eq(&self.slots, &other.slots) {
            let (initial, slots) = (Slot::initial(), Rc::make_mut(&mut self.slots));
            for name in other.slots.keys() {
                slots.entry(Rc::clone(name)).or_insert_with(|| initial.clone());
            }
            for (name, slot) in slots {
                let theirs = other.slots.get(name).unwrap_or(&initial);
                if slot.is_exported != theirs.is_exported || !Rc::ptr_eq(&slot.contents, &theirs.contents) {
                    *slot = slot.join(theirs);
                }
            }
        }
        if self.input != other.input {
            self.input = Rc::new(Stream::Opaque);
        }
        self.is_input_used |= other.is_input_used;
        if self.output != other.output {
            self.output = Rc::new(streams::either(&self.output, &other.output));
        }
    }

    /// Whether the variables and directories are the same in both.
    pub(super) fn has_same_values(&self, other: &Self) -> bool {
        self.directories == other.directories && (Rc::ptr_eq(&self.slots, &other.slots) || self.slots == other.slots)
    }

    /// Gives up on whatever differs from `earlier`, so that a loop comes to a fixed point.
    pub(super) fn widen(&mut self, earlier: &Self) {
        if self.directories != earlier.directories {
            self.directories = earlier
                .directories
                .iter()
                .flatten()
                .cloned()
                .map(Some)
                .take(MAX_DIRECTORIES - 1)
                .chain([None])
                .collect();
        }
        let is_value = |name: &str| is_name(name) || name == ARGUMENTS || name == super::builtins::DIRECTORY_STACK;
        let changed = self.slots.iter().filter(|(name, slot)| is_value(name) && earlier.slots.get(*name) != Some(slot));
        for name in changed.map(|(name, _)| Rc::clone(name)).collect::<Vec<_>>() {
            self.assign(&name, Content::Scalar(Value::ANY_WORDS));
        }
    }
}
