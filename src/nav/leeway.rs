//! How far aside a route may go to avoid danger.
//!
//! Without a limit, a company that must cross a front somewhere would drive along all of it to find the best place.

use terrain::{Cell, Metres, Point};

use super::cost_map::CostMap;
use super::route::through_if_need_be;
use super::{Detour, PathMode};

/// An ellipse with the route's ends for its foci.
#[derive(Clone, Copy)]
pub(super) struct Leeway {
    middle: Point,
    /// Its long and its short axis, each as a direction over half its length.
    axes: [Point; 2],
}

impl Leeway {
    /// It holds the quickest route, however far round that must go.
    pub fn between(ground: &CostMap, from: Cell, to: Cell, detour: Detour) -> Leeway {
        let (nav, mobility) = (ground.nav, ground.mobility);
        let quickest = || through_if_need_be(CostMap::new(nav, PathMode::Quickest, mobility), from, to);
        let direct = (!nav.line_clear(from.centre(), to.centre(), mobility))
            .then(quickest)
            .flatten()
            .map_or(Vec::new(), |path| path.cells);
        Leeway::round(from, to, direct, detour)
    }

    /// It holds the cells of a `direct` way.
    pub fn round(from: Cell, to: Cell, direct: impl IntoIterator<Item = Cell>, detour: Detour) -> Leeway {
        let by_way_of = |cell: Cell| from.distance(cell).cells() + cell.distance(to).cells();
        let plain = direct.into_iter().map(by_way_of).fold(by_way_of(from), f32::max);
        Leeway::of_length(from, to, detour.times * plain + detour.more.cells())
    }

    /// A larger one, in which the way by any cell is at most so long. There is none if this allows as much.
    pub fn widened(&self, from: Cell, to: Cell, to_length: Metres) -> Option<Leeway> {
        (to_length.cells() * self.axes[0].length() > 2.0)
            .then(|| Leeway::of_length(from, to, to_length.cells()))
    }

    fn of_length(from: Cell, to: Cell, cells: f32) -> Leeway {
        let (long, focal) = (cells / 2.0, from.distance(to).cells() / 2.0);
        let along = if from == to { Point::new(1.0, 0.0) } else { (to.centre() - from.centre()).direction() };
        let axes = [along * (1.0 / long), along.right() * (1.0 / (long * long - focal * focal).sqrt())];
        Leeway { middle: from.centre().lerp(to.centre(), 0.5), axes }
    }

    #[inline]
    pub fn holds(&self, cell: Cell) -> bool {
        let [along, across] = self.axes.map(|axis| (cell.centre() - self.middle).dot(axis));
        along * along + across * across <= 1.0
    }

    /// They are the same only for the same ellipse.
    pub fn figures(&self) -> impl Iterator<Item = u32> + use<> {
        [self.middle, self.axes[0], self.axes[1]]
            .into_iter()
            .flat_map(|point| [point.x.to_bits(), point.y.to_bits()])
    }
}
