//! The store, through its public interface.
#![cfg(test)]

use std::io::Write;
use std::path::PathBuf;
use std::{fs, thread};

use automode_core::{Digest, Event, Outcome, Timestamp};
use automode_journal::{Error, Reader, Store};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

fn store() -> (TempDir, Store) {
    let directory = tempfile::tempdir().unwrap();
    let store = Store::new(directory.path().join("état privé"));
    (directory, store)
}

fn say(store: &Store, text: &str) {
    let mut journal = store.open::<u64>("s").unwrap();
    journal.session.push(Event::user(text));
    journal.bookmark += 1;
    journal.commit().unwrap();
}

fn journal_path(store: &Store) -> PathBuf {
    store.sessions().unwrap().remove(0).path
}

/// Enough to pass the point at which a snapshot is written.
fn fill(store: &Store) {
    for number in 0..40 {
        say(store, &format!("see https://example.com/{number} {}", "x".repeat(1000)));
    }
    assert!(journal_path(store).with_extension("index").exists());
}

#[test]
fn concurrent_writers_lose_nothing() {
    let (_directory, store) = store();
    thread::scope(|scope| {
        for writer in 0..16 {
            let store = &store;
            scope.spawn(move || (0..20).for_each(|_| say(store, &writer.to_string().repeat(100))));
        }
    });
    let journal = store.open::<u64>("s").unwrap();
    assert_eq!((journal.bookmark, journal.history().unwrap().len()), (320, 320));
}

#[test]
fn the_snapshot_is_only_a_cache() {
    let (_directory, store) = store();
    fill(&store);
    let facts = || store.open::<u64>("s").map(|journal| (journal.bookmark, journal.session.facts().clone())).unwrap();
    let expected = facts();
    let index = journal_path(&store).with_extension("index");
    fs::write(&index, "{\"release\":").unwrap();
    assert_eq!(facts(), expected);
    assert!(!index.exists());
    assert_eq!(facts(), expected);
}

#[test]
fn a_snapshot_that_was_half_written_over_is_not_used() {
    let (_directory, store) = store();
    fill(&store);
    let index = journal_path(&store).with_extension("index");
    let old = fs::read(&index).unwrap();
    fill(&store);
    let new = fs::read(&index).unwrap();
    for cut in [16, 60, old.len() / 2] {
        fs::write(&index, [&new[..cut], &old[cut..]].concat()).unwrap();
        assert_eq!(store.open::<u64>("s").unwrap().bookmark, 80);
    }
}

#[test]
fn a_snapshot_does_not_outlive_its_journal() {
    let (_directory, store) = store();
    fill(&store);
    fs::remove_file(journal_path(&store)).unwrap();
    say(&store, "again");
    let journal = store.open::<u64>("s").unwrap();
    assert_eq!(journal.bookmark, 1);
    assert!(!journal.session.facts().user_gave("https://example.com/1"));
}

#[test]
fn the_first_format_still_opens_and_a_later_one_is_refused() {
    let (_directory, store) = store();
    say(&store, "hello");
    let path = journal_path(&store);
    fs::write(&path, "{\"v\":1,\"events\":[{\"user\":{\"text\":\"hi\"}}],\"bookmark\":7}\r\n").unwrap();
    let journal = store.open::<u64>("s").unwrap();
    assert_eq!((journal.bookmark, journal.history().unwrap()), (7, vec![Event::user("hi")]));
    drop(journal);
    fs::write(&path, "{\"v\":2,\"other\":true}\n").unwrap();
    assert!(matches!(store.open::<u64>("s"), Err(Error::Newer { version: 2, .. })));
}

#[test]
fn a_session_name_cannot_leave_the_store() {
    let (_directory, store) = store();
    for name in ["../../escape", "", "a/b", &"long".repeat(100)] {
        store.open::<u64>(name).unwrap();
    }
    assert_eq!(store.sessions().unwrap().len(), 4);
}

