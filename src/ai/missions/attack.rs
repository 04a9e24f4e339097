//! An attack: form up in dead ground, set an H-hour, open fire, go in together, and hold what has been taken.

use model::plan::{Duty, Progress, Stage};
use model::{BatteryView, Task};
use terrain::{Metres, Point};

use super::operation::{OUTSKIRTS, Operation};
use super::support::GIVEN_ROOM;
use super::{assault, axis, defence, start_line};
use crate::estimate::force::{Arm, Platoon, centre_of_mass, strength};
use crate::estimate::turn::{Turn, step};
use crate::ground::study::{GroundStudy, closeness};
use crate::ground::survey::KeyTerrain;
use crate::tasks::dispatch::OrdersSent;
use crate::tasks::post::Post;

/// The most enemy positions that a plan reckons with.
const WATCHERS: usize = 8;
/// What an assault needs to clear a place, on top of the drive.
const CLEARING_SECONDS: f32 = 240.0;
/// The share of an attack that must have formed up before H-hour is set, and the most seconds that it waits for that.
const READY: f32 = 0.85;
const LONGEST_FORMING_UP: u32 = 900;
/// Metres from the place's edge at which those who fix the enemy, and those who support the assault, look for positions.
const FIXES_FROM: f32 = 2300.0;
const SUPPORTS_FROM: f32 = 850.0;
/// An assault that has lost this share of its strength, and has no foothold, has been thrown back.
const THROWN_BACK: f32 = 0.5;
/// The share of woods and houses in a place from which no infantry is kept back to support by fire.
const NEEDS_INFANTRY: f32 = 0.2;
const BESIDE: Metres = Metres(3000.0);
/// The most platoons in the first echelon. More would only crowd each other.
pub const FIRST_ECHELON: usize = 12;

/// Where the defenders are, or would be: some known positions, and the place itself.
pub fn defenders(turn: &Turn, place: &KeyTerrain) -> Vec<Point> {
    let known: Vec<Point> =
        turn.intel.near(place.centre(), Metres(place.radius.0 + 700.0)).map(|enemy| enemy.at).collect();
    let mut points: Vec<Point> =
        known.iter().copied().step_by(known.len().div_ceil(WATCHERS).max(1)).collect();
    points.push(place.centre());
    if known.len() < 3 {
        let (front, edge) = (place.front(), 0.7 * place.radius.0);
        points.extend(
            [front, -front, front.right(), -front.right()].map(|way| step(place.centre(), way, edge)),
        );
    }
    points
}

pub fn seconds_to_reach(place: &KeyTerrain, platoons: &[&Platoon]) -> f32 {
    let weighted =
        platoons.iter().map(|platoon| platoon.strength * platoon.seconds_to(place.centre()).min(900.0));
    weighted.sum::<f32>() / strength(platoons.iter().copied()).max(1.0)
}

/// Before it must set out, to take the place by the end of the battle.
pub fn seconds_to_spare(turn: &Turn, place: &KeyTerrain, platoons: &[&Platoon]) -> f32 {
    turn.seconds_left() as f32 - seconds_to_reach(place, platoons) - CLEARING_SECONDS
}

pub fn conduct(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon], dispatch: &OrdersSent) {
    if let Some(stage) = next_stage(turn, operation, platoons, dispatch) {
        enter(turn, operation, platoons, stage);
    }
    match operation.stage {
        Stage::FormingUp | Stage::Softening => form_up(turn, operation, platoons),
        Stage::Assault => assault::conduct(turn, operation, platoons, dispatch),
        _ => defence::conduct(turn, operation, platoons, dispatch),
    }
}

