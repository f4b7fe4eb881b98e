//! What the hosts' tool mappings have in common.

use automode_core::{Action, Call, Speech, UserMessage};
use serde_json::{Map, Value};

use crate::Host;

/// A host's tool, its canonical name, and the fields that are named differently: the host's, then the canonical one.
pub(crate) type Mapping = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

/// The canonical name of the host's tool `name`.
pub(crate) fn canonical_name(table: &[Mapping], name: &str) -> Option<&'static str> {
    table.iter().find(|(own, ..)| *own == name).map(|&(_, canonical, _)| canonical)
}

/// Gives a call its canonical tool and field names.
pub(crate) fn translate(host: Host, table: &[Mapping], mut action: Action) -> Action {
    let Some(&(_, canonical, fields)) = table.iter().find(|(own, ..)| *own == action.tool) else {
        // A custom tool must not pass for the built-in tool whose canonical name it happens to have.
        if !matches!(action.call(), Call::Other | Call::Mcp { .. }) {
            action.tool = format!("{host}.{}", action.tool);
        }
        return action;
    };
    action.tool = canonical.into();
    if let Some(input) = action.input.as_object_mut() {
        for (own, canonical) in fields {
            // The host ignores a field under the canonical name, so the gate must not judge by it.
            input.remove(*canonical);
            if let Some(value) = input.remove(*own) {
                input.insert((*canonical).into(), value);
            }
        }
    }
    action
}

/// Moves a call's own working directory from its input, where it is called `field`, to the action.
pub(crate) fn move_directory(action: &mut Action, field: &str) {
    let taken = action.input.as_object_mut().and_then(|input| input.remove(field));
    if let Some(directory) = taken.as_ref().and_then(Value::as_str) {
        enter(action, directory);
    }
}

/// Makes the call run in `directory`, which may be relative to where it ran before.
pub(crate) fn enter(action: &mut Action, directory: &str) {
    action.cwd = Some(action.cwd.take().unwrap_or_default().join(directory).components().collect());
}

/// An input of one field.
pub(crate) fn input(field: &str, value: impl Into<Value>) -> Value {
    Map::from_iter([(field.to_owned(), value.into())]).into()
}

/// The user's reply to a question, unless they gave none.
pub(crate) fn answer(question: &str, choices: &[&str]) -> Option<UserMessage> {
    let text = choices.join(", ");
    (!text.trim().is_empty()).then(|| UserMessage { text, speech: Speech::Answer(question.into()) })
}
