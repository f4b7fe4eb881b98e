//! Commands that change nothing: which files they reveal, and what they print.

use std::path::Path;

use automode_core::{EffectKind, Reading, Search};

use super::branches::print_branch;
use super::pathspec::{self, Fallback};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::{Args, matches};

const SUMMARIES: &str = "--stat --numstat --shortstat --name-only --name-status --summary --quiet --no-patch --raw";
const PATCHES: &str = "--patch --patch-with-stat --patch-with-raw --unified --word-diff --color-words --cc --dd \
    --remerge-diff --diff-merges -L --binary --check";

/// `git diff`, `git show` and their kin, which print content unless asked for a summary.
pub(crate) fn diff(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    reveal(cx, args, args.has(PATCHES) || !args.has(SUMMARIES));
    let is_diff = args.subcommand.first().is_some_and(|name| name != "show");
    if is_diff && args.has("--name-only") && !args.has("--no-index --line-prefix --patch") {
        return paths_below(cx, args, &[]);
    }
    print_commits(args, args.has("--no-patch"))
}

/// `git log` and its kin, which print content only when asked.
pub(crate) fn log(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    reveal(cx, args, args.has(PATCHES));
    let is_plain = args.subcommand == ["rev-list"] && !args.has("--format");
    if is_plain && prints_only_commits(args) { Stream::Tokens } else { print_commits(args, true) }
}

pub(crate) fn blame(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    reveal(cx, args, true);
    Stream::Opaque
}

/// The `START,END:FILE` of `git log -L`.
pub(crate) fn line_range(cx: &mut Context<'_>, word: &Word) {
    let file = word.known().and_then(|range| range.rsplit_once(':')).map(|(_, file)| Word::literal(file, word.span));
    cx.read(file.as_ref().unwrap_or(word), Reading::Content);
}

pub(crate) fn grep(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let (pattern, rest) = args.operands.split_at(usize::from(!args.has("-e -f")).min(args.operands.len()));
    if args.has("--files-with-matches --files-without-match") {
        return paths_below(cx, args, rest);
    }
    if args.has("--count --quiet") {
        return Stream::Opaque;
    }
    let patterns = pattern.iter().chain(args.values("-e")).map(|word| word.known().map(str::to_owned));
    let prints_other_lines = args.has("-f --invert-match -A -B -C -NUM --function-context --not");
    let search = Search {
        skips_ignored: !args.has("--no-index --no-exclude-standard"),
        patterns: patterns.collect::<Option<_>>().filter(|_| !prints_other_lines).unwrap_or_default(),
        ..Search::default()
    };
    let is_revision = |word: &&Word| {
        word.known().is_some_and(|text| !text.contains([':', '*']) && pathspec::exists(cx, text) == Some(false))
    };
    let paths: Vec<_> = rest.iter().filter(|word| args.dashes.is_some() || !is_revision(word)).cloned().collect();
    pathspec::emit(cx, &EffectKind::Read(Reading::Tree(search)), args, &paths, Fallback::Directory);
    Stream::Opaque
}

pub(crate) fn ls_files(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let is_decorated = args.has("--stage --unmerged -t -v -f --eol --format --debug --resolve-undo");
    if is_decorated {
        return Stream::Opaque;
    }
    tracked_files(cx, args).map_or_else(|| paths_below(cx, args, &args.operands), Stream::Text)
}

/// Exactly what a plain `git ls-files` prints, so that what reads the list is not taken to reach ignored files.
fn tracked_files(cx: &Context<'_>, args: &Args<'_>) -> Option<String> {
    const MAX_FILES: usize = 500;
    let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/._-+@*".contains(&byte));
    let is_simple = |text: &&str| {
        is_plain(text) && text.trim_end_matches('/').split('/').all(|part| !matches!(part, "" | "." | ".."))
    };
    let patterns = args.operands.iter().map(|word| word.known().filter(is_simple)).collect::<Option<Vec<_>>>()?;
    let has_options = args.all_flags().any(|flag| !flag.is("--cached -z --no-pager"));
    if has_options || cx.git.has_changed {
        return None;
    }
    let is_selected = |name: &str| {
        let selects = |pattern: &&str| matches(pattern, name) || Path::new(name).starts_with(pattern);
        patterns.is_empty() || patterns.iter().any(selects)
    };
    let repository = super::open(cx)?;
    let names = repository.tracked_below(&cx.place(".", true)?.real).ok()?;
    let names: Vec<_> = names.filter(|name| is_selected(name)).take(MAX_FILES + 1).collect();
    // Git prints other names in quotes.
    let is_verbatim = |name: &String| name.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"\"\\".contains(&byte));
    let end = if args.has("-z") { "\0" } else { "\n" };
    (names.len() <= MAX_FILES && names.iter().all(is_verbatim))
        .then(|| names.into_iter().map(|name| name + end).collect())
}

pub(crate) fn rev_parse(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let has_only = |names| args.flags.iter().all(|flag| flag.is(names));
    // What is not a revision is printed as it was given.
    let is_name = |word: &Word| match &word.value {
        Value::Known(text) | Value::Shaped(text) => {
            !text.starts_with('/') && !text.contains("..") && !text.contains(' ')
        }
        Value::PathsIn(_) | Value::Opaque { .. } => false,
    };
    match &args.operands[..] {
        [] if args.has("--show-toplevel") && has_only("--show-toplevel") && !cx.is_remote() => {
            // Outside a repository it prints nothing, which would turn `$(…)/build` into `/build`.
            let root = super::root(cx).filter(|root| root.join(".git").exists());
            root.map_or(Stream::Opaque, |root| Stream::Text(format!("{}\n", root.display())))
        }
        [name] if super::is_head(name) && args.has("--abbrev-ref") && has_only("--abbrev-ref") => print_branch(cx),
        [name] if is_name(name) && has_only("--short --verify --quiet --abbrev-ref --symbolic-full-name") => {
            Stream::Tokens
        }
        _ => Stream::Opaque,
    }
}

