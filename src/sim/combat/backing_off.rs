//! A vehicle that is outmatched, or hit from a flank, turns to the firer, smokes and backs into cover.

use model::{Aspect, ForceId, Identity, Reaction, UnderFire, UnitId, is_wet, odds};
use terrain::{Metres, Point};

use super::reactions::REACTS_EVERY;
use super::retreat;
use crate::context::Forces;
use crate::movement::{self, Errand};
use crate::support::{self, Clouds};
use crate::unit::{Incoming, IncomingKind};

const BACKS_UP_TO: Metres = Metres(150.0);
/// Seconds before a platoon says so again.
const SAYS_AGAIN: u32 = 120;

/// A unit has just been fired on, and may have been lost. Says whether it backs off.
pub fn consider(forces: &mut Forces, clouds: &mut Clouds, id: UnitId, incoming: Incoming) -> bool {
    let (index, now, unit) = (forces.index(), forces.now(), forces.units.get(id));
    let (platoon, body) = (index.info(id).platoon, *unit.body);
    let Some(bearing) = incoming.bearing().filter(|_| incoming.deadly && has_drill(forces, id)) else {
        return false;
    };
    let is_able = can_move(forces, id);
    if is_able && unit.condition.reacts_at > now && incoming.kind != IncomingKind::Hit {
        return false;
    }
    let dangers = retreat::dangers(forces, id, Some(incoming));
    let reaction = match incoming.kind {
        IncomingKind::Hit if odds::aspect(body.heading, bearing) == Aspect::Side => Reaction::Flanked,
        _ if is_outmatched(forces, id, dangers[0]) => Reaction::Outmatched,
        _ => return false,
    };
    let backs = is_able
        && movement::may_give_ground(forces, id, dangers[0])
        && back_off(forces, clouds, id, &dangers);
    let exposed = movement::stop_for(forces, platoon, body.at, dangers[0]);
    for &other in exposed.iter().flatten() {
        if has_drill(forces, other) && can_move(forces, other) && forces.units.get(other).arms.aim.is_none() {
            back_off(forces, clouds, other, &dangers);
        }
    }
    let said = &mut forces.formations.get_mut(platoon).backed_off_at;
    if (backs || exposed.is_some()) && said.is_none_or(|tick| now.since(tick) >= SAYS_AGAIN) {
        *said = Some(now);
        forces.react(platoon, reaction);
    }
    backs
}

fn has_drill(forces: &Forces, id: UnitId) -> bool {
    let (index, unit) = (forces.index(), forces.units.get(id));
    let is_vehicle = !index.kind(id).on_foot() && !index.kind(id).flies();
    // On a bridge or in a river, the quickest way out is on.
    let may_leave =
        !unit.body.is_settled() && !is_wet(index.map(), unit.body.at.cell()) && unit.condition.is_ready();
    is_vehicle && may_leave && forces.procedures(id).under_fire != UnderFire::Continue
}

fn can_move(forces: &Forces, id: UnitId) -> bool {
    let unit = forces.units.get(id);
    unit.body.is_active() && !unit.condition.immobilised && !unit.condition.routing
}

/// Turns to the first of the dangers, smokes and backs away. Says whether it was not doing that already.
fn back_off(forces: &mut Forces, clouds: &mut Clouds, id: UnitId, dangers: &[Point]) -> bool {
    let (now, at) = (forces.now(), forces.units.body(id).at);
    let (unit, bearing) = (forces.units.get_mut(id), at.bearing_to(dangers[0]));
    if unit.drive.errand.as_ref().is_some_and(|trip| trip.errand == Errand::BackAway) {
        return false;
    }
    (unit.drive.face, unit.body.turret, unit.condition.reacts_at) =
        (Some(bearing), bearing, now + REACTS_EVERY);
    if !clouds.screen(at, dangers[0]) {
        support::pop_smoke(forces, clouds, id, bearing);
    }
    back_away(forces, id, dangers);
    true
}

pub fn back_away(forces: &mut Forces, id: UnitId, dangers: &[Point]) {
    if let Some(way) = retreat::way_back(forces, id, forces.index().kind(id).mobility(), dangers, BACKS_UP_TO)
    {
        movement::send_along(forces, id, way, Errand::BackAway);
    }
}

/// Whether it has nothing to fight with, or is no match for what its side has identified at `firer`.
fn is_outmatched(forces: &Forces, id: UnitId, firer: Point) -> bool {
    let (index, unit) = (forces.index(), forces.units.get(id));
    let (own, range) = (index.info(id).kind, unit.body.at.distance(firer));
    let is_no_match = |identity: Identity| {
        let Identity::Identified(enemy) = identity else { return false };
        let rate = |shooter, target| odds::kill_rate(index.rules(), shooter, target, range);
        rate(enemy, own) > rate(own, enemy) * index.figures().drills.outmatched
    };
    index.weapons(id).is_empty()
        || unit.condition.disarmed
        || forces.knowledge[id.side()]
            .contacts_near(firer, Metres(1.0))
            .any(|contact| is_no_match(contact.identity))
}
