//! What a path is: where it lies, whether it is protected, and whether it holds credentials or build output.
//!
//! Names are compared in lower case, so that a disk which ignores case offers no way around a rule.

mod artifacts;
mod credentials;
mod files;
mod names;
pub(crate) mod platform;
mod protected;
mod zones;

pub use artifacts::{Artifact, artifact, artifacts, holds_data, is_backup, is_dump, is_precious};
pub use credentials::{is_credential, is_credential_store, is_dotenv, is_dotenv_template, is_settings};
pub use files::{MAX_FILE_BYTES, TooManyFiles, Unreadable, locate, read_text, real_path, walk};
pub use protected::{Protection, mentions_gate};
pub use zones::{Zone, is_disk_device};
