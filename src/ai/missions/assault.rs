//! The assault: each platoon goes for its own part of the place, and then for whoever still holds out there.

use model::plan::Duty;
use nav::{Mark, PathMode};
use terrain::{Cell, Metres, Point};

use super::attack::FIRST_ECHELON;
use super::operation::{OUTSKIRTS, Operation};
use crate::estimate::force::{Arm, Platoon};
use crate::estimate::turn::{Turn, step};
use crate::ground::study::{cells_between, closeness};
use crate::ground::survey::KeyTerrain;
use crate::tasks::dispatch::OrdersSent;
use crate::tasks::post::Post;

/// An assault makes for this share of the radius from the middle. Further in, it would be among the
/// defenders before it had seen them.
const FOOTHOLD: f32 = 0.7;
/// The hazard of a cell from which a platoon counts as having broken cover.
const IN_VIEW: f32 = 0.005;
/// The share of woods and houses that blinds a tank, and the most cells by which it keeps out of them.
const CLOSE_COUNTRY: f32 = 0.4;
const TANKS_STAY_BACK: u8 = 20;
/// A way round an obstacle is taken unless it is this many times the way through, or so many for engineers.
const LONGEST_BYPASS: (f32, f32) = (6.0, 3.6);

/// The least front of each platoon.
const LANE: f32 = 100.0;
/// After so many seconds, fire support that has nothing to fire at goes in too.
const IDLE_SUPPORT: u32 = 300;

pub fn is_obstacle(turn: &Turn, cell: Cell) -> bool {
    [Mark::Mines, Mark::Ditch, Mark::Wire].into_iter().any(|mark| turn.view.nav.has_mark(cell, mark))
}

/// Where the platoon of this rank from the left, among so many, enters the place.
fn sector(turn: &Turn, operation: &Operation, rank: usize, count: usize) -> Point {
    let (place, axis) = (&operation.place, operation.axis);
    let front = (2.0 * place.radius.0).max(LANE * count as f32);
    let offset = ((rank as f32 + 0.5) / count as f32 - 0.5) * front;
    let lane =
        (step(step(place.centre(), axis.right(), offset), axis, place.radius.0) - place.centre()).direction();
    let beside = (offset.abs() - place.radius.0).max(0.0).copysign(offset);
    turn.view.setting.map.clamp(step(
        step(place.centre(), lane, FOOTHOLD * place.radius.0),
        axis.right(),
        beside,
    ))
}

/// Gives each platoon on the start line its own objective, so that no lanes cross.
pub fn share_out(turn: &Turn, operation: &mut Operation) {
    let across = operation.axis.right();
    let mut line = Vec::from_iter(
        operation
            .posts
            .iter()
            .filter(|(_, post)| post.then.is_some())
            .map(|(id, post)| (post.at.centre().dot(across), *id)),
    );
    line.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (rank, (_, id)) in line.iter().enumerate() {
        let to = sector(turn, operation, rank, line.len()).cell();
        operation.posts.entry(*id).and_modify(|post| post.then = Some(to));
    }
}

