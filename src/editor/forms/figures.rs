//! The form of a unit type, weapon, template or nation. It is laid out from the file's schema, so it has every key.

use std::sync::LazyLock;

use bevy_egui::egui::{Align2, DragValue, Sense, TextEdit, Ui, WidgetInfo, WidgetType, vec2};
use model::{EARLIEST_YEAR, Rules, same_id};
use scenario::{Armies, Entry, Figures, ScenarioFile};
use serde_json::{Value, json};
use ui::words::capitalised;
use ui::{theme, widgets};

use crate::{fields, types};

static SCHEMA: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(&scenario::schema_text()).expect("a schema is JSON"));

pub fn show(ui: &mut Ui, file: &mut ScenarioFile, entry: Entry, rules: &Rules) {
    let Some(own) = file.figures_mut(entry) else { return };
    let text = |key: &str| own.get(key).and_then(Value::as_str).map(str::to_owned);
    let (id, mut like) = (text("id").unwrap_or_default(), text("like"));
    let (list, written) = match entry {
        Entry::Unit(_) => ("unit", as_json(&rules.units, &id, |it| &it.id)),
        Entry::Weapon(_) => ("weapon", as_json(&rules.weapons, &id, |it| &it.id)),
        Entry::Nation(_) => ("nation", as_json(&rules.nations, &id, |it| &it.id)),
        _ => ("template", as_json(&rules.templates, &id, |it| &it.id)),
    };
    if let Some(like) = &mut like {
        let mut others = types::choices(rules, entry);
        others.retain(|(other, _)| !same_id(other, &id));
        fields::id(ui, "Based on", like, &others);
        own.insert("like".into(), json!(like));
    }
    ui.label(theme::dim("Only the figures in yellow are written here. The cross takes one back."));
    // The check has yet to take in an entry that was just added.
    let Some(written) = written else { return };
    let mut figures: Figures = serde_json::from_str(&written).unwrap_or_default();
    for (key, value) in own.clone() {
        // A file may give only some of a table's figures, as of armour.
        match (figures.entry(key).or_insert(Value::Null), value) {
            (Value::Object(all), Value::Object(given)) => all.extend(given),
            (figure, value) => *figure = value,
        }
    }
    let form = FiguresForm { rules, written: &written };
    let is_platoon = figures.get("units").is_some_and(|units| *units != json!([]));
    let unfit: &[&str] = if is_platoon { &["platoons", "companies"] } else { &["units"] };
    for (key, schema) in form.properties(&SCHEMA["properties"][list]["items"]) {
        if ["id", "like"].contains(&key) || (unfit.contains(&key) && !own.contains_key(key)) {
            continue;
        }
        let before = figures.get(key).cloned().unwrap_or_default();
        let mut value = before.clone();
        let taken_back =
            ui.push_id(key, |ui| form.key(ui, key, schema, &mut value, own.contains_key(key))).inner;
        if taken_back {
            own.remove(key);
        } else if before.is_null() && key == "shaped_armour" && value != before {
            own.insert(key.to_owned(), figures["armour"].clone());
        } else if value != before {
            own.insert(key.to_owned(), value);
        }
    }
}

/// As text, which keeps the order of its fields and the short form of its numbers.
fn as_json<T: serde::Serialize>(items: &[T], id: &str, id_of: fn(&T) -> &String) -> Option<String> {
    serde_json::to_string(items.iter().find(|item| same_id(id_of(item), id))?).ok()
}

struct FiguresForm<'a> {
    rules: &'a Rules,
    /// The item as [`as_json`] gives it.
    written: &'a str,
}

