//! The host's own permission rules, so that a user keeps one policy.

use std::path::{Path, PathBuf};

use automode_core::{Digest, Rule, Verdict};
use automode_effects::disk;
use automode_effects::repository::{self, Repository};
use automode_hosts::{Host, HostRule, Places, Scope};

use crate::config::Broken;
use crate::{App, Error, Setup};

/// The allow rules in one of a project's files.
pub(crate) struct Allowance {
    pub(crate) file: PathBuf,
    rules: Vec<Rule>,
}

impl Allowance {
    pub(crate) fn text(&self) -> String {
        self.rules.iter().map(|rule| format!("allow {rule}\n")).collect()
    }

    pub(crate) fn digest(&self) -> Digest {
        Digest::of(self.text())
    }

    /// Claude Code keeps the user's "don't ask again" answers in this file. They are the user's as long as the
    /// repository did not bring the file with it.
    fn is_users_own(&self) -> bool {
        let real = disk::real_path(&self.file);
        let is_untracked = |root: PathBuf| {
            Repository::open(&root).and_then(|repository| repository.is_tracked(&real)).is_ok_and(|tracked| !tracked)
        };
        self.file.ends_with(".claude/settings.local.json") && repository::find_root(&real).is_some_and(is_untracked)
    }
}

pub(crate) fn project_allowances(rules: &[HostRule]) -> Vec<Allowance> {
    let allowed: Vec<_> =
        rules.iter().filter(|rule| rule.scope == Scope::Project && rule.verdict == Verdict::Allow).collect();
    let files = allowed.chunk_by(|a, b| a.file == b.file);
    files
        .filter_map(|rules| {
            Some(Allowance {
                file: rules.first()?.file.clone(),
                rules: rules.iter().map(|rule| rule.rule.clone()).collect(),
            })
        })
        .collect()
}

impl App {
    /// Adds a host's rules to a set-up.
    ///
    /// `vetted` remembers which project files were found to be the user's own, because finding that out takes git.
    pub(crate) fn add_host_rules(
        &self,
        setup: &mut Setup,
        host: Host,
        places: &Places,
        vetted: &mut Vec<(Digest, bool)>,
        broken: Broken,
    ) -> Result<(), Error> {
        if !setup.config.values.host_rules {
            return Ok(());
        }
        let project: &Path = &setup.project;
        let found = host.rules(places, project);
        // Claude Code skips a file that does not parse, so its deny rules would vanish. Any other fault is in a rule
        // that the host may understand and still applies.
        if let Some(fault) = found.faults.iter().find(|fault| host == Host::ClaudeCode && fault.verdict.is_none())
            && broken == Broken::Refuse
        {
            return Err(Error::Config { place: fault.file.display().to_string(), problem: fault.problem.clone() });
        }
        setup
            .config
            .warnings
            .extend(found.faults.iter().map(|fault| format!("{}: {}", fault.file.display(), fault.problem)));

        let rules = &mut setup.settings.rules;
        let known = std::mem::take(vetted);
        for allowance in project_allowances(&found.rules) {
            let (digest, key) = (allowance.digest(), Digest::of(format!("{:?}{}", allowance.file, allowance.text())));
            let is_own = known
                .iter()
                .find(|(seen, _)| *seen == key)
                .map_or_else(|| allowance.is_users_own(), |(_, is_own)| *is_own);
            vetted.push((key, is_own));
            if is_own || self.is_trusted(project, &digest)? {
                rules.allow.extend(allowance.rules);
            } else {
                setup.untrusted_allowances.extend(allowance.rules);
            }
        }
        for HostRule { verdict, rule, scope, .. } in found.rules {
            match (verdict, scope) {
                (Verdict::Deny, Scope::Managed) => rules.managed_deny.push(rule),
                (Verdict::Deny, _) => rules.deny.push(rule),
                (Verdict::Ask, _) => rules.ask.push(rule),
                (Verdict::Allow, Scope::Managed | Scope::User) => rules.allow.push(rule),
                (Verdict::Allow | Verdict::Defer, _) => {}
            }
        }
        Ok(())
    }
}
