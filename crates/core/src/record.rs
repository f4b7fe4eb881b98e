use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Action, Decision, Digest, Review, Tier, Timestamp, Verdict, abridge, secrets};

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

impl Record {
    /// The record of a decision that was just made, with a short subject and nothing for the session to remember.
    ///
    /// It names no call, so that a call which the gate could not look at is still taken from the transcript later.
    pub fn new(action: &Action, decision: &Decision) -> Self {
        Self {
            at: Timestamp::now(),
            call: String::new(),
            tool: action.tool.clone(),
            subject: abridge(&secrets::mask(&action.subject()), 300).into_owned(),
            fingerprint: action.fingerprint(),
            verdict: decision.verdict,
            tier: decision.tier,
            reason: decision.reason(),
            micros: 0,
            review: decision.review.clone(),
            observed: None,
            unasked: false,
            seal: None,
            targets: Vec::new(),
            clears: Vec::new(),
        }
    }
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
