//! Where an attack forms up: dead ground that can be reached unseen, with a short way in from it.

use nav::Mobility;
use terrain::{Cell, Class, Metres, Point};

use super::cache::Approach;
use super::force::Platoon;
use super::survey::KeyTerrain;
use super::turn::Turn;

const TRACKS: Mobility = Mobility { class: Class::Tracked, swims: false };
/// How far from the place's middle the line may be.
const FURTHEST: Metres = Metres(2700.0);

/// The cosine of the widest swing round a flank.
const WIDEST_SWING: f32 = 0.2;
/// Every so many cells, one is tried.
const STRIDE: usize = 3;
/// The cells round a spot that a platoon spreads over.
const SPREAD: [(f32, f32); 5] = [(0.0, 0.0), (2.0, 0.0), (-2.0, 0.0), (0.0, 2.0), (0.0, -2.0)];
/// Waiting in the enemy's view is like driving through it this many times.
const WAITING: f32 = 25.0;
/// What the drive to the line counts for, against the assault from it.
const DRIVE_THERE: f32 = 0.5;
const ELBOW_ROOM: Metres = Metres(200.0);

/// A spot for each platoon, apart from the others and from those that are `taken`.
///
/// Platoons make their own ways to the line, and would be picked off one by one. They leave it together,
/// so fire after the line counts for much less than fire before it.
pub fn choose(turn: &Turn, platoons: &[&Platoon], place: &KeyTerrain, mut taken: Vec<Cell>) -> Vec<Cell> {
    let Some(home) = Point::mean(platoons.iter().map(|platoon| platoon.at)) else { return Vec::new() };
    let spots = spots(turn, place, (home - place.centre()).direction());
    let earlier = taken.len();
    for platoon in platoons {
        let drive = turn.approach(platoon, place.centre(), FURTHEST, turn.weights().detour);
        let mut best = (f32::INFINITY, platoon.at.cell());
        for (cell, assault) in &spots {
            let cost = assault + DRIVE_THERE * drive.cost(*cell);
            if cost < best.0 {
                let crowding =
                    taken.iter().map(|other| (1.0 - other.distance(*cell).0 / ELBOW_ROOM.0).max(0.0));
                let cost = cost + crowding.sum::<f32>();
                best = if cost < best.0 { (cost, *cell) } else { best };
            }
        }
        taken.push(best.1);
    }
    taken.split_off(earlier)
}

/// The cells on the `home` side of a place, each with the cost of waiting there and then going in.
fn spots(turn: &Turn, place: &KeyTerrain, home: Point) -> Vec<(Cell, f32)> {
    let (room, wariness) = (turn.square(place.centre(), FURTHEST), turn.weights().wariness);
    let inside = turn.square(place.centre(), place.radius).cells();
    let inside: Vec<Cell> = inside.filter(|cell| place.outside(cell.centre()).0 <= 0.0).collect();
    let assault = Approach::new(&turn.wary(wariness), TRACKS, room, &inside);
    let lattice = (room.from.y..=room.to.y)
        .step_by(STRIDE)
        .flat_map(|y| (room.from.x..=room.to.x).step_by(STRIDE).map(move |x| Cell::new(x, y)));
    let allowed = |cell: &Cell| {
        place.outside(cell.centre()) > Metres(turn.weights().start_line)
            && (cell.centre() - place.centre()).direction().dot(home) > WIDEST_SWING
    };
    let priced = |cell: Cell| {
        let seen: f32 = SPREAD.iter().map(|(x, y)| turn.hazard_at(cell.centre() + Point::new(*x, *y))).sum();
        (cell, assault.cost(cell) + WAITING * wariness * seen)
    };
    lattice.filter(allowed).map(priced).collect()
}
