//! Running script blocks, functions and script files.

use std::path::Path;
use std::rc::Rc;

use automode_core::{Span, Target};

use super::binding::Argument;
use super::machine::Machine;
use super::objects::{Closure, Object, Objects, Shape};
use super::paths;
use super::syntax::{self, Block, Call, Fault};
use crate::command::{Stream, Word};
use crate::context::Source;
use crate::disk::Unreadable;
use crate::shell;

/// How often a function may be running before it is taken to call itself without end.
const MAX_RECURSION: usize = 2;

impl Machine<'_, '_> {
    /// Analyses a process's whole text. Spans refer to it.
    pub(super) fn run_text(&mut self, text: &str, arguments: &[Argument], input: &Objects) -> Objects {
        let output = self.interpret(text, Call::Dotted, arguments, input);
        self.run_forgotten_blocks();
        output
    }

    /// A block may have gone where it was not followed, and a function may be called by a later command.
    pub(super) fn run_forgotten_blocks(&mut self) {
        let mut next = 0;
        while let Some((closure, has_run)) =
            self.session.blocks.get(next).cloned().filter(|(closure, _)| !self.cx.is_exhausted(closure.span))
        {
            if !has_run {
                let unknown = [Argument::Unknown(closure.span)];
                self.apart(|machine| {
                    machine.with("_", Object::Live.into(), |machine| {
                        machine.call(&closure, Call::Own, &unknown, &Objects::NONE, closure.span)
                    })
                });
            }
            next += 1;
        }
    }

    fn interpret(&mut self, text: &str, call: Call, arguments: &[Argument], input: &Objects) -> Objects {
        let (block, fault) = syntax::parse(text);
        match fault {
            Some(fault @ Fault::Syntax(at)) => self.cx.bad_syntax(fault.to_string(), text, at),
            Some(fault) => self.cx.past_limit(fault.to_string(), (0..text.len()).into()),
            None => {}
        }
        let source = self.cx.source().cloned();
        let source = source.unwrap_or_else(|| Source::new(Source::COMMAND, text));
        let outer = std::mem::replace(&mut self.session.source, source);
        let output = self.run_block(&block, call, arguments, input, (0..text.len()).into());
        self.session.source = outer;
        output
    }

    /// Analyses a value that is run as code in the current scope.
    pub(super) fn run_code(&mut self, what: &str, code: &Objects, span: Span) -> Objects {
        let text = match code.to_stream() {
            Stream::Download(source) => return self.downloaded_code(source, span),
            stream => shell::input_text(self.cx, &stream),
        };
        let Some(text) = text else { return self.unknown_code(what, span) };
        let run = |machine: &mut Machine<'_, '_>| Some(machine.interpret(&text, Call::Dotted, &[], &Objects::NONE));
        self.in_text(what, None, &text, span, run).unwrap_or_else(Objects::data)
    }

    /// The path and the text of a script. `None` if it cannot be read, which is then reported.
    pub(super) fn load(&mut self, file: &Word) -> Option<(String, String)> {
        let Target::Path(place) = self.cx.target(file, true) else {
            self.cx.unknown(format!("the script `{}`", file.shown()), file.span);
            return None;
        };
        let shown = self.cx.workspace.show(&place.given);
        match (shell::file_stream(self.cx, place.real.clone()), self.cx.read_file(&place.real)) {
            (Stream::Download(source), _) => drop(self.downloaded_code(source, file.span)),
            (_, Ok(text)) => return Some((paths::spelled(&place.given), text)),
            (_, Err(why @ Unreadable::TooLarge)) => {
                self.cx.past_limit(format!("the script `{shown}` {why}"), file.span)
            }
            (_, Err(why)) => self.cx.unknown(format!("the script `{shown}`, which {why}"), file.span),
        }
        None
    }

    pub(super) fn run_script(&mut self, file: &Word, call: Call, arguments: &[Argument], input: &Objects) -> Objects {
        let Some((path, text)) = self.load(file) else { return Object::Live.into() };
        let command =
            Objects::table(["path", "definition", "source"].map(|key| (key.to_owned(), Objects::text(&path))).into());
        let variables = [
            ("psscriptroot", Objects::text(paths::split(&path).0)),
            ("pscommandpath", Objects::text(&path)),
            ("myinvocation", Objects::table(vec![("mycommand".to_owned(), command)])),
        ];
        let outer =
            variables.clone().map(|(name, _)| (name, self.assigned(name).cloned().unwrap_or_else(Objects::unset)));
        variables.into_iter().for_each(|(name, value)| self.put(name, value));
        let run = |machine: &mut Machine<'_, '_>| Some(machine.interpret(&text, call, arguments, input));
        let output = self.in_text("", Some(Path::new(&path)), &text, file.span, run);
        outer.into_iter().for_each(|(name, value)| self.put(name, value));
        output.unwrap_or_else(Objects::data)
    }

