//! Everything that can be seen from one cell, in a single outward sweep.

use super::{ONE, POINT, Sight};
use crate::{Cell, Metres};

/// After a rank's last cell, for vector instructions to read.
const PADDING: usize = 9;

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

    /// The first cell and the length of each stretch of a row that is seen.
    pub fn runs(&self) -> impl Iterator<Item = (Cell, u16)> {
        self.seen.chunks(self.width).zip(self.corner.y..).flat_map(move |(row, y)| {
            let mut x = self.corner.x;
            row.chunk_by(|a, b| a == b).filter_map(move |run| {
                let (first, length) = (Cell::new(x, y), run.len() as u16);
                x += length;
                run[0].then_some((first, length))
            })
        })
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.runs()
            .flat_map(|(first, length)| (first.x..first.x + length).map(move |x| Cell::new(x, first.y)))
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
    /// Decimetres: the eye's level, and the target's height above the ground.
    eye: f32,
    target: f32,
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
            eye: f32::from(self.columns[self.index(from)].ground) + eye.0 * 10.0,
            target: target.0 * 10.0,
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
        let (mut ground, mut screen) =
            (vec![0.0; horizon.len() + PADDING], vec![0.0; horizon.len() + PADDING]);
        for rank in 1..=quarter.depth {
            let within = (self.reach * self.reach - (rank * rank) as f32).sqrt() as i32;
            let [left, right] =
                [quarter.sides.0, quarter.sides.1].map(|side| side.min(rank).min(within.saturating_add(1)));
            let in_map = self.in_map.wrapping_add_signed(quarter.in_map.0 * rank as isize);
            let in_view = self.in_view.wrapping_add_signed(quarter.in_view.0 * rank as isize);
            let cells = (left + right + 1) as usize;
            let mut index = in_map.wrapping_add_signed(quarter.in_map.1 * -left as isize);
            for (ground, screen) in ground[..cells].iter_mut().zip(&mut screen[..cells]) {
                let column = self.sight.columns[index];
                (*ground, *screen) = (f32::from(column.ground) - self.eye, f32::from(column.screen));
                index = index.wrapping_add_signed(quarter.in_map.1);
            }

            let per_rank = 1.0 / rank as f32;
            let lines_a_cell = fan as f32 * per_rank;
            for side in -left.min(within)..right.min(within) + 1 {
                let slope = (ground[(side + left) as usize] + self.target) * per_rank;
                let line = (side as f32 * lines_a_cell + fan as f32 + 0.5) as i32;
                seen[in_view.wrapping_add_signed(quarter.in_view.1 * side as isize)] |=
                    slope >= horizon[line as usize];
            }

            // One line more on each side, held to the row's end, serves the cells along the map's edge.
            let lines = |cells: i32| (cells * fan / rank + 1).min(fan);
            let spread = (rank << POINT) / fan;
            let (offset, last) = ((left << POINT) - lines(left) * spread, (left + right) << POINT);
            let rank = Rank { ground: &ground, screen: &screen, offset, spread, last, per_rank };
            rank.raise(
                &mut horizon[(fan - lines(left)) as usize..=(fan + lines(right)) as usize],
                self.sight.is_wide,
            );
        }
    }
}

/// One rank of cells, and where the fan's lines cross it.
pub(super) struct Rank<'a> {
    /// The ground above the eye, and the screen above that. What follows the last cell is read, but counts for nothing.
    pub ground: &'a [f32],
    pub screen: &'a [f32],
    /// In fixed-point cells: the first line's place, the gap between two, and the last cell's place.
    pub offset: i32,
    pub spread: i32,
    pub last: i32,
    pub per_rank: f32,
}

impl Rank<'_> {
    /// Brings each line's steepest slope up to this rank's.
    fn raise(&self, horizon: &mut [f32], is_wide: bool) {
        let done = match is_wide {
            // SAFETY: the processor has AVX2.
            #[cfg(target_arch = "x86_64")]
            true if super::wide::is_available() => unsafe { super::wide::raise(self, horizon) },
            _ => 0,
        };
        for (line, steepest) in horizon.iter_mut().enumerate().skip(done) {
            let held = (self.offset + line as i32 * self.spread).max(0).min(self.last);
            let (cell, share) = ((held >> POINT) as usize, held & (ONE as i32 - 1));
            let (before, after) = (self.ground[cell], self.ground[cell + 1]);
            let ground = before + (after - before) * (share as f32 / ONE as f32);
            let slope = (ground + self.screen[cell + (share >> (POINT - 1)) as usize]) * self.per_rank;
            *steepest = if slope > *steepest { slope } else { *steepest };
        }
    }
}
