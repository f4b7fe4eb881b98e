//! OpenAI's chat completions, and the servers that imitate them.

use async_trait::async_trait;
use automode_core::Usage;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::endpoint::Endpoint;
use super::{ConnectError, ProviderSettings};
use crate::{Abilities, Block, LimitField, Model, ModelError, RESULT_TOOL, Reply, Request, Stop, Structure};

pub(super) struct OpenAi(Endpoint);

impl OpenAi {
    pub(super) fn new(settings: &ProviderSettings) -> Result<Self, ConnectError> {
        Endpoint::new(settings, "/chat/completions").map(Self)
    }

    /// One string, which every server accepts, unless the model needs its breakpoints marked.
    fn content(&self, blocks: &[Block]) -> Value {
        if !self.0.abilities.cache_breakpoints {
            return blocks.iter().map(|block| &*block.text).collect::<String>().into();
        }
        let part = |Block { text, cache }: &Block| match cache {
            true => json!({ "type": "text", "text": text, "prompt_cache_breakpoint": { "mode": "explicit" } }),
            false => json!({ "type": "text", "text": text }),
        };
        blocks.iter().map(part).collect()
    }
}

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    #[serde(flatten)]
    limit: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop: Option<[&'a str; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    store: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_format: Option<ResponseFormat<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<[Tool<'a>; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_choice: Option<Value>,
    messages: Value,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "json_schema")]
struct ResponseFormat<'a> {
    json_schema: NamedSchema<'a>,
}

#[derive(Serialize)]
struct NamedSchema<'a> {
    name: &'a str,
    strict: bool,
    schema: &'a RawValue,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct Tool<'a> {
    function: Function<'a>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    parameters: &'a RawValue,
}

#[derive(Deserialize)]
struct Completion {
    choices: [Choice; 1],
    usage: Option<Tokens>,
    system_fingerprint: Option<String>,
}

#[derive(Deserialize)]
struct Choice {
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
    refusal: Option<String>,
    tool_calls: Option<Vec<ToolCall>>,
}

#[derive(Deserialize)]
struct ToolCall {
    function: Invocation,
}

#[derive(Deserialize)]
struct Invocation {
    name: String,
    arguments: String,
}

#[derive(Deserialize)]
struct Tokens {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    prompt_tokens_details: Option<CachedTokens>,
}

#[derive(Default, Deserialize)]
struct CachedTokens {
    cached_tokens: Option<u64>,
    cache_write_tokens: Option<u64>,
}

#[async_trait]
impl Model for OpenAi {
    fn name(&self) -> &str {
        &self.0.model
    }

    fn abilities(&self) -> Abilities {
        self.0.abilities.clone()
    }

    fn wire_body(&self, request: &Request) -> serde_json::Result<String> {
        let Abilities { effort, structure, limit_field, store_field, .. } = &self.0.abilities;
        let name = RESULT_TOOL;
        let schema = request.raw_schema()?;
        let tool_schema = schema.filter(|_| *structure == Structure::Tool);
        let text_schema = schema.filter(|_| *structure == Structure::Schema);
        serde_json::to_string(&Body {
            model: &self.0.model,
            limit: match limit_field {
                LimitField::MaxTokens => json!({ "max_tokens": request.max_tokens }),
                LimitField::MaxCompletionTokens => json!({ "max_completion_tokens": request.max_tokens }),
            },
            stop: request.stop.map(|stop| [stop]),
            reasoning_effort: effort.as_deref(),
            store: store_field.then_some(false),
            response_format: text_schema
                .map(|schema| ResponseFormat { json_schema: NamedSchema { name, strict: true, schema } }),
            tools: tool_schema.map(|parameters| [Tool { function: Function { name, parameters } }]),
            tool_choice: tool_schema.map(|_| json!({ "type": "function", "function": { "name": name } })),
            messages: json!([
                { "role": "system", "content": self.content(std::slice::from_ref(&request.system)) },
                { "role": "user", "content": self.content(&request.blocks) },
            ]),
        })
    }

    async fn complete(&self, request: &Request) -> Result<Reply, ModelError> {
        let completion: Completion = self.0.post(self.wire_body(request)).await?;
        if completion.system_fingerprint.as_deref() == Some("fp_ollama") {
            let cause = "the server is Ollama, whose OpenAI route silently drops the rules from a long prompt";
            return Err(ModelError::Permanent(format!("{cause}; use the provider `ollama`")));
        }
        let [Choice { message, finish_reason }] = completion.choices;
        let calls = message.tool_calls.into_iter().flatten().map(|call| call.function);
        let mut text: String = calls.filter(|call| call.name == RESULT_TOOL).map(|call| call.arguments).collect();
        if text.is_empty() || request.schema.is_none() {
            text = message.content.unwrap_or_default();
        }
        let stop = match finish_reason.as_deref().unwrap_or_default() {
            _ if message.refusal.is_some_and(|refusal| !refusal.is_empty()) => Stop::Refusal,
            "stop" | "tool_calls" => Stop::Complete,
            "length" => Stop::Length,
            "content_filter" => Stop::Refusal,
            other => Stop::Other(other.into()),
        };
        Ok(Reply { text, stop, usage: completion.usage.map(Usage::from).unwrap_or_default() })
    }
}

impl From<Tokens> for Usage {
    fn from(tokens: Tokens) -> Self {
        let cached = tokens.prompt_tokens_details.unwrap_or_default();
        let cache_read = cached.cached_tokens.unwrap_or_default();
        let cache_write = cached.cache_write_tokens.unwrap_or_default();
        let input = tokens.prompt_tokens.unwrap_or_default().saturating_sub(cache_read).saturating_sub(cache_write);
        Self { input, cache_read, cache_write, output: tokens.completion_tokens.unwrap_or_default() }
    }
}
