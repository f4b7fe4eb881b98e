//! Cmdlets that read, write, copy and delete files.

use std::path::Path;

use automode_core::{Data, EffectKind, Reading, Search, Span, Writing};

use super::locations::listed;
use crate::command::{Value, Word};
use crate::overlay::Entry;
use crate::powershell::binding::Bound;
use crate::powershell::files::Carry;
use crate::powershell::is_among;
use crate::powershell::listing::Listing;
use crate::powershell::machine::Machine;
use crate::powershell::members::property;
use crate::powershell::objects::{Object, Objects, Shape};
use crate::powershell::paths::{self, Access, Location};
use crate::utilities;

impl Machine<'_, '_> {
    /// What a call's paths name, as its filters narrow them. With `-Recurse`, those reach into directories.
    fn selection(&mut self, call: &Bound) -> (Objects, bool, Span) {
        let (paths, is_literal, span) = call.paths();
        // What is piped in may be bound as well, whatever else is given.
        let piped = call
            .input
            .iter()
            .filter(|_| call.has("Path LiteralPath") && is_among("Copy-Item Move-Item Remove-Item", &call.name));
        let paths = Objects::sequence(paths.into_iter().chain(piped.cloned()));
        let digs = call.has("Recurse") && call.has("Include Filter") && call.name == "Remove-Item";
        let selected = paths.map(|item| match (item, self.locate(&item.to_text())) {
            (Object::Text(_), Location::Disk(Value::Known(path))) if !is_literal && self.is_pattern(&path) => {
                let listings = self.matching(&path, span).into_iter();
                listed(
                    call,
                    listings.map(|listing| Listing { is_recursive: digs || listing.is_recursive, ..listing }).collect(),
                )
            }
            (Object::Text(_), Location::Disk(Value::Known(path)))
                if digs
                    && !is_literal
                    && item.to_text().known() != Some("")
                    && self.cx.entry(Path::new(&path)) == Entry::Directory =>
            {
                // The filters may well match the directory itself.
                let listing = call.narrow(Listing { is_recursive: true, ..Listing::of(&path) });
                if listing.may_match(paths::split(&path).1) {
                    item.clone().into()
                } else {
                    Object::Files(listing.into()).into()
                }
            }
            _ => item.clone().into(),
        });
        (selected, is_literal, span)
    }

    fn selected_files(&mut self, call: &Bound, access: Access) -> Vec<Word> {
        let (paths, is_literal, span) = self.selection(call);
        self.files(&paths, is_literal, access, span)
    }
}

pub(super) fn look(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (paths, _, span) = call.paths();
    for item in paths.iter().flat_map(|paths| &paths.items) {
        machine
            .place_of(item, Access::Look, span)
            .into_iter()
            .for_each(|value| machine.cx.read(&Word { value, span }, Reading::Names));
    }
    Objects::data()
}

pub(super) fn get_content(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let files = machine.selected_files(call, Access::Read);
    let content = machine.read(&files);
    if call.has("TotalCount Tail Delimiter Encoding") { Objects::made_from([&content]) } else { content }
}

/// Reads files into objects. Of what is piped in, only files are paths.
pub(super) fn import(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let takes_text = !call.name.starts_with("Import") && !call.objects().items.iter().any(Object::is_live);
    if takes_text && !call.has("Path LiteralPath") {
        call.result()
    } else {
        Objects::made_from([&get_content(machine, call)])
    }
}

