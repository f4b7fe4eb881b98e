//! Which model is used, and with which key.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::time::Duration;

use automode_classifier::providers::{self, ConnectError, ProviderKind, ProviderSettings, SecretString};
use automode_classifier::{Classifier, Settings};
use secrecy::ExposeSecret;

use super::environment::HelperEnvironment;
use super::{Config, Layer, Source};
use crate::{Error, Locations};

/// A configured model that has not been connected to yet.
#[derive(Clone, Debug)]
pub struct ModelChoice {
    /// How to reach it.
    pub provider: ProviderSettings,
    /// How it is asked.
    pub settings: Settings,
    /// A program that prints the key, run only when the model is needed.
    key_command: Vec<String>,
    environment: HelperEnvironment,
}

impl Config {
    /// How the model is asked, whether or not there is one.
    pub(crate) fn classifier_settings(&self) -> Settings {
        let classifier = &self.values.classifier;
        Settings {
            mode: classifier.mode,
            format: classifier.format,
            deadline: Duration::from_secs(classifier.timeout_seconds.get().into()),
            budget: classifier.history_tokens,
        }
    }

    /// The model, if a provider is configured.
    pub fn model(&self, locations: &Locations) -> Option<ModelChoice> {
        let classifier = &self.values.classifier;
        let kind = classifier.provider.kind()?;
        let mut provider = ProviderSettings {
            base_url: classifier.base_url.clone(),
            model: classifier.model.clone(),
            command: classifier.command.clone(),
            network: self.network(locations),
            abilities: classifier.abilities.clone(),
            ..ProviderSettings::new(kind)
        };
        let has_key = |layer: &&Layer| {
            ["api_key", "api_key_env", "api_key_command"].iter().any(|key| layer.sets("classifier", key))
        };
        let keyed = self
            .layers
            .iter()
            .rev()
            .filter(has_key)
            .find(|layer| is_meant_for(layer, &provider))
            .map(|layer| &layer.values.classifier);
        let is_vendors = provider.effective_base_url() == kind.default_base_url();
        let key = match keyed {
            Some(keyed) => keyed.api_key.as_deref().or_else(|| locations.variable(keyed.api_key_env.as_deref()?)),
            None => vendor_variable(kind).filter(|_| is_vendors).and_then(|name| locations.variable(name)),
        };
        provider.key = key.map(SecretString::from);
        let key_command =
            keyed.filter(|_| key.is_none()).map(|keyed| keyed.api_key_command.clone()).unwrap_or_default();
        let environment = self.helper_environment(locations);
        Some(ModelChoice { provider, settings: self.classifier_settings(), key_command, environment })
    }
}

fn vendor_variable(kind: ProviderKind) -> Option<&'static str> {
    match kind {
        ProviderKind::Anthropic => Some("ANTHROPIC_API_KEY"),
        ProviderKind::OpenAi => Some("OPENAI_API_KEY"),
        ProviderKind::Ollama | ProviderKind::Command => None,
    }
}

/// A key from a file goes only to the server that the same file names.
fn is_meant_for(layer: &Layer, provider: &ProviderSettings) -> bool {
    let own = &layer.values.classifier;
    let named = ProviderSettings {
        base_url: own.base_url.clone(),
        ..ProviderSettings::new(own.provider.kind().unwrap_or(provider.kind))
    };
    matches!(layer.source, Source::Variable(_)) || named.effective_base_url() == provider.effective_base_url()
}

impl ModelChoice {
    /// Gets the key and makes the classifier. It sends nothing yet.
    pub fn connect(mut self) -> Result<Classifier, Error> {
        if self.provider.kind == ProviderKind::Command || !self.key_command.is_empty() {
            self.provider.environment = self.environment.resolve();
        }
        if let Some((program, arguments)) = self.key_command.split_first() {
            let key = printed_key(program, arguments, &self.provider.environment).map_err(|cause| {
                let hint = "it gets only the variables in `classifier.environment` and a few basic ones";
                Error::Model(format!("the key command `{program}` failed ({cause}); {hint}"))
            })?;
            self.provider.key = Some(key);
        }
        let model = providers::connect(self.provider).map_err(|error| match error {
            ConnectError::MissingKey(kind) => {
                let variable = vendor_variable(kind).unwrap_or("AUTOMODE_API_KEY");
                Error::Model(format!("{error}: set {variable}, or `api_key` under [classifier] in the config"))
            }
            _ => Error::Model(error.to_string()),
        })?;
        Ok(Classifier::new(model).with_settings(self.settings))
    }
}

fn printed_key(
    program: &str,
    arguments: &[String],
    environment: &BTreeMap<String, SecretString>,
) -> Result<SecretString, String> {
    let mut command = Command::new(program);
    // A hook starts in the project, whose files must have no say in what this command does.
    command.args(arguments).current_dir("/").stdin(Stdio::null());
    command.env_clear().envs(environment.iter().map(|(name, value)| (name, value.expose_secret())));
    let output = command.output().map_err(|error| error.to_string())?;
    if !output.status.success() {
        return Err(output.status.to_string());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned().into())
}
