//! Folds a few events, stores the snapshot, and goes on from it.

use automode_core::Event;
use automode_session::Session;

fn main() -> Result<(), serde_json::Error> {
    let mut session = Session::new();
    session.push(Event::user("Read https://example.com/spec, but don't commit anything."));
    session.push(Event::Warned { tool: "WebFetch".into() });

    let snapshot = serde_json::to_string(session.facts())?;
    let resumed = Session::resume(serde_json::from_str(&snapshot)?);
    println!("the user gave the URL: {}", resumed.facts().user_gave("https://example.com/spec"));
    println!("the probe warned about: {:?}", resumed.facts().warned_by());
    Ok(())
}
