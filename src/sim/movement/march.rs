//! Marches: who is on one, and how they begin and end.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::planner::{Client, Leg};
use super::rail::Rail;
use super::slots::Slot;
use super::{Errand, planning};
use crate::scenario::{FormationId, Recipient, SideId, Tick, UnitId, Wait, Waypoint};
use crate::sim::field::Field;
use crate::sim::{Activity, MarchView};
use crate::terrain::{Metres, Point};

/// No rail is longer, and a cell added to this still counts.
const MOST_CELLS: f32 = 8e6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MarchId(u32);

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
    /// A patrol's whole round; empty until it has been put in order.
    pub circuit: Option<Vec<Waypoint>>,
    /// The route to each waypoint, and how far along the rail it ends.
    pub legs: Vec<(Leg, f32)>,
    pub rail: Rail,
    /// How far along the rail the current leg began, and the formation's point is.
    pub leg_start: f32,
    pub point: f32,
    pub phase: Phase,
    /// Cells from the rail to its farthest wing when it is open, and from its point to its tail as it is now.
    pub breadth: f32,
    pub depth: f32,
    /// How many members were out of their carriers when last counted.
    pub afield: usize,
    /// How far along the rail it has looked for narrow places, and for how many cells that has been bad going.
    pub scouted: f32,
    pub pinched: u8,
    /// The stretch of rail that it last found too narrow for its shape.
    pub defile: Option<(f32, f32)>,
    /// It is in column, whatever its shape.
    pub folded: bool,
    /// Its members are making for their places at the stop.
    pub closing: bool,
    /// An enemy bars its way, or every member has long been held up.
    pub stuck: bool,
    /// News has made its route doubtful.
    pub stale: bool,
    pub searching: bool,
    pub planned_at: Tick,
    /// A waypoint had no route, so it will not arrive.
    pub cut_short: bool,
    /// It is breaking contact by itself.
    pub withdrawal: bool,
    /// In a move to contact, the enemies that its side had in view when the leg began.
    pub in_view: Vec<UnitId>,
    /// In bounding overwatch, whose turn it is.
    pub odd_half_moves: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Member {
    pub unit: UnitId,
    pub slot: Slot,
    /// How far along the rail it has come, less any way that it has to go to get there.
    pub along: f32,
    /// The point that it drives at, which is `aim_along` the rail and `right` of it.
    pub aim: Point,
    pub aim_along: f32,
    pub right: f32,
    /// How far to the right it is making for: as much of its slot as there is room for.
    pub lane: f32,
    /// Where it will stand, once the march is closing.
    pub place: Point,
    pub progress: Progress,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    OnRail,
    /// Driving straight to its place.
    Parking,
    /// On an errand to its place.
    Sent,
    Halted,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// At the start of a leg, with its wait still to begin.
    Starting,
    Mounting {
        until: Tick,
    },
    Planning,
    Marching,
    /// Breaching or demolishing.
    Working {
        until: Tick,
    },
}

impl March {
    /// Whether a stored march can be played.
    pub fn is_sound(&self, on_map: impl Fn(Point) -> bool) -> bool {
        !self.members.is_empty()
            && self.legs.len() <= self.waypoints.len()
            && (self.legs.is_empty() || !self.rail.is_empty())
            && (self.legs.is_empty()
                <= matches!(self.phase, Phase::Starting | Phase::Planning | Phase::Mounting { .. }))
            && self.rail.corners().all(&on_map)
            && self.members.iter().all(|member| on_map(member.aim) && on_map(member.place))
            && self.figures().all(|figure| figure.abs() < MOST_CELLS)
    }

    fn figures(&self) -> impl Iterator<Item = f32> {
        let members = self.members.iter().flat_map(|member| {
            [member.slot.behind, member.slot.right, member.along, member.aim_along, member.right, member.lane]
        });
        let own = [self.leg_start, self.point, self.breadth, self.depth, self.scouted, self.rail.length()];
        members.chain(own).chain(self.legs.iter().map(|(_, end)| *end))
    }

    /// How far along the current leg its last member is, leaving out any that have strayed.
    pub fn rear(&self) -> f32 {
        let last = self.members.iter().map(|member| member.along).fold(self.point, f32::min);
        last.max(self.point - self.depth - 6.0).max(self.leg_start).min(self.legs[0].1)
    }

