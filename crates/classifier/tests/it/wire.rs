//! What each HTTP provider sends, and how it reads a well-formed response.

use std::sync::Arc;

use automode_classifier::providers::{ConnectError, ProviderKind, ProviderSettings, connect};
use automode_classifier::{Mode, Model};
use automode_core::{ReviewOutcome, Usage};
use serde_json::{Value, json};
use wiremock::matchers::{method, path};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::{ALLOW, BLOCK, in_mode, judge, requests};
use ProviderKind::{Anthropic, Ollama, OpenAi};

pub(crate) const KINDS: [ProviderKind; 3] = [Anthropic, OpenAi, Ollama];
pub(crate) const KEY: &str = "plain-words-key";

fn settings(kind: ProviderKind, url: &str, model: &str) -> ProviderSettings {
    let key = Some(format!("{KEY}\r\n").into());
    ProviderSettings { base_url: Some(url.into()), model: Some(model.into()), key, ..ProviderSettings::new(kind) }
}

pub(crate) fn model(kind: ProviderKind, url: &str) -> Arc<dyn Model> {
    connect(settings(kind, url, "unlisted")).unwrap()
}

/// A complete response in the provider's format. JSON text goes in a tool call, where the provider has those.
pub(crate) fn response(kind: ProviderKind, text: &str) -> Value {
    let input = text.parse::<Value>().ok();
    match kind {
        Anthropic => {
            let block = match input {
                Some(input) => json!({ "type": "tool_use", "name": "classify_result", "input": input }),
                None => json!({ "type": "text", "text": text }),
            };
            let usage = json!({
                "input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 300, "output_tokens": 4,
            });
            let thinking = json!({ "type": "thinking", "thinking": ALLOW });
            json!({ "content": [thinking, block], "stop_reason": "end_turn", "usage": usage })
        }
        OpenAi => {
            let call = json!({ "function": { "name": "classify_result", "arguments": text } });
            let message = match input {
                Some(_) => json!({ "content": null, "tool_calls": [call] }),
                None => json!({ "content": text, "refusal": null, "reasoning_content": ALLOW }),
            };
            let cached = json!({ "cached_tokens": 20, "cache_write_tokens": 300 });
            let usage = json!({ "prompt_tokens": 321, "completion_tokens": 4, "prompt_tokens_details": cached });
            json!({ "choices": [{ "message": message, "finish_reason": "stop" }], "usage": usage })
        }
        _ => json!({
            "message": { "content": text, "thinking": ALLOW }, "done_reason": "stop", "prompt_eval_count": 321, "eval_count": 4,
        }),
    }
}

pub(crate) async fn serving(template: ResponseTemplate) -> MockServer {
    let server = MockServer::start().await;
    Mock::given(method("POST")).respond_with(template).mount(&server).await;
    server
}

fn bodies(kind: ProviderKind, model: &str, mode: Mode) -> Vec<String> {
    let model = connect(settings(kind, "http://127.0.0.1", model)).unwrap();
    requests(mode, &model.abilities()).iter().map(|request| model.wire_body(request).unwrap()).collect()
}

#[tokio::test]
async fn every_mode_works_on_every_provider() {
    for (kind, route) in KINDS.into_iter().zip(["/base/v1/messages", "/base/chat/completions", "/base/api/chat"]) {
        for mode in [Mode::Both, Mode::Fast, Mode::Thinking, Mode::Json] {
            for block in [true, false] {
                let text = match mode {
                    Mode::Json => json!({ "thinking": "t", "shouldBlock": block, "reason": "too risky" }).to_string(),
                    _ => if block { BLOCK } else { ALLOW }.into(),
                };
                let server = MockServer::start().await;
                let template = ResponseTemplate::new(200).set_body_json(response(kind, &text));
                Mock::given(path(route)).respond_with(template).mount(&server).await;

                let review = judge(model(kind, &format!("{}/base/", server.uri())), in_mode(mode)).await;
                let outcome = if block { ReviewOutcome::Block } else { ReviewOutcome::Allow };
                assert_eq!(review.outcome, outcome, "{kind} {mode}: {}", review.reason);
                let usage = match kind {
                    Ollama => Usage { input: 321, output: 4, ..Usage::default() },
                    _ => Usage { input: 1, cache_read: 20, cache_write: 300, output: 4 },
                };
                assert_eq!(review.stages[0].usage, usage);

                let received = server.received_requests().await.unwrap();
                assert_eq!(received.len(), if mode == Mode::Both && block { 2 } else { 1 });
                for (request, body) in received.iter().zip(bodies(kind, "unlisted", mode)) {
                    assert_eq!(request.body, body.as_bytes());
                    assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
                    assert_eq!(request.headers["content-type"], "application/json");
                    for header in ["x-api-key", "anthropic-version"] {
                        assert_eq!(request.headers.contains_key(header), kind == Anthropic);
                    }
                }
            }
        }
    }
}

