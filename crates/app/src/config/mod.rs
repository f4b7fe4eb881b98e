//! Layered configuration: the user's file, the project's, variables, and the machine's.

mod environment;
mod layer;
mod model;
mod report;
mod schema;

use std::path::{Path, PathBuf};

use automode_core::{DenialLimits, Digest, Mode};
use automode_effects::Programs;
use automode_policy::{Rules, Settings};
use automode_prompt::{DEFAULTS, Template};
pub(crate) use layer::Layer;
pub use layer::Source;
pub use model::ModelChoice;
pub use report::Entry;
use schema::CONFIG_VERSION;
pub use schema::{Classifier, Limits, Permissions, Policy, Probe, Provider, Remote, Values};
use toml::{Table, Value};

use crate::{App, Error};

/// The name of a project's config file.
pub const PROJECT_FILE: &str = ".automode.toml";

/// The settings in force for one project.
#[derive(Clone)]
pub struct Config {
    /// All layers, merged.
    pub values: Values,
    /// Settings that are ignored, or that probably do not do what their author meant.
    pub warnings: Vec<String>,
    project: PathBuf,
    layers: Vec<Layer>,
    /// The plain-language rules of a project that is not trusted.
    project_deny: Vec<String>,
}

/// What to do about a file of settings that cannot be read.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Broken {
    Refuse,
    /// Leave it out. Its rules are then missing, so the result may only be used to deny.
    Skip,
}

impl App {
    /// Loads the settings for a project.
    pub fn config(&self, project: &Path) -> Result<Config, Error> {
        self.load_config(project, Broken::Refuse)
    }

    pub(crate) fn load_config(&self, project: &Path, broken: Broken) -> Result<Config, Error> {
        let locations = &self.locations;
        let is_heeded = |layer: &Result<Layer, Error>| layer.is_ok() || broken == Broken::Refuse;
        let read = |path: &Path, source| Layer::read(path, source).transpose().filter(is_heeded).transpose();
        let user = read(&locations.config, Source::User)?;
        if user.is_none() && locations.requires_config {
            return Err(Error::Config {
                place: locations.config.display().to_string(),
                problem: "the file does not exist".into(),
            });
        }
        let mut config = Config {
            values: Values::default(),
            warnings: Vec::new(),
            project: project.to_owned(),
            layers: Vec::new(),
            project_deny: Vec::new(),
        };
        config.layers.extend(user);
        if let Some(layer) = read(&project.join(PROJECT_FILE), Source::Project)? {
            config.add_project(layer, |digest| self.is_trusted(project, digest))?;
        }
        for layer in &mut config.layers {
            let is_project = matches!(layer.source, Source::Project(_));
            let is_its_to_set = |key: &str, _: &Value| {
                !(matches!(key, "policy.template" | "policy.force_external")
                    || (is_project && (key.starts_with("remote.") || key.starts_with("network."))))
            };
            let ignored = layer.retain(is_its_to_set)?;
            config.warnings.extend(
                ignored
                    .iter()
                    .map(|key| format!("{}: `{key}` cannot be set in this file, and is ignored", layer.source)),
            );
        }
        config.layers.extend(Layer::of_variables(locations).filter(is_heeded).collect::<Result<Vec<_>, _>>()?);
        config.layers.extend(read(&locations.managed, Source::Managed)?);
        config.merge()?;
        let Permissions { allow, ask, deny } = &config.values.permissions;
        config
            .warnings
            .extend([allow, ask, deny].into_iter().flatten().filter_map(|rule| rule.suspicion(&locations.home)));
        Ok(config)
    }
}

impl Config {
    /// Until its user trusts that exact file, a project can only tighten.
    fn add_project(
        &mut self,
        mut layer: Layer,
        is_trusted: impl FnOnce(&Digest) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        if !is_trusted(&layer.digest)? {
            let policy = &layer.values.policy;
            self.project_deny = policy
                .soft_deny
                .iter()
                .flatten()
                .chain(&policy.hard_deny)
                .filter(|rule| *rule != DEFAULTS)
                .cloned()
                .collect();
            let limits = self.layers.last().map(|user| user.values.limits.clone()).unwrap_or_default();
            let is_at_most = |value: &Value, limit: u32| value.as_integer().is_some_and(|value| value <= limit.into());
            let ignored = layer.retain(|key, value| match key {
                "version" | "permissions.ask" | "permissions.deny" => true,
                "tighten_only" => value.as_bool() == Some(true),
                "routine_push" => value.as_bool() == Some(false),
                "limits.denials_in_a_row" => is_at_most(value, limits.denials_in_a_row.get()),
                "limits.denials_in_session" => is_at_most(value, limits.denials_in_session.get()),
                _ => false,
            })?;
            let ignored: Vec<_> =
                ignored.into_iter().filter(|key| !matches!(&**key, "policy.soft_deny" | "policy.hard_deny")).collect();
            if !ignored.is_empty() {
                let keys = ignored.join("`, `");
                self.warnings.push(format!("{}: ignoring `{keys}` until you run `automode trust`", layer.source));
            }
        }
        self.layers.push(layer);
        Ok(())
    }

