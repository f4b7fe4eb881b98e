use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Digest, Timestamp};

/// What one call writes to one path.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Written {
    /// The id of the call, while it has yet to end.
    pub call: String,
    /// The real path.
    pub path: PathBuf,
    /// When the call began or, once that is known, ended.
    pub at: Timestamp,
    /// What the path held.
    pub before: Before,
    /// The [`Digest::ignoring_layout`] of the content afterwards, where it is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Digest>,
    /// What the written code does beyond routine.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hazards: Vec<Hazard>,
}

/// What a path held before a write.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Before {
    /// Nothing: all of the content is the agent's.
    Nothing,
    /// What the agent last left there, with its exact hash if it is text.
    Own(Option<Digest>),
    /// Somebody else's content, with this exact hash.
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
    /// Whether it only says which packages to fetch, or from where.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_about_packages: bool,
}
