//! How deadly each cell is to drive through, given where the enemy is known or expected to be.
//!
//! Danger is measured as *hazard*: the platoons that would be lost, on average. The figures here are
//! fitted to the losses of vehicles on the march in generated battles.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::ground::{TURRET, best_cell};
use super::survey::Place;
use super::turn::{Turn, step};
use crate::cores;
use crate::nav::Footprint;
use crate::scenario::Setting;
use crate::sim::Silhouette;
use crate::terrain::{Cell, Map, Metres, Point, Terrain};

/// The fighting points of a typical platoon.
pub const PLATOON: f32 = 350.0;
/// The hazard of a cell at the highest level, which is that of open ground at one platoon's muzzles.
pub const MOST_HAZARD: f32 = 0.25;
/// The range over which a gun's danger halves, and beyond which it hardly counts.
const HALVING: Metres = Metres(620.0);
const LONGEST_REACH: Metres = Metres(3300.0);
/// What infantry is worth against vehicles, point for point.
const INFANTRY: f32 = 0.35;
/// Enemies in a square of this many cells count as one nest.
const SQUARE: u16 = 8;
/// A moving enemy is put in the middle of a square of this many.
const ROAMING: u16 = 12;
/// A nest's weight is counted in these parts of a platoon.
const PARTS: u16 = 16;
const MOST_KEPT_SWEEPS: usize = 400;

/// Where some of the enemy stand, and how many cells they reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Nest {
    at: Cell,
    reach: u16,
}

/// Keeps the dear parts of the work from turn to turn. Nothing in it changes an answer.
#[derive(Clone, Debug, Default)]
pub struct Plotter {
    sweeps: BTreeMap<Nest, Arc<Footprint>>,
    nests: Vec<(Nest, u16)>,
    levels: Arc<Vec<u8>>,
}

impl Plotter {
    /// A level for each cell of the map.
    pub fn plot(&mut self, turn: &Turn) -> Arc<Vec<u8>> {
        let nests = nests(turn);
        if nests != self.nests || self.levels.is_empty() {
            if self.sweeps.len() > MOST_KEPT_SWEEPS + nests.len() {
                self.sweeps.retain(|kept, _| nests.iter().any(|(nest, _)| nest == kept));
            }
            self.sweep_the_new(&turn.view.setting, &nests);
            let mut levels = vec![0; turn.view.setting.map.cell_count()];
            for (nest, weight) in &nests {
                self.sweeps[nest].add_to(&mut levels, |sum, level| {
                    sum.saturating_add((u16::from(level) * weight).div_ceil(PARTS).min(255) as u8)
                });
            }
            (self.nests, self.levels) = (nests, Arc::new(levels));
        }
        self.levels.clone()
    }

    /// The battle is waiting for these, so a second thread takes half if there are enough.
    fn sweep_the_new(&mut self, setting: &Setting, nests: &[(Nest, u16)]) {
        let new: Vec<Nest> =
            nests.iter().map(|(nest, _)| *nest).filter(|nest| !self.sweeps.contains_key(nest)).collect();
        let work = |nests: &[Nest]| {
            nests.iter().map(|nest| (*nest, Arc::new(sweep(setting, *nest)))).collect::<Vec<_>>()
        };
        let (theirs, ours) = new.split_at(new.len() / 2);
        let swept = cores::both(theirs.len() > 1, || work(ours), || work(theirs));
        self.sweeps.extend(swept.into_iter().flatten());
    }
}

/// The danger from one platoon in a nest.
fn sweep(setting: &Setting, nest: Nest) -> Footprint {
    let map = &*setting.map;
    let by_range: Vec<f32> =
        (0..=nest.reach).map(|cells| 255.0 * libm::exp2f(-f32::from(cells) / HALVING.cells())).collect();
    let by_terrain = Terrain::ALL.map(|terrain| exposure(map, terrain));
    let seen = setting.sight().viewshed(nest.at, TURRET, TURRET, Metres::from_cells(nest.reach.into()));
    Footprint::new(map, &seen, |cell| {
        let range = ((cell.centre() - nest.at.centre()).length() as u16).min(nest.reach);
        (by_range[usize::from(range)] * by_terrain[map.terrain(cell) as usize]) as u8
    })
}

