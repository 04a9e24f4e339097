//! What comes before a run: its wait, its plan, its time to go, and mounting.

use model::march::are_few;
use model::{Activity, Reaction, Task, UnitId, Wait, Waypoint};
use nav::PathMode;

use super::legs::stand;
use super::march::{March, MarchPhase, RunState};
use super::{detour, planning, shape, stragglers, timekeeping};
use crate::context::{Battlefield, Forces};
use crate::transport;

/// Seconds after which carriers leave without squads that have not got in.
const MOUNTING_LIMIT: u32 = 300;
/// A covered route that is older than so many seconds when the march sets out is planned again.
const FRESH_PLAN: u32 = 10;
/// A march that waits for its time to go plans again so often, in case that has changed.
const PLANS_AGAIN: u32 = 60;

/// Takes a march as far towards marching as it can get in one tick. Says whether it goes on.
pub fn prepare(field: &mut Battlefield, march: &mut March) -> bool {
    let now = field.now();
    if march.phase == MarchPhase::Starting {
        if is_waiting(field, march) {
            stand(field, march, Activity::Waiting);
            return true;
        }
        march.phase = MarchPhase::Planning;
        let (waypoint, index) = (&march.waypoints[0], field.index());
        if waypoint.walk {
            march
                .units()
                .filter(|unit| !index.kind(*unit).flies())
                .for_each(|unit| transport::dismount(field, unit, None, None));
        }
        // Much may have been sighted, or screened, during its wait.
        if march.run.check.is_some()
            || waypoint.path == PathMode::Covered && now.since(march.route.planned_at) > FRESH_PLAN
        {
            planning::ask(field, march);
        }
    }
    if march.phase == MarchPhase::Planning {
        if march.route.state.is_searching() || march.route.legs.is_empty() {
            let was = march.units().map(|unit| field.units.get(unit).drive.activity);
            let still = was.filter(|it| matches!(it, Activity::AwaitingBridge | Activity::Waiting)).max();
            stand(field, march, still.unwrap_or(Activity::Planning));
            return true;
        } else if !detour::is_way_round(field, march) {
            return false;
        } else if timekeeping::is_early(march, now) {
            stand(field, march, Activity::Waiting);
            if now.since(march.route.planned_at) >= PLANS_AGAIN {
                planning::ask(field, march);
            }
            return true;
        } else if march.run.is_settled || march.route.legs[0].0.mounting.is_none() {
            march.told_to_walk &= march.waypoints[0].task != Task::Mount;
            (march.phase, march.run.is_settled) = (MarchPhase::Marching, true);
            march.route.leg_due = now;
            shape::fall_in(field, march, 0.0);
            return true;
        }
        (march.phase, march.run.stage_began) = (MarchPhase::Mounting { until: now + MOUNTING_LIMIT }, now);
        if march.waypoints[0].task != Task::Mount {
            field.react(march.formation, Reaction::Mounted);
        }
    }
    mount(field, march);
    true
}

fn is_waiting(forces: &Forces, march: &mut March) -> bool {
    let (now, wait) = (forces.now(), &mut march.waypoints[0].wait);
    if let Some(Wait::Seconds(seconds)) = *wait {
        *wait = Some(Wait::Until(now + seconds));
    }
    wait.take_if(|wait| matches!(wait, Wait::Until(tick) if *tick <= now));
    wait.is_some() || detour::is_backing_off(forces, march)
}

fn mount(forces: &mut Forces, march: &mut March) {
    let MarchPhase::Mounting { until } = march.phase else { return };
    stand(forces, march, Activity::Mounting);
    if !transport::mount(forces, &Vec::from_iter(march.units())) && forces.now() < until {
        return;
    }
    let walks = |unit: &UnitId| forces.index().kind(*unit).on_foot() && forces.units.body(*unit).is_active();
    let walkers = Vec::from_iter(march.units().filter(walks));
    let is_needed = model::march::first_run(&march.waypoints).iter().any(|waypoint| waypoint.task.is_work());
    let mut all_ride = walkers.is_empty();
    if !all_ride && are_few(walkers.len(), march.members.len()) && !is_needed {
        stragglers::split_off(forces, march, walkers, march.waypoints.clone());
        forces.react(march.formation, Reaction::SomeWalk);
        all_ride = true;
    }
    (march.phase, march.run.is_settled) = (MarchPhase::Planning, true);
    // Its route was planned for the carriers.
    if !all_ride || march.route.legs.first().is_none_or(|(leg, _)| leg.mounting.is_none()) {
        planning::ask(forces, march);
    }
}

/// Starts a march that has halted on other waypoints, of which there must be some.
pub fn begin_run(forces: &mut Forces, march: &mut March, waypoints: Vec<Waypoint>) {
    march.run = RunState { came_from: Some(march.waypoints[0].to), ..RunState::default() };
    (march.waypoints, march.phase) = (waypoints, MarchPhase::Starting);
    march.route.legs.clear();
    (march.route.caution.rethinking, march.layout.closing) = (false, false);
    planning::ask(forces, march);
}
