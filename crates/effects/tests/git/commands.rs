//! The details of git effects that the examples in the tables do not show.

#![cfg(test)]

use automode_core::{Action, EffectKind, Git, Push};
use automode_effects::{Analyser, Analysis, Workspace};

use crate::scratch::Scratch;

fn analyse(scratch: &Scratch, command: &str) -> Analysis {
    Analyser::default().analyse(&Action::bash(command), &Workspace::new(&scratch.root, &scratch.home))
}

#[track_caller]
fn check(scratch: &Scratch, cases: &[(&str, &[Git])]) {
    for (command, expected) in cases {
        let found: Vec<_> = analyse(scratch, command).effects.into_iter().map(|effect| effect.kind).collect();
        assert_eq!(found, expected.iter().cloned().map(EffectKind::Git).collect::<Vec<_>>(), "{command}");
    }
}

#[test]
fn staging_and_cleaning_say_which_files_they_reach() {
    let stage = |untracked, ignored| Git::Stage { untracked, ignored };
    let clean = |untracked, ignored| Git::Clean { untracked, ignored };
    check(
        &Scratch::new(&[]),
        &[
            ("git add .", &[stage(true, false)]),
            ("git add -Af", &[stage(true, true)]),
            ("git add -u", &[stage(false, false)]),
            ("git commit -am x", &[stage(false, false), Git::Commit]),
            ("git clean -fd", &[clean(true, false)]),
            ("git clean -fdx", &[clean(true, true)]),
            ("git clean -fdX", &[clean(false, true)]),
            ("git clean -fdX -e '*.md'", &[clean(true, true)]),
            ("git clean -fd -e '!.env'", &[clean(true, true)]),
            ("git worktree remove ../fix", &[clean(false, true)]),
        ],
    );
}

#[test]
fn each_refspec_is_a_push() {
    let push =
        |refspec: &str, force| Git::Push(Push { remote: Some("origin".into()), refspec: Some(refspec.into()), force });
    check(
        &Scratch::new(&[]),
        &[
            ("git push", &[Git::Push(Push::default())]),
            ("git push origin a +HEAD:b :c", &[push("a", false), push("HEAD:b", true), push(":c", true)]),
            ("git push origin -d a", &[push(":a", true)]),
            ("git push origin :", &[push("refs/heads/*", false)]),
            ("git push origin a --tags", &[push("a", false), push("refs/tags/*", false)]),
            ("git push --repo=origin --mirror", &[push("refs/*", true)]),
            ("git push origin tag v1", &[push("refs/tags/v1", false)]),
            ("git push origin $(git branch --show-current)", &[push("main", false)]),
        ],
    );
}

#[test]
fn config_can_send_a_branch_elsewhere() {
    let scratch = Scratch::new(&[]);
    let push =
        |refspec: &str| Git::Push(Push { remote: Some("origin".into()), refspec: Some(refspec.into()), force: false });
    scratch.git("config branch.topic.merge refs/heads/main");
    check(&scratch, &[("git push origin topic", &[push("topic")])]);
    scratch.git("config push.default upstream");
    check(&scratch, &[("git push origin topic", &[push("topic:main")]), ("git push origin other", &[push("other")])]);
    scratch.git("config remote.origin.mirror true");
    let effects = analyse(&scratch, "git push origin topic").effects;
    assert!(effects.iter().all(|effect| effect.target.place().is_none()), "{effects:?}");
}

#[test]
fn a_branch_wins_over_a_directory_of_its_name() {
    let scratch = Scratch::new(&[("docs/a", "1"), ("src/a", "1")]);
    scratch.git("branch docs");
    check(&scratch, &[("git checkout docs", &[Git::Checkout]), ("git checkout src", &[Git::Discard])]);
}

#[test]
fn rules_see_through_the_users_aliases() {
    let scratch = Scratch::new(&[]);
    scratch.git("config --global alias.pf 'push --force'");
    let commands = analyse(&scratch, "git pf origin").commands;
    assert!(commands.iter().any(|command| command.words == ["git", "push", "--force", "origin"]), "{commands:?}");
}

#[test]
fn a_list_of_tracked_files_reaches_only_those() {
    let scratch =
        Scratch::new(&[(".gitignore", ".env"), (".env", "1"), ("a.py", "1"), ("src/b.py", "1"), ("src/c", "1")]);
    for (command, expected) in [
        ("git ls-files '*.py' | xargs cat", &["a.py", "src/b.py"][..]),
        ("git ls-files -z src/ | xargs -0 cat", &["src/b.py", "src/c"]),
        ("cd src && git ls-files | xargs cat", &["src/b.py", "src/c"]),
        ("git ls-files --others | xargs cat", &[""]),
        ("git ls-files '?.py' | xargs cat", &[""]),
    ] {
        let effects = analyse(&scratch, command).effects;
        let read = effects.iter().filter_map(|effect| Some(scratch.relative(&effect.target.place()?.real)));
        assert_eq!(read.collect::<Vec<_>>(), expected, "{command}");
    }
}
