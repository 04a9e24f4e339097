//! The losses to expect in a second on each cell.

use std::sync::Arc;

use nav::{Danger, Mover, NavMap, Outlook, cores};
use terrain::{Cell, Depth, Map, Metres, Point, Viewshed};

use super::firepower::{BAND, BANDS, Firepower, LEVEL_OF_A_LOSS};
use super::masking::{self, Masking};
use super::{Threat, WHOLE_UNIT};
use crate::Setting;

/// What a cell counts for by how deep in a view it lies, in parts of the last. A cell just out of view counts a
/// little, since units do not keep to a line. One at the edge counts less than one within, since a thin strip is
/// crossed before anyone has laid on it.
const BY_DEPTH: [u32; Depth::COUNT] = [3, 12, 16];
/// A field's level for one loss a second.
const ONE_LOSS: f32 = LEVEL_OF_A_LOSS * WHOLE_UNIT as f32 * BY_DEPTH[Depth::COUNT - 1] as f32;
/// Fewer viewsheds than this are not worth a thread.
const VIEWS_A_THREAD: usize = 6;

/// The ground that a threat commands, before it has been worked out.
pub(super) struct FieldOfFire {
    pub outlook: Outlook,
    pub firepower: Arc<Firepower>,
}

/// One threat's part in a field.
#[derive(Clone)]
struct Layer {
    view: Arc<Viewshed>,
    firepower: Arc<Firepower>,
}

/// For one type of unit, on the move.
#[derive(Clone)]
pub struct DangerField {
    map: Arc<Map>,
    /// Whole numbers, so that taking a threat away leaves just what was there before it came.
    levels: Arc<Vec<u32>>,
    threats: Arc<[Threat]>,
    /// One for each threat.
    layers: Arc<[Layer]>,
}

impl Layer {
    /// Gives `visit` each cell in or beside the view from `at`, with its index and its level for a weight of 1.
    #[inline]
    fn each_cell(&self, map: &Map, at: Cell, mut visit: impl FnMut(Cell, usize, u32)) {
        let (terrains, levels) = (map.terrains(), &self.firepower.levels);
        self.view.each_near(|cell, depth| {
            let (east, south) = (i32::from(cell.x) - i32::from(at.x), i32::from(cell.y) - i32::from(at.y));
            let band = (((east * east + south * south) as f32).sqrt() * (1.0 / BAND)) as i32 as usize;
            let index = map.index(cell);
            visit(
                cell,
                index,
                u32::from(levels[terrains[index] as usize][band.min(BANDS - 1)]) * BY_DEPTH[depth as usize],
            );
        });
    }

    /// A `weight` that has wrapped round takes away.
    fn add(&self, map: &Map, at: Cell, weight: u32, sums: &mut [u32]) {
        if weight != 0 {
            self.each_cell(map, at, |_, index, level| {
                sums[index] = sums[index].wrapping_add(level.wrapping_mul(weight))
            });
        }
    }
}

impl DangerField {
    pub(super) fn empty(map: &Arc<Map>) -> DangerField {
        let levels = Arc::new(vec![0; map.cell_count()]);
        DangerField { map: map.clone(), levels, threats: Arc::default(), layers: Arc::default() }
    }

    pub(super) fn is_of(&self, threats: &Arc<[Threat]>) -> bool {
        self.threats == *threats
    }

    /// Makes it the field of these threats, touching only the ground of those that have come, gone or changed.
    pub(super) fn mend(
        &mut self,
        setting: &Setting,
        threats: &Arc<[Threat]>,
        field_of: impl Fn(&Threat) -> FieldOfFire + Sync,
    ) {
        let place = |threat: &Threat| (threat.at, threat.moving, threat.identity);
        let known = |threat: &Threat| self.threats.binary_search_by_key(&place(threat), place).ok();
        let new: Vec<&Threat> = threats.iter().filter(|threat| known(threat).is_none()).collect();
        let mut drawn = cores::map(&new, VIEWS_A_THREAD, |threat| {
            let FieldOfFire { outlook, firepower } = field_of(threat);
            Layer { view: setting.nav_grid().viewshed(outlook), firepower }
        })
        .into_iter();
        let layer =
            |threat: &Threat| known(threat).map(|old| self.layers[old].clone()).or_else(|| drawn.next());
        let layers: Arc<[Layer]> = threats.iter().filter_map(layer).collect();

        let gone = self
            .threats
            .iter()
            .zip(self.layers.iter())
            .map(|(it, layer)| (it, layer, u32::from(it.weight).wrapping_neg()));
        let come = threats.iter().zip(layers.iter()).map(|(it, layer)| (it, layer, u32::from(it.weight)));
        let mut changes: Vec<(&Threat, &Layer, u32)> = gone.chain(come).collect();
        changes.sort_by_key(|(threat, ..)| place(threat));
        let sums = Arc::make_mut(&mut self.levels);
        for alike in changes.chunk_by(|a, b| place(a.0) == place(b.0)) {
            let weight = alike.iter().fold(0u32, |sum, (.., weight)| sum.wrapping_add(*weight));
            alike[0].1.add(&self.map, alike[0].0.at, weight, sums);
        }
        (self.threats, self.layers) = (threats.clone(), layers);
    }

