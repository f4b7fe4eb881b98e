//! Cmdlets that work out paths, list files and change the directory.

use std::path::Path;

use automode_core::{Reading, Span};

use crate::command::{Value, Word};
use crate::overlay::Entry;
use crate::powershell::binding::Bound;
use crate::powershell::listing::{Listing, has_wildcard};
use crate::powershell::machine::Machine;
use crate::powershell::members::property;
use crate::powershell::objects::{Object, Objects, Shape};
use crate::powershell::paths::{self, Access, Location};

impl Bound {
    /// The paths that are given or else piped in, whether they are literal, and where they stand.
    pub(super) fn paths(&self) -> (Option<Objects>, bool, Span) {
        match (self.get("LiteralPath"), self.get("Path")) {
            (Some(literal), None) => (Some(literal.clone()), true, self.span_of("LiteralPath")),
            (literal, Some(path)) => (Some(path.or(literal.unwrap_or(path))), false, self.span_of("Path")),
            (None, None) => (self.input.clone(), false, self.span),
        }
    }

    /// A listing as `-Filter`, `-Include`, `-Exclude` and the switches narrow it.
    pub(super) fn narrow(&self, mut listing: Listing) -> Listing {
        for patterns in ["Filter", "Include"].into_iter().filter_map(|name| self.get(name)) {
            let known = patterns.all_known().filter(|names| !names.is_empty() && !names.iter().any(String::is_empty));
            listing.is_partial |= known.is_none();
            listing.names.extend(known);
        }
        listing.excluded.extend(self.get("Exclude").and_then(Objects::all_known).unwrap_or_default());
        listing.shows_hidden |= self.has("Force Hidden Attributes");
        listing.is_partial |= self.has("Hidden ReadOnly System Attributes");
        listing.kind = [("File", Entry::File), ("Directory", Entry::Directory)]
            .into_iter()
            .find(|(name, _)| self.is_on(name))
            .map(|(_, kind)| kind)
            .or(listing.kind);
        listing
    }
}

impl Machine<'_, '_> {
    /// Changes the directory. Where that may fail, the script goes on in the old one.
    pub(in crate::powershell) fn enter(&mut self, path: &Objects, span: Span) {
        let here = self.cx.scope.cwd().map(Path::to_owned);
        let mut directories = Vec::new();
        for item in &path.items {
            let place = match self.locate(&item.to_text()) {
                _ if item.to_text().known().is_some_and(|text| matches!(text, "" | "-" | "+")) => None,
                Location::Disk(Value::Known(path))
                    if !self.is_pattern(&path) || self.cx.entry(Path::new(&path)) == Entry::Directory =>
                {
                    Some(path)
                }
                Location::Disk(_) => None,
                Location::Share(_) | Location::Drive(..) => {
                    self.cx.unknown("a working directory that is not on a disk", span);
                    None
                }
            };
            if place.as_ref().is_none_or(|path| self.cx.entry(Path::new(path)) != Entry::Directory) {
                directories.push(here.clone());
            }
            directories.push(place.map(Into::into));
        }
        directories.sort();
        directories.dedup();
        self.move_to(if directories.is_empty() { vec![None] } else { directories });
    }

    pub(in crate::powershell) fn leave(&mut self) {
        let unsure = || [self.session.state.directories.clone(), vec![None]].concat();
        let directories = self.session.state.saved.last().cloned().unwrap_or_else(unsure);
        self.session.state.saved.pop();
        self.move_to(directories);
    }

    /// Reports that files are listed, and returns the place on the disk, if it is one.
    fn look_at(&mut self, item: &Object, span: Span) -> Option<Value> {
        // A path of which nothing is known may be `Env:`.
        if *item == Object::DATA {
            self.cx.unknown("the place that is listed", span);
        }
        let place = self.place_of(item, Access::Read, span)?;
        self.cx.read(&Word { value: place.clone(), span }, Reading::Names);
        Some(place)
    }
}

pub(super) fn set_location(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (path, _, span) = call.paths();
    if call.name == "Push-Location" {
        machine.session.state.saved.push(machine.session.state.directories.clone());
    }
    let default = call.name.strip_prefix("cd").unwrap_or(if call.name == "Push-Location" { "." } else { "~" });
    machine.enter(&path.unwrap_or_else(|| Objects::text(default)), span);
    if call.has("PassThru") { machine.location() } else { Objects::NONE }
}

pub(super) fn pop_location(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    machine.leave();
    if call.has("PassThru") { machine.location() } else { Objects::NONE }
}

pub(super) fn get_location(machine: &mut Machine<'_, '_>, _: &Bound) -> Objects {
    machine.location()
}

