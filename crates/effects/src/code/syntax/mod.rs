//! The small form that Python and JavaScript are both lowered to.

#![cfg_attr(
    not(all(feature = "javascript", feature = "python")),
    allow(dead_code, reason = "each language builds only some of the forms")
)]

#[cfg(feature = "javascript")]
mod javascript;
#[cfg(feature = "python")]
mod python;

use std::rc::Rc;

use automode_core::Span;

use super::Language;
use super::parsing::{self, Unparsed};

/// The deepest tree that is lowered.
const MAX_DEPTH: usize = 250;

/// The variable through which a method reaches its object.
pub(super) const THIS: &str = "<this>";
/// The variable that holds what a JavaScript module exports.
pub(super) const EXPORTS: &str = "exports";

/// A statement, an expression, or a pattern that is assigned to.
#[derive(Debug)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum Kind {
    Text(String),
    Number(Option<i64>),
    Bool(bool),
    Null,
    Name(String),
    Attribute(Box<Node>, String),
    Index(Box<Node>, Box<Node>),
    /// The arguments may be spreads and fields.
    Call(Box<Node>, Vec<Node>),
    Spread(Box<Node>),
    /// A keyword argument, or a named part of a record or class.
    Field(String, Box<Node>),
    Template(Vec<Node>),
    Binary(Operator, Box<Node>, Box<Node>),
    Not(Box<Node>),
    /// The first, or perhaps the second. As a pattern, a target and its default.
    Either(Box<Node>, Box<Node>),
    List(Vec<Node>),
    /// Fields, spreads, and values whose keys are computed.
    Record(Vec<Node>),
    Function(Rc<Function>),
    /// Fields, and whatever else the body runs.
    Class(Vec<Node>),
    /// The module of this name.
    Import(String),
    /// Python's `from module import name`, where `name` may be a submodule or `*`.
    ImportFrom(String, String),
    Assign(Box<Node>, Box<Node>),
    If(Box<Node>, Box<Node>, Box<Node>),
    /// A pattern, what it ranges over, and a body. Its value is the list of the body's values.
    Each(Box<Node>, Box<Node>, Box<Node>),
    /// Runs any number of times.
    Repeat(Box<Node>),
    /// Runs wholly, partly or not at all.
    Maybe(Box<Node>),
    /// Its value is that of the last part.
    Block(Vec<Node>),
    /// Has variables of its own.
    Scope(Vec<String>, Box<Node>),
    /// Adds to what the function gives back, which a `yield` does without leaving it.
    Result(Box<Node>),
    /// `return`, `break`, `continue` or `raise`.
    Leave,
    /// Any other operation on these parts. They are not followed through it.
    Other(Vec<Node>),
    /// Syntax that defeats the analysis, as a noun phrase.
    Unsupported(&'static str),
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Operator {
    Add,
    Divide,
    Remainder,
    Equal,
    In,
}

#[derive(Debug)]
pub(super) struct Function {
    pub(super) name: String,
    /// Patterns.
    pub(super) parameters: Vec<Node>,
    /// The variables that belong to each call, parameters included.
    pub(super) locals: Vec<String>,
    pub(super) body: Node,
}

/// Parses and lowers `text`. The extension of its `file` selects TypeScript or JSX.
#[cfg_attr(not(feature = "javascript"), expect(unused_variables, reason = "only JavaScript has dialects"))]
pub(super) fn parse(language: Language, file: &str, text: &str) -> Result<Node, Unparsed> {
    parsing::with_stack(text, || match language {
        #[cfg(feature = "python")]
        Language::Python => python::parse(text),
        #[cfg(feature = "javascript")]
        Language::JavaScript => javascript::parse(file, text),
        #[cfg(not(all(feature = "javascript", feature = "python")))]
        _ => Err(Unparsed::NotBuilt),
    })
}

impl Kind {
    fn at(self, span: Span) -> Node {
        Node { kind: self, span }
    }
}

impl Node {
    fn name(name: &str, span: Span) -> Self {
        Kind::Name(name.to_owned()).at(span)
    }

    /// Wraps this node in one that takes only it.
    fn within(self, kind: impl FnOnce(Box<Self>) -> Kind) -> Self {
        let span = self.span;
        kind(self.into()).at(span)
    }

    fn attribute(self, name: &str) -> Self {
        self.within(|object| Kind::Attribute(object, name.to_owned()))
    }

    fn field(self, name: &str) -> Self {
        self.within(|value| Kind::Field(name.to_owned(), value))
    }

    fn assign(self, value: Self) -> Self {
        let span = self.span.to(value.span);
        Kind::Assign(self.into(), value.into()).at(span)
    }

    fn untracked(self) -> Self {
        self.within(|part| Kind::Other(vec![*part]))
    }

    /// `return self`.
    fn returned(self) -> Kind {
        let span = self.span;
        Kind::Block(vec![self.within(Kind::Result), Kind::Leave.at(span)])
    }

    /// `yield self`. What is sent back in is not known.
    fn yielded(self) -> Kind {
        Kind::Other(vec![self.within(|item| Kind::List(vec![*item])).within(Kind::Result)])
    }

    /// Whether the statements after this one cannot be reached through it.
    pub(super) fn leaves(&self) -> bool {
        match &self.kind {
            Kind::Leave => true,
            Kind::Block(parts) => parts.last().is_some_and(Self::leaves),
            Kind::Scope(_, body) => body.leaves(),
            _ => false,
        }
    }
}

/// How deep a lowering is, and whether it ever passed the limit.
#[derive(Default)]
struct Depth {
    now: usize,
    is_passed: bool,
}

impl Depth {
    fn enter(&mut self) -> bool {
        self.is_passed |= self.now >= MAX_DEPTH;
        self.now += usize::from(!self.is_passed);
        !self.is_passed
    }

    fn leave(&mut self) {
        self.now -= 1;
    }

    fn finish(&self, tree: Node) -> Result<Node, Unparsed> {
        if self.is_passed { Err(Unparsed::TooDeep(MAX_DEPTH)) } else { Ok(tree) }
    }
}
