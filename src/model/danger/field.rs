//! The losses to expect in a second on each cell.

use std::sync::{Arc, LazyLock};

use nav::{Danger, Detour, Mover, NavMap, Outlook, cores};
use terrain::{Cell, Depth, Map, Metres, Point, Terrain, Viewshed};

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

/// Smoke is counted no further than this from the start of a leg.
const FARTHEST_MASKED: Metres = Metres(1200.0);
const WHOLE_MAP: [Cell; 2] = [Cell::new(0, 0), Cell::new(u16::MAX, u16::MAX)];
/// Smoke is taken to hide a square of this many cells alike.
const MASKED_ALIKE: u16 = 2;
/// No view has a cell further from its eye than this, along a row or a column.
const FARTHEST: usize = BANDS * BAND as usize + 4;
/// The band of each cell about an eye: by how far north or south it is, and then from west to east.
static BANDS_ABOUT: LazyLock<Vec<[u8; 2 * FARTHEST + 1]>> = LazyLock::new(|| {
    let band = |across: usize, down: usize| {
        ((across * across + down * down).isqrt() / BAND as usize).min(BANDS - 1) as u8
    };
    (0..=FARTHEST).map(|down| std::array::from_fn(|column| band(column.abs_diff(FARTHEST), down))).collect()
});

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

/// By terrain and band.
type Levels<T> = [[T; BANDS]; Terrain::ALL.len()];

