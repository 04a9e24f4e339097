//! A halted platoon that is not dug in moves out from under shells, and goes back when they stop.

use model::{
    Activity, ForceId, FormationId, Reaction, SideId, Status, UnderFire, UnderShells, UnitId, is_wet,
};
use terrain::{CELL_METRES, Cell, Metres, Point, Terrain};

use super::retreat;
use crate::context::{Forces, ForcesParam, HarmParam};
use crate::movement::{self, Errand};
use crate::unit::Incoming;
use crate::{command, transport};

/// Seconds before a platoon that has moved for shells does so again, and between its thoughts of going back.
const AGAIN_AFTER: u32 = 60;
const LOOKS_BACK_EVERY: u32 = 10;
/// One that has moved is still under the shells if any has fallen near it in so many seconds.
const LATELY: u32 = 5;
/// Bursts this near to a place are shells on it.
const SAME_SHELLING: Metres = Metres(300.0);
/// Shells whose middle is within this distance of a platoon's show it no way out, so it goes to its rear.
const ALL_ROUND: Metres = Metres(100.0);

/// A unit has just come under fire. Says whether that is shellfire from which its platoon moves.
pub fn leave(forces: &mut Forces, id: UnitId, incoming: Incoming) -> bool {
    let (index, now, procedures) = (forces.index(), forces.now(), forces.procedures(id));
    let platoon = index.info(id).platoon;
    if incoming.bearing().is_some()
        || procedures.under_shells == UnderShells::Stay
        || procedures.under_fire == UnderFire::Continue
    {
        return false;
    } else if forces.formations.get(platoon).left_shells_at.is_some_and(|tick| now.since(tick) < AGAIN_AFTER)
    {
        return forces.units.get(id).drive.post.is_some();
    }
    let movers = Vec::from_iter(index.units_of(platoon).filter(|unit| would_move(forces, *unit)));
    let Some(middle) = Point::mean(movers.iter().map(|unit| forces.units.body(*unit).at))
        .filter(|_| !has_cause_to_stay(forces, platoon, &movers))
    else {
        return false;
    };
    let fall = Point::mean(forces.knowledge[id.side()].bursts_near(middle, SAME_SHELLING))
        .filter(|fall| fall.distance(middle) > ALL_ROUND);
    let front = retreat::dangers(forces, movers[0], None)[0];
    let from = fall.unwrap_or(middle + (front - middle).direction() * ALL_ROUND.cells());

    for &unit in &movers {
        let unit = forces.units.get_mut(unit);
        unit.drive.post.get_or_insert(unit.body.at);
        unit.drive.face.get_or_insert(unit.body.heading);
    }
    transport::board_if_near(forces, &movers);
    for unit in movers {
        let (kind, figures) = (index.kind(unit), &index.figures().drills);
        let distance = Metres(if kind.on_foot() { figures.clear_on_foot } else { figures.clear_of_shells });
        let at = forces.units.body(unit).at;
        let (map, charges) = (index.map(), command::charges_minded(forces, unit));
        // It keeps to its bank, and within reach of any bridge that it is to blow.
        let allowed = |cell: Cell| {
            (!is_wet(map, cell) || is_wet(map, at.cell()))
                && charges.iter().all(|charge| {
                    charge.distance(cell).0 + CELL_METRES <= index.figures().engineers.firing_range
                })
        };
        if forces.units.body(unit).is_active()
            && let Some(way) =
                retreat::way_back_within(forces, unit, kind.mobility(), &[from], distance, allowed)
        {
            movement::send_along(forces, unit, way, Errand::Shelter);
        }
    }
    forces.formations.get_mut(platoon).left_shells_at = Some(now);
    forces.react(platoon, Reaction::LeftShells);
    true
}

