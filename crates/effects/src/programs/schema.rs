//! Entries as people write them: their keys, their checks and their packed form. The build script shares this file.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::notation::{self, FlagSpec, Role};

/// Entries by their heading, such as `docker ps|images`.
pub(super) type Entries = BTreeMap<String, Entry>;

#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    flags: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    global: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    any_flag: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    single_dash: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    operands: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after_dashes: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effects: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    on: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prints: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    handler: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    delegate: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    examples: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    files: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    when: BTreeMap<String, When>,
}

/// How flags change an entry.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
struct When {
    #[serde(skip_serializing_if = "Option::is_none")]
    adds: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effects: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    operands: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prints: Option<String>,
}

/// The Rust functions that entries name, by signature.
#[derive(Debug, Default)]
pub(super) struct Functions {
    pub(super) handlers: BTreeSet<String>,
    pub(super) delegates: BTreeSet<String>,
    pub(super) roles: BTreeSet<String>,
}

/// The entries of one program, in the form that the engine reads.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(super) struct Packed {
    /// The program's names, between bars.
    pub(super) names: String,
    /// Before each path of subcommands, a line break. Then, between tabs: a first word to look it up by (`*` if that
    /// has a wildcard), its words, and the offset of its entry in `bodies`. The program's own entry comes first.
    pub(super) routes: String,
    /// A line for each entry: fields between tabs, each led by a letter that says which it is.
    pub(super) bodies: String,
}

/// Replaces each `@set` in the entries of one file by its flags, and checks the result.
pub(super) fn prepare(entries: Entries, functions: &mut Functions) -> Result<Entries, String> {
    let (sets, mut entries): (Entries, Entries) = entries.into_iter().partition(|(key, _)| key.starts_with('@'));
    for (heading, set) in &sets {
        if *set != (Entry { flags: set.flags.clone(), when: set.when.clone(), ..Entry::default() }) {
            return Err(format!("`{heading}`: a set has only `flags` and `when`"));
        }
    }
    for (heading, entry) in &mut entries {
        let checked = check_heading(heading).and_then(|()| entry.expand(&sets)).and_then(|()| entry.check(functions));
        checked.map_err(|fault| format!("`{heading}`: {fault}"))?;
    }
    Ok(entries)
}

/// Groups prepared entries by program. A heading with subcommands belongs to the program that has its first word as
/// a name.
pub(super) fn pack<'a>(entries: impl IntoIterator<Item = (&'a String, &'a Entry)>) -> Vec<Packed> {
    let mut paths = Vec::new();
    for (heading, entry) in entries {
        for path in heading.split(',').map(squeeze) {
            let (names, words) = path.split_once(' ').unwrap_or((&path, ""));
            paths.push((names.to_owned(), words.to_owned(), entry));
        }
    }
    paths.sort_by_key(|(_, words, _)| !words.is_empty());
    let mut programs: Vec<Packed> = Vec::new();
    let mut owners = BTreeMap::new();
    for (names, words, entry) in &paths {
        let unowned: Vec<&str> = names.split('|').filter(|name| !owners.contains_key(name)).collect();
        if !unowned.is_empty() {
            owners.extend(unowned.iter().map(|name| (*name, programs.len())));
            programs.push(Packed { names: unowned.join("|"), ..Packed::default() });
        }
        for owner in names.split('|').map(|name| owners[name]).collect::<BTreeSet<_>>() {
            let program = &mut programs[owner];
            let first = words.split(' ').next().unwrap_or_default();
            for key in if first.contains('*') { "*" } else { first }.split('|') {
                program.routes += &format!("\n{key}\t{words}\t{}", program.bodies.len());
            }
            program.bodies += &entry.body();
        }
    }
    programs
}

impl Entry {
    fn expand(&mut self, sets: &Entries) -> Result<(), String> {
        for list in [&mut self.flags, &mut self.global].into_iter().flatten() {
            let mut pending: Vec<&str> = list.split_whitespace().rev().collect();
            let (mut flags, mut seen) = (Vec::new(), BTreeSet::new());
            while let Some(word) = pending.pop() {
                if !word.starts_with('@') {
                    flags.push(word);
                } else if seen.insert(word) {
                    let set = sets.get(word).ok_or_else(|| format!("there is no set `{word}` in this file"))?;
                    pending.extend(set.flags.iter().flat_map(|flags| flags.split_whitespace().rev()));
                    for (key, when) in &set.when {
                        self.when.entry(key.clone()).or_insert_with(|| when.clone());
                    }
                }
            }
            *list = flags.join(" ");
        }
        Ok(())
    }

