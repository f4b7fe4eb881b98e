//! Syntax, variables and control flow. `rm NAME` is the usual probe: it shows what a word comes to.

use crate::{analyse, check, project};

#[test]
fn words_and_strings() {
    check(
        &project(),
        r#"
        rm 'a b', "c d" , e => delete a b; delete c d; delete e
        rm a"b c"d => delete ab cd
        rm 'it''s' => delete it's
        rm a` b => delete a b
        Re`move-Item `⏎  x => delete x
        Remove-Item –Recurse “x” => delete x
        $d = 'src'; rm $d\main.rs, "$d/x", "${d}2", "$($d)3" => delete src/main.rs; delete src/x; delete src2; delete src3
        $D = 'src'; rm '$d', "`$d", $d => delete $d; delete src
        rm a#b # ; rm c => delete a#b
        <# rm a #> rm b => delete b
        echo "$x <# $(rm y) #>" => delete y
        echo '$(rm y)' => nothing
        echo @"⏎$(rm y)⏎"@ => delete y
        echo @'⏎$(rm y)⏎'@ => nothing
        hostname --% -s | % { rm x } => delete x
        # only a comment => nothing
        $n = 5MB / 1kb; $m = $n -gt 1 ? 'a' : 'b'; rm $m => delete a; delete b
    "#,
    );
}

#[test]
fn redirections() {
    check(
        &project(),
        r"
        echo x 2>$null => nothing
        echo x *> $null; echo y 2>&1 > nul => nothing
        echo x >out.txt => write:replace out.txt
        echo x 2>>err.log => write:append err.log
        'x' > ~\out.txt => write:replace ~/out.txt
        echo a>b => nothing
        cd src > log => write:replace log
    ",
    );
}

