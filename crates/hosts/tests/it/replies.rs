use std::path::Path;

use automode_core::Verdict::{self, Allow, Ask, Defer, Deny};
use automode_hosts::Host::{ClaudeCode, Codex, Gemini, OpenCode};
use automode_hosts::{Hook, Host, Reply};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{before_shell, hook, payload};

fn say(verdict: Verdict, halt: bool) -> Reply {
    Reply::Verdict { verdict, reason: "R".into(), halt }
}

fn sent(host: Host, hook: &Hook, reply: &Reply) -> Value {
    let output = host.reply(hook, reply);
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
    if output.stdout.is_empty() { Value::Null } else { output.stdout.parse().unwrap() }
}

#[test]
fn each_host_gets_only_verdicts_that_it_honours() {
    let cases = [
        (ClaudeCode, true, [Allow, Defer, Ask, Deny]),
        (ClaudeCode, false, [Allow, Defer, Deny, Deny]),
        (Codex, false, [Defer, Defer, Deny, Deny]),
        (Gemini, true, [Defer, Defer, Ask, Deny]),
        (Gemini, false, [Defer, Defer, Deny, Deny]),
        (OpenCode, true, [Allow, Defer, Ask, Deny]),
        (OpenCode, false, [Allow, Defer, Deny, Deny]),
    ];
    for (host, can_ask, expected) in cases {
        let mut hook = host.parse(host.sample_payload("s", Path::new("/app"), "ls").as_bytes(), &|_| None).unwrap();
        hook.can_ask = can_ask;
        let heard =
            [Allow, Defer, Ask, Deny].map(|verdict| host.understand(&host.reply(&hook, &say(verdict, false))).0);
        assert_eq!(heard, expected, "{host}");
    }
}

#[test]
fn a_halt_never_weakens_a_denial() {
    let halted = |host, verdict| sent(host, &hook(host, before_shell(host), json!({})), &say(verdict, true));
    assert_eq!(halted(ClaudeCode, Deny)["continue"], false);
    assert_eq!(halted(ClaudeCode, Ask)["continue"], Value::Null);
    assert_eq!(
        halted(Gemini, Deny),
        json!({ "decision": "deny", "reason": "R", "continue": false, "stopReason": "R" })
    );
    let denial = json!({
        "hookEventName": "PreToolUse", "permissionDecision": "deny",
        "permissionDecisionReason": "R Stop now, and report this.",
    });
    assert_eq!(halted(Codex, Deny), json!({ "hookSpecificOutput": denial }));
}

#[test]
fn only_an_allow_closes_a_permission_prompt() {
    for host in [ClaudeCode, Codex] {
        let hook = hook(host, "PermissionRequest", json!({}));
        let decision = |verdict| sent(host, &hook, &say(verdict, false))["hookSpecificOutput"]["decision"].clone();
        let expected =
            [json!({ "behavior": "allow" }), Value::Null, Value::Null, json!({ "behavior": "deny", "message": "R" })];
        assert_eq!([Allow, Defer, Ask, Deny].map(decision), expected);
    }
}

#[test]
fn an_allow_leaves_the_users_own_dialogs_open() {
    let cases = [
        ("PermissionRequest", json!({ "tool_name": "AskUserQuestion" })),
        ("PermissionRequest", json!({ "tool_name": "ExitPlanMode" })),
        ("PermissionRequest", json!({ "permission_mode": "plan" })),
        ("PreToolUse-Bash", json!({ "tool_name": "ExitPlanMode" })),
    ];
    for (name, changes) in cases {
        assert_eq!(sent(ClaudeCode, &hook(ClaudeCode, name, changes), &say(Allow, false)), Value::Null);
    }
}

#[test]
fn a_warning_names_the_event_that_it_answers() {
    let warning = Reply::Warning { agent: "A".into(), user: "U".into() };
    for (host, name) in [(ClaudeCode, "PostToolUseFailure"), (Codex, "PostToolUse-Bash"), (Gemini, "AfterTool-shell")] {
        let context = json!({ "hookEventName": name.split('-').next(), "additionalContext": "A" });
        let expected = json!({ "systemMessage": "U", "hookSpecificOutput": context });
        assert_eq!(sent(host, &hook(host, name, json!({})), &warning), expected);
    }
}

#[test]
fn a_failure_stops_a_call_and_nothing_else() {
    let others = [
        (ClaudeCode, "UserPromptSubmit"),
        (ClaudeCode, "SessionStart"),
        (ClaudeCode, "PermissionRequest"),
        (Codex, "UserPromptSubmit"),
        (Gemini, "BeforeAgent"),
    ];
    for (host, name) in others {
        for changes in [json!({}), json!({ "cwd": 5 })] {
            let output = host.failure(&payload(host, name, changes), "bad config");
            let notice = json!({ "systemMessage": "automode failed: bad config. Run `automode doctor`." });
            assert_eq!((output.status, output.stdout.parse::<Value>().unwrap()), (0, notice), "{host} {name}");
        }
    }
    for (host, expected) in [(ClaudeCode, Ask), (Codex, Deny), (Gemini, Deny), (OpenCode, Deny)] {
        let whole = payload(host, before_shell(host), json!({}));
        for length in 0..=whole.len() {
            let (verdict, reason) = host.understand(&host.failure(&whole[..length], "bad config"));
            assert!(verdict == expected && reason.contains("bad config"), "{host} cut at {length}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(2), ..ProptestConfig::default() })]

    #[test]
    fn noise_is_an_error_and_stops_the_call(noise in r#"([\[\]{}":,\\]|\\ud8|\\udc00|\PC){0,40}"#) {
        for host in Host::ALL {
            prop_assert!(host.parse(noise.as_bytes(), &|_| None).is_err());
            prop_assert!(host.understand(&host.failure(noise.as_bytes(), &noise)).0 >= Ask);
        }
    }
}
