//! Assignments.

use automode_core::Span;

use super::field::{Fields, Quoting};
use super::scope::{Content, Slot, Switch};
use super::syntax::{Assignment, Part};
use super::{arithmetic, environment, expand, glob};
use crate::command::{Value, Word};
use crate::context::Context;

/// The longest array that is still added to. Each addition copies it.
const MAX_APPENDED: usize = 256;

/// The slot that marks a variable as an integer, whose assignments are arithmetic.
pub(super) fn integer_mark(name: &str) -> String {
    format!("-i {name}")
}

/// The slot that marks a variable as read-only.
pub(super) fn constant_mark(name: &str) -> String {
    format!("-r {name}")
}

/// What an assignment would put in its variable.
pub(super) fn evaluate(cx: &mut Context<'_>, assignment: &Assignment) -> Content {
    let Assignment { name, index, appends, values: texts, is_array, .. } = assignment;
    let mut values = Vec::new();
    let mut is_keyed = index.is_some();
    for text in texts {
        if !is_array {
            values.push(expand::assigned(cx, text));
        } else if matches!(text.parts.first(), Some(Part::Plain(plain)) if plain.starts_with('[')) {
            if expand::value(cx, text).known().is_none_or(|keyed| keyed.contains(['$', '`'])) {
                cx.unknown("an array key that is not known", text.span);
            }
            is_keyed = true;
        } else {
            values.extend(expand::words(cx, text).into_iter().map(|word| word.value));
        }
    }
    if let Some(index) = index {
        arithmetic::evaluate(cx, index);
    }
    let old = cx.scope.content(name, cx.workspace);
    let is_old_array = matches!(&old, Content::Array(values) if values.len() > 1);
    let is_too_long = values.len() > glob::MAX_WORDS || (*appends && old.values().len() > MAX_APPENDED);
    match (is_array, appends) {
        _ if is_keyed || is_too_long || (is_old_array && !is_array) => Content::Scalar(Value::ANY_WORDS),
        (true, true) => Content::Array([old.values(), values].concat()),
        (true, false) => Content::Array(values),
        (false, true) => Content::Scalar(concatenate(&[old.values(), values].concat())),
        (false, false) => Content::Scalar(values.pop().unwrap_or(Value::ANY)),
    }
}

/// Values one after another, as one.
pub(super) fn concatenate(values: &[Value]) -> Value {
    let (mut fields, unknown) = (Fields::whole(), Value::ANY_WORDS);
    for value in values {
        let is_alone = values.len() == 1 || !matches!(value, Value::PathsIn(_));
        fields.push(if is_alone { value } else { &unknown }, Quoting::Quoted);
    }
    fields.into_field().into_value()
}

/// An assignment as an argument, for rules to match.
pub(super) fn word(assignment: &Assignment, content: &Content) -> Word {
    let value = if let Content::Scalar(value) = content { value.clone() } else { Value::ANY };
    Word { value: concatenate(&[Value::Known(format!("{}=", assignment.name)), value]), span: assignment.span }
}

/// Sets a variable of the shell, which programs see if it is already in the environment.
pub(super) fn assign(cx: &mut Context<'_>, name: &str, mut content: Content, span: Span) {
    if cx.scope.slot(&constant_mark(name)).is_some() && cx.scope.content(name, cx.workspace) != content {
        content = Content::Scalar(Value::ANY_WORDS);
    }
    if cx.scope.slot(&integer_mark(name)).is_some() {
        content.values().iter().for_each(|value| arithmetic::check_value(cx, value, span));
        content = Content::Scalar(Value::token());
    }
    let is_seen =
        cx.scope.is_exported(name) || cx.workspace.variable(name).is_some() || cx.scope.may_be_on(Switch::ExportAll);
    if is_seen || environment::steers_unexported(name) {
        return export(cx, name, content, span);
    }
    cx.scope.assign(name, content);
}

/// Sets a variable and puts it in the environment.
pub(super) fn export(cx: &mut Context<'_>, name: &str, content: Content, span: Span) {
    let is_unchanged = cx.workspace.variable(name).is_some_and(|initial| content == Content::text(initial));
    if !is_unchanged && content != Content::Inherited {
        // With no `PATH`, Bash looks for programs in the working directory.
        let values = if name == "PATH" && content == Content::Unset { vec![Value::ANY] } else { content.values() };
        values.iter().for_each(|value| environment::report(cx, name, value, span));
    }
    cx.scope.put(name, Some(Slot { contents: [content].into(), is_exported: true }));
}
