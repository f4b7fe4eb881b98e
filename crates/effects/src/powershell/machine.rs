//! The state of a PowerShell process, and how it is carried through branches and loops.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use automode_core::Span;

use super::objects::{Closure, Object, Objects, Shape};

use crate::context::{Context, SHALLOW, Source, with_stack};
use crate::overlay::History;

const MAX_DEPTH: usize = 128;
const MAX_DIRECTORIES: usize = 4;
/// The most turns in which the variables of a loop must settle.
const MAX_TURNS: usize = 12;

/// Variables by their names in lower case. As in PowerShell, `env:`, `function:` and `alias:` lead other kinds.
pub(super) type Variables = BTreeMap<Rc<str>, Rc<Objects>>;
/// Each directory that may be the working one; `None` stands for one that is not known.
pub(super) type Directories = Vec<Option<PathBuf>>;

pub(super) struct Machine<'m, 'a> {
    pub(super) cx: &'m mut Context<'a>,
    pub(super) session: &'m mut Session,
}

/// What differs from one branch to another.
#[derive(Clone, PartialEq)]
pub(super) struct State {
    /// The variables of each scope, from the outermost. A scope starts as a copy of the one around it.
    pub(super) scopes: Vec<Variables>,
    pub(super) directories: Directories,
    /// What `Push-Location` has saved.
    pub(super) saved: Vec<Directories>,
}

#[derive(Clone)]
pub(super) struct Snapshot(State, History);

pub(super) struct Session {
    pub(super) state: State,
    /// The process's own directory, which .NET uses and `Set-Location` does not change.
    pub(super) start: Option<PathBuf>,
    /// The text that is being run.
    pub(super) source: Rc<Source>,
    /// The states in which control may have left the statements being analysed.
    escaped: Option<Snapshot>,
    /// How many `return`, `break` and `continue` statements have been passed.
    pub(super) skips: usize,
    pub(super) open_tries: usize,
    depth: usize,
    pub(super) running: Vec<Closure>,
    /// Each script block that was met, with whether it has been analysed.
    pub(super) blocks: Vec<(Closure, bool)>,
    /// The last URL that was fetched.
    pub(super) download: Option<String>,
}

impl Machine<'_, '_> {
    /// Analyses a new process.
    pub(super) fn start<T>(cx: &mut Context<'_>, analyse: impl FnOnce(&mut Machine<'_, '_>) -> T) -> T {
        let start = cx.scope.cwd().map(Path::to_owned);
        let mut session = Session {
            state: State { scopes: vec![Variables::new()], directories: vec![start.clone()], saved: Vec::new() },
            start,
            source: Rc::default(),
            escaped: None,
            skips: 0,
            open_tries: 0,
            // How much of the stack the commands that lead here have used is not known.
            depth: if cx.source().is_some() { SHALLOW } else { 0 },
            running: Vec::new(),
            blocks: Vec::new(),
            download: None,
        };
        cx.in_child(|cx| analyse(&mut Machine { cx, session: &mut session }))
    }

    /// Analyses text that `span` leads to, which is that of the file at `path` if there is one.
    pub(super) fn in_text<T: Default>(
        &mut self,
        name: &str,
        path: Option<&Path>,
        text: &str,
        span: Span,
        analyse: impl FnOnce(&mut Machine<'_, '_>) -> T,
    ) -> T {
        let session = &mut *self.session;
        let analyse = |cx: &mut Context<'_>| analyse(&mut Machine { cx, session });
        self.cx.spend(text.len());
        match path {
            Some(path) => self.cx.in_script(path, None, text, span, analyse),
            None => self.cx.in_text(name, text, span, analyse),
        }
    }

    /// Analyses something nested, unless a limit is passed.
    pub(super) fn deeper(&mut self, span: Span, analyse: impl FnOnce(&mut Self) -> Objects) -> Objects {
        if self.session.depth >= MAX_DEPTH {
            self.cx.past_limit(format!("PowerShell is nested past the limit of {MAX_DEPTH} levels"), span);
            return Objects::data();
        }
        self.cx.hold_variables(self.session.state.scopes.last().map_or(0, Variables::len));
        if self.cx.is_exhausted(span) {
            return Objects::data();
        }
        self.session.depth += 1;
        let result = with_stack(self.session.depth, || analyse(self));
        self.session.depth -= 1;
        result
    }

    pub(super) fn unknown(&mut self, what: impl Into<String>, span: Span) -> Objects {
        self.cx.unknown(what, span);
        Object::Live.into()
    }

    /// Reports that text whose value is not known is run.
    pub(super) fn unknown_code(&mut self, what: impl Into<String>, span: Span) -> Objects {
        match self.session.download.clone() {
            Some(url) => self.downloaded_code(url, span),
            None => self.unknown(what, span),
        }
    }

    pub(super) fn downloaded_code(&mut self, source: String, span: Span) -> Objects {
        self.cx.run_download(source, span);
        Object::Live.into()
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot(self.session.state.clone(), self.cx.overlay.history.clone())
    }

    pub(super) fn resume(&mut self, Snapshot(state, history): Snapshot) {
        (self.session.state, self.cx.overlay.history) = (state, history);
        self.move_to(self.session.state.directories.clone());
    }

    /// Makes the current state cover another as well.
    pub(super) fn join(&mut self, other: &Snapshot) {
        self.session.state.join(&other.0);
        self.cx.overlay.history.join(&other.1);
        self.move_to(self.session.state.directories.clone());
    }

