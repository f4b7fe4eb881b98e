//! Codex's `.rules` files: Starlark, of which calls of `prefix_rule` with literal arguments are understood.

use std::path::Path;

use automode_core::Verdict;
use serde_json::Value;

use super::starlark;
use crate::rules::Collector;
use crate::{Host, Places, Rules, files, json};

/// How many commands one rule's alternatives may spell.
const SPELLINGS: usize = 1024;

pub(crate) fn rules(rules: &mut Rules, places: &Places, project: &Path) {
    for (directory, scope) in places.scopes(Host::Codex, project) {
        for file in files::list(&directory.join("rules"), 1, "rules") {
            rules.gather((file, scope), files::read_text, |collector, text| collect(collector, text));
        }
    }
}

fn collect(collector: &mut Collector<'_>, text: &str) {
    for call in starlark::calls(text) {
        match call {
            Some((name, arguments)) if name == "prefix_rule" => add(collector, &arguments),
            Some(_) => {}
            None => return collector.fault(None, "only calls with literal, named arguments are understood"),
        }
    }
}

fn add(collector: &mut Collector<'_>, rule: &Value) {
    let verdict = match rule["decision"].as_str() {
        None | Some("allow") => Verdict::Allow,
        Some("prompt") => Verdict::Ask,
        Some("forbidden") => Verdict::Deny,
        Some(other) => return collector.fault(None, format!("`{other}` is not a decision")),
    };
    let positions: Vec<_> = json::items(&rule["pattern"]).iter().map(json::strings).collect();
    let count = positions.iter().fold(1, |count: usize, words| count.saturating_mul(words.len()));
    if positions.is_empty() || !(1..=SPELLINGS).contains(&count) {
        return collector.fault(Some(verdict), format!("a pattern must spell from 1 to {SPELLINGS} commands"));
    }
    let prefixes = positions.iter().fold(vec![String::new()], |prefixes, words| {
        prefixes.iter().flat_map(|prefix| words.iter().map(move |word| format!("{prefix} {word}"))).collect()
    });
    prefixes.iter().for_each(|prefix| collector.add_prefix(verdict, prefix.trim_start()));
}
