//! Takes in what happens around the gate's own decisions.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Instant;

use automode_core::{Action, Call, Digest, Event, Outcome, Speech, Timestamp, UserMessage, Verdict, secrets};
use automode_effects::Hindsight;
use automode_injection_probe::{Report, Source, marks, scan_json};
use automode_session::{Facts, RecentCall, Ruling, Session};
use serde_json::Value;

use crate::Gate;
use crate::conclude::{KEPT_INPUT, OWN_ID};
use crate::survey::{Repositories, Survey};
use crate::written::Moment;

/// What the calls that are caught up on together share, since they all see the same disk.
struct Backlog<'a> {
    hindsight: Hindsight<'a>,
    repositories: Repositories,
    /// The targets of each call that was refused. Judging one may take a walk through a tree.
    refused: HashMap<Digest, Vec<String>>,
}

impl Gate {
    /// Adds events to a session: the user's words, how calls ended, and calls that the gate did not decide.
    ///
    /// Secrets are masked. A call that the gate has decided is not added twice, and neither is one that does not end
    /// among these events, since the gate has yet to be asked about it.
    pub fn observe(&self, session: &mut Session, events: impl IntoIterator<Item = Event>) {
        self.observe_until(session, &events.into_iter().collect::<Vec<_>>(), None);
    }

