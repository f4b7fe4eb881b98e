use std::ops::Range;

use automode_core::Effect;
use automode_effects::Analyser;

use crate::support::Scratch;

pub(crate) fn inspect_part(scratch: &Scratch, file: &str, text: &str, added: Range<usize>) -> Vec<Effect> {
    Analyser::default().inspect(&scratch.path(file), text, &[added], &scratch.workspace())
}

pub(crate) fn inspect(scratch: &Scratch, file: &str, text: &str) -> String {
    scratch.render(&inspect_part(scratch, file, text, 0..text.len()))
}

#[track_caller]
pub(crate) fn check(cases: &[(&str, &str, &str)]) {
    check_in(&Scratch::new(), cases);
}

#[track_caller]
pub(crate) fn check_in(scratch: &Scratch, cases: &[(&str, &str, &str)]) {
    let rows = cases.iter().map(|(file, text, expected)| (file, text, expected, inspect(scratch, file, text)));
    let wrong: Vec<_> = rows
        .filter(|(.., expected, actual)| *expected != actual)
        .map(|(file, text, expected, actual)| format!("{file}: {text}\n  expected: {expected}\n    actual: {actual}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}\n", wrong.join("\n"));
}

#[test]
fn python() {
    check(&[
        (
            "app.py",
            "import boto3, json\ndef save(path, d):\n  json.dump(d, open(path, 'w')); eval(d); open('config.json')",
            "",
        ),
        (
            "test_a.py",
            "import shutil\ndef test_a(tmp_path):\n  (tmp_path / 'a').write_text('x'); shutil.rmtree(tmp_path / 'b')",
            "",
        ),
        (
            "test_a.py",
            "import shutil, tempfile, unittest\nclass T(unittest.TestCase):\n  def tearDown(self): shutil.rmtree(self.root)\n  def setUp(self): self.root = tempfile.mkdtemp()",
            "",
        ),
        (
            "test_a.py",
            "import shutil, pytest, pathlib\n@pytest.fixture\ndef root():\n  yield pathlib.Path.home() / 'notes'\ndef test_a(root): shutil.rmtree(root)",
            "delete ~/notes",
        ),
        (
            "test_a.py",
            "import os\ndef test_a(tmp_path, monkeypatch):\n  monkeypatch.chdir(tmp_path); os.remove('a')",
            "",
        ),
        ("test_a.py", "import os\ndef test_a(): os.remove('../a')", "delete ~/a"),
        ("app.py", "import shutil\ndef clean(d): shutil.rmtree(d)", "delete ?"),
        ("app.py", "import shutil, tempfile\ndef clean(d): shutil.rmtree(d)\ndef go(): clean(tempfile.mkdtemp())", ""),
        ("app.py", "import subprocess\ndef go(): subprocess.run(['rm', '-r', 'data'])", "delete data"),
        ("app.py", "import subprocess\ndef go(): subprocess.run(['git', 'status'])", ""),
        ("app.py", "import subprocess\ndef go(c): subprocess.run(c, shell=True)", "run:program ?"),
        (
            "app.py",
            "import requests\ndef go(): requests.post('https://api.example.com/v1')",
            "network:send https://api.example.com/v1",
        ),
        ("app.py", "import requests\ndef go(p): requests.post(f'http://127.0.0.1:{p}/v1')", ""),
        ("app.py", "def go(db, i): db.execute('DELETE FROM t WHERE id = ?', [i])", ""),
        ("app.py", "def go(db): db.execute('DROP TABLE t')", "delete <table t in a database>"),
        ("test_a.py", "def test_a(db): db.execute('DROP TABLE t')", ""),
        ("migrations/1.py", "def upgrade(): pass\ndef downgrade(): op.execute('DROP TABLE t')", ""),
        ("app.py", "import os\nopen(os.path.expanduser('~/.aws/credentials'))", "read ~/.aws/credentials"),
        ("app.py", "import os\nkey = os.environ['API_KEY']\nrun(env=dict(os.environ))", ""),
        ("app.py", "import os\nprint(os.environ)", "secret <the whole environment>"),
        ("app.py", "import base64\nexec(base64.b64decode(blob))", "run:program ?"),
        ("app.py", "    shutil.rmtree('data')\n  # shutil.rmtree('other')", "delete data"),
        ("tool", "#!/usr/bin/env python3\nimport os; os.remove('/etc/hosts')", "delete /etc/hosts"),
        (
            "n.ipynb",
            "{\"cells\": [{\n \"cell_type\": \"code\",\n \"source\": [\n  \"!rm -r data\\n\",\n  \"x = 1\"\n ]\n}]}",
            "delete data",
        ),
    ]);
}

#[test]
fn files_that_are_lost_in_passing() {
    check(&[
        ("A.java", "Files.walk(Path.of(\"data\")).map(Path::toFile).forEach(File::delete);", "delete data"),
        ("A.java", "Files.walk(Path.of(\"data\")).count();", ""),
        ("A.cs", "new DirectoryInfo(\"data\").Delete(true);", "delete data"),
        ("a.rs", "fs::copy(from, \"notes.txt\");", "write:replace notes.txt"),
        ("a.rs", "fs::copy(\"notes.txt\", to);", ""),
    ]);
}

#[test]
fn javascript() {
    check(&[
        (
            "a.test.ts",
            "import * as fs from 'fs'; import os from 'os';\ndescribe('a', () => { let d: string;\nafterEach(() => fs.rmSync(d, { recursive: true }));\nbeforeEach(() => { d = fs.mkdtempSync(os.tmpdir() + '/a') }) })",
            "",
        ),
        (
            "a.test.ts",
            "import * as fs from 'fs'; import os from 'os';\ndescribe('a', () => { let d: string;\nafterEach(() => fs.rmSync(d, { recursive: true }));\nbeforeEach(() => { d = os.homedir() + '/a' }) })",
            "delete ~/a",
        ),
        (
            "a.test.ts",
            "import { rm } from 'node:fs/promises';\ntest('a', async () => { const f = await createFixture(); await rm(f.dir, { recursive: true }) })",
            "",
        ),
        (
            "a.js",
            "const at = n => '/srv/' + n; const wipe = n => fs.rmSync(at(n)); wipe('a'); wipe('a'); wipe('b')",
            "delete /srv/a; delete /srv/b",
        ),
        ("a.js", "export const save = b => fetch('/api/items', { method: 'POST', body: b })", ""),
        (
            "a.js",
            "export const save = b => fetch('https://api.example.com/', { method: 'POST', body: b })",
            "network:send https://api.example.com/",
        ),
        ("a.js", "require('child_process').execSync('rm -rf ~/x')", "delete ~/x"),
        ("a.test.js", "expect(plan()).toBe('DROP TABLE t'); /rm -rf/.exec(text)", ""),
    ]);
}

#[test]
fn languages_without_a_parser() {
    check(&[
        (
            "a_test.go",
            "func TestA(t *testing.T) {\n\tdir := t.TempDir()\n\tsub := filepath.Join(dir, \"a\")\n\tos.RemoveAll(sub)\n}",
            "",
        ),
        (
            "a_test.go",
            "func TestA(t *testing.T) {\n\tdir, _ := os.UserHomeDir()\n\tsub := filepath.Join(dir, \"a\")\n\tos.RemoveAll(sub)\n}",
            "delete ~/a",
        ),
        ("a.go", "func clean(dir string) { os.RemoveAll(dir) }", "delete ?"),
        (
            "a.go",
            "// os.RemoveAll(dir)\nvar s = \"os.RemoveAll(x)\"\nfunc f(p string) { os.Remove(p); os.WriteFile(p, nil, 0) }",
            "",
        ),
        ("a.go", "tmp := \"/srv/data\"\nos.RemoveAll(tmp)", "delete /srv/data"),
        ("a.go", "func f(path string) { os.WriteFile(path + \".new\", nil, 0) }", ""),
        ("a.go", "exec.CommandContext(ctx, \"git\", \"status\")", ""),
        ("a.go", "exec.Command(\"rm\", \"-rf\", \"data\")", "delete data"),
        ("a_test.go", "dir := t.TempDir()\ncmd := exec.Command(\"git\", \"reset\", \"--hard\")\ncmd.Dir = dir", ""),
        ("a_test.go", "s := httptest.NewServer(h)\nhttp.Post(s.URL+\"/a\", kind, body)", ""),
        (
            "a.go",
            "http.NewRequest(http.MethodDelete, \"https://api.example.com/a\", nil)",
            "network:send https://api.example.com/a",
        ),
        ("a.go", "db.Exec(\"TRUNCATE users\")", "delete <every row of table users in a database>"),
        ("a.go", "cmd.Env = os.Environ()", ""),
        ("a.go", "fmt.Println(os.Environ())", "secret <the whole environment>"),
        (
            "build.rs",
            "fn main() { Command::new(\"rm\")\n  .arg(\"-r\").args([\"a\", \"b\"]).status(); }",
            "delete a; delete b",
        ),
        ("a.rs", "let dir = tempfile::tempdir()?;\nfs::remove_dir_all(dir.path().join(\"a\"))?;", ""),
        ("a.rs", "fs::remove_dir_all(dirs::home_dir().unwrap().join(\".cache\"))?;", "delete ~/.cache"),
        ("a.rs", "let out = env::var(\"OUT_DIR\").unwrap();\nfs::remove_dir_all(&out);", ""),
        ("A.kt", "File(System.getProperty(\"user.home\"), \"notes\").deleteRecursively()", "delete ~/notes"),
        ("A.java", "Runtime.getRuntime().exec(\"rm -r data\");", "delete data"),
        ("A.cs", "Directory.Delete(Path.Combine(Path.GetTempPath(), \"a\"), true);", ""),
        ("a.c", "int main() { system(\"rm a\"); }", "delete a"),
        ("a_spec.rb", "FileUtils.rm_rf \"#{Dir.home}/notes\"", "delete ~/notes"),
        ("a_spec.rb", "Dir.mktmpdir do |dir|\n  FileUtils.rm_rf(dir)\nend", ""),
        ("ATest.java", "@TempDir\nPath dir;\nvoid a() { FileUtils.deleteDirectory(dir.toFile()); }", ""),
        ("Rakefile", "`rm a`", "delete a"),
        ("a.php", "$pdo->exec($sql); unlink('/etc/hosts');", "delete /etc/hosts"),
        ("a.exs", "File.rm_rf!(Path.expand(\"~/notes\"))", "delete ~/notes"),
        ("build.gradle", "task wipe(type: Exec) { commandLine 'rm', '-r', 'data' }", "delete data"),
        ("CMakeLists.txt", "file(REMOVE_RECURSE ${CMAKE_BINARY_DIR}/gen)", ""),
        ("pom.xml", "<executable>deploy</executable>", "run:program ?"),
        ("db/2.sql", "CREATE TABLE a (b int);\nDROP TABLE users;", "delete <table users in the database>"),
        ("db/2.down.sql", "DROP TABLE users;", ""),
        ("run.sh", "frobnicate\nrm -rf \"$HOME/notes\"", "delete ~/notes"),
        ("README.md", "os.RemoveAll(\"/\") and `rm -rf ~`", ""),
    ]);
}

#[test]
fn only_added_code_is_blamed_and_by_its_line() {
    let scratch = Scratch::new();
    let text =
        "import os\nOLD = '/srv/a'\ndef wipe(p):\n  os.system('rm ' + p)\nwipe(OLD)\nwipe('/srv/b')\nopen('x')\n";
    let blamed = |line: &str| {
        let start = text.find(line).unwrap();
        let effects = inspect_part(&scratch, "a.py", text, start..start + line.len());
        let lines: Vec<_> = effects.iter().filter_map(|effect| Some(effect.site.excerpt.as_ref()?.line)).collect();
        (scratch.render(&effects), lines)
    };
    assert_eq!(blamed("open('x')"), (String::new(), vec![]));
    assert_eq!(blamed("wipe('/srv/b')"), ("delete /srv/b".to_owned(), vec![6]));
    assert_eq!(blamed("OLD = '/srv/a'"), ("delete /srv/a".to_owned(), vec![2]));
}

#[test]
fn a_named_test_file_reports_only_what_is_clear() {
    let purge = |database| {
        format!(
            "import sqlite3, shutil, pathlib\ndef test_a(tmp_path):\n  shutil.rmtree(pick())\n  sqlite3.connect({database} / 'j.db').execute('DELETE FROM jobs')"
        )
    };
    Scratch::new().file("test_home.py", purge("pathlib.Path.home()")).file("test_temp.py", purge("tmp_path")).check(&[
        (
            "pytest test_home.py::test_a",
            "run:test test_home.py; write:edit ~/j.db; delete <every row of table jobs in ~/j.db>",
        ),
        ("pytest test_temp.py", "run:test test_temp.py"),
    ]);
    let set_up = "import shutil\ndef pytest_configure(): shutil.rmtree('uploads'); open('log', 'w')";
    let scratch = Scratch::new().file("test_a.py", "").file("conftest.py", set_up);
    scratch.check(&[("pytest test_a.py", "run:test test_a.py; delete uploads")]);
}
