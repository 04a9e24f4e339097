//! Lifting a fire mission as friends come near it.

use model::{Event, FireMission, SideId};
use terrain::Metres;

use super::batteries::Guns;
use super::missions::flight_time;
use crate::context::Troops;

/// No friend on the ground goes further than this while a shell is in the air.
const WHILE_IN_FLIGHT: Metres = Metres(600.0);

/// Ends each mission that has opened or is about to, if a friend will be too near by the time that its shells land.
pub(super) fn lift(troops: &mut Troops, guns: &mut Guns) {
    let (index, now) = (troops.index(), troops.now());
    let is_live = |mission: &FireMission| mission.opened || mission.next_volley <= now;
    let has_range = |mission: &FireMission| mission.lift_within.is_some();
    if !guns.mission.iter().chain(&guns.queue).any(has_range) {
        return;
    }
    let (side, weapon, from) =
        (guns.side, &index.rules()[guns.weapon], guns.readiness(index, |id| troops.units.get(id)).at);
    let must_lift = |mission: &FireMission| {
        endangers_friends(troops, side, mission, flight_time(weapon, from, mission.at.centre()))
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
