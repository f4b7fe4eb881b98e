//! `codex exec`.

use automode_core::Usage;
use serde::Deserialize;
use serde_json::json;

use super::{Invocation, SYSTEM_FILE};
use crate::providers::ProviderSettings;
use crate::{Reply, Stop};

pub(super) const DEFAULT_MODEL: &str = "gpt-6-luna";

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "exec",
    "--json",
    "--sandbox", "read-only",
    "--ephemeral",
    "--ignore-user-config",
    "--ignore-rules",
    "--skip-git-repo-check",
];

/// Unlike `--disable`, a key that the installed version does not know is not an error.
const CONFIG: &[&str] = &[
    "agents.enabled=false",
    "analytics.enabled=false",
    "approval_policy=\"never\"",
    "check_for_update_on_startup=false",
    "features.apps=false",
    "features.goals=false",
    "features.hooks=false",
    "features.image_generation=false",
    "features.multi_agent=false",
    "features.plugins=false",
    "features.shell_snapshot=false",
    "features.shell_tool=false",
    "features.sleep_tool=false",
    "features.unbounded_connection_retries=false",
    "features.view_image=false",
    "include_environment_context=false",
    "include_permissions_instructions=false",
    "project_doc_max_bytes=0",
    "skills.bundled.enabled=false",
    "skills.include_instructions=false",
    "tools.experimental_request_user_input.enabled=false",
    "web_search=\"disabled\"",
];

const CATALOG_FILE: &str = "models.json";
const KEY_VARIABLE: &str = "CODEX_API_KEY";

pub(super) fn invocation<'a>(
    model: &str,
    settings: &'a ProviderSettings,
    system: &str,
    message: &str,
) -> Invocation<'a> {
    let key = settings.exposed_key();
    let mut config: Vec<_> = CONFIG.iter().map(|&entry| entry.to_owned()).collect();
    config.push(format!("model_instructions_file=\"{SYSTEM_FILE}\""));
    config.push(format!("model_catalog_json=\"{CATALOG_FILE}\""));
    config.extend(
        settings.effective_abilities().effort.map(|effort| format!("model_reasoning_effort={}", json!(effort))),
    );
    if let Some(url) = settings.effective_base_url() {
        let key = key.map(|_| format!(",env_key=\"{KEY_VARIABLE}\"")).unwrap_or_default();
        config.push(format!("model_providers.automode={{name=\"automode\",base_url={}{key}}}", json!(url)));
        config.push("model_provider=\"automode\"".into());
    }
    let flags = FLAGS.iter().copied().chain(["--model", model]).map(str::to_owned);
    Invocation {
        arguments: flags.chain(config.into_iter().flat_map(|entry| ["-c".into(), entry])).collect(),
        files: [(SYSTEM_FILE, format!("{system}\n`\\u0024` is `$`.\n")), (CATALOG_FILE, catalog(model))].into(),
        // Codex adds the text of any skill that the prompt mentions as `$name`, and no setting stops that.
        stdin: message.replace('$', "\\u0024"),
        variables: key.map(|key| (KEY_VARIABLE, key)).into_iter().collect(),
    }
}

/// Codex's own catalogue gives each model tools that no setting removes, such as `apply_patch`. This one gives none.
fn catalog(model: &str) -> String {
    let entry = json!({
        "slug": model,
        "display_name": model,
        "base_instructions": "",
        "experimental_supported_tools": [],
        "priority": 0,
        "shell_type": "disabled",
        "support_verbosity": false,
        "supported_in_api": true,
        "supported_reasoning_levels": [],
        "truncation_policy": { "mode": "tokens", "limit": 10_000 },
        "visibility": "list",
    });
    json!({ "models": [entry] }).to_string()
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Line {
    #[serde(rename = "item.completed")]
    Item { item: Item },
    #[serde(rename = "turn.completed")]
    Completed { usage: Tokens },
    #[serde(rename = "turn.failed")]
    Failed { error: Failure },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Item {
    AgentMessage { text: String },
}

#[derive(Deserialize)]
struct Failure {
    message: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    input_tokens: u64,
    cached_input_tokens: u64,
    output_tokens: u64,
}

/// The reply or the client's own error. `None` if the output holds neither.
pub(super) fn read(stdout: &str) -> Option<Result<Reply, String>> {
    let mut text = String::new();
    for line in stdout.lines().filter_map(|line| serde_json::from_str(line).ok()) {
        match line {
            Line::Item { item: Item::AgentMessage { text: message } } => text += &message,
            Line::Failed { error } => return Some(Err(error.message)),
            Line::Completed { usage: Tokens { input_tokens, cached_input_tokens: cache_read, output_tokens } } => {
                let input = input_tokens.saturating_sub(cache_read);
                let usage = Usage { input, cache_read, cache_write: 0, output: output_tokens };
                return Some(Ok(Reply { text, stop: Stop::Complete, usage }));
            }
        }
    }
    None
}
