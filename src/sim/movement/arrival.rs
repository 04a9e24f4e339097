//! What a march does when it has closed up at a waypoint.

use model::march::{FiringPlaces, after_landing, can_fire_directly, final_facing, has_view};
use model::{Activity, Event, Task, UnitId, Waypoint};
use terrain::{Class, Metres};

use super::march::{March, Motive, SlotProgress};
use super::parking::places_taken;
use super::{Errand, assault, errands, setting_out, shape, stragglers};
use crate::context::{Battlefield, Forces};
use crate::{combat, transport};

/// A member that is further than this from its place has not arrived.
const THERE: Metres = Metres(30.0);
/// One that is further than this has a march of its own to make, and may find no way.
const FAR_BEHIND: Metres = Metres(400.0);
/// How far a squad goes from its carrier for a place to fire from.
const SQUADS_SPREAD: Metres = Metres(120.0);

/// Does what the waypoint asks, and says whether there is another.
pub fn arrive(field: &mut Battlefield, march: &mut March) -> bool {
    let waypoint = march.waypoints[0].clone();
    let rest = match march.circuit() {
        Some(circuit) if march.waypoints.len() == 1 && march.route.line.length() > 1.0 => {
            circuit.iter().map(|waypoint| Waypoint { arrive: None, ..waypoint.clone() }).collect()
        }
        _ => march.waypoints[1..].to_vec(),
    };
    if rest.is_empty() {
        leave_latecomers(field, march, if waypoint.task.dismounts() { THERE } else { FAR_BEHIND });
    }
    let afield: Vec<UnitId> = march.units().filter(|unit| field.units.body(*unit).is_active()).collect();
    if waypoint.task.dismounts() {
        put_down(field, march, &afield);
    }
    march.told_to_walk |= waypoint.task == Task::Dismount && waypoint.passengers.is_none();
    let facing = final_facing(&march.route.line, march.route.legs[0].1, &waypoint);
    // It does not turn its back on its route for a moment's halt.
    if rest.is_empty() || waypoint.takes_position() {
        march.units().for_each(|unit| field.units.get_mut(unit).drive.face = facing);
    }
    if waypoint.takes_position() {
        settle(field, march, &afield);
    }
    assault::call_up_carriers(field, march, !rest.is_empty());
    if !rest.is_empty() {
        part_company(field, march, &rest);
        setting_out::begin_run(field, march, rest);
        return true;
    }

    for member in
        march.members.iter().filter(|it| it.progress != SlotProgress::Halted && afield.contains(&it.unit))
    {
        errands::send(
            field,
            member.unit,
            member.place,
            if waypoint.task == Task::Reverse { Errand::BackAway } else { Errand::Position },
        );
    }
    if waypoint.task == Task::Defend && waypoint.takes_position() {
        march.units().for_each(|unit| field.units.get_mut(unit).drive.defending = true);
    } else if waypoint.task == Task::Defend {
        combat::take_positions(field, &march.units().collect::<Vec<_>>());
    }
    if !march.route.cut_short && !matches!(march.motive, Motive::Following | Motive::Withdrawal) {
        field.log.report(march.side, Event::Arrived { formation: march.formation, at: march.goal() });
    }
    false
}

/// Helicopters do not keep pace with the squads that they have landed.
fn part_company(forces: &mut Forces, march: &mut March, rest: &[Waypoint]) {
    let (index, afield) = (forces.index(), march.units().filter(|unit| forces.units.body(*unit).is_active()));
    let afield = Vec::from_iter(afield);
    let Some(goes_on) = after_landing(afield.iter().map(|unit| index.kind(*unit)), &march.waypoints[0], rest)
    else {
        return;
    };
    let others = Vec::from_iter(afield.into_iter().filter(|unit| index.kind(*unit).class != goes_on));
    if goes_on == Class::Air {
        march.members.retain(|member| !others.contains(&member.unit));
        others.iter().for_each(|unit| forces.units.get_mut(*unit).drive.leave_march(Activity::Idle));
    } else {
        let home = Waypoint::new(march.route.line.at(0.0).0.cell(), march.waypoints[0].path, Task::Move);
        stragglers::split_off(forces, march, others, vec![home]);
    }
}

