//! What a word can mean. The keys of `[words]` in a language file are these names, in snake case.

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Tag {
    /// Forbids the verb that it governs: "don't".
    Forbid,
    /// Forbids from any position, in a clause that is understood in full: "no", "off limits", "nicht".
    Ban,
    /// The user keeps the job: "myself".
    Mine,
    /// Bars deleting what a clause with no other verb names: "keep", "has to stay".
    Keep,
    /// Makes a limit of a `Passive` after it: "make sure".
    Wish,
    Without,
    Only,
    /// A weaker "only", which restricts nothing but `Discuss`.
    Just,
    /// "you can".
    Allow,
    /// Makes a request of a question: "could you".
    Please,
    /// "go ahead".
    Proceed,
    Yes,
    No,
    /// Shows that a clause reports or asks: "why", "didn't".
    Report,
    /// Sets a thing against the object before it: "fix the code, not the tests".
    Not,
    /// A subject other than the agent.
    Subject,
    Copula,
    /// "check with me", which forbids together with `Before`.
    Ask,
    /// Shows that a condition is the user's say-so.
    Consent,
    /// "wait for my OK".
    Await,
    /// Holds up the work when it stands alone: "stop".
    Halt,
    /// "start", "continue".
    Begin,
    /// "yet", "for now".
    Yet,

    And,
    Or,
    Comma,
    Colon,
    /// Ends a clause, and any list: "but".
    Break,
    If,
    When,
    Until,
    Unless,
    Before,

    Edit,
    /// An edit whose object is the task, not a file: "implement", "fix".
    Implement,
    /// An edit whose object is likely to be a file, even if it is a plain word.
    Touch,
    /// One kind of edit, a ban on which leaves all others free: "rename".
    Partial,
    Create,
    Delete,
    Read,
    Commit,
    Push,
    Install,
    Run,
    Use,
    Switch,
    /// "plan", "explain".
    Discuss,
    /// A verb that asks for words and for nothing else: "review", but not "investigate".
    Tell,
    /// "rename", "move".
    Move,
    /// Gets a test to pass by asking less of it: "skip", "weaken".
    Weaken,
    /// Names a way to silence a checker: "ts-ignore".
    Suppress,
    /// "nothing else", which forbids where it is a clause of its own.
    NoMore,
    /// A verb's form that gives no order: "changes", "committing".
    Noun,
    /// A verb's form that describes a file, and is a limit only where it is wished for: "isn't changed".
    Passive,
    /// A verb that stands for a command of git: "rebase".
    GitVerb,
    /// A verb's form that is never a negative imperative.
    Positive,

    /// "anything", "files", "code".
    Anything,
    Pronoun,
    /// "else", "other".
    Else,
    Except,
    Existing,
    ByHand,
    Tests,
    Migrations,
    Lockfiles,
    Config,
    Docs,
    Ci,
    Generated,
    Build,
    Dependencies,
    Git,
    Branch,
    /// A usual name for a branch.
    Trunk,
    Network,
    Database,
    /// What rules about commits are usually about, and code cannot check here.
    Secrets,
    /// Makes a name of the word beside it: "folder".
    Folder,
    /// A well-known program.
    Tool,
    Subcommand,

    Path,
    /// One word that was quoted, or spelt like an identifier.
    Name,
    Command,

    /// Changes nothing about a limit.
    Filler,
    Article,
    /// A preposition, after which unknown words say where or how, and not what.
    Place,
    /// Marks the word before it as an object.
    Case,
    /// Not in the lists, or listed so that a part of it is not mistaken. It may narrow a limit in any way.
    Other,
}

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(super) struct Tags(u128);

impl Tags {
    pub(super) const fn of(mut tags: &[Tag]) -> Self {
        let mut bits = 0;
        while let [tag, rest @ ..] = tags {
            bits |= 1 << *tag as u8;
            tags = rest;
        }
        Self(bits)
    }

    pub(super) const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(super) const fn has(self, tag: Tag) -> bool {
        self.meets(Self::of(&[tag]))
    }

    pub(super) const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The set of the named tags.
macro_rules! tags {
    ($($tag:ident)|+) => {
        const { $crate::boundary::tag::Tags::of(&[$($crate::boundary::tag::Tag::$tag),+]) }
    };
}
pub(super) use tags;

pub(super) const CONDITIONS: Tags = tags!(If | When | Until | Unless | Before);
pub(super) const LINKS: Tags = tags!(And | Or | Comma | Colon | Break).with(CONDITIONS);
pub(super) const CHANGES: Tags = tags!(Edit | Implement | Touch | Create | Delete);
pub(super) const VERBS: Tags = tags!(Read | Commit | Push | Install | Run | Use | Switch | Discuss).with(CHANGES);
pub(super) const CLASSES: Tags = tags!(Tests | Migrations | Lockfiles | Config | Docs | Ci | Generated);
pub(super) const LITERALS: Tags = tags!(Path | Name | Command);
pub(super) const THINGS: Tags =
    tags!(Build | Dependencies | Git | Branch | Trunk | Network | Database | Secrets).with(CLASSES).with(LITERALS);
pub(super) const OBJECTS: Tags = tags!(Anything | Pronoun | Else | Folder).with(THINGS);
