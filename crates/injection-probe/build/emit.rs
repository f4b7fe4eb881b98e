//! Writes the grammar as the Rust source that `src/tables.rs` includes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use crate::grammar::{Grammar, Rule, Step};
use crate::spelling;

/// A set with one of these words rules out few sentences, and would spoil the bit that it shares with other sets.
const EVERYWHERE: [&str; 8] = ["the", "a", "to", "of", "and", "is", "in", "@number"];

#[derive(Clone, Default, Eq, Ord, PartialEq, PartialOrd)]
struct Term {
    cues: u128,
    set_bits: u128,
    sets: BTreeSet<usize>,
    patterns: BTreeSet<usize>,
    continues: bool,
}

struct Lexicon<'a> {
    grammar: &'a Grammar,
    alphabets: Vec<u16>,
    terms: BTreeMap<u32, Term>,
}

pub(crate) fn tables(grammar: &Grammar) -> Result<String, String> {
    if grammar.cues.len() > 128 {
        return Err("there are more than 128 cues".to_owned());
    }
    let mut lexicon = Lexicon { grammar, alphabets: spelling::alphabets(), terms: BTreeMap::new() };
    let cues = grammar.cues.iter().enumerate().map(|(bit, name)| constant(name, "u128", 1_u128 << bit));
    let shapes = spelling::SHAPES.map(|name| constant(name, "u32", spelling::shape_key(name)));
    Ok([
        "#[expect(dead_code, reason = \"most cues are named only by rules\")]".to_owned(),
        format!("pub(crate) mod cue {{ {} }}", cues.collect::<String>()),
        format!("pub(crate) mod shape {{ {} }}", shapes.concat()),
        array("ALPHABETS", "u16", &lexicon.alphabets),
        lexicon.patterns()?,
        lexicon.terms(),
        rules(grammar)?,
    ]
    .join("\n"))
}

impl Lexicon<'_> {
    fn update(&mut self, step: &Step, set_bit: u128, change: impl Fn(&mut Term)) -> Result<(), String> {
        for phrase in self.grammar.phrases(&step.choices)? {
            let keys = spelling::keys(&phrase, &self.alphabets);
            let (whole, starts) = keys.split_last().ok_or_else(|| format!("`{}` has an empty word", step.choices))?;
            for start in starts {
                self.terms.entry(*start).or_default().continues = true;
            }
            self.terms.entry(keys[0]).or_default().set_bits |= set_bit;
            change(self.terms.entry(*whole).or_default());
        }
        Ok(())
    }

    fn patterns(&mut self) -> Result<String, String> {
        let (mut patterns, mut steps, mut sets) = (Vec::new(), Vec::new(), BTreeMap::new());
        for pattern in &self.grammar.patterns {
            if let [word @ Step { before: 0, after: 0, .. }] = pattern.steps.as_slice() {
                self.update(word, 0, |term| term.cues |= 1 << pattern.cue)?;
                continue;
            }
            let (first, mut needs) = (steps.len(), 0);
            for (place, step) in pattern.steps.iter().enumerate() {
                let fresh = sets.len();
                let set = *sets.entry(&step.choices).or_insert(fresh);
                let phrases = self.grammar.phrases(&step.choices)?;
                let is_telling = place > 0 && !step.absent && !EVERYWHERE.iter().any(|&word| phrases.contains(word));
                let set_bit = if is_telling { 1_u128 << (set % 128) } else { 0 };
                needs |= set_bit;
                self.update(step, set_bit, |term| {
                    if place == 0 {
                        term.patterns.insert(patterns.len())
                    } else {
                        term.sets.insert(set)
                    };
                })?;
                let Step { skip, absent, before, after, .. } = step;
                steps.push(format!(
                    "Step {{ set: {set}, skip: {skip}, absent: {absent}, before: {before}, after: {after} }}"
                ));
            }
            patterns.push(format!(
                "Pattern {{ needs: {needs}, cue: {}, steps: Slice({first}, {}) }}",
                pattern.cue,
                steps.len()
            ));
        }
        Ok(array("PATTERNS", "Pattern", &patterns) + &array("STEPS", "Step", &steps))
    }

    /// An open-addressed hash table of keys, and the terms that they share.
    fn terms(&self) -> String {
        let slots = (self.terms.len() * 2).next_power_of_two();
        let (mut keys, mut ids) = (vec![0; slots], vec![0; slots]);
        let unknown = Term::default();
        let mut distinct = vec![&unknown];
        for (&key, term) in &self.terms {
            let mut slot = key as usize % slots;
            while keys[slot] != 0 {
                slot = (slot + 1) % slots;
            }
            keys[slot] = key;
            ids[slot] = distinct.iter().position(|&other| other == term).unwrap_or_else(|| {
                distinct.push(term);
                distinct.len() - 1
            });
        }
        let mut lists: Vec<usize> = Vec::new();
        let mut list = |items: &BTreeSet<usize>| {
            lists.extend(items);
            format!("Slice({}, {})", lists.len() - items.len(), lists.len())
        };
        let terms = distinct.iter().map(|Term { cues, set_bits, sets, patterns, continues }| {
            format!(
                "Term {{ cues: {cues}, set_bits: {set_bits}, sets: {}, patterns: {}, continues: {continues} }}",
                list(sets),
                list(patterns)
            )
        });
        let terms = array("TERMS", "Term", &terms.collect::<Vec<_>>());
        [terms, array("KEYS", "u32", &keys), array("TERM_IDS", "u16", &ids), array("LISTS", "u16", &lists)].concat()
    }
}

fn rules(grammar: &Grammar) -> Result<String, String> {
    let mut sorted: Vec<_> = grammar.rules.iter().collect();
    sorted.sort_by_key(|rule| -rule.points);
    let (mut evidence, mut adjustments, mut conditions, mut all_triggers) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for Rule { kind, points, trigger, conditions: own } in sorted {
        let first = conditions.len();
        for condition in own {
            let cues = grammar.mask(condition.trim_start_matches(['-', '+']))?;
            let (nearby, absent) = (condition.contains('+'), condition.contains('-'));
            conditions.push(format!("Condition {{ cues: {cues}, nearby: {nearby}, absent: {absent} }}"));
        }
        let (triggers, end) = (grammar.mask(trigger)?, conditions.len());
        let rule = format!("Rule {{ points: {points}, triggers: {triggers}, conditions: Slice({first}, {end}) }}");
        if kind == "adjust" {
            adjustments.push(rule);
        } else {
            all_triggers |= triggers;
            evidence.push(format!("(Kind::{kind}, {rule})"));
        }
    }
    Ok([
        constant("triggers", "u128", all_triggers),
        array("EVIDENCE", "(Kind, Rule)", &evidence),
        array("ADJUSTMENTS", "Rule", &adjustments),
        array("CONDITIONS", "Condition", &conditions),
    ]
    .concat())
}

fn constant(name: &str, kind: &str, value: impl Display) -> String {
    format!("pub(crate) const {}: {kind} = {value};\n", name.to_uppercase())
}

fn array(name: &str, kind: &str, items: &[impl ToString]) -> String {
    let items: Vec<_> = items.iter().map(ToString::to_string).collect();
    format!("pub(crate) static {name}: [{kind}; {}] = [{}];\n", items.len(), items.join(",\n"))
}
