//! Keeps real secrets out of files that git would share.

use std::path::Path;

use automode_core::{Data, secrets};
use automode_effects::disk;

use crate::objection::{Gravity, Judged};
use crate::survey::Survey;

/// Words that mark a value as made up.
const PLACEHOLDERS: &[&str] =
    &["xxxx", "0000", "1234", "abcd", "fake", "dummy", "your", "change", "placeholder", "redacted"];

impl Survey<'_> {
    pub(super) fn judge_leak(&self, data: &Data, path: &Path) -> Judged {
        if has_secret_name(path) {
            return Err(Gravity::Sensitive.because("puts a secret in a file's name"));
        }
        let found = match data {
            Data::Text(text) => self.secret_in(text, || disk::read_text(path).unwrap_or_default()),
            Data::Edits(edits) => edits.iter().find_map(|(old, new, _)| self.secret_in(new, || old.clone())),
            _ => None,
        };
        match found {
            Some(what) if self.is_in_project(path) && !self.is_ignored(path)? => {
                let file = self.workspace.show(path);
                Err(Gravity::Sensitive.because(format!("writes {what} into {file}, which git does not ignore")))
            }
            _ => Ok(()),
        }
    }

    /// Describes a real secret that `text` holds and the `old` text did not.
    pub(super) fn secret_in(&self, text: &str, old: impl Fn() -> String) -> Option<String> {
        let is_new = |value: &str| !old().contains(value);
        let shaped = secrets::find(text).into_iter().find(|secret| {
            let value = &text[secret.range.clone()];
            (secret.certain || looks_random(value)) && !is_placeholder(value) && is_new(value)
        });
        if let Some(secret) = shaped {
            return Some(format!("a secret ({})", secret.kind));
        }
        let files = disk::walk(self.workspace.project(), 10_000, |_| false).unwrap_or_default();
        files.iter().filter(|file| disk::is_dotenv(file)).find_map(|file| {
            let settings = disk::read_text(file).ok()?;
            let name = settings.lines().find_map(|line| {
                let (name, value) = line.trim().trim_start_matches("export ").split_once('=')?;
                let value = value.split(" #").next()?.trim().trim_matches(['"', '\'']);
                let in_url = secrets::find(value).first().map(|secret| &value[secret.range.clone()]);
                let secret = in_url.or(Some(value).filter(|_| secrets::is_secret_name(name.trim())))?;
                // A plain word, such as a local database's `postgres`, turns up everywhere by chance.
                let is_distinctive = secret.len() >= 10 && !secret.chars().all(|c| c.is_ascii_lowercase());
                (is_distinctive && text.contains(secret) && is_new(secret)).then_some(name.trim())
            })?;
            Some(format!("the value of {name} from {}", self.workspace.show(file)))
        })
    }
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
