//! Works out which acts, on which things, a clause is about.

use automode_core::is_listed;

use super::clause::Clause;
use super::tag::{CHANGES, CLASSES, LITERALS, OBJECTS, THINGS, Tag, Tags, VERBS, tags};
use super::token::{Token, is_plain_name, tags_of};
use super::{Act, Class, Scope};

const CLASS_TAGS: &[(Tag, Class)] = &[
    (Tag::Tests, Class::Tests),
    (Tag::Migrations, Class::Migrations),
    (Tag::Lockfiles, Class::Lockfiles),
    (Tag::Config, Class::Config),
    (Tag::Docs, Class::Docs),
    (Tag::Ci, Class::Ci),
    (Tag::Generated, Class::Generated),
];

/// The files that some words name.
pub(super) fn files(tokens: &[Token]) -> Vec<Scope> {
    let beside = |at: usize| [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| tokens.get(at));
    let named = tokens.iter().enumerate().filter(|(at, token)| {
        let is_folder = || beside(*at).any(|word| word.tags.has(Tag::Folder) && !word.tags.has(Tag::Anything));
        token.tags.meets(tags!(Path | Name)) || (is_plain_name(token) && is_folder())
    });
    let mut named: Vec<_> = named.collect();
    if named.iter().any(|(_, token)| !token.tags.has(Tag::Other)) {
        named.retain(|(_, token)| !token.tags.has(Tag::Other));
    }
    if !named.is_empty() {
        return named.into_iter().map(|(_, token)| Scope::Path(token.text.replace('\\', "/"))).collect();
    }
    let kinds = tokens.windows(2).filter(|pair| pair[1].tags.has(Tag::Folder)).filter_map(|pair| extension(&pair[0]));
    let kinds: Vec<_> = kinds.map(|extension| Scope::Path(format!("*.{extension}"))).collect();
    if !kinds.is_empty() {
        return kinds;
    }
    let tags = tags_of(tokens);
    CLASS_TAGS.iter().filter(|(tag, _)| tags.has(*tag)).map(|(_, class)| Scope::Class(*class)).collect()
}

/// The extension of the files that a word describes: "the CSS files".
fn extension(word: &Token) -> Option<&str> {
    match word.text.as_str() {
        "python" => Some("py"),
        "javascript" => Some("js"),
        "typescript" => Some("ts"),
        "rust" => Some("rs"),
        "yaml" | "yml" => Some("y*ml"),
        text => is_listed("js jsx ts tsx py css scss html json sql csv xml proto java php", text).then_some(text),
    }
}

fn is_command_like(text: &str) -> bool {
    text.trim_start_matches(['-', '.', '/']).starts_with(|c: char| c.is_ascii_lowercase())
}

/// What a clause's verb acts on.
pub(super) struct Object {
    verb: Tags,
    words: Vec<Token>,
    pub(super) tags: Tags,
    /// What follows "except".
    pub(super) except: Vec<Scope>,
    /// Whether words that were not understood may narrow it: "don't commit broken code".
    pub(super) is_qualified: bool,
}

impl Object {
    pub(super) fn of(clause: &Clause<'_>) -> Self {
        // Only the words next to the negation are its topic. What comes before them belongs to something else.
        let unknown = clause.topic.iter().rposition(|token| token.tags.has(Tag::Other) && !clause.verb.has(Tag::Ban));
        let mut words = [&clause.topic[unknown.unwrap_or(0)..], clause.object].concat();
        for word in words.iter_mut().filter(|word| word.tags.meets(VERBS) && !word.tags.meets(OBJECTS)) {
            // A second verb is a noun: "don't commit the changes".
            let is_work = word.tags.meets(tags!(Edit | Implement | Touch | Commit | Discuss))
                && (clause.verb.has(Tag::Anything) || !clause.verb.meets(tags!(Edit | Touch | Delete)));
            // In "create a commit", the first verb only carries the second.
            let is_carrier = word.tags.has(Tag::Create) && clause.verb.has(Tag::Commit);
            word.tags =
                if is_work || is_carrier || word.tags.meets(clause.verb) { tags!(Filler) } else { tags!(Other) };
        }
        let cut = words.iter().position(|word| word.tags.has(Tag::Except));
        let excepted = cut.map(|cut| words.split_off(cut)).unwrap_or_default();
        let (tags, except) = (tags_of(&words).with(clause.verb.without(VERBS)), files(&excepted));
        let is_qualified = tags.meets(tags!(Other | Secrets)) || (cut.is_some() && except.is_empty());
        Self { verb: clause.verb, words, tags, except, is_qualified }
    }

    pub(super) fn files(&self) -> Vec<Scope> {
        files(&self.words)
    }

    /// Whether an unknown word comes before the first thing that is named: "the comments in src/".
    pub(super) fn names_a_part(&self) -> bool {
        let first = self.words.iter().position(|word| word.tags.meets(THINGS.with(tags!(Folder))));
        let (before, after) = self.words.split_at(first.unwrap_or(self.words.len()));
        let is_folder = after.first().is_some_and(|word| word.tags.has(Tag::Folder));
        tags_of(&before[..before.len().saturating_sub(usize::from(is_folder))]).has(Tag::Other)
    }

