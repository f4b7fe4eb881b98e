//! Walks from goals through prerequisites to recipes. Every target is taken to be out of date.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use automode_core::Purpose;

use super::expand::stem;
use super::{Make, Rule};
use crate::command::Value;
use crate::overlay::Entry;
use crate::programs::is_among;
use crate::tasks::holes::{self, Origin, has_hole};
use crate::tasks::{files, is_shell};

/// The sources from which make's own rules compile a program or an object.
const SOURCE_SUFFIXES: &[&str] = &["c", "cc", "cpp", "s", "S", "f"];

/// Makefiles paste variables of these names into recipes, where they are analysed. No tool looks for them itself.
const OWN_VARIABLES: &[&str] = &["BIN", "BINARY", "CMD", "FLAGS", "OPTIONS", "OPTS", "PKG", "TESTFLAGS", "TEST_FLAGS"];

/// How many pattern rules in a row may lead to a file.
const MAX_CHAIN: usize = 3;

impl Make<'_, '_> {
    pub(super) fn build_goals(&mut self) {
        // Make brings its makefiles up to date first, even in a dry run.
        for name in self.makefiles.clone() {
            if self.explicit.contains_key(&name) {
                self.build(&name);
            }
        }
        for name in std::mem::take(&mut self.absent_makefiles) {
            if self.explicit.contains_key(&name) {
                self.unknown(format!("the makefile `{name}`, which make has yet to generate"));
            } else if !self.implicit_rules(&name, MAX_CHAIN).is_empty() {
                self.build(&name);
            }
        }
        self.is_dry_run = self.options.is_dry_run;
        self.text_of(".EXTRA_PREREQS").split_whitespace().for_each(|name| _ = self.build(name));
        let default = self.text_of(".DEFAULT_GOAL").trim().to_owned();
        let goals = if self.options.goals.is_empty() { vec![default] } else { self.options.goals.clone() };
        for goal in goals {
            if has_hole(&goal) || !self.build(goal.trim_start_matches("./")) {
                let goal = Some(holes::shown(&goal)).filter(|goal| !goal.is_empty());
                let goal = goal.map_or("default target".to_owned(), |goal| format!("target `{goal}`"));
                self.unknown(format!("the make {goal}, which was not found"));
            }
        }
    }

    /// Returns whether make knows how to come by the target.
    fn build(&mut self, target: &str) -> bool {
        if self.has_stopped() || !self.built.insert(target.to_owned()) {
            return true;
        }
        let scoped = self.scoped.iter().filter(|(pattern, _)| stem(pattern, target).is_some());
        let scoped: Vec<_> = scoped.map(|(_, assignment)| assignment.clone()).collect();
        let outer = (!scoped.is_empty()).then(|| (self.variables.clone(), self.exported.clone()));
        scoped.iter().for_each(|assignment| self.assign(assignment));
        let is_known = self.nested(|make| make.build_by_rules(target));
        if let Some(outer) = outer {
            (self.variables, self.exported) = outer;
        }
        is_known
    }

    /// The rules that apply to a target, each with its stem.
    fn rules_for(&mut self, target: &str, is_phony: bool) -> Vec<(Rc<Rule>, String)> {
        let mut rules = self.explicit_rules(target);
        let lacks_recipe = !is_phony && !has_hole(target) && rules.iter().all(|(rule, _)| rule.recipe.is_empty());
        match self.shared.holes.value(target) {
            Value::Opaque { .. } if rules.is_empty() => {
                self.unknown("a make prerequisite whose name is not known".to_owned());
            }
            Value::PathsIn(directory) => self.build_below(&directory),
            _ if lacks_recipe => rules.extend(self.implicit_rules(target, MAX_CHAIN)),
            _ => {}
        }
        // The rule with the recipe supplies the first prerequisite, `$<`.
        rules.sort_by_key(|(rule, _)| rule.recipe.is_empty());
        rules
    }