fn next_stage(
    turn: &Turn,
    operation: &Operation,
    platoons: &[&Platoon],
    dispatch: &OrdersSent,
) -> Option<Stage> {
    let (place, mission, now, own) =
        (&operation.place, &operation.mission, turn.view.tick, strength(platoons.iter().copied()));
    let (holder, enemy) = (turn.holder(place), turn.enemy_at(place, OUTSKIRTS));
    let is_late = seconds_to_spare(turn, place, platoons) <= 0.0;
    // The side's commander needs only the ground, and has other uses for the time.
    let is_clear = turn.enemy_at(place, Metres(0.0)) == 0.0;
    let is_cleared = !turn.is_subordinate || is_clear && assault::has_swept(operation, platoons, dispatch);
    let is_taken = holder == Some(turn.side) && enemy < 0.2 * own && is_cleared;
    let is_unguarded = || match turn.exit_for(place) == Some(turn.side) {
        true => turn.enemy_at(place, Metres(1000.0)) == 0.0 && turn.intel.unsighted() < 0.2 * own,
        false => holder != Some(turn.side.enemy()) && enemy <= 0.1 * own && !turn.is_subordinate,
    };
    let is_upon_it = || {
        centre_of_mass(platoons.iter().map(|it| (it.at, it.strength)))
            .is_some_and(|at| place.outside(at) <= OUTSKIRTS)
    };
    match operation.stage {
        Stage::Holding => {
            let holds_out =
                turn.is_subordinate && turn.intel.near(place.centre(), place.radius).any(|it| !it.moving);
            (holder == Some(turn.side.enemy()) || holds_out).then_some(Stage::Assault)
        }
        _ if is_taken => Some(Stage::Holding),
        Stage::Assault => {
            let has_foothold = platoons.iter().any(|platoon| place.outside(platoon.at).0 <= 0.0);
            let has_time = seconds_to_spare(turn, place, platoons) > 3.0 * CLEARING_SECONDS;
            (own < (1.0 - THROWN_BACK) * operation.began_with && !has_foothold && has_time)
                .then_some(Stage::FormingUp)
        }
        _ if mission.time.is_none() && (is_late || is_unguarded()) => Some(Stage::Assault),
        Stage::Received if mission.time.is_none() && is_upon_it() => Some(Stage::Assault),
        Stage::FormingUp => {
            // A subordinate does not wait for his neighbour's bridge.
            let is_its_own = |platoon| {
                !turn.is_subordinate || mission.formations.iter().any(|it| turn.view.is_within(platoon, *it))
            };
            let is_bridging = turn
                .view
                .marches
                .iter()
                .filter(|march| is_its_own(march.formation))
                .flat_map(|march| &march.waypoints)
                .any(|it| it.task == Task::LayBridge);
            let is_cut_off = platoons.iter().any(|platoon| platoon.no_route);
            let is_ready = operation.readiness(platoons, dispatch) >= READY && !is_cut_off
                || now >= operation.forms_up_until;
            let is_time = mission.time.is_none_or(|time| now + preparation(turn, operation) >= time);
            (is_ready && is_time && !is_bridging).then_some(Stage::Softening)
        }
        // The orders must reach the platoons by then.
        Stage::Softening => (now + turn.order_delay() + turn.doctrine.turn_seconds >= operation.h_hour)
            .then_some(Stage::Assault),
        _ => Some(Stage::FormingUp),
    }
}

/// The seconds from setting H-hour until then.
fn preparation(turn: &Turn, operation: &Operation) -> u32 {
    let is_its_own = |it: &BatteryView| !turn.is_subordinate || turn.may_call(&operation.mission, it);
    let has_guns =
        turn.doctrine.fire_plan && turn.view.batteries.iter().any(|it| it.volleys_left > 0 && is_its_own(it));
    if has_guns { turn.weights().preparation as u32 } else { 0 }.max(2 * turn.order_delay())
}

