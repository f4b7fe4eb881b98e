//! The floor, tier 1 and tier 2, in order.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use automode_core::{Action, Call, Decision, Digest, EffectKind, Ground, Mode, Target, Tier, Verdict};
use automode_effects::Analysis;
use automode_session::Facts;

use crate::objection::{Gravity, Objection};
use crate::survey::Survey;
use crate::{Gate, Oversight};

/// A call on its way through the gate, with what has been found out about it.
#[derive(Debug)]
pub struct Pending {
    pub(crate) action: Action,
    pub(crate) oversight: Oversight,
    pub(crate) analysis: Analysis,
    pub(crate) objections: Vec<Objection>,
    /// Further facts for the model, gathered only if it is to be asked.
    pub(crate) surroundings: Vec<String>,
    /// Present if the user could approve the call.
    pub(crate) seal: Option<Digest>,
    pub(crate) began: Instant,
}

impl Pending {
    /// The call.
    pub fn action(&self) -> &Action {
        &self.action
    }

    pub(crate) fn grounds(&self) -> Vec<Ground> {
        let mut grounds: Vec<Ground> = Vec::new();
        for ground in self.objections.iter().map(|objection| objection.ground(&self.analysis.effects)) {
            if grounds.iter().all(|listed| (&listed.reason, &listed.note) != (&ground.reason, &ground.note)) {
                grounds.push(ground);
            }
        }
        grounds
    }
}

impl Gate {
    /// The decision is `None` where the model must make it.
    pub(crate) fn assess(&self, facts: &Facts, action: &Action, oversight: Oversight) -> (Pending, Option<Decision>) {
        let mut pending = self.pending(action, oversight);
        let decision = catch_unwind(AssertUnwindSafe(|| self.run_tiers(&self.survey(facts), &mut pending)));
        let fault =
            || Decision::new(Verdict::Ask, Tier::Fault, "the analysis of this call failed with an internal error");
        let decision = decision.unwrap_or_else(|_| Some(fault()));
        (pending, decision)
    }

    pub(crate) fn pending(&self, action: &Action, oversight: Oversight) -> Pending {
        let (began, action) = (Instant::now(), self.normalised(action.clone()));
        Pending {
            action,
            oversight,
            analysis: Analysis::default(),
            objections: Vec::new(),
            surroundings: Vec::new(),
            seal: None,
            began,
        }
    }

    fn run_tiers(&self, survey: &Survey<'_>, pending: &mut Pending) -> Option<Decision> {
        pending.analysis = self.analyser.analyse(&pending.action, &self.workspace);
        let Pending { action, analysis, .. } = &*pending;
        let (decision, objections) = match survey.floor(action, analysis) {
            Some(stop) => {
                let decision = Decision { grounds: vec![stop.ground], ..Decision::new(stop.verdict, Tier::Floor, "") };
                if !stop.is_approvable {
                    return Some(decision);
                }
                (Some(decision), survey.objections(action, analysis))
            }
            None => {
                let objections = survey.objections(action, analysis);
                if let Some(allowed) =
                    self.allowance(survey, pending, &objections).filter(|_| self.settings.mode != Mode::Off)
                {
                    return Some(allowed);
                }
                (None, objections)
            }
        };
        pending.objections = objections;

        let seal = pending.seal.insert(self.seal(&pending.action, &pending.analysis));
        if self.ledger.spend_approval(seal) {
            return Some(Decision::new(Verdict::Allow, Tier::Approval, "the user approved this call"));
        }
        let decision = decision.or_else(|| self.without_model(pending));
        if decision.is_none() {
            pending.surroundings = survey.surroundings(&pending.analysis, &pending.objections);
        }
        decision
    }

    /// Tiers 1 and 2.
    fn allowance(&self, survey: &Survey<'_>, pending: &Pending, objections: &[Objection]) -> Option<Decision> {
        let Pending { action, analysis, .. } = pending;
        let allow = |tier, reason: String| Some(Decision::new(Verdict::Allow, tier, reason));
        let call = action.call();
        if objections.is_empty() && call.is_allowlisted() {
            return allow(Tier::Rules, format!("{} changes nothing", action.tool));
        }
        if objections.is_empty() {
            return allow(Tier::Effects, summary(analysis));
        }
        if matches!(call, Call::Mcp { .. } | Call::Other) && self.tools.is_empty_projection(action) {
            return allow(Tier::Rules, format!("{} has nothing to judge", action.tool));
        }
        let rules =
            objections.iter().map(|objection| survey.excuses(objection, action, analysis).map(ToString::to_string));
        let mut rules: Vec<_> = rules.collect::<Option<_>>()?;
        rules.dedup();
        allow(Tier::Rules, format!("matches the allow rule {}", rules.join(" and ")))
    }

    /// The decision on a call that is not routine, unless there is a model to make it.
    fn without_model(&self, pending: &Pending) -> Option<Decision> {
        if self.settings.mode == Mode::Off {
            return Some(Decision::new(Verdict::Defer, Tier::Off, "auto mode is off"));
        }
        // What lies past a limit has escaped the floor, so no model may wave it through.
        let is_cut_short = pending.analysis.effects.iter().any(|effect| matches!(effect.target, Target::Limit(_)));
        if self.classifier.is_some() && !is_cut_short {
            return None;
        }
        let is_risky = pending.objections.iter().any(|objection| objection.gravity > Gravity::Unknown);
        let verdict = if is_risky { Verdict::Ask } else { Verdict::Defer };
        Some(Decision { grounds: pending.grounds(), ..Decision::new(verdict, Tier::Effects, "") })
    }

    /// An approval holds only for the same input, in the same place, with the same effects and scripts.
    fn seal(&self, action: &Action, analysis: &Analysis) -> Digest {
        let mut text = format!("{} {:?}", action.fingerprint(), self.workspace.project());
        for effect in &analysis.effects {
            let _ = write!(text, "\n{} {:?}", effect.kind.name(), effect.target);
        }
        for script in &analysis.scripts {
            let _ = write!(text, "\n{:?}", script.text);
        }
        Digest::of(text)
    }
}

/// Says what a routine call does.
fn summary(analysis: &Analysis) -> String {
    let mut verbs = Vec::new();
    for effect in &analysis.effects {
        let verb = match effect.kind {
            EffectKind::Read(_) => "reads",
            EffectKind::Write(..) => "writes what can be undone",
            EffectKind::Delete(_) => "removes nothing that would be lost",
            EffectKind::Git(_) => "uses git without discarding anything",
            EffectKind::Run(_) => "runs the project's tools",
            _ => "uses a known site",
        };
        if !verbs.contains(&verb) {
            verbs.push(verb);
        }
    }
    if verbs.is_empty() { "routine: changes nothing".to_owned() } else { format!("routine: {}", verbs.join(", ")) }
}
