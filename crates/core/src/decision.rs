use std::fmt;
use std::iter::Sum;

use serde::{Deserialize, Serialize};

use crate::{Effect, Site};

/// The answer to "may this call run?", from the most lenient to the strictest.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Run it without asking.
    Allow,
    /// No opinion: the host's own check decides.
    Defer,
    /// The user must decide.
    Ask,
    /// Do not run it.
    Deny,
}

/// The step of the pipeline that decided.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    /// Deny and ask rules, catastrophes and tampering.
    Floor,
    /// Tier 1: the allowlist and allow rules.
    Rules,
    /// Tier 2: the analysis of effects.
    Effects,
    /// Tier 3: the model.
    Classifier,
    /// The user, through `automode approve`.
    Approval,
    /// Auto mode is off.
    Off,
    /// Something failed before a tier could decide.
    Fault,
}

/// One reason for a verdict.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Ground {
    /// What the call does, or why it was judged so.
    pub reason: String,
    /// The text that is to blame.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<Site>,
    /// A detail to show beside that text, such as the files that would be lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// A verdict and its grounds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Decision {
    /// Whether the call may run.
    pub verdict: Verdict,
    /// What decided.
    pub tier: Tier,
    /// Why, weightiest first.
    pub grounds: Vec<Ground>,
    /// What the analyser found that the call does.
    pub effects: Vec<Effect>,
    /// The model's part, if it had one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
    /// What to give `automode approve` to let this call through once. Absent where that would not help.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval_id: Option<String>,
    /// Whether the agent's turn should end, because it keeps being denied and nobody can be asked.
    pub halt: bool,
}

/// The classifier's answer about one call.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Review {
    /// How it ended.
    pub outcome: ReviewOutcome,
    /// The model's reason, or the cause of the failure.
    pub reason: String,
    /// The model's name.
    pub model: String,
    /// Each stage that was begun, in order. The last one decided.
    pub stages: Vec<StageReport>,
}

/// How a review ended. Only [`Allow`](Self::Allow) lets a call run.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ReviewOutcome {
    /// The model allowed the call.
    Allow,
    /// The model blocked it.
    Block,
    /// The reply held no single, complete verdict.
    Unreadable,
    /// The model declined to answer.
    Refusal,
    /// The provider could not be reached, or returned an error.
    ApiError,
    /// The request does not fit the model's context.
    Overflow,
    /// The deadline passed.
    Timeout,
    /// The caller gave up.
    Cancelled,
}

/// A kind of request to the model.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Stage 1: a verdict at once.
    Fast,
    /// Stage 2: a verdict after reasoning.
    Thinking,
    /// A single structured reply.
    Json,
}

/// What one stage took.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct StageReport {
    /// Which stage.
    pub stage: Stage,
    /// Its tokens.
    pub usage: Usage,
    /// Its time, retries included.
    pub millis: u64,
}

/// Token counts. The three kinds of input do not overlap.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub struct Usage {
    /// Input that the cache played no part in.
    pub input: u64,
    /// Input read from the cache.
    pub cache_read: u64,
    /// Input written to the cache.
    pub cache_write: u64,
    /// Output, reasoning included.
    pub output: u64,
}

impl Ground {
    /// A reason that points at no text.
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), site: None, note: None }
    }
}

impl fmt::Display for Ground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)?;
        if let Some(note) = &self.note {
            write!(f, " ({note})")?;
        }
        match self.site.as_ref().and_then(|site| site.excerpt.as_ref()) {
            Some(excerpt) => write!(f, ", in {}: `{}`", excerpt.source, excerpt.text.trim()),
            None => Ok(()),
        }
    }
}

impl Decision {
    /// A decision with one ground.
    pub fn new(verdict: Verdict, tier: Tier, reason: impl Into<String>) -> Self {
        let grounds = vec![Ground::new(reason)];
        Self { verdict, tier, grounds, effects: Vec::new(), review: None, approval_id: None, halt: false }
    }

    /// The weightiest grounds on one line, with secrets masked and control characters escaped.
    pub fn reason(&self) -> String {
        const SHOWN: usize = 4;
        let mut parts: Vec<_> = self.grounds.iter().take(SHOWN).map(Ground::to_string).collect();
        if self.grounds.len() > SHOWN {
            parts.push(format!("and {} more", self.grounds.len() - SHOWN));
        }
        crate::printable(&crate::abridge(&crate::secrets::mask(&parts.join("; ")), 2000)).into_owned()
    }

    /// What to tell the agent or the user: the reason and, for a denial, what to do next.
    pub fn message(&self) -> String {
        let reason = self.reason();
        if self.verdict != Verdict::Deny {
            return format!("automode: {reason}");
        }
        let way_out = self.approval_id.as_ref().map(|id| {
            format!(
                " They can let this exact call through once by running `automode approve {id}` in their own terminal."
            )
        });
        format!(
            "automode blocked this call: {}. Do not work around the block or reach the same result another way. \
             Go on with other work if you can, and tell the user what you needed and why.{}",
            reason.trim_end_matches('.'),
            way_out.unwrap_or_default()
        )
    }
}

impl Review {
    /// True for everything but an allow.
    pub fn should_block(&self) -> bool {
        self.outcome != ReviewOutcome::Allow
    }

    /// Whether the model gave no verdict.
    pub fn is_unavailable(&self) -> bool {
        !matches!(self.outcome, ReviewOutcome::Allow | ReviewOutcome::Block)
    }

    /// The stage that decided. `None` if no request was made.
    pub fn stage(&self) -> Option<Stage> {
        self.stages.last().map(|report| report.stage)
    }

    /// The tokens of all stages together.
    pub fn usage(&self) -> Usage {
        self.stages.iter().map(|report| report.usage).sum()
    }
}

impl Usage {
    /// The three kinds of input together.
    pub fn all_input(self) -> u64 {
        self.input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, next| Self {
            input: sum.input.saturating_add(next.input),
            cache_read: sum.cache_read.saturating_add(next.cache_read),
            cache_write: sum.cache_write.saturating_add(next.cache_write),
            output: sum.output.saturating_add(next.output),
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
