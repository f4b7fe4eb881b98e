//! Matches a command's arguments to a cmdlet's parameters.

use automode_core::Span;

use super::cmdlets::Cmdlet;
use super::objects::{Object, Objects};

/// The parameters that every cmdlet has, in the notation of the table.
const COMMON: &str = "Verbose|vb Debug|db WhatIf|wi Confirm|cf ErrorAction|ea= WarningAction|wa= \
    InformationAction|infa= ProgressAction|proga= OutBuffer|ob= ErrorVariable|ev= WarningVariable|wv= \
    InformationVariable|iv= OutVariable|ov= PipelineVariable|pv=";

/// An argument once it is evaluated.
#[derive(Clone, Debug)]
pub(super) enum Argument {
    /// `-Name`, or with a value `-Name:value`.
    Named {
        name: String,
        value: Option<Objects>,
        span: Span,
    },
    Positional {
        value: Objects,
        is_bare: bool,
        span: Span,
    },
    /// What follows `--%`.
    Verbatim(String, Span),
    /// Any number of arguments of any kind.
    Unknown(Span),
}

/// A call of a cmdlet.
#[derive(Clone)]
pub(super) struct Bound {
    pub(super) name: String,
    /// The arguments by the full names of their parameters. Those that the table does not name have an empty one.
    pub(super) values: Vec<(&'static str, Objects, Span)>,
    /// What is piped in, if anything is.
    pub(super) input: Option<Objects>,
    /// The arguments that fit no parameter.
    pub(super) misfits: Vec<(String, Span)>,
    pub(super) span: Span,
}

/// One parameter in the notation of the table.
#[derive(Clone, Copy)]
struct Declared {
    spellings: &'static str,
    /// What follows the `=`. `None` for a switch.
    position: Option<&'static str>,
}

impl Argument {
    pub(super) fn value(&self) -> Objects {
        match self {
            Self::Positional { value, .. } => value.clone(),
            Self::Named { value: Some(value), .. } => value.widened(),
            Self::Named { name, .. } => Objects::text(format!("-{name}")),
            Self::Verbatim(..) | Self::Unknown(_) => Object::Live.into(),
        }
    }

    pub(super) fn span(&self) -> Span {
        match self {
            Self::Named { span, .. }
            | Self::Positional { span, .. }
            | Self::Verbatim(_, span)
            | Self::Unknown(span) => *span,
        }
    }
}

impl Declared {
    fn all(notation: &'static str) -> impl Iterator<Item = Self> {
        notation.split_ascii_whitespace().map(|word| match word.split_once('=') {
            Some((spellings, position)) => Self { spellings, position: Some(position) },
            None => Self { spellings: word, position: None },
        })
    }

    fn name(self) -> &'static str {
        self.spellings.split('|').next().unwrap_or_default()
    }

    /// The parameter that `name` spells in full or, failing that, the only one that it abbreviates.
    fn find(own: &'static str, name: &str) -> Option<Self> {
        let starts = |spelling: &str| spelling.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
        let abbreviated =
            |notation| Self::all(notation).filter(|known| known.spellings.split('|').any(starts)).collect::<Vec<_>>();
        let (own, common) = (abbreviated(own), abbreviated(COMMON));
        let exact = own
            .iter()
            .chain(&common)
            .find(|known| known.spellings.split('|').any(|spelling| spelling.eq_ignore_ascii_case(name)));
        match (exact, &own[..], &common[..]) {
            (Some(only), ..) | (_, [only], _) | (_, [], [only]) => Some(*only),
            _ => None,
        }
    }
}

