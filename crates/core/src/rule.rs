use std::fmt;
use std::path::Path;
use std::str::FromStr;

use glob::{MatchOptions, Pattern};
use serde::{Deserialize, Serialize};

/// A permission rule as Claude Code writes them: `Tool` or `Tool(pattern)`.
///
/// | Rule | Pattern |
/// |---|---|
/// | `Bash`, `PowerShell` | One simple command. `*` is any text; a final `:*` or ` *` is any further arguments. |
/// | `Read`, `Edit`, `Write` | A gitignore-style path: `//absolute`, `~/in/home`, `/in/project`, `any/depth`. |
/// | `WebFetch` | `domain:example.com`, `domain:*.example.com` |
/// | `Agent`, `Skill` | The subagent's type, or the skill's name. |
/// | `mcp__server`, `mcp__server__tool` | None. |
#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rule {
    tool: String,
    pattern: Option<String>,
}

/// Why a text is not a [`Rule`].
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The pattern's bracket is not closed.
    #[error("rule `{0}` lacks its closing `)`")]
    Unclosed(String),
    /// The part before the bracket is not a tool's name.
    #[error("rule `{0}` must start with a tool's name, as in `Bash(git status:*)`")]
    NoTool(String),
    /// The pattern could never match, so the rule would silently do nothing.
    #[error("rule `{rule}` cannot match: {problem}")]
    Pattern {
        /// The rule as written.
        rule: String,
        /// What is wrong with its pattern.
        problem: String,
    },
}

/// The directories that path patterns start from.
#[derive(Clone, Copy, Debug)]
pub struct Anchors<'a> {
    /// The project's root.
    pub project: &'a Path,
    /// The user's home.
    pub home: &'a Path,
}

/// Tools that share their rules, under the name that stands for all of them.
const FAMILIES: &[(&str, &[&str])] = &[
    ("Agent", &["Task"]),
    ("Bash", &["Monitor"]),
    ("Edit", &["ApplyPatch", "MultiEdit", "NotebookEdit", "Write"]),
    ("Read", &["Glob", "Grep", "LS"]),
];

/// Programs that run whatever their arguments say.
const RUNS_ANYTHING: &str = "bash,sh,zsh,dash,ksh,fish,pwsh,powershell,cmd,cmd /c,eval,exec,source,.,env,sudo,doas,\
    xargs,ssh,timeout,nohup,nice,time,command,watch,python,node,deno,deno run,deno eval,bun,bun run,bun x,tsx,ts-node,\
    ruby,perl,php,lua,osascript,npx,bunx,pnpx,uvx,pipx run,npm,npm run,npm exec,pnpm,pnpm run,pnpm dlx,pnpm exec,yarn,\
    yarn run,yarn dlx,uv,uv run,poetry run,bundle exec,mise exec,mise x,docker run,docker exec,iex,invoke-expression,\
    invoke-command,start-process";

impl Rule {
    /// Whether the rule is about `tool`, whatever its pattern.
    pub fn is_for(&self, tool: &str) -> bool {
        let is_server = self.tool.starts_with("mcp__") && self.tool.matches("__").count() == 1;
        self.tool.eq_ignore_ascii_case(tool)
            || self.tool.eq_ignore_ascii_case(family(tool))
            || (self.tool == "Task" && tool == "Agent")
            || (self.tool.contains('*') && wildcard(&self.tool, tool))
            || (is_server && tool.strip_prefix(&self.tool).is_some_and(|rest| rest.starts_with("__")))
    }

    /// Whether the rule covers every call of `tool`.
    pub fn matches_tool(&self, tool: &str) -> bool {
        self.is_for(tool) && self.pattern.is_none()
    }

    /// Whether the rule covers one simple `command` of a shell tool, given as its words joined by spaces.
    pub fn matches_command(&self, tool: &str, command: &str) -> bool {
        self.matches(tool, |pattern| {
            let fold = |text: &str| {
                let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
                if tool == "PowerShell" { text.to_lowercase() } else { text }
            };
            let (pattern, command) = (fold(pattern), fold(command));
            match open_prefix(&pattern) {
                Some(prefix) => wildcard(prefix, &command) || wildcard(&format!("{prefix} *"), &command),
                None => wildcard(&pattern, &command),
            }
        })
    }

