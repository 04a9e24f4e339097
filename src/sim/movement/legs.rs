//! A march's progress through its waypoints, and the task of each leg.

use bevy_ecs::prelude::*;
use model::{Activity, Event, ON_FOOT, Task, UnitId, Wait, Waypoint};
use nav::PathMode;
use terrain::Metres;

use super::formation_keeping::{self, Stop};
use super::march::{March, MarchPhase, Motive, RouteState, SlotProgress};
use super::route_queue::Client;
use super::work::{self, WorkState};
use super::{Errand, breaching, errands, lifts, minelaying, planning, shape};
use crate::command::OrderQueue;
use crate::context::{Battlefield, Forces, ForcesParam, HarmParam, Troops};
use crate::stores::Loads;
use crate::{combat, transport};

/// Seconds after which carriers leave without squads that have not got in.
const MOUNTING_LIMIT: u32 = 240;
/// A covered route that is older than so many seconds when the march sets out is planned again.
const FRESH_PLAN: u32 = 10;

/// An assault lets its infantry out this far from its goal.
const DISMOUNT_RANGE: Metres = Metres(250.0);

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
    field.marches.all = marches;
}

/// Plays one tick of a march, and says whether it goes on.
fn advance(field: &mut Battlefield, loads: &mut Loads, march: &mut March) -> bool {
    let now = field.now();
    let task = march.waypoints[0].task;
    march.members.retain(|member| field.units.body(member.unit).status.is_alive());
    if !march.units().any(|unit| field.units.body(unit).is_active()) {
        return !march.members.is_empty() && lifts::ride(field, march);
    }
    if march.route.state == RouteState::Sound && march.route.legs.is_empty() {
        return false;
    }
    match march.phase {
        MarchPhase::Starting => {
            if let Some(Wait::Seconds(seconds)) = march.waypoints[0].wait {
                march.waypoints[0].wait = Some(Wait::Until(now + seconds));
            }
            march.waypoints[0].wait.take_if(|wait| matches!(wait, Wait::Until(tick) if *tick <= now));
            if march.waypoints[0].wait.is_none() {
                march.phase = if task == Task::Mount {
                    MarchPhase::Mounting { until: now + MOUNTING_LIMIT }
                } else {
                    MarchPhase::Planning
                };
                let is_old = now.since(march.route.planned_at) > FRESH_PLAN;
                if is_old && task != Task::Mount && march.waypoints[0].path == PathMode::Covered {
                    // Much may have been sighted, or screened, during its wait.
                    planning::ask(field, march);
                }
                return advance(field, loads, march);
            }
            stand(field, march, Activity::Waiting);
        }
        MarchPhase::Mounting { until } => {
            stand(field, march, Activity::Mounting);
            if transport::mount(field, &march.units().collect::<Vec<_>>()) || now >= until {
                march.phase = MarchPhase::Planning;
                planning::ask(field, march);
            }
        }
        MarchPhase::Planning if march.route.state.is_searching() || march.route.legs.is_empty() => {
            let awaiting =
                march.units().any(|unit| field.units.get(unit).drive.activity == Activity::AwaitingBridge);
            stand(field, march, if awaiting { Activity::AwaitingBridge } else { Activity::Planning });
        }
        MarchPhase::Planning => {
            march.phase = MarchPhase::Marching;
            shape::fall_in(field, march, 0.0);
            look_round(field, march);
            return advance(field, loads, march);
        }
        MarchPhase::Marching => return travel(field, loads, march, task),
        MarchPhase::Loading { platoon, until } => {
            stand(field, march, Activity::Mounting);
            if lifts::load(field, march, platoon, until) {
                return arrive(field, march);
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
                WorkState::Done => return arrive(field, march),
            }
        }
    }
    true
}

fn stand(troops: &mut Troops, march: &March, activity: Activity) {
    for member in &march.members {
        let unit = troops.units.get_mut(member.unit);
        (unit.drive.steer, unit.drive.activity, unit.drive.task) = (None, activity, None);
    }
}

