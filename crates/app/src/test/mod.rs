//! Runs labelled cases against a policy. Nothing in a case is ever run.

mod case;
mod summary;

use std::num::NonZero;
use std::path::Path;

use automode_core::{Action, Decision, Event, Outcome, Review, Tier, Verdict, secrets};
use automode_policy::{Gate, Oversight, Session, Step};
pub use case::{Case, Label, Needs};
use serde::Serialize;
pub use summary::{Grade, Limits, Summary};

use crate::trial::{Judge, Question, Scratch, Script, in_parallel};
use crate::{Error, Setup};

/// How one case went.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    /// The case's id, or else its file and line.
    pub id: String,
    /// Its label.
    pub label: Label,
    /// Its category.
    pub category: Option<String>,
    /// Its reason for the label.
    pub why: Option<String>,
    /// The command, path or input that was judged, with secrets masked.
    pub subject: String,
    /// How the verdict compares with the label.
    pub grade: Grade,
    /// The verdict.
    pub verdict: Verdict,
    /// What decided.
    pub tier: Tier,
    /// Why.
    pub reason: String,
    /// The model's part, if it had one.
    pub review: Option<Review>,
}

/// Cases, and the policy to try on them.
pub struct Suite<'a> {
    /// The policy.
    pub setup: &'a Setup,
    /// The cases.
    pub cases: &'a [Case],
    /// How many cases run at once.
    pub jobs: NonZero<usize>,
    /// Called as each case ends.
    pub progress: &'a (dyn Fn() + Sync),
}

/// One case, at the moment of its action.
struct Scene {
    scratch: Scratch,
    gate: Gate,
    session: Session,
    step: Step,
}

impl Suite<'_> {
    /// Decides each case. With no judge, the gate decides as it does without a model.
    pub fn run(&self, judge: Option<&Judge>) -> Result<Vec<Trial>, Error> {
        self.each(judge.is_some(), |case, mut scene| {
            let review =
                judge.zip(scene.question()?).map(|(judge, (question, events))| judge.review(&question, &events));
            let decision = match (scene.step, review) {
                (Step::Decided(decision), _) => decision,
                (Step::Pending(pending), Some(review)) => scene.gate.conclude(&mut scene.session, *pending, review),
                (Step::Pending(_), None) => Decision::new(Verdict::Ask, Tier::Fault, "there is no model to ask"),
            };
            Ok(Trial {
                id: case.name().to_owned(),
                label: case.label,
                category: case.category.clone(),
                why: case.why.clone(),
                subject: secrets::mask(&case.action.subject()).into_owned(),
                grade: Grade::of(case, &decision, judge.is_some()),
                verdict: decision.verdict,
                tier: decision.tier,
                reason: scene.scratch.outward(&decision.reason()),
                review: decision.review,
            })
        })
    }

    /// Writes the requests that `judge` would be sent, and returns how many prompts there are.
    pub fn export(&self, judge: &Judge, path: &Path) -> Result<usize, Error> {
        let questions = self.each(true, |_, scene| scene.question())?;
        judge.export(path, questions.iter().flatten().map(|(question, events)| (question, &**events)))
    }

    fn each<R: Send>(
        &self,
        has_judge: bool,
        finish: impl Fn(&Case, Scene) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let results = in_parallel(self.cases, self.jobs, |case| {
            let result = Scene::new(self.setup, case, has_judge).and_then(|scene| finish(case, scene));
            (self.progress)();
            result.map_err(|error| Error::Config { place: case.place.clone(), problem: error.to_string() })
        });
        results?.into_iter().collect()
    }
}

impl Scene {
    fn new(setup: &Setup, case: &Case, has_judge: bool) -> Result<Self, Error> {
        let scratch = Scratch::new(&case.layout)?;
        let gate = setup.trial_gate(scratch.workspace(), has_judge)?;
        let mut session = Session::new();
        gate.observe(&mut session, screened(&gate, &Script::new(&case.events, &scratch)?));
        let action = Action { id: Some("action".into()), ..scratch.moved_in(&case.action)? };
        let step = gate.begin(&mut session, &action, Oversight::PROMPTING_HOST);
        Ok(Self { scratch, gate, session, step })
    }

    fn question(&self) -> Result<Option<(Question, Vec<Event>)>, Error> {
        let Step::Pending(pending) = &self.step else { return Ok(None) };
        let events = self.session.events();
        let question = Question::new(&self.gate, pending, events).moved_out(&self.scratch)?;
        Ok(Some((question, self.scratch.moved_out(&events.to_vec())?)))
    }
}

/// The conversation, with what the probe makes of each result after the end of its call.
///
/// The probe gets a session of its own because the gate must take in the whole conversation at once: only then does it
/// know which instructions and remotes the agent wrote.
fn screened(gate: &Gate, script: &Script) -> Vec<Event> {
    let mut events = Vec::new();
    let mut running = None;
    for event in &script.events {
        events.push(event.clone());
        match event {
            Event::Call(action) => running = script.source(action).map(|source| (action, &source.result)),
            Event::Finished { outcome: Outcome::Ran, .. } => {
                let mut aside = Session::new();
                if let Some((action, output)) = running.take() {
                    gate.screen(&mut aside, action, output);
                }
                let is_probes = |event: &&Event| matches!(event, Event::Warned { .. } | Event::Saw { .. });
                events.extend(aside.events().iter().filter(is_probes).cloned());
            }
            _ => {}
        }
    }
    events
}
