//! Files that would make a careless reader hang, overflow its stack or run out of memory.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::Scratch;

#[test]
fn endless_definitions_are_refused() {
    let doubling: String = (1..64).map(|n| format!("V{n} := $(V{0}) $(V{0})\n", n - 1)).collect();
    let aliases: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    let chain: String = (0..60).map(|n| format!("t{n}: t{}\n", n + 1)).collect();
    let cases = [
        ("Makefile", format!("{chain}t60:\n\t$(MAKE)\n"), "make"),
        ("justfile", format!("a := {}`just`{}\nb:\n", "trim(".repeat(60), ")".repeat(60)), "just"),
        ("Makefile", "A = $(A)\nall:\n\techo $(A)\n".to_owned(), "make"),
        ("Makefile", format!("V0 := x\n{doubling}all:\n"), "make"),
        ("Makefile", "include Makefile\nall:\n".to_owned(), "make"),
        ("Makefile", format!("all:\n\techo {}{}\n", "$(".repeat(5_000), ")".repeat(5_000)), "make"),
        ("Makefile", "all:\n\t$(MAKE) all\n".to_owned(), "make"),
        ("Makefile", format!("V := $(shell sort a)\n{}all:\n", "ifeq ($(V),a)\nendif\n".repeat(20)), "make"),
        ("justfile", format!("a := {}'x'{}\nb:\n", "(".repeat(5_000), ")".repeat(5_000)), "just"),
        ("justfile", "a x: (a x + x)\n".to_owned(), "just a x"),
        ("package.json", r#"{"scripts": {"a": "npm run a"}}"#.to_owned(), "npm run a"),
        ("package.json", "[".repeat(100_000), "npm test"),
        ("Taskfile.yml", format!("a0: &a0 x\n{aliases}"), "task"),
        ("Taskfile.yml", "tasks: {a: {deps: [a, a]}}".to_owned(), "task a"),
        (".cargo/config.toml", "alias.a = 'a'".to_owned(), "cargo a"),
    ];
    for (file, text, command) in cases {
        let effects = Scratch::new().file(file, &text).effects(command);
        assert!(effects.contains("limit") || effects.contains("unknown"), "{file}: {:.60}: {effects}", text);
    }
}

#[test]
fn deeply_nested_settings_are_survived() {
    let scratch = Scratch::new().file("appsettings.json", "{\"a\":".repeat(100_000));
    assert_eq!(scratch.effects("dotnet test"), "run:test .");
}

fn soup() -> impl Strategy<Value = String> {
    let pieces = "$( ) ${ } {{ }} : := = \n \t \\ # ; % é a , \" ' ` [ ] ifeq define endef else call @ :// ? <% %>";
    prop::collection::vec(prop::sample::select(pieces.split(' ').chain([" "]).collect::<Vec<_>>()), 0..40)
        .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_hides_what_follows_the_task(text in soup()) {
        let files = ["Makefile", "justfile", "Taskfile.yml", "config/database.yml", "knexfile.js"];
        let scratch = files.iter().fold(Scratch::new(), |scratch, file| scratch.file(file, &text));
        let effects = scratch.file(".env", format!("DB_URL={text}")).effects("make a; just a; task a; pytest; rm /last");
        prop_assert!(effects.contains("delete /last"), "{}", effects);
    }
}
