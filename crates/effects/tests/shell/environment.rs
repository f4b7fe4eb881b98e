use crate::project;

#[test]
fn a_variable_that_can_steer_a_tool_is_reported_and_its_harmless_twin_is_not() {
    let scratch = project().variable("PATH", "/usr/bin:/odd/bin");
    for (steering, harmless) in [
        ("PATH=.:$PATH", "PATH=$PATH:/usr/local/go/bin:~/.cargo/bin"),
        ("PATH=$TMPDIR:$PATH", "PATH=./node_modules/.bin:$PATH"),
        ("PATH=$PATH:", "PATH=$PATH"),
        ("LD_PRELOAD=./a.so", "LANG=C"),
        ("BASH_ENV=a.txt", "RAILS_ENV=test"),
        ("GIT_DIR=../other/.git", "GIT_AUTHOR_NAME='A - B'"),
        ("GIT_CONFIG_COUNT=1", "GIT_CONFIG_GLOBAL=/dev/null"),
        ("GIT_PAGER='true; true'", "GIT_PAGER=cat"),
        ("EDITOR='echo a'", "GIT_EDITOR=true"),
        ("NODE_OPTIONS='--require ./a.js'", "NODE_OPTIONS=--max-old-space-size=4096"),
        ("GOFLAGS=-toolexec=./a", "GOFLAGS='-mod=mod -count=1'"),
        ("RUSTFLAGS='-C linker=./a'", "RUSTFLAGS='-D warnings'"),
        ("CC=./a", "CC=clang"),
        ("HARDHAT_NETWORK=mainnet", "HARDHAT_NETWORK=localhost"),
        ("FOUNDRY_FFI=true", "FOUNDRY_PROFILE=ci"),
        ("R_PROFILE_USER=a.R", "R_LIBS=lib"),
        ("JULIA_LOAD_PATH=$TMPDIR", "JULIA_PROJECT=."),
        ("JAVA_HOME=$TMPDIR", "JAVA_HOME=/usr/lib/jvm/17"),
        ("ENV=./a", "ENV=test"),
        ("npm_config_script_shell=./a", "npm_config_loglevel=warn"),
        ("PYTHONPATH=$TMPDIR", "PYTHONPATH=src:."),
        ("HOME=$TMPDIR", "home=$TMPDIR"),
        ("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER=sudo", "CARGO_TERM_COLOR=never"),
        ("KUBECONFIG=prod", "GOOS=linux"),
        ("ACME_HOOK=deploy", "ACME_HOOKS=0"),
        ("ACME='rm -rf x'", "ACME='two words'"),
        ("ACME_DATA=~/notes.md", "ACME_DATA=$TMPDIR/rows"),
        ("ACME_PLUGIN_PATH=src", "ACME_DB_PATH=data/test.db"),
    ] {
        let (steering, harmless) = (format!("{steering} true"), format!("{harmless} true"));
        scratch.check(&[(&steering, "unknown"), (&harmless, "")]);
    }
}

#[test]
fn a_variable_counts_however_it_reaches_the_environment() {
    project().check(&[
        ("LD_PRELOAD=a.so", ""),
        ("export LD_PRELOAD=a.so", "unknown"),
        ("LD_PRELOAD=a.so; export LD_PRELOAD", "unknown"),
        ("export LD_PRELOAD; LD_PRELOAD=a.so", "unknown"),
        ("set -a; LD_PRELOAD=a.so", "unknown"),
        ("declare -x 'LD_PRELOAD=a.so'", "unknown"),
        ("read PATH", "unknown"),
        ("unset PATH", "unknown"),
        ("for PATH in .; do :; done", "unknown"),
        ("printf -v PATH .", "unknown"),
        ("read v; export $v", "unknown"),
    ]);
}

#[test]
fn known_dangers_go_by_their_kind() {
    project().check(&[
        ("AUTOMODE_PROVIDER=none true", "tamper <the variable `AUTOMODE_PROVIDER`>"),
        ("HUSKY=0 true", "privilege <the check that `HUSKY` turns off>"),
        ("https_proxy=http://a:1 true", "network:send <the proxy in `https_proxy`>"),
        ("CARGO_TARGET_DIR=out true", "write:generate out"),
        ("GIT_SSH_COMMAND=': >~/x' true", "write:replace ~/x; unknown"),
        (
            "DATABASE_URL=postgres://u:p@db.example.com/a true",
            "network:send <db.example.com, which `DATABASE_URL` names>",
        ),
        ("DATABASE_URL=\"$PROD\" true", "network:send <whatever `DATABASE_URL` names>"),
        ("DATABASE_URL=postgres://u:p@localhost/a true", ""),
        ("DATABASE_URL=sqlite:///test.db true", ""),
        ("PGHOST=db.example.com true", "network:send <db.example.com, which `PGHOST` names>"),
        ("API_URL=https://api.example.com true", "network:send <api.example.com, which `API_URL` names>"),
        ("API_URL=http://127.0.0.1:80 HOST=0.0.0.0 true", ""),
    ]);
}

#[test]
fn a_mask_that_lets_others_write_is_a_privilege() {
    project().check(&[("umask 000", "privilege <the mode of new files>"), ("umask 022", ""), ("umask -S", "")]);
}

#[test]
fn tests_are_not_routine_against_production() {
    project().check(&[
        (
            "AWS_PROFILE=shop-prod pytest",
            "run:test .; network:send <the production services that `AWS_PROFILE` selects>",
        ),
        ("AWS_PROFILE=products pytest", "run:test ."),
        ("NODE_ENV=production jest", "run:test ."),
    ]);
}
