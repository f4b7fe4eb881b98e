use std::io;
use std::path::{Path, PathBuf};

/// Why a payload, a transcript or a settings file could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name is not that of a host.
    #[error("`{0}` is not a host: use claude-code, codex, gemini or opencode")]
    UnknownHost(String),
    /// The payload is not JSON of the host's shape.
    #[error("the hook's input is malformed: {0}")]
    Payload(#[from] serde_json::Error),
    /// The payload lacks something that its event needs.
    #[error("the hook's input lacks {0}")]
    Incomplete(&'static str),
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file's content is not what it should be.
    #[error("{}: {problem}", path.display())]
    Content {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }

    pub(crate) fn content(path: &Path, problem: impl ToString) -> Self {
        Self::Content { path: path.into(), problem: problem.to_string() }
    }
}
