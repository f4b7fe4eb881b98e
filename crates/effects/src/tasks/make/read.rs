//! Reads makefiles into variables and rules.

use std::path::Path;
use std::rc::Rc;

use super::expand::{find_outside_references, split_arguments};
use super::{Make, Rule, Source, Variable};
use crate::disk;
use crate::tasks::holes::{self, has_hole};
use crate::tasks::{dotenv, files};

/// One open conditional.
struct Branch {
    /// Its lines are read, which they never are if those around it are not.
    is_active: bool,
    /// No later `else` can be taken.
    is_settled: bool,
}

/// An assignment, as it is written.
#[derive(Clone, Debug)]
pub(super) struct Assignment {
    name: String,
    operator: String,
    text: String,
    source: Source,
    is_exported: bool,
}

impl Assignment {
    /// Recognises `[export] [override] NAME = text` and its kin.
    pub(super) fn parse(line: &str, source: Source) -> Option<Self> {
        let equals = find_outside_references(line, &['='])?;
        let head = line[..equals].trim_end_matches([':', '+', '?', '!']);
        if find_outside_references(head, &[':', ';']).is_some() {
            return None;
        }
        let (name, source, is_exported) = modifiers(head, source);
        let (operator, text) = (line[head.len()..=equals].to_owned(), line[equals + 1..].trim_start().to_owned());
        Some(Self { name: name.to_owned(), operator, text, source, is_exported })
    }
}

fn modifiers(line: &str, mut source: Source) -> (&str, Source, bool) {
    let (mut rest, mut is_exported) = (line.trim(), false);
    loop {
        match first_word(rest) {
            (_, "") => break,
            ("export", after) => (rest, is_exported) = (after, true),
            ("override", after) => (rest, source) = (after, Source::Override),
            ("private", after) => rest = after,
            _ => break,
        }
    }
    (rest, source, is_exported)
}

fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim_start();
    let (word, rest) = line.split_at(line.find([' ', '\t']).unwrap_or(line.len()));
    (word, rest.trim_start())
}

fn is_continued(line: &str) -> bool {
    (line.len() - line.trim_end_matches('\\').len()) % 2 == 1
}

fn without_comment(line: &str) -> &str {
    let mut from = 0;
    while let Some(at) = find_outside_references(&line[from..], &['#']).map(|at| from + at) {
        if !is_continued(&line[..at]) {
            return &line[..at];
        }
        from = at + 1;
    }
    line
}

impl Make<'_, '_> {
    /// Reads a makefile. Returns whether there is one.
    pub(super) fn read_file(&mut self, name: &str) -> bool {
        let path = self.directory.join(name);
        let text = files::read(self.cx, &path).map_err(|fault| self.unknown(fault));
        let Ok(Some(text)) = text else { return text.is_err() };
        self.makefiles.push(name.to_owned());
        if name.contains(".env") && disk::is_credential(&path) {
            let secrets = dotenv::parse(&text).filter(|(name, value)| dotenv::is_secret(name, value));
            secrets.for_each(|(name, value)| self.shared.holes.note_secret(name, value));
        }
        let outer = std::mem::replace(&mut self.file, Rc::<Path>::from(path));
        self.nested(|make| make.read_text(&text));
        self.file = outer;
        true
    }

