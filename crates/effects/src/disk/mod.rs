//! What the disk says about a path.

mod files;

pub use files::{MAX_FILE_BYTES, Unreadable, locate, read_text, real_path};

pub(crate) const TEMP_DIRECTORIES: &[&str] = &["/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp"];
