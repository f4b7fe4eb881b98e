//! What the HTTP providers share: one JSON request, and its errors.

use std::time::Duration;

use once_cell::sync::OnceCell;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, StatusCode, Url};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::failure::{discreet, reports_overflow};
use super::http::{self, HttpError};
use super::{ConnectError, Network, ProviderKind, ProviderSettings};
use crate::{Abilities, ModelError};

/// Codes of a 429 that is about money and not load.
const SPENT: &[&str] = &["enforced_spend_limit_reached", "insufficient_quota"];

pub(super) struct Endpoint {
    pub(super) model: String,
    pub(super) abilities: Abilities,
    url: Url,
    headers: HeaderMap,
    key: Option<SecretString>,
    network: Network,
    client: OnceCell<Client>,
}

impl Endpoint {
    pub(super) fn new(settings: &ProviderSettings, path: &str) -> Result<Self, ConnectError> {
        let base = settings.effective_base_url().unwrap_or_default();
        let mut url = http::parse_url(base).map_err(ConnectError::BaseUrl)?;
        url.set_path(&format!("{}{path}", url.path().trim_end_matches('/')));

        let key = settings.exposed_key();
        if key.is_none() && settings.kind != ProviderKind::Ollama && Some(base) == settings.kind.default_base_url() {
            return Err(ConnectError::MissingKey(settings.kind));
        }
        let mut endpoint = Self {
            model: settings.effective_model().ok_or(ConnectError::MissingModel(settings.kind))?.to_owned(),
            abilities: settings.effective_abilities(),
            url,
            headers: HeaderMap::new(),
            key: key.map(SecretString::from),
            network: settings.network.clone(),
            client: OnceCell::new(),
        };
        endpoint.set_header(CONTENT_TYPE, "application/json")?;
        if let Some(key) = key {
            endpoint.set_header(AUTHORIZATION, &format!("Bearer {key}"))?;
        }
        Ok(endpoint)
    }

    pub(super) fn set_header(&mut self, name: HeaderName, value: &str) -> Result<(), ConnectError> {
        let mut value = HeaderValue::from_str(value).map_err(|_| ConnectError::MalformedKey)?;
        value.set_sensitive(true);
        self.headers.insert(name, value);
        Ok(())
    }

    pub(super) async fn post<T: DeserializeOwned>(&self, body: serde_json::Result<String>) -> Result<T, ModelError> {
        let body = body.map_err(|error| ModelError::Permanent(error.to_string()))?;
        let (status, headers, body) = self.exchange(body).await.map_err(|error| {
            let message = self.message(&error.to_string());
            match error {
                HttpError::Connection(_) | HttpError::Broken(_) => ModelError::Transient { message, retry_after: None },
                _ => ModelError::Permanent(message),
            }
        })?;
        if !status.is_success() {
            return Err(self.failure(status, &headers, &String::from_utf8_lossy(&body)));
        }
        serde_json::from_slice(&body)
            .map_err(|error| ModelError::Permanent(self.message(&format!("the response is not a reply: {error}"))))
    }

    async fn exchange(&self, body: String) -> Result<(StatusCode, HeaderMap, Vec<u8>), HttpError> {
        let client = self.client.get_or_try_init(|| http::client(&self.url, &self.network))?;
        let response = client.post(self.url.clone()).headers(self.headers.clone()).body(body).send().await?;
        Ok((response.status(), response.headers().clone(), http::read_body(response).await?))
    }

    fn failure(&self, status: StatusCode, headers: &HeaderMap, body: &str) -> ModelError {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let detail = ["/error/message", "/error", "/message"].iter().find_map(|path| json.pointer(path)?.as_str());
        let detail = if status.is_redirection() { "redirects are not followed" } else { detail.unwrap_or(body) };
        let message = self.message(&format!("HTTP {}: {}", status.as_u16(), detail.trim()));
        if status == StatusCode::PAYLOAD_TOO_LARGE || reports_overflow(body) {
            return ModelError::Overflow(message);
        }
        let header = |name| headers.get(name)?.to_str().ok();
        let is_transient = header("x-should-retry").and_then(|value| value.parse().ok()).unwrap_or_else(|| {
            (matches!(status.as_u16(), 408 | 409 | 429) || status.is_server_error())
                && !SPENT.iter().any(|code| body.contains(code))
        });
        if !is_transient {
            return ModelError::Permanent(message);
        }
        let delay = |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
        ModelError::Transient { message, retry_after: delay("retry-after-ms", 1e-3).or(delay("retry-after", 1.0)) }
    }

    fn message(&self, cause: &str) -> String {
        let key = self.key.as_ref().map(ExposeSecret::expose_secret);
        format!("{}: {}", self.url.origin().ascii_serialization(), discreet(cause, key))
    }
}
