//! What cmdlets, .NET and `cmd` all do to files.

use automode_core::{Data, Reading, Removal, Span, Writing};

use super::is_among;
use super::machine::Machine;
use super::objects::{Object, Objects};
use super::paths::{self, Access};
use crate::command::{Command, Stream, Word};
use crate::{programs, shell};

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Carry {
    Copy,
    Move,
}

impl Machine<'_, '_> {
    /// Reads files, and returns their content.
    pub(super) fn read(&mut self, files: &[Word]) -> Objects {
        files.iter().for_each(|file| self.cx.read(file, Reading::Content));
        match files {
            [only] if let Some(place) = only.known().and_then(|path| self.cx.place(path, true)) => {
                Objects::from_stream(shell::file_stream(self.cx, place.real))
            }
            _ => Objects::data(),
        }
    }

    pub(super) fn remove(&mut self, paths: &Objects, is_literal: bool, span: Span) {
        let files = self.files(paths, is_literal, Access::Delete, span);
        // A filter may have spared any file of a listing.
        let is_sure = files.len() == 1 && paths.items.iter().all(Object::is_single);
        for file in &files {
            self.unless_sure(is_sure, |machine| machine.cx.delete(file, Removal::Whole));
        }
    }

    pub(super) fn make_directories(&mut self, paths: &Objects, span: Span) {
        let directories = self.files(paths, true, Access::Change, span);
        if paths.is_exact() {
            directories.iter().for_each(|directory| self.cx.make_directory(directory, true));
        } else {
            self.for_each_file(&directories, |machine, directory| machine.cx.make_directory(directory, true));
        }
    }

    /// Copies or moves each source, which gets its new name as it would from `cp` or `mv`.
    pub(super) fn transfer(
        &mut self,
        carry: Carry,
        sources: &[Word],
        destination: &Objects,
        overwrites: bool,
        span: Span,
    ) {
        let (name, option) = match carry {
            Carry::Copy => ("cp", "-r"),
            Carry::Move => ("mv", if overwrites { "-f" } else { "-n" }),
        };
        let is_directory = destination.known().is_some_and(|path| path.ends_with(['/', '\\']));
        let mut destinations = self.files(destination, true, Access::Change, span);
        if destination.items.iter().any(|item| item.to_text().known() == Some("")) {
            destinations.push(self.file(".", span));
        }
        self.for_each_file(&destinations, |machine, destination| {
            let destination = destination
                .known()
                .filter(|_| is_directory)
                .map_or(destination.clone(), |path| Word::literal(paths::inside(path, ""), span));
            machine.for_each_file(sources, |machine, source| {
                let args =
                    [Word::literal(option, span), Word::literal("--", span), source.clone(), destination.clone()];
                programs::run(machine.cx, Command { name, args: &args, stdin: &Stream::Terminal, span });
            });
        });
    }

    pub(super) fn rename(&mut self, paths: &Objects, is_literal: bool, name: &Objects, span: Span) {
        let sources = self.files(paths, is_literal, Access::Delete, span);
        self.for_each_file(&sources, |machine, source| {
            let path = match (source.known().map(paths::split), name.known()) {
                (Some((_, old)), Some(new)) if old == new => return,
                (Some((directory, _)), new) => Objects::text(paths::inside(directory, ""))
                    .followed_by(&new.map_or_else(|| name.clone(), |new| Objects::text(paths::split(&new).1))),
                _ => Objects::data(),
            };
            machine.transfer(Carry::Move, std::slice::from_ref(source), &path, false, span);
        });
    }

    pub(super) fn data(&self, content: &Objects) -> Data {
        shell::data(self.cx, &content.to_stream())
    }

    /// Writes to each file that a value names.
    pub(super) fn save(&mut self, target: &Objects, is_literal: bool, writing: Writing, data: &Data, span: Span) {
        if !target.known().is_some_and(|name| is_among("nul nul: con", &name)) {
            let files = self.files(target, is_literal, Access::Change, span);
            self.for_each_file(&files, |machine, file| {
                // A file that is written over itself may be emptied before it is read.
                let target = machine.cx.target(file, true);
                let is_own = matches!((data, target.place()), (Data::Copy(from), Some(to)) if from.real == to.real);
                machine.cx.write(file, writing, if is_own { Data::Opaque } else { data.clone() });
            });
        }
    }

    /// Acts on each file. Where there are several, it is not sure that the command reaches any one of them.
    pub(super) fn for_each_file(&mut self, files: &[Word], mut act: impl FnMut(&mut Self, &Word)) {
        for file in files {
            self.unless_sure(files.len() == 1, |machine| act(machine, file));
        }
    }

    /// Analyses a change to files, on which later parts can count only if it `is_sure`.
    fn unless_sure(&mut self, is_sure: bool, act: impl FnOnce(&mut Self)) {
        let history = (!is_sure).then(|| self.cx.overlay.history.clone());
        act(self);
        if let Some(history) = history {
            self.cx.overlay.history = history;
        }
    }
}
