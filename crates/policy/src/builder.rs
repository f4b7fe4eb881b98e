use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fmt};

use automode_classifier::{Classifier, Model};
use automode_effects::{Analyser, Programs, Workspace};
use automode_transcript::Tools;
use once_cell::sync::{Lazy, OnceCell};

use crate::ledger::InMemory;
use crate::{Gate, Ledger, Settings};

pub(crate) type Connect = Box<dyn FnOnce() -> Result<Classifier, String> + Send>;

const INSTRUCTION_FILES: &[&str] = &["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];

/// Sets up a [`Gate`]. It reads no config file, so a repository has no way to loosen it.
#[must_use]
pub struct GateBuilder {
    project: PathBuf,
    workspace: Option<Workspace>,
    settings: Settings,
    programs: Programs,
    tools: Tools,
    connect: Option<Connect>,
    ledger: Box<dyn Ledger>,
    instruction_files: Vec<PathBuf>,
    caches: bool,
}

/// Why a [`Gate`] cannot be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// Without it, `~` and the user's own files could not be told from any others.
    #[error("the user's home directory is not known; set HOME, or give the gate a workspace")]
    NoHome,
}

impl Gate {
    /// Starts to set up a gate for the project in this directory, with this process's home and environment.
    pub fn builder(project: impl AsRef<Path>) -> GateBuilder {
        GateBuilder {
            project: project.as_ref().to_owned(),
            workspace: None,
            settings: Settings::default(),
            programs: Programs::default(),
            tools: Tools::default(),
            connect: None,
            ledger: Box::<InMemory>::default(),
            instruction_files: INSTRUCTION_FILES.iter().map(PathBuf::from).collect(),
            caches: true,
        }
    }

    /// Starts to set up a gate for a workspace that is described in full.
    pub fn builder_in(workspace: Workspace) -> GateBuilder {
        GateBuilder { workspace: Some(workspace), ..Self::builder("") }
    }
}

impl GateBuilder {
    /// Sets the rules, the mode and the limits.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Teaches the analyser further programs.
    pub fn programs(self, programs: Programs) -> Self {
        Self { programs, ..self }
    }

    /// Sets what the classifier is shown of each tool's input.
    pub fn tools(self, tools: Tools) -> Self {
        Self { tools, ..self }
    }

    /// Lets `model` judge the calls that are not routine, with the classifier's default settings.
    pub fn model(self, model: Arc<dyn Model>) -> Self {
        self.classifier(|| Ok(Classifier::new(model)))
    }

    /// Lets a classifier judge the calls that are not routine. It is made when the first such call comes, and if that
    /// fails the user is asked, with the error as the reason.
    pub fn classifier(self, connect: impl FnOnce() -> Result<Classifier, String> + Send + 'static) -> Self {
        Self { connect: Some(Box::new(connect)), ..self }
    }

    /// Keeps approvals and the provider's breaker somewhere other than in memory.
    pub fn ledger(self, ledger: impl Ledger + 'static) -> Self {
        Self { ledger: Box::new(ledger), ..self }
    }

    /// Adds files of instructions to `AGENTS.md`, `CLAUDE.md` and `GEMINI.md`. Relative paths start at the project.
    pub fn instruction_files(mut self, files: impl IntoIterator<Item = PathBuf>) -> Self {
        self.instruction_files.splice(..0, files);
        self
    }

    /// Does without the cache of the model's answers, which is of no use to a process that judges one call.
    pub fn without_cache(self) -> Self {
        Self { caches: false, ..self }
    }

    /// Makes the gate.
    pub fn build(self) -> Result<Gate, BuildError> {
        let workspace = match self.workspace {
            Some(workspace) => workspace,
            None => Workspace::new(&self.project, env::home_dir().ok_or(BuildError::NoHome)?).with_process_variables(),
        };
        Ok(Gate {
            workspace,
            analyser: Analyser::new(self.programs),
            settings: self.settings,
            tools: self.tools,
            classifier: self.connect.map(Lazy::new),
            cache: self.caches.then(OnceCell::new),
            ledger: self.ledger,
            instruction_files: self.instruction_files,
        })
    }
}

impl fmt::Debug for GateBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GateBuilder").field("settings", &self.settings).finish_non_exhaustive()
    }
}
