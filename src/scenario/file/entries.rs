//! The entries that put forces, goals and preparations on the map.

use model::plan::{MAX_MISSION_FORCES, MAX_MISSION_POINTS, MissionTask};
use model::{
    FireDiscipline, MAX_FIRE_RADIUS, MAX_FIRE_SECONDS, MAX_LIFT, MAX_WAYPOINTS, ObstacleKind, Shape, Shell,
    Task, Training, UnderFire,
};
use nav::PathMode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use terrain::{Bearing, Cell, Metres};

use super::MAX_MINUTES;

pub const MAX_POINTS_PER_MINUTE: u32 = 10_000;

/// A platoon (`units`, or a platoon's `template`), a ready-made company or battalion (its `template`), or one that
/// others name as their `parent`. A formation takes from those above it what it leaves out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FormationEntry {
    pub id: String,
    /// For the screen. The id without it.
    pub name: Option<String>,
    pub side: String,
    /// The id of its company or battalion.
    pub parent: Option<String>,
    /// A ready-made platoon, company or battalion.
    pub template: Option<String>,
    /// Unit types, such as "m1".
    #[schemars(length(min = 1, max = 500))]
    pub units: Option<Vec<String>>,
    /// The first unit stands here, the rest nearby.
    pub at: Option<Cell>,
    /// Compass degrees. Without it, towards its first waypoint or else the middle of the map.
    #[schemars(range(min = -360, max = 360))]
    pub facing: Option<Bearing>,
    pub shape: Option<Shape>,
    /// Metres between units.
    #[schemars(range(min = 10, max = 500))]
    pub spacing: Option<Metres>,
    pub fire: Option<FireDiscipline>,
    /// It opens fire on vehicles at this range, unless it is under fire. Without it, when the shot is a good one.
    #[schemars(range(min = 0, max = 50_000))]
    pub armour_range: Option<Metres>,
    /// The same for men on foot.
    #[schemars(range(min = 0, max = 50_000))]
    pub infantry_range: Option<Metres>,
    /// A preset of the five keys that follow. Any of them that is given beside it, or under it, comes first.
    pub drills: Option<model::Drills>,
    pub under_fire: Option<UnderFire>,
    pub under_shells: Option<model::UnderShells>,
    pub carriers: Option<model::Carriers>,
    /// The percentage of its units lost at which a platoon withdraws by itself.
    #[schemars(range(min = 1, max = 100))]
    pub withdraw_at: Option<u8>,
    /// A halted vehicle changes its position after firing so many rounds from it.
    #[schemars(range(min = 1, max = 100))]
    pub relocate_after: Option<u8>,
    /// What its vehicles switch on in the dark, when the enemy is near.
    pub searchlight: Option<model::Searchlight>,
    pub training: Option<Training>,
    /// Its men are away from their weapons until they take alarm.
    pub unready: Option<bool>,
    /// Whether squads start in their carriers. Without it they do in a template that is not dug in.
    pub mounted: Option<bool>,
    pub dug_in: Option<bool>,
    /// The percentage of its ammunition that it starts with.
    #[schemars(range(max = 100))]
    pub ammunition: Option<u8>,
    /// For those of a platoon's units that do not start whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 500))]
    pub condition: Vec<UnitStateEntry>,
    /// The side's AI leaves it to its written orders and to triggers, until one names it in `release`.
    pub scripted: Option<bool>,
    /// It comes onto the map this many minutes into the battle.
    #[schemars(range(min = 0, max = MAX_MINUTES))]
    pub arrive_minute: Option<f32>,
    /// Whether its orders are a patrol, visited in the best order over and over.
    pub patrol: Option<bool>,
    /// Waypoints, followed from the moment it is on the map.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_WAYPOINTS))]
    pub orders: Vec<WaypointEntry>,
    /// In place of orders: what it is to achieve, in its own way.
    pub mission: Option<MissionEntry>,
}

