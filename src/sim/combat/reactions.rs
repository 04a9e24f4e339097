//! How a unit looks after itself: taking cover, backing off, beating a missile, and changing position.

use bevy_ecs::prelude::*;
use model::{ForceId, UnderFire, UnitId};

use super::shots::Shots;
use super::{backing_off, positions, retreat, shelling, withdrawal};
use crate::context::{Battlefield, Forces, ForcesParam, HarmParam};
use crate::dice::Purpose;
use crate::movement::{self, Errand};
use crate::support::{self, Clouds};
use crate::transport;
use crate::unit::{Incoming, IncomingKind};

/// Seconds between one unit's moves for its own safety.
pub const REACTS_EVERY: u32 = 30;
/// Seconds for which a crew that has seen a launch keeps dodging.
const DODGES_FOR: u32 = 20;

pub fn react(forces: ForcesParam, harm: HarmParam, shots: Res<Shots>, mut clouds: ResMut<Clouds>) {
    let field = &mut forces.with(harm);
    let now = field.now();
    withdrawal::regroup(field);
    for info in field.index().infos.iter() {
        let Some(incoming) = field.units.get(info.id).condition.under_fire(now, 0) else {
            relocate(field, &shots, info.id);
            continue;
        };
        if incoming.kind == IncomingKind::Launch {
            field.units.get_mut(info.id).condition.dodges_until = now + DODGES_FOR;
        }
        field.formations.get_mut(info.platoon).has_fresh_loss = false;
        let is_seen_to = withdrawal::consider(field, &mut clouds, info.platoon, incoming)
            || shelling::leave(field, info.id, incoming)
            || backing_off::consider(field, &mut clouds, info.id, incoming);
        let unit = field.units.get(info.id);
        if !is_seen_to
            && incoming.deadly
            && unit.body.is_active()
            && unit.condition.is_ready()
            && !unit.condition.routing
        {
            look_after_itself(field, &mut clouds, info.id, incoming);
        }
        relocate(field, &shots, info.id);
    }
    // Losses to mines, falling bridges and the like come with no fire.
    for platoon in field.index().formation_ids() {
        if std::mem::take(&mut field.formations.get_mut(platoon).has_fresh_loss) {
            withdrawal::consider(field, &mut clouds, platoon, Incoming::burst(now, false));
        }
    }
}

fn look_after_itself(field: &mut Battlefield, clouds: &mut Clouds, id: UnitId, incoming: Incoming) {
    let (index, now, procedures) = (field.index(), field.now(), field.procedures(id));
    let (kind, launch) = (index.kind(id), incoming.kind == IncomingKind::Launch);
    if field.units.get(id).condition.reacts_at > now && !launch {
        return;
    }
    let dangers = retreat::dangers(field, id, Some(incoming));
    let danger = incoming.bearing().unwrap_or(field.units.body(id).at.bearing_to(dangers[0]));
    let mut dice = field.dice(index.info(id).key, Purpose::Reaction);
    let unit = field.units.get_mut(id);
    let helpless =
        unit.arms.aim.is_none() && !unit.arms.fired_within(now, index.figures().gunnery.stays_down as u32);
    if helpless && incoming.bearing().is_some() {
        (unit.drive.face, unit.body.turret) = (Some(danger), danger);
    }
    // A crew gives itself a few seconds to find the firer before it gives up its ground.
    if procedures.under_fire == UnderFire::Continue || helpless && !launch && !dice.chance(0.5) {
        return;
    }

    unit.condition.reacts_at = now + REACTS_EVERY;
    let (body, free) = (*unit.body, unit.drive.march.is_none() && unit.drive.errand.is_none());
    let hides = (helpless || launch) && !kind.on_foot();
    if hides && incoming.bearing().is_some() && !clouds.screen(body.at, dangers[0]) {
        support::pop_smoke(field, clouds, id, danger);
    }
    if !free || body.is_settled() {
        return;
    }
    if !kind.flies() {
        transport::dismount(field, id, None, None);
    }
    if hides {
        backing_off::back_away(field, id, &dangers);
    } else if let Some(cover) = positions::cover(field, id, danger) {
        movement::send(field, id, cover, Errand::Cover);
    }
}

/// A vehicle that has fired its share from one place drops back and comes up in another.
fn relocate(forces: &mut Forces, shots: &Shots, id: UnitId) {
    let unit = forces.units.get(id);
    if unit.arms.fired_here == 0
        || forces.procedures(id).relocate_after.is_none_or(|rounds| unit.arms.fired_here < rounds)
    {
        return;
    }
    let (index, at, bearing) = (forces.index(), unit.body.at, unit.body.turret);
    let free = unit.body.is_active() && unit.drive.march.is_none() && unit.drive.errand.is_none();
    // It sees its last shot home first.
    if !free
        || index.kind(id).on_foot()
        || unit.condition.routing
        || shots.0.iter().any(|shot| shot.firer == id)
    {
        return;
    }
    let Some(next) = positions::next_position(forces, id, bearing) else {
        forces.units.get_mut(id).arms.fired_here = 0;
        return;
    };
    let (nav, mobility) = (forces.knowledge[id.side()].obstacles.nav(), index.kind(id).mobility());
    let behind = index.map().clamp(at.lerp(next, 0.5) - bearing.direction() * 1.5);
    let covered = nav.line_clear(at, behind, mobility) && nav.line_clear(behind, next, mobility);
    movement::send_along(forces, id, if covered { vec![behind, next] } else { vec![next] }, Errand::Cover);
}
