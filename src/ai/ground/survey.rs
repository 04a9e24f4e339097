//! The map study made before the battle: where the enemy starts, his approaches to each objective
//! and the crossings on them, and how long the drives between objectives are.

use model::grammar::in_a_sentence;
use model::{Area, Objective, ObjectiveId, SideId, SideView};
use nav::{Mobility, Mover, PathMode, Route};
use serde::{Deserialize, Deserializer, Serialize};
use terrain::{CELL_METRES, Cell, Class, Metres, Point, Terrain};

use super::study::across_water;

use serde::de::Error;

/// A tank that drives one cell of road a second, so that its seconds measure any route in road cells.
const YARDSTICK: Mover =
    Mover { mobility: Mobility { class: Class::Tracked, swims: false }, road_speed: CELL_METRES };
/// Cells a second on a road, for an enemy whose vehicles are not known.
pub const ENEMY_SPEED: f32 = 0.33;
/// Road cells for each straight cell on a drive across country.
const USUAL_DETOUR: f32 = 1.8;
const RIVER_DETOUR: f32 = 3.0;
/// An approach is sampled every so many cells, and this many times.
const APPROACH_STEP: usize = 9;
const APPROACH_POINTS: usize = 8;

/// Ground worth fighting for: an objective, or a place that a player named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyTerrain {
    /// As it stands within a sentence.
    pub name: String,
    pub at: Cell,
    pub radius: Metres,
    pub points: f32,
    pub objective: Option<ObjectiveId>,
    /// Where the enemy would set out for it from.
    pub enemy_start: Point,
    /// Points on his quickest way in, from the place outwards.
    pub approach: Vec<Cell>,
    /// The last bridge or ford on that way.
    pub crossing: Option<Cell>,
    /// How long that way would take him.
    pub enemy_seconds: f32,
}

impl KeyTerrain {
    /// The objective that covers a cell, or else the ground around it.
    pub fn around(view: &SideView, at: Cell) -> KeyTerrain {
        let mut objectives = view.setting.objectives.iter();
        if let Some(index) = objectives.position(|objective| objective.at.distance(at) <= objective.radius) {
            return KeyTerrain::objective(view, index);
        }
        let villages = view.setting.map.features.places.iter();
        let name = match villages.min_by_key(|place| place.at.distance(at).0 as u32) {
            Some(village) if village.at.distance(at) < Metres(600.0) => in_a_sentence(&village.name),
            Some(village) => format!(
                "the ground {} of {}",
                quarter(at.centre() - village.at.centre()),
                in_a_sentence(&village.name)
            ),
            None => format!("the ground at {at}"),
        };
        KeyTerrain::new(view, name, at, Metres(250.0))
    }

    fn objective(view: &SideView, index: usize) -> KeyTerrain {
        let objective = &view.setting.objectives[index];
        let place = KeyTerrain::new(view, in_a_sentence(&objective.name), objective.at, objective.radius);
        KeyTerrain {
            points: worth(view, objective),
            objective: view.setting.objectives_by_id().nth(index).map(|(id, _)| id),
            ..place
        }
    }

    fn new(view: &SideView, name: String, at: Cell, radius: Metres) -> KeyTerrain {
        let enemy_start = enemy_start(view, at);
        let route = drive(view, enemy_start.cell(), at);
        let way = route.as_ref().map_or(&[][..], |route| &route.cells);
        let last_stretch = || way.iter().rev().copied().take(APPROACH_STEP * APPROACH_POINTS + 1);
        let crosses =
            |cell: &Cell| matches!(view.setting.map.terrain(*cell), Terrain::Bridge | Terrain::Ford);
        KeyTerrain {
            name,
            at,
            radius,
            points: 0.0,
            objective: None,
            enemy_start,
            approach: last_stretch().step_by(APPROACH_STEP).skip(1).collect(),
            crossing: last_stretch().find(crosses),
            enemy_seconds: route
                .as_ref()
                .map_or(USUAL_DETOUR * (enemy_start - at.centre()).length(), |route| route.seconds)
                / ENEMY_SPEED,
        }
    }

    pub fn centre(&self) -> Point {
        self.at.centre()
    }

    /// How far outside its edge a point is; below zero inside.
    pub fn outside(&self, point: Point) -> Metres {
        Metres(self.centre().distance(point).0 - self.radius.0)
    }

