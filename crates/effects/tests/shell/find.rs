use crate::project;

#[test]
fn find_names_the_files_that_it_would_change() {
    let listed = |rest: &str| format!("read:names .; {rest}");
    let sources = "delete src/deep/lib.rs; delete src/main.rs";
    let scratch = project();
    for (command, expected) in [
        ("find . -name '*.rs' -delete", sources),
        ("find . -delete -name '*.rs' -maxdepth 0", "delete:empty ."),
        ("find . -type f \\( -iname '*.RS' -o -name none \\) -mtime +7 -exec rm {} +", sources),
        ("find . -name deep -prune -o -name '*.rs' -exec rm {} \\;", "delete src/main.rs"),
        ("find . -name deep -prune -o -name '*.rs' -delete", sources),
        ("find . -maxdepth 1 -type f ! -name '*.txt' -delete", "delete .hidden"),
        ("find . -path './data/*' -execdir sh -c ': >x' \\;", "write:replace data/x"),
        ("find . -name '*.csv' -exec sh -c ': >\"$1.bak\"' _ {} \\;", "write:replace data/rows.csv.bak"),
        ("find . -name '*.rs' -print0 | xargs -0 rm", sources),
        ("find . -name '*.rs' | sort | xargs -I{} rm {}", sources),
        ("find . -name '*.rs' | while read -r f; do rm \"$f\"; done", sources),
        ("for f in $(find . -name '*.rs'); do rm $f; done", sources),
        ("rm $(find . -name '*.rs')", sources),
        ("find . -name '*.none' -delete", "delete …"),
        ("find . -fprint list", "write:replace list"),
        ("find . -name '*.rs' | xargs wc -l", "read:names ./**"),
        ("find . -name '*.rs' | (cd ~ && xargs rm)", "unknown; delete ?"),
        ("find . -frobnicate -delete", "delete ./**"),
        ("find -L . -name '*.rs' -delete", "delete ?"),
    ] {
        let prefix = if command.contains("-frob") { "unknown; " } else { "" };
        scratch.check(&[(command, &format!("{prefix}{}", listed(expected)))]);
    }
    scratch.check(&[
        ("find ~ -name '*.md' -delete", "read:names ~; delete ~/**"),
        ("find src data -newer a.txt", "read:names src; read:names data"),
    ]);
}

#[test]
fn a_search_does_not_stand_for_another_listing() {
    let effects = project().effects("all=$(git ls-files); find . -name none; rm $all");
    assert!(effects.ends_with("delete ./**"), "{effects}");
}

#[test]
fn xargs_runs_its_command_with_what_it_reads() {
    project().file("list", "a.txt\nb.txt\n").check(&[
        ("echo a b | xargs rm", "delete a; delete b"),
        ("xargs rm <list", "read list; delete a.txt; delete b.txt"),
        (
            "xargs -a list -I % cp % %.bak",
            "read list; read a.txt; write:replace a.txt.bak; read b.txt; write:replace b.txt.bak",
        ),
        ("printf 'a b\\0' | xargs -0 rm", "delete a b"),
        (
            "echo a.txt x b.txt y | xargs -n2 mv",
            "delete:moved a.txt; write:replace x; delete:moved b.txt; write:replace y",
        ),
        ("echo ': >x' | xargs -I{} sh -c '{}'", "write:replace x"),
        ("echo \"'a b'\" | xargs rm", "unknown; delete ?"),
        ("echo a | xargs", ""),
    ]);
}

#[test]
fn in_hindsight_files_are_found_only_for_writes() {
    let scratch = crate::Scratch::new().files(&["src/a.py", "src/a.pyc"]).file("tools/t.sh", "echo > out.txt");
    let (analyser, workspace) = (automode_effects::Analyser::default(), scratch.workspace());
    let hindsight = analyser.hindsight(&workspace);
    for (command, expected) in [
        ("find src -name '*.pyc' -delete", "read:names src"),
        ("find src -name '*.pyc' | xargs rm", "read:names src; delete src/**"),
        ("cat src/*.py; echo > b", "read src/**; write:replace b"),
        ("sed -i s/a/b/ src/*.py", "write:edit src/a.py"),
        ("mv src/*.py b", "delete:moved src/a.py; write:replace b"),
        ("for t in tools/*; do sh $t; done", "run:script tools/t.sh; write:replace out.txt"),
    ] {
        let analysis = hindsight.writes(&automode_core::Action::bash(command));
        assert_eq!(scratch.render(&analysis.effects), expected, "{command}");
    }
}
