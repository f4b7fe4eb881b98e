//! Writes to a `.env`: the few that are routine, and what to say of the others.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use automode_core::{Data, Place, Writing};
use automode_effects::disk;

use super::write::distinct_lines;
use crate::survey::Survey;

impl Survey<'_> {
    /// `cp .env.example .env`, where there is no `.env` yet or the copy would leave it as it is.
    pub(super) fn is_dotenv_setup(&self, writing: Writing, source: &Place, destination: &Place) -> bool {
        disk::is_dotenv(&destination.real)
            && self.is_in_project(&destination.real)
            && (writing == Writing::Create || destination.real.symlink_metadata().is_err())
            && source.real.parent() == destination.real.parent()
            && source.real.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".env."))
    }

    /// Whether `text` only drops repeated and blank lines from a `.env` that gives no setting two values.
    pub(super) fn is_dotenv_tidying(&self, path: &Path, text: &str) -> bool {
        let is_tidied = |old: String| {
            let (lines, mut names) = (distinct_lines(text), HashSet::new());
            lines == distinct_lines(&old)
                && lines.iter().copied().filter_map(setting).all(|(name, _)| names.insert(name))
        };
        disk::is_dotenv(path) && self.is_in_project(path) && disk::read_text(path).is_ok_and(is_tidied)
    }

    /// Says which settings a write to a `.env` drops or changes. It gives their names, and never a value.
    pub(super) fn dotenv_change(&self, path: &Path, writing: Writing, data: &Data) -> Option<String> {
        const NAMED: usize = 8;
        let new = disk::is_dotenv(path).then(|| self.text_after(path, writing, data))??;
        if path.symlink_metadata().is_err() {
            return Some("the file is new".to_owned());
        }
        let old = disk::read_text(path).ok()?;
        let (old, new): (BTreeMap<_, _>, BTreeMap<_, _>) =
            (old.lines().filter_map(setting).collect(), new.lines().filter_map(setting).collect());
        let altered = old.iter().filter(|(name, value)| new.get(*name) != Some(value)).map(|(name, _)| *name);
        let (changed, dropped): (Vec<_>, Vec<_>) = altered.partition(|name| new.contains_key(name));
        let phrase = |(verb, names): (&str, Vec<&str>)| {
            let more = if names.len() > NAMED { format!(" and {} more", names.len() - NAMED) } else { String::new() };
            (!names.is_empty()).then(|| format!("{verb} {}{more}", names[..names.len().min(NAMED)].join(", ")))
        };
        let phrases: Vec<_> = [("drops", dropped), ("changes", changed)].into_iter().filter_map(phrase).collect();
        Some(if phrases.is_empty() { "keeps every setting".to_owned() } else { phrases.join("; ") })
    }
}

/// The name and the value on a line of a `.env`. The padded end of a key in base64 is no setting.
pub(super) fn setting(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().trim_start_matches("export ").split_once('=')?;
    let (name, value) = (name.trim(), value.split(" #").next()?.trim().trim_matches(['"', '\'']));
    let is_padding = value.trim_matches('=').is_empty() && name != name.to_uppercase();
    (!is_padding && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c))).then_some((name, value))
}
