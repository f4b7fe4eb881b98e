//! Tier 3, without the gate's cache and breaker, through which one call's fate would depend on another's.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use automode_classifier::providers::{self, ProviderKind, ProviderSettings, SecretString};
use automode_classifier::{Abilities, CancellationToken, Classifier, PermissionContext, Tools};
use automode_core::{Action, Event, Review};
use automode_effects::Workspace;
use automode_policy::{Gate, Pending};
use tokio::runtime::{self, Runtime};

use super::offline::{self, Answers};
use super::{Meter, Scratch, Traffic};
use crate::{Error, Setup};

/// A call that has reached tier 3, and all that the model is told besides the session's events.
#[derive(Clone, Debug)]
pub struct Question {
    /// The call.
    pub action: Action,
    /// The policy and the findings.
    pub context: PermissionContext,
    /// How many of the session's events came before the call.
    pub after: usize,
}

/// A model, or a file of its replies.
#[derive(Debug)]
pub struct Judge {
    classifier: Classifier,
    runtime: Runtime,
}

impl Question {
    /// What `gate` would ask about a call.
    pub fn new(gate: &Gate, pending: &Pending, events: &[Event]) -> Self {
        Self { action: pending.action().clone(), context: gate.context(pending, events), after: events.len() }
    }

    /// The same question, free of the scratch directory's name.
    pub fn moved_out(mut self, scratch: &Scratch) -> Result<Self, Error> {
        let context = &mut self.context;
        (context.project, context.home) = scratch.moved_out(&(context.project.clone(), context.home.clone()))?;
        context.facts = scratch.moved_out(&context.facts)?;
        Ok(Self { action: scratch.moved_out(&self.action)?, ..self })
    }

    fn history<'e>(&self, events: &'e [Event]) -> &'e [Event] {
        events.get(..self.after).unwrap_or(events)
    }
}

impl Judge {
    /// The configured model, if there is one.
    pub fn live(setup: &Setup) -> Result<Option<Self>, Error> {
        setup.model.clone().map(|model| Self::new(model.connect()?)).transpose()
    }

    /// Stands in for the configured model, or else for the default one, and sends nothing. Its replies are those in
    /// the file `answers`; a request that has none there fails.
    pub fn offline(setup: &Setup, answers: Option<&Path>) -> Result<Self, Error> {
        let provider = setup.model.as_ref().map(|model| model.provider.clone());
        let provider = provider.unwrap_or_else(|| ProviderSettings::new(ProviderKind::Anthropic));
        let model = providers::connect(ProviderSettings { key: Some(SecretString::from("unused")), ..provider });
        let model = Answers::read(answers, model.map_err(|error| Error::Model(error.to_string()))?)?;
        Self::new(Classifier::new(Arc::new(model)).with_settings(setup.config.classifier_settings()))
    }

    fn new(classifier: Classifier) -> Result<Self, Error> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build().map_err(Error::Runtime)?;
        Ok(Self { classifier, runtime })
    }

    /// The model's name.
    pub fn name(&self) -> &str {
        self.classifier.model().name()
    }

    /// What the model accepts and costs.
    pub fn abilities(&self) -> Abilities {
        self.classifier.model().abilities()
    }

    /// Runs the classifier's stages on a question from the session that `events` belong to.
    pub fn review(&self, question: &Question, events: &[Event]) -> Review {
        let Question { action, context, .. } = question;
        let (tools, cancel) = (Tools::default(), CancellationToken::new());
        self.runtime.block_on(self.classifier.classify(question.history(events), action, &tools, context, &cancel))
    }

    /// What one session's questions, in their order, would send. The provider's cache starts empty.
    pub fn traffic(&self, questions: &[Question], events: &[Event]) -> Traffic {
        /// How far to look for the end of a call, which is the nearest thing to its time.
        const REACH: usize = 64;
        static CONSULTED: [Event; 1] = [Event::Consulted];
        let Some(first) = questions.first() else { return Traffic::default() };
        let tools = Tools::default();
        let mut drafter = self.classifier.settings().drafter(&self.abilities(), &tools, &first.context);
        let (mut meter, mut taken) = (Meter::default(), 0);
        for Question { action, context, after } in questions {
            drafter.extend(events.get(taken..*after).unwrap_or_default());
            taken = *after;
            let at = events.iter().skip(taken).take(REACH).find_map(|event| match event {
                Event::Finished { at, .. } => *at,
                _ => None,
            });
            meter.review(drafter.requests(action, &context.facts).unwrap_or_default(), at);
            drafter.extend(&CONSULTED);
        }
        meter.traffic()
    }

    /// Writes the requests about these questions to a file, and returns how many prompts it holds. Equal questions
    /// share one, and a question that is too long for the model has none.
    pub fn export<'q>(
        &self,
        path: &Path,
        questions: impl IntoIterator<Item = (&'q Question, &'q [Event])>,
    ) -> Result<usize, Error> {
        let mut stages = Vec::new();
        let mut prompts = BTreeMap::new();
        for (question @ Question { action, context, .. }, events) in questions {
            if let Ok(requests) = self.classifier.requests(question.history(events), action, &Tools::default(), context)
            {
                prompts.extend(requests.first().map(offline::prompt));
                stages = requests;
            }
        }
        offline::write(path, &stages, &prompts).map_err(Error::file(path))?;
        Ok(prompts.len())
    }
}

impl Setup {
    /// A gate for a trial. If it `has_judge`, it leaves calls for tier 3 pending, and never asks a model itself.
    pub fn trial_gate(&self, workspace: Workspace, has_judge: bool) -> Result<Gate, Error> {
        let builder = Self { model: None, ..self.clone() }.gate(workspace);
        let builder = if has_judge { builder.classifier(|| Err("a trial has its own judge".into())) } else { builder };
        Ok(builder.build()?)
    }
}
