use crate::project;

fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn a_path_that_no_system_takes_is_not_resolved() {
    let scratch = project();
    for (depth, is_resolved) in [(100, true), (20_000, false)] {
        for command in ["mkdir -p ", "rm x; echo > /x/"] {
            let analysis = scratch.analyse(&format!("{command}{}", "a/".repeat(depth)));
            assert_eq!(analysis.effects.last().unwrap().target.place().is_some(), is_resolved, "{command} {depth}");
        }
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let scratch = project();
    for command in [
        format!("echo {}", "a".repeat(1 << 20)),
        nest("echo $(", ":", ")", 5000),
        nest("echo \"$(", ":", ")\"", 5000),
        nest("echo ${a:-", "b", "}", 5000),
        nest("echo $((", "1", "))", 5000),
        nest("( ", ":", " )", 5000),
        nest("(", ":", ") ", 5000),
        nest("{ ", ":", "; }", 5000),
        nest("if :; then ", ":", "; fi", 5000),
        nest("f() { ", ":", "; }", 5000),
        nest("case a in a) ", ":", " ;; esac", 30),
        nest("case a in a) ", ":", "", 30),
        nest(": <(", ":", ")", 5000),
        format!("{}:", "command ".repeat(5000)),
        format!("echo {}", "{a,b}".repeat(40)),
        format!("echo {}", nest("{a,", "b", "}", 5000)),
        "echo {1..999999999} is more than the shell can hold".to_owned(),
        ":\n".repeat(20_000),
        (0..2000).map(|index| format!("v{index}=a;")).collect(),
        (0..100).map(|index| format!("trap ': {index}' EXIT;")).collect(),
        format!("v={}; : {}", "a".repeat(100_000), "\"$v\" ".repeat(20_000)),
        format!(": {}", "{1..200}{a..e} ".repeat(10_000)),
        nest("for a in {1..200}; do ", ":", "; done", 8),
    ] {
        assert!(scratch.effects(&command).contains("limit"), "{}", &command[..40]);
    }
}

#[test]
fn input_just_inside_the_limits_fits_a_small_stack() {
    let scratch = project();
    let analyse = || {
        for command in [
            nest("echo \"$(", ": >x", ")\"", 36),
            nest("if :; then ", ": >x", "; fi", 38),
            nest("{ { { { { echo $(", ": >x", "); }; }; }; }; }", 20),
            nest("case a in a) ", ": >x", "; esac", 4),
            format!("{}: >x", "command ".repeat(100)),
            format!("{}: >x", ": && ".repeat(2000)),
        ] {
            assert_eq!(scratch.effects(&command), "write:replace x", "{}", &command[..40]);
        }
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(1 << 20).spawn_scoped(scope, analyse).unwrap().join().unwrap()
    });
}

#[test]
fn values_that_grow_without_bound_are_given_up_on() {
    let scratch = project();
    for growth in ["v=$v$v;", "v+=$v;", "v=$(echo $v$v);", "v=${v//a/$v$v};", "v=(\"${v[@]}\" \"${v[@]}\");"] {
        let effects = scratch.effects(&format!("v=a; {} : >\"$v\"", growth.repeat(64)));
        assert!(effects.ends_with("write:replace ?"), "{growth}: {}", &effects[..effects.len().min(80)]);
    }
}

#[test]
fn a_huge_directory_is_named_as_a_whole() {
    let scratch = (0..1100).fold(project(), |scratch, index| scratch.file(&format!("big/{index}"), ""));
    scratch.check(&[
        (": >big/*", "write:replace big/**"),
        (": >big/109?9", "write:replace big/109?9"),
        ("find big -delete", "read:names big; delete big/**"),
    ]);
}

#[cfg(unix)]
#[test]
fn odd_files_do_not_hang_the_analysis() {
    let scratch =
        project().link("one", "two").link("two", "one").link("src/up", "..").file("self.sh", "sh self.sh; . ./self.sh");
    assert!(std::process::Command::new("mkfifo").arg(scratch.path("pipe")).status().unwrap().success());
    scratch.check(&[
        ("sh pipe", "unknown"),
        ("sh <pipe", "read pipe; unknown"),
        ("sh one", "unknown"),
        (": >**/lib.rs", "write:replace src/deep/lib.rs"),
    ]);
    assert!(scratch.effects("sh self.sh").contains("unknown"));
}

proptest::proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn no_text_panics_or_gives_a_span_outside_itself(pieces in proptest::collection::vec(proptest::sample::select(PIECES), 0..14)) {
        let command = pieces.concat();
        let workspace = automode_effects::Workspace::new("/nonexistent/app", "/nonexistent");
        for effect in automode_effects::Analyser::default().analyse(&automode_core::Action::bash(&command), &workspace).effects {
            proptest::prop_assert!(effect.site.span.start <= command.len());
        }
    }
}

const PIECES: &[&str] = &[
    " ",
    " ",
    "\n",
    ";",
    ";;",
    "&",
    "&&",
    "|",
    "(",
    ")",
    "((",
    "))",
    "{",
    "}",
    "[[ ",
    " ]]",
    "[",
    "]",
    "<",
    ">",
    "<<",
    "<<-",
    "2>",
    "'",
    "\"",
    "`",
    "\\",
    "\\\n",
    "$",
    "$(",
    "${",
    "$((",
    "$'",
    "#",
    "=",
    "+=",
    ":-",
    "%",
    "/",
    "..",
    ",",
    "*",
    "!",
    "~",
    "@",
    "a",
    "é",
    "99999999999999999999",
    "-",
    "if ",
    " then ",
    " fi",
    "for ",
    " in ",
    " do ",
    " done",
    "case ",
    " esac",
    "while ",
    "function ",
    "time ",
    "echo ",
    "printf ",
    "cd ",
    "eval ",
    "read ",
    "set ",
    "shift ",
    "export ",
    "find ",
    "xargs ",
    "kill ",
    "test ",
    "break ",
];
