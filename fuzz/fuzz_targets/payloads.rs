//! A hook's payload, as each host's, with the gate's verdict on its call and the replies to it.
#![no_main]

use automode_core::Verdict;
use automode_fuzz::{PROJECT, decide};
use automode_hosts::{HookEvent, Host, Output, Reply};
use automode_policy::Session;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|payload: &[u8]| {
    for host in Host::ALL {
        let failure = refusal(&host.failure(payload, "a fault"));
        let Ok(hook) = host.parse(payload, &|_| None) else { continue };
        let Some(action) = hook.action() else { continue };
        let reason = decide(&mut Session::new(), &action.clone().in_dir(&*PROJECT)).message();
        for verdict in [Verdict::Ask, Verdict::Deny] {
            let reply = refusal(&host.reply(&hook, &Reply::Verdict { verdict, reason: reason.clone(), halt: false }));
            if matches!(hook.event, HookEvent::BeforeTool(_)) {
                assert!(reply.is_some() && failure.is_some(), "{host} would run the call");
            }
        }
    }
});

/// The verdict in a reply, which must be JSON or empty, and must not be an allow.
fn refusal(output: &Output) -> Option<Verdict> {
    if output.stdout.is_empty() {
        return None;
    }
    let reply: Value = serde_json::from_str(&output.stdout).unwrap();
    let places = ["/decision", "/hookSpecificOutput/permissionDecision", "/hookSpecificOutput/decision/behavior"];
    let verdict = serde_json::from_value(places.iter().find_map(|place| reply.pointer(place))?.clone()).unwrap();
    assert_ne!(verdict, Verdict::Allow);
    (verdict != Verdict::Defer).then_some(verdict)
}
