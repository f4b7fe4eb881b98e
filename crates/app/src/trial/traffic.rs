//! Works out what requests would cost, by the rules of Anthropic's prompt cache.

use std::collections::BTreeMap;
use std::iter::{self, Sum};
use std::time::Duration;

use automode_classifier::{Abilities, Block, Reasoning, Request};
use automode_core::{Stage, Timestamp, Usage};
use serde::Serialize;

const BYTES_PER_TOKEN: usize = 3;
/// No listed model needs a longer prefix before it caches one.
const LEAST_CACHED_TOKENS: usize = 4096;
/// How many blocks, up to and including a breakpoint, are tried for a match.
const LOOK_BACK: usize = 20;
const LIFETIME: Duration = Duration::from_secs(300);
const VERDICT_TOKENS: f64 = 8.0;
const REASONING_TOKENS: f64 = 300.0;

/// The requests of one stage, and their bytes.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
struct Load {
    requests: usize,
    /// Those whose reply is a bare verdict, unless the model always reasons.
    quick: usize,
    read: usize,
    written: usize,
    uncached: usize,
    /// The part of `written` that is the system prompt.
    system: usize,
}

/// What was sent about some calls, had each gone through every stage.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Traffic {
    first: Load,
    second: Load,
}

/// What some calls would take.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// How many requests.
    pub requests: usize,
    /// Their tokens.
    pub usage: Usage,
    /// The share of their bytes that is read from the cache, in percent.
    pub cached_percent: f64,
    /// Their cost in US dollars, if the model's prices are known.
    pub dollars: Option<f64>,
}

/// Follows a provider's cache through one session.
#[derive(Debug, Default)]
pub(super) struct Meter {
    /// The last request's blocks. A session never returns to a prefix that it has left, so no others are kept.
    sent: Vec<Block>,
    /// The lengths in blocks of the prefixes that are cached, and when each was last used.
    entries: BTreeMap<usize, Timestamp>,
    now: Timestamp,
    traffic: Traffic,
}

impl Meter {
    /// Counts the stages of one review, made at the time `at` or else at once after the last.
    pub(super) fn review(&mut self, stages: Vec<Request>, at: Option<Timestamp>) {
        self.now = at.unwrap_or(self.now);
        for (number, request) in stages.into_iter().enumerate() {
            let load = self.send(request);
            let total = if number == 0 { &mut self.traffic.first } else { &mut self.traffic.second };
            *total = total.plus(load);
        }
    }

    /// All that has been counted.
    pub(super) fn traffic(&self) -> Traffic {
        self.traffic
    }

    fn send(&mut self, request: Request) -> Load {
        let blocks: Vec<_> = iter::once(request.system).chain(request.blocks).collect();
        let shared = blocks.iter().zip(&self.sent).take_while(|(new, old)| new.text == old.text).count();
        self.entries.retain(|length, used| *length <= shared && self.now.since(*used) <= LIFETIME);

        let bytes = |length: usize| blocks.iter().take(length).map(|block| block.text.len()).sum::<usize>();
        let marked = blocks.iter().zip(1..).filter(|(block, _)| block.cache).map(|(_, length)| length);
        let marked: Vec<_> = marked.filter(|length| bytes(*length) >= LEAST_CACHED_TOKENS * BYTES_PER_TOKEN).collect();
        let found = |&mark: &usize| self.entries.range((mark + 1).saturating_sub(LOOK_BACK)..=mark).next_back();
        let hit = marked.iter().filter_map(found).map(|(length, _)| *length).max();
        self.entries.extend(marked.iter().chain(&hit).map(|length| (*length, self.now)));

        let (read, stored) = (hit.map_or(0, bytes), marked.last().copied().map_or(0, bytes));
        let uncached = bytes(blocks.len()) - stored;
        let system = if read == 0 { bytes(1).min(stored) } else { 0 };
        self.sent = blocks;
        Load {
            requests: 1,
            quick: usize::from(request.stage == Stage::Fast),
            read,
            written: stored - read,
            uncached,
            system,
        }
    }
}

impl Load {
    fn plus(self, other: Self) -> Self {
        Self {
            requests: self.requests + other.requests,
            quick: self.quick + other.quick,
            read: self.read + other.read,
            written: self.written + other.written,
            uncached: self.uncached + other.uncached,
            system: self.system + other.system,
        }
    }
}

impl Traffic {
    /// The share of calls, in percent, that is taken to go on to stage 2 where that is not known.
    pub const SECOND_STAGE_PERCENT: f64 = 30.0;

    /// The same traffic if other sessions had always kept the system prompt in the cache.
    #[must_use]
    pub fn warmed(self) -> Self {
        let Load { read, written, system, .. } = self.first;
        Self { first: Load { read: read + system, written: written - system, system: 0, ..self.first }, ..self }
    }

    /// The totals if this share of the calls, in percent, goes on to stage 2.
    pub fn estimate(self, second_stage_percent: f64, abilities: &Abilities) -> Estimate {
        let total = |field: fn(Load) -> usize| {
            field(self.first) as f64 + field(self.second) as f64 * second_stage_percent / 100.0
        };
        let (read, written, uncached) = (total(|it| it.read), total(|it| it.written), total(|it| it.uncached));
        let requests = total(|it| it.requests);
        let quick = if abilities.reasoning == Reasoning::Native { 0.0 } else { total(|it| it.quick) };
        let tokens = |bytes: f64| bytes as u64 / BYTES_PER_TOKEN as u64;
        let usage = Usage {
            input: tokens(uncached),
            cache_read: tokens(read),
            cache_write: tokens(written),
            output: (quick * VERDICT_TOKENS + (requests - quick) * REASONING_TOKENS) as u64,
        };
        let cached_percent = 100.0 * read / (read + written + uncached).max(1.0);
        Estimate { requests: requests.round() as usize, usage, cached_percent, dollars: abilities.cost(usage) }
    }
}

impl Sum for Traffic {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, next| Self {
            first: sum.first.plus(next.first),
            second: sum.second.plus(next.second),
        })
    }
}
