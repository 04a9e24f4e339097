//! Route costs that add the danger of each cell, as the caller rates it, to its time.
//!
//! Unlike a covered route, a wary one takes the quickest way wherever nobody is thought to be watching.

use terrain::{Cell, Metres, Point};

use super::cost_map::CostMap;
use super::costs::STRAIGHT;
use super::queue::{Frontier, UNREACHED};
use super::search;
use super::{Mobility, NavMap, smooth};

/// What it costs to drive to each cell of a rectangle.
pub struct DriveCosts {
    corner: Cell,
    width: usize,
    costs: Vec<u32>,
}

impl DriveCosts {
    /// As a length of safe road. None for a cell that is outside the rectangle, or cut off within it.
    pub fn to(&self, cell: Cell) -> Option<Metres> {
        let x = usize::from(cell.x.checked_sub(self.corner.x)?);
        let y = usize::from(cell.y.checked_sub(self.corner.y)?);
        let cost =
            *self.costs.get(y * self.width + x).filter(|cost| x < self.width && **cost != UNREACHED)?;
        Some(Metres::from_cells(cost as f32 / STRAIGHT as f32))
    }
}

/// One kind of unit, on a map with its dangers.
#[derive(Clone, Copy)]
pub struct DangerCosts<'a> {
    pub nav: &'a NavMap,
    pub mobility: Mobility,
    /// The top left and bottom right of the ground that it keeps to, both on the map.
    pub room: [Cell; 2],
    /// A level for each cell of the map.
    pub danger: &'a [u8],
    /// The cells of road that a cell at the highest level costs, on top of its time.
    pub wariness: f32,
}

impl DangerCosts<'_> {
    /// The straightened points of the cheapest drive.
    pub fn course(self, from: Cell, to: Cell) -> Option<Vec<Point>> {
        let ground = CostMap::wary(self);
        search::cheapest(&ground, from, to, |_| ()).map(|path| smooth::straighten(&ground, &path.cells))
    }

    /// The cheapest drives from any of `starts` to the whole room.
    pub fn drives(self, starts: &[Cell]) -> DriveCosts {
        let (ground, map) = (CostMap::wary(self), self.nav.map());
        let (steps, [corner, last]) = (&*ground.costs.steps, self.room);
        let width = usize::from(last.x - corner.x) + 1;
        let mut starts =
            starts.iter().filter(|cell| ground.has_room_for(**cell)).map(|cell| map.index(*cell));
        let Some(first) = starts.next() else { return DriveCosts { corner, width, costs: Vec::new() } };
        Frontier::lend(|frontier| {
            frontier.restart(steps, STRAIGHT.ilog2(), first, 0);
            starts.for_each(|start| frontier.push(start, 0, 0));
            while let Some((index, cost)) = frontier.pop(UNREACHED) {
                if ground.has_room_for(map.cell(index)) {
                    frontier.expand(ground.costs, (index, cost), ground.edges(index), |_, _| 0);
                }
            }
            let mut costs = Vec::new();
            for y in corner.y..=last.y {
                costs.extend_from_slice(&frontier.costs()[map.index(Cell::new(corner.x, y))..][..width]);
            }
            DriveCosts { corner, width, costs }
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use terrain::{Class, Map};

    use super::*;
    use crate::NavGrid;

    const WEST: Cell = Cell::new(2, 5);
    const EAST: Cell = Cell::new(37, 5);

    /// Open ground, with danger down the middle as far south as row 14.
    fn with_danger(test: impl Fn(DangerCosts)) {
        let nav = NavMap::new(Arc::new(NavGrid::new(Arc::new(Map::blank(40, 20)))));
        let level = |cell: Cell| if (15..25).contains(&cell.x) && cell.y < 15 { 255 } else { 0 };
        let danger: Vec<u8> = nav.map().cells().map(level).collect();
        let (mobility, room) =
            (Mobility { class: Class::Tracked, swims: false }, [Cell::new(0, 0), Cell::new(39, 19)]);
        test(DangerCosts { nav: &nav, mobility, room, danger: &danger, wariness: 30.0 });
    }

    #[test]
    fn a_course_goes_round_danger_only_if_that_is_worth_it_and_there_is_room() {
        with_danger(|wary| {
            let goes_round =
                |wary: DangerCosts| wary.course(WEST, EAST).unwrap().iter().any(|point| point.y > 15.0);
            assert!(goes_round(wary));
            assert!(!goes_round(DangerCosts { wariness: 0.0, ..wary }));
            assert!(!goes_round(DangerCosts { room: [Cell::new(0, 0), Cell::new(39, 12)], ..wary }));
        });
    }

    #[test]
    fn drives_are_from_the_nearest_start_and_only_within_the_room() {
        with_danger(|wary| {
            let narrow = DangerCosts { room: [Cell::new(1, 2), Cell::new(38, 12)], ..wary };
            let cost = |wary: DangerCosts| wary.drives(&[WEST]).to(EAST).unwrap().cells();
            let ten_cells_of_danger = cost(narrow) - cost(DangerCosts { wariness: 0.0, ..narrow });
            assert!((ten_cells_of_danger - 300.0).abs() < 10.0, "{ten_cells_of_danger}");
            assert!(cost(wary) < cost(narrow) / 2.0);
            let both = narrow.drives(&[WEST, EAST]);
            assert_eq!([WEST, EAST].map(|cell| both.to(cell)), [Some(Metres(0.0)); 2]);
            for outside in [Cell::new(0, 5), Cell::new(39, 5), Cell::new(5, 1), Cell::new(5, 13)] {
                assert_eq!(both.to(outside), None);
            }
        });
    }
}
