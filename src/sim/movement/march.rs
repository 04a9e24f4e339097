//! The state of each march: its members, its route and how far it has come.

use bevy_ecs::prelude::*;
use model::{FormationId, MarchView, Recipient, SideId, Tick, UnitId, Wait, Waypoint};
use serde::{Deserialize, Serialize};
use terrain::{Metres, Point};

use super::caution::Caution;
use super::polyline::RoutePolyline;
use super::route_queue::Leg;
use super::slots::Slot;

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
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Motive {
    Order,
    /// With its whole round, which is empty until it has been put in order.
    Patrol(Vec<Waypoint>),
    /// It is breaking contact by itself.
    Withdrawal,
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

    pub fn view(&self) -> MarchView {
        let first = self.route.legs.first().map_or(0.0, |(leg, end)| {
            leg.seconds * ((end - self.route.point) / (end - self.route.leg_start).max(1e-3)).clamp(0.0, 1.0)
        });
        let legs = self.route.legs.iter().map(|(leg, _)| leg.seconds).skip(1);
        MarchView {
            side: self.side,
            who: self.who.clone(),
            formation: self.formation,
            waypoints: self.waypoints.clone(),
            legs: self.route.legs.iter().map(|(leg, _)| leg.points.clone()).collect(),
            travelled: Metres::from_cells((self.route.point - self.route.leg_start).max(0.0)),
            seconds_left: first + legs.sum::<f32>(),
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
