//! Git state and git commands, against real repositories.

mod commands;
mod repository;
mod scratch;
