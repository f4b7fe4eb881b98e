//! Git state, git commands and the clients of services.

mod repository;
mod scratch;
