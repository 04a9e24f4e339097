//! Which cells can be reached from which, so that a hopeless query needs no search.

use super::steps::{NORTH, NORTH_EAST, NORTH_WEST, WEST};

/// The map as runs of cells joined from west to east, each with the number of its region.
pub(super) struct Regions {
    /// Each run's first cell, in order. A cell with no step at all belongs to no run.
    starts: Vec<u32>,
    lengths: Vec<u32>,
    region: Vec<u32>,
    largest: u32,
}

impl Regions {
    pub fn new(width: usize, cell_count: usize, steps_from: impl Fn(usize) -> u8) -> Regions {
        let (mut starts, mut region, mut lengths) = (Vec::new(), Vec::new(), Vec::<u32>::new());
        let (mut above, mut row) = (vec![0u32; width], vec![0u32; width]);
        for first in (0..cell_count).step_by(width) {
            let mut joined = u32::MAX;
            for (x, run_here) in row.iter_mut().enumerate() {
                let steps = steps_from(first + x);
                if steps == 0 {
                    continue;
                }
                if steps & 1 << WEST == 0 {
                    region.push(starts.len() as u32);
                    starts.push((first + x) as u32);
                    lengths.push(0);
                    joined = u32::MAX;
                }
                let run = starts.len() - 1;
                *run_here = run as u32;
                lengths[run] += 1;
                for (step, x) in [(NORTH_WEST, x.wrapping_sub(1)), (NORTH, x), (NORTH_EAST, x + 1)] {
                    if steps & 1 << step != 0 && above[x] != joined {
                        joined = above[x];
                        let (a, b) = (root(&mut region, joined), root(&mut region, run as u32));
                        region[a.max(b) as usize] = a.min(b);
                    }
                }
            }
            std::mem::swap(&mut above, &mut row);
        }
        let mut sizes = vec![0; region.len()];
        for run in 0..region.len() {
            region[run] = root(&mut region, run as u32);
            sizes[region[run] as usize] += lengths[run];
        }
        let largest = (0..sizes.len()).max_by_key(|region| sizes[*region]).unwrap_or(0) as u32;
        Regions { starts, lengths, region, largest }
    }

    /// For two cells that each have a step.
    pub fn join(&self, a: usize, b: usize) -> bool {
        self.of(a) == self.of(b)
    }

    /// The first and last cell of every run in the largest region.
    pub fn mainland(&self) -> impl Iterator<Item = (usize, usize)> {
        let ends =
            |run: usize| (self.starts[run] as usize, (self.starts[run] + self.lengths[run] - 1) as usize);
        (0..self.starts.len()).filter(|run| self.region[*run] == self.largest).map(ends)
    }

    fn of(&self, index: usize) -> u32 {
        self.region[self.starts.partition_point(|start| *start as usize <= index) - 1]
    }
}

fn root(parents: &mut [u32], mut run: u32) -> u32 {
    while parents[run as usize] != run {
        parents[run as usize] = parents[parents[run as usize] as usize];
        run = parents[run as usize];
    }
    run
}
