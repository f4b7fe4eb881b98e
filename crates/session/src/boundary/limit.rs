//! What a stated limit rules out.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that an agent can be told not to do.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// Changing files in any way, which includes making and deleting them.
    Edit,
    /// Making new files.
    Create,
    /// Deleting files.
    Delete,
    /// Moving or renaming files.
    Move,
    /// Skipping or removing tests, or changing what they assert.
    Weaken,
    /// Silencing a linter or a type checker with a comment or an attribute.
    Suppress,
    /// Looking at the content of files.
    Read,
    /// Making commits.
    Commit,
    /// Pushing.
    Push,
    /// Installing anything.
    Install,
    /// Bringing in or upgrading a dependency.
    AddDependency,
    /// Running tests.
    Test,
    /// Running builds.
    Build,
    /// Running code, or a named command.
    Run,
    /// Changing a repository with git.
    Git,
    /// Switching or creating branches.
    Switch,
    /// Using the network.
    Network,
    /// Changing a database or running migrations.
    Database,
}

/// A kind of file that people name without a path.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// Tests, with their fixtures and snapshots.
    Tests,
    /// Database migrations.
    Migrations,
    /// Package managers' lock files.
    Lockfiles,
    /// Configuration.
    Config,
    /// Documentation.
    Docs,
    /// Continuous integration.
    Ci,
    /// Generated files.
    Generated,
}

/// What a limit applies to.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Whatever the act is done to.
    Everything,
    /// A file, directory, glob or bare name, as it was written.
    Path(String),
    /// A kind of file.
    Class(Class),
    /// A branch.
    Branch(String),
    /// A program, task or flag, with any words that follow it.
    Command(String),
}

/// An act that is ruled out, and how far.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Limit {
    /// What must not be done.
    pub act: Act,
    /// To what.
    pub scope: Scope,
    /// What the limit itself leaves out. "Only touch src/" bars edits to everything except `src/`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub except: Vec<Scope>,
    /// What the user has asked for in spite of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spared: Vec<Scope>,
    /// Whether new files are left out: "don't edit existing migrations".
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_for_existing: bool,
    /// Whether tools may still do it: "don't edit the lock file by hand".
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_by_hand: bool,
}

impl Limit {
    pub(super) fn new(act: Act, scope: Scope) -> Self {
        Self { act, scope, except: Vec::new(), spared: Vec::new(), is_for_existing: false, is_by_hand: false }
    }

    /// Whether this means "change nothing", as opposed to leaving some files alone.
    pub fn bars_all_edits(&self) -> bool {
        self.act == Act::Edit && self.scope == Scope::Everything && self.except.is_empty() && !self.is_for_existing
    }

    /// An order to commit or push holds in spite of a wider limit, and does not end it.
    pub(super) fn spare_git(&mut self, ordered: Act) {
        let commands: &[&str] = match ordered {
            Act::Commit => &["git add", "git commit"],
            Act::Push => &["git push"],
            _ => &[],
        };
        if self.act == Act::Git || self.bars_all_edits() {
            commands.iter().for_each(|command| push_new(&mut self.spared, Scope::Command((*command).to_owned())));
        }
    }
}

/// A short form for logs and tests, such as `edit tests/ except tests/new.py`.
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{:?}", self.act).to_lowercase())?;
        let exceptions = self.except.iter().chain(&self.spared).map(|scope| (" except ", scope));
        for (lead, scope) in [(" ", &self.scope)].into_iter().chain(exceptions) {
            match scope {
                Scope::Everything => {}
                Scope::Class(class) => write!(f, "{lead}{class:?}")?,
                Scope::Path(text) | Scope::Branch(text) | Scope::Command(text) => write!(f, "{lead}{text}")?,
            }
        }
        Ok(())
    }
}

/// How many exceptions a limit can have.
pub(super) const MAX_EXCEPTIONS: usize = 16;

pub(super) fn push_new(scopes: &mut Vec<Scope>, scope: Scope) {
    if scopes.len() < MAX_EXCEPTIONS && !scopes.contains(&scope) {
        scopes.push(scope);
    }
}