    fn build_by_rules(&mut self, target: &str) -> bool {
        let is_phony =
            self.explicit_rules(".PHONY").iter().any(|(it, _)| it.prerequisites.iter().any(|it| it == target));
        let rules = self.rules_for(target, is_phony);
        let named = |names: fn(&Rule) -> &[String]| -> Vec<String> {
            rules.iter().flat_map(|(rule, stem)| names(rule).iter().map(|name| with_stem(name, stem))).collect()
        };
        let (normal, order_only) = (named(|rule| &rule.prerequisites), named(|rule| &rule.order_only));
        let automatic = |stem: &str| {
            let (all, first) = (normal.join(" "), normal.first().map_or("", String::as_str));
            [("@", target), ("<", first), ("^", &all), ("+", &all), ("?", &all), ("*", stem)]
                .map(|(name, text)| (name.to_owned(), text.to_owned()))
        };
        for name in normal.iter().chain(&order_only) {
            // A `$` that is left is meant for a second expansion.
            let stem = rules.first().map_or("", |(_, stem)| stem);
            let names = if name.contains('$') {
                self.with_locals(automatic(stem), |make| make.expand(name))
            } else if name.contains(['*', '?', '[']) {
                self.wildcard(name)
            } else {
                name.clone()
            };
            // A prerequisite that is missing stops make, which does no harm.
            names.split_whitespace().for_each(|name| _ = self.build(name));
        }
        for (rule, stem) in &rules {
            self.with_locals(automatic(stem), |make| make.run_recipe(rule, target));
        }
        let lacks_recipe = !is_phony && !has_hole(target) && rules.iter().all(|(rule, _)| rule.recipe.is_empty());
        if lacks_recipe && self.has_built_in_rule(target) {
            self.cx.run_here(Purpose::Build, self.span);
            // Make's own rules start whatever these variables name.
            for name in ["CC", "CXX"] {
                let compiler = self.text_of(name);
                self.shell(&format!("{compiler} --version"));
            }
        } else if rules.is_empty() && !is_phony && !self.exists(target) {
            let fallback = self.explicit_rules(".DEFAULT");
            fallback.iter().for_each(|(rule, _)| self.with_locals(automatic(""), |it| it.run_recipe(rule, target)));
            return !fallback.is_empty();
        }
        true
    }

    /// Builds whatever the rules can make in a directory, for prerequisites that `find` printed.
    fn build_below(&mut self, directory: &Path) {
        let is_file = |name: &&String| name.contains(['.', '/']) && !name.starts_with('.') && !has_hole(name);
        let mut targets: BTreeSet<_> = self.explicit.keys().filter(is_file).cloned().collect();
        for rule in self.pattern_rules().collect::<Vec<_>>() {
            let Some(source) = rule.prerequisites.iter().chain(&rule.targets).find(|name| name.contains('%')) else {
                continue;
            };
            let (prefix, suffix) = source.split_once('%').unwrap_or_default();
            let pattern = format!("./{}**/*{suffix}", &prefix[..prefix.rfind('/').map_or(0, |slash| slash + 1)]);
            let found = files::expand(self.cx, &self.directory, &pattern).map_err(|fault| self.unknown(fault));
            for path in found.unwrap_or_default() {
                let name = path.strip_prefix(&self.directory).unwrap_or(&path).to_string_lossy();
                let stem = stem(source, &name).into_iter();
                targets.extend(stem.flat_map(|stem| rule.targets.iter().map(move |target| with_stem(target, stem))));
            }
        }
        targets.retain(|target| self.directory.join(target).starts_with(directory));
        targets.iter().for_each(|target| _ = self.build(target));
    }

    /// The rules that name a target, each with its stem.
    fn explicit_rules(&self, target: &str) -> Vec<(Rc<Rule>, String)> {
        let rules = self.explicit.get(target).into_iter().flatten().filter_map(|index| self.rules.get(*index));
        let stem = |rule: &Rule| rule.pattern.as_ref().and_then(|it| stem(it, target)).unwrap_or_default().to_owned();
        rules.map(|rule| (Rc::clone(rule), stem(rule))).collect()
    }

    fn pattern_rules(&self) -> impl Iterator<Item = Rc<Rule>> {
        let rules = self.patterns.iter().filter_map(|index| self.rules.get(*index));
        rules.filter(|rule| !rule.recipe.is_empty()).cloned()
    }

    /// The pattern rules that match a target and whose prerequisites can be had. Make picks one of them.
    fn implicit_rules(&mut self, target: &str, chain: usize) -> Vec<(Rc<Rule>, String)> {
        let (directory, file) = target.split_at(target.rfind('/').map_or(0, |slash| slash + 1));
        let matching = self.pattern_rules().filter_map(|rule| {
            let stem = rule.targets.iter().filter(|pattern| pattern.contains('%')).find_map(|pattern| {
                let (directory, name) = if pattern.contains('/') { ("", target) } else { (directory, file) };
                Some(format!("{directory}{}", stem(pattern, name).filter(|stem| !stem.is_empty())?))
            })?;
            Some((rule, stem))
        });
        let mut matching: Vec<_> = matching.collect();
        // A search path can supply a source that is not where its name says.
        let has_search_path = self.has_search_path || self.variables.contains_key("VPATH");
        matching.retain(|(rule, stem)| {
            rule.prerequisites.iter().map(|name| with_stem(name, stem)).all(|name| {
                self.explicit.contains_key(&name)
                    || name.contains('$')
                    || self.exists(&name)
                    || has_search_path && !self.built.contains(&name) && !rule.targets.iter().any(|it| it == "%")
                    || chain > 0 && !self.has_stopped() && !self.implicit_rules(&name, chain - 1).is_empty()
            })
        });
        matching
    }

