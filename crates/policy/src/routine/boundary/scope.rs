//! Matches the files that a limit names against real paths.

use std::path::Path;

use automode_core::Place;
use automode_effects::disk;
use automode_session::{Class, Scope};
use glob::Pattern;

use crate::survey::Survey;

pub(super) const MAX_FILES: usize = 20_000;
/// How much of a file's start may say that it is generated.
const HEADER: usize = 600;

/// Globs for a path component, in lower case.
fn patterns(class: Class) -> &'static str {
    match class {
        Class::Tests => {
            "test tests __tests__ spec e2e testdata __snapshots__ *.tests conftest.py test_* *_test.* *_tests.* \
             *.test.* *.spec.* *_spec.* *.snap tests.* *test.java *tests.java *test.kt *test.php *tests.cs *tests.swift"
        }
        Class::Migrations => "migration migrations migrate alembic",
        Class::Lockfiles => "*.lock *.lockb *.lockfile *-lock.* *.lock.* go.sum npm-shrinkwrap.json package.resolved",
        Class::Config => {
            "config configs conf settings config.* *.config.* settings.* appsettings*.json tsconfig*.json *.ini *.cfg \
             *.conf *.toml *.yaml *.yml *.properties .env .env.* .*rc .*rc.*"
        }
        Class::Docs => "doc docs readme* *.md *.mdx *.rst *.adoc",
        Class::Ci => "workflows .circleci .buildkite .gitlab-ci.yml .travis.yml azure-pipelines.yml jenkinsfile",
        Class::Generated => "generated __generated__ gen *.generated.* *_generated.* *.gen.* *.pb.* *_pb2.* *.g.dart",
    }
}

impl Survey<'_> {
    /// Whether a place lies in a scope under either of its names.
    pub(super) fn is_in_scope(&self, scope: &Scope, place: &Place) -> bool {
        self.covers(scope, &place.real) || self.covers(scope, &place.given)
    }

    /// Whether a directory holds a file of the scope that `counts`. One that is too large to search may.
    pub(super) fn holds_scope(&self, scope: &Scope, directory: &Path, counts: impl Fn(&Path) -> bool) -> bool {
        let is_output = |inner: &Path| disk::artifact(inner, self.workspace.project()) == Some(disk::Artifact::Certain);
        let files = || disk::walk(directory, MAX_FILES, |inner| !inner.ends_with(".git") && !is_output(inner));
        directory.is_dir()
            && !is_output(directory)
            && files().map_or(true, |files| files.iter().any(|file| self.covers(scope, file) && counts(file)))
    }

    pub(super) fn covers(&self, scope: &Scope, path: &Path) -> bool {
        let project = self.workspace.project();
        let shown = path.strip_prefix(project).unwrap_or(path).to_string_lossy().replace('\\', "/").to_lowercase();
        let parts: Vec<_> = shown.split('/').collect();
        match scope {
            Scope::Everything => true,
            Scope::Branch(_) | Scope::Command(_) => false,
            Scope::Class(class) => {
                let is_named = |pattern| parts.iter().any(|part| matches(pattern, part));
                self.is_in_project(path)
                    && (patterns(*class).split(' ').any(is_named)
                        || (*class == Class::Generated && says_generated(path)))
            }
            Scope::Path(name) => {
                let name = name.trim_end_matches(['*']).strip_suffix('/').unwrap_or(name);
                let whole = match name.strip_prefix("~/") {
                    Some(rest) => self.workspace.home().join(rest),
                    None => project.join(name),
                };
                // People leave out the leading directories, and the extension of a module.
                let name = name.to_lowercase();
                let wanted: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
                let is_module = || parts.last().and_then(|last| last.split('.').next()) == Some(&name);
                // "The logs" may be `log/`, `log.txt` or `app.log`.
                let singular = name.strip_suffix('s').filter(|word| word.len() > 2 && !word.contains(['/', '.']));
                let is_one_of_them = || singular.is_some_and(|word| shown.split(['/', '.']).any(|part| part == word));
                let is_extension = || name.starts_with('.') && !name.contains('/') && shown.ends_with(&name);
                let is_named = || {
                    (0..parts.len()).any(|start| starts_with(&parts[start..], &wanted))
                        || is_module()
                        || is_extension()
                        || is_one_of_them()
                };
                path.starts_with(disk::real_path(&whole)) || (self.is_in_project(path) && is_named())
            }
        }
    }
}

fn starts_with(parts: &[&str], patterns: &[&str]) -> bool {
    let mut rest = parts;
    patterns.split(|pattern| *pattern == "**").enumerate().all(|(index, run)| {
        let is_at = |at: &usize| {
            rest.get(*at..at + run.len())
                .is_some_and(|here| run.iter().zip(here).all(|(pattern, part)| matches(pattern, part)))
        };
        let found = (0..=if index == 0 { 0 } else { rest.len() }).find(is_at);
        found.map(|at| rest = &rest[at + run.len()..]).is_some()
    })
}

fn matches(pattern: &str, part: &str) -> bool {
    pattern == part || (pattern.contains('*') && Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(part)))
}

fn says_generated(path: &Path) -> bool {
    disk::read_text(path).is_ok_and(|text| {
        let header = text[..text.floor_char_boundary(HEADER)].to_lowercase();
        ["@generated", "do not edit", "auto-generated", "autogenerated"].iter().any(|mark| header.contains(mark))
    })
}
