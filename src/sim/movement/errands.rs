//! Errands: short moves that one unit makes by itself, such as to cover or back to its march.

use model::march::{FoundRoute, Leg};
use model::{Activity, ForceId, Task, Tick, UnitId, can_drive};
use nav::{Mark, Mobility, NavMap, PathMode};
use serde::{Deserialize, Serialize};
use terrain::{Cell, Point};

use super::Steer;
use super::route_queue::Client;
use crate::context::{Forces, Troops};

/// Seconds before a unit that found no way tries again.
const RETRY_AFTER: u32 = 20;
/// Cells over which a unit finds its way back to its march by eye.
const BY_EYE: f32 = 4.0;
/// Cells that a unit may have to drive to get out of a minefield.
const WAY_OUT: u16 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Errand {
    /// Finding its way back to its march.
    Rejoin,
    Mount,
    Position,
    Cover,
    /// Out from under shells.
    Shelter,
    /// In reverse.
    BackAway,
    Flight,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Trip {
    pub errand: Errand,
    pub goal: Point,
    /// The corners still to pass, the next one last. It is empty while there is no way to follow.
    pub corners: Vec<Point>,
    /// Set when no way was found.
    pub gives_up: Option<Tick>,
}

/// Sends a unit to `goal`, straight there if it can, or else by a search. Only `Rejoin` waits its turn.
pub fn send(forces: &mut Forces, id: UnitId, goal: Point, errand: Errand) {
    let (side, mobility, now) = (id.side(), forces.index().kind(id).mobility(), forces.now());
    let unit = forces.units.get(id);
    let busy = unit
        .drive
        .errand
        .as_ref()
        .is_some_and(|trip| errand == Errand::Rejoin || trip.errand == Errand::Flight);
    if (busy && errand != Errand::Flight) || unit.condition.immobilised || !unit.body.is_active() {
        return;
    }
    let (nav, at) = (forces.knowledge[side].obstacles.nav(), unit.body.at);
    let mut corners = Vec::new();
    if (errand != Errand::Rejoin || (goal - at).length() < BY_EYE) && nav.line_clear(at, goal, mobility) {
        corners.push(goal);
        forces.routes.cancel(side, Client::Errand(id));
    } else {
        let nav = nav.clone();
        forces.routes.request(side, Client::Errand(id), now, move || {
            let leg = search(&nav, at, goal, mobility)
                .map(|points| Leg { points: points.into(), ..Leg::default() });
            FoundRoute { legs: leg.into_iter().collect(), ..FoundRoute::default() }
        });
    }
    forces.units.get_mut(id).drive.errand = Some(Trip { errand, goal, corners, gives_up: None });
}

/// Sends a unit by corners that are known to be clear.
pub fn send_along(forces: &mut Forces, id: UnitId, mut corners: Vec<Point>, errand: Errand) {
    let (side, unit) = (id.side(), forces.units.get_mut(id));
    corners.reverse();
    if let Some(&goal) = corners.first().filter(|_| !unit.condition.immobilised) {
        unit.drive.errand = Some(Trip { errand, goal, corners, gives_up: None });
        forces.routes.cancel(side, Client::Errand(id));
    }
}

fn search(nav: &NavMap, at: Point, goal: Point, mobility: Mobility) -> Option<Vec<Point>> {
    let way_out = |cell: Cell| nav.passable(cell, mobility) && can_drive(nav, at, cell.centre(), mobility);
    let from = nav.nearest(at.cell(), WAY_OUT, way_out)?;
    let course = |to| nav.course(from, to, PathMode::Quickest, mobility);
    let reached = |cell| nav.passable(cell, mobility) && nav.connected(from, cell, mobility);
    let mut points = course(goal.cell()).or_else(|| course(nav.nearest(goal.cell(), 3, reached)?))?;
    if points.last().is_some_and(|last| last.cell() == goal.cell() && *last != goal) {
        points.push(goal);
    }
    Some(points)
}

/// Ends any errand that gives way to the unit's march.
pub fn recall(forces: &mut Forces, id: UnitId) {
    let marching = |trip: &mut Trip| {
        matches!(trip.errand, Errand::Rejoin | Errand::Position | Errand::Mount | Errand::Shelter)
    };
    if forces.units.get_mut(id).drive.errand.take_if(marching).is_some() {
        let side = id.side();
        forces.routes.cancel(side, Client::Errand(id));
    }
}

pub fn take_delivery(troops: &mut Troops, id: UnitId, plan: FoundRoute) {
    let now = troops.now();
    if let Some(trip) = troops.units.get_mut(id).drive.errand.as_mut().filter(|trip| trip.corners.is_empty())
    {
        match plan.legs.first() {
            Some(leg) => trip.corners = leg.points.iter().rev().copied().collect(),
            None => trip.gives_up = Some(now + RETRY_AFTER),
        }
    }
}

/// Where a unit on an errand steers, if anywhere. It ends the errand when that is done or hopeless.
pub fn pursue(forces: &mut Forces, id: UnitId) -> Option<Steer> {
    let (index, now) = (forces.index(), forces.now());
    let (nav, mover) = (forces.knowledge[id.side()].obstacles.nav(), index.kind(id).mover());
    let unit = forces.troops.units.get_mut(id);
    let at = unit.body.at;
    let trip = unit.drive.errand.as_mut()?;
    let clear = |to: &Point| can_drive(nav, at, *to, mover.mobility);
    while let [.., after, next] = trip.corners[..]
        && (next - at).length() < 1.0
        && (next == at || clear(&after))
    {
        trip.corners.pop();
    }
    let Some(next) = trip.corners.last().copied() else {
        unit.drive.errand.take_if(|trip| trip.gives_up.is_some_and(|tick| now >= tick));
        return None;
    };
    let gap = (next - at).length();
    if gap < 0.01 && trip.corners.len() == 1 {
        unit.drive.errand = None;
        return None;
    } else if !clear(&next) {
        // A way that has closed is given a rest, so that it is not searched for again every tick.
        let rest =
            if nav.line_clear_but_for(Mark::Enemy, at, next, mover.mobility) { RETRY_AFTER } else { 4 };
        (trip.corners, trip.gives_up) = (Vec::new(), Some(now + rest));
        return None;
    }
    let reverse = trip.errand == Errand::BackAway
        || unit.drive.task == Some(Task::Reverse) && trip.errand != Errand::Flight;
    let room = if trip.corners.len() == 1 { gap } else { gap + 0.5 };
    let road_speed = mover.road_speed * if reverse { 0.45 } else { 1.0 };
    Some(Steer { to: next, speed: road_speed, road_speed, marching: road_speed, room, reverse, behind: 0.0 })
}

impl Errand {
    pub fn activity(self) -> Activity {
        match self {
            Errand::Rejoin | Errand::Position => Activity::Moving,
            Errand::Mount => Activity::Mounting,
            Errand::Cover => Activity::TakingCover,
            Errand::Shelter => Activity::LeavingShells,
            Errand::BackAway => Activity::Withdrawing,
            Errand::Flight => Activity::Routing,
        }
    }
}
