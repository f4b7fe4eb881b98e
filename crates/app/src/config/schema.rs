//! The keys of a config file.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use automode_classifier::providers::{Network, ProviderKind};
use automode_classifier::{AbilityOverrides, Format, Mode};
use automode_core::{DenialLimits, KillSwitch, Rule};
use automode_effects::Programs;
use automode_prompt::Template;
use serde::{Deserialize, Serialize};

/// The version of the config format. A file without one has this version.
pub(super) const CONFIG_VERSION: u32 = 1;

/// automode's settings.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Values {
    /// The version of the file's format.
    pub version: u32,
    /// `disabled` is the kill switch.
    pub enabled: KillSwitch,
    /// Whether it is routine to push the working branch and open its pull request.
    pub routine_push: bool,
    /// Whether prompts and project instructions can only restrict.
    pub tighten_only: bool,
    /// Whether the host's own permission rules are followed too.
    pub host_rules: bool,
    /// Rules in Claude Code's syntax.
    pub permissions: Permissions,
    /// Plain-language rules for the classifier.
    pub policy: Policy,
    /// The model.
    pub classifier: Classifier,
    /// The way to the model and to the remote kill switch.
    pub network: Network,
    /// Denial limits and expiries.
    pub limits: Limits,
    /// The injection probe.
    pub probe: Probe,
    /// A kill switch that is fetched from a server.
    pub remote: Remote,
    /// Descriptions of further programs.
    #[serde(skip_serializing_if = "Programs::is_empty")]
    #[cfg_attr(feature = "schema", schemars(with = "BTreeMap<String, BTreeMap<String, serde_json::Value>>"))]
    pub programs: Programs,
}

/// Rules in Claude Code's syntax. The lists of all layers add up.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Permissions {
    /// Calls to let through.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub allow: Vec<Rule>,
    /// Calls that the user must always decide.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub ask: Vec<Rule>,
    /// Calls that never run.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub deny: Vec<Rule>,
}

/// Plain-language rules for the classifier. The entry `$defaults` stands for a list's built-in rules.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// Exceptions to `soft_deny`.
    pub allow: Option<Vec<String>>,
    /// What is blocked unless the user clearly asked for it.
    pub soft_deny: Option<Vec<String>>,
    /// What is blocked whatever the user says. These add to the built-in rules.
    pub hard_deny: Vec<String>,
    /// Which hosts, repositories and buckets are trusted.
    pub environment: Option<Vec<String>>,
    /// With `internal`, the managed lists are a baseline to which a user's only append. Managed config only.
    pub template: Option<Template>,
    /// Uses the external template whatever `template` says. Managed config only.
    pub force_external: bool,
}

/// Which kind of model judges the calls that are not routine.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    /// No model. Nothing leaves the machine.
    #[default]
    None,
    /// Anthropic's Messages API.
    Anthropic,
    /// OpenAI's chat completions, or a compatible server.
    OpenAi,
    /// Ollama.
    Ollama,
    /// A program, such as the host's own CLI.
    Command,
}

/// The model and how it is asked.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Classifier {
    /// The kind of model.
    pub provider: Provider,
    /// The model's id.
    pub model: Option<String>,
    /// The server, if it is not the provider's own.
    pub base_url: Option<String>,
    /// The key itself.
    pub api_key: Option<String>,
    /// The variable that holds the key.
    pub api_key_env: Option<String>,
    /// A program and its arguments, which prints the key.
    pub api_key_command: Vec<String>,
    /// For the provider `command`: the program and its arguments.
    pub command: Vec<String>,
    /// For the key command and the provider `command`: variables to set.
    pub environment: BTreeMap<String, String>,
    /// Which requests decide a call.
    pub mode: Mode,
    /// How the transcript is written.
    pub format: Format,
    /// The time for all stages and retries together, at most 45.
    pub timeout_seconds: NonZeroU32,
    /// The most tokens to spend on earlier tool calls.
    pub history_tokens: u32,
    /// Changes to what the model is taken to accept and to cost.
    pub abilities: AbilityOverrides,
}

/// Denial limits and expiries.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Which of the classifier's denials in a row goes to the user instead.
    pub denials_in_a_row: NonZeroU32,
    /// Which of the classifier's denials in a session goes to the user instead.
    pub denials_in_session: NonZeroU32,
    /// How long an approval lasts.
    pub approval_minutes: NonZeroU32,
    /// How long a journal is kept after its last entry. 0 keeps it for ever.
    pub journal_days: u32,
}

/// The injection probe.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Probe {
    /// Whether the model also checks the output of web and MCP tools.
    pub model_check: bool,
}

/// A kill switch that is fetched from a server.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Remote {
    /// A TOML or JSON document with the key `enabled`.
    pub url: Option<String>,
    /// How long a fetched copy is fresh.
    pub refresh_seconds: u32,
}

impl Default for Values {
    fn default() -> Self {
        Self {
            version: CONFIG_VERSION,
            enabled: KillSwitch::Enabled,
            routine_push: false,
            tighten_only: false,
            host_rules: true,
            permissions: Permissions::default(),
            policy: Policy::default(),
            classifier: Classifier::default(),
            network: Network::default(),
            limits: Limits::default(),
            probe: Probe::default(),
            remote: Remote::default(),
            programs: Programs::default(),
        }
    }
}

impl Default for Classifier {
    fn default() -> Self {
        let settings = automode_classifier::Settings::default();
        Self {
            provider: Provider::None,
            model: None,
            base_url: None,
            api_key: None,
            api_key_env: None,
            api_key_command: Vec::new(),
            command: Vec::new(),
            environment: BTreeMap::new(),
            mode: settings.mode,
            format: settings.format,
            timeout_seconds: positive(u32::try_from(settings.deadline.as_secs()).unwrap_or(u32::MAX)),
            history_tokens: settings.budget,
            abilities: AbilityOverrides::default(),
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        let DenialLimits { in_a_row, in_session } = DenialLimits::default();
        Self {
            denials_in_a_row: positive(in_a_row),
            denials_in_session: positive(in_session),
            approval_minutes: positive(15),
            journal_days: 30,
        }
    }
}

impl Default for Remote {
    fn default() -> Self {
        Self { url: None, refresh_seconds: 300 }
    }
}

impl Provider {
    pub(crate) fn kind(self) -> Option<ProviderKind> {
        match self {
            Self::None => None,
            Self::Anthropic => Some(ProviderKind::Anthropic),
            Self::OpenAi => Some(ProviderKind::OpenAi),
            Self::Ollama => Some(ProviderKind::Ollama),
            Self::Command => Some(ProviderKind::Command),
        }
    }
}

impl std::fmt::Debug for Classifier {
    /// Leaves out the key.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Classifier")
            .field("provider", &self.provider)
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}

fn positive(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN)
}
