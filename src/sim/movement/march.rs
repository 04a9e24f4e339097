//! Marches: who is on one, and how they begin and end.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::planner::{Client, Leg};
use super::rail::Rail;
use super::slots::Slot;
use super::{Drive, Errand, planning};
use crate::scenario::{FormationId, Recipient, SideId, Tick, UnitId, Wait, Waypoint};
use crate::sim::field::Field;
use crate::sim::{Activity, MarchView};
use crate::terrain::{Metres, Point};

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
    /// It is in column, whatever its shape, until this tick.
    pub folded_until: Tick,
    /// News has made its route doubtful.
    pub stale: bool,
    pub searching: bool,
    pub planned_at: Tick,
    /// A waypoint had no route, so it will not arrive.
    pub cut_short: bool,
    /// It is breaking contact by itself.
    pub withdrawal: bool,
    /// In bounding overwatch, the number of bounds made.
    pub bounds: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Member {
    pub unit: UnitId,
    /// How far along the rail it has come.
    pub along: f32,
    /// Its slot in the march's shape, and how far back it is in column.
    pub open: Slot,
    pub file: f32,
    /// It stands at the end of the leg.
    pub halted: bool,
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
            && self.rail.corners().all(on_map)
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
        self.all
            .iter_mut()
            .filter(|march| march.side == side)
            .for_each(|march| release(&mut march.waypoints, signal));
    }
}

/// Lifts every wait for `signal`, also from legs still to come.
pub fn release(waypoints: &mut [Waypoint], signal: u8) {
    for waypoint in waypoints {
        waypoint.wait.take_if(|wait| *wait == Wait::Signal(signal));
    }
}

/// Takes the recipient's units out of their marches and sets them on a new one, which it returns.
pub fn begin<'a>(
    field: &'a mut Field,
    side: SideId,
    who: Recipient,
    waypoints: Vec<Waypoint>,
    patrol: bool,
) -> Option<&'a mut March> {
    let mut units = field.stage().addressees(&who);
    units.retain(|unit| field.units.body(*unit).status.is_alive());
    if units.is_empty() {
        return None;
    }
    halt(field, &units);
    field.marches.numbered = field.marches.numbered.wrapping_add(1);
    let id = MarchId(field.marches.numbered);
    for unit in &units {
        let mut unit = field.units.get_mut(*unit);
        (unit.drive.march, unit.drive.defending, unit.drive.face) = (Some(id), false, None);
    }
    let member = |unit| Member { unit, along: 0.0, open: Slot::default(), file: 0.0, halted: false };
    let mut march = March {
        id,
        side,
        formation: field.stage().reports_as(&who),
        who,
        members: units.into_iter().map(member).collect(),
        waypoints,
        circuit: patrol.then(Vec::new),
        legs: Vec::new(),
        rail: Rail::default(),
        leg_start: 0.0,
        point: 0.0,
        phase: Phase::Starting,
        folded_until: Tick(0),
        stale: false,
        searching: false,
        planned_at: field.now(),
        cut_short: false,
        withdrawal: false,
        bounds: 0,
    };
    planning::ask(field, &mut march);
    field.marches.all.push(march);
    field.marches.all.last_mut()
}

/// Takes units out of their marches. A march with nobody left is dropped.
pub fn halt(field: &mut Field, units: &[UnitId]) {
    for id in units {
        let side = field.stage().tag(*id).side;
        let mut unit = field.units.get_mut(*id);
        let march = unit.drive.march;
        let flight = unit.drive.errand.take().filter(|trip| trip.errand == Errand::Flight);
        let Drive { face, defending, .. } = *unit.drive;
        *unit.drive = Drive { errand: flight, face, defending, activity: Activity::Idle, ..Drive::default() };
        if let Some(place) = march.and_then(|march| field.marches.place_of(march)) {
            field.marches.all[place].members.retain(|member| member.unit != *id);
            if field.marches.all[place].members.is_empty() {
                let ended = field.marches.all.remove(place);
                field.planner.cancel(side, Client::March(ended.id));
            }
        }
    }
}