/// A mission, which a subordinate commander plans and leads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MissionEntry {
    pub task: MissionTask,
    pub at: Cell,
    /// The axis. In a delay, the positions to fight from on the way back to `at`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_MISSION_POINTS))]
    pub via: Vec<Cell>,
    /// When an attack crosses its start line, or a support opens fire. A delay keeps the enemy from `at` until then.
    #[schemars(range(min = 0, max = MAX_MINUTES))]
    pub minute: Option<f32>,
    /// The percentage of its strength on losing which it gives up.
    #[schemars(range(min = 1, max = 100))]
    pub losses: Option<u8>,
    /// The ids of `support` entries, or of platoons of mortars or guns, that are lent to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_MISSION_FORCES))]
    pub batteries: Vec<String>,
    /// Other formations that carry it out with this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_MISSION_FORCES - 1))]
    pub with: Vec<String>,
    /// Where an attack forms up.
    pub start_line: Option<Cell>,
    /// The places from which an attack is supported by fire.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_MISSION_POINTS))]
    pub support: Vec<Cell>,
}

impl MissionEntry {
    pub fn cells_mut(&mut self) -> impl Iterator<Item = &mut Cell> {
        [&mut self.at].into_iter().chain(&mut self.via).chain(&mut self.start_line).chain(&mut self.support)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UnitStateEntry {
    /// Its place in the platoon, from 1.
    #[schemars(range(min = 1, max = 500))]
    pub unit: u16,
    /// Of a squad.
    #[schemars(range(min = 1, max = 50))]
    pub men: Option<u8>,
    /// Of a vehicle.
    pub damage: Option<UnitDamage>,
    /// A percentage. The platoon's without it.
    #[schemars(range(max = 100))]
    pub ammunition: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UnitDamage {
    Immobilised,
    Disarmed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WaypointEntry {
    pub to: Cell,
    pub path: Option<PathMode>,
    pub task: Option<Task>,
    pub shape: Option<Shape>,
    /// Metres between units on this leg.
    #[schemars(range(min = 10, max = 500))]
    pub spacing: Option<Metres>,
    /// Compass degrees, on arrival.
    #[schemars(range(min = -360, max = 360))]
    pub facing: Option<Bearing>,
    /// Waits this long before setting out.
    #[schemars(range(max = 86_400))]
    pub wait_seconds: Option<u32>,
    /// Sets out no sooner than this minute of the battle.
    #[schemars(range(min = 0, max = MAX_MINUTES))]
    pub wait_until_minute: Option<f32>,
    /// Sets out when its side gives this go signal.
    #[schemars(range(min = 1, max = 9))]
    pub wait_signal: Option<u8>,
    /// Sets out, and keeps its pace, so as to be there at this minute of the battle.
    #[schemars(range(min = 0, max = MAX_MINUTES))]
    pub arrive_minute: Option<f32>,
    /// The cell that it faces on arrival. For `position` and `defend`, each unit takes a place with a view of it.
    pub watch: Option<Cell>,
    /// Its squads go on foot, however long the way.
    pub walk: Option<bool>,
}

impl WaypointEntry {
    pub fn cells_mut(&mut self) -> impl Iterator<Item = &mut Cell> {
        [&mut self.to].into_iter().chain(&mut self.watch)
    }
}

/// Ground that is worth points to the side that holds it at the end, or an exit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObjectiveEntry {
    pub id: String,
    /// For the screen. The id without it.
    pub name: Option<String>,
    pub at: Cell,
    /// Metres. 300 without it.
    #[schemars(range(min = 1, max = 50_000))]
    pub radius: Option<Metres>,
    /// 100 without it.
    #[schemars(range(max = 1_000_000))]
    pub points: Option<u32>,
    /// The side that holds it at the start.
    pub held_by: Option<String>,
    pub kind: Option<ObjectiveKind>,
    /// For an `exit`: the side whose units leave the map on arriving here.
    pub side: Option<String>,
    /// To whoever holds it, for each minute.
    #[schemars(range(max = MAX_POINTS_PER_MINUTE))]
    pub points_per_minute: Option<u32>,
    /// The only side that knows of it, and can score by it. Both without it.
    pub known_to: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ObjectiveKind {
    #[default]
    Hold,
    /// Its `points` go by the share of the side's force that has left the map here.
    Exit,
}

impl ObjectiveEntry {
    pub const RADIUS: Metres = Metres(300.0);
    pub const POINTS: u32 = 100;
}

/// A rectangle, both corners included, in which a side may deploy before the battle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ZoneEntry {
    pub side: String,
    pub from: Cell,
    pub to: Cell,
}

/// A rectangle or a line, both ends included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObstacleEntry {
    pub kind: ObstacleKind,
    pub side: String,
    pub from: Cell,
    pub to: Cell,
    /// Whether it is only the straight line between the two cells.
    pub line: Option<bool>,
    /// Whether both sides know of it. Only its own does without it.
    pub known: Option<bool>,
}

/// What a side is told of the enemy before the battle: a `formation`, or a suspected position `at` a cell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct IntelligenceEntry {
    /// The side that is told.
    pub side: String,
    /// An enemy formation. The side learns where each of its units starts, and what it is.
    pub formation: Option<String>,
    /// A suspected position, which need not be true.
    pub at: Option<Cell>,
    /// Metres from `at` within which the enemy may be. 150 without it.
    #[schemars(range(min = 0, max = IntelligenceEntry::WIDEST.0))]
    pub radius: Option<Metres>,
}

impl IntelligenceEntry {
    pub const RADIUS: Metres = Metres(150.0);
    pub const WIDEST: Metres = Metres(5000.0);
}

/// An off-map battery or a flight of aircraft.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SupportEntry {
    pub id: String,
    /// For the screen. The weapon's name without it.
    pub name: Option<String>,
    pub side: String,
    /// An indirect weapon or a bomb, such as "howitzer-155" or "bombs".
    pub weapon: String,
    /// Guns in the battery, or aircraft in the flight.
    #[schemars(range(min = 1, max = 36))]
    pub guns: u8,
    /// Volleys, or sorties, for the whole battle.
    #[schemars(range(min = 1, max = 1000))]
    pub volleys: u16,
}

