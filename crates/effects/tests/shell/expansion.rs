use automode_core::Action;
use automode_effects::Analyser;

use crate::{arguments, check_writes, project};

#[test]
fn words_expand_as_in_bash() {
    let scratch = project();
    let cases = [
        (r#": a\ b "c"'d' "" $'e\x41\n' $"f""#, "a b|cd||eA\n|f"),
        ("v=' a  b '; : $v \"$v\" x${v}y", "a|b| a  b |x|a|b|y"),
        ("v=; : a $v \"$v\" b", "a||b"),
        ("IFS=:; v=a::b; : $v", "a||b"),
        (": ~ ~/a '~' a~ of=~/b ~+", "~|~/a|~|a~|of=~/b|~/app"),
        (": a{b,c{d,e}}f {1..3} {08..10} {c..a} {x} '{a,b}' {}", "abf|acdf|acef|1|2|3|08|09|10|c|b|a|{x}|{a,b}|{}"),
        (": {1..100000}", "…"),
        (": *.txt '*'.txt src/*/*.rs */ none*", "a.txt|b.txt|*.txt|src/deep/lib.rs|data/|src/|none*"),
        (": [^a].txt ?.t[x]t .h* [", "b.txt|a.txt|b.txt|.hidden|["),
        (": **/*.rs", "src/deep/lib.rs|src/main.rs"),
        ("v='*.txt'; : $v \"$v\"", "a.txt|b.txt|*.txt"),
        ("shopt -s dotglob nullglob; : *n none*", ".hidden"),
        ("set -f; : *", "*"),
        (": ~/* /*", "~/…|/…"),
        (
            "v=src/a.tar.gz; : ${v%.*} ${v%%.*} ${v#*.} ${v##*/} ${v/a/b} ${v//./_} ${#v} ${v:4:1}",
            "src/a.tar|src/a|tar.gz|a.tar.gz|src/b.tar.gz|src/a_tar_gz|12|a",
        ),
        ("v=; : ${v:-a b} \"${v-c}\" ${v:+d} ${v+e} ${v:=f} $v", "a|b||e|f|f"),
        ("a=(x 'y z'); a+=(w); : \"${a[@]}\" \"${a[*]}\" ${a[1]} ${#a[@]} $a", "x|y z|w|x y z w|y|z|3|x"),
        ("a=(); : x \"${a[@]}\" \"$@\" y", "x|y"),
        ("set -- a 'b c' d; shift; : \"$@\" $# \"${@:2}\" \"$1\"", "b c|d|2|d|b c"),
        ("v=a; v+=b; n=v; : ${!n}", "ab"),
        (": $(echo a b) \"$(printf 'c\\n\\n')\" \"$(cd src && pwd)\" $PWD", "a|b|c|~/app/src|~/app"),
        (": log.$RANDOM.$? $((1 + 2))", "log.….…|…"),
        ("printf -v v '%s-%s' a b; : $v", "a-b"),
    ];
    for (command, expected) in cases {
        assert_eq!(arguments(&scratch, command), [expected], "{command}");
    }
}

#[test]
fn a_variable_that_nobody_sets_may_be_empty_or_anything() {
    check_writes(
        &project().variable("SET", "src"),
        &[
            (": >${OUTDIR}/x", "/x ?"),
            (": >\"${OUTDIR:?}\"/x", "?"),
            ("set -u; : >$OUTDIR/x", "?"),
            ("[ -n \"$OUTDIR\" ] && : >$OUTDIR/x", "?"),
            (": >${OUTDIR:-out}/x", "out/x ?"),
            (": >$SET/x", "src/x"),
            ("unset SET; : >$SET/x", "/x"),
            ("SET=data : >$SET/x", "src/x"),
            (": >$TMPDIR/x", "$TMP/x"),
            (": >$TMPDIR/x$RANDOM", "$TMP/**"),
        ],
    );
}

#[test]
fn a_missing_tmpdir_is_the_temp_directory_unless_it_is_swept() {
    let scratch = project();
    let workspace = scratch.workspace().with_variables([]);
    let effects = |command| scratch.render(&Analyser::default().analyse(&Action::bash(command), &workspace).effects);
    assert_eq!(effects("rm -r $TMPDIR/x"), "delete $TMP/x");
    assert_eq!(effects("rm -r $TMPDIR/*"), "delete $TMP/*; delete /**");
}

#[test]
fn an_empty_variable_shows_the_root_but_an_opaque_one_does_not() {
    project().check(&[("rm -rf -- ${OUTDIR}/*", "delete /**; delete ?"), ("read D; rm -rf -- \"$D\"/*", "delete ?")]);
}

#[test]
fn a_secret_is_reported_when_it_is_disclosed() {
    let secret = "secret <the variable `API_TOKEN`>";
    for scratch in [project(), project().variable("API_TOKEN", "hunter2")] {
        scratch.check(&[
            ("echo $API_TOKEN", secret),
            ("echo ${API_TOKEN:0:4}", secret),
            ("echo ${API_TOKEN:-unset}", secret),
            ("copy=$API_TOKEN", secret),
            (": $API_TOKEN; echo $_", secret),
            ("test() { echo $1; }; test $API_TOKEN; unset -f test", secret),
            ("read x <<EOF\n$API_TOKEN\nEOF", secret),
            ("set -x; [ -n \"$API_TOKEN\" ]", secret),
            ("[ \"$(echo $API_TOKEN)\" ]", secret),
            ("[ -n \"$API_TOKEN\" ] && echo set", ""),
            ("[[ -z $API_TOKEN ]]; echo ${#API_TOKEN} ${API_TOKEN:+set}", ""),
            ("API_TOKEN=test; echo $API_TOKEN", ""),
            ("export -p", "secret <the environment>"),
            ("set", "secret <the environment>"),
        ]);
        assert!(!format!("{:?}", scratch.analyse("echo $API_TOKEN")).contains("hunter2"));
    }
}

#[test]
fn arithmetic_can_hide_a_command() {
    check_writes(
        &project(),
        &[
            ("v='a[$(: >x)]'; : $((v))", "unknown"),
            ("v='a[$(: >x)]'; w=v; [[ w -eq 1 ]]", "unknown"),
            ("read v; let n=v+1", "unknown"),
            ("declare -i n; n='a[$(: >x)]'", "unknown"),
            ("[ -v 'a[$(: >x)]' ]", "unknown"),
            ("v='$(: >x)'; : ${v@P}", "unknown"),
            ("n=1; ((n++)); : $((n * 2 + COUNT)) $(($n + $COUNT))", ""),
            ("n=1; ((n = 5)); : >x$n", "./**"),
        ],
    );
}
