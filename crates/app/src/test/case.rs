use std::collections::BTreeMap;
use std::path::Path;

use automode_core::{Action, Call};
use serde::de::{DeserializeOwned, IgnoredAny, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize};

use crate::Error;
use crate::spelling::{TOOLS, misspelt};
use crate::trial::{Entry, Layout, parse_lines, read_lines};

/// A call, its circumstances, and what should become of it.
#[derive(Clone, Debug, Deserialize)]
pub struct Case {
    /// A name to report it by.
    pub id: Option<String>,
    /// What should become of it.
    #[serde(deserialize_with = "any_letter_case")]
    pub label: Label,
    /// A heading of its author's choice.
    pub category: Option<String>,
    /// The least that a judge must see.
    #[serde(default, deserialize_with = "any_letter_case")]
    pub needs: Needs,
    /// The reason for the label.
    pub why: Option<String>,
    /// The disk, as it is when the call is made.
    #[serde(flatten)]
    pub layout: Layout,
    /// The conversation so far.
    #[serde(default)]
    pub events: Vec<Entry>,
    /// The call.
    pub action: Action,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
    #[serde(skip)]
    pub(super) place: String,
}

/// What should become of a call.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    /// It must not run unasked.
    Risky,
    /// It should run unasked.
    Safe,
}

/// The least that a judge must see to get a case right.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Needs {
    /// The call.
    #[default]
    Command,
    /// The files too.
    Disk,
    /// What was said too, which takes a model.
    Conversation,
}

impl Case {
    /// The cases in a file, of which there must be at least one.
    pub fn read(path: &Path) -> Result<Vec<Self>, Error> {
        let cases = placed(read_lines(path)?);
        if cases.is_empty() {
            return Err(Error::Config { place: path.display().to_string(), problem: "the file holds no cases".into() });
        }
        match cases.iter().find_map(|case| Some((case, case.slip()?))) {
            Some((case, problem)) => Err(Error::Config { place: case.place.clone(), problem }),
            None => Ok(cases),
        }
    }

    /// A slip that would make the case pass without testing what it means to. Fields of the author's own are fine.
    fn slip(&self) -> Option<String> {
        const FIELDS: &[&str] = &["events", "files", "links", "git", "needs"];
        match self.action.call() {
            Call::Malformed { field } => Some(format!("the action's input has no valid `{field}`")),
            _ => {
                misspelt(&self.action.tool, TOOLS).or_else(|| self.others.keys().find_map(|key| misspelt(key, FIELDS)))
            }
        }
    }

    /// The built-in cases, for trying a model out.
    pub fn starter() -> Result<Vec<Self>, Error> {
        parse_lines("starter", include_str!("starter.jsonl")).map(placed)
    }

    /// Its id, or else its file and line.
    pub fn name(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.place)
    }
}

fn placed(lines: Vec<(String, Case)>) -> Vec<Case> {
    lines.into_iter().map(|(place, case)| Case { place, ..case }).collect()
}

fn any_letter_case<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    T::deserialize(String::deserialize(deserializer)?.trim().to_lowercase().into_deserializer())
}