/// Reports the files whose content is printed, and words that could be `--output`.
fn reveal(cx: &mut Context<'_>, args: &Args<'_>, prints_content: bool) {
    let (before, after) = args.split_at_dashes();
    let is_open_flag = |word: &&Word| {
        matches!(&word.value, Value::Opaque { prefix, splits }
            if prefix.starts_with('-') && (*splits || prefix.len() == 1 || prefix.starts_with("--") && !prefix.contains('=')))
    };
    for word in before.iter().filter(|word| word.may_hide_option()).chain(args.command.args.iter().filter(is_open_flag))
    {
        cx.unknown(format!("the argument `{}` of `{}`", word.shown(), args.title()), word.span);
    }
    let shows_objects = args.subcommand.first().is_some_and(|name| matches!(name.as_str(), "show" | "cat-file"));
    let is_path = |cx: &Context<'_>, text: &str| {
        text.starts_with('/')
            || text.contains('*')
            || args.has("--no-index")
            || pathspec::exists(cx, text) != Some(false)
    };
    for word in before {
        match &word.value {
            Value::Known(text) => match object_path(text) {
                Some(path) if prints_content || shows_objects => read_object(cx, path, word),
                None if prints_content && is_path(cx, text) => read_path(cx, args, word),
                _ => {}
            },
            Value::Shaped(shape) => object_path(shape).into_iter().for_each(|path| read_object(cx, path, word)),
            Value::Opaque { prefix, .. } if !prefix.contains(':') && !shows_objects => {}
            Value::PathsIn(_) | Value::Opaque { .. } if prints_content => cx.read(word, Reading::Content),
            Value::PathsIn(_) | Value::Opaque { .. } => {}
        }
    }
    for word in after.iter().filter(|_| prints_content) {
        read_path(cx, args, word);
    }
}

/// The `path` of `REVISION:path` or `:STAGE:path`.
fn object_path(text: &str) -> Option<&str> {
    let is_pathspec = text.strip_prefix(':').is_some_and(|rest| rest.starts_with(['(', '!', '^', '/']));
    text.rsplit_once(':').map(|(_, path)| path).filter(|path| !is_pathspec && !path.is_empty() && !path.contains('}'))
}

fn read_object(cx: &mut Context<'_>, path: &str, word: &Word) {
    let base = super::root(cx).filter(|_| !path.starts_with("./") && !path.starts_with("../")).unwrap_or_default();
    cx.read(&Word::literal(base.join(path.replace('\0', "…")).to_string_lossy(), word.span), Reading::Content);
}

fn read_path(cx: &mut Context<'_>, args: &Args<'_>, word: &Word) {
    let Some(target) = pathspec::target(cx, word) else { return };
    let is_directory = target.place().is_some_and(|place| cx.entry(&place.real) == Entry::Directory);
    // Git compares paths outside the repository as plain files, with or without `--no-index`.
    let is_outside = || target.place().zip(super::root(cx)).is_none_or(|(place, root)| !place.real.starts_with(root));
    if !is_directory || matches!(word.value, Value::PathsIn(_)) {
        cx.emit(EffectKind::Read(Reading::Content), target, word.span);
    } else if args.has("--no-index") || is_outside() {
        cx.emit(EffectKind::Read(Reading::Tree(Search::default())), target, word.span);
    }
}

fn print_commits(args: &Args<'_>, has_no_patch: bool) -> Stream {
    let format = args.value("--format").and_then(Word::known).unwrap_or_default();
    let is_token =
        matches!(format.trim_start_matches("format:"), "%H" | "%h" | "%T" | "%t" | "%ct" | "%at" | "%cs" | "%as");
    if is_token && has_no_patch && prints_only_commits(args) { Stream::Tokens } else { Stream::Opaque }
}

/// Whether the flags only choose commits, and add nothing to what is printed of them.
fn prints_only_commits(args: &Args<'_>) -> bool {
    const CHOOSING: &str = "--format -NUM --max-count --skip --reverse --count --all --no-merges --merges --first-parent \
        --since --until --author --grep -S -G --max-parents --diff-filter --follow --no-patch --abbrev-commit";
    args.flags.iter().all(|flag| flag.is(CHOOSING))
}

/// Relative paths, which lie below the directory of whoever reads them unless `-C` or a pathspec leads elsewhere.
fn paths_below(cx: &Context<'_>, args: &Args<'_>, pathspecs: &[Word]) -> Stream {
    let stays = |word: &Word| {
        word.known().is_some_and(|text| {
            !text.starts_with(['/', ':']) && !text.starts_with("../") && !text.contains("/..") && text != ".."
        })
    };
    let is_moved = args.outer.iter().any(|flag| flag.is("-C"));
    let only = match pathspecs {
        [word] => pathspec::target(cx, word).and_then(|target| Some(target.place()?.given.clone())),
        _ => None,
    };
    let only = only.filter(|path| cx.entry(path) == Entry::Directory);
    match cx.scope.cwd() {
        Some(cwd) if !is_moved && pathspecs.iter().all(stays) => {
            Stream::PathsIn(only.unwrap_or_else(|| cwd.to_owned()))
        }
        _ => Stream::Opaque,
    }
}
