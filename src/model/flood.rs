//! The ground that can be reached close round a place.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use nav::{Mark, Mobility, NavMap};
use terrain::{Cell, Point};

use crate::can_drive;

/// The share of road speed below which a way is not worth its length.
const SLOWEST: f32 = 0.3;

/// The quickest ways from one cell to all those near it.
pub struct Flood {
    start: Cell,
    radius: i32,
    /// For each cell of the square round the start, the cell before it on its way.
    before: Vec<Option<Cell>>,
    /// Each cell with its time, in cells of road.
    pub reached: Vec<(Cell, f32)>,
}

impl Flood {
    pub fn from(
        nav: &NavMap,
        start: Cell,
        mobility: Mobility,
        reach: f32,
        allowed: impl Fn(Cell) -> bool,
    ) -> Flood {
        let radius = reach.ceil() as i32;
        // Whoever is in bad going already has no better to hope for.
        let longest = reach / SLOWEST.min(nav.pace(start.centre(), Point::ZERO, mobility));
        let mut flood = Flood {
            start,
            radius,
            before: vec![None; (2 * radius + 1).pow(2) as usize],
            reached: Vec::new(),
        };
        let mut least = vec![f32::MAX; flood.before.len()];
        // The bits of a positive float sort as the float does.
        let mut open = BinaryHeap::from([Reverse((0f32.to_bits(), start))]);
        least[flood.slot(start)] = 0.0;
        while let Some(Reverse((bits, cell))) = open.pop() {
            let time = f32::from_bits(bits);
            if time > least[flood.slot(cell)] {
                continue;
            }
            flood.reached.push((cell, time));
            let stride = 1.0 / nav.pace(cell.centre(), Point::ZERO, mobility);
            for next in nav.map().around(cell, 1).filter(|next| next.distance(start).cells() <= reach) {
                let (time, slot) = (time + stride * cell.distance(next).cells(), flood.slot(next));
                let steps = || {
                    nav.can_step(cell, next, mobility)
                        || nav.has_mark(cell, Mark::Mines)
                            && can_drive(nav, cell.centre(), next.centre(), mobility)
                };
                if time < least[slot] && time <= longest && allowed(next) && steps() {
                    (least[slot], flood.before[slot]) = (time, Some(cell));
                    open.push(Reverse((time.to_bits(), next)));
                }
            }
        }
        flood
    }

    fn slot(&self, cell: Cell) -> usize {
        let offset = |at: u16, start: u16| i32::from(at) - i32::from(start) + self.radius;
        (offset(cell.y, self.start.y) * (2 * self.radius + 1) + offset(cell.x, self.start.x)) as usize
    }

    pub fn path_to(&self, goal: Cell) -> Vec<Cell> {
        let mut path: Vec<Cell> =
            std::iter::successors(Some(goal), |cell| self.before[self.slot(*cell)]).collect();
        path.reverse();
        path
    }
}
