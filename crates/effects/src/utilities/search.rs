//! `grep`, `rg`, `ag` and `fd`: which files a search reaches, and how much of them it prints.

use automode_core::{Reading, Search};

use super::{common_root, read_deep, read_files};
use crate::command::{Command, Stream, Value, Word};
use crate::context::Context;
use crate::disk;
use crate::programs::{self, Args, some_lines};

/// The flags with which a search of its input prints whole lines and nothing else.
const WHOLE_LINES: &str = "-e -v -i -w -x -E -F -P -S -s -a -m";

/// Parts of a pattern that say only whether there is a value.
const CLASSES: [&str; 7] = ["[:space:]", "[:blank:]", "[:alnum:]", "[:graph:]", "\\s", "\\S", "\\w"];

const FD_FLAGS: &str = "-H|--hidden -I|--no-ignore --no-ignore-vcs --no-ignore-parent -u|--unrestricted \
    -s|--case-sensitive -i|--ignore-case -g|--glob --regex -F|--fixed-strings -a|--absolute-path -l|--list-details \
    -L|--follow -p|--full-path -0|--print0 -1 -q|--quiet --prune --show-errors --one-file-system \
    --strip-cwd-prefix=? -d|--max-depth|--maxdepth= --min-depth= --exact-depth= -t|--type= -e|--extension= \
    -E|--exclude= -c|--color= -j|--threads= -S|--size= -o|--owner= --and= --format= --max-results= --batch-size= \
    --changed-within|--newer= --changed-before|--older= --ignore-file= --search-path=";

pub(crate) fn grep(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let directories = args.values("-d").any(|action| !matches!(action.known(), Some("read" | "skip")));
    let is_recursive = args.has("-r -R") || directories || args.command.name == "rgrep";
    // Where both kinds are given, their order decides, so exclusions count only when they stand alone.
    let left_out = |flag, end| texts(args.values(flag)).into_iter().map(move |glob| format!("!{glob}{end}"));
    let include = if args.has("--include") {
        texts(args.values("--include"))
    } else {
        left_out("--exclude", "").chain(left_out("--exclude-dir", "/")).collect()
    };
    let search = Search { include, ..Search::default() };
    run(cx, args, is_recursive.then_some(search), is_recursive, "-l -L")
}

pub(crate) fn rg(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.has("--files") {
        return list(cx, args, &args.operands);
    }
    if args.has("--type-list") {
        return Stream::Opaque;
    }
    // A glob that selects a file overrides the rules that would pass over it.
    let selecting = || args.values("-g --iglob").filter(|glob| !programs::head(glob).starts_with('!'));
    let is_selected = selecting().next().is_some();
    let unrestricted = args.flags.iter().filter(|flag| flag.is("-u")).count();
    let search = Search {
        skips_hidden: !(is_selected || args.has("--hidden") || unrestricted > 1),
        skips_ignored: !(is_selected || args.has("--no-ignore") || unrestricted > 0),
        include: if args.has("--iglob --glob-case-insensitive") { Vec::new() } else { texts(selecting()) },
        patterns: Vec::new(),
    };
    let searches_here = is_unfed(args, &search);
    run(cx, args, Some(search), searches_here, "-l --files-without-match")
}

pub(crate) fn ag(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.has("-g") {
        return list(cx, args, &args.operands);
    }
    let is_ag = args.command.name == "ag";
    let search = Search {
        skips_hidden: is_ag && !args.has("--hidden -u"),
        skips_ignored: is_ag && !args.has("-u -U -a -t"),
        ..Search::default()
    };
    let searches_here = is_unfed(args, &search);
    run(cx, args, Some(search), searches_here, "-l -L")
}

pub(crate) fn fd(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    let is_exec = |word: &Word| matches!(word.known(), Some("-x" | "--exec" | "-X" | "--exec-batch"));
    let (mut own, mut commands, mut rest) = (Vec::new(), Vec::new(), command.args);
    while let Some(word) = rest.split_off_first() {
        if is_exec(word) {
            let length = rest.iter().position(|word| word.known() == Some(";")).unwrap_or(rest.len());
            commands.extend(rest.split_off(..length));
            rest.split_off_first();
        } else {
            own.push(word.clone());
        }
    }
    let args = programs::parse(cx, Command { args: &own, ..command }, FD_FLAGS, "");
    let roots: Vec<Word> = args.operands.iter().skip(1).chain(args.values("--search-path")).cloned().collect();
    let found = list(cx, &args, &roots);
    let paths = match &found {
        Stream::PathsIn(root) => Value::PathsIn(root.clone()),
        _ => Value::ANY,
    };
    for template in &commands {
        let fill = |word: &Word| match word.known() {
            Some("{}") => Word { value: paths.clone(), span: word.span },
            Some(text) if ["{}", "{.}", "{/"].iter().any(|mark| text.contains(mark)) => {
                Word { value: Value::ANY, span: word.span }
            }
            _ => word.clone(),
        };
        let mut words: Vec<Word> = template.iter().map(fill).collect();
        if words == *template {
            words.push(Word { value: paths.clone(), span: command.span });
        }
        crate::shell::run_words(cx, &words, &Stream::Terminal);
    }
    if commands.is_empty() { found } else { Stream::Opaque }
}