    pub(super) fn read_text(&mut self, text: &str) {
        let mut branches: Vec<Branch> = Vec::new();
        let mut open_rule: Option<usize> = None;
        let mut lines = text.lines();
        while let Some(first) = lines.next() {
            if self.has_stopped() {
                return;
            }
            let is_active = branches.last().is_none_or(|branch| branch.is_active);
            let prefix = self.variables.get(".RECIPEPREFIX").and_then(|it| it.text.chars().next()).unwrap_or('\t');
            let recipe = first.strip_prefix(prefix).filter(|_| open_rule.is_some());
            let mut line = recipe.unwrap_or(first).to_owned();
            while let Some(next) = is_continued(&line).then(|| lines.next()).flatten() {
                if recipe.is_some() {
                    line.extend(["\n", next.strip_prefix(prefix).unwrap_or(next)]);
                } else {
                    line.pop();
                    line.truncate(line.trim_end().len());
                    line.extend([" ", next.trim_start()]);
                }
            }
            if recipe.is_some() {
                if let Some(rule) = open_rule.filter(|_| is_active).and_then(|index| self.rules.get_mut(index)) {
                    Rc::make_mut(rule).recipe.push(line);
                }
                continue;
            }
            let code = without_comment(&line).trim_start();
            let (rest, source, is_exported) = modifiers(code, Source::File);
            if let ("define", head) = first_word(rest) {
                let text = read_definition(&mut lines);
                let head = if head.ends_with('=') { head.to_owned() } else { format!("{head} =") };
                if let Some(assignment) = Assignment::parse(&head, source).filter(|_| is_active) {
                    self.assign(&Assignment { text, is_exported, ..assignment });
                }
            } else if !code.is_empty() && !self.read_conditional(code, &mut branches) && is_active {
                open_rule = self.read_statement(code, &line);
            }
        }
    }

