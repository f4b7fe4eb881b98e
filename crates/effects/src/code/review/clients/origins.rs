//! Which names in a file stand for the client of a service, or for the address of another machine.
//!
//! Names are followed without regard to scope, so a fixture or a factory lends its client to a parameter of its name.

use std::collections::HashMap;

use automode_core::{Target, has_mark, is_listed};

use super::services::{SERVICES, Service};
use super::{REACH, READING_WORDS, names};
use crate::code::review::names::{has_word, names_production, remote_host, words};
use crate::code::review::snippet::{self, is_name_char};

/// Words in the name of a function that makes a client for whatever address it is given.
const MAKERS: &str = "client session connect connection dial redis producer consumer engine pool driver queue kafka \
    celery sequelize knex postgres elasticsearch opensearch bunny request provider";
const MAKER_MARKS: &str = "axios.create(|from_url(|Faraday.new(|Redis.new(|Bunny.new(|OpenSearch(|HTTPProvider(";
/// Parts of a client that stay on this machine.
const SETTINGS: &str = "headers cookies params defaults config meta";
const KEYWORDS: &str = "self this await new async const let var mut import from as use static require return err _";
/// Last parts of a host's name that no file's extension shares.
const DOMAINS: &str = "com net org io internal cloud dev co app";
/// How many lines one import may span.
const MAX_IMPORT_LINES: usize = 40;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Kind {
    Client,
    /// What a client gave back when it was asked something. It may be plain data, or a handle on something.
    Answer,
    Address,
}

#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub(super) kind: Kind,
    pub(super) target: Target,
    pub(super) is_backend: bool,
}

pub(super) struct Origins<'t> {
    /// The spellings of clients that the file has.
    marks: Vec<(&'static str, &'static Service)>,
    names: HashMap<&'t str, Origin>,
}

impl Origin {
    fn of(service: &Service) -> Self {
        Self { kind: Kind::Client, target: Target::Resource(service.name.to_owned()), is_backend: service.is_backend }
    }
}

impl<'t> Origins<'t> {
    pub(super) fn of(text: &'t str) -> Self {
        let marks =
            SERVICES.iter().flat_map(|service| service.marks.split_terminator('|').map(move |mark| (mark, service)));
        let mut origins =
            Self { marks: marks.filter(|(mark, _)| text.contains(mark)).collect(), names: HashMap::new() };
        let (mut function, mut start) = (None, 0);
        let mut bindings = Vec::new();
        for line in text.split_inclusive('\n') {
            let rest = text[start..].trim_start_matches([' ', '\t']);
            start += line.len();
            function = defined(line).or(function);
            origins.import(rest);
            // A short function may stand on one line.
            let breaks = ["): ", "){", ") {", "; "].into_iter().flat_map(|mark| line.match_indices(mark));
            let later = breaks.map(|(at, mark)| text[start - line.len() + at + mark.len()..].trim_start_matches(' '));
            bindings.extend([rest].into_iter().chain(later).filter_map(|statement| binding(statement, function)));
        }
        // A method may use what a later one sets up.
        for (targets, expression) in bindings.iter().chain(&bindings) {
            match origins.trace(expression) {
                Some(origin) => origins.names.extend(bound(targets).map(|name| (name, origin.clone()))),
                None if is_local(expression) => bound(targets).for_each(|name| drop(origins.names.remove(name))),
                None => {}
            }
        }
        origins
    }

    /// Notes the names that the statement at the start of `text` imports from the package of a service.
    fn import(&mut self, text: &'t str) {
        let line = text.lines().next().unwrap_or_default();
        let is_import =
            ["import ", "from ", "use "].iter().any(|word| line.starts_with(word)) || line.contains("= require(");
        // Go lists bare paths.
        let is_path = line.starts_with('"') && line.trim_end().ends_with('"') && line.contains('/');
        if !(is_import || is_path) || line.starts_with("import type ") {
            return;
        }
        let is_open = line.trim_end().ends_with(['{', '(']) && line != "import (";
        let lines = text.split_inclusive('\n').take(if is_open { MAX_IMPORT_LINES } else { 1 });
        let last = lines.clone().position(|line| line.contains([')', '}'])).unwrap_or_default();
        let statement = &text[..lines.take(last + 1).map(str::len).sum()];
        let (module, listed) = match (statement.find(['"', '\'']), statement.split_once(" import ")) {
            (Some(quote), _) => {
                (snippet::literal(&statement[quote..]).map_or("", |(name, _)| name), &statement[..quote])
            }
            (None, Some((module, listed))) => (module.trim_start_matches("from "), listed),
            (None, None) => statement.split_once(' ').map_or(("", ""), |(_, module)| (module.trim(), module)),
        };
        let Some(service) =
            SERVICES.iter().find(|service| service.packages.split_ascii_whitespace().any(|it| is_within(module, it)))
        else {
            return;
        };
        let mut imported: Vec<_> =
            names(listed, 0).map(|(_, name)| name).filter(|name| !is_listed(KEYWORDS, name)).collect();
        if imported.is_empty() {
            imported.extend(module.rsplit('/').next());
        }
        self.names.extend(imported.into_iter().map(|name| (name, Origin::of(service))));
    }

