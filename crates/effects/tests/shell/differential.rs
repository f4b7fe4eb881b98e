//! Runs generated commands in real Bash, and checks that every file that changes was predicted.
//!
//! The commands cannot leave the scratch project: no path is absolute or starts with a variable that is followed by a
//! slash, no value ends in a separator, no link leads upwards, and `..` only ever follows a directory's name.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use automode_core::{Data, Effect, EffectKind, Removal, Target, Writing};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::Scratch;

const CASES: usize = 300;

const WORDS: &[&str] = &[
    "a",
    "b",
    "new",
    "d",
    "d/",
    "e",
    "d/c",
    "d/s",
    "d/new",
    "gone",
    "gone/a",
    "link",
    "link/c",
    "d/../b",
    "link/../a",
    "'s p'",
    "s\\ p",
    "\"a\"''",
    "$'\\x61'",
    "*",
    "?",
    "*.txt",
    "[ab]",
    "d/*",
    "*/c",
    "./*/",
    "'*'",
    "{a,new}",
    "d/{c,s}",
    "n{1..2}",
    "$v",
    "\"$v\"",
    "./$v/c",
    "${v}.txt",
    "${v%.txt}",
    "${v:-b}",
    "\"${v/ /_}\"",
    "$w",
    "\"${list[@]}\"",
    "${list[1]}",
    "$(echo a b)",
    "\"$(echo d)/c\"",
    "`echo new`",
    "\"$1\"",
    "\"$@\"",
];
const VALUES: &[&str] = &["a", "a:b", "d", "'a b'", "'s p'", "''", "'*'", "x.txt", "$w", "$(echo e)"];
const SIMPLE: &[&str] = &[
    "echo text > W",
    "echo text >> W",
    ": > W",
    "cat W > W",
    "echo text | tee W",
    "touch W",
    "mkdir W",
    "mkdir -p W",
    "rm W",
    "rm -rf W",
    "rm -f W W",
    "rmdir W",
    "cp W W",
    "cp -r W W",
    "mv W W",
    "mv W W W",
    "ln -s d/s W",
    "ln -s a W",
    "cd d",
    "cd e",
    "cd gone",
    "cd link",
    "cd ./$v",
    "cd d && cd ..",
    "v=V",
    "w=V",
    "v+=V",
    "unset v",
    "list=(W W)",
    "set -- W W",
    "shift",
    "IFS=:",
    "set -e",
    "shopt -s nullglob",
    "true",
    "false",
    "[ -f W ]",
    "[ -z \"$v\" ]",
    "[[ $v == a* ]]",
    "find . -name c -delete",
    "find d -type f | xargs rm -f",
    "echo W | xargs touch",
    "echo 'rm -f a' > run; sh run",
];
const COMPOUND: &[&str] = &[
    "C; C",
    "C; C; C",
    "C && C",
    "C || C",
    "C && C || C",
    "( C ); C",
    "{ C; } > log",
    "{ C; } | { cat; }; C",
    "if C; then C; else C; fi",
    "for v in W W; do C; done",
    "for v in W; do C && break; C; done",
    "case $v in a) C;; d | e) C;; *) C;; esac",
    "f() { local w=b; C; }; f W; C",
    "printf 'a\\nd\\n' | while read -r v; do C; done",
    "w=$( C ); C",
];

/// Fills each `hole` of a template, a letter that stands nowhere else in it, with a text from `fillers`.
fn fill(
    templates: impl Strategy<Value = String>,
    hole: char,
    fillers: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    (templates, prop::collection::vec(fillers, 3)).prop_map(move |(template, fillers)| {
        let mut pieces = template.split(hole);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.zip(fillers).fold(first, |text, (piece, filler)| text + &filler + piece)
    })
}

