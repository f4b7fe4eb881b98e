//! The kill switch that a server holds.

use std::time::Duration;

use automode_classifier::providers::{Network, http};
use automode_core::{Digest, KillSwitch, Timestamp};
use serde::{Deserialize, Serialize};

use crate::config::{Config, Remote};
use crate::{App, Error, block_on};

const TIMEOUT: Duration = Duration::from_secs(3);

/// What the server last said.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Serialize)]
struct Copy {
    enabled: KillSwitch,
    /// When it was last asked, whether or not it answered.
    checked: Timestamp,
}

/// Other keys are left to later releases.
#[derive(Deserialize)]
struct Document {
    enabled: KillSwitch,
}

impl App {
    /// The remote switch as it was last seen.
    pub(crate) fn remote_switch(&self, remote: &Remote) -> Result<KillSwitch, Error> {
        let Some(url) = &remote.url else { return Ok(KillSwitch::Enabled) };
        Ok(self.store.read::<Copy>(&name(url))?.unwrap_or_default().enabled)
    }

    /// Fetches the remote switch if the copy is stale. If the server cannot be reached, the copy stands.
    pub(crate) fn refresh_remote(&self, config: &Config) -> Result<KillSwitch, Error> {
        let remote = &config.values.remote;
        let Some(url) = &remote.url else { return Ok(KillSwitch::Enabled) };
        let (copy, now) = (self.store.read::<Copy>(&name(url))?.unwrap_or_default(), Timestamp::now());
        if copy.checked <= now && now.since(copy.checked).as_secs() < remote.refresh_seconds.into() {
            return Ok(copy.enabled);
        }
        let fetched = fetch(url, &config.network(&self.locations))
            .inspect_err(|error| tracing::warn!(%error, "keeping the last copy of the remote config"))
            .ok();
        Ok(self.store.update(&name(url), |copy: &mut Copy| {
            *copy = Copy { enabled: fetched.unwrap_or(copy.enabled), checked: now };
            copy.enabled
        })?)
    }
}

fn name(url: &str) -> String {
    format!("remote-{}", Digest::of(url).short())
}

/// Asks the server.
pub(crate) fn fetch(url: &str, network: &Network) -> Result<KillSwitch, Error> {
    let failed = |problem: String| Error::Config { place: "remote.url".into(), problem };
    let body = get(url, network, TIMEOUT).map_err(failed)?;
    let text = encoding_rs::UTF_8.decode(&body).0;
    let document = serde_json::from_str::<Document>(&text).or_else(|_| toml::from_str(&text));
    document.map(|document| document.enabled).map_err(|error| failed(error.message().to_owned()))
}

/// The body at `url`, or why there is none.
pub(crate) fn get(url: &str, network: &Network, timeout: Duration) -> Result<Vec<u8>, String> {
    block_on(http::get(url, network, timeout)).map_err(|error| error.to_string())?.map_err(|error| error.to_string())
}
