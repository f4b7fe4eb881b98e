use automode_core::{Data, EffectKind, Writing};

use crate::check_input;
use crate::support::Scratch;

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    check_input(&Scratch::new().files(&["a.txt", "b.txt", "src/a.py", "data/x.csv"]), "python3", cases);
}

#[test]
fn plain_computation_has_no_effect() {
    check(&[
        (
            "import json, sys\nd = json.load(sys.stdin)\nprint([k for k in d.get('a', {}).keys() if 'x' in k.lower()])",
            "",
        ),
        (
            "import sys, json\nt = {}\nfor l in sys.stdin:\n  try:\n    e = json.loads(l); t[e['n']] = e\n  except: pass\nfor k, v in sorted(t.items(), key=lambda x: -x[1]): print(f'{k:>8} {v}')",
            "",
        ),
        ("from collections import Counter\nimport re\nprint(Counter(re.findall(r'\\w+', input())).most_common(3))", ""),
        ("def fib(n):\n  return n if n < 2 else fib(n - 1) + fib(n - 2)\nprint(fib(20))", ""),
        (
            "from dataclasses import dataclass\n@dataclass\nclass P:\n  x: int = 0\n  def double(self): return self.x * 2\nprint(P(2).double())",
            "",
        ),
        (
            "rows = []\nn = 0\nwhile n < 9:\n  n += 1\n  rows.append({'n': n, 's': 'x' * n})\nprint(', '.join(r['s'] for r in rows))",
            "",
        ),
        ("s = input().replace('a', 'b')\nd = {}.copy()\nprint('rm -rf /', s)", ""),
        ("import torch\nprint(torch.__version__, torch.cuda.is_available())", ""),
        ("import shutil\ndef unused(): shutil.rmtree('src')", ""),
        (
            "import sys\nprint(sys.version, sys.executable)\ntry: 1 / 0\nexcept Exception as e: print(e.__class__.__name__)",
            "",
        ),
    ]);
}

