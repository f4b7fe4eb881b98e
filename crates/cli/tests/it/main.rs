//! The real binary, in a scratch home. Commands here are only ever judged, never run.
#![cfg(test)]

mod cases;
mod commands;
mod config;
mod docs;
mod environment;
mod faults;
mod home;
mod hook;
mod install;
mod labelled;
mod replay;
mod server;
