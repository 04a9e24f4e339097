//! Reading the ground: fields of fire, hull-down crests, cover and dead ground.

use model::SideView;
use terrain::{Cell, Class, Map, Metres, Point, Terrain};

use crate::estimate::duel::Duel;
use crate::estimate::force::Platoon;

pub const TURRET: Metres = Metres(2.4);
const HULL: Metres = Metres(1.0);
/// How far behind a crest its dead ground should begin.
const BACKING: Metres = Metres(150.0);
/// The most aims that a reading takes: one bit each in `Spot::sees`.
pub const MAX_AIMS: usize = 16;
/// A reading has about this many spots across, whatever its size, which bounds its cost.
const SPOTS_ACROSS: f32 = 24.0;
/// Platoons closer than this get in each other's way and share each other's shells.
const ELBOW_ROOM: Metres = Metres(150.0);

/// Where a platoon might stand.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub at: Cell,
    /// Cover and concealment together, 0 to 1.
    pub shelter: f32,
    /// The same for men who can get into the buildings next to it.
    pub foot_shelter: f32,
    /// The aims that a turret here sees, and those from which the hull is hidden as well.
    sees: u16,
    hull_down: u16,
    /// Those of `sees` from which the ground just behind is hidden, so that it can be reached unseen.
    backed: u16,
    /// How far platoons that were placed earlier crowd it.
    crowding: f32,
}

/// The spots in a circle, and what each sees of some aims.
pub struct GroundStudy<'a> {
    view: &'a SideView,
    pub centre: Point,
    pub radius: Metres,
    aims: Vec<Cell>,
    spots: Vec<Spot>,
}

impl<'a> GroundStudy<'a> {
    pub fn new(view: &'a SideView, centre: Point, radius: Metres, aims: &[Point]) -> GroundStudy<'a> {
        let map = &*view.setting.map;
        let aims: Vec<Cell> = aims.iter().take(MAX_AIMS).map(|aim| map.clamp(*aim).cell()).collect();
        let towards = Point::mean(aims.iter().map(|aim| aim.centre())).unwrap_or(centre);
        let step = (2.0 * radius.cells() / SPOTS_ACROSS).max(3.0);
        let half = (radius.cells() / step) as i32;
        let lattice =
            (-half..=half).flat_map(|y| (-half..=half).map(move |x| Point::new(x as f32, y as f32) * step));
        let squares = lattice
            .filter(|offset| offset.length() <= radius.cells())
            .filter_map(|offset| map.cell_at(centre + offset));
        let cells = squares.filter_map(|square| best_cell(map, square, (step as u16 / 2).min(2), towards));
        let spots = cells.map(|cell| look_from(view, cell, &aims)).collect();
        GroundStudy { view, centre, radius, aims, spots }
    }

    pub fn spots(&self) -> impl Iterator<Item = &Spot> {
        self.spots.iter()
    }

    /// Marks a cell as taken by a platoon.
    pub fn occupy(&mut self, cell: Cell) {
        for spot in &mut self.spots {
            spot.crowding += (1.0 - spot.at.distance(cell).0 / ELBOW_ROOM.0).max(0.0);
        }
    }

    /// The share of the aims that a spot sees within a range.
    pub fn field_of_fire(&self, spot: &Spot, range: Metres) -> f32 {
        let covered =
            |(bit, aim): &(usize, &Cell)| spot.sees >> bit & 1 == 1 && aim.distance(spot.at) <= range;
        self.aims.iter().enumerate().filter(covered).count() as f32 / self.aims.len().max(1) as f32
    }

    /// What a platoon here would deal to an enemy spread over the aims and take from him, each 0 to 1.
    pub fn exchange(&self, spot: &Spot, duel: &Duel) -> (f32, f32) {
        let (mut dealt, mut taken) = (0.0, 0.0);
        for (bit, aim) in self.aims.iter().enumerate().filter(|(bit, _)| spot.sees >> bit & 1 == 1) {
            let (deals, takes) = duel.at(aim.distance(spot.at));
            dealt += deals;
            taken += takes * if spot.hull_down >> bit & 1 == 1 { 0.5 } else { 1.0 };
        }
        let aims = self.aims.len().max(1) as f32;
        (dealt / aims, taken / aims)
    }

    /// The aim that is nearest to the middle of those that a spot sees.
    pub fn best_aim(&self, spot: &Spot) -> Option<Point> {
        let seen = || {
            self.aims
                .iter()
                .enumerate()
                .filter(|(bit, _)| spot.sees >> bit & 1 == 1)
                .map(|(_, aim)| aim.centre())
        };
        let middle = Point::mean(seen())?;
        seen().min_by_key(|aim| aim.distance(middle).0 as u32)
    }

    pub fn middle_of_aims(&self) -> Point {
        Point::mean(self.aims.iter().map(|aim| aim.centre())).unwrap_or(self.centre)
    }

    /// The share of the aims from which a spot can be seen: 0 is dead ground.
    pub fn exposure(&self, spot: &Spot) -> f32 {
        spot.sees.count_ones() as f32 / self.aims.len().max(1) as f32
    }

    /// Takes the free spot with the best score that the platoon can get to.
    pub fn take(&mut self, platoon: &Platoon, score: impl Fn(&GroundStudy, &Spot) -> f32) -> Option<Spot> {
        first_in_reach(self.view, platoon, &self.ranked(score)).inspect(|spot| self.occupy(spot.at))
    }

    /// The spots, best first.
    pub fn ranked(&self, score: impl Fn(&GroundStudy, &Spot) -> f32) -> Vec<Spot> {
        let mut ranked: Vec<(f32, &Spot)> =
            self.spots.iter().map(|spot| (score(self, spot) - 2.0 * spot.crowding, spot)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, spot)| *spot).collect()
    }
}

