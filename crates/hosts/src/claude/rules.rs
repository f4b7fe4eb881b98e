use std::path::{Path, PathBuf};

use automode_core::Verdict;
use serde_json::Value;

use crate::rules::Collector;
use crate::{Host, Places, Rules, Scope, files, json};

/// The settings files that apply in `project`.
pub(super) fn settings_files(places: &Places, project: &Path) -> Vec<(PathBuf, Scope)> {
    let [(managed, _), (user, _), (own, _)] = places.scopes(Host::ClaudeCode, project);
    let mut found = Vec::new();
    // Most machines have no managed settings, and one look at the directory then saves another.
    if managed.exists() {
        found.push((managed.join("managed-settings.json"), Scope::Managed));
        let drop_ins = files::list(&managed.join("managed-settings.d"), 1, "json");
        found.extend(drop_ins.into_iter().map(|file| (file, Scope::Managed)));
    }
    found.push((user.join("settings.json"), Scope::User));
    if own != user {
        found.push((own.join("settings.json"), Scope::Project));
    }
    found.push((own.join("settings.local.json"), Scope::Project));
    found
}

pub(crate) fn rules(rules: &mut Rules, places: &Places, project: &Path) {
    let mut managed_only = false;
    for (file, scope) in settings_files(places, project) {
        rules.gather((file, scope), files::read_json, |collector, settings| {
            managed_only |= scope == Scope::Managed && settings["allowManagedPermissionRulesOnly"] == true;
            for (key, verdict) in [("deny", Verdict::Deny), ("ask", Verdict::Ask), ("allow", Verdict::Allow)] {
                add_list(collector, verdict, key, &settings["permissions"][key]);
            }
        });
    }
    rules.rules.retain(|rule| !managed_only || rule.scope == Scope::Managed || rule.verdict != Verdict::Allow);
}

fn add_list(collector: &mut Collector<'_>, verdict: Verdict, key: &str, list: &Value) {
    if !list.is_null() && !list.is_array() {
        collector.fault(Some(verdict), format!("`permissions.{key}` is not a list"));
    }
    for entry in json::items(list) {
        match entry.as_str() {
            Some(rule) => collector.add(verdict, rule),
            None => collector.fault(Some(verdict), format!("rule `{entry}` is not a string")),
        }
    }
}
