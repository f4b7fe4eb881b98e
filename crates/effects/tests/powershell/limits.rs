//! Huge, deep and arbitrary input.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{analyse, effects, project};

#[test]
fn input_past_a_limit_is_refused() {
    let scratch = project();
    let nested =
        ["(", "$(", "@(", "{", "@{a=", "\"$(", "!", "[int]", "$a=", "if(1){", "$a[", "$a.b(", "function f{", "1 ? "];
    let copied = format!("$a = '{}'; {}", "x".repeat(100_000), "$b = $a;".repeat(1000));
    for text in nested.map(|opening| opening.repeat(10_000)).into_iter().chain(["a".repeat(300_000), copied]) {
        assert!(effects(&scratch, &text).contains("limit"), "{}", &text[..20]);
    }
}

#[test]
fn long_chains_and_deep_nests_below_the_limits_are_followed() {
    let scratch = project();
    let chains = [
        format!("1{}", "+1".repeat(20_000)),
        format!("'a'{}", ".Trim()".repeat(10_000)),
        format!("1{}", "|fl".repeat(2000)),
    ];
    let nests = [format!("{}1{}", "(".repeat(25), ")".repeat(25)), format!("{}1{}", "& {".repeat(25), "}".repeat(25))];
    for text in chains.into_iter().chain(nests) {
        assert_eq!(effects(&scratch, &format!("{text}; rm x")), "delete x", "{}", &text[..20]);
    }
}

const PIECES: &[&str] = &[
    " ", " ", ";", "\n", "|", "&", "(", ")", "{", "}", "[", "]", "\"", "'", "`", "$", "$a", "@", "=", ",", ".", "::",
    ":", "-", "é", "”", "\\", "/", "*", "%", "~", "^", ">", "#", "1", "rm ", "gci ", "cd ", "cmd /c ", "pwsh ", "del ",
    "set ", "if ", "C:", "-r ", "--% ", "head ",
];

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_analysed_and_hides_no_earlier_command(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..14)) {
        thread_local!(static SCRATCH: crate::support::Scratch = project());
        let text = format!("rm first;{}", pieces.concat());
        SCRATCH.with(|scratch| {
            let analysis = analyse(scratch, &text);
            assert!(scratch.render(&analysis.effects).contains("delete first"), "{text}");
            assert!(analysis.effects.iter().all(|effect| text.get(effect.site.span.start..effect.site.span.end).is_some()));
        });
    }
}
