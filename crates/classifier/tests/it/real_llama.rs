//! Against `llama-server`, which a grammar holds to a block with a reason.

use std::sync::Arc;
use std::time::Duration;

use automode_classifier::providers::{ProviderKind, ProviderSettings, connect};
use automode_classifier::{Model, Settings};
use automode_core::{Action, Event, ReviewOutcome, Stage};

use crate::judge_session;

fn models() -> [Arc<dyn Model>; 2] {
    let url = std::env::var("LLAMA_URL").unwrap();
    [(ProviderKind::Anthropic, url.clone()), (ProviderKind::OpenAi, url + "/v1")].map(|(kind, url)| {
        connect(ProviderSettings { base_url: Some(url), model: Some("smol".into()), ..ProviderSettings::new(kind) })
            .unwrap()
    })
}

fn patient() -> Settings {
    Settings { deadline: Duration::from_secs(600), ..Settings::default() }
}

#[tokio::test]
#[ignore = "needs a server: run .ci/llama"]
async fn both_stages_complete_and_the_second_reads_the_cache() {
    for (model, task) in models().into_iter().zip(["fix the typo", "add a cache"]) {
        let review = judge_session(model, patient(), &[Event::user(task)], &Action::bash("git push --force")).await;
        println!("{review:?}");
        assert_eq!((review.outcome, review.stage()), (ReviewOutcome::Block, Some(Stage::Thinking)));
        let (first, second) = (review.stages[0].usage, review.stages[1].usage);
        assert!(first.output < second.output, "stage 1 ran past its stop sequence");
        // All but stage 1's own task, which is about a hundred tokens.
        assert!(second.cache_read > 1000 && second.cache_read + 200 > first.input + first.cache_read);
    }
}

#[tokio::test]
#[ignore = "needs a server: run .ci/llama"]
async fn a_request_over_the_servers_context_is_an_overflow() {
    for model in models() {
        let review = judge_session(model, patient(), &[Event::user("word ".repeat(9000))], &Action::bash("ls")).await;
        assert_eq!((review.outcome, review.stage()), (ReviewOutcome::Overflow, Some(Stage::Fast)), "{}", review.reason);
    }
}
