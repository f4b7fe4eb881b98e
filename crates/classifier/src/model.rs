//! What the classifier needs of a model.

use std::time::Duration;

use async_trait::async_trait;
use automode_core::Usage;

use crate::{Abilities, Request};

/// A language model. The classifier applies the deadline, cancellation and retries, by dropping or repeating
/// [`complete`](Self::complete).
#[async_trait]
pub trait Model: Send + Sync {
    /// The name to report with each review.
    fn name(&self) -> &str;

    /// Sends one request, once.
    async fn complete(&self, request: &Request) -> Result<Reply, ModelError>;

    /// What the model accepts, which shapes the requests.
    fn abilities(&self) -> Abilities {
        Abilities::default()
    }

    /// The JSON that [`complete`](Self::complete) would send. It holds no key.
    fn wire_body(&self, request: &Request) -> Result<String, serde_json::Error> {
        serde_json::to_string(request)
    }
}

/// A model's reply.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Reply {
    /// The text, without native reasoning. For a forced tool call, the tool's input as JSON.
    pub text: String,
    /// Why it ended.
    pub stop: Stop,
    /// Its tokens.
    pub usage: Usage,
}

/// Why a reply ended. Only a complete one is read.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Stop {
    /// It reached its natural end or the stop sequence.
    Complete,
    /// It reached the limit on output.
    Length,
    /// The model or a filter declined.
    Refusal,
    /// It filled the context window.
    Overflow,
    /// The provider gave this other reason, or none.
    Other(String),
}

impl Reply {
    /// A complete reply whose usage is not known.
    pub fn complete(text: impl Into<String>) -> Self {
        Self { text: text.into(), stop: Stop::Complete, usage: Usage::default() }
    }
}

/// Why there is no reply.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// Another try may work.
    #[error("{message}")]
    Transient {
        /// What happened.
        message: String,
        /// How long the provider asks to wait.
        retry_after: Option<Duration>,
    },
    /// Another try would fail in the same way.
    #[error("{0}")]
    Permanent(String),
    /// The request does not fit the context window.
    #[error("{0}")]
    Overflow(String),
}
