//! A command, as Bash and as PowerShell, through the whole gate.
#![no_main]

use automode_core::Action;
use automode_fuzz::{check_span, decide};
use automode_policy::Session;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|command: &str| {
    for tool in ["Bash", "PowerShell"] {
        let decision = decide(&mut Session::new(), &Action::new(tool, json!({ "command": command })));
        decision.effects.iter().for_each(|effect| check_span(effect.site.span, command));
    }
});
