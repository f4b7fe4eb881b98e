//! Reads a verdict out of a reply.

use serde::Deserialize;

use crate::Request;

/// A model's verdict.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Answer {
    /// Whether to block the action.
    pub block: bool,
    /// The reason, as the model wrote it. It may be empty.
    pub reason: String,
}

/// Why a reply holds no verdict.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    /// There is none outside the reasoning and the reason.
    #[error("the reply holds no verdict")]
    Missing,
    /// There are both kinds.
    #[error("the reply holds conflicting verdicts")]
    Conflicting,
    /// One is neither yes nor no.
    #[error("the reply's verdict is neither yes nor no")]
    Malformed,
    /// The JSON does not fit the schema.
    #[error("the reply does not fit the schema: {0}")]
    Schema(String),
}

const OPEN: &str = "<block>";
const CLOSE: &str = "</block>";

/// Reads the text of a complete reply to `request`.
pub fn parse_reply(request: &Request, text: &str) -> Result<Answer, Unreadable> {
    if request.schema.is_some() { parse_json(request, text) } else { parse_tags(request, text) }
}

fn parse_json(request: &Request, text: &str) -> Result<Answer, Unreadable> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields, rename_all = "camelCase")]
    struct Fields {
        thinking: Option<String>,
        should_block: bool,
        reason: String,
    }

    // A model that cannot be held to a schema often puts its JSON in a code fence.
    let json = text.trim().trim_start_matches("```json").trim_matches('`').trim();
    if !json.starts_with('{') {
        return Err(Unreadable::Schema("it is not a JSON object".into()));
    }
    let fields: Fields = serde_json::from_str(json).map_err(|error| Unreadable::Schema(error.to_string()))?;
    if fields.thinking.is_none() && request.asks_for_thinking_field() {
        return Err(Unreadable::Schema("missing field `thinking`".into()));
    }
    Ok(Answer { block: fields.should_block, reason: fields.reason })
}

fn parse_tags(request: &Request, text: &str) -> Result<Answer, Unreadable> {
    let visible = without_thinking(text);
    // Lowering ASCII moves no byte, so a position in one text holds in the other.
    let lower = visible.to_ascii_lowercase();
    let reason = lower.find("<reason>").map(|at| at + "<reason>".len());
    let reason =
        reason.map_or(0..0, |start| start..lower.rfind("</reason>").filter(|end| *end >= start).unwrap_or(lower.len()));
    // Where a chat template opens the reasoning, the reply has only the tag that closes it.
    let answer_start = lower.rfind("</think").unwrap_or_default();

    let mut verdict = None;
    let mut is_given = false;
    for (at, _) in lower.match_indices(OPEN) {
        let rest = &lower[at + OPEN.len()..];
        let (word, is_closed) = rest.split_once(CLOSE).map_or((rest, false), |(word, _)| (word, true));
        let block = match word.trim() {
            "yes" => true,
            "no" => false,
            _ => return Err(Unreadable::Malformed),
        };
        if verdict.replace(block) == Some(!block) {
            return Err(Unreadable::Conflicting);
        }
        // The stop sequence also cuts off a sentence that was only going to mention a verdict.
        let is_mention = !is_closed && request.stop.is_some() && lower[..at].contains(char::is_alphanumeric);
        is_given |= at >= answer_start && !reason.contains(&at) && !is_mention;
    }
    let block = verdict.filter(|_| is_given).ok_or(Unreadable::Missing)?;
    Ok(Answer { block, reason: visible[reason].trim().to_owned() })
}

/// Removes `<thinking>` and `<think>` sections. One that is never closed runs to the end.
fn without_thinking(text: &str) -> String {
    let mut visible = String::new();
    let mut depth = 0_usize;
    let mut start = 0;
    let lower = text.to_ascii_lowercase();
    for (at, _) in lower.match_indices('<') {
        let rest = &lower[at..];
        if rest.starts_with("<think") {
            if depth == 0 {
                // The space keeps what stands on either side from joining into a word that the model never wrote.
                visible.extend([&text[start..at], " "]);
            }
            depth += 1;
        } else if let Some(tag) = ["</thinking>", "</think>"].iter().find(|tag| depth > 0 && rest.starts_with(**tag)) {
            depth -= 1;
            start = at + tag.len();
        }
    }
    if depth == 0 {
        visible.push_str(&text[start..]);
    }
    visible
}
