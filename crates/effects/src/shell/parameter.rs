//! Parameter expansion.

use automode_core::{EffectKind, secrets};

use super::field::{Fields, Quoting};
use super::scope::{ARGUMENTS, Content, Switch};
use super::state::{self, State};
use super::syntax::{Operator, Parameter, Part, Text, is_name};
use super::{arithmetic, environment, expand, variables};
use crate::command::Value;
use crate::context::{Context, MAX_TEXT_BYTES};

/// The longest value that pattern operators are worked out for.
const MAX_MATCHED_BYTES: usize = 512;

/// What a parameter stands for before its operator is applied.
struct Subject {
    /// `None` if it is unset.
    values: Option<Vec<Value>>,
    /// For `@` and `*`: whether the values stay separate inside quotes.
    is_separate: Option<bool>,
    /// The variable, if its value is a secret from the environment.
    secret: Option<String>,
}

pub(super) fn expand(cx: &mut Context<'_>, parameter: &Parameter, quoting: Quoting, fields: &mut Fields) {
    if cx.is_exhausted(parameter.span) {
        return fields.push_several();
    }
    let mut subject = look_up(cx, parameter);
    cx.spend(subject.values.iter().flatten().map(Value::size).sum());
    let is_list = subject.is_separate.is_some();
    if let (Operator::Fallback { sign, has_colon }, [operand]) = (parameter.operator, parameter.operands.as_slice()) {
        if let Some(operand) = fall_back(cx, parameter, &mut subject, (sign, has_colon), operand) {
            return push_operand(cx, operand, quoting, fields);
        }
    } else if subject.values.is_none() && !is_list && cx.scope.is_on(Switch::NoUnset) {
        cx.shell.exit(State::of(cx));
    }
    if let Some(name) = subject.secret.filter(|_| !cx.shell.is_comparing && parameter.operator != Operator::Length) {
        cx.report(EffectKind::Secret, format!("the variable `{name}`"), parameter.span);
    }
    let values = subject.values.unwrap_or_else(|| if is_list { Vec::new() } else { vec![Value::Known(String::new())] });
    let values = operate(cx, parameter, values, is_list);
    let is_separate = fields.is_split() && (quoting != Quoting::Quoted || subject.is_separate == Some(true));
    if values.is_empty() && subject.is_separate != Some(true) {
        fields.push_text("", quoting);
    }
    for (index, value) in values.iter().enumerate() {
        match expand::separators(cx).filter(|_| index > 0) {
            _ if index == 0 => {}
            _ if is_separate => fields.end_field(),
            _ if subject.is_separate == Some(true) => fields.push_text(" ", Quoting::Quoted),
            Some(separators) => fields.push_text(&separators[..separators.ceil_char_boundary(1)], Quoting::Quoted),
            None => fields.push(&Value::ANY, quoting),
        }
        fields.push(value, quoting);
        if is_list && is_separate && value.splits() {
            fields.push_several();
        }
    }
}

/// Applies `-`, `=`, `?` or `+`. Gives the operand back if it takes the place of the value.
fn fall_back<'a>(
    cx: &mut Context<'_>,
    parameter: &Parameter,
    subject: &mut Subject,
    (sign, has_colon): (u8, bool),
    operand: &'a Text,
) -> Option<&'a Text> {
    let is_missing = match subject.values.as_deref() {
        None | Some([]) => Some(true),
        Some([Value::Known(text)]) => Some(has_colon && text.is_empty()),
        Some([Value::Opaque { prefix, splits }]) if prefix.is_empty() && (has_colon || *splits) => None,
        Some(_) => Some(false),
    };
    match (sign, is_missing) {
        (b'+', Some(true)) => *subject = Subject { values: None, is_separate: None, secret: None },
        (b'+', Some(false)) | (b'-', Some(true)) => return Some(operand),
        (b'=', Some(true)) => {
            let value = expand::comparing(cx, false, |cx| expand::value(cx, operand));
            variables::assign(cx, &parameter.name, Content::Scalar(value.clone()), parameter.span);
            subject.values = Some(vec![value]);
        }
        (b'?', Some(true)) => {
            expand::value(cx, operand);
            cx.shell.exit(State::of(cx));
        }
        (_, None) => {
            state::catching(cx, |cx| cx.perhaps(|cx| expand::value(cx, operand)), |_, _| None);
            subject.secret.take_if(|_| sign == b'+');
        }
        _ => {}
    }
    None
}

fn push_operand(cx: &mut Context<'_>, operand: &Text, quoting: Quoting, fields: &mut Fields) {
    // `"${1+"$@"}"` gives no argument where `"$@"` gives none.
    if operand.parts.is_empty() {
        fields.push_text("", quoting);
    }
    expand::push_parts(cx, &operand.parts, quoting, false, operand.span, fields);
}

