//! Taking a place: mass in dead ground on the best axis, bring up the fire support, then go in.

use super::danger::Danger;
use super::dispatch::{Dispatch, Post};
use super::force::{Arm, Platoon, strength};
use super::ground::{Reading, across_water, cells_between, in_sight};
use super::operation::{OUTSKIRTS, Operation};
use super::survey::Place;
use super::turn::{Turn, as_hide, kilometres, step};
use crate::ai::plan::Duty;
use crate::nav::{Mark, PathMode};
use crate::terrain::{Cell, Class, Metres, Point};

/// The axes that are compared, in degrees from the direct one.
const AXES: [f32; 5] = [0.0, -35.0, 35.0, -70.0, 70.0];
/// The most enemy positions that a plan reckons with.
const WATCHERS: usize = 8;
/// With this much danger on the way to the assembly area, a platoon starts from where it is.
const WORTH_STAYING: f32 = 0.8;
/// A way round an obstacle is taken unless it is this many times the way through.
const LONGEST_BYPASS: f32 = 2.0;

/// Where the defenders are, or would be: some known positions, and the place itself.
pub fn defenders(turn: &Turn, place: &Place) -> Vec<Point> {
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

fn assembly_area(turn: &Turn, place: &Place, axis: Point) -> Point {
    turn.view.setting.map.clamp(step(place.centre(), axis, place.radius.0 + turn.weights().assembly_distance))
}

/// The direction from which the last stretch is most hidden, firmest, and least out of the way.
pub fn choose_axis(turn: &Turn, place: &Place, from: Point) -> Point {
    const STRIDE: usize = 4;
    let (map, watchers) = (&*turn.view.setting.map, defenders(turn, place));
    let danger = Danger::around(turn, place.centre());
    let direct = place.centre().bearing_to(from);
    let cost = |axis: Point| {
        let start = assembly_area(turn, place, axis);
        let lane: Vec<Cell> = cells_between(map, start, step(place.centre(), axis, place.radius.0)).collect();
        let share = |test: &dyn Fn(Cell) -> f32| {
            lane.iter().step_by(STRIDE).map(|cell| test(*cell)).sum::<f32>()
                / lane.len().div_ceil(STRIDE).max(1) as f32
        };
        let seen = |cell: Cell| watchers.iter().filter(|at| in_sight(turn.view, **at, cell.centre())).count();
        let exposure = share(&|cell| seen(cell) as f32 / watchers.len() as f32);
        let slow = share(&|cell| f32::from(map.figures(cell).trafficability(Class::Tracked, false) < 0.3));
        let barred =
            across_water(map, start, place.centre()) || lane.iter().any(|cell| is_obstacle(turn, *cell));
        let flanked = turn.intel.strength_near(start, Metres(700.0)) > 0.0;
        exposure
            + 0.6 * slow
            + f32::from(barred)
            + f32::from(flanked)
            + 0.3 * kilometres(from, start)
            + 0.5
                * turn.weights().wariness
                * (danger.along(from, start) + danger.along(start, place.centre()))
    };
    let axes = AXES.map(|degrees| direct.turned(degrees).direction()).map(|axis| (cost(axis), axis));
    axes.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(direct.direction(), |(_, axis)| axis)
}

fn is_obstacle(turn: &Turn, cell: Cell) -> bool {
    [Mark::Mines, Mark::Ditch, Mark::Wire].into_iter().any(|mark| turn.view.nav.has_mark(cell, mark))
}

pub fn assemble(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon]) {
    let Operation { place, posts, axis, .. } = operation;
    if platoons.iter().all(|platoon| posts.contains_key(&platoon.id)) {
        return;
    }
    let area = assembly_area(turn, place, *axis);
    let room = Metres(400.0 + 90.0 * (platoons.len() as f32).sqrt());
    let mut watchers = defenders(turn, place);
    let others: Vec<Point> = turn
        .intel
        .near(area, Metres(3000.0))
        .map(|enemy| enemy.at)
        .filter(|at| place.outside(*at).0 > 700.0)
        .collect();
    watchers.extend(others.iter().step_by(others.len().div_ceil(6).max(1)));
    let mut reading = Reading::new(turn.view, area, room, &watchers);
    let danger = Danger::around(turn, area);
    posts.values().for_each(|post| reading.occupy(post.at));
    for platoon in platoons {
        posts.entry(platoon.id).or_insert_with(|| {
            let too_near =
                |at: Point| (1.0 - place.outside(at).0 / turn.weights().assembly_distance).max(0.0);
            let spot = reading.take_minding(
                platoon,
                |reading, spot| {
                    as_hide(reading, spot, area)
                        - 2.0 * too_near(spot.point())
                        - 0.5 * kilometres(platoon.at, spot.point())
                },
                |at| turn.weights().wariness * danger.along(platoon.at, at),
            );
            // Better to start from further off than to be shot up on the way.
            let spot = spot.filter(|spot| danger.along(platoon.at, spot.point()) < WORTH_STAYING);
            Post::new(
                Duty::Assemble,
                spot.map_or(platoon.at.cell(), |spot| spot.at),
                place.centre(),
                "forms up in dead ground, so that the attack arrives together",
            )
        });
    }
}