    fn merge(&mut self) -> Result<(), Error> {
        self.values = match self.layers.as_slice() {
            [] => return Ok(()),
            [only] => only.values.clone(),
            layers => {
                let mut merged = Table::new();
                layers.iter().for_each(|layer| overlay(&mut merged, &layer.table, ""));
                merged.remove("programs");
                let mut values = typed(merged)?;
                values.programs =
                    layers.iter().map(|layer| layer.values.programs.clone()).fold(values.programs, Programs::merge);
                values.enabled = layers.iter().map(|layer| layer.values.enabled).max().unwrap_or_default();
                values
            }
        };
        let broad = self.values.permissions.allow.iter().filter(|rule| rule.is_broad());
        self.warnings
            .extend(broad.map(|rule| format!("the allow rule {rule} amounts to \"run anything\", and is ignored")));
        self.warnings.extend(self.prompt_policy().warnings().iter().map(|warning| format!("policy: {warning}")));
        Ok(())
    }

    /// These settings as the gate takes them.
    pub(crate) fn settings(&self, mode: Mode) -> Settings {
        let Values { permissions, limits, routine_push, tighten_only, .. } = &self.values;
        Settings {
            mode,
            rules: Rules {
                allow: permissions.allow.clone(),
                ask: permissions.ask.clone(),
                deny: permissions.deny.clone(),
                managed_deny: self.managed().map(|managed| managed.permissions.deny.clone()).unwrap_or_default(),
            },
            limits: DenialLimits {
                in_a_row: limits.denials_in_a_row.get(),
                in_session: limits.denials_in_session.get(),
            },
            policy: self.prompt_policy(),
            routine_push: *routine_push,
            tighten_only: *tighten_only,
        }
    }

    fn managed(&self) -> Option<&Values> {
        self.layers.last().filter(|layer| matches!(layer.source, Source::Managed(_))).map(|layer| &layer.values)
    }

    /// The managed lists are the baseline, and the others the user's.
    fn prompt_policy(&self) -> automode_prompt::Policy {
        let own = self.layers.iter().filter(|layer| !matches!(layer.source, Source::Managed(_)));
        let own: Vec<_> = own.map(|layer| &layer.values.policy).collect();
        let managed = self.managed().map(|managed| &managed.policy);
        let has_baseline = managed
            .is_some_and(|lists| lists.allow.is_some() || lists.soft_deny.is_some() || lists.environment.is_some());
        let hard_deny =
            || [DEFAULTS.to_owned()].into_iter().chain(self.values.policy.hard_deny.iter().cloned()).collect();
        let rules = |layers: &[&Policy]| automode_prompt::Rules {
            allow: layers.iter().filter_map(|lists| lists.allow.clone()).reduce(|a, b| [a, b].concat()),
            soft_deny: layers.iter().filter_map(|lists| lists.soft_deny.clone()).reduce(|a, b| [a, b].concat()),
            environment: layers.iter().filter_map(|lists| lists.environment.clone()).reduce(|a, b| [a, b].concat()),
            hard_deny: Some(hard_deny()),
        };
        automode_prompt::Policy {
            rules: rules(&own),
            template: self.values.policy.template.unwrap_or(if has_baseline {
                Template::Internal
            } else {
                Template::External
            }),
            force_external: self.values.policy.force_external,
            baseline: automode_prompt::Rules { hard_deny: None, ..rules(managed.as_slice()) },
            extra_deny: self.project_deny.clone(),
        }
    }
}

impl std::fmt::Debug for Config {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Config").field("values", &self.values).finish_non_exhaustive()
    }
}

/// Whether the lists in this section add up over the layers. Any other value replaces the one below it.
fn accumulates(section: &str) -> bool {
    matches!(section, "permissions" | "policy")
}

fn overlay(lower: &mut Table, upper: &Table, section: &str) {
    for (key, value) in upper {
        match (lower.get_mut(key), value) {
            (Some(Value::Table(lower)), Value::Table(upper)) => overlay(lower, upper, key),
            (Some(Value::Array(lower)), Value::Array(upper)) if accumulates(section) => lower.extend_from_slice(upper),
            _ => drop(lower.insert(key.clone(), value.clone())),
        }
    }
}

fn typed(table: Table) -> Result<Values, Error> {
    table.try_into().map_err(|error: toml::de::Error| Error::Config {
        place: "the merged config".into(),
        problem: error.message().into(),
    })
}
