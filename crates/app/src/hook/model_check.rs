//! Lets the configured model serve the probe's opt-in check.

use async_trait::async_trait;
use automode_classifier::{Classifier, Request, Stop};
use automode_core::secrets;
use automode_injection_probe::{Model, ModelError, REPLY_TOKENS, Report, check_with_model};
use serde_json::Value;

use crate::config::ModelChoice;
use crate::{Error, block_on};

/// Room for a model that cannot be kept from thinking.
const THINKING_TOKENS: u32 = 2048;

struct Adapter(Classifier);

#[async_trait]
impl Model for Adapter {
    async fn reply(&self, system: &str, user: &str) -> Result<String, ModelError> {
        let request = Request::plain(system, user, REPLY_TOKENS + THINKING_TOKENS);
        let reply = self.0.model().complete(&request).await?;
        if reply.stop == Stop::Complete { Ok(reply.text) } else { Err("the reply is incomplete".into()) }
    }
}

/// Adds the model's findings to `report`, which stays as it is on any failure.
pub(super) fn check(model: &ModelChoice, output: &Value, report: &mut Report) -> Result<(), Error> {
    let adapter = Adapter(model.clone().connect()?);
    let text = secrets::mask_json(output, &str::to_owned);
    let text = text.as_str().map_or_else(|| text.to_string(), str::to_owned);
    let checked = block_on(async {
        tokio::time::timeout(model.settings.deadline, check_with_model(&adapter, &text, report)).await
    })?;
    checked.map_err(|error| Error::Model(error.to_string()))?.map_err(|error| Error::Model(error.to_string()))
}
