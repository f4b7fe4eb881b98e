use std::path::{Path, PathBuf};

use automode_core::Verdict;
use serde_json::Value;

use super::tools::{TOOLS, mcp_name};
use crate::rules::Collector;
use crate::{Host, Places, Rules, Scope, files, json, tools};

/// The names that a config file may have, the stronger last.
pub(super) const CONFIG_FILES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

/// The config files that apply in `project`.
pub(super) fn config_files(places: &Places, project: &Path) -> impl Iterator<Item = (PathBuf, Scope)> {
    let [managed, user, own] = places.scopes(Host::OpenCode, project);
    let directories = [managed, user, (project.into(), Scope::Project), own];
    directories.into_iter().flat_map(|(directory, scope)| CONFIG_FILES.map(|name| (directory.join(name), scope)))
}

pub(crate) fn rules(rules: &mut Rules, places: &Places, project: &Path) {
    for file in config_files(places, project) {
        rules.gather(file, files::read_json, |collector, config| {
            let servers: Vec<_> = json::members(&config["mcp"]).map(|(name, _)| name.clone()).collect();
            for (permission, setting) in json::members(&config["permission"]) {
                let tool = tools::canonical_name(TOOLS, permission).map(String::from);
                // Permissions such as `external_directory` are about no one tool.
                let Some(tool) = tool.or_else(|| mcp_name(permission, &servers)) else { continue };
                match setting {
                    Value::Object(patterns) => {
                        patterns.iter().for_each(|(pattern, action)| add(collector, &tool, pattern, action));
                    }
                    action => add(collector, &tool, "*", action),
                }
            }
        });
    }
}

fn add(collector: &mut Collector<'_>, tool: &str, pattern: &str, action: &Value) {
    let verdict = match action.as_str() {
        Some("allow") => Verdict::Allow,
        Some("ask") => Verdict::Ask,
        Some("deny") => Verdict::Deny,
        _ => return collector.fault(None, format!("{action} is not allow, ask or deny")),
    };
    match (pattern, tool) {
        // A catch-all is the default that narrower rules override. At ask it is what hands calls to the gate.
        ("*", _) if !tool.starts_with("mcp__") => {}
        // A relative path starts at the project, and an absolute one gains the second slash that marks it so.
        (_, "Edit" | "Read") => {
            let anchored = if pattern.starts_with(['~', '*']) { pattern.to_owned() } else { format!("/{pattern}") };
            collector.add(verdict, &format!("{tool}({anchored})"));
        }
        _ => collector.add(verdict, &format!("{tool}({pattern})")),
    }
}
