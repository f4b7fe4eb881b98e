//! The gate, through its public interface. Commands here are only ever judged, never run.
#![cfg(test)]

mod boundaries;
mod classifier;
mod files;
mod floor;
mod git;
mod hosts;
mod large;
mod network;
mod platforms;
mod properties;
mod rules;
mod scene;
mod session;
mod shell;
