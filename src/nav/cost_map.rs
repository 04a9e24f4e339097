//! The costs that a search sees: the terrain's, with one side's marks and danger on top.

use std::ops::Range;
use std::sync::Arc;

use terrain::{Cell, Metres, Point};

use super::costs::{self, Concerns, Costs, DIAGONAL, STRAIGHT};
use super::leeway::Leeway;
use super::marks::MarkSet;
use super::search::{self, Path};
use super::trafficability::Trafficability;
use super::{Mark, Mobility, NavMap, PathMode, steps};

const ANYWHERE: [Cell; 2] = [Cell::new(0, 0), Cell::new(u16::MAX, u16::MAX)];
/// The most that danger adds to a step, so that no sum overflows. It is the time of some 90 km of road.
const DEAREST: f32 = 500_000.0;
/// No long way round avoids the ground this near a route's ends.
const AT_THE_ENDS: Metres = Metres(600.0);

#[derive(Clone, Copy)]
pub struct CostMap<'a> {
    pub nav: &'a NavMap,
    pub mobility: Mobility,
    pub(super) costs: &'a Arc<Costs>,
    going: &'a Trafficability,
    concerns: Concerns,
    closed_by: MarkSet,
    /// Empty where the mode takes no notice of danger, or none is known.
    danger: &'a [u32],
    /// What each level of it adds to a step, as a share of its cost.
    price: f32,
    /// The top left and bottom right of the ground that searches keep to.
    room: [Cell; 2],
    leeway: Option<Leeway>,
}

impl<'a> CostMap<'a> {
    pub fn new(nav: &'a NavMap, mode: PathMode, mobility: Mobility) -> CostMap<'a> {
        let danger = nav.danger.as_ref().filter(|_| mode == PathMode::Covered);
        let mode = if danger.is_some_and(|danger| danger.is_near) { PathMode::Quickest } else { mode };
        let going = nav.grid.going(mobility);
        CostMap {
            nav,
            mobility,
            costs: nav.grid.costs(mode, mobility),
            going,
            concerns: Concerns::of(mode),
            closed_by: going.closed_by,
            danger: danger.map_or(&[], |danger| &danger.levels),
            price: danger.map_or(0.0, |danger| danger.price),
            room: ANYWHERE,
            leeway: None,
        }
    }

    /// What `search` finds between two cells, going only so far aside for danger, and the ground that it was given.
    pub fn search_between(
        self,
        [from, to]: [Cell; 2],
        mut search: impl FnMut(CostMap<'a>) -> Option<Path>,
    ) -> (CostMap<'a>, Option<Path>) {
        let Some(danger) = self.nav.danger.as_ref().filter(|_| !self.danger.is_empty()) else {
            return (self, search(self));
        };
        let (leeway, at_need) = (Leeway::between(&self, from, to, danger.detour), danger.detour.at_need);
        let near = CostMap { leeway: Some(leeway), ..self };
        let path = search(near);
        let is_between = |cell: &&Cell| [from, to].iter().all(|end| end.distance(**cell) > AT_THE_ENDS);
        let is_deadly = |path: &Path| self.danger_on(path.cells.iter().filter(is_between)) > at_need;
        let Some(wider) = leeway.widened(from, to, at_need).filter(|_| path.as_ref().is_some_and(is_deadly))
        else {
            return (near, path);
        };
        // Costs go on adding up when everyone is lost, so a cheaper way may save nobody.
        let far = CostMap { leeway: Some(wider), ..self };
        let round = search(far).filter(|path| self.danger_on(path.cells.iter()) < danger.detour.bearable);
        if round.is_some() { (far, round) } else { (near, path) }
    }

    /// The ground on which the default search ends, for other searches to be compared on.
    pub fn between(self, from: Cell, to: Cell) -> CostMap<'a> {
        let is_free = self.danger.is_empty();
        let search =
            |ground: CostMap| (!is_free).then(|| search::cheapest(&ground, from, to, |_| ())).flatten();
        self.search_between([from, to], search).0
    }

    /// What the danger on some cells of a path costs, as a length of safe driving.
    fn danger_on<'c>(&self, cells: impl Iterator<Item = &'c Cell>) -> Metres {
        let added = |cell: &Cell| self.price * self.danger(self.nav.map().index(*cell)) as f32;
        Metres::from_cells(cells.map(added).sum())
    }

