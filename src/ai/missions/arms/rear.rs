//! Those who stay out of the fight: guns, headquarters, air defence, transport and spent platoons.

use model::plan::{Duty, MissionTask};
use model::{Battery, Recipient, radio};
use terrain::{Metres, Point};

use crate::estimate::force::{Arm, Platoon, centre_of_mass};
use crate::estimate::siting::as_hide;
use crate::estimate::turn::{Turn, step};
use crate::ground::study::{GroundStudy, first_in_reach};
use crate::missions::attack::defenders;
use crate::missions::operation::Operation;
use crate::tasks::post::Post;
use crate::tasks::ways::WORTH_AVOIDING;

/// An enemy this near makes them move.
const TOO_NEAR: Metres = Metres(1400.0);
/// They follow in bounds of this length, not at every step of those ahead.
const BOUND: Metres = Metres(1300.0);
/// Places for a headquarters are compared by how many of about this many platoons they reach.
const RADIO_SAMPLE: usize = 16;

/// A new post for a platoon that follows an operation, if its present one will no longer do.
pub fn follow(
    turn: &Turn,
    platoon: &Platoon,
    standing: Option<&Post>,
    operation: &Operation,
) -> Option<Post> {
    // Guns that have been shelled out of a place do not go back to it.
    let displaced = |post: &Post| {
        platoon.arm == Arm::Guns
            && !post.reached_by(platoon)
            && turn.view.marches.iter().any(|march| {
                march.formation == platoon.id && march.waypoints.last().is_some_and(|last| last.to != post.at)
            })
    };
    if standing.is_some_and(displaced) && !platoon.falling_back {
        let to = turn.view.latest_march(&Recipient::Formation(platoon.id))?.waypoints.last()?.to;
        return Some(Post::new(
            Duty::Follow,
            to,
            operation.place.centre(),
            "moves, as the enemy has found it",
        ));
    }
    let at = standing.map_or(platoon.at, |post| post.at.centre());
    if turn.intel.near(at, TOO_NEAR).any(|enemy| enemy.in_sight) {
        return withdraw(turn, platoon, "gets away from an enemy who has come too near");
    }
    let place = &operation.place;
    if operation.mission.task == MissionTask::Delay {
        return behind_a_delay(turn, platoon, at, operation);
    }
    let ahead = operation.platoons(turn).into_iter().map(|other| (other.at, other.strength));
    let (ahead, back) = (centre_of_mass(ahead)?, -place.front());
    let (wanted, reason) = match platoon.arm {
        Arm::Guns => {
            let range = gun_range(turn, platoon)?;
            if at.distance(place.centre()).0 + place.radius.0 + 700.0 < range.0 {
                return None;
            }
            // Never ahead of those whom it supports.
            let wanted =
                step(place.centre(), back, (0.5 * range.0).max(ahead.distance(place.centre()).0 + 800.0));
            (wanted, "moves up to keep the fighting in range")
        }
        Arm::Transport | Arm::Radar => return None,
        Arm::Supply => {
            let guns = turn.platoons.iter().filter(|other| other.arm == Arm::Guns && !other.busy);
            let emptiest = guns.min_by_key(|guns| {
                turn.view.units_of(guns.id).iter().map(|unit| (100.0 * unit.ammunition) as u32).min()
            });
            match emptiest.filter(|guns| turn.view.formation(guns.id).is_some_and(|it| it.low_ammunition)) {
                Some(guns) if at.distance(guns.at).0 > 60.0 => {
                    return Some(Post::new(Duty::Follow, guns.at.cell(), ahead, "takes shells to the guns"));
                }
                Some(_) => return None,
                None => (step(ahead, back, 2500.0), "stays within reach of the main body"),
            }
        }
        Arm::Headquarters => return command_post(turn, platoon, at, operation, step(ahead, back, 1500.0)),
        Arm::AirDefence => (step(ahead, back, 1000.0), "keeps the main body under its cover"),
        _ => (step(ahead, back, 2000.0), "stays in touch with the main body"),
    };
    let wanted = turn.view.setting.map.clamp(wanted);
    if at.distance(wanted) < BOUND || turn.intel.near(wanted, Metres(1.3 * TOO_NEAR.0)).next().is_some() {
        return None;
    }
    let spot = turn.hide(platoon, wanted, &defenders(turn, place))?;
    Some(Post::new(Duty::Follow, spot.at, place.centre(), reason))
}

