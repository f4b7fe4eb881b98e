//! Arithmetic. Its results are not worked out, but it assigns variables and can run commands: Bash evaluates the value
//! of each variable that it meets, and a subscript in that value may hold a substitution.

use automode_core::Span;

use super::scope::Content;
use super::syntax::{Part, Text, name_length};
use super::{expand, variables};
use crate::command::Value;
use crate::context::Context;

/// How many variables may lead to one another.
const MAX_INDIRECTION: usize = 2;

/// The value of an expression, which is known only for a plain number.
pub(super) fn evaluate(cx: &mut Context<'_>, expression: &Text) -> Value {
    let mut text = String::new();
    for part in &expression.parts {
        let is_trusted = matches!(part, Part::Parameter { parameter, .. }
            if !parameter.operands.iter().any(Text::has_substitution) && is_number(cx, &parameter.name, 0));
        match expand::value(cx, &Text { parts: vec![part.clone()], span: expression.span }) {
            Value::Known(known) | Value::Shaped(known) => text.push_str(&known),
            _ if is_trusted => text.push('\0'),
            _ => {
                cx.unknown("arithmetic on a value that is not known", expression.span);
                text.push('\0');
            }
        }
    }
    check(cx, &text, expression.span);
    // The idiom after `getopts` decides which arguments a script goes on with.
    let is_unshifted = matches!(text.trim(), "OPTIND-1" | "OPTIND - 1")
        && cx.scope.content("OPTIND", cx.workspace) == Content::text("1");
    let number = if is_unshifted { "0" } else { text.trim() };
    let is_plain = number.parse::<u32>().is_ok_and(|parsed| parsed.to_string() == number);
    if is_plain { Value::Known(number.to_owned()) } else { Value::token() }
}

/// Analyses an expression that has already been expanded.
pub(super) fn check_value(cx: &mut Context<'_>, value: &Value, span: Span) {
    match value {
        Value::Known(text) | Value::Shaped(text) => check(cx, text, span),
        _ => cx.unknown("arithmetic on a value that is not known", span),
    }
}

fn check(cx: &mut Context<'_>, expression: &str, span: Span) {
    if has_substitution(expression) {
        cx.unknown("a substitution hidden in arithmetic", span);
    }
    for (before, name, after) in names(expression) {
        if cx.is_exhausted(span) {
            return;
        }
        let (before, after) = (before.trim_end(), after.trim_start());
        let after = if after.starts_with('[') {
            after.split_once(']').map_or(after, |(_, rest)| rest.trim_start())
        } else {
            after
        };
        let is_overwritten = after.starts_with('=') && !after.starts_with("==");
        if !is_overwritten && !is_number(cx, name, 0) {
            cx.unknown(format!("arithmetic on `{name}`, which may not be a number"), span);
        }
        let is_stepped = ["++", "--"].iter().any(|step| before.ends_with(step) || after.starts_with(step));
        let is_updated =
            ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="].iter().any(|sign| after.starts_with(sign));
        if is_overwritten || is_stepped || is_updated {
            variables::assign(cx, name, Content::Scalar(Value::token()), span);
        }
    }
}

fn has_substitution(expression: &str) -> bool {
    expression.contains(['$', '`'])
}

/// Whether evaluating a variable can do nothing but give a number. The agent's environment is trusted.
fn is_number(cx: &Context<'_>, name: &str, depth: usize) -> bool {
    let is_harmless = |value: &Value| match value {
        Value::Known(text) | Value::Shaped(text) => {
            let is_plain =
                !has_substitution(text) && !text.contains(['=', '[']) && !text.contains("++") && !text.contains("--");
            is_plain
                && names(text)
                    .enumerate()
                    .all(|(count, (_, name, _))| count < 8 && depth < MAX_INDIRECTION && is_number(cx, name, depth + 1))
        }
        _ => false,
    };
    let contents = cx.scope.contents(name, cx.workspace);
    super::syntax::is_name(name)
        && contents.iter().all(|content| *content == Content::Inherited || content.values().iter().all(is_harmless))
}

/// Each name in an expression, with the text before and after it.
fn names(expression: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    expression.char_indices().filter_map(|(at, _)| {
        let (before, rest) = expression.split_at(at);
        if before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '#') {
            return None;
        }
        let (name, after) = rest.split_at(name_length(rest));
        (!name.is_empty()).then_some((before, name, after))
    })
}
