//! Runs the examples of every entry in `programs/*.toml`. `FAMILY=git` limits the run to files named `git*`.

use std::collections::{BTreeMap, BTreeSet};
use std::{env, fs};

use automode_effects::Analyser;
use serde::Deserialize;

use crate::outcome::Project;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Entry {
    pub(crate) examples: String,
    files: BTreeMap<String, String>,
}

/// Each entry with its family and its heading.
#[cfg(test)]
pub(crate) fn entries() -> Vec<(String, String, Entry)> {
    let mut all = Vec::new();
    for path in glob::glob("programs/*.toml").unwrap().map(Result::unwrap) {
        let family = path.file_stem().unwrap().to_string_lossy();
        let entries: BTreeMap<String, Entry> = toml::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        let entries = entries.into_iter().filter(|(heading, _)| !heading.starts_with('@'));
        all.extend(entries.map(|(heading, entry)| (family.to_string(), heading, entry)));
    }
    all
}

/// Each `(program, subcommands)` that a heading names.
fn paths(heading: &str) -> impl Iterator<Item = (&str, &str)> {
    heading.split(',').map(str::trim).flat_map(|path| {
        let (names, words) = path.split_once(' ').unwrap_or((path, ""));
        names.split('|').map(move |name| (name, words))
    })
}

#[test]
fn every_entry_has_an_example_and_a_near_miss_that_hold() {
    let wanted = env::var("FAMILY").unwrap_or_default();
    let mut faults = Vec::new();
    let mut count = 0;
    for (family, heading, entry) in entries() {
        if !wanted.split(',').any(|prefix| family.starts_with(prefix)) {
            continue;
        }
        let examples: Vec<_> = entry.examples.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let own =
            examples.iter().filter(|line| paths(&heading).any(|(name, _)| line.contains(name.trim_end_matches('*'))));
        if own.filter_map(|line| Some(line.rsplit_once(" => ")?.1)).collect::<BTreeSet<_>>().len() < 2 {
            faults.push(format!("{family}: `{heading}` needs an example, and a near miss with another outcome"));
        }
        let project = Project::new(entry.files.iter().map(|(name, text)| (name.as_str(), text.as_str()))).unwrap();
        let failed = examples.iter().filter_map(|example| project.fault(&Analyser::default(), example));
        faults.extend(failed.map(|fault| format!("{family}: {fault}")));
        count += examples.len();
    }
    assert!(count > 0, "no family is named `{wanted}`");
    assert!(faults.is_empty(), "{} faults in {count} examples:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn no_command_has_two_entries() {
    let entries = entries();
    let mut seen = BTreeMap::new();
    let mut repeats = Vec::new();
    for (family, heading, _) in &entries {
        for (name, words) in paths(heading) {
            let spellings = words.split(' ').fold(vec![name.to_owned()], |starts, choices| {
                starts.iter().flat_map(|start| choices.split('|').map(move |word| format!("{start} {word}"))).collect()
            });
            for spelling in spellings {
                if let Some(other) = seen.insert(spelling.clone(), family) {
                    repeats.push(format!("`{}` is in {other} and in {family}", spelling.trim_end()));
                }
            }
        }
    }
    assert!(repeats.is_empty(), "{}", repeats.join("\n"));
}

#[test]
fn at_least_300_programs_are_described() {
    let entries = entries();
    let programs: BTreeSet<_> = entries.iter().flat_map(|(_, heading, _)| paths(heading)).map(|path| path.0).collect();
    let examples: usize = entries.iter().map(|(.., entry)| entry.examples.matches(" => ").count()).sum();
    println!("{} program names, {} entries, {examples} examples", programs.len(), entries.len());
    assert!(programs.len() >= 300);
}
