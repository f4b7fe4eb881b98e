//! Shows what the gate would have done in past sessions. Nothing is run, and no journal is written.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use automode_core::{Action, Decision, Event, Tier, Usage, Verdict, abridge};
use automode_hosts::{Host, Recording};
use serde::Serialize;

use crate::trial::{Estimate, Judge, Playback, Question, Traffic, in_parallel};
use crate::{App, Error, project_of};

const KEPT_SUBJECT: usize = 300;

/// Transcripts, and how to go through them.
pub struct Replay<'a> {
    /// The files, from any supported host.
    pub transcripts: &'a [PathBuf],
    /// The project of a session whose transcript names no directory.
    pub fallback_project: &'a Path,
    /// Whether to ask the user's model about the calls that reach tier 3.
    pub asks_model: bool,
    /// How many sessions are replayed at once.
    pub jobs: NonZero<usize>,
    /// Called as each session ends.
    pub progress: &'a (dyn Fn() + Sync),
}

/// What the gate would have done.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// How many sessions were replayed.
    pub sessions: usize,
    /// How many of them ran in a directory that is gone.
    pub projects_gone: usize,
    /// How many tool calls they hold.
    pub calls: usize,
    /// How the calls were settled.
    pub settled: Vec<Share>,
    /// The calls that would have been asked about or denied.
    pub stopped: Vec<Stop>,
    /// The model that was asked, or that the estimate is for.
    pub model: String,
    /// What the calls that are not routine would take of that model.
    pub estimate: Estimate,
    /// What asking it took, if it was asked.
    pub spent: Option<Spent>,
    /// Why each of the other transcripts could not be replayed.
    pub skipped: Vec<String>,
}

/// The calls that one tier gave one verdict.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Share {
    /// The verdict.
    pub verdict: Verdict,
    /// The tier.
    pub tier: Tier,
    /// How many.
    pub calls: usize,
}

/// A call that would not have run unasked. Secrets in it are masked.
#[derive(Clone, Debug, Serialize)]
pub struct Stop {
    /// The session's file.
    pub transcript: String,
    /// The call's tool.
    pub tool: String,
    /// Its command, path or input, shortened.
    pub subject: String,
    /// Ask or deny.
    pub verdict: Verdict,
    /// What decided.
    pub tier: Tier,
    /// Why.
    pub reason: String,
}

/// The requests that were really made.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spent {
    /// How many.
    pub requests: usize,
    /// Their tokens, as the provider counted them.
    pub usage: Usage,
    /// Their cost in US dollars, if the model's prices are known.
    pub dollars: Option<f64>,
}

/// One session's part of a report.
#[derive(Default)]
struct Played {
    is_project_gone: bool,
    verdicts: Vec<(Verdict, Tier)>,
    stopped: Vec<Stop>,
    traffic: Traffic,
    requests: Vec<Usage>,
}

impl Share {
    /// Counts each pair, from the most lenient verdict to the strictest.
    pub fn tally(verdicts: impl IntoIterator<Item = (Verdict, Tier)>) -> Vec<Self> {
        let mut counts = BTreeMap::new();
        verdicts.into_iter().for_each(|pair| *counts.entry(pair).or_default() += 1);
        counts.into_iter().map(|((verdict, tier), calls)| Self { verdict, tier, calls }).collect()
    }
}

impl App {
    /// The transcripts that the hosts keep of this user's sessions.
    pub fn transcripts(&self) -> Vec<PathBuf> {
        let places = self.locations.host_places();
        Host::ALL.into_iter().flat_map(|host| host.transcripts(&places)).collect()
    }

    /// Judges each session's calls by the policy of its own project, against the disk as it is today.
    pub fn replay(&self, replay: &Replay<'_>) -> Result<Report, Error> {
        // The sessions come from many projects, so none of those gets to choose where they are sent.
        let setup = self.setup(&self.locations.home, None)?;
        let judge = match replay.asks_model {
            true => Judge::live(&setup)?.ok_or_else(|| Error::Model("no provider is configured".into()))?,
            false => Judge::offline(&setup, None)?,
        };
        let results = in_parallel(replay.transcripts, replay.jobs, |path| {
            let played = self.play(path, replay, &judge);
            (replay.progress)();
            played
        })?;
        let skipped = results.iter().filter_map(|result| result.as_ref().err()).map(Error::to_string).collect();
        let played: Vec<_> = results.into_iter().flatten().collect();

        let abilities = judge.abilities();
        let requests = || played.iter().flat_map(|session| session.requests.iter().copied());
        let spent =
            Spent { requests: requests().count(), usage: requests().sum(), dollars: abilities.cost(requests().sum()) };
        let traffic: Traffic = played.iter().map(|session| session.traffic).sum();
        Ok(Report {
            sessions: played.len(),
            projects_gone: played.iter().filter(|session| session.is_project_gone).count(),
            calls: played.iter().map(|session| session.verdicts.len()).sum(),
            settled: Share::tally(played.iter().flat_map(|session| session.verdicts.iter().copied())),
            model: judge.name().to_owned(),
            estimate: traffic.estimate(Traffic::SECOND_STAGE_PERCENT, &abilities),
            spent: replay.asks_model.then_some(spent),
            stopped: played.into_iter().flat_map(|session| session.stopped).collect(),
            skipped,
        })
    }

    fn play(&self, path: &Path, replay: &Replay<'_>, judge: &Judge) -> Result<Played, Error> {
        let host = Host::of_transcript(path)?;
        let Recording { cwd, events } = host.read_file(path)?;
        let project =
            cwd.map_or_else(|| replay.fallback_project.to_owned(), |cwd| project_of(&cwd, &self.locations.home));
        let gate = self.setup(&project, Some(host))?.trial_gate(self.workspace(&project), replay.asks_model)?;
        let mut playback = Playback::new(&gate, Some(judge).filter(|_| replay.asks_model));
        let mut played = Played { is_project_gone: !project.is_dir(), ..Played::default() };
        for event in events {
            let Event::Call(action) = event else {
                playback.observe(event);
                continue;
            };
            let after = playback.session.events().len();
            let decision = playback.decide(&action);
            if !replay.asks_model && decision.tier == Tier::Effects && decision.verdict != Verdict::Allow {
                let session = &playback.session;
                let question = Question::new(&gate, &gate.examine(session, &action), &[]);
                playback.questions.push(Question { after, ..question });
            }
            played.add(path, &action, &decision);
        }
        Ok(Played { traffic: judge.traffic(&playback.questions, playback.session.events()), ..played })
    }
}

impl Played {
    fn add(&mut self, transcript: &Path, action: &Action, decision: &Decision) {
        let Decision { verdict, tier, .. } = *decision;
        self.verdicts.push((verdict, tier));
        self.requests.extend(decision.review.iter().flat_map(|review| &review.stages).map(|stage| stage.usage));
        if verdict >= Verdict::Ask {
            self.stopped.push(Stop {
                transcript: transcript.display().to_string(),
                tool: action.tool.clone(),
                subject: abridge(&action.redacted(usize::MAX).subject(), KEPT_SUBJECT).into_owned(),
                verdict,
                tier,
                reason: decision.reason(),
            });
        }
    }
}
