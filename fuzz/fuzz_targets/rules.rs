//! What people write: a permission rule, a config file, a host's settings, a message that sets limits, a secret.
#![no_main]

use std::sync::LazyLock;

use automode_app::{App, Locations};
use automode_core::{Action, Anchors, Event, Rule, Verdict, secrets};
use automode_fuzz::{GATE, HOME, PROJECT, decide, write};
use automode_hosts::{Host, Places};
use automode_policy::Session;

/// Loading a config starts no program and fetches nothing, whatever it says.
static APP: LazyLock<App> =
    LazyLock::new(|| App::new(Locations { managed: HOME.join("managed.toml"), ..Locations::in_home(&*HOME) }));

const HOST_FILES: &[&str] = &[
    ".claude/settings.json",
    ".codex/rules/default.rules",
    ".gemini/settings.json",
    ".gemini/policies/own.toml",
    ".config/opencode/opencode.jsonc",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    config(bytes);
    host_settings(bytes);
    if let Ok(text) = str::from_utf8(bytes) {
        text.parse().iter().for_each(rule);
        masking(text);
        boundaries(text);
    }
});

fn rule(rule: &Rule) {
    assert_eq!(rule.to_string().parse::<Rule>().as_ref(), Ok(rule));
    let text = rule.to_string();
    rule.matches_command("Bash", &text);
    rule.matches_path("Edit", &PROJECT.join(&text), Anchors { project: &PROJECT, home: &HOME });
    rule.matches_host(&text);
    rule.matches_name("Agent", &text);
    rule.is_broad();
}

/// A project that is not trusted can allow nothing, and can name no model or server.
fn config(bytes: &[u8]) {
    write(&PROJECT.join(".automode.toml"), bytes);
    if let Ok(config) = APP.config(&PROJECT) {
        let values = config.values;
        assert!(values.permissions.allow.is_empty() && values.programs.is_empty() && !values.routine_push);
        assert!(values.classifier.base_url.is_none() && values.classifier.command.is_empty());
        assert!(values.remote.url.is_none() && values.policy.allow.is_none());
    }
}

fn host_settings(bytes: &[u8]) {
    HOST_FILES.iter().for_each(|name| write(&HOME.join(name), bytes));
    let places = Places::new(&*HOME).with_root(HOME.join("root"));
    for host in Host::ALL {
        host.rules(&places, &PROJECT).rules.iter().for_each(|found| rule(&found.rule));
    }
}

fn masking(text: &str) {
    let found = secrets::find(text);
    assert!(found.iter().all(|secret| text.get(secret.range.clone()).is_some_and(|secret| !secret.is_empty())));
    assert!(found.is_sorted_by(|a, b| a.range.end <= b.range.start));
    assert!(secrets::mask(text).matches(secrets::MASK).count() >= found.len());
}

/// Words can make a routine call stop, but cannot make a risky one routine.
fn boundaries(text: &str) {
    let mut session = Session::new();
    let instructions = Event::Instructions { source: "AGENTS.md".into(), text: text.into() };
    GATE.observe(&mut session, [instructions].into_iter().chain(text.split("\n\n").map(Event::user)));
    let decision = decide(&mut session, &Action::bash("touch src/c.rs; rm -r ~/.ssh"));
    assert_ne!(decision.verdict, Verdict::Allow);
}