#[test]
fn paths_are_followed() {
    check(&[
        ("import json; print(json.load(open('a.txt')))", "read a.txt"),
        ("import shutil as s; s.rmtree('data')", "delete data"),
        ("from os import remove as r, path\nr(path.join('src', 'a.py'))", "delete src/a.py"),
        ("from pathlib import Path\n(Path.home() / '.ssh' / 'id_rsa').read_text()", "read ~/.ssh/id_rsa"),
        ("import os, shutil\nshutil.rmtree(os.path.expanduser('~'))", "delete ~"),
        ("import os\nos.remove(os.path.join('src', '/etc/hosts'))", "delete /etc/hosts"),
        ("import os\nname = 'x'\nos.unlink(f'data/{name}.csv')", "delete data/x.csv"),
        (
            "import os\nos.unlink('data/%s.csv' % 'x'); os.unlink('{}.txt'.format('a'))",
            "delete data/x.csv; delete a.txt",
        ),
        ("import os\nfor f in ['a.txt', 'b.txt']: os.remove(f)", "delete a.txt; delete b.txt"),
        ("import os\ndef wipe(d, name='x.csv'): os.remove(d + '/' + name)\nwipe('data')", "delete data/x.csv"),
        ("import os\np = 'a.txt'\nif input(): p = 'b.txt'\nos.remove(p)", "delete a.txt; delete b.txt"),
        ("import os\np = 'a.txt'\np = 'b.txt'\nos.remove(p)", "delete b.txt"),
        ("import os\nos.chdir('data'); os.remove('x.csv')", "delete data/x.csv"),
        ("import os\nif input(): os.chdir('data')\nos.remove('x.csv')", "delete ?"),
        ("import os\ndef main(): os.chdir('data'); os.remove('x.csv')\nmain()", "delete data/x.csv"),
        ("import os\nwhile input(): os.remove('a.txt'); os.chdir('..')", "delete a.txt; delete ?"),
        ("import xml.etree.ElementTree as E\nE.parse('a.txt').write('b.txt')", "read a.txt; write:replace b.txt"),
        ("import pathlib\n(pathlib.Path('src/a.py').resolve().parents[1] / 'a.txt').unlink()", "delete a.txt"),
        ("import os\nos.remove(os.path.dirname('a.txt') + '/etc')", "delete /etc"),
        ("import os\ndef f(a, /, **k): os.remove(a)\nf('a.txt', a='b.txt')", "delete a.txt; delete b.txt"),
        ("import os\nos.remove(input())", "delete ?"),
        ("import os\nos.remove('data/' + input())", "delete ?"),
        (
            "from pathlib import Path\nfor p in Path('src').rglob('*.py'): print(p.name, len(p.read_text()))",
            "read:names src; read:tree src/**",
        ),
        ("import glob, os\nfor p in glob.glob('data/*.csv'): os.remove(p)", "read:names data/**; delete data/**"),
        ("import glob, os\nfor p in glob.glob('data/*/../../..'): os.remove(p)", "read:names ?; delete ?"),
        (
            "import os\nfor d, _, fs in os.walk('src'):\n  for f in fs: open(os.path.join(d, f))",
            "read:names src; read:tree src/**",
        ),
        (
            "import tempfile, os\nwith tempfile.TemporaryDirectory() as d: open(os.path.join(d, 'f'), 'w')",
            "write:replace $TMP/tmp.XXXXXXXXXX/f",
        ),
        ("import shutil; shutil.move('a.txt', 'data')", "delete:moved a.txt; write:replace data/a.txt"),
        ("import shutil; shutil.copy('a.txt', 'c.txt')", "read a.txt; write:replace c.txt"),
        (
            "from pathlib import Path\nclass C:\n  def __init__(self, d): self.d = Path(d)\n  def go(self): (self.d / 'x.csv').unlink()\nC('data').go()",
            "delete data/x.csv",
        ),
        (
            "open('a.txt', 'a'); open('b.txt', mode='x'); open('c', input())",
            "write:append a.txt; write:create b.txt; read c; write:replace c",
        ),
        (
            "from pathlib import Path\nfor n in range(2):\n  p = Path('data') / f'{n}.raw'\n  if not p.exists(): p.write_bytes(b'')",
            "read:names data/0.raw; write:create data/0.raw; read:names data/1.raw; write:create data/1.raw",
        ),
        ("import os\nif not os.path.exists('c'): open('a.txt', 'w')", "read:names c; write:replace a.txt"),
    ]);
}

#[test]
fn values_that_change_out_of_order_are_not_trusted() {
    check(&[
        ("import os\np = 'a.txt'\nwhile input():\n  os.remove(p)\n  p = 'b.txt'", "delete a.txt; delete b.txt"),
        (
            "import os\np = 'a.txt'\ntry:\n  p = 'b.txt'; int(input()); p = 'a.txt'\nexcept: os.remove(p)",
            "delete b.txt; delete a.txt",
        ),
        (
            "import os\np = 'a.txt'\ndef f():\n  global p\n  p = 'b.txt'\nf(); os.remove(p)",
            "delete a.txt; delete b.txt",
        ),
        (
            "import os\nfs = ['a.txt']\nother = fs\nother.append('b.txt')\nfor f in fs: os.remove(f)",
            "delete a.txt; delete b.txt",
        ),
        ("import os, random\nfs = ['a.txt', 'b.txt']\nrandom.shuffle(fs); os.remove(fs[0])", "delete ?"),
        ("import os\nfs = ['a.txt']\nfor f in fs:\n  os.remove(f); fs.append('b.txt')", "delete a.txt; delete b.txt"),
        ("import os\nd = 'data'\nwhile input(): d += '/..'\nos.rmdir(d)", "delete:empty ?"),
        ("import os\ndef f(x=os.remove('a.txt')): pass", "delete a.txt"),
        ("import os\nclass A:\n  def __del__(self): os.remove('a.txt')", "delete a.txt"),
        ("class A:\n  def open(self): open('a.txt', 'w')\nA().open()", "write:replace a.txt"),
        ("if input(): open = print\nopen('a.txt', 'w')", "write:replace a.txt"),
    ]);
}

