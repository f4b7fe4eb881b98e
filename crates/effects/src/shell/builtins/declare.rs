//! `export`, `local`, `declare` and `unset`.

use automode_core::{EffectKind, Span, secrets};

use super::take_letters;
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::{head, tail};
use crate::shell::scope::{Content, Slot};
use crate::shell::state::Outcome;
use crate::shell::syntax::{Assignment, is_name};
use crate::shell::{arithmetic, functions, variables};

/// `words` are the builtin's name and its arguments, less those that the parser took for `assignments`.
pub(in crate::shell) fn declare(
    cx: &mut Context<'_>,
    words: &[Word],
    assignments: &[(&Assignment, Content)],
    span: Span,
) -> Outcome {
    let Some((first, mut args)) = words.split_first() else { return Outcome::either(cx) };
    let (builtin, letters) = (first.known().unwrap_or_default(), take_letters(&mut args));
    if letters.contains(['f', 'F']) {
        for name in args.iter().filter_map(Word::known).filter(|_| builtin == "export" || letters.contains('x')) {
            let slot = cx.scope.slot(&functions::slot(name)).map(|slot| Slot { is_exported: true, ..slot.clone() });
            cx.scope.put(&functions::slot(name), slot);
        }
        return Outcome::printing(cx, Stream::Opaque);
    }
    let prints = assignments.is_empty() && (args.is_empty() || letters.contains('p')) && builtin != "local";
    if prints {
        if args.is_empty() || args.iter().any(|word| word.known().is_none_or(secrets::is_secret_name)) {
            report_listing(cx, span);
        }
        return Outcome::printing(cx, Stream::Opaque);
    }
    if letters.contains(|letter| !"aAgirx".contains(letter)) {
        cx.unknown(format!("the option `-{letters}` of `{builtin}`"), span);
    }
    let mut declared: Vec<_> = assignments
        .iter()
        .map(|(assignment, content)| (assignment.name.as_str(), Some(content.clone()), assignment.span))
        .collect();
    for word in args {
        match head(word).split_once('=') {
            // Bash expands a quoted array once more.
            Some((name, value)) if is_name(name) && !value.starts_with('(') => {
                declared.push((name, Some(Content::Scalar(tail(word, name.len() + 1).value)), word.span))
            }
            None if word.known().is_some_and(is_name) => declared.push((head(word), None, word.span)),
            _ => cx.unknown(format!("the argument `{}` of `{builtin}`", word.shown()), word.span),
        }
    }
    for (name, content, span) in declared {
        if letters.contains(['a', 'A'])
            && matches!(&content, Some(Content::Scalar(Value::Known(text))) if text.starts_with('('))
        {
            cx.unknown("an array in quotes", span);
        }
        if !matches!(builtin, "export" | "readonly") && !letters.contains('g') {
            functions::make_local(cx, name);
        }
        if letters.contains('i') {
            mark(cx, &variables::integer_mark(name), builtin);
        }
        let exports = builtin == "export" || letters.contains('x');
        match content {
            Some(content) if exports && !letters.contains('i') => variables::export(cx, name, content, span),
            Some(content) => variables::assign(cx, name, content, span),
            None if exports => export_as_it_is(cx, name, span),
            None => {}
        }
        if builtin == "readonly" || letters.contains('r') {
            mark(cx, &variables::constant_mark(name), builtin);
        }
    }
    Outcome::succeeded(cx)
}

fn mark(cx: &mut Context<'_>, slot: &str, builtin: &str) {
    if builtin != "readonly" {
        functions::make_local(cx, slot);
    }
    cx.scope.assign(slot, Content::Inherited);
}

fn export_as_it_is(cx: &mut Context<'_>, name: &str, span: Span) {
    let contents = cx.scope.contents(name, cx.workspace);
    if !cx.scope.is_exported(name) {
        contents.iter().for_each(|content| variables::export(cx, name, content.clone(), span));
        cx.scope.assign_any(name, contents);
    }
}

/// Reports that all variables are printed.
pub(super) fn report_listing(cx: &mut Context<'_>, span: Span) {
    cx.report(EffectKind::Secret, "the environment", span);
}

/// Sets the variable that an argument names.
pub(super) fn set_named(cx: &mut Context<'_>, name: &Word, content: Content) {
    match name.known().filter(|name| is_name(name)) {
        Some(known) => variables::assign(cx, known, content, name.span),
        None => cx.unknown(format!("the variable `{}`", name.shown()), name.span),
    }
}

pub(super) fn unset(cx: &mut Context<'_>, mut args: &[Word]) -> Outcome {
    let letters = take_letters(&mut args);
    for word in args {
        let Some(name) = word.known() else {
            cx.unknown(format!("the variable `{}`", word.shown()), word.span);
            continue;
        };
        let function = functions::slot(name);
        if letters.contains('f') {
            cx.scope.put(&function, None);
        } else if let Some((array, subscript)) = name.split_once('[') {
            arithmetic::check_value(cx, &Value::Known(subscript.to_owned()), word.span);
            cx.scope.assign(array, Content::Scalar(Value::ANY_WORDS));
        } else if is_name(name) {
            // Where there is no such variable, the function of that name goes.
            if cx.scope.slot(&function).is_some() {
                cx.scope
                    .assign_any(&function, [cx.scope.contents(&function, cx.workspace), vec![Content::Unset]].concat());
            }
            variables::assign(cx, name, Content::Unset, word.span);
        }
    }
    Outcome::succeeded(cx)
}
