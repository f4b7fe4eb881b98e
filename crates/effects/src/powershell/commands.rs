//! Pipelines, redirections, and what a command's name leads to.

use automode_core::{Span, Writing};

use super::binding::{Argument, Bound};
use super::machine::Machine;
use super::objects::{Object, Objects, Shape};
use super::paths::{self};
use super::syntax::{self, Call, Form, Stage};
use super::{cmdlets, is_among, native};
use crate::command::{Value, Word};

/// Aliases that name a program instead on Linux and macOS, or from PowerShell 7 on.
const ALSO_PROGRAMS: &str = "ls dir rm rmdir cp mv cat mkdir tee kill ps sleep sort diff curl wget sc clear man";

/// A command once its arguments are evaluated.
#[derive(Clone, Copy)]
pub(super) struct Invocation<'a> {
    pub(super) call: Call,
    pub(super) arguments: &'a [Argument],
    pub(super) input: Option<&'a Objects>,
    pub(super) span: Span,
}

impl Machine<'_, '_> {
    pub(super) fn pipeline(&mut self, stages: &[Stage]) -> Objects {
        stages.iter().fold(None, |input, stage| Some(self.stage(stage, input.as_ref()))).unwrap_or(Objects::NONE)
    }

    fn stage(&mut self, stage: &Stage, input: Option<&Objects>) -> Objects {
        let (head, targets) = (self.evaluate(&stage.head), &stage.redirections);
        let targets: Vec<_> =
            targets.iter().map(|redirection| (redirection, self.evaluate(&redirection.target))).collect();
        let before = self.session.state.directories.clone();
        let mut output = match stage.call {
            Some(call) => {
                let arguments: Vec<_> = stage.arguments.iter().flat_map(|argument| self.argument(argument)).collect();
                let invocation = Invocation { call, arguments: &arguments, input, span: stage.span };
                let heads = if head.items.is_empty() { vec![Object::DATA] } else { head.items };
                self.one_of(heads, |machine, head| machine.command(&head, invocation))
            }
            None => head,
        };
        if targets.is_empty() {
            return output;
        }
        // The files are opened before the command runs, which may change the directory.
        let after = self.session.state.directories.clone();
        self.move_to(before);
        for (redirection, target) in targets {
            let printed =
                if redirection.takes_output { std::mem::replace(&mut output, Objects::NONE) } else { Objects::data() };
            let writing = if redirection.appends { Writing::Append } else { Writing::Replace };
            self.in_each_directory(|machine| {
                machine.save(&target, false, writing, &machine.data(&printed), redirection.target.span);
                Objects::NONE
            });
        }
        self.move_to(after);
        output
    }

    fn argument(&mut self, argument: &syntax::Argument) -> Vec<Argument> {
        vec![match argument {
            syntax::Argument::Parameter(name, value, span) => Argument::Named {
                name: name.clone(),
                value: value.as_ref().map(|value| self.evaluate(value)),
                span: *span,
            },
            syntax::Argument::Value(value) => Argument::Positional {
                value: self.evaluate(value),
                is_bare: matches!(value.form, Form::Bare(_)),
                span: value.span,
            },
            syntax::Argument::Verbatim(text, span) => Argument::Verbatim(text.clone(), *span),
            syntax::Argument::Splat(variable) => return splat(&self.evaluate(variable), variable.span),
        }]
    }

