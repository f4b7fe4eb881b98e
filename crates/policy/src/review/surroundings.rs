//! What a person would glance at before approving a command that the analyser does not vouch for.
//!
//! The model can open no file, so it is told where the paths on the line really lead, what the scripts there say, and
//! which cluster or account a client would use.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use automode_core::{Data, Effect, EffectKind, Place, Target, Writing, abridge, count, secrets};
use automode_effects::disk::{self, Zone};
use automode_effects::{Analysis, Invocation};

use crate::objection::Objection;
use crate::routine::distinct_lines;
use crate::survey::Survey;

const MAX_WORDS: usize = 200;
const MAX_FILES: usize = 5000;
const MAX_FACTS: usize = 8;
const NAMED_FILES: usize = 12;
const SCRIPT_LIMIT: usize = 4000;
const DROPPED_LIMIT: usize = 1000;
const SCRIPT_EXTENSIONS: &[&str] =
    &["rb", "php", "pl", "lua", "r", "jl", "exs", "groovy", "kts", "swift", "py", "js", "mjs", "cjs", "ts", "sh"];

impl Survey<'_> {
    /// Facts about the commands that are objected to.
    pub(crate) fn surroundings(&self, analysis: &Analysis, objections: &[Objection]) -> Vec<String> {
        let is_objected_to =
            |command: &&Invocation| objections.iter().any(|objection| command.effects.contains(&objection.effect));
        let commands = analysis.commands.iter().filter(is_objected_to);
        let commands = commands.filter_map(|command| Some((command.words.as_slice(), command.cwd.as_deref()?)));
        let selections = commands.clone().flat_map(|(words, cwd)| self.selections(words, cwd));
        // A word that `ssh` passes on names a file on the other machine.
        let is_remote =
            |word: &String| analysis.commands.iter().any(|inner| inner.cwd.is_none() && inner.words.contains(word));
        let words = commands.flat_map(|(words, cwd)| words.iter().map(move |word| (word, cwd))).take(MAX_WORDS);
        let named = words
            .filter(|(word, _)| !is_remote(word))
            .map(|(word, cwd)| cwd.join(word.rsplit(['=', '@']).next().unwrap_or(word)));
        let described =
            named.filter(|path| path.exists()).filter_map(|path| self.describe(&disk::locate(&path, true), analysis));

        let mut facts = Vec::new();
        let effects = objections.iter().filter_map(|objection| analysis.effects.get(objection.effect));
        for fact in selections.chain(effects.filter_map(|effect| self.dropped_lines(effect))).chain(described) {
            if !facts.contains(&fact) {
                facts.push(fact);
            }
            if facts.len() == MAX_FACTS {
                break;
            }
        }
        facts
    }

    fn describe(&self, place: &Place, analysis: &Analysis) -> Option<String> {
        let shown = self.workspace.show(&place.given);
        if !matches!(self.workspace.zone(&place.real), Zone::Project | Zone::Temp) {
            let leads_out = place.given != place.real && self.is_in_project(&place.given);
            return leads_out
                .then(|| format!("{shown} is really {}, outside the project", self.workspace.show(&place.real)));
        }
        if place.real.is_dir() {
            return self.unheld_files(&place.real).map(|files| format!("{shown} holds {files}"));
        }
        if disk::is_credential(&place.real) || disk::is_credential(&place.given) {
            return Some(format!("{shown} holds credentials"));
        }
        let text = disk::read_text(&place.real).ok()?;
        let extension = place.real.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_script = SCRIPT_EXTENSIONS.contains(&&*extension) || text.starts_with("#!");
        let is_shown_already = analysis.scripts.iter().any(|script| script.path == place.real)
            || self.facts.written(&place.real).is_some();
        if is_script && !is_shown_already {
            return Some(format!("names {shown}, which reads: {}", abridge(&text, SCRIPT_LIMIT)));
        }
        secrets::find(&text).first().map(|secret| format!("{shown} holds what looks like a {}", secret.kind))
    }

    /// The lines that a write of a whole file would drop from it.
    fn dropped_lines(&self, effect: &Effect) -> Option<String> {
        let (EffectKind::Write(Writing::Replace, Data::Text(new)), Target::Path(place)) =
            (&effect.kind, &effect.target)
        else {
            return None;
        };
        if !self.is_in_project(&place.real) || disk::is_credential(&place.real) {
            return None;
        }
        let old = disk::read_text(&place.real).ok()?;
        let kept = distinct_lines(new);
        let dropped: Vec<_> =
            old.lines().filter(|line| !line.trim().is_empty() && !kept.contains(line.trim())).collect();
        let (file, lines) = (self.workspace.show(&place.real), count(dropped.len(), "line"));
        Some(format!("the new {file} drops {lines} of the old: {}", abridge(&dropped.join("\n"), DROPPED_LIMIT)))
    }

    /// The data, credentials and uncommitted work in a directory, which a command might publish or destroy with it.
    fn unheld_files(&self, directory: &Path) -> Option<String> {
        if directory == self.workspace.project() {
            return None;
        }
        let is_searched = |inner: &Path| !inner.ends_with("node_modules") && !inner.ends_with(".git");
        // Git may hold a precious file, which is then no loss, and still must not be published.
        let precious = disk::walk(directory, MAX_FILES, is_searched).unwrap_or_default().into_iter();
        let precious = precious.filter(|file| disk::is_precious(file, directory));
        let lost = self.losses(directory, |_| true).unwrap_or_default().into_iter().map(|loss| loss.path);
        let mut seen = HashSet::new();
        let is_new_work = |file: &PathBuf| file.iter().all(|name| name != ".git") && seen.insert(file.clone());
        let files: Vec<_> = precious.chain(lost).filter(is_new_work).collect();
        let names: Vec<_> = files.iter().take(NAMED_FILES).map(|file| self.workspace.show(file)).collect();
        (!files.is_empty()).then(|| {
            format!("{} of data, credentials or uncommitted work: {}", count(files.len(), "file"), names.join(", "))
        })
    }
}
