//! Assigning formation slots, on the move and at the end of a march.

use model::march::{Halt, IN_FILE, Slot, arrange};
use model::{Shape, Task};
use nav::{Mobility, NavMap};
use terrain::{Metres, Point};

use super::caution;
use super::march::{March, Member, Motive, SlotProgress};
use super::parking::places_taken;
use super::{Errand, errands, lanes};
use crate::context::{Forces, Troops};
use crate::transport;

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
        let abreast = march.route.line.beside(nearest, aside);
        let in_lane =
            !hard_going && (abreast - at).length() < behind + 1.0 && nav.line_clear(at, abreast, mobility);
        let (aim_along, right) = if in_lane {
            (nearest, aside)
        } else {
            ((nearest + (aside.abs() - behind).max(0.0)).min(end), 0.0)
        };
        let aim = march.route.line.beside(aim_along, right);
        let along = aim_along - (aim - at).length();
        *member = Member { along, aim, aim_along, right, progress: SlotProgress::OnRoute, ..*member };
        march.route.point = march.route.point.max(along);
        let drive = forces.units.get_mut(member.unit).drive;
        (drive.held_up, drive.parks_at, drive.post) = (0, None, None);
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
    march.waypoints[0]
        .layout(&forces.formations.get(march.formation).procedures, march.layout.deployed_until.is_some())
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
    give_slots(forces, march, shape, spacing, ahead);
    march.layout.breadth = march.members.iter().map(|member| member.slot.right.abs()).fold(0.0, f32::max);
    if march.layout.folded && shape != Shape::Column {
        give_slots(forces, march, Shape::Column, Metres(spacing.0.min(IN_FILE.0)), ahead);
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

fn afield<'a>(troops: &Troops, march: &'a mut March) -> Vec<&'a mut Member> {
    march.members.iter_mut().filter(|member| troops.units.body(member.unit).is_active()).collect()
}

fn give_slots(troops: &Troops, march: &mut March, shape: Shape, spacing: Metres, ahead: Point) {
    march.members.iter_mut().for_each(|member| member.slot = Slot::default());
    let members = afield(troops, march);
    let units = members
        .iter()
        .map(|member| (troops.index().info(member.unit).platoon, troops.units.body(member.unit).at));
    let slots = arrange(&Vec::from_iter(units), shape, spacing, ahead);
    members.into_iter().zip(slots).for_each(|(member, slot)| member.slot = slot);
}

/// The march as it comes to a stop `end` cells along its route.
pub fn halt<'a>(forces: &'a Forces, march: &'a March, end: f32) -> Halt<'a> {
    Halt {
        setting: forces.index().setting(),
        nav: forces.knowledge[march.side].obstacles.nav(),
        side: march.side,
        line: &march.route.line,
        end,
        waypoint: &march.waypoints[0],
        procedures: &forces.formations.get(march.formation).procedures,
        deployed: march.layout.deployed_until.is_some(),
        is_laden: march.units().any(|unit| !transport::passengers(forces, unit).is_empty()),
        heading: forces.units.body(march.members[0].unit).heading,
    }
}

/// Chooses where each member will stand.
pub fn choose_places(forces: &mut Forces, march: &mut March, end: f32) {
    let (index, (goal, travelled)) = (forces.index(), march.route.line.at(end));
    let other_march = |unit| forces.units.get(unit).drive.march != Some(march.id);
    let taken = places_taken(forces, march.members[0].unit, goal, other_march);
    let units = march.units().filter(|unit| forces.units.body(*unit).is_active());
    let units = Vec::from_iter(
        units.map(|unit| (index.info(unit).platoon, index.info(unit).kind, forces.units.body(unit).at)),
    );
    let places = halt(forces, march, end).places(&units, taken, caution::as_safe_as(forces, march, goal));
    for (member, (slot, place)) in afield(forces, march).into_iter().zip(places) {
        let slot = Slot { behind: (goal - place).dot(travelled).max(0.0), ..slot };
        *member = Member { slot, place, lane: member.right, ..*member };
        forces.units.get_mut(member.unit).drive.parks_at = Some(place);
    }
    (march.layout.closing, march.run.stage_began) = (true, forces.now());
}
