use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Digest, Review, Tier, Timestamp, Verdict};

/// A verdict, as a session remembers it.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Record {
    /// When it was given.
    pub at: Timestamp,
    /// The id of the call.
    pub call: String,
    /// The call's tool.
    pub tool: String,
    /// The call's command, path or input, with secrets masked. Shortened if the call was allowed.
    pub subject: String,
    /// The call's [`fingerprint`](crate::Action::fingerprint).
    pub fingerprint: Digest,
    /// The verdict.
    pub verdict: Verdict,
    /// What decided.
    pub tier: Tier,
    /// Why.
    pub reason: String,
    /// How long the decision took.
    pub micros: u64,
    /// The model's part, if it had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
    /// The verdict that auto mode would have given, where it was only observing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed: Option<Verdict>,
    /// Whether an ask became a denial because nobody could be asked. That counts towards no limit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unasked: bool,
    /// A hash of the call's input, directory and resolved effects, for a call that the user can approve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seal: Option<Digest>,
    /// The paths, URLs and resources that were objected to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<String>,
    /// What need not be asked again once the model or the user has let this call through.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clears: Vec<Clearance>,
}

/// Something that a model or the user has accepted for the rest of the session.
#[derive(Clone, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Clearance {
    /// Running the code with this [`Hazard::digest`](crate::Hazard::digest).
    Code(Digest),
    /// Editing this file. Only the user can grant it.
    Edit(PathBuf),
}
