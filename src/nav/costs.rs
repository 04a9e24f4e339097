//! The cost of every step on the bare terrain, for one mode and one kind of unit.

use std::sync::Arc;

use super::landmarks::Landmarks;
use super::regions::Regions;
use super::steps::Steps;
use super::{Mobility, NavGrid, PathMode};
use crate::terrain::CELL_METRES;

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
    pub threat: f32,
}

impl Concerns {
    pub fn of(mode: PathMode) -> Concerns {
        match mode {
            PathMode::Shortest => Concerns { distance: 1.0, time: 0.0, exposure: 0.0, threat: 0.0 },
            PathMode::Quickest => Concerns { distance: 0.0, time: 1.0, exposure: 0.0, threat: 0.0 },
            // Time counts just enough that a vehicle skirts a wood, and does not crawl through it.
            PathMode::Covered => Concerns { distance: 0.0, time: 0.15, exposure: 2.0, threat: 16.0 },
        }
    }
}

pub(super) struct Costs {
    pub steps: Arc<Steps>,
    pub regions: Arc<Regions>,
    /// For each cell and step. It means nothing where the step is not legal.
    pub edges: Vec<[u16; 8]>,
    /// No straight step, and no diagonal one, costs less.
    pub least: [u32; 2],
    pub landmarks: Landmarks,
}

impl Costs {
    pub fn new(grid: &NavGrid, mode: PathMode, mobility: Mobility) -> Costs {
        let (map, going, concerns) = (grid.map(), grid.going(mobility), Concerns::of(mode));
        let steps = grid.steps(mobility).clone();
        let weights: Vec<f32> =
            (0..map.cell_count()).map(|index| weight(grid, concerns, mobility, index)).collect();
        let open = weights.iter().zip(map.terrains()).filter(|(_, terrain)| going.is_open(**terrain));
        let lightest = open.fold(f32::from(u8::MAX), |lightest, (weight, _)| lightest.min(*weight));

        let heights = map.decimetres();
        let mut edges = vec![[0u16; 8]; map.cell_count()];
        // East, south, south-east and south-west; each also fills in the step back.
        for (step, length) in [(0, STRAIGHT), (1, STRAIGHT), (4, DIAGONAL), (5, DIAGONAL)] {
            let grade_per_decimetre = 0.1 / CELL_METRES * STRAIGHT as f32 / length as f32;
            let offset = steps.neighbour(0, step);
            for near in 0..edges.len().saturating_sub(offset) {
                let far = near + offset;
                let grade = f32::from(heights[near].abs_diff(heights[far])) * grade_per_decimetre;
                let weight =
                    (weights[near] + weights[far]) * 0.5 + concerns.time * going.on_slope_either_way(grade);
                let cost = (weight * length as f32 + 0.5) as u16;
                edges[near][step] = cost;
                edges[far][step ^ 2] = cost;
            }
        }
        Costs {
            steps,
            regions: grid.regions(mobility).clone(),
            edges,
            least: [STRAIGHT, DIAGONAL].map(|length| (lightest * length as f32) as u32),
            landmarks: Landmarks::default(),
        }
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
