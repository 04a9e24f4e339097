//! Where each unit belongs in a formation.

use serde::{Deserialize, Serialize};
use terrain::{Bearing, Metres, Point};

use crate::{FormationId, Shape};

/// Cells from the formation's point.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Slot {
    pub behind: f32,
    pub right: f32,
}

impl Slot {
    pub fn turned_to(self, facing: Bearing) -> Point {
        self.offset(facing.direction())
    }

    /// From the point of a formation that faces `ahead`.
    pub fn offset(self, ahead: Point) -> Point {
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

/// The slots of the leaders of platoons of these sizes, in order.
fn platoon_slots(shape: Shape, sizes: &[usize], spacing: Metres) -> Vec<Slot> {
    let widest = sizes.iter().copied().max().unwrap_or(0) as f32;
    let leader = |place: usize| match shape {
        // A wider gap marks where each platoon begins.
        Shape::Column => {
            let ahead = sizes[..place].iter().sum::<usize>() as f32 + place as f32 * 0.5;
            Slot { behind: ahead * spacing.cells(), right: 0.0 }
        }
        _ => slot(shape, place, Metres(spacing.0 * (widest + 0.5))),
    };
    (0..sizes.len()).map(leader).collect()
}

/// A slot for each of some units, which are in order of march, each with its platoon and where it is. The platoons
/// take the shape, and so do the units of each.
pub fn arrange(units: &[(FormationId, Point)], shape: Shape, spacing: Metres, ahead: Point) -> Vec<Slot> {
    let platoons = units.chunk_by(|a, b| a.0 == b.0);
    let platoons = Vec::from_iter(platoons.map(|units| Vec::from_iter(units.iter().map(|(_, at)| *at))));
    let mut bases = platoon_slots(shape, &Vec::from_iter(platoons.iter().map(Vec::len)), spacing);
    if shape != Shape::Column {
        let middles = platoons.iter().filter_map(|places| Point::mean(places.iter().copied()));
        untangle(&mut bases, &Vec::from_iter(middles), ahead);
    }
    let slots_of = |(places, base): (&Vec<Point>, Slot)| {
        let mut slots = Vec::from_iter((0..places.len()).map(|rank| slot(shape, rank, spacing)));
        if shape != Shape::Column {
            untangle(&mut slots, places, ahead);
        }
        slots
            .into_iter()
            .map(move |own| Slot { behind: base.behind + own.behind, right: base.right + own.right })
    };
    platoons.iter().zip(bases).flat_map(slots_of).collect()
}

/// Swaps slots wherever that shortens the ways to them, so that those ways do not cross.
fn untangle(slots: &mut [Slot], places: &[Point], ahead: Point) {
    for _ in 0..3 {
        for a in 0..slots.len() {
            for b in 0..a {
                if (places[a] - places[b]).dot(slots[a].offset(ahead) - slots[b].offset(ahead)) < -0.01 {
                    slots.swap(a, b);
                }
            }
        }
    }
}
