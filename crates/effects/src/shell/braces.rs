//! Brace expansion.

use super::syntax::{Operator, Part, Text};

pub(super) const MAX_WORDS: usize = 1024;
const MAX_BRACES: usize = 64;
/// The longest range that is spelled out. A longer one stands for any number.
const MAX_RANGE: u64 = 256;
const MAX_STEPS: u64 = 10_000_000;
/// The most characters in all the words that one word becomes.
const MAX_ATOMS: usize = 1 << 18;

#[derive(Clone, Copy)]
enum Atom<'a> {
    Char(char),
    Part(&'a Part),
    Number,
}

/// Whether the word could hold a brace expression.
pub(super) fn may_expand(text: &Text) -> bool {
    let has = |signs: &[&str]| {
        text.parts.iter().any(|part| matches!(part, Part::Plain(text) if signs.iter().any(|sign| text.contains(sign))))
    };
    has(&["{"]) && has(&[",", ".."])
}

/// The words that a word becomes. `None` past the limits.
pub(super) fn expand(text: &Text) -> Option<Vec<Text>> {
    let mut atoms = Vec::new();
    for part in &text.parts {
        match part {
            Part::Plain(plain) => atoms.extend(plain.chars().map(Atom::Char)),
            _ => atoms.push(Atom::Part(part)),
        }
    }
    if atoms.iter().filter(|atom| matches!(atom, Atom::Char('{'))).count() > MAX_BRACES {
        return None;
    }
    let (mut pending, mut words, mut size) = (vec![atoms], Vec::new(), 0);
    while let Some(atoms) = pending.pop() {
        let Some((open, close, members)) = (0..atoms.len()).find_map(|open| expression(&atoms, open)) else {
            words.push(Text { parts: assemble(&atoms), span: text.span });
            continue;
        };
        size += members.len() * atoms.len();
        if size > MAX_ATOMS || words.len() + pending.len() + members.len() > MAX_WORDS {
            return None;
        }
        pending.extend(members.iter().rev().map(|member| [&atoms[..open], member, &atoms[close + 1..]].concat()));
    }
    Some(words)
}

/// The brace expression that starts at `open`: where it starts and ends, and its members.
fn expression<'a>(atoms: &[Atom<'a>], open: usize) -> Option<(usize, usize, Vec<Vec<Atom<'a>>>)> {
    let Atom::Char('{') = atoms[open] else { return None };
    let (mut depth, mut start, mut members) = (0, open + 1, Vec::new());
    for (at, atom) in atoms.iter().enumerate().skip(open + 1) {
        match atom {
            Atom::Char('{') => depth += 1,
            Atom::Char('}') if depth > 0 => depth -= 1,
            Atom::Char('}') if members.is_empty() => {
                if let Some(members) = range(&atoms[start..at]) {
                    return Some((open, at, members));
                }
                // Bash reads on to a later brace, unless the word starts with `{}`.
                if at == 1 {
                    return None;
                }
            }
            Atom::Char(sign @ (',' | '}')) if depth == 0 => {
                members.push(atoms[start..at].to_vec());
                start = at + 1;
                if *sign == '}' {
                    return Some((open, at, members));
                }
            }
            _ => {}
        }
    }
    None
}

fn range<'a>(atoms: &[Atom<'a>]) -> Option<Vec<Vec<Atom<'a>>>> {
    let chars = atoms.iter().map(|atom| if let Atom::Char(c) = atom { Some(*c) } else { None });
    let text: String = chars.collect::<Option<_>>()?;
    let mut bounds = text.splitn(3, "..");
    let (first, last) = (bounds.next()?, bounds.next()?);
    let step = bounds.next().map_or(Some(1), |step| step.parse::<i64>().ok())?.unsigned_abs().max(1);
    let letter = |text: &str| text.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(|c| i64::from(c as u8));
    let letters = letter(first).zip(letter(last));
    let (from, to) = letters.or_else(|| first.parse().ok().zip(last.parse().ok()))?;
    let steps = from.abs_diff(to) / step;
    if steps >= MAX_RANGE {
        // One that would exhaust the shell's memory is given too many members, so that it is refused.
        return Some(vec![vec![Atom::Number]; if steps > MAX_STEPS { MAX_WORDS + 1 } else { 1 }]);
    }
    let is_padded =
        [first, last].iter().map(|bound| bound.trim_start_matches('-')).any(|n| n.len() > 1 && n.starts_with('0'));
    let width = if is_padded { first.len().max(last.len()) } else { 0 };
    let member = |index: u64| {
        let value = if from <= to {
            from.saturating_add_unsigned(index * step)
        } else {
            from.saturating_sub_unsigned(index * step)
        };
        match letters.and(u8::try_from(value).ok()) {
            Some(letter) => vec![Atom::Char(letter.into())],
            None => format!("{value:0width$}").chars().map(Atom::Char).collect(),
        }
    };
    Some((0..=steps).map(member).collect())
}

fn assemble(atoms: &[Atom<'_>]) -> Vec<Part> {
    let mut parts = Vec::new();
    for atom in atoms {
        match (*atom, parts.last_mut()) {
            (Atom::Char(c), Some(Part::Plain(text))) => text.push(c),
            // Braces expand first, so `$a{b,c}` names other variables than `a`.
            (Atom::Char(c), Some(Part::Parameter { parameter, is_quoted: false }))
                if parameter.operator == Operator::Bare && (c.is_ascii_alphanumeric() || c == '_') =>
            {
                return vec![Part::Opaque];
            }
            (Atom::Char(c), _) => parts.push(Part::Plain(c.into())),
            (Atom::Part(part), _) => parts.push(part.clone()),
            (Atom::Number, _) => parts.push(Part::Arithmetic(Text::default())),
        }
    }
    parts
}