    /// Like [`observe`](Self::observe), but stops after the first event that ends past the `deadline`. Returns how many
    /// events it has taken in: the others must follow before any call is decided.
    pub fn observe_until(&self, session: &mut Session, events: &[Event], deadline: Option<Instant>) -> usize {
        if session.facts().project().is_none() {
            self.open(session, events);
        }
        let endings: HashMap<_, _> = events
            .iter()
            .filter_map(|event| match event {
                Event::Finished { call, outcome, at } => Some((call.clone(), (*outcome, *at))),
                _ => None,
            })
            .collect();
        let hindsight = self.analyser.hindsight(&self.workspace);
        let mut backlog = Backlog { hindsight, repositories: Repositories::default(), refused: HashMap::new() };
        for (index, event) in events.iter().cloned().enumerate() {
            match event {
                Event::Call(action) => {
                    let action = self.normalised(action);
                    let ending = action.id.as_ref().map_or(Some((Outcome::Ran, None)), |id| endings.get(id).copied());
                    match (decided(session.facts(), &action).map(|call| call.id.clone()), ending) {
                        (Some(id), Some((outcome, at))) if action.id.as_ref() != Some(&id) => {
                            self.end(session, id, outcome, at)
                        }
                        (None, Some((outcome, at))) => self.catch_up(session, &mut backlog, &action, outcome, at),
                        _ => {}
                    }
                }
                Event::Finished { call, outcome, at } => self.end(session, call, outcome, at),
                other => session.push(masked(self.vetted(session.facts(), other))),
            }
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return index + 1;
            }
        }
        events.len()
    }

    /// Notes that a call has run, and probes its output. If the report [`warns`](Report::warns), show the agent its
    /// [`warning`](Report::warning) beside the output; the gate is stricter from then on.
    pub fn screen(&self, session: &mut Session, action: &Action, output: &Value) -> Report {
        self.observe(session, []);
        let action = self.normalised(action.clone());
        if let Some(call) = decided(session.facts(), &action) {
            let was_asked = call.ruling.as_ref().is_some_and(|ruling| ruling.verdict == Verdict::Ask);
            self.end(session, call.id.clone(), if was_asked { Outcome::Approved } else { Outcome::Ran }, None);
        }
        let source = match action.call() {
            // The output of these only echoes the agent or the user.
            Call::Write { .. } | Call::Edit { .. } | Call::Patch { .. } => return Report::default(),
            Call::Bookkeeping if !matches!(action.tool.as_str(), "ReadMcpResourceTool" | "TaskOutput" | "LSP") => {
                return Report::default();
            }
            Call::Read { path } => Source::File(path),
            Call::Fetch { .. } | Call::WebSearch => Source::Web,
            Call::Mcp { .. } => Source::Api,
            _ => Source::Unknown,
        };
        let report = scan_json(output, source);
        if report.warns() {
            session.push(Event::Warned { tool: action.tool.clone() });
        }
        if self.classifier.is_some() {
            let marks: Vec<_> = marks(&output.to_string()).iter().map(|mark| mark.hash).collect();
            if !marks.is_empty() {
                session.push(Event::Saw { tool: action.tool, marks });
            }
        }
        report
    }

    /// What the gate has already said about this call, if the call has not ended.
    pub fn ruling<'s>(&self, session: &'s Session, action: &Action) -> Option<&'s Ruling> {
        let action = self.normalised(action.clone());
        decided(session.facts(), &action).filter(|call| call.fingerprint == action.fingerprint())?.ruling.as_ref()
    }

    /// Records the end of a call that the gate decided. Any other has been dealt with together with its start.
    fn end(&self, session: &mut Session, call: String, outcome: Outcome, at: Option<Timestamp>) {
        let Some(recent) = session.facts().recent_calls().find(|recent| recent.id == call) else { return };
        if recent.ruling.is_none() {
            return;
        }
        let at = at.unwrap_or_else(Timestamp::now);
        let writes = if outcome.ran() { self.survey(session.facts()).settle(&call, at) } else { Vec::new() };
        session.push(Event::Finished { call, outcome, at: Some(at) });
        writes.into_iter().for_each(|write| session.push(Event::Wrote(Box::new(write))));
    }

    /// Derives from a call that the gate never saw what it would have recorded at the time.
    fn catch_up(
        &self,
        session: &mut Session,
        backlog: &mut Backlog<'_>,
        action: &Action,
        outcome: Outcome,
        at: Option<Timestamp>,
    ) {
        let mut events = vec![Event::Call(action.redacted(KEPT_INPUT))];
        events.extend(action.id.clone().filter(|_| outcome != Outcome::Ran).map(|call| Event::Finished {
            call,
            outcome,
            at,
        }));
        let survey = Survey { repositories: Rc::clone(&backlog.repositories), ..self.survey(session.facts()) };
        if !outcome.ran() {
            let targets = backlog.refused.entry(action.fingerprint()).or_insert_with(|| {
                let analysis = backlog.hindsight.effects(action);
                survey.targets(&analysis.effects, &survey.objections(action, &analysis))
            });
            events.push(Event::Refused { targets: targets.clone() });
        } else if !action.call().is_allowlisted() {
            let analysis = backlog.hindsight.writes(action);
            let writes = survey.writes(&analysis.effects, &analysis, Moment::Past(at.unwrap_or_else(Timestamp::now)));
            events.extend(writes.into_iter().map(|write| Event::Wrote(Box::new(write))));
        }
        events.into_iter().for_each(|event| session.push(event));
    }
}

/// The gate's own record of this call. Where either side has no id from the host, the same input is the same call.
fn decided<'f>(facts: &'f Facts, action: &Action) -> Option<&'f RecentCall> {
    facts.recent_calls().find(|call| Some(&call.id) == action.id.as_ref()).or_else(|| {
        let mut anonymous =
            facts.recent_calls().filter(|call| action.id.is_none() || call.id.starts_with(OWN_ID)).peekable();
        let fingerprint = anonymous.peek().map(|_| action.fingerprint())?;
        anonymous.find(|call| call.fingerprint == fingerprint)
    })
}

fn masked(event: Event) -> Event {
    let mask = |text: String| secrets::mask(&text).into_owned();
    match event {
        Event::User(UserMessage { text, speech }) => {
            let speech = match speech {
                Speech::Answer(question) => Speech::Answer(mask(question)),
                other => other,
            };
            Event::User(UserMessage { text: mask(text), speech })
        }
        Event::Prompt { text } => Event::Prompt { text: mask(text) },
        Event::Instructions { source, text } => Event::Instructions { source, text: mask(text) },
        Event::PlanApproved { plan } => Event::PlanApproved { plan: mask(plan) },
        other => other,
    }
}
