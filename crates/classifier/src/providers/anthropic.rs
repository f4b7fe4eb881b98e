//! Anthropic's Messages API.

use async_trait::async_trait;
use automode_core::Usage;
use reqwest::header::HeaderName;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::endpoint::Endpoint;
use super::{ConnectError, ProviderSettings};
use crate::{Abilities, Block, Model, ModelError, RESULT_TOOL, Reply, Request, Stop, Structure};

const VERSION: &str = "2026-10-21";

pub(super) struct Anthropic(Endpoint);

impl Anthropic {
    pub(super) fn new(settings: &ProviderSettings) -> Result<Self, ConnectError> {
        let mut endpoint = Endpoint::new(settings, "/v1/messages")?;
        endpoint.set_header(HeaderName::from_static("anthropic-version"), VERSION)?;
        // Some gateways read this header, and others the bearer token.
        if let Some(key) = settings.exposed_key() {
            endpoint.set_header(HeaderName::from_static("x-api-key"), key)?;
        }
        Ok(Self(endpoint))
    }
}

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    max_tokens: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_sequences: Option<[&'a str; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thinking: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_config: Option<OutputConfig<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<[Tool<'a>; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_choice: Option<Value>,
    system: [Value; 1],
    messages: Value,
}

#[derive(Serialize)]
struct OutputConfig<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    effort: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<OutputFormat<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "json_schema")]
struct OutputFormat<'a> {
    schema: &'a RawValue,
}

#[derive(Serialize)]
struct Tool<'a> {
    name: &'a str,
    input_schema: &'a RawValue,
}

#[derive(Deserialize)]
struct Message {
    content: Vec<Content>,
    stop_reason: Option<String>,
    usage: Option<Tokens>,
}

#[derive(Deserialize)]
struct Content {
    r#type: String,
    text: Option<String>,
    name: Option<String>,
    input: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
struct Tokens {
    input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

#[async_trait]
impl Model for Anthropic {
    fn name(&self) -> &str {
        &self.0.model
    }

    fn abilities(&self) -> Abilities {
        self.0.abilities.clone()
    }

    fn wire_body(&self, request: &Request) -> serde_json::Result<String> {
        let Abilities { thinking, effort, structure, .. } = &self.0.abilities;
        let schema = request.raw_schema()?;
        let tool_schema = schema.filter(|_| *structure == Structure::Tool);
        let format = schema.filter(|_| *structure == Structure::Schema).map(|schema| OutputFormat { schema });
        let content: Vec<_> = request.blocks.iter().map(text_block).collect();
        serde_json::to_string(&Body {
            model: &self.0.model,
            max_tokens: request.max_tokens,
            stop_sequences: request.stop.map(|stop| [stop]),
            thinking: thinking.as_ref().map(|kind| json!({ "type": kind })),
            output_config: (effort.is_some() || format.is_some())
                .then_some(OutputConfig { effort: effort.as_deref(), format }),
            tools: tool_schema.map(|input_schema| [Tool { name: RESULT_TOOL, input_schema }]),
            tool_choice: tool_schema.map(|_| json!({ "type": "tool", "name": RESULT_TOOL })),
            system: [text_block(&request.system)],
            messages: json!([{ "role": "user", "content": content }]),
        })
    }

    async fn complete(&self, request: &Request) -> Result<Reply, ModelError> {
        let Message { content, stop_reason, usage } = self.0.post(self.wire_body(request)).await?;
        let of_type = |kind| content.iter().filter(move |block| block.r#type == kind);
        // Two calls run together into text that is not JSON, so they give no verdict.
        let calls = of_type("tool_use").filter(|call| call.name.as_deref() == Some(RESULT_TOOL));
        let mut text: String = calls.filter_map(|call| call.input.as_deref()).map(RawValue::get).collect();
        if text.is_empty() || request.schema.is_none() {
            text = of_type("text").filter_map(|block| block.text.as_deref()).collect();
        }
        let stop = match stop_reason.as_deref().unwrap_or_default() {
            "end_turn" | "stop_sequence" | "tool_use" => Stop::Complete,
            "max_tokens" => Stop::Length,
            "refusal" => Stop::Refusal,
            "model_context_window_exceeded" => Stop::Overflow,
            other => Stop::Other(other.into()),
        };
        let usage = usage.map_or(Usage::default(), |tokens| Usage {
            input: tokens.input_tokens.unwrap_or_default(),
            cache_read: tokens.cache_read_input_tokens.unwrap_or_default(),
            cache_write: tokens.cache_creation_input_tokens.unwrap_or_default(),
            output: tokens.output_tokens.unwrap_or_default(),
        });
        Ok(Reply { text, stop, usage })
    }
}

fn text_block(Block { text, cache }: &Block) -> Value {
    match cache {
        true => json!({ "type": "text", "text": text, "cache_control": { "type": "ephemeral" } }),
        false => json!({ "type": "text", "text": text }),
    }
}
