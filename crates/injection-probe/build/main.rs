//! Compiles the files under `rules/` into static tables.

mod emit;
#[path = "../src/text/fold.rs"]
mod fold;
#[expect(dead_code, reason = "rules name only some of the bits")]
#[path = "../src/text/gap.rs"]
mod gap;
mod grammar;
mod spelling;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut paths = fs::read_dir("rules")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    paths.sort();

    let mut grammar = grammar::Grammar::default();
    for path in paths {
        for (index, line) in fs::read_to_string(&path)?.lines().enumerate() {
            grammar.read(line).map_err(|fault| format!("{}:{}: {fault}", path.display(), index + 1))?;
        }
    }
    let out = PathBuf::from(env::var("OUT_DIR")?).join("tables.rs");
    Ok(fs::write(out, emit::tables(&grammar)?)?)
}
