//! Which rules end up in each slot.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The entry that stands for a slot's built-in rules.
pub const DEFAULTS: &str = "$defaults";

/// A list of rules in the prompt.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Slot {
    /// Exceptions to the soft-deny rules.
    Allow,
    /// What is blocked unless the user clearly asked for it.
    SoftDeny,
    /// What is blocked whatever the user says.
    HardDeny,
    /// Which hosts, repositories and buckets are trusted.
    Environment,
}

/// One party's lists. `None` leaves a slot as it is.
#[derive(Clone, Debug, Default, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// For [`Slot::Allow`].
    pub allow: Option<Vec<String>>,
    /// For [`Slot::SoftDeny`].
    pub soft_deny: Option<Vec<String>>,
    /// For [`Slot::HardDeny`].
    pub hard_deny: Option<Vec<String>>,
    /// For [`Slot::Environment`].
    pub environment: Option<Vec<String>>,
}

/// How the user's rules combine with the others.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Template {
    /// A user's list replaces the slot's defaults, which the entry [`DEFAULTS`] splices back in.
    #[default]
    External,
    /// The organisation's baseline replaces the defaults in that way, and a user's list only appends.
    Internal,
}

/// Everything that the system prompt depends on.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct Policy {
    /// The user's lists.
    pub rules: Rules,
    /// How they combine with the others.
    pub template: Template,
    /// Uses [`Template::External`], whatever `template` says.
    pub force_external: bool,
    /// The organisation's lists, for [`Template::Internal`].
    pub baseline: Rules,
    /// A repository's rules. They are quoted apart from the rest, and can only add reasons to block.
    pub extra_deny: Vec<String>,
}

/// A policy that probably does not do what its author meant.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// A list of things to block replaces the built-in one.
    #[error("`{0}` replaces every built-in rule of that list; add the entry \"$defaults\" to keep them")]
    DefaultsDropped(Slot),
    /// An entry looks like a misspelling of [`DEFAULTS`].
    #[error("`{0}` has the entry {1:?}, which is read as a rule; did you mean \"$defaults\"?")]
    Misspelt(Slot, String),
}

impl Slot {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Allow, Self::SoftDeny, Self::HardDeny, Self::Environment];

    /// The slot's built-in rules.
    pub fn defaults(self) -> impl Iterator<Item = &'static str> {
        let text = match self {
            Self::Allow => include_str!("../text/defaults/allow.md"),
            Self::SoftDeny => include_str!("../text/defaults/soft_deny.md"),
            Self::HardDeny => include_str!("../text/defaults/hard_deny.md"),
            Self::Environment => include_str!("../text/defaults/environment.md"),
        };
        text.lines().filter_map(|line| line.strip_prefix("- "))
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Allow => "allow",
            Self::SoftDeny => "soft_deny",
            Self::HardDeny => "hard_deny",
            Self::Environment => "environment",
        })
    }
}

impl Rules {
    fn list(&self, slot: Slot) -> Option<&[String]> {
        match slot {
            Slot::Allow => self.allow.as_deref(),
            Slot::SoftDeny => self.soft_deny.as_deref(),
            Slot::HardDeny => self.hard_deny.as_deref(),
            Slot::Environment => self.environment.as_deref(),
        }
    }

    fn entries(&self, slot: Slot) -> impl Iterator<Item = &str> {
        self.list(slot).into_iter().flatten().map(|entry| entry.trim()).filter(|entry| !entry.is_empty())
    }

    fn drops_defaults(&self, slot: Slot) -> bool {
        self.list(slot).is_some() && !self.entries(slot).any(|entry| entry == DEFAULTS)
    }

    /// This party's list in place of the defaults, which go where it first names them.
    fn over_defaults(&self, slot: Slot) -> Vec<&str> {
        let mut rules: Vec<_> = self.own(slot).collect();
        if !self.drops_defaults(slot) {
            let at = self.entries(slot).position(|entry| entry == DEFAULTS).unwrap_or_default();
            rules.splice(at..at, slot.defaults().map(|rule| -> &str { rule }));
        }
        rules
    }

    fn own(&self, slot: Slot) -> impl Iterator<Item = &str> {
        self.entries(slot).filter(|entry| *entry != DEFAULTS)
    }
}

impl Policy {
    /// The template in force.
    pub(crate) fn effective_template(&self) -> Template {
        if self.force_external { Template::External } else { self.template }
    }

    /// The rules in force in one slot, in order.
    pub fn effective(&self, slot: Slot) -> Vec<&str> {
        let mut rules = self.base().over_defaults(slot);
        rules.extend(self.appended(slot));
        rules
    }

    /// Likely mistakes, for whoever loads the policy to show.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for slot in Slot::ALL {
            if matches!(slot, Slot::SoftDeny | Slot::HardDeny) && self.base().drops_defaults(slot) {
                warnings.push(Warning::DefaultsDropped(slot));
            }
            let is_near_miss = |entry: &&str| {
                matches!(&*entry.trim_matches(['$', '{', '}']).to_ascii_lowercase(), "default" | "defaults")
            };
            let near_misses = self.base().own(slot).chain(self.appended(slot)).filter(is_near_miss);
            warnings.extend(near_misses.map(|entry| Warning::Misspelt(slot, entry.to_owned())));
        }
        warnings
    }

    /// The user's rules, where they only add to the baseline.
    fn appended(&self, slot: Slot) -> impl Iterator<Item = &str> {
        self.rules.own(slot).filter(|_| self.effective_template() == Template::Internal)
    }

    /// The lists that may replace the defaults.
    fn base(&self) -> &Rules {
        match self.effective_template() {
            Template::External => &self.rules,
            Template::Internal => &self.baseline,
        }
    }
}
