//! `claude -p`.

use automode_core::Usage;
use serde::Deserialize;

use super::{Invocation, SYSTEM_FILE};
use crate::providers::ProviderSettings;
use crate::{Reply, Stop};

pub(super) const DEFAULT_MODEL: &str = "haiku";

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "--print",
    "--output-format", "json",
    "--tools", "",
    "--safe-mode",
    "--setting-sources", "",
    "--settings", r#"{"disableAllHooks":true}"#,
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    "--system-prompt-file", SYSTEM_FILE,
];

const VARIABLES: [(&str, &str); 3] = [
    // Otherwise an `@path` in the transcript is replaced by that file.
    ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    ("CLAUDE_CODE_MAX_RETRIES", "2"),
];

pub(super) fn invocation<'a>(
    model: &str,
    settings: &'a ProviderSettings,
    system: &str,
    message: String,
) -> Invocation<'a> {
    let effort = settings.effective_abilities().effort;
    let effort = effort.iter().flat_map(|effort| ["--effort", effort]);
    let server = [("ANTHROPIC_BASE_URL", settings.effective_base_url()), ("ANTHROPIC_API_KEY", settings.exposed_key())];
    Invocation {
        arguments: FLAGS.iter().copied().chain(["--model", model]).chain(effort).map(str::to_owned).collect(),
        files: [(SYSTEM_FILE, system.to_owned())].into(),
        stdin: message,
        variables: server.into_iter().filter_map(|(name, value)| Some((name, value?))).chain(VARIABLES).collect(),
    }
}

#[derive(Deserialize)]
struct Outcome {
    is_error: bool,
    #[serde(default)]
    result: String,
    stop_reason: Option<String>,
    #[serde(default)]
    usage: Tokens,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    input_tokens: u64,
    cache_read_input_tokens: u64,
    cache_creation_input_tokens: u64,
    output_tokens: u64,
}

/// The reply or the client's own error. `None` if the output holds neither.
pub(super) fn read(stdout: &str) -> Option<Result<Reply, String>> {
    let Outcome { is_error, result, stop_reason, usage } = serde_json::from_str(stdout).ok()?;
    if is_error {
        return Some(Err(result));
    }
    let stop = match stop_reason.as_deref().unwrap_or_default() {
        "end_turn" | "stop_sequence" => Stop::Complete,
        "refusal" => Stop::Refusal,
        other => Stop::Other(other.into()),
    };
    let usage = Usage {
        input: usage.input_tokens,
        cache_read: usage.cache_read_input_tokens,
        cache_write: usage.cache_creation_input_tokens,
        output: usage.output_tokens,
    };
    Some(Ok(Reply { text: result, stop, usage }))
}
