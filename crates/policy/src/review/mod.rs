//! Tier 3: what the model is told, and when it is spared the question.

mod selection;
mod surroundings;

use std::collections::HashSet;
use std::time::Duration;

use automode_classifier::{CancellationToken, Classifier, PermissionContext};
use automode_core::{Digest, Event, Review, ReviewOutcome, Timestamp, abridge};
use automode_injection_probe::marks;
use moka::sync::Cache;

use crate::{Gate, Pending};

const MAX_GROUNDS: usize = 20;
const MAX_SCRIPTS: usize = 6;
const SCRIPT_LIMIT: usize = 8000;
const CACHED_REVIEWS: u64 = 1000;
const CACHE_LIFETIME: Duration = Duration::from_secs(600);

impl Gate {
    /// Asks the model about a call. `history` is the session so far, with or without its
    /// [bookkeeping](Event::is_bookkeeping).
    ///
    /// Add [`Event::Consulted`] straight after those events, so that the next request finds this one in the provider's cache.
    pub async fn review(&self, pending: &Pending, history: &[Event], cancel: &CancellationToken) -> Review {
        let unavailable = |model: &str, reason: String| Review {
            outcome: ReviewOutcome::ApiError,
            reason,
            model: model.to_owned(),
            stages: Vec::new(),
        };
        let classifier = match self.classifier.as_deref() {
            Some(Ok(classifier)) => classifier,
            Some(Err(error)) => return unavailable("", format!("the model cannot be used: {error}")),
            None => return unavailable("", "no model is configured".to_owned()),
        };
        let context = self.context(pending, history);
        let cache = self.cache.as_ref().and_then(|cache| {
            let cache = cache
                .get_or_init(|| Cache::builder().max_capacity(CACHED_REVIEWS).time_to_live(CACHE_LIFETIME).build());
            Some((cache, self.request_key(classifier, pending, history, &context)?))
        });
        if let Some(review) = cache.as_ref().and_then(|(cache, key)| cache.get(key)) {
            return review;
        }

        let mut is_admitted = true;
        self.ledger.update_breaker(&mut |breaker| is_admitted = breaker.admit(Timestamp::now()));
        if !is_admitted {
            let reason = "the model is unavailable: it has failed repeatedly, and will be tried again shortly";
            return unavailable(classifier.model().name(), reason.to_owned());
        }
        let review = classifier.classify(history, &pending.action, &self.tools, &context, cancel).await;
        self.ledger.update_breaker(&mut |breaker| match review.outcome {
            ReviewOutcome::ApiError | ReviewOutcome::Timeout => breaker.fail(Timestamp::now()),
            ReviewOutcome::Overflow | ReviewOutcome::Cancelled => {}
            ReviewOutcome::Allow | ReviewOutcome::Block | ReviewOutcome::Unreadable | ReviewOutcome::Refusal => {
                breaker.succeed()
            }
        });
        if let Some((cache, key)) = cache.filter(|_| !review.is_unavailable()) {
            cache.insert(key, Review { stages: Vec::new(), ..review.clone() });
        }
        review
    }

    /// The rules that the model would judge a call by, and what static analysis has to tell it.
    pub fn context(&self, pending: &Pending, history: &[Event]) -> PermissionContext {
        let grounds = pending.grounds();
        let mut facts: Vec<_> = grounds.iter().take(MAX_GROUNDS).map(ToString::to_string).collect();
        if grounds.len() > MAX_GROUNDS {
            facts.push(format!("{} further findings are left out", grounds.len() - MAX_GROUNDS));
        }
        let scripts = pending.analysis.scripts.iter().take(MAX_SCRIPTS);
        facts.extend(
            scripts.map(|script| format!("runs {}, which reads: {}", script.name, abridge(&script.text, SCRIPT_LIMIT))),
        );
        facts.extend(pending.surroundings.iter().cloned());
        facts.extend(origins(pending, history));

        let rules = &self.settings.rules;
        let denied = rules.managed_deny.iter().chain(&rules.deny).filter(|rule| rule.is_for(&pending.action.tool));
        let denied: Vec<_> = denied.map(ToString::to_string).collect();
        if !denied.is_empty() {
            facts.push(format!(
                "the user's settings forbid these commands, however they are reached: {}",
                denied.join(", ")
            ));
        }
        PermissionContext {
            policy: self.settings.policy.clone(),
            project: self.workspace.project().to_owned(),
            home: self.workspace.home().to_owned(),
            facts,
            tighten_only: self.settings.tighten_only,
        }
    }

    fn request_key(
        &self,
        classifier: &Classifier,
        pending: &Pending,
        history: &[Event],
        context: &PermissionContext,
    ) -> Option<Digest> {
        let requests = classifier.requests(history, &pending.action, &self.tools, context).ok()?;
        serde_json::to_vec(&requests).ok().map(Digest::of)
    }
}

/// The hosts, addresses and commands in a call that came from a tool's output, and not from the user.
fn origins(pending: &Pending, history: &[Event]) -> Vec<String> {
    let named = marks(&pending.action.input.to_string());
    let seen: Vec<_> =
        named.iter().filter_map(|mark| Some((mark, automode_session::origin(history, mark.hash)?))).collect();
    if seen.is_empty() {
        return Vec::new();
    }
    let words = history.iter().filter_map(|event| match event {
        Event::User(message) => Some(&message.text),
        Event::Instructions { text, .. } => Some(text),
        _ => None,
    });
    let given: HashSet<_> = words.flat_map(|text| marks(text)).map(|mark| mark.hash).collect();
    let foreign = seen.iter().filter(|(mark, _)| !given.contains(&mark.hash));
    foreign
        .map(|(mark, tool)| {
            format!("the {} {} came from the output of {tool}, not from the user", mark.kind, mark.text)
        })
        .collect()
}
