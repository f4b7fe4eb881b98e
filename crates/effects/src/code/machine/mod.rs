//! Follows lowered code with what is known of its values, and reports the effects of the calls in it.
//!
//! One rule makes this sound: plain [`Value::Data`] never holds anything with an effect. Whenever the machine loses
//! track of a value, it first reports the functions and libraries in it, and runs the code's own functions in it with
//! unknown arguments.

mod access;
mod argparse;
mod builtins;
mod calls;
mod eval;
mod files;
mod imports;
mod memory;
mod methods;
mod objects;
mod operators;
mod paths;
mod processes;
mod services;
mod uncalled;
mod value;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use automode_core::{Data, EffectKind, Span, Target};

use self::argparse::Parser;
use self::calls::Closure;
use self::files::Output;
use self::imports::Source;
use self::memory::Memory;
use self::value::{Origin, Value};
use super::Language;
use super::process::{Directory, Line};
use super::review::{self, Review};
use super::syntax::Node;
use crate::command::Word;
use crate::context::Context;

const MAX_STEPS: usize = 500_000;
const MAX_DEPTH: usize = 2_000;

/// What to make of things that are not understood.
#[derive(Clone, Copy)]
pub(super) enum Stance<'r> {
    /// The code is about to run, so they are reported.
    Running,
    /// The code was written or is a test, so only what is known to reach far is reported.
    Reviewing(&'r Review),
}

/// Code to follow. Spans refer to its text.
pub(super) struct Program<'p> {
    pub(super) language: Language,
    pub(super) text: &'p str,
    pub(super) tree: &'p Node,
    /// The file that holds it, if one does.
    pub(super) path: Option<&'p Path>,
    /// Where Python looks for imports first, if that is not beside the file.
    pub(super) root: Option<&'p Path>,
    pub(super) args: &'p [Word],
}

/// The function that is running.
#[derive(Clone)]
struct Frame {
    scope: usize,
    source: usize,
    result: Value,
}

struct Machine<'m, 'a> {
    cx: &'m mut Context<'a>,
    language: Language,
    stance: Stance<'m>,
    memory: Memory,
    frame: Frame,
    closures: Vec<Closure>,
    /// The calls in progress: the closure, its arguments and the call's place.
    calls: Vec<(usize, Vec<Value>, Span)>,
    /// The closures in progress that have called themselves.
    recursions: Vec<usize>,
    /// The program's own text, then the modules that it imports.
    sources: Vec<Source>,
    search_path: Vec<PathBuf>,
    arguments: Value,
    outputs: Vec<Output>,
    parsers: Vec<Parser>,
    /// Paths at which a test has just found no file.
    absent: Vec<Rc<str>>,
    /// The part of the program's own text that is running.
    place: Span,
    /// The added code that the statement in progress has taken a value from.
    blame: Option<Span>,
    reported: HashSet<(usize, Span, EffectKind, Target)>,
    /// The commands that have been analysed, each with its source, call and directory.
    started: Vec<(usize, Span, Line, Directory)>,
    /// The code has certainly left the branch that it is in, so the rest of that is not reached.
    has_left: bool,
    is_silent: bool,
    is_stopped: bool,
    steps: usize,
    depth: usize,
    unrolled: usize,
}

/// Reports what `program` does. Changes to the directory and the environment end with it.
pub(super) fn run<'m>(cx: &mut Context<'_>, program: &Program<'m>, stance: Stance<'m>) {
    cx.in_child(|cx| {
        let mut machine = Machine {
            cx,
            language: program.language,
            stance,
            memory: Memory::default(),
            frame: Frame { scope: 0, source: 0, result: Value::Unset },
            closures: Vec::new(),
            calls: Vec::new(),
            recursions: Vec::new(),
            sources: Vec::new(),
            search_path: Vec::new(),
            arguments: value::ANY,
            outputs: Vec::new(),
            parsers: Vec::new(),
            absent: Vec::new(),
            place: Span::default(),
            blame: None,
            reported: HashSet::new(),
            started: Vec::new(),
            has_left: false,
            is_silent: false,
            is_stopped: false,
            steps: 0,
            depth: 0,
            unrolled: 1,
        };
        machine.start(program);
        machine.eval(program.tree);
        if stance.is_lenient() { machine.run_uncalled(program.text) } else { machine.settle_callbacks() }
    });
}

