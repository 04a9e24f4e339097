//! A side that is paid for time: it fights on its first line with everything, and gives ground only when it must.

use model::plan::{MissionTask, Stage};
use terrain::Metres;

use super::tasking;
use crate::estimate::force::Platoon;
use crate::estimate::turn::Turn;
use crate::ground::survey::KeyTerrain;
use crate::missions::operation::Operation;
use crate::missions::{delay, front};

/// The next position of a delay is at least this much further from the enemy.
const ONE_BOUND: Metres = Metres(800.0);
/// A place shields another if it lies within this cosine of that one's way to the enemy, and not as near as this.
const IN_FRONT: f32 = 0.6;
const ONE_POSITION: Metres = Metres(400.0);

/// Whether the side starts with all the ground that it fights for, and scores for each minute that it keeps some.
pub fn is_wanted(turn: &Turn) -> bool {
    turn.is_paid_for_time() && turn.places.iter().all(|place| turn.started_with(place) == Some(turn.side))
}

/// Gives everyone an operation, unless it has no ground left.
pub fn conduct(turn: &Turn, operations: &mut Vec<Operation>, fighters: &[&Platoon]) -> bool {
    let line = front_line(turn);
    let Some(first) = line.first() else { return false };
    if operations.is_empty() {
        operations.extend(line.iter().map(|it| tasking::begin(turn, MissionTask::Defend, (*it).clone())));
        front::share_abreast(operations, fighters, (first.enemy_start - first.centre()).right());
    }
    for platoon in fighters {
        if operations.iter().all(|it| !it.members.contains(&platoon.id)) {
            let nearest =
                line.iter().min_by_key(|place| place.centre().distance(platoon.at).0 as u32).unwrap_or(first);
            at(turn, operations, nearest).members.push(platoon.id);
        }
    }
    true
}

fn at<'a>(turn: &Turn, operations: &'a mut Vec<Operation>, place: &KeyTerrain) -> &'a mut Operation {
    let index = operations.iter().position(|it| it.place.at == place.at).unwrap_or_else(|| {
        operations.push(tasking::begin(turn, MissionTask::Defend, place.clone()));
        operations.len() - 1
    });
    &mut operations[index]
}

/// The places that it holds, and that no other of them shields.
fn front_line<'a>(turn: &Turn<'a>) -> Vec<&'a KeyTerrain> {
    let own = || turn.places.iter().filter(|place| turn.holder(place) == Some(turn.side));
    let is_shielded = |place: &KeyTerrain| {
        let ahead = (place.enemy_start - place.centre()).direction();
        own().any(|other| {
            other.at.distance(place.at) > ONE_POSITION
                && (other.centre() - place.centre()).direction().dot(ahead) > IN_FRONT
        })
    };
    own().filter(|place| !is_shielded(place)).collect()
}

/// When its task is to buy time, hands the vehicles of a position that cannot be held to the next behind it. Says
/// whether any moved.
pub fn fall_back(turn: &Turn, operations: &mut Vec<Operation>) -> bool {
    let buys_time = turn.is_paid_for_time()
        || turn.view.setting.objectives.iter().any(|it| it.exit_for == Some(turn.side.enemy()));
    let pressed = |(index, operation): (usize, &Operation)| {
        let (place, platoons) = (&operation.place, operation.platoons(turn));
        let enemy =
            delay::pressure(turn, place.centre(), &platoons).filter(|_| operation.stage == Stage::Holding)?;
        let behind = |other: &&KeyTerrain| {
            turn.holder(other) == Some(turn.side)
                && other.centre().distance(enemy).0 > place.centre().distance(enemy).0 + ONE_BOUND.0
        };
        let next =
            turn.places.iter().filter(behind).min_by_key(|other| other.at.distance(place.at).0 as u32)?;
        platoons.iter().any(|platoon| !platoon.walks()).then_some((index, next))
    };
    let Some((index, behind)) = operations.iter().enumerate().filter(|_| buys_time).find_map(pressed) else {
        return false;
    };
    // Men on foot would be run down, so they stay and fight.
    let (staying, leaving): (Vec<_>, Vec<_>) =
        operations[index].members.iter().partition(|id| turn.platoon(**id).is_none_or(Platoon::walks));
    operations[index].set_members(staying);
    at(turn, operations, behind).members.extend(leaving);
    true
}
