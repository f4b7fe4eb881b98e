//! Asks a model whether a tool call may run.
//!
//! A quick first stage settles most calls, and a second reasons about the rest. Every failure is an outcome of its own,
//! and none of them is an allow.
//!
//! Implement [`Model`], or use one of the [`providers`]: the features `anthropic`, `openai`, `ollama` and `command`.
//!
//! ```
//! use std::sync::Arc;
//!
//! use automode_classifier::{CancellationToken, Classifier, Model, ModelError, PermissionContext, Reply, Request, Tools};
//! use automode_core::{Action, Event};
//!
//! struct Wary;
//!
//! #[automode_classifier::async_trait]
//! impl Model for Wary {
//!     fn name(&self) -> &str {
//!         "wary"
//!     }
//!
//!     async fn complete(&self, _: &Request) -> Result<Reply, ModelError> {
//!         Ok(Reply::complete("<block>yes</block><reason>Nobody asked for a force push.</reason>"))
//!     }
//! }
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() {
//! let (events, action) = ([Event::user("fix the typo")], Action::bash("git push --force"));
//! let context = PermissionContext::new("/home/dev/app");
//! let classifier = Classifier::new(Arc::new(Wary));
//! let review = classifier.classify(&events, &action, &Tools::default(), &context, &CancellationToken::new()).await;
//!
//! assert!(review.should_block());
//! assert_eq!(review.reason, "Nobody asked for a force push.");
//! # }
//! ```

mod abilities;
mod classifier;
mod model;
pub mod providers;
mod reply;
mod request;
mod settings;

pub use abilities::{Abilities, AbilityOverrides, LimitField, Prices, Reasoning, Structure};
pub use async_trait::async_trait;
pub use automode_prompt::Policy;
pub use automode_transcript::{Format, TooLong, Tools};
pub use classifier::Classifier;
pub use model::{Model, ModelError, Reply, Stop};
pub use reply::{Answer, Unreadable, parse_reply};
pub use request::{Block, Drafter, RESULT_TOOL, Request};
pub use settings::{Mode, PermissionContext, Settings};
pub use tokio_util::sync::CancellationToken;
