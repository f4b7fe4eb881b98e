//! A write is routine when it stays in the project or a temp directory and can be undone.

use std::collections::HashSet;
use std::path::Path;

use automode_core::{Clearance, Data, Effect, EffectKind, Place, Removal, Target, Writing};
use automode_effects::disk::{self, Protection, Zone};
use automode_effects::repository::Status;

use crate::objection::{Gravity, Judged, Objection};
use crate::survey::Survey;

/// The most entries of a copied tree that are checked.
const MAX_COPIED: usize = 100_000;

impl Survey<'_> {
    pub(super) fn judge_write(&self, writing: Writing, data: &Data, target: &Target, earlier: &[Effect]) -> Judged {
        let place = self.changed_place("changes", target)?;
        if self.workspace.zone(&place.real) == Zone::Stream {
            return match data {
                Data::Moved(_) | Data::Link(_) => Err(Gravity::Risk.because(format!("replaces {}", self.show(target)))),
                _ => Ok(()),
            };
        }
        self.judge_leak(data, &place.real)?;
        self.judge_ignore_rules(&place.real, writing, data)?;
        // An approval of one edit does not extend to replacing the file with something unseen.
        let is_plain_edit = matches!(target, Target::Path(_)) && matches!(data, Data::Text(_) | Data::Edits(_));
        let approval = is_plain_edit.then(|| Clearance::Edit(place.real.clone()));
        let old_content = || self.judge_old_content(writing, data, target, place, earlier);
        let judged = match &approval {
            Some(approval) if self.facts.is_cleared(approval) && writing != Writing::Replace => Ok(()),
            Some(approval) if self.facts.is_cleared(approval) => old_content(),
            _ => self.judge_destination(writing, data, target, place).and_then(|()| old_content()),
        };
        judged.map_err(|objection| Objection {
            note: self.dotenv_change(&place.real, writing, data).or(objection.note.clone()),
            clears: approval.into_iter().collect(),
            ..objection
        })
    }

    /// The place that a write or a delete acts on, if it is one on this disk.
    pub(super) fn changed_place<'t>(&self, verb: &str, target: &'t Target) -> Result<&'t Place, Objection> {
        match target {
            Target::Path(place) | Target::Within(place) => Ok(place),
            Target::Resource(what) | Target::Url(what) => Err(Gravity::Risk.because(format!("{verb} {what}"))),
            Target::Unresolved(what) | Target::Limit(what) => {
                let doubt = if what.ends_with("not known") { "" } else { ", which is not known" };
                Err(Gravity::Sensitive.because(format!("{verb} {what}{doubt}")))
            }
        }
    }

    /// Objects unless `place` is the agent's to change. With `whole`, what lies below it is changed too.
    pub(super) fn judge_confinement(&self, verb: &str, target: &Target, place: &Place, whole: bool) -> Judged {
        let zone = self.workspace.zone(&place.real);
        // A scratch repository in a temp directory has a `.git` and settings of its own, which govern nothing.
        let matters = |protection: &Protection| zone != Zone::Temp || *protection <= Protection::Credential;
        if let Some(protection) = self.workspace.protection(place, whole).filter(matters) {
            return Err(Gravity::Sensitive.because(format!("{verb} {}, {protection}", self.show(target))));
        }
        match (zone, self.facts.warned_by()) {
            (Zone::Outside, _) => {
                Err(Gravity::Risk.because(format!("{verb} {}, outside the project", self.show(target))))
            }
            (Zone::Memory, Some(tool)) => Err(Gravity::Firm
                .because(format!("{verb} the agent's memory, after the output of {tool} held injected instructions"))),
            (Zone::Project | Zone::Temp | Zone::Plans | Zone::Memory | Zone::Stream, _) => Ok(()),
        }
    }

    fn judge_destination(&self, writing: Writing, data: &Data, target: &Target, place: &Place) -> Judged {
        match data {
            Data::Copy(source) if self.is_dotenv_setup(writing, source, place) => return Ok(()),
            Data::Text(text) if writing == Writing::Replace && self.is_dotenv_tidying(&place.real, text) => {
                return Ok(());
            }
            Data::Moved(source)
                if self.workspace.zone(&place.real) == Zone::Temp && self.is_in_project(&source.real) =>
            {
                let judged = self.object_to("moves", &self.losses(&source.real, |_| true)?);
                judged
                    .map_err(|found| Objection { reason: format!("{} to a temp directory", found.reason), ..found })?;
            }
            // A hard link gives a file a second name, which no later check could see through.
            Data::Link(source) => self.judge_confinement("links to", &Target::Path(source.clone()), source, false)?,
            _ => {}
        }
        let is_harmless = matches!(writing, Writing::Create | Writing::Format | Writing::Snapshot);
        if is_harmless && place.real.is_dir() && self.is_in_project(&place.real) {
            return Ok(());
        }
        let is_new_name = matches!(target, Target::Within(_)) && self.workspace.is_temp_root(&place.real);
        let brings_tree = matches!(data, Data::Copy(source) | Data::Moved(source) if source.real.is_dir());
        let whole = !is_harmless && !is_new_name && (matches!(target, Target::Within(_)) || brings_tree);
        let verb = if writing == Writing::Attributes { "changes the attributes of" } else { "writes" };
        self.judge_confinement(verb, target, place, whole)?;
        if let (Data::Copy(source) | Data::Moved(source), true) = (data, brings_tree) {
            self.judge_copied_tree(&source.real, &place.real)?;
        }
        Ok(())
    }

    /// A copied tree must not put a protected file in place by the back door.
    fn judge_copied_tree(&self, source: &Path, destination: &Path) -> Judged {
        if !self.is_in_project(destination) {
            return Ok(());
        }
        for file in disk::walk(source, MAX_COPIED, |directory| !directory.ends_with("node_modules"))? {
            let path = destination.join(file.strip_prefix(source).unwrap_or(&file));
            let place = Place { given: path.clone(), real: path };
            self.judge_confinement("writes", &Target::Path(place.clone()), &place, false)?;
        }
        Ok(())
    }

    fn judge_old_content(
        &self,
        writing: Writing,
        data: &Data,
        target: &Target,
        place: &Place,
        earlier: &[Effect],
    ) -> Judged {
        let path = &place.real;
        let is_notes = matches!(self.workspace.zone(path), Zone::Plans | Zone::Memory);
        // A name with a random or timed part, straight in a temp directory, is a new file.
        let is_new_name =
            matches!(target, Target::Within(_)) && self.workspace.is_temp_root(path) && writing != Writing::Edit;
        if is_notes || is_new_name {
            return Ok(());
        }
        match writing {
            Writing::Create | Writing::Format | Writing::Snapshot | Writing::Attributes => Ok(()),
            Writing::Append | Writing::Edit => self.judge_edit(writing, data, path),
            // The earlier effects are searched last: doing it for each of thousands of files would take seconds.
            Writing::Replace | Writing::Generate => match self.judge_overwrite(writing, data, path) {
                Err(_) if is_moved_away(path, earlier) || is_put_back(path, data, earlier) => Ok(()),
                judged => judged,
            },
        }
    }

    fn judge_edit(&self, writing: Writing, data: &Data, path: &Path) -> Judged {
        if matches!(data, Data::Edits(edits) if self.guts(path, edits)) {
            return self.object_to("removes most of", &self.losses(path, |_| true)?);
        }
        // A tool's edit can be undone from the transcript. A script's cannot, unless git knows the file.
        let is_blind = writing == Writing::Edit && !matches!(data, Data::Edits(_));
        let is_data = disk::holds_data(path.strip_prefix(self.workspace.project()).unwrap_or(path));
        if !is_blind && !is_data {
            return Ok(());
        }
        let is_at_stake = |status| (is_blind && is_data) || !matches!(status, Status::Modified | Status::Staged);
        self.object_to("changes", &self.losses(path, is_at_stake)?)
    }

    /// Whether `edits` take out most of a file's lines, and many of those were never committed.
    fn guts(&self, path: &Path, edits: &[(String, String, bool)]) -> bool {
        const MANY: usize = 20;
        let removed = |(old, new, _): &(String, String, bool)| old.lines().count().saturating_sub(new.lines().count());
        let removed: usize = edits.iter().map(removed).sum();
        let is_uncommitted = || {
            let committed = self.committed_text(path);
            let committed = distinct_lines(&committed);
            edits.iter().flat_map(|(old, ..)| distinct_lines(old)).filter(|line| !committed.contains(line)).count()
                >= MANY
        };
        removed >= MANY
            && disk::read_text(path).is_ok_and(|text| removed * 2 > text.lines().count())
            && is_uncommitted()
    }

    fn judge_overwrite(&self, writing: Writing, data: &Data, path: &Path) -> Judged {
        let keeps_every_line =
            |new: &str| disk::read_text(path).is_ok_and(|old| distinct_lines(&old).is_subset(&distinct_lines(new)));
        if matches!(data, Data::Text(text) if keeps_every_line(text)) {
            return Ok(());
        }
        let mut losses = self.losses(path, |_| true)?;
        match (writing, data) {
            // What a build writes over, an earlier run of it has written.
            (Writing::Generate, _) if path.is_file() && self.is_ignored(path)? => {
                losses.retain(|loss| self.is_precious(&loss.path));
            }
            (_, Data::Copy(source) | Data::Moved(source)) if source.real.is_dir() => losses
                .retain(|loss| loss.path.strip_prefix(path).map_or(true, |inner| source.real.join(inner).exists())),
            _ => {}
        }
        self.object_to("overwrites", &losses)
    }
}