pub(super) fn join_path(_: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let children: Vec<_> = call.all("ChildPath").chain(call.all("AdditionalChildPath")).collect();
    call.paths().0.unwrap_or_else(Objects::data).map(|parent| {
        let parent = match parent.to_text() {
            Value::Known(text) if text.is_empty() => return Object::Null.into(),
            Value::Known(text) => Objects::text(text.trim_end_matches(['/', '\\'])),
            other => Object::Text(other).into(),
        };
        children.iter().fold(parent, |path, child| match child.known() {
            Some(name) => path.followed_by(&Objects::text(format!("/{}", name.trim_start_matches(['/', '\\'])))),
            None if child.shape == Shape::One => path.followed_by(&Objects::text("/")).followed_by(child),
            None => Objects::data(),
        })
    })
}

pub(super) fn split_path(_: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    call.paths().0.unwrap_or_else(Objects::data).map(|item| match item.to_text() {
        Value::Known(path)
            if !call.has("Qualifier NoQualifier IsAbsolute Resolve")
                && !matches!(paths::split(&path).1, "." | ".." | "~") =>
        {
            let parts = [("Leaf", "name"), ("LeafBase", "basename"), ("Extension", "extension")];
            let part = parts.iter().find(|(switch, _)| call.has(switch)).map_or("directoryname", |(_, part)| part);
            property(&Object::File(path).into(), part)
        }
        _ => Objects::data(),
    })
}

/// `Get-Item`, `Resolve-Path` and `Convert-Path`, which print nothing for a file that is not there.
pub(super) fn get_item(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (paths, is_literal, span) = call.paths();
    let object = match call.name.as_str() {
        "Get-Item" => Object::File,
        "Resolve-Path" => Object::Location,
        _ => |path| Object::Text(Value::Known(path)),
    };
    paths.unwrap_or(Objects::NONE).map(|item| match (item, machine.look_at(item, span)) {
        (Object::Null, _) => Object::Null.into(),
        _ if call.has("Relative Stream") => Objects::data(),
        (Object::Files(listing), _) => Object::Files(Listing { is_text: false, ..(**listing).clone() }.into()).into(),
        (Object::Text(_), Some(Value::Known(path))) if !is_literal && machine.is_pattern(&path) => {
            listed(call, machine.matching(&path, span))
        }
        (_, Some(Value::Known(path))) => match machine.cx.entry(Path::new(&path)) {
            Entry::File | Entry::Directory => object(path).into(),
            Entry::Missing | Entry::Uncertain => Objects::new([object(path), Object::Null], Shape::One),
        },
        _ => Object::Live.into(),
    })
}

pub(super) fn get_property(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (paths, _, span) = call.paths();
    paths.iter().flat_map(|paths| &paths.items).for_each(|item| drop(machine.look_at(item, span)));
    Object::Live.into()
}

pub(super) fn listed(call: &Bound, listings: Vec<Listing>) -> Objects {
    Objects::sequence(listings.into_iter().map(|listing| Object::Files(call.narrow(listing).into()).into()))
}

pub(super) fn get_child_item(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (paths, is_literal, span) = call.paths();
    let is_recursive = call.has("Recurse Depth");
    let files = paths.unwrap_or_else(|| Objects::text(".")).map(|item| {
        // Given no path at all, it lists the working directory.
        let item = if item.to_text().known() == Some("") { &Object::text(".") } else { item };
        let listings = match machine.look_at(item, span) {
            Some(Value::Known(path)) if matches!(item, Object::Text(_)) && !is_literal && machine.is_pattern(&path) => {
                machine.matching(&path, span)
            }
            Some(Value::Known(path)) => match (machine.cx.entry(Path::new(&path)), paths::split(&path)) {
                (Entry::File, _) if !is_recursive => return Object::File(path).into(),
                // A recursive listing takes a last name that is no directory for a pattern.
                (Entry::File | Entry::Missing, (parent, name))
                    if is_recursive
                        && !has_wildcard(name)
                        && machine.cx.entry(Path::new(parent)) == Entry::Directory
                        && !name.ends_with(':') =>
                {
                    vec![Listing { names: vec![vec![name.to_owned()]], ..Listing::of(parent) }]
                }
                _ => vec![Listing::of(&path)],
            },
            Some(Value::PathsIn(root)) => {
                vec![Listing { is_recursive: true, is_partial: true, ..Listing::of(&paths::spelled(&root)) }]
            }
            _ => return Object::Live.into(),
        };
        listed(
            call,
            listings
                .into_iter()
                .map(|listing| Listing { is_recursive: is_recursive || listing.is_recursive, ..listing })
                .collect(),
        )
    });
    if call.has("Name") { Objects::data() } else { files }
}
