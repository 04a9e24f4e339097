//! The scenario file as an author writes it. The comments and ranges here become the JSON Schema,
//! and the reader checks every file against that schema.

mod campaign;
mod entries;
mod pack;
mod print;
pub(super) mod schema;
mod trigger_entries;

use model::FigureTables;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use campaign::{BattleEntry, CampaignFile, MAX_BATTLES};
pub use entries::*;
pub use pack::{MAX_PACKS, PackFile};
pub use print::word;
pub(super) use print::{as_section, is_list_of_tables, to_table};
pub use schema::{choices, schema_text, words};
pub use trigger_entries::*;

use model::{Allowance, Nation, Template, UnitType, Weapon, Weather};
use terrain::{Bearing, Cell};

/// The version of the file format that this release reads and writes.
pub const FORMAT: u32 = 1;
/// The longest battle: a day.
pub const MAX_MINUTES: u32 = 1440;

/// Some of the keys of a unit type, weapon, template or nation.
pub type Figures = serde_json::Map<String, serde_json::Value>;

/// A Defilade scenario. A cell is [x, y] from the top left, 30 m square.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScenarioFile {
    /// The version of the file format: 1.
    #[schemars(range(min = 1, max = FORMAT))]
    pub format: u32,
    pub name: String,
    /// A line or two for the list of scenarios.
    pub description: Option<String>,
    /// The time limit.
    #[schemars(range(min = 1, max = MAX_MINUTES))]
    pub minutes: u32,
    /// The same seed and orders give the same battle. 0 without it.
    #[schemars(range(max = i64::MAX))]
    pub seed: Option<u64>,
    /// Whether orders take time to arrive. True without it.
    pub command_delay: Option<bool>,
    /// Whether units can be suppressed and routed. True without it.
    pub morale: Option<bool>,
    /// Rule packs: files beside this one, in the user's folder, or shipped.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_PACKS))]
    pub include: Vec<String>,
    pub map: MapEntry,
    pub conditions: Option<ConditionsEntry>,
    /// Changes to the figures of the rules. `assets/rules.toml` explains each.
    #[serde(default, skip_serializing_if = "FigureTables::is_empty")]
    #[schemars(schema_with = "schema::rule_figures")]
    pub rules: FigureTables,
    /// Exactly two.
    #[serde(rename = "side")]
    #[schemars(length(equal = 2))]
    pub sides: Vec<SideEntry>,
    #[serde(rename = "objective", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 100))]
    pub objectives: Vec<ObjectiveEntry>,
    #[serde(rename = "zone", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 100))]
    pub zones: Vec<ZoneEntry>,
    #[serde(rename = "formation", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 30_000))]
    pub formations: Vec<FormationEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 200))]
    pub support: Vec<SupportEntry>,
    /// Missions that are in the batteries' queues at the start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 1000))]
    pub fire_plan: Vec<FireMissionEntry>,
    #[serde(rename = "demolition", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 200))]
    pub demolitions: Vec<DemolitionEntry>,
    #[serde(rename = "obstacle", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 20_000))]
    pub obstacles: Vec<ObstacleEntry>,
    /// What the sides are told of each other before the battle.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 200))]
    pub intelligence: Vec<IntelligenceEntry>,
    #[serde(rename = "trigger", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 1000))]
    pub triggers: Vec<TriggerEntry>,
    #[serde(rename = "place", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 20_000))]
    pub places: Vec<PlaceEntry>,
    /// New unit types, or changes to the built-in ones.
    #[serde(rename = "unit", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "schema::changes_to::<UnitType>")]
    pub units: Vec<Figures>,
    /// New weapons, or changes to the built-in ones.
    #[serde(rename = "weapon", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "schema::changes_to::<Weapon>")]
    pub weapons: Vec<Figures>,
    /// New ready-made formations, or changes to the built-in ones.
    #[serde(rename = "template", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "schema::changes_to::<Template>")]
    pub templates: Vec<Figures>,
    /// New nations, or changes to the built-in ones.
    #[serde(rename = "nation", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "schema::changes_to::<Nation>")]
    pub nations: Vec<Figures>,
}

/// The ground: typed `rows`, or a `terrain` picture. File paths are relative to the scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MapEntry {
    /// One letter a cell: `.` open, `:` field, `=` road, `T` forest, `#` building, `^` rocks, `~` deep
    /// water, `B` bridge, `f` ford, `,` marsh, `X` impassable.
    pub rows: Option<String>,
    /// A PNG with one pixel a cell and one colour a terrain.
    pub terrain: Option<String>,
    /// A 16-bit grey PNG of heights in decimetres. Flat without it.
    pub height: Option<String>,
    /// Metres added to every height.
    #[schemars(range(min = -12_000, max = 9000))]
    pub height_base: Option<f32>,
    /// A JSON file with the smooth courses of roads and rivers, for drawing only.
    pub lines: Option<String>,
    /// Shown on screen, for a map made from other people's data.
    pub credit: Option<String>,
}

/// Light and weather.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConditionsEntry {
    /// The time of day at the start, such as "05:30". Noon without it.
    pub start: Option<String>,
    pub weather: Option<Weather>,
    /// Compass degrees.
    #[schemars(range(min = -360, max = 360))]
    pub wind_from: Option<Bearing>,
    /// Metres a second.
    #[schemars(range(min = 0, max = 40))]
    pub wind_speed: Option<f32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SideEntry {
    pub id: String,
    /// For the screen. The id without it.
    pub name: Option<String>,
    /// Who commands it when no player does. `commander` without it.
    pub ai: Option<AiName>,
    pub allowance: Option<Allowance>,
    /// It breaks off on losing this percentage of its points, and 100 fights to the last. Without it,
    /// `rules.cohesion.break_at`, or 100 where `morale` is off.
    #[schemars(range(min = 1, max = 100))]
    pub break_at: Option<u8>,
    /// Shown to this side before the battle.
    pub briefing: Option<String>,
    /// Phase lines, axes, areas and notes on this side's map and in its briefing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = model::MAX_DRAWINGS))]
    pub drawings: Vec<model::Drawing>,
}

/// The built-in AIs. A scenario can never name a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AiName {
    /// Written orders only.
    None,
    Baseline,
    #[default]
    Commander,
    CommanderEasy,
    CommanderHard,
}

/// A name printed on the map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlaceEntry {
    pub name: String,
    pub at: Cell,
}

/// Seconds after midnight, from "05:30" or "05:30:15".
pub fn parse_time_of_day(text: &str) -> Option<u32> {
    let parts: Vec<u32> = text.trim().split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    match parts[..] {
        [hour @ 0..24, minute @ 0..60] => Some(hour * 3600 + minute * 60),
        [hour @ 0..24, minute @ 0..60, second @ 0..60] => Some(hour * 3600 + minute * 60 + second),
        _ => None,
    }
}

/// "05:30", from seconds after midnight.
pub fn time_of_day_text(seconds: u32) -> String {
    format!("{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60)
}
