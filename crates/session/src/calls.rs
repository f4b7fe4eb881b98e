//! The latest calls, kept until it is clear how they ended.

use automode_core::{Clearance, Digest, Record, Tier, Verdict};
use serde::{Deserialize, Serialize};

/// A call that the gate has ruled on.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct RecentCall {
    /// The call's id.
    pub id: String,
    /// The call's fingerprint.
    pub fingerprint: Digest,
    /// The gate's ruling, until the call has ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ruling: Option<Ruling>,
}

/// What the gate said about a call that has not ended yet.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Ruling {
    /// The verdict.
    pub verdict: Verdict,
    /// What decided.
    pub tier: Tier,
    /// Why. Empty for an allow.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) targets: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) clears: Vec<Clearance>,
}

impl From<&Record> for RecentCall {
    fn from(record: &Record) -> Self {
        let ruling = Ruling {
            verdict: record.verdict,
            tier: record.tier,
            reason: if record.verdict == Verdict::Allow { String::new() } else { record.reason.clone() },
            targets: record.targets.clone(),
            clears: record.clears.clone(),
        };
        Self { id: record.call.clone(), fingerprint: record.fingerprint.clone(), ruling: Some(ruling) }
    }
}
