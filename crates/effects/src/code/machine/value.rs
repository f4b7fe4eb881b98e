//! What is known of a value in running code.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::slice;

use crate::code::library::{Api, Library};
use crate::code::review::FIXTURE;
use crate::command;

/// In a text, a number or the like; see [`command::Value::Shaped`].
pub(super) const TOKEN: char = '\0';
/// In a text, a relative path that does not climb: a name from a directory, or what a glob matches.
pub(super) const ENTRY: char = '\u{1}';
/// In a text, anything at all.
pub(super) const ANYTHING: char = '\u{2}';
pub(super) const HOLES: [char; 3] = [TOKEN, ENTRY, ANYTHING];

pub(super) const ANY: Value = Value::Data(Origin::Unknown);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    /// Nothing has been assigned.
    Unset,
    Null,
    Bool(bool),
    /// A number or a truth value.
    Number(Option<i64>),
    /// Text, perhaps with holes.
    Text(Rc<str>),
    /// A path object of Python's, perhaps with holes.
    Path(Rc<str>),
    /// Anything but a function or library with an effect: to lose track of one of those is reported.
    Data(Origin),
    /// Whether there is a file at this path, or the opposite if the flag is false.
    Exists(Rc<str>, bool),
    /// Indices into the machine's objects, closures and scopes.
    Object(usize),
    Function(usize),
    Module(usize),
    Library(&'static Library),
    Builtin(Rc<Builtin>),
    Environment,
    /// A file that is open for writing, as an index into the machine's outputs.
    Output(usize),
    /// A parser of command lines, as an index into the machine's parsers.
    Parser(usize),
    /// A client, and the path or address that it connects to.
    Database(&'static str, Rc<Value>),
    OneOf(Rc<[Value]>),
}

/// Where data comes from.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Origin {
    Unknown,
    /// The content of a file, with the substitutions made in it if they are known.
    File(Rc<PathBuf>, Option<Rc<[Substitution]>>),
    Download(Rc<str>),
    Decoded,
    /// A property whose name is not known, which in JavaScript could be a function's constructor.
    Computed,
    /// Something that a test framework provides, or whose name says that it is temporary.
    Fixture,
}

/// As in [`automode_core::Data::Edits`].
pub(super) type Substitution = (String, String, bool);

/// A member of a library, with the object that it is a method of.
#[derive(Debug, PartialEq)]
pub(super) struct Builtin {
    pub(super) api: Api,
    pub(super) name: String,
    pub(super) receiver: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    List,
    Record,
    /// A class and all of its instances.
    Class,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Object {
    pub(super) shape: Shape,
    /// The first items of a list, in order.
    pub(super) items: Vec<Value>,
    pub(super) fields: BTreeMap<String, Value>,
    /// What else it holds, at places or under keys that are not known.
    pub(super) rest: Value,
    /// Code out of sight may change it.
    pub(super) is_lost: bool,
    /// The stretch of straight code in which it was made.
    pub(super) stretch: usize,
}

impl Value {
    /// Text as the code spells it.
    pub(super) fn literal(text: &str) -> Self {
        if text.contains(HOLES) { ANY } else { Self::Text(text.into()) }
    }

    pub(super) fn from_shell(value: &command::Value) -> Self {
        match value {
            command::Value::Known(text) => Self::literal(text),
            command::Value::Shaped(shape) => Self::Text(shape.as_str().into()),
            command::Value::PathsIn(directory) => Self::Text(format!("{}/{ENTRY}", directory.display()).into()),
            _ => ANY,
        }
    }

    /// What it may be. Null counts only where it is all there is, since using it stops the program.
    pub(super) fn alternatives(&self) -> impl Iterator<Item = &Self> {
        self.all().iter().filter(move |one| **one != Self::Null || *self == Self::Null)
    }

    pub(super) fn all(&self) -> &[Self] {
        if let Self::OneOf(all) = self { all } else { slice::from_ref(self) }
    }

    /// The text or path, holes and all.
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Path(text) => Some(text),
            _ => None,
        }
    }

    /// The text or path, if all of it is known.
    pub(super) fn known(&self) -> Option<&str> {
        self.text().filter(|text| !text.contains(HOLES))
    }

    /// What it adds to a text that it is formatted into.
    pub(super) fn spelling(&self) -> Rc<str> {
        match self {
            Self::Text(text) | Self::Path(text) => Rc::clone(text),
            Self::Number(Some(number)) => number.to_string().into(),
            Self::Number(None) | Self::Bool(_) => TOKEN.to_string().into(),
            Self::Data(Origin::Fixture) => FIXTURE.into(),
            _ => ANYTHING.to_string().into(),
        }
    }

    /// Data that is made from this in a way that is not followed.
    pub(super) fn derived(&self) -> Self {
        let origin = self.all().iter().find_map(|one| match one {
            Self::Data(Origin::File(path, _)) => Some(Origin::File(Rc::clone(path), None)),
            Self::Data(origin) if *origin != Origin::Unknown => Some(origin.clone()),
            _ => None,
        });
        origin.map_or(ANY, Self::Data)
    }

    /// A part or property of this. A part of a file's content no longer stands for the file.
    pub(super) fn part(&self) -> Self {
        match self.derived() {
            Self::Data(Origin::File(..)) => ANY,
            other => other,
        }
    }

    /// The content of a file after one more substitution.
    pub(super) fn edited(&self, old: &str, new: &Self, everywhere: bool) -> Self {
        match (self, new.known()) {
            (Self::Data(Origin::File(path, Some(edits))), Some(new)) if edits.len() < MAX_SUBSTITUTIONS => {
                let edits = edits.iter().cloned().chain([(old.to_owned(), new.to_owned(), everywhere)]);
                Self::Data(Origin::File(Rc::clone(path), Some(edits.collect())))
            }
            _ => self.derived(),
        }
    }

    /// One value that covers both, where there is one that loses little.
    pub(super) fn merge(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Self::Number(_), Self::Number(_)) => Some(Self::Number(None)),
            (Self::Data(Origin::File(path, first)), Self::Data(Origin::File(same, second))) if path == same => {
                let edits = first.as_ref().zip(second.as_ref()).map(|(first, second)| {
                    let mut added: Vec<_> =
                        first.iter().chain(&**second).map(|edit| (String::new(), edit.1.clone(), false)).collect();
                    added.sort();
                    added.dedup();
                    added.into()
                });
                Some(Self::Data(Origin::File(Rc::clone(path), edits)))
            }
            _ => None,
        }
    }
}

const MAX_SUBSTITUTIONS: usize = 64;

/// A text with holes, for a person to read.
pub(super) fn shown(text: &str) -> String {
    text.replace(HOLES, "…")
}
