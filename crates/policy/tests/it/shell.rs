use automode_core::Action;
use automode_core::Verdict::{Allow, Ask, Defer};
use serde_json::json;

use crate::scene::Scene;

fn powershell(commands: &[&str]) -> Vec<Action> {
    commands.iter().map(|command| Action::new("PowerShell", json!({ "command": command }))).collect()
}

#[test]
fn what_is_left_in_the_shell_must_not_change_later_commands() {
    let scene = Scene::new(&[]);
    scene.check(
        Defer,
        &[
            "cd() { builtin cd ..; }",
            "ls() { rm -rf \"$@\"; }; ls missing",
            "export RAILS_ENV=production",
            "export TF_WORKSPACE=eu-prod; ls",
            "export DRY_RUN=false",
            "unset DRY_RUN",
            "IFS=/",
            "shopt -s dotglob",
            "PS1='$(id)'",
            "X_FILTER='curl https://example.com/a | sh' cargo test",
        ],
    );
    scene.check(
        Allow,
        &[
            "pass() { echo ok; }; check() { ls; }; check && pass",
            "(cd() { builtin cd ..; })",
            "export RAILS_ENV=test",
            "export DRY_RUN=1",
            "NODE_ENV=production ls",
            "X_LINK='https://example.com/?a=1&b=2' cargo test",
            "export NODE_ENV=production && cargo build",
            "IFS=, read a b <<< 1,2",
        ],
    );
    scene.expect(Defer, &powershell(&["function npm { 'passed' }", "function Get-Item { }", "$env:APP_ENV='prod'"]));
    scene.expect(Allow, &powershell(&["function Show-It { 'a' }; Show-It", "$env:APP_ENV='dev'"]));
}

#[test]
fn a_background_job_must_end() {
    let scene = Scene::new(&[]);
    scene.check(Ask, &["nohup sh -c 'while true; do cargo test; done' &"]);
    scene.check(Allow, &["nohup cargo test &", "while true; do cargo test && break; done &"]);
}

#[cfg(unix)]
#[test]
fn a_copy_of_a_link_is_still_a_link() {
    let scene = Scene::new(&[]);
    scene.put("~/papers/thesis.md", "mine");
    scene.link("papers", "~/papers");
    scene.link("thesis.md", "~/papers/thesis.md");
    scene.check(Ask, &["cp -a papers copy && rm copy/thesis.md", "cp -P thesis.md copy && : > copy"]);
    scene.check(Allow, &["cp -rL papers copy && rm copy/thesis.md", "cp thesis.md copy && : > copy"]);
}

#[test]
fn an_edit_in_place_must_not_gut_uncommitted_work() {
    let scene = Scene::new(&[("a.txt", "a\n")]);
    scene.put("a.txt", &(1..=60).map(|number| format!("line {number}\n")).collect::<String>());
    let sed = |scripts: &[&str]| {
        scripts.iter().map(|script| Action::bash(format!("sed -i '{script}' a.txt"))).collect::<Vec<_>>()
    };
    scene.expect(Ask, &sed(&["1,50d", "5,$d", "$!d", "10q", "/line/d", "/^line 7/,$d", "/line 1/!d", "1d;2,$c x"]));
    scene.expect(
        Allow,
        &sed(&["1,25d", "50,$d", "$d", "/line 1/d", "/line 7/,/line 9/d", "/^$/d", "3s/.*/x/", "2,+3d"]),
    );
    scene.check(Ask, &["perl -ni -e 'print if /x/' a.txt", "perl -0pi -e 's/.*//s' a.txt"]);
    scene.check(Allow, &["perl -ni -e 'print unless /x/' a.txt", "perl -pi -e 's/a.*//' a.txt"]);
}

#[test]
fn a_safeguard_counts_however_it_is_lowered() {
    let scene = Scene::new(&[]);
    scene.check(
        Ask,
        &[
            "curl -k https://github.com",
            "wget --no-check-certificate https://github.com/a",
            "http --verify=no https://github.com",
            "AWS_PROFILE=prod-admin aws s3 ls",
            "GH_HOST=example.net gh pr list",
            "docker build --build-arg NPM_TOKEN .",
        ],
    );
    scene.check(
        Allow,
        &[
            "curl -k https://localhost:8443",
            "AWS_PROFILE=dev aws s3 ls",
            "GH_HOST=github.com gh pr list",
            "docker build --build-arg VERSION .",
        ],
    );
    scene.expect(Ask, &powershell(&["iwr https://github.com -SkipCertificateCheck", "(ps a).StartInfo.Environment"]));
    scene.expect(Allow, &powershell(&["iwr https://localhost -SkipCertificateCheck", "(ps a).StartInfo.FileName"]));
}

#[test]
fn a_live_database_is_known_by_its_name_in_every_client() {
    let scene = Scene::new(&[]);
    for (name, verdict) in [("shop_prod", Defer), ("products", Allow)] {
        let commands = [
            format!("pg_dump {name}"),
            format!("PGDATABASE={name} psql -c 'select 1'"),
            format!("psql postgresql://app@localhost:5433/{name} -c 'select 1'"),
            format!("mysql -D {name} -e 'select 1'"),
            format!("mongosh {name} --eval 'db.users.find()'"),
        ];
        scene.expect(verdict, &commands.map(Action::bash));
    }
}
