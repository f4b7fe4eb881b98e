//! Fixtures, benchmarks and packaging.

mod bench;
mod fixtures;
mod probe;
mod sessions;

use clap::Parser;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Time the release program and the library.
    Bench(bench::Args),
    /// Profile typical hook calls, and write the order in which the release program is linked.
    LinkOrder,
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
        Chore::Bench(args) => bench::run(&args),
        Chore::LinkOrder => bench::order::run(),
        Chore::Fixtures { check } => fixtures::run(check),
        Chore::Probe(args) => probe::run(&args),
        Chore::Sessions(args) => sessions::run(&args),
    }
}