fn enter(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon], stage: Stage) {
    let (now, was) = (turn.view.tick, operation.stage);
    let middle =
        centre_of_mass(platoons.iter().map(|it| (it.at, it.strength))).unwrap_or(operation.place.centre());
    if was == Stage::Assault && stage == Stage::FormingUp {
        operation
            .failed_from
            .push(turn.view.setting.map.clamp(step(operation.place.centre(), operation.axis, 1000.0)).cell());
        operation.progress = Some(Progress::InTrouble);
    } else if matches!(was, Stage::Received | Stage::Holding) {
        operation.axis = (middle - operation.place.centre()).direction();
        operation.posts.clear();
    }
    operation.enter(turn, stage);
    match stage {
        Stage::FormingUp => {
            let (place, mission, failed_from) =
                (&operation.place, &operation.mission, &operation.failed_from);
            let is_free = mission.via.is_empty() && mission.start_line.is_none();
            let rolls_on = is_free && failed_from.is_empty() && has_taken_ground_beside(turn, place);
            operation.flank = match is_free {
                true if rolls_on => Some(operation.axis),
                true => axis::best(turn, place, platoons, failed_from).map(|axis| axis.direction),
                false => None,
            };
            form_up(turn, operation, platoons);
            let drive = |platoon: &&Platoon| {
                operation.posts.get(&platoon.id).filter(|post| post.then.is_some()).map(|post| {
                    let from = turn.start_towards(platoon.at, post.at.centre());
                    post.seconds_for(&Platoon { at: from, ..(*platoon).clone() }) as u32
                })
            };
            let mut drives = Vec::from_iter(platoons.iter().filter_map(drive));
            drives.sort_unstable();
            let most = drives.get((drives.len() as f32 * READY) as usize).copied().unwrap_or(0);
            let longest = match is_free {
                true if rolls_on => 0,
                true => LONGEST_FORMING_UP,
                false => LONGEST_FORMING_UP + most,
            };
            operation.forms_up_until = now + longest;
            operation.h_hour = (now + longest.min(most + turn.order_delay()) + preparation(turn, operation))
                .max(operation.mission.time.unwrap_or_default());
        }
        Stage::Softening => {
            operation.h_hour =
                (now + preparation(turn, operation)).max(operation.mission.time.unwrap_or_default());
            operation.progress = operation.progress.or(Some(Progress::Ready));
        }
        Stage::Assault if was != Stage::Softening => operation.h_hour = now,
        Stage::Holding => operation.progress = Some(Progress::Done),
        _ => {}
    }
}

/// Whether the enemy's line has been broken next to a place. Then it is rolled up from there before he can turn.
fn has_taken_ground_beside(turn: &Turn, place: &KeyTerrain) -> bool {
    turn.view.setting.objectives.iter().zip(&turn.view.holders).any(|(objective, holder)| {
        *holder == Some(turn.side)
            && objective.held_by != *holder
            && objective.at.distance(place.at) <= BESIDE
    })
}

/// Finds posts for those who have none: the fire support, the first echelon on the start line, and the rest behind it.
fn form_up(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon]) {
    let is_new = |operation: &Operation, platoon: &Platoon| !operation.posts.contains_key(&platoon.id);
    if operation.posts.is_empty() {
        support_by_fire(
            turn,
            operation,
            &long_guns(turn, operation, platoons, turn.weights().fixing),
            FIXES_FROM,
        );
    } else if operation.stage == Stage::Softening
        && operation.since == turn.view.tick
        && operation.mission.support.is_empty()
    {
        let mut close = long_guns(turn, operation, platoons, turn.weights().fire_support);
        close.retain(|platoon| {
            operation.posts.get(&platoon.id).is_none_or(|post| post.duty != Duty::SupportByFire)
        });
        support_by_fire(turn, operation, &close, SUPPORTS_FROM);
    }
    let mut waiting = Vec::from_iter(platoons.iter().copied().filter(|platoon| is_new(operation, platoon)));
    if waiting.is_empty() {
        return;
    }
    waiting.sort_by_key(|platoon| (platoon.walks(), platoon.company, platoon.id));
    let in_line = operation.posts.values().filter(|post| post.then.is_some()).count();
    let first = FIRST_ECHELON.saturating_sub(in_line).min(waiting.len());
    let line = start_line::choose(turn, operation, &waiting, first);
    for (rank, (platoon, at)) in waiting.iter().zip(line).enumerate() {
        let watching = operation.place.centre();
        let post = match rank < first {
            true => Post {
                then: Some(operation.place.at),
                ..Post::new(Duty::Assemble, at, watching, "forms up in dead ground, to go in at H-hour")
            },
            false => Post::new(Duty::Reserve, at, watching, "follows in the second echelon"),
        };
        operation.posts.insert(platoon.id, operation.follow_axis(platoon, post));
    }
    let middle =
        Point::mean(operation.posts.values().filter(|post| post.then.is_some()).map(|post| post.at.centre()));
    operation.axis = middle.map_or(operation.axis, |middle| (middle - operation.place.centre()).direction());
    assault::share_out(turn, operation);
}

