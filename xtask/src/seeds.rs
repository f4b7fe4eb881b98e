//! Fills `fuzz/corpus` with inputs taken from the project's own tests, tables and docs.

use std::fs;
use std::path::Path;

use anyhow::Result;
use automode_core::Digest;
use regex::Regex;
use serde_json::Value;

/// A longer seed slows the fuzzer more than it teaches it.
const MAX_SEED: usize = 8 * 1024;

/// Tests of one language, whose texts are seeds under this file name.
const LANGUAGES: &[(&str, &str)] = &[
    ("effects/tests/code/javascript.rs", "main.ts"),
    ("effects/tests/code/python.rs", "main.py"),
    ("effects/tests/code/sql.rs", "query.sql"),
    ("effects/tests/tasks/make.rs", "Makefile"),
];

pub(crate) fn run() -> Result<()> {
    let examples = Regex::new(r"(?m)^(.+?) => ")?;
    let examples = texts("effects/programs")?
        .iter()
        .flat_map(|table| examples.captures_iter(table).map(|found| found[1].to_owned()))
        .collect();
    write("commands", [examples, literals("effects/tests")?, literals("policy/tests")?].concat())?;
    write("code", code_files()?)?;

    let (mut payloads, mut transcripts) = (Vec::new(), Vec::new());
    for text in texts("hosts/tests/captured")? {
        match serde_json::from_str(&text) {
            Ok(Value::Object(named)) => payloads.extend(named.values().map(Value::to_string)),
            _ => {
                let lines: Vec<_> = text.split_inclusive('\n').collect();
                transcripts.extend([1, 4].into_iter().flat_map(|count| lines.windows(count)).map(<[_]>::concat));
            }
        }
    }
    write("payloads", payloads)?;
    write("transcripts", transcripts)?;

    write("replies", literals("classifier/tests")?)?;
    let docs = texts("../docs")?.concat();
    let configs = docs.split("```").filter_map(|block| block.strip_prefix("toml\n")).map(String::from).collect();
    let tests = ["core/tests", "session/tests", "hosts/tests/it/rules.rs", "cli/tests/it/config.rs"];
    write("rules", [configs, tests.map(literals).into_iter().collect::<Result<Vec<_>>>()?.concat()].concat())?;
    let rows = texts("injection-probe/data")?.concat().lines().map(String::from).collect();
    write("probe", [rows, literals("injection-probe/tests")?].concat())
}

/// Seeds of the form that the target `code` takes. Tests give a file as its name and then its text.
fn code_files() -> Result<Vec<String>> {
    let name = Regex::new(r"^(?:.*/)?([\w.-]*\.\w+|Makefile|justfile)$")?;
    let mut seeds: Vec<_> = literals("effects/tests")?
        .array_windows()
        .filter_map(|[first, text]| Some(format!("{}\n{text}", &name.captures(first)?[1])))
        .collect();
    for (tests, name) in LANGUAGES {
        seeds.extend(literals(tests)?.iter().map(|text| format!("{name}\n{text}")));
    }
    Ok(seeds)
}

/// The string literals of the Rust files at or below `path`.
fn literals(path: &str) -> Result<Vec<String>> {
    let literal = Regex::new(r##"(?s)'\\?"'|\br#"(.*?)"#|\br"(.*?)"|"((?:[^"\\]|\\.)*)""##)?;
    let unescape = |text: &str| serde_json::from_str(&format!("\"{}\"", text.replace('\n', "\\n"))).ok();
    let text = texts(path)?.concat();
    let value = |found: regex::Captures<'_>| match found.get(1).or(found.get(2)) {
        Some(raw) => Some(raw.as_str().to_owned()),
        None => unescape(found.get(3)?.as_str()),
    };
    Ok(literal.captures_iter(&text).filter_map(value).collect())
}

/// The text of each file at or below `path`, which is relative to `crates`.
fn texts(path: &str) -> Result<Vec<String>> {
    crate::files(&crate::root().join("crates").join(path))?.iter().map(|path| Ok(fs::read_to_string(path)?)).collect()
}

fn write(target: &str, seeds: Vec<String>) -> Result<()> {
    let directory = crate::root().join(Path::new("fuzz/corpus").join(target));
    fs::create_dir_all(&directory)?;
    for seed in seeds.iter().filter(|seed| seed.len() <= MAX_SEED) {
        fs::write(directory.join(Digest::of(seed).to_string()), seed)?;
    }
    Ok(())
}
