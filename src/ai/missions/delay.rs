//! A delay: half of the force fights from one position while the other half makes ready the next behind it.

use model::FormationId;
use model::plan::{Duty, Progress, Stage};
use terrain::{Metres, Point};

use super::operation::Operation;
use super::{defence, support};
use crate::estimate::force::{Platoon, centre_of_mass, strength};
use crate::estimate::turn::{Turn, step};
use crate::ground::study::GroundStudy;
use crate::tasks::dispatch::OrdersSent;

/// An enemy this near a position is about to assault it; any nearer than this, it is too late to leave.
const CLOSING: Metres = Metres(1800.0);
const AT_GRIPS: Metres = Metres(600.0);
/// Positions that are left to the commander are this far apart, and there are at most so many.
const ONE_BOUND: Metres = Metres(1200.0);
const MOST_POSITIONS: usize = 4;
const ROOM: Metres = Metres(450.0);

/// Where the enemy is, if he is closing on a position at odds that its platoons cannot stand and they can still leave.
pub fn pressure(turn: &Turn, at: Point, platoons: &[&Platoon]) -> Option<Point> {
    let closing = || turn.intel.near(at, CLOSING).map(|enemy| (enemy.at, enemy.strength));
    let is_outnumbered = turn.intel.strength_near(at, CLOSING)
        > turn.weights().giving_ground * strength(platoons.iter().copied());
    centre_of_mass(closing()).filter(|_| is_outnumbered && turn.intel.near(at, AT_GRIPS).next().is_none())
}

pub fn conduct(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon], dispatch: &OrdersSent) {
    if operation.stage == Stage::Received {
        let from = Point::mean(platoons.iter().map(|platoon| platoon.at)).unwrap_or(operation.place.centre());
        operation.axis =
            operation.mission.via.first().map_or(from, |first| first.centre()) - operation.place.centre();
        operation.enter(turn, Stage::Covering);
    }
    let positions = positions(operation);
    let ahead = &positions[usize::from(operation.positions_left).min(positions.len())..];
    if operation.mission.time.is_some_and(|time| turn.view.tick >= time)
        && operation.progress != Some(Progress::Done)
    {
        (operation.progress, operation.positions_left) = (Some(Progress::Done), u8::MAX);
        return;
    }
    let Some(&front) = ahead.first() else {
        if operation.stage != Stage::Holding {
            operation.posts.retain(|_, post| {
                post.duty == Duty::Withdraw && operation.place.outside(post.at.centre()) <= ROOM
            });
            site(
                turn,
                operation,
                platoons,
                operation.place.centre(),
                Duty::Withdraw,
                "falls back to the last position",
            );
        }
        // Nobody turns to dig in until all are back.
        if operation.stage == Stage::Holding || operation.readiness(platoons, dispatch) > 0.99 {
            defence::conduct(turn, operation, platoons, dispatch);
        }
        return;
    };
    // Odd and even platoons take the positions by turns.
    let turn_of = |id: FormationId| operation.members.iter().position(|other| *other == id).unwrap_or(0) % 2;
    let is_forward = |platoon: &Platoon| {
        platoons.len() == 1 || turn_of(platoon.id) == usize::from(operation.positions_left % 2)
    };
    let (forward, back): (Vec<&Platoon>, Vec<&Platoon>) =
        platoons.iter().partition(|platoon| is_forward(platoon));
    let has_been_hurt = strength(platoons.iter().copied()) < 0.85 * operation.began_with;
    let is_close = turn.intel.near(front, AT_GRIPS).any(|enemy| enemy.in_sight);
    let is_pressed = turn.intel.strength_near(front, CLOSING) > strength(forward.iter().copied());
    if is_pressed || is_close || has_been_hurt && forward.iter().any(|platoon| platoon.under_fire) {
        (operation.positions_left, operation.began_with) =
            (operation.positions_left + 1, strength(platoons.iter().copied()));
        let next =
            positions.get(usize::from(operation.positions_left) + usize::from(!back.is_empty())).copied();
        let reason = "falls back through the next position";
        forward.iter().for_each(|platoon| _ = operation.posts.remove(&platoon.id));
        return site(
            turn,
            operation,
            &forward,
            next.unwrap_or(operation.place.centre()),
            Duty::Withdraw,
            reason,
        );
    }
    for platoon in platoons.iter().filter(|platoon| !platoon.busy) {
        let post = operation
            .posts
            .get_mut(&platoon.id)
            .filter(|post| post.duty == Duty::Withdraw && post.reached_by(platoon));
        post.into_iter()
            .for_each(|post| (post.duty, post.reason) = (Duty::Overwatch, "covers the next position".into()));
    }
    site(
        turn,
        operation,
        &forward,
        front,
        Duty::Overwatch,
        "makes the enemy deploy, and leaves before he closes",
    );
    let next = ahead.get(1).copied().unwrap_or(operation.place.centre());
    site(turn, operation, &back, next, Duty::Withdraw, "goes back to cover those in front");
}

/// From the front, and short of the place itself.
fn positions(operation: &Operation) -> Vec<Point> {
    if !operation.mission.via.is_empty() {
        return operation.mission.via.iter().map(|cell| cell.centre()).collect();
    }
    let count = ((operation.axis.length() / ONE_BOUND.cells()).round() as usize).min(MOST_POSITIONS);
    (0..count)
        .map(|rank| operation.place.centre() + operation.axis * (1.0 - rank as f32 / count as f32))
        .collect()
}

fn site(
    turn: &Turn,
    operation: &mut Operation,
    platoons: &[&Platoon],
    near: Point,
    duty: Duty,
    reason: &str,
) {
    if platoons.iter().all(|platoon| operation.posts.contains_key(&platoon.id)) {
        return;
    }
    let front = operation.axis.bearing();
    let aims =
        [(0.0, 900.0), (-25.0, 1500.0), (0.0, 1500.0), (25.0, 1500.0), (-12.0, 2200.0), (12.0, 2200.0)];
    let aims = aims.map(|(turned, metres)| step(near, front.turned(turned).direction(), metres));
    let study = GroundStudy::new(turn.view, turn.view.setting.map.clamp(near), ROOM, &aims);
    support::post_on(turn, &mut operation.posts, platoons, study, duty, reason);
}