    /// Returns whether the line belongs to a conditional.
    fn read_conditional(&mut self, code: &str, branches: &mut Vec<Branch>) -> bool {
        let (keyword, rest) = code.split_at(code.find([' ', '\t', '(']).unwrap_or(code.len()));
        match keyword {
            "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
                let is_reached = branches.last().is_none_or(|branch| branch.is_active);
                let is_active = is_reached && self.holds(keyword, rest.trim());
                branches.push(Branch { is_active, is_settled: is_active || !is_reached });
            }
            "else" => match branches.pop() {
                Some(Branch { is_settled: false, .. }) if self.read_conditional(rest.trim(), branches) => {}
                Some(Branch { is_settled, .. }) => branches.push(Branch { is_active: !is_settled, is_settled: true }),
                None => self.unknown("an `else` without a conditional in a makefile".to_owned()),
            },
            "endif" => drop(branches.pop()),
            _ => return false,
        }
        true
    }

    fn holds(&mut self, keyword: &str, test: &str) -> bool {
        if keyword.ends_with("def") {
            let name = self.expand(test);
            let text = self.lookup(name.trim()).map(|variable| variable.text).unwrap_or_default();
            return self.are_equal(&text, "") == (keyword == "ifndef");
        }
        let sides = match test.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')) {
            Some(inner) => split_arguments(inner, 2).into_iter().map(str::trim).collect(),
            None => test.split(['"', '\'']).skip(1).step_by(2).collect::<Vec<_>>(),
        };
        let [left, right] = sides[..] else { return self.guess() };
        let (left, right) = (self.expand(left), self.expand(right));
        self.are_equal(&left, &right) == (keyword == "ifeq")
    }

    /// Reads an assignment, a directive or a rule. Returns the rule to which recipe lines now belong.
    fn read_statement(&mut self, code: &str, line: &str) -> Option<usize> {
        if let Some(assignment) = Assignment::parse(&code.replace("\\#", "#"), Source::File) {
            self.assign(&assignment);
            return None;
        }
        match first_word(code) {
            (keyword @ ("include" | "-include" | "sinclude"), names) => self.include(names, keyword == "include"),
            ("export", "") => self.exports_all = true,
            ("export", names) => {
                let names = self.expand(names);
                self.exports_all |= has_hole(&names);
                self.exported.extend(names.split_whitespace().map(str::to_owned));
            }
            ("undefine", name) => {
                let name = self.expand(name);
                self.variables.retain(|held, variable| held != name.trim() || variable.source > Source::File);
            }
            ("vpath", _) => self.has_search_path = true,
            ("unexport", _) => {}
            _ => return self.read_rule(code, line),
        }
        None
    }

    fn include(&mut self, names: &str, is_required: bool) {
        let names = self.expand(names);
        // Compilers write these files, which list headers and hold no recipes.
        for name in names.split_whitespace().filter(|name| !name.ends_with(".d")) {
            let found = if name.contains(['*', '?', '[']) { self.wildcard(name) } else { name.to_owned() };
            for name in found.split_whitespace() {
                if has_hole(name) || !self.read_file(name) && is_required {
                    self.unknown(format!("the makefile `{}`, which was not found", holes::shown(name)));
                } else if !self.makefiles.iter().any(|read| read == name) {
                    self.absent_makefiles.push(name.to_owned());
                }
            }
        }
    }

    fn read_rule(&mut self, code: &str, line: &str) -> Option<usize> {
        let Some(colon) = find_outside_references(code, &[':']) else {
            let expanded = self.expand(code);
            if !expanded.trim().is_empty() {
                self.unknown(format!("the line `{}` of a makefile", code.trim()));
            }
            return None;
        };
        let words = |text: String| text.split_whitespace().map(|it| it.trim_start_matches("./").to_owned()).collect();
        let targets: Vec<String> = words(self.expand(code[..colon].trim_end_matches('&')));
        let rest = code[colon + 1..].trim_start_matches(':');
        if let Some(assignment) = Assignment::parse(rest, Source::File) {
            self.scoped.extend(targets.into_iter().map(|target| (target, assignment.clone())));
            return None;
        }
        let semicolon = find_outside_references(rest, &[';']);
        // A recipe on the rule's own line keeps its `#`.
        let recipe = semicolon.and_then(|at| line.trim_start().get(code.len() - rest.len() + at + 1..));
        let rest = self.expand(&rest[..semicolon.unwrap_or(rest.len())]);
        let (pattern, rest) = rest.split_once(':').map_or((None, &*rest), |(it, rest)| (Some(it.trim()), rest));
        let (normal, order_only) = rest.split_once('|').unwrap_or((rest, ""));
        let is_goal = |target: &&String| !target.contains('%') && (!target.starts_with('.') || target.contains('/'));
        if let Some(goal) = targets.iter().find(is_goal).filter(|_| self.text_of(".DEFAULT_GOAL").is_empty()) {
            self.variables.insert(".DEFAULT_GOAL".to_owned(), Variable::simple(goal.clone()));
        }
        let mut rule = Rule {
            targets,
            pattern: pattern.map(str::to_owned),
            prerequisites: words(normal.to_owned()),
            order_only: words(order_only.to_owned()),
            recipe: recipe.map(str::to_owned).into_iter().collect(),
            file: Rc::clone(&self.file),
        };
        // The old way to write `%.o: %.c` is `.c.o:`.
        if let ([target], []) = (&rule.targets[..], &rule.prerequisites[..])
            && let ["", from, to] = target.split('.').collect::<Vec<_>>()[..]
            && !target.contains('/')
        {
            rule.prerequisites.push(format!("%.{from}"));
            rule.targets.push(format!("%.{to}"));
        }
        self.add_rule(rule);
        Some(self.rules.len() - 1)
    }

    pub(super) fn assign(&mut self, assignment: &Assignment) {
        let Assignment { name, operator, text, source, is_exported } = assignment;
        let name = self.expand(name).trim().to_owned();
        if *is_exported || *source == Source::CommandLine {
            self.exported.push(name.clone());
        }
        let (text, is_simple) = match (operator.as_str(), self.lookup(&name)) {
            ("?=", Some(_)) => return,
            ("+=", Some(old)) => {
                let added = if old.is_simple { self.expand(text) } else { text.clone() };
                (if old.text.is_empty() { added } else { format!("{} {added}", old.text) }, old.is_simple)
            }
            ("=" | "?=" | "+=", _) => (text.clone(), false),
            ("!=", _) => {
                let command = self.expand(text);
                (self.shell(&command), true)
            }
            _ => (self.expand(text), true),
        };
        if self.lookup(&name).is_none_or(|old| old.source <= *source) && self.spend(text.len()) {
            self.variables.insert(name, Variable { text, is_simple, source: *source });
        }
    }
}

fn read_definition(lines: &mut std::str::Lines<'_>) -> String {
    let mut depth = 1;
    let body = lines.take_while(|line| {
        match first_word(without_comment(line)).0 {
            "define" => depth += 1,
            "endef" => depth -= 1,
            _ => {}
        }
        depth > 0
    });
    body.collect::<Vec<_>>().join("\n")
}
