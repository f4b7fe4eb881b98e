//! Judges a few commands in the current directory, with no model. None of them is run.

use automode_core::Action;
use automode_policy::{BuildError, Gate, Oversight, Session, Step};

fn main() -> Result<(), BuildError> {
    let gate = Gate::builder(".").build()?;
    let mut session = Session::new();
    for command in ["git status && ls", "git push --force", "rm -rf ~"] {
        // With no model, the first step always decides, so no runtime is needed.
        if let Step::Decided(decision) = gate.begin(&mut session, &Action::bash(command), Oversight::default()) {
            println!("{command}\n  {}: {}", decision.verdict, decision.reason());
        }
    }
    Ok(())
}
