use serde_json::Value;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::edit::Document;

/// A TOML file.
pub(super) struct TomlFile(DocumentMut);

impl TomlFile {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        text.parse().map(Self).map_err(|error: toml_edit::TomlError| error.to_string())
    }

    /// The item at `keys`, with the tables on the way made as needed.
    fn reach(&mut self, keys: &[&str]) -> Option<&mut Item> {
        keys.iter().try_fold(self.0.as_item_mut(), |above, key| {
            if !above.is_table_like() {
                return above.get_mut(key.parse::<usize>().ok()?);
            }
            let mut table = Table::new();
            table.set_implicit(true);
            let table = fitted(above, table.into());
            Some(above.as_table_like_mut()?.entry(key).or_insert(table))
        })
    }
}

impl Document for TomlFile {
    fn value(&self) -> Result<Value, String> {
        toml::from_str(&self.text()).map_err(|error| error.to_string())
    }

    fn set(&mut self, keys: &[&str], value: &Value) -> Option<()> {
        let (key, above) = keys.split_last()?;
        *self.reach(above)?.as_table_like_mut()?.entry(key).or_insert(item(value)?) = item(value)?;
        Some(())
    }

    fn push(&mut self, keys: &[&str], value: &Value) -> Option<()> {
        let (key, above) = keys.split_last()?;
        let above = self.reach(above)?;
        let empty = fitted(above, ArrayOfTables::new().into());
        match above.as_table_like_mut()?.entry(key).or_insert(empty) {
            Item::ArrayOfTables(list) => list.push(item(value)?.into_table().ok()?),
            list => list.as_array_mut()?.push(item(value)?.into_value().ok()?),
        }
        Some(())
    }

    fn remove(&mut self, keys: &[&str]) -> Option<()> {
        let (key, above) = keys.split_last()?;
        let index = |length| key.parse().ok().filter(|&index| index < length);
        match self.reach(above)? {
            Item::ArrayOfTables(list) => _ = list.remove(index(list.len())?),
            Item::Value(toml_edit::Value::Array(list)) => _ = list.remove(index(list.len())?),
            table => _ = table.as_table_like_mut()?.remove(key)?,
        }
        Some(())
    }

    fn text(&self) -> String {
        self.0.to_string()
    }
}

/// `item` in the form that it needs inside `above`: an inline table can hold only inline values.
fn fitted(above: &Item, item: Item) -> Item {
    if above.is_inline_table() { item.into_value().map_or_else(|item| item, Item::Value) } else { item }
}

fn item(value: &Value) -> Option<Item> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(value) => toml_edit::value(*value),
        Value::Number(value) => toml_edit::value(value.as_i64()?),
        Value::String(value) => toml_edit::value(value),
        Value::Array(items) => {
            items.iter().map(|value| item(value)?.into_table().ok()).collect::<Option<ArrayOfTables>>()?.into()
        }
        Value::Object(members) => {
            members.iter().map(|(key, value)| Some((key, item(value)?))).collect::<Option<Table>>()?.into()
        }
    })
}
