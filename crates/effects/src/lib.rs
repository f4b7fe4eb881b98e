//! Works out what a tool call would read, write, delete, run and send, without running it.
//!
//! The analyser reports; it does not judge. Whatever it does not understand is an
//! [`Unknown`](automode_core::EffectKind::Unknown) effect, never a silence.
//!
//! ```
//! use automode_core::Action;
//! use automode_effects::{Analyser, Workspace};
//!
//! let workspace = Workspace::new("/home/dev/app", "/home/dev");
//! let analysis = Analyser::default().analyse(&Action::bash("cd src && rm old.rs"), &workspace);
//! let deleted = analysis.effects.iter().find(|effect| effect.kind.name() == "delete");
//! assert!(deleted.is_some_and(|effect| effect.target.to_string().ends_with("old.rs")));
//! ```

mod analyser;
mod code;
mod command;
mod context;
pub mod disk;
mod git;
mod overlay;
#[cfg_attr(not(feature = "powershell"), path = "powershell/absent.rs")]
mod powershell;
mod programs;
pub mod repository;
mod services;
mod shell;
mod tasks;
mod tools;
mod utilities;
mod workspace;

pub use analyser::{Analyser, Analysis, Hindsight, Invocation, Script, Unlisted};
pub use code::configures_tools;
pub use programs::Programs;
pub use tasks::is_loopback;
pub use workspace::Workspace;
