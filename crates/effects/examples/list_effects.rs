//! Prints what a command would do in the current directory: `cargo run -p automode-effects --example list_effects CMD`.

use std::env;

use automode_core::{Action, printable};
use automode_effects::{Analyser, Workspace};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let command = env::args().nth(1).unwrap_or_else(|| "cd src && grep -rl TODO . > ../todo.txt; rm old.rs".into());
    let workspace = Workspace::new(env::current_dir()?, env::home_dir().ok_or("there is no home directory")?);
    for effect in Analyser::default().analyse(&Action::bash(command), &workspace).effects {
        println!("{} {}", effect.kind.name(), printable(&effect.target.to_string()));
    }
    Ok(())
}
