//! The types in which routes are requested and returned.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use terrain::{Cell, Class, Metres, Point};

/// What a route makes least: distance, time or losses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PathMode {
    Shortest,
    #[default]
    Quickest,
    Covered,
}

impl PathMode {
    pub const ALL: [PathMode; 3] = [PathMode::Shortest, PathMode::Quickest, PathMode::Covered];
}

/// Which cells are open to a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mobility {
    pub class: Class,
    pub swims: bool,
}

impl Mobility {
    /// How many there are, for tables with a place for each.
    pub(super) const COUNT: usize = 8;

    pub(super) fn index(self) -> usize {
        self.class as usize * 2 + usize::from(self.swims)
    }

    pub(super) fn from_index(index: usize) -> Mobility {
        let class = [Class::Foot, Class::Wheeled, Class::Tracked, Class::Air][index / 2];
        Mobility { class, swims: index % 2 == 1 }
    }

    /// What a group is held to: its most awkward class, and swimming only if all swim.
    pub fn of_group(movers: &[Mover]) -> Mobility {
        let has = |class: &Class| movers.iter().any(|mover| mover.mobility.class == *class);
        let class = [Class::Wheeled, Class::Tracked, Class::Foot].into_iter().find(has).unwrap_or(Class::Air);
        Mobility { class, swims: movers.iter().all(|mover| mover.mobility.swims) }
    }
}

/// A kind of unit on the move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mover {
    pub mobility: Mobility,
    /// Metres a second on a level road.
    pub road_speed: f32,
}

/// Something on a cell that the static terrain does not show. All but a laid bridge only add cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    /// Closed to everything on the ground.
    Mines,
    /// Closed to men on foot and to wheels; tracks crush it.
    Wire,
    /// Closed to vehicles.
    Ditch,
    /// Slows vehicles, which must squeeze past.
    Wreck,
    /// A fallen building: slower on foot, and still closed to vehicles.
    Rubble,
    /// Closed to everything on the ground.
    BridgeDown,
    /// A sighted enemy standing still: closed to everything on the ground.
    Enemy,
    /// An assault bridge. It makes deep water as good as a ford.
    LaidBridge,
}

impl Mark {
    /// Those that can be laid and breached.
    pub const OBSTACLES: [Mark; 3] = [Mark::Mines, Mark::Wire, Mark::Ditch];
}

/// The danger on each cell, as covered routes weigh it.
#[derive(Clone)]
pub struct Danger {
    /// For each cell of the map.
    pub levels: Arc<Vec<u32>>,
    /// What each level adds to the cost of a step, as a share of that cost.
    pub price: f32,
    /// The enemy is placed near enough to the route for dead ground to count as safe. Otherwise he might be
    /// anywhere, so the route keeps to cover as well.
    pub is_near: bool,
    pub detour: Detour,
}

/// How far aside a route may go. The way by any cell of it, as the crow flies, is at most `times` the longest such way
/// on the quickest route, and `more`.
#[derive(Clone, Copy)]
pub struct Detour {
    /// At least 1.
    pub times: f32,
    /// At least a cell.
    pub more: Metres,
    /// That way may be this long, if the danger on the best within those limits costs more than so much driving.
    pub at_need: Metres,
    /// Such a long way is taken only if its own danger costs less than so much driving.
    pub bearable: Metres,
}

impl Detour {
    /// It goes no further, however deadly the way.
    pub const fn at_most(times: f32, more: Metres) -> Detour {
        Detour { times, more, at_need: Metres(0.0), bearable: Metres(0.0) }
    }
}

/// The part of a journey that lies in one cell.
#[derive(Clone, Copy)]
pub struct Step {
    pub cell: Cell,
    pub from: Point,
    pub to: Point,
    pub seconds: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// The grid path, both ends included.
    pub cells: Vec<Cell>,
    /// The straightened path, from the first cell's centre to the last's.
    pub points: Vec<Point>,
    /// Of the grid path.
    pub length: Metres,
    /// Along `points`, at the slowest mover's pace.
    pub seconds: f32,
    /// 0 to 1.
    pub exposure: f32,
    /// What the search made least. It is the same in both directions.
    pub cost: u64,
}
