//! Ready-made [`Model`]s. Each is behind the cargo feature of its name.

#[cfg(feature = "anthropic")]
mod anthropic;
#[cfg(feature = "command")]
mod command;
#[cfg(any(feature = "anthropic", feature = "ollama", feature = "openai"))]
mod endpoint;
#[cfg(any(feature = "anthropic", feature = "command", feature = "ollama", feature = "openai"))]
mod failure;
#[cfg(feature = "http")]
pub mod http;
mod network;
#[cfg(feature = "ollama")]
mod ollama;
#[cfg(feature = "openai")]
mod openai;
mod platform;
mod settings;

use std::sync::Arc;

pub use network::Network;
pub use secrecy::SecretString;
pub use settings::{ProviderKind, ProviderSettings};

use crate::Model;

/// Settings that cannot work.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ConnectError {
    /// The crate was built without this provider.
    #[error("this build lacks the provider `{0}`; turn on the cargo feature of that name")]
    NotBuilt(ProviderKind),
    /// The base URL is not usable. It is not quoted, since it may hold a password.
    #[error("the base URL is not valid: {0}")]
    BaseUrl(String),
    /// The vendor's own API needs a key.
    #[error("the provider `{0}` needs an API key")]
    MissingKey(ProviderKind),
    /// The key cannot go in a header.
    #[error("the API key holds a character that no key has, such as a line break")]
    MalformedKey,
    /// Ollama has no default model.
    #[error("the provider `{0}` needs a model's name")]
    MissingModel(ProviderKind),
    /// There is no program to run.
    #[error("the provider `command` needs a program to run, such as `claude` or `codex`")]
    MissingCommand,
}

/// Checks the settings and makes a model. It opens no connection and loads no certificate.
pub fn connect(settings: ProviderSettings) -> Result<Arc<dyn Model>, ConnectError> {
    match settings.kind {
        #[cfg(feature = "anthropic")]
        ProviderKind::Anthropic => Ok(Arc::new(anthropic::Anthropic::new(&settings)?)),
        #[cfg(feature = "openai")]
        ProviderKind::OpenAi => Ok(Arc::new(openai::OpenAi::new(&settings)?)),
        #[cfg(feature = "ollama")]
        ProviderKind::Ollama => Ok(Arc::new(ollama::Ollama::new(&settings)?)),
        #[cfg(feature = "command")]
        ProviderKind::Command => Ok(Arc::new(command::Program::new(settings)?)),
        #[allow(unreachable_patterns, reason = "it is reached when a feature is off")]
        kind => Err(ConnectError::NotBuilt(kind)),
    }
}
