//! The state of each march: its members, its route and how far it has come.

use bevy_ecs::prelude::*;
use model::march::{Leg, RoutePolyline, Slot};
use model::{FormationId, MarchView, Recipient, SideId, Tick, UnitId, Wait, Waypoint};
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres, Point};

use super::caution::Caution;
use super::detour::Check;

/// No route is longer, and a cell added to this still counts.
const MOST_CELLS: f32 = 8e6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MarchId(pub(super) u32);

#[derive(Clone, Serialize, Deserialize)]
pub struct March {
    pub id: MarchId,
    pub side: SideId,
    pub who: Recipient,
    pub formation: FormationId,
    /// In the order of march.
    pub members: Vec<Member>,
    /// Those not yet reached. Never empty.
    pub waypoints: Vec<Waypoint>,
    pub motive: Motive,
    pub phase: MarchPhase,
    pub route: MarchRoute,
    pub layout: Layout,
    pub narrows: Narrows,
    /// In a move to contact, the enemies that its side had in view when the leg began.
    pub in_view: Vec<UnitId>,
    /// In bounding overwatch, whose turn it is to move.
    pub bounding: Half,
    /// Its squads were told to get out, and stay out until they are told to mount.
    #[serde(default)]
    pub told_to_walk: bool,
    #[serde(default)]
    pub run: RunState,
}

/// What has happened since the march last halted at a waypoint.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RunState {
    /// Any mounting is over, so who rides and who walks is settled.
    pub is_settled: bool,
    /// The waypoint before this one, or where the march began.
    pub came_from: Option<Cell>,
    /// When it began to mount or to close up at its stop, or ended its last bound.
    pub stage_began: Tick,
    /// The seconds by which it last said that it would be late.
    pub said_late: u32,
    pub said_stragglers: bool,
    /// Carriers that stay back from its assault.
    pub stayed_back: Vec<UnitId>,
    /// The cells of its line of mines that it has passed, and those of them that it could not mine.
    pub mine_cells: (u16, u16),
    pub check: Option<Check>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Motive {
    Order,
    /// With its whole round, which is empty until it has been put in order.
    Patrol(Vec<Waypoint>),
    /// It is breaking contact by itself.
    Withdrawal,
    /// It has been left behind by a march that was ordered.
    Following,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MarchRoute {
    /// The route to each waypoint, and how far along the polyline it ends.
    pub legs: Vec<(Leg, f32)>,
    pub line: RoutePolyline,
    /// How far along it the current leg began, and the formation's point is.
    pub leg_start: f32,
    pub point: f32,
    pub state: RouteState,
    pub planned_at: Tick,
    /// When the current leg began, or by its plan was to.
    #[serde(default)]
    pub leg_due: Tick,
    /// An enemy bars its way, or every member has long been held up.
    pub stuck: bool,
    /// A waypoint had no route, so it will not arrive.
    pub cut_short: bool,
    #[serde(default)]
    pub caution: Caution,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RouteState {
    #[default]
    Sound,
    /// News has put it in doubt, so it is to be planned again.
    Stale,
    Searching,
    /// News has come since the search began, so its result must be checked.
    Overtaken,
}

impl RouteState {
    pub fn is_searching(self) -> bool {
        matches!(self, RouteState::Searching | RouteState::Overtaken)
    }

    pub fn is_doubted(self) -> bool {
        matches!(self, RouteState::Stale | RouteState::Overtaken)
    }

    pub fn doubted(self) -> RouteState {
        if self.is_searching() { RouteState::Overtaken } else { RouteState::Stale }
    }
}

/// How the members are spread about the formation's point.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Layout {
    /// Cells from the route to its farthest wing when it is open, and from its point to its tail as it is now.
    pub breadth: f32,
    pub depth: f32,
    /// How many members were out of their carriers when last counted.
    pub afield: usize,
    /// It is in column, whatever its shape.
    pub folded: bool,
    /// Its members are making for their places at the stop.
    pub closing: bool,
    /// It is spread out to fight, even over worse ground than its route's.
    pub deployed_until: Option<Tick>,
}

/// The search ahead for places too narrow for its shape.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Narrows {
    /// How far along the route it has looked, and for how many cells that has been bad going.
    pub scouted: f32,
    pub pinched: u8,
    /// The stretch that it last found too narrow.
    pub defile: Option<(f32, f32)>,
}

/// The members of even or of odd rank.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Half {
    Even,
    Odd,
}

