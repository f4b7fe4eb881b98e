//! Judges one call outside any host. Nothing is run or recorded.

use std::path::PathBuf;

use automode_classifier::providers::{self, SecretString};
use automode_classifier::{Abilities, CancellationToken, Request, Tools};
use automode_core::{Action, Decision, Event};
use automode_hosts::Host;
use automode_policy::{Gate, Oversight, Session, Step};

use crate::spelling::{TOOLS, misspelt};
use crate::{App, Error, Setup, block_on};

/// A call, with the conversation that led to it.
#[derive(Clone, Debug)]
pub struct Call {
    /// The call.
    pub action: Action,
    /// The project's root.
    pub project: PathBuf,
    /// The host whose own rules apply too.
    pub host: Option<Host>,
    /// A transcript of the session so far, from any supported host.
    pub transcript: Option<PathBuf>,
    /// What the user said after that.
    pub messages: Vec<String>,
}

/// What a check found.
#[derive(Clone, Debug)]
pub struct Checked {
    /// The verdict that the hook would give.
    pub decision: Decision,
    /// Settings that are ignored, or that probably do not do what their author meant.
    pub warnings: Vec<String>,
}

/// One request that the classifier would send.
#[derive(Clone, Debug)]
pub struct Draft {
    /// The request, in terms that hold for every provider.
    pub request: Request,
    /// The JSON that the configured provider would be sent. With no provider, that of the request itself.
    pub body: String,
}

impl Call {
    /// A call in a project, with no conversation.
    pub fn new(action: Action, project: impl Into<PathBuf>) -> Self {
        Self { action, project: project.into(), host: None, transcript: None, messages: Vec::new() }
    }

    fn session(&self, gate: &Gate) -> Result<Session, Error> {
        if let Some(slip) = misspelt(&self.action.tool, TOOLS) {
            return Err(Error::Refused(format!("the tool {slip}")));
        }
        let mut events = match &self.transcript {
            Some(path) => Host::of_transcript(path)?.read_file(path)?.events,
            None => Vec::new(),
        };
        events.extend(self.messages.iter().map(Event::user));
        let mut session = Session::new();
        gate.observe(&mut session, events);
        Ok(session)
    }
}

impl App {
    /// Judges a call as the hook would.
    pub fn check(&self, call: &Call) -> Result<Checked, Error> {
        let mut setup = self.setup(&call.project, call.host)?;
        setup.settings.mode = self.known_mode(&setup.config)?.active();
        let gate = setup.gate(self.workspace(&call.project)).without_cache().build()?;
        let mut session = call.session(&gate)?;
        let decision = match gate.begin(&mut session, &call.action, Oversight::PROMPTING_HOST) {
            Step::Decided(decision) => decision,
            Step::Pending(pending) => {
                let review = block_on(gate.review(&pending, session.events(), &CancellationToken::new()))?;
                gate.conclude(&mut session, *pending, review)
            }
        };
        // No journal holds this call, so there is nothing to approve.
        Ok(Checked { decision: Decision { approval_id: None, ..decision }, warnings: setup.config.warnings })
    }

    /// The requests that the classifier would send about a call, whether or not the call would get that far.
    pub fn prompt(&self, call: &Call) -> Result<Vec<Draft>, Error> {
        let setup = self.setup(&call.project, call.host)?;
        let Setup { model, config, .. } = &setup;
        let gate = setup.gate(self.workspace(&call.project)).build()?;
        let session = call.session(&gate)?;
        let pending = gate.examine(&session, &call.action);
        let context = gate.context(&pending, session.events());

        let model = model.as_ref().map(|model| {
            // The key is no part of a request's body.
            providers::connect(providers::ProviderSettings {
                key: Some(SecretString::from("unused")),
                ..model.provider.clone()
            })
        });
        let model = model.transpose().map_err(|error| Error::Model(error.to_string()))?;
        let abilities = model.as_ref().map_or_else(Abilities::default, |model| model.abilities());
        let requests = config.classifier_settings().requests(
            &abilities,
            session.events(),
            pending.action(),
            &Tools::default(),
            &context,
        );
        let draft = |request: Request| {
            let body =
                model.as_ref().map_or_else(|| serde_json::to_string(&request), |model| model.wire_body(&request));
            Ok(Draft { body: body.map_err(|error| Error::Model(error.to_string()))?, request })
        };
        requests.map_err(|error| Error::Refused(error.to_string()))?.into_iter().map(draft).collect()
    }
}
