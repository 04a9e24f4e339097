//! Orders: the only way in which a player, an AI, a script or a replay changes a battle.

use nav::PathMode;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use terrain::{Bearing, Cell, Map, Metres, Point};

use crate::plan::{Mission, Progress};
use crate::{
    Battery, ContactId, Drawing, Drills, FireRole, FormationId, LocatedId, ObstacleKind, PlannedFire,
    Procedures, Refusal, Role, Shell, Tick, UnitId, UnitType,
};

/// The most waypoints in one chain.
pub const MAX_WAYPOINTS: usize = 64;
/// The most points that a patrol puts in the best order.
pub const MAX_PATROL_POINTS: usize = 12;
/// The metres that may lie between units, and the most degrees of a facing either way.
pub const SPACINGS: std::ops::RangeInclusive<f32> = 5.0..=1000.0;
pub const MOST_DEGREES: f32 = 720.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "order", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Order {
    /// Replaces the chain of waypoints. It arrives after the command delay, unless it only amends
    /// the later legs of the march under way. A blocked goal becomes the nearest open cell.
    Move {
        who: Recipient,
        waypoints: Vec<Waypoint>,
    },
    /// Visits the points in the cheapest order, returns to the start, and goes round again.
    Patrol {
        who: Recipient,
        waypoints: Vec<Waypoint>,
    },
    /// Stops at once, and drops any order still on its way.
    Halt {
        who: Recipient,
    },
    /// Drops the orders to move that are still on their way to just these units. They go on with what they were doing.
    Recall {
        who: Recipient,
    },
    /// Puts a platoon under another company or battalion, and gives it any mission that all of that one has.
    Attach {
        formation: FormationId,
        parent: FormationId,
    },
    /// Leaves formations to a subordinate commander. It replaces any mission that they had.
    Mission(Mission),
    /// Takes a formation out of its mission. The orders that it has been given stand.
    TakeBack {
        formation: FormationId,
    },
    /// From a subordinate commander, for the side's log.
    Report {
        formation: FormationId,
        progress: Progress,
    },
    /// A company passes these on to its platoons.
    Procedures {
        formation: FormationId,
        procedures: Procedures,
    },
    /// Sets those of the standing procedures that a preset covers, and leaves the rest.
    Drills {
        formation: FormationId,
        drills: Drills,
    },
    /// Has units fire at a contact before any other, whatever their fire discipline, until it is destroyed
    /// or forgotten. With no contact it ends that, and any area fire.
    Target {
        who: Recipient,
        contact: Option<ContactId>,
    },
    /// Has units fire at the ground round a cell while they have nothing better to fire at, to pin whoever is there.
    AreaFire {
        who: Recipient,
        at: Cell,
        seconds: u16,
    },
    /// Has a platoon or company watch an arc, and open fire only inside it unless it is fired on. None lifts that.
    CoverArc {
        formation: FormationId,
        arc: Option<FireArc>,
    },
    /// Vehicles fire a salvo of smoke grenades towards the danger.
    PopSmoke {
        who: Recipient,
    },
    /// Halted units turn at once, and a march ends facing this way.
    Face {
        who: Recipient,
        facing: Bearing,
    },
    /// Releases every march, fire mission and demolition that waits for this signal.
    Go {
        signal: u8,
    },
    /// The side gives up the field, as if its losses had broken it.
    BreakOff,
    /// The side gives up the battle, whatever the score.
    Surrender,
    /// Offers a ceasefire, or takes the offer back. Once both sides offer one, the battle ends and is scored as it stands.
    Truce {
        #[serde(default = "yes")]
        offered: bool,
    },
    /// Has the squads of one platoon picked up by the carriers of another, and put down at `to`. The carriers then
    /// go back to where they were.
    Lift {
        carriers: FormationId,
        passengers: FormationId,
        to: Cell,
        #[serde(default)]
        path: PathMode,
    },
    /// Sends units to the nearest supply vehicle, and back when they are full.
    Rearm {
        who: Recipient,
    },
    /// Takes the place of the mission that the battery is on, and leaves its queue alone.
    FireMission {
        battery: Battery,
        at: Cell,
        shell: Shell,
        volleys: u8,
    },
    /// Adds a mission to a battery's queue.
    PlanFire {
        battery: Battery,
        mission: PlannedFire,
    },
    /// Ends the mission with this number, or takes it out of the queue.
    CancelFire {
        battery: Battery,
        number: u16,
    },
    /// Queues a mission on enemy guns that have been located, on the map or off it.
    CounterBattery {
        battery: Battery,
        target: LocatedId,
        volleys: u8,
    },
    /// Ends the mission that the battery is on. It goes on to the next in its queue.
    CeaseFire {
        battery: Battery,
    },
    /// Says who may use a battery without being told.
    Assign {
        battery: Battery,
        role: FireRole,
    },
    /// Draws on the side's map, and rubs that out again.
    Draw(Drawing),
    Erase(Drawing),
    /// Fires a prepared demolition at once, if its firing party is there to do it.
    Blow {
        at: Cell,
    },
    /// Marks a suspected enemy position, which covered routes then avoid. Or it takes away the mark, or the
    /// scenario's report, that covers the cell.
    Suspect {
        at: Cell,
        #[serde(default = "yes")]
        marked: bool,
    },
    /// Before the first tick: places a platoon inside one of its side's deployment zones.
    Deploy {
        formation: FormationId,
        at: Cell,
        facing: Bearing,
    },
    /// Before the first tick: has a platoon start dug in, or not, from the side's allowance.
    Entrench {
        formation: FormationId,
        dug_in: bool,
    },
    /// Before the first tick: lays one cell of obstacle from the side's allowance, or takes it up again.
    Lay {
        at: Cell,
        kind: Option<ObstacleKind>,
    },
    /// Before the first tick: the same along a line, for as far as the allowance goes. It passes over cells that
    /// will not take it.
    LayLine {
        from: Cell,
        to: Cell,
        kind: Option<ObstacleKind>,
    },
    /// Before the first tick: prepares a bridge for demolition from the side's allowance, or takes the charges
    /// off. With a `signal`, that blows it too.
    PrepareDemolition {
        at: Cell,
        prepared: bool,
        signal: Option<u8>,
    },
    /// Before the first tick: registers an artillery target, or strikes out the one on that cell.
    Register {
        at: Cell,
    },
}

