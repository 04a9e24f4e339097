//! Lines of sight over the ground, woods and buildings.
//!
//! A line runs between two cell centres and is tested once in every row or column that it crosses.
//! There the ground is interpolated between the two nearest cells, and the nearer of them adds its
//! trees or roofs. The two end cells never block, so a unit at the edge of a wood sees out of it.

#[cfg(test)]
mod tests;
mod viewshed;
#[cfg(target_arch = "x86_64")]
mod wide;

pub use viewshed::{Depth, Strip, Viewshed};

use super::{Cell, Map, Metres};

/// Fixed-point numbers have this many bits after the point. Whole numbers make sight exactly symmetric.
const POINT: u32 = 16;
const ONE: i64 = 1 << POINT;

/// What blocks sight is mostly many cells thick, so a first pass at this stride settles most lines.
const STRIDE: usize = 5;

/// The heights of a map, packed for testing lines of sight.
#[derive(Clone, Debug)]
pub struct Sight {
    width: u16,
    height: u16,
    base: Metres,
    /// Row by row, with a spare row so that interpolation along the last one needs no test.
    columns: Vec<Column>,
    /// The top of the highest trees or roofs, in fixed point.
    summit: i64,
    /// Whether to use vector instructions, where the processor has them.
    is_wide: bool,
}

/// One cell, in decimetres.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
struct Column {
    ground: u16,
    /// Of the trees or roofs above the ground.
    screen: u16,
}

/// A place on the ground between two cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProfilePoint {
    /// From the first cell.
    pub distance: Metres,
    pub ground: Metres,
    /// Of the trees or roofs; the same as `ground` without any, and in the two end cells.
    pub top: Metres,
}

/// The crossings of a line, always counted towards the east or the south.
struct Walk {
    start: usize,
    /// How far apart in `columns` two cells are, along the line's main axis and across it.
    along: usize,
    across: isize,
    steps: usize,
    /// Cells across for each step along, in fixed point.
    drift: i64,
    /// Whether it starts from the line's second end.
    reversed: bool,
}

impl Sight {
    pub fn new(map: &Map) -> Sight {
        let screens: Vec<u16> = map.table.iter().map(|figures| (figures.height.0 * 10.0) as u16).collect();
        let cells = map.decimetres().iter().zip(map.terrains());
        let mut columns: Vec<Column> =
            cells.map(|(&ground, &terrain)| Column { ground, screen: screens[terrain as usize] }).collect();
        columns.resize(map.cell_count() + usize::from(map.width()), Column::default());
        let summit =
            columns.iter().map(|it| (i64::from(it.ground) + i64::from(it.screen)) * ONE).max().unwrap_or(0);
        Sight { width: map.width(), height: map.height(), base: map.base, columns, summit, is_wide: true }
    }

    /// Whether an eye this far above one cell sees a target that far above another, at any range.
    /// Swapping the two ends never changes the answer. Nothing off the map is seen.
    pub fn clear(&self, from: Cell, eye: Metres, to: Cell, target: Metres) -> bool {
        if !self.contains(from) || !self.contains(to) {
            return false;
        }
        let walk = self.walk(from, to);
        if walk.steps < 2 {
            return true;
        }
        let ends = (self.level(from, eye), self.level(to, target));
        let (first, last) = if walk.reversed { (ends.1, ends.0) } else { ends };
        let rise = (last - first) / walk.steps as i64;
        #[cfg(target_arch = "x86_64")]
        if self.is_wide && wide::is_available() && (self.summit | first | last) >> 31 == 0 {
            // SAFETY: the processor has AVX2, both ends are on the map, and all levels are from 0 to 2^31.
            return !unsafe { wide::is_blocked(self, &walk, first, rise) };
        }
        let blocks = |step: usize| {
            let (ground, screen) = self.crossing(&walk, step);
            ground + screen > first + rise * step as i64
        };
        !(blocks(walk.steps - 1)
            || (1..walk.steps).step_by(STRIDE).any(blocks)
            || (2..walk.steps).any(blocks))
    }

    /// The ground that [`Sight::clear`] tests between two cells, both included.
    pub fn profile(&self, from: Cell, to: Cell) -> Vec<ProfilePoint> {
        if !self.contains(from) || !self.contains(to) {
            return Vec::new();
        }
        let walk = self.walk(from, to);
        let metres = |fixed: i64| Metres(self.base.0 + fixed as f32 / (10 * ONE) as f32);
        let point = |step: usize| {
            let (ground, screen) = self.crossing(&walk, if walk.reversed { walk.steps - step } else { step });
            let is_end = step == 0 || step == walk.steps;
            ProfilePoint {
                distance: Metres(from.distance(to).0 * step as f32 / walk.steps.max(1) as f32),
                ground: metres(ground),
                top: metres(if is_end { ground } else { ground + screen }),
            }
        };
        (0..=walk.steps).map(point).collect()
    }

    fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    fn index(&self, cell: Cell) -> usize {
        usize::from(cell.y) * usize::from(self.width) + usize::from(cell.x)
    }

    /// A height above a cell's ground, in fixed-point decimetres.
    fn level(&self, cell: Cell, above: Metres) -> i64 {
        const HIGHEST: f32 = 100_000.0;
        let above = above.0.clamp(-HIGHEST, HIGHEST) * (10 * ONE) as f32;
        i64::from(self.columns[self.index(cell)].ground) * ONE + above as i64
    }

    #[inline]
    fn walk(&self, from: Cell, to: Cell) -> Walk {
        let east = i32::from(to.x) - i32::from(from.x);
        let south = i32::from(to.y) - i32::from(from.y);
        let row = usize::from(self.width);
        let (main, side, along, across) =
            if east.abs() >= south.abs() { (east, south, 1, row) } else { (south, east, row, 1) };
        let reversed = main < 0;
        Walk {
            start: self.index(if reversed { to } else { from }),
            along,
            across: across as isize,
            steps: main.unsigned_abs() as usize,
            drift: i64::from((side << POINT).checked_div(main).unwrap_or(0)),
            reversed,
        }
    }

    #[inline]
    fn crossing(&self, walk: &Walk, step: usize) -> (i64, i64) {
        self.beside(walk.start + walk.along * step, walk.across, walk.drift * step as i64)
    }

    /// The ground and its screen, in fixed point, `offset` cells across from the cell at `index`.
    #[inline]
    fn beside(&self, index: usize, across: isize, offset: i64) -> (i64, i64) {
        let index = index.wrapping_add_signed(across * (offset >> POINT) as isize);
        let (before, after) = (self.columns[index], self.columns[index.wrapping_add_signed(across)]);
        let share = offset & (ONE - 1);
        let ground = i64::from(before.ground) * (ONE - share) + i64::from(after.ground) * share;
        let screen = if share < ONE / 2 { before.screen } else { after.screen };
        (ground, i64::from(screen) * ONE)
    }
}
