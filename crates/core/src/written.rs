use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Digest, Timestamp};

/// What one call writes to one path.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Written {
    /// The id of the call.
    pub call: String,
    /// The real path.
    pub path: PathBuf,
    /// When the call began.
    pub at: Timestamp,
    /// What lay under the agent's changes.
    pub before: Before,
    /// The hash of the content afterwards, where it can be foreseen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Digest>,
    /// What the written code does beyond routine.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hazards: Vec<Hazard>,
}

/// What a path held before the agent began to change it.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Before {
    /// Nothing that is still there: all of the content is the agent's.
    Nothing,
    /// Content with this hash.
    Content(Digest),
    /// Not known.
    Unknown,
    /// Somebody else's file, which the agent moved here.
    Moved,
}

/// Code that the agent wrote or brought in, and that would reach beyond routine if it ran.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Hazard {
    /// What it would do.
    pub reason: String,
    /// The line, trimmed and with secrets masked. Empty where the whole file is meant.
    pub line: String,
    /// Identifies this content in this file.
    pub digest: Digest,
}
