use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::disk;

/// The machine that calls are analysed against.
#[derive(Clone, Debug)]
pub struct Workspace {
    project: PathBuf,
    home: PathBuf,
    variables: BTreeMap<String, String>,
    pub(crate) temp: Vec<PathBuf>,
    pub(crate) guarded: Vec<PathBuf>,
}

impl Workspace {
    /// A workspace with an empty environment and the system's usual temp directories.
    pub fn new(project: impl AsRef<Path>, home: impl AsRef<Path>) -> Self {
        let home = disk::real_path(home.as_ref());
        Self {
            project: disk::real_path(project.as_ref()),
            variables: BTreeMap::new(),
            temp: disk::platform::temp_directories(&home),
            home,
            guarded: Vec::new(),
        }
    }

    /// Sets the environment that the agent's shell starts with, as far as it is known.
    #[must_use]
    pub fn with_variables(self, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        Self { variables: variables.into_iter().collect(), ..self }
    }

    /// Takes the agent's shell to start with the environment of this process.
    #[must_use]
    pub fn with_process_variables(self) -> Self {
        let variables = std::env::vars_os();
        self.with_variables(
            variables.filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?))),
        )
    }

    /// Replaces the list of temp directories.
    #[must_use]
    pub fn with_temp(self, directories: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { temp: directories.into_iter().collect(), ..self }
    }

    /// Names files and directories of the gate itself: its program, config and state.
    #[must_use]
    pub fn guarding(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        self.guarded.extend(paths);
        self
    }

    /// The project's root, with links resolved.
    pub fn project(&self) -> &Path {
        &self.project
    }

    /// The user's home, with links resolved.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// A path for a person to read: relative inside the project, from `~` inside the home.
    pub fn show(&self, path: &Path) -> String {
        match (path.strip_prefix(&self.project), path.strip_prefix(&self.home)) {
            (Ok(relative), _) if relative.as_os_str().is_empty() => ".".to_owned(),
            (Ok(relative), _) => relative.display().to_string(),
            (_, Ok(relative)) => Path::new("~").join(relative).display().to_string(),
            _ => path.display().to_string(),
        }
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.variables.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// A variable of the environment that the agent's shell starts with.
    pub fn variable(&self, name: &str) -> Option<&str> {
        if name == "HOME" { self.home.to_str() } else { self.variables.get(name).map(String::as_str) }
    }
}
