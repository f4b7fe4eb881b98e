//! What is known of PowerShell's values.

use std::rc::Rc;

use automode_core::Span;

use super::listing::Listing;
use super::syntax::Block;
use crate::command::{Stream, Value};
use crate::context::{MAX_TEXT_BYTES, Source};

/// The most objects that one value keeps apart.
const MAX_OBJECTS: usize = 1024;
/// The most objects in a hash table, counting those in the tables inside it.
const MAX_TABLE_SIZE: usize = 256;
/// The most texts that one string may turn out to be.
const MAX_TEXTS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Object {
    Null,
    Bool(bool),
    /// A whole number, if it is known.
    Number(Option<i64>),
    /// A string or, if it is opaque, any plain data.
    Text(Value),
    /// The `FileInfo` or `DirectoryInfo` of an absolute path.
    File(String),
    /// The `PathInfo` of an absolute path.
    Location(String),
    Files(Rc<Listing>),
    /// The lines of a file, or something made from a download.
    Content(Stream),
    /// Its keys are in lower case.
    Table(Rc<[(String, Objects)]>),
    Block(Closure),
    Type(String),
    /// Anything, even a file or a process, whose methods act on it.
    Live,
}

#[derive(Clone, Debug)]
pub(super) struct Closure {
    pub(super) block: Rc<Block>,
    /// The text that its spans refer to.
    pub(super) source: Rc<Source>,
    /// The directory of the script that holds it.
    pub(super) root: Option<Rc<str>>,
    pub(super) span: Span,
}

/// The value of a variable or an expression, or what a command prints.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Objects {
    pub(super) items: Vec<Object>,
    pub(super) shape: Shape,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Shape {
    /// One of the items.
    One,
    /// All of them, in order.
    List,
    /// Any selection of them.
    Some,
}

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.block, &other.block)
    }
}

impl Object {
    pub(super) const DATA: Self = Self::Text(Value::ANY);

    pub(super) fn text(text: impl Into<String>) -> Self {
        Self::Text(Value::Known(text.into()))
    }

    /// A date, a version, an identifier or the like.
    pub(super) fn token() -> Self {
        Self::Text(Value::token())
    }

    /// Whether it stands for exactly one object.
    pub(super) fn is_single(&self) -> bool {
        !matches!(
            self,
            Self::Text(Value::Opaque { .. } | Value::PathsIn(_))
                | Self::Number(None)
                | Self::Files(_)
                | Self::Content(_)
                | Self::Live
        )
    }

    pub(super) fn is_live(&self) -> bool {
        match self {
            Self::Table(entries) => entries.iter().any(|(_, value)| value.items.iter().any(Self::is_live)),
            Self::Files(listing) => !listing.is_text,
            other => matches!(other, Self::File(_) | Self::Live),
        }
    }

    /// The object as a string.
    pub(super) fn to_text(&self) -> Value {
        match self {
            Self::Null => Value::Known(String::new()),
            Self::Bool(value) => Value::Known(if *value { "True" } else { "False" }.to_owned()),
            Self::Number(number) => number.map_or(Value::token(), |known| Value::Known(known.to_string())),
            Self::Text(value) => value.clone(),
            Self::File(path) | Self::Location(path) => Value::Known(path.clone()),
            Self::Files(listing) => Value::PathsIn(listing.root.clone().into()),
            Self::Content(_) | Self::Table(_) | Self::Block(_) | Self::Type(_) | Self::Live => Value::ANY,
        }
    }

    /// How many objects it is made of.
    fn count(&self) -> usize {
        match self {
            Self::Table(entries) => {
                1 + entries.iter().flat_map(|(_, value)| &value.items).map(Self::count).sum::<usize>()
            }
            _ => 1,
        }
    }
}

impl From<Object> for Objects {
    fn from(object: Object) -> Self {
        Self { items: vec![object], shape: Shape::One }
    }
}

impl Objects {
    pub(super) const NONE: Self = Self { items: Vec::new(), shape: Shape::List };

