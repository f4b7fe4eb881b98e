use std::path::Path;

use serde_json::{Value, json};

use super::rules::{CONFIG_FILES, config_files};
use crate::setup::{Edit, Step, command_line};
use crate::{Error, Host, Places, Registered, Registration, Setup, Status, files, json};

const PLUGIN: &str = include_str!("../../plugin/automode.js");
const PLUGIN_FILE: &str = "plugins/automode.js";
/// How the plugin's line with the hook's command begins.
const COMMAND_LINE: &str = "const COMMAND = ";

pub(crate) fn steps(setup: &Setup<'_>, registration: &Registration) -> Result<Vec<Step>, Error> {
    let directory = setup.directory();
    let plugin = directory.join(PLUGIN_FILE);
    let [plain, commented] = CONFIG_FILES.map(|name| directory.join(name));
    let (config, other) = if commented.exists() { (commented, plain) } else { (plain, commented) };
    let settings = files::read_json(&config)?;
    let (purpose, edits) = if setup.managed {
        let url =
            url::Url::from_file_path(&plugin).map_err(|()| Error::content(&plugin, "the path is not absolute"))?;
        let mut plugins = json::items(&settings["plugin"]).to_vec();
        plugins.extend(Some(json!(url.as_str())).filter(|own| !plugins.contains(own)));
        ("loads that plugin", vec![Edit::set(&["plugin"], plugins)])
    } else {
        let is_shadowing = files::read_json(&other)?.get("permission").is_some();
        let edits = if is_shadowing { Vec::new() } else { ask_by_default(&settings["permission"]) };
        ("makes OpenCode ask by default, which the plugin answers; should it not load, you are asked", edits)
    };
    let text = plugin_text(&registration.words(Host::OpenCode));
    let plugin = Step::new(plugin, "adds the plugin that runs the hook", vec![Edit::Whole(text)]);
    Ok([plugin].into_iter().chain((!edits.is_empty()).then(|| Step::new(config, purpose, edits))).collect())
}

/// Turns the default for commands and fetches from allow to ask. Whatever the user has restricted stays as it is.
///
/// `edit` is left alone: set here, it would override the plan agent's denial.
fn ask_by_default(permission: &Value) -> Vec<Edit> {
    let is_open = |setting: &Value| setting.is_null() || setting == "allow";
    if permission.is_string() || json::members(permission).any(|(key, setting)| key == "*" && !is_open(setting)) {
        return Vec::new();
    }
    let edit = |name| match &permission[name] {
        Value::Object(_) if is_open(&permission[name]["*"]) => Some(Edit::set(&["permission", name, "*"], "ask")),
        setting => is_open(setting).then(|| Edit::set(&["permission", name], "ask")),
    };
    ["bash", "webfetch"].into_iter().filter_map(edit).collect()
}

fn plugin_text(words: &[String]) -> String {
    let own = format!("{COMMAND_LINE}{};", json!(words));
    PLUGIN.lines().flat_map(|line| [if line.starts_with(COMMAND_LINE) { &own } else { line }, "\n"]).collect()
}

pub(crate) fn inspect(status: &mut Status, places: &Places, project: &Path) {
    for (directory, managed) in [(places.managed(Host::OpenCode), true), (places.user(Host::OpenCode), false)] {
        let file = directory.join(PLUGIN_FILE);
        let text = status.load(&file, files::read_text);
        let list = text.lines().find_map(|line| line.strip_prefix(COMMAND_LINE)?.strip_suffix(';'));
        let words: Vec<String> = list.and_then(|list| serde_json::from_str(list).ok()).unwrap_or_default();
        // OpenCode skips a broken plugin without a word.
        if !text.is_empty() && text != plugin_text(&words) {
            status.reinstall(Host::OpenCode, managed, format!("{} was changed, or is out of date", file.display()));
        }
        if !words.is_empty() {
            status.registered.push(Registered { file, managed, command: command_line(&words) });
        }
    }
    config_files(places, project).for_each(|(file, _)| _ = status.load(&file, files::read_json));
}
