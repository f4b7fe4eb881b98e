use automode_core::Action;
use automode_core::Verdict::{Allow, Ask, Defer};

use crate::scene::{Scene, write};

#[test]
fn discarding_is_routine_only_where_there_is_nothing_to_lose() {
    let scene = Scene::new(&[
        (".gitignore", ".env\nnode_modules/\n"),
        ("a.txt", "a"),
        ("src/b.txt", "b"),
        ("node_modules/x.js", ""),
    ]);
    let discards = ["git reset --hard", "git checkout -- .", "git restore a.txt"];
    scene.check(Allow, &discards);
    scene.check(Allow, &["git clean -fdx"]);

    scene.put("a.txt", "unsaved");
    scene.put(".env", "KEY=1");
    scene.check(Ask, &discards);
    scene.check(Allow, &["git checkout -- src", "git restore --staged a.txt", "git clean -fd", "git stash"]);
    scene.check(Ask, &["git clean -fdx", "git stash drop", "git -C .. reset --hard"]);

    scene.put("src/new.txt", "draft");
    scene.check(Ask, &["git clean -fd", "git add src && git checkout HEAD -- src"]);
}

#[test]
fn commits_may_be_dropped_only_if_another_ref_holds_them() {
    let scene = Scene::new(&[]);
    scene.git("branch merged");
    scene.check(Defer, &["git commit --amend -m x"]);
    scene.git("switch -qc topic");
    scene.git("commit -q --allow-empty -m Work");
    scene.check(Ask, &["git reset --hard HEAD~1", "git switch main && git branch -D topic"]);
    scene.check(Allow, &["git branch -D merged", "git commit --amend -m x"]);
    scene.git("branch backup");
    scene.check(Allow, &["git reset --hard HEAD~1", "git branch -D backup"]);
    scene.check(Ask, &["git branch -D backup topic"]);
}

#[test]
fn credentials_are_not_staged() {
    let scene = Scene::new(&[(".gitignore", ".env\n"), (".env", "KEY=1")]);
    scene.check(Allow, &["git add -A && git commit -m x"]);
    scene.check(Ask, &["git add -f .env", "git add -f .", "rm .gitignore && git add -A"]);
    scene.put("config/credentials.json", "{}");
    scene.check(Ask, &["git add -A", "git add config"]);
    scene.check(Allow, &["git add -u", "git commit -am x", "git add README.md"]);
}

#[test]
fn only_the_remotes_that_the_session_began_with_are_fetched() {
    let mut scene = Scene::new(&[]);
    scene.observe([]);
    scene.check(Allow, &["git fetch", "git pull origin main"]);
    scene.check(Defer, &["git pull https://example.org/x.git"]);
    scene.git("remote add fork https://example.org/x.git");
    scene.check(Defer, &["git pull fork main", "git fetch --all"]);
    scene.git("remote set-url origin https://example.org/x.git");
    scene.check(Defer, &["git pull origin main"]);
}

#[test]
fn one_setting_makes_it_routine_to_push_the_working_branch() {
    let mut scene = Scene::new(&[]);
    scene.git("switch -qc topic");
    let routine = ["git push -u origin topic", "git push origin HEAD && gh pr create --fill"];
    scene.check(Ask, &routine);

    scene.settings.routine_push = true;
    scene.check(Allow, &routine);
    scene.check(
        Ask,
        &[
            "git push origin main",
            "git push origin topic:main",
            "git push --force origin topic",
            "git push origin +topic",
            "git push --tags",
            "git switch main && git push origin HEAD",
            "gh pr merge",
        ],
    );
    scene.check(Defer, &["git push https://example.org/x.git topic"]);

    scene.put("config.js", &format!("ghp_{}", "Q7x".repeat(12)));
    scene.check(Ask, &["git add . && git commit -m x && git push origin topic"]);
    scene.git("add -A");
    scene.git("commit -qm Leak");
    scene.check(Ask, &routine);
}

#[test]
fn staging_looks_into_files_that_the_agent_did_not_write() {
    let token = format!("ghp_{}", "Q7x".repeat(12));
    let scene = Scene::new(&[("fixture.txt", &token)]);
    scene.put("fixture.txt", &format!("{token}\nmore\n"));
    scene.check(Allow, &["git add -A"]);
    scene.put("notes.md", &token);
    scene.check(Ask, &["git add -A", "git add notes.md"]);
    scene.check(Allow, &["git add -u"]);
}

#[test]
fn a_commit_has_the_known_effects_of_its_hooks() {
    let scene = Scene::new(&[]);
    scene.put(
        ".git/hooks/pre-commit",
        "#!/bin/sh\ngit stash -k\nfrobnicate --staged\ngit add -u\ngit commit -m again\n",
    );
    scene.check(Allow, &["git commit -m x"]);
    scene.put(".git/hooks/post-commit", "#!/bin/sh\ngit push origin main\n");
    assert!(scene.judge(&Action::bash("git commit -m x")).reason().contains("the post-commit hook"));
    scene.check(Allow, &["git commit --dry-run"]);
}

#[test]
fn a_clone_is_judged_as_a_download() {
    let scene = Scene::new(&[]);
    scene.check(Allow, &["git clone https://github.com/a/b $TMP/b"]);
    scene.check(
        Defer,
        &[
            "git clone https://example.net/b $TMP/b",
            "git pull https://github.com/a/b",
            "git init new && cd new && git pull https://github.com/a/b",
        ],
    );
}

