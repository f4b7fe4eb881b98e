//! The vocabulary of automode: tool calls, their effects, session events, verdicts and rules.
//!
//! Nothing here performs I/O.
//!
//! ```
//! use automode_core::Rule;
//!
//! let rule: Rule = "Bash(git push:*)".parse()?;
//! assert!(rule.matches_command("Bash", "git push origin topic"));
//! assert!(!rule.matches_command("Bash", "git pushall"));
//! # Ok::<(), automode_core::RuleError>(())
//! ```

mod action;
mod breaker;
mod call;
mod decision;
mod denials;
mod digest;
mod effect;
mod event;
mod mode;
mod record;
mod rule;
pub mod secrets;
mod site;
mod text;
mod time;
mod written;

pub use action::Action;
pub use breaker::Breaker;
pub use call::{Call, Dialect, Replacement};
pub use decision::{Decision, Ground, Review, ReviewOutcome, Stage, StageReport, Tier, Usage, Verdict};
pub use denials::{DenialLimits, Denials};
pub use digest::Digest;
pub use effect::{
    Catastrophe, Data, Effect, EffectKind, Git, Place, Publication, Purpose, Push, Reading, Removal, Search, Target,
    Transfer, Writing,
};
pub use event::{Event, Outcome, Speech, UserMessage};
pub use mode::{KillSwitch, Mode, ModeState};
pub use record::{Clearance, Record};
pub use rule::{Anchors, Rule, RuleError};
pub use site::{Excerpt, Site, Span};
pub use text::{abridge, count, has_mark, is_listed, printable};
pub use time::Timestamp;
pub use written::{Before, Hazard, Written};
