//! Holding a place: a garrison inside it, guns and missiles that cover it from around, and a reserve
//! that counter-attacks.

use std::collections::BTreeMap;

use model::plan::{Duty, MissionTask, Stage};
use terrain::{Cell, Metres, Point};

use super::operation::Operation;
use crate::estimate::danger::OUTGUNNED;
use crate::estimate::force::{Arm, Platoon, centre_of_mass, strength};
use crate::estimate::siting::as_hide;
use crate::estimate::turn::{Turn, step};
use crate::ground::study::{GroundStudy, Spot, across_water, best_cell, in_sight};
use crate::ground::survey::KeyTerrain;
use crate::tasks::dispatch::OrdersSent;
use crate::tasks::post::Post;

/// Metres before a place out to which its defence is sited to fire.
const KILLING_RANGE: f32 = 1500.0;
/// Where an attack round an open flank will drive: degrees off the front, and shares of that range.
const OPEN_FLANK: [(f32, f32); 4] = [(90.0, 0.5), (80.0, 1.0), (120.0, 0.6), (110.0, 1.0)];
/// The cosine of a flank within which another objective guards it.
const GUARDED: f32 = 0.6;
/// What being seen from far beyond that takes from a position.
const SEEN_FROM_AFAR: f32 = 1.0;
/// How far outside the place a small defence reaches; a large one needs more room.
const DEPTH: f32 = 500.0;
const ROOM_EACH: f32 = 110.0;
/// What it takes from a tank's or a launcher's position to be at the very edge of a prepared defence,
const IN_THE_MELEE: f32 = 8.0;
/// and from any position that it would have to drive to, and so leave its trenches.
const UNDUG: f32 = 10.0;
/// A garrison stands this share of the radius from the middle at most, so that all of it counts.
const WELL_INSIDE: f32 = 0.65;
/// A platoon this near its edge can help to hold it.
const IN_SUPPORT: Metres = Metres(2000.0);
/// An enemy this near can fire on whoever moves about a place.
const UNDER_HIS_GUNS: Metres = Metres(2200.0);
/// The fewest platoons that can spare a reserve.
const FEWEST_FOR_RESERVE: usize = 4;

pub fn conduct(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon], dispatch: &OrdersSent) {
    if operation.stage != Stage::Holding {
        operation.enter(turn, Stage::Holding);
    }
    operation.give_up_overlooked_posts(turn, platoons);
    // A counter-attack that has run its course, or a post that cannot be reached, frees its platoon.
    for platoon in platoons {
        let spent = |post: &Post| {
            !dispatch.is_pursuing(platoon, post) && (post.duty == Duty::Assault || platoon.no_route)
        };
        if operation.posts.get(&platoon.id).is_some_and(spent) {
            operation
                .posts
                .insert(platoon.id, stand(&operation.place, platoon, "holds the ground that it has reached"));
        }
    }
    if platoons.iter().any(|platoon| !operation.posts.contains_key(&platoon.id)) {
        site(turn, operation, platoons);
    }
    counter_attack(turn, operation, platoons);
}

fn stand(place: &KeyTerrain, platoon: &Platoon, reason: &str) -> Post {
    let watching = step(platoon.at, place.front(), 1000.0);
    Post::new(Duty::Defend, platoon.at.cell(), watching, reason)
}

/// The ground to be swept by fire: the approach, its crossing, both flanks and the place itself.
pub fn killing_ground(turn: &Turn, place: &KeyTerrain) -> Vec<Point> {
    let centre = place.centre();
    let seen =
        turn.intel.near(centre, Metres(place.radius.0 + 2500.0)).map(|enemy| (enemy.at, enemy.strength));
    let front = centre_of_mass(seen).map_or(place.front(), |mass| (mass - centre).direction()).bearing();
    let out = |turn: f32, metres: f32| step(centre, front.turned(turn).direction(), place.radius.0 + metres);
    let depth = KILLING_RANGE;
    let mut aims = vec![
        centre,
        out(0.0, 0.25 * depth),
        out(-20.0, 0.75 * depth),
        out(20.0, 0.75 * depth),
        out(-55.0, 0.45 * depth),
        out(55.0, 0.45 * depth),
    ];
    let is_prepared = turn.started_with(place) == Some(turn.side) && !turn.is_subordinate;
    for hand in [-1.0, 1.0].into_iter().filter(|_| is_prepared) {
        let flank = front.turned(90.0 * hand).direction();
        let guards =
            |it: &KeyTerrain| it.at != place.at && (it.centre() - centre).direction().dot(flank) >= GUARDED;
        if !turn.places.iter().any(guards) {
            aims.extend(OPEN_FLANK.map(|(degrees, share)| out(degrees * hand, share * depth)));
        }
    }
    let way_in = place.crossing.iter().chain(&place.approach).map(|cell| cell.centre());
    aims.extend(way_in.filter(|at| place.outside(*at).0 <= depth));
    aims
}