    pub(super) fn move_to(&mut self, directories: Directories) {
        self.cx.scope.set_cwd(if let [only] = &directories[..] { only.clone() } else { None });
        self.session.state.directories = directories;
    }

    /// Analyses a command once for each directory that may be the working one.
    pub(super) fn in_each_directory(&mut self, mut analyse: impl FnMut(&mut Self) -> Objects) -> Objects {
        let directories = self.session.state.directories.clone();
        self.one_of(directories, |machine, directory| {
            machine.move_to(vec![directory]);
            analyse(machine)
        })
    }

    /// Analyses alternatives, each from the current state.
    pub(super) fn one_of<T>(&mut self, options: Vec<T>, mut analyse: impl FnMut(&mut Self, T) -> Objects) -> Objects {
        let options = match <[T; 1]>::try_from(options) {
            Ok([only]) => return analyse(self, only),
            Err(options) => options,
        };
        let (start, mut end) = (self.snapshot(), None::<(Snapshot, Objects)>);
        for option in options {
            self.resume(start.clone());
            let mut output = analyse(self, option);
            if let Some((state, earlier)) = end {
                self.join(&state);
                output = earlier.or(&output);
            }
            end = Some((self.snapshot(), output));
        }
        end.map_or(Objects::NONE, |(_, output)| output)
    }

    /// Analyses something that may not happen.
    pub(super) fn maybe(&mut self, analyse: impl FnOnce(&mut Self) -> Objects) -> Objects {
        let before = self.snapshot();
        let output = analyse(self);
        self.join(&before);
        output.or(&Objects::NONE)
    }

    /// Analyses something that runs in another process or thread, with variables and a directory of its own.
    pub(super) fn apart(&mut self, analyse: impl FnOnce(&mut Self) -> Objects) -> Objects {
        let (before, escaped) = (self.snapshot(), self.session.escaped.take());
        let output = analyse(self);
        self.session.escaped = escaped;
        self.resume(before);
        output
    }

    /// Analyses something that happens any number of times.
    pub(super) fn repeat(&mut self, span: Span, mut analyse: impl FnMut(&mut Self) -> Objects) -> Objects {
        let mut printed = Vec::new();
        for turn in 0..MAX_TURNS {
            let (before, changes) = (self.snapshot(), self.cx.overlay.count());
            printed.extend(self.catching(&mut analyse).items);
            self.join(&before);
            // One turn may rewrite a script that the next one runs.
            let may_rewrite = turn == 0 && self.cx.overlay.count() > changes && !self.cx.scripts().is_empty();
            if (self.session.state == before.0 && !may_rewrite) || self.cx.is_exhausted(span) {
                return Objects::new(printed, Shape::Some);
            }
            if turn > 0 {
                self.session.state.widen(&before.0);
            }
        }
        self.unknown("a loop whose variables keep changing", span)
    }

    /// Notes that control may leave here for the end of an enclosing loop, function or `try`.
    pub(super) fn escape(&mut self) {
        let mut now = self.snapshot();
        if let Some(Snapshot(state, history)) = &self.session.escaped {
            now.0.join(state);
            now.1.join(history);
        }
        self.session.escaped = Some(now);
    }

    /// Analyses statements that control may leave early, and ends in a state that covers each way out.
    pub(super) fn catching(&mut self, analyse: impl FnOnce(&mut Self) -> Objects) -> Objects {
        let outer = self.session.escaped.take();
        let output = analyse(self);
        if let Some(inner) = std::mem::replace(&mut self.session.escaped, outer) {
            self.join(&inner);
            // The jump may be aimed further out.
            self.escape();
        }
        output
    }
}

impl State {
    fn join(&mut self, other: &Self) {
        self.scopes.truncate(other.scopes.len());
        for (ours, theirs) in self.scopes.iter_mut().zip(&other.scopes) {
            let absent = |name: &str, value: &Objects| Rc::new(value.or(&super::variables::before_assignment(name)));
            for (name, value) in ours.iter_mut() {
                match theirs.get(name) {
                    Some(same) if Rc::ptr_eq(value, same) => {}
                    Some(different) => *value = Rc::new(different.or(value)),
                    None => *value = absent(name, value),
                }
            }
            for (name, value) in theirs {
                ours.entry(Rc::clone(name)).or_insert_with(|| absent(name, value));
            }
        }
        self.directories = either(&other.directories, &self.directories);
        self.saved = match self.saved.len() == other.saved.len() {
            true => other.saved.iter().zip(&self.saved).map(|(theirs, ours)| either(theirs, ours)).collect(),
            false => Vec::new(),
        };
    }

    /// Gives up on the variables that differ from `earlier`, so that a loop comes to a fixed point.
    fn widen(&mut self, earlier: &Self) {
        for (ours, theirs) in self.scopes.iter_mut().zip(&earlier.scopes) {
            let changed = ours.iter_mut().filter(|(name, value)| theirs.get(*name) != Some(value));
            changed.for_each(|(_, value)| *value = Rc::new(value.widened()));
        }
    }
}

fn either(first: &Directories, second: &Directories) -> Directories {
    let mut all = first.clone();
    all.extend(second.iter().filter(|directory| !first.contains(directory)).cloned());
    if all.len() > MAX_DIRECTORIES {
        all.retain(Option::is_some);
        all.truncate(MAX_DIRECTORIES - 1);
        all.push(None);
    }
    all
}
