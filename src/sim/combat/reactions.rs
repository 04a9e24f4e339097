//! Standing procedures: how units look after themselves, and when a platoon breaks contact.

use super::positions;
use crate::nav::PathMode;
use crate::scenario::{FormationId, Recipient, Role, Task, UnderFire, UnitId, Waypoint};
use crate::sim::dice::Purpose;
use crate::sim::field::Field;
use crate::sim::movement::{self, Errand, Motive};
use crate::sim::unit::Incoming;
use crate::sim::{Event, Status, support, transport};
use crate::terrain::{Bearing, Metres};

/// Seconds between one unit's moves for its own safety.
const REACTS_EVERY: u32 = 30;
const BACKING_AWAY: Metres = Metres(150.0);
const WITHDRAWAL: Metres = Metres(700.0);

pub fn react(mut field: Field) {
    let now = field.now();
    for id in field.stage().unit_ids() {
        let unit = field.units.get(id);
        let Some(incoming) = unit.condition.under_fire(now, 0) else { continue };
        let platoon = field.stage().tag(id).platoon;
        let acts = unit.body.is_active() && !unit.condition.routing && unit.condition.reacts_at <= now;
        if must_withdraw(&field, platoon, incoming) {
            withdraw(&mut field, platoon, incoming.from);
        } else if acts && incoming.deadly {
            look_after_itself(&mut field, id, incoming);
        }
    }
}

fn look_after_itself(field: &mut Field, id: UnitId, incoming: Incoming) {
    let (stage, now, procedures) = (field.stage(), field.now(), field.procedures(id));
    let kind = stage.kind(id);
    let mut dice = field.dice(stage.tag(id).key, Purpose::Reaction);
    let unit = field.units.get_mut(id);
    let helpless = unit.arms.aim.is_none();
    if helpless {
        (unit.drive.face, unit.body.turret) = (Some(incoming.from), incoming.from);
    }
    if procedures.under_fire == UnderFire::Continue {
        return;
    }
    // A crew gives itself a few seconds to find the firer before it gives up its ground.
    if helpless && !dice.chance(0.5) {
        return;
    }
    unit.condition.reacts_at = now + REACTS_EVERY;
    let (body, free) = (*unit.body, unit.drive.march.is_none() && unit.drive.errand.is_none());
    if helpless {
        support::pop_smoke(field, id, incoming.from);
    }
    if !free || body.dug_in > 0.3 {
        return;
    }
    if kind.role != Role::Helicopter {
        transport::dismount(field, id);
    }
    if helpless && !kind.on_foot() {
        if let Some(refuge) = positions::refuge(field, id, incoming.from, BACKING_AWAY) {
            movement::send(field, id, refuge, Errand::BackAway);
        }
    } else if let Some(cover) = positions::cover(field, id, incoming.from) {
        movement::send(field, id, cover, Errand::Cover);
    }
}

fn must_withdraw(field: &Field, platoon: FormationId, incoming: Incoming) -> bool {
    let (stage, standing) = (field.stage(), field.command.platoon(platoon));
    let bled = standing.procedures.withdraw_at.is_some_and(|percent| {
        let lost = stage
            .units_of(platoon)
            .filter(|unit| field.units.body(*unit).status == Status::Destroyed)
            .count();
        !standing.withdrawn
            && lost > 0
            && lost * 100 >= usize::from(percent) * stage.formation(platoon).units.len()
    });
    let shy = standing.procedures.under_fire == UnderFire::Withdraw && incoming.deadly;
    let who = Recipient::Formation(platoon);
    (bled || shy) && !field.marches.all.iter().any(|march| march.withdrawal && march.who == who)
}

fn withdraw(field: &mut Field, platoon: FormationId, danger: Bearing) {
    let stage = field.stage();
    let Some(at) = field.centre(platoon) else { return };
    let Some(leader) = stage.units_of(platoon).find(|unit| field.units.body(*unit).is_active()) else {
        return;
    };
    let straight_back = stage.map().clamp(at - danger.direction() * WITHDRAWAL.cells());
    let refuge = positions::refuge(field, leader, danger, WITHDRAWAL).unwrap_or(straight_back);
    let armoured = stage.kind(leader).role == Role::Tank;
    let mut waypoint =
        Waypoint::new(refuge.cell(), PathMode::Covered, if armoured { Task::Reverse } else { Task::Move });
    waypoint.facing = Some(danger);
    field.command.platoon_mut(platoon).withdrawn = true;
    for id in stage.units_of(platoon) {
        if field.units.body(id).is_active() {
            support::pop_smoke(field, id, danger);
        }
    }
    let side = stage.formation(platoon).side;
    movement::begin(
        field,
        Recipient::Formation(platoon),
        stage.units_of(platoon).collect(),
        vec![waypoint],
        Motive::Withdrawal,
    );
    field.log.report(side, Event::Withdrawing { formation: platoon, at });
}
