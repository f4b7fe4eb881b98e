//! Stores a session's events and verdicts, and the approvals that outlive it.
//!
//! Each session has one append-only JSONL file, written under a file lock, and a snapshot that is only a cache.
//! Everything is private to the user.
//!
//! ```
//! use automode_core::Event;
//! use automode_journal::Store;
//!
//! let directory = tempfile::tempdir()?;
//! let store = Store::new(directory.path());
//!
//! let mut journal = store.open::<u64>("demo")?;
//! journal.session.push(Event::user("Fix the build."));
//! journal.commit()?;
//!
//! assert_eq!(store.open::<u64>("demo")?.history()?, [Event::user("Fix the build.")]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod approvals;
mod error;
mod journal;
mod line;
mod private;
mod snapshot;
mod store;

pub use error::Error;
pub use journal::Journal;
pub use line::Reader;
pub use store::{SessionFile, Store};

/// The version of every format that this crate writes. It reads this version and all earlier ones.
const FORMAT_VERSION: u32 = 1;
