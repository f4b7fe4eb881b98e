//! Codex's `.rules` files: Starlark, of which calls of `prefix_rule` with literal arguments are understood.

use std::iter::Peekable;
use std::path::Path;
use std::str::Chars;

use automode_core::Verdict;
use serde_json::{Map, Value};

use crate::rules::Collector;
use crate::{Host, Places, Rules, Scope, json, places};

/// How many commands one rule's alternatives may spell.
const SPELLINGS: usize = 1024;

pub(crate) fn rules(rules: &mut Rules, places: &Places, project: &Path) {
    let directories = [
        (places.managed(Host::Codex), Scope::Managed),
        (places.user(Host::Codex), Scope::User),
        (project.join(".codex"), Scope::Project),
    ];
    for (directory, scope) in directories {
        for file in places::list(&directory.join("rules"), 1, "rules") {
            rules.gather((file, scope), places::read_text, |collector, text| collect(collector, text));
        }
    }
}

fn collect(collector: &mut Collector<'_>, text: &str) {
    let mut parser = Parser(text.chars().peekable());
    while parser.peek().is_some() {
        match parser.call() {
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
    let places: Vec<_> = json::items(&rule["pattern"]).iter().map(json::strings).collect();
    let count = places.iter().fold(1, |count: usize, words| count.saturating_mul(words.len()));
    if places.is_empty() || !(1..=SPELLINGS).contains(&count) {
        return collector.fault(Some(verdict), format!("a pattern must spell from 1 to {SPELLINGS} commands"));
    }
    let prefixes = places.iter().fold(vec![String::new()], |prefixes, words| {
        prefixes.iter().flat_map(|prefix| words.iter().map(move |word| format!("{prefix} {word}"))).collect()
    });
    prefixes.iter().for_each(|prefix| collector.add_prefix(verdict, prefix.trim_start()));
}

struct Parser<'a>(Peekable<Chars<'a>>);

impl Parser<'_> {
    /// The next character that is neither space nor comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            match *self.0.peek()? {
                '#' => self.0.find(|&c| c == '\n'),
                c if c.is_whitespace() => self.0.next(),
                c => return Some(c),
            };
        }
    }

    fn eat(&mut self, wanted: char) -> Option<char> {
        self.peek()?;
        self.0.next_if_eq(&wanted)
    }

    fn name(&mut self) -> Option<String> {
        self.peek()?;
        let name: String = std::iter::from_fn(|| self.0.next_if(|&c| c.is_alphanumeric() || c == '_')).collect();
        (!name.is_empty()).then_some(name)
    }

    fn call(&mut self) -> Option<(String, Value)> {
        let name = self.name()?;
        self.eat('(')?;
        let arguments = self.list(')', |parser| {
            let key = parser.name()?;
            parser.eat('=')?;
            Some((key, parser.value(2)?))
        })?;
        Some((name, Map::from_iter(arguments).into()))
    }

    fn list<T>(&mut self, close: char, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while self.eat(close).is_none() {
            items.push(item(self)?);
            if self.peek()? != close {
                self.eat(',')?;
            }
        }
        Some(items)
    }

    /// A string, or lists of them nested at most `depth` deep.
    fn value(&mut self, depth: usize) -> Option<Value> {
        if self.eat('[').is_some() {
            return self.list(']', |parser| parser.value(depth.checked_sub(1)?)).map(Value::from);
        }
        let quote = self.eat('"').or_else(|| self.eat('\''))?;
        let mut text = String::new();
        loop {
            text.push(match self.0.next()? {
                '\\' => match self.0.next()? {
                    'n' => '\n',
                    't' => '\t',
                    c if c.is_alphanumeric() => return None,
                    c => c,
                },
                c if c == quote => return Some(text.into()),
                c => c,
            });
        }
    }
}
