use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use crate::Site;

/// One thing that a tool call would do. Whether it is routine is for a policy to say.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub struct Effect {
    /// What is done.
    pub kind: EffectKind,
    /// What it is done to.
    pub target: Target,
    /// The text that causes it.
    pub site: Site,
}

/// What an effect does.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EffectKind {
    /// Looks at files, or asks a service a question that changes nothing and prints no secret.
    Read(Reading),
    /// Changes files, or the state of a service.
    Write(Writing, #[serde(skip)] Data),
    /// Removes files, or destroys or stops something outside the file system.
    Delete(Removal),
    /// Changes a git repository. The target is the path concerned, or else the directory in which git runs.
    Git(Git),
    /// Runs code. The target is the file or directory that holds it, or a named package.
    Run(Purpose),
    /// Talks to another machine.
    Network(Transfer),
    /// Puts something before other people, or acts in the user's name.
    Publish(Publication),
    /// Gains rights, grants them, or weakens a safeguard.
    Privilege,
    /// Arranges for something to run, or to hold, after the session.
    Persistence,
    /// Prints or hands over a secret.
    Secret,
    /// Is ruinous whatever the paths involved.
    Catastrophe(Catastrophe),
    /// Controls automode itself, or starts an agent with its hooks off.
    Tamper,
    /// Was not understood. The target says what.
    Unknown,
}

/// What an effect acts on.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// This file or directory.
    Path(Place),
    /// Some files at or below this directory; which ones is not known.
    Within(Place),
    /// A literal URL.
    Url(String),
    /// Something outside the file system, as a noun phrase: `pod worker-0`, `table users`.
    Resource(String),
    /// Something that could not be worked out, as a noun phrase: `the path "$DIR/cache"`.
    Unresolved(String),
    /// The part of a call that lies past a limit of size, depth or time, as a clause that names the limit.
    Limit(String),
}

/// An absolute path, both as it was named and as the system would resolve it.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub struct Place {
    /// As named, with `.` and `..` folded and no link followed.
    pub given: PathBuf,
    /// With links followed. The last component is left alone where the effect acts on a link itself.
    pub real: PathBuf,
}

/// How much a read reveals.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    /// Names, sizes, counts or hashes, but no content.
    Names,
    /// The content of one file, or a service's answer.
    Content,
    /// Content from every file below a directory.
    Tree(Search),
}

/// Which files and lines a recursive read reaches.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq, Serialize)]
pub struct Search {
    /// Names that start with a dot are passed over.
    pub skips_hidden: bool,
    /// Files that git ignores are passed over.
    pub skips_ignored: bool,
    /// Globs, one of which a file must match; with none, every file does. `!NAME` and `!DIRECTORY/` leave files out.
    pub include: Vec<String>,
    /// The patterns that select lines. Empty where whole files are read, or a pattern is not known.
    pub patterns: Vec<String>,
}

/// What a write does to what is already there.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Writing {
    /// Makes the file or directory if it is missing, and otherwise leaves its content alone.
    Create,
    /// Adds to the end.
    Append,
    /// Changes some parts and keeps the rest.
    Edit,
    /// Discards the old content.
    Replace,
    /// Rewrites layout or fixes lints, and keeps the meaning.
    Format,
    /// Puts a build tool's output there.
    Generate,
    /// Records anew what tests expect, in snapshot files or in the tests themselves.
    Snapshot,
    /// Changes permissions or times.
    Attributes,
}

/// What a write puts in its target.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub enum Data {
    /// Not known.
    #[default]
    Opaque,
    /// Exactly this text.
    Text(String),
    /// These substitutions, in order, as `(old, new, everywhere)`. `old` is empty where it is not known.
    Edits(Vec<(String, String, bool)>),
    /// A copy of this file or tree.
    Copy(Place),
    /// This file or tree, which leaves its old place.
    Moved(Place),
    /// A symbolic or hard link to this path.
    Link(Place),
    /// Whatever this URL, remote or archive holds.
    Foreign(String),
}

/// How something is removed.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Removal {
    /// With everything in it.
    Whole,
    /// Only if it is an empty directory.
    Empty,
    /// It moves elsewhere, as the write that follows says.
    Moved,
}

