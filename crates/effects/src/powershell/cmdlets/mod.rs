//! What cmdlets do. The [`table`] describes them; what it cannot say, a handler does.

mod code;
mod files;
mod locations;
mod pipeline;
mod table;
mod web;

use automode_core::{EffectKind, Reading, Transfer};

use super::binding::Bound;
use super::is_among;
use super::machine::Machine;
use super::objects::{Object, Objects};

type Handler = fn(&mut Machine<'_, '_>, &Bound) -> Objects;

/// A row of the table.
pub(super) struct Cmdlet {
    names: &'static str,
    pub(super) parameters: &'static str,
    action: Action,
}

impl Cmdlet {
    /// Whether it accepts any argument.
    pub(super) fn is_open(&self) -> bool {
        self.parameters.ends_with("...")
    }
}

enum Action {
    /// Prints plain data that it works out from its input.
    Formats,
    /// Prints objects that may hold those of its input.
    Wraps,
    /// Prints nothing to the pipeline.
    Shows,
    /// Reads the state of this machine.
    Queries,
    /// Has this effect on what the phrase, and then its first argument, names.
    Does(EffectKind, &'static str),
    /// A function that is given script blocks as they are.
    Runs(Handler),
    /// A function. A script block among its arguments is worked out for each object of the input.
    Acts(Handler),
}

/// The row of a cmdlet or an alias, and the cmdlet's own name.
pub(super) fn find(name: &str) -> Option<(&'static Cmdlet, &str)> {
    table::CMDLETS.iter().find_map(|cmdlet| {
        let mut names = cmdlet.names.split_ascii_whitespace();
        let spellings = names.find(|spellings| spellings.split('|').any(|known| known.eq_ignore_ascii_case(name)))?;
        Some((cmdlet, spellings.split('|').next()?))
    })
}

impl Machine<'_, '_> {
    pub(super) fn cmdlet(&mut self, cmdlet: &Cmdlet, call: &Bound) -> Objects {
        for (what, span) in &call.misfits {
            self.cx.unknown(format!("{what} of `{}`", call.name), *span);
        }
        if call.has("ComputerName CimSession Session HostName") {
            self.cx.report(EffectKind::Network(Transfer::Send), "another computer", call.span);
        }
        let output = match &cmdlet.action {
            Action::Does(..) | Action::Acts(_) if call.is_on("WhatIf") => Objects::NONE,
            Action::Runs(handler) => handler(self, call),
            Action::Acts(handler) => self.act(*handler, call),
            Action::Formats => {
                self.work_out(call).map(|item| if item.is_live() { Objects::data() } else { item.clone().into() })
            }
            Action::Wraps => self.work_out(call),
            Action::Shows => {
                self.work_out(call);
                Objects::NONE
            }
            Action::Queries => {
                self.cx.report(EffectKind::Read(Reading::Content), "the state of this machine", call.span);
                Object::Live.into()
            }
            Action::Does(kind, what) => {
                let subject =
                    call.values.iter().filter(|(name, ..)| name.is_empty()).find_map(|(_, value, _)| value.known());
                self.cx.report(
                    kind.clone(),
                    subject.map_or_else(|| (*what).to_owned(), |subject| format!("{what} ({subject})")),
                    call.span,
                );
                Object::Live.into()
            }
        };
        for (_, variable, span) in call.values.iter().filter(|(name, ..)| is_among("*Variable", name)) {
            match variable.known() {
                Some(name) => self.assign(
                    &name.trim_start_matches('+').to_lowercase(),
                    Objects::made_from([&output, &call.result()]).widened(),
                    *span,
                ),
                None => self.cx.unknown("a variable whose name is not known", *span),
            }
        }
        output
    }

    /// Analyses the calculated properties among a call's arguments, and returns what it makes of them and its input.
    fn work_out(&mut self, call: &Bound) -> Objects {
        let input = call.objects();
        let computed: Vec<_> =
            call.values.iter().map(|(_, value, span)| self.run_blocks_in(value, &input, *span)).collect();
        Objects::made_from(computed.iter().chain([&call.result()]))
    }

    fn act(&mut self, handler: Handler, call: &Bound) -> Objects {
        let is_block = |value: &Objects| matches!(value.only(), Some(Object::Block(_)));
        let Some(input) = call.input.as_ref().filter(|_| call.values.iter().any(|(_, value, _)| is_block(value)))
        else {
            return handler(self, call);
        };
        self.each(input, call.span, |machine, item| {
            let mut call = Bound { input: Some(item.clone()), ..call.clone() };
            for (_, value, span) in &mut call.values {
                if let Some(Object::Block(closure)) = value.only() {
                    *value = machine.apply(closure, item.clone(), *span).collected();
                }
            }
            handler(machine, &call)
        })
    }
}
