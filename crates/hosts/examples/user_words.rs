//! Prints what the user said in a transcript of any host: `cargo run -p automode-hosts --example user_words FILE`.

use std::path::PathBuf;

use automode_core::{Event, printable};
use automode_hosts::Host;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sample = || concat!(env!("CARGO_MANIFEST_DIR"), "/examples/session.jsonl").into();
    let path = std::env::args_os().nth(1).map_or_else(sample, PathBuf::from);
    let host = Host::of_transcript(&path)?;
    for event in host.read_file(&path)?.events {
        if let Event::User(message) = event {
            println!("{host}: {}", printable(&message.text));
        }
    }
    Ok(())
}
