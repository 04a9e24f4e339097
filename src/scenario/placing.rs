//! Finds ground for formations to stand on.

use std::collections::{BTreeSet, VecDeque};

use model::{Rules, Shape, TypeId};
use nav::Mobility;
use terrain::{Bearing, Cell, Class, Map, Metres, Point, Terrain};

/// Between the platoons of a company.
const PLATOON_INTERVAL: Metres = Metres(240.0);

/// A battalion's companies stand this many times as far apart.
const COMPANY_INTERVALS: f32 = 3.0;

/// A part's place in a ready-made company or battalion.
#[derive(Clone, Copy)]
pub enum Station {
    Platoon(usize),
    Company(usize),
    /// One of a battalion's own platoons, which stand abreast behind its companies.
    Rear {
        rank: usize,
        companies: usize,
    },
}

impl Station {
    /// Where it would stand on an empty plain, when the first part stands `at`.
    pub fn place(self, at: Cell, facing: Bearing, shape: Option<Shape>) -> Point {
        let offset = |shape, rank| company_slot(at, facing, shape, rank) - at.centre();
        at.centre()
            + match self {
                Station::Platoon(rank) => offset(shape, rank),
                Station::Company(rank) => offset(shape, rank) * COMPANY_INTERVALS,
                Station::Rear { rank, companies } => {
                    let ahead = facing.direction();
                    let depth =
                        (0..companies).map(|rank| -offset(shape, rank).dot(ahead)).fold(0.0, f32::max);
                    offset(Some(Shape::Line), rank)
                        - ahead * (depth + PLATOON_INTERVAL.cells()) * COMPANY_INTERVALS
                }
            }
    }
}

/// Where a company's platoon would stand on an empty plain, when its first stands `at`.
pub fn company_slot(at: Cell, facing: Bearing, shape: Option<Shape>, slot: usize) -> Point {
    let (rank, flank) = (slot.div_ceil(2) as f32, if slot % 2 == 1 { -1.0 } else { 1.0 });
    let (right, back) = match shape.unwrap_or_default() {
        Shape::Column => (0.0, slot as f32),
        Shape::Line => (flank * rank, 0.0),
        Shape::Wedge if slot == 3 => (0.0, 1.0),
        Shape::Wedge => (flank * rank, rank * 0.5),
        Shape::EchelonLeft => (-(slot as f32), slot as f32 * 0.7),
        Shape::EchelonRight => (slot as f32, slot as f32 * 0.7),
    };
    let ahead = facing.direction();
    at.centre() + (ahead.right() * right - ahead * back) * PLATOON_INTERVAL.cells()
}

/// The ground that all of a platoon can start on. Nobody starts afloat or on a bridge.
#[derive(Clone, Copy)]
pub struct Footing(Mobility);

impl Footing {
    pub const VEHICLES: Footing = Footing(Mobility { class: Class::Wheeled, swims: false });

    pub fn of(rules: &Rules, units: &[TypeId]) -> Footing {
        Footing(rules.mobility_of(units))
    }

    pub fn bears(self, map: &Map, cell: Cell) -> bool {
        map.terrain(cell) != Terrain::Bridge && map.figures(cell).trafficability(self.0.class, false) > 0.0
    }

    /// The cell nearest to `wanted` that a short walk from `from` reaches, so never one across a river.
    pub fn towards(self, map: &Map, from: Cell, wanted: Cell) -> Cell {
        let gap = |cell: Cell| cell.distance(wanted).cells();
        let (mut best, leash) = (from, gap(from) + 6.0);
        let (mut seen, mut open) = (BTreeSet::from([from]), VecDeque::from([from]));
        while let Some(cell) = open.pop_front().filter(|_| best != wanted && seen.len() < 4000) {
            for next in map.beside(cell) {
                if self.bears(map, next) && gap(next) <= leash && seen.insert(next) {
                    // Steps that close in are tried first, which is all it takes in the open.
                    if gap(next) < gap(cell) {
                        open.push_front(next)
                    } else {
                        open.push_back(next)
                    }
                    best = if gap(next) < gap(best) { next } else { best };
                }
            }
        }
        best
    }
}