    fn check(&self, functions: &mut Functions) -> Result<(), String> {
        functions.handlers.extend(self.handler.clone());
        functions.delegates.extend(self.delegate.clone());
        let mut check_roles = |roles: &str| {
            roles.split(['+', ',']).try_for_each(|name| match Role::parse(name) {
                Some(Role::Function(function)) => {
                    functions.roles.insert(function.to_owned());
                    Ok(())
                }
                Some(_) => Ok(()),
                None => Err(format!("`{name}` is not a role")),
            })
        };
        for flag in [&self.flags, &self.global].into_iter().flatten().flat_map(|list| list.split_whitespace()) {
            let spec = FlagSpec::parse(flag);
            check_flag_names(spec.names)?;
            check_roles(spec.roles).map_err(|fault| format!("in the flag `{flag}`, {fault}"))?;
        }
        let whens = || self.when.values();
        for list in whens().map(|when| &when.operands).chain([&self.operands, &self.after_dashes]).flatten() {
            if list.matches("...").count() > 1 {
                return Err(format!("only one role in `{list}` can repeat"));
            }
            let mut from_last = list.split_whitespace().rev().enumerate();
            if from_last.any(|(place, roles)| roles == "command..." || roles == "command" && place > 0) {
                return Err(format!("in `{list}`, `command` takes every remaining word: put it last, with no `...`"));
            }
            list.split_whitespace().try_for_each(|roles| check_roles(roles.trim_end_matches("...")))?;
        }
        for list in whens().flat_map(|when| [&when.adds, &when.effects]).chain([&self.effects]).flatten() {
            notation::effects(&squeeze(list)).try_for_each(|(roles, _)| check_roles(roles))?;
            check_placeholders(list)?;
        }
        for prints in whens().map(|when| &when.prints).chain([&self.prints]).flatten() {
            if !matches!(prints.as_str(), "anything" | "lines" | "paths" | "tokens") {
                return Err(format!("`prints` is `anything`, `lines`, `paths` or `tokens`, not `{prints}`"));
            }
        }
        let mut keys = self.when.keys();
        keys.try_for_each(|key| notation::conditions(&squeeze(key)).try_for_each(|(names, _)| check_flag_names(names)))
    }

    fn body(&self) -> String {
        let conditions = squeeze(&self.when.keys().cloned().collect::<Vec<_>>().join(" "));
        let implied = notation::conditions(&conditions)
            .map(|(names, values)| format!("{names}{} ", if values.is_some() { "=" } else { "" }))
            .collect::<String>();
        let mut fields = vec![
            ('f', self.flags.as_deref()),
            ('g', self.global.as_deref()),
            ('i', Some(implied.as_str()).filter(|_| !self.when.is_empty())),
            ('A', self.any_flag.then_some("")),
            ('S', self.single_dash.then_some("")),
            ('?', self.help.as_deref()),
            ('o', self.operands.as_deref()),
            ('d', self.default.as_deref()),
            ('-', self.after_dashes.as_deref()),
            ('e', self.effects.as_deref()),
            ('r', self.on.as_deref()),
            ('p', self.prints.as_deref()),
            ('H', self.handler.as_deref()),
            ('D', self.delegate.as_deref()),
        ];
        for (key, when) in &self.when {
            fields.extend([
                ('w', Some(key.as_str())),
                ('a', when.adds.as_deref()),
                ('e', when.effects.as_deref()),
                ('o', when.operands.as_deref()),
                ('p', when.prints.as_deref()),
            ]);
        }
        let present = fields.into_iter().filter_map(|(key, value)| Some(format!("{key}{}", squeeze(value?))));
        present.collect::<Vec<_>>().join("\t") + "\n"
    }
}

fn check_heading(heading: &str) -> Result<(), String> {
    for path in heading.split(',') {
        let names = path.split_whitespace().next().unwrap_or_default();
        let is_name = |name: &str| {
            let stem = name.strip_suffix('*').unwrap_or(name);
            !stem.is_empty() && !stem.contains(['*', '/'])
        };
        if !names.split('|').all(is_name) {
            return Err("a heading starts with a program's name, with no directory and a `*` only at its end".into());
        }
    }
    Ok(())
}

fn check_placeholders(template: &str) -> Result<(), String> {
    let mut names = template.split('{').skip(1).filter_map(|rest| rest.split(['}', ':']).next());
    let is_placeholder =
        |name: &str| matches!(name, "*" | "subcommand") || name.starts_with('-') || name.parse::<usize>().is_ok();
    names.find(|name| !is_placeholder(name)).map_or(Ok(()), |name| Err(format!("`{{{name}}}` is not a placeholder")))
}

fn check_flag_names(names: &str) -> Result<(), String> {
    match names.split('|').find(|name| !name.starts_with(['-', '+'])) {
        Some(name) => Err(format!("the flag `{name}` does not start with a dash")),
        None => Ok(()),
    }
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
