//! Everything that can be seen from one cell, in a single outward sweep.

use super::{ONE, POINT, Sight};
use crate::{Cell, Metres};

/// After a rank's last cell, for vector instructions to read.
const PADDING: usize = 9;
const WORD: usize = u64::BITS as usize;

/// The cells seen from one place. It follows a fan of lines where [`Sight::clear`] follows one line for
/// each cell, so the two can differ along the edge of dead ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Viewshed {
    /// The top left of the rectangle that holds every cell in reach.
    corner: Cell,
    /// In cells: a whole number of words, with at least one cell to spare.
    width: usize,
    /// Those of a row that are in the rectangle.
    columns: usize,
    /// A bit for each cell.
    seen: Vec<u64>,
}

/// How far a cell is inside a view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    /// It is hidden, but touches a cell that is seen.
    Beside,
    /// It is seen, and has a hidden cell at one of its sides.
    Edge,
    Within,
}

impl Depth {
    pub const COUNT: usize = 3;
}

/// The cells that are in or beside a view, among up to 64 of one row.
#[derive(Clone, Copy)]
pub struct Strip {
    pub first: Cell,
    near: u64,
    seen: u64,
    within: u64,
}

impl Strip {
    /// From its first cell to the last that it visits.
    pub fn length(&self) -> usize {
        WORD - self.near.leading_zeros() as usize
    }

    /// Visits each, by how far east of the first it is.
    #[inline]
    pub fn each(self, mut visit: impl FnMut(usize, Depth)) {
        let (mut within, mut rest) = (self.near & self.within, self.near & !self.within);
        while within != 0 {
            visit(within.trailing_zeros() as usize, Depth::Within);
            within &= within - 1;
        }
        while rest != 0 {
            let east = rest.trailing_zeros();
            visit(east as usize, if self.seen >> east & 1 == 1 { Depth::Edge } else { Depth::Beside });
            rest &= rest - 1;
        }
    }
}

