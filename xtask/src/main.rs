//! Fixtures, benchmarks and packaging.

mod fixtures;
mod probe;
mod sessions;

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
    /// Measure the injection probe.
    Probe(probe::Args),
    /// Measure the gate and the classifier's requests on recorded sessions.
    Sessions(sessions::Args),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Fixtures { check } => fixtures::run(check),
        Chore::Probe(args) => probe::run(&args),
        Chore::Sessions(args) => sessions::run(&args),
    }
}