impl Half {
    pub fn other(self) -> Half {
        if self == Half::Odd { Half::Even } else { Half::Odd }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Member {
    pub unit: UnitId,
    pub slot: Slot,
    /// How far along the route it has come, less any way that it has to go to get there.
    pub along: f32,
    /// The point that it drives at, which is `aim_along` the route and `right` of it.
    pub aim: Point,
    pub aim_along: f32,
    pub right: f32,
    /// How far to the right it is making for: as much of its slot as there is room for.
    pub lane: f32,
    /// Where it will stand, once the march is closing.
    pub place: Point,
    pub progress: SlotProgress,
    /// It is so far behind, or so held up, that the rest go on without it.
    #[serde(default)]
    pub straggles: bool,
}

impl Member {
    pub fn new(unit: UnitId, at: Point) -> Member {
        let (slot, progress) = (Slot::default(), SlotProgress::OnRoute);
        Member {
            unit,
            slot,
            along: 0.0,
            aim: at,
            aim_along: 0.0,
            right: 0.0,
            lane: 0.0,
            place: at,
            progress,
            straggles: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SlotProgress {
    OnRoute,
    /// Driving straight to its place.
    Parking,
    /// On an errand to its place.
    Sent,
    Halted,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MarchPhase {
    /// At the start of a leg, with its wait still to begin.
    Starting,
    Mounting {
        until: Tick,
    },
    Planning,
    Marching,
    /// Taking aboard another platoon's squads.
    Loading {
        platoon: FormationId,
        until: Tick,
    },
    /// Breaching, demolishing, bridging, rearming or landing.
    Working {
        until: Tick,
        /// Seconds for which nobody has been able to work.
        #[serde(default)]
        idle: u32,
    },
}

impl March {
    pub fn units(&self) -> impl Iterator<Item = UnitId> {
        self.members.iter().map(|member| member.unit)
    }

    /// Where the current leg ends.
    pub fn goal(&self) -> Point {
        self.route.line.at(self.route.legs[0].1).0
    }

    /// A patrol's whole round.
    pub fn circuit(&self) -> Option<&Vec<Waypoint>> {
        if let Motive::Patrol(circuit) = &self.motive { Some(circuit) } else { None }
    }

    /// Whether a stored march can be played.
    pub fn is_sound(&self, on_map: impl Fn(Point) -> bool) -> bool {
        !self.members.is_empty()
            && self.route.legs.len() <= self.waypoints.len()
            && (self.route.legs.is_empty() || !self.route.line.is_empty())
            && (self.route.legs.is_empty()
                <= matches!(
                    self.phase,
                    MarchPhase::Starting | MarchPhase::Planning | MarchPhase::Mounting { .. }
                ))
            && self.route.line.corners().all(&on_map)
            && self.run.check.is_none_or(|check| on_map(check.spot) && on_map(check.firer))
            && self.members.iter().all(|member| on_map(member.aim) && on_map(member.place))
            && self.figures().all(|figure| figure.abs() < MOST_CELLS)
    }

    fn figures(&self) -> impl Iterator<Item = f32> {
        let members = self.members.iter().flat_map(|member| {
            [member.slot.behind, member.slot.right, member.along, member.aim_along, member.right, member.lane]
        });
        let own = [
            self.route.leg_start,
            self.route.point,
            self.layout.breadth,
            self.layout.depth,
            self.narrows.scouted,
            self.route.line.length(),
        ];
        members.chain(own).chain(self.route.legs.iter().map(|(_, end)| *end))
    }

    /// How far along the current leg its last member is, leaving out any that have strayed.
    pub fn rear(&self) -> f32 {
        let last = self.members.iter().map(|member| member.along).fold(self.route.point, f32::min);
        last.max(self.route.point - self.layout.depth - 6.0)
            .max(self.route.leg_start)
            .min(self.route.legs[0].1)
    }

    /// What is left of each planned leg, without any wait.
    pub fn seconds_ahead(&self, now: Tick) -> Vec<f32> {
        let mut seconds = Vec::from_iter(self.route.legs.iter().map(|(leg, _)| leg.seconds));
        let Some((leg, _)) = self.route.legs.first() else { return seconds };
        let (spent, mounting) = (now.since(self.run.stage_began) as f32, leg.mounting.unwrap_or(0.0));
        seconds[0] = match self.phase {
            MarchPhase::Starting | MarchPhase::Planning if !self.run.is_settled => leg.seconds,
            MarchPhase::Starting | MarchPhase::Planning => leg.seconds - mounting,
            MarchPhase::Mounting { .. } => leg.seconds - spent.min(mounting),
            MarchPhase::Marching if self.is_closing_at_goal() => (leg.finishing() - spent).max(leg.work),
            MarchPhase::Marching => {
                leg.marching_after(self.route.point - self.route.leg_start) + leg.finishing()
            }
            MarchPhase::Working { until, .. } if self.layout.closing => {
                (until.since(now) as f32).max(leg.finishing() - spent)
            }
            MarchPhase::Working { .. } => {
                leg.marching_after(self.route.point - self.route.leg_start) + leg.finishing()
            }
            MarchPhase::Loading { .. } => (leg.finishing() - spent).max(0.0),
        };
        seconds
    }

    /// An assault may close up once before that, to put its squads down.
    pub fn is_closing_at_goal(&self) -> bool {
        self.layout.closing && self.route.point >= self.route.legs[0].1
    }

    pub fn view(&self, now: Tick) -> MarchView {
        let seconds = self.seconds_ahead(now);
        MarchView {
            side: self.side,
            who: self.who.clone(),
            formation: self.formation,
            waypoints: self.waypoints.clone(),
            legs: self.route.legs.iter().map(|(leg, _)| leg.points.clone()).collect(),
            travelled: Metres::from_cells((self.route.point - self.route.leg_start).max(0.0)),
            seconds_left: seconds.iter().sum(),
            later_seconds: seconds.iter().skip(1).copied().collect(),
            starts: None,
            patrol: self.circuit().is_some(),
            lap: self.circuit().cloned().unwrap_or_default(),
        }
    }
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Marches {
    /// In the order of their ids.
    pub all: Vec<March>,
    pub(super) numbered: u32,
}

impl Marches {
    pub fn place_of(&self, id: MarchId) -> Option<usize> {
        self.all.binary_search_by_key(&id, |march| march.id).ok()
    }

    pub fn next_waypoint(&self, who: &Recipient) -> Option<&Waypoint> {
        self.all.iter().find(|march| march.who == *who)?.waypoints.first()
    }

    pub fn signal(&mut self, side: SideId, signal: u8) {
        for march in self.all.iter_mut().filter(|march| march.side == side) {
            release(&mut march.waypoints, signal);
            if let Motive::Patrol(circuit) = &mut march.motive {
                release(circuit, signal);
            }
        }
    }
}

/// Lifts every wait for `signal`, also from legs still to come.
pub fn release(waypoints: &mut [Waypoint], signal: u8) {
    for waypoint in waypoints {
        waypoint.wait.take_if(|wait| *wait == Wait::Signal(signal));
    }
}