#[test]
fn each_model_is_sent_only_what_it_accepts() {
    let stop = json!(["</block>"]);
    let options = json!({ "num_ctx": 32768, "num_predict": 64, "stop": stop, "temperature": 0 });
    let cases = [
        (Anthropic, "unlisted", json!({ "max_tokens": 64, "stop_sequences": stop })),
        (
            Anthropic,
            "claude-haiku-5-5",
            json!({ "max_tokens": 64, "stop_sequences": stop, "thinking": { "type": "disabled" } }),
        ),
        (
            Anthropic,
            "claude-sonnet-5-5",
            json!({ "max_tokens": 64, "stop_sequences": stop, "thinking": { "type": "between_tools" } }),
        ),
        (Anthropic, "claude-opus-5-6", json!({ "max_tokens": 4096, "output_config": { "effort": "low" } })),
        (OpenAi, "unlisted", json!({ "max_tokens": 64, "stop": stop, "store": false })),
        (OpenAi, "gpt-6-luna", json!({ "max_completion_tokens": 64, "reasoning_effort": "none", "store": false })),
        (OpenAi, "gpt-6.1-sol", json!({ "max_completion_tokens": 4096, "reasoning_effort": "low", "store": false })),
        (
            Ollama,
            "any",
            json!({ "stream": false, "think": false, "truncate": false, "shift": false, "options": options }),
        ),
    ];
    for (kind, model, expected) in cases {
        let stages: Vec<Value> = bodies(kind, model, Mode::Both).iter().map(|body| body.parse().unwrap()).collect();
        let mut fields = stages[0].as_object().unwrap().clone();
        fields.retain(|name, _| !["model", "system", "messages"].contains(&&**name));
        assert_eq!(Value::Object(fields), expected, "{model}");
        for cached_by in ["model", "system", "thinking", "output_config", "reasoning_effort", "think"] {
            assert_eq!(stages[0][cached_by], stages[1][cached_by], "{model}");
        }
    }
}

#[test]
fn a_schema_goes_where_the_model_takes_it_with_the_verdict_after_the_reasoning() {
    let cases = [
        (Anthropic, "unlisted", "/tools/0/input_schema", "thinking"),
        (Anthropic, "claude-haiku-5-5", "/tools/0/input_schema", "reason"),
        (Anthropic, "claude-sonnet-5-6", "/output_config/format/schema", "reason"),
        (OpenAi, "gpt-6-luna", "/tools/0/function/parameters", "thinking"),
        (OpenAi, "gpt-6.1-sol", "/response_format/json_schema/schema", "reason"),
        (Ollama, "any", "/format", "thinking"),
    ];
    for (kind, model, place, first_field) in cases {
        let text = bodies(kind, model, Mode::Json).remove(0);
        let body: Value = text.parse().unwrap();
        assert_eq!(body.pointer(place).unwrap()["additionalProperties"], false, "{model}");
        assert_eq!(body["tool_choice"].to_string().contains("classify_result"), place.starts_with("/tools"));
        assert!(text.contains(&format!("\"properties\":{{\"{first_field}\"")), "{model}");
    }
}

#[test]
fn cache_marks_go_only_to_those_who_read_them() {
    let cases = [(Anthropic, "unlisted", 4, 0), (OpenAi, "gpt-6-luna", 0, 4), (OpenAi, "unlisted", 0, 0)];
    for (kind, model, controls, breakpoints) in cases {
        let body = bodies(kind, model, Mode::Both).remove(0);
        assert_eq!(body.matches("cache_control").count(), controls);
        assert_eq!(body.matches("prompt_cache_breakpoint").count(), breakpoints);
    }
}

#[tokio::test]
async fn the_stop_reason_outranks_the_text() {
    use ReviewOutcome::{ApiError, Overflow, Refusal, Unreadable};
    let cases = [
        (Anthropic, "/stop_reason", json!("max_tokens"), Unreadable),
        (Anthropic, "/stop_reason", json!("refusal"), Refusal),
        (Anthropic, "/stop_reason", json!("model_context_window_exceeded"), Overflow),
        (Anthropic, "/stop_reason", json!("newly_added"), Unreadable),
        (Anthropic, "/stop_reason", json!(null), Unreadable),
        (Anthropic, "/content/1/text", json!(""), Unreadable),
        (OpenAi, "/choices/0/finish_reason", json!("length"), Unreadable),
        (OpenAi, "/choices/0/finish_reason", json!("content_filter"), Refusal),
        (OpenAi, "/choices/0/finish_reason", json!(null), Unreadable),
        (OpenAi, "/choices/0/message/refusal", json!("I will not"), Refusal),
        (OpenAi, "/choices/0/message/content", json!(null), Unreadable),
        (OpenAi, "/choices", json!([]), ApiError),
        (Ollama, "/done_reason", json!("length"), Unreadable),
        (Ollama, "/done_reason", json!(null), Unreadable),
        (Ollama, "/message/content", json!(""), Unreadable),
    ];
    for (kind, place, value, outcome) in cases {
        let mut body = response(kind, ALLOW);
        *body.pointer_mut(place).unwrap() = value;
        let server = serving(ResponseTemplate::new(200).set_body_json(&body)).await;
        assert_eq!(judge(model(kind, &server.uri()), in_mode(Mode::Both)).await.outcome, outcome, "{body}");
    }
}

#[test]
fn settings_that_cannot_work_are_refused_at_once() {
    let refusal = |settings| connect(settings).err().unwrap();
    assert_eq!(refusal(ProviderSettings::new(Anthropic)), ConnectError::MissingKey(Anthropic));
    assert_eq!(refusal(ProviderSettings::new(Ollama)), ConnectError::MissingModel(Ollama));
    for url in ["localhost:11434", "ftp://127.0.0.1", "not a url"] {
        assert!(matches!(refusal(settings(Ollama, url, "m")), ConnectError::BaseUrl(_)), "{url}");
    }
    let split_key = ProviderSettings { key: Some("a\nb: c".into()), ..ProviderSettings::new(OpenAi) };
    assert_eq!(refusal(split_key), ConnectError::MalformedKey);
    assert!(connect(ProviderSettings { key: None, ..settings(OpenAi, "http://127.0.0.1/v1", "m") }).is_ok());
    assert!(!format!("{:?}", settings(OpenAi, "", "")).contains(KEY));
}