    /// The same for a route that goes only so far aside from a `direct` way, however deadly it is.
    pub fn beside(self, from: Cell, to: Cell, direct: impl IntoIterator<Item = Cell>) -> CostMap<'a> {
        let danger = self.nav.danger.as_ref().filter(|_| !self.danger.is_empty());
        CostMap { leeway: danger.map(|danger| Leeway::round(from, to, direct, danger.detour)), ..self }
    }

    /// The same on another snapshot of the map, which differs only in its marks.
    pub(super) fn on(self, nav: &'a NavMap) -> CostMap<'a> {
        CostMap { nav, ..self }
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
    pub(super) fn knowledge_of(&self, [first, last]: [Cell; 2]) -> Option<Vec<u32>> {
        let (map, marks, width) = (self.nav.map(), &self.nav.marks, usize::from(last.x - first.x) + 1);
        let rows =
            || (first.y..=last.y).map(|y| map.index(Cell::new(first.x, y))).map(|start| start..start + width);
        let danger = |row: Range<usize>| self.danger.get(row).unwrap_or_default();
        let is_bare =
            |row: Range<usize>| marks.is_bare(row.clone()) && danger(row).iter().all(|level| *level == 0);
        let cells = rows().flatten().flat_map(|index| [marks.at(index).bits().into(), self.danger(index)]);
        let terms = [self.closed_by.bits().into(), self.price.to_bits()];
        let terms = terms.into_iter().chain(self.leeway.iter().flat_map(Leeway::figures));
        (self.leeway.is_some() || !rows().all(is_bare)).then(|| cells.chain(terms).collect())
    }

    pub fn is_confined(&self) -> bool {
        self.room != ANYWHERE || self.leeway.is_some()
    }

    #[inline]
    pub fn has_room_for(&self, cell: Cell) -> bool {
        let [first, last] = self.room;
        (first.x..=last.x).contains(&cell.x)
            && (first.y..=last.y).contains(&cell.y)
            && self.leeway.is_none_or(|leeway| leeway.holds(cell))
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

    pub fn danger(&self, index: usize) -> u32 {
        self.danger.get(index).copied().unwrap_or(0)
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
        if !self.danger.is_empty() {
            let (here, around) = (self.danger[index], self.danger_around(index, steps.width));
            if around.into_iter().fold(here, |any, level| any | level) != 0 {
                costs = std::array::from_fn(|step| {
                    let mean = ((here >> 1) + (around[step] >> 1)) as i32 as f32;
                    let added = costs[step] as i32 as f32 * (mean * self.price);
                    costs[step] + whole(if added < DEAREST { added } else { DEAREST })
                });
            }
        }
        (legal, costs)
    }

    #[inline(always)]
    fn danger_around(&self, index: usize, width: usize) -> [u32; 8] {
        let row = |middle: usize| self.danger.get(middle.wrapping_sub(1)..)?.first_chunk::<3>();
        match (row(index.wrapping_sub(width)), row(index), row(index + width)) {
            (Some(north), Some(level), Some(south)) => steps::around(north, level, south),
            _ => std::array::from_fn(|step| self.danger(self.costs.steps.neighbour(index, step))),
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
        let (map, leeway) = (&**self.nav.map(), self.leeway);
        let is_within = move |index: usize| leeway.is_none_or(|leeway| leeway.holds(map.cell(index)));
        let legal = if is_within(index) { legal } else { 0 };
        steps::each(legal)
            .map(move |step| (steps.neighbour(index, step), costs[step]))
            .filter(move |(next, _)| is_within(*next))
    }

    /// The weight of a cell for a line that crosses it at any angle.
    #[inline]
    pub fn weight(&self, cell: Cell, direction: Point) -> f32 {
        let (grid, index) = (&self.nav.grid, self.nav.map().index(cell));
        let slope = self.going.on_slope_either_way(grid.gradient(cell).dot(direction));
        let plain = costs::weight(grid, self.concerns, self.mobility, index)
            + self.concerns.time * (slope + self.going.among_marks(self.nav.marks.at(index)));
        plain * (1.0 + self.price * self.danger(index) as f32)
    }
}

/// Rounds a figure from 0 to 2^23. Unlike a cast, it has no special cases, so eight take one vector instruction.
#[inline(always)]
fn whole(figure: f32) -> u32 {
    const NO_FRACTION: f32 = (1 << 23) as f32;
    (figure + NO_FRACTION).to_bits() - NO_FRACTION.to_bits()
}
