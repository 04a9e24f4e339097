//! The costs that a search sees: the terrain's, with one side's marks and threats on top.

use std::ops::Range;
use std::sync::Arc;

use terrain::{Cell, Point};

use super::costs::{self, Concerns, Costs, DIAGONAL, STRAIGHT};
use super::marks::MarkSet;
use super::trafficability::Trafficability;
use super::{DangerCosts, Mark, Mobility, NavMap, PathMode, steps};

const ANYWHERE: [Cell; 2] = [Cell::new(0, 0), Cell::new(u16::MAX, u16::MAX)];

#[derive(Clone, Copy)]
pub struct CostMap<'a> {
    pub nav: &'a NavMap,
    pub mobility: Mobility,
    pub(super) costs: &'a Arc<Costs>,
    going: &'a Trafficability,
    concerns: Concerns,
    closed_by: MarkSet,
    /// Empty where the mode takes no notice of threats, or none is known.
    threat: &'a [u8],
    /// What each level of threat, at either end, adds to a straight and to a diagonal step.
    per_threat: [u32; 2],
    /// The top left and bottom right of the ground that searches keep to.
    room: [Cell; 2],
}

impl<'a> CostMap<'a> {
    pub fn new(nav: &'a NavMap, mode: PathMode, mobility: Mobility) -> CostMap<'a> {
        let (flies, concerns) = (nav.grid.going(mobility).flies, Concerns::of(mode));
        let threat = if concerns.threat > 0.0 { nav.threat_field(flies) } else { &[] };
        CostMap::minding(nav, mode, mobility, concerns, threat)
    }

    /// Time and danger. Enemies close no cells, since the danger accounts for them.
    pub(super) fn wary(
        DangerCosts { nav, mobility, room, danger, wariness }: DangerCosts<'a>,
    ) -> CostMap<'a> {
        let concerns = Concerns { threat: wariness, ..Concerns::of(PathMode::Quickest) };
        CostMap {
            room,
            ..CostMap::minding(nav, PathMode::Quickest, mobility, concerns, danger).through_enemies()
        }
    }

    fn minding(
        nav: &'a NavMap,
        mode: PathMode,
        mobility: Mobility,
        concerns: Concerns,
        threat: &'a [u8],
    ) -> CostMap<'a> {
        let going = nav.grid.going(mobility);
        CostMap {
            nav,
            mobility,
            costs: nav.grid.costs(mode, mobility),
            going,
            concerns,
            closed_by: going.closed_by,
            threat,
            room: ANYWHERE,
            per_threat: [STRAIGHT, DIAGONAL]
                .map(|length| (concerns.threat * length as f32 / 510.0 + 0.5) as u32),
        }
    }

    /// The same, but enemies close no cells.
    pub fn through_enemies(self) -> CostMap<'a> {
        CostMap { closed_by: self.closed_by.without(Mark::Enemy), ..self }
    }

    /// The same, but searches keep between these two corners.
    pub(super) fn confined_to(self, room: [Cell; 2]) -> CostMap<'a> {
        CostMap { room, ..self }
    }

    /// All that the side's knowledge changes in a rectangle's steps, or None if it changes nothing.
    pub(super) fn knowledge_of(&self, [first, last]: [Cell; 2]) -> Option<Vec<u8>> {
        let (map, marks, width) = (self.nav.map(), &self.nav.marks, usize::from(last.x - first.x) + 1);
        let rows =
            || (first.y..=last.y).map(|y| map.index(Cell::new(first.x, y))).map(|start| start..start + width);
        let threat = |row: Range<usize>| self.threat.get(row).unwrap_or_default();
        let is_bare =
            |row: Range<usize>| marks.is_bare(row.clone()) && threat(row).iter().all(|level| *level == 0);
        let cells = rows().flatten().flat_map(|index| [marks.at(index).bits(), self.threat(index)]);
        (!rows().all(is_bare)).then(|| cells.chain([self.closed_by.bits()]).collect())
    }

    pub fn is_confined(&self) -> bool {
        self.room != ANYWHERE
    }

    #[inline]
    pub fn has_room_for(&self, cell: Cell) -> bool {
        let [first, last] = self.room;
        (first.x..=last.x).contains(&cell.x) && (first.y..=last.y).contains(&cell.y)
    }

    /// Whether a search between two cells is worth starting.
    pub fn may_join(&self, from: Cell, to: Cell) -> bool {
        let open = |cell| self.nav.is_open(cell, self.going, self.closed_by);
        open(from) && open(to) && self.nav.joined(from, to, self.mobility, false)
    }

    /// No straight step, and no diagonal one, costs less.
    pub fn least(&self) -> [u32; 2] {
        self.costs.least
    }

    pub fn threat(&self, index: usize) -> u8 {
        self.threat.get(index).copied().unwrap_or(0)
    }

    /// The legal steps from a cell, and what each costs.
    #[inline(always)]
    pub fn edges(&self, index: usize) -> (u8, [u32; 8]) {
        let steps = &*self.costs.steps;
        let mut legal = steps.on_terrain(index);
        let mut costs = self.costs.of_steps_from(index);
        if !self.nav.marks.at(index).all_clear() {
            legal = self.among_marks(index, &mut costs);
        }
        if !self.threat.is_empty() {
            let here = u32::from(self.threat[index]);
            let around = self.threats_around(index, steps.width);
            for (step, cost) in costs.iter_mut().enumerate() {
                *cost += (here + u32::from(around[step])) * self.per_threat[step / 4];
            }
        }
        (legal, costs)
    }

    #[inline(always)]
    fn threats_around(&self, index: usize, width: usize) -> [u8; 8] {
        let row = |middle: usize| self.threat.get(middle.wrapping_sub(1)..)?.first_chunk::<3>();
        match (row(index.wrapping_sub(width)), row(index), row(index + width)) {
            (Some(north), Some(level), Some(south)) => steps::around(north, level, south),
            _ => std::array::from_fn(|step| self.threat(self.costs.steps.neighbour(index, step))),
        }
    }

    #[cold]
    fn among_marks(&self, index: usize, costs: &mut [u32; 8]) -> u8 {
        let (steps, marks) = (&self.costs.steps, &self.nav.marks);
        let legal = steps.among(index, marks, self.closed_by);
        let clutter = |index| self.going.among_marks(marks.at(index));
        for step in steps::each(legal) {
            let weight = (clutter(index) + clutter(steps.neighbour(index, step))) * 0.5 * self.concerns.time;
            costs[step] += (weight * [STRAIGHT, DIAGONAL][step / 4] as f32) as u32;
        }
        legal
    }

    /// The neighbours that a cell's legal steps reach, with the cost of each.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = (usize, u32)> + use<'a> {
        let ((legal, costs), steps) = (self.edges(index), &*self.costs.steps);
        steps::each(legal).map(move |step| (steps.neighbour(index, step), costs[step]))
    }

    /// The weight of a cell for a line that crosses it at any angle.
    #[inline]
    pub fn weight(&self, cell: Cell, direction: Point) -> f32 {
        let (grid, index) = (&self.nav.grid, self.nav.map().index(cell));
        let slope = self.going.on_slope_either_way(grid.gradient(cell).dot(direction));
        costs::weight(grid, self.concerns, self.mobility, index)
            + self.concerns.time * (slope + self.going.among_marks(self.nav.marks.at(index)))
            + self.concerns.threat * f32::from(self.threat(index)) * (1.0 / 255.0)
    }
}