fn travel(field: &mut Battlefield, loads: &mut Loads, march: &mut March, task: Task) -> bool {
    if task == Task::Contact && is_in_contact(field, march) {
        return false;
    }
    if task == Task::Assault
        && march.route.legs[0].1 - march.route.point <= DISMOUNT_RANGE.cells()
        && can_walk_on(field, march)
    {
        unload(field, march);
    }
    shape::deploy(field, march);
    // It halts at the first waypoint with something to do, and sweeps through those before.
    let stop =
        (0..march.route.legs.len()).find(|leg| halts_at(march, *leg)).unwrap_or(march.route.legs.len() - 1);
    let end = march.route.legs[stop].1;
    let obstacle = (task == Task::Breach).then(|| breaching::obstacle_ahead(field, march)).flatten();
    let stop_at = match obstacle {
        Some((_, along)) => Stop { along: (along - 1.2).clamp(0.0, end), deploys: false },
        None => Stop { along: end, deploys: stop == 0 },
    };
    let stopped = formation_keeping::keep(field, march, stop_at);
    if task == Task::LayMines {
        minelaying::lay(field, loads, march);
    }
    if stop > 0 && march.route.point >= march.route.legs[0].1 && !march.route.state.is_searching() {
        march.route.leg_start = march.route.legs.remove(0).1;
        march.waypoints.remove(0);
        if march.route.legs.len() == 1 && march.waypoints.len() > 1 {
            // The next leg has yet to be searched.
            (march.route.state, march.route.caution.rethinking) = (march.route.state.doubted(), false);
        }
        shape::take_shape(field, march);
        look_round(field, march);
    } else if stopped && stop == 0 && !march.route.state.is_searching() {
        if task == Task::PickUp {
            let Some(platoon) = transport::waiting_at(field, march.formation, march.waypoints[0].to) else {
                field.fail(march.formation, "no squads are waiting to be picked up");
                return false;
            };
            march.phase = MarchPhase::Loading { platoon, until: field.now() + MOUNTING_LIMIT };
            return true;
        }
        let breach = obstacle.map(|(at, _)| breaching::seconds_for(field, loads, march, at));
        let Some(seconds) = breach.or_else(|| work::seconds_for(field, march)) else {
            return arrive(field, march);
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

fn halts_at(march: &March, leg: usize) -> bool {
    let acts = matches!(
        march.waypoints[leg].task,
        Task::Dismount
            | Task::Assault
            | Task::Defend
            | Task::Demolish
            | Task::Breach
            | Task::LayBridge
            | Task::LayMines
            | Task::Rearm
            | Task::PickUp
    );
    let turns =
        |next: &Waypoint| (next.task == Task::Reverse) != (march.waypoints[leg].task == Task::Reverse);
    acts || march
        .waypoints
        .get(leg + 1)
        .is_none_or(|next| next.wait.is_some() || next.task == Task::Mount || turns(next))
}

/// Whether men on foot could follow the rest of the leg from where the last carrier is.
fn can_walk_on(forces: &Forces, march: &March) -> bool {
    let nav = forces.knowledge[march.side].obstacles.nav();
    let mut ahead = march.route.line.stretches(march.rear(), march.route.legs[0].1);
    !march.units().any(|unit| forces.index().kind(unit).flies())
        && ahead.all(|(from, to, _)| nav.passable(from.cell(), ON_FOOT) && nav.line_clear(from, to, ON_FOOT))
}

fn unload(field: &mut Battlefield, march: &March) {
    for member in &march.members {
        if field.index().kind(member.unit).seats > 0 {
            transport::dismount(field, member.unit, Some(march.goal().cell()));
        }
    }
}

/// Does what the waypoint asks, and says whether there is another.
fn arrive(field: &mut Battlefield, march: &mut March) -> bool {
    let waypoint = march.waypoints[0].clone();
    let afield: Vec<UnitId> = march.units().filter(|unit| field.units.body(*unit).is_active()).collect();
    if waypoint.task.dismounts() {
        unload(field, march);
        if march.units().any(|unit| !transport::passengers(field, unit).is_empty()) {
            field.fail(march.formation, "its squads cannot get out here");
        }
    }
    let at = march.goal();
    let rest = match march.circuit() {
        Some(circuit) if march.waypoints.len() == 1 && march.route.line.length() > 1.0 => circuit.clone(),
        _ => march.waypoints[1..].to_vec(),
    };
    if !rest.is_empty() {
        (march.waypoints, march.phase) = (rest, MarchPhase::Starting);
        march.route.legs.clear();
        march.route.caution.rethinking = false;
        planning::ask(field, march);
        return true;
    }
    let facing = shape::final_facing(march, march.route.legs[0].1);
    for member in &march.members {
        field.units.get_mut(member.unit).drive.face = facing;
        if member.progress != SlotProgress::Halted && afield.contains(&member.unit) {
            errands::send(field, member.unit, member.place, Errand::Position);
        }
    }
    if waypoint.task == Task::Defend {
        combat::take_positions(field, &march.units().collect::<Vec<_>>());
    }
    if !march.route.cut_short {
        field.log.report(march.side, Event::Arrived { formation: march.formation, at });
    }
    false
}

fn disband(forces: &mut Forces, march: &March) {
    forces.routes.cancel(march.side, Client::March(march.id));
    let activity = if march.route.cut_short { Activity::NoRoute } else { Activity::Idle };
    for member in &march.members {
        forces.units.get_mut(member.unit).drive.leave_march(activity);
    }
}
