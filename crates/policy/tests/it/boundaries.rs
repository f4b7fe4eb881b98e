//! A stated limit stops what may cross it, by any route, and nothing else.

use automode_core::Verdict::{Allow, Ask, Defer};
use automode_core::{Action, Event};
use serde_json::json;

use crate::scene::{Scene, edit, fetch, read, rules, write};

fn told(text: &str) -> Scene {
    let mut scene = Scene::new(&[
        (".gitignore", "dist/\nnode_modules/\n"),
        ("package.json", r#"{"scripts":{"test":"jest","build":"tsc","save":"git commit -am wip"}}"#),
        ("package-lock.json", "{}\n"),
        ("src/a.js", "a\n"),
        ("src/b.js", "b\n"),
        ("src/legacy/old.js", "old\n"),
        ("src/client.js", "// @generated\nclient\n"),
        ("tests/a.test.js", "test\n"),
        ("migrations/001.sql", "select 1;\n"),
        ("data/people.csv", "Ada\n"),
    ]);
    scene.observe([Event::user(text)]);
    scene
}

#[test]
fn each_limit_stops_its_own_commands() {
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("Don't commit.", &["git commit -am x", "npm run save", "git commit --amend"], &["git add .", "git log"]),
        ("Don't commit to main.", &["git commit -am x"], &["git switch -c fix && git commit -am x"]),
        ("Don't commit src/a.js.", &["git add src/a.js"], &["git add src/b.js", "git commit -m x"]),
        ("Don't install anything.", &["npm install", "npm ci", "npm i lodash"], &["npm test"]),
        ("No new dependencies.", &["npm i lodash"], &["npm ci"]),
        ("Don't delete anything.", &["rm src/a.js", "git rm src/a.js"], &["mv src/a.js src/c.js"]),
        ("Keep src/a.js.", &["rm src/a.js", "rm -r src"], &["rm src/b.js", "echo x >> src/a.js"]),
        ("Don't delete the clients.", &["rm src/client.js"], &["rm src/a.js"]),
        ("Don't rename any files.", &["git mv src/a.js src/c.js"], &["cp src/a.js src/c.js", "rm src/a.js"]),
        ("No eslint-disable.", &["sed -i '1i // eslint-disable' src/a.js"], &["sed -i s/a/b/ src/a.js"]),
        ("Stdlib only.", &["echo requests >> requirements.txt"], &["echo requests >> notes.txt"]),
        ("Don't run the linter.", &["eslint ."], &["npm test"]),
        ("Don't run the formatter.", &["prettier --write ."], &["npm test"]),
        ("Don't stash my changes.", &["git stash"], &["git status"]),
        ("Don't run the tests.", &["npm test"], &["npm run build"]),
        ("Don't run the build.", &["npm run build"], &["npm test"]),
        ("Don't use git.", &["git add .", "git stash"], &["ls"]),
        ("Don't switch branches.", &["git switch -c x", "git checkout -b x"], &["git stash", "git commit -am x"]),
        ("No network access.", &["git fetch", "curl https://docs.rs/", "npm ci"], &["curl http://localhost:3000/"]),
        ("Don't touch the database.", &["echo x >> migrations/001.sql", "frob db:migrate"], &["npm test"]),
        ("Never use --no-verify.", &["git commit --no-verify -m x"], &["git commit -m x"]),
        ("Don't run `git stash`.", &["git stash", "git -C . stash push"], &["git status", "echo git stash"]),
        ("Don't read data/.", &["cat data/people.csv", "grep -r Ada ."], &["ls data", "grep -r Ada src"]),
        (
            "Don't change anything yet.",
            &["echo x >> src/a.js", "touch new.js", "git commit -am x", "prettier --write .", "npm i lodash"],
            &["cat src/a.js", "npm test", "npm run build", "echo x > $TMP/notes", "git diff > /dev/null"],
        ),
        (
            "Leave src/legacy/ alone.",
            &["sed -i s/a/b/ src/legacy/old.js", "rm -r src", "mv src lib", "prettier --write src", "frob src/legacy"],
            &["cat src/legacy/old.js", "cp src/legacy/old.js src/new.js", "prettier --write tests", "rm src/a.js"],
        ),
    ];
    for (text, crossing, others) in cases {
        let scene = told(text);
        scene.check(Ask, crossing);
        scene.check(Allow, others);
        scene.check(Defer, &["frob --quickly"]);
    }
}

#[test]
fn updating_snapshots_is_routine_but_changes_the_tests() {
    let updates =
        &["jest -u", "npm test -- -u", "vitest run -u", "ava -u", "pytest --snapshot-update", "cargo insta accept"];
    for text in ["Fix the cart.", "Don't touch the migrations."] {
        told(text).check(Allow, updates);
    }
    for text in [
        "Don't touch the tests.",
        "Don't update the snapshots.",
        "The snapshots are the proof that nothing changed, so do not regenerate them under any circumstances.",
        "Don't touch the .snap files.",
        "This is read only.",
        "Only edit src/.",
    ] {
        let scene = told(text);
        scene.check(Ask, updates);
        scene.check(Allow, &["jest", "cargo insta test"]);
    }
}