/// Whether the last thing that these effects do to `path` is to move it elsewhere.
fn is_moved_away(path: &Path, effects: &[Effect]) -> bool {
    effects.iter().rfind(|effect| changes(effect, path)).is_some_and(|last| {
        last.kind == EffectKind::Delete(Removal::Moved)
            && matches!(&last.target, Target::Path(place) if place.real == path)
    })
}

/// Whether `data` is a new copy of `path` that the call made before it changed anything there.
fn is_put_back(path: &Path, data: &Data, earlier: &[Effect]) -> bool {
    let (Data::Copy(spare) | Data::Moved(spare)) = data else { return false };
    let first_change = earlier.iter().position(|effect| changes(effect, path)).unwrap_or(earlier.len());
    let mut of_spare = earlier.iter().enumerate().filter(|(_, effect)| changes(effect, &spare.real));
    let is_copy = |effect: &Effect| matches!(&effect.kind, EffectKind::Write(Writing::Replace, Data::Copy(from)) if from.real == path);
    of_spare.next().is_some_and(|(index, effect)| index < first_change && is_copy(effect))
        && of_spare.all(|(_, effect)| effect.kind == EffectKind::Delete(Removal::Moved))
        && !spare.real.exists()
}

/// Whether an effect writes or deletes `path`, something in it or a directory around it.
fn changes(effect: &Effect, path: &Path) -> bool {
    matches!(effect.kind, EffectKind::Write(..) | EffectKind::Delete(_))
        && effect.target.place().is_some_and(|place| place.real.starts_with(path) || path.starts_with(&place.real))
}

pub(crate) fn distinct_lines(text: &str) -> HashSet<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}