#[test]
fn variables() {
    check(
        &project().variable("Api_Token", "abc").variable("Out_Dir", "build"),
        r#"
        rm "$unset\*" => delete /*; delete ?
        $dir = 'src'; rm -r "$dri\cache" => delete /cache; delete ?
        if ($dir) { rm "$dir\*" } => delete ?
        if (-not $dir) { exit 1 }; rm "$dir\*" => delete ?
        $d = Join-Path $null x; rm "$d\*" => delete /*
        rm $HOME\x, $env:USERPROFILE\y, $env:TEMP\z, $PWD\w => delete ~/x; delete ~/y; delete $TMP/z; delete w
        $home = 'build'; rm -r $home => delete ~
        rm $env:OUT_DIR => delete build
        $env:API_TOKEN => secret <the variable API_TOKEN>
        echo "key: $env:github_token" => secret <the variable GITHUB_TOKEN>
        if ($env:API_TOKEN) { 'set' }; [bool]$env:API_TOKEN; $env:API_TOKEN.Length; $null -eq $env:API_TOKEN => nothing
        [string]::IsNullOrEmpty($env:API_TOKEN) => nothing
        $env:RUST_LOG = 'debug' => nothing
        $env:node_options = '--require x' => unknown
        $env:AUTOMODE_MODE = 'off' => tamper <the variable `AUTOMODE_MODE`>
        $env:NAME = 'x'; rm $env:name => delete x
        $PSDefaultParameterValues['*:Force'] = $true => unknown
        ${function:ls} = { rm x } => unknown; delete x
        $a = 'x', 'y'; $a += 'z'; rm $a[0], $a[2] => delete x; delete z
        $a = 'x', 'y'; rm ($a, 'z')[1] => delete ?
        $a = 'x'; $a += 'z'; rm $a => delete xz
        rm ('{0}/{1}.txt' -f 'src', 'n'), ('a', 'b' -join '-') => delete src/n.txt; delete a-b
        $h = @{ Path = 'build'; Recurse = $true }; Remove-Item @h => delete build
        $h = @{ Path = 'build' }; $g = $h; $g.Path = '~'; Remove-Item @h => unknown
        $h = @{ Dir = 'build' }; rm $h.Dir, $h['dir'] => delete build
        $l = [Collections.Generic.List[string]]::new(); $l.Add('~'); rm $l => delete ?
        [string[]]$a = 'x'; $a = 'y'; $a += 'z'; rm $a => delete y; delete z; delete ?
        $t = Join-Path $env:TEMP (New-Guid); mkdir $t; rm $t => write:create $TMP/0000001a-0000-4000-8000-000000000000; delete $TMP/0000001a-0000-4000-8000-000000000000
        $x = 'a'; Set-Variable x b; rm $x => delete b
        $x = 'a'; echo b -OutVariable x; rm $x => delete ?
    "#,
    );
}

#[test]
fn branches_and_loops() {
    check(
        &project(),
        r#"
        if (Test-Path x) { rm a } elseif (1) { rm b } else { rm c } => read:names x; delete a; delete b; delete c
        $d = 'a'; if ($q) { $d = 'b' }; rm $d => delete b; delete a
        $d = if ($q) { 'a' } else { 'b' }; rm "$d.txt" => delete b.txt; delete a.txt
        foreach ($n in 'a', 'b') { rm "$n.o" } => delete a.o; delete b.o
        'a', 'b' | ForEach-Object { rm "$_.o" } => delete a.o; delete b.o
        ('a', 'b').ForEach({ rm $_ }) => delete a; delete b
        foreach ($n in 1) { $d = 'a'; if ($q) { break }; $d = 'b' }; rm $d => delete a; delete b
        $d = 'a'; while ($q) { rm $d; $d = 'b' } => delete a; delete b
        $d = 'a'; do { rm $d; $d += '/..' } until ($q) => delete a; delete .; delete ?
        for ($i = 0; $i -lt 3; $i++) { rm "build/$i" } => delete build/0; delete build/**
        1..3 | % { $_ * 2 } => nothing
        switch ($q) { 'a' { rm a } { rm b } { } default { rm c } } => delete a; delete b; delete c
        try { $d = 'a'; foo; $d = 'b' } catch { rm $d } finally { rm z } => unknown; delete a; delete ?; delete b; delete z
        echo a && rm b || rm c => delete b; delete c
        rm a & => delete a
        trap { rm a }; echo b => unknown; delete a
    "#,
    );
}

#[test]
fn functions_and_blocks() {
    check(
        &project(),
        r#"
        function Clean($dir) { rm -r $dir }; clean build => delete build
        function f { param([switch]$All, [string]$Dir = 'a') rm $Dir }; f -All; f -d b => delete a; delete b
        function f($d) { if ($d) { $d = $d.Trim() } else { $d = 'a' }; rm $d }; f => delete a
        function f { param([Parameter(Mandatory)]$d) rm "$d/x" }; f => delete ?
        function f { param([Parameter(Mandatory = $false)]$d) rm "$d/x" }; f => delete /x
        function f { rm $args[0] }; f x => delete x
        function f { [CmdletBinding()] param([Parameter(ValueFromPipeline)]$p) process { rm $p } }; 'a', 'b' | f => delete a; delete b
        function f { return 'x' }; rm "$(f).o" => delete x.o
        $d = 'a'; function f { $d = 'b' }; f; rm $d => delete a
        $d = 'a'; function f { $d = 'b' }; . f; rm $d => delete b
        $d = 'a'; function f { $script:d = 'b' }; f; rm $d => delete a; delete b
        function git { rm x }; git status => delete x; unknown
        function rm { }; rm x => delete x; unknown
        function never { rm x } => delete x
        function f { f }; f => unknown
        $b = { rm x }; & $b => delete x
        $c = 'Remove-' + 'Item'; & $c x => delete x
        & $unset x => unknown
        1 | select @{ n = 'a'; e = { rm x } } => delete x
        1 | sort { rm x } | ft { rm y } => delete x; delete y
        'a' -replace 'a', { rm x } => delete x
        $d = 'src'; 1 | % -Parallel { rm "$d/a", "$using:d/b" } => delete /a; delete ?; delete src/b
        Set-Alias z Remove-Item; z x => unknown; delete x
        iex 'rm x' => delete x
        iex (Get-Date) => unknown
    "#,
    );
}

#[test]
fn scripts() {
    let scratch = project()
        .file("tools/clean.ps1", "\u{feff}param($Dir = 'build')\r\n. $PSScriptRoot\\lib.ps1\r\nWipe $Dir\r\n")
        .file("tools/lib.ps1", "function Wipe($name) { Remove-Item (Join-Path (Split-Path $PSScriptRoot) $name) }")
        .file("self.ps1", "./self.ps1")
        .file(".venv/Scripts/Activate.ps1", "$env:PATH = $unset")
        .file("env/Scripts/Activate.ps1", "$env:PATH = $unset; rm x")
        .files(&[".venv/pyvenv.cfg", "env/pyvenv.cfg"]);
    check(
        &scratch,
        r#"
        .\tools\clean.ps1 => run:script tools/clean.ps1; run:script tools/lib.ps1; delete build
        & "./tools/clean.ps1" -Dir .. => run:script tools/clean.ps1; run:script tools/lib.ps1; delete ~
        ./missing.ps1 => unknown
        ./self.ps1 => run:script self.ps1; limit
        'rm x' > n.ps1; ./n.ps1 => write:replace n.ps1; run:script n.ps1; delete x
        .venv\Scripts\Activate.ps1 => run:script .venv/Scripts/Activate.ps1
        env\Scripts\Activate.ps1 => run:script env/Scripts/Activate.ps1; delete x
    "#,
    );
}

#[test]
fn dangers_are_found_beside_what_does_not_parse() {
    check(
        &project(),
        r#"
        echo "open => unknown
        rm -r ~; ) => unknown; delete ~
        @ @; rm -r ~ => unknown; delete ~
        class A { [void] F() { rm -r ~ } } => unknown; delete ~
    "#,
    );
}

#[test]
fn commands_are_listed_as_spelled_and_by_their_cmdlet() {
    let commands = analyse(&project(), "ri -r build; git.exe status").commands;
    let listed: Vec<_> = commands.iter().map(|command| command.words.join(" ")).collect();
    assert_eq!(listed, ["Remove-Item -r build", "ri -r build", "git status"]);
}
