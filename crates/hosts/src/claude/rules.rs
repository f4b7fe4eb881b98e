use std::path::{Path, PathBuf};

use automode_core::Verdict;
use serde_json::Value;

use crate::{Host, Places, Rules, Scope, places};

/// The settings files that apply in `project`.
pub(super) fn settings_files(places: &Places, project: &Path) -> Vec<(PathBuf, Scope)> {
    let (managed, user) = (places.managed(Host::ClaudeCode), places.user(Host::ClaudeCode));
    let mut files = Vec::new();
    // Most machines have no managed settings, and one look at the directory then saves another.
    if managed.exists() {
        files.push((managed.join("managed-settings.json"), Scope::Managed));
        let drop_ins = places::list(&managed.join("managed-settings.d"), 1, "json");
        files.extend(drop_ins.into_iter().map(|file| (file, Scope::Managed)));
    }
    files.push((user.join("settings.json"), Scope::User));
    let own = project.join(".claude");
    if own != user {
        files.push((own.join("settings.json"), Scope::Project));
    }
    files.push((own.join("settings.local.json"), Scope::Project));
    files
}

pub(crate) fn rules(rules: &mut Rules, places: &Places, project: &Path) {
    let mut managed_only = false;
    for (file, scope) in settings_files(places, project) {
        rules.gather((file, scope), places::read_json, |collector, settings| {
            managed_only |= scope == Scope::Managed && settings["allowManagedPermissionRulesOnly"] == true;
            for (key, verdict) in [("deny", Verdict::Deny), ("ask", Verdict::Ask), ("allow", Verdict::Allow)] {
                match &settings["permissions"][key] {
                    Value::Null => {}
                    Value::Array(list) => {
                        for entry in list {
                            match entry.as_str() {
                                Some(rule) => collector.add(verdict, rule),
                                None => collector.fault(Some(verdict), format!("rule `{entry}` is not a string")),
                            }
                        }
                    }
                    _ => collector.fault(Some(verdict), format!("`permissions.{key}` is not a list")),
                }
            }
        });
    }
    rules.rules.retain(|rule| !managed_only || rule.scope == Scope::Managed || rule.verdict != Verdict::Allow);
}
