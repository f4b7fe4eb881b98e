use std::path::Path;

use automode_core::{Anchors, Rule};
use proptest::prelude::*;

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

#[test]
fn command_patterns() {
    for (text, hit, near_miss) in [
        ("Bash(git push:*)", "git push", "git pushall"),
        ("Bash(git push:*)", "git push -f origin", "xgit push"),
        ("Bash(ls *)", "ls", "lsof"),
        ("Bash(ls*)", "lsof", "als"),
        ("Bash(npm run build)", "npm run build", "npm run build --watch"),
        ("Bash(git * main)", "git push origin main", "git push origin main2"),
        ("Bash(* --version)", "node --version", "node --version x"),
        ("Bash(git\u{a0} commit:*)", "git commit", "gitcommit"),
        ("Bash(a*a)", "aa", "a"),
        (r"Bash(echo \(hi\))", "echo (hi)", "echo hi"),
    ] {
        assert!(rule(text).matches_command("Bash", hit), "{text} {hit}");
        assert!(!rule(text).matches_command("Bash", near_miss), "{text} {near_miss}");
    }
    assert!(rule("PowerShell(remove-item *)").matches_command("PowerShell", "Remove-Item x"));
    assert!(!rule("Bash(rm *)").matches_command("Bash", "RM x"));
    assert!(rule("Bash(ls)").matches_command("Monitor", "ls"));
}

#[test]
fn path_patterns() {
    let anchors = Anchors { project: Path::new("/home/dev/app"), home: Path::new("/home/dev") };
    for (text, hit, near_miss) in [
        ("Read(./.env)", "/home/dev/app/.env", "/home/dev/app/sub/.env"),
        ("Read(*.pem)", "/home/dev/app/a/b.pem", "/home/dev/app/a/b.pem.txt"),
        ("Read(/src/*.rs)", "/home/dev/app/src/a.rs", "/home/dev/app/src/b/a.rs"),
        ("Read(secrets/**)", "/home/dev/app/secrets/a/b", "/home/dev/app/secrets2/a"),
        ("Read(secrets/)", "/home/dev/app/a/secrets/b", "/home/dev/app/a/secretsb"),
        ("Read(~/notes/**)", "/home/dev/notes/a", "/home/dev/app/notes/a"),
        ("Read(//etc/**)", "/etc/hosts", "/home/dev/app/etc/hosts"),
    ] {
        assert!(rule(text).matches_path("Grep", Path::new(hit), anchors), "{text} {hit}");
        assert!(!rule(text).matches_path("Grep", Path::new(near_miss), anchors), "{text} {near_miss}");
        assert!(!rule(text).matches_path("Write", Path::new(hit), anchors), "{text}");
    }
}

#[test]
fn tools_hosts_and_names() {
    assert!(rule("mcp__db").matches_tool("mcp__db__query"));
    assert!(!rule("mcp__db").matches_tool("mcp__db2__query"));
    assert!(rule("mcp__db__list_*").matches_tool("mcp__db__list_tables"));
    assert!(!rule("mcp__db__query").matches_tool("mcp__db__query__all"));
    assert!(rule("Edit").matches_tool("Write") && !rule("Write").matches_tool("Edit"));
    assert!(rule("WebFetch(domain:*.Example.com)").matches_host("docs.example.com"));
    assert!(!rule("WebFetch(domain:example.com)").matches_host("example.com.evil.test"));
    assert!(
        rule("Task(Explore)").matches_name("Agent", "Explore") && !rule("Agent(Explore)").matches_name("Agent", "Plan")
    );
}

#[test]
fn rules_that_run_anything_are_broad() {
    for (broad, narrow) in [
        ("Bash", "Read"),
        ("Bash(*)", "Bash(ls *)"),
        ("Bash(python3.12:*)", "Bash(python3 manage.py:*)"),
        ("Bash(/usr/bin/node *)", "Bash(node --version)"),
        ("Bash(bash -c *)", "Bash(bash scripts/test.sh *)"),
        ("Bash(python -m *)", "Bash(python -m pytest *)"),
        ("Bash(npm run:*)", "Bash(npm run test:*)"),
        ("Bash(npx*)", "Bash(npx tsc *)"),
        ("Bash(timeout 30 *)", "Bash(timeout 30 make *)"),
        ("Bash(* --help)", "Bash(git * --help)"),
        ("PowerShell(Invoke-Expression *)", "PowerShell(Get-Item *)"),
        ("Agent(Explore)", "Skill(review)"),
        ("*", "mcp__db__*"),
    ] {
        assert!(rule(broad).is_broad(), "{broad}");
        assert!(!rule(narrow).is_broad(), "{narrow}");
    }
}

#[test]
fn a_rule_that_cannot_match_is_an_error() {
    for (text, cause) in [
        ("Bash(git push", "closing `)`"),
        ("(ls)", "tool's name"),
        ("git push", "tool's name"),
        ("Read([a)", "cannot match"),
        ("WebFetch(https://example.com/)", "takes a host"),
        ("mcp__db__query(DROP *)", "take a pattern"),
        ("Read($HOME/data)", "write `~/`"),
    ] {
        assert!(text.parse::<Rule>().unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn a_rule_that_looks_like_a_mistake_is_pointed_out() {
    for (suspect, sound) in
        [("rm", "WebSearch"), ("git-lfs", "mcp__db"), ("Read(/home/dev/data/**)", "Read(//home/dev/data/**)")]
    {
        assert!(rule(suspect).suspicion(Path::new("/home/dev")).is_some(), "{suspect}");
        assert_eq!(rule(sound).suspicion(Path::new("/home/dev")), None);
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_rule_survives_being_written_and_read(text in r"(Bash|Read|Edit)\(([a-c*:/ .~]|\\{0,3}[()]){0,12}\)") {
        prop_assert_eq!(rule(&rule(&text).to_string()), rule(&text));
    }
}
