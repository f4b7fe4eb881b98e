use std::path::Path;

use super::rules::settings_files;
use crate::setup::{Step, hook_edits};
use crate::{Host, Places, Registration, Scope, Setup, Status, files};

const DROP_IN: &str = "managed-settings.d/automode.json";

pub(crate) fn steps(setup: &Setup<'_>, registration: &Registration) -> Vec<Step> {
    let name = if setup.managed { DROP_IN } else { "settings.json" };
    let purpose = "registers the hook, and blocks a call if the hook fails";
    vec![Step::new(setup.directory().join(name), purpose, hook_edits(Host::ClaudeCode, registration))]
}

pub(crate) fn inspect(status: &mut Status, places: &Places, project: &Path) {
    for (file, scope) in settings_files(places, project) {
        let settings = status.load(&file, files::read_json);
        // A project's own hooks are the repository's commands, which nobody should be led to run.
        if scope != Scope::Project {
            status.find(Host::ClaudeCode, &file, scope == Scope::Managed, &settings);
        }
        let is_managed = status.registered.iter().any(|registered| registered.managed);
        if settings["disableAllHooks"] == true && (scope == Scope::Managed || !is_managed) {
            status.disabled(&file, "disableAllHooks");
        }
        if scope == Scope::Managed && settings["allowManagedHooksOnly"] == true {
            let has_drop_in = places.managed(Host::ClaudeCode).join(DROP_IN).exists();
            if !is_managed && !has_drop_in {
                status.reinstall(Host::ClaudeCode, true, format!("{} allows only managed hooks", file.display()));
            }
        }
    }
}
