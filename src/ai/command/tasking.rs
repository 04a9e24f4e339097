//! Which mission each group has at its place: to cover it, to hold it, or to take it.

use model::plan::{Mission, MissionTask, Stage};
use terrain::Metres;

use crate::estimate::force::strength;
use crate::estimate::turn::Turn;
use crate::ground::survey::KeyTerrain;
use crate::missions::attack;
use crate::missions::operation::{OUTSKIRTS, Operation};

/// How many times better odds it wants for an attack while it is ahead.
const PRUDENCE: f32 = 2.0;
/// A side that is losing starts to take longer odds when it has this long to spare.
const TIME_TO_WORRY: f32 = 900.0;
/// After this long with nothing to fire at, the fear of an unsighted enemy begins to fade.
const QUIET_SECONDS: f32 = 600.0;
/// A place is entered at once if the enemy cannot be there until this much later.
const HEAD_START_SECONDS: f32 = 120.0;
/// The share of the losses that a side will bear at which it thinks of saving the rest.
const NEARLY_BROKEN: f32 = 0.85;

pub fn begin(turn: &Turn, task: MissionTask, place: KeyTerrain) -> Operation {
    Operation::new(Mission::new(Vec::new(), task, place.at), place, turn.view.tick)
}

/// A place that `is_contained` is watched and not attacked.
pub fn review(turn: &Turn, operation: &mut Operation, is_contained: bool) {
    let platoons = operation.platoons(turn);
    let (place, now, own) = (&operation.place, turn.view.tick, strength(platoons.iter().copied()));
    let (holder, enemy) = (turn.holder(place), turn.enemy_at(place, OUTSKIRTS));
    let (ours, theirs) = (holder == Some(turn.side), holder == Some(turn.side.enemy()));
    let (drive, to_spare) =
        (attack::seconds_to_reach(place, &platoons), attack::seconds_to_spare(turn, place, &platoons));
    let (lull, patience) = (now.since(operation.last_fighting) as f32, turn.weights().patience);
    let attacks = (!is_contained && dares(turn, operation, own, to_spare)).then_some(MissionTask::Attack);
    let is_main_effort = turn.started_with(place) == holder && own > 0.5 * strength(turn.fighters());
    let task = match (operation.mission.task, operation.stage) {
        (_, Stage::Withdrawn) => None,
        _ if theirs && has_failed(turn, place, own) => return operation.enter(turn, Stage::Withdrawn),
        (MissionTask::Support, Stage::Received) if theirs => {
            attacks.or(is_main_effort.then_some(MissionTask::Attack))
        }
        (MissionTask::Support, Stage::Received) => (ours
            || now.0 as f32 + drive + HEAD_START_SECONDS < place.enemy_seconds)
            .then_some(MissionTask::Defend),
        (MissionTask::Support, _) if turn.seems_unwanted(place) && lull >= patience => {
            Some(MissionTask::Defend)
        }
        (MissionTask::Support, _) if theirs && is_main_effort => Some(MissionTask::Attack),
        (MissionTask::Support, _) => {
            attacks.filter(|_| to_spare <= 0.0 || lull.min(turn.overdue(place)) >= patience)
        }
        (MissionTask::Attack, Stage::Holding) => Some(MissionTask::Defend),
        (MissionTask::Attack, _) => None,
        _ if theirs || !ours && enemy > 0.3 * own => attacks,
        _ => None,
    };
    operation.mission.formations.clone_from(&operation.members);
    task.into_iter().for_each(|task| operation.retask(task));
}

/// Whether the side is about to break, against an enemy who is known to be the stronger by far.
fn has_failed(turn: &Turn, place: &KeyTerrain, own: f32) -> bool {
    let nearly_broken = turn.view.attrition[turn.side]
        .is_some_and(|it| it.break_at < 100 && f32::from(it.lost) >= NEARLY_BROKEN * f32::from(it.break_at));
    nearly_broken && turn.exit_for(place).is_none() && turn.enemy_at(place, Metres(1500.0)) > own
}

/// A side that is winning wants better odds, and one that is losing takes worse as time runs out.
fn dares(turn: &Turn, operation: &Operation, own: f32, to_spare: f32) -> bool {
    let places = turn.view.holders.iter().filter(|holder| **holder != Some(turn.side)).count();
    // The longer that nothing stirs, the less likely it is that the rest of the enemy is there.
    let quiet = turn.view.tick.since(operation.last_fighting) as f32 / QUIET_SECONDS;
    let unsighted = turn.intel.unsighted() / places.max(1) as f32 / quiet.max(1.0);
    let need = if turn.lead() > 0.0 { PRUDENCE } else { (to_spare / TIME_TO_WORRY).clamp(0.0, 1.0) };
    own >= need * turn.weights().attack_odds * (turn.enemy_at(&operation.place, OUTSKIRTS) + unsighted)
}
