//! What `install` offers to put in the user's config.

use std::env;
use std::str::FromStr;
use std::time::Duration;

use automode_classifier::providers::Network;
use automode_hosts::{Change, Host};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, value};

use crate::{App, Error, remote};

/// The keys that belong to one provider. A key left over from another must not be sent to the new one.
const PROVIDER_KEYS: &[&str] =
    &["model", "base_url", "api_key", "api_key_env", "api_key_command", "command", "environment", "abilities"];

/// A kind of model that `install` can set up.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ModelKind {
    /// Anthropic's API, with the key in `ANTHROPIC_API_KEY`.
    Anthropic,
    /// OpenAI's API, with the key in `OPENAI_API_KEY`.
    OpenAi,
    /// A model of a local Ollama.
    Ollama,
    /// Claude Code's or Codex's own program, and with it the user's subscription.
    Client(Host),
    /// No model.
    None,
}

/// A model to set up.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Offer {
    /// Its kind.
    pub kind: ModelKind,
    /// Its name, if not the provider's default.
    pub model: Option<String>,
}

/// The settings that `install` asks about. `None` leaves one as it is.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// The model.
    pub model: Option<Offer>,
    /// Whether it is routine to push the working branch and open its pull request.
    pub routine_push: Option<bool>,
}

/// Which of the [`Choices`] are still open.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Unsettled {
    /// The model.
    pub model: bool,
    /// Whether pushing is routine.
    pub routine_push: bool,
}

impl ModelKind {
    const NAMES: [(&str, Self); 6] = [
        ("anthropic", Self::Anthropic),
        ("openai", Self::OpenAi),
        ("ollama", Self::Ollama),
        ("claude", Self::Client(Host::ClaudeCode)),
        ("codex", Self::Client(Host::Codex)),
        ("none", Self::None),
    ];

    /// The variables with the vendor's key and with the server that the key is for.
    fn variables(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Anthropic => Some(("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL")),
            Self::OpenAi => Some(("OPENAI_API_KEY", "OPENAI_BASE_URL")),
            Self::Ollama | Self::Client(_) | Self::None => None,
        }
    }
}

impl FromStr for ModelKind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::NAMES.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, kind)| kind).ok_or_else(|| format!("use {}", Self::NAMES.map(|(name, _)| name).join(", ")))
    }
}

impl Offer {
    /// One line for a menu.
    pub fn describe(&self) -> String {
        match (self.kind, self.kind.variables()) {
            (_, Some((key, _))) => format!("the API that the key in {key} is for"),
            (ModelKind::Ollama, _) => format!("{} on Ollama", self.model.as_deref().unwrap_or("a model")),
            (ModelKind::Client(host), _) => format!("`{}`, with the login that it has (slower)", host.program()),
            _ => "none: nothing leaves this machine, and you decide what is not routine".into(),
        }
    }
}

impl App {
    /// Which choices the user's config has yet to make.
    pub fn unsettled_choices(&self) -> Result<Unsettled, Error> {
        let mut open = Unsettled { model: true, routine_push: true };
        self.edit_config(|config| {
            let provider = config.get("classifier").and_then(|classifier| classifier.get("provider"));
            open = Unsettled { model: provider.is_none(), routine_push: !config.contains_key("routine_push") };
            Ok(())
        })?;
        Ok(open)
    }

    /// The models that are at hand, ending with none. This asks the local Ollama which models it has.
    pub fn model_offers(&self) -> Vec<Offer> {
        let offers = |kind: ModelKind| {
            let is_at_hand = match (kind, kind.variables()) {
                (ModelKind::Ollama, _) => return self.ollama_models().into_iter().map(Some).collect(),
                (_, Some((key, _))) => self.locations.variable(key).is_some(),
                (ModelKind::Client(host), _) => self.on_path(host.program()).next().is_some(),
                _ => true,
            };
            if is_at_hand { vec![None] } else { Vec::new() }
        };
        let kinds = ModelKind::NAMES.into_iter().map(|(_, kind)| kind);
        kinds.flat_map(|kind| offers(kind).into_iter().map(move |model| Offer { kind, model })).collect()
    }

