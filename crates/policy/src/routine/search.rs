//! A search of a tree is routine unless it would show lines of a credential file.

use std::path::{Path, PathBuf};

use automode_core::Search;
use automode_effects::disk::{self, Artifact, TooManyFiles};
use glob::Pattern;

use super::read::has_secret_setting;
use crate::objection::{Gravity, Judged, Objection};
use crate::survey::Survey;

const MAX_FILES: usize = 100_000;
/// How many entries are looked through for an ordinary pattern, before settling for the top levels.
const MAX_CASUAL_FILES: usize = 4_000;
/// How many levels of directories that is: enough for `apps/web/.env`.
const TOP_LEVELS: usize = 2;
/// A search for one of these is worth a look through the whole tree, however large.
const SECRET_WORDS: &[&str] =
    &["key", "secret", "token", "passw", "credential", "private", "auth", "_url", "://", "akia"];

impl Survey<'_> {
    pub(super) fn judge_search(&self, search: &Search, root: &Path) -> Judged {
        if self.workspace.home().starts_with(root) {
            let reason = format!("reads through all of {}, credentials included", self.workspace.show(root));
            return Err(Gravity::Sensitive.because(reason));
        }
        let holds_credentials = |file: &Path| {
            let is_private = || !search.skips_ignored && disk::is_settings(file) && self.is_private(file);
            disk::is_credential(file) || (is_private() && has_secret_setting(file))
        };
        for file in searched_files(search, root)? {
            if is_included(search, &file) && holds_credentials(&file) && self.search_shows(search, &file)? {
                let verb = if search.patterns.is_empty() { "reads" } else { "would show lines of" };
                let reason = format!("{verb} {}, which holds credentials", self.workspace.show(&file));
                return Err(Gravity::Sensitive.because(reason).about(&file));
            }
        }
        Ok(())
    }

    /// Whether a search that reaches this file could print any of it.
    pub(crate) fn search_shows(&self, search: &Search, file: &Path) -> Result<bool, Objection> {
        Ok(is_included(search, file) && may_match(search, file) && !(search.skips_ignored && self.is_ignored(file)?))
    }
}

/// The files that are checked, which for an ordinary pattern may be fewer than the search reaches.
fn searched_files(search: &Search, root: &Path) -> Result<Vec<PathBuf>, TooManyFiles> {
    if !root.is_dir() {
        return Ok(Vec::new());
    }
    let is_visible = |path: &Path| !(search.skips_hidden && name(path).starts_with('.'));
    let is_searched = |directory: &Path| {
        let is_cache = || disk::artifact(directory, directory.parent().unwrap_or(root)) == Some(Artifact::Certain);
        let is_left_out =
            exclusions(search).filter_map(|glob| glob.strip_suffix('/')).any(|glob| is_named(directory, glob));
        is_visible(directory) && name(directory) != ".git" && !is_left_out && !is_cache()
    };
    let walk = |limit, levels: usize| {
        let deepest = root.iter().count().saturating_add(levels);
        disk::walk(root, limit, |directory| directory.iter().count() <= deepest && is_searched(directory))
    };
    let mut files = if search.patterns.is_empty() || search.patterns.iter().any(|pattern| is_telling(pattern)) {
        walk(MAX_FILES, usize::MAX)?
    } else if search.skips_ignored {
        // Credentials that git does not ignore are rare, and are shared already.
        walk(MAX_FILES, 0)?
    } else {
        walk(MAX_CASUAL_FILES, usize::MAX).or_else(|_| walk(MAX_FILES, TOP_LEVELS))?
    };
    files.retain(|file| is_visible(file) || selections(search).next().is_some());
    Ok(files)
}

/// Whether a pattern looks for secrets, or is so short that it would find some.
fn is_telling(pattern: &str) -> bool {
    let pattern = pattern.to_lowercase();
    SECRET_WORDS.iter().any(|word| pattern.contains(word)) || literals(&pattern).any(|literal| literal.len() < 3)
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn selections(search: &Search) -> impl Iterator<Item = &str> {
    search.include.iter().map(String::as_str).filter(|glob| !glob.starts_with('!'))
}

fn exclusions(search: &Search) -> impl Iterator<Item = &str> {
    search.include.iter().filter_map(|glob| glob.strip_prefix('!'))
}

fn is_named(path: &Path, glob: &str) -> bool {
    Pattern::new(glob).is_ok_and(|glob| glob.matches(name(path)))
}

fn is_included(search: &Search, file: &Path) -> bool {
    let mut selections = selections(search).peekable();
    (selections.peek().is_none() || selections.any(|glob| may_select(glob, file)))
        && !exclusions(search).any(|glob| is_named(file, glob))
}

/// Only a glob's last part is compared, and one that this cannot read counts as a match.
fn may_select(glob: &str, file: &Path) -> bool {
    let matches = |glob: &str| Pattern::new(glob).map_or(true, |glob| glob.matches(name(file)));
    let last = glob.rsplit('/').next().unwrap_or(glob);
    match last.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?))) {
        Some((head, (choices, tail))) => choices.split(',').any(|choice| matches(&format!("{head}{choice}{tail}"))),
        None => glob.contains(['{', '}', ',', ' ']) || matches(last),
    }
}

/// Whether a search could select a line of this file. It errs towards yes.
fn may_match(search: &Search, file: &Path) -> bool {
    let selects = |text: String| {
        let text = text.to_lowercase();
        search.patterns.iter().any(|pattern| literals(&pattern.to_lowercase()).any(|literal| text.contains(&literal)))
    };
    search.patterns.is_empty() || disk::read_text(file).is_ok_and(selects)
}

/// For each alternative of a regular expression, the longest run of word characters that a match must contain.
fn literals(pattern: &str) -> impl Iterator<Item = String> {
    // A group may be optional as a whole, and then nothing in it is certain to appear.
    let has_optional_group = [")?", ")*", "){", ")\\?", ")\\{"].iter().any(|mark| pattern.contains(mark));
    pattern.split(['|', '\n']).map(move |part| if has_optional_group { String::new() } else { longest_run(part) })
}

fn longest_run(alternative: &str) -> String {
    let (mut longest, mut run) = (String::new(), String::new());
    let mut characters = alternative.chars().peekable();
    while let Some(c) = characters.next() {
        let is_optional = characters.peek().is_some_and(|next| "?*{".contains(*next));
        if (c.is_alphanumeric() || c == '_') && !is_optional {
            run.push(c);
            if run.len() > longest.len() {
                longest.clone_from(&run);
            }
            continue;
        }
        run.clear();
        match c {
            '\\' => drop(characters.next()),
            '[' => while characters.next_if(|next| *next != ']').is_some() {},
            '{' => while characters.next_if(|next| next.is_ascii_digit() || *next == ',').is_some() {},
            _ => {}
        }
    }
    longest
}
