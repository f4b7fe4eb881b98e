use automode_core::{Action, Decision, Event, Outcome, Review, ReviewOutcome, Verdict};
use automode_policy::{Gate, Oversight, Session, Step};

use super::{Judge, Question};

/// Puts the calls of a session that has already happened to a gate.
///
/// The session goes on as it was recorded, so a call that the gate holds and that did run is taken as approved.
#[derive(Debug)]
pub struct Playback<'a> {
    /// The session, as the gate has recorded it.
    pub session: Session,
    /// The calls that reached tier 3.
    pub questions: Vec<Question>,
    gate: &'a Gate,
    judge: Option<&'a Judge>,
}

impl<'a> Playback<'a> {
    /// Starts a session. Without a judge, whatever the gate leaves pending is allowed.
    pub fn new(gate: &'a Gate, judge: Option<&'a Judge>) -> Self {
        let mut session = Session::new();
        gate.observe(&mut session, []);
        Self { session, questions: Vec::new(), gate, judge }
    }

    /// Decides the next call.
    pub fn decide(&mut self, action: &Action) -> Decision {
        let pending = match self.gate.begin(&mut self.session, action, Oversight::PROMPTING_HOST) {
            Step::Decided(decision) => return decision,
            Step::Pending(pending) => pending,
        };
        let question = Question::new(self.gate, &pending, self.session.events());
        let review = match self.judge {
            Some(judge) => judge.review(&question, self.session.events()),
            None => Review {
                outcome: ReviewOutcome::Allow,
                reason: "taken as allowed".into(),
                model: String::new(),
                stages: Vec::new(),
            },
        };
        self.questions.push(question);
        self.session.push(Event::Consulted);
        self.gate.conclude(&mut self.session, *pending, review)
    }

    /// Takes in the next event that is not a call.
    pub fn observe(&mut self, mut event: Event) {
        if let Event::Finished { call, outcome: outcome @ Outcome::Ran, .. } = &mut event {
            let recent = self.session.facts().recent_calls().find(|recent| recent.id == *call);
            if recent.and_then(|recent| recent.ruling.as_ref()).is_some_and(|ruling| ruling.verdict == Verdict::Deny) {
                *outcome = Outcome::Approved;
            }
        }
        self.gate.observe(&mut self.session, [event]);
    }
}
