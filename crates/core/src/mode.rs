use std::fmt;

use serde::{Deserialize, Serialize};

/// How much the gate decides.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// All three tiers.
    #[default]
    Auto,
    /// The floor alone, while recording what the other verdicts would have been.
    Observe,
    /// The floor alone.
    Off,
}

/// The `enabled` setting.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum KillSwitch {
    /// Auto mode may be used.
    #[default]
    Enabled,
    /// Auto mode is off, and cannot be entered.
    Disabled,
}

/// Everything that bears on whether auto mode is on.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize)]
pub struct ModeState {
    /// What the user last chose with `automode mode`.
    pub chosen: Mode,
    /// Whether the hook was started with `--auto`.
    pub requested_by_flag: bool,
    /// Whether the kill switch is thrown.
    pub circuit_broken: bool,
}

impl ModeState {
    /// The mode in force. The kill switch beats the flag, which beats the user's choice.
    pub fn active(self) -> Mode {
        match self {
            Self { circuit_broken: true, .. } => Mode::Off,
            Self { requested_by_flag: true, .. } => Mode::Auto,
            Self { chosen, .. } => chosen,
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
