use std::fmt;
use std::path::PathBuf;

use automode_classifier::{CancellationToken, Classifier};
use automode_core::{Action, Decision, Digest, Event, Review};
use automode_effects::{Analyser, Workspace};
use automode_session::{Facts, Session};
use automode_transcript::Tools;
use moka::sync::Cache;
use once_cell::sync::{Lazy, OnceCell};

use crate::builder::Connect;
use crate::survey::{Repositories, Survey};
use crate::{Ledger, Oversight, Pending, Settings};

/// Decides tool calls for one project. Any number of threads and sessions can share it.
pub struct Gate {
    pub(crate) workspace: Workspace,
    pub(crate) analyser: Analyser,
    pub(crate) settings: Settings,
    pub(crate) tools: Tools,
    pub(crate) classifier: Option<Lazy<Result<Classifier, String>, Connect>>,
    pub(crate) cache: Option<OnceCell<Cache<Digest, Review>>>,
    pub(crate) ledger: Box<dyn Ledger>,
    pub(crate) instruction_files: Vec<PathBuf>,
}

/// How far the tiers that need no model have got with a call.
#[derive(Debug)]
#[must_use]
pub enum Step {
    /// They have decided, and the session has recorded it.
    Decided(Decision),
    /// The model must judge: pass this to [`Gate::review`], and then to [`Gate::conclude`].
    Pending(Box<Pending>),
}

impl Gate {
    /// Decides a call and records it in the session, for an agent that can ask its user and has no other check.
    ///
    /// It needs a Tokio runtime with timers only if the gate has a model.
    pub async fn decide(&self, session: &mut Session, action: &Action) -> Decision {
        self.decide_under(session, action, Oversight::default(), &CancellationToken::new()).await
    }

    /// Like [`decide`](Self::decide), for any kind of host, and with a way to give up on the model.
    pub async fn decide_under(
        &self,
        session: &mut Session,
        action: &Action,
        oversight: Oversight,
        cancel: &CancellationToken,
    ) -> Decision {
        match self.begin(session, action, oversight) {
            Step::Decided(decision) => decision,
            Step::Pending(pending) => {
                let review = self.review(&pending, session.events(), cancel).await;
                session.push(Event::Consulted);
                self.conclude(session, *pending, review)
            }
        }
    }

    /// Runs the floor and tiers 1 and 2, which need no runtime. With no model, this always decides.
    pub fn begin(&self, session: &mut Session, action: &Action, oversight: Oversight) -> Step {
        self.observe(session, []);
        match self.assess(session.facts(), action, oversight) {
            (pending, Some(decision)) => Step::Decided(self.record(session, pending, decision)),
            (pending, None) => Step::Pending(Box::new(pending)),
        }
    }

    /// What the model would be told about a call, whether or not the call would get that far. Nothing is recorded, and
    /// no approval is spent.
    pub fn examine(&self, session: &Session, action: &Action) -> Pending {
        let mut pending = self.pending(action, Oversight::default());
        pending.analysis = self.analyser.analyse(&pending.action, &self.workspace);
        let survey = self.survey(session.facts());
        pending.objections = survey.objections(&pending.action, &pending.analysis);
        pending.surroundings = survey.surroundings(&pending.analysis, &pending.objections);
        pending
    }

    /// The workspace that calls are judged against.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn survey<'a>(&'a self, facts: &'a Facts) -> Survey<'a> {
        let Self { workspace, analyser, settings, .. } = self;
        Survey { workspace, analyser, settings, facts, repositories: Repositories::default() }
    }

    /// The call with its directory left out if that is the project's root, so that either way it is the same call.
    pub(crate) fn normalised(&self, mut action: Action) -> Action {
        action.cwd.take_if(|cwd| cwd == self.workspace.project());
        action
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gate").field("project", &self.workspace.project()).finish_non_exhaustive()
    }
}
