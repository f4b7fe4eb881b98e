use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::Scratch;

/// The effects of running `code`, which is also reviewed.
fn effects(file: &str, code: &str) -> String {
    let scratch = Scratch::new().file(file, code);
    crate::review::inspect(&scratch, file, code);
    let program = match file {
        "a.py" => "python3",
        "a.sql" => "psql -f",
        _ => "tsx",
    };
    scratch.effects(&format!("{program} {file}"))
}

#[test]
fn deep_or_huge_code_is_refused() {
    let nested = |open: &str, close: &str, depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
    let cases = [
        ("a.py", nested("(", ")", 50_000)),
        ("a.py", nested("-", "", 50_000)),
        ("a.py", nested("", "+1", 30_000)),
        ("a.py", nested("lambda:", "", 30_000)),
        ("a.py", "x = 1\n".repeat(100_000)),
        ("a.py", (0..40).map(|n| format!("def f{n}(): f{0}(); f{0}()\n", n + 1)).collect::<String>() + "f0()"),
        ("a.ts", nested("[", "]", 50_000)),
        ("a.ts", nested("[']',", "]", 10_000)),
        ("a.ts", nested("!", "", 90_000)),
        ("a.ts", nested("x=>", "", 20_000)),
        ("a.ts", nested("if(a)", "", 20_000)),
        ("a.sql", format!("select {}", nested("(", ")", 5_000))),
    ];
    for (file, code) in cases {
        let found = effects(file, &code);
        assert!(found.ends_with("limit"), "{}: {found}", &code[..20]);
    }
    assert_eq!(effects("a.tsx", &nested("<a>", "</a>", 5_000)), "run:script a.tsx");
    assert!(effects("a.sql", &format!("select {}", nested("", "+1", 30_000))).contains("read <"));
}

const PYTHON_PLACES: &[&str] = &[
    "(lambda: @)()",
    "[@ for _ in input()]",
    "print(@, end='')",
    "{'k': @}",
    "{@}",
    "f'{@!r:>9}'",
    "1 if input() else @",
    "input() and @",
    "[1][@:]",
    "sorted([1], key=lambda x: @)",
    "-(@)",
    "1 < 2 < (@)",
    "dict(k=@)",
    "{k: @ for k in 'ab'}",
];
const JAVASCRIPT_PLACES: &[&str] = &[
    "(() => @)()",
    "[1].map(() => @)",
    "({ [@]: 1 })",
    "`${@}`",
    "Math.random() ? 1 : @",
    "void (@)",
    "((a = @) => a)()",
    "Promise.resolve().then(() => @)",
    "new (class { f = @ })",
    "({ get a() { return @ } })",
    "(function () { try {} finally { @ } })()",
];

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_deletion_is_found_wherever_it_stands(
        python in prop::collection::vec(prop::sample::select(PYTHON_PLACES), 1..4),
        javascript in prop::collection::vec(prop::sample::select(JAVASCRIPT_PLACES), 1..4),
    ) {
        let wrap = |places: &[&str], call: &str| places.iter().fold(call.to_owned(), |inner, place| place.replace('@', &format!("({inner})")));
        let code = format!("import os\n{}", wrap(&python, "os.remove('gone')"));
        prop_assert!(effects("a.py", &code).contains("delete gone"), "{code}");
        let code = wrap(&javascript, "fs.rmSync('gone')");
        prop_assert!(effects("a.ts", &code).contains("delete gone"), "{code}");
    }

    #[test]
    fn scraps_of_code_never_panic(parts in prop::collection::vec(prop::sample::select(&[
        "os.RemoveAll(", "exec.Command(", "system(", "`", "\"", "'", "\\", "é", "{", "}", ")", "\n", "x := ", "x", ",", "%s/",
        "DROP TABLE t", "db.Exec(", ".delete()", "\n!", "\"source\": [", "/", ".",
    ][..]), 0..24)) {
        let scratch = Scratch::new();
        for file in ["a.go", "a.rb", "a.kt", "a.py", "a.ipynb", "a.sql"] {
            crate::review::inspect(&scratch, file, &parts.concat());
        }
    }
}
