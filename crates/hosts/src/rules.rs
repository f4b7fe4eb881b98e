use std::path::{Path, PathBuf};

use automode_core::{Rule, Verdict};

use crate::{Error, Host, Places, claude, codex, gemini, opencode};

/// Whose a settings file is.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Scope {
    /// The machine's administrator's.
    Managed,
    /// The user's.
    User,
    /// The repository's. Committed or not, such a file can be planted.
    Project,
}

/// A host's own permission rules.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Rules {
    /// The rules, in automode's notation.
    pub rules: Vec<HostRule>,
    /// The rules and files that could not be understood.
    pub faults: Vec<RuleFault>,
}

/// One of a host's permission rules.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct HostRule {
    /// Allow, ask or deny.
    pub verdict: Verdict,
    /// The calls that it covers.
    pub rule: Rule,
    /// Where it stands.
    pub file: PathBuf,
    /// Whose file that is.
    pub scope: Scope,
}

/// A rule, or a whole file of them, that could not be understood.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct RuleFault {
    /// The file.
    pub file: PathBuf,
    /// Whose file that is.
    pub scope: Scope,
    /// The rule's verdict. `None` if that is not known.
    pub verdict: Option<Verdict>,
    /// What is wrong.
    pub problem: String,
}

impl Host {
    /// Reads the permission rules that the host applies in `project`.
    pub fn rules(self, places: &Places, project: &Path) -> Rules {
        let mut rules = Rules::default();
        match self {
            Self::ClaudeCode => claude::rules(&mut rules, places, project),
            Self::Codex => codex::rules(&mut rules, places, project),
            Self::Gemini => gemini::rules(&mut rules, places, project),
            Self::OpenCode => opencode::rules(&mut rules, places, project),
        }
        rules
    }
}

/// Collects the rules of one file.
pub(crate) struct Collector<'a> {
    rules: &'a mut Rules,
    file: &'a Path,
    scope: Scope,
}

impl Rules {
    /// Reads `file` and lets `collect` pick out its rules. A file that cannot be read is a fault.
    pub(crate) fn gather<T>(
        &mut self,
        (file, scope): (PathBuf, Scope),
        read: fn(&Path) -> Result<T, Error>,
        collect: impl FnOnce(&mut Collector<'_>, &T),
    ) {
        let mut collector = Collector { rules: self, file: &file, scope };
        match read(&file) {
            Ok(content) => collect(&mut collector, &content),
            Err(Error::Io { cause, .. }) => collector.fault(None, cause),
            Err(Error::Content { problem, .. }) => collector.fault(None, problem),
            Err(other) => collector.fault(None, other),
        }
    }
}

impl Collector<'_> {
    pub(crate) fn add(&mut self, verdict: Verdict, text: &str) {
        match text.parse() {
            Ok(rule) => self.rules.rules.push(HostRule { verdict, rule, file: self.file.into(), scope: self.scope }),
            Err(error) => self.fault(Some(verdict), error),
        }
    }

    /// Adds a rule for the commands that begin with `prefix`, in which a star stands for itself.
    pub(crate) fn add_prefix(&mut self, verdict: Verdict, prefix: &str) {
        if verdict == Verdict::Allow && prefix.contains('*') {
            self.fault(Some(verdict), format!("the star in `{prefix}` would be taken for a wildcard"));
        } else {
            self.add(verdict, &format!("{}({prefix}:*)", crate::platform::NATIVE_SHELL));
        }
    }

    pub(crate) fn fault(&mut self, verdict: Option<Verdict>, problem: impl ToString) {
        let (file, scope) = (self.file.into(), self.scope);
        self.rules.faults.push(RuleFault { file, scope, verdict, problem: problem.to_string() });
    }
}
