//! The states in which a command can leave the shell.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use automode_core::{Catastrophe, EffectKind, Span};

use super::find::Listings;
use super::scope::{Function, Scope};
use super::streams;
use crate::command::Stream;
use crate::context::{Context, Source};
use crate::overlay::History;

/// The first descriptor that a process substitution is given.
const FIRST_PIPE: usize = 60;
/// How often one function or script may be running at once.
const MAX_RECURSION: usize = 3;

/// What the interpreter keeps across branches.
#[derive(Debug, Default)]
pub(crate) struct Interpreter {
    /// The branches that have left the normal flow and are not yet caught.
    pub(super) jumps: Vec<(Jump, State)>,
    /// Whether the status is being tested, which suspends `set -e`.
    pub(super) is_condition: bool,
    /// Whether the values being expanded are only compared, and so not disclosed.
    pub(super) is_comparing: bool,
    /// Whether the call mentions `$_`, which is otherwise not kept up to date.
    pub(super) uses_last_argument: bool,
    pub(super) depth: usize,
    pub(super) open_loops: usize,
    pub(super) open_functions: usize,
    /// How many of the enclosing commands run beside others.
    pub(super) forks: usize,
    /// How many of them are background jobs.
    pub(super) jobs: usize,
    /// What the last substitution that held a download got it from.
    pub(super) download: Option<String>,
    /// What each process substitution prints.
    pub(super) pipes: Vec<Stream>,
    pub(super) listings: Listings,
    /// The call's own command.
    pub(super) command: Rc<Source>,
    /// The functions that have been called.
    pub(super) called: Vec<Function>,
    /// The scripts that background jobs run, each with the overlay's count after the job.
    pub(super) background_scripts: Vec<(PathBuf, usize)>,
    /// The functions and scripts that are running, each with `forks` at its start.
    running: Vec<(String, usize)>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Jump {
    Break(usize),
    Continue(usize),
    Return { succeeds: bool },
    Exit { has_trap: bool },
}

#[derive(Clone, Debug)]
pub(super) struct State {
    pub(super) scope: Scope,
    pub(super) history: History,
}

/// The state after a command that succeeds, and after one that fails. `None` where that cannot happen.
#[derive(Debug, Default)]
pub(super) struct Outcome {
    pub(super) success: Option<State>,
    pub(super) failure: Option<State>,
}

impl Interpreter {
    /// Whether a path is one that a process substitution could have.
    pub(crate) fn is_pipe(path: &Path) -> bool {
        pipe_index(path).is_some()
    }

    /// What the process substitution with this path prints.
    pub(crate) fn pipe(&self, path: &Path) -> Option<&Stream> {
        self.pipes.get(pipe_index(path)?)
    }

    pub(super) fn add_pipe(&mut self, stream: Stream) -> PathBuf {
        self.pipes.push(stream);
        Path::new("/dev/fd").join((FIRST_PIPE + self.pipes.len() - 1).to_string())
    }

    pub(super) fn jump(&mut self, jump: Jump, state: State) {
        match self.jumps.iter_mut().find(|(kind, _)| *kind == jump) {
            Some((_, earlier)) => earlier.join(&state),
            None => self.jumps.push((jump, state)),
        }
    }

    /// Ends the shell on one branch.
    pub(super) fn exit(&mut self, state: State) {
        // Branches that end before a trap is set must not blur the variables that it sees.
        self.jump(Jump::Exit { has_trap: state.scope.slot(super::builtins::TRAPS).is_some() }, state);
    }
}

fn pipe_index(path: &Path) -> Option<usize> {
    path.to_str()?.strip_prefix("/dev/fd/")?.parse::<usize>().ok()?.checked_sub(FIRST_PIPE)
}

impl State {
    pub(super) fn of(cx: &Context<'_>) -> Self {
        Self { scope: cx.scope.clone(), history: cx.overlay.history.clone() }
    }

    pub(super) fn resume(self, cx: &mut Context<'_>) {
        (cx.scope, cx.overlay.history) = (self.scope, self.history);
    }

    pub(super) fn join(&mut self, other: &Self) {
        self.scope.join(&other.scope);
        self.history.join(&other.history);
    }
}

/// What covers both of two branches.
pub(super) fn join(one: Option<State>, other: Option<State>) -> Option<State> {
    match (one, other) {
        (Some(mut one), Some(other)) => {
            one.join(&other);
            Some(one)
        }
        (one, other) => one.or(other),
    }
}

impl Outcome {
    /// The current state, with a status that is `None` where it is not known.
    pub(super) fn of(cx: &Context<'_>, succeeds: Option<bool>) -> Self {
        let state = |is_possible: bool| is_possible.then(|| State::of(cx));
        Self { success: state(succeeds != Some(false)), failure: state(succeeds != Some(true)) }
    }

