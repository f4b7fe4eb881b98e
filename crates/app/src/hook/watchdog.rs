//! A host lets a call run when its hook times out, so the hook must always answer first.

use std::io::{self, Read, Write};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use automode_hosts::{Host, Output};
use once_cell::sync::OnceCell;

const MAX_PAYLOAD: u64 = 256 << 20;

static PAYLOAD: OnceCell<Vec<u8>> = OnceCell::new();

/// Reads a payload from standard input, prints the reply, and ends the process.
///
/// If `answer` fails, or has not returned within `deadline`, the reply is the host's form of "ask".
pub fn serve(host: Host, deadline: Duration, answer: impl FnOnce(&[u8]) -> Result<Output, String>) -> ! {
    let fail = move |cause: &str| host.failure(PAYLOAD.get().map_or(&[], Vec::as_slice), cause);
    let watchdog = thread::Builder::new().spawn(move || {
        thread::sleep(deadline);
        finish(&fail(&format!("no answer within {deadline:?}")))
    });
    let output = watchdog.map_err(|error| format!("cannot start the watchdog: {error}")).and_then(|_| {
        let mut payload = Vec::with_capacity(8192);
        io::stdin()
            .take(MAX_PAYLOAD + 1)
            .read_to_end(&mut payload)
            .map_err(|error| format!("cannot read the payload: {error}"))?;
        match PAYLOAD.get_or_init(|| payload) {
            payload if payload.len() as u64 > MAX_PAYLOAD => Err("the payload is over the limit of 256 MiB".to_owned()),
            payload => answer(payload),
        }
    });
    finish(&output.unwrap_or_else(|cause| fail(&cause)))
}

/// The first thread to get here answers. The lock is never released.
fn finish(output: &Output) -> ! {
    static ANSWERING: Mutex<()> = Mutex::new(());
    let _only_one = ANSWERING.lock().unwrap_or_else(PoisonError::into_inner);
    let _ = io::stderr().write_all(output.stderr.as_bytes());
    let printed = io::stdout().write_all(output.stdout.as_bytes()).and_then(|()| io::stdout().flush());
    // Every host takes status 2 for a block.
    process::exit(if printed.is_ok() { output.status.into() } else { 2 })
}
