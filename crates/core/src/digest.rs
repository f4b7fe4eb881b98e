use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// The first 128 bits of a SHA-256 hash, in hexadecimal.
#[derive(Clone, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(transparent)]
pub struct Digest(String);

impl Digest {
    /// Hashes `bytes`.
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        let head = Sha256::digest(bytes).iter().take(16).fold(0, |head, &byte| head << 8 | u128::from(byte));
        Self(format!("{head:032x}"))
    }

    /// Hashes `text` without the white space, quotes and punctuation that a formatter moves about.
    pub fn ignoring_layout(text: &str) -> Self {
        let is_substance = |byte: &u8| !byte.is_ascii_whitespace() && !b",;'\"()".contains(byte);
        Self::of(text.bytes().filter(is_substance).collect::<Vec<_>>())
    }

    /// The first eight digits: short enough to type.
    pub fn short(&self) -> &str {
        self.0.get(..8).unwrap_or(&self.0)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
