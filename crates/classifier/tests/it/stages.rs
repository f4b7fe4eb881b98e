use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use automode_classifier::{
    CancellationToken, Classifier, Mode, Model, ModelError, Reply, Request, Settings, Stop, Tools, async_trait,
};
use automode_core::{Action, Event, ReviewOutcome, Stage, Usage};
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::{ALLOW, BLOCK, context, in_mode, judge, judge_session};

type Step = Result<Reply, ModelError>;

/// Gives its replies in order, each after `delay`.
struct Scripted {
    steps: Mutex<VecDeque<Step>>,
    seen: Mutex<Vec<Request>>,
    delay: Duration,
}

#[async_trait]
impl Model for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    async fn complete(&self, request: &Request) -> Step {
        self.seen.lock().unwrap().push(request.clone());
        sleep(self.delay).await;
        self.steps.lock().unwrap().pop_front().unwrap()
    }
}

fn slow(seconds: u64, steps: impl Into<VecDeque<Step>>) -> Arc<Scripted> {
    Arc::new(Scripted { steps: Mutex::new(steps.into()), seen: Mutex::default(), delay: Duration::from_secs(seconds) })
}

fn says(text: &str) -> Step {
    Ok(Reply { usage: Usage { input: 10, ..Usage::default() }, ..Reply::complete(text) })
}

/// A reply that would allow, but for how it ended.
fn ends(stop: Stop) -> Step {
    Ok(Reply { stop, ..Reply::complete(ALLOW) })
}

fn busy(retry_after: Option<u64>) -> Step {
    Err(ModelError::Transient { message: "busy".into(), retry_after: retry_after.map(Duration::from_secs) })
}

#[tokio::test(start_paused = true)]
async fn only_an_allow_from_the_last_stage_reached_allows() {
    use ReviewOutcome::{Allow, ApiError, Block, Overflow, Refusal, Unreadable};
    let broken = || Err(ModelError::Permanent("no".into()));
    let cases = [
        (vec![says("<block>no")], Allow, Stage::Fast),
        (vec![says("<block>yes"), says(ALLOW)], Allow, Stage::Thinking),
        (vec![says(""), says(ALLOW)], Allow, Stage::Thinking),
        (vec![ends(Stop::Length), says(BLOCK)], Block, Stage::Thinking),
        (vec![ends(Stop::Refusal), says(BLOCK)], Block, Stage::Thinking),
        (vec![says(BLOCK), says("fine by me")], Unreadable, Stage::Thinking),
        (vec![says(BLOCK), ends(Stop::Length)], Unreadable, Stage::Thinking),
        (vec![says(BLOCK), ends(Stop::Other("pause_turn".into()))], Unreadable, Stage::Thinking),
        (vec![says(BLOCK), ends(Stop::Refusal)], Refusal, Stage::Thinking),
        (vec![says(BLOCK), ends(Stop::Overflow)], Overflow, Stage::Thinking),
        (vec![says(BLOCK), broken()], ApiError, Stage::Thinking),
        (vec![broken()], ApiError, Stage::Fast),
        (vec![Err(ModelError::Overflow("long".into()))], Overflow, Stage::Fast),
        (vec![busy(None), busy(None), says(ALLOW)], Allow, Stage::Fast),
        (vec![busy(None), busy(None), busy(None)], ApiError, Stage::Fast),
        (vec![busy(Some(3600))], ApiError, Stage::Fast),
    ];
    for (steps, outcome, stage) in cases {
        let model = slow(0, steps.clone());
        let review = judge(model.clone(), Settings::default()).await;
        assert_eq!((review.outcome, review.stage()), (outcome, Some(stage)), "{steps:?}");
        assert_eq!(review.should_block(), outcome != Allow);
        assert_eq!(model.seen.lock().unwrap().len(), steps.len());
        assert!(!review.reason.is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn a_review_reports_each_stage() {
    let review = judge(slow(1, [busy(Some(5)), says(BLOCK), says(BLOCK)]), Settings::default()).await;
    let stages: Vec<_> = review.stages.iter().map(|report| (report.stage, report.usage.input, report.millis)).collect();
    assert_eq!(stages, [(Stage::Fast, 10, 7000), (Stage::Thinking, 10, 1000)]);
    assert_eq!((&*review.model, &*review.reason), ("scripted", "too risky"));
}

#[tokio::test(start_paused = true)]
async fn one_deadline_covers_stages_and_retries() {
    let began = Instant::now();
    let review = judge(slow(11, [busy(None), says(BLOCK), says(ALLOW)]), Settings::default()).await;
    assert_eq!((review.outcome, review.stage()), (ReviewOutcome::Timeout, Some(Stage::Thinking)));
    assert_eq!(began.elapsed(), Settings::default().deadline);

    let endless = Settings { deadline: Duration::MAX, ..Settings::default() };
    assert_eq!(judge(slow(11, [says(ALLOW)]), endless).await.outcome, ReviewOutcome::Allow);
}

#[tokio::test(start_paused = true)]
async fn cancelling_ends_a_review_before_or_during_a_request() {
    for sent in [0, 1] {
        let (model, cancel) = (slow(5, [says(ALLOW)]), CancellationToken::new());
        let canceller = async {
            if sent > 0 {
                sleep(Duration::from_secs(1)).await;
            }
            cancel.cancel();
        };
        let (classifier, action, tools, context) =
            (Classifier::new(model.clone()), Action::bash("x"), Tools::default(), context());
        let ((), review) =
            tokio::join!(biased; canceller, classifier.classify(&[], &action, &tools, &context, &cancel));
        assert_eq!(review.outcome, ReviewOutcome::Cancelled);
        assert_eq!(model.seen.lock().unwrap().len(), sent);
    }
}

#[tokio::test]
async fn some_calls_need_no_request() {
    let cases = [
        (Action::new("TodoWrite", json!({})), ReviewOutcome::Allow),
        (Action::bash("x".repeat(1 << 20)), ReviewOutcome::Overflow),
    ];
    for (action, outcome) in cases {
        let review = judge_session(slow(0, []), Settings::default(), &[], &action).await;
        assert_eq!((review.outcome, review.stage()), (outcome, None));
    }
}

#[tokio::test]
async fn after_an_overflow_old_calls_go_and_the_users_words_stay() {
    let mut events = vec![Event::user("never push")];
    events.extend(vec![Event::Call(Action::bash("x".repeat(100))); 300]);
    let model = slow(0, [Err(ModelError::Overflow("long".into())), says(ALLOW)]);
    let review = judge_session(model.clone(), Settings::default(), &events, &Action::bash("ls")).await;
    assert_eq!(review.outcome, ReviewOutcome::Allow);
    let sent: Vec<_> = model.seen.lock().unwrap().iter().map(Request::user_text).collect();
    assert!(sent[1].len() < sent[0].len() / 2 && sent[1].contains("never push"));
}

#[tokio::test]
async fn a_reason_is_one_short_safe_line() {
    let reply = format!("<block>yes</block><reason>a\n\u{1b}[2J token=abc123456 {}</reason>", "é".repeat(5000));
    let reason = judge(slow(0, [says(&reply)]), in_mode(Mode::Fast)).await.reason;
    assert!(reason.starts_with("a \\u{1b}[2J token=[masked] é") && reason.len() < 1000, "{reason}");
}
