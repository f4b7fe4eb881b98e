//! Registering the hook with a host, and taking it out again.

mod change;
mod edit;
mod handler;
mod json_file;
mod receipt;
mod registration;
mod status;
mod toml_file;

use std::path::{Path, PathBuf};

pub use self::change::{Change, Plan};
pub(crate) use self::edit::{Edit, Step};
pub(crate) use self::handler::{find_hook, handler, hook_edits};
use self::receipt::Receipt;
pub use self::registration::Registration;
pub(crate) use self::registration::command_line;
pub use self::status::{Problem, Registered, Status};
use crate::{Error, Host, Places, claude, codex, gemini, opencode};

/// One host's installation: for a user, or for every user of a machine.
#[derive(Clone, Copy, Debug)]
pub struct Setup<'a> {
    /// The host.
    pub host: Host,
    /// Where its settings are.
    pub places: &'a Places,
    /// Whether the machine's settings are changed, rather than the user's.
    pub managed: bool,
    /// The directory in which `install` notes what it changed, so that `uninstall` can restore it.
    pub receipts: &'a Path,
}

impl Setup<'_> {
    /// Plans the installation. Nothing is written until the plan is [applied](Plan::apply).
    ///
    /// Steps that loosen one of the host's settings are only listed, unless `loosen` is set.
    pub fn install(&self, registration: &Registration, loosen: bool) -> Result<Plan, Error> {
        registration.check(self.host)?;
        let (mut receipt, stored) = self.receipt()?;
        let mut plan = Plan::default();
        for step in self.steps(registration)? {
            let old = change::read(&step.path)?;
            if step.loosens && !loosen && !receipt.covers(&step) {
                plan.loosening.push(step.purpose);
                continue;
            }
            let new = edit::apply(&step.path, old.as_deref(), &step.edits)?;
            if old.as_ref() != Some(&new) {
                receipt.note(&step, old.as_deref(), &new)?;
                plan.changes.push(Change { path: step.path, purpose: step.purpose, old, new: Some(new) });
            }
        }
        if !plan.changes.is_empty() {
            let path = self.receipt_path();
            let files = plan.changes.iter().map(|change| &change.path).chain([&path]);
            let missing = files.flat_map(|file| file.ancestors().skip(1).take_while(|directory| !directory.exists()));
            receipt.directories.extend(missing.map(PathBuf::from));
            let new = serde_json::to_string(&receipt).map_err(|error| Error::content(&path, error))?;
            plan.receipt = Some(Change { path, purpose: "", old: stored, new: Some(new) });
        }
        Ok(plan)
    }

    /// Plans the removal. A file that is as `install` left it is restored byte for byte; any other keeps its changes.
    pub fn uninstall(&self) -> Result<Plan, Error> {
        let (mut receipt, stored) = self.receipt()?;
        let mut plan = Plan::default();
        // A hook that was registered by hand, or whose receipt is lost, is still known by its command.
        for step in self.steps(&Registration::placeholder())? {
            if !receipt.covers(&step) {
                receipt.assume(step);
            }
        }
        for file in receipt.files {
            let old = change::read(&file.path)?;
            let new = file.undo(old.as_deref())?;
            if new != old {
                plan.changes.push(Change { path: file.path, purpose: "takes automode out", old, new });
            }
        }
        plan.receipt = stored.map(|old| Change { path: self.receipt_path(), purpose: "", old: Some(old), new: None });
        plan.directories = receipt.directories;
        Ok(plan)
    }

    /// The directory whose settings are changed.
    pub(crate) fn directory(&self) -> PathBuf {
        if self.managed { self.places.managed(self.host) } else { self.places.user(self.host) }
    }

    fn steps(&self, registration: &Registration) -> Result<Vec<Step>, Error> {
        match self.host {
            Host::ClaudeCode => Ok(claude::steps(self, registration)),
            Host::Codex => codex::steps(self, registration),
            Host::Gemini => Ok(gemini::steps(self, registration)),
            Host::OpenCode => opencode::steps(self, registration),
        }
    }

    fn receipt_path(&self) -> PathBuf {
        self.receipts.join(format!("{}{}.json", self.host, if self.managed { "-managed" } else { "" }))
    }

    /// The receipt, and its text. A damaged one counts as lost, so that it cannot stand in the way of a repair.
    fn receipt(&self) -> Result<(Receipt, Option<String>), Error> {
        let text = change::read(&self.receipt_path())?;
        Ok((text.as_deref().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default(), text))
    }
}
