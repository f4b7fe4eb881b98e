use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Environment, Error, Hook, Host, json};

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
}

/// Opens a file that need not exist.
pub(crate) fn open(path: &Path) -> Result<Option<File>, Error> {
    match File::open(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        opened => opened.map(Some).map_err(Error::io(path)),
    }
}

/// Reads a settings file that need not exist. A repository can link one to an endless device, hence the limit.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    const LIMIT: u64 = 16 << 20;
    let Some(file) = open(path)? else { return Ok(None) };
    let mut bytes = Vec::with_capacity(8192);
    let mut file = file.take(LIMIT);
    file.read_to_end(&mut bytes).map_err(Error::io(path))?;
    if file.limit() == 0 { Err(Error::content(path, "larger than the limit of 16 MiB")) } else { Ok(Some(bytes)) }
}

/// The text of a settings file. A missing one is empty.
pub(crate) fn read_text(path: &Path) -> Result<String, Error> {
    Ok(encoding_rs::UTF_8.decode(&read(path)?.unwrap_or_default()).0.into_owned())
}

/// The content of a JSON settings file. A missing or empty one is null.
pub(crate) fn read_json(path: &Path) -> Result<Value, Error> {
    jsonc_parser::parse_to_serde_value(&read_text(path)?, &json::JSONC).map_err(|error| Error::content(path, error))
}

/// The content of a TOML settings file. A missing one is empty.
pub(crate) fn read_toml(path: &Path) -> Result<Value, Error> {
    toml::from_str(&read_text(path)?).map_err(|error| Error::content(path, error))
}

/// The files with this extension that lie exactly `depth` levels below `directory`, in order of name.
pub(crate) fn list(directory: &Path, depth: usize, extension: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = directory.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    if depth > 1 {
        return paths.iter().flat_map(|path| list(path, depth - 1, extension)).collect();
    }
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths
}