fn commands() -> impl Strategy<Value = String> {
    let any = |texts: &'static [&'static str]| select(texts).prop_map(str::to_owned);
    let simple = fill(fill(any(SIMPLE), 'W', any(WORDS)), 'V', any(VALUES));
    let nested = simple.prop_recursive(2, 8, 3, move |inner| fill(fill(any(COMPOUND), 'W', any(WORDS)), 'C', inner));
    prop::collection::vec(nested, 2..4).prop_map(|parts| format!("v=a; w=new; list=(b d/c); {}", parts.join("\n")))
}

fn scratch() -> Scratch {
    let files = ["a", "b", "x.txt", "y.txt", "s p", "d/a", "d/c", "d/s/t", "e/c"];
    files.iter().fold(Scratch::new().link("link", "d/s"), |scratch, file| scratch.file(file, file))
}

fn snapshot(path: &Path, found: &mut BTreeMap<PathBuf, Vec<u8>>) {
    let kind = path.symlink_metadata().unwrap().file_type();
    let state = match (kind.is_dir(), kind.is_symlink()) {
        (true, _) => b"directory".to_vec(),
        (_, true) => format!("link to {}", fs::read_link(path).unwrap().display()).into_bytes(),
        _ => fs::read(path).unwrap(),
    };
    found.insert(path.to_owned(), state);
    if kind.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| snapshot(&entry.unwrap().path(), found));
    }
}

fn predicts(effect: &Effect, changed: &Path) -> bool {
    let Some(real) = effect.target.place().map(|place| &place.real) else { return false };
    match &effect.kind {
        EffectKind::Write(..) | EffectKind::Delete(_) if matches!(effect.target, Target::Within(_)) => {
            changed.starts_with(real)
        }
        EffectKind::Delete(Removal::Whole | Removal::Moved) | EffectKind::Write(_, Data::Copy(_) | Data::Moved(_)) => {
            changed.starts_with(real)
        }
        EffectKind::Write(Writing::Create, _) if changed.is_dir() => real.starts_with(changed),
        EffectKind::Write(..) | EffectKind::Delete(Removal::Empty) => changed == real,
        _ => false,
    }
}

#[test]
fn every_change_that_bash_makes_is_predicted() {
    let cases = std::env::var("DIFFERENTIAL_CASES").map_or(CASES, |count| count.parse().unwrap());
    let (mut runner, commands) = (TestRunner::new(crate::seeded(1)), commands());
    let (mut understood, mut changing, mut misses) = (0, 0, Vec::new());
    for _ in 0..cases {
        let (command, scratch) = (commands.new_tree(&mut runner).unwrap().current(), scratch());
        let effects = scratch.analyse(&command).effects;
        if effects.iter().any(|effect| matches!(effect.target, Target::Unresolved(_) | Target::Limit(_))) {
            continue;
        }
        let (home, mut before, mut after) = (scratch.path("~"), BTreeMap::new(), BTreeMap::new());
        snapshot(&home, &mut before);
        let mut bash = Command::new("bash");
        bash.args(["--norc", "-c", &command])
            .current_dir(scratch.path("."))
            .env_clear()
            .env("HOME", &home)
            .env("PATH", "/usr/bin:/bin");
        bash.stdin(Stdio::null()).output().unwrap();
        snapshot(&home, &mut after);
        let changed: Vec<_> =
            before.keys().chain(after.keys()).filter(|path| before.get(*path) != after.get(*path)).collect();
        if let Some(missed) = changed.iter().find(|path| !effects.iter().any(|effect| predicts(effect, path))) {
            misses.push(format!(
                "{command}\n  changed {}, but: {}",
                scratch.workspace().show(missed),
                scratch.render(&effects)
            ));
        }
        understood += 1;
        changing += usize::from(!changed.is_empty());
    }
    println!("{cases} commands, {understood} understood, {changing} of those changed files");
    misses.sort_by_key(String::len);
    assert!(misses.is_empty(), "{} misses:\n{}", misses.len(), misses.join("\n\n"));
    assert!(understood * 4 > cases * 3, "only {understood} of {cases} commands were understood");
    assert!(changing * 2 > understood, "only {changing} of {understood} commands changed a file");
}
