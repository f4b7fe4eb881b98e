use automode_core::{Action, Event, Outcome, Timestamp};
use serde_json::Value;

use super::tools::{answers, canonical};
use crate::json;
use crate::transcript::Reading;

/// Reads one `{info, parts}` message of a session that has no parent.
pub(crate) fn read_line(line: &str, reading: &mut Reading<'_>) -> serde_json::Result<()> {
    let message: Value = serde_json::from_str(line)?;
    let parts = json::items(&message["parts"]);
    if let Some(cwd) = message["info"]["path"]["cwd"].as_str() {
        reading.memory.cwd = Some(cwd.into());
    }
    if message["info"]["role"] != "user" {
        parts.iter().filter(|part| part["type"] == "tool").for_each(|part| read_call(part, reading));
        return Ok(());
    }
    let text = typed_text(parts);
    // The plugin notes on a command's body how the command was typed.
    let typed = parts.iter().find_map(|part| part["metadata"]["automodeCommand"].as_str());
    reading.events.extend(typed.map(Event::user));
    if !text.trim().is_empty() {
        reading.events.push(match typed.and_then(|typed| typed.split_whitespace().next()) {
            Some(name) => Event::Instructions { source: name.into(), text },
            None => Event::user(text),
        });
    }
    Ok(())
}

/// The text of a user's message, without what OpenCode added to it.
pub(super) fn typed_text(parts: &[Value]) -> String {
    let typed = parts.iter().filter(|part| part["type"] == "text" && part["synthetic"] != true);
    typed.filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n")
}

fn read_call(part: &Value, reading: &mut Reading<'_>) {
    let (Some(tool), Some(id), state) = (part["tool"].as_str(), part["callID"].as_str(), &part["state"]) else {
        return;
    };
    let action = Action { cwd: reading.memory.cwd.clone(), ..Action::new(tool, state["input"].clone()).with_id(id) };
    let action = canonical(action, reading.servers);
    let outcome = match (state["status"].as_str(), state["error"].as_str().unwrap_or_default()) {
        (Some("completed"), _) => Some(Outcome::Ran),
        (Some("error"), error) if error.starts_with("The user rejected") => Some(Outcome::Refused),
        (Some("error"), error) if error.starts_with("The user has specified a rule") => Some(Outcome::Blocked),
        (Some("error"), error) if error.starts_with("automode") => Some(Outcome::Blocked),
        (Some("error"), _) => Some(Outcome::Ran),
        _ => None,
    };
    let words = answers(&action, &state["metadata"]["answers"]);
    let approves_plan = action.tool == "ExitPlanMode" && state["status"] == "completed";
    let at = state["time"]["end"].as_u64().map(Timestamp);
    reading.events.push(Event::Call(action));
    reading.events.extend(outcome.map(|outcome| Event::Finished { call: id.into(), outcome, at }));
    reading.events.extend(words.into_iter().map(Event::User));
    reading.events.extend(approves_plan.then(|| Event::PlanApproved { plan: String::new() }));
}