/// Sends the missiles, and some of the others with long guns, to where they can fire on the defenders.
pub fn soften(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon]) {
    if operation.since == turn.view.tick {
        let mut supporters = platoons.to_vec();
        supporters.retain(|platoon| {
            platoon.arm == Arm::Tanks || turn.range(platoon).0 > 2000.0 || platoon.arm.stands_off()
        });
        supporters.sort_by_key(|platoon| !platoon.arm.stands_off());
        let mut spare = turn.weights().fire_support * strength(platoons.iter().copied());
        supporters.retain(|platoon| {
            spare -= platoon.strength;
            spare >= 0.0 || platoon.arm.stands_off()
        });
        support_by_fire(turn, operation, &supporters);
        supporters.retain(|platoon| {
            operation.posts.get(&platoon.id).is_some_and(|post| post.duty == Duty::SupportByFire)
        });
        synchronise(turn, operation, &supporters);
    }
    assemble(turn, operation, platoons);
}

fn support_by_fire(turn: &Turn, operation: &mut Operation, supporters: &[&Platoon]) {
    let Operation { place, posts, axis, .. } = operation;
    if supporters.is_empty() {
        return;
    }
    let area = assembly_area(turn, place, *axis);
    let mut reading = Reading::new(turn.view, area, Metres(1000.0), &defenders(turn, place));
    let (danger, flanks) = (Danger::around(turn, area), Danger::around(turn, area).besides(place));
    for platoon in supporters {
        let (firing, range) = (turn.as_firing_position(platoon), turn.range(platoon));
        let too_near = |at: Point| (1.0 - place.outside(at).0 / 500.0).max(0.0);
        let spot = reading.take_minding(
            platoon,
            |reading, spot| {
                let blind = reading.field_of_fire(spot, range) == 0.0;
                firing(reading, spot) - 3.0 * too_near(spot.point()) - 5.0 * f32::from(blind)
            },
            |at| turn.weights().wariness * danger.short_of(platoon.at, at) + flanks.at(at),
        );
        if let Some(spot) = spot.filter(|spot| reading.field_of_fire(spot, range) > 0.0) {
            let reason = "fires on the defenders while the others close";
            posts.insert(platoon.id, Post::new(Duty::SupportByFire, spot.at, place.centre(), reason));
        }
    }
}

