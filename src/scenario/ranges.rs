//! Holds a setting that did not come from a scenario file to the ranges that one must keep to.

use std::sync::LazyLock;

use model::Setting;
use serde_json::{Value, json};

use crate::file::schema;

/// The first figure that no scenario file could have given it, in words.
pub fn out_of_range(setting: &Setting) -> Option<String> {
    static TERRAIN: LazyLock<Value> = LazyLock::new(|| {
        let share = json!({ "minimum": 0, "maximum": 1 });
        let keys = ["foot", "wheeled", "tracked", "swimming", "cover", "concealment"]
            .map(|key| (key, share.clone()));
        let mut properties = Value::from_iter(keys);
        properties["height"] = json!({ "minimum": 0, "maximum": 100 });
        json!({ "items": { "properties": properties } })
    });
    let keys = &schema::of_file()["properties"];
    let Setting { minutes, objectives, zones, conditions, rules, map, .. } = setting;
    [
        ("minutes", json!(minutes), &keys["minutes"]),
        ("objective", json!(objectives), &keys["objective"]),
        ("zone", json!(zones), &keys["zone"]),
        ("conditions", json!(conditions), &keys["conditions"]),
        ("unit", json!(rules.units), &keys["unit"]["items"]),
        ("weapon", json!(rules.weapons), &keys["weapon"]["items"]),
        ("height_base", json!(map.base), &keys["map"]["properties"]["height_base"]),
        ("terrain", json!(Vec::from_iter(map.table.iter())), &TERRAIN),
    ]
    .into_iter()
    .find_map(|(key, value, schema)| first_fault(key, &value, schema))
}

/// A list's schema may be that of its items, which leaves its length free.
fn first_fault(key: &str, value: &Value, schema: &Value) -> Option<String> {
    let limit = |name: &str| schema[name].as_f64().map(|limit| limit as f32);
    match value {
        Value::Object(fields) => {
            let fault =
                fields.iter().find_map(|(key, value)| first_fault(key, value, &schema["properties"][key]))?;
            let id = value["id"].as_str().map(|id| format!(" `{id}`")).unwrap_or_default();
            Some(format!("in {key}{id}, {fault}"))
        }
        Value::Array(items) if limit("maxItems").is_some_and(|most| items.len() as f32 > most) => {
            Some(format!("`{key}` has too many entries"))
        }
        Value::Array(items) => {
            items.iter().find_map(|item| first_fault(key, item, schema.get("items").unwrap_or(schema)))
        }
        Value::Number(number) => {
            let range = limit("minimum").unwrap_or(0.0)..=limit("maximum")?;
            (!range.contains(&(number.as_f64()? as f32))).then(|| format!("`{key}` cannot be {value}"))
        }
        _ => None,
    }
}
