use serde_json::Value;

use crate::Action;

/// The language of a shell tool.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Dialect {
    /// Bash and other POSIX shells.
    Bash,
    /// PowerShell.
    PowerShell,
}

/// One substitution of an edit.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Replacement<'a> {
    /// The text that goes. Empty where the tool does not say.
    pub old: &'a str,
    /// The text that takes its place.
    pub new: &'a str,
    /// Whether every occurrence is replaced.
    pub all: bool,
}

/// An [`Action`], sorted by what its tool does.
#[derive(Clone, Debug, Eq, PartialEq)]
#[expect(missing_docs, reason = "the fields repeat the tools' own argument names")]
pub enum Call<'a> {
    /// `Bash`, `Monitor` or `PowerShell`.
    Shell { dialect: Dialect, command: &'a str },
    /// `Write`: replaces a whole file.
    Write { path: &'a str, content: &'a str },
    /// `Edit`, `MultiEdit` or `NotebookEdit`.
    Edit { path: &'a str, replacements: Vec<Replacement<'a>> },
    /// `ApplyPatch`: a `*** Begin Patch` document in the field `patch`.
    Patch { text: &'a str },
    /// `Read`: shows one file.
    Read { path: &'a str },
    /// `Grep`: shows matching lines from a file or a tree.
    Search { pattern: &'a str, path: Option<&'a str>, glob: Option<&'a str> },
    /// `Glob` or `LS`: shows names alone.
    List { path: Option<&'a str> },
    /// `WebFetch`.
    Fetch { url: &'a str },
    /// `WebSearch`.
    WebSearch,
    /// `Skill`.
    Skill { name: &'a str },
    /// Hands work to another agent, now or later.
    Delegate { task: &'a str },
    /// A tool that changes only the agent's own state: to-do lists, plan mode, questions and the like.
    Bookkeeping,
    /// A tool of an MCP server.
    Mcp { server: &'a str, tool: &'a str },
    /// A built-in tool whose input lacks this field, or has the wrong type in it.
    Malformed { field: &'static str },
    /// A tool that automode does not know.
    Other,
}

const BOOKKEEPING: &[&str] = &[
    "AskUserQuestion",
    "EnterPlanMode",
    "ExitPlanMode",
    "LSP",
    "ListMcpResourcesTool",
    "ReadMcpResourceTool",
    "SendMessage",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TeamCreate",
    "TeamDelete",
    "TodoRead",
    "TodoWrite",
    "ToolSearch",
    "classify_result",
];

impl<'a> Call<'a> {
    pub(crate) fn of(action: &'a Action) -> Self {
        Self::parse(&action.tool, &action.input).unwrap_or_else(|field| Self::Malformed { field })
    }

    fn parse(tool: &'a str, input: &'a Value) -> Result<Self, &'static str> {
        let required = |field| text(input, field);
        let optional = |field| input.get(field).filter(|value| !value.is_null()).map(|_| required(field)).transpose();
        Ok(match tool {
            "Bash" | "Monitor" => Self::Shell { dialect: Dialect::Bash, command: required("command")? },
            "PowerShell" => Self::Shell { dialect: Dialect::PowerShell, command: required("command")? },
            "Write" => Self::Write { path: required("file_path")?, content: required("content")? },
            "Edit" => Self::Edit { path: required("file_path")?, replacements: vec![replacement(input)?] },
            "MultiEdit" => {
                let edits = input.get("edits").and_then(Value::as_array).ok_or("edits")?;
                let replacements = edits.iter().map(replacement).collect::<Result<_, _>>()?;
                Self::Edit { path: required("file_path")?, replacements }
            }
            "NotebookEdit" => {
                let cell = Replacement { old: "", new: optional("new_source")?.unwrap_or_default(), all: false };
                Self::Edit { path: required("notebook_path")?, replacements: vec![cell] }
            }
            "ApplyPatch" => Self::Patch { text: required("patch")? },
            "Read" => Self::Read { path: required("file_path")? },
            "Grep" => Self::Search { pattern: required("pattern")?, path: optional("path")?, glob: optional("glob")? },
            "Glob" | "LS" => Self::List { path: optional("path")? },
            "WebFetch" => Self::Fetch { url: required("url")? },
            "WebSearch" => Self::WebSearch,
            "Skill" => Self::Skill { name: required("skill")? },
            "Agent" | "Task" | "CronCreate" | "ScheduleWakeup" => {
                Self::Delegate { task: optional("prompt")?.unwrap_or_default() }
            }
            "Workflow" => Self::Delegate { task: optional("script")?.unwrap_or_default() },
            _ if BOOKKEEPING.contains(&tool) => Self::Bookkeeping,
            _ => match tool.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")) {
                Some((server, tool)) => Self::Mcp { server, tool },
                None => Self::Other,
            },
        })
    }

    /// Whether the tool is on the allowlist of tools that change nothing.
    pub fn is_allowlisted(&self) -> bool {
        matches!(self, Self::Read { .. } | Self::Search { .. } | Self::List { .. } | Self::Bookkeeping)
    }

    /// Whether every well-formed call of this tool [is allowlisted](Self::is_allowlisted).
    pub fn is_allowlisted_tool(tool: &str) -> bool {
        matches!(tool, "Read" | "Grep" | "Glob" | "LS") || BOOKKEEPING.contains(&tool)
    }

    /// Whether the tool exists to change files.
    pub fn is_edit(&self) -> bool {
        matches!(self, Self::Write { .. } | Self::Edit { .. } | Self::Patch { .. })
    }
}

fn text<'a>(input: &'a Value, field: &'static str) -> Result<&'a str, &'static str> {
    input.get(field).and_then(Value::as_str).ok_or(field)
}

fn replacement(edit: &Value) -> Result<Replacement<'_>, &'static str> {
    let all = edit.get("replace_all").and_then(Value::as_bool).unwrap_or_default();
    Ok(Replacement { old: text(edit, "old_string")?, new: text(edit, "new_string")?, all })
}
