//! A repository's settings can loosen the policy only once its user has trusted them, exactly as they are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use automode_core::Digest;
use automode_effects::disk;
use automode_hosts::Host;

use crate::config::{Layer, PROJECT_FILE, Source};
use crate::host_rules::project_allowances;
use crate::{App, Error};

const DOCUMENT: &str = "trusted";

type Trusted = BTreeMap<String, BTreeSet<Digest>>;

/// A file of a project's that could loosen the policy.
#[derive(Clone, Debug)]
pub struct Proposal {
    /// The file.
    pub file: PathBuf,
    /// What it says, or its allow rules, one a line.
    pub content: String,
    /// Whether it is trusted as it stands.
    pub is_trusted: bool,
    digest: Digest,
}

impl App {
    /// What there is to trust in a project.
    pub fn proposals(&self, project: &Path) -> Result<Vec<Proposal>, Error> {
        let file = project.join(PROJECT_FILE);
        let own = Layer::read(&file, Source::Project)?.map(|layer| (file, layer.table.to_string(), layer.digest));
        let places = self.locations.host_places();
        let hosts = Host::ALL.into_iter().flat_map(|host| project_allowances(&host.rules(&places, project).rules));
        let hosts = hosts.map(|allowance| (allowance.file.clone(), allowance.text(), allowance.digest()));
        let proposals = own.into_iter().chain(hosts);
        proposals
            .map(|(file, content, digest)| {
                Ok(Proposal { is_trusted: self.is_trusted(project, &digest)?, file, content, digest })
            })
            .collect()
    }

    /// Trusts exactly these proposals of a project, and nothing else of it.
    pub fn trust(&self, project: &Path, proposals: &[Proposal]) -> Result<(), Error> {
        Ok(self.store.update(DOCUMENT, |trusted: &mut Trusted| {
            trusted.insert(key(project), proposals.iter().map(|proposal| proposal.digest.clone()).collect());
            trusted.retain(|_, digests| !digests.is_empty());
        })?)
    }

    pub(crate) fn is_trusted(&self, project: &Path, digest: &Digest) -> Result<bool, Error> {
        let trusted: Option<Trusted> = self.store.read(DOCUMENT)?;
        Ok(trusted.is_some_and(|trusted| trusted.get(&key(project)).is_some_and(|digests| digests.contains(digest))))
    }
}

fn key(project: &Path) -> String {
    disk::real_path(project).to_string_lossy().into_owned()
}
