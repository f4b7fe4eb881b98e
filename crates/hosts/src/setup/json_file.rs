use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use super::edit::Document;
use crate::json::JSONC;

/// A JSON file, which may have comments.
pub(super) struct JsonFile(CstRootNode);

impl JsonFile {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let root = CstRootNode::parse(text, &JSONC).map_err(|error| error.to_string())?;
        root.object_value_or_create().ok_or("not a JSON object")?;
        Ok(Self(root))
    }

    /// The node at `keys`, with the objects on the way made as needed.
    fn reach(&self, keys: &[&str]) -> Option<CstNode> {
        keys.iter().try_fold(self.0.value()?, |node, key| match (node.as_object(), node.as_array()) {
            (Some(object), _) => member(&object, key, CstInputValue::Object(Vec::new())),
            (_, array) => array?.elements().into_iter().nth(key.parse().ok()?),
        })
    }
}

impl Document for JsonFile {
    fn value(&self) -> Result<Value, String> {
        jsonc_parser::parse_to_serde_value(&self.text(), &JSONC).map_err(|error| error.to_string())
    }

    fn set(&mut self, keys: &[&str], value: &Value) -> Option<()> {
        let (&key, above) = keys.split_last()?;
        let object = self.reach(above)?.as_object()?;
        match object.get(key) {
            Some(member) => member.set_value(input(value)),
            // In OpenCode the last matching rule wins, so a catch-all must come first.
            None if key == "*" => _ = object.insert(0, key, input(value)),
            None => _ = object.append(key, input(value)),
        }
        Some(())
    }

    fn push(&mut self, keys: &[&str], value: &Value) -> Option<()> {
        let (key, above) = keys.split_last()?;
        let list = member(&self.reach(above)?.as_object()?, key, CstInputValue::Array(Vec::new()))?.as_array()?;
        list.ensure_multiline();
        list.append(input(value));
        Some(())
    }

    fn remove(&mut self, keys: &[&str]) -> Option<()> {
        let (key, above) = keys.split_last()?;
        match self.reach(above)?.as_object() {
            Some(object) => object.get(key)?.remove(),
            None => self.reach(keys)?.remove(),
        }
        Some(())
    }

    fn text(&self) -> String {
        self.0.to_string()
    }
}

fn member(object: &CstObject, key: &str, default: CstInputValue) -> Option<CstNode> {
    object.get(key).unwrap_or_else(|| object.append(key, default)).value()
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(value) => CstInputValue::Number(value.to_string()),
        Value::String(value) => CstInputValue::String(value.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}
