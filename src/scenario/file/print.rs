//! Writes entries as an author would: a table for each, with its lists and small tables inline.

use serde::Serialize;
use toml_edit::{DocumentMut, Item, Table, Value};

use super::ScenarioFile;

impl ScenarioFile {
    pub fn to_text(&self) -> String {
        let mut document = DocumentMut::new();
        for (key, item) in to_table(self) {
            document[&key] = as_section(item);
        }
        document.to_string()
    }
}

/// The word that stands for a choice in a file, such as `echelon-left`.
pub fn word(choice: &impl Serialize) -> String {
    serde_json::to_value(choice).ok().and_then(|word| word.as_str().map(str::to_owned)).unwrap_or_default()
}

/// The keys of an entry, in the order of its type's fields.
pub fn to_table(entry: &impl Serialize) -> Table {
    let mut text = String::new();
    entry.serialize(toml::ser::ValueSerializer::new(&mut text)).expect("every entry can be written as TOML");
    let mut value: Value = text.parse().expect("what was just written is TOML");
    tidy(&mut value);
    Item::Value(value).into_table().expect("an entry is a table")
}

/// How a top-level key is laid out: `[table]`, `[[list]]` or a plain value.
pub fn as_section(item: Item) -> Item {
    match item {
        Item::Value(Value::InlineTable(table)) => Item::Table(table.into_table()),
        item if is_list_of_tables(&item) => {
            item.into_array_of_tables().map_or_else(|item| item, Item::ArrayOfTables)
        }
        item => item,
    }
}

pub fn is_list_of_tables(item: &Item) -> bool {
    item.as_array().is_some_and(|list| !list.is_empty() && list.iter().all(Value::is_inline_table))
}

/// Writes 90 for 90.0.
fn tidy(value: &mut Value) {
    match value {
        Value::Float(number) if number.value().fract() == 0.0 => *value = (*number.value() as i64).into(),
        Value::Array(list) => {
            list.iter_mut().for_each(tidy);
            list.fmt();
        }
        Value::InlineTable(table) => table.iter_mut().for_each(|(_, value)| tidy(value)),
        _ => {}
    }
}
