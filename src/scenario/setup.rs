//! A checked scenario, with every name resolved to an id. Only its `setting` is known to both sides.

use std::sync::Arc;

use model::{
    Allowance, Area, Battery, BySide, Demolition, Echelon, FormationId, ObjectiveId, ObstacleKind, Order,
    PlannedFire, Procedures, Setting, SideId, Tick, Training, TypeId, Waypoint, WeaponId,
};
use serde::{Deserialize, Serialize};
use terrain::{Bearing, Cell, Metres};

/// The most units in a scenario, both sides together.
pub const MAX_UNITS: usize = 20_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Scenario {
    pub setting: Arc<Setting>,
    pub seed: u64,
    pub formations: BySide<Formation>,
    pub obstacles: Vec<Obstacle>,
    pub support: BySide<Support>,
    pub triggers: Vec<Trigger>,
    pub allowances: [Allowance; 2],
    /// The percentage of its points on losing which each side breaks off.
    pub break_at: [u8; 2],
    /// The missions that are in the batteries' queues at the start.
    #[serde(default)]
    pub fire_plan: Vec<(Battery, PlannedFire)>,
    /// Those that formations have from the start, the larger formations first.
    #[serde(default)]
    pub missions: Vec<model::plan::Mission>,
    #[serde(default)]
    pub demolitions: Vec<Demolition>,
    /// What each side is told of its enemy.
    #[serde(default)]
    pub intelligence: Vec<(SideId, Report)>,
    /// The forces fight on afterwards, so the end does not show a side the true score.
    #[serde(default)]
    pub in_campaign: bool,
    /// Whether each side has lost its headquarters in an earlier battle of a campaign.
    #[serde(default)]
    pub lost_headquarters: [bool; 2],
    /// Only a campaign has any.
    #[serde(default)]
    pub remains: crate::Remains,
}

/// A platoon (it has units), a company (platoons name it as their parent) or a battalion (companies do).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formation {
    pub id: String,
    /// For the screen.
    pub name: String,
    pub side: SideId,
    pub parent: Option<FormationId>,
    pub units: Vec<TypeId>,
    /// Where its first unit stands. It means nothing for a company.
    pub at: Cell,
    pub facing: Bearing,
    pub procedures: Procedures,
    pub training: Training,
    /// Its squads start in its carriers.
    pub mounted: bool,
    pub dug_in: bool,
    /// Its men are away from their weapons until they take alarm.
    #[serde(default)]
    pub unready: bool,
    pub arrival: Arrival,
    /// Carried out from the moment it arrives, with no command delay.
    pub orders: Vec<Waypoint>,
    /// Its `orders` are a patrol.
    pub patrol: bool,
    /// The side's AI leaves it alone until a trigger releases it.
    #[serde(default)]
    pub scripted: bool,
    /// The percentage that it starts with, if not all.
    pub ammunition: Option<u8>,
    /// How each unit starts. It is empty if all are whole.
    #[serde(default)]
    pub states: Vec<crate::UnitState>,
}

/// When a formation comes onto the map. A platoon without its own takes its company's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arrival {
    #[default]
    Start,
    At(Tick),
    /// When a trigger calls it.
    Trigger,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    pub side: SideId,
    pub area: Area,
    /// The ends of a line across `area`, if it is only that.
    pub line: Option<[Cell; 2]>,
    /// To both sides.
    #[serde(default)]
    pub known: bool,
}

impl Obstacle {
    pub fn cells(&self) -> Vec<Cell> {
        match self.line {
            Some([from, to]) => from.line_to(to).collect(),
            None => self.area.cells().collect(),
        }
    }
}

/// One piece of intelligence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Report {
    /// Where each of its units starts, and what it is.
    Formation(FormationId),
    /// It need not be true.
    Position { at: Cell, radius: Metres },
}

/// An off-map battery (an `indirect` weapon) or a flight of aircraft (a `bomb`).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Support {
    pub id: String,
    pub name: String,
    pub side: SideId,
    pub weapon: WeaponId,
    /// Guns in the battery, or aircraft in the flight.
    pub guns: u8,
    /// Volleys, or sorties, for the whole battle.
    pub volleys: u16,
}

/// It fires once, on the first tick when its condition holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trigger {
    pub id: String,
    pub when: Condition,
    pub effects: Vec<Effect>,
    /// The trigger that must have fired first, by its place in the list, and the seconds that must have passed since.
    pub after: Option<(u16, u32)>,
    /// The trigger that must not have fired.
    pub unless: Option<u16>,
    /// The percentage chance that it fires when its time comes. If it does not then, it never does.
    pub chance: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Condition {
    Time(Tick),
    /// The side takes an objective that it did not hold.
    Taken {
        objective: ObjectiveId,
        side: SideId,
    },
    /// The side has lost this many units.
    Losses {
        side: SideId,
        units: u32,
    },
    /// One of the side's units is inside the area.
    Entered {
        side: SideId,
        area: Area,
    },
    /// The side has sighted an enemy.
    Contact {
        side: SideId,
    },
    /// The side holds the objective now.
    Holds {
        objective: ObjectiveId,
        side: SideId,
    },
    /// This many of the side's units have left by its exits.
    Exited {
        side: SideId,
        units: u32,
    },
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// To one side, or to both.
    Message {
        side: Option<SideId>,
        text: String,
    },
    Order {
        side: SideId,
        order: Order,
    },
    Reinforce(FormationId),
    /// Hands a scripted formation to its side's AI.
    Release(FormationId),
    Score {
        side: SideId,
        points: u32,
    },
    End,
}

impl Scenario {
    /// A formation, then its company or battalion, and so on up.
    pub fn chain_of_command(&self, formation: FormationId) -> impl Iterator<Item = FormationId> {
        chain_of_command(&self.formations, formation)
    }

    /// The enemy platoons whose starts a side is told, in the order of their ids.
    pub fn reported_platoons(&self, side: SideId) -> Vec<FormationId> {
        let is_reported = |id| self.intelligence.contains(&(side, Report::Formation(id)));
        let platoons = self.formations.with_ids().filter(|(_, it)| !it.units.is_empty());
        platoons.map(|(id, _)| id).filter(|id| self.chain_of_command(*id).any(is_reported)).collect()
    }

    /// The middle and radius of each position that a side is told to suspect.
    pub fn reported_positions(&self, side: SideId) -> impl Iterator<Item = (Cell, Metres)> {
        self.intelligence.iter().filter_map(move |(told, report)| match *report {
            Report::Position { at, radius } if *told == side => Some((at, radius)),
            _ => None,
        })
    }

    /// Each unit's platoon and type.
    pub fn units(&self) -> BySide<(FormationId, TypeId)> {
        let platoons = self.formations.with_ids();
        platoons.flat_map(|(id, it)| it.units.iter().map(move |kind| (it.side, (id, *kind)))).collect()
    }

    /// `a1.1`, `a1.2` and so on.
    pub fn unit_names(&self) -> BySide<String> {
        let numbered = self.formations.iter().flat_map(|it| (1..=it.units.len()).map(move |rank| (it, rank)));
        numbered.map(|(platoon, rank)| (platoon.side, format!("{}.{rank}", platoon.id))).collect()
    }
}

pub(crate) fn chain_of_command(
    formations: &BySide<Formation>,
    formation: FormationId,
) -> impl Iterator<Item = FormationId> {
    std::iter::successors(Some(formation), |id| formations[*id].parent).take(Echelon::ALL.len())
}
