//! The files under `rules/`, as the build script compiles them.
//!
//! The tables hold indices and no pointers, so a process that starts has nothing to build or relocate.

use crate::report::Kind;

/// A set of the constants in [`cue`].
pub(crate) type Cues = u128;

pub(crate) fn cue_if(holds: bool, cue: Cues) -> Cues {
    if holds { cue } else { 0 }
}

/// An index into the terms. Zero is a word that no rule names.
pub(crate) type TermId = u16;

/// A range of another table.
#[derive(Clone, Copy)]
pub(crate) struct Slice(u16, u16);

impl Slice {
    fn of<T>(self, table: &[T]) -> &[T] {
        &table[self.0.into()..self.1.into()]
    }
}

/// What the rules know of a word or phrase.
pub(crate) struct Term {
    /// The cues that it gives alone.
    pub(crate) cues: Cues,
    /// A bit for each set, modulo 128, that holds it or a phrase that starts with it.
    pub(crate) set_bits: u128,
    sets: Slice,
    patterns: Slice,
    /// Whether a longer phrase starts with it.
    pub(crate) continues: bool,
}

impl Term {
    pub(crate) fn is_in(&self, set: u16) -> bool {
        self.sets.of(&LISTS).contains(&set)
    }

    /// The patterns that start with it.
    pub(crate) fn patterns(&self) -> impl Iterator<Item = &'static Pattern> {
        self.patterns.of(&LISTS).iter().map(|&index| &PATTERNS[usize::from(index)])
    }
}

/// A sequence of terms that gives a cue.
pub(crate) struct Pattern {
    /// The [`Term::set_bits`] that a sentence needs to have a chance of matching.
    pub(crate) needs: u128,
    cue: u8,
    steps: Slice,
}

impl Pattern {
    pub(crate) fn cue(&self) -> Cues {
        1 << self.cue
    }

    pub(crate) fn steps(&self) -> &'static [Step] {
        self.steps.of(&STEPS)
    }
}

/// One place in a pattern.
pub(crate) struct Step {
    /// The set of terms that may stand here.
    pub(crate) set: u16,
    /// How many other words may come first.
    pub(crate) skip: u8,
    /// Whether the term must be absent instead.
    pub(crate) absent: bool,
    /// Unless zero, gap bits of which one must precede the term.
    pub(crate) before: u32,
    /// Unless zero, gap bits of which one must follow it.
    pub(crate) after: u32,
}

/// A combination of cues that is worth some points.
pub(crate) struct Rule {
    pub(crate) points: i16,
    /// The sentence itself must give one of these.
    triggers: Cues,
    conditions: Slice,
}

impl Rule {
    #[inline]
    pub(crate) fn holds(&self, own: Cues, nearby: Cues) -> bool {
        let is_met = |it: &Condition| (if it.nearby { nearby } else { own } & it.cues == 0) == it.absent;
        own & self.triggers != 0 && self.conditions.of(&CONDITIONS).iter().all(is_met)
    }
}

/// A demand that one of some cues be there, or that none be.
pub(crate) struct Condition {
    cues: Cues,
    /// Whether the sentences around count too.
    nearby: bool,
    absent: bool,
}

/// Looks a word or phrase up by its key.
#[inline]
pub(crate) fn find(key: u32) -> TermId {
    let mut slot = key as usize % KEYS.len();
    // Most slots are empty, so the search ends soon.
    while KEYS[slot] != key && KEYS[slot] != 0 {
        slot = (slot + 1) % KEYS.len();
    }
    TERM_IDS[slot]
}

#[inline]
pub(crate) fn term(id: TermId) -> &'static Term {
    &TERMS[usize::from(id)]
}

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
