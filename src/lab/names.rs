//! JSON for outside readers, with the scenario's own names in place of ids.

use std::sync::Arc;

use model::{
    BySide, Event, FormationId, FormationView, ObjectiveId, Setting, SideId, SideView, SupportId, Tick,
    UnitId,
};
use scenario::Scenario;
use serde::Serialize;
use serde_json::{Map, Value, json};

pub struct IdNames {
    pub setting: Arc<Setting>,
    pub units: BySide<String>,
    pub formations: BySide<String>,
    pub support: BySide<String>,
}

impl IdNames {
    pub fn of(scenario: &Scenario) -> IdNames {
        IdNames {
            setting: scenario.setting.clone(),
            units: scenario.unit_names(),
            formations: scenario.formations.map(|formation| formation.id.clone()),
            support: scenario.support.map(|support| support.id.clone()),
        }
    }

    /// It has only the side's own forces, so no answer tells a bot which names the enemy has.
    pub fn of_seat(view: &SideView, side: SideId, support: Vec<String>) -> IdNames {
        let names = |it: &FormationView| {
            (1..=view.units_of(it.id).len()).map(|number| format!("{}.{number}", it.key)).collect::<Vec<_>>()
        };
        IdNames {
            setting: view.setting.clone(),
            units: view.formations.iter().flat_map(names).map(|name| (side, name)).collect(),
            formations: view.formations.iter().map(|formation| (side, formation.key.to_string())).collect(),
            support: support.into_iter().map(|id| (side, id)).collect(),
        }
    }

    pub fn side(&self, side: SideId) -> &str {
        &self.setting.sides[side].id
    }

    /// `{"t": 12, "event": "arrived", ...}`
    pub fn event(&self, tick: Tick, event: &Event) -> Value {
        let mut line = Map::new();
        if let Value::Object(tagged) = self.json(event)
            && let Some((name, Value::Object(fields))) = tagged.into_iter().next()
        {
            line = fields;
            line.remove("tick");
            line.insert("event".into(), name.into());
        }
        line.insert("t".into(), tick.0.into());
        line.into()
    }

    /// A field's name says what kind of id it holds.
    pub fn json(&self, value: &impl Serialize) -> Value {
        self.renamed(json!(value))
    }

    pub fn renamed(&self, mut value: Value) -> Value {
        self.rename("", &mut value);
        value
    }

    fn rename(&self, field: &str, value: &mut Value) {
        match value {
            Value::Object(fields) => fields.iter_mut().for_each(|(field, value)| self.rename(field, value)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.rename(field, item)),
            Value::String(side) if matches!(field, "side" | "winner" | "holder") => {
                *side = self.side(if side == "first" { SideId::First } else { SideId::Second }).to_owned();
            }
            Value::Number(number) if number.is_f64() => *value = json!(number.as_f64().map(rounded)),
            Value::Number(number) => {
                if let Some(name) = number.as_u64().and_then(|id| self.name(field, id.try_into().ok()?)) {
                    *value = name.as_str().into();
                }
            }
            _ => {}
        }
    }

    fn name(&self, field: &str, id: u16) -> Option<&String> {
        let setting = &self.setting;
        match field {
            "unit" | "killer" | "aboard" => self.units.find(UnitId(id)),
            "formation" | "by" | "parent" | "on-map" => self.formations.find(FormationId(id)),
            "kind" | "killer_kind" | "identified" => {
                setting.rules.units.get(usize::from(id)).map(|it| &it.id)
            }
            "weapon" => setting.rules.weapons.get(usize::from(id)).map(|it| &it.id),
            "objective" => setting.objective(ObjectiveId(id)).map(|it| &it.id),
            "off-map" => self.support.find(SupportId(id)),
            _ => None,
        }
    }
}

/// To three places, and towards zero so that a position stays in its cell.
pub fn rounded(figure: f64) -> f64 {
    (figure * 1000.0).trunc() / 1000.0
}
