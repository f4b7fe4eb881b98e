//! `pwsh` and `powershell`, started from either shell.

use crate::{check, project};

#[test]
fn from_powershell() {
    check(
        &project().file("x.ps1", "param($Name) rm $Name"),
        r#"
        pwsh -NoProfile -NonInteractive -Command "rm a" => delete a
        powershell.exe -nop -ep Bypass -w hidden -c rm a => delete a
        powershell rm a => delete a
        pwsh -File .\x.ps1 -Name a => run:script x.ps1; delete a
        pwsh x.ps1 a => run:script x.ps1; delete a
        pwsh -wd src -c 'rm a' => delete src/a
        pwsh -enc cgBtACAAYQA= => delete a
        pwsh -enc '!!' => unknown
        $d = 'src'; pwsh -Command { rm "$d\a" } => delete /a; delete ?
        $env:NAME = 'a'; pwsh -c 'rm $env:NAME' => delete a
        'rm a' | pwsh -Command - => delete a
        pwsh -SettingsFile x -c 'rm a' => unknown
        pwsh -v => nothing
        pwsh => run:interactive <the shell `pwsh`>
    "#,
    );
}

#[test]
fn from_bash() {
    project().check(&[
        (r#"pwsh -c 'Remove-Item -Recurse "$HOME"'"#, "delete ~"),
        ("cd src && powershell.exe -Command 'cd deep; rm a'; rm b", "delete src/deep/a; delete src/b"),
        (
            "curl -s https://example.com/a | pwsh -",
            "network:get https://example.com/a; run:downloaded https://example.com/a",
        ),
    ]);
}