pub(super) fn select_string(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let piped = Objects::new(call.objects().items.into_iter().filter(Object::is_live), Shape::Some);
    let (paths, is_literal, span) = machine.selection(&Bound { input: Some(piped), ..call.clone() });
    let shows_others = call.has("NotMatch Context SimpleMatch");
    let patterns = call.get("Pattern").and_then(Objects::all_known).filter(|_| !shows_others).unwrap_or_default();
    for item in &paths.items {
        match item {
            Object::Files(listing) if listing.is_recursive => {
                let names = listing.names.iter().find(|group| !group.iter().any(|name| name == "*" || name == "*.*"));
                let include =
                    names.into_iter().flatten().flat_map(|name| [name.clone(), name.to_lowercase()]).collect();
                let search = Search { include, patterns: patterns.clone(), ..Search::default() };
                machine.cx.read(&Word::literal(&listing.root, span), Reading::Tree(search));
            }
            _ => {
                let files = machine.files(&item.clone().into(), is_literal, Access::Read, span);
                machine.read(&files);
            }
        }
    }
    Objects::made_from([&Objects::new(call.objects().items.into_iter().filter(|item| !item.is_live()), Shape::Some)])
}

fn write(machine: &mut Machine<'_, '_>, call: &Bound, data: &Data) {
    let writing = match call.name.as_str() {
        "Add-Content" => Writing::Append,
        _ if call.is_on("Append") => Writing::Append,
        _ if call.is_on("NoClobber") && !call.has("Append") => Writing::Create,
        _ => Writing::Replace,
    };
    let (paths, is_literal, span) = machine.selection(call);
    machine.save(&paths, is_literal, writing, data, span);
}

pub(super) fn set_content(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let content = if call.name == "Clear-Content" {
        Objects::NONE
    } else {
        call.get("Value").cloned().unwrap_or_else(|| call.objects())
    };
    let data = match content.all_known() {
        Some(_) if call.has("AsByteStream") => Data::Opaque,
        Some(texts) if call.has("NoNewline") => Data::Text(texts.concat()),
        None if call.has("NoNewline") => machine.data(&Objects::made_from([&content])),
        _ => machine.data(&content),
    };
    write(machine, call, &data);
    if call.has("PassThru") { content } else { Objects::NONE }
}

pub(super) fn tee(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    if call.has("Path LiteralPath") {
        set_content(machine, call);
    }
    call.objects()
}

pub(super) fn export(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    write(machine, call, &Data::Opaque);
    Objects::NONE
}

pub(super) fn new_item(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (parent, span) = (call.get("Path").cloned().unwrap_or_else(|| Objects::text(".")), call.span_of("Path"));
    let paths = match call.get("Name") {
        Some(name) => {
            parent.map(|parent| Objects::from(parent.clone()).followed_by(&Objects::text("/")).followed_by(name))
        }
        None if call.has("Path") => parent,
        None => call.input.clone().unwrap_or_else(Objects::data),
    };
    let kind =
        call.get("ItemType").map_or(Some(if call.name == "mkdir" { "d" } else { "f" }.to_owned()), Objects::known);
    let is = |names: &[&str]| {
        kind.as_ref()
            .is_some_and(|kind| !kind.is_empty() && names.iter().any(|name| name.starts_with(&kind.to_lowercase())))
    };
    let (writing, value) =
        (if call.has("Force") { Writing::Replace } else { Writing::Create }, call.get("Value").or(call.input.as_ref()));
    if is(&["directory", "container"]) {
        machine.make_directories(&paths, span);
    } else if is(&["file"]) {
        let data =
            value.map_or(Some(String::new()), Objects::known).filter(|text| call.has("Force") || !text.is_empty());
        let data = data.map_or_else(|| value.map_or(Data::Opaque, |value| machine.data(value)), Data::Text);
        machine.save(&paths, true, writing, &data, span);
    } else {
        // A relative target is taken from the link's directory by some versions, and from the working one by others.
        let target = value
            .and_then(Objects::known)
            .and_then(|path| paths::portable(&path))
            .filter(|path| Path::new(path).is_absolute());
        let place = target
            .and_then(|path| machine.cx.place(&path, true))
            .filter(|_| is(&["symboliclink", "junction", "hardlink"]));
        if place.is_none() {
            machine.cx.unknown("the kind or the target of the new item", call.span);
        }
        machine.save(&paths, true, writing, &place.map_or(Data::Opaque, Data::Link), span);
    }
    paths.map(|item| match machine.locate(&item.to_text()) {
        Location::Disk(Value::Known(path))
            if call.has("Force") || machine.cx.entry(Path::new(&path)) != Entry::Missing =>
        {
            Object::File(path).into()
        }
        _ => Object::Live.into(),
    })
}

