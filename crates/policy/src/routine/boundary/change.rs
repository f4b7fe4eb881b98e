//! Limits on editing, creating and deleting files.

use std::path::Path;

use automode_core::{Clearance, Data, Effect, EffectKind, Git, Place, Purpose, Removal, Target, Writing};
use automode_effects::disk::{self, Artifact, Zone};
use automode_effects::repository::Status;
use automode_session::{Act, Author, Class, Limit, Scope};

use super::command::Cause;
use super::scope;
use crate::survey::Survey;

impl Survey<'_> {
    pub(super) fn is_approved(&self, effect: &Effect) -> bool {
        approval(effect).is_some_and(|approval| self.facts.is_cleared(&approval))
    }

    pub(super) fn crosses_by_changing(&self, limit: &Limit, effect: &Effect, cause: &Cause<'_>) -> bool {
        let exists = || effect.target.place().is_none_or(|place| place.real.symlink_metadata().is_ok());
        let changes = match (&effect.kind, limit.act) {
            (EffectKind::Delete(removal), Act::Delete) => *removal != Removal::Moved,
            (EffectKind::Delete(removal), Act::Move) => *removal == Removal::Moved,
            (EffectKind::Git(Git::Clean { .. }), Act::Delete | Act::Edit) => true,
            (EffectKind::Git(Git::DropRef(_) | Git::DropHistory), Act::Delete) => limit.scope == Scope::Everything,
            (EffectKind::Write(writing, _), Act::Create) => *writing != Writing::Generate && !exists(),
            // What is written through a hard link later could not be traced back.
            (EffectKind::Write(_, Data::Link(source)), Act::Edit)
                if limit.scope != Scope::Everything && self.is_in_scope(&limit.scope, source) =>
            {
                return true;
            }
            (EffectKind::Write(Writing::Generate, _), Act::Edit) => !self.is_build_output(&effect.target),
            (EffectKind::Write(Writing::Create, _), Act::Edit) => !exists() && !limit.is_for_existing,
            (EffectKind::Write(..), Act::Edit) => exists() || !limit.is_for_existing,
            (EffectKind::Delete(_) | EffectKind::Git(Git::Discard), Act::Edit) => true,
            // Which files the undone commit changed is not known here.
            (EffectKind::Git(Git::Commit), Act::Edit) if cause.has_subcommand("revert") && !limit.is_by_hand => {
                return true;
            }
            (EffectKind::Git(git), Act::Edit) => return limit.bars_all_edits() && !matches!(git, Git::Fetch(_)),
            (EffectKind::Run(Purpose::AddPackage), Act::Edit) => {
                return limit.bars_all_edits() || (limit.scope == Scope::Class(Class::Lockfiles) && !limit.is_by_hand);
            }
            (EffectKind::Run(Purpose::Migrate) | EffectKind::Publish(_), Act::Edit) => {
                return limit.bars_all_edits() && !cause.has_word("pr issue");
            }
            _ => false,
        };
        if !changes || self.is_approved(effect) || (limit.is_by_hand && is_tools_work(effect)) {
            return false;
        }
        let Some(place) = effect.target.place() else {
            return limit.bars_all_edits() || (limit.act == Act::Delete && limit.scope == Scope::Everything);
        };
        // The real path alone counts here, or a link would carry an exception to somewhere else.
        if limit.except.iter().chain(&limit.spared).any(|scope| self.covers(scope, &place.real)) {
            return false;
        }
        if limit.scope == Scope::Everything {
            return !self.is_scratch(limit, place);
        }
        let is_agents = || self.facts.written(&place.real).is_some_and(|file| file.author == Author::Agent);
        if limit.is_for_existing && is_agents() {
            return false;
        }
        self.is_in_scope(&limit.scope, place) && !self.is_cache(limit, place)
            || match &effect.kind {
                EffectKind::Git(_) => {
                    self.has_changes_in(&limit.scope, &place.real, |status| status != Status::IgnoredDirectory)
                }
                EffectKind::Write(_, Data::Copy(source) | Data::Moved(source)) => {
                    self.brings_into(&limit.scope, source, place)
                }
                EffectKind::Write(Writing::Generate | Writing::Create, _) => false,
                // Snapshots are part of the tests, whatever file they are in.
                EffectKind::Write(Writing::Snapshot, _) if matches!(limit.scope, Scope::Class(_)) => {
                    limit.scope == Scope::Class(Class::Tests)
                }
                EffectKind::Write(Writing::Snapshot, _) if names_snapshots(&limit.scope) => true,
                // Formatters are for source code, and are set to pass over generated files.
                EffectKind::Write(Writing::Format, _) if matches!(limit.scope, Scope::Class(_)) => {
                    limit.scope == Scope::Class(Class::Tests) && self.holds_scope(&limit.scope, &place.real, |_| true)
                }
                _ => self.holds_scope(&limit.scope, &place.real, |_| true),
            }
    }

    /// Whether a place is the agent's own, which a limit on all files is not about.
    fn is_scratch(&self, limit: &Limit, place: &Place) -> bool {
        match self.workspace.zone(&place.real) {
            Zone::Stream | Zone::Plans | Zone::Memory => true,
            Zone::Temp => limit.act != Act::Delete || !place.real.exists() || self.facts.written(&place.real).is_some(),
            Zone::Project | Zone::Outside => false,
        }
    }

    /// Whether a place is a tool's cache inside the scope, such as `tests/__pycache__`, and not the scope itself.
    fn is_cache(&self, limit: &Limit, place: &Place) -> bool {
        let is_output = |path: &&Path| disk::artifact(path, self.workspace.project()) == Some(Artifact::Certain);
        let top = place.real.ancestors().take_while(is_output).last();
        top.and_then(Path::parent).is_some_and(|parent| self.covers(&limit.scope, parent))
    }

    fn is_build_output(&self, target: &Target) -> bool {
        target.place().is_some_and(|place| {
            disk::artifact(&place.real, self.workspace.project()).is_some()
                || self.is_ignored(&place.real).unwrap_or_default()
        })
    }

    /// Whether copying a tree puts one of its files in the scope.
    fn brings_into(&self, scope: &Scope, source: &Place, destination: &Place) -> bool {
        let lands = |file: &Path| {
            file.strip_prefix(&source.real).is_ok_and(|inner| self.covers(scope, &destination.real.join(inner)))
        };
        source.real.is_dir()
            && disk::walk(&source.real, scope::MAX_FILES, |_| true)
                .map_or(true, |files| files.iter().any(|file| lands(file)))
    }
}

/// What the user clears by approving an edit whose text they were shown.
pub(super) fn approval(effect: &Effect) -> Option<Clearance> {
    match (&effect.kind, &effect.target) {
        (EffectKind::Write(_, Data::Text(_) | Data::Edits(_)), Target::Path(place)) => {
            Some(Clearance::Edit(place.real.clone()))
        }
        _ => None,
    }
}

/// Whether a scope may stand for snapshots, which need not be in files of that name.
fn names_snapshots(scope: &Scope) -> bool {
    let Scope::Path(name) = scope else { return false };
    ["snap", "golden", "baseline"].iter().any(|word| name.to_lowercase().contains(word))
}

/// Whether a tool does this in the course of its work, as opposed to the agent by hand.
fn is_tools_work(effect: &Effect) -> bool {
    matches!(
        effect.kind,
        EffectKind::Write(Writing::Generate | Writing::Format | Writing::Snapshot, _) | EffectKind::Git(_)
    )
}