impl Viewshed {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.seen[..])
    }

    /// Visits the cells that are seen, or touch one that is, between a top left and a bottom right.
    #[inline]
    pub fn each_near(&self, [top, bottom]: [Cell; 2], mut visit: impl FnMut(Strip)) {
        let words = self.width / WORD;
        let word = |at: usize| self.seen.get(at).copied().unwrap_or(0);
        // The spare cells keep one row's bits from the next.
        let sides = |at: usize| {
            let middle = word(at);
            [
                middle << 1 | word(at.wrapping_sub(1)) >> (WORD - 1),
                middle,
                middle >> 1 | word(at.wrapping_add(1)) << (WORD - 1),
            ]
        };
        let span = |first: u16, last: u16, corner: u16, count: usize| {
            usize::from(first.saturating_sub(corner))
                ..(usize::from(last) + 1).saturating_sub(corner.into()).min(count)
        };
        let columns = span(top.x, bottom.x, self.corner.x, self.columns);
        // The bits of a word that begins at `first` which come before a column.
        let before = |column: usize, first: usize| {
            u64::MAX.checked_shr(WORD.saturating_sub(column.saturating_sub(first)) as u32).unwrap_or(0)
        };
        for row in span(top.y, bottom.y, self.corner.y, self.seen.len() / words) {
            for (at, first) in (row * words..).zip((0..columns.end).step_by(WORD)).skip(columns.start / WORD)
            {
                let [north, level, south] = [at.wrapping_sub(words), at, at + words].map(sides);
                let in_rectangle = before(columns.end, first) & !before(columns.start, first);
                let near = [north, level, south].into_iter().flatten().fold(0, |all, bits| all | bits);
                let within = level[0] & level[1] & level[2] & north[1] & south[1];
                if near & in_rectangle != 0 {
                    let first = Cell::new(self.corner.x + first as u16, self.corner.y + row as u16);
                    visit(Strip { first, near: near & in_rectangle, seen: level[1], within });
                }
            }
        }
    }

    pub fn sees(&self, cell: Cell) -> bool {
        let (Some(x), Some(y)) = (cell.x.checked_sub(self.corner.x), cell.y.checked_sub(self.corner.y))
        else {
            return false;
        };
        let bit = usize::from(y) * self.width + usize::from(x);
        usize::from(x) < self.width
            && self.seen.get(bit / WORD).is_some_and(|word| word >> (bit % WORD) & 1 == 1)
    }

    /// The first cell and the length of each stretch of a row that is seen.
    pub fn runs(&self) -> impl Iterator<Item = (Cell, u16)> {
        // The spare cells end every run within its row.
        let mut changes = self
            .seen
            .iter()
            .zip((0..).step_by(WORD))
            .scan(0, |carried, (word, first)| {
                let mut changes = word ^ (word << 1 | std::mem::replace(carried, word >> (WORD - 1)));
                Some(std::iter::from_fn(move || {
                    let next = (changes != 0).then(|| first + changes.trailing_zeros() as usize);
                    changes &= changes.wrapping_sub(1);
                    next
                }))
            })
            .flatten();
        std::iter::from_fn(move || {
            let (start, end): (usize, usize) = (changes.next()?, changes.next()?);
            let (x, y) = ((start % self.width) as u16, (start / self.width) as u16);
            Some((Cell::new(self.corner.x + x, self.corner.y + y), (end - start) as u16))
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
    /// Strides along and across in the map.
    in_map: (isize, isize),
    /// Whether it looks east or west. Its ranks are then columns, so it writes them into a viewshed that has been
    /// turned over its diagonal, where each is a row of bits.
    is_level: bool,
    /// The stride from rank to rank, in whichever viewshed that is.
    in_view: isize,
    /// Cells in reach ahead, and to either side.
    depth: i32,
    sides: (i32, i32),
}

/// What the four quarters share.
struct Sweep<'a> {
    sight: &'a Sight,
    in_map: usize,
    in_view: usize,
    in_turned: usize,
    /// Decimetres: the eye's level, and the target's height above the ground.
    eye: f32,
    target: f32,
    /// Whether that is above any trees or roofs.
    over_trees: bool,
    /// In cells.
    reach: f32,
}

impl Sight {
    /// The cells within `reach` in which a target that high is seen from `from`.
    pub fn viewshed(&self, from: Cell, eye: Metres, target: Metres, reach: Metres) -> Viewshed {
        self.sweep(from, eye, target, reach, false)
    }

    /// The same for a target that keeps that high above any trees or roofs.
    pub fn viewshed_over_trees(&self, from: Cell, eye: Metres, target: Metres, reach: Metres) -> Viewshed {
        self.sweep(from, eye, target, reach, true)
    }

    fn sweep(&self, from: Cell, eye: Metres, target: Metres, reach: Metres, over_trees: bool) -> Viewshed {
        if !self.contains(from) {
            return Viewshed { corner: from, width: WORD, columns: 0, seen: Vec::new() };
        }
        let most = reach.cells() as u16;
        let (west, north) = (from.x.min(most), from.y.min(most));
        let (east, south) = ((self.width - 1 - from.x).min(most), (self.height - 1 - from.y).min(most));
        let width = usize::from(west + east + 2).next_multiple_of(WORD);
        let rows = usize::from(north + south + 1);
        let height = rows.next_multiple_of(WORD);
        // A word to spare takes the empty end of the last bits that are noted.
        let (mut seen, mut turned) = (vec![0; width / WORD * height + 1], vec![0; height / WORD * width + 1]);
        let sweep = Sweep {
            sight: self,
            in_map: self.index(from),
            in_view: usize::from(north) * width + usize::from(west),
            in_turned: usize::from(west) * height + usize::from(north),
            eye: f32::from(self.columns[self.index(from)].ground) + eye.0 * 10.0,
            target: target.0 * 10.0,
            over_trees,
            reach: reach.cells(),
        };
        note(&mut seen, sweep.in_view, 1);
        let map_row = self.width as isize;
        for (sign, columns, rows) in [(1, east, south), (-1, west, north)] {
            let level = Quarter {
                in_map: (sign, map_row),
                is_level: true,
                in_view: sign * height as isize,
                depth: columns.into(),
                sides: (north.into(), south.into()),
            };
            let upright = Quarter {
                in_map: (sign * map_row, 1),
                is_level: false,
                in_view: sign * width as isize,
                depth: rows.into(),
                sides: (west.into(), east.into()),
            };
            sweep.quarter(&level, &mut seen, &mut turned);
            sweep.quarter(&upright, &mut seen, &mut turned);
        }
        for (across, down) in
            (0..width / WORD).flat_map(|across| (0..height / WORD).map(move |down| (across, down)))
        {
            let block =
                std::array::from_fn(|column| turned[(across * WORD + column) * (height / WORD) + down]);
            for (row, word) in transposed(block).into_iter().enumerate() {
                seen[(down * WORD + row) * (width / WORD) + across] |= word;
            }
        }
        seen.truncate(width / WORD * rows);
        Viewshed {
            corner: Cell::new(from.x - west, from.y - north),
            width,
            columns: usize::from(west + east + 1),
            seen,
        }
    }
}

/// Sets up to eight bits, from `first` on.
#[inline(always)]
fn note(seen: &mut [u64], first: usize, bits: u8) {
    let both = u128::from(bits) << (first % WORD);
    seen[first / WORD] |= both as u64;
    seen[first / WORD + 1] |= (both >> WORD) as u64;
}

/// A square of bits turned over its diagonal, by swapping ever smaller corners.
fn transposed(mut rows: [u64; WORD]) -> [u64; WORD] {
    let (mut half, mut low) = (WORD / 2, u64::MAX >> (WORD / 2));
    while half > 0 {
        for upper in (0..WORD).filter(|row| row & half == 0) {
            let swapped = (rows[upper] >> half ^ rows[upper + half]) & low;
            rows[upper] ^= swapped << half;
            rows[upper + half] ^= swapped;
        }
        half /= 2;
        low ^= low << half;
    }
    rows
}

impl Sweep<'_> {
    /// Moves outward a rank at a time, keeping the steepest slope met so far on each line of the fan.
    fn quarter(&self, quarter: &Quarter, seen: &mut [u64], turned: &mut [u64]) {
        let (fan, is_wide) = (quarter.depth, self.sight.is_wide);
        let mut horizon = vec![f32::NEG_INFINITY; 2 * fan as usize + 1];
        let (mut ground, mut screen) =
            (vec![0.0; horizon.len() + PADDING], vec![0.0; horizon.len() + PADDING]);
        let mut tops = vec![0.0; if self.over_trees { ground.len() } else { 0 }];
        let highest = (self.sight.summit >> POINT) as f32 - self.eye + self.target;
        for rank in 1..=quarter.depth {
            let per_rank = 1.0 / rank as f32;
            // Behind a wood or a slope close by, not even the map's summit would show.
            if rank % 8 == 0 && horizon.iter().all(|steepest| *steepest > (highest * per_rank).max(0.0)) {
                return;
            }
            let within = (self.reach * self.reach - (rank * rank) as f32).sqrt() as i32;
            let [left, right] =
                [quarter.sides.0, quarter.sides.1].map(|side| side.min(rank).min(within.saturating_add(1)));
            let in_map = self.in_map.wrapping_add_signed(quarter.in_map.0 * rank as isize);
            let cells = (left + right + 1) as usize;
            let line = CellLine {
                first: in_map.wrapping_add_signed(quarter.in_map.1 * -left as isize),
                stride: quarter.in_map.1 as usize,
            };
            line.read(self.sight, self.eye, &mut ground[..cells], &mut screen[..cells]);

            for (top, (ground, screen)) in tops.iter_mut().zip(ground.iter().zip(&screen)) {
                *top = ground + screen;
            }
            let first = -left.min(within);
            let targets = Targets {
                ground: &(if self.over_trees { &tops } else { &ground })[(first + left) as usize..],
                count: (right.min(within) + 1 - first) as usize,
                first,
                height: self.target,
                per_rank,
                lines_a_cell: fan as f32 * per_rank,
                middle: fan as f32,
            };
            let (bits, start) = match quarter.is_level {
                true => (&mut *turned, self.in_turned.wrapping_add_signed(quarter.in_view * rank as isize)),
                false => (&mut *seen, self.in_view.wrapping_add_signed(quarter.in_view * rank as isize)),
            };
            targets.each_in_view(&horizon, is_wide, |side, shown| {
                note(bits, start.wrapping_add_signed(side as isize), shown)
            });

            // One line more on each side, held to the row's end, serves the cells along the map's edge.
            let lines = |cells: i32| (cells * fan / rank + 1).min(fan);
            let spread = (rank << POINT) / fan;
            let (offset, last) = ((left << POINT) - lines(left) * spread, (left + right) << POINT);
            let rank = Rank { ground: &ground, screen: &screen, offset, spread, last, per_rank };
            rank.raise(&mut horizon[(fan - lines(left)) as usize..=(fan + lines(right)) as usize], is_wide);
        }
    }
}

