//! Keeps real secrets out of files that git would share.

use std::path::{Path, PathBuf};

use automode_core::{Data, Writing, secrets};
use automode_effects::disk;

use super::dotenv;
use crate::objection::{Gravity, Judged};
use crate::survey::Survey;

const MAX_FILES: usize = 10_000;
/// Words that mark a value as made up.
const PLACEHOLDERS: &[&str] =
    &["xxxx", "0000", "1234", "abcd", "fake", "dummy", "your", "change", "placeholder", "redacted"];

/// What the `.env` files at the top of the project say about which values are real.
pub(super) struct KnownSecrets {
    /// Each real value, with a phrase for it.
    values: Vec<(String, String)>,
    /// The text of the templates, whose values are all made up.
    templates: String,
}

impl Survey<'_> {
    pub(super) fn judge_leak(&self, data: &Data, path: &Path) -> Judged {
        if has_secret_name(path) {
            return Err(Gravity::Sensitive.because("puts a secret in a file's name"));
        }
        let found = match data {
            _ if !self.is_in_project(path) => None,
            Data::Text(text) => self.known_secrets().find(text, || disk::read_text(path).unwrap_or_default()),
            Data::Edits(edits) => {
                let known = self.known_secrets();
                edits.iter().find_map(|(old, new, _)| known.find(new, || old.clone()))
            }
            _ => None,
        };
        match found {
            Some(what) if !self.is_ignored(path)? => {
                let file = self.workspace.show(path);
                Err(Gravity::Sensitive.because(format!("writes {what} into {file}, which git does not ignore")))
            }
            _ => Ok(()),
        }
    }

    /// Objects if new ignore rules no longer name a credential file that lies beside them.
    pub(super) fn judge_ignore_rules(&self, path: &Path, writing: Writing, data: &Data) -> Judged {
        let directory = path.parent().filter(|_| path.ends_with(".gitignore"));
        let Some((directory, new)) = directory.and_then(|it| Some((it, self.text_after(path, writing, data)?))) else {
            return Ok(());
        };
        let old = disk::read_text(path).unwrap_or_default();
        let files = disk::walk(directory, MAX_FILES, |_| false)?;
        let is_exposed = |file: &&PathBuf| ignores(&old, file) && !ignores(&new, file) && disk::is_credential(file);
        files.iter().find(is_exposed).map_or(Ok(()), |file| {
            let reason = format!("makes git stop ignoring {}, which holds credentials", self.workspace.show(file));
            Err(Gravity::Sensitive.because(reason))
        })
    }

    pub(super) fn known_secrets(&self) -> KnownSecrets {
        let mut known = KnownSecrets { values: Vec::new(), templates: String::new() };
        for file in disk::walk(self.workspace.project(), MAX_FILES, |_| false).unwrap_or_default() {
            let text = || disk::read_text(&file).unwrap_or_default();
            if disk::is_dotenv(&file) {
                let describe = |name: &str| format!("the value of {name} from {}", self.workspace.show(&file));
                let text = text();
                let settings = text.lines().filter_map(secret_setting);
                known.values.extend(settings.map(|(name, value)| (value.to_owned(), describe(name))));
            } else if disk::is_dotenv_template(&file) {
                known.templates += &text();
            }
        }
        known
    }
}

impl KnownSecrets {
    /// Describes a real secret that `text` holds and the `old` text did not.
    pub(super) fn find(&self, text: &str, old: impl Fn() -> String) -> Option<String> {
        let is_new = |value: &str| !self.templates.contains(value) && !old().contains(value);
        let shaped = secrets::find(text).into_iter().find(|secret| {
            let (value, after) = (&text[secret.range.clone()], &text[secret.range.end..]);
            let is_real = secret.certain || looks_random(value) || is_remote_password(value, after);
            is_real && !is_placeholder(value) && is_new(value)
        });
        match shaped {
            Some(secret) if secret.certain => Some(format!("a secret ({})", secret.kind)),
            Some(secret) => Some(format!("what looks like a {}", secret.kind)),
            None => {
                let copied = self.values.iter().find(|(value, _)| text.contains(value) && is_new(value));
                copied.map(|(_, phrase)| phrase.clone())
            }
        }
    }
}

/// Whether the last of these ignore `rules` that names a file in their own directory ignores it.
fn ignores(rules: &str, file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let names_it = |rule: &&str| {
        let glob = rule.trim_start_matches(['!', '/']).trim_start_matches("**/");
        glob::Pattern::new(glob).is_ok_and(|glob| glob.matches(&name))
    };
    rules.lines().map(str::trim).rfind(names_it).is_some_and(|rule| !rule.starts_with('!'))
}

/// The name and the secret value on a line of a `.env` file.
fn secret_setting(line: &str) -> Option<(&str, &str)> {
    let (name, value) = dotenv::setting(line)?;
    let in_url = secrets::find(value).first().map(|secret| &value[secret.range.clone()]);
    let secret = in_url.or(secrets::is_secret_name(name).then_some(value))?;
    // A plain word, such as a local database's `postgres`, turns up everywhere by chance.
    (secret.len() >= 10 && !secret.chars().all(|c| c.is_ascii_lowercase())).then_some((name, secret))
}

/// Whether `value` is a password that somebody chose with care, in a URL whose host comes `after` it.
fn is_remote_password(value: &str, after: &str) -> bool {
    let host = after.strip_prefix('@').and_then(|rest| rest.split(['/', ':', '"', '\'', ' ', '\n']).next());
    let kinds = [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase];
    host.is_some_and(|host| host.contains('.') && !host.starts_with("127."))
        && value.len() >= 10
        && kinds.iter().all(|is_kind| value.chars().any(|c| is_kind(&c)))
        && !["pass", "secret", "test"].iter().any(|word| value.to_lowercase().contains(word))
}

/// Such a path is also kept out of the session's records.
pub(crate) fn has_secret_name(path: &Path) -> bool {
    secrets::find(&path.to_string_lossy()).iter().any(|secret| secret.certain)
}

fn looks_random(value: &str) -> bool {
    let digits = value.chars().filter(char::is_ascii_digit).count();
    let is_one_run = value.split(['-', '_', '.', '/']).any(|run| run.len() >= 20);
    is_one_run && digits >= 4 && digits < value.len() && !value.to_lowercase().contains("test")
}

fn is_placeholder(value: &str) -> bool {
    let value = value.to_lowercase();
    // Vendors' documentation ends its sample keys so.
    PLACEHOLDERS.iter().any(|word| value.contains(word)) || value.ends_with("example") || value.ends_with("examplekey")
}