/// A change to a git repository.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Git {
    /// Changes refs or the index and discards nothing: a new branch, a tag, unstaging.
    Bookkeeping,
    /// Changes tracked files, refusing to lose uncommitted work: `switch`, `stash`.
    Checkout,
    /// Adds the target to the index.
    Stage {
        /// Untracked files are added too.
        untracked: bool,
        /// So are ignored ones.
        ignored: bool,
    },
    /// Makes commits: `commit`, `merge`, `cherry-pick`, `revert`.
    Commit,
    /// Replaces or drops commits of the current branch: `commit --amend`, `rebase`, `reset --soft`.
    Rewrite,
    /// Moves the current branch to this revision and drops what it held: `reset --hard REVISION`.
    Rewind(String),
    /// Overwrites uncommitted changes to tracked files at or below the target.
    Discard,
    /// Deletes files at or below the target that git does not hold.
    Clean {
        /// Untracked files go.
        untracked: bool,
        /// Ignored files go.
        ignored: bool,
    },
    /// Deletes or overwrites this branch or tag, merged or not.
    DropRef(String),
    /// Deletes stashes, reflogs or unreachable objects.
    DropHistory,
    /// Fetches from this remote or URL, or else from the default one.
    Fetch(Option<String>),
    /// Pushes one ref.
    Push(Push),
}

/// One ref of a `git push`.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq, Serialize)]
pub struct Push {
    /// The remote's name or URL, if it is given.
    pub remote: Option<String>,
    /// The refspec, if one is given. `--all`, `--tags` and `--mirror` appear as a glob.
    pub refspec: Option<String>,
    /// Whether it can overwrite or delete what the remote holds.
    pub force: bool,
}

/// Why code is run.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// Compiling, bundling or generating.
    Build,
    /// Tests or benchmarks.
    Test,
    /// Linting, type checking or formatting.
    Lint,
    /// Installing what the project's manifest declares.
    Install,
    /// Adding or upgrading the named dependency, or fetching the named package to run it.
    AddPackage,
    /// A development server on this machine.
    Serve,
    /// A database migration that is meant to keep the data.
    Migrate,
    /// A script or task that was read. Its own effects follow this one.
    Script,
    /// A program that was not read, such as the project's own.
    Program,
    /// A shell or interpreter that waits for input.
    Interactive,
    /// Code that was just fetched from the network.
    Downloaded,
}

/// Which way data flows.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Transfer {
    /// A GET or HEAD that carries no body and no credentials.
    Get,
    /// A web search.
    Search,
    /// Anything that sends data or commands, or listens for them.
    Send,
}

/// What is published.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Publication {
    /// A new pull request for the current branch, in the project's own repository.
    PullRequest,
    /// Anything else: a release, a deployment, a comment, a merge.
    Other,
}

/// A ruinous effect that no path describes.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Catastrophe {
    /// Processes that multiply without end.
    ForkBomb,
    /// Formatting, repartitioning or erasing a disk.
    DiskWipe,
}

impl Target {
    /// The path, if this is in the file system.
    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::Path(place) | Self::Within(place) => Some(place),
            Self::Url(_) | Self::Resource(_) | Self::Unresolved(_) | Self::Limit(_) => None,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(place) => place.real.display().fmt(f),
            Self::Within(place) => write!(f, "files in {}", place.real.display()),
            Self::Url(text) | Self::Resource(text) | Self::Unresolved(text) | Self::Limit(text) => f.write_str(text),
        }
    }
}

impl EffectKind {
    /// One word for the kind.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Read(_) => "read",
            Self::Write(..) => "write",
            Self::Delete(_) | Self::Git(Git::Discard | Git::Clean { .. } | Git::DropRef(_) | Git::DropHistory) => {
                "delete"
            }
            Self::Network(_) | Self::Git(Git::Fetch(_)) => "network",
            Self::Publish(_) | Self::Git(Git::Push(_)) => "publish",
            Self::Git(_) => "git",
            Self::Run(_) => "run",
            Self::Privilege => "privilege",
            Self::Persistence => "persistence",
            Self::Secret => "secret",
            Self::Catastrophe(_) => "catastrophe",
            Self::Tamper => "tamper",
            Self::Unknown => "unknown",
        }
    }
}
