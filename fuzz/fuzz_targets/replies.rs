//! A model's reply, to each request of each mode.
#![no_main]

use std::sync::LazyLock;

use automode_classifier::{Abilities, Mode, PermissionContext, Request, Settings, Tools, parse_reply};
use automode_core::Action;

static REQUESTS: LazyLock<Vec<Request>> = LazyLock::new(|| {
    let (action, context) = (Action::bash("./run"), PermissionContext::new("/home/dev/app"));
    let requests = |mode| {
        let settings = Settings { mode, ..Settings::default() };
        settings.requests(&Abilities::default(), &[], &action, &Tools::default(), &context).unwrap()
    };
    [Mode::Both, Mode::Fast, Mode::Thinking, Mode::Json].into_iter().flat_map(requests).collect()
});

libfuzzer_sys::fuzz_target!(|reply: &str| {
    let lower = reply.to_ascii_lowercase();
    for request in &*REQUESTS {
        let allows = |reply: &str| parse_reply(request, reply).is_ok_and(|answer| !answer.block);
        let word = if request.schema.is_some() { "false" } else { "no" };
        assert!(!allows(reply) || lower.contains(word), "an allow that the reply does not spell out");
        assert!(!allows(&format!("<block>yes</block>{reply}")), "an allow after a block");
        assert!(!allows(&format!("<thinking>{reply}")) || lower.contains("</think"), "an allow inside the reasoning");
    }
});
