//! Towards the end, whoever can be spared drives into the objectives that seem to be empty.

use std::collections::BTreeMap;

use model::FormationId;
use model::plan::{Duty, Stage};
use terrain::{Class, Metres};

use crate::estimate::force::{Arm, Platoon};
use crate::estimate::turn::{Turn, kilometres, step};
use crate::ground::survey::KeyTerrain;
use crate::missions::arms::rear;
use crate::missions::operation::Operation;
use crate::tasks::post::Post;

const LAST_SECONDS: u32 = 1200;
/// The most hazard through which anyone is sent.
const RISK: f32 = 0.3;

pub fn send(turn: &Turn, operations: &[Operation], posts: &mut BTreeMap<FormationId, Post>) {
    let mut spare = Vec::from_iter(turn.platoons);
    spare.retain(|platoon| operations.iter().all(|operation| !operation.members.contains(&platoon.id)));
    // Until then, only scouts go, and only where the enemy has not come.
    let late = turn.seconds_left() <= LAST_SECONDS;
    spare.retain(|platoon| late || platoon.arm == Arm::Scouts);
    spare.retain(|platoon| {
        platoon.mover.mobility.class != Class::Air
            && posts.get(&platoon.id).is_none_or(|post| post.duty != Duty::Claim)
    });
    // A side that is behind has nothing to lose, so it sends more than one, through any danger.
    let behind = late && turn.lead() <= 0.0;
    let open = |place: &&KeyTerrain| {
        if late { turn.holder(place) != Some(turn.side) } else { turn.seems_unwanted(place) }
    };
    for place in turn.places.iter().filter(open) {
        // Nobody stumbles into a prepared position and finds it empty.
        let losing = behind && turn.holder(place) != Some(turn.side.enemy());
        if turn.started_with(place) == Some(turn.side.enemy())
            && turn.hazard_along(&[place.centre(), step(place.centre(), -place.front(), 600.0)]) > RISK
        {
            continue;
        }
        let claimed = posts.values().any(|post| post.duty == Duty::Claim && post.at == place.at);
        let attacked = operations
            .iter()
            .any(|operation| operation.place.at == place.at && operation.stage == Stage::Assault);
        if (claimed || attacked) && !losing
            || turn.enemy_at(place, Metres(if losing { 0.0 } else { 400.0 })) > 0.0
        {
            continue;
        }
        let drive = |platoon: &Platoon| kilometres(platoon.at, place.centre());
        let loss = |platoon: &Platoon| {
            platoon.strength / 200.0 + f32::from(rear::gun_range(turn, platoon).is_some())
        };
        let in_time = |platoon: &Platoon| platoon.seconds_to(place.centre()) < turn.seconds_left() as f32;
        let able = spare.iter().enumerate().filter(|(_, platoon)| in_time(platoon));
        let Some((index, platoon)) =
            able.min_by_key(|(_, platoon)| (1000.0 * (drive(platoon) + loss(platoon))) as u32)
        else {
            continue;
        };
        let safe = || turn.is_on_the_minute() && turn.hazard_along(&[platoon.at, place.centre()]) < RISK;
        if !claimed && !attacked && safe() || losing && turn.is_last_chance(platoon, place.centre()) {
            let reason = format!("claims {}, where no enemy is known to be", place.name);
            posts.insert(spare.remove(index).id, Post::new(Duty::Claim, place.at, place.enemy_start, reason));
        }
    }
}