/// Cells along a row or a column of the map.
#[derive(Clone, Copy)]
pub(super) struct CellLine {
    pub first: usize,
    pub stride: usize,
}

impl CellLine {
    /// Fills in the ground above the `eye`, and the screen above that.
    fn read(self, sight: &Sight, eye: f32, ground: &mut [f32], screen: &mut [f32]) {
        let done = match sight.is_wide {
            // SAFETY: the processor has AVX2.
            #[cfg(target_arch = "x86_64")]
            true if super::wide::is_available() => unsafe {
                super::wide::read(self, sight, eye, ground, screen)
            },
            _ => 0,
        };
        for cell in done..ground.len() {
            let column = sight.columns[self.first + cell * self.stride];
            (ground[cell], screen[cell]) = (f32::from(column.ground) - eye, f32::from(column.screen));
        }
    }
}

/// A target in each cell of a rank.
pub(super) struct Targets<'a> {
    /// Above the eye, from the first target on, with padding after the last.
    pub ground: &'a [f32],
    pub count: usize,
    /// How many cells to the side of the fan's middle the first one is.
    pub first: i32,
    pub height: f32,
    pub per_rank: f32,
    pub lines_a_cell: f32,
    /// The fan's middle line.
    pub middle: f32,
}

impl Targets<'_> {
    /// Visits those that stand above the horizon: the side of one, and a bit each for it and up to seven after it.
    fn each_in_view(&self, horizon: &[f32], is_wide: bool, mut visit: impl FnMut(i32, u8)) {
        #[cfg(target_arch = "x86_64")]
        if is_wide && super::wide::is_available() {
            // SAFETY: the processor has AVX2.
            return unsafe { super::wide::each_in_view(self, horizon, visit) };
        }
        for (ground, side) in self.ground[..self.count].iter().zip(self.first..) {
            let line = (side as f32 * self.lines_a_cell + self.middle + 0.5) as usize;
            if (ground + self.height) * self.per_rank >= horizon[line] {
                visit(side, 1);
            }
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
