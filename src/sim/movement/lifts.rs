//! Marches that carry another platoon's squads, and the marches of those squads.

use model::{Activity, FormationId, Status, Task, Tick, UnitId, Wait, Waypoint};

use super::march::{March, MarchPhase, RouteState};
use super::setting_out;
use crate::command::OrderQueue;
use crate::context::{Battlefield, Forces};
use crate::transport;

/// Seconds after which carriers leave without squads that have not got to them.
const LOADING_LIMIT: u32 = 600;
const NOBODY_WAITS: &str = "no squads are waiting to be picked up";

fn pick_up(waypoints: &[Waypoint]) -> Option<&Waypoint> {
    waypoints.iter().find(|waypoint| waypoint.task == Task::PickUp)
}

/// The platoons for which carriers are on their way. Their own marches wait until they have been put down.
pub fn awaited(forces: &Forces, queue: &OrderQueue) -> Vec<FormationId> {
    let under_way = forces.marches.all.iter().map(|march| (march.formation, &march.waypoints));
    let sent = queue.pending.iter().map(|sent| (forces.index().reports_as(&sent.who), &sent.waypoints));
    under_way
        .chain(sent)
        .filter_map(|(carriers, waypoints)| transport::waiting_at(forces, carriers, pick_up(waypoints)?))
        .collect()
}

/// A lift whose passengers have been lost, or fetched by another, turns for home. Says whether the march goes on.
pub fn keep_or_call_off(forces: &mut Forces, march: &mut March) -> bool {
    let waypoint = &march.waypoints[0];
    let Some(platoon) = waypoint.passengers.filter(|_| waypoint.task == Task::PickUp) else { return true };
    if matches!(march.phase, MarchPhase::Loading { .. })
        || transport::waiting_at(forces, march.formation, waypoint).is_some()
    {
        return true;
    }
    forces.fail(march.formation, NOBODY_WAITS);
    let is_for_them = |leg: &&Waypoint| {
        leg.passengers == Some(platoon) && matches!(leg.task, Task::PickUp | Task::Dismount)
    };
    let rest = Vec::from_iter(march.waypoints.iter().skip_while(is_for_them).cloned());
    let goes_on = !rest.is_empty();
    if goes_on {
        setting_out::begin_run(forces, march, rest);
    }
    goes_on
}

/// Says whether there is anyone to take aboard.
pub fn begin_loading(forces: &mut Forces, march: &mut March) -> bool {
    let waiting = transport::waiting_at(forces, march.formation, &march.waypoints[0]);
    match waiting {
        Some(platoon) => march.phase = MarchPhase::Loading { platoon, until: forces.now() + LOADING_LIMIT },
        None => forces.fail(march.formation, NOBODY_WAITS),
    }
    waiting.is_some()
}

/// One second of loading. Says whether it is over.
pub fn load(forces: &mut Forces, march: &March, platoon: FormationId, until: Tick) -> bool {
    let index = forces.index();
    let squads = index.units_of(platoon).filter(|unit| index.kind(*unit).on_foot());
    let units: Vec<UnitId> =
        march.units().filter(|unit| !index.kind(*unit).on_foot()).chain(squads.clone()).collect();
    let over = transport::mount(forces, &units) || forces.now() >= until;
    if over && squads.clone().any(|unit| forces.units.body(unit).is_active()) {
        forces.fail(march.formation, "it has had to leave some of the squads behind");
    }
    over
}

/// For a march whose members are all in other platoons' carriers. It waits while those have orders of their own,
/// and is planned again from where it gets out. Says whether it goes on.
pub fn ride(field: &mut Battlefield, march: &mut March) -> bool {
    let now = field.now();
    (march.phase, march.route.state) = (MarchPhase::Starting, RouteState::Stale);
    march.route.legs.clear();
    march.units().for_each(|unit| field.units.get_mut(unit).drive.activity = Activity::Waiting);
    let carrier = |unit: UnitId| {
        if let Status::Aboard(carrier) = field.units.body(unit).status { Some(carrier) } else { None }
    };
    let carriers: Vec<UnitId> = march.units().filter_map(carrier).collect();
    let waits = march.waypoints[0].wait.is_some_and(|wait| {
        !matches!(wait, Wait::Seconds(_)) && !matches!(wait, Wait::Until(tick) if tick <= now)
    });
    if waits || carriers.iter().any(|carrier| field.units.get(*carrier).drive.march.is_some()) {
        return true;
    }
    for (squad, carrier) in march.units().zip(carriers) {
        transport::dismount(field, carrier, None, Some(field.index().info(squad).platoon));
    }
    let out = march.units().any(|unit| field.units.body(unit).is_active());
    if !out {
        field.fail(march.formation, "its squads cannot get out here");
    }
    out
}
