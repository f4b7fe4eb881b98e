#![cfg(test)]

use std::fs;
use std::time::{Duration, SystemTime};

use automode_effects::repository::{self, Repository, RepositoryError};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::scratch::Scratch;

const PATHS: &[&str] = &["a", "b", "d.txt", "d/a", "d/b.log", "d/e/a", "d/e/b", "d0/a"];

fn status(scratch: &Scratch, path: &str) -> Vec<String> {
    let found = scratch.open().status(&scratch.root.join(path)).unwrap();
    found.iter().map(|(path, status)| format!("{status:?} {}", scratch.relative(path))).collect()
}

#[test]
fn status_lists_what_differs_from_head() {
    let ignores = (".gitignore", "*.log\ntarget/\n");
    let scratch = Scratch::new(&[ignores, ("src/a", "a"), ("src/b", "b"), ("src/gone", "c"), ("src.txt", "d")]);
    assert_eq!(status(&scratch, ""), [""; 0]);
    for path in ["src/a", "src/b", "src/deep/added", "src/new/file", "src/run.log", "target/debug/app"] {
        scratch.write(path, "x");
    }
    fs::remove_file(scratch.root.join("src/gone")).unwrap();
    scratch.git("add src/b src/deep");
    scratch.git("init inner");
    let src = ["Modified src/a", "Staged src/b", "Staged src/deep/added", "Ignored src/run.log"];
    assert_eq!(status(&scratch, "src"), [src[0], src[1], src[2], "Untracked src/new/file", src[3]]);
    assert_eq!(status(&scratch, "").len(), 7);
    for (path, expected) in [
        ("src/deep/added", &["Staged src/deep/added"][..]),
        ("target", &["IgnoredDirectory target"]),
        ("target/debug/app", &["Ignored target/debug/app"]),
        ("inner", &["Nested inner"]),
        (".git/config", &["Nested .git/config"]),
        ("src.txt", &[]),
        ("src/gone", &[]),
    ] {
        assert_eq!(status(&scratch, path), expected, "{path}");
    }
}

#[test]
fn a_large_tree_hides_no_change() {
    let names: Vec<_> = (0..2400).map(|number| format!("tree/{}/{number}", number % 12)).collect();
    let scratch = Scratch::new(&[]);
    let an_hour_ago = SystemTime::now() - Duration::from_secs(3600);
    // Only a file that is older than the index is believed without being read.
    let write_long_ago = |name: &str, content: &str| {
        scratch.write(name, content);
        fs::File::options().write(true).open(scratch.root.join(name)).unwrap().set_modified(an_hour_ago).unwrap();
    };
    names.iter().for_each(|name| write_long_ago(name, "1"));
    scratch.commit(&[]);
    assert_eq!(status(&scratch, ""), [""; 0]);

    // Git would miss a change of the same size within the second.
    write_long_ago("tree/1/1", "22");
    scratch.git("add tree/1/1");
    write_long_ago("tree/2/2", "2");
    write_long_ago("tree/3/new", "1");
    fs::remove_file(scratch.root.join("tree/4/4")).unwrap();
    write_long_ago("tree/4/4/inner", "1");
    let changes = ["Staged tree/1/1", "Modified tree/2/2", "Untracked tree/3/new", "Untracked tree/4/4/inner"];
    assert_eq!(status(&scratch, ""), changes);
    assert_eq!(status(&scratch, "tree"), changes);
    assert_eq!(status(&scratch, "tree/2"), changes[1..2]);
}

#[test]
fn marks_and_restored_times_hide_no_change() {
    let scratch = Scratch::new(&[("assumed", "1"), ("skipped", "1"), ("timed", "1")]);
    scratch.git("update-index --assume-unchanged assumed");
    scratch.git("update-index --skip-worktree skipped");
    let timed = scratch.root.join("timed");
    let before = timed.metadata().unwrap().modified().unwrap();
    ["assumed", "skipped", "timed"].iter().for_each(|path| scratch.write(path, "2"));
    fs::File::options().write(true).open(timed).unwrap().set_modified(before).unwrap();
    assert_eq!(status(&scratch, ""), ["Modified assumed", "Modified skipped", "Modified timed"]);
}

#[test]
fn converted_line_ends_are_no_change() {
    let scratch = Scratch::new(&[(".gitattributes", "* text eol=crlf\n"), ("a", "1\r\n2\r\n"), ("b", "1\r\n")]);
    scratch.write("a", "1\r\n2\r\n");
    scratch.write("b", "2\r\n");
    assert_eq!(status(&scratch, ""), ["Modified b"]);
}