/// Calls fire on a cell, a line or an area.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FireMissionEntry {
    /// The id of a `support` entry, or of a platoon of mortars or guns.
    pub battery: String,
    pub at: Cell,
    pub shell: Option<Shell>,
    /// It may be left out of a mission that has `minutes` or `lift_within`.
    #[schemars(range(min = 1, max = 50))]
    pub volleys: Option<u8>,
    /// It is kept up for this long, with its volleys spread over the time.
    #[schemars(range(min = 0.1, max = MAX_FIRE_SECONDS / 60))]
    pub minutes: Option<f32>,
    /// It ends once a friend on the ground is within so many metres of the target.
    #[schemars(range(min = 0, max = MAX_LIFT.0))]
    pub lift_within: Option<Metres>,
    /// Spreads the shells along the line from `at` to here.
    pub to: Option<Cell>,
    /// Spreads them over so many metres all round.
    #[schemars(range(min = 0, max = MAX_FIRE_RADIUS.0))]
    pub radius: Option<Metres>,
    /// The minute of the battle at which the first volley lands.
    #[schemars(range(min = 0, max = MAX_MINUTES))]
    pub minute: Option<f32>,
    /// The go signal on which it is fired.
    #[schemars(range(min = 1, max = 9))]
    pub signal: Option<u8>,
}

/// A bridge that is prepared for demolition. Only its own side knows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DemolitionEntry {
    pub side: String,
    /// A cell of the bridge.
    pub at: Cell,
    /// The go signal that blows it. An order always can.
    #[schemars(range(min = 1, max = 9))]
    pub signal: Option<u8>,
    /// The formation that must be near to fire it. Without it, any of the side's units will do.
    pub party: Option<String>,
}
