//! A file's name, a line break and its text. The file is reviewed as the agent's, and analysed as something that runs.
#![no_main]

use std::fs;

use automode_core::Action;
use automode_effects::Analyser;
use automode_fuzz::{GATE, PROJECT, check_excerpts, decide, write};
use automode_policy::Session;
use libfuzzer_sys::Corpus;

/// How a name ends, and a command that reads such a file. `FILE` is the name, and `TASK` a word of the text.
const RUNNERS: &[(&str, &str)] = &[
    (".py", "python3 FILE data"),
    (".js", "node FILE data"),
    (".mjs", "node FILE"),
    (".ts", "tsx FILE"),
    (".sql", "psql -f FILE; mysql app < FILE; sqlite3 app.db < FILE"),
    (".sh", "bash FILE data"),
    (".ps1", "pwsh -File FILE"),
    (".awk", "awk -f FILE README.md"),
    (".sed", "sed -f FILE README.md"),
    (".patch", "patch -p1 < FILE; git apply FILE"),
    ("Makefile", "make; make TASK"),
    ("justfile", "just; just TASK data"),
    ("Taskfile.yml", "task; task TASK"),
    ("mise.toml", "mise run TASK"),
    ("package.json", "npm install; npm test; npm run TASK; pnpm -r TASK"),
    ("deno.json", "deno task TASK"),
    ("composer.json", "composer install; composer TASK"),
    ("pyproject.toml", "pytest; poe TASK; pdm run TASK; hatch run TASK"),
    ("Cargo.toml", "cargo run; cargo test"),
    (".pre-commit-config.yaml", "pre-commit run --all-files"),
    ("compose.yaml", "docker compose up; docker compose down -v"),
    (".env.local", "dotenv -e FILE -- prisma migrate reset; source FILE"),
];

libfuzzer_sys::fuzz_target!(|input: &str| -> Corpus {
    let Some((name, text)) = input.split_once('\n').filter(|(name, _)| is_new_file_name(name)) else {
        return Corpus::Reject;
    };
    let path = PROJECT.join(name);
    write(&path, text);
    for start in [0, text.floor_char_boundary(text.len() / 2)] {
        let added = start..text.len();
        check_excerpts(&Analyser::default().inspect(&path, text, &[added], GATE.workspace()));
    }
    if let Some((_, runner)) = RUNNERS.iter().find(|(ending, _)| name.ends_with(ending)) {
        let command = runner.replace("FILE", name);
        let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        for task in words.take(if runner.contains("TASK") { 4 } else { 1 }) {
            decide(&mut Session::new(), &Action::bash(command.replace("TASK", task)));
        }
    }
    fs::remove_file(path).unwrap();
    Corpus::Keep
});

/// Whether the name is one plain component, so that the file stays in the project.
fn is_new_file_name(name: &str) -> bool {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    is_plain && name.len() < 40 && !PROJECT.join(name).exists()
}
