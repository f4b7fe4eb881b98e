//! The state of one analysis, which every language and program shares.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use automode_core::{
    Data, Effect, EffectKind, Excerpt, Git, Place, Purpose, Reading, Removal, Site, Span, Target, Writing,
};

use crate::command::{Stream, Value, Word};
use crate::disk::Unreadable;
use crate::disk::platform;
use crate::overlay::{Entry, Overlay};
use crate::shell::{Interpreter, Scope};
use crate::{Analysis, Invocation, Programs, Script, Workspace};

const MAX_DEPTH: usize = 16;
const MAX_EFFECTS: usize = 10_000;
/// The most text that all the expansions and writes of a call may come to.
const MAX_BYTES: usize = 8 << 20;
const MAX_TIME: Duration = Duration::from_secs(2);
/// The target of an empty word. It names no file, not even the working directory.
const EMPTY_PATH: &str = "an empty path";

/// A text that spans refer to.
#[derive(Debug, Eq, PartialEq)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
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
    /// Each run of the project's code on this machine, with the scope that it starts in.
    pub(crate) runs: Vec<(Effect, Scope)>,
    /// Whether this is the analysis of a git hook, in which a commit must not lead to the hooks again.
    pub(crate) is_in_hook: bool,
    analysis: Analysis,
    frames: Vec<Frame>,
    /// How many of the frames are files.
    open_scripts: usize,
    is_lenient: bool,
    /// The other machine or container on which commands run for now.
    remote: Option<String>,
    deadline: Instant,
    spent_bytes: usize,
    is_exhausted: bool,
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
            is_in_hook: false,
            frames: Vec::new(),
            open_scripts: 0,
            is_lenient: false,
            remote: None,
            deadline: Instant::now() + MAX_TIME,
            spent_bytes: 0,
            is_exhausted: false,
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
        if let EffectKind::Write(_, Data::Text(text)) = &kind {
            self.spend(text.len());
        }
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
        match (&effect.kind, effect.target.place()) {
            (EffectKind::Git(Git::Discard | Git::Clean { .. }), Some(place)) => self.overlay.check_out(&place.real),
            (EffectKind::Git(Git::Checkout | Git::Rewrite | Git::Rewind(_)), Some(place)) => {
                let project = self.workspace.project();
                self.overlay.check_out(if place.real.starts_with(project) { project } else { &place.real });
            }
            _ => self.overlay.apply(&effect),
        }
        let runs_project = |purpose| {
            matches!(purpose, Purpose::Test | Purpose::Migrate | Purpose::Program | Purpose::Serve | Purpose::Script)
        };
        if matches!(effect.kind, EffectKind::Run(purpose) if runs_project(purpose)) && !self.is_remote() {
            self.runs.push((effect.clone(), self.scope.clone()));
        }
        self.analysis.effects.push(effect);
        self.analysis.effects.extend(implied);
    }

    /// What an effect also does, because an earlier part of the call has copied, moved or linked its target.
    fn implied_by(&self, effect: &Effect) -> Vec<Effect> {
        let Some(place) = effect.target.place() else { return Vec::new() };
        let at = |real: PathBuf| {
            let place = Place { given: real.clone(), real };
            if matches!(effect.target, Target::Within(_)) { Target::Within(place) } else { Target::Path(place) }
        };
        let (kind, targets) = match &effect.kind {
            EffectKind::Read(Reading::Names) => return Vec::new(),
            _ if self.overlay.is_doubtful(&place.given, place.given != place.real) => {
                let what = format!("where `{}` leads, since the call may link it", self.workspace.show(&place.given));
                (EffectKind::Unknown, vec![Target::Unresolved(what)])
            }
            EffectKind::Read(_) => {
                (effect.kind.clone(), self.overlay.origins(&place.real).into_iter().map(at).collect())
            }
            EffectKind::Delete(Removal::Whole) | EffectKind::Write(Writing::Replace, _) => {
                (EffectKind::Delete(Removal::Whole), self.overlay.moved_from(&place.real).into_iter().map(at).collect())
            }
            _ => return Vec::new(),
        };
        targets.into_iter().map(|target| Effect { kind: kind.clone(), target, site: effect.site.clone() }).collect()
    }

    /// Reports something that was not understood, as a noun phrase: ``the option `--frob` of `ls` ``.
    pub(crate) fn unknown(&mut self, what: impl Into<String>, span: Span) {
        self.emit(EffectKind::Unknown, Target::Unresolved(what.into()), span);
    }

    pub(crate) fn read(&mut self, word: &Word, reading: Reading) {
        self.emit(EffectKind::Read(reading), self.target(word, true), word.span);
    }

    pub(crate) fn write(&mut self, word: &Word, writing: Writing, data: Data) {
        self.emit(EffectKind::Write(writing, data), self.target(word, true), word.span);
    }

    pub(crate) fn delete(&mut self, word: &Word, removal: Removal) {
        self.emit(EffectKind::Delete(removal), self.target(word, false), word.span);
    }

    /// Reports that a directory is made, with the missing ones above it if `makes_parents`.
    pub(crate) fn make_directory(&mut self, word: &Word, makes_parents: bool) {
        if let Some((passed, _)) = word.known().and_then(|path| path.split_once("/../")).filter(|_| makes_parents) {
            self.make_directory(&Word::literal(passed, word.span), true);
        }
        let real = match self.target(word, true) {
            Target::Path(place) if !self.is_remote() => place.real,
            _ => PathBuf::new(),
        };
        let may_be_missing =
            |path: &&Path| path.has_root() && matches!(self.entry(path), Entry::Missing | Entry::Uncertain);
        let missing: Vec<_> =
            real.ancestors().take_while(may_be_missing).take(if makes_parents { usize::MAX } else { 1 }).collect();
        let is_free =
            missing.iter().all(|path| matches!(self.overlay.entry_if_any(path), Entry::Missing | Entry::Directory));
        // Outside the user's own directories, it may well be refused.
        let is_allowed = missing.last().and_then(|top| top.parent()).is_some_and(|base| {
            let own = [self.workspace.home(), self.workspace.project()];
            self.entry(base) == Entry::Directory
                && (own.iter().any(|root| base.starts_with(root)) || self.is_in_temp(base))
        });
        self.write(word, Writing::Create, Data::Opaque);
        missing.iter().rev().for_each(|path| self.overlay.make_directory(path, is_free && is_allowed));
    }

    /// Whether a real path is a temp directory or lies in one.
    pub(crate) fn is_in_temp(&self, path: &Path) -> bool {
        self.workspace.temp.iter().any(|temp| path.starts_with(temp))
    }

    /// Reports that the code in the working directory is run.
    pub(crate) fn run_here(&mut self, purpose: Purpose, span: Span) {
        self.emit(EffectKind::Run(purpose), self.target(&Word::literal(".", span), true), span);
    }

    /// A word as a path. `follow` says whether a link at its end is followed; a final slash follows it regardless.
    pub(crate) fn target(&self, word: &Word, follow: bool) -> Target {
        let target = match &word.value {
            Value::Known(text) if text.is_empty() => Some(Target::Unresolved(EMPTY_PATH.to_owned())),
            Value::Known(text) => self.place(text, follow).map(Target::Path),
            Value::PathsIn(directory) => Some(Target::Within(self.overlay.locate(directory, true))),
            Value::Shaped(shape) => {
                let fixed = shape.split('\0').next().unwrap_or_default();
                let directory = fixed.rfind('/').map_or(".", |slash| &fixed[..=slash]);
                self.place(directory, true).filter(|_| !shape[fixed.len()..].contains("..")).map(Target::Within)
            }
            Value::Opaque { .. } => None,
        };
        target.unwrap_or_else(|| Target::Unresolved(format!("the path `{}`", word.shown())))
    }

    /// Resolves a path. `None` if it is relative and the working directory is not known, or if a limit is passed.
    pub(crate) fn place(&self, path: &str, follow: bool) -> Option<Place> {
        let follow = follow || path.ends_with('/') || path.ends_with("/.");
        let path = &*platform::native(path);
        let path = if Path::new(path).is_absolute() { path.into() } else { self.scope.cwd()?.join(path) };
        let is_in_reach = path.as_os_str().len() <= platform::MAX_PATH_BYTES && !self.is_overdue();
        is_in_reach.then(|| self.overlay.locate(&path, follow))
    }

    /// A variable's value. `None` if nothing that is known sets it.
    pub(crate) fn variable(&self, name: &str) -> Option<Value> {
        self.scope.variable(name, self.workspace)
    }

    /// A file's text at this point of the call.
    pub(crate) fn read_file(&self, path: &Path) -> Result<String, Unreadable> {
        match self.shell.pipe(path) {
            _ if self.remote.is_some() => Err(Unreadable::Missing),
            Some(Stream::Text(text)) => Ok(text.clone()),
            _ if path.starts_with("/dev") && !path.starts_with("/dev/shm") => Err(Unreadable::Special),
            _ => self.overlay.read_text(path),
        }
    }

    /// The names that may be in a directory at this point of the call, sorted. `None` if they are not known.
    pub(crate) fn list(&self, directory: &Path) -> Option<Vec<String>> {
        if self.remote.is_some() { None } else { self.overlay.list(&self.overlay.locate(directory, true).real) }
    }

    /// What is at a path at this point of the call, following links.
    pub(crate) fn entry(&self, path: &Path) -> Entry {
        if self.remote.is_some() || self.is_overdue() { Entry::Uncertain } else { self.overlay.entry(path) }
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
        self.frames.push(Frame { source: Rc::new(Source { name: name.to_owned(), text: text.to_owned() }), outer });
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
        if !self.is_exhausted {
            self.analysis.commands.push(Invocation {
                words: words.iter().map(Word::shown).collect(),
                cwd: self.scope.cwd().filter(|_| self.remote.is_none()).map(Path::to_owned),
                effects: first..self.analysis.effects.len(),
                site: self.site(span),
            });
        }
        result
    }

    /// Whether a limit of time or size is passed, which it reports once. Every loop over input must check it.
    pub(crate) fn is_exhausted(&mut self, span: Span) -> bool {
        if self.is_exhausted {
            return true;
        }
        let limit = if self.analysis.effects.len().max(self.analysis.commands.len()) >= MAX_EFFECTS {
            format!("{MAX_EFFECTS} commands or effects")
        } else if self.spent_bytes > MAX_BYTES {
            format!("{} MiB of expanded text", MAX_BYTES >> 20)
        } else if Instant::now() > self.deadline {
            format!("{} seconds of analysis", MAX_TIME.as_secs())
        } else {
            return false;
        };
        self.is_exhausted = true;
        let target = Target::Limit(format!("the call passes the limit of {limit}"));
        self.analysis.effects.push(Effect { kind: EffectKind::Unknown, target, site: self.site(span) });
        true
    }

    /// Whether the next effect would be dropped, so that looking at the disk for it is wasted.
    fn is_overdue(&self) -> bool {
        self.is_exhausted || Instant::now() > self.deadline
    }

    /// Counts text that the analysis has made, towards the limit that [`is_exhausted`](Self::is_exhausted) checks.
    pub(crate) fn spend(&mut self, bytes: usize) {
        self.spent_bytes += bytes;
    }

    /// Reports that input is past a stated limit, as a clause: `the command is over the limit of 128 KiB`.
    pub(crate) fn past_limit(&mut self, what: impl Into<String>, span: Span) {
        self.emit(EffectKind::Unknown, Target::Limit(what.into()), span);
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

/// Whether an effect touches no file: it only passes data between the call's processes, or throws it away.
fn is_plumbing(kind: &EffectKind, target: &Target) -> bool {
    let place = match target {
        Target::Path(place) => place,
        Target::Unresolved(what) => {
            return what == EMPTY_PATH
                && matches!(kind, EffectKind::Read(_) | EffectKind::Write(..) | EffectKind::Delete(_));
        }
        _ => return false,
    };
    let Some(device) = place.given.to_str().and_then(|path| path.strip_prefix("/dev/")) else { return false };
    let is_output =
        matches!(device, "null" | "stdout" | "stderr" | "fd/1" | "fd/2") || Interpreter::is_pipe(&place.given);
    match kind {
        EffectKind::Read(_) => is_output || matches!(device, "stdin" | "fd/0"),
        EffectKind::Write(Writing::Attributes, _) | EffectKind::Write(_, Data::Moved(_) | Data::Link(_)) => false,
        EffectKind::Write(..) => is_output || device == "tty",
        _ => false,
    }
}
