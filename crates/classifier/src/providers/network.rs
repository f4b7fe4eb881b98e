use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// How servers are reached. By default, directly, and trusting the system's certificate authorities.
#[derive(Clone, Default, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Network {
    /// The URL of a proxy for every host but this machine.
    pub proxy: Option<String>,
    /// The domains, addresses and address ranges that are reached without `proxy`.
    pub no_proxy: Vec<String>,
    /// The absolute path of a PEM file of certificate authorities, which are trusted besides the system's.
    pub ca_file: Option<PathBuf>,
    /// Whether `HTTPS_PROXY`, `SSL_CERT_FILE` and the like are followed. Whoever can set them can then read the key
    /// and forge the answers.
    pub trust_variables: bool,
}

impl Network {
    /// The variables that name a proxy.
    pub const PROXY_VARIABLES: &[&str] =
        &["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];

    /// The variables that replace the system's certificate authorities.
    pub const CERTIFICATE_VARIABLES: &[&str] = &["SSL_CERT_FILE", "SSL_CERT_DIR"];
}

impl fmt::Debug for Network {
    /// Leaves out the proxy, whose URL may hold a password.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network")
            .field("ca_file", &self.ca_file)
            .field("trust_variables", &self.trust_variables)
            .finish_non_exhaustive()
    }
}
