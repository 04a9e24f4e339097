//! Keeping station: where each member of a march steers this tick.

use super::march::{March, Member};
use super::slots::{Slot, slots};
use super::{Errand, Steer, errands};
use crate::nav::{Mobility, NavMap, PathMode};
use crate::scenario::{Shape, Task, Waypoint};
use crate::sim::Activity;
use crate::sim::field::Field;
use crate::terrain::{Bearing, Metres, Point};

/// Cells that a member may get ahead of the slowest.
const SLACK: f32 = 4.0;
/// Cells ahead at which a unit aims.
const LOOK_AHEAD: f32 = 2.0;
/// Seconds for which a formation stays in column after the last narrow place.
const FOLD_TIME: u32 = 8;
/// Cells that each half goes past the other in bounding overwatch.
const BOUND: f32 = 7.0;
/// A member held up for this many seconds is no longer waited for.
const LEFT_BEHIND: u16 = 90;

/// Finds each member's place on a new rail, and puts them in order of march: the leading platoon
/// first, and within each platoon the leading unit.
pub fn fall_in(field: &Field, march: &mut March) {
    let stage = field.stage();
    let first_leg = march.legs[0].1;
    let mut ranked: Vec<(f32, Member)> = Vec::new();
    for member in &march.members {
        let at = field.units.body(member.unit).at;
        let reach = ((at - march.rail.at(0.0).0).length() * 1.2).min(first_leg);
        let along = march.rail.nearest(at, 0.0, reach);
        let lead = along - (at - march.rail.at(along).0).length();
        ranked.push((lead, Member { along, halted: false, ..*member }));
    }
    let platoon = |member: &Member| stage.tag(member.unit).platoon;
    let platoon_lead = |of: &Member| {
        let leads = ranked.iter().filter(|(_, member)| platoon(member) == platoon(of)).map(|(lead, _)| *lead);
        leads.fold(f32::MIN, f32::max)
    };
    let mut keyed: Vec<_> =
        ranked.iter().map(|(lead, member)| (platoon_lead(member), *lead, *member)).collect();
    keyed.sort_by(|a, b| {
        b.0.total_cmp(&a.0).then(platoon(&a.2).cmp(&platoon(&b.2))).then(b.1.total_cmp(&a.1))
    });
    march.members = keyed.into_iter().map(|(.., member)| member).collect();
    take_shape(field, march);
}

/// Gives out the slots for the current leg.
pub fn take_shape(field: &Field, march: &mut March) {
    let standing = field.command.platoon(march.formation).procedures;
    let waypoint = &march.waypoints[0];
    let (shape, spacing) =
        (waypoint.shape.unwrap_or(standing.shape), waypoint.spacing.unwrap_or(standing.spacing));
    let mut members: Vec<&mut Member> =
        march.members.iter_mut().filter(|m| field.units.body(m.unit).is_active()).collect();
    let platoons =
        members.chunk_by(|a, b| field.stage().tag(a.unit).platoon == field.stage().tag(b.unit).platoon);
    let sizes: Vec<usize> = platoons.map(<[_]>::len).collect();
    let in_file = Metres(spacing.0.min(if shape == Shape::Column { spacing.0 } else { 35.0 }));
    let places = slots(shape, &sizes, spacing).into_iter().zip(slots(Shape::Column, &sizes, in_file));
    for (member, (open, column)) in members.iter_mut().zip(places) {
        (member.open, member.file) = (open, column.behind);
    }
}

