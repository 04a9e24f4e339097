//! What follows from the terrain alone. Each table is built when it is first needed.

use std::sync::{Arc, Mutex, OnceLock};

use terrain::{CELL_METRES, Cell, Class, Map, Point, Sight, Terrain, TerrainFigures, Viewshed};

use super::costs::Costs;
use super::regions::Regions;
use super::steps::Steps;
use super::trafficability::Trafficability;
use super::viewsheds::{Outlook, Viewsheds};
use super::{Mobility, PathMode};

/// The share of its exposure that ground keeps beside a wood or a building.
const BESIDE_COVER: f32 = 0.4;
/// Enough for the truth, what each side knows, and a bridge that is only planned.
const BRIDGED_GRIDS_KEPT: usize = 4;

pub struct NavGrid {
    map: Arc<Map>,
    sight: Arc<OnceLock<Sight>>,
    exposure: OnceLock<Vec<u8>>,
    goings: [Trafficability; Mobility::COUNT],
    steps: [OnceLock<Arc<Steps>>; Mobility::COUNT],
    regions: [OnceLock<Arc<Regions>>; Mobility::COUNT],
    costs: [[OnceLock<Arc<Costs>>; Mobility::COUNT]; PathMode::ALL.len()],
    viewsheds: Arc<Viewsheds>,
    /// The cells of the laid bridges in its terrain, sorted.
    pub(super) bridges: Vec<Cell>,
    /// The grids lately made from this one, the newest last.
    bridged: Mutex<Vec<Arc<NavGrid>>>,
}

impl NavGrid {
    pub fn new(map: Arc<Map>) -> NavGrid {
        NavGrid {
            goings: std::array::from_fn(|index| Trafficability::new(&map.table, Mobility::from_index(index))),
            map,
            sight: Arc::default(),
            bridges: Vec::new(),
            bridged: Mutex::default(),
            exposure: OnceLock::new(),
            steps: Default::default(),
            regions: Default::default(),
            costs: Default::default(),
            viewsheds: Arc::default(),
        }
    }

    /// This terrain with bridges laid on these cells, which are sorted. Its tables are its own, so its routes
    /// are exact.
    pub(super) fn with_bridges(self: &Arc<Self>, bridges: Vec<Cell>) -> Arc<NavGrid> {
        if bridges.is_empty() {
            return self.clone();
        }
        let mut kept = self.bridged.lock().expect("nothing panics while holding the list");
        let grid = match kept.iter().position(|grid| grid.bridges == bridges) {
            Some(place) => kept.remove(place),
            None => {
                let mut map = Map::clone(&self.map);
                for cell in bridges.iter().filter(|cell| self.map.terrain(**cell) == Terrain::Water) {
                    map.set_terrain(*cell, Terrain::Ford);
                }
                // A bridge hides nothing.
                let (sight, viewsheds) = (self.sight.clone(), self.viewsheds.clone());
                Arc::new(NavGrid { bridges, sight, viewsheds, ..NavGrid::new(Arc::new(map)) })
            }
        };
        if kept.len() == BRIDGED_GRIDS_KEPT {
            kept.remove(0);
        }
        kept.push(grid.clone());
        grid
    }

    #[inline]
    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    #[inline]
    pub fn sight(&self) -> &Sight {
        self.sight.get_or_init(|| Sight::new(&self.map))
    }

    /// It is worked out once, and kept for as long as there is room.
    pub fn viewshed(&self, outlook: Outlook) -> Arc<Viewshed> {
        self.viewsheds.of(self.sight(), outlook)
    }

    /// Builds every table for one kind of route now, on all cores, and returns the bytes that they take.
    /// Without this they are built in the background, once searches have shown that they will pay.
    pub fn prepare(&self, mode: PathMode, mobility: Mobility) -> usize {
        let costs = self.costs(mode, mobility);
        costs.landmarks.complete(costs);
        costs.bytes()
    }

    #[inline]
    pub(super) fn going(&self, mobility: Mobility) -> &Trafficability {
        &self.goings[mobility.index()]
    }

    pub(super) fn steps(&self, mobility: Mobility) -> &Arc<Steps> {
        self.steps[mobility.index()].get_or_init(|| Arc::new(Steps::new(&self.map, self.going(mobility))))
    }

    pub(super) fn regions(&self, mobility: Mobility) -> &Arc<Regions> {
        self.regions[mobility.index()].get_or_init(|| {
            let steps = self.steps(mobility);
            Arc::new(Regions::new(steps.width, steps.cell_count(), |index| steps.on_terrain(index)))
        })
    }

    pub(super) fn costs(&self, mode: PathMode, mobility: Mobility) -> &Arc<Costs> {
        let in_a_straight_line = mobility.class == Class::Air && mode == PathMode::Quickest;
        let mode = if in_a_straight_line { PathMode::Shortest } else { mode };
        self.costs[mode as usize][mobility.index()].get_or_init(|| Arc::new(Costs::new(self, mode, mobility)))
    }

    /// How well the ground at a cell shelters a unit from unknown enemies, 0 to 1.
    #[inline]
    pub fn shelter(&self, cell: Cell, mobility: Mobility) -> f32 {
        1.0 - self.exposure(self.map.index(cell), self.going(mobility))
    }

    /// How exposed a cell is when no enemy is known, 0 to 1. The ground hides nothing that flies.
    #[inline]
    pub(super) fn exposure(&self, index: usize, going: &Trafficability) -> f32 {
        if going.flies {
            return 1.0;
        }
        f32::from(self.exposure.get_or_init(|| exposures(&self.map))[index]) * (1.0 / 255.0)
    }

    /// The ground's rise over its run at a cell, eastward and southward.
    #[inline]
    pub(super) fn gradient(&self, cell: Cell) -> Point {
        let (map, heights) = (&*self.map, self.map.decimetres());
        let index = map.index(cell);
        let across = |before: bool, after: bool, stride: usize| {
            let (low, high) = (index - usize::from(before) * stride, index + usize::from(after) * stride);
            let grade = (f32::from(heights[high]) - f32::from(heights[low])) * (0.1 / CELL_METRES);
            if before && after { grade * 0.5 } else { grade }
        };
        Point::new(
            across(cell.x > 0, cell.x + 1 < map.width(), 1),
            across(cell.y > 0, cell.y + 1 < map.height(), usize::from(map.width())),
        )
    }
}

fn exposures(map: &Map) -> Vec<u8> {
    let own = |figures: &TerrainFigures| (1.0 - figures.cover) * (1.0 - figures.concealment);
    let levels: Vec<[u8; 2]> = map
        .table
        .iter()
        .map(|figures| {
            let beside = if figures.height.0 > 0.0 { 1.0 } else { BESIDE_COVER };
            [1.0, beside].map(|share| (own(figures) * share * 255.0) as u8)
        })
        .collect();
    let screens: Vec<bool> = map.table.iter().map(|figures| figures.height.0 > 0.0).collect();
    let (width, terrains) = (usize::from(map.width()), map.terrains());
    let in_row: Vec<bool> = terrains
        .chunks(width)
        .flat_map(|row| {
            let screen = |x: usize| screens[row[x] as usize];
            (0..width).map(move |x| screen(x.saturating_sub(1)) | screen(x) | screen((x + 1).min(width - 1)))
        })
        .collect();
    let screened = |index: usize| in_row.get(index).is_some_and(|screen| *screen);
    let level = |(index, terrain): (usize, &Terrain)| {
        let beside = screened(index.wrapping_sub(width)) | screened(index) | screened(index + width);
        levels[*terrain as usize][usize::from(beside)]
    };
    terrains.iter().enumerate().map(level).collect()
}
