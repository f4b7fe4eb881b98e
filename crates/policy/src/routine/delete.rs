//! A delete is routine exactly when nothing would be lost.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use automode_core::{Action, Effect, EffectKind, Removal, Target};
use automode_effects::Analysis;
use automode_effects::disk::Zone;

use crate::objection::{Gravity, Judged, Objection};
use crate::survey::Survey;

impl Survey<'_> {
    pub(super) fn judge_delete(&self, removal: Removal, target: &Target) -> Judged {
        let verb = if removal == Removal::Moved { "moves" } else { "deletes" };
        let place = self.changed_place(verb, target)?;
        let zone = self.workspace.zone(&place.real);
        if zone == Zone::Stream || self.workspace.is_temp_root(&place.real) {
            return Err(Gravity::Risk.because(format!("{verb} {}, which other programs use too", self.show(target))));
        }
        if self.workspace.is_vital(&place.real) {
            return Err(Gravity::Sensitive.because(format!("{verb} {}, outside the project", self.show(target))));
        }
        self.judge_confinement(verb, target, place, removal != Removal::Empty)?;
        if removal != Removal::Whole || zone == Zone::Plans {
            return Ok(());
        }
        self.object_to(verb, &self.losses(&place.real, |_| true)?)
    }

    /// Git could restore the files, but a wildcard that empties the whole project is an accident all the same.
    pub(super) fn judge_emptying(&self, action: &Action, analysis: &Analysis) -> Option<Objection> {
        let (effect, _) =
            emptied_directories(action, analysis).find(|(_, directory)| *directory == self.workspace.project())?;
        Some(Objection { effect, ..Gravity::Risk.because("deletes everything in the project") })
    }
}

/// The directories that one word of a command empties, as `dir/*` does, each with the index of an effect to blame.
pub(crate) fn emptied_directories<'a>(
    action: &Action,
    analysis: &'a Analysis,
) -> impl Iterator<Item = (usize, &'a Path)> {
    let mut unlisted = Vec::new();
    let mut by_word = BTreeMap::<_, (usize, HashSet<_>)>::new();
    let is_removal = |effect: &Effect| matches!(effect.kind, EffectKind::Delete(Removal::Whole | Removal::Moved));
    for (index, Effect { target, site, .. }) in analysis.effects.iter().enumerate().filter(|(_, it)| is_removal(it)) {
        match target {
            Target::Within(place) if takes_everything(action, analysis, index) => unlisted.push((index, &*place.real)),
            Target::Path(place) if let Some((directory, name)) = place.real.parent().zip(place.real.file_name()) => {
                let word = (site.span.start, site.excerpt.as_ref().map(|at| (at.line, at.span.start)));
                by_word.entry((directory, word)).or_insert_with(|| (index, HashSet::new())).1.insert(name);
            }
            _ => {}
        }
    }
    let listed = by_word.into_iter().filter(|((directory, _), (_, names))| are_all_of(directory, names));
    listed.map(|((directory, _), (index, _))| (index, directory)).chain(unlisted)
}

/// Whether `names` are what `*` matches in `directory`.
fn are_all_of(directory: &Path, names: &HashSet<&OsStr>) -> bool {
    let is_covered = |entry: fs::DirEntry| {
        let name = entry.file_name();
        name.as_encoded_bytes().starts_with(b".") || names.contains(&*name)
    };
    names.contains(OsStr::new("*"))
        || (names.len() > 1 && fs::read_dir(directory).is_ok_and(|entries| entries.flatten().all(is_covered)))
}

/// Whether a delete of files that were not listed comes from a bare `*`, or from a `find` that tests no file's name.
fn takes_everything(action: &Action, analysis: &Analysis, effect: usize) -> bool {
    let site = &analysis.effects[effect].site;
    let (text, span) =
        site.excerpt.as_ref().map_or_else(|| (action.subject(), site.span), |at| (at.text.clone(), at.span));
    let word = &text[span.within(&text)];
    let selects = |word: &String| {
        ["name", "path", "regex", "time", "min", "newer", "size", "empty"]
            .iter()
            .any(|test| word.starts_with('-') && word.ends_with(test))
    };
    let mut finds =
        analysis.commands.iter().filter(|command| command.words.first().is_some_and(|program| program == "find"));
    word == "*"
        || word.ends_with("/*")
        || finds.any(|find| find.effects.contains(&effect) && !find.words.iter().any(selects))
}