/// Each platoon goes for its part of the place, and then for whoever still holds out there.
pub fn assault(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon], dispatch: &Dispatch) {
    const STALLED_SECONDS: u32 = 300;
    let Operation { place, posts, axis, since, .. } = operation;
    let across = axis.right();
    let mut abreast = platoons.to_vec();
    abreast.sort_by(|a, b| a.at.dot(across).total_cmp(&b.at.dot(across)));
    let nobody_goes_in =
        posts.len() == platoons.len() && posts.values().all(|post| post.duty == Duty::SupportByFire);
    let stalled = nobody_goes_in || turn.view.tick.since(*since) >= STALLED_SECONDS;

    for (rank, platoon) in abreast.iter().enumerate() {
        let offset = (2.0 * (rank as f32 + 0.5) / abreast.len() as f32 - 1.0) * 0.6 * place.radius.0;
        let sector = turn.view.setting.map.clamp(step(place.centre(), across, offset));
        let to = match posts.get(&platoon.id) {
            None => sector,
            Some(post) if post.duty == Duty::Assault && is_barred(turn, platoon, post) => post.at.centre(),
            Some(post) if dispatch.is_pursuing(platoon, post) => continue,
            Some(post) => match post.duty {
                Duty::SupportByFire if !stalled || (platoon.arm.stands_off() && !nobody_goes_in) => continue,
                Duty::Assault if platoon.under_fire => continue,
                Duty::Assault => match holdout(turn, place, platoon) {
                    Some(enemy) if enemy.distance(post.at.centre()).0 > 100.0 => enemy,
                    _ if place.outside(platoon.at).0 > 0.0 && place.outside(post.at.centre()).0 > 0.0 => {
                        sector
                    }
                    _ => continue,
                },
                _ => sector,
            },
        };
        let watching = step(to, -*axis, 500.0);
        let post = match breach_point(turn, platoon, to) {
            Some(at) => Post::new(Duty::Breach, at, watching, "clears a lane, as the way round is too long"),
            None => Post::new(Duty::Assault, to.cell(), watching, format!("goes in to clear {}", place.name)),
        };
        posts.insert(platoon.id, post);
    }
    if *since == turn.view.tick {
        synchronise(turn, operation, platoons);
    }
}

/// Holds back those with less far to go, so that all come into the defenders' view together.
fn synchronise(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon]) {
    const LONGEST_WAIT: f32 = 180.0;
    let (map, watchers) = (&*turn.view.setting.map, defenders(turn, &operation.place));
    let seconds_hidden = |platoon: &&Platoon| {
        let Some(post) = operation.posts.get(&platoon.id) else { return 0.0 };
        let lane = cells_between(map, platoon.at, post.at.centre()).step_by(2);
        let hidden =
            lane.take_while(|cell| !watchers.iter().any(|at| in_sight(turn.view, *at, cell.centre())));
        hidden
            .map(|cell| 2.0 / (0.85 * platoon.speed() * map.figures(cell).tracked.max(0.3)))
            .sum::<f32>()
            .min(LONGEST_WAIT)
    };
    let times: Vec<f32> = platoons.iter().map(seconds_hidden).collect();
    let longest = times.iter().copied().fold(0.0, f32::max);
    for (platoon, seconds) in platoons.iter().zip(times) {
        let delay = turn.view.formation(platoon.id).map_or(0, |formation| formation.delay);
        if let Some(post) = operation.posts.get_mut(&platoon.id) {
            post.start = Some(turn.view.tick + delay + (longest - seconds) as u32);
        }
    }
}

/// Whether an assault has run into an obstacle that was not known when it set out.
fn is_barred(turn: &Turn, platoon: &Platoon, post: &Post) -> bool {
    let ahead = cells_between(&turn.view.setting.map, platoon.at, post.at.centre());
    ahead.take(if platoon.no_route { usize::MAX } else { 12 }).any(|cell| is_obstacle(turn, cell))
}

fn holdout(turn: &Turn, place: &Place, platoon: &Platoon) -> Option<Point> {
    let enemies = turn.intel.near(place.centre(), Metres(place.radius.0 + OUTSKIRTS.0 / 2.0));
    enemies.map(|enemy| enemy.at).min_by_key(|at| at.distance(platoon.at).0 as u32)
}

/// The far side of a known obstacle in the platoon's way, unless it is better bypassed.
fn breach_point(turn: &Turn, platoon: &Platoon, to: Point) -> Option<Cell> {
    let (nav, map, mobility) = (&turn.view.nav, &*turn.view.setting.map, platoon.mover.mobility);
    let blocked = |cell: &Cell| is_obstacle(turn, *cell) && !nav.passable(*cell, mobility);
    let line = cells_between(map, platoon.at, to).skip_while(|cell| !blocked(cell));
    let beyond = line.filter(|cell| nav.passable(*cell, mobility)).nth(1)?;
    let from = nav.nearest_passable(platoon.at.cell(), mobility, 4)?;
    let bypass = nav.route(from, beyond, PathMode::Shortest, &[platoon.mover]);
    let longest = if platoon.arm == Arm::Engineers { 1.2 } else { LONGEST_BYPASS };
    bypass.is_none_or(|route| route.length.0 > longest * from.distance(beyond).0).then_some(beyond)
}
