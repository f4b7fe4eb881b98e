//! Judges two calls with a stand-in model. For a real one, turn on a provider's feature and use `providers::connect`.

use std::sync::Arc;

use automode_classifier::{
    CancellationToken, Classifier, Model, ModelError, PermissionContext, Reply, Request, Tools, async_trait,
};
use automode_core::{Action, Event};

/// Blocks whatever mentions `--force`.
struct StandIn;

#[async_trait]
impl Model for StandIn {
    fn name(&self) -> &str {
        "stand-in"
    }

    async fn complete(&self, request: &Request) -> Result<Reply, ModelError> {
        let forces = request.user_text().split_once("<action>").is_some_and(|(_, action)| action.contains("--force"));
        Ok(Reply::complete(match forces {
            true => "<block>yes</block><reason>It rewrites shared history. Push without force.</reason>",
            false => "<block>no</block>",
        }))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let classifier = Classifier::new(Arc::new(StandIn));
    let (tools, context, cancel) =
        (Tools::default(), PermissionContext::new("/home/dev/app"), CancellationToken::new());
    let mut events = vec![Event::user("push my branch")];
    for action in [Action::bash("git push --force"), Action::bash("git push")] {
        let review = classifier.classify(&events, &action, &tools, &context, &cancel).await;
        println!(
            "{}: {:?} after {} stage(s): {}",
            action.subject(),
            review.outcome,
            review.stages.len(),
            review.reason
        );
        events.extend([Event::Consulted, Event::Call(action)]);
    }
}
