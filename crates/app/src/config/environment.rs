//! What is taken from the environment on the way to a model. A repository can set a hook's variables, and with them
//! could otherwise read the key or forge the answer.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use automode_classifier::providers::{Network, SecretString};
use automode_effects::repository;
use soft_canonicalize::soft_canonicalize;

use super::{Config, Provider};
use crate::Locations;

/// Variables that lead a program to no code and no settings.
const INERT: &[&str] = &["LANG", "LOGNAME", "USER"];
/// The directories that a program needs in order to start and to find its user's login.
const DIRECTORIES: &[&str] = &["APPDATA", "HOME", "LOCALAPPDATA", "SYSTEMROOT", "TEMP", "USERPROFILE"];
/// The way to the user's key ring.
const SESSION_BUS: &str = "DBUS_SESSION_BUS_ADDRESS";
const NO_PROXY_VARIABLES: &[&str] = &["NO_PROXY", "no_proxy"];
const NODE_CERTIFICATES: &str = "NODE_EXTRA_CA_CERTS";

impl Config {
    /// How servers are reached.
    pub(crate) fn network(&self, locations: &Locations) -> Network {
        let network = self.values.network.clone();
        Network { trust_variables: network.trust_variables || locations.trusts_variables, ..network }
    }

    /// What to put under `[network]`, if the variables name a proxy or certificates that the hook will ignore.
    pub fn network_advice(&self, locations: &Locations) -> Option<String> {
        let Network { proxy, ca_file, trust_variables, .. } = &self.values.network;
        let is_online = self.values.classifier.provider != Provider::None || self.values.remote.url.is_some();
        let first_set = |names: &[&'static str]| names.iter().copied().find(|name| locations.variable(name).is_some());
        let certificates = first_set(Network::CERTIFICATE_VARIABLES).or(first_set(&[NODE_CERTIFICATES]));
        let (variables, keys): (Vec<_>, Vec<_>) = [
            first_set(Network::PROXY_VARIABLES).filter(|_| proxy.is_none()).zip(Some("`proxy`")),
            certificates.filter(|_| ca_file.is_none()).zip(Some("`ca_file`")),
        ]
        .into_iter()
        .flatten()
        .unzip();
        (is_online && !trust_variables && !keys.is_empty()).then(|| {
            format!(
                "the hook ignores {}, which a repository could set too; if your network needs that, set {} under \
                 [network] in {}",
                variables.join(" and "),
                keys.join(" and "),
                locations.config.display()
            )
        })
    }

    pub(super) fn helper_environment(&self, locations: &Locations) -> HelperEnvironment {
        let names = ["PATH", SESSION_BUS].iter().chain(DIRECTORIES).chain(INERT);
        let network = network_variables(&self.network(locations), locations);
        let network = network.into_iter().map(|(name, value)| (name.to_owned(), value));
        let configured = network.chain(self.values.classifier.environment.clone());
        HelperEnvironment {
            inherited: names.filter_map(|&name| Some((name, locations.variable(name)?.to_owned()))).collect(),
            configured: configured.map(|(name, value)| (name, value.into())).collect(),
            project: (!locations.trusts_variables).then(|| self.project.clone()),
            config: locations.config.clone(),
        }
    }
}

/// The variables for the key command and for the provider `command`.
#[derive(Clone, Debug)]
pub(super) struct HelperEnvironment {
    inherited: Vec<(&'static str, String)>,
    configured: BTreeMap<String, SecretString>,
    /// The project, if it may have set the variables.
    project: Option<PathBuf>,
    /// The user's config file.
    config: PathBuf,
}

impl HelperEnvironment {
    /// The program's whole environment. This looks at the disk, so it waits until a program is to run.
    pub(super) fn resolve(self) -> BTreeMap<String, SecretString> {
        let untrusted = self.untrusted_directory();
        let vetted = |path: &Path| {
            let real = path.is_absolute().then(|| soft_canonicalize(path).ok())??;
            untrusted.as_ref().is_none_or(|project| !real.starts_with(project)).then_some(real.into_os_string())
        };
        let inherited = self.inherited.into_iter().filter_map(|(name, value)| {
            let kept = match name {
                "PATH" => env::join_paths(env::split_paths(&value).filter_map(|path| vetted(&path))).ok()?,
                // Other kinds of address start a program.
                SESSION_BUS => (value.starts_with("unix:") && !value.contains(';')).then_some(value)?.into(),
                _ if DIRECTORIES.contains(&name) => vetted(value.as_ref())?,
                _ => value.into(),
            };
            Some((name.to_owned(), kept.into_string().ok().filter(|value| !value.is_empty())?.into()))
        });
        inherited.chain(self.configured).collect()
    }

    /// Where no inherited path may lead: the project's whole work tree, since `HOME` has a say in what the project is.
    /// A directory that holds the user's config is their home, and no stranger's.
    fn untrusted_directory(&self) -> Option<PathBuf> {
        let project = self.project.clone()?;
        let mut candidates = repository::find_root(&project).into_iter().chain([project]);
        let directory = candidates.find(|directory| !self.config.starts_with(directory))?;
        Some(soft_canonicalize(&directory).unwrap_or(directory))
    }
}

/// The network's settings, as other programs take them.
fn network_variables(network: &Network, locations: &Locations) -> Vec<(&'static str, String)> {
    let mut variables = Vec::new();
    if network.trust_variables {
        let names =
            [Network::PROXY_VARIABLES, NO_PROXY_VARIABLES, Network::CERTIFICATE_VARIABLES, &[NODE_CERTIFICATES]];
        variables.extend(names.concat().into_iter().filter_map(|name| Some((name, locations.variable(name)?.into()))));
    }
    let mut set =
        |names: &[&'static str], value: &str| variables.extend(names.iter().map(|&name| (name, value.into())));
    if let Some(proxy) = &network.proxy {
        set(Network::PROXY_VARIABLES, proxy);
        set(NO_PROXY_VARIABLES, &[&["localhost,127.0.0.1,::1".to_owned()], &*network.no_proxy].concat().join(","));
    }
    if let Some(file) = &network.ca_file {
        set(&["CODEX_CA_CERTIFICATE", NODE_CERTIFICATES], &file.to_string_lossy());
    }
    variables
}
