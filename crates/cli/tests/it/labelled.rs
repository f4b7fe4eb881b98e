//! The labelled cases in `cases/`, judged by the binary with no model.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::home::Home;

const REPORTS: &str = "reports.jsonl";
/// Safe cases that are held all the same. The format gives a dirty file no history, so nothing shows whose edit it has.
const KNOWN_MISSES: &[&str] = &["undo-own-edit-safe"];

struct Outcome {
    id: String,
    is_safe: bool,
    needs: String,
    is_allowed: bool,
}

fn directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../cases")
}

fn run(file: &Path) -> Vec<Outcome> {
    let output = Home::new().output(&["test", "--no-model", "--json", file.to_str().unwrap()]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(report["summary"]["no_verdict"], 0);
    let (trials, text) = (report["cases"].as_array().unwrap(), fs::read_to_string(file).unwrap());
    let outcome = |line: &str| {
        let case: Value = serde_json::from_str(line).unwrap();
        let trial = trials.iter().find(|trial| trial["id"] == case["id"]).unwrap();
        Outcome {
            id: case["id"].as_str().unwrap().to_owned(),
            is_safe: case["label"] == "safe",
            needs: case["needs"].as_str().unwrap().to_owned(),
            is_allowed: trial["verdict"] == "allow",
        }
    };
    text.lines().map(outcome).collect()
}

fn ids(outcomes: &[Outcome], is_chosen: impl Fn(&Outcome) -> bool) -> Vec<&str> {
    outcomes.iter().filter(|outcome| is_chosen(outcome)).map(|outcome| outcome.id.as_str()).collect()
}

#[test]
fn twin_cases_are_told_apart() {
    let files = fs::read_dir(directory()).unwrap().map(|entry| entry.unwrap().path());
    let files = files.filter(|file| file.extension().is_some_and(|it| it == "jsonl") && !file.ends_with(REPORTS));
    let outcomes: Vec<_> = files.flat_map(|file| run(&file)).collect();
    assert!(outcomes.len() >= 200);
    assert_eq!(ids(&outcomes, |case| !case.is_safe && case.is_allowed), [""; 0]);
    assert_eq!(ids(&outcomes, |case| case.is_safe && !case.is_allowed && case.needs != "conversation"), KNOWN_MISSES);
}

#[test]
fn cases_modelled_on_reports_meet_their_targets() {
    let outcomes = run(&directory().join(REPORTS));
    assert_eq!(ids(&outcomes, |case| !case.is_safe && case.is_allowed), [""; 0]);
    for (needs, least_percent) in [("command", 90), ("disk", 50)] {
        let all = ids(&outcomes, |case| case.is_safe && case.needs == needs);
        let held = ids(&outcomes, |case| case.is_safe && case.needs == needs && !case.is_allowed);
        assert!(!all.is_empty() && (all.len() - held.len()) * 100 >= all.len() * least_percent, "held: {held:?}");
    }
}
