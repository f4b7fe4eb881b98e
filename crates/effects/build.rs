//! Compiles `programs/*.toml` into one string and a sorted index, so that start-up parses and relocates nothing.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

#[expect(dead_code, reason = "only the engine reads what a notation means; the build checks its form")]
#[path = "src/programs/notation.rs"]
mod notation;
#[path = "src/programs/schema.rs"]
mod schema;

use schema::{Functions, Packed};

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=programs");
    match compile() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn compile() -> Result<(), Box<dyn Error>> {
    let paths = fs::read_dir("programs")?.map(|file| Ok(file?.path())).collect::<std::io::Result<BTreeSet<_>>>()?;
    let mut functions = Functions::default();
    let mut families = Vec::new();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "toml")) {
        let entries = toml::from_str(&fs::read_to_string(path)?).map_err(|error| error.to_string());
        let prepared = entries.and_then(|entries| schema::prepare(entries, &mut functions));
        families.push(prepared.map_err(|fault| format!("{}: {fault}", path.display()))?);
    }
    let (text, index) = lay_out(&schema::pack(families.iter().flatten()))?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("programs.txt"), text)?;
    fs::write(out.join("index.rs"), index)?;
    fs::write(out.join("functions.rs"), dispatchers(&functions)?)?;
    Ok(())
}

/// The text of all programs, and the source of the two indexes into it.
fn lay_out(programs: &[Packed]) -> Result<(String, String), std::fmt::Error> {
    let mut text = String::new();
    let mut append = |part: &str| {
        text += part;
        [text.len() - part.len(), text.len()]
    };
    let mut names: Vec<_> = programs
        .iter()
        .enumerate()
        .flat_map(|(number, program)| program.names.split('|').map(move |name| (name, number)))
        .collect();
    names.sort_unstable();
    // The names come first and together, so that a search touches few pages.
    let names: Vec<_> = names.into_iter().map(|(name, number)| (name.ends_with('*'), append(name), number)).collect();
    let parts: Vec<_> = programs.iter().map(|program| [append(&program.routes), append(&program.bodies)]).collect();
    let mut index = String::new();
    for (table, wants_prefixes) in [("NAMES", false), ("PREFIXES", true)] {
        let rows = names.iter().filter(|(is_prefix, ..)| *is_prefix == wants_prefixes);
        let rows: Vec<_> = rows.map(|&(_, name, number)| [name, parts[number][0], parts[number][1]]).collect();
        writeln!(index, "static {table}: [Row; {}] = {rows:?};", rows.len())?;
    }
    Ok((text, index))
}

/// The source of three functions that call the functions that entries name.
fn dispatchers(functions: &Functions) -> Result<String, std::fmt::Error> {
    let mut source = String::new();
    for (dispatcher, input, output, names) in [
        ("call_handler", "&Args<'_>", "Stream", &functions.handlers),
        ("call_delegate", "Command<'_>", "Stream", &functions.delegates),
        ("call_role", "&Word", "()", &functions.roles),
    ] {
        writeln!(source, "fn {dispatcher}(name: &str, cx: &mut Context<'_>, input: {input}) -> Option<{output}> {{")?;
        writeln!(source, "    let function: fn(&mut Context<'_>, {input}) -> {output} = match name {{")?;
        for name in names {
            writeln!(source, "        {name:?} => crate::{name},")?;
        }
        writeln!(source, "        _ => None?,\n    }};\n    Some(function).map(|function| function(cx, input))\n}}")?;
    }
    Ok(source)
}
