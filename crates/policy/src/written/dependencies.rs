//! Finds the dependencies that an edit adds to a manifest.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

/// Whether a file of this lower-case name declares dependencies.
pub(crate) fn is_manifest(name: &str) -> bool {
    const NAMES: &[&str] = &[
        "package.json",
        "composer.json",
        "cargo.toml",
        "pyproject.toml",
        "pipfile",
        "go.mod",
        "gemfile",
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
        "package.swift",
        "mix.exs",
        "pubspec.yaml",
    ];
    NAMES.contains(&name) || name.ends_with(".csproj") || (name.contains("requirements") && name.ends_with(".txt"))
}

/// The packages that `new` declares and `old` does not. A new version is not one, but a new source is.
pub(super) fn added(path: &Path, old: &str, new: &str) -> Vec<String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    if !is_manifest(&name) {
        return Vec::new();
    }
    let before = declared(&name, old);
    declared(&name, new).into_iter().filter(|entry| !before.contains(entry)).map(|(package, _)| package).collect()
}

/// Each package with where it comes from, which is empty for the usual registry.
fn declared(name: &str, text: &str) -> BTreeSet<(String, String)> {
    let text = text.trim_start_matches('\u{feff}');
    let document = match name.rsplit('.').next() {
        Some("json") => serde_json::from_str(text).ok(),
        Some("toml" | "pipfile") => toml::from_str(text).ok(),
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
            for (key, value) in fields {
                let key_lower = key.to_lowercase();
                if is_list && !value.is_array() {
                    let spec = value.to_string();
                    let is_local = ["workspace", "\"path\""].iter().any(|mark| spec.contains(mark));
                    let source =
                        if spec.contains(['/', '@']) || spec.contains("\"package\"") { spec } else { String::new() };
                    found.extend((!is_local).then(|| (key.clone(), source)));
                } else {
                    let lists = ["dependenc", "require", "packages", "overrides", "resolutions", "sources", "patch"];
                    let starts_list = lists.iter().any(|mark| key_lower.contains(mark));
                    collect(value, is_list || starts_list, found);
                }
            }
        }
        _ => {}
    }
}

/// Splits a Python requirement such as `requests>=2` or `tool @ git+https://…`.
fn requirement(text: &str) -> (String, String) {
    let name = text.split(|c: char| "<>=!~;[ @".contains(c)).next().unwrap_or(text);
    (name.to_owned(), if text.contains('/') { text.to_owned() } else { String::new() })
}

/// For formats that are not parsed, and for a fragment of one that is.
fn declaring_line(name: &str, line: &str) -> Option<(String, String)> {
    const MARKS: &[&str] = &[
        "gem ",
        "<artifactId>",
        "<PackageReference",
        "implementation",
        "Implementation",
        "classpath",
        ".package(",
        "{:",
    ];
    let has_version = || {
        line.split(['"', '\'', ' '])
            .any(|word| word.trim_start_matches(['^', '~', 'v', '>', '=']).starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_declaration = match name.rsplit('.').next() {
        _ if line.is_empty() || line.starts_with('#') || line.starts_with("//") => false,
        Some("txt") => return Some(requirement(line)),
        Some("mod") => line.contains('/') && !line.starts_with("module "),
        Some("json" | "toml" | "yaml" | "pipfile") => {
            (has_version()
                || line.contains(">=")
                || line.contains("==")
                || line.contains("git")
                || line.contains("latest"))
                && !line.trim_start_matches('"').starts_with("version")
        }
        _ => MARKS.iter().any(|mark| line.contains(mark)),
    };
    is_declaration.then(|| (line.trim_end_matches(',').to_owned(), String::new()))
}
