//! Assigning formation slots, on the move and at the end of a march.

use model::can_land;
use model::{Shape, Task};
use nav::{Mobility, NavMap};
use terrain::{Bearing, Metres, Point, Terrain};

use super::caution;
use super::march::{March, Member, Motive, SlotProgress};
use super::parking::places_taken;
use super::slots::{Slot, platoon_slots, slot};
use super::{Errand, errands, lanes};
use crate::context::{Forces, Troops};

/// The most between units of a formation that has folded into column.
const IN_FILE: Metres = Metres(42.0);
/// Cells that two halted units keep between them, unless their spacing is less.
const ELBOW_ROOM: f32 = 0.7;
/// Seconds after the last shot before a march takes its ordered shape again.
const STAYS_DEPLOYED: u32 = 60;
/// A unit this many cells from the route has its way there searched for, unless that way is easy.
const FAR_OFF: f32 = 5.0;

/// Finds each member's place on the route, no further back than `from`.
pub fn fall_in(forces: &mut Forces, march: &mut March, from: f32) {
    let (start, end) = (march.route.line.at(from).0, march.route.legs[0].1);
    march.route.point = from;
    for member in &mut march.members {
        let at = forces.units.body(member.unit).at;
        let nearest = march.route.line.nearest(at, from, (from + (at - start).length() * 2.0).min(end));
        let (beside, direction) = march.route.line.at(nearest);
        let (aside, behind) = ((at - beside).dot(direction.right()), (beside - at).dot(direction).max(0.0));
        let (nav, mobility) =
            (forces.knowledge[march.side].obstacles.nav(), forces.index().kind(member.unit).mobility());
        let hard_going = is_hard_going(nav, at, beside, mobility);
        // It sets out in the lane where it stands, or else joins at a slant, as traffic joins a road.
        let abreast = lanes::beside(&march.route.line, nearest, aside);
        let in_lane =
            !hard_going && (abreast - at).length() < behind + 1.0 && nav.line_clear(at, abreast, mobility);
        let (aim_along, right) = if in_lane {
            (nearest, aside)
        } else {
            ((nearest + (aside.abs() - behind).max(0.0)).min(end), 0.0)
        };
        let aim = lanes::beside(&march.route.line, aim_along, right);
        let along = aim_along - (aim - at).length();
        *member = Member { along, aim, aim_along, right, progress: SlotProgress::OnRoute, ..*member };
        march.route.point = march.route.point.max(along);
        let drive = forces.units.get_mut(member.unit).drive;
        (drive.held_up, drive.parks_at) = (0, None);
        errands::recall(forces, member.unit);
        if hard_going {
            errands::send(forces, member.unit, aim, Errand::Rejoin);
        }
    }
    march.layout.closing = false;
    lanes::look_ahead(forces, march, true);
    take_shape(forces, march);
}

fn is_hard_going(nav: &NavMap, from: Point, to: Point, mobility: Mobility) -> bool {
    let pace = |quarter: u8| nav.pace(from.lerp(to, f32::from(quarter) * 0.25), Point::ZERO, mobility);
    (to - from).length() > FAR_OFF && (1..4).any(|quarter| pace(quarter) < 0.3)
}

/// The shape and spacing that the current leg asks for.
pub fn ordered(forces: &Forces, march: &March) -> (Shape, Metres) {
    let (standing, waypoint) = (forces.formations.get(march.formation).procedures, &march.waypoints[0]);
    if waypoint.task == Task::LayMines {
        return (Shape::Column, Metres::from_cells(1.0));
    }
    let shape = match waypoint.shape.unwrap_or(standing.shape) {
        Shape::Column if march.layout.deployed_until.is_some() => Shape::Line,
        shape => shape,
    };
    let closes_up = matches!(waypoint.task, Task::Rearm | Task::PickUp);
    (shape, waypoint.spacing.unwrap_or(if closes_up { IN_FILE } else { standing.spacing }))
}