    /// The change to the user's config that these choices make, if any. No key is ever written to it.
    pub fn plan_config(&self, choices: &Choices) -> Result<Option<Change>, Error> {
        if choices.model.is_none() && choices.routine_push.is_none() {
            return Ok(None);
        }
        let settings = choices.model.as_ref().map(|offer| self.model_settings(offer)).transpose()?;
        let change = self.edit_config(|config| {
            if let Some(routine) = choices.routine_push {
                config["routine_push"] = value(routine);
            }
            let Some(settings) = settings else { return Ok(()) };
            let classifier = config.entry("classifier").or_insert_with(toml_edit::table);
            let classifier = classifier.as_table_like_mut().ok_or("`classifier` is not a table")?;
            let text = |item: Option<&Item>| item.map(|item| item.to_string().trim().to_owned());
            let mut earlier = DocumentMut::new();
            let identity =
                ["provider", "command"].into_iter().chain(settings.contains_key("base_url").then_some("base_url"));
            if identity.into_iter().any(|key| text(classifier.get(key)) != text(settings.get(key))) {
                earlier.extend(PROVIDER_KEYS.iter().filter_map(|key| Some((*key, classifier.remove(key)?))));
            }
            settings.into_iter().for_each(|(key, item)| *classifier.entry(&key).or_insert(item.clone()) = item.clone());
            // The file may hold the only copy of a key.
            if !earlier.is_empty() {
                let lines: String = earlier.to_string().lines().map(|line| format!("# {line}\n")).collect();
                let trailing = config.trailing().as_str().unwrap_or_default();
                config.set_trailing(format!("{trailing}\n# The earlier provider's settings:\n{lines}"));
            }
            Ok(())
        })?;
        Ok((change.old != change.new).then_some(change))
    }

    fn edit_config(&self, edit: impl FnOnce(&mut DocumentMut) -> Result<(), String>) -> Result<Change, Error> {
        Ok(Change::new(&self.locations.config, "records your choices", |text| {
            let mut config: DocumentMut =
                text.parse().map_err(|error: toml_edit::TomlError| error.message().to_owned())?;
            edit(&mut config).map(|()| config.to_string())
        })?)
    }

    fn model_settings(&self, offer: &Offer) -> Result<Table, Error> {
        let mut settings = Table::new();
        settings["provider"] = value(match offer.kind {
            ModelKind::Anthropic => "anthropic",
            ModelKind::OpenAi => "openai",
            ModelKind::Ollama => "ollama",
            ModelKind::Client(_) => "command",
            ModelKind::None => "none",
        });
        settings.extend(offer.model.iter().map(|model| ("model", value(model))));
        match (offer.kind, offer.kind.variables()) {
            // A key for a gateway must not go to the vendor.
            (_, Some((key, server))) => {
                if let Some(server) = self.locations.variable(server) {
                    settings.extend([("base_url", value(server)), ("api_key_env", value(key))]);
                }
            }
            (ModelKind::Ollama, _) if offer.model.is_none() => {
                return Err(Error::Refused("Ollama has no default model: name one with --model".into()));
            }
            (ModelKind::Ollama, _) => settings["base_url"] = value(self.ollama_url()),
            (ModelKind::Client(host), _) => self.pin_client(host, &mut settings)?,
            _ => {}
        }
        Ok(settings)
    }

    /// Fixes which program runs, and with whose login, because a repository can set a hook's environment.
    fn pin_client(&self, host: Host, settings: &mut Table) -> Result<(), Error> {
        let missing = || Error::Refused(format!("`{}` is not on the PATH", host.program()));
        let program = self.on_path(host.program()).next().ok_or_else(missing)?;
        settings["command"] = value(toml_edit::Array::from_iter([&*program.to_string_lossy()]));
        let (home, path) = (self.locations.home.to_string_lossy(), env::join_paths(self.path()).unwrap_or_default());
        let moved = ["CLAUDE_CONFIG_DIR", "CODEX_HOME"].into_iter();
        let moved = moved.filter_map(|name| Some((name, self.locations.variable(name)?)));
        let path = path.to_string_lossy();
        let variables = [("HOME", &*home), ("PATH", &*path)].into_iter().chain(moved);
        settings["environment"] = value(variables.collect::<toml_edit::InlineTable>());
        Ok(())
    }

    fn ollama_url(&self) -> String {
        match self.locations.variable("OLLAMA_HOST").unwrap_or("localhost").trim_end_matches('/') {
            url if url.contains("://") => url.into(),
            address if address.contains(':') => format!("http://{address}"),
            name => format!("http://{name}:11434"),
        }
    }

    fn ollama_models(&self) -> Vec<String> {
        let network = Network { trust_variables: self.locations.trusts_variables, ..Network::default() };
        let body = remote::get(&format!("{}/api/tags", self.ollama_url()), &network, Duration::from_secs(1))
            .unwrap_or_default();
        let tags: Value = serde_json::from_slice(&body).unwrap_or_default();
        let names = tags["models"].as_array().into_iter().flatten().filter_map(|model| model["name"].as_str());
        names.filter(|name| !name.contains("embed")).take(5).map(String::from).collect()
    }
}