/// Gives `visit` each cell of a `window` that is in or beside the view from `at`, with its level and its sum.
#[inline]
fn each_cell<T: Copy + Into<u32>>(
    map: &Map,
    (at, view): (Cell, &Viewshed),
    window: [Cell; 2],
    (levels, sums): (&Levels<T>, &mut [u32]),
    mut visit: impl FnMut(Cell, u32, &mut u32),
) {
    let (terrains, bands) = (map.terrains(), &BANDS_ABOUT[..]);
    view.each_near(window, |strip| {
        let (Cell { x, y }, start, length) = (strip.first, map.index(strip.first), strip.length());
        let bands = &bands[usize::from(y.abs_diff(at.y))][FARTHEST + usize::from(x) - usize::from(at.x)..];
        let (bands, terrains, sums) =
            (&bands[..length], &terrains[start..][..length], &mut sums[start..][..length]);
        strip.each(|east, depth| {
            let level: u32 = levels[terrains[east] as usize][usize::from(bands[east]) % BANDS].into();
            visit(
                Cell::new(x + east as u16, y),
                level.wrapping_mul(BY_DEPTH[depth as usize]),
                &mut sums[east],
            );
        });
    });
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
        let place = |threat: &Threat| (threat.at, threat.stance, threat.identity);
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

        // When most have gone, it is less work to start afresh.
        let afresh = 2 * (threats.len() - new.len()) < self.threats.len();
        if afresh {
            self.levels = Arc::new(vec![0; self.map.cell_count()]);
        }
        let gone = self.threats.iter().zip(self.layers.iter()).filter(|_| !afresh);
        let gone = gone.map(|(it, layer)| (it, layer, u32::from(it.weight).wrapping_neg()));
        let come = threats.iter().zip(layers.iter()).map(|(it, layer)| (it, layer, u32::from(it.weight)));
        let mut changes: Vec<(&Threat, &Layer, u32)> = gone.chain(come).collect();
        changes.sort_by_key(|(threat, ..)| place(threat));
        let changes = changes.chunk_by(|a, b| place(a.0) == place(b.0)).filter_map(|alike| {
            // A weight that has wrapped round takes away.
            let weight = alike.iter().fold(0u32, |sum, (.., weight)| sum.wrapping_add(*weight));
            (weight != 0).then_some((alike[0].0.at, alike[0].1, weight))
        });
        let changes: Vec<(Cell, &Layer, u32)> = changes.collect();
        for together in changes.chunk_by(|a, b| Arc::ptr_eq(&a.1.view, &b.1.view)) {
            let mut levels: Levels<u32> = [[0; BANDS]; Terrain::ALL.len()];
            for (_, layer, weight) in together {
                for (sum, level) in
                    levels.as_flattened_mut().iter_mut().zip(layer.firepower.levels.as_flattened())
                {
                    *sum = sum.wrapping_add(u32::from(*level).wrapping_mul(*weight));
                }
            }
            let (sums, (at, layer, _)) = (&mut Arc::make_mut(&mut self.levels)[..], together[0]);
            each_cell(&self.map, (at, &layer.view), WHOLE_MAP, (&levels, sums), |_, level, sum| {
                *sum = sum.wrapping_add(level)
            });
        }
        (self.threats, self.layers) = (threats.clone(), layers);
    }

    /// For a party that sets out from a cell, with each masking counted as far as it can `reach` while that lasts.
    pub(super) fn masked_ahead(
        &self,
        setting: &Setting,
        maskings: &[Masking],
        from: Cell,
        reach: impl Fn(&Masking) -> Metres,
    ) -> DangerField {
        let reaches =
            maskings.iter().map(|masking| (masking, Metres(reach(masking).0.min(FARTHEST_MASKED.0))));
        self.masked(setting, from, reaches.filter(|(_, reach)| reach.0 > 0.0).collect())
    }

    /// Each masking counts within its distance of `from`. Those on the move are placed too roughly to be masked.
    pub(super) fn masked(
        &self,
        setting: &Setting,
        from: Cell,
        maskings: Vec<(&Masking, Metres)>,
    ) -> DangerField {
        let mut field = self.clone();
        for (threat, layer) in
            self.threats.iter().zip(self.layers.iter()).filter(|(threat, _)| threat.is_halted())
        {
            let (firer, range) = (threat.at.centre(), layer.firepower.reach.0);
            let matters = |(masking, reach): &&(&Masking, Metres)| {
                threat.at.distance(from).0 <= range + reach.0
                    && firer.distance(masking.at).0 <= range + masking.radius.0
                    && masking.may_hinder(firer, from.centre(), *reach)
            };
            let near: Vec<&(&Masking, Metres)> = maskings.iter().filter(matters).collect();
            let Some(farthest) = near.iter().map(|it| it.1.cells()).reduce(f32::max) else { continue };
            let window =
                [-farthest, farthest].map(|by| self.map.clamp(from.centre() + Point::new(by, by)).cell());
            let sums = &mut Arc::make_mut(&mut field.levels)[..];
            let saving = |cell: Cell| {
                let distance = cell.distance(from);
                let in_time =
                    near.iter().filter(|(_, reach)| distance <= *reach).map(|(masking, _)| *masking);
                1.0 - masking::share_left(setting, in_time, firer, cell.centre())
            };
            // The last that was worked out in each column of squares, and its row.
            let mut savings = vec![(u16::MAX, 0.0); usize::from(self.map.width() / MASKED_ALIKE) + 1];
            let levels = (&layer.firepower.levels, sums);
            each_cell(&self.map, (threat.at, &layer.view), window, levels, |cell, level, sum| {
                let (column, row) = (cell.x / MASKED_ALIKE, cell.y / MASKED_ALIKE);
                let known = &mut savings[usize::from(column)];
                if known.0 != row {
                    *known = (row, saving(Cell::new(column * MASKED_ALIKE, row * MASKED_ALIKE)));
                }
                *sum = sum.wrapping_sub(((level as f32 * known.1) as u32).wrapping_mul(threat.weight.into()));
            });
        }
        field
    }

    /// For searches in which the loss of a unit is worth so many seconds.
    pub fn priced(&self, unit_worth: f32, detour: Detour) -> Danger {
        Danger { levels: self.levels.clone(), price: unit_worth / ONE_LOSS, is_near: true, detour }
    }

    /// The units that are lost in a second there, on average. It is 0 off the map.
    #[inline]
    pub fn at(&self, point: Point) -> f32 {
        self.map
            .cell_at(point)
            .map_or(0.0, |cell| self.levels[self.map.index(cell)] as f32 * (1.0 / ONE_LOSS))
    }

    /// The sum over the time that these movers take along a line, wherever that `counts`. It makes no allowance for their being few, so it
    /// serves to compare ways.
    pub fn along(
        &self,
        nav: &NavMap,
        points: &[Point],
        movers: &[Mover],
        counts: impl Fn(Point) -> bool,
    ) -> f32 {
        let mut losses = 0.0;
        nav.travel(points, movers, |step| {
            if counts(step.from) {
                losses += self.at(step.cell.centre()) * step.seconds
            }
        });
        losses
    }

    /// Each threat that has the cell in view, with the units that it kills there in a second.
    pub fn overlooking(&self, cell: Cell) -> impl Iterator<Item = (&Threat, f32)> {
        let seeing =
            self.threats.iter().zip(self.layers.iter()).filter(move |(_, layer)| layer.view.sees(cell));
        seeing.filter_map(move |(threat, layer)| {
            let kills = layer.firepower.kills(self.map.terrain(cell), threat.at.distance(cell));
            (kills > 0.0).then(|| (threat, threat.units() * kills))
        })
    }
}
