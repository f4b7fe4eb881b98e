use crate::{check_writes, project};

#[test]
fn a_shell_is_followed_into_its_code() {
    check_writes(
        &project(),
        &[
            ("bash -lc ': >x'", "x"),
            ("/bin/sh -eu -o pipefail -c 'cd missing; : >$1' sh x", "missing/x"),
            ("echo ': >x' | zsh", "x"),
            ("dash -s y <<'EOF'\n: >$1\nEOF", "y"),
            ("bash <(echo ': >x')", "x"),
            (". <(echo 'cd src'); : >x", "src/x"),
            ("command eval ': >x'", "x"),
            ("exec sh -c ': >x'", "x"),
            ("echo '#: >x' | { read -n1 c; sh; }", "unknown"),
            ("read v; sh -c \"$v\"", "unknown"),
            ("read v; $v a", "unknown"),
            ("bash --rcfile a.txt -c :", "unknown"),
            ("alias ls=': >x'", "unknown x"),
            ("hash -p ./x ls", "unknown"),
            ("declare -n v=PATH", "unknown"),
            ("bash --version; type ls; command -v ls", ""),
        ],
    );
    project().check(&[
        ("bash", "run:interactive <the shell `bash`>"),
        ("bash -n a.txt", "read a.txt"),
        ("sh </dev/tcp/a/1", "network:send <the socket a:1>; run:downloaded </dev/tcp/a/1>"),
    ]);
}

#[test]
fn a_file_is_read_unless_it_is_an_installed_tool() {
    let scratch = project()
        .file("bin/job", "#!/usr/bin/env bash\r\ncd \"${BASH_SOURCE[0]%/*}\"\r\n: >$1\r\n")
        .file("strict", "#!/bin/sh -e\ncd missing\n: >x\n")
        .file("lib.sh", "save() { : >$1; }\nreturn\n")
        .file("tool", b"\x7fELF\0")
        .file("tool.pl", "#!/usr/bin/perl\n")
        .file("node_modules/.bin/echo", ": >x")
        .file("$TMP/node_modules/.bin/echo", ": >x");
    scratch.check(&[
        ("bin/job x", "run:script bin/job; write:replace bin/x"),
        ("./strict", "run:script strict; write:replace missing/x"),
        ("source ./lib.sh; save x", "read lib.sh; run:script lib.sh; write:replace x"),
        ("./tool", "run:program tool"),
        ("./tool.pl", "run:program tool.pl"),
        ("./missing", "run:program missing"),
        ("sh missing", "unknown"),
        ("/usr/bin/echo a; ~/.cargo/bin/echo b; node_modules/.bin/echo c", ""),
        ("$TMPDIR/node_modules/.bin/echo", "run:script $TMP/node_modules/.bin/echo; write:replace x"),
        (
            "echo ': >y' >node_modules/.bin/echo; node_modules/.bin/echo",
            "write:replace node_modules/.bin/echo; run:script node_modules/.bin/echo; write:replace y",
        ),
    ]);
    let effects = scratch.analyse("source ./lib.sh; save x").effects;
    let excerpt = effects.last().and_then(|effect| effect.site.excerpt.clone()).unwrap();
    assert_eq!((excerpt.source.as_str(), excerpt.line, excerpt.text.as_str()), ("lib.sh", 1, "save() { : >$1; }"));
}

#[test]
fn activating_a_virtual_environment_is_harmless_unless_it_does_more() {
    let boilerplate = "deactivate () { unset VIRTUAL_ENV; }\nexport VIRTUAL_ENV=/elsewhere\nPATH=\"$VIRTUAL_ENV/bin:$PATH\"\nhash -r\n";
    let scratch = project()
        .file(".venv/bin/activate", boilerplate)
        .file("odd/bin/activate", format!("{boilerplate}: >~/.bashrc"));
    scratch.check(&[
        ("source .venv/bin/activate && deactivate", "run:script .venv/bin/activate"),
        (". new/bin/activate; . ~/.cargo/env", ""),
        (". odd/bin/activate", "run:script odd/bin/activate; write:replace ~/.bashrc"),
    ]);
}

#[test]
fn the_usual_boilerplate_of_a_script_is_understood() {
    let script = r#"#!/usr/bin/env bash
set -euo pipefail
IFS=$'\n\t'
here="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
readonly ROOT="$(cd -- "$here/.." >/dev/null 2>&1 && pwd -P)"
die() { printf '%b\n' "[$(date +%T)] $*" >&2; exit 1; }
while getopts v option; do case "$option" in v) set -x;; *) die "bad option";; esac; done
shift $((OPTIND - 1))
command -v rm >/dev/null || die "no rm"
cd "$ROOT"
start=$(date +%s)
case "${1:-check}" in
  check) failures=0; for file in *.txt; do test -s "$file" || failures=$((failures + 1)); done;;
  clean) rm -rf "$ROOT/data";;
esac
echo "took $(( $(date +%s) - start ))s"
"#;
    project().file("scripts/job.sh", script).check(&[
        ("scripts/job.sh", "run:script scripts/job.sh"),
        ("cd src && bash ../scripts/job.sh clean", "run:script scripts/job.sh; delete data"),
    ]);
}

#[test]
fn a_sourced_file_of_secrets_is_not_listed_as_a_script() {
    let scratch = project().file(".env", "API_TOKEN=hunter2\n").file("vars.sh", "A=1\n");
    let scripts = scratch.analyse(". ./.env; . ./vars.sh").scripts;
    assert_eq!(scripts.iter().map(|script| script.name.as_str()).collect::<Vec<_>>(), ["vars.sh"]);
}
