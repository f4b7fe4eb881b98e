//! The `automode` program without its command line: configuration, the hook, and each command's logic.
//!
//! ```
//! use automode_app::{App, Locations, check};
//! use automode_core::{Action, Verdict};
//!
//! let home = tempfile::tempdir()?;
//! let app = App::new(Locations::in_home(home.path()));
//! let call = check::Call::new(Action::bash("rm -rf ~"), home.path().join("app"));
//! assert_eq!(app.check(&call)?.decision.verdict, Verdict::Deny);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod approve;
pub mod check;
pub mod config;
pub mod doctor;
mod error;
pub mod hook;
mod host_rules;
pub mod install;
mod locations;
pub mod log;
mod mode;
mod platform;
mod remote;
pub mod replay;
pub mod scan;
mod setup;
mod spelling;
pub mod test;
pub mod trial;
pub mod trust;

use std::time::Instant;

use automode_journal::Store;
pub use error::Error;
pub use locations::{Locations, project_of};
pub use setup::Setup;

/// One user's automode.
#[derive(Clone, Debug)]
pub struct App {
    locations: Locations,
    store: Store,
    /// When a hook stops catching up on a transcript, to save how far it has got.
    catch_up_until: Option<Instant>,
}

impl App {
    /// An app that keeps its config and state at these locations.
    pub fn new(locations: Locations) -> Self {
        Self { store: Store::new(&locations.state), locations, catch_up_until: None }
    }

    /// Where its config and state are.
    pub fn locations(&self) -> &Locations {
        &self.locations
    }
}

/// Runs a future on a runtime of its own. Most calls never need one, so none is started beforehand.
fn block_on<T>(future: impl Future<Output = T>) -> Result<T, Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::Runtime)?;
    let output = runtime.block_on(future);
    // A name lookup that hangs must not hold up the answer.
    runtime.shutdown_background();
    Ok(output)
}
