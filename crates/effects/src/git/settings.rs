//! Git's config as commands use it: `-c`, `git config` and aliases.

use automode_core::{Data, EffectKind, Git, Reading, Span, Target, Writing};

use super::in_work_tree;
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::{self, Args, head, is_among, tail};
use crate::shell;

/// Keys that change only how git prints, compares or records things.
const HARMLESS: &str = "advice.* am.threeway apply.whitespace author.* blame.* branch.sort branch.autosetup* \
    branch.*.rebase checkout.defaultremote color.* column.* commit.cleanup commit.verbose committer.* core.abbrev \
    core.autocrlf core.commentchar core.compression core.eol core.filemode core.ignorecase core.longpaths \
    core.precomposeunicode core.preloadindex core.quotepath core.safecrlf core.untrackedcache core.whitespace \
    diff.algorithm diff.colormoved* diff.context diff.ignoresubmodules diff.mnemonicprefix diff.noprefix diff.relative \
    diff.renamelimit diff.renames diff.submodule fetch.parallel fetch.prune format.pretty gc.auto grep.* \
    http.lowspeed* http.postbuffer http.version i18n.* init.defaultbranch log.* maintenance.auto merge.conflictstyle \
    merge.ff merge.renamelimit merge.renames pack.threads pretty.* protocol.version pull.ff pull.rebase \
    push.autosetupremote rebase.autosquash rebase.autostash rerere.* status.* tag.sort user.email user.name \
    versionsort.*";

/// Keys whose value is a command.
const COMMANDS: &str = "core.askpass core.editor core.fsmonitor core.gitproxy core.pager core.sshcommand \
    credential*.helper diff.external diff.*.command diff.*.textconv difftool.*.cmd filter.*.clean filter.*.process \
    filter.*.smudge gpg*.program merge.*.driver mergetool.*.cmd pager.* remote.*.receivepack remote.*.uploadpack \
    sequence.editor";

/// Commands, and booleans, that leave git with nothing to run.
const IDLE_COMMANDS: &[&str] = &["", ":", "true", "false", "cat", "less", "more"];

const SAFEGUARDS: &str = "clean.requireforce commit.gpgsign core.hookspath core.protect* http*.sslverify \
    protocol*.allow receive.deny* safe.* tag.gpgsign *.fsckobjects";

const SECRETS: &str = "*token* *password* *pass *secret* *apikey* *extraheader";

/// The `KEY=VALUE` of `git -c`.
pub(crate) fn for_one_command(cx: &mut Context<'_>, word: &Word) {
    let (key, value) = match head(word).split_once('=') {
        Some((key, _)) => (key.to_ascii_lowercase(), tail(word, key.len() + 1)),
        None => (word.shown().to_ascii_lowercase(), Word::literal("true", word.span)),
    };
    let is_whole = word.known().is_some() || head(word).contains('=');
    let is_idle = is_among(COMMANDS, &key) && value.known().is_some_and(|command| IDLE_COMMANDS.contains(&command));
    if is_whole && (is_idle || is_harmless(&key, Some(&value))) {
        return;
    }
    if is_among(SAFEGUARDS, &key) {
        return cx.emit(EffectKind::Privilege, setting(&key), word.span);
    }
    cx.unknown(format!("the git setting `{key}`"), word.span);
    let is_shell_alias = key.starts_with("alias.") && head(&value).starts_with('!');
    if is_shell_alias || is_among(COMMANDS, &key) {
        let command = tail(&value, usize::from(head(&value).starts_with('!')));
        programs::run_shell(cx, "git", &command, &Stream::Opaque);
    }
}

pub(crate) fn config(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    let key = args.operands.first().map_or_else(|| "…".to_owned(), Word::shown).to_ascii_lowercase();
    let verb = args.subcommand.get(1).map(String::as_str);
    let writes = match verb {
        Some(verb) => !matches!(verb, "get" | "list"),
        None if args.has("--add --replace-all --unset --unset-all --remove-section --rename-section --edit") => true,
        None => args.operands.len() > 1 && !args.has("--get --get-all --get-regexp --get-urlmatch --list"),
    };
    let (file, value) = (args.value("--file"), args.operands.get(1));
    if !writes {
        file.into_iter().for_each(|file| cx.read(file, Reading::Content));
        if is_among(SECRETS, &key) {
            cx.emit(EffectKind::Secret, setting(&key), span);
        }
    } else if is_among(SAFEGUARDS, &key) {
        cx.emit(EffectKind::Privilege, setting(&key), span);
    } else if is_harmless(&key, value)
        && !changes_identity(cx, &key, value)
        && file.is_none()
        && !args.has("--global --system")
    {
        in_work_tree(cx, Git::Bookkeeping, span);
    } else {
        cx.emit(EffectKind::Persistence, setting(&key), span);
    }
    if let Some(file) = file.filter(|_| writes) {
        cx.write(file, Writing::Edit, Data::Opaque);
    }
    Stream::Opaque
}

fn is_harmless(key: &str, value: Option<&Word>) -> bool {
    // Git's own checks for untracked files go by this one.
    let may_hide = |value: &Word| !matches!(value.known(), Some("all" | "normal"));
    is_among(HARMLESS, key) && !(key == "status.showuntrackedfiles" && value.is_some_and(may_hide))
}

/// Whether the user's later commits in the project would bear another name.
fn changes_identity(cx: &Context<'_>, key: &str, value: Option<&Word>) -> bool {
    let differs = |old: String| value.and_then(Word::known) != Some(&old);
    is_among("user.* author.* committer.*", key)
        && super::root(cx).is_some_and(|root| cx.workspace.project().starts_with(root))
        && super::config(cx).and_then(|config| config.text(key)).is_some_and(differs)
}

/// A subcommand that no entry lists, which git looks up among its aliases.
pub(crate) fn alias(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let Some((name, rest)) = args.operands.split_first() else { return Stream::Opaque };
    let title = format!("`git {}`", name.shown());
    let Some(text) = name.known().and_then(|name| super::config(cx)?.text(&format!("alias.{name}"))) else {
        cx.unknown(title, name.span);
        return Stream::Opaque;
    };
    cx.in_text(&format!("the alias {title}"), &text, args.command.span, |cx| {
        let span = Span::from(0..text.len());
        let rest = rest.iter().map(|word| Word { value: word.value.clone(), span });
        let start = match text.strip_prefix('!') {
            Some(script) => {
                cx.scope.set_cwd(super::root(cx));
                let script = if rest.len() == 0 { script.to_owned() } else { format!("{script} \"$@\"") };
                vec!["sh".to_owned(), "-c".to_owned(), script, "git".to_owned()]
            }
            None => match shlex::split(&format!("git {text}")) {
                Some(words) => words,
                None => {
                    cx.unknown(format!("the quoting of the alias {title}"), span);
                    return Stream::Opaque;
                }
            },
        };
        let start = start.into_iter().map(|text| Word { value: Value::Known(text), span });
        shell::run_words(cx, &start.chain(rest).collect::<Vec<_>>(), args.command.stdin)
    })
}

fn setting(key: &str) -> Target {
    Target::Resource(format!("the git setting {key}"))
}