pub fn conduct(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon], dispatch: &OrdersSent) {
    let (place, axis) = (&operation.place, operation.axis);
    let mut abreast = platoons.to_vec();
    abreast.sort_by(|a, b| a.at.dot(axis.right()).total_cmp(&b.at.dot(axis.right())));
    let stays_back = |platoon: &&Platoon| {
        operation
            .posts
            .get(&platoon.id)
            .is_some_and(|post| matches!(post.duty, Duty::SupportByFire | Duty::Reserve))
    };
    let nobody_goes_in = platoons.iter().all(stays_back);
    let mut room =
        FIRST_ECHELON.saturating_sub(platoons.iter().filter(|platoon| !stays_back(platoon)).count());
    let has_infantry = platoons.iter().any(|platoon| platoon.has_infantry && platoon.arm == Arm::Infantry);
    let stalled = nobody_goes_in || turn.view.tick.since(operation.since) >= IDLE_SUPPORT;

    for (rank, platoon) in abreast.iter().enumerate() {
        let sector = sector(turn, operation, rank, abreast.len());
        let to = match operation.posts.get(&platoon.id) {
            None => sector,
            Some(Post { then: Some(to), .. }) => to.centre(),
            Some(post) if post.duty == Duty::Assault && is_barred(turn, platoon, post) => post.at.centre(),
            Some(post) if dispatch.is_pursuing(platoon, post) => continue,
            Some(post) => match post.duty {
                Duty::SupportByFire if !stalled || (platoon.arm.stands_off() && !nobody_goes_in) => continue,
                Duty::SupportByFire | Duty::Reserve if room == 0 => continue,
                Duty::Assault if platoon.under_fire => continue,
                Duty::Assault => match holdout(turn, place, platoon) {
                    Some(enemy) if enemy.distance(post.at.centre()) > near_enough(platoon) => enemy,
                    _ if place.outside(platoon.at).0 > 0.0 && place.outside(post.at.centre()).0 > 0.0 => {
                        place.centre()
                    }
                    // Defenders who hold their fire are found only by going through the place.
                    None if turn.is_subordinate && (platoon.has_infantry || !has_infantry) => place.centre(),
                    _ => continue,
                },
                _ => {
                    room = room.saturating_sub(1);
                    sector
                }
            },
        };
        // Among houses and trees the infantry leads, and the tanks stop at the edge.
        let close = |at: &Point| closeness(&turn.view.setting.map, at.cell(), Metres(90.0)) > CLOSE_COUNTRY;
        let mut back =
            (0..TANKS_STAY_BACK).map(|cells| turn.view.setting.map.clamp(to + axis * f32::from(cells)));
        let (aim, to) =
            (to, back.find(|at| platoon.has_infantry || !has_infantry || !close(at)).unwrap_or(to));
        let is_sent = |post: &Post| {
            post.duty == Duty::Assault && post.at == to.cell() && !is_barred(turn, platoon, post)
        };
        if operation.posts.get(&platoon.id).is_some_and(is_sent) {
            continue;
        }
        let watching = step(to, -axis, 500.0);
        let post = match breach_point(turn, platoon, to) {
            Some(at) => Post::new(Duty::Breach, at, watching, "clears a lane, as the way round is too long"),
            None if to.cell() != aim.cell() => Post::new(
                Duty::Assault,
                to.cell(),
                watching,
                "stops outside the houses and trees, and leaves them to the infantry",
            ),
            None => Post::new(Duty::Assault, to.cell(), watching, format!("goes in to clear {}", place.name)),
        };
        // The part of the axis that lies beyond the start line.
        let is_ahead = |at: &Cell| {
            place.outside(at.centre()).0 > 0.0 && at.distance(place.at) < platoon.at.distance(place.centre())
        };
        let sets_out = operation.posts.get(&platoon.id).is_some_and(|post| post.then.is_some());
        let via = operation.mission.via.iter().copied().filter(|at| sets_out && is_ahead(at)).collect();
        operation.posts.insert(platoon.id, Post { via, ..post });
    }
    if operation.since == turn.view.tick {
        synchronise(turn, operation, platoons);
    }
}

/// Whether it has been right through the place, or as far into it as it can get.
pub fn has_swept(operation: &Operation, platoons: &[&Platoon], dispatch: &OrdersSent) -> bool {
    let place = &operation.place;
    let has_infantry = platoons.iter().any(|platoon| platoon.has_infantry);
    platoons.iter().filter(|platoon| platoon.has_infantry || !has_infantry).any(|platoon| {
        let is_through = |post: &Post| post.at == place.at && !dispatch.is_pursuing(platoon, post);
        place.outside(platoon.at).0 <= 0.0
            && !platoon.firing
            && !platoon.under_fire
            && operation.posts.get(&platoon.id).is_some_and(is_through)
    })
}

/// Holds back those with less far to go, so that all come into the defenders' view together.
fn synchronise(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon]) {
    const LONGEST_WAIT: f32 = 180.0;
    let map = &*turn.view.setting.map;
    let seconds_hidden = |platoon: &&Platoon| {
        let Some(post) = operation.posts.get(&platoon.id).filter(|post| post.duty == Duty::Assault) else {
            return 0.0;
        };
        let lane = cells_between(map, platoon.at, post.at.centre()).step_by(2);
        let hidden = lane.take_while(|cell| turn.hazard_at(cell.centre()) < IN_VIEW);
        hidden
            .map(|cell| 2.0 / (0.87 * platoon.speed() * map.figures(cell).tracked.max(0.3)))
            .sum::<f32>()
            .min(LONGEST_WAIT)
    };
    let times: Vec<f32> = platoons.iter().map(seconds_hidden).collect();
    let longest = times.iter().copied().fold(0.0, f32::max);
    for (platoon, seconds) in platoons.iter().zip(times) {
        if let Some(post) = operation
            .posts
            .get_mut(&platoon.id)
            .filter(|post| matches!(post.duty, Duty::Assault | Duty::Breach))
        {
            post.start =
                Some(operation.h_hour.max(turn.view.tick + turn.order_delay()) + (longest - seconds) as u32);
        }
    }
}

/// Whether an assault has run into an obstacle that was not known when it set out.
fn is_barred(turn: &Turn, platoon: &Platoon, post: &Post) -> bool {
    let ahead = cells_between(&turn.view.setting.map, platoon.at, post.at.centre());
    ahead.take(if platoon.no_route { usize::MAX } else { 12 }).any(|cell| is_obstacle(turn, cell))
}

/// Men in a house may not be found until squads are at its door.
fn near_enough(platoon: &Platoon) -> Metres {
    Metres(if platoon.has_infantry { 20.0 } else { 100.0 })
}

fn holdout(turn: &Turn, place: &KeyTerrain, platoon: &Platoon) -> Option<Point> {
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
    let longest = if platoon.arm == Arm::Engineers { LONGEST_BYPASS.1 } else { LONGEST_BYPASS.0 };
    bypass.is_none_or(|route| route.length.0 > longest * from.distance(beyond).0).then_some(beyond)
}
