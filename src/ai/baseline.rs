//! The simple AI against which the commander is measured.
//!
//! Each platoon goes to the nearest objective that its side does not hold, and defends it there
//! for the rest of the battle. A side that holds them all defends the nearest.

use std::collections::BTreeMap;

use model::{
    Activity, FormationId, Order, Recipient, SideId, SideView, Status, Task, Tick, UnitView, Waypoint,
};
use nav::PathMode;
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres, Point};

const TURN_SECONDS: u32 = 30;
/// How long a platoon that has stopped short is left alone before it is sent on again.
const RETRY_SECONDS: u32 = 180;
/// Stands in for an objective's radius where there is none to go to.
const NEAR: Metres = Metres(300.0);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Baseline {
    next_turn: Tick,
    sent: BTreeMap<FormationId, Assignment>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Assignment {
    to: Cell,
    radius: Metres,
    given: Tick,
}

impl Baseline {
    pub fn wants_turn(&self, tick: Tick) -> bool {
        tick >= self.next_turn
    }

    pub fn think(&mut self, view: &SideView) -> Vec<Order> {
        self.next_turn = view.tick + TURN_SECONDS;
        view.units
            .chunk_by(|a, b| a.platoon == b.platoon)
            .filter_map(|units| self.send(view, units))
            .collect()
    }

    fn send(&mut self, view: &SideView, units: &[UnitView]) -> Option<Order> {
        let (platoon, side) = (units[0].platoon, units[0].side);
        let able = || units.iter().filter(|unit| unit.status == Status::Active && !unit.immobilised);
        let at = Point::mean(able().map(|unit| unit.at))
            .filter(|_| view.formation(platoon).is_some_and(|it| !it.scripted && it.mission.is_none()))?;
        if able().any(|unit| unit.march.is_some() || unit.activity == Activity::AwaitingOrders) {
            return None;
        }
        let (to, radius) = match self.sent.get(&platoon) {
            Some(errand) if view.tick.since(errand.given) < RETRY_SECONDS => return None,
            Some(errand) if !view.setting.objectives.is_empty() => (errand.to, errand.radius),
            _ => goal(view, side, at),
        };
        self.sent.insert(platoon, Assignment { to, radius, given: view.tick });
        let inside = at.distance(to.centre()) <= radius;
        if inside && able().any(|unit| unit.dug_in > 0.0 || unit.activity != Activity::Idle) {
            return None;
        }
        let waypoint = Waypoint::new(if inside { at.cell() } else { to }, PathMode::Quickest, Task::Defend);
        Some(Order::Move { who: Recipient::Formation(platoon), waypoints: vec![waypoint] })
    }
}

/// Without objectives losses decide, so it seeks the nearest contact or else the middle of the map.
fn goal(view: &SideView, side: SideId, from: Point) -> (Cell, Metres) {
    let objectives = view.setting.objectives.iter().zip(&view.holders);
    let places = objectives.map(|(objective, holder)| {
        (*holder == Some(side) || objective.exit_for == Some(side.enemy()), objective.at, objective.radius)
    });
    let contacts = view.contacts.iter().filter(|_| view.setting.objectives.is_empty());
    let map = &view.setting.map;
    places
        .chain(contacts.map(|contact| (false, contact.at.cell(), NEAR)))
        .min_by_key(|(held, at, _)| (*held, from.distance(at.centre()).0 as u32))
        .map_or((Cell::new(map.width() / 2, map.height() / 2), NEAR), |(_, at, radius)| (at, radius))
}
