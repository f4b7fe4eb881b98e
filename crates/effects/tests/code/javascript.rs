use crate::check_input;
use crate::support::Scratch;

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let scratch = Scratch::new()
        .files(&["a.txt", "b.txt", "data/x.csv"])
        .file("package.json", "{}")
        .file("lib/common.js", "const fs = require('fs');\nmodule.exports = { wipe: d => fs.rmSync(d), one: 1 };\nif (require.main === module) fs.rmSync('all');")
        .file("lib/typed.ts", "import { rmSync } from 'node:fs';\nexport const OUT: string = 'out';\nexport default function wipe(d: string): void { rmSync(d) }");
    check_input(&scratch, "node", cases);
}

#[test]
fn plain_computation_has_no_effect() {
    check(&[
        (
            "let s = ''; process.stdin.on('data', d => s += d).on('end', () => console.log(Object.keys(JSON.parse(s)).slice(0, 8)))",
            "",
        ),
        (
            "const d = JSON.parse(require('fs').readFileSync(0, 'utf8')); for (const k in d) console.log(k, d[k]?.name ?? 'none')",
            "",
        ),
        (
            "const m = new Map(); for (let i = 0; i < 9; i++) m.set(i, `${i}`); console.log([...m].map(([a, b]) => a + b).join())",
            "",
        ),
        ("class A { #n = 1; get n() { return this.#n } } console.log(new A().n, /a/.exec('a'), process.version)", ""),
        ("const n: number = 1; interface I { a: string }; console.log(n as I)", ""),
    ]);
}

#[test]
fn effects_are_followed() {
    check(&[
        ("console.log(require('./package.json').version)", "read package.json"),
        ("fs.rmSync('data', { recursive: true })", "delete data"),
        ("const { unlink: gone } = require('node:fs/promises'); await gone('a.txt')", "delete a.txt"),
        ("import fs from 'fs'; import { homedir } from 'os'; fs.promises.rm(`${homedir()}/notes`)", "delete ~/notes"),
        ("fs.unlinkSync(path.join('data', '/x.csv'))", "delete data/x.csv"),
        ("fs.unlinkSync(path.resolve('data', '/x.csv'))", "delete /x.csv"),
        ("['a.txt', 'b.txt'].forEach(f => fs.unlinkSync(f))", "delete a.txt; delete b.txt"),
        (
            "function walk(d) { for (const e of fs.readdirSync(d)) { const p = path.join(d, e); fs.statSync(p).isDirectory() ? walk(p) : fs.readFileSync(p) } } walk('data')",
            "read:names data; read:names data/**; read:tree data/**",
        ),
        ("let p = 'a.txt'; setTimeout(() => fs.unlinkSync(p)); p = 'b.txt'", "delete a.txt; delete b.txt"),
        ("let p = 'a.txt'; { let p = 'b.txt' } fs.unlinkSync(p)", "delete a.txt"),
        ("let p = 'a.txt'; [p] = ['b.txt']; fs.unlinkSync(p)", "delete ?"),
        ("const o = { p: 'a.txt' }; Object.assign(o, { p: 'b.txt' }); fs.unlinkSync(o.p)", "delete ?"),
        ("`${{ toString() { fs.unlinkSync('a.txt') } }}`", "delete a.txt"),
        (
            "fs.writeFileSync('a.txt', fs.readFileSync('a.txt', 'utf8').replace(/x/g, 'y'))",
            "read a.txt; write:edit a.txt",
        ),
        ("fs.writeFileSync('a.txt', 'new')", "write:replace a.txt"),
        ("fs.writeFileSync('a.txt', 'new', { flag: 'a' })", "write:append a.txt"),
        ("require('child_process').execSync('rm x.csv', { cwd: 'data' })", "delete data/x.csv"),
        ("require('child_process').spawnSync('rm', ['a.txt'], { stdio: 'inherit' })", "delete a.txt"),
        ("fetch('http://h.test/').then(r => r.json()).then(console.log)", "network:get http://h.test/"),
        ("fetch('http://h.test/', { method: 'DELETE' })", "network:send http://h.test/"),
        ("console.log(process.env.NODE_ENV)", ""),
        ("const { STRIPE_KEY } = process.env", "secret <the variable STRIPE_KEY>"),
        ("console.log(require('dotenv').config())", "secret <the whole environment>"),
        ("require('dotenv').config(); console.log(1)", ""),
        ("console.log({ all: process.env })", "secret <the whole environment>"),
        ("console.log(require('./lib/common').one)", "run:script lib/common.js"),
        ("require('./lib/common').wipe('data')", "run:script lib/common.js; delete data"),
        ("import wipe, { OUT } from './lib/typed.js'; wipe(OUT)", "run:script lib/typed.ts; delete out"),
    ]);
}

#[test]
fn what_hides_an_effect_is_unknown() {
    check(&[
        ("eval('1')", "unknown"),
        ("new Function('return 1')()", "unknown"),
        ("[].map.constructor('return 1')()", "unknown"),
        ("[].map['const' + 'ructor']('return 1')()", "unknown"),
        ("const k = JSON.parse('1'); Math.abs[k]('return 1')", "unknown"),
        ("require(JSON.parse('1'))", "unknown"),
        ("fs[JSON.parse('1')]('a.txt')", "unknown"),
        ("globalThis['ev' + 'al']('1')", "unknown"),
        ("setTimeout(fs.unlinkSync, 1, 'a.txt')", "unknown"),
        ("fs.unlinkSync.call(null, 'a.txt')", "unknown"),
        ("process.binding('fs')", "unknown"),
        ("require('left-pad')", "unknown"),
        ("require('./missing')", "unknown"),
        ("new WebSocket('ws://h.test')", "unknown"),
        ("with (fs) unlinkSync('a.txt')", "unknown"),
    ]);
}