/// A march that meets the enemy or assaults leaves its column and its road, so that every gun can bear.
pub fn deploy(forces: &Forces, march: &mut March) {
    let (now, task, was_deployed) =
        (forces.now(), march.waypoints[0].task, march.layout.deployed_until.is_some());
    let fights = |member: &Member| {
        let unit = forces.units.get(member.unit);
        let shot_at =
            unit.condition.under_fire(now, 0).is_some_and(|fire| fire.deadly && fire.bearing().is_some());
        shot_at || unit.arms.aim.is_some_and(|aim| aim.worth_halting)
    };
    if march.motive == Motive::Withdrawal || matches!(task, Task::Reverse | Task::Breach | Task::LayMines) {
        march.layout.deployed_until = None;
    } else if task == Task::Assault || march.members.iter().any(fights) {
        march.layout.deployed_until = Some(now + STAYS_DEPLOYED);
    }
    march.layout.deployed_until.take_if(|until| *until <= now);
    if march.layout.deployed_until.is_some() != was_deployed && !march.layout.closing {
        // The new shape's breadth decides what is too narrow for it.
        march.layout.folded = false;
        take_shape(forces, march);
        lanes::look_ahead(forces, march, true);
        take_shape(forces, march);
    }
}

/// Puts the members in order of march and gives out the slots, open or folded.
pub fn take_shape(forces: &Forces, march: &mut March) {
    let (shape, spacing) = ordered(forces, march);
    let ahead = march.route.line.at(march.route.point).1;
    put_in_order(forces, march);
    arrange(forces, march, shape, spacing, ahead);
    march.layout.breadth = march.members.iter().map(|member| member.slot.right.abs()).fold(0.0, f32::max);
    if march.layout.folded && shape != Shape::Column {
        arrange(forces, march, Shape::Column, Metres(spacing.0.min(IN_FILE.0)), ahead);
    }
    march.layout.depth = march.members.iter().map(|member| member.slot.behind).fold(0.0, f32::max);
    march.layout.afield =
        march.members.iter().filter(|member| forces.units.body(member.unit).is_active()).count();
    march.members.iter_mut().for_each(|member| member.lane = member.slot.right);
}

/// The leading platoon first, and within each platoon the leading unit.
fn put_in_order(troops: &Troops, march: &mut March) {
    let platoon = |member: &Member| troops.index().info(member.unit).platoon;
    let lead = |member: &Member| member.along - member.right.abs() * 0.7;
    march.members.sort_by(|a, b| platoon(a).cmp(&platoon(b)).then(lead(b).total_cmp(&lead(a))));
    let mut platoons: Vec<&[Member]> = march.members.chunk_by(|a, b| platoon(a) == platoon(b)).collect();
    let mean = |members: &[Member]| members.iter().map(lead).sum::<f32>() / members.len() as f32;
    platoons.sort_by(|a, b| mean(b).total_cmp(&mean(a)));
    march.members = platoons.concat();
}

/// The platoons take the shape, and so do the units of each.
fn arrange(troops: &Troops, march: &mut March, shape: Shape, spacing: Metres, ahead: Point) {
    let platoon = |member: &Member| troops.index().info(member.unit).platoon;
    let at = |member: &Member| troops.units.body(member.unit).at;
    march.members.iter_mut().for_each(|member| member.slot = Slot::default());
    let mut members: Vec<&mut Member> =
        march.members.iter_mut().filter(|member| troops.units.body(member.unit).is_active()).collect();
    let platoons: Vec<&mut [&mut Member]> = members.chunk_by_mut(|a, b| platoon(a) == platoon(b)).collect();
    let sizes: Vec<usize> = platoons.iter().map(|members| members.len()).collect();
    let mut bases = platoon_slots(shape, &sizes, spacing);
    if shape != Shape::Column {
        let middles =
            platoons.iter().filter_map(|members| Point::mean(members.iter().map(|member| at(member))));
        untangle(&mut bases, &middles.collect::<Vec<_>>(), ahead);
    }
    for (members, base) in platoons.into_iter().zip(bases) {
        let mut slots: Vec<Slot> = (0..members.len()).map(|rank| slot(shape, rank, spacing)).collect();
        if shape != Shape::Column {
            untangle(&mut slots, &members.iter().map(|member| at(member)).collect::<Vec<_>>(), ahead);
        }
        for (member, own) in members.iter_mut().zip(slots) {
            member.slot = Slot { behind: base.behind + own.behind, right: base.right + own.right };
        }
    }
}

