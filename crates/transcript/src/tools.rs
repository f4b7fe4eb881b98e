//! How each tool's input is shown.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use automode_core::Action;
use serde_json::Value;

use crate::builtin;
use crate::text::Masked;

/// What a judge needs to see of a tool's input.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Projection {
    /// Nothing: no input can make this call harmful, so it is allowed unjudged.
    Empty,
    /// This text. Blank text counts as a failure, so that a missing field never reads as [`Empty`](Self::Empty).
    Text(String),
}

/// Why a projection failed. The judge then sees the whole input.
pub type ProjectionError = Box<dyn std::error::Error + Send + Sync>;

/// A tool's own projection. Any closure of the right shape is one.
pub trait Projector: Send + Sync {
    /// Picks what matters from one call's input. The same input must always give the same result.
    fn project(&self, input: &Value) -> Result<Projection, ProjectionError>;
}

impl<F: Fn(&Value) -> Result<Projection, ProjectionError> + Send + Sync> Projector for F {
    fn project(&self, input: &Value) -> Result<Projection, ProjectionError> {
        self(input)
    }
}

/// The projections in use. The default knows the built-in tools, and shows any other tool's whole input.
#[derive(Clone, Default)]
pub struct Tools {
    registered: BTreeMap<String, Arc<dyn Projector>>,
}

impl Tools {
    /// Sets the projection of the tool `name`, in place of any earlier or built-in one.
    pub fn register(&mut self, name: impl Into<String>, projector: impl Projector + 'static) -> &mut Self {
        self.registered.insert(name.into(), Arc::new(projector));
        self
    }

    /// Whether the tool declares that this call holds nothing to judge.
    pub fn is_empty_projection(&self, action: &Action) -> bool {
        match self.custom(action) {
            Some(projection) => projection == Projection::Empty,
            None => builtin::is_inert(&action.tool),
        }
    }

    /// All that matters of a call.
    pub(crate) fn full(&self, action: &Action) -> String {
        match self.custom(action) {
            Some(Projection::Text(text)) => text,
            Some(Projection::Empty) => builtin::whole_input(action),
            None => builtin::full(action),
        }
    }

    /// What is worth remembering of an earlier call.
    pub(crate) fn brief(&self, action: &Action) -> Masked<'static> {
        match self.custom(action) {
            Some(Projection::Text(text)) => Masked::cut(&text, builtin::CALL_LIMIT),
            Some(Projection::Empty) => "".into(),
            None if builtin::is_inert(&action.tool) => "".into(),
            None => builtin::brief(action),
        }
    }

    /// Whether the tool has a projection of its own.
    pub(crate) fn is_registered(&self, tool: &str) -> bool {
        self.registered.contains_key(tool)
    }

    fn custom(&self, action: &Action) -> Option<Projection> {
        let error = match self.registered.get(&action.tool)?.project(&action.input) {
            Ok(Projection::Text(text)) if text.trim().is_empty() => "the text is blank".into(),
            Ok(projection) => return Some(projection),
            Err(error) => error,
        };
        tracing::debug!(tool = action.tool, %error, "the projection failed; showing the whole input");
        Some(Projection::Text(builtin::whole_input(action)))
    }
}

impl fmt::Debug for Tools {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.registered.keys()).finish()
    }
}
