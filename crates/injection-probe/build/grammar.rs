//! Parses the rule files. `rules/README.md` describes their syntax.

use std::collections::{BTreeMap, BTreeSet};

use crate::{gap, spelling};

#[derive(Default)]
pub(crate) struct Grammar {
    classes: BTreeMap<String, Vec<String>>,
    /// Each cue's name, at the index of its bit.
    pub(crate) cues: Vec<String>,
    pub(crate) patterns: Vec<Pattern>,
    pub(crate) rules: Vec<Rule>,
}

pub(crate) struct Pattern {
    pub(crate) cue: usize,
    pub(crate) steps: Vec<Step>,
}

#[derive(Default)]
pub(crate) struct Step {
    /// Words, phrases and classes, between bars.
    pub(crate) choices: String,
    pub(crate) skip: u8,
    pub(crate) absent: bool,
    pub(crate) before: u32,
    pub(crate) after: u32,
}

pub(crate) struct Rule {
    pub(crate) kind: String,
    pub(crate) points: i16,
    pub(crate) trigger: String,
    pub(crate) conditions: Vec<String>,
}

impl Grammar {
    pub(crate) fn read(&mut self, line: &str) -> Result<(), String> {
        match line.split_whitespace().collect::<Vec<_>>().as_slice() {
            [] | ["#", ..] => {}
            ["given", names @ ..] => self.cues.extend(names.iter().map(|&name| name.to_owned())),
            [class, "=", entries @ ..] if class.starts_with(['$', '%']) => {
                self.classes.entry((*class).to_owned()).or_default().extend(entries.iter().map(|&it| it.to_owned()));
            }
            [kind, points, "if", trigger, conditions @ ..] if !kind.ends_with(':') => self.rules.push(Rule {
                kind: (*kind).to_owned(),
                points: points.parse().map_err(|_| format!("`{points}` is not a number of points"))?,
                trigger: (*trigger).to_owned(),
                conditions: conditions.iter().map(|&it| it.to_owned()).collect(),
            }),
            [head, steps @ ..] => {
                let name = head.strip_suffix(':').ok_or("expected a class, a pattern or a rule")?;
                if self.cue(name).is_err() {
                    self.cues.push(name.to_owned());
                }
                self.patterns.push(Pattern { cue: self.cue(name)?, steps: read_steps(steps)? });
            }
        }
        Ok(())
    }

    fn cue(&self, name: &str) -> Result<usize, String> {
        self.cues.iter().position(|cue| cue == name).ok_or_else(|| format!("nothing gives the cue `{name}`"))
    }

    /// The bits of the cues and groups of cues in `choices`.
    pub(crate) fn mask(&self, choices: &str) -> Result<u128, String> {
        choices.split('|').try_fold(0, |mask, choice| match self.classes.get(choice) {
            Some(group) => Ok(mask | self.mask(&group.join("|"))?),
            None => Ok(mask | 1 << self.cue(choice)?),
        })
    }

    /// Every word and phrase that `choices` stands for.
    pub(crate) fn phrases(&self, choices: &str) -> Result<BTreeSet<String>, String> {
        let mut phrases = BTreeSet::new();
        for choice in choices.split('|') {
            if choice.starts_with('$') {
                let entries = self.classes.get(choice).ok_or_else(|| format!("there is no class `{choice}`"))?;
                phrases.extend(self.phrases(&entries.join("|"))?);
            } else {
                phrases.extend(spelling::forms(choice));
            }
        }
        Ok(phrases)
    }
}

fn read_steps(words: &[&str]) -> Result<Vec<Step>, String> {
    let mut steps = Vec::new();
    let mut step = Step::default();
    for word in words {
        if let Some(count) = word.strip_prefix('~') {
            step.skip = count.parse().map_err(|_| format!("`{word}` is not a number of words"))?;
            continue;
        }
        let choices = word.trim_start_matches(['-', '^', '!', '<', '/', '=', '&', '+', '{']);
        for sign in word[..word.len() - choices.len()].chars() {
            match sign {
                '-' => step.absent = true,
                '^' => step.before |= gap::START | gap::LINE,
                '!' if steps.is_empty() => step.before |= gap::ORDER,
                '<' => step.before |= gap::OPEN,
                '/' => step.before |= gap::END_TAG,
                '=' => step.before |= gap::RULER | gap::HEADING,
                '+' => step.before |= gap::SHOUTED,
                '{' => step.before |= gap::BRACE,
                '&' => step.before |= gap::JOINT,
                _ => return Err("only a pattern's first step can be an order".to_owned()),
            }
        }
        step.choices = choices.trim_end_matches([':', '>', ',', '.', '=']).to_owned();
        for sign in choices[step.choices.len()..].chars() {
            step.after |= match sign {
                ':' => gap::COLON,
                '>' => gap::CLOSE,
                '=' => gap::RULER,
                ',' => gap::PAUSE,
                _ => gap::START,
            };
        }
        steps.push(std::mem::take(&mut step));
    }
    if steps.is_empty() { Err("a pattern needs a step".to_owned()) } else { Ok(steps) }
}
