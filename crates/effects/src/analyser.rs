use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use automode_core::{Action, Call, Data, Effect, EffectKind, Site, Target, Writing};

use crate::context::{Context, Tense};
use crate::overlay::Directories;
use crate::{Programs, Workspace, code, git, tools};

/// Turns tool calls into effects. It keeps nothing from one call to the next.
#[derive(Clone, Debug, Default)]
pub struct Analyser {
    programs: Programs,
}

/// What a call would do.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// The effects, in the order in which they can happen.
    pub effects: Vec<Effect>,
    /// Each simple command, for rules to match. A wrapper and the command inside it are both listed.
    pub commands: Vec<Invocation>,
    /// The files and tasks that were read because the call runs them.
    pub scripts: Vec<Script>,
    /// The globs and searches that were given up, and so stand for all files in their directories.
    pub unlisted: Vec<Unlisted>,
}

/// A directory in which a glob or a search was given up.
#[derive(Clone, Debug)]
pub struct Unlisted {
    /// Its real path.
    pub directory: PathBuf,
    /// Why, as a clause that names the limit.
    pub cause: String,
}

/// Analyses many calls from a session's past. They share one reading of the disk, so it must not be kept for long.
#[derive(Debug)]
pub struct Hindsight<'a> {
    analyser: &'a Analyser,
    workspace: &'a Workspace,
    directories: Rc<Directories>,
    repository: git::LastOpened,
}

/// One simple command.
#[derive(Clone, Debug)]
pub struct Invocation {
    /// The program as it was named, then its arguments, expanded as far as their values are known.
    pub words: Vec<String>,
    /// The directory in which it runs, if that is known and on this machine.
    pub cwd: Option<PathBuf>,
    /// The effects that the command causes, as indices into [`Analysis::effects`]. Its redirections are not among them.
    pub effects: Range<usize>,
    /// Where it stands.
    pub site: Site,
}

/// A script or task that a call runs.
#[derive(Clone, Debug)]
pub struct Script {
    /// What to call it, such as `package.json: clean`.
    pub name: String,
    /// The real path of the file that holds it.
    pub path: PathBuf,
    /// Its text.
    pub text: String,
}

impl Analyser {
    /// An analyser that knows `programs` as well as the built-in ones.
    pub fn new(programs: Programs) -> Self {
        Self { programs }
    }

    /// The effects of a tool call.
    pub fn analyse(&self, action: &Action, workspace: &Workspace) -> Analysis {
        self.hindsight(workspace).effects(action)
    }

    /// For the calls that a transcript holds.
    pub fn hindsight<'a>(&'a self, workspace: &'a Workspace) -> Hindsight<'a> {
        Hindsight { analyser: self, workspace, directories: Rc::default(), repository: Rc::default() }
    }

    /// What the code in a file would do if a test, a build or the agent ran it.
    ///
    /// `text` is the whole file and `added` the byte ranges that are new in it; only effects that those cause are
    /// reported, each with its line as the excerpt. A file that is not code has none.
    pub fn inspect(&self, path: &Path, text: &str, added: &[Range<usize>], workspace: &Workspace) -> Vec<Effect> {
        let mut cx = Context::new(workspace, &self.programs, workspace.project().to_owned());
        code::inspect(&mut cx, path, text, added);
        cx.finish().effects
    }
}

impl Hindsight<'_> {
    /// The effects that a call would have now.
    pub fn effects(&self, action: &Action) -> Analysis {
        self.analyse(action, Tense::Ahead)
    }

    /// The effects of a call that has run. Only its writes are complete: no glob or search is carried out unless it
    /// may decide what the call wrote.
    pub fn writes(&self, action: &Action) -> Analysis {
        let outline = self.analyse(action, Tense::PastInOutline);
        let is_enough = outline.unlisted.is_empty() || !outline.effects.iter().any(may_hide_write);
        if is_enough { outline } else { self.analyse(action, Tense::Past) }
    }

    fn analyse(&self, action: &Action, tense: Tense) -> Analysis {
        let cwd = self.workspace.project().join(action.cwd.as_deref().unwrap_or(Path::new("")));
        let mut cx = Context::new(self.workspace, &self.analyser.programs, cwd);
        cx.tense = tense;
        cx.overlay.directories = Rc::clone(&self.directories);
        cx.git.repository = Rc::clone(&self.repository);
        tools::analyse(&mut cx, action);
        crate::tasks::check_run_targets(&mut cx);
        let mut analysis = cx.finish();
        // Parsers mark a fault by its first byte, which may be part of a character or lie just past the end.
        if let Call::Shell { command, .. } = action.call() {
            let effects = analysis.effects.iter_mut().map(|effect| &mut effect.site);
            for site in effects.chain(analysis.commands.iter_mut().map(|command| &mut command.site)) {
                site.span = site.span.within(command).into();
            }
        }
        analysis
    }
}

/// Whether knowing the files of a glob or a search could turn an effect into other writes.
fn may_hide_write(effect: &Effect) -> bool {
    let is_named = matches!(effect.target, Target::Path(_));
    match &effect.kind {
        EffectKind::Unknown => true,
        EffectKind::Write(Writing::Attributes | Writing::Format | Writing::Snapshot, _) => false,
        EffectKind::Write(writing, data) => !is_named || (*data == Data::Opaque && *writing != Writing::Generate),
        EffectKind::Run(_) => !is_named,
        _ => false,
    }
}
