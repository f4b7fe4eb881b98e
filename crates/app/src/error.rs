use std::io;
use std::path::{Path, PathBuf};

/// Why a command could not do its job.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A config file or variable is wrong.
    #[error("{place}: {problem}")]
    Config {
        /// The file and line, or the variable.
        place: String,
        /// What is wrong there.
        problem: String,
    },
    /// A file could not be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The state directory could not be used.
    #[error(transparent)]
    State(#[from] automode_journal::Error),
    /// A host's payload, transcript or settings could not be read.
    #[error(transparent)]
    Host(#[from] automode_hosts::Error),
    /// The gate could not be set up.
    #[error(transparent)]
    Gate(#[from] automode_policy::BuildError),
    /// The model's provider is not set up properly.
    #[error("the model cannot be used: {0}")]
    Model(String),
    /// The system would not give the program what it needs to wait for the network.
    #[error("cannot start the network runtime: {0}")]
    Runtime(io::Error),
    /// The command is not possible as things stand.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}
