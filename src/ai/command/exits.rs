//! Leaving by an exit while there is still time.

use std::collections::BTreeMap;

use model::FormationId;
use model::grammar::in_a_sentence;
use model::plan::Duty;

use crate::estimate::force::Arm;
use crate::estimate::turn::Turn;
use crate::tasks::post::Post;

/// The seconds that a march to an exit is allowed for each that it should take, and to set out.
const MARGIN: (f32, f32) = (1.5, 180.0);

/// Sends each platoon to the exit at its last chance, unless it is the garrison of ground that is worth more.
pub fn leave(turn: &Turn, posts: &mut BTreeMap<FormationId, Post>) {
    let (view, mut garrisoned) = (turn.view, Vec::new());
    let objectives = &view.setting.objectives;
    let whole: f32 = view.units.iter().map(|unit| view.setting.rules[unit.kind].cost as f32).sum();
    for platoon in turn.platoons {
        let exits = objectives.iter().filter(|objective| objective.exit_for == Some(turn.side));
        let Some(exit) = exits.min_by_key(|exit| exit.at.centre().distance(platoon.at).0 as u32) else {
            return;
        };
        let drive = platoon.seconds_to(exit.at.centre());
        let left = turn.seconds_left() as f32;
        let under_way = || {
            view.marches.iter().any(|march| {
                march.formation == platoon.id && march.waypoints.last().is_some_and(|last| last.to == exit.at)
            })
        };
        if !(0.4 * drive..MARGIN.0 * drive + MARGIN.1).contains(&left) && !under_way() {
            continue;
        }
        let gain = exit.points as f32 * platoon.strength / whole.max(1.0);
        let holds = objectives
            .iter()
            .find(|it| it.exit_for.is_none() && it.at.centre().distance(platoon.at) <= it.radius);
        if let Some(held) = holds.filter(|it| {
            it.points as f32 + it.points_per_minute as f32 * left / 60.0 > gain
                && !garrisoned.contains(&it.at)
                && platoon.arm < Arm::Helicopters
        }) {
            garrisoned.push(held.at);
            continue;
        }
        posts.insert(
            platoon.id,
            Post::new(
                Duty::Claim,
                exit.at,
                exit.at.centre(),
                format!("makes for {}", in_a_sentence(&exit.name)),
            ),
        );
    }
}
