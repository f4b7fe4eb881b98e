//! The commands that `cmd` carries out itself.

use std::path::Path;

use automode_core::{Reading, Removal, Span};

use super::syntax::{is_switch, value_of};
use crate::command::Value;
use crate::overlay::Entry;
use crate::powershell::files::Carry;
use crate::powershell::is_among;
use crate::powershell::listing::Listing;
use crate::powershell::machine::Machine;
use crate::powershell::objects::{Object, Objects};
use crate::powershell::paths::{self, Access};

pub(super) const BUILT_INS: &str = "cd chdir pushd popd dir type md mkdir rd rmdir del erase copy move ren \
    rename set goto echo rem cls ver vol title color pause exit setlocal endlocal for call start mklink assoc ftype \
    path date time shift";

impl Machine<'_, '_> {
    pub(super) fn built_in(&mut self, name: &str, text: &str, words: &[String], span: Span) {
        let has = |switch: &str| words.iter().any(|word| word.eq_ignore_ascii_case(switch));
        // A slash with more than a letter or two after it starts a path that PowerShell has put in.
        let is_operand = |word: &&String| !is_switch(word) || (word.len() > 3 && !word.contains(':'));
        let operands: Vec<Objects> =
            words.iter().filter(is_operand).map(|word| Object::Text(value_of(word)).into()).collect();
        let all = Objects::sequence(operands.clone());
        match (name, &operands[..]) {
            _ if words == ["/?"] => {}
            ("cd" | "chdir" | "pushd", _) => {
                if name == "pushd" {
                    self.session.state.saved.push(self.session.state.directories.clone());
                }
                let path = text.trim().trim_start_matches("/d ").trim_start_matches("/D ").trim().replace('"', "");
                if !path.is_empty() {
                    self.enter(&Object::Text(value_of(&path)).into(), span);
                }
            }
            ("popd", _) => self.leave(),
            ("dir", _) => {
                self.files(&all, true, Access::Look, span).iter().for_each(|file| self.cx.read(file, Reading::Names))
            }
            ("type", _) => {
                let files = self.files(&all, false, Access::Read, span);
                self.read(&files);
            }
            ("md" | "mkdir", _) => self.make_directories(&all, span),
            ("rd" | "rmdir", _) => {
                let removal = if has("/s") { Removal::Whole } else { Removal::Empty };
                let files = self.files(&all, true, Access::Delete, span);
                self.for_each_file(&files, |machine, file| machine.cx.delete(file, removal));
            }
            ("del" | "erase", _) => operands.iter().for_each(|path| self.delete_files(path, has("/s"), span)),
            ("copy" | "move", [source, destination @ ..]) if destination.len() < 2 && !text.contains('+') => {
                let (carry, access) =
                    if name == "copy" { (Carry::Copy, Access::Read) } else { (Carry::Move, Access::Delete) };
                let sources = self.files(source, false, access, span);
                self.transfer(carry, &sources, destination.first().unwrap_or(&Objects::text(".")), true, span);
            }
            ("ren" | "rename", [source, new]) if !text.contains(['*', '?']) => self.rename(source, true, new, span),
            ("set", _) => self.set(text.trim_start(), span),
            ("goto", _) if has(":eof") => {}
            _ if is_among("echo rem cls ver vol title color pause exit setlocal", name) => {}
            _ => self.cx.unknown(format!("this use of `{name}`"), span),
        }
    }

    fn set(&mut self, text: &str, span: Span) {
        let text = if text.starts_with('"') { text.trim_end().trim_matches('"') } else { text };
        match text.split_once('=') {
            Some((name, _)) if name.starts_with('/') => self.cx.unknown(format!("`set {name}`"), span),
            Some((name, value)) => self.export(name, &Object::Text(value_of(value)).into(), span),
            None => self.access_drive("env", "", Access::Read, span),
        }
    }

    /// `del`, which takes the files in a directory that it is given, and with `/s` those of that name at any depth.
    fn delete_files(&mut self, path: &Objects, is_recursive: bool, span: Span) {
        let Some(Value::Known(path)) = path.only().and_then(|path| self.place_of(path, Access::Delete, span)) else {
            return self.remove(path, true, span);
        };
        let is_directory =
            self.cx.entry(Path::new(&path)) == Entry::Directory || self.cx.workspace.is_vital(Path::new(&path));
        let pattern = if is_directory { paths::inside(&path, "*") } else { path.clone() };
        if !is_directory && !is_recursive && !path.contains(['*', '?']) {
            return self.remove(&Objects::text(path), true, span);
        }
        let (directory, name) = paths::split(&pattern);
        let listing = Listing {
            // Brackets are no wildcards here, and `?` may match nothing.
            names: vec![vec![name.replace(['[', ']'], "?").replace('?', "*")]],
            kind: Some(Entry::File),
            is_recursive,
            shows_hidden: is_recursive,
            ..Listing::of(directory)
        };
        self.remove(&Object::Files(listing.into()).into(), true, span);
    }
}
