//! A file's text before and after a write.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use automode_core::{Data, Writing};
use automode_effects::disk;

use super::Moment;
use crate::survey::Survey;

pub(super) struct Revision {
    pub(super) old: String,
    pub(super) new: String,
    /// Whether `new` is exactly what the write leaves in the file, rather than a part or a later state of it.
    pub(super) is_whole: bool,
}

impl Revision {
    /// `None` where the written text is not known.
    pub(super) fn of(survey: &Survey<'_>, path: &Path, writing: Writing, data: &Data, moment: Moment) -> Option<Self> {
        let on_disk = || disk::read_text(path).unwrap_or_default();
        match (data, moment) {
            (Data::Text(text), Moment::Ahead) => {
                let old = on_disk();
                let new = if writing == Writing::Append { format!("{old}{text}") } else { text.clone() };
                Some(Self { old, new, is_whole: true })
            }
            (Data::Text(text), Moment::Past(_)) => {
                Some(Self { old: committed(survey, path), new: text.clone(), is_whole: writing == Writing::Replace })
            }
            (Data::Edits(edits), _) => {
                let (olds, news): (Vec<_>, Vec<_>) =
                    edits.iter().map(|(old, new, _)| (old.as_str(), new.as_str())).unzip();
                let parts = || Self { old: olds.join("\n"), new: news.join("\n"), is_whole: false };
                let current = on_disk().replace("\r\n", "\n");
                let in_context = if moment == Moment::Ahead {
                    let applied =
                        edits.iter().try_fold(current.clone(), |text, (old, new, all)| replace(&text, old, new, *all));
                    applied.map(|new| Self { old: current, new, is_whole: true })
                } else {
                    let undone = edits
                        .iter()
                        .rev()
                        .try_fold(current.clone(), |text, (old, new, all)| replace(&text, new, old, *all));
                    undone.map(|old| Self { old, new: current, is_whole: false })
                };
                Some(in_context.unwrap_or_else(parts))
            }
            (Data::Opaque, Moment::Past(_)) => {
                Self::since_commit(survey, path).map(|revision| Self { is_whole: false, ..revision })
            }
            _ => None,
        }
    }

    /// The file as it is now, against its last commit.
    pub(super) fn since_commit(survey: &Survey<'_>, path: &Path) -> Option<Self> {
        let new = disk::read_text(path).ok()?;
        Some(Self { old: committed(survey, path), new, is_whole: true })
    }

    /// Text that is all new.
    pub(super) fn addition(new: String) -> Self {
        Self { old: String::new(), new, is_whole: false }
    }

    /// The lines of the new text that the old one lacks, or has fewer of.
    pub(super) fn added_lines(&self) -> Vec<Range<usize>> {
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

fn committed(survey: &Survey<'_>, path: &Path) -> String {
    survey.committed(path).and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default()
}

fn replace(text: &str, old: &str, new: &str, all: bool) -> Option<String> {
    let times = text.matches(old).take(if all { usize::MAX } else { 1 }).count();
    let is_bounded = times.saturating_mul(new.len()) as u64 <= 4 * disk::MAX_FILE_BYTES;
    (times > 0 && is_bounded && old.is_empty() == text.is_empty()).then(|| text.replacen(old, new, times))
}
