//! Fixtures, benchmarks and packaging.

mod fixtures;

use clap::Parser;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Render the classifier's prompts to crates/prompt/fixtures.
    Fixtures {
        /// Write nothing, and fail if a file is stale.
        #[arg(long)]
        check: bool,
    },
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Fixtures { check } => fixtures::run(check),
    }
}