    /// The direction from which the enemy is expected.
    pub fn front(&self) -> Point {
        let way_in = Point::mean(self.approach.iter().map(|cell| cell.centre())).unwrap_or(self.enemy_start);
        (way_in - self.centre()).direction()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapStudy {
    /// The most valuable objectives, in the scenario's order.
    #[serde(deserialize_with = "few_places")]
    pub places: Vec<KeyTerrain>,
    /// From the side's start and from each place, the road cells to each place for each straight cell.
    detours: Vec<(Point, Vec<f32>)>,
}

impl MapStudy {
    pub fn new(view: &SideView) -> MapStudy {
        let objectives = &view.setting.objectives;
        let mut chosen: Vec<usize> = (0..objectives.len()).collect();
        // A side that has ground to hold leaves by its exit only at the end.
        if objectives.iter().any(|objective| {
            objective.exit_for.is_none() && objective.held_by.is_some_and(|side| view.viewer.commands(side))
        }) {
            chosen
                .retain(|index| !objectives[*index].exit_for.is_some_and(|side| view.viewer.commands(side)));
        }
        chosen.sort_by_key(|index| std::cmp::Reverse(worth(view, &objectives[*index]) as u32));
        chosen.truncate(MAX_PLACES);
        chosen.sort_unstable();
        let places: Vec<KeyTerrain> =
            chosen.into_iter().map(|index| KeyTerrain::objective(view, index)).collect();

        let row = |from: Point| (from, places.iter().map(|to| detour(view, from, to.centre())).collect());
        let detours = places.iter().map(KeyTerrain::centre).chain([own_centre(view)]).map(row).collect();
        MapStudy { places, detours }
    }

    /// An estimate of the drive to a place, from the surveyed drive that starts nearest.
    pub fn road_cells(&self, from: Point, place: usize) -> f32 {
        let away = |start: Point| (start - from).dot(start - from);
        let nearest = self.detours.iter().min_by(|a, b| away(a.0).total_cmp(&away(b.0)));
        nearest.and_then(|(_, row)| row.get(place)).unwrap_or(&USUAL_DETOUR)
            * (self.places[place].centre() - from).length()
    }

    pub fn nearest_place(&self, point: Point) -> Option<usize> {
        (0..self.places.len()).min_by_key(|index| self.places[*index].outside(point).0 as i32)
    }
}

/// With what it would pay for half the battle.
fn worth(view: &SideView, objective: &Objective) -> f32 {
    objective.points as f32 + objective.points_per_minute as f32 * view.setting.minutes as f32 / 2.0
}

fn few_places<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<KeyTerrain>, D::Error> {
    let places = Vec::<KeyTerrain>::deserialize(from)?;
    let fits = (1..=MAX_PLACES).contains(&places.len());
    fits.then_some(places)
        .ok_or_else(|| D::Error::custom("a commander's survey has the wrong number of places"))
}

fn drive(view: &SideView, from: Cell, to: Cell) -> Option<Route> {
    let open = |cell| view.nav.nearest_passable(cell, YARDSTICK.mobility, 12);
    view.nav.route(open(from)?, open(to)?, PathMode::Quickest, &[YARDSTICK])
}

/// A river in the way means a drive to a crossing.
fn detour(view: &SideView, from: Point, to: Point) -> f32 {
    if across_water(&view.setting.map, from, to) { RIVER_DETOUR } else { USUAL_DETOUR }
}

fn own_centre(view: &SideView) -> Point {
    let on_map = view.units.iter().filter(|unit| unit.status.is_alive());
    Point::mean(on_map.map(|unit| unit.at)).unwrap_or_else(|| map_centre(view))
}

fn map_centre(view: &SideView) -> Point {
    Cell::new(view.setting.map.width() / 2, view.setting.map.height() / 2).centre()
}

/// The enemy is taken to start as far beyond the place as this side is short of it, or else where this side
/// was set down facing.
pub fn enemy_start(view: &SideView, place: Cell) -> Point {
    const APART: Metres = Metres(1000.0);
    let (place, home) = (place.centre(), own_centre(view));
    let facing = Point::mean(view.units.iter().map(|unit| unit.heading.direction())).unwrap_or(Point::ZERO);
    let own_ground = view.setting.objectives.iter().any(|objective| {
        objective.at == place.cell()
            && objective
                .exit_for
                .map(SideId::enemy)
                .or(objective.held_by)
                .is_some_and(|side| view.viewer.commands(side))
    });
    let start = match !own_ground && home.distance(place) > APART && (place - home).dot(facing) >= 0.0 {
        true => place + (place - home),
        false => place + facing.direction() * Metres(3000.0).cells(),
    };
    view.setting.map.clamp(start)
}

pub fn nearest_in(area: Area, to: Cell) -> Point {
    Cell::new(to.x.max(area.from.x).min(area.to.x), to.y.max(area.from.y).min(area.to.y)).centre()
}

/// The most objectives that the model plays over.
pub const MAX_PLACES: usize = 32;

const QUARTERS: [&str; 8] =
    ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];

/// The nearest point of the compass.
pub fn quarter(direction: Point) -> &'static str {
    QUARTERS[((direction.bearing().0 + 22.5) / 45.0) as usize % QUARTERS.len()]
}
