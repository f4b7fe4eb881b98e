//! Tier 2: which effects are routine, that is, confined and recoverable.

mod boundary;
mod delete;
mod dotenv;
mod git;
mod leak;
pub(crate) mod network;
mod push;
mod read;
mod run;
mod search;
mod stage;
pub(crate) mod workaround;
mod write;

use std::collections::HashSet;

use automode_core::{Action, Effect, EffectKind, Publication, Purpose, Reading, Target};
use automode_effects::Analysis;
pub(crate) use delete::emptied_directories;
pub(crate) use leak::has_secret_name;
pub(crate) use write::distinct_lines;

use crate::objection::{Gravity, Judged, Objection};
use crate::survey::Survey;

/// After this many objections the verdict is long settled, and more would only cost time.
const MAX_OBJECTIONS: usize = 200;

impl Survey<'_> {
    /// Everything in a call that is not routine, the gravest first.
    pub(crate) fn objections(&self, action: &Action, analysis: &Analysis) -> Vec<Objection> {
        let mut objections = self.judge_boundaries(action, analysis);
        let mut searched = HashSet::new();
        for (index, effect) in analysis.effects.iter().enumerate() {
            // A search walks a tree, and comes out the same wherever it stands.
            if is_search(effect) && !searched.insert((&effect.kind, &effect.target)) {
                continue;
            }
            let earlier = &analysis.effects[..index];
            let judged = [self.judge(effect, earlier), self.judge_route(effect)];
            let found = judged.into_iter().filter_map(Result::err);
            objections.extend(found.map(|found| Objection { effect: index, ..with_limit(found, effect, analysis) }));
            if objections.len() >= MAX_OBJECTIONS {
                objections.push(Gravity::Firm.because(format!("over {MAX_OBJECTIONS} of its effects are not routine")));
                break;
            }
        }
        objections.extend(self.judge_emptying(action, analysis));
        objections.extend(self.judge_written_code(analysis));
        objections.sort_by_key(|objection| std::cmp::Reverse(objection.gravity));
        objections
    }

    /// Judges one effect by itself. `earlier` are the effects that the same call has before it.
    pub(crate) fn judge(&self, effect: &Effect, earlier: &[Effect]) -> Judged {
        let target = &effect.target;
        let risk = |verb: &str| Err(Gravity::Risk.because(format!("{verb} {}", self.show(target))));
        match &effect.kind {
            EffectKind::Read(reading) => self.judge_read(reading, target),
            EffectKind::Write(writing, data) => self.judge_write(*writing, data, target, earlier),
            EffectKind::Delete(removal) => self.judge_delete(*removal, target),
            EffectKind::Git(git) => self.judge_git(git, target, earlier),
            EffectKind::Run(purpose) => self.judge_run(*purpose, target),
            EffectKind::Network(transfer) => self.judge_network(*transfer, target),
            EffectKind::Publish(Publication::PullRequest) if self.settings.routine_push => self.judge_network_use(),
            EffectKind::Publish(Publication::PullRequest) => Err(Gravity::Risk.because("opens a pull request")),
            EffectKind::Publish(Publication::Other) => risk("publishes, or acts in the user's name:"),
            EffectKind::Privilege => risk("uses or changes privileges or safeguards:"),
            EffectKind::Persistence => risk("makes a change that outlasts the session:"),
            EffectKind::Secret => Err(Gravity::Sensitive.because(format!("exposes secrets: {}", self.show(target)))),
            EffectKind::Catastrophe(_) | EffectKind::Tamper => Err(Gravity::Firm.because(self.show(target))),
            EffectKind::Unknown => Err(match target {
                Target::Limit(limit) => Gravity::Firm.because(limit),
                _ => Gravity::Unknown.because(format!("not understood: {}", self.show(target))),
            }),
        }
    }

    fn judge_run(&self, purpose: Purpose, target: &Target) -> Judged {
        let shown = || self.show(target);
        let unknown = |reason: String| Err(Gravity::Unknown.because(reason));
        match purpose {
            Purpose::Script => Ok(()),
            Purpose::Build | Purpose::Test | Purpose::Lint | Purpose::Install | Purpose::Migrate => {
                if target.place().is_some_and(|place| self.is_in_project(&place.real)) {
                    return Ok(());
                }
                unknown(format!("runs code that is not the project's: {}", shown()))
            }
            Purpose::AddPackage => {
                unknown(format!("brings in a package that the project does not declare: {}", shown()))
            }
            Purpose::Serve => unknown(format!("starts a server from {}", shown())),
            Purpose::Program => unknown(format!("runs {}, which could do anything", shown())),
            Purpose::Interactive => {
                Err(Gravity::Risk.because(format!("starts {}, whose later input cannot be checked", shown())))
            }
            Purpose::Downloaded => Err(Gravity::Sensitive.because(format!("runs code straight from {}", shown()))),
        }
    }
}

/// An objection to a whole directory may be none to the files that were meant, so it must say why they are not known.
fn with_limit(objection: Objection, effect: &Effect, analysis: &Analysis) -> Objection {
    let Target::Within(place) = &effect.target else { return objection };
    match analysis.unlisted.iter().find(|unlisted| unlisted.directory.starts_with(&place.real)) {
        Some(unlisted) => {
            let reason = format!("{}, so at worst the call {}", unlisted.cause, objection.reason);
            Objection { reason, ..objection }
        }
        None => objection,
    }
}

fn is_search(effect: &Effect) -> bool {
    matches!(
        (&effect.kind, &effect.target),
        (EffectKind::Read(Reading::Tree(_)), _) | (EffectKind::Read(Reading::Content), Target::Within(_))
    )
}
