//! Covering a place by fire. Whoever is halted and hull down when the other drives into view wins, so this is also
//! how a group meets an enemy who is making for the same place.

use std::collections::BTreeMap;

use model::plan::{Duty, MissionTask, Stage};
use model::{FormationId, Tick, UnitView};
use terrain::{Metres, Point};

use super::attack::defenders;
use super::operation::Operation;
use crate::estimate::force::{Platoon, centre_of_mass};
use crate::estimate::turn::{Turn, step};
use crate::ground::study::GroundStudy;
use crate::ground::survey::KeyTerrain;
use crate::tasks::post::Post;

/// Where an enemy who comes for a place will drive: degrees off his way in, and metres from the place.
const FAN: [(f32, f32); 11] = [
    (-80.0, 320.0),
    (-30.0, 320.0),
    (30.0, 320.0),
    (80.0, 320.0),
    (-60.0, 560.0),
    (-20.0, 560.0),
    (20.0, 560.0),
    (60.0, 560.0),
    (-35.0, 800.0),
    (0.0, 800.0),
    (35.0, 800.0),
];
/// The ground that is searched for positions, which grows with the number of platoons.
const ROOM: f32 = 700.0;
const ROOM_EACH: f32 = 100.0;
/// How far short of a place that the enemy has it is searched.
const STAND_OFF: f32 = 1500.0;
/// In open country it waits this many times further back, since whoever is nearer is seen driving up.
const IN_THE_OPEN: f32 = 3.5;
/// How far from a position that it has been given a platoon may stand.
pub const GIVEN_ROOM: Metres = Metres(200.0);

pub fn conduct(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon]) {
    if operation.stage == Stage::Received {
        operation.enter(turn, Stage::Covering);
    }
    operation.give_up_overlooked_posts(turn, platoons);
    let new =
        Vec::from_iter(platoons.iter().copied().filter(|platoon| !operation.posts.contains_key(&platoon.id)));
    let Some(from) = centre_of_mass(platoons.iter().map(|platoon| (platoon.at, platoon.strength)))
        .filter(|_| !new.is_empty())
    else {
        return;
    };
    let (place, map) = (&operation.place, &*turn.view.setting.map);
    let is_held = turn.is_subordinate || turn.holder(place) == Some(turn.side.enemy());
    let from =
        operation.mission.via.last().map_or(turn.start_towards(from, place.centre()), |last| last.centre());
    let short = match turn.weights().overwatch_distance {
        _ if is_held => STAND_OFF,
        usual if turn.is_open_country() => (IN_THE_OPEN * usual).min(STAND_OFF.max(usual)),
        usual => usual,
    };
    let area =
        step(place.centre(), (from - place.centre()).direction(), short.min(place.centre().distance(from).0));
    let room = Metres(ROOM + ROOM_EACH * (platoons.len() as f32).sqrt());
    let (area, room) =
        operation.mission.support.first().map_or((area, room), |given| (given.centre(), GIVEN_ROOM));
    let aims = if is_held { defenders(turn, place) } else { ways_in(place) };
    let reason = format!(
        "{} {}",
        if is_held { "fires from afar on whoever shows in" } else { "waits for the enemy to drive into" },
        place.name
    );
    post_on(
        turn,
        &mut operation.posts,
        &new,
        GroundStudy::new(turn.view, map.clamp(area), room, &aims),
        Duty::Overwatch,
        &reason,
    );
    for platoon in new {
        let post = operation.follow_axis(platoon, operation.posts[&platoon.id].clone());
        let start =
            operation.mission.time.map(|time| Tick(time.0.saturating_sub(post.seconds_for(platoon) as u32)));
        operation.posts.insert(platoon.id, Post { start, ..post });
    }
}

/// Whether a subordinate who supports should fire on his place now: at his time, or else as friends close on it.
pub fn is_called_for(turn: &Turn, operation: &Operation) -> bool {
    let closes = |unit: &UnitView| {
        unit.march.is_some()
            && turn.platoon(unit.platoon).is_none()
            && operation.place.outside(unit.at).0 < STAND_OFF
    };
    turn.is_subordinate
        && operation.mission.task == MissionTask::Support
        && operation
            .mission
            .time
            .map_or_else(|| turn.view.units.iter().any(closes), |time| turn.view.tick >= time)
}

/// Gives each of the platoons that has no post the best firing position that is left in a study.
pub fn post_on(
    turn: &Turn,
    posts: &mut BTreeMap<FormationId, Post>,
    platoons: &[&Platoon],
    mut study: GroundStudy,
    duty: Duty,
    reason: &str,
) {
    posts.values().for_each(|post| study.occupy(post.at));
    let under_guns = turn.as_overlooked(&[&study]);
    for platoon in platoons {
        posts.entry(platoon.id).or_insert_with(|| {
            let firing = turn.as_firing_position(platoon, &study);
            let spot = study.take(platoon, |study, spot| firing(study, spot) - under_guns(spot));
            let watching = spot.and_then(|spot| study.best_aim(&spot)).unwrap_or(study.middle_of_aims());
            Post::new(duty, spot.map_or(platoon.at.cell(), |spot| spot.at), watching, reason)
        });
    }
}

/// The place, the ground on the enemy's side of it, and his quickest way there.
fn ways_in(place: &KeyTerrain) -> Vec<Point> {
    let fan = FAN.map(|(degrees, metres)| {
        step(place.centre(), place.front().bearing().turned(degrees).direction(), metres)
    });
    let way = place.approach.iter().step_by(2).map(|cell| cell.centre());
    [place.centre()].into_iter().chain(fan).chain(way).collect()
}