    pub(super) fn either(cx: &Context<'_>) -> Self {
        Self::of(cx, None)
    }

    pub(super) fn succeeded(cx: &Context<'_>) -> Self {
        Self::of(cx, Some(true))
    }

    pub(super) fn printing(cx: &mut Context<'_>, stream: Stream) -> Self {
        cx.scope.print(stream);
        Self::either(cx)
    }

    pub(super) fn join(self, other: Self) -> Self {
        Self { success: join(self.success, other.success), failure: join(self.failure, other.failure) }
    }

    /// Swaps success and failure if `is_negated`.
    pub(super) fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { Self { success: self.failure, failure: self.success } } else { self }
    }

    pub(super) fn states(&mut self) -> impl Iterator<Item = &mut State> {
        self.success.iter_mut().chain(&mut self.failure)
    }

    pub(super) fn any(self) -> Option<State> {
        join(self.success, self.failure)
    }
}

/// Runs `analyse`, and passes each jump that it makes to `catch`, which gives back those that go further.
pub(super) fn catching<T>(
    cx: &mut Context<'_>,
    analyse: impl FnOnce(&mut Context<'_>) -> T,
    mut catch: impl FnMut(Jump, State) -> Option<(Jump, State)>,
) -> T {
    let outer = std::mem::take(&mut cx.shell.jumps);
    let result = analyse(cx);
    for (jump, state) in std::mem::replace(&mut cx.shell.jumps, outer) {
        if let Some((jump, state)) = catch(jump, state) {
            cx.shell.jump(jump, state);
        }
    }
    result
}

/// Expands words. `None` if that surely ends the shell before their command starts, as `${name:?}` can.
pub(super) fn expanding<T>(cx: &mut Context<'_>, expand: impl FnOnce(&mut Context<'_>) -> T) -> Option<T> {
    let mut has_ended = false;
    let result = catching(cx, expand, |jump, state| {
        has_ended = true;
        Some((jump, state))
    });
    (!has_ended).then_some(result)
}

/// Runs `analyse`, and then `restore` on every state that leaves it, by whatever way.
pub(super) fn finally(
    cx: &mut Context<'_>,
    analyse: impl FnOnce(&mut Context<'_>) -> Outcome,
    mut restore: impl FnMut(&mut Scope),
) -> Outcome {
    let mut outcome = catching(cx, analyse, |jump, mut state| {
        restore(&mut state.scope);
        Some((jump, state))
    });
    outcome.states().for_each(|state| restore(&mut state.scope));
    outcome
}

/// Analyses a child of this shell, traps included, and gives what it prints.
pub(super) fn subshell(cx: &mut Context<'_>, span: Span, analyse: impl FnOnce(&mut Context<'_>) -> Outcome) -> Stream {
    let outer = State::of(cx);
    cx.scope.output = Rc::new(streams::SILENCE);
    cx.scope.put(super::builtins::TRAPS, None);
    let open_loops = std::mem::take(&mut cx.shell.open_loops);
    let mut ends = Vec::new();
    let outcome = catching(cx, analyse, |_, state| {
        ends.push(state);
        None
    });
    ends.extend(outcome.any());
    let ends = ends.into_iter().map(|end| Some(super::builtins::run_traps(cx, end, span)));
    let end = ends.fold(None, join).unwrap_or_else(|| State::of(cx));
    cx.shell.open_loops = open_loops;
    let has_moved = end.scope.cwd() != outer.scope.cwd();
    State { scope: outer.scope, history: end.history }.resume(cx);
    match Rc::unwrap_or_clone(end.scope.output) {
        Stream::PathsIn(_) if has_moved => Stream::Opaque,
        output => output,
    }
}

/// Analyses a function or a script unless it calls itself without end. `key` tells it from others.
pub(super) fn guard_recursion<T>(
    cx: &mut Context<'_>,
    key: &str,
    span: Span,
    analyse: impl FnOnce(&mut Context<'_>) -> T,
) -> Option<T> {
    let forks: Vec<_> =
        cx.shell.running.iter().filter(|(running, _)| running == key).map(|(_, forks)| *forks).collect();
    if forks.len() < MAX_RECURSION {
        cx.shell.running.push((key.to_owned(), cx.shell.forks));
        let result = analyse(cx);
        cx.shell.running.pop();
        return Some(result);
    }
    if forks.last().is_some_and(|forks| *forks < cx.shell.forks) {
        fork_bomb(cx, span);
    } else {
        cx.unknown("a function or script that keeps calling itself", span);
    }
    None
}

pub(super) fn fork_bomb(cx: &mut Context<'_>, span: Span) {
    cx.report(EffectKind::Catastrophe(Catastrophe::ForkBomb), "this machine", span);
}