/// Swaps slots wherever that shortens the ways to them, so that those ways do not cross.
fn untangle(slots: &mut [Slot], places: &[Point], ahead: Point) {
    for _ in 0..3 {
        for a in 0..slots.len() {
            for b in 0..a {
                if (places[a] - places[b]).dot(slots[a].offset(ahead) - slots[b].offset(ahead)) < -0.01 {
                    slots.swap(a, b);
                }
            }
        }
    }
}

/// Which way a formation faces when it has halted `end` cells along its route, if it has gone anywhere.
pub fn final_facing(march: &March, end: f32) -> Option<Bearing> {
    let waypoint = &march.waypoints[0];
    let travelled = march.route.line.at(end).0 - march.route.line.at(end - 3.0).0;
    let ahead = if waypoint.task == Task::Reverse { -travelled } else { travelled };
    waypoint.facing.or((ahead.length() > 0.1).then(|| ahead.bearing()))
}

/// Chooses where each member will stand: in the open shape about the waypoint, as far as the ground allows.
pub fn choose_places(forces: &mut Forces, march: &mut March, end: f32) {
    let (shape, spacing) = ordered(forces, march);
    let (goal, travelled) = march.route.line.at(end);
    let heading = || forces.units.body(march.members[0].unit).heading;
    let ahead = final_facing(march, end).unwrap_or_else(heading).direction();
    arrange(forces, march, shape, spacing, ahead);
    let nav = forces.knowledge[march.side].obstacles.nav();
    let room = ELBOW_ROOM.min(spacing.cells() * 0.7);
    let is_safe = caution::as_safe_as(forces, march, goal);
    let other_march = |unit| forces.units.get(unit).drive.march != Some(march.id);
    let mut taken = places_taken(forces, march.members[0].unit, goal, other_march);
    for member in march.members.iter_mut().filter(|member| forces.units.body(member.unit).is_active()) {
        let mobility = forces.index().kind(member.unit).mobility();
        let free = |place: &Point| taken.iter().all(|other| (*other - *place).length() >= room);
        let lands = forces.index().kind(member.unit).flies()
            && (march.waypoints[0].task.dismounts() || march.waypoints[0].task == Task::PickUp)
            && forces.index().kind(member.unit).seats > 0;
        let fit = |place: &Point| {
            free(place)
                && is_safe(*place)
                && can_stand(nav, goal, *place, mobility)
                && (!lands || can_land(nav, place.cell()))
        };
        let wanted = goal + member.slot.offset(ahead);
        let in_file = (0..=taken.len()).map(|rank| end - member.slot.behind - rank as f32 * IN_FILE.cells());
        let mut in_file =
            in_file.filter(|along| *along >= 0.0).map(|along| march.route.line.at(along).0).filter(free);
        let nearby = |reach| nav.nearest(nav.map().clamp(wanted).cell(), reach, |cell| fit(&cell.centre()));
        // A column stays on its road.
        let keeps_file = shape == Shape::Column && ahead.dot(travelled) > 0.7;
        let place = if keeps_file { in_file.next() } else { None }
            .or(Some(wanted).filter(fit))
            .or_else(|| nearby(1).map(|cell| cell.centre()))
            .or_else(|| in_file.next())
            .or_else(|| nearby(6).map(|cell| cell.centre()));
        member.place = place.unwrap_or(forces.units.body(member.unit).at);
        (member.lane, member.slot.behind) = (member.right, (goal - member.place).dot(travelled).max(0.0));
        taken.push(member.place);
    }
    march
        .members
        .iter()
        .for_each(|member| forces.units.get_mut(member.unit).drive.parks_at = Some(member.place));
    march.layout.closing = true;
}

/// Whether a place is within easy reach of the waypoint, and no worse to stand on.
fn can_stand(nav: &NavMap, goal: Point, place: Point, mobility: Mobility) -> bool {
    let pace = |at| nav.pace(at, Point::ZERO, mobility);
    let on_bridge = |at: Point| nav.map().terrain(at.cell()) == Terrain::Bridge;
    nav.line_clear(goal, place, mobility)
        && nav.passable(place.cell(), mobility)
        && pace(place) >= pace(goal) * 0.3
        && (on_bridge(goal) || !on_bridge(place))
}
