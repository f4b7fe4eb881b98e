//! One source of settings.

use std::fmt;
use std::path::{Path, PathBuf};

use automode_core::{Digest, secrets};
use automode_effects::disk::{self, Unreadable};
use serde::Serialize;
use toml::{Table, Value};

use super::{CONFIG_VERSION, Values};
use crate::{Error, Locations};

const MAX_TIMEOUT_SECONDS: u32 = 45;
const VARIABLES: &[(&str, &str)] = &[
    ("AUTOMODE_PROVIDER", "provider"),
    ("AUTOMODE_BASE_URL", "base_url"),
    ("AUTOMODE_MODEL", "model"),
    ("AUTOMODE_API_KEY", "api_key"),
    ("AUTOMODE_CLASSIFIER", "mode"),
];

/// Where a setting comes from, from the weakest to the strongest.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case", tag = "kind", content = "name")]
pub enum Source {
    /// Built in.
    Default,
    /// The user's config file.
    User(PathBuf),
    /// The project's config file.
    Project(PathBuf),
    /// An environment variable.
    Variable(&'static str),
    /// The machine's config file.
    Managed(PathBuf),
}

#[derive(Clone)]
pub(crate) struct Layer {
    pub(crate) source: Source,
    /// Just the keys that the source sets.
    pub(crate) table: Table,
    /// Those keys over the defaults.
    pub(crate) values: Values,
    pub(crate) digest: Digest,
}

impl Layer {
    /// `None` if there is no such file.
    pub(crate) fn read(path: &Path, source: fn(PathBuf) -> Source) -> Result<Option<Self>, Error> {
        let text = match disk::read_text(path) {
            Ok(text) => text,
            Err(Unreadable::Missing) => return Ok(None),
            Err(problem) => {
                return Err(Error::Config {
                    place: path.display().to_string(),
                    problem: format!("the file {problem}"),
                });
            }
        };
        let at = |offset: Option<usize>, problem: &str| {
            let line =
                offset.and_then(|offset| text.get(..offset)).map(|head| format!(":{}", head.split('\n').count()));
            let place = format!("{}{}", path.display(), line.unwrap_or_default());
            Error::Config { place, problem: secrets::mask(problem.trim()).into_owned() }
        };
        // toml's own message quotes the line, which may hold the key.
        let invalid = |error: toml::de::Error| at(error.span().map(|span| span.start), &without_value(error.message()));
        let table: Table = toml::from_str(&text).map_err(invalid)?;
        if table.get("version").and_then(Value::as_integer).is_some_and(|version| version > CONFIG_VERSION.into()) {
            return Err(at(text.find("version"), "this version of the format needs a newer automode"));
        }
        if table.get("enabled").is_some_and(Value::is_bool) {
            return Err(at(text.find("enabled"), "`enabled` is \"enabled\" or \"disabled\""));
        }
        let values: Values = toml::from_str(&text).map_err(invalid)?;
        if values.classifier.timeout_seconds.get() > MAX_TIMEOUT_SECONDS {
            let problem = format!(
                "`timeout_seconds` can be at most {MAX_TIMEOUT_SECONDS}, so that the hook answers before its host gives up"
            );
            return Err(at(text.find("timeout_seconds"), &problem));
        }
        let digest = Digest::of(text.replace("\r\n", "\n"));
        Ok(Some(Self { source: source(path.to_owned()), table, values, digest }))
    }

    /// One layer for each variable that is set.
    pub(crate) fn of_variables(locations: &Locations) -> impl Iterator<Item = Result<Self, Error>> {
        VARIABLES.iter().filter_map(|(variable, key)| {
            let value = locations.variable(variable)?.trim();
            let value = if matches!(*key, "provider" | "mode") { value.to_lowercase() } else { value.to_owned() };
            let section = Table::from_iter([((*key).to_owned(), value.into())]);
            let table = Table::from_iter([("classifier".to_owned(), section.into())]);
            let invalid = |error: toml::de::Error| Error::Config {
                place: (*variable).to_owned(),
                problem: error.message().to_owned(),
            };
            let values = table.clone().try_into().map_err(invalid);
            Some(values.map(|values| Self {
                source: Source::Variable(variable),
                table,
                values,
                digest: Digest::of(""),
            }))
        })
    }

    pub(crate) fn sets(&self, section: &str, key: &str) -> bool {
        self.table.get(section).is_some_and(|section| section.get(key).is_some())
    }

    /// Removes the keys that `keep` rejects, and returns their names.
    pub(crate) fn retain(&mut self, keep: impl Fn(&str, &Value) -> bool) -> Result<Vec<String>, Error> {
        let mut dropped = Vec::new();
        let mut keep = |name: String, value: &Value| {
            keep(&name, value) || {
                dropped.push(name);
                false
            }
        };
        self.table.retain(|section, value| match value {
            Value::Table(keys) if section != "programs" => {
                keys.retain(|key, value| keep(format!("{section}.{key}"), value));
                true
            }
            _ => keep(section.to_owned(), value),
        });
        if !dropped.is_empty() {
            self.values = super::typed(self.table.clone())?;
        }
        Ok(dropped)
    }
}

/// Leaves out the text that serde quotes when a setting has the wrong type.
fn without_value(message: &str) -> String {
    match message.strip_prefix("invalid type: string ").and_then(|rest| rest.rsplit_once(", expected ")) {
        Some((_, expected)) => format!("invalid type: string, expected {expected}"),
        None => message.to_owned(),
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str("default"),
            Self::Variable(name) => f.write_str(name),
            Self::User(path) | Self::Project(path) | Self::Managed(path) => path.display().fmt(f),
        }
    }
}
