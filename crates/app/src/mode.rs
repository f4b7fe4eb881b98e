//! The user's choice of mode, and the kill switch above it.

use std::path::Path;

use automode_core::{KillSwitch, Mode, ModeState};

use crate::config::Config;
use crate::{App, Error};

const DOCUMENT: &str = "mode";

impl App {
    /// The mode's state, after a look at the remote switch if its copy is stale.
    pub fn mode(&self, project: &Path) -> Result<ModeState, Error> {
        let config = self.config(project)?;
        self.refresh_remote(&config)?;
        self.known_mode(&config)
    }

    /// Chooses the mode for all of this user's sessions. The kill switch bars every mode but `off`.
    pub fn set_mode(&self, project: &Path, mode: Mode) -> Result<(), Error> {
        if mode != Mode::Off {
            let config = self.config(project)?;
            if config.values.enabled.max(self.refresh_remote(&config)?) == KillSwitch::Disabled {
                return Err(Error::Refused(format!(
                    "cannot enter {mode} mode: the config says `enabled = \"disabled\"`"
                )));
            }
        }
        Ok(self.store.write(DOCUMENT, &mode)?)
    }

    /// The mode's state, without using the network.
    pub(crate) fn known_mode(&self, config: &Config) -> Result<ModeState, Error> {
        let switch = config.values.enabled.max(self.remote_switch(&config.values.remote)?);
        let chosen = self.store.read(DOCUMENT)?.unwrap_or_default();
        Ok(ModeState { chosen, requested_by_flag: false, circuit_broken: switch == KillSwitch::Disabled })
    }
}
