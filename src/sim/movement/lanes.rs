//! Lanes beside the route: where a formation has room to stay open, and where each member steers.

use model::{Shape, Task, Waypoint};
use nav::{Mobility, NavMap, PathMode};
use terrain::Point;

use super::caution::Caution;
use super::formation_keeping::HURRY;
use super::march::{March, Member};
use super::polyline::RoutePolyline;
use super::{planning, shape};
use crate::context::Forces;

/// Cells sideways for each cell forward, as a member changes lane.
const GLIDE: f32 = 0.8;
/// A formation folds where neither side has room this many cells out.
const SHOULDER: f32 = 1.4;
/// It also folds where the dead ground leaves fewer cells than this beside the route, both sides together.
const NARROWEST: f32 = 3.0;
/// Bad going on both sides folds a formation only when it lasts this many cells, as crossing a road does not.
const LONG_PINCH: u8 = 3;
/// The least share of the route's pace that a deployed formation accepts on its wings.
const WORST_GOING: f32 = 0.3;
/// Cells of open ground that are not worth opening out for.
const BRIEF_OPENING: f32 = 10.0;

/// The ground beside a route, as one kind of unit on one leg judges it.
pub struct Roadside<'a> {
    nav: &'a NavMap,
    mobility: Mobility,
    waypoint: &'a Waypoint,
    /// Any ground that can be crossed will do.
    deployed: bool,
    caution: &'a Caution,
}

impl<'a> Roadside<'a> {
    pub fn of(nav: &'a NavMap, mobility: Mobility, march: &'a March) -> Roadside<'a> {
        let (waypoint, deployed) = (&march.waypoints[0], march.layout.deployed_until.is_some());
        Roadside { nav, mobility, waypoint, deployed, caution: &march.route.caution }
    }

    /// Cells to the left and right that are as safe as the route. One that is there to fight needs every gun, seen or not.
    fn room_at(&self, along: f32) -> [f32; 2] {
        if self.deployed && self.waypoint.task != Task::Move {
            [f32::INFINITY; 2]
        } else {
            self.caution.room_at(along)
        }
    }

    /// Whether a unit at `wing` can keep up with one at `middle`, and stay as well hidden if that matters.
    fn is_as_good(&self, middle: Point, wing: Point) -> bool {
        let map = self.nav.map();
        let pace = |at| self.nav.pace(at, Point::ZERO, self.mobility);
        let hidden = |at: Point| self.nav.grid().shelter(at.cell(), self.mobility);
        map.cell_at(wing).is_some_and(|cell| self.nav.passable(cell, self.mobility))
            && if self.deployed {
                pace(wing) >= pace(middle) * WORST_GOING
            } else {
                pace(wing) * HURRY >= pace(middle) * self.waypoint.task.pace() * 0.88
                    && (self.waypoint.path != PathMode::Covered || hidden(wing) >= hidden(middle) - 0.3)
            }
    }

    /// As much of the member's slot to the side as the ground a little way ahead has room for.
    /// The whole of a wing of this `breadth` is drawn in alike where the dead ground narrows.
    pub fn lane(&self, line: &RoutePolyline, member: &Member, breadth: f32) -> f32 {
        let room = self.room_at(member.aim_along)[usize::from(member.slot.right > 0.0)];
        let slot = member.slot.right * (room / breadth.max(1.0)).min(1.0);
        let (middle, ahead) = line.at(member.aim_along + 2.5);
        let has_room = |right: &f32| {
            let wing = middle + ahead.right() * *right;
            let even = |step: f32| self.is_as_good(middle, wing + ahead * step);
            even(0.0) && even(-1.5) && even(1.5) && self.nav.line_clear(middle, wing, self.mobility)
        };
        [1.0, 0.65, 0.3].map(|share| slot * share).into_iter().find(has_room).unwrap_or(0.0)
    }
}

/// Looks along the route for bridges, streets, tracks and roads, and says whether the march has just folded
/// into column for one, or opened out again.
pub fn look_ahead(forces: &Forces, march: &mut March, afresh: bool) -> bool {
    let was_folded = march.layout.folded;
    if afresh {
        (march.narrows.defile, march.narrows.scouted, march.narrows.pinched) =
            (None, march.route.point, LONG_PINCH - 1);
    }
    let warning = 3.0 + march.layout.breadth / GLIDE;
    let horizon = (march.route.point + warning + BRIEF_OPENING).min(march.route.line.length());
    if march.narrows.scouted < horizon && shape::ordered(forces, march).0 != Shape::Column {
        scout(forces, march, horizon);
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
        let roadside = Roadside::of(nav, mobility, march);
        let room = roadside.room_at(march.narrows.scouted);
        let wings = [SHOULDER, -SHOULDER].map(|right| middle + ahead.right() * right);
        let open = wings.map(|wing| nav.line_clear(middle, wing, roadside.mobility));
        let easy = room[0] + room[1] >= NARROWEST
            && (0..2).any(|side| open[side] && roadside.is_as_good(middle, wings[side]));
        march.narrows.pinched = if easy { 0 } else { march.narrows.pinched.saturating_add(1) };
        if open == [false; 2] || march.narrows.pinched >= LONG_PINCH {
            let unfinished =
                march.narrows.defile.filter(|(_, to)| march.route.point - march.layout.depth <= *to);
            let first = march.narrows.scouted - f32::from(march.narrows.pinched.min(LONG_PINCH));
            march.narrows.defile =
                Some((unfinished.map_or(first, |(from, _)| from), march.narrows.scouted + 1.0));
        }
        march.narrows.scouted += 1.0;
    }
}

/// The point so far along the route and so far to its right.
pub fn beside(line: &RoutePolyline, along: f32, right: f32) -> Point {
    let middle = line.at(along).0;
    if right == 0.0 {
        return middle;
    }
    middle + across(line, along, right.abs()) * right
}

/// The direction of a wing so many cells out to the right. A long chord swings it smoothly round corners.
pub fn across(line: &RoutePolyline, along: f32, out: f32) -> Point {
    let half = out * 1.5 + 1.0;
    (line.at(along + half).0 - line.at(along - half).0).direction().right()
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
        let aim = beside(line, along, right);
        if clear(aim) {
            let lane = if right == glide { member.lane } else { right };
            *member = Member { aim, aim_along: along, right, lane, ..*member };
            return true;
        }
    }
    gap > 0.01 && clear(member.aim)
}
