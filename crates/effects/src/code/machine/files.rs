//! Reading, writing and deleting files.

use std::path::PathBuf;

use automode_core::{Data, EffectKind, Reading, Removal, Search, Span, Target, Transfer, Writing, is_listed};

use super::Machine;
use super::calls::Call;
use super::paths::entry;
use super::value::{ANY, Builtin, ENTRY, HOLES, Origin, Value, shown};
use crate::code::Language;
use crate::code::library::{FileApi, PathApi};
use crate::overlay::Entry;

const PATH_KEYWORDS: &str = "file path filename name src top pathname filepath_or_buffer source";

/// A file that is open for writing. Its effect is reported at once, and told what is written when that is seen.
pub(super) struct Output {
    /// The index of the effect.
    effect: usize,
    path: Option<PathBuf>,
    stretch: usize,
    is_written: bool,
    /// It takes the paths of files to pack, and not their content.
    is_archive: bool,
}

impl Machine<'_, '_> {
    pub(super) fn use_file(&mut self, api: FileApi, builtin: &Builtin, call: &Call) -> Value {
        let span = call.span;
        if call.keyword("dir_fd src_dir_fd dst_dir_fd root_dir opener").is_some() {
            return self.give_up(&format!("the directory that `{}` starts from", builtin.name), call);
        }
        let path = match api {
            FileApi::ReadNamed | FileApi::Export => call.arg(1, "path_or_buf path buf fname filenames excel_writer"),
            FileApi::Log => call.keyword("filename").unwrap_or(&call.rest).clone(),
            _ => call.arg(0, PATH_KEYWORDS),
        };
        let is_optional = matches!(api, FileApi::Export | FileApi::Log | FileApi::List | FileApi::Entries);
        let path = match path {
            Value::Unset if matches!(api, FileApi::List | FileApi::Entries) => Value::literal("."),
            Value::Unset if is_optional => return self.lose_arguments(call),
            path => path,
        };
        self.touch(call);
        self.each(&path, span, |this, path| this.use_path(api, builtin, path, call))
    }

    fn use_path(&mut self, api: FileApi, builtin: &Builtin, path: &Value, call: &Call) -> Value {
        let span = call.span;
        match api {
            _ if path.known() == Some("") => self.touch(call),
            // Libraries for tables take a URL or a bucket wherever they take a path.
            FileApi::Read | FileApi::Export if let Some(url) = url(path) => {
                let is_get = api == FileApi::Read && path.known().is_some();
                self.emit(EffectKind::Network(if is_get { Transfer::Get } else { Transfer::Send }), url, span);
            }
            // These are the standard streams.
            FileApi::Open | FileApi::Read | FileApi::Write | FileApi::Append
                if matches!(path, Value::Number(Some(0..=2))) =>
            {
                call.values().for_each(|value| self.show(value, span));
            }
            FileApi::Open => return self.open(path, builtin.name.starts_with("zipfile"), call),
            FileApi::Read | FileApi::ReadNamed => return self.read(path, span),
            FileApi::Look => self.look(path, span),
            FileApi::Exists => {
                self.look(path, span);
                return path.text().map_or(Value::Number(None), |path| Value::Exists(path.into(), true));
            }
            FileApi::List | FileApi::Entries | FileApi::Glob | FileApi::Walk => {
                return self.enumerate(api, builtin, path, call);
            }
            FileApi::Write => {
                let content = call.arg(1, "data");
                self.show(&content, span);
                let flag = self.option(call, if builtin.name.ends_with("Stream") { "flags" } else { "flag" });
                let writing = match flag.known() {
                    Some(flag) if flag.starts_with('a') => Writing::Append,
                    Some("wx") => Writing::Create,
                    _ => Writing::Replace,
                };
                let (writing, data) = self.written(writing, self.written_path(path), &content, true);
                self.write(path, writing, data, span);
            }
            FileApi::Append => {
                self.show(&call.arg(1, ""), span);
                let (writing, data) = self.written(Writing::Append, None, &call.arg(1, ""), true);
                self.write(path, writing, data, span);
            }
            FileApi::Export | FileApi::Log => self.write(path, Writing::Replace, Data::Opaque, span),
            FileApi::Create => self.write(path, Writing::Create, Data::Opaque, span),
            FileApi::Attributes => self.write(path, Writing::Attributes, Data::Opaque, span),
            FileApi::Remove | FileApi::RemoveEmpty | FileApi::RemoveTree => {
                let has_unknown_options =
                    matches!(call.arg(1, ""), Value::Data(_)) && self.language == Language::JavaScript;
                let is_tree = api == FileApi::RemoveTree || self.is_on(call, "recursive") || has_unknown_options;
                let removal = if api == FileApi::RemoveEmpty && !is_tree { Removal::Empty } else { Removal::Whole };
                match self.target(path, false) {
                    // Deleting one file that the caller names is everyday code.
                    Target::Unresolved(_) if self.stance.is_lenient() && (!is_tree || *path == Value::Null) => {}
                    target => self.emit(EffectKind::Delete(removal), target, span),
                }
            }
            FileApi::Copy | FileApi::CopyInto | FileApi::Move | FileApi::MoveInto | FileApi::Link => {
                self.each(&call.arg(1, "dst target"), span, |this, destination| {
                    this.transfer(api, path, destination, span);
                    Value::Null
                });
            }
            FileApi::ChangeDirectory => {
                self.memory.moves += 1;
                let directory = self.cx.place(&path.spelling(), true).filter(|_| !path.spelling().contains(HOLES));
                self.cx.scope.set_cwd(directory.map(|place| place.real));
            }
        }
        ANY
    }