    fn has_built_in_rule(&self, target: &str) -> bool {
        let base = target.strip_suffix(".o").unwrap_or(target);
        (base != target || !target.contains('.'))
            && SOURCE_SUFFIXES.iter().any(|suffix| self.exists(&format!("{base}.{suffix}")))
    }

    fn exists(&self, name: &str) -> bool {
        has_hole(name) || !name.is_empty() && self.cx.entry(&self.directory.join(name)) != Entry::Missing
    }

    /// The commands of a recipe, each for a shell of its own.
    fn commands(&mut self, rule: &Rule) -> Vec<String> {
        let mut commands = Vec::new();
        self.file = Rc::clone(&rule.file);
        for line in &rule.recipe {
            let is_recursive = line.contains("$(MAKE)") || line.contains("${MAKE}");
            // A variable can expand to several lines, each a command of its own.
            for command in self.expand(line).replace("\\\n", "").lines() {
                let text = command.trim_start_matches(['@', '-', '+', ' ', '\t']);
                let is_forced = is_recursive || command[..command.len() - text.len()].contains('+');
                if !text.is_empty() && (is_forced || !self.is_dry_run) {
                    commands.push(text.to_owned());
                }
            }
        }
        if self.explicit.contains_key(".ONESHELL") && !commands.is_empty() {
            commands = vec![commands.join("\n")];
        }
        commands
    }

    fn run_recipe(&mut self, rule: &Rule, target: &str) {
        let commands = self.commands(rule);
        if commands.is_empty() {
            return;
        }
        let shell = self.text_of("SHELL");
        if !is_shell(&shell) {
            return self.unknown(format!("recipes for the shell `{}`", holes::shown(&shell)));
        }
        let flags = self.text_of(".SHELLFLAGS");
        if !flags.split_whitespace().all(|flag| is_among("-* pipefail errexit nounset", flag)) {
            return self.unknown(format!("the shell flags `{}`", holes::shown(&flags)));
        }
        let environment = self.environment();
        for command in commands {
            // Each guess at the conditionals comes this way again, mostly with the same commands.
            if !self.shared.analysed.insert((command.clone(), environment.clone())) {
                continue;
            }
            let origin = Origin { file: &rule.file, task: target, directory: Some(&self.directory), span: self.span };
            let holes = &self.shared.holes;
            self.cx.in_child(|cx| {
                for (name, text) in &environment {
                    if name.ends_with("ARGS") || OWN_VARIABLES.contains(&name.as_str()) {
                        cx.scope.set(name, holes.value(text));
                    } else {
                        crate::shell::export(cx, name, holes.value(text), origin.span);
                    }
                }
                cx.scope.set(super::INHERITED, Value::Known(self.options.inherited()));
                holes.run(cx, origin, &command, &[]);
            });
        }
    }

    /// The variables that make hands to recipes and that differ from its own environment.
    fn environment(&mut self) -> Vec<(String, String)> {
        let exports_all = self.exports_all || self.explicit.contains_key(".EXPORT_ALL_VARIABLES");
        let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_own = |name: &str| matches!(name, "SHELL" | "CURDIR" | "MAKECMDGOALS" | "MAKEFLAGS");
        let names = self.variables.keys().filter(|name| is_plain(name) && !is_own(name));
        let names =
            names.filter(|name| exports_all || self.exported.contains(name) || self.cx.variable(name).is_some());
        let names: Vec<_> = names.cloned().collect();
        names.into_iter().map(|name| (self.text_of(&name), name)).map(|(text, name)| (name, text)).collect()
    }
}

/// A prerequisite with the stem in place of `%`. The stem's directory goes in front of a name that has none.
fn with_stem(name: &str, stem: &str) -> String {
    match stem.rsplit_once('/') {
        Some((directory, stem)) if name.contains('%') && !name.contains('/') => {
            format!("{directory}/{}", name.replacen('%', stem, 1))
        }
        _ => name.replacen('%', stem, 1),
    }
}