impl Order {
    /// Those whose marches it replaces.
    pub fn movers(&self) -> Vec<Recipient> {
        match self {
            Order::Move { who, .. }
            | Order::Patrol { who, .. }
            | Order::Halt { who }
            | Order::Rearm { who } => vec![who.clone()],
            Order::Lift { carriers, passengers, .. } => {
                [*carriers, *passengers].map(Recipient::Formation).into()
            }
            _ => Vec::new(),
        }
    }
}

fn yes() -> bool {
    true
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Recipient {
    /// A platoon, or a company or battalion with all its platoons, marching as one body.
    Formation(FormationId),
    /// Some units, detached until their platoon gets its next order.
    Units(#[serde(deserialize_with = "each_once")] Vec<UnitId>),
}

/// An accepted order is kept in the replay, so it may be no longer than the side's forces make it.
fn each_once<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<UnitId>, D::Error> {
    let mut named = std::collections::BTreeSet::new();
    Ok(Vec::deserialize(deserializer)?.into_iter().filter(|unit| named.insert(*unit)).collect())
}

/// The longest that one order for area fire lasts, in seconds.
pub const MAX_AREA_FIRE: u16 = 600;

/// A sector as seen from each unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FireArc {
    /// Of its middle.
    pub facing: Bearing,
    /// Degrees from edge to edge.
    pub width: f32,
    pub range: Metres,
}

impl FireArc {
    pub fn contains(&self, from: Point, to: Point) -> bool {
        from.distance(to) <= self.range && self.facing.turn_to(from.bearing_to(to)).abs() <= self.width / 2.0
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waypoint {
    pub to: Cell,
    #[serde(default)]
    pub path: PathMode,
    #[serde(default)]
    pub task: Task,
    /// For this leg; without it, the formation's standing shape.
    pub shape: Option<Shape>,
    pub spacing: Option<Metres>,
    /// On arrival.
    pub facing: Option<Bearing>,
    /// Before setting out on this leg.
    pub wait: Option<Wait>,
    /// The march sets out, and keeps its pace, so as to be there then.
    pub arrive: Option<Tick>,
    /// What it is to face on arrival, and to have a view of if it takes position.
    pub watch: Option<Cell>,
    /// Its squads go on foot, however long the way.
    #[serde(default)]
    pub walk: bool,
    /// On a lift: the platoon whose squads are picked up and put down, and no others.
    pub passengers: Option<FormationId>,
}

impl Waypoint {
    pub fn new(to: Cell, path: PathMode, task: Task) -> Waypoint {
        Waypoint { to, path, task, ..Waypoint::default() }
    }

    /// Whether its cells are on the map, and its figures in range.
    pub fn check(&self, map: &Map) -> Result<(), Refusal> {
        if let Some(stray) = [self.to].into_iter().chain(self.watch).find(|cell| !map.contains(*cell)) {
            return Err(Refusal::OffMap(stray));
        }
        let is_sound = self.facing.is_none_or(|facing| facing.0.abs() <= MOST_DEGREES)
            && self.spacing.is_none_or(|spacing| SPACINGS.contains(&spacing.0));
        if is_sound { Ok(()) } else { Err(Refusal::BadFigure) }
    }

    /// Whether each unit picks its own place to fire from.
    pub fn takes_position(&self) -> bool {
        self.task == Task::Position || self.task == Task::Defend && self.watch.is_some()
    }

    /// Whether units of these types could ever do its task.
    pub fn check_means<'a>(&self, mut kinds: impl Iterator<Item = &'a UnitType>) -> Result<(), Refusal> {
        let (has, otherwise): (fn(&UnitType) -> bool, _) = match self.task {
            Task::Demolish => (|kind| kind.role == Role::Engineer, Refusal::NeedsEngineers),
            Task::LayBridge => (|kind| kind.span > 0, Refusal::NeedsBridgeLayer),
            Task::LayMines => (|kind| kind.mines > 0, Refusal::NoMines),
            Task::PickUp => (|kind| kind.seats > 0, Refusal::NoSeats),
            _ => return Ok(()),
        };
        kinds.any(has).then_some(()).ok_or(otherwise)
    }

    /// Whether a helicopter with seats must find open ground there.
    pub fn lands(&self) -> bool {
        self.task.dismounts() || self.task == Task::PickUp
    }

    /// Whether the march is there to carry another platoon, so that its own squads on foot stay where they are.
    pub fn is_lift(&self) -> bool {
        self.task == Task::PickUp || self.passengers.is_some()
    }
}

/// How a leg is travelled, and what is done at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    /// Full speed, without stopping to fire.
    #[default]
    Move,
    /// A fighting pace: halts to engage, then goes on.
    Advance,
    /// Advances until an enemy is seen, then drops its remaining waypoints.
    Contact,
    /// Slow, watchful and hard to see; fires only in reply.
    Scout,
    /// Backs up, keeping the front armour to the enemy.
    Reverse,
    /// Presses on under fire, and dismounts its infantry close to the goal.
    Assault,
    /// Advances there, takes the best ground nearby, dismounts and digs in.
    Defend,
    /// Each unit takes the best place nearby for firing on what the waypoint watches.
    Position,
    /// The infantry boards its carriers, which then drive to the waypoint.
    Mount,
    /// Drives there and lets the infantry out.
    Dismount,
    /// Clears a lane through obstacles towards the waypoint.
    Breach,
    /// Bounding overwatch: one half moves while the other watches.
    Bound,
    /// Engineers drop the bridge at the waypoint.
    Demolish,
    /// A bridge layer spans the water, ditch or dropped bridge at the waypoint.
    LayBridge,
    /// Engineers mine the straight line to the waypoint behind them as they go.
    LayMines,
    /// Goes to the supply vehicle nearest to the waypoint, and waits there until it is full.
    Rearm,
    /// Carriers go there, and take aboard the squads of the platoon that stands nearest.
    PickUp,
}

impl Task {
    pub const ALL: [Task; 17] = [
        Task::Move,
        Task::Advance,
        Task::Contact,
        Task::Scout,
        Task::Reverse,
        Task::Assault,
        Task::Defend,
        Task::Position,
        Task::Mount,
        Task::Dismount,
        Task::Breach,
        Task::Bound,
        Task::Demolish,
        Task::LayBridge,
        Task::LayMines,
        Task::Rearm,
        Task::PickUp,
    ];

    /// Whether squads get out at its end.
    pub fn dismounts(self) -> bool {
        matches!(self, Task::Dismount | Task::Assault | Task::Defend | Task::Position)
    }

    /// Whether there is work to do on the way or at its end, which not every unit can do.
    pub fn is_work(self) -> bool {
        matches!(
            self,
            Task::Breach | Task::Demolish | Task::LayBridge | Task::LayMines | Task::Rearm | Task::PickUp
        )
    }

    /// Whether units halt on the way to engage.
    pub fn halts_to_fire(self) -> bool {
        matches!(self, Task::Advance | Task::Bound | Task::Defend | Task::Position)
    }

    /// The share of full speed at which it is travelled.
    pub fn pace(self) -> f32 {
        match self {
            Task::Move | Task::Mount | Task::Dismount | Task::Demolish => 1.0,
            Task::LayBridge | Task::Rearm | Task::PickUp => 1.0,
            Task::Assault | Task::Defend | Task::Position | Task::Breach => 0.85,
            Task::Advance | Task::Contact => 0.7,
            Task::Scout => 0.5,
            Task::Reverse | Task::Bound => 0.4,
            Task::LayMines => 0.15,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wait {
    Seconds(u32),
    Until(Tick),
    Signal(u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    Column,
    Line,
    #[default]
    Wedge,
    EchelonLeft,
    EchelonRight,
}

impl Shape {
    pub const ALL: [Shape; 5] =
        [Shape::Column, Shape::Line, Shape::Wedge, Shape::EchelonLeft, Shape::EchelonRight];
}
