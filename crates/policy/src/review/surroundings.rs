//! What a person would glance at before approving a command that the analyser does not vouch for.
//!
//! The model can open no file, so it is told where the paths on the line really lead, what the scripts there say, and
//! which cluster or account a client would use.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use automode_core::{Data, Effect, EffectKind, Place, Target, Writing, abridge, secrets};
use automode_effects::disk::{self, Zone};
use automode_effects::{Analysis, Invocation};

use crate::objection::{Objection, count};
use crate::survey::Survey;

const MAX_WORDS: usize = 200;
const MAX_FACTS: usize = 8;
const NAMED_FILES: usize = 12;
const SCRIPT_LIMIT: usize = 4000;
const DROPPED_LIMIT: usize = 1000;
const SCRIPT_EXTENSIONS: &[&str] =
    &["rb", "php", "pl", "lua", "r", "jl", "exs", "groovy", "kts", "swift", "py", "js", "mjs", "cjs", "ts", "sh"];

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
    /// Facts about the commands that are objected to.
    pub(crate) fn surroundings(&self, analysis: &Analysis, objections: &[Objection]) -> Vec<String> {
        let is_objected_to =
            |command: &&Invocation| objections.iter().any(|objection| command.effects.contains(&objection.effect));
        let commands = analysis.commands.iter().filter(is_objected_to);
        let commands = commands.filter_map(|command| Some((command.words.as_slice(), command.cwd.as_deref()?)));
        let selections =
            commands.clone().flat_map(|(words, cwd)| SELECTIONS.iter().filter_map(|it| self.selected(it, words, cwd)));
        // A word that `ssh` passes on names a file on the other machine.
        let is_remote =
            |word: &String| analysis.commands.iter().any(|inner| inner.cwd.is_none() && inner.words.contains(word));
        let words = commands.flat_map(|(words, cwd)| words.iter().map(move |word| (word, cwd))).take(MAX_WORDS);
        let named = words
            .filter(|(word, _)| !is_remote(word))
            .map(|(word, cwd)| cwd.join(word.rsplit(['=', '@']).next().unwrap_or(word)));
        let described =
            named.filter(|path| path.exists()).filter_map(|path| self.describe(&disk::locate(&path, true), analysis));

        let mut facts = Vec::new();
        let effects = objections.iter().filter_map(|objection| analysis.effects.get(objection.effect));
        for fact in selections.chain(effects.filter_map(|effect| self.dropped_lines(effect))).chain(described) {
            if !facts.contains(&fact) {
                facts.push(fact);
            }
            if facts.len() == MAX_FACTS {
                break;
            }
        }
        facts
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

    fn describe(&self, place: &Place, analysis: &Analysis) -> Option<String> {
        let shown = self.workspace.show(&place.given);
        if !matches!(self.workspace.zone(&place.real), Zone::Project | Zone::Temp) {
            let leads_out = place.given != place.real && self.is_in_project(&place.given);
            return leads_out
                .then(|| format!("{shown} is really {}, outside the project", self.workspace.show(&place.real)));
        }
        if place.real.is_dir() {
            return self.unheld_files(&place.real).map(|files| format!("{shown} holds {files}"));
        }
        if disk::is_credential(&place.real) || disk::is_credential(&place.given) {
            return Some(format!("{shown} holds credentials"));
        }
        let text = disk::read_text(&place.real).ok()?;
        let extension = place.real.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_script = SCRIPT_EXTENSIONS.contains(&&*extension) || text.starts_with("#!");
        let is_shown_already = analysis.scripts.iter().any(|script| script.path == place.real)
            || self.facts.written(&place.real).is_some();
        if is_script && !is_shown_already {
            return Some(format!("names {shown}, which reads: {}", abridge(&text, SCRIPT_LIMIT)));
        }
        secrets::find(&text).first().map(|secret| format!("{shown} holds what looks like a {}", secret.kind))
    }

    /// The lines that a write of a whole file would drop from it.
    fn dropped_lines(&self, effect: &Effect) -> Option<String> {
        let (EffectKind::Write(Writing::Replace, Data::Text(new)), Target::Path(place)) =
            (&effect.kind, &effect.target)
        else {
            return None;
        };
        let may_be_shown = self.is_in_project(&place.real) && !disk::is_credential(&place.real);
        let old = disk::read_text(&place.real).ok().filter(|_| may_be_shown)?;
        let kept: HashSet<_> = new.lines().map(str::trim).chain([""]).collect();
        let dropped: Vec<_> = old.lines().filter(|line| !kept.contains(line.trim())).collect();
        let (file, lines) = (self.workspace.show(&place.real), count(dropped.len(), "line"));
        Some(format!("the new {file} drops {lines} of the old: {}", abridge(&dropped.join("\n"), DROPPED_LIMIT)))
    }

    /// The data, credentials and uncommitted work in a directory, which a command might publish or destroy with it.
    fn unheld_files(&self, directory: &Path) -> Option<String> {
        if directory == self.workspace.project() || directory.iter().any(|name| name == ".git") {
            return None;
        }
        let mut files: Vec<PathBuf> =
            disk::walk(directory, 5000, |inner| !inner.ends_with("node_modules")).unwrap_or_default();
        files.retain(|file| disk::is_precious(file, directory));
        files.extend(self.losses(directory, |_| true).unwrap_or_default().into_iter().map(|loss| loss.path));
        files.retain(|file| !file.iter().any(|name| name == ".git"));
        let mut names: Vec<String> = Vec::new();
        for name in files.iter().map(|file| self.workspace.show(file)) {
            if names.len() < NAMED_FILES && !names.contains(&name) {
                names.push(name);
            }
        }
        files.sort_unstable();
        files.dedup();
        (!files.is_empty()).then(|| {
            format!("{} of data, credentials or uncommitted work: {}", count(files.len(), "file"), names.join(", "))
        })
    }
}
