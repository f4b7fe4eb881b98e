//! The licences of the crates that are linked into the program.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::{cargo, output};

const HEADING: &str = "automode contains the Rust standard library (MIT OR Apache-2.0) and the crates below.\n\
    Each licence text or notice stands once, after the crates that it comes with.\n";

/// A licence file has one of these in its path within the crate.
const SIGNS: &[&str] = &["copying", "copyright", "licence", "license", "notice"];

/// Projects that publish their crates with no licence file, and our copy of theirs.
const COPIES: &[(&str, &str)] = &[
    ("https://github.com/astral-sh/ruff", "xtask/licences/ruff.txt"),
    ("https://github.com/oxc-project/oxc", "xtask/licences/oxc.txt"),
];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    repository: Option<String>,
    /// `None` for the workspace's own.
    source: Option<String>,
    manifest_path: PathBuf,
}

/// The text of the notices file. It fails if a crate has no licence text.
pub(super) fn render() -> Result<String> {
    notices(&linked()?)
}

fn notices(packages: &[Package]) -> Result<String> {
    // Each text under its words, since copies differ in their line ends and indentation.
    let mut texts = BTreeMap::<String, (String, BTreeSet<String>)>::new();
    for package in packages {
        for file in package.licence_files()? {
            let bytes = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
            let (_, crates) = texts.entry(text.split_whitespace().collect()).or_insert((text, BTreeSet::new()));
            crates.insert(format!("{} ({})\n", package.id(), package.license.as_deref().unwrap_or("see below")));
        }
    }
    let sections = texts.into_values().map(|(text, crates)| {
        format!("\n{:=<79}\n{}{:-<79}\n{}\n", "", String::from_iter(crates), "", text.trim_end())
    });
    Ok(HEADING.to_owned() + &String::from_iter(BTreeSet::from_iter(sections)))
}

/// Other people's crates in the program for this platform. Unlike the metadata, the tree has only its own features.
fn linked() -> Result<Vec<Package>> {
    let options = ["--package", "automode-cli", "--edges", "normal,no-proc-macro", "--prefix", "none"];
    let tree = output(cargo().args(["tree", "--locked", "--color", "never"]).args(options))?;
    let ids: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let options = ["--locked", "--format-version", "1", "--filter-platform", "host-tuple"];
    let Metadata { packages } = serde_json::from_str(&output(cargo().arg("metadata").args(options))?)?;
    Ok(packages.into_iter().filter(|package| package.source.is_some() && ids.contains(&*package.id())).collect())
}

impl Package {
    /// As `cargo tree` prints it.
    fn id(&self) -> String {
        format!("{} v{}", self.name, self.version)
    }

    fn licence_files(&self) -> Result<Vec<PathBuf>> {
        let directory = self.manifest_path.parent().context("a manifest has no directory")?;
        let entries = ignore::WalkBuilder::new(directory).standard_filters(false).sort_by_file_name(Ord::cmp).build();
        let mut files = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
        files.retain(|file| file.strip_prefix(directory).is_ok_and(is_licence) && file.is_file());
        if !files.is_empty() {
            return Ok(files);
        }
        let copy = COPIES.iter().find(|(repository, _)| self.repository.as_deref() == Some(repository));
        let file = match (copy, self.license.as_deref()) {
            (Some((_, file)), _) => file,
            // The Apache licence names no holder, so one copy is as good as another.
            (None, Some("Apache-2.0" | "Apache-2.0 OR MIT" | "MIT OR Apache-2.0")) => "LICENSE-APACHE",
            _ => bail!("{} has no licence file; add a copy of its project's to xtask/licences", self.id()),
        };
        Ok(vec![crate::root().join(file)])
    }
}

fn is_licence(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase();
    SIGNS.iter().any(|sign| path.contains(sign)) && ![".rs", ".sh", ".yml"].iter().any(|ending| path.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The notices of MIT crates that each hold one file, given as the crate, the file and its text.
    fn notices_of(crates: &[(&str, &str, &str)]) -> Result<String> {
        let root = tempfile::tempdir()?;
        let mut packages = Vec::new();
        for (name, file, text) in crates {
            let manifest = root.path().join(name).join("Cargo.toml");
            fs::create_dir(root.path().join(name))?;
            fs::write(manifest.with_file_name(file), text)?;
            let package = json!({ "name": name, "version": "1", "license": "MIT", "manifest_path": manifest });
            packages.push(serde_json::from_value(package)?);
        }
        notices(&packages)
    }

    #[test]
    fn each_text_stands_once_after_its_crates() {
        let crates = [("a", "LICENSE", "Use it.\n"), ("b", "MIT-LICENSE", " Use it.\r\n"), ("c", "NOTICE", "By C.")];
        let text = notices_of(&crates).unwrap();
        let lines: Vec<_> = text.lines().skip(2).filter(|line| line.contains(char::is_alphabetic)).collect();
        assert_eq!(lines, ["a v1 (MIT)", "b v1 (MIT)", "Use it.", "c v1 (MIT)", "By C."]);
    }

    #[test]
    fn a_crate_with_no_licence_text_is_an_error() {
        let error = notices_of(&[("a", "license.rs", "")]).unwrap_err();
        assert!(error.to_string().starts_with("a v1 has no licence file"));
    }
}