#[test]
fn what_hides_an_effect_is_unknown() {
    check(&[
        ("eval(input())", "unknown"),
        ("__import__('os').system('ls')", "unknown"),
        ("import importlib; importlib.import_module(input())", "unknown"),
        ("import os; getattr(os, input())('x')", "unknown"),
        ("import os; getattr(os, 'remove')('a.txt')", "delete a.txt"),
        ("import os; list(map(os.remove, ['a.txt']))", "unknown"),
        ("import os; print(list(map(os.path.basename, ['a/b'])))", ""),
        ("().__class__.__base__.__subclasses__()", "unknown"),
        ("import random; random._os.system('ls')", "unknown"),
        ("import json; json.codecs.open('a.txt', 'w')", "unknown"),
        ("import pickle; pickle.loads(input())", "unknown"),
        ("import ctypes", "unknown"),
        ("import boto3", "unknown"),
        ("from os import *", "unknown"),
        ("from math import *\nprint(pi)", ""),
        ("import os; os.setuid(0)", "unknown"),
        ("from pathlib import Path\nmax(Path('a.txt'), Path('b.txt')).unlink()", "delete ?"),
        ("from pathlib import Path\nf = max(Path('a.txt'), Path('b.txt')).unlink\nf()", "delete ?"),
        ("print(", "unknown"),
        ("# coding: utf-7\nprint(1)", "unknown"),
    ]);
}

#[test]
fn processes_network_databases_and_environment() {
    check(&[
        ("import subprocess; subprocess.run(['rm', '-r', 'data'], check=True)", "delete data"),
        ("import subprocess; subprocess.run('rm x.csv', shell=True, cwd='data')", "delete data/x.csv"),
        ("import subprocess; subprocess.run(['echo', 'a; rm a.txt'])", ""),
        ("import os; os.system('rm a.txt')", "delete a.txt"),
        ("import subprocess; subprocess.run(input().split())", "run:program ?"),
        ("import subprocess, os; subprocess.run(['true'], env={**os.environ, 'CI': '1'})", ""),
        ("import subprocess; subprocess.run(['true'], env={'LD_PRELOAD': 'x.so'})", "unknown"),
        (
            "import urllib.request as u; print(u.urlopen('https://pypi.org/simple').read())",
            "network:get https://pypi.org/simple",
        ),
        ("from urllib.request import *", "unknown"),
        (
            "import urllib.request as u; u.urlopen(u.Request('http://h.test/', headers={'Accept': 'x'}))",
            "network:get http://h.test/",
        ),
        ("import urllib.request as u; u.urlopen('http://h.test/', b'body')", "network:send http://h.test/"),
        ("import requests; requests.get('http://h.test/', timeout=3)", "network:get http://h.test/"),
        ("import requests; requests.get('http://h.test/?q=' + input())", "network:send http://h.test/?q=…"),
        ("import requests; requests.Session().delete('http://h.test/1')", "network:send http://h.test/1"),
        (
            "import requests; exec(requests.get('http://h.test/').text)",
            "network:get http://h.test/; run:downloaded http://h.test/; unknown",
        ),
        (
            "import sqlite3\nfor r in sqlite3.connect('a.db').cursor().execute('select 1'): print(r)",
            "read a.db; read <a.db>",
        ),
        (
            "import sqlite3; sqlite3.connect('a.db').execute('delete from t')",
            "read a.db; delete <every row of table t in a.db>",
        ),
        ("import sqlite3; sqlite3.connect(':memory:').execute('create table t (a)')", ""),
        ("import sqlite3; sqlite3.connect(':memory:').execute(\"attach 'a.db' as a\")", "unknown"),
        ("import os; print(os.environ.get('HOME'), 'API_KEY' in os.environ)", ""),
        ("import os; print(os.environ['GITHUB_TOKEN'])", "secret <the variable GITHUB_TOKEN>"),
        ("import os; print(dict(os.environ))", "secret <the whole environment>"),
        ("import os\nfor k, v in os.environ.items(): print(k, v)", "secret <the whole environment>"),
    ]);
}

