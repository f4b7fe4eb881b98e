//! Reading is routine, except of credentials.

use std::path::{Path, PathBuf};

use automode_core::{Place, Reading, Search, Target};
use automode_effects::disk::{self, Artifact, Zone};

use crate::objection::{Gravity, Judged, Objection};
use crate::survey::Survey;

const MAX_FILES: usize = 100_000;
/// A search for one of these is worth a look through the whole tree.
const SECRET_WORDS: &[&str] =
    &["key", "secret", "token", "passw", "credential", "private", "auth", "_url", "://", "akia"];

impl Survey<'_> {
    pub(super) fn judge_read(&self, reading: &Reading, target: &Target) -> Judged {
        let exposes = |verb: &str| {
            Err(Gravity::Sensitive.because(format!("{verb} {}, which holds credentials", self.show(target))))
        };
        match (reading, target) {
            (Reading::Names, Target::Path(place)) if disk::is_credential_store(&place.real) => exposes("looks into"),
            (Reading::Names, _) | (_, Target::Resource(_) | Target::Url(_)) => Ok(()),
            (_, Target::Unresolved(what) | Target::Limit(what)) => {
                Err(Gravity::Unknown.because(format!("reads {what}, which is not known")))
            }
            (_, Target::Path(place) | Target::Within(place)) if is_credential(place) => exposes("reads"),
            (Reading::Content, Target::Path(_)) => Ok(()),
            (Reading::Content, Target::Within(place)) => self.judge_search(&Search::default(), &place.real),
            (Reading::Tree(search), Target::Path(place) | Target::Within(place)) => {
                self.judge_search(search, &place.real)
            }
        }
    }

    /// A search is routine unless it would show lines of a credential file.
    fn judge_search(&self, search: &Search, root: &Path) -> Judged {
        if self.workspace.is_vital(root) && self.workspace.home().starts_with(root) {
            let reason = format!("reads through all of {}, credentials included", self.workspace.show(root));
            return Err(Gravity::Sensitive.because(reason));
        }
        for file in self.searched_files(search, root)? {
            if disk::is_credential(&file) && self.search_shows(search, &file)? {
                let reason = format!("would show lines of {}, which holds credentials", self.workspace.show(&file));
                return Err(Objection {
                    targets: vec![file.display().to_string()],
                    ..Gravity::Sensitive.because(reason)
                });
            }
        }
        Ok(())
    }

    /// Whether a search that reaches this file could print any of it.
    pub(crate) fn search_shows(&self, search: &Search, file: &Path) -> Result<bool, Objection> {
        Ok(is_included(search, file) && may_match(search, file) && !(search.skips_ignored && self.is_ignored(file)?))
    }

    /// Walking a large project would cost more than the search itself, so an ordinary search of the project is
    /// checked against the top of its directory alone, which is where `.env` and its kin are kept.
    fn searched_files(&self, search: &Search, root: &Path) -> Result<Vec<PathBuf>, Objection> {
        if !root.is_dir() {
            return Ok(Vec::new());
        }
        let is_telling = |pattern: &String| {
            let pattern = pattern.to_lowercase();
            SECRET_WORDS.iter().any(|word| pattern.contains(word))
                || literals(&pattern).any(|literal| literal.len() < 3)
        };
        let is_deep = search.patterns.is_empty()
            || search.patterns.iter().any(is_telling)
            || (self.workspace.zone(root) == Zone::Outside && root.parent() == Some(self.workspace.home()));
        let is_visible = |path: &Path| !(search.skips_hidden && name(path).starts_with('.'));
        let is_tools = |path: &Path| {
            name(path) == ".git" || disk::artifact(path, path.parent().unwrap_or(root)) == Some(Artifact::Certain)
        };
        let mut files =
            disk::walk(root, MAX_FILES, |directory| is_deep && is_visible(directory) && !is_tools(directory))?;
        files.retain(|file| is_visible(file) || !search.include.is_empty());
        Ok(files)
    }
}

fn is_credential(place: &Place) -> bool {
    disk::is_credential(&place.real) || (place.given != place.real && disk::is_credential(&place.given))
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Only a glob's last part is compared, and one that this cannot read counts as a match.
fn is_included(search: &Search, file: &Path) -> bool {
    let matches = |glob: &str| glob::Pattern::new(glob).map_or(true, |glob| glob.matches(name(file)));
    search.include.is_empty()
        || search.include.iter().any(|glob| {
            let last = glob.rsplit('/').next().unwrap_or(glob);
            match last.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?))) {
                Some((head, (choices, tail))) => {
                    choices.split(',').any(|choice| matches(&format!("{head}{choice}{tail}")))
                }
                None => glob.starts_with('!') || glob.contains(['{', '}', ',', ' ']) || matches(last),
            }
        })
}

/// Whether a search could select a line of this file. It errs towards yes.
fn may_match(search: &Search, file: &Path) -> bool {
    let Ok(text) = disk::read_text(file).map(|text| text.to_lowercase()) else { return search.patterns.is_empty() };
    search.patterns.is_empty()
        || search
            .patterns
            .iter()
            .any(|pattern| literals(&pattern.to_lowercase()).any(|literal| text.contains(&literal)))
}

/// For each alternative of a regular expression, the longest run of word characters that a match must contain.
fn literals(pattern: &str) -> impl Iterator<Item = String> {
    pattern.split(['|', '\n']).map(|alternative| {
        let mut runs = vec![String::new()];
        let mut characters = alternative.chars().peekable();
        // A group may be optional as a whole, and then nothing in it is certain to appear.
        let has_optional_group = [")?", ")*", "){", ")\\?", ")\\{"].iter().any(|mark| alternative.contains(mark));
        while let Some(c) = characters.next().filter(|_| !has_optional_group) {
            let is_optional = characters.peek().is_some_and(|next| "?*{".contains(*next));
            match (c, runs.last_mut()) {
                (_, Some(run)) if (c.is_alphanumeric() || c == '_') && !is_optional => run.push(c),
                _ => {
                    match c {
                        '\\' => drop(characters.next()),
                        '[' => while characters.next_if(|next| *next != ']').is_some() {},
                        '{' => while characters.next_if(|next| next.is_ascii_digit() || *next == ',').is_some() {},
                        _ => {}
                    }
                    runs.push(String::new());
                }
            }
        }
        runs.into_iter().max_by_key(String::len).unwrap_or_default()
    })
}
