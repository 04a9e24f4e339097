//! One side's obstacle map: the terrain, and what that side has learnt.

use std::sync::{Arc, OnceLock};

use terrain::{Cell, Map, Point, Terrain};

use super::marks::{MarkSet, Marks};
use super::regions::Regions;
use super::trafficability::Trafficability;
use super::{Danger, Mark, Mobility, NavGrid, line};

/// How many cells a blocked end of a march may be moved.
const SLACK: u16 = 4;

/// A clone is a cheap snapshot, which later changes to the original leave alone.
#[derive(Clone)]
pub struct NavMap {
    /// The terrain with the known laid bridges in it, and without.
    pub(super) grid: Arc<NavGrid>,
    unbridged: Arc<NavGrid>,
    pub(super) marks: Marks,
    pub(super) danger: Option<Danger>,
    /// The regions as obstacles cut them. With no obstacle known, the grid's serve.
    regions: Option<Arc<[OnceLock<Regions>; Mobility::COUNT]>>,
}

impl NavMap {
    #[inline]
    pub fn new(grid: Arc<NavGrid>) -> NavMap {
        NavMap { marks: Marks::new(grid.map()), unbridged: grid.clone(), grid, danger: None, regions: None }
    }

    #[inline]
    pub fn map(&self) -> &Arc<Map> {
        self.grid.map()
    }

    #[inline]
    pub fn grid(&self) -> &Arc<NavGrid> {
        &self.grid
    }

    /// Lays bridges on many cells at once, or takes them up.
    pub fn set_bridges(&mut self, cells: &[Cell], present: bool) {
        let mut bridges = self.grid.bridges.clone();
        bridges.retain(|cell| !cells.contains(cell));
        bridges.extend(cells.iter().filter(|cell| present && self.map().contains(**cell)));
        bridges.sort_unstable();
        if bridges != self.grid.bridges {
            self.grid = self.unbridged.with_bridges(bridges);
            self.regions = self.regions.as_ref().map(|_| Arc::default());
        }
    }

    pub fn set_mark(&mut self, cell: Cell, mark: Mark, present: bool) {
        if mark == Mark::LaidBridge {
            self.set_bridges(&[cell], present);
        } else if self.map().contains(cell) && self.has_mark(cell, mark) != present {
            self.marks.toggle(self.grid.map(), cell, mark);
            // A ruined house stops just those whom the whole one did.
            let ruin = mark == Mark::Rubble && self.map().terrain(cell) == Terrain::Building;
            if !ruin && !matches!(mark, Mark::Enemy | Mark::Wreck) {
                self.regions = Some(Arc::default());
            }
        }
    }

    #[inline]
    pub fn has_mark(&self, cell: Cell, mark: Mark) -> bool {
        if mark == Mark::LaidBridge {
            return self.grid.bridges.binary_search(&cell).is_ok();
        }

        self.map().contains(cell) && self.marks.at(self.map().index(cell)).meets(MarkSet::of(&[mark]))
    }

    /// A snapshot whose covered routes avoid this danger.
    pub fn with_danger(&self, danger: Danger) -> NavMap {
        NavMap { danger: Some(danger), ..self.clone() }
    }

    #[inline]
    pub fn passable(&self, cell: Cell, mobility: Mobility) -> bool {
        let going = self.grid.going(mobility);
        self.is_open(cell, going, going.closed_by)
    }

    #[inline]
    pub(super) fn is_open(&self, cell: Cell, going: &Trafficability, closed_by: MarkSet) -> bool {
        let map = self.map();
        map.contains(cell)
            && going.is_open(map.terrain(cell))
            && !self.marks.at(map.index(cell)).meets(closed_by)
    }

    /// Whether a unit may move from a cell to its neighbour. `from` itself may be closed.
    #[inline]
    pub fn can_step(&self, from: Cell, to: Cell, mobility: Mobility) -> bool {
        let going = self.grid.going(mobility);
        self.is_step(from, to, going, going.closed_by)
    }

    #[inline]
    fn is_step(&self, from: Cell, to: Cell, going: &Trafficability, closed_by: MarkSet) -> bool {
        let open = |cell| self.is_open(cell, going, closed_by);
        open(to)
            && going.joins(self.map().terrain(from), self.map().terrain(to))
            && (from.x == to.x
                || from.y == to.y
                || open(Cell::new(from.x, to.y)) && open(Cell::new(to.x, from.y)))
    }

    /// Whether every crossing from one cell into the next is a legal step. The first cell may be closed.
    #[inline]
    pub fn line_clear(&self, from: Point, to: Point, mobility: Mobility) -> bool {
        let going = self.grid.going(mobility);
        self.is_line(from, to, going, going.closed_by)
    }

