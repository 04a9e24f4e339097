//! Where an attack forms up: dead ground that can be reached unseen, with a short way in from it.

use nav::Mobility;
use terrain::{Cell, Class, Metres, Point};

use super::assault::is_obstacle;
use super::operation::Operation;
use crate::estimate::cache::Approach;
use crate::estimate::danger::WORTH_A_PLATOON;
use crate::estimate::force::Platoon;
use crate::estimate::turn::Turn;
use crate::ground::study::cells_between;
use crate::ground::survey::KeyTerrain;

const TRACKS: Mobility = Mobility { class: Class::Tracked, swims: false };
/// How near to the place's edge the line may be, and how far from its middle.
pub const NEAREST: Metres = Metres(400.0);
pub const FURTHEST: Metres = Metres(2700.0);

/// The cosine of the widest swing round a flank.
const WIDEST_SWING: f32 = -0.2;
/// Every so many cells, one is tried.
const STRIDE: usize = 3;
/// The cells round a spot that a platoon spreads over.
const SPREAD: [(f32, f32); 5] = [(0.0, 0.0), (2.0, 0.0), (-2.0, 0.0), (0.0, 2.0), (0.0, -2.0)];
/// Waiting in the enemy's view is like driving through it this many times.
const WAITING: f32 = 25.0;
/// What the drive to the line counts for, against the assault from it.
pub const DRIVE_THERE: f32 = 0.4;
const ELBOW_ROOM: Metres = Metres(300.0);
/// The second echelon waits at least this far from the place, with so many metres between its platoons.
const SECOND_ECHELON: (Metres, f32) = (Metres(1500.0), 600.0);
/// A start line that has been given may be moved this far. One that has only an axis keeps to this cosine of it.
const GIVEN: Metres = Metres(350.0);
const ON_THE_AXIS: f32 = 0.9;
/// The same for a side that it has chosen itself, which leaves it more room.
const ON_ITS_SIDE: f32 = 0.7;
/// What it costs to attack again from where an assault was thrown back, in kilometres of road.
const TRIED_BEFORE: f32 = 4.0;
/// The same for the very edge of the map, where there is no room to deploy.
const CRAMPED: f32 = 2.0;

/// A spot for each platoon, apart from the others and from those that are `taken`.
///
/// Platoons make their own ways to the line, and would be picked off one by one. They leave it together,
/// so fire after the line counts for much less than fire before it.
/// The first so many are the `first_echelon`, and the rest stay further back.
pub fn choose(turn: &Turn, operation: &Operation, platoons: &[&Platoon], first_echelon: usize) -> Vec<Cell> {
    let Some(home) = Point::mean(platoons.iter().map(|platoon| platoon.at)) else { return Vec::new() };
    let (place, mut taken) = (&operation.place, Vec::from_iter(operation.posts.values().map(|post| post.at)));
    let mut spots = spots(turn, place, &operation.failed_from, operation.mission.start_line);
    spots.retain(|(cell, _)| is_allowed(operation, home, *cell));
    let earlier = taken.len();
    for (rank, platoon) in platoons.iter().enumerate() {
        let (nearest, elbow_room) =
            if rank < first_echelon { (Metres(0.0), ELBOW_ROOM.0) } else { SECOND_ECHELON };
        let drive = turn.approach(platoon, place.centre(), FURTHEST, WORTH_A_PLATOON);
        let given =
            operation.mission.start_line.filter(|_| rank < first_echelon && operation.failed_from.is_empty());
        let is_its_ground = |cell: Cell| {
            given.map_or(place.outside(cell.centre()) >= nearest, |given| cell.distance(given) <= GIVEN)
        };
        let mut best = (f32::INFINITY, platoon.at.cell());
        for (cell, assault) in spots.iter().filter(|(cell, _)| is_its_ground(*cell)) {
            let cost = assault + DRIVE_THERE * drive.cost(*cell);
            if cost < best.0 && !is_fenced_off(turn, &drive, platoon.at, *cell) {
                let crowding =
                    taken.iter().map(|other| (1.0 - other.distance(*cell).0 / elbow_room).max(0.0));
                let cost = cost + crowding.sum::<f32>();
                best = if cost < best.0 { (cost, *cell) } else { best };
            }
        }
        taken.push(best.1);
    }
    taken.split_off(earlier)
}

/// Whether obstacles would have to be breached on the way to a cell. That is work for the assault, not before it.
pub fn is_fenced_off(turn: &Turn, drive: &Approach, from: Point, cell: Cell) -> bool {
    !drive.reaches(cell)
        && cells_between(&turn.view.setting.map, from, cell.centre()).any(|it| is_obstacle(turn, it))
}

/// Whether a cell lies in the way from a place that an axis takes.
pub fn is_on_axis(place: &KeyTerrain, axis: Point, cell: Cell) -> bool {
    (cell.centre() - place.centre()).direction().dot(axis) > ON_THE_AXIS
}

/// Whether an operation may form up on a cell, with its platoons coming from `home`.
fn is_allowed(operation: &Operation, home: Point, cell: Cell) -> bool {
    let Operation { place, mission, failed_from, flank, .. } = operation;
    let from = |at: Point| (at - place.centre()).direction();
    match (mission.start_line.filter(|_| failed_from.is_empty()), mission.via.last(), flank) {
        (Some(given), ..) => {
            cell.distance(given) <= GIVEN
                || place.outside(cell.centre()) > SECOND_ECHELON.0
                    && is_on_axis(place, from(given.centre()), cell)
                    && cell.distance(place.at) > given.distance(place.at)
        }
        _ if place.outside(cell.centre()) <= NEAREST => false,
        (_, Some(last), _) if last.distance(place.at) > place.radius => {
            is_on_axis(place, from(last.centre()), cell)
        }
        (.., Some(flank)) => from(cell.centre()).dot(*flank) > ON_ITS_SIDE,
        _ => from(cell.centre()).dot(from(home)) > WIDEST_SWING,
    }
}

/// Cells all round a place and any that is `given`, each with the cost of waiting there and then going in.
pub fn spots(turn: &Turn, place: &KeyTerrain, failed_from: &[Cell], given: Option<Cell>) -> Vec<(Cell, f32)> {
    let (room, wariness) = (turn.square(place.centre(), FURTHEST), turn.weights().wariness);
    let inside = turn.square(place.centre(), place.radius).cells();
    let inside: Vec<Cell> = inside.filter(|cell| place.outside(cell.centre()).0 <= 0.0).collect();
    let assault = Approach::new(&turn.wary(wariness), TRACKS, room, &inside);
    let lattice = (room.from.y..=room.to.y)
        .step_by(STRIDE)
        .flat_map(|y| (room.from.x..=room.to.x).step_by(STRIDE).map(move |x| Cell::new(x, y)));
    let map = &turn.view.setting.map;
    let priced = |cell: Cell| {
        let seen: f32 = SPREAD.iter().map(|(x, y)| turn.hazard_at(cell.centre() + Point::new(*x, *y))).sum();
        let is_same_way = |at: &&Cell| is_on_axis(place, (at.centre() - place.centre()).direction(), cell);
        let again = failed_from.iter().filter(is_same_way).count();
        let is_cramped =
            |(x, y): &(f32, f32)| map.cell_at(cell.centre() + Point::new(*x, *y) * 6.0).is_none();
        let cramped = CRAMPED * f32::from(SPREAD.iter().any(is_cramped));
        (cell, assault.cost(cell) + WAITING * wariness * seen + TRIED_BEFORE * again as f32 + cramped)
    };
    lattice.chain(given).map(priced).collect()
}
