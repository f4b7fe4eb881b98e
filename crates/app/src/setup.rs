//! From config to a gate.

use std::env;
use std::path::{Path, PathBuf};

use automode_core::{Mode, Rule};
use automode_effects::Workspace;
use automode_hosts::{Host, Places};
use automode_policy::{Gate, GateBuilder, Settings};

use crate::config::{Broken, Config, ModelChoice};
use crate::{App, Error};

/// All that a gate is made from.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The project's root.
    pub project: PathBuf,
    /// The config that the rest comes from.
    pub config: Config,
    /// The gate's settings, with the mode at `auto`.
    pub settings: Settings,
    /// The model, if there is one.
    pub model: Option<ModelChoice>,
    /// Allow rules that the host follows and the gate does not, because they came with the repository.
    pub(crate) untrusted_allowances: Vec<Rule>,
    pub(crate) instruction_files: Vec<PathBuf>,
}

impl App {
    /// The effective policy for a project, with the rules and instructions of `host` if one is named.
    pub fn setup(&self, project: &Path, host: Option<Host>) -> Result<Setup, Error> {
        self.setup_at(project, host.map(|host| (host, self.locations.host_places())), &mut Vec::new(), Broken::Refuse)
    }

    pub(crate) fn setup_at(
        &self,
        project: &Path,
        host: Option<(Host, Places)>,
        vetted: &mut Vec<(automode_core::Digest, bool)>,
        broken: Broken,
    ) -> Result<Setup, Error> {
        let config = self.load_config(project, broken)?;
        let mut setup = Setup {
            project: project.to_owned(),
            settings: config.settings(Mode::Auto),
            model: config.model(&self.locations),
            config,
            untrusted_allowances: Vec::new(),
            instruction_files: Vec::new(),
        };
        if let Some((host, places)) = host {
            let provider = setup.model.as_mut().map(|model| &mut model.provider);
            if let Some(provider) = provider
                .filter(|provider| provider.command.is_empty() && matches!(host, Host::ClaudeCode | Host::Codex))
            {
                provider.command = vec![host.program().to_owned()];
            }
            self.add_host_rules(&mut setup, host, &places, vetted, broken)?;
            setup.instruction_files =
                host.instruction_files().iter().map(|name| places.user(host).join(name)).collect();
        }
        Ok(setup)
    }

    /// This machine, as the analyser sees it from `project`.
    pub fn workspace(&self, project: &Path) -> Workspace {
        let locations = &self.locations;
        let own = [locations.config.clone(), locations.state.clone(), locations.managed.clone()];
        Workspace::new(project, &locations.home)
            .with_variables(locations.variables.clone())
            .guarding(own.into_iter().chain(env::current_exe().ok()))
    }
}

impl Setup {
    /// Starts a gate with this policy and model. It need not be for the project that the policy came from.
    pub fn gate(&self, workspace: Workspace) -> GateBuilder {
        let builder = Gate::builder_in(workspace)
            .settings(self.settings.clone())
            .programs(self.config.values.programs.clone())
            .instruction_files(self.instruction_files.clone());
        match self.model.clone() {
            Some(model) => builder.classifier(|| {
                model.connect().map_err(|error| match error {
                    Error::Model(cause) => cause,
                    other => other.to_string(),
                })
            }),
            None => builder,
        }
    }

    /// Whether the host has a rule that would let any call of `tool` through, were the gate to give no opinion.
    pub(crate) fn host_waves_through(&self, tool: &str) -> bool {
        let own = self.config.values.permissions.allow.len();
        let broad =
            self.settings.rules.allow.iter().skip(own).chain(&self.untrusted_allowances).filter(|rule| rule.is_broad());
        broad.into_iter().any(|rule| rule.is_for(tool))
    }
}
