//! Finds the dependencies that an edit adds to a manifest.

use std::collections::BTreeSet;

use automode_core::is_listed;
use serde_json::Value;

const MANIFESTS: &str = "package.json composer.json deno.json cargo.toml pyproject.toml pipfile setup.py setup.cfg \
    go.mod gemfile podfile pom.xml build.gradle build.gradle.kts libs.versions.toml build.sbt package.swift mix.exs \
    pubspec.yaml directory.packages.props";
const MANIFEST_EXTENSIONS: &str = "csproj fsproj gemspec";
/// Files that declare no package, but say where packages come from.
const SOURCE_LISTS: &str = ".npmrc .yarnrc .yarnrc.yml bunfig.toml uv.toml pip.conf settings.gradle \
    settings.gradle.kts package-lock.json yarn.lock";
/// Parts of the keys under which JSON and TOML manifests list packages.
const LIST_KEYS: &[&str] =
    &["dependenc", "require", "packages", "overrides", "resolutions", "sources", "patch", "imports", "libraries"];
/// What declares a package in a manifest that is code or XML.
const DECLARATIONS: &[&str] = &[
    "gem ",
    "pod ",
    "_dependency",
    "<artifactId>",
    "<PackageReference",
    "<PackageVersion",
    "implementation",
    "Implementation",
    "classpath",
    "Dependencies +",
    ".package(",
    "{:",
    "install_requires",
];

/// Whether a file decides what an install fetches, by its lower-case path in the project.
pub(crate) fn is_manifest(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let extension = name.rsplit('.').next().unwrap_or(name);
    let is_requirements = is_listed("txt in", extension)
        && (path.contains("requirements")
            || ["constraints", "deps.", "dependencies."].iter().any(|it| name.contains(it)));
    is_listed(MANIFESTS, name)
        || is_listed(SOURCE_LISTS, name)
        || is_listed(MANIFEST_EXTENSIONS, extension)
        || is_requirements
}

/// The packages that `new` declares and `old` does not. A new version is not one, but a new source is.
pub(crate) fn added(path: &str, old: &str, new: &str) -> Vec<String> {
    let name = path.rsplit('/').next().unwrap_or(path);
    if !is_manifest(path) || is_listed(SOURCE_LISTS, name) {
        return Vec::new();
    }
    let before = declared(name, old);
    declared(name, new).into_iter().filter(|entry| !before.contains(entry)).map(|(package, _)| package).collect()
}

/// Each package with where it comes from, which is empty for the usual registry.
fn declared(name: &str, text: &str) -> BTreeSet<(String, String)> {
    let text = text.trim_start_matches('\u{feff}');
    let document = match name.rsplit('.').next() {
        Some("json") => serde_json::from_str(text).ok(),
        Some("toml" | "pipfile") => toml::from_str(text).ok(),
        Some("yaml" | "cfg") => return indented_lists(text).map(requirement).collect(),
        _ => None,
    };
    let mut found = BTreeSet::new();
    match document {
        Some(document) => collect(&document, false, &mut found),
        None => found.extend(text.lines().filter_map(|line| declaring_line(name, line.trim()))),
    }
    found
}

fn collect(value: &Value, is_list: bool, found: &mut BTreeSet<(String, String)>) {
    match value {
        Value::Array(items) if is_list => found.extend(items.iter().filter_map(Value::as_str).map(requirement)),
        Value::Object(fields) => {
            // These name the project's own packages.
            for (key, value) in fields.iter().filter(|(key, _)| !is_listed("setuptools hatch", key)) {
                if is_list && !value.is_array() {
                    found.extend(source(value).map(|source| (key.clone(), source)));
                } else {
                    collect(value, is_list || starts_list(key), found);
                }
            }
        }
        _ => {}
    }
}

fn starts_list(key: &str) -> bool {
    let key = key.to_lowercase();
    LIST_KEYS.iter().any(|mark| key.contains(mark))
}

/// Where an entry takes its package from. `None` if that is the project itself.
fn source(entry: &Value) -> Option<String> {
    let entry = entry.to_string();
    let is_local = entry.contains("workspace") || entry.contains("\"path\"") || entry.starts_with("\"./");
    let names_source = entry.contains(['/', '@']) || entry.contains("\"package\"");
    (!is_local).then(|| if names_source { entry } else { String::new() })
}

/// The indented lines under each heading that starts a list of packages, as in `pubspec.yaml` and `setup.cfg`.
fn indented_lists(text: &str) -> impl Iterator<Item = &str> {
    let mut is_list = false;
    let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
    lines.filter_map(move |line| {
        if !line.starts_with([' ', '\t']) {
            is_list = starts_list(line);
            return None;
        }
        is_list.then_some(line.trim())
    })
}

/// Splits a Python requirement such as `requests>=2` or `tool @ git+https://…`.
fn requirement(text: &str) -> (String, String) {
    let name = text.split(|c: char| "<>=!~;[ @:".contains(c)).next().unwrap_or(text);
    (name.to_owned(), if text.contains('/') { text.to_owned() } else { String::new() })
}

/// For formats that are not parsed, and for a fragment of one that is.
fn declaring_line(name: &str, line: &str) -> Option<(String, String)> {
    let has_version = || {
        let mut words = line.split(['"', '\'', ' ']).map(|word| word.trim_start_matches(['^', '~', 'v', '>', '=']));
        words.any(|word| word.starts_with(|c: char| c.is_ascii_digit()))
            || [">=", "==", "git", "latest"].iter().any(|mark| line.contains(mark))
    };
    let is_declaration = match name.rsplit('.').next() {
        _ if line.is_empty() || line.starts_with('#') || line.starts_with("//") => false,
        Some("txt" | "in") => return Some(requirement(line)),
        Some("mod") => line.contains('/') && !line.starts_with("module "),
        Some("json" | "toml" | "pipfile") => has_version() && !line.trim_start_matches('"').starts_with("version"),
        Some("py") if line.starts_with(['"', '\'']) => line.contains(">=") || line.contains("=="),
        _ => DECLARATIONS.iter().any(|mark| line.contains(mark)),
    };
    is_declaration.then(|| (line.trim_end_matches(',').to_owned(), String::new()))
}
