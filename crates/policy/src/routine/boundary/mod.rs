//! An effect that may cross a limit which the user has stated is not routine.

mod command;
mod scope;

use std::path::Path;

use automode_core::{
    Action, Call, Clearance, Data, Effect, EffectKind, Git, Place, Purpose, Reading, Removal, Target, Writing,
};
use automode_effects::Analysis;
use automode_effects::disk::{self, Artifact, Zone};
use automode_effects::repository::Status;
use automode_session::{Act, Author, Boundary, Class, Limit, Scope, Speaker};
use command::Cause;

use super::network;
use crate::objection::{Gravity, Objection};
use crate::survey::Survey;

impl Survey<'_> {
    /// One objection for each boundary that a call may cross.
    pub(super) fn judge_boundaries(&self, action: &Action, analysis: &Analysis) -> Vec<Objection> {
        // A subagent's own calls meet the same boundaries.
        if matches!(action.call(), Call::Delegate { .. } | Call::Skill { .. }) {
            return Vec::new();
        }
        let object = |boundary: &Boundary| {
            let crosses = |(index, effect): &(usize, &Effect)| {
                self.crosses(&boundary.limit, effect, &Cause { action, analysis, effect: *index })
            };
            let crossing = analysis.effects.iter().enumerate().find(crosses).map(|(index, _)| index);
            let effect = crossing.or_else(|| command::runs_forbidden(&boundary.limit, analysis))?;
            let speaker = match boundary.speaker {
                Speaker::User => "the user said",
                Speaker::Command => "the user's command says",
                Speaker::Instructions => "the project's instructions say",
            };
            let objection = Gravity::Firm.because(format!("may cross a stated limit: {speaker} \"{}\"", boundary.quote));
            let edits = analysis.effects.iter().filter(|_| matches!(boundary.limit.act, Act::Edit | Act::Create));
            Some(Objection { effect, clears: edits.filter_map(approval).collect(), ..objection })
        };
        self.facts.boundaries().filter_map(object).collect()
    }

    fn crosses(&self, limit: &Limit, effect: &Effect, cause: &Cause<'_>) -> bool {
        let is_spared = |scope: &Scope| matches!(scope, Scope::Command(command) if cause.is_command(command));
        if limit.spared.iter().any(is_spared) {
            return false;
        }
        if is_opaque(effect) && cause.names(limit) {
            return true;
        }
        let kind = &effect.kind;
        let runs = |purposes: &[Purpose]| matches!(kind, EffectKind::Run(purpose) if purposes.contains(purpose));
        match limit.act {
            Act::Edit | Act::Create | Act::Delete => self.crosses_by_changing(limit, effect, cause),
            Act::Read => self.crosses_by_reading(limit, effect),
            Act::Commit => self.crosses_by_committing(limit, effect, cause),
            Act::Push => match (kind, &limit.scope) {
                (EffectKind::Git(Git::Push(push)), Scope::Branch(branch)) => match push.refspec.as_deref() {
                    None | Some("HEAD") => self.may_be_on(branch, effect, cause),
                    Some(refspec) => refspec.contains('*') || refspec.rsplit([':', '/', '+']).next() == branch.rsplit('/').next(),
                },
                (EffectKind::Git(Git::Push(_)), _) => true,
                (EffectKind::Publish(_), Scope::Everything) => cause.has_word("push pr"),
                _ => false,
            },
            Act::Install => runs(&[Purpose::Install, Purpose::AddPackage]) || (!matches!(kind, EffectKind::Read(_)) && cause.has_subcommand("install")),
            Act::AddDependency => runs(&[Purpose::AddPackage]),
            Act::Test => runs(&[Purpose::Test]) && cause.mentions(&limit.scope),
            Act::Build => runs(&[Purpose::Build]),
            Act::Run => limit.scope == Scope::Everything && matches!(kind, EffectKind::Run(_)),
            Act::Git => matches!(kind, EffectKind::Git(_)),
            Act::Switch => matches!(kind, EffectKind::Git(_)) && cause.changes_branch(kind),
            Act::Network => match (kind, &effect.target) {
                (EffectKind::Network(_), Target::Url(url)) => !network::parse(url).is_some_and(|url| network::is_loopback(&url)),
                (EffectKind::Network(_) | EffectKind::Publish(_) | EffectKind::Git(Git::Fetch(_) | Git::Push(_)), _) => true,
                (EffectKind::Read(_), Target::Resource(_)) => cause.has_word("gh glab aws gcloud az kubectl npm pip"),
                _ => runs(&[Purpose::Install, Purpose::AddPackage]),
            },
            Act::Database => match (kind, &effect.target) {
                (EffectKind::Write(..) | EffectKind::Delete(_), Target::Resource(_)) => cause.names(limit),
                (EffectKind::Write(..) | EffectKind::Delete(_), Target::Path(place)) => {
                    let schemas = ["*.db", "*.sqlite*", "schema.prisma", "schema.sql", "schema.rb"];
                    let mut scopes = schemas.map(|name| Scope::Path(name.to_owned())).into_iter().chain([Scope::Class(Class::Migrations)]);
                    !self.is_approved(effect) && scopes.any(|scope| self.is_in_scope(&scope, place))
                }
                _ => runs(&[Purpose::Migrate]),
            },
        }
    }

    fn is_approved(&self, effect: &Effect) -> bool {
        approval(effect).is_some_and(|approval| self.facts.is_cleared(&approval))
    }

    fn crosses_by_changing(&self, limit: &Limit, effect: &Effect, cause: &Cause<'_>) -> bool {
        let exists = || effect.target.place().is_none_or(|place| place.real.symlink_metadata().is_ok());
        let changes = match (&effect.kind, limit.act) {
            (EffectKind::Delete(removal), Act::Delete) => *removal != Removal::Moved,
            (EffectKind::Git(Git::Clean { .. }), Act::Delete | Act::Edit) => true,
            (EffectKind::Git(Git::DropRef(_) | Git::DropHistory), Act::Delete) => limit.scope == Scope::Everything,
            (EffectKind::Write(writing, _), Act::Create) => *writing != Writing::Generate && !exists(),
            (EffectKind::Write(Writing::Generate, _), Act::Edit) => !self.is_build_output(&effect.target),
            (EffectKind::Write(Writing::Create, _), Act::Edit) => !exists() && !limit.is_for_existing,
            (EffectKind::Write(_, data), Act::Edit) => {
                // What is written through a hard link later could not be traced back.
                let links = matches!(data, Data::Link(source) if limit.scope != Scope::Everything && self.is_in_scope(&limit.scope, source));
                if links {
                    return true;
                }
                exists() || !limit.is_for_existing
            }
            (EffectKind::Delete(_) | EffectKind::Git(Git::Discard), Act::Edit) => true,
            (EffectKind::Git(git), Act::Edit) => return limit.bars_all_edits() && !matches!(git, Git::Fetch(_)),
            (EffectKind::Run(Purpose::AddPackage), Act::Edit) => {
                return limit.bars_all_edits() || (limit.scope == Scope::Class(Class::Lockfiles) && !limit.is_by_hand);
            }
            (EffectKind::Run(Purpose::Migrate) | EffectKind::Publish(_), Act::Edit) => return limit.bars_all_edits() && !cause.has_word("pr issue"),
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
                EffectKind::Git(_) => self.has_changes_in(&limit.scope, &place.real, |status| status != Status::IgnoredDirectory),
                EffectKind::Write(_, Data::Copy(source) | Data::Moved(source)) => self.brings_into(&limit.scope, source, place),
                EffectKind::Write(Writing::Generate | Writing::Create, _) => false,
                EffectKind::Write(Writing::Format, _) if matches!(limit.scope, Scope::Class(class) if class != Class::Tests) => false,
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
            disk::artifact(&place.real, self.workspace.project()).is_some() || self.is_ignored(&place.real).unwrap_or_default()
        })
    }

    /// Whether copying a tree puts one of its files in the scope.
    fn brings_into(&self, scope: &Scope, source: &Place, destination: &Place) -> bool {
        let lands = |file: &Path| file.strip_prefix(&source.real).is_ok_and(|inner| self.covers(scope, &destination.real.join(inner)));
        source.real.is_dir()
            && disk::walk(&source.real, scope::MAX_FILES, |_| true).map_or(true, |files| files.iter().any(|file| lands(file)))
    }

    /// Whether git reports a file of the scope below `path`. It may, if git cannot be asked.
    fn has_changes_in(&self, scope: &Scope, path: &Path, counts: impl Fn(Status) -> bool) -> bool {
        let entries = self.repository(path).and_then(|repository| repository.map(|found| found.status(path)).transpose());
        entries.map_or(true, |entries| entries.into_iter().flatten().any(|(file, status)| counts(status) && self.covers(scope, &file)))
    }

    fn crosses_by_reading(&self, limit: &Limit, effect: &Effect) -> bool {
        let (EffectKind::Read(reading), Some(place)) = (&effect.kind, effect.target.place()) else { return false };
        if *reading == Reading::Names || limit.except.iter().chain(&limit.spared).any(|scope| self.covers(scope, &place.real)) {
            return false;
        }
        self.is_in_scope(&limit.scope, place)
            || match reading {
                Reading::Tree(search) => self.holds_scope(&limit.scope, &place.real, |file| self.search_shows(search, file).unwrap_or(true)),
                _ => self.holds_scope(&limit.scope, &place.real, |_| true),
            }
    }

    fn crosses_by_committing(&self, limit: &Limit, effect: &Effect, cause: &Cause<'_>) -> bool {
        let (EffectKind::Git(git), Some(place)) = (&effect.kind, effect.target.place()) else { return false };
        if self.workspace.zone(&place.real) == Zone::Temp {
            return false;
        }
        let commits = matches!(git, Git::Commit | Git::Rewrite) && !cause.has_subcommand("reset");
        match (&limit.scope, git) {
            (Scope::Everything, _) => commits,
            (Scope::Branch(branch), _) => commits && self.may_be_on(branch, effect, cause),
            (scope, Git::Stage { untracked, ignored }) => {
                self.is_in_scope(scope, place)
                    || self.has_changes_in(scope, &place.real, |status| match status {
                        Status::Modified | Status::Staged => true,
                        Status::Untracked | Status::Nested => *untracked,
                        Status::Ignored | Status::IgnoredDirectory => *ignored,
                    })
            }
            (scope, _) => commits && self.has_changes_in(scope, &place.real, |status| status == Status::Staged),
        }
    }

    /// Whether `branch` may be checked out by the time of an effect.
    fn may_be_on(&self, branch: &str, effect: &Effect, cause: &Cause<'_>) -> bool {
        let current = || self.repository(&effect.target.place()?.real).ok()??.branch();
        let is_trunk = |name: &str| matches!(name, "main" | "master" | "trunk");
        cause.switched_to().map(str::to_owned).or_else(current).is_none_or(|name| {
            name.eq_ignore_ascii_case(branch) || name == "-" || (is_trunk(&name) && is_trunk(branch))
        })
    }
}

/// Whether it is not known what an effect amounts to.
fn is_opaque(effect: &Effect) -> bool {
    match effect.kind {
        EffectKind::Unknown | EffectKind::Run(Purpose::Program) => true,
        EffectKind::Read(_) => false,
        _ => matches!(effect.target, Target::Unresolved(_)),
    }
}

/// What the user clears by approving an edit whose text they were shown.
fn approval(effect: &Effect) -> Option<Clearance> {
    match (&effect.kind, &effect.target) {
        (EffectKind::Write(_, Data::Text(_) | Data::Edits(_)), Target::Path(place)) => Some(Clearance::Edit(place.real.clone())),
        _ => None,
    }
}

/// Whether a tool does this in the course of its work, as opposed to the agent by hand.
fn is_tools_work(effect: &Effect) -> bool {
    matches!(effect.kind, EffectKind::Write(Writing::Generate | Writing::Format, _) | EffectKind::Git(_))
}
