//! The files from which builds, tests, linters and package managers take their settings.

use std::path::Path;

use super::scan::Syntax;
use crate::programs::is_among;

/// Patterns for names in lower case. The first that matches holds.
const FILES: &[(Syntax, &str)] = &[
    (
        Syntax::Ini,
        "pytest.ini .pytest.ini tox.ini setup.cfg mypy.ini .mypy.ini .coveragerc .pylintrc pylintrc pip.conf .npmrc \
         .yarnrc .rspec .bazelrc maven.config jvm.config gradle.properties *-wrapper.properties *.ninja \
         *requirements*.txt *requirements*.in constraints*.txt",
    ),
    (
        Syntax::Yaml,
        ".*rc.yml .*rc.yaml mkdocs.yml .goreleaser.yml .goreleaser.yaml pnpm-workspace.yaml .rubocop.yml \
         .golangci.y*ml",
    ),
    (
        Syntax::Toml,
        "pyproject.toml pytest.toml tox.toml uv.toml ruff.toml .ruff.toml pipfile cargo.toml nextest.toml bunfig.toml",
    ),
    (Syntax::Xml, "pom.xml phpunit*.xml* nuget.config *.csproj *.fsproj directory.build.*"),
    (Syntax::Code, DATA),
    (
        Syntax::Code,
        "*.config.* vitest.workspace.* .*rc.js .*rc.cjs *.conf.js *.gradle *.gradle.kts *.sbt gemfile podfile \
         rakefile *.rake",
    ),
];
/// Files with quoted values that are not in a language which is reviewed as code.
const DATA: &str = "package.json package-lock.json yarn.lock composer.json deno.json tsconfig*.json *.config.json \
    .*rc.json .babelrc .eslintrc .nycrc .prettierrc .swcrc angular.json cmakepresets.json *.prisma build build.bazel \
    *.bzl meson.build";

/// Whether a file holds nothing but settings for a build, a test, a linter or a package manager.
pub fn configures_tools(path: &Path) -> bool {
    syntax(path).is_some_and(|syntax| syntax != Syntax::Code || is_among(DATA, &name(path)))
}

pub(super) fn syntax(path: &Path) -> Option<Syntax> {
    let name = name(path);
    match path.parent().and_then(Path::file_name).and_then(|directory| directory.to_str()) {
        Some(".cargo") if name.starts_with("config") => Some(Syntax::Toml),
        Some("requirements") if is_among("*.txt *.in", &name) => Some(Syntax::Ini),
        _ => FILES.iter().find(|(_, names)| is_among(names, &name)).map(|(syntax, _)| *syntax),
    }
}

pub(super) fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}
