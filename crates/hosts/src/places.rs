use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::{Environment, Hook, Host, Scope};

/// Where the hosts keep their settings.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Places {
    home: PathBuf,
    root: PathBuf,
    moved: BTreeMap<Host, PathBuf>,
}

impl Places {
    /// The usual places, for the user who lives in `home`.
    pub fn new(home: impl Into<PathBuf>) -> Self {
        Self { home: home.into(), root: "/".into(), moved: BTreeMap::new() }
    }

    /// Follows the variables that move a host's directory.
    ///
    /// A repository can set a hook's environment, so a hook uses [`of`](Self::of) instead.
    #[must_use]
    pub fn with_env(mut self, environment: Environment<'_>) -> Self {
        for (host, variable, below) in [
            (Host::ClaudeCode, "CLAUDE_CONFIG_DIR", None),
            (Host::Codex, "CODEX_HOME", None),
            (Host::Gemini, "GEMINI_CLI_HOME", Some(".gemini")),
            (Host::OpenCode, "XDG_CONFIG_HOME", Some("opencode")),
        ] {
            if let Some(mut directory) = environment(variable).map(PathBuf::from).filter(|path| path.is_absolute()) {
                directory.extend(below);
                self.moved.insert(host, directory);
            }
        }
        self
    }

    /// Takes the host's directory to be the one in which it keeps this hook's transcript.
    #[must_use]
    pub fn of(mut self, host: Host, hook: &Hook) -> Self {
        let (store, depth) = host.transcript_store();
        let found = hook.transcript.as_deref().and_then(|path| path.ancestors().nth(depth));
        if let Some(directory) = found.filter(|path| path.ends_with(store)).and_then(Path::parent) {
            self.moved.insert(host, directory.into());
        }
        self
    }

    /// Looks for machine-wide settings under `root` instead of `/`, as when building an image.
    #[must_use]
    pub fn with_root(self, root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), ..self }
    }

    /// The directory of the user's own settings for `host`.
    pub fn user(&self, host: Host) -> PathBuf {
        let usual = match host {
            Host::ClaudeCode => ".claude",
            Host::Codex => ".codex",
            Host::Gemini => ".gemini",
            Host::OpenCode => ".config/opencode",
        };
        self.moved.get(&host).cloned().unwrap_or_else(|| self.home.join(usual))
    }

    /// The directory of the machine's settings for `host`.
    pub fn managed(&self, host: Host) -> PathBuf {
        self.root.join(crate::platform::managed_settings(host))
    }

    /// The directories whose settings `host` applies in `project`, from the machine's to the project's.
    pub(crate) fn scopes(&self, host: Host, project: &Path) -> [(PathBuf, Scope); 3] {
        let own = match host {
            Host::ClaudeCode => ".claude",
            Host::Codex => ".codex",
            Host::Gemini => ".gemini",
            Host::OpenCode => ".opencode",
        };
        [(self.managed(host), Scope::Managed), (self.user(host), Scope::User), (project.join(own), Scope::Project)]
    }
}
