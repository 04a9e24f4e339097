//! Units that a march goes on without, and that follow by themselves.

use model::march::{leaves_stragglers, slack, straggling};
use model::{Reaction, Recipient, Status, Task, UnitId, Waypoint};

use super::march::{March, Member, Motive};
use super::{Errand, orders};
use crate::context::Forces;

/// Seconds for which a unit must be held up to count as one.
const HELD_UP: u16 = 15;

/// Marks the members that are not to be waited for, if they are few.
pub fn pick_out(forces: &mut Forces, march: &mut March) {
    let (point, layout) = (march.route.point, march.layout);
    if !leaves_stragglers(0, layout.afield) {
        return march.members.iter_mut().for_each(|member| member.straggles = false);
    }
    let straggles = |member: &Member| {
        let unit = forces.units.get(member.unit);
        let lag = point - member.slot.behind - member.along;
        let is_far = match member.straggles {
            true if layout.closing => (member.place - unit.body.at).length() > slack(0.0),
            true => lag > slack(0.0),
            false => !layout.closing && lag > straggling(layout.afield),
        };
        let backs_off = unit.drive.errand.as_ref().is_some_and(|trip| trip.errand == Errand::BackAway);
        unit.body.is_active() && (is_far || backs_off || unit.drive.held_up >= HELD_UP)
    };
    let count = march.members.iter().filter(|member| straggles(member)).count();
    let leaves = count > 0 && leaves_stragglers(count, layout.afield);
    march.members.iter_mut().for_each(|member| member.straggles = leaves && straggles(member));
    let is_well_behind =
        |member: &Member| member.straggles && point - member.slot.behind - member.along > straggling(0);
    if !layout.closing && !march.run.said_stragglers && march.members.iter().any(is_well_behind) {
        march.run.said_stragglers = true;
        forces.react(march.formation, Reaction::LeftStragglers);
    }
}

/// Sets some members, with those who ride in them, on a march of their own. Any work is left to the main body.
pub fn split_off(
    forces: &mut Forces,
    march: &mut March,
    mut units: Vec<UnitId>,
    mut waypoints: Vec<Waypoint>,
) {
    let rides = |unit: &UnitId| matches!(forces.units.body(*unit).status, Status::Aboard(carrier) if units.contains(&carrier));
    let riders = Vec::from_iter(march.units().filter(rides));
    units.extend(riders);
    units.sort_unstable();
    march.members.retain(|member| !units.contains(&member.unit));
    for waypoint in &mut waypoints {
        let task = if waypoint.task.is_work() { Task::Move } else { waypoint.task };
        (waypoint.task, waypoint.arrive) = (task, None);
    }
    orders::begin(forces, Recipient::Units(units.clone()), units, waypoints, Motive::Following);
}