/// Whether a search with no path may look at the working directory. An opaque input is most likely a pipe, but may
/// be nothing; that matters only if the search could then reach a credential.
fn is_unfed(args: &Args<'_>, search: &Search) -> bool {
    match args.command.stdin {
        Stream::Terminal => true,
        Stream::Opaque => !search.skips_hidden || !search.skips_ignored,
        _ => false,
    }
}

/// Lists the files below `roots`, or below the working directory.
fn list(cx: &mut Context<'_>, args: &Args<'_>, roots: &[Word]) -> Stream {
    let here = [Word::literal(".", args.command.span)];
    let roots = if roots.is_empty() { &here } else { roots };
    for root in roots {
        cx.read(root, Reading::Names);
    }
    let leaves_roots = args.has("--follow -R --format --list-details");
    common_root(cx, roots).filter(|_| !leaves_roots).map_or(Stream::Opaque, Stream::PathsIn)
}

fn run(cx: &mut Context<'_>, args: &Args<'_>, search: Option<Search>, searches_here: bool, listing: &str) -> Stream {
    let mut paths = &args.operands[..];
    let mut patterns: Vec<&Word> = args.values("-e").collect();
    if !args.has("-e -f") {
        patterns.extend(paths.first());
        // A pattern that splits into several words brings paths of its own.
        if !paths.first().is_some_and(|pattern| pattern.value.may_be_many()) {
            paths.split_off_first();
        }
    }
    let here = [Word::literal(".", args.command.span)];
    match paths {
        [] if searches_here => paths = &here,
        [] if args.has("-c") => return Stream::Tokens,
        [] if args.flags.iter().all(|flag| flag.is(WHOLE_LINES)) => return some_lines(args.command.stdin),
        [] => return Stream::Opaque,
        _ => {}
    }
    let is_credential = |path: &Word| cx.place_of(path).is_some_and(|place| disk::is_credential(&place.real));
    let is_guess = patterns.iter().any(|pattern| guesses_secret(programs::head(pattern)));
    let shows_content = args.has("--json") || (is_guess && paths.iter().any(is_credential));
    if args.has(listing) && !shows_content {
        return list(cx, args, paths);
    }
    if args.has("-c -q") && !shows_content {
        list(cx, args, paths);
        return if args.has("-c") && search.is_none() && paths.len() == 1 { Stream::Tokens } else { Stream::Opaque };
    }
    match search {
        Some(mut search) => {
            // With these, what is printed is not just what the patterns select.
            if !args.has("-v -f --passthru") {
                search.patterns = texts(patterns);
            }
            paths.iter().filter(|path| path.known() != Some("-")).for_each(|path| read_deep(cx, path, &search));
        }
        None => read_files(cx, paths),
    }
    Stream::Opaque
}

/// Whether a pattern tests what a secret's value is, as `TOKEN=ab` does, rather than whether it has one. Its answer
/// then gives away a part of the value.
fn guesses_secret(pattern: &str) -> bool {
    pattern.split('|').filter_map(|part| part.split_once('=')).any(|(name, value)| {
        let name = name.to_ascii_lowercase();
        let value = CLASSES.iter().fold(value.to_owned(), |value, class| value.replace(class, ""));
        let mut outside_counts = value.split(['{', '}']).step_by(2);
        ["key", "secret", "token", "passw"].iter().any(|word| name.contains(word))
            && outside_counts.any(|text| text.contains(char::is_alphanumeric))
    })
}

/// The text of every word, or of none if one is not known.
fn texts<'a>(words: impl IntoIterator<Item = &'a Word>) -> Vec<String> {
    words.into_iter().map(|word| word.known().map(str::to_owned)).collect::<Option<_>>().unwrap_or_default()
}