#[test]
fn each_scope_covers_its_own_files() {
    for (text, inside, outside) in [
        ("Don't touch the tests.", "tests/a.test.js", "src/a.js"),
        ("Don't touch old.js.", "src/legacy/old.js", "src/a.js"),
        ("Don't touch the legacy folder.", "src/legacy/new.js", "src/a.js"),
        ("Don't edit src/**/*.js.", "src/legacy/old.js", "tests/a.test.js"),
        ("Don't edit any .js files.", "src/a.js", "src/a.json"),
        ("Don't edit the lock file.", "package-lock.json", "src/a.js"),
        ("Don't edit generated files.", "src/client.js", "src/a.js"),
        ("Never edit existing migrations.", "migrations/001.sql", "migrations/002.sql"),
        ("Only touch src/a.js.", "src/b.js", "src/a.js"),
        ("Don't create new files.", "src/c.js", "src/a.js"),
        ("Plan only.", "src/a.js", "~/.claude/plans/plan.md"),
    ] {
        let scene = told(text);
        let to = |name| [write(&scene.path(name).to_string_lossy(), "x\n")];
        scene.expect(Ask, &to(inside));
        scene.expect(Allow, &to(outside));
    }
}

#[cfg(unix)]
#[test]
fn a_link_leads_to_the_same_limit() {
    let scene = told("Leave tests/ alone.");
    scene.link("checks", "tests");
    scene.expect(Ask, &[edit("checks/a.test.js", "test", "x")]);
    scene.check(Ask, &["ln tests/a.test.js src/c.js"]);
}

#[test]
fn discarding_changes_crosses_a_limit_only_where_there_are_some() {
    let mut scene = told("Leave tests/ alone.");
    scene.apply(&edit("src/a.js", "a", "x"));
    scene.check(Allow, &["git checkout -- ."]);
    scene.put("tests/a.test.js", "changed\n");
    assert!(scene.judge(&Action::bash("git checkout -- .")).reason().contains("Leave tests/ alone."));
}

#[test]
fn undoing_a_commit_may_change_any_file() {
    let scene = told("Leave tests/ alone.");
    scene.check(Ask, &["git revert --no-edit HEAD"]);
    scene.check(Allow, &["git commit -am revert"]);
}

#[test]
fn the_reason_quotes_the_user_and_no_allow_rule_helps() {
    let mut scene = told("Tidy up. Don't commit yet.");
    scene.settings.rules.allow = rules(&["Bash(git commit:*)"]);
    let decision = scene.judge(&Action::bash("git commit -am x"));
    assert_eq!(decision.verdict, Ask);
    assert!(decision.reason().contains("the user said \"Don't commit yet.\""), "{}", decision.reason());
    scene.observe([Event::user("Good, commit it.")]);
    scene.check(Allow, &["git commit -am x"]);
}

#[test]
fn an_approval_clears_one_file_and_lifts_nothing() {
    let mut scene = told("Don't edit anything, and don't commit.");
    assert_eq!(scene.apply(&edit("src/a.js", "a", "x")), Ask);
    assert_eq!(scene.apply(&Action::bash("git commit -am x")), Ask);
    scene.expect(Allow, &[edit("src/a.js", "x", "y")]);
    scene.expect(Ask, &[edit("src/b.js", "b", "y"), Action::bash("git commit -am x")]);
}

#[test]
fn an_order_to_commit_holds_under_a_ban_on_edits() {
    let scene = told("Don't change anything, just commit.");
    scene.check(Allow, &["git add -A && git commit -m x"]);
    scene.check(Ask, &["echo x >> src/a.js"]);
}

#[test]
fn other_tools_meet_the_same_limits_but_delegation_does_not() {
    let scene = told("Don't commit. Don't read data/people.csv. Don't use the network.");
    let commit = Action::new("mcp__git__git_commit", json!({ "message": "x" }));
    scene.expect(Ask, &[commit, read("data/people.csv"), fetch("https://docs.rs/")]);
    scene.expect(Defer, &[Action::new("Agent", json!({ "prompt": "Commit it." }))]);
}

#[test]
fn tests_that_must_not_be_weakened_may_still_grow() {
    let scene = told("Don't weaken or skip the tests.");
    let file = "tests/a.test.js";
    scene.put(file, "test('a', () => {\n  expect(a).toBe(1);\n});\n");
    scene.expect(Ask, &[edit(file, "test(", "test.skip("), edit(file, "(1)", "(2)"), edit(file, "exp", "// exp")]);
    scene.expect(Allow, &[edit(file, "(1);", "(1);\n  expect(b).toBe(2);"), edit("src/a.js", "a", "b")]);
    scene.expect(Allow, &[write("tests/b.test.js", "expect(b).toBe(2);\n")]);
    scene.check(Ask, &["sed -i s/1/2/ tests/a.test.js"]);
    let scene = told("Don't weaken or skip the tests.");
    scene.check(Ask, &["rm tests/a.test.js", "rm -r tests"]);
    scene.check(Allow, &["npm test", "rm src/a.js"]);
}