impl Stance<'_> {
    fn is_lenient(self) -> bool {
        matches!(self, Self::Reviewing(_))
    }

    fn is_added(self, span: Span) -> bool {
        matches!(self, Self::Reviewing(review) if review.is_added(span))
    }
}

impl<'a> Machine<'_, 'a> {
    fn start(&mut self, program: &Program<'_>) {
        self.enter_main(program);
        if self.stance.is_lenient() {
            return;
        }
        let own = program.path.and_then(Path::to_str).map(Value::literal);
        let mut items = match self.language {
            Language::Python => vec![own.unwrap_or(value::ANY)],
            Language::JavaScript => [Value::literal("node")].into_iter().chain(own).collect(),
        };
        let is_one = |word: &&Word| !word.value.may_be_many();
        let mut words = program.args.iter().peekable();
        while let Some(word) = words.next_if(is_one) {
            items.push(Value::from_shell(&word.value));
        }
        let rest = words.fold(Value::Unset, |all, word| self.join(all, Value::from_shell(&word.value), word.span));
        self.arguments = self.list(items, rest, Span::default());
    }

    /// Counts a step, and says whether to take it.
    fn step(&mut self, span: Span) -> bool {
        self.steps += 1;
        if self.frame.source == 0 {
            self.place = span;
        }
        if self.steps > MAX_STEPS {
            self.stop(&format!("{MAX_STEPS} steps"), span);
        } else if self.depth > MAX_DEPTH {
            self.stop(&format!("{MAX_DEPTH} nested steps"), span);
        } else if self.steps.is_multiple_of(256) {
            self.is_stopped |= self.cx.is_exhausted(self.place);
        }
        !self.is_stopped
    }

    fn stop(&mut self, limit: &str, span: Span) {
        if !self.is_stopped {
            self.is_stopped = true;
            let span = if self.frame.source == 0 { span } else { self.place };
            self.cx.past_limit(format!("following the code passes the limit of {limit}"), span);
        }
    }

    /// Runs `report` with spans referring to the code that is running, unless that code is not under review.
    fn at(&mut self, span: Span, report: impl FnOnce(&mut Context<'a>, Span)) {
        let span = match self.stance {
            Stance::Running => Some(span),
            Stance::Reviewing(_) if self.is_silent => None,
            Stance::Reviewing(review) if review.is_added(span) => Some(span),
            Stance::Reviewing(_) => self.added_caller().or(self.blame),
        };
        let is_certain = !self.memory.is_in_branch() && !self.stance.is_lenient();
        let report =
            |cx: &mut Context<'a>, span| if is_certain { report(cx, span) } else { cx.perhaps(|cx| report(cx, span)) };
        match (span, self.sources.get(self.frame.source)) {
            (Some(span), Some(source)) if self.frame.source > 0 => {
                self.cx.in_text(&source.name, &source.text, self.place, |cx| report(cx, span));
            }
            (Some(span), _) => report(self.cx, span),
            (None, _) => {}
        }
    }

    /// The start of the innermost call in progress that stands in added code.
    fn added_caller(&self) -> Option<Span> {
        let mut starts = self.calls.iter().rev().map(|(_, _, call)| Span { end: call.start + 1, ..*call });
        starts.find(|start| self.stance.is_added(*start))
    }

    fn emit(&mut self, kind: EffectKind, target: Target, span: Span) {
        let (source, mut reported) = (self.frame.source, std::mem::take(&mut self.reported));
        self.at(span, |cx, span| {
            // Each opening of a file needs an effect of its own, to be told what is written.
            let is_opening = matches!(kind, EffectKind::Write(_, Data::Opaque));
            if is_opening || reported.insert((source, span, kind.clone(), target.clone())) {
                cx.emit(kind, target, span);
            }
        });
        self.reported = reported;
    }

    fn unknown(&mut self, what: impl Into<String>, span: Span) {
        if !self.stance.is_lenient() {
            self.emit(EffectKind::Unknown, Target::Unresolved(what.into()), span);
        }
    }

    /// In a review, takes an unknown value whose name says that it is temporary at its word.
    fn judge_by_name(&self, name: &str, value: Value) -> Value {
        let is_unknown = |one: &Value| matches!(one, Value::Data(Origin::Unknown) | Value::Null);
        if self.stance.is_lenient() && value.all().iter().all(is_unknown) && review::names_scratch(name) {
            return Value::Data(Origin::Fixture);
        }
        value
    }
}
