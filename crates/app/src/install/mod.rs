//! Setting automode up in the hosts, and taking it out again.

mod choices;

use std::env;
use std::path::{Path, PathBuf};

use automode_hosts::{Change, Host, Plan, Registration, Setup};
pub use choices::{Choices, ModelKind, Offer, Unsettled};
use similar::TextDiff;

use crate::{App, Error, Locations};

impl App {
    /// The hosts that this user has: those on the `PATH`, and those that have left a settings directory.
    pub fn hosts_found(&self) -> Vec<Host> {
        let places = self.locations.host_places();
        let is_found = |&host: &Host| places.user(host).is_dir() || self.on_path(host.program()).next().is_some();
        Host::ALL.into_iter().filter(is_found).collect()
    }

    /// The command that `install` registers. With `managed` it is for every user of the machine.
    pub fn registration(&self, managed: bool) -> Result<Registration, Error> {
        let running = env::current_exe().map_err(Error::file(Path::new("the automode executable")))?;
        // A package manager's link outlives the versioned file that it leads to.
        let is_running = |link: &PathBuf| link.canonicalize().is_ok_and(|real| real == running);
        let link = self.on_path("automode").find(is_running);
        let every_users = Locations::in_home("~/");
        let Locations { config, state, .. } = if managed { &every_users } else { &self.locations };
        Ok(Registration { binary: link.unwrap_or(running), config: config.clone(), state: state.clone() })
    }

    /// Plans one host's installation. Steps that loosen its settings are only listed, unless `loosen` is set.
    pub fn plan_install(&self, host: Host, managed: bool, loosen: bool) -> Result<Plan, Error> {
        let registration = self.registration(managed)?;
        self.plan(host, managed, |setup| setup.install(&registration, loosen))
    }

    /// Plans one host's removal. The config and the journals stay.
    pub fn plan_uninstall(&self, host: Host, managed: bool) -> Result<Plan, Error> {
        self.plan(host, managed, |setup| setup.uninstall())
    }

    fn plan(
        &self,
        host: Host,
        managed: bool,
        plan: impl FnOnce(Setup<'_>) -> Result<Plan, automode_hosts::Error>,
    ) -> Result<Plan, Error> {
        let locations = &self.locations;
        let receipts =
            if managed { locations.managed.with_file_name("install") } else { locations.state.join("install") };
        Ok(plan(Setup { host, places: &locations.host_places(), managed, receipts: &receipts })?)
    }

    /// The directories of the `PATH`, without those that depend on the current directory.
    fn path(&self) -> impl Iterator<Item = PathBuf> {
        env::split_paths(self.locations.variable("PATH").unwrap_or_default())
            .filter(|directory| directory.is_absolute())
    }

    fn on_path(&self, program: &str) -> impl Iterator<Item = PathBuf> {
        let name = format!("{program}{}", crate::platform::EXE_SUFFIX);
        self.path().map(move |directory| directory.join(&name)).filter(|file| file.is_file())
    }
}

/// A change as a unified diff, without the header.
pub fn diff(change: &Change) -> String {
    let [old, new] = [&change.old, &change.new].map(|text| text.as_deref().unwrap_or_default());
    TextDiff::from_lines(old, new).unified_diff().context_radius(1).missing_newline_hint(false).to_string()
}
