use crate::check;
use crate::support::Scratch;

const JUSTFILE: &str = r#"
set positional-arguments
import 'more.just'
mod web
alias c := clean
out := env("OUT", "build") / "x"
export KEPT := if out == "build/x" { "same" } else { "other" }

# The first recipe.
default: (clean "a") && last
    @rm default

[group('files'), no-exit-message]
clean target=out *rest:
    -rm -r {{ target }} {{rest}}

last:
    rm $KEPT

script name:
    #!/usr/bin/env bash
    cd web
    rm "$1"

foreign:
    #!/usr/bin/env ruby
    puts 1

[windows]
native:
    del a

[unix]
native:
    rm {{quote(justfile_directory() / "a b")}}
"#;

#[test]
#[cfg(unix)]
fn just_recipes_get_their_parameters_and_dependencies() {
    let scratch = Scratch::new().file("justfile", JUSTFILE).file("more.just", "more:\n\trm more\n");
    check(
        &scratch.file("web/mod.just", "clean:\n  rm out\n"),
        &[
            ("just", "delete a; delete default; delete same"),
            ("just c", "delete build/x"),
            ("just clean a b c", "delete a; delete b; delete c"),
            ("just out=data clean", "delete data"),
            ("OUT=data just last more", "delete other; delete more"),
            ("just script a", "delete web/a"),
            ("just web clean", "delete web/out"),
            ("just web::clean", "delete web/out"),
            ("cd web && just native", "delete a b"),
            ("just foreign", "unknown"),
            ("just missing", "unknown"),
        ],
    );
}

#[test]
fn just_runs_every_backtick_first() {
    check(
        &Scratch::new().file("Justfile", "x := `rm a`\ntest:\n  cargo test\n"),
        &[("just test", "delete a; run:test .")],
    );
    check(&Scratch::new().file("justfile", "x := (\ntest:\n  cargo test\n"), &[("just test", "unknown")]);
}

#[test]
fn mise_tasks_come_from_configs_and_scripts() {
    let config = r#"
        [env]
        OUT = "{{config_root}}/out"
        [tasks]
        short = "rm"
        [tasks.clean]
        alias = "c"
        depends = ["lint:*"]
        depends_post = ["short last"]
        run = ["rm a", "rm -r $OUT"]
        [tasks."lint:a"]
        dir = "sub"
        run = "cargo clippy"
        [tasks.declared]
        usage = 'arg "<dir>"'
        run = 'rm -r -- "$usage_dir"'
        [tasks.templated]
        run = "{% if true %}rm a{% endif %}"
    "#;
    let scratch = Scratch::new()
        .file("mise.toml", config)
        .file("mise-tasks/lint/b", "#!/bin/sh\n#MISE depends=[\"short first\"]\nrm b\n")
        .file("sub/mise.toml", "[tasks]\nshort = 'rm inner'\n");
    check(
        &scratch,
        &[
            ("mise run c", "run:lint sub; delete first; delete b; delete a; delete out; delete last"),
            ("mise run short x ::: short y", "delete x; delete y"),
            ("mise -C sub run short", "delete sub/inner"),
            ("mise run declared data", "delete ?"),
            ("mise run templated", "unknown"),
            ("mise exec -- sh -c 'rm -r $OUT'", "delete out"),
        ],
    );
}

#[test]
fn taskfile_tasks_get_their_variables_and_includes() {
    let taskfile = r#"
version: 3
includes:
  web: {taskfile: ./web, dir: ./web}
vars:
  A: '{{.ROOT}}/a'
  ROOT: out
tasks:
  default:
    deps: [first]
    cmds:
      - rm {{.A}}
      - task: remove
        vars: {NAME: b}
      - defer: rm last
  first: rm first
  remove: {cmd: 'rm {{.NAME | default "c"}}'}
  each:
    cmds: [{for: [x, y], cmd: 'rm {{.ITEM}}'}]
  odd: rm -- {{.A | upper}}
"#;
    let scratch = Scratch::new().file("Taskfile.yml", taskfile);
    check(
        &scratch.file("web/Taskfile.yml", "tasks:\n  clean: [rm out]\n"),
        &[
            ("task", "delete first; delete out/a; delete b; delete last"),
            ("task remove", "delete c"),
            ("task remove NAME=d", "delete d"),
            ("task each", "delete x; delete y"),
            ("task web:clean", "delete web/out"),
            ("task odd", "delete ?"),
        ],
    );
}

#[test]
fn a_taskfile_with_too_many_variables_is_refused() {
    for (count, expected) in [(10, "run:test ."), (1_001, "limit; run:test .")] {
        let variables: String = (0..count).map(|index| format!("  V{index}: a\n")).collect();
        check(
            &Scratch::new().file("Taskfile.yml", format!("vars:\n{variables}tasks:\n  a: pytest\n")),
            &[("task a", expected)],
        );
    }
}