    /// Whether the rule covers the absolute `path`, or a directory above it.
    pub fn matches_path(&self, tool: &str, path: &Path, anchors: Anchors<'_>) -> bool {
        self.matches(tool, |pattern| {
            let (base, glob) = anchor(pattern, anchors);
            let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
            let (Ok(relative), Ok(glob)) = (path.strip_prefix(base), Pattern::new(&glob)) else { return false };
            // Joining nothing adds a final slash, so that `secrets/**` covers the directory itself.
            glob.matches_path_with(&relative.join(""), options)
                || relative.ancestors().any(|part| glob.matches_path_with(part, options))
        })
    }

    /// Like [`matches_path`](Self::matches_path), in any letter case. A rule that restricts must hold on a disk that
    /// ignores case.
    pub fn matches_path_in_any_case(&self, tool: &str, path: &Path, anchors: Anchors<'_>) -> bool {
        let fold = |text: &str| text.to_uppercase().to_lowercase();
        let rule = Self { tool: self.tool.clone(), pattern: self.pattern.as_deref().map(fold) };
        let [other, project, home] = [path, anchors.project, anchors.home].map(|path| fold(&path.to_string_lossy()));
        // Folding can narrow a class such as `[!a-z]`.
        self.matches_path(tool, path, anchors)
            || rule.matches_path(tool, other.as_ref(), Anchors { project: project.as_ref(), home: home.as_ref() })
    }

    /// Whether the rule covers fetching from `host`.
    pub fn matches_host(&self, host: &str) -> bool {
        self.matches("WebFetch", |pattern| {
            let domain = pattern.strip_prefix("domain:").unwrap_or(pattern);
            wildcard(&domain.trim().to_lowercase(), host.trim_end_matches('.'))
        })
    }

    /// Whether the rule covers the subagent type or skill called `name`.
    pub fn matches_name(&self, tool: &str, name: &str) -> bool {
        self.matches(tool, |pattern| wildcard(open_prefix(pattern).unwrap_or(pattern), name))
    }

    /// Whether allowing this would amount to "run anything".
    pub fn is_broad(&self) -> bool {
        if ["Agent", "Workflow"].iter().any(|tool| self.is_for(tool)) {
            return true;
        }
        if !["Bash", "Monitor", "PowerShell"].iter().any(|tool| self.is_for(tool)) {
            return false;
        }
        let Some(pattern) = &self.pattern else { return true };
        let Some((fixed, _)) = pattern.split_once('*') else { return false };
        let fixed = fixed.trim_end_matches(':').to_lowercase();
        // Options such as `-c` and numbers such as a time-out narrow nothing.
        let is_narrowing =
            |word: &&str| !word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) && !word.contains('=');
        let mut words = fixed.split_whitespace().filter(is_narrowing).map(|word| word.trim_matches(['"', '\'']));
        let Some(program) = words.next().and_then(|path| path.rsplit('/').next()) else { return true };
        let unversioned = program.trim_end_matches(".exe").trim_end_matches(|c: char| c == '.' || c.is_ascii_digit());
        let program = if unversioned.is_empty() { program } else { unversioned };
        let fixed = std::iter::once(program).chain(words).collect::<Vec<_>>().join(" ");
        RUNS_ANYTHING.split(',').any(|runner| runner == fixed.trim_end())
    }

    /// Says how to write the rule if it probably does not mean what its author meant.
    pub fn suspicion(&self, home: &Path) -> Option<String> {
        match &self.pattern {
            // Tools have a capital in their names, and MCP tools a prefix.
            None if self.tool.chars().all(|c| c.is_lowercase() || c == '-') => {
                Some(format!("the rule {self} is about a tool of that name; for a command, write Bash({self}:*)"))
            }
            Some(path)
                if Path::new(path).starts_with(home)
                    && !path.starts_with("//")
                    && (self.is_for("Grep") || self.is_for("Write")) =>
            {
                Some(format!("in the rule {self}, `/` is the project's root; an absolute path starts with `//`"))
            }
            _ => None,
        }
    }

    fn matches(&self, tool: &str, test: impl FnOnce(&str) -> bool) -> bool {
        self.is_for(tool) && self.pattern.as_deref().is_none_or(test)
    }
}