/// The high ground well beyond the killing ground, from which an attacker would like to shoot it out.
fn far_crests(turn: &Turn, place: &KeyTerrain) -> Vec<Point> {
    const TURNS: [f32; 5] = [-44.0, -22.0, 0.0, 22.0, 44.0];
    let (map, front) = (&*turn.view.setting.map, place.front().bearing());
    let crest = |turn: f32, metres: f32| {
        let middle = map.clamp(step(place.centre(), front.turned(turn).direction(), metres)).cell();
        best_cell(map, middle, 3, place.centre()).unwrap_or(middle).centre()
    };
    TURNS.into_iter().flat_map(|turn| [2200.0, 2800.0, 3400.0].map(|metres| crest(turn, metres))).collect()
}

/// Finds posts for the platoons that have none: infantry first, since it makes the garrison.
fn site(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon]) {
    let (place, weights) = (&operation.place, turn.weights());
    // With time to prepare, long weapons cover the place from around it, where its attackers cannot close on them.
    let is_prepared = platoons.iter().all(|platoon| turn.may_set_down(platoon))
        && turn.deploying
        && turn.holder(place) == Some(turn.side);
    let stand_off = if is_prepared { weights.stand_off } else { 0.0 };
    let depth = DEPTH.max(ROOM_EACH * (platoons.len() as f32).sqrt() * 2.0).max(stand_off + ROOM_EACH);
    let aims = killing_ground(turn, place);
    let watching = Point::mean(aims[1..].iter().copied()).unwrap_or(place.enemy_start);
    let mut inner = GroundStudy::new(turn.view, place.centre(), Metres(place.radius.0 * WELL_INSIDE), &aims);
    let mut outer = GroundStudy::new(turn.view, place.centre(), Metres(place.radius.0 + depth), &aims);
    for post in operation.posts.values() {
        inner.occupy(post.at);
        outer.occupy(post.at);
    }
    let crests = far_crests(turn, place);
    let overlooked = |spot: &Spot| {
        crests.iter().filter(|crest| in_sight(turn.view, spot.point(), **crest)).count() as f32
            / crests.len() as f32
    };
    let overlooked: BTreeMap<Cell, f32> =
        inner.spots().chain(outer.spots()).map(|spot| (spot.at, overlooked(spot))).collect();
    let under_guns = turn.as_overlooked(&[&inner, &outer]);
    // Ground that has just been taken is still under the enemy's guns, so nobody moves about on it.
    let captured = turn.holder(place) == Some(turn.side)
        && turn.started_with(place) != Some(turn.side)
        && (!turn.is_subordinate || operation.mission.task == MissionTask::Attack)
        && turn
            .intel
            .near(place.centre(), UNDER_HIS_GUNS)
            .any(|enemy| turn.view.tick.since(enemy.last_seen) < 300);
    let total = strength(platoons.iter().copied());
    let mut waiting: Vec<&Platoon> =
        platoons.iter().copied().filter(|platoon| !operation.posts.contains_key(&platoon.id)).collect();
    waiting.sort_by_key(|platoon| {
        (!platoon.dug_in || turn.deploying, platoon.arm, platoon.at.distance(place.centre()).0 as u32)
    });

    for platoon in waiting {
        let posted = |test: &dyn Fn(&Post) -> bool| {
            strength(
                platoons.iter().copied().filter(|other| operation.posts.get(&other.id).is_some_and(test)),
            )
        };
        let garrison = posted(&|post| place.outside(post.at.centre()).0 <= 0.0);
        let reserve = posted(&|post| post.duty == Duty::Reserve);
        let firing = turn.as_firing_position(platoon, &outer);
        let firing = |reading: &GroundStudy, spot: &Spot| {
            firing(reading, spot) - SEEN_FROM_AFAR * overlooked[&spot.at] - under_guns(spot)
        };
        let forward =
            |spot: &Spot| Metres::from_cells((spot.point() - place.centre()).dot(place.front())).0 / 1000.0;
        let garrisons = garrison == 0.0 || (garrison < weights.garrison * total && !platoon.arm.stands_off());
        let in_reserve = platoons.len() >= FEWEST_FOR_RESERVE
            && (turn.is_subordinate || !turn.is_paid_for_time())
            && platoon.arm == Arm::Tanks
            && reserve + platoon.strength / 2.0 < weights.reserve * total;

        let within = |margin: Metres| place.outside(platoon.at) <= margin;
        let settled = |margin: Metres| within(if garrison > 0.0 { margin } else { Metres(0.0) });
        let (duty, spot, reason) = if platoon.dug_in && settled(IN_SUPPORT) && !turn.may_set_down(platoon) {
            (Duty::Defend, None, "stays where it has dug in")
        } else if captured && settled(IN_SUPPORT) && turn.guns_bearing_on(platoon.at) < OUTGUNNED {
            (Duty::Defend, None, "holds the ground that it has reached")
        } else if garrisons && platoon.arm != Arm::Helicopters {
            let spot = inner.take(platoon, firing);
            spot.inspect(|spot| outer.occupy(spot.at));
            (Duty::Defend, spot.map(|spot| spot.at).or(Some(place.at)), "garrisons the objective")
        } else if in_reserve {
            let behind = step(place.centre(), -place.front(), place.radius.0 + 300.0);
            let approach = turn.approach(platoon, outer.centre, outer.radius, weights.wariness);
            let spot = outer.take(platoon, |reading, spot| {
                as_hide(reading, spot, behind) - under_guns(spot) - weights.haste * approach.cost(spot.at)
            });
            (Duty::Reserve, spot.map(|spot| spot.at), "waits in dead ground to counter-attack")
        } else {
            let (line, reason) = match platoon.arm.stands_off() {
                true => (-0.4, "covers the approach from depth"),
                false => (0.0, "has a field of fire over the approach"),
            };
            let map = &turn.view.setting.map;
            let spot = outer.take(platoon, |reading, spot| {
                let cut_off = across_water(map, spot.point(), place.centre());
                let misplaced = if stand_off > 0.0 {
                    let too_near = (1.0 - place.outside(spot.point()).0 / stand_off).max(0.0);
                    IN_THE_MELEE * too_near * f32::from(!platoon.has_infantry)
                        + UNDUG * f32::from(!turn.is_in_zone(spot.at))
                } else {
                    (forward(spot) - line).max(0.0)
                };
                firing(reading, spot) - misplaced - f32::from(cut_off)
            });
            (Duty::Defend, spot.map(|spot| spot.at), reason)
        };
        let at = spot.unwrap_or(platoon.at.cell());
        let watching = outer
            .spots()
            .chain(inner.spots())
            .find(|spot| spot.at == at)
            .and_then(|spot| outer.best_aim(spot))
            .unwrap_or(watching);
        let post = Post::new(duty, at, watching, reason);
        let post = if operation.mission.task == MissionTask::Defend {
            operation.follow_axis(platoon, post)
        } else {
            post
        };
        operation.posts.insert(platoon.id, post);
    }
}

/// The reserve goes for an enemy who has broken in, if that and the garrison are a match for him. Nobody else leaves
/// his position: whoever drives up to a firefight loses it.
fn counter_attack(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon]) {
    let place = &operation.place;
    let intruders = || {
        turn.intel
            .near(place.centre(), place.radius)
            .filter(|enemy| turn.view.tick.since(enemy.last_seen) < 60)
    };
    let Some(at) = centre_of_mass(intruders().map(|enemy| (enemy.at, enemy.strength))) else { return };
    let garrison = strength(platoons.iter().copied().filter(|platoon| place.outside(platoon.at).0 <= 0.0));
    for platoon in platoons.iter().filter(|platoon| !platoon.busy && !platoon.firing) {
        let is_a_match = platoon.strength + garrison > intruders().map(|enemy| enemy.strength).sum();
        if let Some(post) =
            operation.posts.get_mut(&platoon.id).filter(|post| post.duty == Duty::Reserve && is_a_match)
        {
            *post = Post::new(Duty::Assault, at.cell(), at, "counter-attacks the enemy who has broken in");
        }
    }
}
