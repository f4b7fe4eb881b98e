//! What a caller chooses.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use automode_prompt::Policy;
use automode_transcript::Format;
use serde::{Deserialize, Serialize};

/// Which requests decide a call.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Stage 1, and then stage 2 unless stage 1 allows.
    #[default]
    Both,
    /// Stage 1 alone, with room for a reason.
    Fast,
    /// Stage 2 alone.
    Thinking,
    /// One structured reply.
    Json,
}

/// How a [`Classifier`](crate::Classifier) works.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Settings {
    /// Which requests decide a call.
    pub mode: Mode,
    /// How the transcript is written.
    pub format: Format,
    /// The time for all stages and retries together.
    pub deadline: Duration,
    /// The most tokens to spend on earlier tool calls. The model's context limits the request as a whole.
    pub budget: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { mode: Mode::default(), format: Format::default(), deadline: Duration::from_secs(30), budget: 32_000 }
    }
}

/// The rules and surroundings that an action is judged in.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct PermissionContext {
    /// The rules.
    pub policy: Policy,
    /// The project's root.
    pub project: PathBuf,
    /// The user's home directory. Empty if it is not known.
    pub home: PathBuf,
    /// What static analysis found, a sentence each. They may quote untrusted text.
    pub facts: Vec<String>,
    /// Whether prompts and instructions can only restrict, and give no consent.
    pub tighten_only: bool,
}

impl PermissionContext {
    /// The default policy, in this project.
    pub fn new(project: impl Into<PathBuf>) -> Self {
        Self { project: project.into(), ..Self::default() }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
