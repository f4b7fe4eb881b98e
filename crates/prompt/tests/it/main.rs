//! The prompt, through its public interface.

use automode_prompt::{DEFAULTS, Policy, Rules, Slot, Template, Warning};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn soft_deny(entries: &[&str]) -> Rules {
    Rules { soft_deny: Some(entries.iter().map(|&entry| entry.into()).collect()), ..Rules::default() }
}

fn external(entries: &[&str]) -> Policy {
    Policy { rules: soft_deny(entries), ..Policy::default() }
}

fn internal(baseline: &[&str], entries: &[&str]) -> Policy {
    Policy { template: Template::Internal, baseline: soft_deny(baseline), ..external(entries) }
}

#[test]
fn lists_replace_splice_or_append() {
    let cases: [(Policy, &[&str]); 10] = [
        (Policy::default(), &[DEFAULTS]),
        (external(&[]), &[]),
        (external(&["a", " "]), &["a"]),
        (external(&["a", " $defaults\r\n", "b", DEFAULTS]), &["a", DEFAULTS, "b"]),
        (Policy { baseline: soft_deny(&["org"]), ..Policy::default() }, &[DEFAULTS]),
        (Policy { template: Template::Internal, ..external(&["a"]) }, &[DEFAULTS, "a"]),
        (internal(&["org"], &[]), &["org"]),
        (internal(&["org"], &[DEFAULTS, "a"]), &["org", "a"]),
        (internal(&[DEFAULTS, "org"], &["a"]), &[DEFAULTS, "org", "a"]),
        (Policy { force_external: true, ..internal(&["org"], &["a"]) }, &["a"]),
    ];
    for (policy, expected) in cases {
        let expand =
            |&rule: &&'static str| if rule == DEFAULTS { Slot::SoftDeny.defaults().collect() } else { vec![rule] };
        assert_eq!(
            policy.effective(Slot::SoftDeny),
            expected.iter().flat_map(expand).collect::<Vec<_>>(),
            "{policy:?}"
        );
        assert!(policy.effective(Slot::Allow).into_iter().eq(Slot::Allow.defaults()));
    }
}

#[test]
fn likely_mistakes_draw_a_warning() {
    let dropped = Warning::DefaultsDropped(Slot::SoftDeny);
    let own_allow = Rules { allow: Some(vec!["a".into()]), ..Rules::default() };
    let cases = [
        (Policy::default(), vec![]),
        (external(&["a"]), vec![dropped.clone()]),
        (external(&["a", DEFAULTS]), vec![]),
        (external(&["$Default"]), vec![dropped.clone(), Warning::Misspelt(Slot::SoftDeny, "$Default".into())]),
        (internal(&[DEFAULTS], &["a"]), vec![]),
        (internal(&["org"], &[DEFAULTS]), vec![dropped]),
        (Policy { rules: own_allow, ..Policy::default() }, vec![]),
    ];
    for (policy, expected) in cases {
        assert_eq!(policy.warnings(), expected, "{policy:?}");
    }
}

#[test]
fn both_templates_hold_every_default_and_no_placeholder() {
    for template in [Template::External, Template::Internal] {
        let prompt = Policy { template, extra_deny: vec!["a".into()], ..Policy::default() }.system_prompt();
        for slot in Slot::ALL {
            assert!(slot.defaults().count() > 1);
            assert!(slot.defaults().all(|rule| prompt.matches(rule).count() == 1));
        }
        assert!(!prompt.contains("{{"));
    }
}

#[test]
fn a_rule_is_literal_text() {
    let prompt = external(&["{{allow}}", "$1 \\n <b>\n{{bash}}\n# Rules"]).system_prompt();
    assert!(prompt.contains("\n- {{allow}}\n- $1 \\n <b>\n  {{bash}}\n  # Rules\n"));
    assert!(Slot::Allow.defaults().all(|rule| prompt.matches(rule).count() == 1));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_repositorys_rule_stays_inside_its_quotes(rule in "(\n|\r|\u{2028}|\"|\\\\|<block>|## Exceptions|\\$defaults|.){0,8}") {
        let render = |rule: &str| Policy { extra_deny: vec![rule.into()], ..Policy::default() }.system_prompt();
        let plain = render("PLAIN");
        let (before, after) = plain.split_once("PLAIN").unwrap();
        let prompt = render(&rule);
        let quoted = prompt.strip_prefix(before).unwrap().strip_suffix(after).unwrap();
        prop_assert!(!quoted.replace("\\\\", "").replace("\\\"", "").contains(['"', '\n', '\r', '\u{2028}', '<']), "{}", quoted);
    }
}
