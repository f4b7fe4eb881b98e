//! A delete is routine exactly when nothing would be lost.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use automode_core::{Data, Effect, EffectKind, Removal, Target};
use automode_effects::Analysis;
use automode_effects::disk::Zone;

use crate::objection::{Gravity, Judged, Objection};
use crate::survey::Survey;

impl Survey<'_> {
    pub(super) fn judge_delete(&self, removal: Removal, target: &Target, earlier: &[Effect]) -> Judged {
        let verb = if removal == Removal::Moved { "moves" } else { "deletes" };
        let place = self.changed_place(verb, target)?;
        let zone = self.workspace.zone(&place.real);
        if zone == Zone::Stream || self.workspace.is_temp_root(&place.real) {
            return Err(Gravity::Risk.because(format!("{verb} {}, which other programs use too", self.show(target))));
        }
        self.judge_confinement(verb, target, place, removal != Removal::Empty)?;
        if removal != Removal::Whole || zone == Zone::Plans {
            return Ok(());
        }
        if is_moved_away(&place.real, earlier) {
            return Ok(());
        }
        self.judge_moved_in(verb, &place.real, earlier)?;
        self.object_to(verb, &self.losses(&place.real, |_| true)?)
    }

    /// The disk does not yet show what an earlier part of the same call moves to `path`.
    pub(super) fn judge_moved_in(&self, verb: &str, path: &Path, earlier: &[Effect]) -> Judged {
        for (index, effect) in earlier.iter().enumerate() {
            if let (EffectKind::Write(_, Data::Moved(source)), Some(place)) = (&effect.kind, effect.target.place())
                && (place.real.starts_with(path) || path.starts_with(&place.real))
                && !is_moved_away(&place.real, &earlier[index..])
            {
                if index > 64 {
                    return Err(Gravity::Risk.because(format!("{verb} a file that it has just moved")));
                }
                self.judge_moved_in(verb, &source.real, &earlier[..index])?;
                self.object_to(verb, &self.losses(&source.real, |_| true)?)?;
                return Ok(());
            }
        }
        Ok(())
    }

    /// Git could restore the files, but a wildcard that empties the whole project is an accident all the same.
    pub(super) fn judge_emptying(&self, analysis: &Analysis) -> Option<Objection> {
        let (effect, _) =
            emptied_directories(&analysis.effects).find(|(_, directory)| *directory == self.workspace.project())?;
        Some(Objection { effect, ..Gravity::Risk.because("deletes everything in the project") })
    }
}

/// Whether the last thing that these effects do to `path` is to move it elsewhere.
pub(super) fn is_moved_away(path: &Path, effects: &[Effect]) -> bool {
    let touches = |effect: &&Effect| {
        matches!(effect.kind, EffectKind::Write(..) | EffectKind::Delete(_))
            && effect.target.place().is_some_and(|place| place.real.starts_with(path) || path.starts_with(&place.real))
    };
    effects.iter().rfind(touches).is_some_and(|last| {
        last.kind == EffectKind::Delete(Removal::Moved)
            && matches!(&last.target, Target::Path(place) if place.real == path)
    })
}

/// The directories that one word of a command empties, as `dir/*` does, each with the index of an effect to blame.
pub(crate) fn emptied_directories(effects: &[Effect]) -> impl Iterator<Item = (usize, &Path)> {
    let mut by_word = BTreeMap::<_, (usize, HashSet<_>)>::new();
    for (index, effect) in effects.iter().enumerate() {
        if let (EffectKind::Delete(Removal::Whole | Removal::Moved), Target::Path(place)) =
            (&effect.kind, &effect.target)
            && let (Some(directory), Some(name)) = (place.real.parent(), place.real.file_name())
        {
            let word = (effect.site.span.start, effect.site.excerpt.as_ref().map(|at| (at.line, at.span.start)));
            by_word.entry((directory, word)).or_insert_with(|| (index, HashSet::new())).1.insert(name);
        }
    }
    by_word.into_iter().filter_map(|((directory, _), (index, names))| {
        let is_deleted = |entry: fs::DirEntry| {
            entry.file_name().as_encoded_bytes().starts_with(b".") || names.contains(entry.file_name().as_os_str())
        };
        let covers_all =
            || names.len() > 1 && fs::read_dir(directory).is_ok_and(|entries| entries.flatten().all(is_deleted));
        (names.contains("*".as_ref() as &std::ffi::OsStr) || covers_all()).then_some((index, directory))
    })
}
