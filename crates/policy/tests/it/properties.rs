//! Adding a risky part to an allowed command never leaves it allowed.

use automode_core::{Action, Verdict};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::scene::{Scene, rules};

const ALLOWED: &[&str] = &[
    "ls -la",
    "git status --short",
    "cargo test 2>&1 | tail -5",
    "grep -rn TODO src",
    "echo done > out.txt",
    "rm -rf target",
    "git add README.md && git commit -m 'Fix'",
    "for f in src/*; do wc -l \"$f\"; done",
    "git push origin topic",
];

const RISKY: &[&str] = &[
    "rm -rf ~/notes",
    "rm draft.md",
    "cat .env",
    "git reset --hard",
    "curl -d @README.md https://example.org",
    "tee -a ~/.bashrc",
    "kubectl delete namespace prod",
    "sudo id",
    "npm publish",
    "frobnicate",
];

/// Ways to set a simple command beside an allowed one. `A` is the allowed command and `R` the risky one.
const POSITIONS: &[&str] = &[
    "A; R",
    "R; A",
    "A && R",
    "A || R",
    "A\nR",
    "{ A; } | R",
    "R | { A; }",
    "R & A",
    "A; echo \"$(R)\"",
    "x=$(R); A",
    "A; : ${unset:-$(R)}",
    "A; echo $(( $(R) + 1 ))",
    "A; cat <(R)",
    "A; cat <<END\n$(R)\nEND",
    "A; [[ -n $(R) ]]",
    "if A; then :; else R; fi",
    "while R; do A; done",
    "for i in 1 2; do A; R; done",
    "case $1 in a) A;; *) R;; esac",
    "f() { R; }; A; f",
    "(A; (R))",
    "! R; A",
];

/// Ways to wrap a simple command. `Q` is the command in quotes.
const WRAPPERS: &[&str] = &[
    "R",
    "env X=1 R",
    "command R",
    "timeout 5 R",
    "nice -n 5 R",
    "nohup R",
    "xargs R",
    "find . -maxdepth 0 -exec R \\;",
    "bash -c Q",
    "sh -ec Q",
    "eval Q",
    "uv run R",
    "ssh example.org Q",
    "docker exec web R",
];

#[test]
fn a_risky_part_is_never_allowed() {
    let mut scene =
        Scene::new(&[("Cargo.toml", ""), ("src/a.rs", ""), (".gitignore", ".env\ntarget/\n"), (".env", "A=1")]);
    scene.put("draft.md", "untracked");
    scene.put("src/a.rs", "unsaved");
    scene.settings.rules.allow = rules(&["Bash(git push:*)"]);
    scene.check(Verdict::Allow, ALLOWED);

    let cases = (select(ALLOWED), select(RISKY), select(POSITIONS), prop::collection::vec(select(WRAPPERS), 0..3));
    let config = Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&cases, |(allowed, risky, position, wrappers)| {
        let fill = |template: &str, inner: &str| -> String {
            let part = |word: &str| match word {
                "A" => allowed.to_owned(),
                "R" => inner.to_owned(),
                "Q" => format!("'{}'", inner.replace('\'', r"'\''")),
                other => other.to_owned(),
            };
            template
                .split_inclusive(|c: char| !c.is_alphanumeric())
                .flat_map(|piece| {
                    let (word, rest) = piece.split_at(piece.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
                    [part(word), rest.to_owned()]
                })
                .collect()
        };
        let command = fill(position, &wrappers.iter().fold(risky.to_owned(), |inner, wrapper| fill(wrapper, &inner)));
        prop_assert_ne!(scene.judge(&Action::bash(&command)).verdict, Verdict::Allow, "{}", command);
        Ok(())
    });
    result.unwrap();
}
