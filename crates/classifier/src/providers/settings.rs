use std::collections::BTreeMap;
use std::fmt;

use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use super::Network;
use crate::{Abilities, AbilityOverrides, LimitField, Reasoning, Structure};

const OPENAI_URL: &str = "https://api.openai.com/v1";

/// A way to reach a model.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ProviderKind {
    /// Anthropic's Messages API.
    Anthropic,
    /// OpenAI's chat completions, or a compatible server.
    OpenAi,
    /// Ollama's own API.
    Ollama,
    /// A program, such as `claude` or `codex`.
    Command,
}

/// How to reach a model. Nothing is taken from the environment, unless `network` says so.
#[derive(Clone, Debug)]
pub struct ProviderSettings {
    /// Which provider.
    pub kind: ProviderKind,
    /// The part before `/v1/messages`, `/chat/completions` or `/api/chat`.
    pub base_url: Option<String>,
    /// The model's id.
    pub model: Option<String>,
    /// The key.
    pub key: Option<SecretString>,
    /// For `command`: the program and its arguments. A program named `claude` or `codex` is given the flags that it
    /// needs; any other reads the prompt and prints its reply.
    pub command: Vec<String>,
    /// For `command`: the program's whole environment, which usually needs `HOME` and `PATH`. It inherits nothing,
    /// because a repository can set a hook's variables, and one of them could point the program at another server.
    pub environment: BTreeMap<String, SecretString>,
    /// For the other providers: the proxy and the certificate authorities.
    pub network: Network,
    /// Changes to the model's abilities.
    pub abilities: AbilityOverrides,
}

impl ProviderSettings {
    /// The provider's defaults.
    pub fn new(kind: ProviderKind) -> Self {
        Self {
            kind,
            base_url: None,
            model: None,
            key: None,
            command: Vec::new(),
            environment: BTreeMap::new(),
            network: Network::default(),
            abilities: AbilityOverrides::default(),
        }
    }

    /// The base URL, or the provider's default, with no final slash.
    pub fn effective_base_url(&self) -> Option<&str> {
        given(&self.base_url).map(|url| url.trim_end_matches('/')).or(self.kind.default_base_url())
    }

    /// The model, or the provider's default.
    pub fn effective_model(&self) -> Option<&str> {
        given(&self.model).or(self.kind.default_model())
    }

    /// The model's row of the table, or the provider's defaults, with the overrides applied.
    pub fn effective_abilities(&self) -> Abilities {
        let listed = self.effective_model().and_then(Abilities::listed);
        let unlisted = Abilities::default();
        let abilities = match self.kind {
            ProviderKind::OpenAi if self.effective_base_url() == Some(OPENAI_URL) => {
                listed.unwrap_or(Abilities { limit_field: LimitField::MaxCompletionTokens, ..unlisted })
            }
            ProviderKind::Anthropic | ProviderKind::OpenAi => listed.unwrap_or(unlisted),
            ProviderKind::Ollama => Abilities { context_tokens: 32_768, structure: Structure::Schema, ..unlisted },
            ProviderKind::Command => Abilities {
                reasoning: Reasoning::Brief,
                effort: Some("low".into()),
                stop_sequences: false,
                structure: Structure::Schema,
                ..unlisted
            },
        };
        abilities.with(self.abilities.clone())
    }

    /// The key, without the line break that a file or a helper command leaves after it.
    #[cfg(any(feature = "anthropic", feature = "command", feature = "ollama", feature = "openai"))]
    pub(super) fn exposed_key(&self) -> Option<&str> {
        use secrecy::ExposeSecret;
        self.key.as_ref().map(|key| key.expose_secret().trim()).filter(|key| !key.is_empty())
    }
}

fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

impl ProviderKind {
    /// The base URL that is used when none is given.
    pub fn default_base_url(self) -> Option<&'static str> {
        match self {
            Self::Anthropic => Some("https://api.anthropic.com"),
            Self::OpenAi => Some(OPENAI_URL),
            Self::Ollama => Some("http://localhost:11434"),
            Self::Command => None,
        }
    }

    /// The model that is used when none is given.
    fn default_model(self) -> Option<&'static str> {
        match self {
            Self::Anthropic => Some("claude-haiku-5-5"),
            Self::OpenAi => Some("gpt-6-luna"),
            Self::Ollama | Self::Command => None,
        }
    }
}

impl fmt::Display for ProviderKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
