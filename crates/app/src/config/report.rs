//! The effective settings, each with its source.

use automode_core::secrets;
use serde::Serialize;
use serde_json::Value;

use super::{Config, Source, Values, accumulates};

/// One setting, or one layer's part of a list.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    /// The dotted key.
    pub key: String,
    /// The value, with secrets masked.
    pub value: Value,
    /// Where it comes from.
    pub source: Source,
}

impl Config {
    /// Every setting in force, in order of key.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = flatten(&serde_json::to_value(Values::default()).unwrap_or_default(), &Source::Default);
        for layer in &self.layers {
            for entry in flatten(&serde_json::to_value(&layer.table).unwrap_or_default(), &layer.source) {
                let adds = entry.value.is_array() && entry.key.split('.').next().is_some_and(accumulates);
                let is_overruled = entry.key == "enabled" && layer.values.enabled < self.values.enabled;
                if !is_overruled {
                    entries.retain(|lower| lower.key != entry.key || (adds && lower.source != Source::Default));
                    entries.push(entry);
                }
            }
        }
        let project = self.layers.iter().find(|layer| matches!(layer.source, Source::Project(_)));
        if let Some(layer) = project.filter(|_| !self.project_deny.is_empty()) {
            entries.push(Entry {
                key: "policy.soft_deny".into(),
                value: self.project_deny.clone().into(),
                source: layer.source.clone(),
            });
        }
        entries.sort_by(|a, b| (a.key.contains('.'), &a.key).cmp(&(b.key.contains('.'), &b.key)));
        entries
    }
}

fn flatten(value: &Value, source: &Source) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut open = vec![(String::new(), value)];
    while let Some((key, value)) = open.pop() {
        let is_secret = key == "classifier.api_key"
            || key.strip_prefix("classifier.environment.").is_some_and(secrets::is_secret_name);
        let value = match value {
            Value::Null => continue,
            Value::Object(fields) => {
                open.extend(
                    fields
                        .iter()
                        .map(|(name, value)| (format!("{key}.{name}").trim_start_matches('.').to_owned(), value)),
                );
                continue;
            }
            _ if is_secret => secrets::MASK.into(),
            _ => secrets::mask_json(value, &str::to_owned),
        };
        entries.push(Entry { key, value, source: source.clone() });
    }
    entries
}