/// The missiles, and others with long guns up to a share of the whole, or one for each position that has been given.
fn long_guns<'a>(
    turn: &Turn,
    operation: &Operation,
    platoons: &[&'a Platoon],
    share: f32,
) -> Vec<&'a Platoon> {
    let mut chosen = platoons.to_vec();
    chosen.retain(|platoon| {
        platoon.arm != Arm::Engineers
            && (platoon.arm == Arm::Tanks || turn.range(platoon).0 > 2000.0 || platoon.arm.stands_off())
    });
    // Every squad is needed to clear houses and woods.
    let is_close =
        closeness(&turn.view.setting.map, operation.place.at, operation.place.radius) > NEEDS_INFANTRY;
    chosen.retain(|platoon| {
        !(is_close && platoon.arm == Arm::Infantry && operation.mission.support.is_empty())
    });
    chosen.sort_by_key(|platoon| (!platoon.arm.stands_off(), platoon.has_infantry));
    if !operation.mission.support.is_empty() {
        chosen.truncate(operation.mission.support.len().min(platoons.len() - 1));
        return chosen;
    }
    let mut spare = share * strength(platoons.iter().copied());
    // Somebody has to go in.
    chosen.truncate(platoons.len() - 1);
    chosen.retain(|platoon| {
        spare -= platoon.strength;
        spare >= 0.0 || platoon.arm.stands_off()
    });
    chosen
}

/// From about `metres` short of the place's edge, unless the mission says where.
fn support_by_fire(turn: &Turn, operation: &mut Operation, supporters: &[&Platoon], metres: f32) {
    let (place, map, mission) = (&operation.place, &turn.view.setting.map, &operation.mission);
    let axis = mission
        .start_line
        .or(mission.via.last().copied())
        .map_or(operation.axis, |at| (at.centre() - place.centre()).direction());
    let study =
        |centre, radius| GroundStudy::new(turn.view, map.clamp(centre), radius, &defenders(turn, place));
    let mut own_choice = None;
    for (rank, platoon) in supporters.iter().enumerate() {
        let mut given = mission.support.get(rank).map(|at| study(at.centre(), GIVEN_ROOM));
        let is_given = given.is_some();
        let study = given.as_mut().unwrap_or_else(|| {
            own_choice.get_or_insert_with(|| {
                study(step(place.centre(), axis, place.radius.0 + metres), Metres(1000.0))
            })
        });
        let (firing, range) = (turn.as_firing_position(platoon, study), turn.range(platoon));
        let too_near = |at: Point| (1.0 - place.outside(at).0 / 500.0).max(0.0);
        let spot = study.take(platoon, |study, spot| {
            firing(study, spot)
                - 3.0 * too_near(spot.point())
                - 5.0 * f32::from(study.field_of_fire(spot, range) == 0.0)
        });
        if let Some(spot) = spot.filter(|spot| is_given || study.field_of_fire(spot, range) > 0.0) {
            let watching = study.best_aim(&spot).unwrap_or(place.centre());
            let post = Post::new(
                Duty::SupportByFire,
                spot.at,
                watching,
                "fires on the defenders while the others close",
            );
            operation.posts.insert(platoon.id, post);
        }
    }
}
