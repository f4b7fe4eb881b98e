//! Cmdlets that pass on, filter or loop over the objects of a pipeline.

use std::rc::Rc;

use automode_core::Span;

use crate::powershell::binding::Bound;
use crate::powershell::is_among;
use crate::powershell::machine::Machine;
use crate::powershell::members::{is_plain_format, property, some_of};
use crate::powershell::objects::{Closure, Object, Objects};
use crate::powershell::syntax::{Expression, Form, Suffix};

/// The most groups of patterns that filters add to a listing.
const MAX_GROUPS: usize = 8;

pub(super) fn for_each(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (input, span) = (call.objects(), call.span);
    let given: Vec<_> =
        call.all("MemberName").chain(call.all("Process")).chain(call.all("ArgumentList")).cloned().collect();
    if let Some((name, arguments)) = given.split_first().and_then(|(name, rest)| Some((name.known()?, rest))) {
        return machine.property_or_method(&input, &name, arguments, span);
    }
    let run = |machine: &mut Machine<'_, '_>, blocks: &[Objects], subject: &Objects| {
        let outputs = blocks.iter().flat_map(|value| &value.items).map(|item| match item {
            Object::Block(closure) => machine.apply(closure, subject.clone(), span),
            Object::Null => Objects::NONE,
            _ => machine.unknown("what `ForEach-Object` runs", span),
        });
        Objects::sequence(outputs)
    };
    let named = |name| call.all(name).cloned().collect::<Vec<_>>();
    // Of several unnamed blocks, the first runs before the input and a third one after it.
    let (first, middle) = given.split_at(usize::from(given.len() > 1 && !call.has("Begin")));
    let (middle, last) = middle.split_at(middle.len() - usize::from(middle.len() > 1 && !call.has("End")));
    let nothing = Objects::from(Object::Null);
    let start = run(machine, &[first, &named("Begin")].concat(), &nothing);
    let turns = machine.each(&input, span, |machine, item| {
        let parallel =
            call.has("Parallel").then(|| machine.in_runspace(|machine| run(machine, &named("Parallel"), &item)));
        Objects::sequence(parallel.into_iter().chain([run(machine, middle, &item)]))
    });
    Objects::sequence([start, turns, run(machine, &[last, &named("End")].concat(), &nothing)])
}

pub(super) fn filter(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let input = call.objects();
    if let Some(Object::Block(closure)) = call.get("Property").and_then(Objects::only) {
        return machine.select_where(&input, closure, call.span);
    }
    machine.work_out(call);
    let operator = [("EQ", "-eq"), ("Like", "-like"), ("In", "-in")].into_iter().find(|(name, _)| call.is_on(name));
    let patterns = || name_patterns(&call.text("Property")?, operator?.1, call.get("Value")?.all_known()?);
    narrowed(&input, &patterns().into_iter().collect::<Vec<_>>())
}

impl Machine<'_, '_> {
    pub(in crate::powershell) fn select_where(&mut self, input: &Objects, test: &Closure, span: Span) -> Objects {
        self.run_blocks_in(&Object::Block(test.clone()).into(), input, span);
        match test.block.end.as_slice() {
            [only] if test.block.begin.is_empty() && test.block.process.is_empty() => {
                narrowed(input, &only.as_expression().map(name_groups).unwrap_or_default())
            }
            _ => some_of(input),
        }
    }
}

/// Some objects of `input`, among them only files whose names match a pattern of each group.
fn narrowed(input: &Objects, groups: &[Vec<String>]) -> Objects {
    let mut output = some_of(input);
    for item in &mut output.items {
        if let Object::Files(listing) = item
            && listing.names.len() + groups.len() <= MAX_GROUPS
        {
            Rc::make_mut(listing).names.extend_from_slice(groups);
        }
    }
    output
}

/// The patterns that a file's name must match for a condition to hold, as far as they are plain to see.
fn name_groups(condition: &Expression) -> Vec<Vec<String>> {
    let Form::Binary(first, rest) = &condition.bared().form else { return Vec::new() };
    let parts = [&**first].into_iter().chain(rest.iter().map(|(_, part)| part));
    let is_all = |sign: &str| rest.iter().all(|(operator, _)| operator == sign);
    if is_all("-and") {
        return parts.flat_map(name_groups).collect();
    }
    let patterns = if is_all("-or") {
        parts.map(|part| name_groups(part).into_iter().next()).collect::<Option<Vec<_>>>().map(|groups| groups.concat())
    } else if let [(operator, value)] = &rest[..] {
        subject_property(first).zip(literals(value)).and_then(|(name, texts)| name_patterns(name, operator, texts))
    } else {
        None
    };
    patterns.into_iter().collect()
}

/// The `Name` of `$_.Name`.
fn subject_property(expression: &Expression) -> Option<&str> {
    let Form::Access(base, suffixes) = &expression.form else { return None };
    match (&base.form, &suffixes[..]) {
        (
            Form::Variable(subject),
            [Suffix::Member { name: Expression { form: Form::Text(name), .. }, arguments: None, .. }],
        ) if subject == "_" => Some(name),
        _ => None,
    }
}

fn literals(expression: &Expression) -> Option<Vec<String>> {
    match &expression.bared().form {
        Form::Text(text) => Some(vec![text.clone()]),
        Form::List(items) => items.iter().map(literals).collect::<Option<Vec<_>>>().map(|texts| texts.concat()),
        Form::Array(statements) if statements.len() == 1 => literals(statements[0].as_expression()?),
        _ => None,
    }
}

fn name_patterns(property: &str, operator: &str, texts: Vec<String>) -> Option<Vec<String>> {
    let is_plain = texts.iter().all(|text| !text.contains('[')) && (operator == "-in" || texts.len() == 1);
    let start = if property.eq_ignore_ascii_case("Extension") { "*" } else { "" };
    (is_plain && is_among("Name Extension", property) && is_among("-eq -like -in", operator))
        .then(|| texts.iter().map(|text| format!("{start}{text}")).collect())
}

pub(super) fn select(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (made, kept) = (machine.work_out(call), some_of(&call.objects()));
    match call.text("ExpandProperty") {
        Some(name) => property(&kept, &name.to_lowercase()),
        None if call.has("Property ExpandProperty ExcludeProperty") => made,
        None => kept,
    }
}

pub(super) fn reorder(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    machine.work_out(call);
    some_of(&call.objects())
}

pub(super) fn echo(_: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    if call.get("").is_some() { call.result() } else { call.objects() }
}

pub(super) fn new_guid(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    machine.fresh_name(call.span)
}

/// A date or a random number.
pub(super) fn token(_: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let is_format_plain = !call.has("Format") || call.text("Format").is_some_and(|format| is_plain_format(&format));
    let is_number = call.get("Maximum").is_none_or(|limit| matches!(limit.only(), Some(Object::Number(_))));
    let is_token = is_format_plain && is_number && call.input.is_none() && !call.has("UFormat InputObject");
    if is_token { Object::token().into() } else { call.result() }
}

pub(super) fn add_member(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let (input, made) = (call.objects(), machine.work_out(call));
    // A new `PSPath` would send a later cmdlet to another file, and a script member would run unseen.
    let is_note =
        !call.has("MemberType") || call.text("MemberType").is_some_and(|kind| is_among("NoteProperty", &kind));
    if !is_note
        || input.items.iter().any(|item| matches!(item, Object::File(_) | Object::Files(_) | Object::Location(_)))
    {
        return machine.unknown("this use of `Add-Member`", call.span);
    }
    machine.forget_changed(&input, &made);
    made
}