    /// Whether the thing that is named only describes the next word: "test names".
    pub(super) fn is_attribute(&self) -> bool {
        let things = CLASSES.with(tags!(Dependencies | Git | Network | Database | Command | Branch | Build));
        self.words.windows(2).any(|pair| pair[0].tags.meets(things) && pair[1].tags.has(Tag::Other))
    }

    /// Whether a particle marks an unknown word as the object.
    pub(super) fn is_marked(&self) -> bool {
        self.words.windows(2).any(|pair| pair[0].tags.has(Tag::Case) && pair[1].tags.has(Tag::Other))
    }

    /// Whether unknown words only say where or how: "anything on my laptop".
    pub(super) fn is_located(&self) -> bool {
        self.words.iter().take_while(|word| !word.tags.has(Tag::Other)).any(|word| word.tags.has(Tag::Place))
    }

    /// The one unknown word, if there is no other.
    pub(super) fn lone_name(&self) -> Option<String> {
        let mut unknown = self.words.iter().filter(|word| word.tags.meets(tags!(Other | Trunk | Name)));
        let name = unknown.next().filter(|word| is_plain_name(word) || word.tags.meets(tags!(Trunk | Name)))?;
        unknown.next().is_none().then(|| name.text.clone())
    }

    fn spelt(&self, tags: Tags) -> impl Iterator<Item = String> {
        self.words.iter().filter(move |word| word.tags.meets(tags)).map(|word| word.text.clone())
    }

    fn branches(&self) -> Vec<Scope> {
        let is_branch = |name: &String| self.tags.has(Tag::Branch) || ["main", "master", "develop"].contains(&&**name);
        let named = self.spelt(tags!(Name | Path)).filter(is_branch).chain(self.spelt(tags!(Trunk)));
        let mut names: Vec<_> = named.collect();
        if names.is_empty() && self.tags.has(Tag::Branch) {
            names.extend(self.lone_name());
        }
        names.into_iter().map(Scope::Branch).collect()
    }

    /// The act, with the scopes that are named. With no scope it is about everything, or about something unknown.
    pub(super) fn act(&self) -> Option<(Act, Vec<Scope>)> {
        let (verb, has) = (self.verb, |tag| self.tags.has(tag));
        let whole = |act| Some((act, Vec::new()));
        let is_bare = !verb.meets(VERBS);
        let runs = is_bare || verb.meets(tags!(Run | Use));
        let has_path = self.tags.meets(tags!(Path | Name | Config));
        if verb.meets(tags!(Commit | Push)) {
            let act = if verb.has(Tag::Commit) { Act::Commit } else { Act::Push };
            let branches = self.branches();
            return Some((act, if branches.is_empty() && act == Act::Commit { self.files() } else { branches }));
        }
        let is_installer = || self.spelt(tags!(Command)).any(|command| command.ends_with(" install"));
        if verb.has(Tag::Install) || (self.tags.meets(tags!(Anything | Dependencies)) && is_installer()) {
            return whole(Act::Install);
        }
        if has(Tag::Dependencies) && !has_path && !verb.meets(tags!(Read | Discuss | Delete)) {
            return whole(Act::AddDependency);
        }
        if verb.has(Tag::Switch) || (has(Tag::Branch) && !has_path && verb.meets(tags!(Edit | Create))) {
            return whole(Act::Switch).filter(|_| has(Tag::Branch) || has(Tag::Trunk));
        }
        if runs && self.tags.meets(if is_bare { tags!(Command) } else { LITERALS }) {
            // Among unknown words, one quoted word is more likely a name in the code than a program.
            let literals = self.spelt(if self.is_qualified { tags!(Path | Command) } else { LITERALS });
            let commands: Vec<_> = literals.filter(|text| is_command_like(text)).map(Scope::Command).collect();
            return (!commands.is_empty()).then_some((Act::Run, commands));
        }
        // "No network calls in tests" is a rule for the code.
        let uses = (runs || verb.meets(tags!(Touch | Edit | Read))) && !has_path && !has(Tag::Tests);
        if (uses || verb.meets(CHANGES)) && has(Tag::Database) && !has_path && !verb.has(Tag::Read) {
            return whole(Act::Database);
        }
        match () {
            () if uses && has(Tag::Network) => whole(Act::Network),
            () if uses && has(Tag::Git) && !verb.has(Tag::Read) => whole(Act::Git),
            () if runs && has(Tag::Migrations) => whole(Act::Database),
            () if verb.has(Tag::Run) && has(Tag::Tests) => whole(Act::Test),
            () if runs && has(Tag::Build) => whole(Act::Build),
            () if verb.has(Tag::Run) => whole(Act::Run),
            () if verb.has(Tag::Delete) => Some((Act::Delete, self.files())),
            () if verb.meets(tags!(Edit | Touch | Implement)) => Some((Act::Edit, self.files())),
            () if verb.has(Tag::Create) => Some((Act::Create, self.files())),
            () if verb.has(Tag::Read) => Some((Act::Read, self.files())),
            () => None,
        }
    }
}
