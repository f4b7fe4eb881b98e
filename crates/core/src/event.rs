use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Action, Digest, Record, Tier, Timestamp, Verdict, Written};

/// Something that happened in a session.
///
/// There is no event for assistant prose or for a tool's output, so neither can reach the classifier.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The user's own words.
    User(UserMessage),
    /// A prompt that may or may not be the user's. It can set a limit, and never gives consent.
    Prompt {
        /// The prompt.
        text: String,
    },
    /// Project instructions, or the body of a slash command that the user typed.
    Instructions {
        /// The file's path, or `/name` for a command.
        source: String,
        /// The text, as it stood before the agent could change it.
        text: String,
    },
    /// The agent called a tool.
    Call(Action),
    /// A call ended.
    Finished {
        /// The call's id.
        call: String,
        /// Whether it ran.
        outcome: Outcome,
        /// When, if that is known.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Timestamp>,
    },
    /// The user accepted the plan that the agent last put to them.
    PlanApproved {
        /// The plan, in the agent's words. Empty if the host does not record it.
        plan: String,
    },
    /// The gate first saw the session.
    Began {
        /// The project's root. It stays the same wherever the agent goes.
        project: PathBuf,
        /// The project's git remotes at that time, as name and hashed URL.
        remotes: BTreeMap<String, Digest>,
    },
    /// All events so far were sent to the classifier. Later ones form a new cache block.
    Consulted,
    /// The gate gave a verdict.
    Decided(Box<Record>),
    /// A call writes to a file.
    Wrote(Box<Written>),
    /// A call that the gate never saw was blocked or turned down.
    Refused {
        /// What it was aimed at, as in [`Record::targets`].
        targets: Vec<String>,
    },
    /// The probe found injected instructions in a tool's output.
    Warned {
        /// The tool.
        tool: String,
    },
    /// A tool's output named hosts, addresses or commands.
    Saw {
        /// The tool.
        tool: String,
        /// A hash of each.
        marks: Vec<u64>,
    },
}

/// Something that the user said.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct UserMessage {
    /// Their words.
    pub text: String,
    /// How they said it.
    #[serde(default)]
    pub speech: Speech,
}

/// How the user spoke.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Speech {
    /// A prompt, a queued message, a slash command with its arguments, or a note on a permission dialog.
    #[default]
    Typed,
    /// A reply to this question, which the agent wrote.
    Answer(String),
    /// A shell command that they ran themselves.
    Shell,
}

/// How a call ended.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It ran, whether or not it succeeded.
    Ran,
    /// It ran because a person approved it.
    Approved,
    /// A hook, a rule or the host stopped it.
    Blocked,
    /// A person turned it down.
    Refused,
}

impl Event {
    /// A message that the user typed.
    pub fn user(text: impl Into<String>) -> Self {
        Self::User(UserMessage { text: text.into(), speech: Speech::Typed })
    }

    /// Whether only the gate has a use for this, so that no request to the classifier depends on it.
    pub fn is_bookkeeping(&self) -> bool {
        match self {
            Self::Finished { outcome, .. } => *outcome == Outcome::Ran,
            Self::Decided(record) => record.verdict != Verdict::Deny && record.tier != Tier::Approval,
            Self::Began { .. } | Self::Refused { .. } | Self::Wrote(_) => true,
            Self::User(_)
            | Self::Prompt { .. }
            | Self::Instructions { .. }
            | Self::Call(_)
            | Self::PlanApproved { .. }
            | Self::Consulted
            | Self::Warned { .. }
            | Self::Saw { .. } => false,
        }
    }
}

impl Outcome {
    /// Whether the call was carried out.
    pub fn ran(self) -> bool {
        matches!(self, Self::Ran | Self::Approved)
    }
}
