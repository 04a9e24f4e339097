//! What it costs, in time and danger, to reach every cell of an area.

use terrain::{Cell, Metres};

use super::cost_map::CostMap;
use super::costs::STRAIGHT;
use super::queue::{Frontier, UNREACHED};
use super::{Mobility, NavMap, PathMode};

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

impl NavMap {
    /// The cheapest covered drives from any of `starts` to all of a room, given by its top left and bottom right on
    /// the map. Enemies close no cells, since the danger accounts for them.
    pub fn drives(&self, mobility: Mobility, room: [Cell; 2], starts: &[Cell]) -> DriveCosts {
        let ground = CostMap::new(self, PathMode::Covered, mobility).through_enemies().confined_to(room);
        let (map, steps, [corner, last]) = (self.map(), &*ground.costs.steps, room);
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
    use crate::{Danger, Detour, NavGrid};

    #[test]
    fn drives_are_from_the_nearest_start_and_only_within_the_room() {
        let (west, east) = (Cell::new(2, 5), Cell::new(37, 5));
        let nav = NavMap::new(Arc::new(NavGrid::new(Arc::new(Map::blank(40, 20)))));
        // Open ground, with danger down the middle as far south as row 14.
        let level = |cell: Cell| if (15..25).contains(&cell.x) && cell.y < 15 { 100 } else { 0 };
        let levels = Arc::new(Vec::from_iter(nav.map().cells().map(level)));
        let drives = |price, room, starts: &[Cell]| {
            let nav = nav.with_danger(Danger {
                levels: levels.clone(),
                price,
                is_near: true,
                detour: Detour::at_most(1.0, Metres(30.0)),
            });
            nav.drives(Mobility { class: Class::Tracked, swims: false }, room, starts)
        };
        let (narrow, wide) = ([Cell::new(1, 2), Cell::new(38, 12)], [Cell::new(0, 0), Cell::new(39, 19)]);
        let cost = |price, room| drives(price, room, &[west]).to(east).unwrap().cells();
        let ten_cells_of_danger = cost(0.18, narrow) - cost(0.0, narrow);
        assert!((ten_cells_of_danger - 300.0).abs() < 10.0, "{ten_cells_of_danger}");
        assert!(cost(0.18, wide) < cost(0.18, narrow) / 2.0);
        let both = drives(0.18, narrow, &[west, east]);
        assert_eq!([west, east].map(|cell| both.to(cell)), [Some(Metres(0.0)); 2]);
        for outside in [Cell::new(0, 5), Cell::new(39, 5), Cell::new(5, 1), Cell::new(5, 13)] {
            assert_eq!(both.to(outside), None);
        }
    }
}
