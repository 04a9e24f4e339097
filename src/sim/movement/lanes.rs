//! Lanes beside the route: where a formation has room to stay open, and where each member steers.

use model::march::{BRIEF_OPENING, GLIDE, LONG_PINCH, Narrowing, Roadside, RoutePolyline, folds_within};
use model::{Activity, Shape, Task};
use nav::{Mobility, NavMap};
use terrain::Point;

use super::march::{March, Member};
use super::{planning, shape};
use crate::context::Forces;

/// A formation folds where the dead ground leaves fewer cells than this beside the route, both sides together.
const NARROWEST: f32 = 3.0;

/// A march folds too when a third of it, and at least so many, are queuing.
const JAMMED: usize = 3;

fn roadside<'a>(nav: &'a NavMap, mobility: Mobility, march: &'a March) -> Roadside<'a> {
    Roadside { nav, mobility, waypoint: &march.waypoints[0], deployed: march.layout.deployed_until.is_some() }
}

/// Cells to the left and right that are as safe as the route. One that is there to fight needs every gun, seen or not.
fn safe_room(march: &March, along: f32) -> [f32; 2] {
    let fights = march.layout.deployed_until.is_some() && march.waypoints[0].task != Task::Move;
    if fights { [f32::INFINITY; 2] } else { march.route.caution.room_at(along) }
}

/// As much of the member's slot to the side as the ground a little way ahead has room for.
/// The whole of a wing is drawn in alike where the dead ground narrows.
pub fn lane(nav: &NavMap, mobility: Mobility, march: &March, member: &Member) -> f32 {
    let room = safe_room(march, member.aim_along)[usize::from(member.slot.right > 0.0)];
    let slot = member.slot.right * (room / march.layout.breadth.max(1.0)).min(1.0);
    let (roadside, (middle, ahead)) =
        (roadside(nav, mobility, march), march.route.line.at(member.aim_along + 2.5));
    let has_room = |right: &f32| {
        let wing = middle + ahead.right() * *right;
        let even = |step: f32| roadside.is_as_good(middle, wing + ahead * step);
        even(0.0) && even(-1.5) && even(1.5) && roadside.has_room(middle, wing)
    };
    [1.0, 0.65, 0.3].map(|share| slot * share).into_iter().find(has_room).unwrap_or(0.0)
}

/// Looks along the route for bridges, streets, tracks and roads, and says whether the march has just folded
/// into column for one, or opened out again.
pub fn look_ahead(forces: &Forces, march: &mut March, afresh: bool) -> bool {
    let was_folded = march.layout.folded;
    if afresh {
        (march.narrows.defile, march.narrows.scouted, march.narrows.pinched) =
            (None, march.route.point, LONG_PINCH - 1);
    }
    let warning = folds_within(march.layout.breadth);
    let horizon = (march.route.point + warning + BRIEF_OPENING).min(march.route.line.length());
    if march.narrows.scouted < horizon && shape::ordered(forces, march).0 != Shape::Column {
        scout(forces, march, horizon);
    }
    // The ground may leave room beside the route, and yet no lanes for so many.
    let queuing =
        || march.units().filter(|unit| forces.units.get(*unit).drive.activity == Activity::Queuing).count();
    if !was_folded
        && !afresh
        && march.layout.breadth > 0.0
        && queuing() >= JAMMED.max(march.layout.afield / 3)
    {
        march.narrows.defile = Some((march.route.point, march.route.point + warning));
    }
    let in_defile = |(from, to): (f32, f32)| {
        march.route.point - march.layout.depth <= to && (was_folded || march.route.point + warning >= from)
    };
    march.layout.folded =
        march.waypoints[0].task == Task::Breach || march.narrows.defile.is_some_and(in_defile);
    march.layout.folded != was_folded
}

fn scout(forces: &Forces, march: &mut March, horizon: f32) {
    let nav = forces.knowledge[march.side].obstacles.nav();
    let mobility = planning::mobility(forces, march);
    while march.narrows.scouted < horizon {
        let (middle, ahead) = march.route.line.at(march.narrows.scouted);
        let room = safe_room(march, march.narrows.scouted);
        let narrowing = roadside(nav, mobility, march).narrowing(middle, ahead);
        let easy = room[0] + room[1] >= NARROWEST && narrowing == Narrowing::Open;
        march.narrows.pinched = if easy { 0 } else { march.narrows.pinched.saturating_add(1) };
        if narrowing == Narrowing::Closed || march.narrows.pinched >= LONG_PINCH {
            let unfinished =
                march.narrows.defile.filter(|(_, to)| march.route.point - march.layout.depth <= *to);
            let first = march.narrows.scouted - f32::from(march.narrows.pinched.min(LONG_PINCH));
            march.narrows.defile =
                Some((unfinished.map_or(first, |(from, _)| from), march.narrows.scouted + 1.0));
        }
        march.narrows.scouted += 1.0;
    }
}

/// Moves a member's aim along its lane to stay `lead` cells ahead of it, but not past `end`, and never out of
/// a clear line. Says whether the member has anywhere to go by that.
pub fn lead_on(
    line: &RoutePolyline,
    member: &mut Member,
    at: Point,
    lead: f32,
    end: f32,
    clear: impl Fn(Point) -> bool,
    keeps_to_bank: impl Fn(Point, Point) -> bool,
) -> bool {
    let gap = (member.aim - at).length();
    let step = (lead - gap).min(end - member.aim_along);
    if step <= 0.01 {
        return clear(member.aim);
    }
    let along = member.aim_along + step;
    let glide = member.right + (member.lane - member.right).clamp(-step * GLIDE, step * GLIDE);
    let corner = line.corner_after(member.aim_along).min(member.aim_along + step * 0.5);
    for (along, right) in [(along, glide), (along, member.right * 0.5), (along, 0.0), (corner, 0.0)] {
        let aim = line.beside(along, right);
        if clear(aim) && (right == 0.0 || keeps_to_bank(line.at(along).0, aim)) {
            let lane = if right == glide { member.lane } else { right };
            *member = Member { aim, aim_along: along, right, lane, ..*member };
            return true;
        }
    }
    gap > 0.01 && clear(member.aim)
}
