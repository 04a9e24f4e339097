//! One unit's short trips of its own.

use serde::{Deserialize, Serialize};

use super::Steer;
use super::planner::{Client, Leg, Plan};
use crate::nav::PathMode;
use crate::scenario::{Tick, UnitId};
use crate::sim::Activity;
use crate::sim::field::Field;
use crate::terrain::Point;

/// Seconds before a unit that found no way tries again.
const RETRY_AFTER: u32 = 15;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Errand {
    /// Finding its way back to its march.
    Rejoin,
    Mount,
    Position,
    Cover,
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
pub fn send(field: &mut Field, id: UnitId, goal: Point, errand: Errand) {
    let (side, mobility, now) = (field.stage().tag(id).side, field.stage().kind(id).mobility(), field.now());
    let unit = field.units.get(id);
    let busy = unit
        .drive
        .errand
        .as_ref()
        .is_some_and(|trip| errand == Errand::Rejoin || trip.errand == Errand::Flight);
    if (busy && errand != Errand::Flight) || unit.condition.immobilised || !unit.body.is_active() {
        return;
    }
    let (nav, at) = (field.knowledge[side].chart.nav(), unit.body.at);
    let mut corners = Vec::new();
    if nav.line_clear(at, goal, mobility) {
        corners.push(goal);
        field.planner.cancel(side, Client::Errand(id));
    } else {
        let nav = nav.clone();
        field.planner.request(side, Client::Errand(id), now, move || {
            let from = nav.nearest(at.cell(), 1, |cell| {
                nav.passable(cell, mobility) && nav.line_clear(at, cell.centre(), mobility)
            });
            let points = from.and_then(|from| {
                let to = nav.nearest(goal.cell(), 3, |cell| {
                    nav.passable(cell, mobility) && nav.connected(from, cell, mobility)
                })?;
                nav.course(from, to, PathMode::Quickest, mobility)
            });
            Plan {
                order: None,
                legs: points.into_iter().map(|points| Leg { points: points.into(), seconds: 0.0 }).collect(),
            }
        });
    }
    field.units.get_mut(id).drive.errand = Some(Trip { errand, goal, corners, gives_up: None });
}

pub fn take_delivery(field: &mut Field, id: UnitId, plan: Plan) {
    let now = field.now();
    if let Some(trip) = field.units.get_mut(id).drive.errand.as_mut().filter(|trip| trip.corners.is_empty()) {
        match plan.legs.first() {
            Some(leg) => trip.corners = leg.points.iter().rev().copied().collect(),
            None => trip.gives_up = Some(now + RETRY_AFTER),
        }
    }
}

/// Where a unit on an errand steers, if anywhere. It ends the errand when that is done or hopeless.
pub fn pursue(field: &mut Field, id: UnitId) -> Option<Steer> {
    let (stage, now) = (field.stage(), field.now());
    let (nav, mover) = (field.knowledge[stage.tag(id).side].chart.nav(), stage.kind(id).mover());
    let mut unit = field.units.get_mut(id);
    let at = unit.body.at;
    let trip = unit.drive.errand.as_mut()?;
    let clear = |to: &Point| nav.line_clear(at, *to, mover.mobility);
    while let [.., after, next] = trip.corners[..]
        && (next - at).length() < 1.0
        && clear(&after)
    {
        trip.corners.pop();
    }
    let Some(next) = trip.corners.last().copied() else {
        unit.drive.errand.take_if(|trip| trip.gives_up.is_some_and(|tick| now >= tick));
        return None;
    };
    let gap = (next - at).length();
    if gap < 0.15 || !clear(&next) {
        // A way that has closed is given a rest, so that it is not searched for again every tick.
        (trip.corners, trip.gives_up) = (Vec::new(), Some(now + if gap < 0.15 { 0 } else { 3 }));
        return None;
    }
    let reverse = trip.errand == Errand::BackAway;
    let room = if trip.corners.len() == 1 { gap } else { gap + 0.5 };
    Some(Steer { to: next, road_speed: mover.road_speed * if reverse { 0.45 } else { 1.0 }, room, reverse })
}

impl Errand {
    pub fn activity(self) -> Activity {
        match self {
            Errand::Rejoin | Errand::Position => Activity::Moving,
            Errand::Mount => Activity::Mounting,
            Errand::Cover => Activity::TakingCover,
            Errand::BackAway => Activity::Withdrawing,
            Errand::Flight => Activity::Routing,
        }
    }
}
