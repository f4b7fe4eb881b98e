//! The files through which a model is asked without a connection to it.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use automode_classifier::{Abilities, Model, ModelError, Reply, Request};
use automode_core::{Digest, Stage};
use serde::Deserialize;
use serde_json::{Value, json};

use super::read_lines;
use crate::Error;

const ID_LENGTH: usize = 12;

/// The id and the text of what the stages of one review share.
///
/// The id is a hash, so it tells nothing of the case, puts the prompts in no meaningful order, and does not match an
/// answer that was given under another policy.
pub(super) fn prompt(request: &Request) -> (String, String) {
    let shared = request.blocks.split_last().map_or(&[][..], |(_task, shared)| shared);
    let text: String = shared.iter().map(|block| &*block.text).collect();
    let mut id = Digest::of([&*request.system.text, &text].concat()).to_string();
    id.truncate(ID_LENGTH);
    (id, text)
}

/// The first line holds what all requests share, taken from the `stages` of any one review.
pub(super) fn write(path: &Path, stages: &[Request], prompts: &BTreeMap<String, String>) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    if let Some(first) = stages.first() {
        let describe = |request: &Request| {
            let Request { stage, max_tokens, stop, blocks, .. } = request;
            let (task, schema) = (blocks.last().map(|task| &task.text), request.raw_schema()?);
            Ok(json!({ "stage": stage, "task": task, "max_tokens": max_tokens, "stop": stop, "schema": schema }))
        };
        let stages: Vec<_> = stages.iter().map(describe).collect::<io::Result<_>>()?;
        writeln!(file, "{}", json!({ "system": first.system.text, "stages": stages }))?;
    }
    for (id, prompt) in prompts {
        writeln!(file, "{}", json!({ "id": id, "prompt": prompt }))?;
    }
    file.flush()
}

/// A model that replies from a file.
pub(super) struct Answers {
    replies: HashMap<(String, Stage), String>,
    imitated: Arc<dyn Model>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    id: String,
    fast: Option<String>,
    thinking: Option<String>,
    json: Option<Value>,
}

impl Answers {
    pub(super) fn read(path: Option<&Path>, imitated: Arc<dyn Model>) -> Result<Self, Error> {
        let mut replies = HashMap::new();
        for (place, Line { id, fast, thinking, json }) in path.map(read_lines).transpose()?.unwrap_or_default() {
            let json = json.map(|json| json.as_str().map_or_else(|| json.to_string(), str::to_owned));
            for (stage, reply) in [(Stage::Fast, fast), (Stage::Thinking, thinking), (Stage::Json, json)] {
                let Some(reply) = reply else { continue };
                if replies.insert((id.to_ascii_lowercase(), stage), reply.clone()).is_some_and(|old| old != reply) {
                    return Err(Error::Config { place, problem: format!("{id} already has another answer") });
                }
            }
        }
        Ok(Self { replies, imitated })
    }
}

#[async_trait]
impl Model for Answers {
    fn name(&self) -> &str {
        self.imitated.name()
    }

    fn abilities(&self) -> Abilities {
        self.imitated.abilities()
    }

    async fn complete(&self, request: &Request) -> Result<Reply, ModelError> {
        let key = (prompt(request).0, request.stage);
        let missing = || ModelError::Permanent(format!("the file has no {} answer for {}", json!(key.1), key.0));
        let reply = self.replies.get(&key).ok_or_else(missing)?;
        let end = request.stop.and_then(|stop| reply.find(stop));
        Ok(Reply::complete(&reply[..end.unwrap_or(reply.len())]))
    }
}
