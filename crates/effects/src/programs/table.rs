//! Finds a program's packed entries and decodes the ones that a command needs.

use memchr::memmem;

use super::schema::Packed;

/// Where a name, its routes and its bodies lie in [`TEXT`].
type Row = [[u32; 2]; 3];

static TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/programs.txt"));
include!(concat!(env!("OUT_DIR"), "/index.rs"));

/// The entries of one program; see [`Packed`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Program<'a> {
    routes: &'a str,
    bodies: &'a str,
}

/// A path of subcommands that leads to an entry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Route<'a> {
    /// The words that have yet to match.
    pub(super) words: &'a str,
    offset: &'a str,
    bodies: &'a str,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Entry<'a> {
    pub(super) flags: &'a str,
    pub(super) global: &'a str,
    /// The flags that the keys of `whens` name.
    pub(super) implied: &'a str,
    pub(super) any_flag: bool,
    pub(super) single_dash: bool,
    pub(super) help: Option<&'a str>,
    pub(super) default: Option<&'a str>,
    pub(super) after_dashes: Option<&'a str>,
    pub(super) on: Option<&'a str>,
    pub(super) handler: Option<&'a str>,
    pub(super) delegate: Option<&'a str>,
    pub(super) base: Behaviour<'a>,
    pub(super) whens: Vec<(&'a str, Behaviour<'a>)>,
}

/// The part of an entry that flags can change.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Behaviour<'a> {
    pub(super) adds: Option<&'a str>,
    pub(super) effects: Option<&'a str>,
    pub(super) operands: Option<&'a str>,
    pub(super) prints: Option<&'a str>,
}

impl<'a> Program<'a> {
    pub(super) fn built_in(name: &str) -> Option<Self> {
        let part = |[start, end]: [u32; 2]| TEXT.get(start as usize..end as usize).unwrap_or_default();
        let row = match NAMES.binary_search_by(|row| part(row[0]).cmp(name)) {
            Ok(found) => NAMES.get(found),
            Err(_) => PREFIXES.iter().rfind(|row| matches(part(row[0]), name)),
        }?;
        Some(Self { routes: part(row[1]), bodies: part(row[2]) })
    }

    pub(super) fn among(programs: &'a [Packed], name: &str) -> impl Iterator<Item = Self> {
        let named = programs.iter().filter(move |program| program.names.split('|').any(|own| matches(own, name)));
        named.map(|program| Self { routes: &program.routes, bodies: &program.bodies })
    }

    /// The routes that are filed under `key`: a first word, `*` for a wildcard, or nothing for the program itself.
    pub(super) fn routes(self, key: &str) -> Vec<Route<'a>> {
        let start = format!("\n{key}\t");
        let lines = memmem::find_iter(self.routes.as_bytes(), &start)
            .filter_map(|at| self.routes.get(at + start.len()..)?.lines().next()?.split_once('\t'));
        lines.map(|(words, offset)| Route { words, offset, bodies: self.bodies }).collect()
    }

    pub(super) fn has_subcommands(self) -> bool {
        self.routes.rsplit_once('\n').is_some_and(|(_, last)| !last.starts_with('\t'))
    }
}

impl<'a> Route<'a> {
    pub(super) fn entry(&self) -> Entry<'a> {
        let body = self.offset.parse().ok().and_then(|offset: usize| self.bodies.get(offset..)?.lines().next());
        let mut entry = Entry::default();
        for (key, value) in body.unwrap_or_default().split('\t').filter_map(|field| field.split_at_checked(1)) {
            let behaviour = entry.whens.last_mut().map_or(&mut entry.base, |(_, behaviour)| behaviour);
            match key {
                "a" => behaviour.adds = Some(value),
                "e" => behaviour.effects = Some(value),
                "o" => behaviour.operands = Some(value),
                "p" => behaviour.prints = Some(value),
                "w" => entry.whens.push((value, Behaviour::default())),
                "f" => entry.flags = value,
                "g" => entry.global = value,
                "i" => entry.implied = value,
                "A" => entry.any_flag = true,
                "S" => entry.single_dash = true,
                "?" => entry.help = Some(value),
                "d" => entry.default = Some(value),
                "-" => entry.after_dashes = Some(value),
                "r" => entry.on = Some(value),
                "H" => entry.handler = Some(value),
                "D" => entry.delegate = Some(value),
                _ => {}
            }
        }
        entry
    }
}

/// Whether `text` fits `pattern`, in which each `*` stands for any run of characters.
pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

/// Like [`is_among`], whatever the letter case.
pub(crate) fn is_among_any_case(patterns: &str, text: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| match pattern.contains('*') {
        true => matches(&pattern.to_ascii_lowercase(), &text.to_ascii_lowercase()),
        false => pattern.eq_ignore_ascii_case(text),
    })
}

/// Whether `text` fits one of `patterns`, which stand between spaces.
pub(crate) fn is_among(patterns: &str, text: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| matches(pattern, text))
}