    pub(super) fn closure(&mut self, block: &Rc<Block>, span: Span) -> Objects {
        let root = self.assigned("psscriptroot").and_then(Objects::known).map(Rc::from);
        let closure = Closure { block: Rc::clone(block), source: Rc::clone(&self.session.source), root, span };
        if !self.session.blocks.iter().any(|(met, _)| *met == closure) {
            self.session.blocks.push((closure.clone(), false));
        }
        Object::Block(closure).into()
    }

    pub(super) fn call(
        &mut self,
        closure: &Closure,
        call: Call,
        arguments: &[Argument],
        input: &Objects,
        span: Span,
    ) -> Objects {
        self.session.blocks.iter_mut().filter(|(met, _)| met == closure).for_each(|(_, has_run)| *has_run = true);
        if self.session.running.iter().filter(|running| *running == closure).count() >= MAX_RECURSION {
            return self.unknown("a function that calls itself", span);
        }
        self.session.running.push(closure.clone());
        let outer = std::mem::replace(&mut self.session.source, Rc::clone(&closure.source));
        let output = if Rc::ptr_eq(&outer, &closure.source) {
            self.run_block(&closure.block, call, arguments, input, span)
        } else {
            let root = closure.root.as_deref().map_or_else(Objects::unset, Objects::text);
            self.with("psscriptroot", root, |machine| {
                let run = |machine: &mut Machine<'_, '_>| {
                    Some(machine.run_block(&closure.block, call, arguments, input, closure.span))
                };
                machine
                    .in_text(&closure.source.name, None, &closure.source.text, span, run)
                    .unwrap_or_else(Objects::data)
            })
        };
        self.session.source = outer;
        self.session.running.pop();
        output
    }

    /// Analyses a block with `$_` set, as `ForEach-Object` runs it.
    pub(super) fn apply(&mut self, closure: &Closure, subject: Objects, span: Span) -> Objects {
        self.with("_", subject, |machine| machine.call(closure, Call::Dotted, &[], &Objects::NONE, span))
    }

    /// Analyses the blocks in a value, such as a calculated property, which may be run on any object of `input`.
    pub(super) fn run_blocks_in(&mut self, value: &Objects, input: &Objects, span: Span) -> Objects {
        let subject = if input.items.is_empty() { Objects::data() } else { input.clone().shaped(Shape::One) };
        let mut outputs = Vec::new();
        for item in &value.items {
            match item {
                Object::Block(closure) => {
                    outputs.push(self.repeat(span, |machine| machine.apply(closure, subject.clone(), span)))
                }
                Object::Table(entries) => {
                    outputs.extend(entries.iter().map(|(_, value)| self.run_blocks_in(value, input, span)))
                }
                _ => {}
            }
        }
        Objects::sequence(outputs)
    }

    fn run_block(&mut self, block: &Block, call: Call, arguments: &[Argument], input: &Objects, span: Span) -> Objects {
        let (skips, scopes) = (self.session.skips, self.session.state.scopes.len());
        if call == Call::Own {
            self.session.state.scopes.extend(self.session.state.scopes.last().cloned());
        }
        let output = self.catching(|machine| {
            if call == Call::Own || !block.parameters.is_empty() || !arguments.is_empty() || !input.items.is_empty() {
                machine.bind_parameters(&block.parameters, arguments);
                machine.put("input", input.clone());
            }
            let mut outputs = vec![machine.statements(&block.begin)];
            let is_piped = !input.items.is_empty();
            match block.process.as_slice() {
                [] if is_piped => machine.bind_input(&block.parameters, &input.widened()),
                process if is_piped => outputs.push(machine.each(input, span, |machine, item| {
                    machine.bind_input(&block.parameters, &item);
                    machine.with("_", item, |machine| machine.statements(process))
                })),
                process => outputs.push(machine.statements(process)),
            }
            outputs.push(machine.statements(&block.end));
            Objects::sequence(outputs)
        });
        self.session.state.scopes.truncate(scopes);
        self.session.skips = skips;
        output
    }
}
