//! A bot's answer to a turn: `{"orders": [...]}`, with names for its own forces, or first some questions.

use anyhow::{Context, Result, bail, ensure};
use model::{BySide, ForceId, Order, SideId, UnitId, same_id};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::questions::Question;
use crate::names::IdNames;

/// The most orders in one answer.
const MAX_ORDERS: usize = 10_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct WrittenReply {
    orders: Option<Vec<Map<String, Value>>>,
    questions: Option<Vec<Question>>,
}

pub enum Reply {
    /// Each as it was written, and as the battle takes it or why it cannot.
    Orders(Vec<(Value, Result<Order, String>)>),
    Questions(Vec<Question>),
}

pub fn read(line: &[u8], names: &IdNames, side: SideId) -> Result<Reply> {
    let nonsense =
        || format!("it sent `{}` in place of {{\"orders\": [...]}}", excerpt(&String::from_utf8_lossy(line)));
    let text = str::from_utf8(line).ok().context("it sent a line that is not UTF-8")?;
    let orders = match serde_json::from_str(text.trim_start_matches('\u{feff}')).with_context(nonsense)? {
        WrittenReply { orders: Some(orders), questions: None } => orders,
        WrittenReply { orders: None, questions: Some(questions) } => return Ok(Reply::Questions(questions)),
        _ => bail!(nonsense()),
    };
    ensure!(orders.len() <= MAX_ORDERS, "it sent over {MAX_ORDERS} orders at once");
    let read = |fields: Map<String, Value>| {
        let order = OwnForces { names, side }.order(fields.clone());
        let written = Value::Object(fields);
        let order = order
            .with_context(|| format!("it sent the invalid order `{}`", excerpt(&written.to_string())))?;
        Ok((written, order))
    };
    orders.into_iter().map(read).collect::<Result<_>>().map(Reply::Orders)
}

/// The order to move that a question is about.
pub fn march(mut fields: Map<String, Value>, names: &IdNames, side: SideId) -> Result<Order, String> {
    fields.insert("order".into(), "move".into());
    OwnForces { names, side }.order(fields).map_err(|error| format!("{error:#}"))?
}

/// A turn gives places with fractions, and a bot may send them back as they are. `stray` is set to any place that no
/// map could have.
fn places_to_cells(fields: &mut Map<String, Value>, stray: &mut Option<String>) {
    let places = fields.iter_mut().flat_map(|(key, value)| match (key.as_str(), value) {
        ("via" | "support" | "points", Value::Array(places)) => places.iter_mut().collect(),
        ("at" | "from" | "to" | "watch" | "start_line", place) => vec![place],
        _ => Vec::new(),
    });
    for place in places {
        if let Ok([x, y]) = <[f64; 2]>::deserialize(&*place).map(|place| place.map(f64::floor)) {
            let cell = [x as u16, y as u16];
            if cell.map(f64::from) != [x, y] {
                *stray = Some(format!("[{x}, {y}] is off the map"));
            }
            *place = json!(cell);
        }
    }
}

/// Whether this kind of order has a `who`, which is always its first field.
fn has_recipient(kind: Option<&Value>) -> bool {
    Order::deserialize(json!({ "order": kind }))
        .is_err_and(|error| error.to_string() == "missing field `who`")
}

fn excerpt(text: &str) -> String {
    text.trim().chars().take(120).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

struct OwnForces<'a> {
    names: &'a IdNames,
    side: SideId,
}

impl OwnForces<'_> {
    fn order(&self, mut fields: Map<String, Value>) -> Result<Result<Order, String>> {
        ensure!(!fields.contains_key("who"), "name a `formation`, or some `units`");
        for key in ["formation", "parent", "carriers", "passengers"] {
            if let Some(formation) = fields.get_mut(key) {
                *formation = self.formation(formation)?;
            }
        }
        if let Some(formation) = fields.get_mut("role").and_then(|role| role.get_mut("at-call-of")) {
            *formation = self.formation(formation)?;
        }
        if let Some(battery) = fields.get_mut("battery") {
            *battery = self.battery(battery)?;
        }
        for formation in fields.get_mut("formations").and_then(Value::as_array_mut).into_iter().flatten() {
            *formation = self.formation(formation)?;
        }
        for battery in fields.get_mut("batteries").and_then(Value::as_array_mut).into_iter().flatten() {
            *battery = self.battery(battery)?;
        }
        if has_recipient(fields.get("order")) {
            let who = match (fields.remove("formation"), fields.remove("units")) {
                (Some(formation), None) => json!({ "formation": formation }),
                (None, Some(Value::Array(units))) => {
                    json!({ "units": units.iter().map(|unit| self.unit(unit)).collect::<Result<Value>>()? })
                }
                _ => bail!("it needs a `formation`, or else a list of `units`"),
            };
            fields.insert("who".into(), who);
        }
        let mut stray = None;
        places_to_cells(&mut fields, &mut stray);
        if let Some(Value::Object(mission)) = fields.get_mut("mission") {
            places_to_cells(mission, &mut stray);
        }
        let waypoints = fields.get_mut("waypoints").and_then(Value::as_array_mut).into_iter().flatten();
        for waypoint in waypoints.filter_map(Value::as_object_mut) {
            places_to_cells(waypoint, &mut stray);
            if let Some(passengers) = waypoint.get_mut("passengers") {
                *passengers = self.formation(passengers)?;
            }
        }
        let order = serde_json::from_value(fields.into())?;
        Ok(stray.map_or(Ok(order), Err))
    }

    fn formation(&self, name: &Value) -> Result<Value> {
        self.find("formation", name, &self.names.formations)
    }

    fn unit(&self, name: &Value) -> Result<Value> {
        self.find("unit", name, &self.names.units)
    }

    fn battery(&self, battery: &Value) -> Result<Value> {
        match (battery.get("on-map"), battery.get("off-map")) {
            (Some(name), None) => Ok(json!({ "on-map": self.formation(name)? })),
            // Or by its place among the side's.
            (None, Some(Value::Number(place)))
                if let Some(name) =
                    place.as_u64().and_then(|place| self.names.support.of(self.side).get(place as usize)) =>
            {
                self.battery(&json!({ "off-map": name }))
            }
            (None, Some(name)) => Ok(json!({ "off-map": self.find("battery", name, &self.names.support)? })),
            _ => bail!("a battery is {{\"on-map\": NAME}} or {{\"off-map\": NAME}}"),
        }
    }

    fn find(&self, what: &str, name: &Value, all: &BySide<String>) -> Result<Value> {
        let is_it = |id: &String| name.as_str().is_some_and(|name| same_id(id, name));
        let unknown =
            || format!("{} has no {what} {}", self.names.side(self.side), excerpt(&name.to_string()));
        // Every kind of id has one form.
        Ok(json!(UnitId::new(self.side, all.of(self.side).iter().position(is_it).with_context(unknown)?)))
    }
}
