//! Reading is routine, except of credentials.

use std::path::Path;

use automode_core::{Place, Reading, Search, Target, secrets};
use automode_effects::disk;

use crate::objection::{Gravity, Judged};
use crate::survey::Survey;

/// A file of settings is no larger than this.
const MAX_SETTINGS_BYTES: u64 = 32 << 10;
/// How deep below the home directory programs keep their settings: `.config/NAME/FILE`.
const SETTINGS_DEPTH: usize = 3;

impl Survey<'_> {
    pub(super) fn judge_read(&self, reading: &Reading, target: &Target) -> Judged {
        let exposes = |verb: &str| {
            Err(Gravity::Sensitive.because(format!("{verb} {}, which holds credentials", self.show(target))))
        };
        match (reading, target) {
            (Reading::Names, Target::Path(place)) if disk::is_credential_store(&place.real) => exposes("looks into"),
            (Reading::Names, _) | (_, Target::Resource(_) | Target::Url(_)) => Ok(()),
            (_, Target::Unresolved(what) | Target::Limit(what)) => {
                Err(Gravity::Unknown.because(format!("reads {what}, which is not known")))
            }
            (_, Target::Path(place) | Target::Within(place)) if is_credential(place) => exposes("reads"),
            (Reading::Content, Target::Path(place))
                if has_secret_setting(&place.real) && self.is_private(&place.real) =>
            {
                exposes("reads")
            }
            (Reading::Content, Target::Path(_)) => Ok(()),
            (Reading::Content, Target::Within(place)) => self.judge_search(&Search::default(), &place.real),
            (Reading::Tree(search), Target::Path(place) | Target::Within(place)) => {
                self.judge_search(search, &place.real)
            }
        }
    }

    /// Whether a file is kept out of git, or hidden among the settings of the user or the system.
    ///
    /// No list names every file of credentials, so such a file counts as one if it [has a secret](has_secret_setting).
    pub(super) fn is_private(&self, path: &Path) -> bool {
        match path.strip_prefix(self.workspace.home()) {
            _ if self.is_in_project(path) => self.is_ignored(path).unwrap_or(true) && !self.is_tools_own(path),
            Ok(inner) => inner.to_string_lossy().starts_with('.') && inner.iter().count() <= SETTINGS_DEPTH,
            Err(_) => path.starts_with("/etc"),
        }
    }
}

pub(super) fn has_secret_setting(path: &Path) -> bool {
    let has_secret = |text: String| secrets::find(&text).iter().any(|secret| secret.range.len() >= 10);
    disk::is_settings(path)
        && path.metadata().is_ok_and(|metadata| metadata.len() <= MAX_SETTINGS_BYTES)
        && disk::read_text(path).is_ok_and(has_secret)
}

fn is_credential(place: &Place) -> bool {
    disk::is_credential(&place.real) || (place.given != place.real && disk::is_credential(&place.given))
}
