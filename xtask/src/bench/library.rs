//! The gate in process, shared by threads.

use std::path::Path;
use std::thread;
use std::time::Instant;

use anyhow::{Result, ensure};
use automode_core::{Action, Verdict};
use automode_policy::{Gate, Oversight, Session, Step};

use super::EVERYDAY;
use super::stage::Stage;

const SESSIONS: usize = 40;
const CALLS_IN_SESSION: usize = 1000;

pub(super) fn run(binary: &Path) -> Result<()> {
    let stage = Stage::new(binary)?;
    let gate = Gate::builder_in(stage.scratch.workspace()).build()?;
    let actions: Vec<_> = EVERYDAY.iter().copied().map(Action::bash).collect();
    let allowed_in_session = |_| {
        let mut session = Session::new();
        let steps = actions
            .iter()
            .cycle()
            .take(CALLS_IN_SESSION)
            .map(|action| gate.begin(&mut session, action, Oversight::default()));
        steps.filter(|step| matches!(step, Step::Decided(decision) if decision.verdict == Verdict::Allow)).count()
    };
    let cores = thread::available_parallelism()?.get();
    let began = Instant::now();
    let allowed: usize = thread::scope(|scope| {
        let threads: Vec<_> =
            (0..cores).map(|_| scope.spawn(|| (0..SESSIONS).map(allowed_in_session).sum::<usize>())).collect();
        threads.into_iter().filter_map(|thread| thread.join().ok()).sum()
    });
    let rate = (allowed / cores) as f64 / began.elapsed().as_secs_f64();
    ensure!(allowed == cores * SESSIONS * CALLS_IN_SESSION, "an everyday command was not allowed");
    println!("gate in process, on {cores} threads: {rate:.0} tier 2 verdicts a second per core");
    Ok(())
}
