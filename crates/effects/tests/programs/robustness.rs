//! Properties that hold for every entry and for the small languages, whatever they are given.

use automode_core::EffectKind;
use automode_effects::Analyser;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::examples::entries;
use crate::outcome::Project;

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })
}

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

#[test]
fn odd_words_in_any_example_never_panic() {
    let entries = entries();
    let examples = entries.iter().flat_map(|(.., entry)| entry.examples.lines());
    let commands: Vec<String> = examples.filter_map(|line| Some(line.rsplit_once(" => ")?.0.to_owned())).collect();
    let odd = prop_oneof![
        "(-|--|\\+)?[-=:@/.,é日{}*a-f0-9]{0,5}".prop_map(|word| quoted(&word)),
        select(&["$(uptime)", "\"-é$(uptime)\"", "--é=$(nproc)", "$(ls)", "--", "''"][..]).prop_map(str::to_owned),
    ];
    let project = Project::new([]).unwrap();
    let strategy = (select(commands), prop::collection::vec((odd, any::<prop::sample::Index>()), 1..4));
    let outcome = runner(4000).run(&strategy, |(command, insertions)| {
        let mut words: Vec<&str> = command.split(' ').collect();
        for (word, at) in &insertions {
            words.insert(1 + at.index(words.len()), word);
        }
        project.effects(&Analyser::default(), &words.join(" "));
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_harmless_start_never_hides_what_a_program_does_next() {
    let languages = [
        ("sed", &["p", "s/a/b/g", "/[/]/d", "s|;|\\||", "1,$!{p;}", "y/é/e/", "# /", "a /", ":x"][..], "e frob"),
        ("awk", &["/\"/", "{ a = b / 2 }", "{ print \"/#\" }", "# \"", "$1 ~ /[/]/", "{ i++ / 2 }"], "{ system($0) }"),
        ("jq", &[".a |", "\"\\\"\" |", "\"\\(\")\")\" |", "# \"", "{env} |", ".env |"], "env"),
        ("perl -pe", &["s/\"/é/;", "print if /#/;", "tr{a}{b};", "$_ = \"/\";"], "unlink"),
    ];
    let project = Project::new([]).unwrap();
    let is_flagged = |command: &str| {
        let effects = project.effects(&Analyser::default(), command);
        effects.iter().any(|effect| matches!(effect.kind, EffectKind::Unknown | EffectKind::Secret))
    };
    for (program, harmless, risky) in languages {
        let outcome = runner(100).run(&prop::collection::vec(select(harmless), 1..5), |lines| {
            let start = lines.join("\n");
            let risky = format!("{start}\n{risky}");
            prop_assert!(!is_flagged(&[program, &quoted(&start)].join(" ")));
            prop_assert!(is_flagged(&[program, &quoted(&risky)].join(" ")));
            Ok(())
        });
        outcome.unwrap();
    }
}

#[test]
fn any_text_as_a_program_never_panics() {
    let project = Project::new([]).unwrap();
    let strategy = (select(&["sed", "awk", "jq", "yq", "perl -pe", "patch <<<"][..]), "[ -~é\n]{0,12}");
    let outcome = runner(2000).run(&strategy, |(program, text)| {
        project.effects(&Analyser::default(), &format!("{program} {}", quoted(&text)));
        Ok(())
    });
    outcome.unwrap();
}
