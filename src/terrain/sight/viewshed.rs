//! Everything that can be seen from one cell, in a single outward sweep.

use super::{ONE, POINT, Sight};
use crate::terrain::{Cell, Metres};

/// The cells seen from one place. It follows a fan of lines where [`Sight::clear`] follows one line for
/// each cell, so the two can differ along the edge of dead ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Viewshed {
    /// The top left of the rectangle that holds every cell in reach.
    corner: Cell,
    width: usize,
    seen: Vec<bool>,
}

impl Viewshed {
    pub fn sees(&self, cell: Cell) -> bool {
        let (Some(x), Some(y)) = (cell.x.checked_sub(self.corner.x), cell.y.checked_sub(self.corner.y))
        else {
            return false;
        };
        usize::from(x) < self.width
            && self.seen.get(usize::from(y) * self.width + usize::from(x)).is_some_and(|seen| *seen)
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.seen.chunks(self.width).zip(self.corner.y..).flat_map(move |(row, y)| {
            row.iter().zip(self.corner.x..).filter(|(seen, _)| **seen).map(move |(_, x)| Cell::new(x, y))
        })
    }
}

/// A quarter of the sweep: the cells that lie more along one axis than across it.
struct Quarter {
    /// Strides along and across, in the map and in the viewshed.
    in_map: (isize, isize),
    in_view: (isize, isize),
    /// Cells in reach ahead, and to either side.
    depth: i32,
    sides: (i32, i32),
}

/// What the four quarters share.
struct Sweep<'a> {
    sight: &'a Sight,
    in_map: usize,
    in_view: usize,
    /// Fixed-point decimetres: the eye's level, and the target's height above the ground.
    eye: i64,
    target: i64,
    /// In cells.
    reach: f32,
}

impl Sight {
    /// The cells within `reach` in which a target that high is seen from `from`.
    pub fn viewshed(&self, from: Cell, eye: Metres, target: Metres, reach: Metres) -> Viewshed {
        if !self.contains(from) {
            return Viewshed { corner: from, width: 1, seen: Vec::new() };
        }
        let most = reach.cells() as u16;
        let (west, north) = (from.x.min(most), from.y.min(most));
        let (east, south) = ((self.width - 1 - from.x).min(most), (self.height - 1 - from.y).min(most));
        let width = usize::from(west + east + 1);
        let mut seen = vec![false; width * usize::from(north + south + 1)];
        let sweep = Sweep {
            sight: self,
            in_map: self.index(from),
            in_view: usize::from(north) * width + usize::from(west),
            eye: self.level(from, eye),
            target: self.level(from, target) - self.level(from, Metres(0.0)),
            reach: reach.cells(),
        };
        seen[sweep.in_view] = true;
        let (map_row, view_row) = (self.width as isize, width as isize);
        for (sign, columns, rows) in [(1, east, south), (-1, west, north)] {
            let level = Quarter {
                in_map: (sign, map_row),
                in_view: (sign, view_row),
                depth: columns.into(),
                sides: (north.into(), south.into()),
            };
            let upright = Quarter {
                in_map: (sign * map_row, 1),
                in_view: (sign * view_row, 1),
                depth: rows.into(),
                sides: (west.into(), east.into()),
            };
            sweep.quarter(&level, &mut seen);
            sweep.quarter(&upright, &mut seen);
        }
        Viewshed { corner: Cell::new(from.x - west, from.y - north), width, seen }
    }
}

impl Sweep<'_> {
    /// Moves outward a rank at a time, keeping the steepest slope met so far on each line of the fan.
    fn quarter(&self, quarter: &Quarter, seen: &mut [bool]) {
        let fan = quarter.depth;
        let mut horizon = vec![f32::NEG_INFINITY; 2 * fan as usize + 1];
        for rank in 1..=quarter.depth {
            let within = (self.reach * self.reach - (rank * rank) as f32).sqrt() as i32;
            let (left, right) = (quarter.sides.0.min(rank), quarter.sides.1.min(rank));
            let in_map = self.in_map.wrapping_add_signed(quarter.in_map.0 * rank as isize);
            let in_view = self.in_view.wrapping_add_signed(quarter.in_view.0 * rank as isize);
            let per_rank = 1.0 / rank as f32;

            let lines_a_cell = fan as f32 * per_rank;
            for side in -left.min(within)..=right.min(within) {
                let column = self.sight.columns[in_map.wrapping_add_signed(quarter.in_map.1 * side as isize)];
                let slope = (i64::from(column.ground) * ONE + self.target - self.eye) as f32 * per_rank;
                let line = (side as f32 * lines_a_cell + fan as f32 + 0.5) as usize;
                seen[in_view.wrapping_add_signed(quarter.in_view.1 * side as isize)] |=
                    slope >= horizon[line];
            }

            // One line more on each side, held to the map's edge, serves the cells along that edge.
            let spread = i64::from((rank << POINT) / fan);
            let lines = |cells: i32| (cells.min(within.saturating_add(1)) * fan / rank + 1).min(fan);
            let bounds = (-i64::from(left) * ONE, i64::from(right) * ONE);
            for line in -lines(left)..=lines(right) {
                let offset = (spread * i64::from(line)).clamp(bounds.0, bounds.1);
                let (ground, screen) = self.sight.beside(in_map, quarter.in_map.1, offset);
                let slope = (ground + screen - self.eye) as f32 * per_rank;
                let steepest = &mut horizon[(line + fan) as usize];
                *steepest = if slope > *steepest { slope } else { *steepest };
            }
        }
    }
}
