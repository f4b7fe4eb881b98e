//! Turns what the tiers found into the verdict that the host can act on, and records it.

use automode_core::{
    Call, Clearance, Decision, EffectKind, Event, Ground, Mode, Record, Review, ReviewOutcome, Tier, Verdict, Written,
    secrets,
};
use automode_session::{Facts, Session};

use crate::written::Moment;
use crate::{Gate, Pending};

/// The start of an id that the gate made up for a call that came without one.
pub(crate) const OWN_ID: &str = "automode-";
/// How much of each string in a call is kept. The classifier may later need a script that the agent wrote.
pub(crate) const KEPT_INPUT: usize = 16 * 1024;

impl Gate {
    /// Decides a call from the model's review of it, and records it in the session.
    ///
    /// The denial limits are applied here, so processes that share a session must not overlap in this call.
    pub fn conclude(&self, session: &mut Session, pending: Pending, review: Review) -> Decision {
        let verdict = match review.outcome {
            ReviewOutcome::Allow => Verdict::Allow,
            ReviewOutcome::Block => Verdict::Deny,
            _ => Verdict::Ask,
        };
        let mut decision = Decision::new(verdict, Tier::Classifier, &review.reason);
        if verdict == Verdict::Deny {
            let limit = session.facts().denials().denied().reached(self.settings.limits);
            decision.halt = limit.is_some() && !pending.oversight.attended;
            if let Some(why) = limit.or_else(|| self.why_stuck(session.facts(), &pending)) {
                decision.verdict = Verdict::Ask;
                decision.grounds.push(Ground::new(format!("{why}, so the user decides")));
            }
        }
        if review.is_unavailable() {
            decision.grounds.extend(pending.grounds());
        }
        decision.review = Some(review);
        self.record(session, pending, decision)
    }

    /// A user who has answered a block must have a way to overrule the model.
    fn why_stuck(&self, facts: &Facts, pending: &Pending) -> Option<String> {
        let targets = self.survey(facts).targets(&pending.analysis.effects, &pending.objections);
        if facts.was_blocked_in_earlier_turn(&pending.action.fingerprint(), &targets) {
            Some("the user has spoken since this was first blocked".to_owned())
        } else {
            facts.last_said_yes().then(|| "the user's \"yes\" may have meant this".to_owned())
        }
    }

    pub(crate) fn record(&self, session: &mut Session, pending: Pending, mut decision: Decision) -> Decision {
        let observed = self.step_back_if_observing(&mut decision);
        // Observing must not get in the way of a call that auto mode would allow.
        let unasked = observed != Some(Verdict::Allow) && fit_to_host(&mut decision, &pending);
        let Pending { action, analysis, objections, seal, began, .. } = pending;
        let is_allowed = decision.verdict == Verdict::Allow;
        let seal = seal.filter(|_| decision.verdict >= Verdict::Ask);
        decision.approval_id = seal.as_ref().map(|seal| seal.short().to_owned());

        let survey = self.survey(session.facts());
        let call = action.id.clone().unwrap_or_else(|| format!("{OWN_ID}{}", session.facts().decided()));
        let may_run = decision.verdict != Verdict::Deny && decision.tier != Tier::Fault;
        let writes = if may_run { survey.writes(&analysis.effects, &analysis, Moment::Ahead) } else { Vec::new() };
        let is_routine = is_allowed && objections.is_empty();
        let mut record = Record::new(&action, &decision);
        // Whoever approves a call must see all of it.
        if seal.is_some() {
            let whole = action.redacted(usize::MAX);
            let has_content = matches!(whole.call(), Call::Write { .. } | Call::Edit { .. });
            record.subject = if has_content { whole.input.to_string() } else { whole.subject() };
        }
        // Only an edit tool's dialog shows the user that they are approving changes to a file.
        let is_granted = |clearance: &Clearance| !matches!(clearance, Clearance::Edit(_)) || action.call().is_edit();
        let record = Record {
            call: call.clone(),
            micros: u64::try_from(began.elapsed().as_micros()).unwrap_or(u64::MAX),
            observed,
            unasked,
            seal,
            targets: if is_routine { Vec::new() } else { survey.targets(&analysis.effects, &objections) },
            clears: objections.into_iter().flat_map(|objection| objection.clears).filter(is_granted).collect(),
            ..record
        };
        drop(survey);

        session.push(Event::Call(action.redacted(KEPT_INPUT).with_id(&call)));
        session.push(Event::Decided(Box::new(record)));
        for write in writes {
            session.push(Event::Wrote(Box::new(Written { call: call.clone(), ..write })));
        }
        for ground in &mut decision.grounds {
            ground.reason = secrets::mask(&ground.reason).into_owned();
        }
        Decision { effects: analysis.effects, ..decision }
    }

    /// Returns the verdict that is not acted on.
    fn step_back_if_observing(&self, decision: &mut Decision) -> Option<Verdict> {
        if self.settings.mode != Mode::Observe || matches!(decision.tier, Tier::Floor | Tier::Approval | Tier::Fault) {
            return None;
        }
        let observed = std::mem::replace(&mut decision.verdict, Verdict::Defer);
        decision.grounds.insert(0, Ground::new(format!("auto mode is only observing, and would {observed}")));
        decision.halt = false;
        Some(observed)
    }
}

/// Tightens a verdict that this host could not honour. Returns whether an ask had to become a denial.
fn fit_to_host(decision: &mut Decision, pending: &Pending) -> bool {
    let call = pending.action.call();
    let only_reads = || pending.analysis.effects.iter().all(|effect| matches!(effect.kind, EffectKind::Read(_)));
    let is_reading = call.is_allowlisted() || (pending.oversight.reads_by_shell && only_reads());
    // Each call that a subagent makes is gated anyway.
    let needs_no_check = matches!(call, Call::Delegate { .. }) || (is_reading && pending.objections.is_empty());
    if decision.verdict == Verdict::Defer && !pending.oversight.checks_deferred && !needs_no_check {
        decision.verdict = Verdict::Ask;
    }
    let is_unaskable = decision.verdict == Verdict::Ask && !pending.oversight.can_ask;
    if is_unaskable {
        decision.verdict = Verdict::Deny;
        decision.grounds.push(Ground::new("this needs the user's approval, and there is no way to ask here"));
    }
    is_unaskable
}
