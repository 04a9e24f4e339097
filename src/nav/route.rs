//! Routes: a cheapest path, straightened, with its length, time and exposure.

use terrain::{CELL_METRES, Cell, Metres, Point};

use super::cost_map::CostMap;
use super::search::{self, Path};
use super::{Mobility, Mover, NavMap, PathMode, Route, Step, line, smooth};

/// Ground counts as fully under the enemy's eye where danger adds this many times a step's cost.
const FULLY_SEEN: f32 = 10.0;

impl NavMap {
    /// The cheapest route for a group that keeps together. There is none from or to a closed cell.
    pub fn route(&self, from: Cell, to: Cell, mode: PathMode, movers: &[Mover]) -> Option<Route> {
        let ground = CostMap::new(self, mode, Mobility::of_group(movers));
        let (_, path) =
            ground.search_between([from, to], |ground| search::cheapest(&ground, from, to, |_| ()));
        path.map(|path| self.describe(path, mode, movers))
    }

    /// The route, and the cells that the search expanded. Those depend on which tables have been built
    /// so far, so nothing in a battle may use them.
    pub fn explore(
        &self,
        from: Cell,
        to: Cell,
        mode: PathMode,
        movers: &[Mover],
    ) -> (Option<Route>, Vec<Cell>) {
        let ground = CostMap::new(self, mode, Mobility::of_group(movers));
        let mut explored = Vec::new();
        let (_, path) = ground.search_between([from, to], |ground| {
            explored.clear();
            search::cheapest(&ground, from, to, |index| explored.push(self.map().cell(index)))
        });
        (path.map(|path| self.describe(path, mode, movers)), explored)
    }

    /// Only the straightened points of a route, for a march. Where enemies block every way, it leads up to
    /// them and through.
    pub fn course(&self, from: Cell, to: Cell, mode: PathMode, mobility: Mobility) -> Option<Vec<Point>> {
        let (ground, path) = CostMap::new(self, mode, mobility)
            .search_between([from, to], |ground| through_if_need_be(ground, from, to));
        Some(smooth::straighten(&ground, &path?.cells))
    }

    /// The middles of the cells that a course is straightened from, which is enough to judge it by. It joins the ends of
    /// a `direct` way, and goes only so far aside from that for danger.
    pub fn rough_course(&self, direct: &[Point], mode: PathMode, mobility: Mobility) -> Option<Vec<Point>> {
        let (from, to) = (direct.first()?.cell(), direct.last()?.cell());
        let ground = CostMap::new(self, mode, mobility).beside(from, to, direct.iter().map(|at| at.cell()));
        Some(through_if_need_be(ground, from, to)?.cells.into_iter().map(Cell::centre).collect())
    }

    pub(super) fn describe(&self, path: Path, mode: PathMode, movers: &[Mover]) -> Route {
        let mobility = Mobility::of_group(movers);
        let points = smooth::straighten(&CostMap::new(self, mode, mobility), &path.cells);
        let diagonals =
            path.cells.windows(2).filter(|pair| pair[0].x != pair[1].x && pair[0].y != pair[1].y).count();
        let cells = (path.cells.len() - 1 - diagonals) as f64 + diagonals as f64 * std::f64::consts::SQRT_2;
        Route {
            length: Metres((cells * f64::from(CELL_METRES)) as f32),
            seconds: self.seconds_along(&points, movers),
            exposure: self.exposure(&path.cells, mobility),
            cost: path.cost,
            cells: path.cells,
            points,
        }
    }

    /// The time along a line of points, at the pace of whichever mover is slowest in each cell.
    pub fn seconds_along(&self, points: &[Point], movers: &[Mover]) -> f32 {
        let mut seconds = 0.0;
        self.travel(points, movers, |step| seconds += step.seconds);
        seconds
    }

    /// Visits each step of that journey, in order.
    #[inline]
    pub fn travel(&self, points: &[Point], movers: &[Mover], mut visit: impl FnMut(Step)) {
        let mut slowest = [f32::INFINITY; Mobility::COUNT];
        for mover in movers.iter().filter(|mover| mover.road_speed > 0.0) {
            slowest[mover.mobility.index()] = slowest[mover.mobility.index()].min(mover.road_speed);
        }
        let kinds = slowest.into_iter().enumerate().filter(|(_, speed)| speed.is_finite());
        let kinds: Vec<_> =
            kinds.map(|(index, speed)| (Mobility::from_index(index), CELL_METRES / speed)).collect();
        for pair in points.windows(2) {
            let (from, to) = (self.map().clamp(pair[0]), self.map().clamp(pair[1]));
            let (direction, mut at) = ((to - from).direction(), from);
            line::walk(from, to, |cell, length| {
                let times = kinds
                    .iter()
                    .map(|(mobility, on_road)| on_road * self.slowness(cell, direction, *mobility));
                let from = at;
                at += direction * length;
                visit(Step { cell, from, to: at, seconds: times.fold(0.0, f32::max) * length });
                true
            });
        }
    }

    /// The mean over the cells: half for want of cover, and half for being under known enemies' eyes.
    fn exposure(&self, cells: &[Cell], mobility: Mobility) -> f32 {
        let going = self.grid.going(mobility);
        let exposure = |cell: &Cell| {
            let index = self.map().index(*cell);
            let seen = self.danger.as_ref().map_or(0.0, |it| it.levels[index] as f32 * it.price / FULLY_SEEN);
            (self.grid.exposure(index, going) + seen.min(1.0)) * 0.5
        };
        cells.iter().map(exposure).sum::<f32>() / cells.len() as f32
    }
}

pub(super) fn through_if_need_be(ground: CostMap, from: Cell, to: Cell) -> Option<Path> {
    search::cheapest(&ground, from, to, |_| ())
        .or_else(|| search::cheapest(&ground.through_enemies(), from, to, |_| ()))
}
