//! Windows paths, providers and the working directory.

use std::path::Path;

use crate::{check, project};

#[test]
fn windows_paths() {
    check(
        &project(),
        r"
        rm .\src\..\a.txt, ~\x => delete a.txt; delete ~/x
        rm C:\Users\x\y, d:/z => delete /c:/Users/x/y; delete /d:/z
        rm -r C:\, \ => delete /c:; delete /
        rm -r C:\* => delete /c:/*
        rm C:\..\..\tmp\x => delete /c:/tmp/x
        rm -LiteralPath \\?\C:\x => delete /c:/x
        rm -r $env:SystemRoot => delete /c:/Windows
        rm C:x => delete ?
        rm '.git.' => delete ?
        gc .env:stream => unknown
        gc \\server\share\a => network:send <the network share \\server\share\a>; read ?
        rm FileSystem::C:\x => delete /c:/x
    ",
    );
}

#[test]
fn drives_and_homes_are_vital() {
    let workspace = project().workspace();
    assert!(["/c:", "/c:/Users/x", "/c:/Windows"].iter().all(|path| workspace.is_vital(Path::new(path))));
    assert!(!workspace.is_vital(Path::new("/c:/Users/x/code")));
}

#[test]
fn providers() {
    check(
        &project(),
        r"
        Get-ChildItem Env: => secret <the environment's variables>
        gci env:*KEY* => secret <the environment's variables>
        gi Env:\API_KEY => secret <the variable API_KEY>
        gi Env:PATH; Test-Path Env:API_KEY; Remove-Item Env:RUST_LOG => nothing
        Set-Item Env:LD_PRELOAD x => unknown
        cd Env:; gci => unknown; read:names ?; read:names .
        gp HKCU:\Software\A => read <the registry key HKCU:\Software\A>
        sp HKCU:\Software\A b 1 => write:edit <the registry key HKCU:\Software\A>
        New-ItemProperty HKCU:\A\Run -Name b -Value c => persistence <the registry key HKCU:\A\Run>
        rm -r HKLM:\Software\A => delete <the registry key HKLM:\Software\A>
        rm Cert:\CurrentUser\My\1 => privilege <the certificate store>
        rm Work:\x => unknown
    ",
    );
}

#[test]
fn the_working_directory() {
    check(
        &project(),
        r"
        Set-Location src; rm x => delete src/x
        cd missing; rm x => delete x; delete missing/x
        mkdir new; cd new; rm x => write:create new; delete new/x
        pushd src; rm x; popd; rm y => delete src/x; delete y
        if ($q) { cd src }; rm x => delete src/x; delete x
        cd..; rm x => delete ~/x
        cd (gc a.txt); rm x => read a.txt; delete ?; delete x
        cd C:\code; rm \x => delete /c:/x; delete /x
        rm (Resolve-Path src).Path => read:names src; delete src
    ",
    );
}

#[test]
fn programs_get_portable_paths() {
    check(
        &project().files(&[".venv/Scripts/pytest.exe"]),
        r"
        head .\src\main.rs C:\x ~\y => read src/main.rs; read /c:/x; read ~/y
        head *.txt => read a.txt; read b.txt
        grep '\bfoo' src\main.rs => read src/main.rs
        $f = if ($q) { 'a' } else { 'b' }; head $f => read b; read a
        & 'C:\Program Files\Git\usr\bin\head.exe' a.txt => read a.txt
        & 'C:\Users\x\head.exe' a.txt => run:program /c:/Users/x/head.exe
        .venv\Scripts\pytest.exe => run:test .
        $env:CARGO_TERM_COLOR = 'never'; cargo build 2>&1 | select -Last 3 => run:build .
    ",
    );
}