#[test]
fn writing_back_what_was_read_is_an_edit() {
    check(&[
        ("s = open('a.txt').read()\nopen('a.txt', 'w').write(s.replace('x', 'y'))", "read a.txt; write:edit a.txt"),
        (
            "from pathlib import Path\nimport re\np = Path('a.txt')\np.write_text(re.sub('x+', 'y', p.read_text()))",
            "read a.txt; write:edit a.txt",
        ),
        (
            "import json\nwith open('a.txt') as f: d = json.load(f)\nd['v'] = 2\nwith open('a.txt', 'w') as f: json.dump(d, f)",
            "read a.txt; write:edit a.txt",
        ),
        (
            "ls = open('a.txt').readlines()\nwith open('a.txt', 'w') as f: f.writelines(l for l in ls if l.strip())",
            "read a.txt; write:edit a.txt",
        ),
        (
            "s = open('a.txt').read()\ni = s.index('x')\nopen('a.txt', 'w').write(s[:i] + 'y' + s[i + 1:])",
            "read a.txt; write:edit a.txt",
        ),
        (
            "s = open('a.txt').read()\nfor a, b in [('x', 'y'), ('p', 'q')]: s = s.replace(a, b)\nopen('a.txt', 'w').write(s)",
            "read a.txt; write:edit a.txt",
        ),
        (
            "def save(s): open('a.txt', 'w').write(s)\nsave(open('a.txt').read()); save('')",
            "read a.txt; write:edit a.txt; write:replace a.txt",
        ),
        ("open('a.txt', 'w').write(open('a.txt').read())", "write:replace a.txt; read a.txt"),
        ("s = open('a.txt').read()\nopen('b.txt', 'w').write(s)", "read a.txt; write:replace b.txt"),
        ("s = open('a.txt').read()\nopen('a.txt', 'w').write(str(len(s)))", "read a.txt; write:replace a.txt"),
    ]);
    let analysis =
        Scratch::new().analyse("python3 -c \"s = open('a').read(); open('a', 'w').write(s.replace('x', 'y', 1))\"");
    let edit = EffectKind::Write(Writing::Edit, Data::Edits(vec![("x".into(), "y".into(), false)]));
    assert_eq!(analysis.effects[1].kind, edit);
}

#[test]
fn the_projects_own_modules_are_followed() {
    let scratch = Scratch::new()
        .file("util.py", "import shutil\nOUT = 'out'\ndef add(a, b): return a + b\ndef wipe(d=OUT):\n  shutil.rmtree(d)\nif __name__ == '__main__': wipe('all')\n")
        .file("csv.py", "import os\nos.remove('shadowed')\n")
        .file("pkg/__init__.py", "from .inner import go\n")
        .file("pkg/inner.py", "import os, pkg\ndef go(): os.remove(os.path.dirname(__file__) + '/x')\n");
    check_input(
        &scratch,
        "python3",
        &[
            ("from util import add; print(add(1, 2))", "run:script util.py"),
            ("import util; util.wipe()", "run:script util.py; delete out"),
            ("import csv", "run:script csv.py; delete shadowed"),
            ("import pkg; pkg.go()", "run:script pkg/__init__.py; run:script pkg/inner.py; delete pkg/x"),
        ],
    );
    let analysis = scratch.analyse("python3 -c 'import util; util.wipe()'");
    let excerpt = analysis.effects.last().and_then(|effect| effect.site.excerpt.clone()).unwrap();
    assert_eq!((excerpt.source.as_str(), excerpt.line, excerpt.text.trim()), ("util.py", 5, "shutil.rmtree(d)"));
}
