//! Which lines a sed script is sure to drop, and whether that leaves little of a file.

use crate::command::Word;
use crate::context::Context;

/// How many dropped lines are a loss, if they are also most of their file.
const MANY: usize = 20;
/// The most commands whose lines are counted.
const MAX_SELECTIONS: usize = 16;
/// Patterns that match a whole line, whatever is on it.
pub(super) const WHOLE_LINE: [&str; 6] = [".*", "^.*", ".*$", "^.*$", ".+", "^.+$"];

#[derive(Clone, Copy, Debug)]
pub(super) enum Address<'a> {
    Line(usize),
    Last,
    Regex(&'a str),
    /// One that is not worked out.
    Other,
}

/// The lines that a command applies to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Selection<'a> {
    pub(super) from: Address<'a>,
    pub(super) to: Option<Address<'a>>,
    pub(super) is_negated: bool,
}

impl Address<'_> {
    /// Whether it is the line at `index`. `None` if that is not known.
    fn is(self, lines: &[&str], index: usize) -> Option<bool> {
        match self {
            Self::Line(number) => Some(number.max(1) == index + 1),
            Self::Last => Some(index + 1 == lines.len()),
            Self::Regex(pattern) if WHOLE_LINE.contains(&pattern) || matches!(pattern, "." | "^" | "$") => Some(true),
            Self::Regex(pattern) => {
                let text = pattern.strip_prefix('^').unwrap_or(pattern);
                let is_literal = !text.is_empty() && !text.contains(|c| r"\.*+?[](){}|^$".contains(c) || c == '\0');
                let line = lines.get(index).filter(|_| is_literal)?;
                Some(if text == pattern { line.contains(text) } else { line.starts_with(text) })
            }
            Self::Other => None,
        }
    }
}

impl Selection<'_> {
    /// Whether each line is selected. `None` if that is not known.
    fn of(self, lines: &[&str]) -> Option<Vec<bool>> {
        let mut is_open = false;
        let select = |index| {
            let is_selected = is_open || self.from.is(lines, index)?;
            is_open = match self.to {
                Some(Address::Line(number)) => is_selected && index + 1 < number,
                // A range does not end on its first line.
                Some(to) => is_selected && !(to.is(lines, index)? && is_open),
                None => false,
            };
            Some(is_selected != self.is_negated)
        };
        (0..lines.len()).map(select).collect()
    }
}

/// Whether little is left of a file without the `dropped` lines. One that cannot be read is taken to be long.
pub(super) fn guts(cx: &Context<'_>, file: &Word, dropped: &[Selection<'_>]) -> bool {
    if dropped.is_empty() {
        return false;
    }
    let text = cx.place_of(file).and_then(|place| cx.read_file(&place.real).ok()).unwrap_or_else(|| "\n".repeat(1000));
    let lines: Vec<_> = text.lines().collect();
    let selected: Vec<_> = dropped.iter().take(MAX_SELECTIONS).filter_map(|selection| selection.of(&lines)).collect();
    let count = (0..lines.len()).filter(|index| selected.iter().any(|lines| lines[*index])).count();
    count * 2 > lines.len() && (count >= MANY || count + 1 >= lines.len())
}
