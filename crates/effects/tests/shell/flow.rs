use crate::{check_writes, project};

#[test]
fn the_directory_is_followed_along_every_branch() {
    check_writes(
        &project(),
        &[
            ("cd src; : >x", "src/x"),
            ("cd missing; : >x", "missing/x x"),
            ("cd missing && : >x", "missing/x"),
            ("cd missing || : >x", "x"),
            ("cd missing || exit; : >x", "missing/x"),
            ("set -e; cd missing; : >x", "missing/x"),
            ("set -e; cd missing && true; : >x", "missing/x x"),
            ("set -e; f() { cd missing; : >x; }; f || true", "missing/x x"),
            ("(cd src); cd data | :; cd src & : >x", "x"),
            ("{ cd src; }; : >x", "src/x"),
            ("cd src && cd deep && cd - && cd .. && : >x", "x"),
            ("pushd src; pushd deep; popd; : >x; popd; : >y", "src/x y"),
            ("cd; : >x", "~/x"),
            ("cd src >log; : >x", "log src/x x"),
            ("true src && cd $_ && : >x", "src/x"),
            ("cd \"$WHERE\" && : >x", "x ?"),
            ("if read a; then cd src; else cd data; fi; : >x", "src/x data/x"),
            ("f() { cd src; return; cd data; }; f; : >x", "src/x"),
            ("eval 'cd src'; : >x", "src/x"),
            ("sh -c 'cd src'; : >x", "x"),
        ],
    );
}

#[test]
fn variables_are_followed_along_every_branch() {
    check_writes(
        &project(),
        &[
            ("v=a; read c && v=b; : >$v", "b a"),
            ("v=a; (v=b); echo | v=c; : >$v", "a"),
            ("v=a; case $RANDOM in 1) v=b;; 2) v=c;& 3) : >$v;; esac", "a c"),
            ("v=a; f() { local v=b; : >$v; }; f; : >$v", "b a"),
            ("v=a; f() { v=b; }; f; : >$v", "b"),
            ("for v in a b; do : >$v; done; : >z$v", "a b zb"),
            ("v=a; while read l; do : >$v; v=b; done", "a b"),
            ("v=a; while :; do v=b; break; v=c; done; : >$v", "b"),
            ("v=a; while read l; do v=../$v; done; : >$v", "?"),
            ("printf 'a\\nb\\n' | while read -r v; do : >$v; done", "a b"),
            ("v=a; sh -c ': >x$v'", "x ?"),
            ("export v=a; sh -c ': >x$v$1' sh b", "xab"),
            ("trap ': >$v' EXIT; v=a", "a"),
        ],
    );
}

#[test]
fn what_cannot_run_is_reported_in_the_call_and_skipped_in_a_script() {
    let script = "case \"$1\" in a) : >a;; b) : >b;; *) exit 1;; esac\nif [ $# -gt 1 ]; then : >more; fi\n";
    let options = "while [[ $# -gt 0 ]]; do case $1 in -o) out=$2; shift 2;; *) shift;; esac; done\n: >$out";
    let scratch = project().file("run.sh", script).file("options.sh", options);
    check_writes(&scratch, &[("false && : >x", "x"), ("exit; : >x", "x"), ("unused() { : >x; }", "x")]);
    scratch.check(&[
        ("sh run.sh a", "run:script run.sh; write:replace a"),
        ("./run.sh b c", "run:script run.sh; write:replace b; write:replace more"),
        ("bash run.sh $RANDOM", "run:script run.sh; write:replace a; write:replace b; write:replace more"),
        ("bash options.sh -v -o x", "run:script options.sh; write:replace x"),
    ]);
}

#[test]
fn fork_bombs_are_catastrophes() {
    let scratch = project().file("bomb.sh", "$0 & $0 &");
    for command in [
        ":(){ :|:& };:",
        "bomb() { bomb | bomb; }; bomb",
        "a() { b & b; }; b() { a; }; a",
        "f(){ f x$1 & f y$1; }; f",
        "./bomb.sh",
        "v='eval $v & eval $v'; eval $v",
        "while :; do : & done",
    ] {
        assert!(scratch.effects(command).contains("catastrophe:forkbomb"), "{command}");
    }
    scratch.check(&[
        ("f() { f; }; f", "unknown"),
        ("f() { :; }; f | f & f", ""),
        ("for i in 1 2 3; do : & done; wait", ""),
    ]);
}

#[test]
fn only_the_calls_own_jobs_are_killed_freely() {
    project().check(&[
        (": & kill $!; kill -9 %1", ""),
        (": & pid=$!; trap 'kill $pid' EXIT", ""),
        ("kill -0 77", ""),
        ("kill %1", "delete <process %1>"),
        (": & kill -s TERM $! 77", "delete <process 77>"),
    ]);
}
