//! `cmd` and the programs of Windows.

use crate::{check, project};

#[test]
fn quoting() {
    check(
        &project(),
        r#"
        $d = 'build'; cmd /c "rd /s /q \"$d\"" => delete /; delete build
        $d = 'my build'; cmd /c "rd /s /q `"$d`"" => delete my build
        cmd /c rd /s /q "my build" => delete my build
        cmd /c --% rd /s /q "my build" => delete my build
        cmd /c 'rd /s/q my build' => delete my; delete build
        cmd /c "rd /s /q $(gc a.txt)" => read a.txt; unknown; delete ?
    "#,
    );
    project().check(&[
        (r#"cmd.exe /c 'rd /s /q "my build"'"#, "delete /my build"),
        (r#"cmd //c 'rd /s /q build'"#, "delete build"),
    ]);
}

#[test]
fn syntax() {
    let scratch = project()
        .file(
            "clean.bat",
            "@echo off\r\nrem & rd x\r\nset OUT=%~dp0%1\r\nif exist \"%OUT%\" (\r\n  rd /s /q \"%OUT%\"\r\n)\r\n",
        )
        .file("typo.cmd", "rd /s /q %OUTT%\\");
    check(
        &scratch,
        r#"
        cmd /c 'echo a & rd x && rd y || rd z' => delete:empty x; delete:empty y; delete:empty z
        cmd /c 'echo a ^& rd x' => nothing
        cmd /c 'echo a>x 2>nul' => write:replace x
        cmd /c 'cd src & rd /s deep'; rm x => delete src/deep; delete x
        cmd /c 'if not exist x (md x) else (rd /s x)' => write:create x; delete x
        cmd /c 'rd /s %TEMP%\x %USERPROFILE%' => delete $TMP/x; delete ~
        cmd /c 'echo %API_KEY%' => secret <the variable API_KEY>; unknown
        cmd /c set => secret <the environment's variables>
        cmd /c 'for /d %d in (*) do rd /s /q C:\' => unknown; delete /c:
        cmd /c 'cargo build' => run:build .
        cmd /c clean build => run:script clean.bat; delete build
        .\typo.cmd => run:script typo.cmd; unknown; delete /
        cmd => run:interactive <the shell `cmd`>
    "#,
    );
}

#[test]
fn files() {
    check(
        &project(),
        r"
        cmd /c del /q a.txt => delete a.txt
        cmd /c del /q src => delete src/main.rs; delete src/old.tmp
        cmd /c del /s *.tmp => delete src/deep/x.tmp; delete src/old.tmp
        cmd /c del /f /s /q C:\*.* => delete /c:/*
        cmd /c 'dir /b src & type .env' => read:names src; read .env
        cmd /c copy /y a.txt src => read a.txt; write:replace src/a.txt
        cmd /c move a.txt c.txt => delete:moved a.txt; write:replace c.txt
        xcopy src build /s /y => read:tree src; write:replace build
        robocopy src build /E => read:tree src; write:replace build
        robocopy src build /MIR => read:tree src; delete build; write:replace build
        robocopy src build /MIR /L => nothing
        robocopy src build /LOG:x => unknown; read:tree src; write:replace build
        findstr /i key .env => read .env
    ",
    );
}

#[test]
fn the_system() {
    check(
        &project(),
        r"
        cmd /c format D: /q => catastrophe:diskwipe <a drive>
        tasklist /fi 'imagename eq node.exe'; ipconfig /all => nothing
        ipconfig /release => unknown
        vssadmin delete shadows /all => delete <the system's backups>
        icacls . /grant Everyone:F => privilege <the permissions of files>
        timeout /t 5 /nobreak => nothing
        timeout 5 rm /t => delete /t
        sc delete query => delete <a Windows service>
        sc.exe query db => nothing
        sc delete db => delete <a Windows service>
    ",
    );
}
