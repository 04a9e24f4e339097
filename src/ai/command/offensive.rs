//! A large force's attack on a prepared line: a few thrusts side by side, each seen through, which then roll the line up.

use model::plan::{MissionTask, Stage};
use terrain::Point;

use super::tasking;
use crate::estimate::force::{Platoon, centre_of_mass, strength};
use crate::estimate::turn::{Turn, kilometres};
use crate::ground::survey::KeyTerrain;
use crate::missions::operation::Operation;
use crate::missions::{axis, front};

/// The most platoons that attack as one body. A larger force has about so many in each thrust.
pub const ONE_THRUST: usize = 24;
const EACH_THRUST: f32 = 14.0;
/// The seconds for which a thrust rests on the ground that it has taken.
const REST: u32 = 120;
/// Less than this share of the force does not open an attack of its own.
const TOO_FEW: f32 = 0.15;

fn is_prepared(turn: &Turn, place: &KeyTerrain) -> bool {
    [turn.started_with(place), turn.holder(place)] == [Some(turn.side.enemy()); 2]
}

/// Gives everyone an operation, unless the enemy has no prepared position left.
pub fn conduct(turn: &Turn, operations: &mut Vec<Operation>, fighters: &[&Platoon]) -> bool {
    let places = Vec::from_iter(turn.places.iter().filter(|place| is_prepared(turn, place)));
    match places[..] {
        [] => return false,
        _ if operations.is_empty() => open(turn, operations, fighters, places),
        _ => roll_on(turn, operations, fighters, &places),
    }
    true
}

/// On the places with the best ways in.
fn open(turn: &Turn, operations: &mut Vec<Operation>, fighters: &[&Platoon], places: Vec<&KeyTerrain>) {
    let line = Point::mean(places.iter().map(|it| it.centre())).unwrap_or_default();
    let home = Point::mean(fighters.iter().map(|it| it.at)).unwrap_or_default();
    let way_in = |place| axis::best(turn, place, fighters, &[]).map_or(f32::MAX, |axis| axis.cost);
    let mut places = Vec::from_iter(places.into_iter().map(|place| (way_in(place), place)));
    places.sort_by(|a, b| a.0.total_cmp(&b.0));
    places.truncate((fighters.len() as f32 / EACH_THRUST).round().max(1.0) as usize);
    operations.extend(
        places.into_iter().map(|(_, place)| tasking::begin(turn, MissionTask::Attack, place.clone())),
    );
    front::share_abreast(operations, fighters, (line - home).right());
}

/// A thrust that has taken its place leaves one platoon there, and goes for the nearest of `places`.
fn roll_on(turn: &Turn, operations: &mut Vec<Operation>, fighters: &[&Platoon], places: &[&KeyTerrain]) {
    let is_new = |it: &&&Platoon| operations.iter().all(|operation| !operation.members.contains(&it.id));
    let mut free = Vec::from_iter(fighters.iter().filter(is_new).map(|it| vec![*it]));
    for operation in operations.iter_mut() {
        let mut platoons = operation.platoons(turn);
        let has_taken = turn.holder(&operation.place) == Some(turn.side) && operation.stage == Stage::Holding;
        if has_taken && platoons.len() > 1 && turn.view.tick.since(operation.since) >= REST {
            platoons.sort_by_key(|it| (operation.place.outside(it.at).0 > 0.0, it.strength as u32));
            operation.set_members(vec![platoons.remove(0).id]);
            free.push(platoons);
        }
    }
    for group in free {
        let middle = centre_of_mass(group.iter().map(|it| (it.at, it.strength))).unwrap_or(group[0].at);
        let is_few = strength(group.iter().copied()) < TOO_FEW * strength(fighters.iter().copied());
        let cost = |place: &&&KeyTerrain| {
            let is_attacked = operations.iter().any(|it| it.place.at == place.at && !it.members.is_empty());
            (is_few && !is_attacked, (1000.0 * kilometres(middle, place.centre())) as u32)
        };
        let Some(next) = places.iter().min_by_key(cost) else { return };
        let index = operations.iter().position(|it| it.place.at == next.at).unwrap_or_else(|| {
            operations.push(tasking::begin(turn, MissionTask::Attack, (*next).clone()));
            operations.len() - 1
        });
        operations[index].members.extend(group.iter().map(|it| it.id));
    }
}