    fn look(&mut self, path: &Value, span: Span) {
        if !self.stance.is_lenient() {
            self.emit(EffectKind::Read(Reading::Names), self.target(path, true), span);
        }
    }

    pub(super) fn read(&mut self, path: &Value, span: Span) -> Value {
        let target = self.target(path, true);
        let (reading, file) = match &target {
            Target::Path(place) => (Reading::Content, Some(place.real.clone())),
            Target::Within(_) => {
                let name = path.text().and_then(|path| path.rsplit('/').next()).unwrap_or_default().replace(HOLES, "*");
                let include = if name.trim_matches('*').is_empty() { Vec::new() } else { vec![name] };
                (Reading::Tree(Search { include, ..Search::default() }), None)
            }
            _ => (Reading::Content, None),
        };
        self.emit(EffectKind::Read(reading), target, span);
        // A file that is already open for writing has lost its content.
        let file = file
            .filter(|file| !self.outputs.iter().any(|output| !output.is_written && output.path.as_ref() == Some(file)));
        let file = file.or_else(|| Self::pattern(path));
        file.map_or(ANY, |file| Value::Data(Origin::File(file.into(), Some([].into()))))
    }

    /// Reports the reading of a file, or of all the files in a directory.
    fn read_whole(&mut self, target: Target, span: Span) {
        let is_file = matches!(&target, Target::Path(place) if self.cx.entry(&place.real) != Entry::Directory);
        self.emit(
            EffectKind::Read(if is_file { Reading::Content } else { Reading::Tree(Search::default()) }),
            target,
            span,
        );
    }

    /// What stands for the one file of a listing that a loop has in hand.
    fn pattern(path: &Value) -> Option<PathBuf> {
        path.text().filter(|path| path.contains(ENTRY)).map(PathBuf::from)
    }

    pub(super) fn write(&mut self, path: &Value, writing: Writing, data: Data, span: Span) {
        let writing = if self.is_absent(path) && writing == Writing::Replace { Writing::Create } else { writing };
        self.emit(EffectKind::Write(writing, data), self.target(path, true), span);
    }

    /// What writing `content` to the file at `path` amounts to. Its text counts only if the write `is_certain`.
    fn written(&self, writing: Writing, path: Option<PathBuf>, content: &Value, is_certain: bool) -> (Writing, Data) {
        let own = content.all().iter().find_map(|one| match one {
            Value::Data(Origin::File(from, edits)) if Some(&**from) == path.as_ref() => Some(edits),
            _ => None,
        });
        match (own, content.known()) {
            (Some(edits), _) if writing == Writing::Replace => {
                let edits = edits.as_ref().filter(|_| content.all().len() == 1);
                (Writing::Edit, edits.map_or(Data::Opaque, |edits| Data::Edits(edits.to_vec())))
            }
            (_, Some(text)) if is_certain => (writing, Data::Text(text.to_owned())),
            _ => match content {
                Value::Data(Origin::Download(url)) => (writing, Data::Foreign(url.to_string())),
                _ => (writing, Data::Opaque),
            },
        }
    }

    fn open(&mut self, path: &Value, is_archive: bool, call: &Call) -> Value {
        self.each(&call.arg(1, "mode"), call.span, |this, mode| {
            let mode = if *mode == Value::Unset { "r" } else { mode.known().unwrap_or("w+") };
            let mode = mode.split([':', '|']).next().unwrap_or(mode);
            let mut content = ANY;
            if mode.contains(['r', '+']) {
                content = this.read(path, call.span);
            }
            let writing = match mode {
                _ if mode.contains('x') => Writing::Create,
                _ if mode.contains('a') => Writing::Append,
                _ if mode.contains(['w', '+']) => Writing::Replace,
                _ => return content,
            };
            let first = this.cx.effects().len();
            this.write(path, writing, Data::Opaque, call.span);
            if this.cx.effects().len() == first {
                return ANY;
            }
            let (path, stretch) = (this.written_path(path), this.memory.stretch);
            this.outputs.push(Output { effect: first, path, stretch, is_written: false, is_archive });
            Value::Output(this.outputs.len() - 1)
        })
    }

    fn written_path(&self, path: &Value) -> Option<PathBuf> {
        self.real_path(path).or_else(|| Self::pattern(path))
    }