/// Whether it is halted with nothing more pressing to do, and has neither a trench nor a roof.
fn would_move(forces: &Forces, id: UnitId) -> bool {
    let (index, unit) = (forces.index(), forces.units.get(id));
    let is_halted = unit.drive.march.is_none() || unit.drive.activity == Activity::Waiting;
    let is_busy =
        unit.drive.activity == Activity::Supporting
            || unit.drive.errand.as_ref().is_some_and(|trip| {
                matches!(trip.errand, Errand::Shelter | Errand::Mount | Errand::BackAway)
            });
    let is_sheltered =
        unit.body.is_settled() || index.map().terrain(unit.body.at.cell()) == Terrain::Building;
    let is_able = unit.body.is_active()
        && unit.condition.is_ready()
        && !unit.condition.routing
        && !unit.condition.immobilised;
    let has_got_clear =
        unit.drive.post.is_some() && unit.condition.under_fire(forces.now(), LATELY).is_none();
    is_able && is_halted && !has_got_clear && !is_busy && !is_sheltered && !index.kind(id).flies()
}

/// It is in a fight, or most of it is staying. Guns that have been firing have a drill of their own.
fn has_cause_to_stay(forces: &Forces, platoon: FormationId, movers: &[UnitId]) -> bool {
    let (index, now) = (forces.index(), forces.now());
    let afield = || index.units_of(platoon).filter(|unit| forces.units.body(*unit).is_active());
    let goes = |unit: &UnitId| movers.contains(unit) || forces.units.get(*unit).drive.post.is_some();
    let is_firing = |id: UnitId| {
        let (arms, seconds) = (forces.units.get(id).arms, index.figures().counter_battery.remembered as u32);
        arms.aim.is_some() || index.indirect_mounting(id).is_some() && arms.fired_within(now, seconds)
    };
    2 * afield().filter(goes).count() < afield().count() || afield().any(is_firing)
}

/// Sends units back to where they stood, once no shell has fallen there for a while.
pub fn go_back(forces: ForcesParam, harm: HarmParam) {
    let field = &mut forces.with(harm);
    let (index, now) = (field.index(), field.now());
    if !now.0.is_multiple_of(LOOKS_BACK_EVERY) {
        return;
    }
    let stopped = index.figures().drills.shells_stopped as u32;
    SideId::BOTH
        .into_iter()
        .for_each(|side| field.knowledge[side].bursts.retain(|(_, tick)| now.since(*tick) < stopped));
    for platoon in index.formation_ids() {
        if field.formations.get(platoon).left_shells_at.is_none() {
            continue;
        }
        let away = || index.units_of(platoon).filter_map(|id| Some((id, field.units.get(id).drive.post?)));
        let is_shelled =
            |post: Point| field.knowledge[platoon.side()].bursts_near(post, SAME_SHELLING).next().is_some();
        if away().any(|(_, post)| is_shelled(post)) {
            continue;
        }
        let (away, mut goes, mut is_cut_off) = (Vec::from_iter(away()), false, false);
        if away.is_empty() {
            field.formations.get_mut(platoon).left_shells_at = None;
        }
        for (id, post) in away {
            // A squad rides back, and gets out when its carrier is there.
            if let Status::Aboard(carrier) = field.units.body(id).status {
                let carrier_drive = field.units.get(carrier).drive;
                if carrier_drive.post.is_some() || carrier_drive.errand.is_some() {
                    continue;
                }
                transport::dismount(field, carrier, None, Some(platoon));
            } else if !can_reach(field, id, post) {
                is_cut_off = true;
            } else {
                goes |= field.units.body(id).at.distance(post) > ALL_ROUND;
            }
            field.units.get_mut(id).drive.post = None;
            match retreat::way_round_exits(field, id, post) {
                Some(way) => movement::send_along(field, id, way, Errand::Position),
                None => movement::send(field, id, post, Errand::Position),
            }
        }
        if goes {
            field.react(platoon, Reaction::WentBack);
        }
        if is_cut_off {
            field.fail(platoon, "it has no way back to where the shells drove it from");
        }
    }
}

fn can_reach(forces: &Forces, id: UnitId, post: Point) -> bool {
    let (nav, mobility) = (forces.knowledge[id.side()].obstacles.nav(), forces.index().kind(id).mobility());
    nav.goal_for(nav.start_for(forces.units.body(id).at.cell(), mobility), post.cell(), mobility).is_some()
}
