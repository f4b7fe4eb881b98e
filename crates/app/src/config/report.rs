//! The effective settings, each with its source.

use automode_core::secrets;
use serde::Serialize;
use serde_json::Value;

use super::{Config, Source, Values, accumulates};

const URLS: &[&str] = &["classifier.base_url", "network.proxy", "remote.url"];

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
            Value::Array(words) if key == "classifier.api_key_command" => {
                let is_shown = |at: usize, word: &Value| at == 0 || word.as_str().is_some_and(is_plain_option);
                let shown =
                    |(at, word): (usize, &Value)| if is_shown(at, word) { word.clone() } else { secrets::MASK.into() };
                words.iter().enumerate().map(shown).collect()
            }
            Value::String(url) if URLS.contains(&&*key) => secrets::mask(&without_credentials(url)).into(),
            _ => secrets::mask_json(value, &str::to_owned),
        };
        entries.push(Entry { key, value, source: source.clone() });
    }
    entries
}

fn is_plain_option(word: &str) -> bool {
    word.starts_with("--") && !word.contains('=')
}

/// Masks a URL's user, password and query. The URL is not parsed, because a mistyped one must be masked too.
fn without_credentials(url: &str) -> String {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + 3));
    let rest = rest.rsplit_once('@').map_or(rest.to_owned(), |(_, place)| format!("{}@{place}", secrets::MASK));
    match rest.split_once('?') {
        Some((place, _)) => format!("{scheme}{place}?{}", secrets::MASK),
        None => format!("{scheme}{rest}"),
    }
}
