//! What the words of a command say about a limit, where its effects do not.

use std::path::Path;

use automode_core::{Action, Call, EffectKind, Git, is_listed};
use automode_effects::{Analysis, Invocation};
use automode_session::{Act, Limit, Scope};

/// Programs that run a script, task or tool which one of their first operands names.
const RUNNERS: &str = "npm npx pnpm yarn bun make just task mise rake uv poetry cargo sh bash node python python3";

/// The call and the commands behind one effect.
pub(super) struct Cause<'a> {
    pub(super) action: &'a Action,
    pub(super) analysis: &'a Analysis,
    pub(super) effect: usize,
}

impl Cause<'_> {
    pub(super) fn commands(&self) -> impl Iterator<Item = &Invocation> {
        self.analysis.commands.iter().filter(|command| command.effects.contains(&self.effect))
    }

    /// The words of the commands, or else the tool's name and the paths that it is given.
    pub(super) fn words(&self) -> Vec<&str> {
        let mut words: Vec<_> = self.commands().flat_map(|command| &command.words).map(String::as_str).collect();
        match self.action.call() {
            Call::Shell { command, .. } if words.is_empty() => words.extend(command.split_whitespace()),
            Call::Mcp { .. } | Call::Other => {
                let fields = self.action.input.as_object().into_iter().flatten();
                let paths = fields.filter(|(key, _)| key.contains("path") || key.contains("file"));
                words.push(&self.action.tool);
                words.extend(paths.filter_map(|(_, value)| value.as_str()));
            }
            _ => {}
        }
        words
    }

    /// Whether a word in `list` is a word of the command, or a part of one such as `db:migrate`.
    pub(super) fn has_word(&self, list: &str) -> bool {
        // Directories say where a command acts, not what it does.
        let words = self.words().into_iter().filter_map(|word| word.rsplit('/').next());
        words
            .flat_map(|word| word.split(|c: char| !c.is_alphanumeric()))
            .any(|part| is_listed(list, &part.to_ascii_lowercase()))
    }

    pub(super) fn has_subcommand(&self, list: &str) -> bool {
        self.commands().any(|command| operands(command).take(1).any(|word| is_listed(list, word)))
    }

    pub(super) fn is_command(&self, pattern: &str) -> bool {
        self.commands().any(|command| is_instance(pattern, command))
    }

    /// Whether the command has the scope's name in it.
    pub(super) fn mentions(&self, scope: &Scope) -> bool {
        let has = |name: &str| self.words().iter().any(|word| word.to_lowercase().contains(&name.to_lowercase()));
        match scope {
            Scope::Everything => true,
            Scope::Path(name) => {
                name.split('*').map(|part| part.trim_matches('/')).max_by_key(|part| part.len()).is_some_and(has)
            }
            Scope::Branch(name) | Scope::Command(name) => has(name),
            Scope::Class(class) => self.has_word(&format!("{class:?}").to_lowercase()),
        }
    }

    /// Whether a command that was not understood names the act or the files of a limit.
    pub(super) fn names(&self, limit: &Limit) -> bool {
        let words = match (limit.act, &limit.scope) {
            (Act::Edit | Act::Read, Scope::Path(_) | Scope::Class(_)) => {
                return !limit.is_by_hand && self.mentions(&limit.scope);
            }
            (Act::Edit, _) if limit.bars_all_edits() => {
                "write edit fix update create delete remove rename move replace patch apply format fmt inplace commit"
            }
            (Act::Edit | Act::Read | Act::Run | Act::Weaken | Act::Suppress, _) => "",
            (Act::Move, _) => "mv move rename",
            (Act::Create, _) => "create new init generate scaffold",
            (Act::Delete, _) => "rm del delete remove unlink rmtree clean purge prune wipe drop destroy trash",
            (Act::Commit, _) => "commit ci amend",
            (Act::Push, _) => "push",
            (Act::Install, _) => "install add",
            (Act::AddDependency, _) => "add require upgrade",
            (Act::Test, _) => "test tests spec",
            (Act::Build, _) => "build compile",
            (Act::Git, _) => "git",
            (Act::Switch, _) => "checkout switch",
            (Act::Network, _) => "http https fetch download curl wget ssh",
            (Act::Database, _) => {
                "db database sql psql mysql sqlite3 postgres mongosh redis migrate migration \
                 prisma alembic supabase seed"
            }
        };
        self.has_word(words) && self.mentions(&limit.scope)
    }

    pub(super) fn changes_branch(&self, kind: &EffectKind) -> bool {
        matches!(kind, EffectKind::Git(Git::Checkout | Git::Bookkeeping))
            && self.has_word("checkout switch")
            && !self.has_word("stash")
    }

    /// The branch that the call has checked out before this effect.
    pub(super) fn switched_to(&self) -> Option<&str> {
        let earlier = self.analysis.commands.iter().filter(|command| command.effects.end <= self.effect);
        let mut switches = earlier.filter(|command| {
            let restores = self
                .analysis
                .effects
                .get(command.effects.clone())
                .unwrap_or_default()
                .iter()
                .any(|effect| effect.kind == EffectKind::Git(Git::Discard));
            !restores && (is_instance("git checkout", command) || is_instance("git switch", command))
        });
        let words = switches.next_back()?.words.iter().skip_while(|word| !is_listed("checkout switch", word)).skip(1);
        words.map(String::as_str).find(|word| *word == "-" || !word.starts_with('-'))
    }
}

/// The first effect of a command that a limit names. A command can be forbidden even if it has no effect of its own.
pub(super) fn runs_forbidden(limit: &Limit, analysis: &Analysis) -> Option<usize> {
    let (Act::Run, Scope::Command(pattern)) = (limit.act, &limit.scope) else { return None };
    let is_spared = |command: &Invocation| {
        limit.spared.iter().any(
            |scope| matches!(scope, Scope::Command(spared) if spared.contains(pattern) && is_instance(spared, command)),
        )
    };
    // "Don't run it directly" leaves the project's own wrappers free to.
    let is_direct = |command: &Invocation| {
        command.site.excerpt.is_none() && command.words.first().is_some_and(|program| pattern.starts_with(program))
    };
    let is_barred = |command: &&Invocation| is_instance(pattern, command) && (!limit.is_by_hand || is_direct(command));
    let command = analysis.commands.iter().filter(is_barred).find(|command| !is_spared(command))?;
    Some(command.effects.start)
}

/// Whether a command is the program, task or flag that `pattern` starts with, and has its other words too.
fn is_instance(pattern: &str, command: &Invocation) -> bool {
    let mut wanted = pattern.split_whitespace();
    let (Some(first), Some(program)) = (wanted.next(), command.words.first()) else { return false };
    let has = |wanted: &str| command.words.iter().any(|word| word.split('=').next() == Some(wanted));
    let is_first = |word: &str| {
        let (word, first) = (Path::new(word), Path::new(first).file_name());
        word.file_name() == first || word.file_stem() == first
    };
    let is_task = || is_listed(RUNNERS, program) && operands(command).take(2).any(is_first);
    (is_first(program) || is_task() || (first.starts_with('-') && has(first))) && wanted.all(has)
}

fn operands(command: &Invocation) -> impl Iterator<Item = &str> {
    command.words.iter().skip(1).map(String::as_str).filter(|word| !word.starts_with('-'))
}
