use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::setup::{Edit, Step, find_hook, handler, hook_edits};
use crate::{Error, Host, Places, Registration, Setup, Status, files, json};

const CONFIG: &str = "config.toml";
const HOOKS: &str = "hooks.json";
const REQUIREMENTS: &str = "requirements.toml";

pub(crate) fn steps(setup: &Setup<'_>, registration: &Registration) -> Result<Vec<Step>, Error> {
    let (directory, mut hooks) = (setup.directory(), hook_edits(Host::Codex, registration));
    if setup.managed {
        hooks.push(Edit::set(&["features", "hooks"], true));
        let purpose = "registers the hook, blocks a call if the hook fails, and keeps hooks switched on";
        return Ok(vec![Step::new(directory.join(REQUIREMENTS), purpose, hooks)]);
    }
    let file = directory.join(HOOKS);
    let settings = files::read_json(&file)?;
    let trust = |event: &&str| {
        let groups = &settings["hooks"][event];
        let (group, index, mut entry) = match find_hook(&settings, event) {
            Some((group, index, old)) => (group, index, old.clone()),
            None => (json::items(groups).len(), 0, json!({})),
        };
        json::members(&handler(Host::Codex, registration, event)).for_each(|(key, value)| entry[key] = value.clone());
        let hash = trust_hash(event, &groups[group]["matcher"], &entry);
        let keys = spellings(&directory).into_iter().map(|directory| trust_key(&directory, event, group, index));
        keys.map(|key| Edit::set(&["hooks", "state", &key, "trusted_hash"], hash.as_str())).collect::<Vec<_>>()
    };
    let trust = Host::Codex.events().iter().flat_map(trust).collect();
    Ok(vec![
        Step::new(file, "registers the hook, and blocks a call if the hook fails", hooks),
        Step::new(directory.join(CONFIG), "trusts that hook, which Codex would otherwise skip", trust),
    ])
}

pub(crate) fn inspect(status: &mut Status, places: &Places, project: &Path) {
    let file = places.managed(Host::Codex).join(REQUIREMENTS);
    let requirements = status.load(&file, files::read_toml);
    status.find(Host::Codex, &file, true, &requirements);
    if requirements["allow_managed_hooks_only"] == true && status.registered.is_empty() {
        status.reinstall(Host::Codex, true, format!("{} allows only managed hooks", file.display()));
    }
    let directory = places.user(Host::Codex);
    let (file, config_file) = (directory.join(HOOKS), directory.join(CONFIG));
    let (settings, config) = (status.load(&file, files::read_json), status.load(&config_file, files::read_toml));
    status.find(Host::Codex, &file, false, &settings);
    check_trust(status, &directory, &settings, &config);
    let mut configs = vec![config_file, project.join(".codex/config.toml")];
    configs.dedup();
    for file in configs.iter().filter(|_| requirements["features"]["hooks"] != true) {
        let features = &files::read_toml(file).unwrap_or_default()["features"];
        if let Some(name) = ["hooks", "codex_hooks"].into_iter().find(|name| features[name] == false) {
            status.disabled(file, &format!("features.{name} = false"));
        }
    }
}

/// Checks that the `config` in `directory` lets Codex run each of automode's hooks in `settings`.
fn check_trust(status: &mut Status, directory: &Path, settings: &Value, config: &Value) {
    let mut untrusted = Vec::new();
    for &event in Host::Codex.events() {
        let Some((group, index, handler)) = find_hook(settings, event) else { continue };
        let state = &config["hooks"]["state"][trust_key(directory, event, group, index)];
        if state["enabled"] == false {
            let fault = format!("the hook for {event} is disabled in {}", directory.join(CONFIG).display());
            status.problem(fault, "enable it with `/hooks` in Codex");
        } else if state["trusted_hash"] != trust_hash(event, &settings["hooks"][event][group]["matcher"], handler) {
            untrusted.push(event);
        }
    }
    if !untrusted.is_empty() {
        status.reinstall(Host::Codex, false, format!("Codex skips the untrusted hook for {}", untrusted.join(", ")));
    }
}

/// Codex resolves links in the path of its directory only when a variable names it.
fn spellings(directory: &Path) -> Vec<PathBuf> {
    let real = soft_canonicalize::soft_canonicalize(directory).ok().filter(|real| real != directory);
    [directory.into()].into_iter().chain(real).collect()
}

fn trust_key(directory: &Path, event: &str, group: usize, index: usize) -> String {
    format!("{}:{}:{group}:{index}", directory.join(HOOKS).display(), snake_case(event))
}

/// The hash by which Codex knows a reviewed hook: that of its entry as JSON, with sorted keys and defaults filled in.
fn trust_hash(event: &str, matcher: &Value, handler: &Value) -> String {
    let mut handler = handler.clone();
    handler["async"] = (handler["async"] == true).into();
    let mut identity = json!({ "event_name": snake_case(event), "hooks": [handler] });
    if matcher.is_string() {
        identity["matcher"] = matcher.clone();
    }
    identity.sort_all_objects();
    Sha256::digest(identity.to_string()).iter().fold("sha256:".into(), |text, byte| format!("{text}{byte:02x}"))
}

fn snake_case(event: &str) -> String {
    let letters = event.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase()));
    letters.skip(1).collect()
}
