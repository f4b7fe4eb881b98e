//! The transcript, through its public interface.
#![expect(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

mod budget;
mod calls;
mod forgery;
mod history;

use automode_core::{Action, Event};
use automode_transcript::{Tools, Transcriber, Transcript};
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

const PROJECT: &str = "/home/dev/app";

fn transcribe(events: &[Event], action: &Action) -> Transcript {
    Transcriber::new(&Tools::default(), PROJECT.as_ref()).transcribe(events, action, &[]).unwrap()
}

fn history(events: &[Event]) -> Vec<String> {
    transcribe(events, &Action::bash("true")).history.concat().lines().map(str::to_owned).collect()
}

fn write(path: &str, content: &str) -> Action {
    Action::new("Write", json!({ "file_path": path, "content": content }))
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
