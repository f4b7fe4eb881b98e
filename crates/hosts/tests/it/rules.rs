use automode_hosts::{Host, Places};

use crate::put;

/// The rules, then the faults, that these files give. Their paths start at a scratch root.
fn rules(host: Host, files: &[(&str, &str)]) -> Vec<String> {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path();
    let places = Places::new(root.join("home")).with_root(root);
    for (name, text) in files {
        put(name.strip_prefix("managed/").map_or(root.join(name), |name| places.managed(host).join(name)), text);
    }
    let found = host.rules(&places, &root.join("app"));
    let rules = found.rules.iter().map(|rule| format!("{:?} {} {}", rule.scope, rule.verdict, rule.rule));
    rules.chain(found.faults.iter().map(|fault| format!("{:?} fault {:?}", fault.scope, fault.verdict))).collect()
}

#[test]
fn claude_code_rules_keep_their_owner() {
    let mut files = vec![
        (
            "home/.claude/settings.json",
            "\u{feff}{\r\n\"permissions\": {\"allow\": [\"Bash(make:*)\"], \"deny\": [\"Bash(rm\"]}}",
        ),
        ("app/.claude/settings.json", "{ not json"),
        ("app/.claude/settings.local.json", r#"{"permissions": {"ask": ["Read(.env)"], "deny": "WebFetch"}}"#),
    ];
    let faults = ["User fault Some(Deny)", "Project fault None", "Project fault Some(Deny)"];
    assert_eq!(
        rules(Host::ClaudeCode, &files),
        [&["User allow Bash(make:*)", "Project ask Read(.env)"], &faults[..]].concat()
    );
    files.push((
        "managed/managed-settings.d/a.json",
        r#"{"allowManagedPermissionRulesOnly": true, "permissions": {"allow": ["Skill"]}}"#,
    ));
    assert_eq!(rules(Host::ClaudeCode, &files)[..2], ["Managed allow Skill", "Project ask Read(.env)"]);
    assert_eq!(rules(Host::ClaudeCode, &[("home/.claude/settings.json", "\n")]), [""; 0]);
}

#[test]
fn codex_prefix_rules_are_spelled_out() {
    let text = r#"
        # prefix_rule(pattern = ["commented"])
        prefix_rule(pattern = ["git", ["push", 'pull']], decision = "prompt", justification = "a \") # b",)
        host_executable(name = "git", paths = ["/usr/bin/git"])
        prefix_rule(pattern=["cargo", "fmt"])
        prefix_rule(pattern=["ls", "*"], decision="allow")
        prefix_rule(pattern=[], decision="forbidden")
        prefix_rule(pattern=TOOLS, decision="forbidden")
    "#;
    let expected = [
        "User ask Bash(git push:*)",
        "User ask Bash(git pull:*)",
        "User allow Bash(cargo fmt:*)",
        "User fault Some(Allow)",
        "User fault Some(Deny)",
        "User fault None",
    ];
    assert_eq!(rules(Host::Codex, &[("home/.codex/rules/default.rules", text)]), expected);
}

#[test]
fn gemini_rules_are_taken_only_where_they_mean_the_same() {
    let policy = r#"
        rule = [
          { toolName = "run_shell_command", commandPrefix = ["git push"], decision = "ask_user", priority = 5 },
          { toolName = "run_shell_command", commandPrefix = "make", modes = ["yolo"], decision = "allow", priority = 5 },
          { toolName = "write_file", argsPattern = "docs", decision = "allow", priority = 5 },
          { mcpName = "notes", decision = "deny", priority = 5 },
        ]
    "#;
    let files = [
        ("home/.gemini/policies/mine.toml", policy),
        ("home/.gemini/policies/automode.toml", "[[rule]]\ntoolName = \"write_file\"\ndecision = \"allow\""),
        (
            "app/.gemini/settings.json",
            r#"{"tools": {"allowed": ["run_shell_command(npm test)"], "exclude": ["web_fetch"]}}"#,
        ),
    ];
    let expected = [
        "User ask Bash(git push:*)",
        "User deny mcp__notes__*",
        "Project deny WebFetch",
        "Project allow Bash(npm test:*)",
    ];
    assert_eq!(rules(Host::Gemini, &files), expected);
}

#[test]
fn opencode_defaults_are_not_rules() {
    let config = r#"{
        // A comment.
        "mcp": {"notes": {}},
        "permission": {"bash": {"*": "ask", "git push *": "deny"}, "edit": {"docs/*": "allow"}, "notes_*": "ask", "webfetch": "ask"},
    }"#;
    let expected = ["Project deny Bash(git push *)", "Project allow Edit(/docs/*)", "Project ask mcp__notes__*"];
    assert_eq!(rules(Host::OpenCode, &[("app/opencode.jsonc", config)]), expected);
}