#[test]
fn a_submodule_is_listed_once_it_has_changes() {
    let (scratch, library) = (Scratch::new(&[]), Scratch::new(&[("lib.rs", "1")]));
    scratch.git(&format!("submodule add '{}' library", library.root.display()));
    scratch.commit(&[]);
    assert_eq!(status(&scratch, ""), [""; 0]);
    scratch.write("library/lib.rs", "2");
    assert_eq!(status(&scratch, ""), ["Nested library"]);
}

#[test]
fn no_configured_program_runs() {
    let scratch = Scratch::new(&[(".gitattributes", "* filter=spy diff=spy\n"), ("a", "1")]);
    let marker = scratch.home.join("marker");
    for key in ["core.fsmonitor", "filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv", "core.pager"] {
        scratch.git(&format!("config {key} 'touch {}; cat </dev/null'", marker.display()));
    }
    scratch.write("a", "2");
    assert_eq!(status(&scratch, ""), ["Modified a"]);
    assert_eq!(scratch.open().committed(&scratch.root.join("a")).unwrap().unwrap(), b"1");
    assert_eq!(scratch.open().unpushed_files().unwrap().len(), 2);
    assert!(!marker.exists());
    scratch.git("status");
    assert!(marker.exists(), "git itself runs them");
}

#[test]
fn damage_is_an_error() {
    let scratch = Scratch::new(&[("a", "1")]);
    assert!(matches!(scratch.open().status(&scratch.home), Err(RepositoryError::Outside(_))));
    assert!(matches!(Repository::open_with_home(&scratch.home, None), Err(RepositoryError::NotARepository(_))));
    for index in ["", "DIRC", "not an index, but long enough to hold a header and a checksum"] {
        scratch.write(".git/index", index);
        assert!(matches!(scratch.open().status(&scratch.root), Err(RepositoryError::Unreadable(_))));
    }
}

#[cfg(unix)]
#[test]
fn an_ignore_file_that_is_a_pipe_is_an_error() {
    let scratch = Scratch::new(&[("src/a", "1")]);
    scratch.write("src/new", "1");
    assert!(std::process::Command::new("mkfifo").arg(scratch.root.join("src/.gitignore")).status().unwrap().success());
    assert!(matches!(scratch.open().status(&scratch.root), Err(RepositoryError::Io { .. })));
    assert!(scratch.open().is_ignored(&scratch.root.join("src/new"), false).is_err());
}

#[test]
fn a_repository_without_commits_has_a_status() {
    let scratch = Scratch::new(&[("a", "1")]);
    scratch.git("checkout --orphan fresh");
    assert_eq!(status(&scratch, ""), ["Staged a"]);
    assert_eq!(scratch.open().commits_only_on("HEAD", None).unwrap(), 0);
    assert!(scratch.open().unpushed_files().unwrap().is_empty());
}

#[test]
fn tracked_and_ignored_paths() {
    let scratch = Scratch::new(&[(".gitignore", "\u{feff}dist/\r\n*.log\r\n!keep.log\r\n"), ("src/a", "1")]);
    scratch.write("../.config/git/ignore", "*.swp\n");
    let repository = scratch.open();
    for (path, is_dir, is_tracked, is_ignored) in [
        ("", true, true, false),
        ("src", true, true, false),
        ("src/a", false, true, false),
        ("sr", true, false, false),
        ("dist", true, false, true),
        ("dist", false, false, false),
        ("dist/keep.log", false, false, true),
        ("keep.log", false, false, false),
        ("no/such/a.swp", false, false, true),
    ] {
        let path = scratch.root.join(path);
        assert_eq!(repository.is_tracked(&path).unwrap(), is_tracked, "{path:?}");
        assert_eq!(repository.is_ignored(&path, is_dir).unwrap(), is_ignored, "{path:?}");
    }
    assert_eq!(repository.committed(&scratch.root.join("src")).unwrap(), None);
}