    pub fn view(&self) -> MarchView {
        let first = self.legs.first().map_or(0.0, |(leg, end)| {
            leg.seconds * ((end - self.point) / (end - self.leg_start).max(1e-3)).clamp(0.0, 1.0)
        });
        let legs = self.legs.iter().map(|(leg, _)| leg.seconds).skip(1);
        MarchView {
            side: self.side,
            who: self.who.clone(),
            formation: self.formation,
            waypoints: self.waypoints.clone(),
            legs: self.legs.iter().map(|(leg, _)| leg.points.clone()).collect(),
            travelled: Metres::from_cells((self.point - self.leg_start).max(0.0)),
            seconds_left: first + legs.sum::<f32>(),
            starts: None,
            patrol: self.circuit.is_some(),
            lap: self.circuit.clone().unwrap_or_default(),
        }
    }
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Marches {
    /// In the order of their ids.
    pub all: Vec<March>,
    numbered: u32,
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
            release(march.circuit.as_deref_mut().unwrap_or_default(), signal);
        }
    }
}

/// Lifts every wait for `signal`, also from legs still to come.
pub fn release(waypoints: &mut [Waypoint], signal: u8) {
    for waypoint in waypoints {
        waypoint.wait.take_if(|wait| *wait == Wait::Signal(signal));
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Motive {
    Order,
    Patrol,
    Withdrawal,
}

/// Takes `units` out of their marches and sets them on a new one, in the name of `who`.
pub fn begin(
    field: &mut Field,
    who: Recipient,
    mut units: Vec<UnitId>,
    waypoints: Vec<Waypoint>,
    motive: Motive,
) {
    units.retain(|unit| {
        field.units.body(*unit).status.is_alive() && !field.units.get(*unit).condition.immobilised
    });
    let Some(side) = units.first().map(|unit| field.stage().tag(*unit).side) else { return };
    // New waypoints after a breach or a demolition leave the work as far on as it is.
    let at_work = |march: &&mut March| {
        let same = march.who == who
            && march.members.len() == units.len()
            && march.waypoints.first() == waypoints.first();
        same && matches!(march.phase, Phase::Working { .. }) && !march.searching && motive == Motive::Order
    };
    if let Some(march) = field.marches.all.iter_mut().find(at_work) {
        (march.waypoints, march.circuit, march.cut_short) = (waypoints, None, false);
        return march.legs.truncate(1);
    }
    halt(field, &units);
    field.marches.numbered = field.marches.numbered.wrapping_add(1);
    let id = MarchId(field.marches.numbered);
    for unit in &units {
        let unit = field.units.get_mut(*unit);
        (unit.drive.march, unit.drive.defending, unit.drive.face) = (Some(id), false, None);
    }
    let member = |unit| {
        let (at, slot) = (field.units.body(unit).at, Slot::default());
        Member {
            unit,
            slot,
            along: 0.0,
            aim: at,
            aim_along: 0.0,
            right: 0.0,
            lane: 0.0,
            place: at,
            progress: Progress::OnRail,
        }
    };
    let mut march = March {
        id,
        side,
        formation: field.stage().reports_as(&who),
        who,
        members: units.into_iter().map(member).collect(),
        waypoints,
        circuit: (motive == Motive::Patrol).then(Vec::new),
        legs: Vec::new(),
        rail: Rail::default(),
        leg_start: 0.0,
        point: 0.0,
        phase: Phase::Starting,
        breadth: 0.0,
        depth: 0.0,
        afield: 0,
        scouted: 0.0,
        pinched: 0,
        defile: None,
        folded: false,
        closing: false,
        stuck: false,
        stale: false,
        searching: false,
        planned_at: field.now(),
        cut_short: false,
        withdrawal: motive == Motive::Withdrawal,
        in_view: Vec::new(),
        odd_half_moves: true,
    };
    planning::ask(field, &mut march);
    field.marches.all.push(march);
}

/// Takes units out of their marches. A march with nobody left is dropped.
pub fn halt(field: &mut Field, units: &[UnitId]) {
    for id in units {
        let side = field.stage().tag(*id).side;
        let unit = field.units.get_mut(*id);
        let march = unit.drive.march;
        unit.drive.errand.take_if(|trip| trip.errand != Errand::Flight);
        unit.drive.leave_march(Activity::Idle);
        if let Some(place) = march.and_then(|march| field.marches.place_of(march)) {
            field.marches.all[place].members.retain(|member| member.unit != *id);
            if field.marches.all[place].members.is_empty() {
                let ended = field.marches.all.remove(place);
                field.planner.cancel(side, Client::March(ended.id));
            }
        }
    }
}
