//! Scouts watch what the plan most needs to know, and call the artillery onto it.

use model::plan::Duty;
use terrain::{Cell, Metres};

use crate::estimate::force::Platoon;
use crate::estimate::turn::{Turn, step};
use crate::ground::study::{GroundStudy, across_water};
use crate::ground::survey::KeyTerrain;
use crate::missions::attack::defenders;
use crate::missions::defence::killing_ground;
use crate::tasks::post::Post;

/// How far short of a place its post is looked for, and within what radius.
const DISTANCE: Metres = Metres(1500.0);
const SEARCH: Metres = Metres(800.0);
/// A scout keeps this far from known enemies, and from a place that they may hold.
const STAND_OFF: Metres = Metres(700.0);

/// A hidden post that overlooks a place, or its approaches if the place is the side's own.
pub fn observation_post(turn: &Turn, scouts: &Platoon, place: &KeyTerrain) -> Option<Post> {
    let holder = turn.holder(place);
    let ours = holder == Some(turn.side);
    let (area, aims, reason) = if ours {
        let ahead = step(place.centre(), place.front(), place.radius.0 + 300.0);
        (ahead, killing_ground(turn, place), format!("watches the approaches to {}", place.name))
    } else {
        let short =
            step(place.centre(), (scouts.at - place.centre()).direction(), place.radius.0 + DISTANCE.0);
        (short, defenders(turn, place), format!("finds out who is in {}", place.name))
    };
    let area = turn.view.setting.map.clamp(area);
    let range = Metres(turn.view.setting.visibility(turn.view.tick).0.min(2500.0));
    let enemies: Vec<_> =
        turn.intel.near(area, Metres(SEARCH.0 + STAND_OFF.0)).map(|enemy| enemy.at).collect();
    let spot = GroundStudy::new(turn.view, area, SEARCH, &aims).take(scouts, |reading, spot| {
        let exposed = enemies.iter().any(|enemy| enemy.distance(spot.point()) < STAND_OFF)
            || (ours && across_water(&turn.view.setting.map, spot.point(), place.centre()))
            || (!ours && place.outside(spot.point()).0 < STAND_OFF.0.min(range.0) / 2.0);
        2.0 * reading.field_of_fire(spot, range).sqrt() + 1.5 * spot.shelter - 2.0 * f32::from(exposed)
    })?;
    let watching = if ours { place.enemy_start } else { place.centre() };
    Some(Post::new(Duty::Scout, spot.at, watching, reason))
}

/// A hidden post on the near bank, from which to watch a prepared bridge and blow it.
pub fn firing_point(turn: &Turn, scouts: &Platoon, bridge: Cell, behind: &KeyTerrain) -> Option<Post> {
    let (map, range) = (&turn.view.setting.map, turn.view.setting.figures.engineers.firing_range);
    let back = (behind.centre() - bridge.centre()).direction();
    let (area, beyond) =
        (map.clamp(step(bridge.centre(), back, 0.5 * range)), step(bridge.centre(), -back, 400.0));
    let spot = GroundStudy::new(turn.view, area, Metres(0.35 * range), &[bridge.centre(), beyond])
        .take(scouts, |reading, spot| reading.exposure(spot) + spot.shelter)?;
    Some(Post::new(Duty::Scout, spot.at, bridge.centre(), "watches the bridge, ready to blow it"))
}
