//! Ollama's own API. It alone can be told not to cut a long prompt, which would lose the rules.

use async_trait::async_trait;
use automode_core::Usage;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::endpoint::Endpoint;
use super::{ConnectError, ProviderSettings};
use crate::{Abilities, Model, ModelError, Reasoning, Reply, Request, Stop};

pub(super) struct Ollama(Endpoint);

impl Ollama {
    pub(super) fn new(settings: &ProviderSettings) -> Result<Self, ConnectError> {
        Endpoint::new(settings, "/api/chat").map(Self)
    }
}

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    stream: bool,
    think: Value,
    truncate: bool,
    shift: bool,
    options: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<&'a RawValue>,
    messages: Value,
}

#[derive(Deserialize)]
struct Chat {
    message: Message,
    done_reason: Option<String>,
    prompt_eval_count: Option<u64>,
    eval_count: Option<u64>,
}

#[derive(Deserialize)]
struct Message {
    content: String,
}

#[async_trait]
impl Model for Ollama {
    fn name(&self) -> &str {
        &self.0.model
    }

    fn abilities(&self) -> Abilities {
        self.0.abilities.clone()
    }

    fn wire_body(&self, request: &Request) -> serde_json::Result<String> {
        let Abilities { context_tokens, reasoning, effort, .. } = &self.0.abilities;
        let mut options = json!({ "num_ctx": context_tokens, "num_predict": request.max_tokens, "temperature": 0 });
        // An empty list would replace the model's own stop sequences.
        if let Some(stop) = request.stop {
            options["stop"] = json!([stop]);
        }
        serde_json::to_string(&Body {
            model: &self.0.model,
            stream: false,
            think: effort.as_deref().map_or((*reasoning == Reasoning::Native).into(), Value::from),
            truncate: false,
            shift: false,
            options,
            format: request.raw_schema()?,
            messages: json!([
                { "role": "system", "content": request.system.text },
                { "role": "user", "content": request.user_text() },
            ]),
        })
    }

    async fn complete(&self, request: &Request) -> Result<Reply, ModelError> {
        let chat: Chat = self.0.post(self.wire_body(request)).await?;
        let stop = match chat.done_reason.as_deref().unwrap_or_default() {
            "stop" => Stop::Complete,
            "length" => Stop::Length,
            other => Stop::Other(other.into()),
        };
        let (input, output) = (chat.prompt_eval_count.unwrap_or_default(), chat.eval_count.unwrap_or_default());
        Ok(Reply { text: chat.message.content, stop, usage: Usage { input, output, ..Usage::default() } })
    }
}
