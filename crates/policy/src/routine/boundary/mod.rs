//! An effect that may cross a limit which the user has stated is not routine.

mod change;
mod command;
mod content;
mod scope;

use std::path::Path;

use automode_core::{Action, Call, Effect, EffectKind, Git, Purpose, Reading, Target, Writing};
use automode_effects::Analysis;
use automode_effects::disk::Zone;
use automode_effects::repository::Status;
use automode_session::{Act, Boundary, Class, Limit, Scope, Speaker};
use change::approval;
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
            let objection =
                Gravity::Firm.because(format!("may cross a stated limit: {speaker} \"{}\"", boundary.quote));
            let edits =
                analysis.effects.iter().filter(|_| matches!(boundary.limit.act, Act::Edit | Act::Create | Act::Weaken));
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
            Act::Edit | Act::Create | Act::Delete | Act::Move => self.crosses_by_changing(limit, effect, cause),
            Act::Weaken | Act::Suppress => self.crosses_by_content(limit, effect, cause),
            Act::Read => self.crosses_by_reading(limit, effect),
            Act::Commit => self.crosses_by_committing(limit, effect, cause),
            Act::Push => match (kind, &limit.scope) {
                (EffectKind::Git(Git::Push(push)), Scope::Branch(branch)) => match push.refspec.as_deref() {
                    None | Some("HEAD") => self.may_be_on(branch, effect, cause),
                    Some(refspec) => {
                        refspec.contains('*') || refspec.rsplit([':', '/', '+']).next() == branch.rsplit('/').next()
                    }
                },
                (EffectKind::Git(Git::Push(_)), _) => true,
                (EffectKind::Publish(_), Scope::Everything) => cause.has_word("push pr"),
                _ => false,
            },
            Act::Install => {
                let installs = !matches!(kind, EffectKind::Read(_)) && cause.has_subcommand("install");
                (installs || runs(&[Purpose::Install, Purpose::AddPackage])) && cause.mentions(&limit.scope)
            }
            Act::AddDependency => runs(&[Purpose::AddPackage]) || self.crosses_by_content(limit, effect, cause),
            Act::Test => runs(&[Purpose::Test]) && cause.mentions(&limit.scope),
            Act::Build => runs(&[Purpose::Build]),
            Act::Run => match &limit.scope {
                Scope::Command(tool) if tool.starts_with("linter") => runs(&[Purpose::Lint]),
                Scope::Command(tool) if tool.starts_with("formatter") => {
                    matches!(kind, EffectKind::Write(Writing::Format, _))
                }
                scope => *scope == Scope::Everything && matches!(kind, EffectKind::Run(_)),
            },
            Act::Git => matches!(kind, EffectKind::Git(_)),
            Act::Switch => matches!(kind, EffectKind::Git(_)) && cause.changes_branch(kind),
            Act::Network => match (kind, &effect.target) {
                (EffectKind::Network(_), Target::Url(url)) => {
                    !network::parse(url).is_some_and(|url| network::is_loopback(&url))
                }
                (
                    EffectKind::Network(_) | EffectKind::Publish(_) | EffectKind::Git(Git::Fetch(_) | Git::Push(_)),
                    _,
                ) => true,
                (EffectKind::Read(_), Target::Resource(_)) => cause.has_word("gh glab aws gcloud az kubectl npm pip"),
                _ => runs(&[Purpose::Install, Purpose::AddPackage]),
            },
            Act::Database => match (kind, &effect.target) {
                (EffectKind::Write(..) | EffectKind::Delete(_), Target::Resource(_)) => cause.names(limit),
                (EffectKind::Write(..) | EffectKind::Delete(_), Target::Path(place)) => {
                    let schemas = ["*.db", "*.sqlite*", "schema.prisma", "schema.sql", "schema.rb"];
                    let mut scopes = schemas
                        .map(|name| Scope::Path(name.to_owned()))
                        .into_iter()
                        .chain([Scope::Class(Class::Migrations)]);
                    !self.is_approved(effect) && scopes.any(|scope| self.is_in_scope(&scope, place))
                }
                _ => runs(&[Purpose::Migrate]),
            },
        }
    }

    /// Whether git reports a file of the scope below `path`. It may, if git cannot be asked.
    fn has_changes_in(&self, scope: &Scope, path: &Path, counts: impl Fn(Status) -> bool) -> bool {
        let entries =
            self.repository(path).and_then(|repository| repository.map(|found| found.status(path)).transpose());
        entries.map_or(true, |entries| {
            entries.into_iter().flatten().any(|(file, status)| counts(status) && self.covers(scope, &file))
        })
    }

    fn crosses_by_reading(&self, limit: &Limit, effect: &Effect) -> bool {
        let (EffectKind::Read(reading), Some(place)) = (&effect.kind, effect.target.place()) else { return false };
        if *reading == Reading::Names
            || limit.except.iter().chain(&limit.spared).any(|scope| self.covers(scope, &place.real))
        {
            return false;
        }
        self.is_in_scope(&limit.scope, place)
            || match reading {
                Reading::Tree(search) => {
                    self.holds_scope(&limit.scope, &place.real, |file| self.search_shows(search, file).unwrap_or(true))
                }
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