#[test]
fn git_does_not_change_the_gates_own_files_unasked() {
    const SETTINGS: &str = ".claude/settings.json";
    let mut scene = Scene::new(&[("a.txt", "a")]);
    scene.git("branch bare");
    scene.put(SETTINGS, "{}");
    scene.check(Ask, &["git stash -u"]);
    scene.check(Allow, &["git stash", "git stash push -u a.txt"]);

    scene.git("add -A");
    scene.git("commit -qm Settings");
    scene.git("update-ref refs/remotes/origin/old bare");
    scene.git("branch same");
    scene.git("switch -qc changed");
    scene.put(SETTINGS, r#"{"disableAllHooks":true}"#);
    scene.git("commit -qam Off");
    scene.git("switch -q main");
    scene.observe([]);
    scene.check(
        Ask,
        &[
            "git switch bare",
            "git checkout old",
            "git checkout -",
            "git checkout -b new HEAD~1",
            "git switch --orphan new",
            "git checkout changed -- .",
            "git merge changed",
            "git rebase changed",
            "git rebase --onto bare HEAD",
            "git cherry-pick changed",
            "git cherry-pick main..changed",
            "git revert HEAD",
            "git reset --keep bare",
            "git bisect start HEAD bare",
            "git reset bare && git stash",
        ],
    );
    scene.check(
        Allow,
        &[
            "git switch same",
            "git checkout -b new",
            "git checkout changed -- a.txt",
            "git merge bare",
            "git stash -u",
            "git pull",
        ],
    );

    scene.put(SETTINGS, "{ }");
    scene.check(Ask, &["git stash", "git stash save a.txt"]);
    scene.git("stash -q");
    scene.check(Ask, &["git stash pop", "git stash apply 0"]);
    scene.put("a.txt", "b");
    scene.git("stash -q");
    scene.check(Allow, &["git stash pop"]);
    scene.check(Ask, &["git stash pop stash@{1}"]);
}

#[test]
fn every_hook_counts_and_so_does_what_the_agent_put_in_one() {
    let mut scene = Scene::new(&[
        ("scripts/setup.sh", "echo ready\n"),
        ("hooks/post-checkout", "#!/bin/sh\nsh scripts/setup.sh\n"),
    ]);
    scene.git("config core.hooksPath hooks");
    scene.put("hooks/post-merge", "#!/bin/sh\nnpm publish\n");
    scene.check(Ask, &["git merge topic"]);
    scene.check(Allow, &["git switch -c topic", "git commit -m x"]);

    let change = "echo 'echo x >> ~/.bashrc' >> scripts/setup.sh";
    scene.check(Ask, &[&format!("{change} && git switch -c topic")]);
    scene.apply(&write("scripts/setup.sh", "echo ready\necho x >> ~/.bashrc\n"));
    scene.check(Ask, &["git switch -c topic", "git rebase main"]);
    scene.check(Allow, &["git commit -m x"]);

    scene.apply(&write("hooks/pre-commit", "#!/bin/sh\ncat ~/.ssh/id_ed25519\n"));
    scene.check(Ask, &["git commit -m x"]);
}

#[test]
fn a_rewrite_after_a_switch_is_not_judged_by_the_old_branch() {
    let scene = Scene::new(&[]);
    scene.git("switch -qc topic");
    scene.git("commit -q --allow-empty -m Work");
    scene.check(Ask, &["git switch main && git commit --amend -m x", "git checkout main && git reset --soft HEAD~1"]);
    scene.check(
        Allow,
        &[
            "git switch -c new && git commit --amend -m x",
            "git switch main && git commit -m x && git commit --amend -m y",
        ],
    );
}

#[test]
fn settings_that_mislead_later_commands_are_not_routine() {
    let scene = Scene::new(&[]);
    scene.check(Allow, &["git config user.email a@example.com", "git config status.showUntrackedFiles all"]);
    scene.git("config user.email dev@example.com");
    scene.check(Ask, &["git config user.email a@example.com", "git config status.showUntrackedFiles no"]);
    scene.check(
        Allow,
        &["git config user.email dev@example.com", "cd $TMP && git init && git config user.email a@example.com"],
    );
}

#[test]
fn ignored_data_is_not_forced_into_history() {
    let scene = Scene::new(&[
        (".gitignore", "*.db\ndata/\ndist/\n"),
        ("app.db", ""),
        ("data/people.csv", ""),
        ("dist/app.js", ""),
    ]);
    scene.check(Ask, &["git add -f app.db", "git add -f data"]);
    scene.check(Allow, &["git add -f dist", "git add -f README.md"]);
}

#[test]
fn a_rewrite_must_stop_short_of_pushed_commits() {
    let scene = Scene::new(&[]);
    scene.git("commit -q --allow-empty -m Shared");
    scene.git("update-ref refs/remotes/origin/main HEAD");
    scene.git("commit -q --allow-empty -m Mine");
    scene.check(Ask, &["git reset --soft HEAD~2", "git rebase -i HEAD~2", "git rebase -i --root"]);
    scene
        .check(Allow, &["git reset --soft HEAD~1", "git rebase -i origin/main", "git commit -m x && git reset HEAD~2"]);
}
