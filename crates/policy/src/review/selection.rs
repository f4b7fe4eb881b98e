//! Which cluster, account or project a client would use.

use std::path::Path;

use automode_core::abridge;
use automode_effects::disk;

use crate::survey::Survey;

/// A setting that decides where some clients' commands go.
struct Selection {
    programs: &'static [&'static str],
    what: &'static str,
    /// An option that overrides it.
    option: &'static str,
    variable: &'static str,
    /// From the home directory if it starts with `~/`, and else from the working directory.
    file: &'static str,
    /// What precedes the value on its line.
    key: &'static str,
}

const SELECTIONS: &[Selection] = &[
    Selection {
        programs: &["kubectl", "helm", "oc", "flux", "skaffold", "helmfile"],
        what: "Kubernetes context",
        option: "context",
        variable: "",
        file: "~/.kube/config",
        key: "current-context:",
    },
    Selection {
        programs: &["terraform", "tofu"],
        what: "Terraform workspace",
        option: "-chdir",
        variable: "TF_WORKSPACE",
        file: ".terraform/environment",
        key: "",
    },
    Selection {
        programs: &["docker", "docker-compose"],
        what: "Docker context",
        option: "--context",
        variable: "DOCKER_CONTEXT",
        file: "~/.docker/config.json",
        key: "\"currentContext\":",
    },
    Selection {
        programs: &["gcloud", "gsutil", "bq"],
        what: "Google Cloud project",
        option: "--project",
        variable: "CLOUDSDK_CORE_PROJECT",
        file: "~/.config/gcloud/configurations/config_default",
        key: "project =",
    },
    Selection {
        programs: &["aws", "cdk", "sam", "terraform", "tofu"],
        what: "AWS profile",
        option: "--profile",
        variable: "AWS_PROFILE",
        file: "",
        key: "",
    },
    Selection {
        programs: &["fly", "flyctl"],
        what: "Fly app",
        option: "-a",
        variable: "FLY_APP",
        file: "fly.toml",
        key: "app =",
    },
    Selection {
        programs: &["firebase"],
        what: "Firebase project",
        option: "--project",
        variable: "",
        file: ".firebaserc",
        key: "\"default\":",
    },
];

impl Survey<'_> {
    /// What is selected for the command with these `words`.
    pub(super) fn selections(&self, words: &[String], cwd: &Path) -> impl Iterator<Item = String> {
        SELECTIONS.iter().filter_map(move |selection| self.selected(selection, words, cwd))
    }

    fn selected(&self, selection: &Selection, words: &[String], cwd: &Path) -> Option<String> {
        let program = words.first()?.rsplit('/').next()?;
        let is_overridden = words.iter().any(|word| word.starts_with('-') && word.contains(selection.option));
        if !selection.programs.contains(&program) || is_overridden {
            return None;
        }
        let file = selection
            .file
            .strip_prefix("~/")
            .map_or_else(|| cwd.join(selection.file), |rest| self.workspace.home().join(rest));
        let in_file = || {
            let text = disk::read_text(&file).ok()?;
            let (_, rest) = text
                .lines()
                .filter(|line| !line.trim_start().starts_with('#'))
                .find_map(|line| line.split_once(selection.key))?;
            Some(rest.split([',', '}', '#']).next()?.trim().trim_matches(['"', '\'']).to_owned())
        };
        let value = self.workspace.variable(selection.variable).map(str::to_owned).or_else(in_file)?;
        Some(format!("unless the call selects another, the {} in use is {}", selection.what, abridge(&value, 200)))
    }
}