    /// The same, as if one kind of mark were not there.
    #[inline]
    pub fn line_clear_but_for(&self, mark: Mark, from: Point, to: Point, mobility: Mobility) -> bool {
        let going = self.grid.going(mobility);
        self.is_line(from, to, going, going.closed_by.without(mark))
    }

    #[inline]
    fn is_line(&self, from: Point, to: Point, going: &Trafficability, closed_by: MarkSet) -> bool {
        let (Some(mut last), Some(end)) = (self.map().cell_at(from), self.map().cell_at(to)) else {
            return false;
        };
        last == end
            || line::walk(from, to, |cell, _| {
                let before = std::mem::replace(&mut last, cell);
                before == cell || self.is_step(before, cell, going, closed_by)
            })
    }

    /// The share of road speed kept at a point, heading in a `direction` of length one. It is above zero
    /// even on closed ground, so that a unit caught there can crawl out.
    #[inline]
    pub fn pace(&self, at: Point, direction: Point, mobility: Mobility) -> f32 {
        1.0 / self.slowness(self.map().clamp(at).cell(), direction, mobility)
    }

    #[inline]
    pub(super) fn slowness(&self, cell: Cell, direction: Point, mobility: Mobility) -> f32 {
        let (going, map) = (self.grid.going(mobility), self.map());
        going.on_terrain(map.terrain(cell))
            + going.on_slope(self.grid.gradient(cell).dot(direction))
            + going.among_marks(self.marks.at(map.index(cell)))
    }

    /// The open cell nearest to `cell`, no more than `reach` rows or columns away.
    #[inline]
    pub fn nearest_passable(&self, cell: Cell, mobility: Mobility, reach: u16) -> Option<Cell> {
        self.nearest(cell, reach, |cell| self.passable(cell, mobility))
    }

    /// The cell from which a march from `cell` is routed.
    #[inline]
    pub fn start_for(&self, cell: Cell, mobility: Mobility) -> Cell {
        self.nearest_passable(cell, mobility, SLACK).unwrap_or(cell)
    }

    /// The cell that a march to `to` really makes for, if there is one.
    pub fn goal_for(&self, from: Cell, to: Cell, mobility: Mobility) -> Option<Cell> {
        let reached = |cell| self.connected(from, cell, mobility) && self.passable(cell, mobility);
        // Open ground that cannot be reached is an island, unless it is a yard among buildings.
        let yard = self.map().around(to, 1).any(|cell| self.map().terrain(cell) == Terrain::Building);
        let slack = if yard || !self.passable(to, mobility) { SLACK } else { 0 };
        self.nearest(to, slack, reached)
    }

    /// The `wanted` cell nearest to `cell`, no more than `reach` rows or columns away.
    pub fn nearest(&self, cell: Cell, reach: u16, wanted: impl Fn(Cell) -> bool) -> Option<Cell> {
        let mut best: Option<(i32, Cell)> = None;
        for ring in 0..=i32::from(reach.min(self.map().width().max(self.map().height()))) {
            if best.is_some_and(|(gap, _)| gap <= ring * ring) {
                break;
            }
            for south in -ring..=ring {
                let stride = if south.abs() == ring { 1 } else { 2 * ring as usize };
                for east in (-ring..=ring).step_by(stride) {
                    let gap = east * east + south * south;
                    if best.is_none_or(|(least, _)| gap < least)
                        && let Some(found) = self.map().offset(cell, east, south).filter(|cell| wanted(*cell))
                    {
                        best = Some((gap, found));
                    }
                }
            }
        }
        best.map(|(_, cell)| cell)
    }

    /// Whether the terrain and known obstacles leave a way between two cells. Enemies come and go, and do
    /// not count. It needs no search.
    #[inline]
    pub fn connected(&self, from: Cell, to: Cell, mobility: Mobility) -> bool {
        self.joined(from, to, mobility, true)
    }

    /// Unless it must be `exact`, it overlooks obstacles whose effect on the regions is not yet worked out.
    pub(super) fn joined(&self, from: Cell, to: Cell, mobility: Mobility, exact: bool) -> bool {
        let (going, steps) = (self.grid.going(mobility), self.grid.steps(mobility));
        let closed_by = going.closed_by.without(Mark::Enemy);
        if !self.is_open(from, going, closed_by) || !self.is_open(to, going, closed_by) {
            return false;
        }
        let (from, to) = (self.map().index(from), self.map().index(to));
        let steps_from = |index| steps.among(index, &self.marks, closed_by);
        let regions = || match self.regions.as_ref().map(|cut| &cut[mobility.index()]) {
            Some(cut) if exact || cut.get().is_some() => {
                cut.get_or_init(|| Regions::new(steps.width, steps.cell_count(), steps_from))
            }
            _ => self.grid.regions(mobility),
        };
        from == to || steps_from(from) != 0 && steps_from(to) != 0 && regions().join(from, to)
    }
}
