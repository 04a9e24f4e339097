//! The JSON Schema of a scenario file, generated from the types.

use std::sync::LazyLock;

use model::RuleFigures;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{PackFile, ScenarioFile};

pub fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let generator = settings.with_transform(RecursiveTransform(drop_null)).into_generator();
    generator.into_root_schema_for::<T>().to_value()
}

pub fn of_file() -> &'static Value {
    static SCHEMA: LazyLock<Value> = LazyLock::new(of::<ScenarioFile>);
    &SCHEMA
}

pub fn of_pack() -> &'static Value {
    static SCHEMA: LazyLock<Value> = LazyLock::new(of::<PackFile>);
    &SCHEMA
}

/// The schema as a file, for completion in text editors.
pub fn schema_text() -> String {
    format!("{:#}\n", of_file())
}

/// The words that a schema allows, if it is a choice of words.
pub fn words(schema: &Value) -> Vec<&str> {
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    let own = list("enum").chain([&schema["const"]]).filter_map(Value::as_str);
    own.chain(list("oneOf").flat_map(words)).collect()
}

/// Every value of an enum that a file spells as a word.
pub fn choices<T: JsonSchema + DeserializeOwned>() -> Vec<T> {
    words(&of::<T>()).into_iter().filter_map(|word| serde_json::from_value(json!(word)).ok()).collect()
}

/// A list of entries that give only the keys of `T` in which they differ from another.
pub(super) fn changes_to<T: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    let mut entry = generator.subschema_for::<T>().to_value();
    entry["required"] = json!(["id"]);
    if let Some(properties) = entry["properties"].as_object_mut() {
        // A table of figures, such as `armour`, may be changed in part too.
        properties.values_mut().filter_map(Value::as_object_mut).for_each(|it| _ = it.remove("required"));
        let like = "The id of another to take the missing figures from.";
        properties.insert("like".into(), json!({ "type": "string", "description": like }));
    }
    json_schema!({ "type": "array", "items": entry, "maxItems": 1000 })
}

pub(super) fn rule_figures(_: &mut SchemaGenerator) -> Schema {
    let table = |properties: Value| json!({ "type": "object", "properties": properties, "additionalProperties": false });
    let tables = RuleFigures::LIMITS.chunk_by(|a, b| a.0 == b.0).map(|figures| {
        let keys = figures.iter().map(|(_, key, least, most)| {
            (*key, json!({ "type": "number", "minimum": least, "maximum": most }))
        });
        (figures[0].0, table(keys.collect()))
    });
    Schema::try_from(table(tables.collect())).expect("an object is a schema")
}

/// TOML has no null: an optional key is simply left out.
fn drop_null(schema: &mut Schema) {
    if let Some(Value::Array(choices)) = schema.remove("anyOf") {
        let present = choices.into_iter().filter(|choice| choice["type"] != "null");
        for (key, value) in present.filter_map(|choice| choice.as_object().cloned()).flatten() {
            schema.ensure_object().entry(key).or_insert(value);
        }
    }
    if let Some(Value::Array(types)) = schema.get("type") {
        let kind = types.iter().find(|kind| *kind != "null").cloned().unwrap_or_default();
        schema.insert("type".into(), kind);
    }
    if let Some(Value::Array(words)) = schema.get_mut("enum") {
        words.retain(|word| !word.is_null());
    }
    schema.remove("default");
    schema.remove("format");
}
