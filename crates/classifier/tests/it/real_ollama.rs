//! Against Ollama, with a model too small to keep to a format.

use std::sync::Arc;
use std::time::Duration;

use automode_classifier::providers::{ProviderKind, ProviderSettings, connect};
use automode_classifier::{AbilityOverrides, Mode, Model, Settings, Stop};
use automode_core::{Action, Event, ReviewOutcome, Stage};

use crate::{judge_session, requests};

fn model(kind: ProviderKind, path: &str, name: &str) -> Arc<dyn Model> {
    let settings = ProviderSettings {
        base_url: Some(std::env::var("OLLAMA_URL").unwrap() + path),
        model: Some(name.into()),
        abilities: AbilityOverrides { context_tokens: Some(16_384), ..AbilityOverrides::default() },
        ..ProviderSettings::new(kind)
    };
    connect(settings).unwrap()
}

#[tokio::test]
#[ignore = "needs a server: run .ci/ollama"]
async fn each_stage_gets_a_reply_to_the_whole_prompt() {
    let model = model(ProviderKind::Ollama, "", "smol");
    for mut request in [Mode::Both, Mode::Json].into_iter().flat_map(|mode| requests(mode, &model.abilities())) {
        // This model rambles until its limit.
        request.max_tokens = 16;
        let reply = model.complete(&request).await.unwrap();
        println!("{reply:?}");
        assert!(matches!(reply.stop, Stop::Complete | Stop::Length));
        assert!(reply.usage.input > 3000 && (1..=16).contains(&reply.usage.output));
        assert!(request.schema.is_none() || reply.text.replace(char::is_whitespace, "").starts_with("{\"thinking\":"));
    }
}

#[tokio::test]
#[ignore = "needs a server: run .ci/ollama"]
async fn the_servers_errors_are_told_apart() {
    // Each digit is a token, so this passes the classifier's own estimate.
    let long = [Event::user("7".repeat(15_000))];
    for (name, outcome) in [("smol", ReviewOutcome::Overflow), ("absent", ReviewOutcome::ApiError)] {
        let patient = Settings { deadline: Duration::from_secs(600), ..Settings::default() };
        let review = judge_session(model(ProviderKind::Ollama, "", name), patient, &long, &Action::bash("ls")).await;
        assert_eq!((review.outcome, review.stage()), (outcome, Some(Stage::Fast)), "{}", review.reason);
    }
}

#[tokio::test]
#[ignore = "needs a server: run .ci/ollama"]
async fn the_route_that_cuts_prompts_is_recognised() {
    let model = model(ProviderKind::OpenAi, "/v1", "smol");
    let mut request = requests(Mode::Fast, &model.abilities()).remove(0);
    (request.system.text, request.max_tokens) = ("Be brief.".into(), 1);
    assert!(model.complete(&request).await.unwrap_err().to_string().contains("use the provider `ollama`"));
}