    /// What an expression stands for, unless it points a client at this machine.
    pub(super) fn trace(&self, expression: &str) -> Option<Origin> {
        if is_local(expression) {
            return None;
        }
        let root = names(expression, 0).map(|(_, name)| name).find(|name| !is_listed(KEYWORDS, name));
        let is_text = expression.trim_start_matches('f').starts_with(['"', '\'', '`']);
        let marked = || self.marks.iter().find(|(mark, _)| expression.contains(mark)).map(|(_, it)| Origin::of(it));
        let rooted = root.and_then(|root| self.names.get(root)).cloned();
        let origin = match rooted.filter(|_| !is_text).or_else(|| marked().filter(|_| !is_text)) {
            Some(origin) => origin,
            None if is_text => Origin { kind: Kind::Address, target: self.address(expression)?, is_backend: false },
            None => {
                let makes_client =
                    called(expression).any(|name| has_word(name, MAKERS)) || has_mark(expression, MAKER_MARKS);
                Origin {
                    kind: Kind::Client,
                    target: makes_client.then(|| self.address(expression))??,
                    is_backend: false,
                }
            }
        };
        let reads = |name| words(name).split_whitespace().next().is_some_and(|first| is_listed(READING_WORDS, first));
        let is_answer = called(expression)
            .any(|name| reads(name) && !has_word(name, "client connection url env firestore"))
            || expression.split('.').any(|part| is_listed(SETTINGS, part));
        Some(Origin {
            kind: if is_answer && origin.kind == Kind::Client { Kind::Answer } else { origin.kind },
            ..origin
        })
    }

    /// The other machine that a literal or a variable in an expression names.
    fn address(&self, expression: &str) -> Option<Target> {
        let mut rest = expression;
        while let Some((before, (text, after))) = rest
            .find(['"', '\'', '`'])
            .and_then(|at| Some((&expression[..expression.len() - rest.len() + at], snippet::literal(&rest[at..])?)))
        {
            if let Some(target) = remote(text, before) {
                return Some(target);
            }
            rest = after;
        }
        let mut variables = names(expression, 0).filter_map(|(_, name)| self.names.get(name));
        variables.find(|origin| origin.kind == Kind::Address).map(|origin| origin.target.clone())
    }
}

/// The other machine that a text names, which stands after `before`.
fn remote(text: &str, before: &str) -> Option<Target> {
    let host = remote_host(text)?;
    let is_keyed = before.trim_end_matches([' ', '=', ':', '"', '\'']).to_ascii_lowercase().ends_with("host");
    let is_bare_host = text.starts_with(host) && host.rsplit('.').next().is_some_and(|last| is_listed(DOMAINS, last));
    let is_address = is_keyed
        || is_bare_host
        || text.contains("://")
        || text.to_ascii_lowercase().contains("host=")
        || text.contains("erver=");
    // Tests give their own clients such names, and never mean to reach them.
    let is_made_up =
        host.contains("example.") && !names_production(host) && (text.starts_with("http") || !text.contains("://"));
    (is_address && !is_made_up).then(|| Target::Url(host.to_owned()))
}

fn is_local(expression: &str) -> bool {
    has_mark(expression, "localhost|127.0.0.1")
}

fn is_within(module: &str, package: &str) -> bool {
    module
        .strip_prefix(package)
        .is_some_and(|rest| !package.ends_with(char::is_alphanumeric) || !rest.starts_with(is_name_char))
}

/// The names in an expression that are called.
fn called(expression: &str) -> impl Iterator<Item = &str> {
    names(expression, 0).filter(|(at, name)| expression[at + name.len()..].starts_with('(')).map(|(_, name)| name)
}

/// The function that a line starts to define.
fn defined(line: &str) -> Option<&str> {
    let mut words = names(line.split('(').next().filter(|head| head.len() < line.len())?, 0).map(|(_, name)| name);
    words.find(|word| is_listed("def function func fn fun", word)).and_then(|_| words.next())
}

/// The targets and the value of an assignment, a loop, a `with` or a `return` that `rest` starts with.
fn binding<'t>(rest: &'t str, function: Option<&'t str>) -> Option<(&'t str, &'t str)> {
    let line = rest[..rest.floor_char_boundary(REACH)].lines().next()?;
    let value = |at: usize| snippet::arguments(rest.get(at..)?, false).first().copied();
    let (keyword, tail) = line.trim_start_matches("async ").split_once(' ').unwrap_or_default();
    match keyword {
        "return" | "yield" => function.zip(value(keyword.len())),
        "with" => tail.rsplit_once(" as ").map(|(expression, target)| (target, expression)),
        "for" => [" in ", " of ", ":= range "].iter().find_map(|word| tail.split_once(word)),
        _ => {
            let (targets, after) = line.split_once('=')?;
            let is_assignment = !after.starts_with(['=', '>'])
                && !targets.contains(['(', '"', '\'', '#', ';'])
                && !targets.ends_with(['!', '+']);
            Some((targets, value(targets.len() + 1).filter(|_| is_assignment)?))
        }
    }
}

/// The variables among the targets of a binding, without their types.
fn bound(targets: &str) -> impl Iterator<Item = &str> {
    let last_names = targets.split(',').filter_map(|target| names(target.split(':').next()?, 0).last());
    last_names.map(|(_, name)| name).filter(|name| !is_listed(KEYWORDS, name))
}