impl FiguresForm<'_> {
    /// In the order of the type's fields, since the schema has them by the alphabet.
    fn properties<'s>(&self, schema: &'s Value) -> Vec<(&'s str, &'s Value)> {
        let mut all: Vec<_> = schema["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, it)| (key.as_str(), it))
            .collect();
        all.sort_by_cached_key(|(key, _)| self.written.find(&format!("\"{key}\":")).unwrap_or(usize::MAX));
        all
    }

    /// Returns whether the key was taken back.
    fn key(&self, ui: &mut Ui, key: &str, schema: &Value, value: &mut Value, is_own: bool) -> bool {
        let is_list = value.is_array() && schema["minItems"].is_null();
        let row = ui.horizontal(|ui| {
            let taken_back = label(ui, key, schema, is_own);
            if !is_list && !value.is_object() {
                self.control(ui, key, schema, value);
            }
            taken_back
        });
        match value {
            Value::Object(_) => {
                for (part, schema) in self.properties(schema) {
                    fields::row(ui, &format!("    {part}"), |ui| {
                        self.control(ui, key, schema, &mut value[part])
                    });
                }
            }
            Value::Array(items) if is_list => self.list(ui, key, schema, items),
            _ => {}
        }
        row.inner
    }

    fn list(&self, ui: &mut Ui, key: &str, schema: &Value, items: &mut Vec<Value>) {
        let mut number = 0;
        items.retain_mut(|item| {
            number += 1;
            let row = |ui: &mut Ui| {
                let removed = ui.button("−").on_hover_text("Remove it").clicked();
                if item.is_object() {
                    // A menu takes all the room that is left, so it goes last.
                    for (part, schema) in self.properties(&schema["items"]).into_iter().rev() {
                        self.control(ui, part, schema, &mut item[part]);
                    }
                } else {
                    self.control(ui, key, &schema["items"], item);
                }
                !removed
            };
            ui.push_id(number, |ui| ui.horizontal(row).inner).inner
        });
        if (items.len() as u64) < schema["maxItems"].as_u64().unwrap_or(u64::MAX)
            && ui.button("One more").clicked()
        {
            items.push(items.last().cloned().unwrap_or_else(|| self.first_value(key, &schema["items"])));
        }
    }

    fn control(&self, ui: &mut Ui, key: &str, schema: &Value, value: &mut Value) {
        let options = self.options(key, schema);
        match value {
            Value::Null if ui.button("Add").clicked() => *value = self.first_value(key, schema),
            Value::Bool(flag) => _ = fields::tick_box(ui, flag, ""),
            Value::String(text) if options.is_empty() => {
                _ = ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY))
            }
            Value::String(id) => fields::id_menu(ui, key, id, &options),
            Value::Array(items) => {
                items.iter_mut().for_each(|item| self.control(ui, key, &schema["items"], item))
            }
            Value::Number(number) => {
                let mut shown = number.as_f64().unwrap_or_default();
                let range = schema["minimum"].as_f64().unwrap_or(0.0)
                    ..=schema["maximum"].as_f64().unwrap_or(f64::from(u16::MAX));
                let is_whole = schema["type"] == "integer";
                let speed = match is_whole {
                    false if *range.end() <= 10.0 => 0.01,
                    _ => ((range.end() - range.start()) / 2000.0).clamp(0.1, 5.0),
                };
                let drag =
                    DragValue::new(&mut shown).range(range).clamp_existing_to_range(false).speed(speed);
                let drag = if is_whole {
                    drag.fixed_decimals(0)
                } else {
                    drag.custom_formatter(|it, _| (it as f32).to_string())
                };
                if ui.add(drag.suffix(unit_of(key))).changed() {
                    *value = if is_whole { json!(shown.round() as i64) } else { json!(shown) };
                }
            }
            Value::Null | Value::Object(_) => {}
        }
    }

    /// The words or ids that a key allows, with their names. None for free text.
    fn options(&self, key: &str, schema: &Value) -> Vec<(String, String)> {
        match key {
            "weapon" => types::choices(self.rules, Entry::Weapon(0)),
            "nation" => {
                [vec![(String::new(), "None".to_owned())], types::choices(self.rules, Entry::Nation(0))]
                    .concat()
            }
            "units" => types::choices(self.rules, Entry::Unit(0)),
            "platoons" => types::templates(self.rules, |it| !it.units.is_empty()),
            "companies" => types::templates(self.rules, |it| it.units.is_empty() && it.companies.is_empty()),
            _ => scenario::words(schema)
                .into_iter()
                .map(|word| (word.to_owned(), capitalised(&word.replace('-', " "))))
                .collect(),
        }
    }

    fn first_value(&self, key: &str, schema: &Value) -> Value {
        match schema["type"].as_str().unwrap_or("string") {
            "object" => self
                .properties(schema)
                .into_iter()
                .map(|(key, it)| (key, self.first_value(key, it)))
                .collect(),
            "array" => (0..schema["minItems"].as_u64().unwrap_or(0))
                .map(|_| self.first_value(key, &schema["items"]))
                .collect(),
            "boolean" => json!(false),
            "integer" if schema["minimum"] == EARLIEST_YEAR => json!(Armies::USUAL_YEAR),
            "integer" | "number" => json!(schema["minimum"].as_f64().unwrap_or(0.0).ceil().max(1.0) as i64),
            _ => json!(self.options(key, schema).into_iter().next().unwrap_or_default().0),
        }
    }
}

/// A key's name and meaning, and if it is the entry's own a cross. Returns whether that was clicked.
fn label(ui: &mut Ui, key: &str, schema: &Value, is_own: bool) -> bool {
    let (area, name) = ui.allocate_exact_size(vec2(fields::LABEL_WIDTH, 22.0), Sense::hover());
    widgets::line(
        ui,
        area,
        &capitalised(&key.replace('_', " ")),
        theme::font(12.5),
        if is_own { theme::WARNING } else { theme::DIM },
    );
    let cross = area.with_min_x(area.right() - 12.0).translate(vec2(4.0, 0.0));
    let taken_back = is_own && {
        let response = ui.interact(cross, name.id.with("back"), Sense::CLICK);
        let hint = format!("Take back {key}");
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &hint));
        ui.painter().text(
            cross.center(),
            Align2::CENTER_CENTER,
            "×",
            theme::bold(14.0),
            if response.hovered() { theme::BAD } else { theme::TEXT },
        );
        response.clicked()
    };
    schema["description"]
        .as_str()
        .into_iter()
        .for_each(|meaning| _ = name.clone().on_hover_text(meaning.replace('\n', " ")));
    taken_back
}

fn unit_of(key: &str) -> &'static str {
    match key {
        "height" | "optics" | "thermal" | "radar" | "range" | "min_range" | "blast" => " m",
        "armour" | "shaped_armour" | "penetration" => " mm",
        "speed" => " km/h",
        "velocity" => " m/s",
        "reload" => " s",
        "cost" => " points",
        "rounds" => " rounds",
        _ => "",
    }
}
