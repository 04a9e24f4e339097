//! Checks parsed TOML against the schema: keys, kinds of value, ranges and choices.
//!
//! Serde alone would stop at the first fault. This reports them all, and puts a stand-in where a bad
//! value cannot be left out, so that the rest of the file is still checked.

use serde_json::{Map, Value, json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::problem_sink::{At, ProblemSink, each};
use crate::file::schema::words;
use crate::problems::{closest, suggest};

/// The value in its standard spelling, or `None` once its fault is reported.
pub fn validate(
    report: &mut ProblemSink,
    at: &At,
    value: &Spanned<DeValue>,
    schema: &Value,
) -> Option<Value> {
    let choices = words(schema);
    let kind = schema["type"].as_str().unwrap_or("string");
    let vetted = match (kind, value.get_ref()) {
        ("object", DeValue::Table(table)) => Some(vet_table(report, at, table, schema)),
        ("array", DeValue::Array(list)) => vet_list(report, at, list, schema),
        ("string", DeValue::String(word)) if !choices.is_empty() => vet_word(report, at, word, &choices),
        ("string", DeValue::String(text)) => Some(json!(text)),
        ("string", DeValue::Datetime(time)) if choices.is_empty() => Some(json!(time.to_string())),
        ("boolean", DeValue::Boolean(flag)) => Some(json!(flag)),
        ("integer" | "number", number @ (DeValue::Integer(_) | DeValue::Float(_))) => {
            vet_number(report, at, number, schema)
        }
        (_, other) => {
            let cause = format!("`{}` must be {}, not {}", at.key(), wanted(schema), found(other));
            let help = match other {
                DeValue::Table(_) if kind == "array" => {
                    Some(format!("write [[{}]], with two brackets", at.key()))
                }
                DeValue::String(_) if kind != "array" && kind != "object" => {
                    Some("leave out the quotes".into())
                }
                _ => suggest("", &choices),
            };
            report.error_in(at, value.span(), cause, help);
            None
        }
    };
    if vetted.is_none() {
        report.spoil(at);
    }
    vetted
}

fn vet_table(report: &mut ProblemSink, at: &At, table: &DeTable, schema: &Value) -> Value {
    let properties = &schema["properties"];
    let mut vetted = Map::new();
    for (key, value) in table {
        let name = key.get_ref().as_ref();
        if let Some(property) = properties.get(name) {
            vetted.extend(
                validate(report, &at.then(name), value, property).map(|value| (name.to_owned(), value)),
            );
        } else if !report.is_full() {
            let known: Vec<&str> =
                properties.as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
            report.error_in(at, key.span(), format!("unknown key `{name}`"), suggest(name, &known));
            if let Some(meant) = closest(name, &known).filter(|meant| !table.contains_key(*meant)) {
                report.spoil(&at.then(meant));
            }
        }
    }
    for key in required(schema) {
        if !vetted.contains_key(key) {
            report.missing(&at.then(key), format!("add `{key}`: {}", wanted(&properties[key])));
            report.spoil(&at.then(key));
            vetted.insert(key.to_owned(), stand_in(&properties[key]));
        }
    }
    Value::Object(vetted)
}

fn vet_list(report: &mut ProblemSink, at: &At, list: &[Spanned<DeValue>], schema: &Value) -> Option<Value> {
    let least = schema["minItems"].as_u64().unwrap_or(0);
    let most = schema["maxItems"].as_u64().unwrap_or(u64::MAX);
    let (key, count) = (at.key(), list.len() as u64);
    if !(least..=most).contains(&count) {
        let cause = match () {
            _ if is_cell(schema) => format!("`{key}` must be {}", wanted(schema)),
            _ if least == most => format!("`{key}` must have exactly {least} entries, not {count}"),
            _ if count < least => format!("`{key}` is empty"),
            _ => format!("`{key}` has {count} entries, and the limit is {most}"),
        };
        report.error(at, cause);
        if count > most && schema["items"]["properties"].get("id").is_some() {
            report.note_lost_list();
        }
        return None;
    }
    let items = &schema["items"];
    let vetted: Vec<_> = each(at, list).map(|(at, item)| validate(report, &at, item, items)).collect();
    if is_cell(schema) {
        return vetted.into_iter().collect();
    }
    Some(vetted.into_iter().map(|item| item.unwrap_or_else(|| stand_in(items))).collect())
}

fn vet_word(report: &mut ProblemSink, at: &At, word: &str, choices: &[&str]) -> Option<Value> {
    let spelt = word.trim().to_lowercase().replace(['_', ' '], "-");
    if choices.contains(&spelt.as_str()) {
        return Some(json!(spelt));
    }
    report.unknown(at, "choice", word, choices.iter().copied());
    None
}

fn vet_number(report: &mut ProblemSink, at: &At, number: &DeValue, schema: &Value) -> Option<Value> {
    let exact = number.as_integer().and_then(|n| i64::from_str_radix(n.as_str(), n.radix()).ok());
    let float = number.as_float().and_then(|n| n.as_str().parse::<f64>().ok());
    let value = exact.map(|n| n as f64).or(float).unwrap_or(f64::NAN);
    let (least, most) = (&schema["minimum"], &schema["maximum"]);
    let range = least.as_f64().unwrap_or(0.0)..=most.as_f64().unwrap_or(f64::from(u32::MAX));
    let whole = schema["type"] == "integer";
    if range.contains(&value) && (!whole || value.fract() == 0.0) {
        return Some(if whole { json!(exact.unwrap_or(value as i64)) } else { json!(value) });
    }
    if *at == At::top("format") {
        let cause = format!("this release reads only `format = {most}`");
        report.error_with(at, cause, "a scenario from a newer version needs a newer Defilade");
    } else {
        report.error(at, format!("`{}` must be {}", at.key(), wanted(schema)));
    }
    None
}

pub fn required(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn is_cell(schema: &Value) -> bool {
    schema["maxItems"] == 2 && schema["items"]["type"] == "integer"
}

/// The simplest value that fits a schema.
fn stand_in(schema: &Value) -> Value {
    match schema["type"].as_str().unwrap_or("string") {
        "object" => required(schema).map(|key| (key, stand_in(&schema["properties"][key]))).collect(),
        "array" => {
            (0..schema["minItems"].as_u64().unwrap_or(0)).map(|_| stand_in(&schema["items"])).collect()
        }
        "integer" | "number" => schema.get("minimum").cloned().unwrap_or(json!(0)),
        "boolean" => json!(false),
        _ => json!(words(schema).first().unwrap_or(&"")),
    }
}

fn wanted(schema: &Value) -> String {
    let (least, most) = (&schema["minimum"], &schema["maximum"]);
    match schema["type"].as_str().unwrap_or("string") {
        "object" => "a table of keys".into(),
        "array" if is_cell(schema) => "a cell, such as [12, 40]".into(),
        "array" if schema["items"]["type"] == "object" => "a list of tables".into(),
        "array" => "a list in square brackets".into(),
        "integer" if least == most => format!("the number {least}"),
        "integer" => format!("a whole number from {least} to {most}"),
        "number" => format!("a number from {least} to {most}"),
        "boolean" => "true or false".into(),
        _ => "text in quotes".into(),
    }
}

fn found(value: &DeValue) -> &'static str {
    match value {
        DeValue::String(_) => "text",
        DeValue::Integer(_) | DeValue::Float(_) => "a number",
        DeValue::Boolean(_) => "true or false",
        DeValue::Datetime(_) => "a date or time",
        DeValue::Array(_) => "a list",
        DeValue::Table(_) => "a table",
    }
}
