//! Lower bounds from landmarks: no route between two cells costs less than the difference of their costs
//! from a third.
//!
//! Landmarks come in banks of eight, which one vector instruction compares. A bank costs as much as dozens of
//! searches, so it is built in the background, and only once searches have done about that much work
//! without it. No route depends on which banks exist.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::costs::Costs;
use super::prefetch::prefetch;
use super::queue::{Frontier, UNREACHED};

const LANES: usize = 8;
/// Each bank is started when searches have expanded this many times the map's cells.
const BUILD_AFTER: [usize; 2] = [10, 40];
/// A bank takes 16 bytes a cell, so larger maps make do with one.
const MOST_CELLS_FOR_ALL: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Landmarks {
    banks: [OnceLock<LandmarkTables>; BUILD_AFTER.len()],
    /// The banks hold costs shifted right by this many bits.
    shift: OnceLock<u32>,
    expanded: AtomicUsize,
}

/// Each cell's cost from each landmark, rounded down. 0 where it is cut off.
pub(super) type LandmarkTables = Vec<[i16; LANES]>;

impl Landmarks {
    pub fn ready(&self) -> impl Iterator<Item = &LandmarkTables> {
        self.banks.iter().filter_map(OnceLock::get)
    }

    pub fn bytes(&self) -> usize {
        self.ready().map(|bank| size_of_val(&bank[..])).sum()
    }

    /// Counts a search's work, and starts building the next bank once the searches' total justifies it.
    pub fn note_search(&self, costs: &Arc<Costs>, expanded: usize) {
        let before = self.expanded.fetch_add(expanded, Ordering::Relaxed);
        for (number, build_after) in BUILD_AFTER.into_iter().enumerate().take(banks_for(costs)) {
            if (before..before + expanded).contains(&(build_after * costs.steps.cell_count())) {
                let costs = costs.clone();
                // Where no thread can be had, searches go on without the bank.
                let _ = std::thread::Builder::new().spawn(move || costs.landmarks.build(&costs, number));
            }
        }
    }

    pub fn complete(&self, costs: &Costs) {
        std::thread::scope(|scope| {
            for number in (0..banks_for(costs)).filter(|number| self.banks[*number].get().is_none()) {
                scope.spawn(move || self.build(costs, number));
            }
        });
    }

    /// A function that gives a lower bound on the cost from any cell to `target`.
    pub fn towards<const N: usize>(
        &self,
        banks: [&LandmarkTables; N],
        target: usize,
        width: usize,
    ) -> impl Fn(usize) -> u32 {
        let (theirs, shift) = (banks.map(|bank| bank[target]), self.shift.get().copied().unwrap_or(0));
        #[inline(always)]
        move |cell| {
            // The rows on either side are wanted when this cell is expanded.
            for bank in banks {
                prefetch(bank, cell.wrapping_sub(width));
                prefetch(bank, cell + width);
            }
            let mut gaps = [1; LANES];
            for (ours, theirs) in banks.map(|bank| &bank[cell]).into_iter().zip(&theirs) {
                gaps = std::array::from_fn(|lane| gaps[lane].max((ours[lane] - theirs[lane]).abs()));
            }
            // Rounding may have widened the gap by one.
            ((gaps.into_iter().fold(1, i16::max) - 1) as u32) << shift
        }
    }

    fn build(&self, costs: &Costs, number: usize) {
        self.banks[number].get_or_init(|| self.survey(costs, number));
    }

    fn survey(&self, costs: &Costs, number: usize) -> LandmarkTables {
        let steps = &*costs.steps;
        let mut bank = vec![[0; LANES]; steps.cell_count()];
        let mut frontier = Frontier::default();
        for (lane, landmark) in sites(costs, number).into_iter().enumerate() {
            // In buckets narrower than any step, each cell is expanded once.
            frontier.restart(steps, costs.least[0].max(16).ilog2(), landmark, 0);
            let mut farthest = 0;
            while let Some((cell, cost)) = frontier.pop(UNREACHED) {
                farthest = farthest.max(cost);
                let edges = (steps.on_terrain(cell), costs.of_steps_from(cell));
                frontier.expand(costs, (cell, cost), edges, |_, _| 0);
            }
            // No two cells are more than twice as far apart as the farthest is from one landmark.
            let shift =
                self.shift.get_or_init(|| (farthest / (i16::MAX as u32 / 2) + 1).next_power_of_two().ilog2());
            for (lanes, cost) in bank.iter_mut().zip(frontier.costs()) {
                lanes[lane] =
                    if *cost == UNREACHED { 0 } else { (cost >> shift).min(i16::MAX as u32) as i16 };
            }
        }
        bank
    }
}

fn banks_for(costs: &Costs) -> usize {
    if costs.steps.cell_count() > MOST_CELLS_FOR_ALL { 1 } else { BUILD_AFTER.len() }
}

/// Cells of the largest region near points spread round the map's edge: the corners and the middles of the
/// sides for the first bank, and the points between those for the second.
fn sites(costs: &Costs, number: usize) -> Vec<usize> {
    const RIM: [(f32, f32); LANES] =
        [(0.0, 0.0), (0.5, 0.0), (1.0, 0.0), (1.0, 0.5), (1.0, 1.0), (0.5, 1.0), (0.0, 1.0), (0.0, 0.5)];
    let steps = &*costs.steps;
    let (width, height) = (steps.width, steps.cell_count() / steps.width);
    let along = number as f32 / BUILD_AFTER.len() as f32;
    let site = |lane: usize| {
        let (from, to) = (RIM[lane], RIM[(lane + 1) % LANES]);
        let x = ((from.0 + (to.0 - from.0) * along) * (width - 1) as f32) as usize;
        let y = ((from.1 + (to.1 - from.1) * along) * (height - 1) as f32) as usize;
        let nearest_in_run = |(first, last): (usize, usize)| (first - first % width + x).clamp(first, last);
        let gap = |cell: &usize| (cell % width).abs_diff(x).pow(2) + (cell / width).abs_diff(y).pow(2);
        costs.regions.mainland().map(nearest_in_run).min_by_key(gap)
    };
    (0..LANES).filter_map(site).collect()
}
