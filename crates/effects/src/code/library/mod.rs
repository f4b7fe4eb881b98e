//! What the functions of standard and well-known libraries do.

mod javascript;
mod python;

use automode_core::is_listed;

use super::Language;

/// The names that need no import.
pub(super) const GLOBALS: &str = "builtins";
/// The methods of a path object, which take the path as their first argument.
pub(super) const PATH: &str = "<path>";
/// The methods of the process's environment.
pub(super) const ENVIRONMENT: &str = "<environment>";
/// The methods of a database connection or cursor.
pub(super) const DATABASE: &str = "<database>";
/// The methods that may have an effect when nothing is known of their object.
pub(super) const UNTRACKED: &str = "<untracked>";
/// The member that stands for calling the library itself.
pub(super) const CALL: &str = "()";

/// A module, a class or a kind of object.
#[derive(Debug, PartialEq)]
pub(super) struct Library {
    /// Its names, separated by spaces.
    names: &'static str,
    /// What its members do, with their names separated by spaces.
    members: &'static [(Api, &'static str)],
    /// What every other member does.
    rest: Api,
}

/// What a member of a library is or does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Api {
    /// Has no effect, but may keep, change or call its arguments.
    Pure,
    /// Prints or formats its arguments.
    Show,
    /// Gives a number or a truth value.
    Measure,
    /// Gives its first argument back.
    Same,
    /// Gives the items of its first argument in a new list.
    Collect,
    /// `dict`.
    Mapping,
    /// Gives the data of its first argument in another form.
    Convert,
    /// Turns encoded text into something that a reader cannot see in the code.
    Decode,
    /// Serialises its first argument into its second, a file.
    Dump,
    /// `re.sub`.
    Substitute,
    Range,
    Enumerate,
    /// Is the library of this name.
    Library(&'static str),
    /// Is this text.
    Constant(&'static str),
    /// Is the list of the program's arguments.
    Arguments,
    ArgumentParser,
    Exit,
    /// Is the process's environment.
    Environment,
    GetVariable,
    SetVariable,
    /// Loads a `.env` file into the environment.
    LoadVariables,
    Path(PathApi),
    File(FileApi),
    Process(ProcessApi),
    Http(HttpApi),
    /// Opens a database with this client's dialect.
    Connect(&'static str),
    /// Runs SQL on the database that is its first argument.
    Sql,
    /// Drops every table that an ORM knows.
    DropAll,
    /// Runs text as code.
    Eval,
    /// `getattr`.
    Attribute,
    Import,
    /// Is the module that was started.
    MainModule,
    /// Adds a directory to those that imports search.
    AddSearchPath,
    /// Is not known to be harmless.
    Unlisted,
}

/// Builds a path without touching the disk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PathApi {
    /// Joins its arguments into a path object.
    New,
    /// Joins its arguments; an absolute one starts afresh.
    Join,
    /// Joins its arguments, absolute or not.
    Append,
    Absolute,
    Parent,
    /// Another name in the same directory.
    Sibling,
    /// The same name with another extension.
    Suffix,
    /// The last component, or a part of it.
    Name,
    ExpandHome,
    Home,
    Current,
    TempRoot,
    /// A new file or directory in the temp directory.
    TempEntry,
    /// JavaScript's `URL`.
    Url,
}

/// Acts on the path that is its first argument, and perhaps on its second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FileApi {
    /// Reads or writes, as its mode says.
    Open,
    Read,
    /// Reads if it is given a path, as a parser's `read` does and a stream's does not.
    ReadNamed,
    /// Looks at a file, but not at its content.
    Look,
    Exists,
    /// Gives the names in a directory.
    List,
    /// Gives the paths in a directory that match a pattern, if there is one.
    Entries,
    Glob,
    Walk,
    Write,
    /// Writes its object to the path that is its argument, if it has one.
    Export,
    Append,
    Create,
    Attributes,
    Remove,
    RemoveEmpty,
    RemoveTree,
    Copy,
    /// Like `Copy`, but into the destination if that is a directory.
    CopyInto,
    Move,
    MoveInto,
    Link,
    ChangeDirectory,
    /// `logging.basicConfig`.
    Log,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ProcessApi {
    /// Takes text for a shell.
    Shell,
    /// Takes a list of words, or text.
    Run,
    /// Takes a program and a list of arguments.
    Spawn,
    /// Starts something in a way that is not followed.
    Other,
    Kill,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum HttpApi {
    /// A GET, unless further arguments say otherwise.
    Get,
    Send,
    /// Takes the method before the URL.
    Request,
    /// Describes a request for a later call.
    Prepare,
}

impl Library {
    const fn pure(names: &'static str, members: &'static [(Api, &'static str)]) -> Self {
        Self { names, members, rest: Api::Pure }
    }

    const fn only(names: &'static str, members: &'static [(Api, &'static str)]) -> Self {
        Self { names, members, rest: Api::Unlisted }
    }

    pub(super) fn find(language: Language, name: &str) -> Option<&'static Self> {
        let libraries = match language {
            Language::Python => python::LIBRARIES,
            Language::JavaScript => javascript::LIBRARIES,
        };
        libraries.iter().find(|library| is_listed(library.names, name))
    }

    pub(super) fn name(&self) -> &'static str {
        self.names.split(' ').next().unwrap_or_default()
    }

    pub(super) fn listed(&self, name: &str) -> Option<Api> {
        self.members.iter().find(|(_, names)| is_listed(names, name)).map(|(api, _)| *api)
    }

    pub(super) fn member(&self, name: &str) -> Api {
        self.listed(name).unwrap_or(self.rest)
    }

    /// Whether nothing is missed if the analysis loses track of the library.
    pub(super) fn is_harmless(&self) -> bool {
        // What a path object can do is recognised by the method's name alone.
        self.name() == "pathlib.Path" || self.rest == Api::Pure && self.members.iter().all(|(api, _)| api.is_harmless())
    }
}

impl Api {
    /// Whether nothing is missed if it is called out of the analysis's sight.
    pub(super) fn is_harmless(self) -> bool {
        matches!(
            self,
            Self::Pure
                | Self::Show
                | Self::Measure
                | Self::Same
                | Self::Collect
                | Self::Exit
                | Self::Mapping
                | Self::Convert
                | Self::Decode
                | Self::Dump
                | Self::Substitute
                | Self::Range
                | Self::Enumerate
                | Self::Constant(_)
                | Self::Path(_)
                | Self::File(FileApi::Look | FileApi::Exists | FileApi::List | FileApi::Entries | FileApi::ReadNamed)
        )
    }
}

/// Whether an attribute of this name leads to the interpreter's insides, and from there to anything.
pub(super) fn is_backdoor(language: Language, name: &str) -> bool {
    match language {
        Language::Python if name.starts_with("__") && name.ends_with("__") => !is_listed(python::PLAIN_DUNDERS, name),
        Language::Python => is_listed(python::BACKDOORS, name.trim_start_matches('_')),
        Language::JavaScript => is_listed(javascript::BACKDOORS, name),
    }
}
