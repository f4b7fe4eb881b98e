use std::collections::BTreeMap;
use std::env;
use std::path::{self, Path, PathBuf};

use automode_effects::repository;
use automode_policy::BuildError;

use crate::{Error, platform};

/// Where config and state are, and the environment that the program runs in.
#[derive(Clone)]
pub struct Locations {
    /// The user's home directory.
    pub home: PathBuf,
    /// The machine's config file.
    pub managed: PathBuf,
    /// The user's config file.
    pub config: PathBuf,
    /// Whether that file was asked for by name, so that its absence is an error.
    pub requires_config: bool,
    /// The state directory.
    pub state: PathBuf,
    /// The environment's variables.
    pub variables: BTreeMap<String, String>,
    /// Whether they are the user's own. A repository can set a hook's.
    pub trusts_variables: bool,
}

impl Locations {
    /// The usual places under `home`, with an empty environment.
    pub fn in_home(home: impl Into<PathBuf>) -> Self {
        let home = home.into();
        Self {
            managed: platform::MANAGED_CONFIG.into(),
            config: home.join(".config/automode/config.toml"),
            requires_config: false,
            state: home.join(".local/state/automode"),
            variables: BTreeMap::new(),
            trusts_variables: true,
            home,
        }
    }

    /// The places that this process's environment names, unless `config` or `state` is given.
    pub fn from_process(config: Option<&Path>, state: Option<&Path>) -> Result<Self, Error> {
        let mut locations = Self::in_home(env::home_dir().filter(|home| home.is_absolute()).ok_or(BuildError::NoHome)?);
        let variables =
            env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        locations.variables = variables.map(|(name, value)| (platform::variable_name(name), value)).collect();

        let choose = |given: Option<&Path>, variable: &str, below: &str| match given {
            Some(path) => path::absolute(path).map(Some).map_err(Error::file(path)),
            None => Ok(locations
                .variable(variable)
                .map(Path::new)
                .filter(|base| base.is_absolute())
                .map(|base| base.join(below))),
        };
        let chosen =
            (choose(config, "XDG_CONFIG_HOME", "automode/config.toml")?, choose(state, "XDG_STATE_HOME", "automode")?);
        locations.config = chosen.0.unwrap_or(locations.config);
        locations.state = chosen.1.unwrap_or(locations.state);
        locations.requires_config = config.is_some();
        Ok(locations)
    }

    /// Takes the variables to be a repository's: forgets the `AUTOMODE_*` ones, and lets no other choose a proxy, a
    /// certificate or a program in the project.
    #[must_use]
    pub fn ignoring_own_variables(mut self) -> Self {
        self.variables.retain(|name, _| !name.starts_with("AUTOMODE_"));
        self.trusts_variables = false;
        self
    }

    /// A variable's value, unless it is unset or empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// Where the hosts keep their settings, going by the environment.
    pub(crate) fn host_places(&self) -> automode_hosts::Places {
        automode_hosts::Places::new(&self.home).with_env(&|name| self.variable(name).map(str::to_owned))
    }
}

impl std::fmt::Debug for Locations {
    /// Leaves out the variables, which hold keys.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Locations").field("config", &self.config).field("state", &self.state).finish_non_exhaustive()
    }
}

/// The project that `directory` belongs to: its git work tree, unless that takes in all of `home`, or else itself.
pub fn project_of(directory: &Path, home: &Path) -> PathBuf {
    repository::find_root(directory).filter(|root| !home.starts_with(root)).unwrap_or_else(|| directory.to_owned())
}
