//! Where each unit belongs in a formation.

use serde::{Deserialize, Serialize};

use crate::scenario::Shape;
use crate::terrain::{Bearing, Metres, Point};

/// Cells from the formation's point.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Slot {
    pub behind: f32,
    pub right: f32,
}

impl Slot {
    pub fn turned_to(self, facing: Bearing) -> Point {
        let ahead = facing.direction();
        ahead.right() * self.right - ahead * self.behind
    }
}

pub fn slot(shape: Shape, rank: usize, spacing: Metres) -> Slot {
    let (file, wing) = (rank as f32, rank.div_ceil(2) as f32);
    let wing_side = if rank % 2 == 1 { wing } else { -wing };
    let (behind, right) = match shape {
        Shape::Column => (file, 0.0),
        Shape::Line => (0.0, wing_side),
        Shape::Wedge => (wing * 0.7, wing_side * 0.8),
        Shape::EchelonLeft => (file * 0.7, -file * 0.7),
        Shape::EchelonRight => (file * 0.7, file * 0.7),
    };
    Slot { behind: behind * spacing.cells(), right: right * spacing.cells() }
}

/// The slots of platoons of these sizes, in order: the platoons take the shape, and so does each one.
pub fn slots(shape: Shape, platoons: &[usize], spacing: Metres) -> Vec<Slot> {
    if shape == Shape::Column {
        return (0..platoons.iter().sum()).map(|rank| slot(shape, rank, spacing)).collect();
    }
    let widest = platoons.iter().copied().max().unwrap_or(0) as f32;
    let between = Metres(spacing.0 * (widest + 0.5));
    let placed = platoons.iter().enumerate().flat_map(|(place, size)| {
        let base = slot(shape, place, between);
        (0..*size)
            .map(move |rank| slot(shape, rank, spacing))
            .map(move |own| Slot { behind: base.behind + own.behind, right: base.right + own.right })
    });
    placed.collect()
}
