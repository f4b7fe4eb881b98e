//! The fold, through its public interface.
#![cfg(test)]

mod boundaries;
mod facts;