    pub(super) fn new(items: impl IntoIterator<Item = Object>, shape: Shape) -> Self {
        let mut kept = Vec::new();
        for item in items {
            if kept.len() == MAX_OBJECTS {
                return Self { items: vec![Object::Live], shape: Shape::Some };
            }
            if shape == Shape::List || !kept.contains(&item) {
                kept.push(item);
            }
        }
        Self { items: kept, shape }
    }

    pub(super) fn text(text: impl Into<String>) -> Self {
        Object::text(text).into()
    }

    pub(super) fn data() -> Self {
        Object::DATA.into()
    }

    /// A variable that nothing in the call has set. An earlier call of the same session may have.
    pub(super) fn unset() -> Self {
        Self::new([Object::Null, Object::DATA], Shape::One)
    }

    pub(super) fn table(entries: Vec<(String, Self)>) -> Self {
        let table = Object::Table(entries.into());
        if table.count() > MAX_TABLE_SIZE { Object::Live } else { table }.into()
    }

    /// Something that is worked out from `sources` in a way that is not followed.
    pub(super) fn made_from<'a>(sources: impl IntoIterator<Item = &'a Self>) -> Self {
        let items: Vec<_> = sources.into_iter().flat_map(|source| &source.items).collect();
        let download = items.iter().find(|item| matches!(item, Object::Content(Stream::Download(_))));
        match download {
            _ if items.iter().any(|item| item.is_live()) => Object::Live.into(),
            Some(download) => (*download).clone().into(),
            None => Self::data(),
        }
    }

    /// The values one after another, as a pipeline prints them.
    pub(super) fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.items.is_empty()).collect();
        let is_exact = parts.iter().all(Self::is_exact);
        match <[Self; 1]>::try_from(parts) {
            Ok([only]) => only,
            Err(parts) => Self::new(
                parts.into_iter().flat_map(|part| part.items),
                if is_exact { Shape::List } else { Shape::Some },
            ),
        }
    }

    /// What an assignment keeps of a pipeline's output: a single object is no array.
    pub(super) fn collected(self) -> Self {
        match (self.shape, self.items.len()) {
            (Shape::List, 0) => Object::Null.into(),
            (Shape::List, 1) => self.shaped(Shape::One),
            _ => self,
        }
    }

    pub(super) fn into_array(self) -> Self {
        let shape = if self.is_exact() { Shape::List } else { Shape::Some };
        self.shaped(shape)
    }

    pub(super) fn shaped(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// A value that covers both.
    pub(super) fn or(&self, other: &Self) -> Self {
        if self == other {
            return self.clone();
        }
        if self.is_widened() || other.is_widened() {
            return Self::made_from([self, other]).shaped(Shape::Some);
        }
        let one = |value: &Self| if value.items.is_empty() { Object::Null.into() } else { value.clone() };
        let (first, second) = (one(self), one(other));
        let shape = if (first.shape, second.shape) == (Shape::One, Shape::One) { Shape::One } else { Shape::Some };
        Self::new(first.items.into_iter().chain(second.items), shape)
    }

    /// A value that covers whatever further turns of a loop may make of this one.
    pub(super) fn widened(&self) -> Self {
        Self::made_from([self]).shaped(Shape::Some)
    }

    fn is_widened(&self) -> bool {
        self.shape == Shape::Some && self.items.len() == 1 && *self == self.widened()
    }

    /// Replaces each object by what `change` makes of it.
    pub(super) fn map(&self, change: impl FnMut(&Object) -> Self) -> Self {
        let parts = self.items.iter().map(change);
        match self.shape {
            Shape::One => parts.reduce(|all, part| all.or(&part)).unwrap_or(Self::NONE),
            Shape::List => Self::sequence(parts),
            Shape::Some => Self::new(parts.flat_map(|part| part.items), Shape::Some),
        }
    }

    pub(super) fn is_exact(&self) -> bool {
        self.shape == Shape::List || (self.shape == Shape::One && self.items.len() == 1)
    }

    pub(super) fn only(&self) -> Option<&Object> {
        self.items.first().filter(|_| self.items.len() == 1 && self.shape != Shape::Some)
    }

    /// The value as a string, if that is known.
    pub(super) fn known(&self) -> Option<String> {
        self.only()?.to_text().known().map(str::to_owned)
    }

    /// Each object as a string, if all of them are known and sure to be there.
    pub(super) fn all_known(&self) -> Option<Vec<String>> {
        self.is_exact().then_some(())?;
        self.items.iter().map(|item| item.to_text().known().map(str::to_owned)).collect()
    }

    /// Each string that the value may turn into.
    pub(super) fn texts(&self) -> Vec<Value> {
        match self.shape {
            Shape::One => self.items.iter().map(Object::to_text).collect(),
            _ => vec![self.all_known().map_or(Value::ANY, |texts| Value::Known(texts.join(" ")))],
        }
    }

    /// The string that comes of writing `other` after this value.
    pub(super) fn followed_by(&self, other: &Self) -> Self {
        let (heads, tails) = (self.texts(), other.texts());
        if heads.len() * tails.len() > MAX_TEXTS {
            return Self::data();
        }
        let pairs = heads.iter().flat_map(|head| tails.iter().map(move |tail| Object::Text(concatenate(head, tail))));
        Self::new(pairs, Shape::One)
    }

    /// About how much memory a copy takes.
    pub(super) fn size(&self) -> usize {
        self.items
            .iter()
            .map(|item| if let Object::Text(text) = item { text.size() } else { size_of::<Object>() })
            .sum()
    }

    pub(super) fn from_stream(stream: Stream) -> Self {
        match stream {
            Stream::Terminal => Self::NONE,
            Stream::Text(text) => Self::new(text.lines().map(Object::text), Shape::List).collected(),
            Stream::PathsIn(directory) => Object::Text(Value::PathsIn(directory)).into(),
            Stream::Tokens => Object::token().into(),
            Stream::Opaque => Self::data(),
            content @ (Stream::File(_) | Stream::Download(_)) => Object::Content(content).into(),
        }
    }

    /// The value as lines of text.
    pub(super) fn to_stream(&self) -> Stream {
        let is_download = |item: &&Object| matches!(item, Object::Content(Stream::Download(_)));
        match (self.items.iter().find(is_download).or(self.only()), self.all_known()) {
            (Some(Object::Content(stream)), _) => stream.clone(),
            (Some(Object::Null), _) => Stream::Text(String::new()),
            (_, Some(lines)) if !self.items.iter().any(Object::is_live) => {
                Stream::Text(lines.into_iter().map(|line| line + "\n").collect())
            }
            _ => Stream::Opaque,
        }
    }
}

pub(super) fn concatenate(head: &Value, tail: &Value) -> Value {
    match (head, tail) {
        _ if head.size() + tail.size() > MAX_TEXT_BYTES => Value::ANY,
        (Value::Known(empty), other) | (other, Value::Known(empty)) if empty.is_empty() => other.clone(),
        (Value::Known(head), Value::Known(tail)) => Value::Known(format!("{head}{tail}")),
        (Value::Known(head) | Value::Shaped(head), Value::Known(tail) | Value::Shaped(tail)) => {
            Value::Shaped(format!("{head}{tail}"))
        }
        (Value::Known(head), Value::Opaque { prefix, .. }) => {
            Value::Opaque { prefix: format!("{head}{prefix}"), splits: false }
        }
        (Value::Known(head), Value::PathsIn(_)) => Value::Opaque { prefix: head.clone(), splits: false },
        (Value::PathsIn(_), Value::Known(tail)) if tail.starts_with(['/', '\\']) && !tail.contains("..") => {
            head.clone()
        }
        (Value::Opaque { .. }, _) => head.clone(),
        (Value::Shaped(_) | Value::PathsIn(_), _) => Value::ANY,
    }
}
