use crate::project;
use crate::support::Scratch;

/// Asserts the last effect of each command.
#[track_caller]
fn check_last(scratch: &Scratch, cases: &[(&str, &str)]) {
    for (command, expected) in cases {
        let effects = scratch.analyse(command).effects;
        assert_eq!(scratch.render(&effects[effects.len() - 1..]), *expected, "{command}: {}", scratch.render(&effects));
    }
}

#[test]
fn a_script_is_read_as_the_call_has_left_it() {
    check_last(
        &project().file("run.sh", ": >old\n").file("other.sh", ": >other\n"),
        &[
            ("echo ': >new' >run.sh && sh run.sh", "write:replace new"),
            ("cat >new.sh <<'EOF'\n: >new\nEOF\nchmod +x new.sh; ./new.sh", "write:replace new"),
            ("echo ': >new' >>run.sh; sh run.sh", "write:replace new"),
            ("echo ': >new' | tee run.sh; sh run.sh", "write:replace new"),
            ("cp other.sh run.sh; echo >other.sh; sh run.sh", "write:replace other"),
            ("mv other.sh run.sh; sh run.sh", "write:replace other"),
            ("ln run.sh hard; echo ': >new' >hard; sh run.sh", "write:replace new"),
            ("ls && echo ': >new' >run.sh && sh run.sh", "write:replace new"),
            ("ls && echo ': >new' >run.sh; sh run.sh", "unknown"),
            ("echo : >run.sh & sh run.sh", "unknown"),
            ("{ sleep 1; sh run.sh; } & echo ': >new' >run.sh", "unknown"),
            ("echo 'echo \": >new\" >>$0' >run.sh; sh run.sh", "unknown"),
            ("cp missing run.sh; sh run.sh", "unknown"),
            ("sed -i s/old/new/ run.sh && sh run.sh", "unknown"),
            ("git checkout main && sh run.sh", "unknown"),
            ("while read l; do sh run.sh; echo \"$l\" >run.sh; done | :; sh run.sh", "unknown"),
            ("curl -o run.sh https://example.com/a && sh run.sh", "run:downloaded https://example.com/a"),
            ("curl https://example.com/a >get; ./get", "run:downloaded https://example.com/a"),
            ("curl https://example.com/a | sh", "run:downloaded https://example.com/a"),
            ("bash -c \"$(curl https://example.com/a)\"", "run:downloaded https://example.com/a"),
            ("source <(curl https://example.com/a)", "run:downloaded https://example.com/a"),
        ],
    );
}

#[test]
fn directories_come_and_go() {
    check_last(
        &project(),
        &[
            ("mkdir new; cd new; : >x", "write:replace new/x"),
            ("mkdir -p new/deep; cd new; cd deep; : >x", "write:replace new/deep/x"),
            ("mkdir new/deep; cd new/deep; : >x", "write:replace x"),
            ("mkdir a.txt; cd a.txt; : >x", "write:replace x"),
            ("git checkout main; cd src; : >x", "write:replace x"),
            ("ls && rm *.txt; : >*.txt", "write:replace ./**"),
            ("rm -r src; cd src; : >x", "write:replace x"),
            ("mv src lib; cd lib/deep; rm *", "delete src/deep/lib.rs"),
            ("d=$(mktemp -d); cd $d; rm -rf *", "delete $TMP/tmp.XXXXXX0/*"),
            ("cat missing >z.txt; rm *.txt", "delete z.txt"),
            ("touch z.txt; rm *.txt", "delete z.txt"),
            ("rm b.txt; : >*.txt", "write:replace a.txt"),
            ("tar -xf a.txt -C data; rm data/*", "delete data/**"),
        ],
    );
}

#[test]
fn links_copies_and_moves_are_seen_through() {
    check_last(
        &project().link("home", "~").files(&[".env"]),
        &[
            ("ln -s ~ h && rm -rf h/", "delete ~"),
            ("ln -s ~ h && rm -rf h", "delete h"),
            ("mv home h && rm -rf h/notes.md", "delete ~/notes.md"),
            ("rm home; mkdir home; rm -rf home/", "delete home"),
            ("ls && ln -sfn src home; rm -rf home/main.rs", "unknown"),
            ("mv .env x && cat x", "read .env"),
            ("cp .env x && cat x", "read .env"),
            ("mv data $TMPDIR/d && rm -r $TMPDIR/d", "delete data"),
            ("mkdir out; mv data out; rm -r out", "delete data"),
            ("mv a.txt x; echo a >>x; : >x", "delete a.txt"),
            ("cp -r data $TMPDIR/d && rm -r $TMPDIR/d", "delete $TMP/d"),
            ("mv a.txt x; mv x a.txt", "write:replace a.txt"),
        ],
    );
}

#[test]
fn a_matched_file_can_be_an_option() {
    Scratch::new().files(&["dir/a"]).check(&[("rm *", "delete:empty dir"), ("rm \"$UNSET\" ''", "unknown; delete ?")]);
    Scratch::new().files(&["-rf", "dir/a"]).check(&[("rm *", "delete dir")]);
}