#[test]
fn work_trees_must_name_each_other() {
    let scratch = Scratch::new(&[("src/a", "1")]);
    scratch.git("worktree add ../linked");
    let (root, linked, other) = (scratch.root.clone(), scratch.home.join("linked"), scratch.home.join("other"));
    scratch.write(".git/worktrees/forged/gitdir", &format!("{}/.git\n", scratch.home.display()));
    scratch.write("../other/.git", "gitdir: ../app/.git/worktrees/linked\n");
    assert_eq!(repository::find_root(&linked.join("src/missing")), Some(linked.clone()));
    assert_eq!(repository::worktrees(&root), [root.clone(), linked.clone()]);
    assert_eq!(repository::worktrees(&linked), [root.clone(), linked.clone()]);
    assert_eq!(repository::worktrees(&other), [other]);
    scratch.write("../linked/src/a", "2");
    let opened = Repository::open_with_home(&linked, None).unwrap();
    assert_eq!(opened.branch().as_deref(), Some("linked"));
    assert_eq!(opened.status(&linked).unwrap().len(), 1);
    assert_eq!(opened.hooks_dir(), root.join(".git/hooks"));
    scratch.git("config core.hooksPath .husky");
    assert_eq!(scratch.open().hooks_dir(), root.join(".husky"));
}

#[test]
fn remotes_and_push_destinations() {
    let scratch = Scratch::new(&[]);
    scratch.git("remote add origin ex:app");
    scratch.git("config --global url.https://example.com/.insteadOf ex:");
    assert_eq!(scratch.open().remotes()["origin"], "https://example.com/app");
    scratch.git("remote set-url --push origin https://example.org/app");
    assert_eq!(scratch.open().remotes()["origin"], "https://example.com/app https://example.org/app");

    scratch.git("switch -c topic");
    scratch.git("config branch.topic.merge refs/heads/main");
    for (mode, branch) in [("simple", Some("topic")), ("upstream", Some("main")), ("matching", None)] {
        scratch.git(&format!("config push.default {mode}"));
        assert_eq!(scratch.open().push_destination(), branch.map(|branch| ("origin".into(), branch.into())));
    }

    scratch.git("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/edge");
    for (name, expected) in [("edge", true), ("refs/heads/main", true), ("release/2", true), ("maintain", false)] {
        assert_eq!(scratch.open().is_default_branch(name), expected, "{name}");
    }
}

#[test]
fn history_that_exists_in_one_place() {
    let scratch = Scratch::new(&[("src/old", "1")]);
    scratch.git("update-ref refs/remotes/origin/main HEAD");
    assert!(scratch.open().is_head_pushed().unwrap());
    scratch.git("switch -c topic");
    scratch.commit(&[("src/key", "first")]);
    scratch.commit(&[("src/key", "second")]);
    let repository = scratch.open();
    assert!(!repository.is_head_pushed().unwrap());
    for (name, kept, expected) in [("topic", None, 2), ("HEAD", Some("HEAD~1"), 1), ("main", None, 0), ("no", None, 0)]
    {
        assert_eq!(repository.commits_only_on(name, kept).unwrap(), expected, "{name}");
    }
    assert!(repository.commits_only_on("HEAD", Some("missing")).is_err());
    let mut files = repository.unpushed_files().unwrap();
    files.sort();
    let key = scratch.root.join("src/key");
    assert_eq!(files, [(key.clone(), b"first".to_vec()), (key, b"second".to_vec())]);

    scratch.git("tag -a copy -m copy");
    assert_eq!(scratch.open().commits_only_on("topic", None).unwrap(), 0);
    assert_eq!(scratch.open().commits_only_on_any(&["topic", "copy"], None).unwrap(), 2);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..<_>::default() })]

    #[test]
    fn status_agrees_with_git(steps in prop::collection::vec((0..7, select(PATHS), "[ab]{1,2}"), 1..12)) {
        let scratch = Scratch::new(&[(".gitignore", "*.log\n"), ("a", "a"), ("d/a", "a"), ("d/e/a", "a")]);
        for (step, path, content) in steps {
            scratch.write(path, &content);
            match step {
                0 => scratch.git(&format!("add -f {path}")),
                1 => scratch.git(&format!("add -fN {path}")),
                2 => scratch.git("commit -a --allow-empty -m change"),
                3 => scratch.git("reset"),
                4 => scratch.git("write-tree"),
                _ => continue,
            };
        }
        let listed = scratch.git("--no-optional-locks status --porcelain --no-renames --ignored -uall");
        let mut expected: Vec<_> = listed.lines().map(|line| line.split_at(3)).map(|(code, path)| {
            let status = match code {
                "?? " => "Untracked",
                "!! " => "Ignored",
                "M  " | "A  " => "Staged",
                _ => "Modified",
            };
            format!("{status} {path}")
        }).collect();
        let mut found = status(&scratch, "");
        expected.sort();
        found.sort();
        prop_assert_eq!(found, expected);
    }
}
