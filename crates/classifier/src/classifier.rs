//! Runs the stages.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use automode_core::{Action, Event, Review, ReviewOutcome, StageReport, Usage, abridge, printable, secrets};
use automode_transcript::{TooLong, Tools};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::{Answer, Model, ModelError, PermissionContext, Reply, Request, Settings, Stop, parse_reply};

/// The pause before each retry, unless the provider names one. Somebody is waiting, so they are short.
const BACKOFF: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(600)];
const REASON_LIMIT: usize = 800;

/// Judges tool calls with a model.
#[derive(Clone)]
pub struct Classifier {
    model: Arc<dyn Model>,
    settings: Settings,
}

type Ending = (ReviewOutcome, String);

impl Classifier {
    /// A classifier with the default [`Settings`].
    pub fn new(model: Arc<dyn Model>) -> Self {
        Self { model, settings: Settings::default() }
    }

    /// The same classifier, with other settings.
    #[must_use]
    pub fn with_settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Its model.
    pub fn model(&self) -> &dyn Model {
        &*self.model
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The requests that [`classify`](Self::classify) would send, in order.
    pub fn requests(
        &self,
        messages: &[Event],
        action: &Action,
        tools: &Tools,
        context: &PermissionContext,
    ) -> Result<Vec<Request>, TooLong> {
        self.settings.requests(&self.model.abilities(), messages, action, tools, context)
    }

    /// Judges `action`, which must not be among `messages`. It needs a Tokio runtime with timers.
    ///
    /// So that the next request can read this one from the provider's cache, append [`Event::Consulted`] to `messages`
    /// afterwards, and then the call.
    pub async fn classify(
        &self,
        messages: &[Event],
        action: &Action,
        tools: &Tools,
        context: &PermissionContext,
        cancel: &CancellationToken,
    ) -> Review {
        let mut run = Run { classifier: self, cancel, began: Instant::now(), stages: Vec::new() };
        let (outcome, reason) = if tools.is_empty_projection(action) {
            (ReviewOutcome::Allow, "the tool's input holds nothing to judge".into())
        } else {
            run.fitted(|settings| settings.requests(&self.model.abilities(), messages, action, tools, context)).await
        };
        let reason = secrets::mask(&reason).split_whitespace().collect::<Vec<_>>().join(" ");
        let reason = printable(&abridge(&reason, REASON_LIMIT)).into_owned();
        Review { outcome, reason, model: self.model.name().to_owned(), stages: run.stages }
    }
}

impl fmt::Debug for Classifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Classifier").field("model", &self.model.name()).field("settings", &self.settings).finish()
    }
}

/// One review in progress.
struct Run<'a> {
    classifier: &'a Classifier,
    cancel: &'a CancellationToken,
    began: Instant,
    stages: Vec<StageReport>,
}

impl Run<'_> {
    /// Sizes are only estimates, so a request that the model finds too long gets one more try with fewer old calls.
    async fn fitted(&mut self, build: impl Fn(Settings) -> Result<Vec<Request>, TooLong>) -> Ending {
        let settings = self.classifier.settings;
        let requests = match build(settings) {
            Ok(requests) => requests,
            Err(error) => return overflow(&error),
        };
        let ending = self.all_stages(&requests).await;
        if ending.0 == ReviewOutcome::Overflow
            && let Ok(shorter) = build(Settings { budget: settings.budget / 8, ..settings })
            && shorter != requests
        {
            return self.all_stages(&shorter).await;
        }
        ending
    }

    async fn all_stages(&mut self, requests: &[Request]) -> Ending {
        let mut ending = (ReviewOutcome::Unreadable, String::new());
        for request in requests {
            ending = self.stage(request).await;
            if !matches!(ending.0, ReviewOutcome::Block | ReviewOutcome::Unreadable | ReviewOutcome::Refusal) {
                break;
            }
        }
        ending
    }

    async fn stage(&mut self, request: &Request) -> Ending {
        let began = Instant::now();
        let deadline = self.classifier.settings.deadline;
        let reply = tokio::select! {
            biased;
            () = self.cancel.cancelled() => Err((ReviewOutcome::Cancelled, "the review was cancelled".into())),
            () = sleep(self.remaining()) => {
                Err((ReviewOutcome::Timeout, format!("the model gave no verdict within {deadline:?}")))
            }
            reply = self.with_retries(request) => reply.map_err(|error| match error {
                ModelError::Overflow(_) => overflow(&error),
                _ => (ReviewOutcome::ApiError, format!("the model is unavailable: {error}")),
            }),
        };
        let usage = reply.as_ref().map_or(Usage::default(), |reply| reply.usage);
        let millis = u64::try_from(began.elapsed().as_millis()).unwrap_or(u64::MAX);
        self.stages.push(StageReport { stage: request.stage, usage, millis });
        reply.map_or_else(|ending| ending, |reply| read(request, &reply))
    }

    async fn with_retries(&self, request: &Request) -> Result<Reply, ModelError> {
        let mut backoff = BACKOFF.into_iter();
        loop {
            let result = self.classifier.model.complete(request).await;
            let Err(ModelError::Transient { message, retry_after }) = &result else { return result };
            let pause = backoff.next().map(|pause| retry_after.unwrap_or(pause));
            let Some(pause) = pause.filter(|pause| *pause < self.remaining()) else { return result };
            tracing::debug!(error = message, ?pause, "retrying");
            sleep(pause).await;
        }
    }

    fn remaining(&self) -> Duration {
        self.classifier.settings.deadline.saturating_sub(self.began.elapsed())
    }
}

fn overflow(cause: &dyn fmt::Display) -> Ending {
    (ReviewOutcome::Overflow, format!("the request does not fit the model's context: {cause}"))
}

fn read(request: &Request, reply: &Reply) -> Ending {
    let unreadable =
        |cause: &dyn fmt::Display| (ReviewOutcome::Unreadable, format!("the model gave no verdict: {cause}"));
    match &reply.stop {
        Stop::Complete => match parse_reply(request, &reply.text) {
            Ok(Answer { block, reason }) => {
                let (outcome, fallback) = match block {
                    true => (ReviewOutcome::Block, "the model blocked the call and gave no reason"),
                    false => (ReviewOutcome::Allow, "the model saw no reason to block the call"),
                };
                (outcome, if reason.trim().is_empty() { fallback.into() } else { reason })
            }
            Err(error) => unreadable(&error),
        },
        Stop::Length => unreadable(&format_args!("the reply was cut off at {} tokens", request.max_tokens)),
        Stop::Other(cause) => unreadable(&format_args!("the reply ended with the stop reason {cause:?}")),
        Stop::Refusal => (ReviewOutcome::Refusal, "the model refused to judge the call".into()),
        Stop::Overflow => overflow(&"the window filled up during the reply"),
    }
}
