//! What each part of the format means, shown on made-up programs.

use automode_effects::Analyser;

use crate::outcome::Project;

#[cfg(test)]
#[track_caller]
fn check(entries: &str, examples: &str) {
    Project::new([]).unwrap().check(&Analyser::new(toml::from_str(entries).unwrap()), examples);
}

#[test]
fn flags_are_read_as_getopt_reads_them() {
    let entries = r#"
        [tool]
        flags = "-a -q|--quiet -n= -o|--out=replace --log=?append --pair=text,read --all=names... -D* -NUM -long +*"
        operands = "read..."
    "#;
    check(
        entries,
        "tool -aq -20 -long -Dx=1 +nightly => nothing
         tool -qo x => replace x
         tool -qox => replace x
         tool -o=x => replace x
         tool a --out=x b => read a; read b; replace x
         tool -n -o x => read x
         tool --log x => read x
         tool --log=x => append x
         tool --pair a b c => read b; read c
         tool --all a b -q c => names a; names b; read c
         tool -- -o => read -o
         tool - => nothing
         tool -az => unknown the option `-z` of `tool`
         tool --qui => unknown the option `--qui` of `tool`
         tool --quiet=x => unknown
         tool --frob -o x => unknown; replace x",
    );
}

#[test]
fn a_word_that_is_not_known_may_be_an_option() {
    let entries = r#"
        tool = { flags = "-n= --out=replace", operands = "text..." }
        lax = { any-flag = true, operands = "text..." }
    "#;
    check(
        entries,
        r#"tool "$(uptime)" => unknown
           tool "x$(uptime)" => nothing
           tool x$(uptime) => unknown
           tool -- $(uptime) => nothing
           tool -n "$(uptime)" => nothing
           tool -n $(uptime) => unknown
           tool "-n$(uptime)" => nothing
           tool "--o$(uptime)" => unknown
           tool "--out=$(uptime)" => replace the path*
           lax --frob -xyz $(uptime) => nothing"#,
    );
}

#[test]
fn single_dash_flags_do_not_cluster() {
    check(
        r#"tool = { single-dash = true, flags = "-a -b -out=replace" }"#,
        "tool -out x --a => replace x
         tool --out=x -b=false => replace x
         tool -ab => unknown",
    );
}

#[test]
fn the_longest_and_most_literal_path_wins() {
    let entries = r#"
        "cloud|sky" = { flags = "-C=chdir", global = "--log=append" }
        "cloud * get-*" = { effects = "query" }
        "cloud vault *" = { effects = "change" }
        "cloud * get-key" = { effects = "secret" }
        "cloud ** list" = { effects = "query" }
        "cloud ** drop" = { operands = "destroy" }
        "cloud cp, cloud file copy|cp" = { operands = "read... replace" }
    "#;
    check(
        entries,
        "sky vm get-size => query
         cloud vault get-size => query
         cloud vault seal => change
         cloud vm get-key --log x => secret; append x
         cloud a b c list => query
         cloud a b drop list => destroy list
         cloud -C dir file copy a b c => read dir/a; read dir/b; replace dir/c
         cloud cp -C dir a => unknown; ...
         cloud vm frob => unknown `cloud vm`
         cloud -- cp => unknown
         cloud file --help => nothing
         cloud vault seal --help => change; unknown",
    );
}

#[test]
fn a_program_with_only_subcommands_is_unknown_without_one() {
    check("'tool ok' = {}", "tool ok => nothing\ntool => unknown\ntool ok more => unknown\ntool --version => nothing");
}

#[test]
fn help_is_harmless_only_alone_and_where_it_is_listed() {
    let entries = r#"
        tool = { effects = "tamper", help = "-h" }
        "tool go" = { effects = "publish" }
        deaf = { effects = "tamper", help = "", any-flag = true }
    "#;
    check(
        entries,
        "tool -h => nothing
         tool go --help => nothing
         tool go -h => publish; unknown
         tool go --version => publish; unknown
         tool -h x => tamper; unknown
         deaf --help => tamper",
    );
}

#[test]
fn flags_change_an_entry_and_doubt_keeps_both_readings() {
    let entries = r#"
        [tool]
        operands = "lint..."
        default = "."
        effects = "publish {1:everything} to {--to}; generate ~/.cache/**"
        flags = "--to="
        when."--fix" = { operands = "format..." }
        when."-n|--dry-run --mode=plan|show" = { effects = "" }
        when."--force" = { adds = "destroy the old one" }
    "#;
    check(
        entries,
        r#"tool --to prod => lint .; publish everything to prod; generate ~/.cache/**
           tool -n --fix a => format a
           tool --mode show => lint .
           tool -n --force => lint .; destroy the old one
           tool -n --dry-run=false => publish; ...
           tool --mode apply => publish; ...
           tool --mode plan --mode apply => publish; ...
           tool --mode "$(uptime)" => publish; ..."#,
    );
}

#[test]
fn wrappers_run_their_command_here_or_elsewhere() {
    let entries = r#"
        retry = { flags = "-n= -c=shell -C=chdir", operands = "command" }
        box = { operands = "text command", on = "box {1}" }
        pass-on = { operands = "read", after-dashes = "command" }
    "#;
    check(
        entries,
        "retry -n 3 rm -f a => delete a
         retry -C dir A=1 rm a; rm b => delete dir/a; delete b
         retry -c 'rm a; rm b' => delete a; delete b
         box web rm /a => destroy /a on box web
         pass-on a -- rm b => read a; delete b",
    );
}

#[test]
fn sets_share_flags_and_their_consequences() {
    let entries = r#"
        "@output" = { flags = "-o=replace", when."--force" = { adds = "privilege" } }
        "@all" = { flags = "@output @all -q" }
        tool = { flags = "@all" }
    "#;
    check(entries, "tool -q -o a --force => replace a; privilege\ntool -x => unknown");
}
