//! What the agent has written.

use automode_core::{Before, Digest, Hazard, Timestamp, Written};
use serde::{Deserialize, Serialize};

/// How many earlier versions of a file are remembered, any of which may be the committed one.
const VERSIONS: usize = 6;

/// Whose content a written file holds.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    /// The agent made it.
    Agent,
    /// The agent changed a file that was already there.
    Shared,
    /// The agent moved somebody else's file here.
    Moved,
}

/// A file or directory that the agent has written to.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct WrittenFile {
    /// Whose content it holds.
    pub author: Author,
    /// When it was last written.
    pub at: Timestamp,
    /// The hash of what the agent left there, layout aside. `None` for a directory, or where it is not known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content: Option<Digest>,
    /// Exact hashes of versions since which only the agent has changed it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<Digest>,
    /// What its code would do beyond routine, and nobody has cleared.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hazards: Vec<Hazard>,
    /// The call that is writing content which could not be foreseen, until the result has been looked at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub awaits: Option<String>,
}

impl WrittenFile {
    pub(crate) fn after(earlier: Option<Self>, write: &Written) -> Self {
        let (author, mut versions, mut hazards) = match earlier {
            Some(earlier) => (earlier.author, earlier.versions, earlier.hazards),
            None => (Author::Shared, Vec::new(), Vec::new()),
        };
        let (author, versions) = match &write.before {
            Before::Nothing => (Author::Agent, Vec::new()),
            Before::Own(version) => {
                versions.extend(version.clone().filter(|_| author == Author::Shared));
                // The first version is the likeliest to be the committed one, so the second makes room.
                if versions.len() > VERSIONS {
                    versions.remove(1);
                }
                (author, versions)
            }
            Before::Content(version) => (Author::Shared, vec![version.clone()]),
            Before::Unknown => (Author::Shared, Vec::new()),
            Before::Moved => (Author::Moved, Vec::new()),
        };
        hazards.retain(|old| write.hazards.iter().all(|new| new.digest != old.digest));
        hazards.extend_from_slice(&write.hazards);
        let awaits = Some(write.call.clone()).filter(|call| write.after.is_none() && !call.is_empty());
        Self { author, at: write.at, content: write.after.clone(), versions, hazards, awaits }
    }
}
