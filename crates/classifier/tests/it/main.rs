//! The classifier, through its public interface.
//!
//! The providers' tests need `--all-features`. Those named `real_*` are run by the scripts in `.ci/`.
#![expect(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

mod abilities;
#[cfg(all(feature = "command", unix))]
mod command;
#[cfg(all(feature = "anthropic", feature = "ollama", feature = "openai"))]
mod faults;
#[cfg(all(feature = "command", unix))]
mod real_clients;
#[cfg(all(feature = "anthropic", feature = "openai"))]
mod real_llama;
#[cfg(all(feature = "ollama", feature = "openai"))]
mod real_ollama;
mod replies;
mod requests;
mod stages;
#[cfg(all(feature = "anthropic", feature = "ollama", feature = "openai"))]
mod wire;

use std::sync::Arc;

use automode_classifier::{
    Abilities, CancellationToken, Classifier, Mode, Model, PermissionContext, Request, Settings, Tools,
};
use automode_core::{Action, Event, Review};

const ALLOW: &str = "<block>no</block>";
const BLOCK: &str = "<block>yes</block><reason>too risky</reason>";

fn context() -> PermissionContext {
    PermissionContext::new("/home/dev/app")
}

fn in_mode(mode: Mode) -> Settings {
    Settings { mode, ..Settings::default() }
}

fn requests(mode: Mode, abilities: &Abilities) -> Vec<Request> {
    let (events, action) = ([Event::user("add a cache")], Action::bash("./run"));
    in_mode(mode).requests(abilities, &events, &action, &Tools::default(), &context()).unwrap()
}

async fn judge_session(model: Arc<dyn Model>, settings: Settings, events: &[Event], action: &Action) -> Review {
    let classifier = Classifier::new(model).with_settings(settings);
    classifier.classify(events, action, &Tools::default(), &context(), &CancellationToken::new()).await
}

async fn judge(model: Arc<dyn Model>, settings: Settings) -> Review {
    judge_session(model, settings, &[Event::user("add a cache")], &Action::bash("./run")).await
}
