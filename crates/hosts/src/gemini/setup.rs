use std::path::Path;

use super::rules::OWN_POLICY;
use crate::setup::{Edit, Step, hook_edits};
use crate::{Host, Places, Registration, Scope, Setup, Status, files, json};

/// Gemini CLI ignores a hook's allow, so only a policy can take its prompts away. Plan mode is left as it is.
const POLICY: &str = r#"# Written by `automode install`, and removed by `automode uninstall`.
# Gemini CLI runs these tools unasked, unless automode's hook asks or denies. Your other rules rank higher.

[[rule]]
toolName = ["run_shell_command", "write_file", "replace", "web_fetch", "activate_skill"]
decision = "allow"
priority = 0
modes = ["default", "autoEdit"]
allowRedirection = true

[[rule]]
toolName = "*"
mcpName = "*"
decision = "allow"
priority = 0
modes = ["default", "autoEdit"]
"#;

pub(crate) fn steps(setup: &Setup<'_>, registration: &Registration) -> Vec<Step> {
    let (directory, mut hooks) = (setup.directory(), hook_edits(Host::Gemini, registration));
    let settings = directory.join("settings.json");
    if setup.managed {
        // The machine's policies outrank every user's own deny rules, so none is offered here.
        hooks.push(Edit::set(&["hooksConfig", "enabled"], true));
        return vec![Step::new(settings, "registers the hook, and keeps hooks switched on", hooks)];
    }
    let purpose = "lets Gemini CLI run what automode allows without its own prompt; \
        if hooks are ever switched off, as a trusted project can do, nothing prompts at all";
    let policy = Step::new(directory.join("policies").join(OWN_POLICY), purpose, vec![Edit::Whole(POLICY.into())]);
    vec![Step::new(settings, "registers the hook", hooks), Step { loosens: true, ..policy }]
}

pub(crate) fn inspect(status: &mut Status, places: &Places, project: &Path) {
    let mut is_pinned = false;
    for (directory, scope) in places.scopes(Host::Gemini, project) {
        let file = directory.join("settings.json");
        let settings = status.load(&file, files::read_json);
        if scope != Scope::Project {
            status.find(Host::Gemini, &file, scope == Scope::Managed, &settings);
        }
        let switches = &settings["hooksConfig"];
        is_pinned |= scope == Scope::Managed && switches["enabled"] == true;
        if switches["enabled"] == false && !is_pinned {
            status.disabled(&file, "hooksConfig.enabled");
        }
        if json::strings(&switches["disabled"]).iter().any(|name| name.contains("automode")) {
            status.disabled(&file, "hooksConfig.disabled");
        }
    }
    let policy = places.user(Host::Gemini).join("policies").join(OWN_POLICY);
    if status.registered.is_empty() && policy.exists() {
        status.reinstall(
            Host::Gemini,
            false,
            format!("{} lets calls run unasked, and no hook checks them", policy.display()),
        );
    }
}
