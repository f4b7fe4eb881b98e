//! Records two messages in separate visits, then reads them back.

use automode_core::Event;
use automode_journal::Store;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let directory = tempfile::tempdir()?;
    let store = Store::new(directory.path());
    for message in ["Add a cache.", "Now test it."] {
        let mut journal = store.open::<u64>("demo")?;
        journal.session.push(Event::user(message));
        journal.bookmark += 1;
        journal.commit()?;
    }
    let journal = store.open::<u64>("demo")?;
    println!("bookmark {}: {:?}", journal.bookmark, journal.history()?);
    Ok(())
}
