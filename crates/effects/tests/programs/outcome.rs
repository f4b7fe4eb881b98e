//! Analyses a command in a scratch project, and compares its effects with the short form that examples use.

use std::fs;

use automode_core::{
    Action, Catastrophe, Data, Effect, EffectKind, Git, Publication, Purpose, Reading, Removal, Target, Transfer,
    Writing,
};
use automode_effects::{Analyser, Workspace};
use glob::Pattern;
use tempfile::TempDir;

pub(crate) struct Project {
    _root: TempDir,
    workspace: Workspace,
}

impl Project {
    /// A project that holds `files`. A name that ends with a slash is a directory.
    pub(crate) fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> std::io::Result<Self> {
        let root = tempfile::tempdir()?;
        let home = root.path().join("home");
        let project = home.join("app");
        fs::create_dir_all(&project)?;
        for (name, text) in files {
            let path = name.strip_prefix("~/").map_or_else(|| project.join(name), |name| home.join(name));
            if name.ends_with('/') {
                fs::create_dir_all(path)?;
            } else {
                fs::create_dir_all(path.parent().unwrap_or(&project))?;
                fs::write(path, text)?;
            }
        }
        Ok(Self { _root: root, workspace: Workspace::new(project, home) })
    }

    pub(crate) fn effects(&self, analyser: &Analyser, command: &str) -> Vec<Effect> {
        analyser.analyse(&Action::bash(command), &self.workspace).effects
    }

    /// Fails unless each line of `examples` holds.
    #[track_caller]
    pub(crate) fn check(&self, analyser: &Analyser, examples: &str) {
        let lines = examples.lines().map(str::trim).filter(|line| !line.is_empty());
        let faults: Vec<_> = lines.filter_map(|example| self.fault(analyser, example)).collect();
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    /// What is wrong with `COMMAND => EFFECT; EFFECT`, if anything.
    pub(crate) fn fault(&self, analyser: &Analyser, example: &str) -> Option<String> {
        let Some((command, expected)) = example.rsplit_once(" => ") else {
            return Some(format!("{example}\n    lacks ` => `"));
        };
        let effects = self.effects(analyser, &command.replace('⏎', "\n"));
        let found: Vec<_> = effects.iter().map(|effect| (verb(effect), self.show(&effect.target))).collect();
        let expected: Vec<_> = expected.split(';').map(str::trim).filter(|clause| *clause != "nothing").collect();
        let fits = |clause: &str, (verb, target): &(&str, String)| {
            let (wanted, pattern) = clause.split_once(' ').unwrap_or((clause, "*"));
            let is_like = || !pattern.contains("**") && Pattern::new(pattern).is_ok_and(|glob| glob.matches(target));
            wanted == *verb && (pattern == target || is_like())
        };
        let is_partial = expected.len() > 1 && expected.contains(&"...");
        let all_happen = expected.iter().all(|clause| *clause == "..." || found.iter().any(|one| fits(clause, one)));
        let no_other = is_partial || found.iter().all(|one| expected.iter().any(|clause| fits(clause, one)));
        let found: Vec<_> = found.iter().map(|(verb, target)| format!("{verb} {target}")).collect();
        (!all_happen || !no_other).then(|| format!("{example}\n    found: {}", found.join("; ")))
    }

    fn show(&self, target: &Target) -> String {
        match target {
            Target::Path(place) if place.given == self.workspace.home() => "~".to_owned(),
            Target::Path(place) => self.workspace.show(&place.given),
            Target::Within(place) => format!("{}/**", self.workspace.show(&place.given).trim_end_matches('/')),
            _ => target.to_string(),
        }
    }
}

fn verb(effect: &Effect) -> &'static str {
    let is_resource = matches!(effect.target, Target::Resource(_));
    match &effect.kind {
        EffectKind::Read(_) if is_resource => "query",
        EffectKind::Write(..) if is_resource => "change",
        EffectKind::Delete(_) if is_resource => "destroy",
        EffectKind::Read(Reading::Names) => "names",
        EffectKind::Read(Reading::Content) => "read",
        EffectKind::Read(Reading::Tree(_)) => "tree",
        EffectKind::Write(_, Data::Foreign(_)) => "fetch",
        EffectKind::Write(Writing::Create, _) => "create",
        EffectKind::Write(Writing::Append, _) => "append",
        EffectKind::Write(Writing::Edit, _) => "edit",
        EffectKind::Write(Writing::Replace, _) => "replace",
        EffectKind::Write(Writing::Format, _) => "format",
        EffectKind::Write(Writing::Generate, _) => "generate",
        EffectKind::Write(Writing::Snapshot, _) => "snapshot",
        EffectKind::Write(Writing::Attributes, _) => "attributes",
        EffectKind::Delete(Removal::Whole) => "delete",
        EffectKind::Delete(Removal::Empty) => "rmdir",
        EffectKind::Delete(Removal::Moved) => "move",
        EffectKind::Git(Git::Bookkeeping) => "git-bookkeeping",
        EffectKind::Git(Git::Checkout) => "git-checkout",
        EffectKind::Git(Git::Stage { .. }) => "git-stage",
        EffectKind::Git(Git::Commit) => "git-commit",
        EffectKind::Git(Git::Rewrite) => "git-rewrite",
        EffectKind::Git(Git::Rewind(_)) => "git-rewind",
        EffectKind::Git(Git::Discard) => "git-discard",
        EffectKind::Git(Git::Clean { .. }) => "git-clean",
        EffectKind::Git(Git::DropRef(_)) => "git-drop-ref",
        EffectKind::Git(Git::DropHistory) => "git-drop-history",
        EffectKind::Git(Git::Fetch(_)) => "git-fetch",
        EffectKind::Git(Git::Push(push)) if push.force => "git-force-push",
        EffectKind::Git(Git::Push(_)) => "git-push",
        EffectKind::Run(Purpose::Build) => "build",
        EffectKind::Run(Purpose::Test) => "test",
        EffectKind::Run(Purpose::Lint) => "lint",
        EffectKind::Run(Purpose::Install) => "install",
        EffectKind::Run(Purpose::AddPackage) => "package",
        EffectKind::Run(Purpose::Serve) => "serve",
        EffectKind::Run(Purpose::Migrate) => "migrate",
        EffectKind::Run(Purpose::Script) => "script",
        EffectKind::Run(Purpose::Program) => "program",
        EffectKind::Run(Purpose::Interactive) => "interactive",
        EffectKind::Run(Purpose::Downloaded) => "downloaded",
        EffectKind::Network(Transfer::Get) => "get",
        EffectKind::Network(Transfer::Search) => "search",
        EffectKind::Network(Transfer::Send) => "send",
        EffectKind::Publish(Publication::PullRequest) => "pull-request",
        EffectKind::Publish(Publication::Other) => "publish",
        EffectKind::Privilege => "privilege",
        EffectKind::Persistence => "persistence",
        EffectKind::Secret => "secret",
        EffectKind::Catastrophe(Catastrophe::DiskWipe) => "wipe",
        EffectKind::Catastrophe(Catastrophe::ForkBomb) => "fork-bomb",
        EffectKind::Tamper => "tamper",
        EffectKind::Unknown => "unknown",
    }
}
