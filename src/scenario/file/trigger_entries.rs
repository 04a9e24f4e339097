//! The entries of triggers.

use model::MAX_WAYPOINTS;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use terrain::Cell;

use super::{FireMissionEntry, MAX_MINUTES, WaypointEntry};

/// It fires once, when its condition first holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TriggerEntry {
    pub id: String,
    pub when: When,
    /// For `time`: minutes into the battle.
    #[schemars(range(min = 0, max = MAX_MINUTES))]
    pub minute: Option<f32>,
    /// For all but `time`: the side that takes, loses, enters or sights.
    pub side: Option<String>,
    /// For `taken` and `holds`.
    pub objective: Option<String>,
    /// For `losses`: how many units.
    #[schemars(range(min = 1, max = 20_000))]
    pub losses: Option<u32>,
    /// For `exited`: how many units.
    #[schemars(range(min = 1, max = 20_000))]
    pub units: Option<u32>,
    /// For `entered`: a corner of the area.
    pub from: Option<Cell>,
    /// For `entered`: the opposite corner.
    pub to: Option<Cell>,
    /// Conditions that must hold as well, at the same moment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 20))]
    pub and: Vec<ConditionEntry>,
    /// Conditions of which any one will do in place of those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 20))]
    pub or: Vec<ConditionEntry>,
    /// The id of a trigger that must have fired first.
    pub after: Option<String>,
    /// Minutes that must have passed since that one fired.
    #[schemars(range(min = 0, max = MAX_MINUTES))]
    pub delay_minutes: Option<f32>,
    /// The id of a trigger that must not have fired.
    pub unless: Option<String>,
    /// The percentage chance that it fires, rolled once.
    #[schemars(range(max = 100))]
    pub chance: Option<u8>,
    /// Shown on screen and in the log.
    pub message: Option<String>,
    /// The side that gets the message. Both without it.
    pub tell: Option<String>,
    /// Formations that stay off the map until now.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 1000))]
    pub reinforce: Vec<String>,
    /// The formation that gets the `orders` or the `mission`.
    pub formation: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_WAYPOINTS))]
    pub orders: Vec<WaypointEntry>,
    pub mission: Option<super::MissionEntry>,
    pub go: Option<SignalEntry>,
    pub fire_mission: Option<FireMissionEntry>,
    /// Formations, scripted or on a mission, that their side's AI commands from now on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 1000))]
    pub release: Vec<String>,
    pub score: Option<ScoreEntry>,
    /// Whether it ends the battle. The higher score wins.
    pub end: Option<bool>,
}

/// A further condition of a trigger.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConditionEntry {
    pub when: When,
    /// For `time`: minutes into the battle.
    #[schemars(range(min = 0, max = MAX_MINUTES))]
    pub minute: Option<f32>,
    /// For all but `time`: the side that takes, loses, enters or sights.
    pub side: Option<String>,
    /// For `taken` and `holds`.
    pub objective: Option<String>,
    /// For `losses`: how many units.
    #[schemars(range(min = 1, max = 20_000))]
    pub losses: Option<u32>,
    /// For `exited`: how many units.
    #[schemars(range(min = 1, max = 20_000))]
    pub units: Option<u32>,
    /// For `entered`: a corner of the area.
    pub from: Option<Cell>,
    /// For `entered`: the opposite corner.
    pub to: Option<Cell>,
}

impl TriggerEntry {
    /// The one that its own keys give.
    pub fn condition(&self) -> ConditionEntry {
        let TriggerEntry { when, minute, losses, units, from, to, .. } = *self;
        ConditionEntry {
            when,
            minute,
            side: self.side.clone(),
            objective: self.objective.clone(),
            losses,
            units,
            from,
            to,
        }
    }
}

/// Points for a side.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScoreEntry {
    pub side: String,
    #[schemars(range(max = 1_000_000))]
    pub points: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum When {
    /// At a `minute`.
    #[default]
    Time,
    /// The `side` takes the `objective`.
    Taken,
    /// The `side` has lost `losses` units.
    Losses,
    /// A unit of the `side` is between `from` and `to`.
    Entered,
    /// The `side` has sighted an enemy.
    Contact,
    /// The `side` holds the `objective`.
    Holds,
    /// So many `units` of the `side` have left by its exits.
    Exited,
}

impl When {
    /// The keys that this kind of condition needs.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            When::Time => &["minute"],
            When::Taken | When::Holds => &["side", "objective"],
            When::Exited => &["side", "units"],
            When::Losses => &["side", "losses"],
            When::Entered => &["side", "from", "to"],
            When::Contact => &["side"],
        }
    }
}

/// Releases the side's marches, fire missions and demolitions that wait for this signal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SignalEntry {
    pub side: String,
    #[schemars(range(min = 1, max = 9))]
    pub signal: u8,
}
