//! The state of one analysis, which every language and program shares.

mod files;
mod limits;
mod walks;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use automode_core::{Data, Effect, EffectKind, Excerpt, Purpose, Site, Span, Target};
use files::is_plumbing;
use limits::Budget;
#[cfg(feature = "powershell")]
pub(crate) use limits::SHALLOW;
pub(crate) use limits::{MAX_TEXT_BYTES, with_stack};
pub(crate) use walks::{MAX_MATCHES, MAX_VISITED, Tense};

use crate::command::{Value, Word};
use crate::overlay::Overlay;
use crate::shell::{Interpreter, Scope};
use crate::{Analysis, Invocation, Programs, Script, Workspace, git};

const MAX_DEPTH: usize = 16;

/// A text that spans refer to.
#[derive(Debug, Default, Eq, PartialEq)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl Source {
    /// The name of the call's own text.
    pub(crate) const COMMAND: &str = "the command";

    pub(crate) fn new(name: &str, text: &str) -> Rc<Self> {
        Rc::new(Self { name: name.to_owned(), text: text.to_owned() })
    }
}

/// A text inside the call that spans refer to for now: a script, a task or inline code.
struct Frame {
    source: Rc<Source>,
    /// The part of the call's own command that leads here.
    outer: Span,
}

pub(crate) struct Context<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) programs: &'a Programs,
    /// The working directory and the variables at this point of the call.
    pub(crate) scope: Scope,
    pub(crate) overlay: Overlay,
    pub(crate) shell: Interpreter,
    pub(crate) git: git::Progress,
    pub(crate) tense: Tense,
    /// Each run of the project's code on this machine, with the scope that it starts in.
    pub(crate) runs: Vec<(Effect, Scope)>,
    analysis: Analysis,
    frames: Vec<Frame>,
    /// How many of the frames are files.
    open_scripts: usize,
    is_lenient: bool,
    /// The other machine or container on which commands run for now.
    remote: Option<String>,
    budget: Budget,
}

impl<'a> Context<'a> {
    pub(crate) fn new(workspace: &'a Workspace, programs: &'a Programs, cwd: PathBuf) -> Self {
        Self {
            workspace,
            programs,
            scope: Scope::new(cwd),
            overlay: Overlay::new(workspace.project()),
            analysis: Analysis::default(),
            shell: Interpreter::default(),
            runs: Vec::new(),
            git: git::Progress::default(),
            tense: Tense::Ahead,
            frames: Vec::new(),
            open_scripts: 0,
            is_lenient: false,
            remote: None,
            budget: Budget::new(),
        }
    }

    pub(crate) fn finish(self) -> Analysis {
        self.analysis
    }

    /// The effects so far, for a caller that filters or rewrites those of a part it has just analysed.
    pub(crate) fn effects(&mut self) -> &mut Vec<Effect> {
        &mut self.analysis.effects
    }

    /// The files and tasks that were read so far.
    pub(crate) fn scripts(&self) -> &[Script] {
        &self.analysis.scripts
    }

    pub(crate) fn emit(&mut self, kind: EffectKind, target: Target, span: Span) {
        self.spend(match &kind {
            EffectKind::Write(_, Data::Text(text)) => text.len(),
            EffectKind::Write(_, Data::Edits(edits)) => size_of_val(&edits[..]),
            _ => 0,
        });
        let is_excused = self.is_lenient && kind == EffectKind::Unknown && !matches!(target, Target::Limit(_));
        if is_excused || is_plumbing(&kind, &target) || self.is_exhausted(span) {
            return;
        }
        let target = match (&self.remote, target) {
            (Some(remote), Target::Path(place) | Target::Within(place)) => {
                Target::Resource(format!("{} on {remote}", place.given.display()))
            }
            (_, target) => target,
        };
        let effect = Effect { kind, target, site: self.site(span) };
        let implied = if self.overlay.count() > 0 { self.implied_by(&effect) } else { Vec::new() };
        self.overlay.apply(&effect);
        self.git.note(&effect);
        let runs_project = |purpose| {
            matches!(purpose, Purpose::Test | Purpose::Migrate | Purpose::Program | Purpose::Serve | Purpose::Script)
        };
        if matches!(effect.kind, EffectKind::Run(purpose) if runs_project(purpose)) && !self.is_remote() {
            self.runs.push((effect.clone(), self.scope.clone()));
        }
        self.analysis.effects.push(effect);
        self.analysis.effects.extend(implied);
    }

    /// Reports an effect on something outside the file system, which `what` names as a noun phrase.
    pub(crate) fn report(&mut self, kind: EffectKind, what: impl Into<String>, span: Span) {
        self.emit(kind, Target::Resource(what.into()), span);
    }

    /// Reports that code from a URL, or from what a phrase names, is run.
    pub(crate) fn run_download(&mut self, source: String, span: Span) {
        let is_url = source.contains("://") && !source.contains([' ', '…']);
        let target = if is_url { Target::Url(source) } else { Target::Resource(source) };
        self.emit(EffectKind::Run(Purpose::Downloaded), target, span);
    }