    pub(super) fn output_method(&mut self, id: usize, name: &str, call: &Call) -> Value {
        let content = call.arg(0, "");
        call.values().for_each(|value| self.show(value, call.span));
        match name {
            "write" | "add" if self.outputs[id].is_archive => {
                for path in call.arg(0, PATH_KEYWORDS).alternatives() {
                    self.read_whole(self.target(path, true), call.span);
                }
                self.write_output(id, &ANY, None);
            }
            "write" => self.write_output(id, &content, content.known()),
            "writelines" => {
                let line = self.any_item(&content, call.span);
                self.write_output(id, &line.derived(), None);
            }
            _ if is_listed("close flush fileno", name) => {}
            _ => self.write_output(id, &ANY, None),
        }
        ANY
    }

    /// Tells the effect of an open file about `content`, which is exactly `text` if that is given.
    pub(super) fn write_output(&mut self, id: usize, content: &Value, text: Option<&str>) {
        let Output { effect, ref path, stretch, is_written, .. } = self.outputs[id];
        let is_certain = text.is_some() && stretch == self.memory.stretch;
        let (found, data) = self.written(Writing::Replace, path.clone(), content, is_certain);
        self.outputs[id].is_written = true;
        if let Some(EffectKind::Write(writing, old)) = self.cx.effects().get_mut(effect).map(|effect| &mut effect.kind)
        {
            if *writing == Writing::Replace {
                *writing = found;
            }
            *old = if is_written && (*old != data || is_certain) { Data::Opaque } else { data };
        }
    }

    fn transfer(&mut self, api: FileApi, source: &Value, destination: &Value, span: Span) {
        let may_be_directory = matches!(api, FileApi::CopyInto | FileApi::MoveInto);
        let is_directory = |path: PathBuf| matches!(self.cx.entry(&path), Entry::Directory);
        let mut destination = destination.clone();
        if may_be_directory && self.real_path(&destination).is_some_and(is_directory) {
            let name = self.reshape(PathApi::Name, source, &Value::Unset, span);
            destination = self.join_paths(&[destination, name], false, Value::Text, span);
        }
        let is_move = matches!(api, FileApi::Move | FileApi::MoveInto);
        let from = self.target(source, !is_move);
        let place = if let Target::Path(place) = &from { Some(place.clone()) } else { None };
        let (writing, data) = match api {
            FileApi::Link => {
                // A relative link is read from the directory that it is in.
                let directory = self.reshape(PathApi::Parent, &destination, &Value::Unset, span);
                let linked = self.join_paths(&[directory, source.clone()], true, Value::Text, span);
                match self.target(&linked, true) {
                    Target::Path(place) => (Writing::Create, Some(Data::Link(place))),
                    _ => return self.unknown("a link to a path that is not known", span),
                }
            }
            _ if is_move => {
                if !(self.stance.is_lenient() && matches!(from, Target::Unresolved(_))) {
                    let removal = if place.is_some() { Removal::Moved } else { Removal::Whole };
                    self.emit(EffectKind::Delete(removal), from, span);
                }
                (Writing::Replace, place.map(Data::Moved))
            }
            _ => {
                self.read_whole(from, span);
                (Writing::Replace, place.map(Data::Copy))
            }
        };
        self.write(&destination, writing, data.unwrap_or_default(), span);
    }

    fn enumerate(&mut self, api: FileApi, builtin: &Builtin, path: &Value, call: &Call) -> Value {
        let span = call.span;
        let item = match api {
            FileApi::List => entry(),
            FileApi::Glob if self.option(call, "cwd") != Value::Unset => ANY,
            FileApi::Glob => Value::Text(matched(&path.spelling()).into()),
            FileApi::Entries => {
                let pattern = call.args.get(1).or(call.keyword("pattern")).map_or(entry().spelling(), Value::spelling);
                let depth = if builtin.name == "rglob" { "**/" } else { "" };
                let below = Value::Text(matched(&format!("{depth}{pattern}")).into());
                self.join_paths(&[path.clone(), below], false, Value::Path, span)
            }
            _ => {
                let make = if builtin.receiver.is_some() { Value::Path } else { Value::Text };
                let directory = self.join_paths(&[path.clone(), entry()], false, make, span);
                let names = [(); 2].map(|()| self.list(Vec::new(), entry(), span));
                self.list([directory].into_iter().chain(names).collect(), Value::Unset, span)
            }
        };
        self.look(if api == FileApi::Glob { &item } else { path }, span);
        self.list(Vec::new(), item, span)
    }
}

fn url(path: &Value) -> Option<Target> {
    let (scheme, _) = path.text()?.split_once("://")?;
    (scheme != "file" && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        .then(|| Target::Url(shown(&path.spelling())))
}

/// The shape of the paths that a glob matches: its fixed start, a hole, and its fixed ending.
fn matched(pattern: &str) -> String {
    let (Some(first), Some(last)) = (pattern.find(['*', '?', '[', '{']), pattern.rfind(['*', '?', ']', '}'])) else {
        return pattern.to_owned();
    };
    let middle = pattern.get(first..last).unwrap_or_default();
    if middle.contains("..") || middle.contains(super::value::ANYTHING) {
        return ANY.spelling().to_string();
    }
    format!("{}{ENTRY}{}", &pattern[..first], &pattern[last.max(first) + 1..])
}
