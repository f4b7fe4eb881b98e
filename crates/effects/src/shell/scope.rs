//! What a shell knows at one point of a script.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::Workspace;
use crate::command::Value;

#[derive(Clone, Debug)]
pub(crate) struct Scope {
    cwd: Option<PathBuf>,
    variables: BTreeMap<String, Value>,
}

impl Scope {
    pub(crate) fn new(cwd: PathBuf) -> Self {
        Self { cwd: Some(cwd), variables: BTreeMap::new() }
    }

    /// The working directory, if it is known.
    pub(crate) fn cwd(&self) -> Option<&Path> {
        self.cwd.as_deref()
    }

    pub(crate) fn set_cwd(&mut self, cwd: Option<PathBuf>) {
        self.cwd = cwd;
    }

    pub(crate) fn set(&mut self, name: &str, value: Value) {
        self.variables.insert(name.to_owned(), value);
    }

    pub(crate) fn variable(&self, name: &str, workspace: &Workspace) -> Option<Value> {
        self.variables.get(name).cloned().or_else(|| workspace.variable(name).map(|text| Value::Known(text.into())))
    }
}