/// Keeps behind the last position that a delay has manned.
fn behind_a_delay(turn: &Turn, platoon: &Platoon, at: Point, operation: &Operation) -> Option<Post> {
    let front = operation.axis.direction();
    let posts = operation.posts.values().map(|post| post.at.centre());
    let last = posts
        .min_by(|a, b| a.dot(front).total_cmp(&b.dot(front)))
        .filter(|last| (at - *last).dot(front) > 0.0)?;
    let spot = turn.hide(platoon, step(last, -front, BOUND.0 / 2.0), &[step(last, front, TOO_NEAR.0)])?;
    Some(Post::new(Duty::Follow, spot.at, last, "goes back ahead of those who fight"))
}

/// Dead ground behind the main body from which the radio reaches more platoons, if any are out of contact.
fn command_post(
    turn: &Turn,
    headquarters: &Platoon,
    at: Point,
    operation: &Operation,
    behind: Point,
) -> Option<Post> {
    let setting = &turn.view.setting;
    let reached = |from: Point| {
        turn.platoons.iter().filter(|platoon| radio::in_range(setting, from, platoon.at)).count()
    };
    if !turn.is_on_the_minute() || headquarters.busy {
        return None;
    }
    // A move must gain at least two.
    let enough = Some(reached(at) + 2).filter(|enough| *enough <= turn.platoons.len())?;
    let every = turn.platoons.len().div_ceil(RADIO_SAMPLE);
    let likely = |from: Point| {
        every * turn.platoons.iter().step_by(every).filter(|it| radio::in_range(setting, from, it.at)).count()
    };
    let behind = setting.map.clamp(behind);
    let mut studied = turn.studies.command_posts.borrow_mut();
    let spots = studied.entry((behind.cell(), operation.place.at)).or_insert_with(|| {
        GroundStudy::new(turn.view, behind, Metres(700.0), &defenders(turn, &operation.place))
            .ranked(|reading, spot| as_hide(reading, spot, behind) + 0.4 * likely(spot.point()) as f32)
    });
    let spot = first_in_reach(turn.view, headquarters, spots)?;
    let better = reached(spot.point()) >= enough && turn.hazard_along(&[at, spot.point()]) < WORTH_AVOIDING;
    better.then(|| {
        Post::new(
            Duty::Follow,
            spot.at,
            operation.place.centre(),
            "moves to where its radio reaches the platoons",
        )
    })
}

/// Dead ground away from the nearest enemies, if there are any near.
pub fn withdraw(turn: &Turn, platoon: &Platoon, reason: &str) -> Option<Post> {
    let threats: Vec<Point> = turn.intel.near(platoon.at, Metres(2000.0)).map(|enemy| enemy.at).collect();
    let threat = Point::mean(threats.iter().copied())?;
    let away = step(platoon.at, (platoon.at - threat).direction(), 1300.0);
    let spot = turn.hide(platoon, away, &threats[..threats.len().min(6)])?;
    Some(Post::new(Duty::Withdraw, spot.at, threat, reason))
}

pub fn gun_range(turn: &Turn, platoon: &Platoon) -> Option<Metres> {
    let battery = turn.view.batteries.iter().find(|battery| battery.battery == Battery::OnMap(platoon.id))?;
    (battery.volleys_left > 0).then(|| turn.view.setting.rules[battery.weapon].range)
}