    /// With each masking counted for the cells that are within its `reach` of `from`.
    pub(super) fn masked(
        &self,
        setting: &Setting,
        maskings: &[Masking],
        from: Cell,
        reach: impl Fn(&Masking) -> Metres,
    ) -> DangerField {
        let mut field = self.clone();
        let lasting: Vec<(&Masking, Metres)> = maskings
            .iter()
            .map(|masking| (masking, reach(masking)))
            .filter(|(_, reach)| reach.0 > 0.0)
            .collect();
        for (threat, layer) in self.threats.iter().zip(self.layers.iter()) {
            let firer = threat.at.centre();
            let matters = |(masking, reach): &&(&Masking, Metres)| {
                let widened = Masking {
                    radius: Metres(masking.radius.0 + if masking.is_smoke { reach.0 } else { 0.0 }),
                    ..**masking
                };
                threat.at.distance(from).0 <= layer.firepower.reach.0 + reach.0
                    && firer.distance(masking.at).0 <= layer.firepower.reach.0 + masking.radius.0
                    && widened.hinders(firer, from.centre())
            };
            let near: Vec<&(&Masking, Metres)> = lasting.iter().filter(matters).collect();
            if near.is_empty() {
                continue;
            }
            let (sums, farthest) =
                (Arc::make_mut(&mut field.levels), near.iter().map(|it| it.1.0).fold(0.0, f32::max));
            layer.each_cell(&self.map, threat.at, |cell, index, level| {
                let distance = cell.distance(from);
                if distance.0 <= farthest {
                    let in_time =
                        near.iter().filter(|(_, reach)| distance <= *reach).map(|(masking, _)| *masking);
                    let left = masking::share_left(setting, in_time, firer, cell.centre());
                    let saved = (level as f32 * (1.0 - left)) as u32;
                    sums[index] = sums[index].wrapping_sub(saved.wrapping_mul(threat.weight.into()));
                }
            });
        }
        field
    }

    /// For searches in which the loss of a unit is worth a detour of so many seconds.
    pub fn priced(&self, unit_worth: f32) -> Danger {
        Danger { levels: self.levels.clone(), price: unit_worth / ONE_LOSS, is_near: true }
    }

    /// The units that are lost in a second there, on average. It is 0 off the map.
    #[inline]
    pub fn at(&self, point: Point) -> f32 {
        self.map
            .cell_at(point)
            .map_or(0.0, |cell| self.levels[self.map.index(cell)] as f32 * (1.0 / ONE_LOSS))
    }

    /// The sum over the time that these movers take along a line. It makes no allowance for their being few, so it
    /// serves to compare ways.
    pub fn along(&self, nav: &NavMap, points: &[Point], movers: &[Mover]) -> f32 {
        let mut losses = 0.0;
        nav.travel(points, movers, |step| losses += self.at(step.cell.centre()) * step.seconds);
        losses
    }

    /// Each threat that has the cell in view, with the units that it kills there in a second.
    pub fn overlooking(&self, cell: Cell) -> impl Iterator<Item = (&Threat, f32)> {
        let seeing =
            self.threats.iter().zip(self.layers.iter()).filter(move |(_, layer)| layer.view.sees(cell));
        seeing.filter_map(move |(threat, layer)| {
            let level = layer.firepower.levels[self.map.terrain(cell) as usize]
                [super::firepower::band(threat.at.distance(cell))];
            (level > 0).then(|| (threat, threat.units() * f32::from(level) / LEVEL_OF_A_LOSS))
        })
    }
}