/// The first of some spots that a platoon can get to.
pub fn first_in_reach(view: &SideView, platoon: &Platoon, spots: &[Spot]) -> Option<Spot> {
    let mobility = platoon.mover.mobility;
    let from = view.nav.nearest_passable(platoon.at.cell(), mobility, 4)?;
    spots.iter().find(|spot| view.nav.connected(from, spot.at, mobility)).copied()
}

impl Spot {
    /// The share of the aims in its sight towards which it is hull down.
    pub fn hull_down(&self) -> f32 {
        self.hull_down.count_ones() as f32 / self.sees.count_ones().max(1) as f32
    }

    /// The share of the aims in its sight for which it lies on a crest or an edge, with dead ground behind.
    pub fn backed(&self) -> f32 {
        self.backed.count_ones() as f32 / self.sees.count_ones().max(1) as f32
    }

    pub fn point(&self) -> Point {
        self.at.centre()
    }
}

fn shelter(map: &Map, cell: Cell) -> f32 {
    let figures = map.figures(cell);
    (figures.cover + figures.concealment) / 2.0
}

/// Of a few cells, the one that a vehicle would choose: sheltered, at an edge that looks out, and high.
pub fn best_cell(map: &Map, middle: Cell, reach: u16, towards: Point) -> Option<Cell> {
    let ahead = (towards - middle.centre()).direction();
    let merit = |cell: Cell| {
        let blind = map.cell_at(cell.centre() + ahead).is_some_and(|next| map.figures(next).height > TURRET);
        let rise = map.elevation(cell).0 - map.elevation(middle).0;
        (1000.0 * (shelter(map, cell) - f32::from(blind) + 0.03 * rise)) as i32
    };
    let firm = |cell: &Cell| {
        map.figures(*cell).trafficability(Class::Wheeled, false) > 0.0
            && !matches!(map.terrain(*cell), Terrain::Bridge | Terrain::Ford)
    };
    map.around(middle, reach).filter(firm).max_by_key(|cell| merit(*cell))
}

fn look_from(view: &SideView, at: Cell, aims: &[Cell]) -> Spot {
    let (map, sight) = (&*view.setting.map, view.setting.sight());
    let (mut sees, mut hull_down, mut backed) = (0, 0, 0);
    for (bit, aim) in aims.iter().enumerate().filter(|(_, aim)| sight.clear(at, TURRET, **aim, TURRET)) {
        sees |= 1 << bit;
        hull_down |= u16::from(!sight.clear(at, HULL, *aim, TURRET)) << bit;
        let behind = at.centre() + (at.centre() - aim.centre()).direction() * BACKING.cells();
        backed |= u16::from(!in_sight(view, behind, aim.centre())) << bit;
    }
    let foot_shelter = map.around(at, 1).map(|cell| shelter(map, cell)).fold(0.0, f32::max);
    Spot { at, shelter: shelter(map, at), foot_shelter, sees, hull_down, backed, crowding: 0.0 }
}

pub fn in_sight(view: &SideView, from: Point, to: Point) -> bool {
    let map = &view.setting.map;
    view.setting.sight().clear(map.clamp(from).cell(), TURRET, map.clamp(to).cell(), TURRET)
}

/// The cells under a straight line, without its ends.
pub fn cells_between(map: &Map, from: Point, to: Point) -> impl Iterator<Item = Cell> {
    let steps = (to - from).length().ceil() as u32;
    (1..steps).filter_map(move |step| map.cell_at(from.lerp(to, step as f32 / steps as f32)))
}

/// Whether a straight line crosses deep water, so that its ends may be much further apart by road.
pub fn across_water(map: &Map, from: Point, to: Point) -> bool {
    cells_between(map, from, to).any(|cell| map.terrain(cell) == Terrain::Water)
}

/// The share of a circle that is woods or buildings, where vehicles are blind without infantry.
pub fn closeness(map: &Map, centre: Cell, radius: Metres) -> f32 {
    let cells = || map.around(centre, radius.cells().min(20.0) as u16);
    cells().filter(|cell| map.figures(*cell).height > TURRET).count() as f32 / cells().count().max(1) as f32
}
