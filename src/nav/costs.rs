//! The cost of every step on the bare terrain, for one mode and one kind of unit.

use std::sync::Arc;

use terrain::CELL_METRES;

use super::hierarchy::Clusters;
use super::landmarks::Landmarks;
use super::prefetch::prefetch;
use super::regions::Regions;
use super::steps::Steps;
use super::{Mobility, NavGrid, PathMode};

/// What a step costs where the ground weighs 1. The ratio is within 0.000 013 of the root of two, so the
/// cheapest route in integers is the shortest in fact.
pub(super) const STRAIGHT: u32 = 169;
pub(super) const DIAGONAL: u32 = 239;

/// What a mode cares about. A cell's weight is the sum of each of these times that cell's figure.
#[derive(Clone, Copy)]
pub(super) struct Concerns {
    pub distance: f32,
    pub time: f32,
    pub exposure: f32,
}

impl Concerns {
    pub fn of(mode: PathMode) -> Concerns {
        match mode {
            PathMode::Shortest => Concerns { distance: 1.0, time: 0.0, exposure: 0.0 },
            PathMode::Quickest => Concerns { distance: 0.0, time: 1.0, exposure: 0.0 },
            // Time counts just enough that a vehicle skirts a wood, and does not crawl through it.
            PathMode::Covered => Concerns { distance: 0.0, time: 0.15, exposure: 2.0 },
        }
    }
}

pub(super) struct Costs {
    pub steps: Arc<Steps>,
    pub regions: Arc<Regions>,
    /// For each cell and step. It means nothing where the step is not legal.
    edges: Vec<[u16; 8]>,
    /// It takes a cell's index to its place in `edges`. Where all ground weighs the same, one entry serves.
    mask: usize,
    /// No straight step, and no diagonal one, costs less.
    pub least: [u32; 2],
    pub landmarks: Landmarks,
    pub clusters: Clusters,
}

impl Costs {
    pub fn new(grid: &NavGrid, mode: PathMode, mobility: Mobility) -> Costs {
        let (edges, lightest, mask) = match mode {
            PathMode::Shortest => {
                (vec![std::array::from_fn(|step| [STRAIGHT, DIAGONAL][step / 4] as u16)], 1.0, 0)
            }
            _ => {
                let (edges, lightest) = Costs::tabulate(grid, mode, mobility);
                (edges, lightest, usize::MAX)
            }
        };
        Costs {
            steps: grid.steps(mobility).clone(),
            regions: grid.regions(mobility).clone(),
            edges,
            mask,
            least: [STRAIGHT, DIAGONAL].map(|length| (lightest * length as f32) as u32),
            landmarks: Landmarks::default(),
            clusters: Clusters::new(grid.map()),
        }
    }

    /// Each cell's steps, and the weight of the lightest open cell.
    fn tabulate(grid: &NavGrid, mode: PathMode, mobility: Mobility) -> (Vec<[u16; 8]>, f32) {
        let (map, going, concerns) = (grid.map(), grid.going(mobility), Concerns::of(mode));
        let steps = grid.steps(mobility);
        let weights: Vec<f32> =
            (0..map.cell_count()).map(|index| weight(grid, concerns, mobility, index)).collect();
        let open = weights.iter().zip(map.terrains()).filter(|(_, terrain)| going.is_open(**terrain));
        let lightest = open.fold(f32::from(u8::MAX), |lightest, (weight, _)| lightest.min(*weight));

        // A step costs the same as the step back, so four directions serve for all eight.
        let margin = steps.width + 1;
        let [east, south, south_east, south_west] =
            [(0, STRAIGHT), (1, STRAIGHT), (4, DIAGONAL), (5, DIAGONAL)].map(|(step, length)| {
                let (offset, heights) = (steps.neighbour(0, step).min(weights.len()), map.decimetres());
                let grade_per_decimetre = 0.1 / CELL_METRES * STRAIGHT as f32 / length as f32;
                let cost = |((near, far), (low, high)): ((&f32, &f32), (&u16, &u16))| {
                    let grade = f32::from(low.abs_diff(*high)) * grade_per_decimetre;
                    let weight = (near + far) * 0.5 + concerns.time * going.on_slope_either_way(grade);
                    (weight * length as f32 + 0.5) as u16
                };
                let ends = weights.iter().zip(&weights[offset..]).zip(heights.iter().zip(&heights[offset..]));
                let mut costs = Vec::with_capacity(margin + weights.len());
                costs.resize(margin, 0);
                costs.extend(ends.map(cost));
                costs.resize(margin + weights.len(), 0);
                costs
            });
        let from = |at: usize| {
            let above = at - steps.width;
            let (north_west, north_east) = (south_east[above - 1], south_west[above + 1]);
            [
                east[at],
                south[at],
                east[at - 1],
                south[above],
                south_east[at],
                south_west[at],
                north_west,
                north_east,
            ]
        };
        ((margin..margin + weights.len()).map(from).collect(), lightest)
    }

    #[inline(always)]
    pub fn of_steps_from(&self, index: usize) -> [u32; 8] {
        self.edges[index & self.mask].map(u32::from)
    }

    /// Fetches ahead what it takes to expand a cell.
    #[inline(always)]
    pub fn expect(&self, index: usize) {
        prefetch(&self.edges, index & self.mask);
        self.steps.expect(index);
    }

    pub fn bytes(&self) -> usize {
        self.steps.cell_count() + size_of_val(&self.edges[..]) + self.landmarks.bytes()
    }
}

/// The weight of a cell, before slope and knowledge.
#[inline]
pub(super) fn weight(grid: &NavGrid, concerns: Concerns, mobility: Mobility, index: usize) -> f32 {
    let going = grid.going(mobility);
    let exposure = if concerns.exposure > 0.0 { grid.exposure(index, going) } else { 0.0 };
    concerns.distance
        + concerns.time * going.on_terrain(grid.map().terrains()[index])
        + concerns.exposure * exposure
}
