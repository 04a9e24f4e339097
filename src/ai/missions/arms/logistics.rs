//! Sending platoons to rearm, and lifting those that would have to walk.

use std::collections::BTreeMap;

use model::plan::Duty;
use model::{FormationId, MarchView, Order, Recipient, Status, Task};
use nav::PathMode;
use terrain::{Class, Metres};

use crate::estimate::force::{Arm, Platoon};
use crate::estimate::turn::Turn;
use crate::tasks::post::Post;

/// A platoon goes to rearm with less than this share of its rounds, if it can be there and back in time.
const NEARLY_EMPTY: f32 = 0.4;
const TIME_TO_REARM: f32 = 900.0;
/// The vehicles' loads that a supply vehicle must have left.
const WORTH_THE_TRIP: f32 = 0.5;
/// No enemy may be this near a platoon that leaves its post.
const QUIET: Metres = Metres(1500.0);
/// Men walk a shorter way than this.
const WORTH_A_LIFT: Metres = Metres(1200.0);
/// The most hazard through which unarmoured vehicles are sent.
const SAFE: f32 = 0.15;

/// Gives the orders, and says which platoons are away on such business.
pub fn arrange(
    turn: &Turn,
    posts: &BTreeMap<FormationId, Post>,
    orders: &mut Vec<Order>,
) -> Vec<FormationId> {
    let mut away = Vec::new();
    for march in &turn.view.marches {
        away.extend(taken_up_by(turn, march));
    }
    for platoon in turn.platoons.iter().filter(|_| !turn.deploying && turn.is_on_the_minute()) {
        let post = posts.get(&platoon.id);
        if away.contains(&platoon.id) || platoon.firing || platoon.under_fire || platoon.falling_back {
            continue;
        }
        if needs_rearming(turn, platoon, post) {
            orders.push(Order::Rearm { who: Recipient::Formation(platoon.id) });
            away.push(platoon.id);
        } else if let Some((post, carriers)) =
            post.and_then(|post| Some((post, lift_for(turn, platoon, post, &away)?)))
        {
            orders.push(Order::Lift {
                carriers,
                passengers: platoon.id,
                to: post.at,
                path: PathMode::Covered,
            });
            away.extend([carriers, platoon.id]);
        }
    }
    away
}

/// The platoon that is on its way to rearm or on a lift, and those who wait for that lift.
fn taken_up_by(turn: &Turn, march: &MarchView) -> Vec<FormationId> {
    let leg = |task: Task| march.waypoints.iter().find(|waypoint| waypoint.task == task);
    let lifts = turn.platoon(march.formation).is_some_and(|platoon| platoon.arm == Arm::Transport)
        && leg(Task::Dismount).is_some();
    let waiting = leg(Task::PickUp).and_then(|pick_up| pick_up.passengers);
    (lifts || leg(Task::Rearm).is_some()).then_some(march.formation).into_iter().chain(waiting).collect()
}

fn needs_rearming(turn: &Turn, platoon: &Platoon, post: Option<&Post>) -> bool {
    let view = turn.view;
    let alive = || view.units_of(platoon.id).iter().filter(|unit| unit.status.is_alive());
    let rounds = alive().map(|unit| unit.ammunition).sum::<f32>() / alive().count() as f32;
    let low = view.formation(platoon.id).is_some_and(|it| it.low_ammunition) && rounds < NEARLY_EMPTY;
    let stocked = view.units.iter().filter(|unit| {
        unit.status == Status::Active && unit.stores.is_some_and(|stores| stores.supply >= WORTH_THE_TRIP)
    });
    let Some(supply) = stocked.map(|unit| unit.at).min_by_key(|at| at.distance(platoon.at).0 as u32) else {
        return false;
    };
    low && !platoon.busy
        && post.is_none_or(|post| !matches!(post.duty, Duty::Assault | Duty::Claim))
        && 2.0 * platoon.seconds_to(supply) + TIME_TO_REARM < turn.seconds_left() as f32
        && turn.intel.near(platoon.at, QUIET).next().is_none()
        && turn.hazard_along(&[platoon.at, supply]) < SAFE
}

/// The nearest idle carriers with seats for all, if the way is long and seems safe.
fn lift_for(turn: &Turn, platoon: &Platoon, post: &Post, away: &[FormationId]) -> Option<FormationId> {
    if !platoon.walks() || platoon.at.distance(post.at.centre()) < WORTH_A_LIFT || post.duty == Duty::Assault
    {
        return None;
    }
    let active =
        |id| turn.view.units_of(id).iter().filter(|unit| unit.status == Status::Active && !unit.immobilised);
    let men: u32 = active(platoon.id).map(|unit| u32::from(unit.men)).sum();
    let seats = |carriers: &Platoon| {
        active(carriers.id).map(|unit| u32::from(turn.view.setting.rules[unit.kind].seats)).sum::<u32>()
    };
    let free = turn.platoons.iter().filter(|it| {
        it.arm == Arm::Transport && !it.busy && !it.falling_back && !away.contains(&it.id) && seats(it) >= men
    });
    let carriers = free.min_by_key(|it| it.seconds_to(platoon.at) as u32)?;
    // Helicopters keep to dead ground on the way, so only where they land counts.
    let from = if carriers.mover.mobility.class == Class::Air {
        post.at.centre().lerp(platoon.at, 0.1)
    } else {
        platoon.at
    };
    (turn.hazard_along(&[from, post.at.centre()]) < SAFE).then_some(carriers.id)
}