fn family(tool: &str) -> &str {
    FAMILIES.iter().find(|(_, members)| members.contains(&tool)).map_or(tool, |(name, _)| name)
}

/// The fixed part of a pattern that accepts any further arguments.
fn open_prefix(pattern: &str) -> Option<&str> {
    pattern.strip_suffix(":*").or_else(|| pattern.strip_suffix(" *")).map(str::trim_end)
}

fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

/// Splits a path pattern into the directory that it starts from and a glob.
fn anchor<'a>(pattern: &str, anchors: Anchors<'a>) -> (&'a Path, String) {
    let starts = [("//", Path::new("/")), ("~/", anchors.home), ("./", anchors.project), ("/", anchors.project)];
    let (base, glob) = match starts.iter().find_map(|(mark, base)| Some((*base, pattern.strip_prefix(mark)?))) {
        Some((base, glob)) => (base, glob.to_owned()),
        None if pattern.trim_end_matches('/').contains('/') => (anchors.project, pattern.to_owned()),
        None => (anchors.project, format!("**/{pattern}")),
    };
    // As in gitignore, two stars that share a component with other text act as one.
    let parts = glob.trim_end_matches('/').split('/');
    let parts: Vec<_> =
        parts.map(|part| if part == "**" { part.to_owned() } else { part.replace("**", "*") }).collect();
    (base, parts.join("/"))
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let text = text.trim();
        let (tool, pattern) = match text.split_once('(') {
            Some((tool, rest)) => (tool, rest.strip_suffix(')').ok_or_else(|| RuleError::Unclosed(text.into()))?),
            None => (text, ""),
        };
        let tool = tool.trim_end();
        if tool.is_empty() || !tool.chars().all(|c| c.is_alphanumeric() || "_-.*".contains(c)) {
            return Err(RuleError::NoTool(text.into()));
        }
        let pattern = pattern.trim().replace("\\(", "(").replace("\\)", ")");
        let rule = Self { tool: tool.into(), pattern: Some(pattern).filter(|pattern| !matches!(&**pattern, "" | "*")) };
        let Some(pattern) = &rule.pattern else { return Ok(rule) };
        let invalid = |problem: &str| RuleError::Pattern { rule: text.into(), problem: problem.into() };
        let is_one_of = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(family(tool)));
        if is_one_of(&["Read", "Edit"]) {
            let (_, glob) = anchor(pattern, Anchors { project: Path::new(""), home: Path::new("") });
            Pattern::new(&glob).map_err(|error| invalid(error.msg))?;
            if pattern.starts_with("$HOME") || pattern.starts_with("${HOME}") {
                return Err(invalid("variables are not expanded; write `~/` for the home directory"));
            }
        } else if is_one_of(&["WebFetch"]) && pattern.contains('/') {
            return Err(invalid("it takes a host, as in `WebFetch(domain:example.com)`"));
        } else if !is_one_of(&["Bash", "PowerShell", "WebFetch", "Agent", "Skill"]) {
            return Err(invalid("only Bash, PowerShell, Read, Edit, Write, WebFetch, Agent and Skill take a pattern"));
        }
        Ok(rule)
    }
}

impl TryFrom<String> for Rule {
    type Error = RuleError;

    fn try_from(text: String) -> Result<Self, RuleError> {
        text.parse()
    }
}

impl From<Rule> for String {
    fn from(rule: Rule) -> Self {
        rule.to_string()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.pattern {
            // Reading takes one backslash away from before a parenthesis.
            Some(pattern) => write!(f, "{}({})", self.tool, pattern.replace(r"\(", r"\\(").replace(r"\)", r"\\)")),
            None => f.write_str(&self.tool),
        }
    }
}