impl Bound {
    pub(super) fn new(
        cmdlet: &Cmdlet,
        name: &str,
        arguments: &[Argument],
        input: Option<&Objects>,
        span: Span,
    ) -> Self {
        let mut bound =
            Self { name: name.to_owned(), values: Vec::new(), input: input.cloned(), misfits: Vec::new(), span };
        let (is_open, mut positional, mut rest) = (cmdlet.is_open(), Vec::new(), arguments.iter());
        while let Some(argument) = rest.next() {
            match argument {
                Argument::Named { name, value, span } => match (Declared::find(cmdlet.parameters, name), value) {
                    (Some(known), Some(value)) => bound.values.push((known.name(), value.clone(), *span)),
                    (Some(known), None) if known.position.is_none() => {
                        bound.values.push((known.name(), Object::Bool(true).into(), *span))
                    }
                    (Some(known), None) => match rest.next() {
                        Some(next @ Argument::Positional { .. }) => {
                            bound.values.push((known.name(), next.value(), next.span()))
                        }
                        _ => bound.misfits.push((format!("the parameter `-{name}`"), *span)),
                    },
                    (None, value) if is_open => bound.values.push(("", value.clone().unwrap_or(Objects::NONE), *span)),
                    (None, _) => bound.misfits.push((format!("the parameter `-{name}`"), *span)),
                },
                Argument::Positional { value, is_bare, span } => {
                    match value.known().filter(|text| *is_bare && text.starts_with('-')) {
                        Some(text) if text == "--" => {}
                        Some(text) if !is_open => bound.misfits.push((format!("the parameter `{text}`"), *span)),
                        _ => positional.push((value.clone(), *span)),
                    }
                }
                Argument::Verbatim(..) | Argument::Unknown(_) => {
                    bound.misfits.push(("the arguments".to_owned(), argument.span()))
                }
            }
        }
        bound.place(cmdlet, positional);
        bound
    }

    /// Gives the unnamed arguments to the parameters that are still open.
    fn place(&mut self, cmdlet: &Cmdlet, positional: Vec<(Objects, Span)>) {
        // A literal path takes the place of the path.
        let is_taken = |name: &str| self.get(name).is_some() || (name == "Path" && self.get("LiteralPath").is_some());
        let mut places: Vec<_> = Declared::all(cmdlet.parameters)
            .filter(|known| known.position.is_some_and(|place| !place.is_empty()))
            .collect();
        places.retain(|known| !is_taken(known.name()));
        places.sort_by_key(|known| known.position);
        for (index, (value, span)) in positional.into_iter().enumerate() {
            match places
                .get(index)
                .or(places.last().filter(|last| last.position.is_some_and(|place| place.ends_with('+'))))
            {
                Some(known) => self.values.push((known.name(), value, span)),
                None if cmdlet.is_open() => self.values.push(("", value, span)),
                None => self.misfits.push(("an extra argument".to_owned(), span)),
            }
        }
    }

    pub(super) fn all(&self, name: &'static str) -> impl Iterator<Item = &Objects> {
        self.values.iter().filter(move |(known, ..)| *known == name).map(|(_, value, _)| value)
    }

    /// The last value of a parameter: one that is spelled out overrides one that is splatted.
    pub(super) fn get(&self, name: &str) -> Option<&Objects> {
        self.values.iter().rfind(|(known, ..)| *known == name).map(|(_, value, _)| value)
    }

    pub(super) fn text(&self, name: &str) -> Option<String> {
        self.get(name)?.known()
    }

    pub(super) fn span_of(&self, name: &str) -> Span {
        self.values.iter().rfind(|(known, ..)| *known == name).map_or(self.span, |(.., span)| *span)
    }

    /// Whether any of these parameters may be given, and not as `$false`.
    pub(super) fn has(&self, names: &str) -> bool {
        names.split(' ').filter_map(|name| self.get(name)).any(|value| value.only() != Some(&Object::Bool(false)))
    }

    /// Whether a switch is sure to be on.
    pub(super) fn is_on(&self, name: &'static str) -> bool {
        self.get(name).is_some() && self.all(name).all(|value| value.only() == Some(&Object::Bool(true)))
    }

    /// What is piped in or given as `-InputObject`.
    pub(super) fn objects(&self) -> Objects {
        Objects::sequence(self.input.iter().chain(self.all("InputObject")).cloned())
    }

    /// Something that is worked out from the input and the arguments.
    pub(super) fn result(&self) -> Objects {
        Objects::made_from(self.input.iter().chain(self.values.iter().map(|(_, value, _)| value)))
    }
}