fn look_up(cx: &mut Context<'_>, parameter: &Parameter) -> Subject {
    let one =
        |value: Option<Value>| Subject { values: value.map(|value| vec![value]), is_separate: None, secret: None };
    let selector = match parameter.index.as_ref().map(|index| index.parts.as_slice()) {
        Some([Part::Quoted(selector)]) => selector.as_str(),
        _ if matches!(parameter.name.as_str(), "@" | "*") => &parameter.name,
        _ => "",
    };
    let is_separate = matches!(selector, "@" | "*").then_some(selector == "@");
    let mut name = parameter.name.clone();
    if parameter.is_indirect {
        match cx.scope.content(&name, cx.workspace) {
            _ if is_separate.is_some() => {
                return Subject { values: Some(vec![Value::ANY_WORDS]), is_separate, secret: None };
            }
            Content::Scalar(Value::Known(target)) if is_name(&target) && parameter.index.is_none() => name = target,
            _ => {
                cx.unknown(format!("the variable that `{name}` names"), parameter.span);
                return one(Some(Value::ANY));
            }
        }
    }
    let position = name.parse::<usize>().ok().and_then(|position| position.checked_sub(1));
    let is_argument = position.is_some() || matches!(name.as_str(), "@" | "*" | "#");
    let slot = if is_argument { ARGUMENTS } else { &name };
    let secret = holds_secret(cx, slot).then(|| slot.to_owned());
    let content = cx.scope.content(slot, cx.workspace);
    let values =
        if content == Content::Inherited && is_separate.is_some() { vec![Value::ANY_WORDS] } else { content.values() };
    if name == "#" {
        return one(Some(count(&values)));
    }
    if is_separate.is_some() {
        return Subject { values: Some(values), is_separate, secret };
    }
    let index = match &parameter.index {
        Some(index) => arithmetic::evaluate(cx, index).known().and_then(|index| index.parse().ok()),
        None => position.or(Some(0)),
    };
    let value = match (index, values.as_slice()) {
        (Some(index), _) if values.iter().take(index).all(is_single) => values.get(index).cloned(),
        (_, [only @ (Value::Shaped(_) | Value::PathsIn(_))]) => Some(only.clone()),
        _ => Some(Value::ANY_WORDS),
    };
    Subject { secret, ..one(value) }
}

/// Whether a variable may hold a secret from the agent's environment.
pub(crate) fn holds_secret(cx: &Context<'_>, name: &str) -> bool {
    // A value that the workspace knows is hidden as inherited only if it looks like a secret.
    cx.scope.contents(name, cx.workspace).contains(&Content::Inherited)
        && (secrets::is_secret_name(name)
            || environment::may_hold_password(name)
            || cx.workspace.variable(name).is_some())
}

/// Whether an element of a list stands for exactly one.
pub(super) fn is_single(value: &Value) -> bool {
    matches!(value, Value::Known(_) | Value::Opaque { splits: false, .. })
}

fn count(values: &[Value]) -> Value {
    if values.iter().all(is_single) { Value::Known(values.len().to_string()) } else { Value::token() }
}

fn operate(cx: &mut Context<'_>, parameter: &Parameter, values: Vec<Value>, is_list: bool) -> Vec<Value> {
    let each = |change: &dyn Fn(&str) -> Option<String>| {
        let changed = values.iter().map(|value| {
            value.known().filter(|text| text.len() * values.len().isqrt() <= MAX_MATCHED_BYTES).and_then(change)
        });
        changed.map(|text| text.map_or(Value::ANY_WORDS, Value::Known)).collect()
    };
    match (parameter.operator, parameter.operands.as_slice(), values.as_slice()) {
        (Operator::Bare | Operator::Value | Operator::Fallback { .. }, ..) => values,
        (Operator::Length, ..) if is_list => vec![count(&values)],
        (Operator::Length, _, [Value::Known(text)]) if text.is_ascii() => vec![Value::Known(text.len().to_string())],
        (Operator::Length, ..) => vec![Value::token()],
        // Without its extension, a listed path is still in its directory.
        (Operator::Trim { is_suffix: true, is_longest: false }, [operand], [Value::PathsIn(directory)])
            if operand.plain().is_some_and(|suffix| suffix.strip_prefix('.').is_some_and(is_name)) =>
        {
            cx.shell.listings.forget(directory);
            values
        }
        (Operator::Trim { is_suffix, is_longest }, [operand], _) => {
            let pattern = expand::pattern(cx, operand).filter(|pattern| pattern.is_exact);
            each(&|text| Some(pattern.as_ref()?.trim(text, is_suffix, is_longest).to_owned()))
        }
        (Operator::Replace { is_global }, [operand, rest @ ..], _) => {
            let pattern = expand::pattern(cx, operand).filter(|pattern| pattern.is_exact);
            let new = rest.first().map_or(Value::Known(String::new()), |new| expand::value(cx, new));
            // Newer versions of Bash put the match in place of `&`.
            let new = new.known().filter(|new| !new.contains('&') && new.len() * MAX_MATCHED_BYTES <= MAX_TEXT_BYTES);
            if values.len() > 1 {
                vec![Value::ANY_WORDS]
            } else {
                each(&|text| Some(pattern.as_ref()?.replace(text, new?, is_global)))
            }
        }
        (Operator::Slice, operands, _) => {
            let bounds = operands.iter().map(|operand| arithmetic::evaluate(cx, operand).known()?.parse().ok());
            let bounds: Option<Vec<usize>> = bounds.collect::<Vec<_>>().into_iter().collect();
            let range =
                bounds.and_then(|bounds| Some((*bounds.first()?, bounds.get(1).copied().unwrap_or(usize::MAX))));
            let first = usize::from(parameter.index.is_none());
            match range {
                Some((skip, take)) if !is_list => each(&|text| Some(text.chars().skip(skip).take(take).collect())),
                Some((skip, take)) if skip >= first && values.iter().all(is_single) => {
                    values.into_iter().skip(skip - first).take(take).collect()
                }
                _ => vec![Value::ANY_WORDS],
            }
        }
        (operator, operands, _) => {
            if operator == Operator::Prompt {
                cx.unknown("a value that is expanded as a prompt", parameter.span);
            }
            operands.iter().for_each(|operand| drop(expand::value(cx, operand)));
            vec![Value::ANY_WORDS]
        }
    }
}
