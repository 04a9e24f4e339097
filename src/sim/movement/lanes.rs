//! Lanes beside the rail: where a formation has room to stay open, and the point at which each member aims.

use super::march::{March, Member};
use super::rail::Rail;
use super::station::HURRY;
use super::{planning, shape};
use crate::nav::{Mobility, NavMap, PathMode};
use crate::scenario::{Shape, Task, Waypoint};
use crate::sim::field::Field;
use crate::terrain::Point;

/// Cells sideways for each cell forward, as a member changes lane.
const GLIDE: f32 = 0.8;
/// A formation folds where neither side has room this many cells out.
const SHOULDER: f32 = 1.4;
/// Bad going on both sides folds a formation only when it lasts this many cells, as crossing a road does not.
const LONG_PINCH: u8 = 3;
/// Cells of open ground that are not worth opening out for.
const BRIEF_OPENING: f32 = 10.0;

/// The ground beside a route, as one kind of unit on one leg judges it.
pub struct Verges<'a> {
    pub nav: &'a NavMap,
    pub mobility: Mobility,
    pub waypoint: &'a Waypoint,
}

impl Verges<'_> {
    /// Whether a unit at `wing` can keep up with one at `middle`, and stay as well hidden if that matters.
    fn is_as_good(&self, middle: Point, wing: Point) -> bool {
        let map = self.nav.map();
        let pace = |at| self.nav.pace(at, Point::ZERO, self.mobility);
        let hidden = |at: Point| self.nav.grid().shelter(at.cell(), self.mobility);
        map.cell_at(wing).is_some_and(|cell| self.nav.passable(cell, self.mobility))
            && pace(wing) * HURRY >= pace(middle) * self.waypoint.task.pace() * 0.88
            && (self.waypoint.path != PathMode::Covered || hidden(wing) >= hidden(middle) - 0.3)
    }

    /// As much of the member's slot to the side as the ground a little way ahead has room for.
    pub fn lane(&self, rail: &Rail, member: &Member) -> f32 {
        let (middle, ahead) = rail.at(member.aim_along + 2.5);
        let has_room = |right: &f32| {
            let wing = middle + ahead.right() * *right;
            let even = |step: f32| self.is_as_good(middle, wing + ahead * step);
            even(0.0) && even(-1.5) && even(1.5) && self.nav.line_clear(middle, wing, self.mobility)
        };
        [1.0, 0.65, 0.3].map(|share| member.slot.right * share).into_iter().find(has_room).unwrap_or(0.0)
    }
}

/// Looks along the rail for bridges, streets, tracks and roads, and says whether the march has just folded
/// into column for one, or opened out again.
pub fn look_ahead(field: &Field, march: &mut March, afresh: bool) -> bool {
    let was_folded = march.folded;
    if afresh {
        (march.defile, march.scouted, march.pinched) = (None, march.point, LONG_PINCH - 1);
    }
    let warning = 3.0 + march.breadth / GLIDE;
    let horizon = (march.point + warning + BRIEF_OPENING).min(march.rail.length());
    if march.scouted < horizon && shape::ordered(field, march).0 != Shape::Column {
        scout(field, march, horizon);
    }
    let in_defile = |(from, to): (f32, f32)| {
        march.point - march.depth <= to && (was_folded || march.point + warning >= from)
    };
    march.folded = march.waypoints[0].task == Task::Breach || march.defile.is_some_and(in_defile);
    march.folded != was_folded
}

fn scout(field: &Field, march: &mut March, horizon: f32) {
    let nav = field.knowledge[march.side].chart.nav();
    let verges = Verges { nav, mobility: planning::mobility(field, march), waypoint: &march.waypoints[0] };
    while march.scouted < horizon {
        let (middle, ahead) = march.rail.at(march.scouted);
        let wings = [SHOULDER, -SHOULDER].map(|right| middle + ahead.right() * right);
        let open = wings.map(|wing| nav.line_clear(middle, wing, verges.mobility));
        let easy = (0..2).any(|side| open[side] && verges.is_as_good(middle, wings[side]));
        march.pinched = if easy { 0 } else { march.pinched.saturating_add(1) };
        if open == [false; 2] || march.pinched >= LONG_PINCH {
            let unfinished = march.defile.filter(|(_, to)| march.point - march.depth <= *to);
            let first = march.scouted - f32::from(march.pinched.min(LONG_PINCH));
            march.defile = Some((unfinished.map_or(first, |(from, _)| from), march.scouted + 1.0));
        }
        march.scouted += 1.0;
    }
}

/// The point so far along the rail and so far to its right.
pub fn beside(rail: &Rail, along: f32, right: f32) -> Point {
    let middle = rail.at(along).0;
    if right == 0.0 {
        return middle;
    }
    // A long chord swings the wings smoothly round corners.
    let half = right.abs() * 1.5 + 1.0;
    middle + (rail.at(along + half).0 - rail.at(along - half).0).direction().right() * right
}

/// Moves a member's aim along its lane to stay `lead` cells ahead of it, but not past `end`, and never out of
/// a clear line. Says whether the member has anywhere to go by that.
pub fn lead_on(
    rail: &Rail,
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
    let corner = rail.corner_after(member.aim_along).min(member.aim_along + step * 0.5);
    for (along, right) in [(along, glide), (along, member.right * 0.5), (along, 0.0), (corner, 0.0)] {
        let aim = beside(rail, along, right);
        if clear(aim) {
            let lane = if right == glide { member.lane } else { right };
            *member = Member { aim, aim_along: along, right, lane, ..*member };
            return true;
        }
    }
    gap > 0.01 && clear(member.aim)
}