pub(super) fn new_temporary_file(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    machine.temp_directory().followed_by(&Objects::text("/tmp")).followed_by(&machine.fresh_name(call.span))
}

pub(super) fn remove_item(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (paths, is_literal, span) = machine.selection(call);
    machine.remove(&paths, is_literal, span);
    Objects::NONE
}

pub(super) fn copy_item(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (carry, access) =
        if call.name == "Copy-Item" { (Carry::Copy, Access::Read) } else { (Carry::Move, Access::Delete) };
    let (sources, destination) = (machine.selected_files(call, access), call.get("Destination").cloned());
    machine.transfer(
        carry,
        &sources,
        &destination.unwrap_or_else(|| Objects::text(".")),
        call.has("Force"),
        call.span_of("Destination"),
    );
    passed_through(call)
}

pub(super) fn rename_item(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (paths, is_literal, span) = machine.selection(call);
    machine.rename(&paths, is_literal, call.get("NewName").unwrap_or(&Objects::data()), span);
    passed_through(call)
}

fn passed_through(call: &Bound) -> Objects {
    if call.has("PassThru") { Object::Live.into() } else { Objects::NONE }
}

pub(super) fn set_item(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let path = call.paths().0.and_then(|path| path.known());
    match path.map(|path| machine.locate(&Value::Known(path))) {
        Some(Location::Drive(drive, name)) if is_among("env", &drive) && !name.contains(['*', '?', '[']) => {
            machine.export(
                name.trim_start_matches(['\\', '/']),
                call.get("Value").unwrap_or(&Objects::data()),
                call.span,
            );
            Objects::NONE
        }
        _ => set_property(machine, call),
    }
}

pub(super) fn set_property(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    for file in machine.selected_files(call, Access::Change) {
        match file.value {
            Value::Opaque { .. } => machine.cx.write(&file, Writing::Edit, Data::Opaque),
            _ => machine.cx.write(&file, Writing::Attributes, Data::Opaque),
        }
    }
    passed_through(call)
}

pub(super) fn compress(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    for source in machine.selected_files(call, Access::Read) {
        utilities::read_deep(machine.cx, &source, &Search::default());
    }
    let archive = call.get("DestinationPath").cloned().unwrap_or_else(Objects::data);
    let lacks_ending = archive.known().is_some_and(|path| !paths::split(&path).1.contains('.'));
    let archive = if lacks_ending { archive.followed_by(&Objects::text(".zip")) } else { archive };
    let writing = if call.has("Force Update") { Writing::Replace } else { Writing::Create };
    machine.save(&archive, true, writing, &Data::Opaque, call.span_of("DestinationPath"));
    passed_through(call)
}

pub(super) fn expand(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (archives, span) = (machine.selected_files(call, Access::Read), call.span_of("DestinationPath"));
    machine.read(&archives);
    for archive in archives {
        let named = || {
            archive
                .known()
                .map_or_else(Objects::data, |path| property(&Object::File(path.to_owned()).into(), "basename"))
        };
        let writing = if call.has("Force") { Writing::Replace } else { Writing::Create };
        let kind =
            EffectKind::Write(writing, Data::Foreign(format!("the archive {}", paths::split(&archive.shown()).1)));
        for directory in
            machine.files(&call.get("DestinationPath").cloned().unwrap_or_else(named), true, Access::Change, span)
        {
            let files = directory.known().map_or(directory.value.clone(), |path| Value::PathsIn(path.into()));
            machine.cx.emit(kind.clone(), machine.cx.target(&Word { value: files, span }, true), span);
        }
    }
    passed_through(call)
}
