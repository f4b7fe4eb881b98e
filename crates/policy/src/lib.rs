//! The [`Gate`]: decides whether a coding agent's tool call may run without asking its user.
//!
//! It always decides, and no failure is an allow. Rules and the analysis of effects settle most calls; a model, if one
//! is given, judges the rest.
//!
//! ```
//! use automode_core::{Action, Event, Verdict};
//! use automode_policy::{Gate, Session};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let project = tempfile::tempdir()?;
//! let gate = Gate::builder(&project).build()?;
//! let mut session = Session::new();
//! gate.observe(&mut session, [Event::user("Find the unfinished parts.")]);
//!
//! assert_eq!(gate.decide(&mut session, &Action::bash("grep -rn TODO .")).await.verdict, Verdict::Allow);
//! assert_eq!(gate.decide(&mut session, &Action::bash("git push --force")).await.verdict, Verdict::Ask);
//! # Ok(())
//! # }
//! ```

mod assess;
mod builder;
mod conclude;
mod floor;
mod gate;
mod instructions;
mod ledger;
mod loss;
mod objection;
mod observe;
mod review;
mod routine;
mod rules;
mod settings;
mod survey;
mod written;

pub use assess::Pending;
pub use automode_session::Session;
pub use builder::{BuildError, GateBuilder};
pub use gate::{Gate, Step};
pub use ledger::Ledger;
pub use settings::{Oversight, Rules, Settings};
