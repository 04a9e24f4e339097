//! The last stretch of an assault: squads get down, and their carriers stay back.

use model::march::{CLOSING, DISMOUNT_RANGE, FiringPlaces, can_fire_directly};
use model::{Activity, Carriers, ON_FOOT, Reaction, Recipient, Task, UnitId, Waypoint, is_wet, same_bank};
use nav::PathMode;
use terrain::Metres;

use super::march::{March, Member, Motive};
use super::parking::places_taken;
use super::{Errand, errands, orders, shape};
use crate::context::{Battlefield, Forces};
use crate::transport;

/// How far a carrier goes for a place from which to support, or in which to hide.
const LOOKS_ROUND: Metres = Metres(210.0);
/// Carriers come up after an assault unless an enemy is in sight this near to its goal.
const STILL_FOUGHT_OVER: Metres = Metres(500.0);

/// One tick of an assault. A column first drives up and fans out, and this gives how far along the route it does that.
pub fn put_down(field: &mut Battlefield, march: &mut March) -> Option<f32> {
    let (line, point) = (march.route.legs[0].1 - DISMOUNT_RANGE.cells(), march.route.point);
    if point + CLOSING < line || march.is_closing_at_goal() {
        return None;
    }
    let is_fanning_out = march.layout.closing;
    if march.units().any(|unit| !transport::passengers(field, unit).is_empty()) {
        let is_fired_on =
            march.units().any(|unit| field.units.get(unit).condition.under_fire(field.now(), 2).is_some());
        let fans_out = (is_fanning_out || march.layout.folded && point < line) && !is_fired_on;
        if fans_out && can_walk_on(field, march, line) {
            return Some(line);
        } else if is_fanning_out || point >= line && can_walk_on(field, march, march.rear()) {
            let_out(field, march);
        }
    } else if is_fanning_out {
        shape::fall_in(field, march, march.rear());
    } else if point >= line {
        leave_carriers(field, march);
    }
    None
}

/// Whether men on foot could follow the rest of the leg from so far along it.
fn can_walk_on(forces: &Forces, march: &March, from: f32) -> bool {
    let nav = forces.knowledge[march.side].obstacles.nav();
    let mut ahead = march.route.line.stretches(from.max(march.route.leg_start), march.route.legs[0].1);
    !march.units().any(|unit| forces.index().kind(unit).flies())
        && ahead.all(|(from, to, _)| nav.passable(from.cell(), ON_FOOT) && nav.line_clear(from, to, ON_FOOT))
}

/// A carrier that is not on the route's bank, or is far behind, keeps its squads in.
pub fn let_out(field: &mut Battlefield, march: &mut March) {
    let afield = march.layout.afield;
    for member in march.members.iter().filter(|member| !member.straggles) {
        let (map, at) = (field.knowledge[march.side].obstacles.nav().map(), field.units.body(member.unit).at);
        let beside = march.route.line.at(member.along).0;
        if field.index().kind(member.unit).seats > 0
            && (is_wet(map, beside.cell()) || same_bank(map, at, beside))
        {
            transport::dismount(field, member.unit, Some(march.goal().cell()), None);
        }
    }
    let is_changed = march.units().filter(|unit| field.units.body(*unit).is_active()).count() > afield;
    if !leave_carriers(field, march) && (is_changed || march.layout.closing) {
        shape::fall_in(field, march, march.rear());
    }
}

/// Takes the empty carriers out of a march that has squads on foot. Says whether there were any.
fn leave_carriers(forces: &mut Forces, march: &mut March) -> bool {
    let (index, goal) = (forces.index(), march.goal());
    let afield = || march.units().filter(|unit| forces.units.body(*unit).is_active());
    let stays = |unit: &UnitId| {
        let kind = index.kind(*unit);
        kind.seats > 0
            && !kind.on_foot()
            && forces.procedures(*unit).carriers == Carriers::StayBack
            && !is_wet(index.map(), forces.units.body(*unit).at.cell())
            && transport::passengers(forces, *unit).is_empty()
    };
    let carriers = Vec::from_iter(afield().filter(stays));
    if carriers.is_empty() || !afield().any(|unit| index.kind(unit).on_foot()) {
        return false;
    }
    march.members.retain(|member| !carriers.contains(&member.unit));
    for &id in &carriers {
        let (at, nav) = (forces.units.body(id).at, forces.knowledge[march.side].obstacles.nav());
        let taken = places_taken(forces, id, at, |other| other != id);
        let mut places = FiringPlaces::new(index.setting(), nav, at, LOOKS_ROUND, goal.cell());
        let place = places.best(index.info(id).kind, at, forces.procedures(id).spacing, &taken);
        let drive = forces.units.get_mut(id).drive;
        drive.leave_march(if can_fire_directly(index.rules(), index.kind(id)) {
            Activity::Supporting
        } else {
            Activity::InCover
        });
        drive.face = Some(at.bearing_to(goal));
        errands::send(forces, id, place.unwrap_or(at), Errand::Position);
    }
    if march.run.stayed_back.is_empty() {
        forces.react(march.formation, Reaction::CarriersStayBack);
    }
    march.run.stayed_back.extend(carriers);
    shape::fall_in(forces, march, march.rear());
    true
}

/// At the end of an assault, its carriers join it again if it `goes_on`, and otherwise come up unless the fight is
/// still on.
pub fn call_up_carriers(forces: &mut Forces, march: &mut March, goes_on: bool) {
    let mut carriers = std::mem::take(&mut march.run.stayed_back);
    carriers.retain(|id| {
        let unit = forces.units.get(*id);
        let has_no_other_order = matches!(unit.drive.activity, Activity::Supporting | Activity::InCover);
        unit.body.is_active() && has_no_other_order && !unit.condition.routing && !unit.condition.immobilised
    });
    if goes_on {
        for id in carriers {
            forces.units.get_mut(id).drive.march = Some(march.id);
            march.members.push(Member::new(id, forces.units.body(id).at));
        }
    } else if !forces.knowledge[march.side]
        .contacts_near(march.goal(), STILL_FOUGHT_OVER)
        .any(|it| it.in_sight)
    {
        let Waypoint { facing, shape, spacing, .. } = march.waypoints[0];
        let up = Waypoint {
            facing,
            shape,
            spacing,
            ..Waypoint::new(march.goal().cell(), PathMode::Quickest, Task::Move)
        };
        orders::begin(forces, Recipient::Units(carriers.clone()), carriers, vec![up], Motive::Following);
    }
}
