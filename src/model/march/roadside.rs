//! The ground beside a route: where a formation's wings can go, and where it must fold into column.

use nav::{Mobility, NavMap, PathMode};
use terrain::Point;

use super::hurry;
use crate::{Task, Waypoint, is_wet, same_bank};

/// A formation folds where neither side has room this many cells out.
const SHOULDER: f32 = 1.4;
/// Bad going on both sides folds a formation only when it lasts this many cells, as crossing a road does not.
pub const LONG_PINCH: u8 = 3;
/// The least share of the route's pace that a deployed formation accepts on its wings.
const WORST_GOING: f32 = 0.4;

/// As one kind of unit on one leg judges it.
pub struct Roadside<'a> {
    pub nav: &'a NavMap,
    pub mobility: Mobility,
    pub waypoint: &'a Waypoint,
    /// It is spread out to fight, so worse ground than the route's will do.
    pub deployed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Narrowing {
    Open,
    /// There is room on a side, but over bad going.
    Pinched,
    Closed,
}

impl Roadside<'_> {
    /// Whether a unit could drive straight out to `wing`, and would stay on the route's own bank.
    pub fn has_room(&self, middle: Point, wing: Point) -> bool {
        let map = self.nav.map();
        let keeps_dry = || {
            self.mobility.class == terrain::Class::Air
                || is_wet(map, middle.cell())
                || same_bank(map, middle, wing)
        };
        self.nav.line_clear(middle, wing, self.mobility) && keeps_dry()
    }

    /// Whether a unit at `wing` can keep up with one at `middle`, and stay as well hidden if that matters.
    pub fn is_as_good(&self, middle: Point, wing: Point) -> bool {
        let pace = |at| self.nav.pace(at, Point::ZERO, self.mobility);
        let task = self.waypoint.task;
        let kept_up = if task == Task::Bound { 1.0 } else { task.pace() };
        let hidden = |at: Point| self.nav.grid().shelter(at.cell(), self.mobility);
        self.nav.map().cell_at(wing).is_some_and(|cell| self.nav.passable(cell, self.mobility))
            && if self.deployed {
                pace(wing) >= pace(middle) * WORST_GOING
            } else {
                pace(wing) * hurry(task) >= pace(middle) * kept_up * 0.88
                    && (self.waypoint.path != PathMode::Covered || hidden(wing) >= hidden(middle) - 0.3)
            }
    }

    /// At a point of the route that runs `ahead`.
    pub fn narrowing(&self, middle: Point, ahead: Point) -> Narrowing {
        let wings = [SHOULDER, -SHOULDER].map(|right| middle + ahead.right() * right);
        let mut narrowing = Narrowing::Closed;
        for wing in wings.into_iter().filter(|wing| self.has_room(middle, *wing)) {
            if self.is_as_good(middle, wing) {
                return Narrowing::Open;
            }
            narrowing = Narrowing::Pinched;
        }
        narrowing
    }
}
