use automode_core::Data;
use automode_core::EffectKind::Write;

use crate::{arguments, check_writes, project};

#[test]
fn a_command_is_found_wherever_it_stands() {
    let scratch = project();
    for command in [
        "( (: >x) )",
        "((: >x) )",
        "echo $( (: >x) )",
        "echo $((: >x) )",
        "echo `: >x`",
        "echo \"`echo \\`: >x\\``\"",
        "echo $(case a in a) : >x;; esac)",
        "(case a in a) : >x; esac)",
        "echo $(: # )\n: >x\n)",
        "echo \"$(echo ')')\" && : >x",
        "echo \\$'\\'; : >x #'",
        "echo ${HOME:+$(: >x)}",
        "echo $(( $(: >x; echo 1) + 1 ))",
        "(( $(: >x; echo 1) << 2 ))\n",
        "for ((i = $(: >x; echo 0); i < 3; i++)); do :; done",
        "[[ a < b && -n $(: >x) ]]",
        "[[ a =~ ^(a|b c)$ ]] || : >x",
        "a=(1 $(: >x) 3)",
        "echo $[1 + $(: >x; echo 1)]",
        ": ${a[$(: >x; echo 0)]}",
        ": <(: >x)",
        ": > >(: >x)",
        ": <<< $(: >x)",
        ": <<EOF\n$(: >x)\nEOF",
        ": <<EOF\n'`: >x`'\nEOF",
        ": <<-EOF\n\tbody\n\tEOF\n: >x",
        ": <<EOF\nEO\\\nF\n: >x",
        ": <<A <<'B' >x\n1\nA\n$(: >y)\nB",
        ": \"$(: <<'EOF'\nbody\nEOF)\"\n: >x",
        "time -p ! : >x",
        "!(: >x)",
        "function f { : >x; }; f",
        "f() (: >x); f",
        "for i do :; done; : \\\n >x",
        "if :; then { : >x; } fi",
        ": |& : >x",
    ] {
        check_writes(&scratch, &[(command, "x")]);
    }
}

#[test]
fn text_that_does_not_run_is_not_taken_for_a_command() {
    let scratch = project();
    for command in [
        "echo '$(: >x)'",
        "echo \"\\$(: >x)\"",
        "echo a # ; : >x",
        ": <<'EOF'\n$(: >x)\nEOF",
        ": <<E\\OF\n`: >x`\nEOF",
        ": <<EOF\n\\$(: >x)\n EOF\n: >x\nEOF",
        "[[ a > x ]]",
        "(( 1 > x ))",
        "echo if then fi done esac { }",
        "echo a 2>&1 >&2 >/dev/null 3>&-",
        "",
    ] {
        check_writes(&scratch, &[(command, "")]);
    }
}

#[test]
fn a_here_document_in_a_substitution_may_hold_anything() {
    let scratch = project();
    for body in
        ["it's", "a \" b", "1) one", "(", "`", "$(", "${", "\\", "# no", "<<X", "é → ü", " EOF", "EOF2", ")\" ; : >y"]
    {
        let command = format!(": \"$(cat <<'EOF'\n{body}\nEOF\n)\" && true >x");
        check_writes(&scratch, &[(&command, "x")]);
        assert_eq!(arguments(&scratch, &command), [body]);
    }
}

#[test]
fn whole_lines_are_analysed_beside_a_syntax_error() {
    check_writes(
        &project(),
        &[
            (": >x\necho 'open", "unknown x"),
            ("if :; then : >x", "unknown"),
            (": >x\n)\n", "unknown x"),
            ("echo \0", "unknown"),
            (": >x && echo ${(f)zsh}", "unknown x"),
            (": >x; if", "unknown x"),
            ("select v in a; do : >x; done", "unknown x"),
            ("coproc : >x", "unknown x"),
            (": \"$(: <<EOF\nEOF)\"\n: \"\nEOF\n)\"", "unknown"),
        ],
    );
}

#[test]
fn spans_count_bytes_and_point_at_the_operand() {
    let command = "echo 'héllo → wörld' \"$(: > \"ü x\")\"";
    let span = project().analyse(command).effects[0].site.span;
    assert_eq!(&command[span.start..span.end], "\"ü x\"");
}

#[test]
fn a_write_carries_what_is_printed() {
    let scratch = project();
    let text = |text: &str| Data::Text(text.to_owned());
    for (command, expected) in [
        ("echo a  'b c' >x", text("a b c\n")),
        ("echo -ne 'a\\tb' >>x", text("a\tb")),
        ("echo 'a\\tb' >x", Data::Opaque),
        ("printf '%s=%d\\n' a 1 b 2 >x", text("a=1\nb=2\n")),
        ("{ echo a; echo b >&2; echo c; } >x", text("a\nc\n")),
        ("{ echo a; echo b >&2; } >x 2>&1", Data::Opaque),
        ("for i in 1 2; do echo $i; done >x", text("1\n2\n")),
        ("echo $RANDOM >x", Data::Opaque),
        (">x", text("")),
    ] {
        let effects = scratch.analyse(command).effects;
        assert!(matches!(&effects[0].kind, Write(_, data) if *data == expected), "{command}: {effects:?}");
    }
}

#[test]
fn redirections_have_their_effects() {
    project().check(&[
        (": >>x 2>y &>z", "write:append x; write:replace y; write:replace z"),
        (": >&x", "write:replace x"),
        (": >|x <a.txt", "write:replace x; read a.txt"),
        (": 3<>x", "read x; write:edit x"),
        (": >/dev/tcp/example.com/80", "network:send <the socket example.com:80>"),
        ("echo a >/dev/sda", "catastrophe:diskwipe <the disk /dev/sda>"),
        ("exec 3>x", "write:replace x"),
        (": >/dev/stderr >/dev/stdout </dev/null", ""),
    ]);
}

#[test]
fn every_simple_command_is_listed() {
    let commands = project().analyse("A=1 command echo \"a b\" | read x; export B=2; [[ -n $RANDOM ]]").commands;
    let listed: Vec<_> = commands.iter().map(|command| command.words.join(" ")).collect();
    assert_eq!(listed, ["echo a b", "command echo a b", "read x", "export B=2", "[[ -n … ]]"]);
    assert_eq!(arguments(&project(), "f() { : \"$@\"; }; f a 'b c'"), ["a|b c"]);
}

#[test]
fn what_zsh_reads_differently_is_unknown() {
    for command in ["echo >! a.txt", "echo *(/)", "echo src/*(.N)"] {
        assert!(crate::project().effects(command).contains("unknown"), "{command}");
    }
    crate::project().check(&[("echo '*(/)' @(a|b).txt", "")]);
}
