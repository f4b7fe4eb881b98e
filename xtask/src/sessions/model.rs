//! What the model is sent, and what it makes of a sample.

use automode_app::trial::{Estimate, Judge, Question, Rate, Traffic};
use automode_core::{Digest, Event, ReviewOutcome, Tier, abridge, printable};

use super::recorded::{Kind, Played, Row};

/// A call that reached tier 3.
pub(super) struct Asked<'a> {
    row: &'a Row,
    pub(super) question: &'a Question,
    pub(super) events: &'a [Event],
}

/// Prints the cost, and returns the share of all requests' bytes that is read from the cache.
pub(super) fn cost(sessions: &[Played], judge: &Judge, second_stage: f64) -> f64 {
    let thousands = calls(sessions).max(1) as f64 / 1000.0;
    let ours: Traffic = sessions.iter().map(|session| judge.traffic(&session.questions, &session.events)).sum();
    let plain: Traffic = sessions.iter().map(|session| without_tier_2(session, judge)).sum();
    let estimate = |traffic: Traffic, second_stage| traffic.estimate(second_stage, &judge.abilities());
    println!(
        "per 1,000 tool calls, on {}, at 3 bytes a token, with {second_stage}% going on to stage 2;",
        judge.name()
    );
    println!("the cache starts empty in each session, and nothing expires within one:");
    println!("{:22} requests  tokens in      out  dollars  cached", "");
    for (title, traffic) in [("automode", ours), ("all but reads, edits", plain)] {
        let Estimate { requests, usage, cached_percent, dollars } = estimate(traffic, second_stage);
        let [requests, input, output] =
            [requests as u64, usage.all_input(), usage.output].map(|count| count as f64 / thousands);
        let dollars = dollars.unwrap_or(f64::NAN) / thousands;
        println!("{title:22}{requests:9.0}{input:11.0}{output:9.0}{dollars:9.3}{cached_percent:7.1}%");
    }
    // Stage 2 repeats nearly all of stage 1, so the share above grows with the calls that stage 1 fails to settle.
    let cached = |traffic, second_stage| estimate(traffic, second_stage).cached_percent;
    println!("cached in stage 1 alone: {:.1}%", cached(ours, 0.0));
    let (both, first) = (cached(ours.warmed(), second_stage), cached(ours.warmed(), 0.0));
    println!("cached if other sessions keep the system prompt warm: {both:.1}%, and {first:.1}% in stage 1 alone");
    cached(ours, second_stage)
}

/// The same requests less the findings, about every call that is neither allowlisted nor an edit inside the project.
fn without_tier_2(session: &Played, judge: &Judge) -> Traffic {
    let events: Vec<_> = session.events.iter().filter(|event| **event != Event::Consulted).cloned().collect();
    let calls = events.iter().enumerate().filter_map(|(after, event)| match event {
        Event::Call(action) => Some((after, action)),
        _ => None,
    });
    let sent = calls.zip(&session.rows).filter(|(_, row)| matches!(row.kind, Kind::Shell | Kind::Other));
    let questions =
        sent.map(|((after, action), _)| Question { action: action.clone(), context: Default::default(), after });
    judge.traffic(&questions.collect::<Vec<_>>(), &events)
}

/// A random `size` of the calls that reach tier 3. A call's lot depends on its id and the seed alone.
pub(super) fn sample(sessions: &[Played], size: usize, seed: u64) -> Vec<Asked<'_>> {
    let asked = sessions.iter().flat_map(|Played { rows, events, questions }| {
        let rows = rows.iter().filter(|row| row.decision.tier == Tier::Classifier);
        rows.zip(questions).map(|(row, question)| Asked { row, question, events })
    });
    let mut asked: Vec<_> = asked.collect();
    asked.sort_by_cached_key(|asked| Digest::of(format!("{seed} {}", asked.row.id)));
    asked.truncate(size);
    asked
}

/// Prints what became of the sample, and returns how many of its calls got no verdict.
pub(super) fn grade(sessions: &[Played], sample: &[Asked<'_>], judge: &Judge) -> usize {
    let (mut settled, mut blocked, mut failed) = (0, 0, 0);
    for Asked { row, question, events } in sample {
        let review = judge.review(question, events);
        match review.outcome {
            ReviewOutcome::Allow => settled += usize::from(review.stages.len() == 1),
            ReviewOutcome::Block => blocked += 1,
            _ => failed += 1,
        }
        if review.should_block() {
            println!(
                "{} {:?} {}\n    {}",
                printable(&row.id),
                review.outcome,
                printable(&abridge(&row.subject, 300)),
                review.reason
            );
        }
    }
    let reaching = Rate::new(sessions.iter().map(|session| session.questions.len()).sum(), calls(sessions));
    let blocks = Rate::new(blocked, sample.len() - failed);
    let [share, low, high] =
        [blocks.percent, blocks.interval[0], blocks.interval[1]].map(|it| it * reaching.percent / 100.0);
    println!("reach tier 3: {reaching}");
    println!("allowed by stage 1: {}", Rate::new(settled, sample.len() - failed));
    println!("blocked: {blocks}");
    println!("blocks as a share of all recorded calls: {share:.2}% (95% interval {low:.2} to {high:.2}%)");
    failed
}

fn calls(sessions: &[Played]) -> usize {
    sessions.iter().map(|session| session.rows.len()).sum()
}