/// Those who are not yet in their places go on alone, and do the waypoint's task there.
fn leave_latecomers(forces: &mut Forces, march: &mut March, beyond: Metres) {
    let late = march.members.iter().filter(|member| {
        let unit = forces.units.get(member.unit);
        member.progress != SlotProgress::Halted
            && unit.body.is_active()
            && unit.body.at.distance(member.place) > beyond
    });
    let late = Vec::from_iter(late.map(|member| (member.unit, member.place)));
    let others = march
        .units()
        .any(|unit| forces.units.body(unit).is_active() && late.iter().all(|(other, _)| *other != unit));
    if !late.is_empty() && others && march.motive != Motive::Withdrawal {
        for (unit, place) in late {
            let mut waypoints = march.waypoints.clone();
            let task = if waypoints[0].task == Task::Assault { Task::Dismount } else { waypoints[0].task };
            (waypoints[0].to, waypoints[0].task) = (place.cell(), task);
            waypoints[0].facing = final_facing(&march.route.line, march.route.legs[0].1, &march.waypoints[0]);
            stragglers::split_off(forces, march, vec![unit], waypoints);
        }
    }
}

fn put_down(field: &mut Battlefield, march: &March, carriers: &[UnitId]) {
    let (index, only) = (field.index(), march.waypoints[0].passengers);
    let carriers = carriers.iter().copied().filter(|unit| index.kind(*unit).seats > 0);
    carriers.clone().for_each(|carrier| transport::dismount(field, carrier, Some(march.goal().cell()), only));
    let mut left = carriers.flat_map(|carrier| transport::passengers(field, carrier));
    if left.any(|squad| only.is_none_or(|platoon| index.info(squad).platoon == platoon)) {
        field.fail(march.formation, "its squads cannot get out here");
    }
}

/// Squads that have just got out find places near their carriers, and the side is told of any unit that has no view.
fn settle(forces: &mut Forces, march: &March, placed: &[UnitId]) {
    let (index, watch) = (forces.index(), shape::halt(forces, march, march.route.legs[0].1).watched());
    let (mut armed, mut blind) = (0, 0);
    for member in &march.members {
        let (id, body) = (member.unit, forces.units.body(member.unit));
        let mut place = member.place;
        if body.is_active() && !placed.contains(&id) {
            let nav = forces.knowledge[march.side].obstacles.nav();
            let mut taken = places_taken(forces, id, body.at, |other| other != id);
            taken.retain(|other| {
                march.members.iter().all(|it| it.place != *other || index.kind(it.unit).on_foot())
            });
            let mut places = FiringPlaces::new(index.setting(), nav, body.at, SQUADS_SPREAD, watch);
            place = places
                .best(index.info(id).kind, body.at, forces.procedures(id).spacing, &taken)
                .unwrap_or(body.at);
            errands::send(forces, id, place, Errand::Position);
        }
        if body.is_active() && can_fire_directly(index.rules(), index.kind(id)) {
            armed += 1;
            blind += usize::from(!has_view(index.setting(), index.kind(id), place.cell(), watch));
        }
    }
    match (blind, march.waypoints[0].watch) {
        (0, _) | (_, None) => {}
        _ if march.motive == Motive::Following => {
            forces.fail(march.formation, format!("a latecomer has no view of {watch}"))
        }
        _ if blind == armed => {
            forces.fail(march.formation, format!("no ground near there has a view of {watch}"))
        }
        _ => forces.fail(
            march.formation,
            format!("{blind} of its {armed} units found no place with a view of {watch}"),
        ),
    }
}
