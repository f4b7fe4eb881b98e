use crate::support::Scratch;

#[test]
fn python_command_lines() {
    let scratch = Scratch::new()
        .file("rm.py", "\u{feff}import os, sys\r\nif '--apply' in sys.argv:\r\n    os.remove(sys.argv[1])\r\n")
        .file("tool/__init__.py", "")
        .file("tool/__main__.py", "open('log', 'a')");
    scratch.check(&[
        ("python3 -V", ""),
        ("python3.12 -uBc 'open(\"a\")'", "read a"),
        ("python -W ignore -c'open(\"a\")'", "read a"),
        ("python -Z -c pass", "unknown"),
        ("python -c \"$(cat)\"", "unknown"),
        ("python -c \"print('$(date +%s)')\"", ""),
        ("python -c \"open('$(date +%s)', 'w')\"", "write:replace ?"),
        ("python rm.py a", "run:script rm.py"),
        ("python rm.py a --apply", "run:script rm.py; delete a"),
        ("python missing.py", "unknown"),
        ("echo 'open(\"a\")' | python -", "read a"),
        ("python", "run:interactive <`python`>"),
        ("curl -s http://h.test/x | python3", "network:get http://h.test/x; run:downloaded http://h.test/x"),
        ("python -m pytest -q", "run:test ."),
        ("python -m tool", "run:script tool/__init__.py; run:script tool/__main__.py; write:append log"),
        ("python -m nosuch", "unknown"),
        ("python -m rm a --apply", "run:script rm.py; delete a"),
        ("echo 'open(\"b\")' > json.py; python -c 'import json'", "write:replace json.py; run:script json.py; read b"),
        ("git stash -q; python -c 'import json'", "git:checkout ."),
    ]);
    Scratch::new()
        .file("pytest.py", "open('a', 'w')")
        .check(&[("python -m pytest", "run:script pytest.py; write:replace a")]);
}

#[test]
fn arguments_choose_what_a_script_does() {
    let script = "import argparse, pathlib, shutil
def main():
    parser = argparse.ArgumentParser(description='Clean up')
    parser.add_argument('root', nargs='?', default='cache', type=pathlib.Path)
    parser.add_argument('-n', '--dry-run', action='store_true')
    args = parser.parse_args()
    if args.dry_run:
        print(args.root)
        return
    shutil.rmtree(args.root / 'old')
main()";
    let exits = "import os, sys\nif '-f' not in sys.argv: sys.exit(1)\nos.remove('a')";
    let caught = "import os, sys\ntry: sys.exit(1)\nexcept SystemExit: pass\nos.remove('a')";
    Scratch::new().file("c.py", script).file("e.py", exits).file("t.py", caught).check(&[
        ("python c.py --dry-run data", "run:script c.py"),
        ("python c.py", "run:script c.py; delete cache/old"),
        ("python c.py data", "run:script c.py; delete data/old"),
        ("python c.py --dry data", "run:script c.py; delete ?"),
        ("python e.py", "run:script e.py"),
        ("python e.py -f", "run:script e.py; delete a"),
        ("python e.py $(cat)", "run:script e.py; delete a"),
        ("python t.py", "run:script t.py; delete a"),
    ]);
}

#[test]
fn node_command_lines() {
    let scratch = Scratch::new()
        .file("s/rm.js", "#!/usr/bin/env node\nrequire('fs').rmSync(__dirname + '/' + process.argv[2])")
        .file("view.tsx", "const Box = (p: { a: number }) => <b>{p.a}</b>; console.log(<Box a={1} />)");
    scratch.check(&[
        ("node -p 'fs.readFileSync(\"a\")'", "read a"),
        ("node --input-type=module --eval='fs.rmSync(process.argv[1])' a", "delete a"),
        ("node s/rm x", "run:script s/rm.js; delete s/x"),
        ("node --check s/rm.js", "read s/rm.js"),
        ("node --test", "run:test ."),
        ("node --inspect=0.0.0.0 -e 1", "unknown"),
        ("node --import tsx -e 1", ""),
        ("node -r spyware -e 1", "unknown"),
        ("tsx view.tsx", "run:script view.tsx"),
    ]);
}

#[test]
fn a_projects_own_script_serves_the_project_that_it_lies_in() {
    Scratch::new().file("api/.env", "DB_HOST=db.example.com").check(&[
        ("python manage.py test", "run:test ."),
        ("python ../other/manage.py check", "run:build ~/other"),
        (
            "python api/manage.py test",
            "run:test api; network:send <the database at db.example.com, which api/.env names>",
        ),
    ]);
}

#[test]
fn node_prints_its_last_value() {
    Scratch::new()
        .check(&[("node -p process.env", "secret <the whole environment>"), ("node -p process.env.LANG", "")]);
}

#[test]
fn tables_and_archives_take_more_than_plain_files() {
    Scratch::new().check(&[
        ("python -c 'import pandas; pandas.DataFrame().to_csv(\"s3://a/b\")'", "network:send s3://a/b"),
        ("python -c 'import pandas; pandas.read_csv(\"https://h.test/a\")'", "network:get https://h.test/a"),
        ("python -c 'import tarfile; tarfile.open(\"a.tar\", \"w\").add(\".env\")'", "write:replace a.tar; read .env"),
        ("python -c 'import gzip; gzip.open(\"a.gz\", \"w\").write(\".env\")'", "write:replace a.gz"),
    ]);
}