    fn command(&mut self, head: &Object, invocation: Invocation<'_>) -> Objects {
        let Invocation { call, arguments, input, span } = invocation;
        match (head, head.to_text()) {
            (Object::Null, _) => Objects::NONE,
            (Object::Block(closure), _) => self.call(closure, call, arguments, input.unwrap_or(&Objects::NONE), span),
            (_, Value::Known(name)) => {
                let lower = name.to_lowercase();
                let defined =
                    ["alias", "function"].into_iter().find_map(|kind| self.assigned(&format!("{kind}:{lower}")));
                let Some(defined) = defined.cloned() else { return self.installed(&name, invocation) };
                // An alias of PowerShell's own wins over a function.
                let is_hidden =
                    cmdlets::find(&name).is_some_and(|(_, canonical)| !canonical.eq_ignore_ascii_case(&name));
                let meanings = defined.items.into_iter().chain(is_hidden.then_some(Object::Null)).collect();
                self.one_of(meanings, |machine, meaning| match meaning {
                    Object::Block(_) => {
                        machine.listed(&name, invocation, |machine| machine.command(&meaning, invocation))
                    }
                    Object::Text(Value::Known(other)) => machine.installed(&other, invocation),
                    _ if defined.shape == Shape::Some => machine.unknown(format!("the command `{name}`"), span),
                    _ => machine.installed(&name, invocation),
                })
            }
            (_, text) => {
                let name = Word { value: text, span }.shown();
                self.listed(&name, invocation, |machine| machine.unknown_code(format!("the command `{name}`"), span))
            }
        }
    }

    /// Analyses a cmdlet, a script or a program.
    pub(super) fn installed(&mut self, name: &str, invocation: Invocation<'_>) -> Objects {
        let Invocation { arguments, input, span, .. } = invocation;
        let (module, short) = paths::split(name);
        let found = cmdlets::find(if is_among("Microsoft.PowerShell.*", module) { short } else { name });
        let bound = found.map(|(cmdlet, canonical)| (cmdlet, Bound::new(cmdlet, canonical, arguments, input, span)));
        self.in_each_directory(|machine| match &bound {
            Some((cmdlet, bound)) if !means_program(name, bound, invocation) => {
                let run = |machine: &mut Machine<'_, '_>| {
                    machine.listed(&bound.name, invocation, |machine| machine.cmdlet(cmdlet, bound))
                };
                if bound.name.eq_ignore_ascii_case(name) { run(machine) } else { machine.listed(name, invocation, run) }
            }
            _ => machine.program(name, invocation),
        })
    }

    /// Lists a command for rules to match, with the effects that `analyse` finds in it.
    pub(super) fn listed<T>(
        &mut self,
        name: &str,
        invocation: Invocation<'_>,
        analyse: impl FnOnce(&mut Machine<'_, '_>) -> T,
    ) -> T {
        let mut words = vec![Word::literal(name, invocation.span)];
        words.extend(invocation.arguments.iter().flat_map(native::words));
        let session = &mut *self.session;
        self.cx.invoke(&words, invocation.span, |cx| analyse(&mut Machine { cx, session }))
    }
}

fn splat(value: &Objects, span: Span) -> Vec<Argument> {
    match value.only() {
        Some(Object::Table(entries)) => entries
            .iter()
            .map(|(name, value)| Argument::Named { name: name.clone(), value: Some(value.clone()), span })
            .collect(),
        _ if value.is_exact() && value.items.iter().all(Object::is_single) => value
            .items
            .iter()
            .map(|item| Argument::Positional { value: item.clone().into(), is_bare: true, span })
            .collect(),
        _ => vec![Argument::Unknown(span)],
    }
}

/// Whether the arguments show that a name is meant as the program rather than as the alias.
fn means_program(name: &str, bound: &Bound, invocation: Invocation<'_>) -> bool {
    let is_long = |argument: &Argument| matches!(argument, Argument::Named { name, .. } if name.len() > 2);
    let is_bare = |argument: &Argument| matches!(argument, Argument::Positional { is_bare: true, .. });
    let has_long_parameter = invocation.arguments.iter().any(is_long);
    is_among(ALSO_PROGRAMS, name)
        && (!bound.misfits.is_empty()
            || match name.to_ascii_lowercase().as_str() {
                "mv" => invocation.input.is_none() && !has_long_parameter,
                "curl" | "wget" => !has_long_parameter,
                "sort" => {
                    invocation.input.is_none()
                        || invocation.arguments.iter().any(|argument| argument.value().known().as_deref() == Some("-o"))
                }
                "diff" => invocation.arguments.iter().any(is_bare) && !has_long_parameter,
                "sc" => bound
                    .text("Path")
                    .is_some_and(|verb| is_among("create config delete start stop query* qc failure sdset", &verb)),
                _ => false,
            })
}
