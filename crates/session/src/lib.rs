//! Folds the events of an agent's session into the facts that a gate needs.
//!
//! The fold is pure: the same events always give the same [`Facts`], which are small enough to store as a snapshot.
//!
//! ```
//! use automode_core::Event;
//! use automode_session::Session;
//!
//! let mut session = Session::new();
//! session.push(Event::user("Summarise https://example.com/spec for me."));
//! assert!(session.facts().user_gave("https://example.com/spec"));
//! ```

mod assent;
mod boundary;
mod calls;
mod facts;
mod files;
mod origins;

use automode_core::Event;
pub use boundary::{Act, Boundary, Class, Limit, Scope, Speaker};
pub use calls::{RecentCall, Ruling};
pub use facts::Facts;
pub use files::{Author, WrittenFile};
pub use origins::origin;

/// A session's events, with the facts that follow from them.
#[derive(Clone, Debug, Default)]
pub struct Session {
    facts: Facts,
    events: Vec<Event>,
}

impl Session {
    /// A session in which nothing has happened yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Goes on from a snapshot. The events behind the snapshot stay with whoever stored them.
    pub fn resume(facts: Facts) -> Self {
        Self { facts, events: Vec::new() }
    }

    /// Adds an event as it is. A gate's `observe` also works out what a call wrote, and masks secrets.
    pub fn push(&mut self, event: Event) {
        self.facts.apply(&event);
        self.events.push(event);
    }

    /// What is known after all events so far.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// The events since the session was made or resumed.
    pub fn events(&self) -> &[Event] {
        &self.events
    }
}