    /// Reports the fault that a parser found at this byte of `text`.
    pub(crate) fn bad_syntax(&mut self, what: String, text: &str, at: usize) {
        self.unknown(what, (at.min(text.len().saturating_sub(1))..text.len().min(at + 1)).into());
    }

    /// Reports something that was not understood, as a noun phrase: ``the option `--frob` of `ls` ``.
    pub(crate) fn unknown(&mut self, what: impl Into<String>, span: Span) {
        self.emit(EffectKind::Unknown, Target::Unresolved(what.into()), span);
    }

    /// Reports that the code in the working directory is run.
    pub(crate) fn run_here(&mut self, purpose: Purpose, span: Span) {
        self.emit(EffectKind::Run(purpose), self.target(&Word::literal(".", span), true), span);
    }

    /// A variable's value. `None` if nothing that is known sets it.
    pub(crate) fn variable(&self, name: &str) -> Option<Value> {
        self.scope.variable(name, self.workspace)
    }

    pub(crate) fn is_remote(&self) -> bool {
        self.remote.is_some()
    }

    /// Analyses a child process: what it does to its directory and variables ends with it.
    pub(crate) fn in_child<T>(&mut self, analyse: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scope.clone();
        let result = analyse(self);
        self.scope = scope;
        result
    }

    /// Analyses something that may not happen, so that later parts cannot count on its changes to files.
    pub(crate) fn perhaps<T>(&mut self, analyse: impl FnOnce(&mut Self) -> T) -> T {
        let history = self.overlay.history.clone();
        let result = analyse(self);
        self.overlay.history = history;
        result
    }

    /// Analyses a tool's own boilerplate, of which only what is understood is reported.
    pub(crate) fn leniently<T>(&mut self, analyse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_lenient, true);
        let result = analyse(self);
        self.is_lenient = outer;
        result
    }

    /// The nested text that spans refer to for now. `None` in the call's own command.
    pub(crate) fn source(&self) -> Option<&Rc<Source>> {
        self.frames.last().map(|frame| &frame.source)
    }

    /// Whether what is being analysed stands in a file, rather than in the call itself.
    pub(crate) fn is_in_script(&self) -> bool {
        self.open_scripts > 0
    }

    /// Analyses commands that run on another machine or in a container, where paths are not this disk's.
    pub(crate) fn on_remote<T>(&mut self, remote: &str, analyse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.remote.replace(remote.to_owned());
        let result = self.in_child(analyse);
        self.remote = outer;
        result
    }

    /// Analyses a nested `text` that `span` leads to. Inside `analyse`, spans refer to `text`.
    pub(crate) fn in_text<T: Default>(
        &mut self,
        name: &str,
        text: &str,
        span: Span,
        analyse: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if self.frames.len() >= MAX_DEPTH {
            self.past_limit(format!("{name} is nested more than {MAX_DEPTH} scripts deep"), span);
            return T::default();
        }
        if self.is_exhausted(span) {
            return T::default();
        }
        let outer = self.frames.first().map_or(span, |frame| frame.outer);
        self.frames.push(Frame { source: Source::new(name, text), outer });
        let result = analyse(self);
        self.frames.pop();
        result
    }

    /// Like [`in_text`](Self::in_text), for a script or `task` that the file at `path` holds.
    pub(crate) fn in_script<T: Default>(
        &mut self,
        path: &Path,
        task: Option<&str>,
        text: &str,
        span: Span,
        analyse: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let place = self.overlay.locate(path, true);
        let file = self.workspace.show(&place.given);
        let name = task.map_or_else(|| file.clone(), |task| format!("{file}: {task}"));
        if !self.analysis.scripts.iter().any(|script| script.name == name && script.text == text) {
            self.analysis.scripts.push(Script { name: name.clone(), path: place.real.clone(), text: text.to_owned() });
        }
        self.emit(EffectKind::Run(Purpose::Script), Target::Path(place), span);
        self.open_scripts += 1;
        let result = self.in_text(&name, text, span, analyse);
        self.open_scripts -= 1;
        result
    }

    /// Lists a simple command for rules to match, with the effects that `analyse` finds in it.
    pub(crate) fn invoke<T>(&mut self, words: &[Word], span: Span, analyse: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.analysis.effects.len();
        let result = analyse(self);
        if !self.budget.is_exhausted {
            self.analysis.commands.push(Invocation {
                words: words.iter().map(Word::shown).collect(),
                cwd: self.scope.cwd().filter(|_| self.remote.is_none()).map(Path::to_owned),
                effects: first..self.analysis.effects.len(),
                site: self.site(span),
            });
        }
        result
    }

    fn site(&self, span: Span) -> Site {
        match self.frames.last() {
            Some(Frame { source, outer }) => {
                Site { span: *outer, excerpt: Some(Excerpt::new(&source.name, &source.text, span)) }
            }
            None => Site { span, excerpt: None },
        }
    }
}
