//! Starting and stopping marches.

use model::{Activity, ForceId, Recipient, UnitId, Waypoint};

use super::errands::Errand;
use super::march::{Half, Layout, March, MarchId, MarchPhase, MarchRoute, Member, Motive, Narrows, RunState};
use super::planning;
use super::route_queue::Client;
use crate::context::Forces;

/// Takes `units` out of their marches and sets them on a new one, in the name of `who`.
pub fn begin(
    forces: &mut Forces,
    who: Recipient,
    mut units: Vec<UnitId>,
    waypoints: Vec<Waypoint>,
    motive: Motive,
) {
    let is_lift = waypoints.iter().any(Waypoint::is_lift);
    units.retain(|id| {
        let unit = forces.units.get(*id);
        let stays = is_lift && unit.body.is_active() && forces.index().kind(*id).on_foot();
        unit.body.status.is_alive() && !unit.condition.immobilised && !stays
    });
    let Some(side) = units.first().map(|unit| unit.side()) else { return };
    // New waypoints after a breach or a demolition leave the work as far on as it is.
    let at_work = |march: &&mut March| {
        let same = march.who == who
            && march.members.len() == units.len()
            && march.waypoints.first() == waypoints.first();
        same && matches!(march.phase, MarchPhase::Working { .. })
            && !march.route.state.is_searching()
            && motive == Motive::Order
    };
    if let Some(march) = forces.marches.all.iter_mut().find(at_work) {
        (march.waypoints, march.motive, march.route.cut_short) = (waypoints, Motive::Order, false);
        return march.route.legs.truncate(1);
    }
    let amended =
        forces.marches.all.iter().find(|march| march.who == who && march.waypoints[0].to == waypoints[0].to);
    let told_to_walk = amended.is_some_and(|march| march.told_to_walk);
    halt(forces, &units);
    forces.marches.numbered = forces.marches.numbered.wrapping_add(1);
    let id = MarchId(forces.marches.numbered);
    for unit in &units {
        let unit = forces.units.get_mut(*unit);
        (unit.drive.march, unit.drive.defending, unit.drive.face) = (Some(id), false, None);
    }
    let member = |unit| Member::new(unit, forces.units.body(unit).at);
    let mut march = March {
        id,
        side,
        formation: forces.index().reports_as(&who),
        who,
        members: units.into_iter().map(member).collect(),
        waypoints,
        motive,
        phase: MarchPhase::Starting,
        route: MarchRoute { planned_at: forces.now(), ..MarchRoute::default() },
        layout: Layout::default(),
        narrows: Narrows::default(),
        in_view: Vec::new(),
        bounding: Half::Odd,
        told_to_walk,
        run: RunState::default(),
    };
    planning::ask(forces, &mut march);
    forces.marches.all.push(march);
}

/// Takes units out of their marches. A march with nobody left is dropped.
pub fn halt(forces: &mut Forces, units: &[UnitId]) {
    for id in units {
        let side = id.side();
        let unit = forces.units.get_mut(*id);
        let march = unit.drive.march;
        unit.drive.errand.take_if(|trip| trip.errand != Errand::Flight);
        unit.drive.leave_march(Activity::Idle);
        unit.drive.post = None;
        if let Some(place) = march.and_then(|march| forces.marches.place_of(march)) {
            forces.marches.all[place].members.retain(|member| member.unit != *id);
            if forces.marches.all[place].members.is_empty() {
                let ended = forces.marches.all.remove(place);
                forces.routes.cancel(side, Client::March(ended.id));
            }
        }
    }
}