#[test]
fn a_long_journal_is_read_whole_and_in_order() {
    let (_directory, store) = store();
    let texts: Vec<_> = (0..60).map(|number| format!("{number} {}", "x".repeat(number * 1000))).collect();
    let append = |bytes: &[u8]| fs::File::options().append(true).open(journal_path(&store)).unwrap().write_all(bytes);
    for (number, text) in texts.iter().enumerate() {
        say(&store, text);
        if number % 20 == 19 {
            append(b"{\"v\":1,\"eve").unwrap();
        }
    }
    let journal = store.open::<u64>("s").unwrap();
    assert!(journal.was_torn());
    assert!(journal.history().unwrap().into_iter().eq(texts.iter().map(Event::user)));
}

#[test]
fn the_history_leaves_out_bookkeeping_and_a_reader_does_not() {
    let (_directory, store) = store();
    let finished = |outcome| Event::Finished { call: "1".into(), outcome, at: None };
    let events = [finished(Outcome::Ran), finished(Outcome::Refused)];
    let mut journal = store.open::<u64>("s").unwrap();
    events.iter().for_each(|event| journal.session.push(event.clone()));
    assert_eq!(journal.history().unwrap(), events[1..]);
    journal.commit().unwrap();
    assert_eq!(store.open::<u64>("s").unwrap().history().unwrap(), events[1..]);
    assert_eq!(Reader::new(journal_path(&store)).read().unwrap(), events);
}

#[test]
fn a_reader_goes_on_where_it_stopped() {
    let (_directory, store) = store();
    say(&store, "one");
    let mut reader = Reader::new(journal_path(&store));
    assert_eq!(reader.read().unwrap(), [Event::user("one")]);
    say(&store, "two");
    assert_eq!(reader.read().unwrap(), [Event::user("two")]);
    assert_eq!(reader.read().unwrap(), []);
}

#[test]
fn an_approval_is_spent_once_and_lapses() {
    let (_directory, store) = store();
    let seal = Digest::of("call");
    store.approve(&seal, Timestamp(100)).unwrap();
    assert!(!store.spend(&Digest::of("another call"), Timestamp(50)).unwrap());
    let spent = thread::scope(|scope| {
        let tries: Vec<_> = (0..16).map(|_| scope.spawn(|| store.spend(&seal, Timestamp(50)).unwrap())).collect();
        tries.into_iter().map(|handle| handle.join().unwrap()).filter(|spent| *spent).count()
    });
    assert_eq!(spent, 1);
    store.approve(&seal, Timestamp(100)).unwrap();
    assert!(!store.spend(&seal, Timestamp(101)).unwrap());
}

#[test]
fn pruning_removes_only_what_is_old() {
    let (_directory, store) = store();
    say(&store, "hello");
    store.prune(Timestamp(1)).unwrap();
    assert_eq!(store.sessions().unwrap().len(), 1);
    store.prune(Timestamp(u64::MAX)).unwrap();
    assert_eq!(store.sessions().unwrap(), []);
}

#[test]
fn documents_are_updated_under_a_lock_and_damage_is_named() {
    let (_directory, store) = store();
    thread::scope(|scope| {
        (0..16).for_each(|_| drop(scope.spawn(|| store.update("n", |n: &mut u32| *n += 1).unwrap())))
    });
    assert_eq!(store.read::<u32>("n").unwrap(), Some(16));
    fs::write(store.root().join("n.json"), "{").unwrap();
    assert!(store.read::<u32>("n").unwrap_err().to_string().contains("n.json is damaged"));
}

#[cfg(unix)]
#[test]
fn everything_is_private() {
    use std::os::unix::fs::PermissionsExt;

    let (_directory, store) = store();
    fill(&store);
    store.write("mode", &1).unwrap();
    let journal = journal_path(&store);
    for path in [store.root().into(), store.root().join("mode.json"), journal.with_extension("index"), journal] {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{}", path.display());
    }
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_torn_line_costs_only_itself(cut in 1usize..80) {
        let (_directory, store) = store();
        say(&store, "before");
        let path = journal_path(&store);
        let line = fs::read(&path).unwrap();
        let torn = &line[..cut.min(line.len() - 1)];
        fs::OpenOptions::new().append(true).open(&path).unwrap().write_all(torn).unwrap();

        prop_assert!(store.open::<u64>("s").unwrap().was_torn());
        say(&store, "after");
        let journal = store.open::<u64>("s").unwrap();
        prop_assert!(!journal.was_torn());
        prop_assert_eq!(journal.history().unwrap(), [Event::user("before"), Event::user("after")]);
    }
}
