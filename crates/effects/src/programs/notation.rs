//! The short notations inside an entry: roles, flags, effects and wildcards. The build script shares this file.

/// What a program does with a word, or with the target of an effect.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Role<'a> {
    Text,
    Args,
    Command,
    Shell,
    Sql,
    Chdir,
    Env,
    Path(PathRole),
    Resource(ResourceRole),
    /// A Rust function, as `module::function`.
    Function(&'a str),
}

/// A role whose word is a path.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum PathRole {
    Read,
    Tree,
    Names,
    Create,
    Append,
    Edit,
    Replace,
    Format,
    Generate,
    Snapshot,
    Attributes,
    Fetch,
    Delete,
    Rmdir,
    Build,
    Test,
    TestFile,
    Lint,
    Install,
    Migrate,
    Serve,
    Program,
}

/// A role whose word names something outside the file system.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum ResourceRole {
    Query,
    Change,
    Destroy,
    Get,
    Send,
    Package,
    Interactive,
    Downloaded,
    Publish,
    Privilege,
    Persistence,
    Secret,
    Wipe,
    Tamper,
    Unknown,
}

impl<'a> Role<'a> {
    pub(super) fn parse(name: &'a str) -> Option<Self> {
        Some(match name {
            "" | "text" => Self::Text,
            "args" => Self::Args,
            "command" => Self::Command,
            "shell" => Self::Shell,
            "sql" => Self::Sql,
            "chdir" => Self::Chdir,
            "env" => Self::Env,
            "read" => Self::Path(PathRole::Read),
            "tree" => Self::Path(PathRole::Tree),
            "names" => Self::Path(PathRole::Names),
            "create" => Self::Path(PathRole::Create),
            "append" => Self::Path(PathRole::Append),
            "edit" => Self::Path(PathRole::Edit),
            "replace" => Self::Path(PathRole::Replace),
            "format" => Self::Path(PathRole::Format),
            "generate" => Self::Path(PathRole::Generate),
            "snapshot" => Self::Path(PathRole::Snapshot),
            "attributes" => Self::Path(PathRole::Attributes),
            "fetch" => Self::Path(PathRole::Fetch),
            "delete" => Self::Path(PathRole::Delete),
            "rmdir" => Self::Path(PathRole::Rmdir),
            "build" => Self::Path(PathRole::Build),
            "test" => Self::Path(PathRole::Test),
            "test-file" => Self::Path(PathRole::TestFile),
            "lint" => Self::Path(PathRole::Lint),
            "install" => Self::Path(PathRole::Install),
            "migrate" => Self::Path(PathRole::Migrate),
            "serve" => Self::Path(PathRole::Serve),
            "program" => Self::Path(PathRole::Program),
            "query" => Self::Resource(ResourceRole::Query),
            "change" => Self::Resource(ResourceRole::Change),
            "destroy" => Self::Resource(ResourceRole::Destroy),
            "get" => Self::Resource(ResourceRole::Get),
            "send" => Self::Resource(ResourceRole::Send),
            "package" => Self::Resource(ResourceRole::Package),
            "interactive" => Self::Resource(ResourceRole::Interactive),
            "downloaded" => Self::Resource(ResourceRole::Downloaded),
            "publish" => Self::Resource(ResourceRole::Publish),
            "privilege" => Self::Resource(ResourceRole::Privilege),
            "persistence" => Self::Resource(ResourceRole::Persistence),
            "secret" => Self::Resource(ResourceRole::Secret),
            "wipe" => Self::Resource(ResourceRole::Wipe),
            "tamper" => Self::Resource(ResourceRole::Tamper),
            "unknown" => Self::Resource(ResourceRole::Unknown),
            _ if name.contains("::") => Self::Function(name),
            _ => return None,
        })
    }
}

/// One word of a `flags` list, such as `-o|--output=replace`.
#[derive(Clone, Copy, Debug)]
pub(super) struct FlagSpec<'a> {
    /// Its spellings, between bars.
    pub(super) names: &'a str,
    pub(super) takes: Takes,
    /// The roles of its values, between commas.
    pub(super) roles: &'a str,
}

/// Which values follow a flag.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Takes {
    Nothing,
    /// One, and only in the same word.
    Optional,
    /// One for each role.
    Fixed,
    /// Every word up to the next flag.
    Many,
}

impl<'a> FlagSpec<'a> {
    pub(super) fn parse(word: &'a str) -> Self {
        let Some((names, value)) = word.split_once('=') else {
            return Self { names: word, takes: Takes::Nothing, roles: "" };
        };
        match (value.strip_prefix('?'), value.strip_suffix("...")) {
            (Some(roles), _) => Self { names, takes: Takes::Optional, roles },
            (_, Some(roles)) => Self { names, takes: Takes::Many, roles },
            _ => Self { names, takes: Takes::Fixed, roles: value },
        }
    }
}

/// The `(role, target)` pairs of an `effects` list.
pub(super) fn effects(list: &str) -> impl Iterator<Item = (&str, &str)> {
    let clauses = list.split(';').map(str::trim).filter(|clause| !clause.is_empty());
    clauses.map(|clause| clause.split_once(' ').unwrap_or((clause, "")))
}

/// The `(flags, values)` pairs of the key of a `when` table.
pub(super) fn conditions(key: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    key.split(' ').map(|word| word.split_once('=').map_or((word, None), |(names, values)| (names, Some(values))))
}
