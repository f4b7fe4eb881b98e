//! Scans standard input, and prints what is found as JSON.
//!
//! ```text
//! curl -s https://example.com | cargo run -p automode-injection-probe --example scan_input
//! ```

use std::error::Error;
use std::io;

use automode_injection_probe::{Source, scan_reader};

fn main() -> Result<(), Box<dyn Error>> {
    let report = scan_reader(io::stdin().lock(), Source::Unknown)?;
    println!("{}", serde_json::to_string_pretty(&report)?);
    Ok(())
}