/// Steers every member, no further than `limit`. Says whether all stand at that limit.
pub fn keep(field: &mut Field, march: &mut March, limit: f32) -> bool {
    let (stage, now) = (field.stage(), field.now());
    let task = march.waypoints[0].task;
    let folded = now < march.folded_until;
    let slot_of =
        |member: &Member| if folded { Slot { behind: member.file, right: 0.0 } } else { member.open };
    let (mut slowest, mut front, mut road_speed) = (f32::MAX, 0.0f32, f32::MAX);
    let mut halves = [f32::MAX; 2];
    for (rank, member) in march.members.iter_mut().enumerate() {
        let unit = field.units.get(member.unit);
        if !unit.body.is_active() {
            continue;
        }
        member.along = march
            .rail
            .nearest(unit.body.at, member.along, (member.along + LOOK_AHEAD + 1.0).min(limit))
            .max(member.along);
        front = front.max(member.along);
        if unit.condition.routing || unit.drive.held_up >= LEFT_BEHIND || member.halted {
            continue;
        }
        let slot = slot_of(member);
        let astray =
            ((unit.body.at - march.rail.at(member.along).0).length() - member.open.right.abs()).max(0.0);
        let progress = member.along + slot.behind - astray;
        slowest = slowest.min(progress);
        halves[rank % 2] = halves[rank % 2].min(progress);
        road_speed = road_speed.min(stage.kind(member.unit).mover().road_speed);
    }
    march.point = front;
    let bounding = task == Task::Bound && halves.iter().all(|half| *half < f32::MAX);
    if bounding && halves[march.bounds as usize % 2] >= halves[1 - march.bounds as usize % 2] + BOUND - 0.5 {
        march.bounds += 1;
    }
    let mut all_halted = true;
    for rank in 0..march.members.len() {
        let member = march.members[rank];
        let unit = field.units.get(member.unit);
        let counts = !unit.condition.routing && unit.drive.held_up < LEFT_BEHIND;
        if !unit.body.is_active() {
            continue;
        }
        let slot = slot_of(&member);
        let watching = bounding && rank % 2 != march.bounds as usize % 2;
        let allowed = if bounding { halves[1 - rank % 2] + BOUND } else { slowest + SLACK };
        let end = (limit - slot.behind).max(0.0);
        let room = (allowed - slot.behind).min(end) - member.along;
        let engaging = matches!(task, Task::Advance | Task::Bound | Task::Defend)
            && unit.arms.aim.is_some_and(|aim| aim.worth_halting);
        let (nav, at) = (field.knowledge[march.side].chart.nav(), unit.body.at);
        let mobility = stage.kind(member.unit).mobility();
        if !folded
            && slot.right != 0.0
            && !member.halted
            && stage.tag(member.unit).key.is_due(now, 2)
            && !lane_is_open(nav, march, &member, mobility)
            || folded
                && member.open.right != 0.0
                && stage.tag(member.unit).key.is_due(now, 4)
                && !lane_is_open(nav, march, &member, mobility)
        {
            march.folded_until = now + FOLD_TIME;
        }
        let target = (member.along + LOOK_AHEAD).min(end.max(member.along));
        let aim = aim(nav, march, at, member.along, target, slot.right, mobility);
        let there = member.along >= end - 1.0
            && (aim.is_some_and(|to| (to - at).length() < 0.25) || unit.drive.held_up > 6);
        let halted = member.halted || there;
        march.members[rank].halted = halted;
        all_halted &= halted || !counts;
        let (steer, activity) = match aim {
            _ if halted => (None, Activity::KeepingStation),
            _ if watching => (None, Activity::Overwatch),
            _ if engaging => (None, Activity::Engaging),
            None => {
                errands::send(field, member.unit, march.rail.at(target).0, Errand::Rejoin);
                (None, Activity::Moving)
            }
            Some(to) => {
                let astray = (to - at).length() - (target - member.along);
                // Those who lag may go faster than the march, to close up.
                let hurry = if member.along + slot.behind - astray < front - 1.0 { 1.2 } else { 1.0 };
                let road_speed = road_speed.min(1e3) * hurry * if bounding { 1.0 } else { task.pace() };
                let room = if target >= end {
                    (to - at).length().min(room.max(0.0) + astray.max(0.0) + 0.3)
                } else {
                    room + astray
                };
                let steer = Steer { to, road_speed, room, reverse: task == Task::Reverse };
                if room > 0.05 { (Some(steer), Activity::Moving) } else { (None, Activity::KeepingStation) }
            }
        };
        let activity =
            if march.withdrawal && activity == Activity::Moving { Activity::Withdrawing } else { activity };
        let mut unit = field.units.get_mut(member.unit);
        (unit.drive.steer, unit.drive.activity, unit.drive.task) = (steer, activity, Some(task));
    }
    all_halted && (slowest < f32::MAX || march.members.iter().any(|member| member.halted))
}

fn lane(march: &March, along: f32, right: f32) -> Point {
    // A chord gives a direction that swings smoothly round corners.
    let across = if right == 0.0 {
        Point::ZERO
    } else {
        (march.rail.at(along + 2.0).0 - march.rail.at(along - 2.0).0).direction().right()
    };
    march.rail.at(along).0 + across * right
}

/// Whether the member's place in the open shape, a little way ahead, is as good going as the route.
fn lane_is_open(nav: &NavMap, march: &March, member: &Member, mobility: Mobility) -> bool {
    let along = member.along + LOOK_AHEAD * 2.0;
    let ((middle, direction), wing) = (march.rail.at(along), lane(march, along, member.open.right));
    if nav.map().cell_at(wing).is_none() || !nav.line_clear(middle, wing, mobility) {
        return false;
    }
    let waypoint = &march.waypoints[0];
    let fighting = matches!(waypoint.task, Task::Advance | Task::Assault | Task::Bound | Task::Contact);
    let hidden = |at: Point| nav.map().figures(at.cell()).concealment;
    nav.pace(wing, direction, mobility)
        >= nav.pace(middle, direction, mobility) * if fighting { 0.42 } else { 0.72 }
        && (waypoint.path != PathMode::Covered || hidden(wing) >= hidden(middle) - 0.3)
}

/// The best point on or beside the rail that can be reached in a straight line.
fn aim(
    nav: &NavMap,
    march: &March,
    at: Point,
    along: f32,
    target: f32,
    right: f32,
    mobility: Mobility,
) -> Option<Point> {
    let wing = (right != 0.0).then_some((target, right));
    let nearer = [1.0, 0.5, 0.2].map(|share| (along + (target - along) * share, 0.0));
    let mut points = wing.into_iter().chain(nearer).map(|(along, right)| lane(march, along, right));
    points.find(|to| nav.map().cell_at(*to).is_some() && nav.line_clear(at, *to, mobility))
}

/// Opens a halted formation into its shape about the waypoint, turned to its final facing.
pub fn settle(
    field: &mut Field,
    march: &mut March,
    waypoint: &Waypoint,
    point: Point,
    facing: Option<Bearing>,
) {
    let Some(facing) = facing.filter(|_| waypoint.facing.is_some() || waypoint.task == Task::Defend) else {
        return;
    };
    take_shape(field, march);
    for member in &march.members {
        let place = field.stage().map().clamp(point + member.open.turned_to(facing));
        let (nav, mobility) =
            (field.knowledge[march.side].chart.nav(), field.stage().kind(member.unit).mobility());
        let body = field.units.body(member.unit);
        if body.is_active() && nav.line_clear(body.at, place, mobility) {
            errands::send(field, member.unit, place, Errand::Position);
        }
    }
}
