//! Lifting a fire mission as friends come near it.

use model::march::first_run;
use model::{Event, FireMission, SideId};
use terrain::Metres;

use super::batteries::Guns;
use super::missions::flight_time;
use crate::context::Troops;
use crate::movement::{March, Marches};

/// No friend on the ground goes further than this while a shell is in the air.
const WHILE_IN_FLIGHT: Metres = Metres(600.0);
/// Seconds by which the last shells land before helicopters do.
const BEFORE_LANDING: f32 = 20.0;

/// Ends each mission that has opened or is about to, if a friend will be too near by the time that its shells land.
pub(super) fn lift(troops: &mut Troops, marches: &Marches, guns: &mut Guns) {
    let (index, now) = (troops.index(), troops.now());
    let is_live = |mission: &FireMission| mission.opened || mission.next_volley <= now;
    let has_range = |mission: &FireMission| mission.lift_within.is_some();
    if !guns.mission.iter().chain(&guns.queue).any(has_range) {
        return;
    }
    let (side, weapon, from) =
        (guns.side, &index.rules()[guns.weapon], guns.readiness(index, |id| troops.units.get(id)).at);
    let must_lift = |mission: &FireMission| {
        let flight = flight_time(weapon, from, mission.at.centre());
        let mut own = marches.all.iter().filter(|march| march.side == side);
        endangers_friends(troops, side, mission, flight)
            || own.any(|march| is_about_to_land(troops, march, mission, flight))
    };
    let current = guns.mission.take_if(|mission| is_live(mission) && must_lift(mission));
    let interrupted =
        Vec::from_iter(guns.queue.extract_if(.., |mission| mission.opened && must_lift(mission)));
    for mission in current.into_iter().chain(interrupted) {
        troops.log.report(side, Event::Lifted { side, battery: guns.battery, at: mission.at });
    }
}

fn endangers_friends(troops: &Troops, side: SideId, mission: &FireMission, flight: u32) -> bool {
    let Some(range) = mission.lift_within else { return false };
    let extent = mission.at.distance(mission.to.unwrap_or(mission.at)).0
        + mission.radius.map_or(0.0, |radius| radius.0);
    let near = troops.spatial.within(side, mission.at.centre(), Metres(extent + range.0 + WHILE_IN_FLIGHT.0));
    let mut bodies =
        near.filter(|(id, _)| !troops.index().kind(*id).flies()).map(|(id, _)| troops.units.body(id));
    bodies.any(|body| {
        let then = body.at + body.heading.direction() * Metres(body.speed * flight as f32).cells();
        mission.distance_to(body.at) <= range || mission.distance_to(then) <= range
    })
}

/// Helicopters are too quick to be judged by where they are, so their own time of arrival counts.
fn is_about_to_land(troops: &Troops, march: &March, mission: &FireMission, flight: u32) -> bool {
    let (index, run) = (troops.index(), first_run(&march.waypoints));
    let stop = &run[run.len() - 1];
    let is_near = mission.lift_within.is_some_and(|range| mission.distance_to(stop.to.centre()) <= range);
    is_near && stop.lands() && march.units().any(|unit| index.kind(unit).flies()) && {
        let arrives = march.view(troops.now()).arrivals(troops.now()).get(run.len() - 1).copied();
        let notice = flight as f32 + index.figures().transport.landing + BEFORE_LANDING;
        arrives.is_some_and(|tick| tick.since(troops.now()) as f32 <= notice)
    }
}
