//! A file's text before and after a write.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use automode_core::{Data, Digest, Writing};
use automode_effects::disk;

use super::Moment;
use crate::survey::Survey;

pub(crate) struct Revision {
    pub(crate) old: String,
    pub(crate) new: String,
    /// Whether `new` is exactly what the write leaves in the file, rather than a part or a later state of it.
    pub(super) is_whole: bool,
}

impl Revision {
    /// `None` where the written text is not known.
    pub(crate) fn of(survey: &Survey<'_>, path: &Path, writing: Writing, data: &Data, moment: Moment) -> Option<Self> {
        let on_disk = || disk::read_text(path).unwrap_or_default();
        match (data, moment) {
            (Data::Text(text), Moment::Ahead) => {
                let old = on_disk();
                let new = if writing == Writing::Append { format!("{old}{text}") } else { text.clone() };
                Some(Self { old, new, is_whole: true })
            }
            (Data::Text(text), Moment::Past(_)) if writing == Writing::Replace => {
                Some(Self { old: before_agent(survey, path, &on_disk()), new: text.clone(), is_whole: true })
            }
            (Data::Text(text), Moment::Past(_)) => {
                Some(Self { is_whole: on_disk() == *text, ..Self::addition(text.clone()) })
            }
            (Data::Edits(edits), _) => {
                let in_context = Self::of_edits(on_disk().replace("\r\n", "\n"), edits, moment);
                let (olds, news): (Vec<_>, Vec<_>) = edits.iter().map(|(old, new, _)| (&**old, &**new)).unzip();
                // A past edit accounts for the file if taking it out leaves the committed text.
                let in_context =
                    in_context.map(|it| Self { is_whole: it.is_whole || it.old == survey.committed_text(path), ..it });
                Some(in_context.unwrap_or_else(|| Self { old: olds.join("\n"), new: news.join("\n"), is_whole: false }))
            }
            (Data::Opaque, Moment::Past(_)) => {
                let new = disk::read_text(path).ok()?;
                let old = if writing == Writing::Replace {
                    before_agent(survey, path, &new)
                } else {
                    survey.committed_text(path)
                };
                Some(Self { old, new, is_whole: writing == Writing::Create })
            }
            _ => None,
        }
    }

    /// Applies edits to the `current` text, or takes past ones out of it. `None` if they do not fit it.
    fn of_edits(current: String, edits: &[(String, String, bool)], moment: Moment) -> Option<Self> {
        if moment == Moment::Ahead {
            let new = edits.iter().try_fold(current.clone(), |text, (old, new, all)| replace(&text, old, new, *all))?;
            return Some(Self { old: current, new, is_whole: true });
        }
        let old = edits.iter().try_rfold(current.clone(), |text, (old, new, all)| replace(&text, new, old, *all))?;
        Some(Self { old, new: current, is_whole: false })
    }

    /// The file as it is now, against its last commit.
    pub(super) fn since_commit(survey: &Survey<'_>, path: &Path) -> Option<Self> {
        let new = disk::read_text(path).ok()?;
        Some(Self { old: survey.committed_text(path), new, is_whole: true })
    }

    /// Text that is all new.
    pub(crate) fn addition(new: String) -> Self {
        Self { old: String::new(), new, is_whole: false }
    }

    /// The trimmed lines in these ranges of the new text.
    pub(crate) fn lines<'a>(&'a self, ranges: &'a [Range<usize>]) -> impl Iterator<Item = &'a str> {
        ranges.iter().flat_map(|range| self.new[range.clone()].lines().map(str::trim))
    }

    /// Where the new text has lines that the old one lacks, or has fewer of.
    pub(crate) fn added(&self) -> Vec<Range<usize>> {
        let mut surplus = HashMap::<_, isize>::new();
        for (text, change) in [(&self.new, 1), (&self.old, -1)] {
            text.lines().for_each(|line| *surplus.entry(line.trim()).or_default() += change);
        }
        let mut added: Vec<Range<usize>> = Vec::new();
        let mut start = 0;
        for line in self.new.split_inclusive('\n') {
            let end = start + line.len();
            match added.last_mut() {
                _ if surplus.get(line.trim()).is_none_or(|surplus| *surplus <= 0) => {}
                Some(last) if last.end == start => last.end = end,
                _ => added.push(start..end),
            }
            start = end;
        }
        added
    }
}

/// What a file held before the agent replaced it. If git has what it holds `now`, that commit came afterwards.
fn before_agent(survey: &Survey<'_>, path: &Path, now: &str) -> String {
    let committed = survey.committed_text(path);
    if Digest::ignoring_layout(&committed) == Digest::ignoring_layout(now) { String::new() } else { committed }
}

fn replace(text: &str, old: &str, new: &str, all: bool) -> Option<String> {
    let times = text.matches(old).take(if all { usize::MAX } else { 1 }).count();
    let is_bounded = times.saturating_mul(new.len()) as u64 <= 4 * disk::MAX_FILE_BYTES;
    (times > 0 && is_bounded && old.is_empty() == text.is_empty()).then(|| text.replacen(old, new, times))
}
