//! A bucket queue over a flat array of costs: the engine under the default search and the landmarks.

use std::sync::{Mutex, PoisonError};

use super::costs::Costs;
use super::steps::{self, Steps};

pub(super) const UNREACHED: u32 = u32::MAX;
/// No step costs this much, so a cost below it can take one more step without overflowing.
const MOST: u32 = u32::MAX - (1 << 20);
const BUCKETS: usize = 1 << 13;
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Queued {
    cell: u32,
    cost: u32,
    next: u32,
}

/// The cheapest known cost of reaching each cell, and the cells that wait to be expanded.
///
/// Cells leave in the order of their buckets, and in no order within one. A cell whose cost falls is queued
/// again, so costs come out exact however wide the buckets are.
#[derive(Default)]
pub(super) struct Frontier {
    /// With a margin of one row and one cell at each end, so that every cell has eight neighbours to read.
    costs: Vec<u32>,
    width: usize,
    entries: Vec<Queued>,
    /// A ring of lists through `entries`.
    heads: Vec<u32>,
    /// What is left of the list that is being taken.
    taking: u32,
    bucket: u32,
    last_bucket: u32,
    shift: u32,
}

impl Frontier {
    /// One that no other search is using. They are kept, since a new one must first be filled for the whole map.
    pub fn lend<T>(work: impl FnOnce(&mut Frontier) -> T) -> T {
        static SPARE: Mutex<Vec<Frontier>> = Mutex::new(Vec::new());
        let spare = || SPARE.lock().unwrap_or_else(PoisonError::into_inner);
        let mut frontier = spare().pop().unwrap_or_default();
        let result = work(&mut frontier);
        spare().push(frontier);
        result
    }

    /// Forgets the last search. Buckets will be `2^shift` wide.
    pub fn restart(&mut self, steps: &Steps, shift: u32, source: usize, priority: u32) {
        let size = steps.cell_count() + 2 * (steps.width + 1);
        if self.costs.len() != size || self.entries.len() > size / 8 {
            self.costs.clear();
            self.costs.resize(size, UNREACHED);
        } else {
            for entry in &self.entries {
                self.costs[entry.cell as usize + self.width + 1] = UNREACHED;
            }
        }
        self.entries.clear();
        self.heads.clear();
        self.heads.resize(BUCKETS, END);
        (self.width, self.shift, self.taking) = (steps.width, shift, END);
        (self.bucket, self.last_bucket) = (priority >> shift, 0);
        self.push(source, 0, priority);
    }

    #[inline]
    pub fn cost(&self, cell: usize) -> u32 {
        self.costs[cell + self.width + 1]
    }

    pub fn costs(&self) -> &[u32] {
        &self.costs[self.width + 1..self.costs.len() - self.width - 1]
    }

    /// The next cell and its cost, unless all that remain have a priority above `limit`.
    #[inline(always)]
    pub fn pop(&mut self, limit: u32) -> Option<(usize, u32)> {
        loop {
            while self.taking == END {
                if self.bucket > self.last_bucket.min(limit >> self.shift) {
                    return None;
                }
                self.taking = std::mem::replace(&mut self.heads[self.bucket as usize % BUCKETS], END);
                self.bucket += u32::from(self.taking == END);
            }
            let Queued { cell, cost, next } = self.entries[self.taking as usize];
            self.taking = next;
            if cost == self.cost(cell as usize) && cost < MOST {
                return Some((cell as usize, cost));
            }
        }
    }

    /// Queues each neighbour that is cheaper by way of `cell`. `bound` is given the neighbour and the step.
    #[inline(always)]
    pub fn expand(
        &mut self,
        tables: &Costs,
        (cell, cost): (usize, u32),
        (legal, edges): (u8, [u32; 8]),
        bound: impl Fn(usize, usize) -> u32,
    ) {
        // All eight are compared without a branch, because no predictor could guess these.
        let row = |first: usize| <[u32; 3]>::try_from(&self.costs[first..first + 3]).expect("three cells");
        let known = steps::around(&row(cell), &row(cell + self.width), &row(cell + 2 * self.width));
        let offered = edges.map(|edge| cost + edge);
        let cheaper = (0..8).fold(0, |set, step| set | u8::from(offered[step] < known[step]) << step);
        for step in steps::each(cheaper & legal) {
            let neighbour = tables.steps.neighbour(cell, step);
            tables.expect(neighbour);
            self.push(neighbour, offered[step], offered[step].saturating_add(bound(neighbour, step)));
        }
    }

    #[inline(always)]
    pub fn push(&mut self, cell: usize, cost: u32, priority: u32) {
        let bucket = (priority >> self.shift).clamp(self.bucket, self.bucket + BUCKETS as u32 - 1);
        self.last_bucket = self.last_bucket.max(bucket);
        let next = std::mem::replace(&mut self.heads[bucket as usize % BUCKETS], self.entries.len() as u32);
        self.entries.push(Queued { cell: cell as u32, cost, next });
        self.costs[cell + self.width + 1] = cost;
    }
}