/// Against open ground: concealment helps, but slow going keeps a vehicle under fire for longer.
fn exposure(map: &Map, terrain: Terrain) -> f32 {
    let (ground, open) = (&map.table[terrain], &map.table[Terrain::Open]);
    (1.0 - ground.concealment) * open.tracked / ground.tracked.max(0.15)
}

struct Gun {
    at: Cell,
    reach: Metres,
    strength: f32,
}

/// Each with its weight.
fn nests(turn: &Turn) -> Vec<(Nest, u16)> {
    let map = &turn.view.setting.map;
    let sighted = turn.intel.enemies().map(|enemy| {
        // One that is moving will not stay in its cell, and a square's view need be worked out only once.
        let (cell, middle) = (enemy.at.cell(), |along: u16| along / ROAMING * ROAMING + ROAMING / 2);
        let square = map.clamp(Cell::new(middle(cell.x), middle(cell.y)).centre()).cell();
        let worth = if enemy.silhouette == Some(Silhouette::Infantry) { INFANTRY } else { 1.0 };
        Gun {
            at: if enemy.moving { square } else { cell },
            reach: enemy.reach,
            strength: worth * enemy.strength,
        }
    });
    let mut squares: BTreeMap<(u16, u16), Vec<Gun>> = BTreeMap::new();
    for gun in sighted.chain(suspected(turn)).filter(|gun| gun.reach.0 > 0.0) {
        squares.entry((gun.at.x / SQUARE, gun.at.y / SQUARE)).or_default().push(gun);
    }
    let nest = |guns: Vec<Gun>| {
        let main = guns.iter().max_by_key(|gun| (gun.strength * gun.reach.0) as u32)?;
        let strength: f32 = guns.iter().map(|gun| gun.strength * (gun.reach.0 / main.reach.0).min(1.0)).sum();
        let nest = Nest { at: main.at, reach: main.reach.cells().min(LONGEST_REACH.cells()) as u16 };
        Some((nest, (f32::from(PARTS) * strength / PLATOON).ceil().min(255.0) as u16))
    };
    squares.into_values().filter_map(nest).collect()
}

/// Those not sighted, shared among the places that are not the side's own: in them, or on the way in.
fn suspected(turn: &Turn) -> Vec<Gun> {
    let map = &*turn.view.setting.map;
    let mut places: Vec<&Place> = turn.places.iter().collect();
    places.retain(|place| turn.holder(place) != Some(turn.side));
    let each = turn.weights().suspicion * turn.intel.unsighted() / places.len().max(1) as f32;
    let guns = |place: &&Place| {
        let (centre, front) = (place.centre(), place.front());
        let arrived = turn.view.tick.0 as f32 >= place.enemy_seconds || turn.holder(place).is_some();
        let points: Vec<Point> = if arrived {
            let ways = [Point::ZERO, front, -front, front.right(), -front.right()];
            ways.map(|way| step(centre, way, 0.8 * place.radius.0)).into()
        } else {
            let way_in = place.approach.iter().skip(2).step_by(2).take(2).map(|cell| cell.centre());
            way_in.chain([centre]).collect()
        };
        let (towards_us, strength) = (step(centre, -front, 2000.0), each / points.len() as f32);
        let cells =
            points.into_iter().filter_map(move |at| best_cell(map, map.clamp(at).cell(), 2, towards_us));
        cells.map(move |at| Gun { at, reach: LONGEST_REACH, strength })
    };
    places.iter().flat_map(guns).filter(|gun| gun.strength > 1.0).collect()
}
