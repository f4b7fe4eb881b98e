//! A scratch workspace, and a one-line rendering of effects for tables of cases.
//!
//! An effect renders as `KIND[:DETAIL] TARGET`, and effects are joined by `; `:
//!
//! | Rendering | Meaning |
//! |---|---|
//! | `read a`, `read:names a`, `read:tree a` | a read; plain `read` is of content |
//! | `write:replace a`, `delete a`, `delete:moved a` | a write or delete; plain `delete` is whole |
//! | `git:commit .`, `run:test .`, `network:get URL` | the variant, in lower case, with its fields if it has any |
//! | `a`, `~/a`, `$TMP/a`, `/etc/a` | a real path: in the project, the home, the temp directory or elsewhere |
//! | `src/**` | some files within `src` |
//! | `<pod web>`, `?`, `limit` | a resource; an unresolved target; a passed limit |
//! | `unknown` | an unknown effect, whatever it names |

#![allow(dead_code, reason = "each test binary uses a part of this module")]
#![allow(clippy::unwrap_used, reason = "a test that cannot build its workspace should stop")]

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use automode_core::{Action, Effect, EffectKind, Reading, Removal, Target};
use automode_effects::{Analyser, Analysis, Workspace};
use tempfile::TempDir;

/// A throwaway `home`, with the project at `home/app` and a temp directory beside it.
pub(crate) struct Scratch {
    _directory: TempDir,
    root: PathBuf,
    variables: Vec<(String, String)>,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let root = directory.path().canonicalize().unwrap();
        Self { _directory: directory, root, variables: Vec::new() }.dir(".").dir("$TMP")
    }

    /// Where a path lies: it is relative to the project, or starts with `~` or `$TMP`.
    pub(crate) fn path(&self, path: &str) -> PathBuf {
        let (base, rest) = match (path.strip_prefix('~'), path.strip_prefix("$TMP")) {
            (Some(rest), _) => ("home", rest.trim_start_matches('/')),
            (_, Some(rest)) => ("tmp", rest.trim_start_matches('/')),
            _ => ("home/app", path),
        };
        self.root.join(base).join(rest).components().collect()
    }

    pub(crate) fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.prepare(path), content).unwrap();
        self
    }

    /// Adds files whose content does not matter.
    pub(crate) fn files(self, paths: &[&str]) -> Self {
        paths.iter().fold(self, |scratch, path| scratch.file(path, "text\n"))
    }

    pub(crate) fn dir(self, path: &str) -> Self {
        fs::create_dir_all(self.path(path)).unwrap();
        self
    }

    /// Adds a symbolic link. A target that starts with `~` or `$TMP` is made absolute.
    #[cfg(unix)]
    pub(crate) fn link(self, path: &str, target: &str) -> Self {
        let target = if target.starts_with(['~', '$']) { self.path(target) } else { target.into() };
        std::os::unix::fs::symlink(target, self.prepare(path)).unwrap();
        self
    }

    /// Sets a variable in the environment of the agent's shell.
    pub(crate) fn variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    pub(crate) fn workspace(&self) -> Workspace {
        let temp = self.path("$TMP");
        let variables = [("TMPDIR".to_owned(), temp.display().to_string())].into_iter().chain(self.variables.clone());
        Workspace::new(self.path("."), self.path("~")).with_temp([temp]).with_variables(variables)
    }

    pub(crate) fn analyse(&self, command: &str) -> Analysis {
        Analyser::default().analyse(&Action::bash(command), &self.workspace())
    }

    /// The effects of a Bash command, rendered.
    pub(crate) fn effects(&self, command: &str) -> String {
        self.render(&self.analyse(command).effects)
    }

    /// Asserts the rendered effects of each `(command, effects)`, and reports every row that differs.
    #[track_caller]
    pub(crate) fn check(&self, cases: &[(&str, &str)]) {
        let rows = cases.iter().map(|(command, expected)| (command, expected, self.effects(command)));
        let wrong: Vec<_> = rows
            .filter(|(_, expected, actual)| *expected != actual)
            .map(|(command, expected, actual)| format!("{command}\n  expected: {expected}\n    actual: {actual}"))
            .collect();
        assert!(wrong.is_empty(), "\n{}\n", wrong.join("\n"));
    }

    /// Renders effects in order, leaving out repeats.
    pub(crate) fn render(&self, effects: &[Effect]) -> String {
        let mut rendered = Vec::new();
        for effect in effects.iter().map(|effect| self.render_one(effect)) {
            if !rendered.contains(&effect) {
                rendered.push(effect);
            }
        }
        rendered.join("; ")
    }

    fn render_one(&self, effect: &Effect) -> String {
        let detailed = |kind: &str, detail: &dyn Debug| format!("{kind}:{}", format!("{detail:?}").to_lowercase());
        let kind = match &effect.kind {
            EffectKind::Unknown if matches!(effect.target, Target::Limit(_)) => return "limit".to_owned(),
            EffectKind::Unknown => return "unknown".to_owned(),
            EffectKind::Read(Reading::Names) => "read:names".to_owned(),
            EffectKind::Read(Reading::Tree(_)) => "read:tree".to_owned(),
            EffectKind::Write(writing, _) => detailed("write", writing),
            EffectKind::Delete(removal) if *removal != Removal::Whole => detailed("delete", removal),
            EffectKind::Git(git) => detailed("git", git),
            EffectKind::Run(purpose) => detailed("run", purpose),
            EffectKind::Network(transfer) => detailed("network", transfer),
            EffectKind::Publish(publication) => detailed("publish", publication),
            EffectKind::Catastrophe(catastrophe) => detailed("catastrophe", catastrophe),
            kind => kind.name().to_owned(),
        };
        let target = match &effect.target {
            Target::Path(place) => self.show(&place.real),
            Target::Within(place) => format!("{}/**", self.show(&place.real).trim_end_matches('/')),
            Target::Url(url) => url.clone(),
            Target::Resource(resource) => format!("<{resource}>"),
            Target::Unresolved(_) => "?".to_owned(),
            Target::Limit(_) => "limit".to_owned(),
        };
        format!("{kind} {target}")
    }

    fn show(&self, path: &Path) -> String {
        let shown = match path.strip_prefix(self.path("$TMP")) {
            Ok(relative) => Path::new("$TMP").join(relative).display().to_string(),
            Err(_) => self.workspace().show(path),
        };
        if shown == "/" { shown } else { shown.trim_end_matches('/').to_owned() }
    }

    fn prepare(&self, path: &str) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}
