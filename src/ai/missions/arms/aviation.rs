//! Attack helicopters keep beyond the reach of machine guns, whatever the phase.

use model::plan::Duty;
use terrain::Metres;

use crate::estimate::force::Platoon;
use crate::estimate::turn::{Turn, step};
use crate::ground::study::GroundStudy;
use crate::missions::attack::defenders;
use crate::missions::defence::killing_ground;
use crate::missions::operation::Operation;
use crate::tasks::post::Post;

/// They move when an enemy comes this near, and choose places this far from any.
const TOO_NEAR: Metres = Metres(1700.0);
const SAFE: Metres = Metres(2300.0);
const SEARCH: Metres = Metres(900.0);

/// A new battle position, if the present one will not do.
pub fn battle_position(turn: &Turn, flight: &Platoon, operation: &Operation) -> Option<Post> {
    let (place, ours) = (&operation.place, turn.holder(&operation.place) == Some(turn.side));
    let sound = |post: &Post| {
        post.duty == Duty::Overwatch
            && turn.intel.near(post.at.centre(), TOO_NEAR).next().is_none()
            && (ours || place.outside(post.at.centre()) > TOO_NEAR)
    };
    if operation.posts.get(&flight.id).is_some_and(sound) {
        return None;
    }
    let (aims, back) = if ours {
        (killing_ground(turn, place), 0.5 * SAFE.0)
    } else {
        (defenders(turn, place), SAFE.0 + 0.7 * SEARCH.0)
    };
    let nearest = turn
        .intel
        .near(flight.at, SAFE)
        .map(|enemy| enemy.at)
        .min_by_key(|at| at.distance(flight.at).0 as u32);
    let area = match nearest {
        Some(enemy) => step(enemy, (flight.at - enemy).direction(), SAFE.0 + 0.7 * SEARCH.0),
        None => step(
            place.centre(),
            if ours { -place.front() } else { (flight.at - place.centre()).direction() },
            back,
        ),
    };
    let spot = GroundStudy::new(turn.view, turn.view.setting.map.clamp(area), SEARCH, &aims).take(
        flight,
        |reading, spot| {
            let threatened = turn.intel.near(spot.point(), SAFE).next().is_some()
                || !ours && place.outside(spot.point()) < SAFE;
            reading.field_of_fire(spot, turn.range(flight)) - 2.0 * f32::from(threatened)
        },
    )?;
    Some(Post::new(
        Duty::Overwatch,
        spot.at,
        place.centre(),
        "fires its missiles from beyond the reach of guns",
    ))
}
