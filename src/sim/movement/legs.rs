//! A march's progress through its waypoints, and the task of each leg.

use bevy_ecs::prelude::*;
use model::march::first_run;
use model::{Activity, Task};

use super::formation_keeping::{self, Stop};
use super::march::{March, MarchPhase, Motive, RouteState};
use super::route_queue::Client;
use super::work::{self, WorkState};
use super::{arrival, assault, breaching, lifts, minelaying, setting_out, shape, timekeeping};
use crate::command::OrderQueue;
use crate::context::{Battlefield, Forces, ForcesParam, HarmParam, Troops};
use crate::stores::Loads;

pub fn march(forces: ForcesParam, harm: HarmParam, mut loads: Loads, queue: Res<OrderQueue>) {
    let mut field = forces.with(harm);
    let awaited = lifts::awaited(&field, &queue);
    let mut marches = std::mem::take(&mut field.marches.all);
    marches.retain_mut(|march| {
        if march.phase == MarchPhase::Starting
            && march.motive == Motive::Order
            && awaited.contains(&march.formation)
        {
            stand(&mut field, march, Activity::Waiting);
            return true;
        }
        let goes_on = advance(&mut field, &mut loads, march);
        if !goes_on {
            disband(&mut field, march);
        }
        goes_on
    });
    // With those that have just been split off.
    field.marches.all.splice(..0, marches);
}

/// Plays one tick of a march, and says whether it goes on.
fn advance(field: &mut Battlefield, loads: &mut Loads, march: &mut March) -> bool {
    march.members.retain(|member| field.units.body(member.unit).status.is_alive());
    if !march.units().any(|unit| field.units.body(unit).is_active()) {
        return !march.members.is_empty() && lifts::ride(field, march);
    }
    if march.route.state == RouteState::Sound && march.route.legs.is_empty()
        || !lifts::keep_or_call_off(field, march)
    {
        return false;
    }
    let task = march.waypoints[0].task;
    match march.phase {
        MarchPhase::Starting | MarchPhase::Mounting { .. } | MarchPhase::Planning => {
            if !setting_out::prepare(field, march) {
                return false;
            } else if march.phase == MarchPhase::Marching {
                look_round(field, march);
                return travel(field, loads, march, task);
            }
        }
        MarchPhase::Marching => return travel(field, loads, march, task),
        MarchPhase::Loading { platoon, until } => {
            stand(field, march, Activity::Mounting);
            if lifts::load(field, march, platoon, until) {
                return arrival::arrive(field, march);
            }
        }
        MarchPhase::Working { until, idle } => {
            stand(field, march, work::activity(task));
            match work::go_on(field, loads, march, until, idle) {
                WorkState::UnderWay => {}
                WorkState::Failed => return false,
                WorkState::Done if task == Task::Breach => {
                    march.phase = MarchPhase::Marching;
                    breaching::finish(field, loads, march);
                }
                WorkState::Done => return arrival::arrive(field, march),
            }
        }
    }
    true
}

pub fn stand(troops: &mut Troops, march: &March, activity: Activity) {
    for member in &march.members {
        let unit = troops.units.get_mut(member.unit);
        (unit.drive.steer, unit.drive.activity, unit.drive.task) = (None, activity, None);
    }
}

fn travel(field: &mut Battlefield, loads: &mut Loads, march: &mut March, task: Task) -> bool {
    if task == Task::Contact && is_in_contact(field, march) {
        return false;
    }
    if march.route.legs.is_empty() {
        // It has no way left, but the route is in doubt, and the next search may find one.
        stand(field, march, Activity::Waiting);
        return true;
    }
    shape::deploy(field, march);
    timekeeping::warn_if_late(field, march);

    // It halts at the first waypoint with something to do, and sweeps through those before.
    let stop = first_run(&march.waypoints).len().min(march.route.legs.len()) - 1;
    let end = march.route.legs[stop].1;
    let obstacle = (task == Task::Breach).then(|| breaching::obstacle_ahead(field, march)).flatten();
    let fans_out = (task == Task::Assault).then(|| assault::put_down(field, march)).flatten();
    let stop_at = match (obstacle, fans_out) {
        (Some((_, along)), _) => Stop { along: (along - 1.2).clamp(0.0, end), deploys: false },
        (_, Some(along)) => Stop { along, deploys: true },
        _ => Stop { along: end, deploys: stop == 0 },
    };
    let stopped = formation_keeping::keep(field, march, stop_at);
    if task == Task::LayMines {
        minelaying::lay(field, loads, march, stopped);
    }

    if stop > 0 && march.route.point >= march.route.legs[0].1 && !march.route.state.is_searching() {
        let (passed, end) = march.route.legs.remove(0);
        (march.route.leg_start, march.route.leg_due) =
            (end, march.route.leg_due + passed.marching_after(0.0) as u32);
        march.run.came_from = Some(march.waypoints.remove(0).to);
        if march.route.legs.len() == 1 && march.waypoints.len() > 1 {
            // The next leg has yet to be searched.
            (march.route.state, march.route.caution.rethinking) = (march.route.state.doubted(), false);
        }
        shape::take_shape(field, march);
        look_round(field, march);
    } else if stopped && fans_out.is_some() {
        assault::let_out(field, march);
    } else if stopped && stop == 0 && !march.route.state.is_searching() {
        if task == Task::PickUp {
            return lifts::begin_loading(field, march);
        }
        let breach = obstacle.map(|(at, _)| breaching::seconds_for(field, loads, march, at));
        let Some(seconds) = breach.or_else(|| work::seconds_for(field, march)) else {
            return arrival::arrive(field, march);
        };
        march.phase = MarchPhase::Working { until: field.now() + seconds as u32, idle: 0 };
    }
    true
}

/// Enemies that were already in view when the leg began count only once they come to blows.
fn is_in_contact(troops: &Troops, march: &March) -> bool {
    march.members.iter().map(|member| troops.units.get(member.unit)).any(|unit| {
        unit.eyes.seen.iter().any(|enemy| !march.in_view.contains(enemy))
            || unit.arms.aim.is_some_and(|aim| aim.worth_halting)
            || unit.condition.under_fire(troops.now(), 1).is_some()
    })
}

fn look_round(forces: &Forces, march: &mut March) {
    march.in_view.clear();
    if march.waypoints[0].task == Task::Contact {
        let tracks = forces.knowledge[march.side].tracks.iter();
        march.in_view.extend(tracks.filter(|(_, track)| track.contact.in_sight).map(|(enemy, _)| *enemy));
    }
}

fn disband(forces: &mut Forces, march: &March) {
    forces.routes.cancel(march.side, Client::March(march.id));
    let activity = match () {
        () if march.route.cut_short => Activity::NoRoute,
        () if march.layout.closing && march.waypoints[0].task == Task::Position => Activity::InPosition,
        () => Activity::Idle,
    };
    for member in &march.members {
        forces.units.get_mut(member.unit).drive.leave_march(activity);
    }
}
