//! YAML, read into the data model of JSON.

use std::collections::HashMap;

use serde_json::Value as Json;
use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, Yaml};

use super::files::{entries, items, scalar};

const MAX_DEPTH: usize = 64;
const MAX_NODES: usize = 200_000;

/// Parses the first document of a YAML text, with `<<` merged.
pub(super) fn parse(text: &str) -> Option<Json> {
    let mut parser = Parser::new_from_str(text);
    let mut anchors = HashMap::<usize, (Json, usize)>::new();
    // Each open collection: its anchor, the count of nodes at its start, and its items (keys and values in turn).
    let mut open: Vec<(usize, usize, Vec<Json>)> = Vec::new();
    let mut nodes = 0;
    // The library's own loader copies aliases without limit, which a few lines of input can turn into gigabytes.
    while nodes < MAX_NODES && open.len() < MAX_DEPTH {
        let (anchor, start, node) = match parser.next_token().ok()?.0 {
            Event::StreamEnd => return Some(Json::Null),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, nodes, Vec::new()));
                continue;
            }
            Event::SequenceEnd => open.pop().map(|(anchor, start, items)| (anchor, start, Json::Array(items)))?,
            Event::MappingEnd => open.pop().map(|(anchor, start, items)| (anchor, start, mapping(items)))?,
            Event::Scalar(text, _, anchor, _) if Yaml::from_str(&text).is_null() => (anchor, nodes, Json::Null),
            Event::Scalar(text, _, anchor, _) => (anchor, nodes, Json::String(text)),
            Event::Alias(anchor) => {
                let (node, size) = anchors.get(&anchor)?;
                nodes += size;
                (0, nodes, node.clone())
            }
            _ => continue,
        };
        nodes += 1;
        if anchor != 0 {
            anchors.insert(anchor, (node.clone(), nodes - start));
        }
        match open.last_mut() {
            Some((_, _, items)) => items.push(node),
            None => return Some(node),
        }
    }
    None
}

fn mapping(keys_and_values: Vec<Json>) -> Json {
    let mut table = serde_json::Map::new();
    let mut nodes = keys_and_values.into_iter();
    while let (Some(key), Some(value)) = (nodes.next(), nodes.next()) {
        if key == "<<" {
            for (key, value) in items(&value).iter().flat_map(entries) {
                table.entry(key).or_insert_with(|| value.clone());
            }
        } else {
            table.insert(scalar(&key).unwrap_or_default(), value);
        }
    }
    Json::Object(table)
}
