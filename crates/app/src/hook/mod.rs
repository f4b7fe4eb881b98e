//! One call of the hook, from a host's payload to its reply.

mod fault;
mod ledger;
mod model_check;
mod transcript;
mod visit;
mod watchdog;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use automode_core::secrets;
use automode_hosts::{HookEvent, Host, Output, Reply};
pub use watchdog::serve;

use crate::{App, Error};

impl App {
    /// For a hook that must answer within `deadline` from now. It spends at most half of that on a transcript's earlier
    /// calls, and leaves the rest of them to the next hook.
    #[must_use]
    pub fn within(self, deadline: Duration) -> Self {
        Self { catch_up_until: Instant::now().checked_add(deadline / 2), ..self }
    }

    /// Answers one payload. Whatever fails, the reply is one that the host honours, and never an allow.
    ///
    /// With `auto`, auto mode is on whatever `automode mode` says, unless the kill switch is thrown.
    pub fn hook(&self, host: Host, payload: &[u8], auto: bool) -> Output {
        match catch_unwind(AssertUnwindSafe(|| self.try_hook(host, payload, auto))) {
            Ok(Ok(output)) => output,
            Ok(Err(error)) => host.failure(payload, &secrets::mask(&error.to_string())),
            Err(_) => host.failure(payload, "an internal error (a panic)"),
        }
    }

    fn try_hook(&self, host: Host, payload: &[u8], auto: bool) -> Result<Output, Error> {
        let hook = host.parse(payload, &|name| self.locations.variable(name).map(str::to_owned))?;
        Ok(match hook.event {
            HookEvent::ConfigChange { disables_hooks: true } => host.reply(&hook, &Reply::BlockConfigChange),
            HookEvent::ConfigChange { .. } | HookEvent::Other => host.reply(&hook, &Reply::Nothing),
            _ => visit::answer(self, host, &hook, auto).or_else(|error| fault::answer(self, host, &hook, error))?,
        })
    }
}
