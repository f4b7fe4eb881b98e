use std::path::Path;

use automode_core::Verdict;
use serde_json::Value;

use super::tools::{TOOLS, mcp_name};
use crate::rules::Collector;
use crate::{Host, Places, Rules, files, json, tools};

/// The name of the policy that `install` writes. It hands calls to the gate, and is no rule of the user's.
pub(super) const OWN_POLICY: &str = "automode.toml";

/// The keys of a policy rule that narrow it in ways that automode's rules cannot.
const CONDITIONS: &[&str] = &["argsPattern", "commandRegex", "interactive", "modes", "subagent", "toolAnnotations"];

pub(crate) fn rules(rules: &mut Rules, places: &Places, project: &Path) {
    for (directory, scope) in places.scopes(Host::Gemini, project) {
        rules.gather((directory.join("settings.json"), scope), files::read_json, add_settings);
        for file in files::list(&directory.join("policies"), 1, "toml") {
            if !file.ends_with(OWN_POLICY) {
                rules.gather((file, scope), files::read_toml, |collector, policy| {
                    json::items(&policy["rule"]).iter().for_each(|rule| add_policy(collector, rule));
                });
            }
        }
    }
}

fn add_settings(collector: &mut Collector<'_>, settings: &Value) {
    let lists = [("exclude", Verdict::Deny), ("confirmationRequired", Verdict::Ask), ("allowed", Verdict::Allow)];
    for (key, verdict) in lists {
        for entry in json::strings(&settings["tools"][key]) {
            match entry.strip_suffix(')').and_then(|entry| entry.split_once('(')) {
                Some(("run_shell_command" | "ShellTool", prefix)) => collector.add_prefix(verdict, prefix),
                _ => collector.add(verdict, &tool_name(entry)),
            }
        }
    }
}

fn add_policy(collector: &mut Collector<'_>, rule: &Value) {
    let verdict = match rule["decision"].as_str() {
        Some("allow") => Verdict::Allow,
        Some("ask_user") => Verdict::Ask,
        Some("deny") => Verdict::Deny,
        _ => return collector.fault(None, format!("{} is not a decision", rule["decision"])),
    };
    let (prefixes, names) = (json::strings(&rule["commandPrefix"]), json::strings(&rule["toolName"]));
    let server = rule["mcpName"].as_str();
    // Gemini CLI applies its own ask and deny rules whatever a hook says, so one that is left out still holds. A
    // catch-all is left out too: it usually ranks below narrower allow rules, which automode's deny rules never do.
    let is_catch_all = prefixes.is_empty() && server.is_none() && verdict != Verdict::Allow;
    if is_catch_all || CONDITIONS.iter().any(|key| rule.get(key).is_some()) {
        return;
    }
    match server {
        _ if !prefixes.is_empty() => prefixes.iter().for_each(|prefix| collector.add_prefix(verdict, prefix)),
        Some(server) if names.is_empty() => collector.add(verdict, &format!("mcp__{server}__*")),
        Some(server) => names.iter().for_each(|name| collector.add(verdict, &format!("mcp__{server}__{name}"))),
        None => names.iter().for_each(|name| collector.add(verdict, &tool_name(name))),
    }
}

fn tool_name(name: &str) -> String {
    tools::canonical_name(TOOLS, name).map(String::from).or_else(|| mcp_name(name)).unwrap_or_else(|| name.into())
}
