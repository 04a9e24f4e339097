//! Requesting a march's route, receiving it, and replanning when it is blocked or threatened.

use bevy_ecs::prelude::*;
use model::march::{FoundRoute, Marchers, Planner, RoutePolyline, way_home};
use model::{
    Activity, Avoided, Barrier, Event, Party, SideId, Task, Threat, Tick, TypeId, UnitId, Wait, Waypoint,
};
use nav::{Mark, Mobility, Mover, PathMode};
use terrain::{Cell, Point};

use super::march::{March, MarchPhase, Member, Motive, RouteState};
use super::route_queue::Client;
use super::{caution, errands, shape};
use crate::command::OrderQueue;
use crate::context::{Forces, ForcesParam, Troops};
use crate::transport;

/// The fewest seconds between two plans for one march.
const REPLAN_AFTER: u32 = 3;
/// The same for a march that has stuck fast.
const RETRY_AFTER: u32 = 60;
/// The same for one that waits for a bridge.
const AWAIT_BRIDGE: u32 = 10;

pub fn plan(forces: ForcesParam, queue: Res<OrderQueue>) {
    let mut forces = forces.fetch();
    let now = forces.now();
    let mut marches = std::mem::take(&mut forces.marches.all);
    for side in SideId::BOTH {
        for (client, plan) in forces.routes.collect(side, now) {
            match client {
                Client::Errand(unit) => errands::take_delivery(&mut forces, unit, plan),
                Client::March(id) => {
                    if let Ok(place) = marches.binary_search_by_key(&id, |march| march.id) {
                        let waits = plan.is_partial
                            || plan.legs.len() < marches[place].waypoints.len()
                                && plan.refusal.is_none()
                                && may_be_opened(now, &queue, &marches, &marches[place], plan.legs.len());
                        take_delivery(&mut forces, &mut marches[place], plan, waits);
                    }
                }
            }
        }
        let closed = std::mem::take(&mut forces.knowledge[side].closed);
        let bridged = closed
            .iter()
            .any(|cell| forces.knowledge[side].obstacles.nav().has_mark(*cell, Mark::LaidBridge));
        for march in marches.iter_mut().filter(|march| march.side == side) {
            let stuck = march.route.stuck
                && march.phase == MarchPhase::Marching
                && now.since(march.route.planned_at) >= RETRY_AFTER;
            if (!march.route.state.is_doubted() || march.route.caution.rethinking)
                && (stuck
                    || bridged
                        && !matches!(march.phase, MarchPhase::Working { .. } | MarchPhase::Loading { .. })
                    || is_blocked(&forces, march, &closed))
            {
                (march.route.state, march.route.caution.rethinking) = (march.route.state.doubted(), false);
            } else if march.route.state == RouteState::Sound && caution::review(&forces, march) {
                (march.route.state, march.route.caution.rethinking) = (RouteState::Stale, true);
            }
            let rested = now.since(march.route.planned_at)
                >= if march.route.legs.is_empty() { AWAIT_BRIDGE } else { REPLAN_AFTER };
            if march.route.state == RouteState::Stale && rested && forces.routes.has_room(side) {
                ask(&mut forces, march);
            }
        }
    }
    forces.marches.all = marches;
}

/// Whether a leg that has no route may yet get one: it is not yet due to begin, or a friend is on the way to lay a
/// bridge.
fn may_be_opened(now: Tick, queue: &OrderQueue, marches: &[March], march: &March, leg: usize) -> bool {
    let others = marches
        .iter()
        .filter(|other| other.side == march.side && other.id != march.id && !other.route.legs.is_empty())
        .map(|other| &other.waypoints);
    let sent = queue.pending.iter().filter(|sent| sent.side == march.side).map(|sent| &sent.waypoints);
    let searching = marches
        .iter()
        .filter(|other| other.side == march.side && other.id != march.id && other.route.state.is_searching())
        .map(|other| &other.waypoints);
    let is_later = |waypoint: &Waypoint| {
        waypoint.wait.is_some_and(|wait| !matches!(wait, Wait::Until(tick) if tick <= now))
    };
    matches!(march.motive, Motive::Order | Motive::Following)
        && march.waypoints[leg].task != Task::LayBridge
        && (others.chain(sent).chain(searching).flatten().any(|waypoint| waypoint.task == Task::LayBridge)
            || march.waypoints[..=leg].iter().any(is_later))
}

/// The units that set a march's pace and choose its ground, if any is out of a carrier.
pub fn party(troops: &Troops, march: &March) -> Option<Party> {
    Party::new(troops.index().rules(), afield(troops, march))
}

fn afield(troops: &Troops, march: &March) -> impl Iterator<Item = TypeId> + Clone {
    let index = troops.index();
    let active =
        march.members.iter().map(|member| member.unit).filter(|unit| troops.units.body(*unit).is_active());
    let kinds = active.map(|unit| index.info(unit).kind);
    let on_foot = |kind: &TypeId| index.rules()[*kind].on_foot();
    let mounting =
        !march.run.is_settled && march.route.legs.first().is_some_and(|(leg, _)| leg.mounting.is_some());
    kinds.filter(move |kind| !(mounting && on_foot(kind)))
}

pub fn mobility(troops: &Troops, march: &March) -> Mobility {
    let movers: Vec<Mover> = afield(troops, march).map(|kind| troops.index().rules()[kind].mover()).collect();
    Mobility::of_group(&movers)
}

fn is_blocked(forces: &Forces, march: &March, closed: &[Cell]) -> bool {
    if closed.is_empty() || march.waypoints[0].task == Task::Breach {
        return false;
    }
    if march.route.state.is_searching() {
        // The route on its way may have been made without this news, so it is checked on delivery.
        return true;
    }
    if march.route.legs.is_empty() {
        return false;
    }
    let near = |a: Point, b: Point| {
        let within = |at: f32, a: f32, b: f32| at >= a.min(b) - 1.5 && at <= a.max(b) + 1.5;
        closed.iter().any(|cell| within(cell.centre().x, a.x, b.x) && within(cell.centre().y, a.y, b.y))
    };
    let nav = forces.knowledge[march.side].obstacles.nav();
    let mut stretches = march
        .route
        .line
        .stretches(march.rear(), march.route.line.length())
        .filter(|(a, b, _)| near(*a, *b))
        .peekable();
    stretches.peek().is_some() && {
        let mobility = mobility(forces, march);
        stretches.any(|(a, b, _)| !nav.line_clear(a, b, mobility))
    }
}

/// Starts the search for the chain of waypoints.
pub fn ask(forces: &mut Forces, march: &mut March) {
    if party(forces, march).is_none() {
        return;
    }
    let (now, marchers, mut waypoints) = (forces.now(), marchers(forces, march), march.waypoints.clone());
    if march.phase == MarchPhase::Marching && caution::is_committed(forces, march) {
        // An obstacle must not send it on a long way round for the sake of cover.
        let assault = waypoints.iter().position(|waypoint| waypoint.task == Task::Assault).unwrap_or(0);
        for waypoint in waypoints[..=assault].iter_mut().filter(|waypoint| waypoint.path == PathMode::Covered)
        {
            waypoint.path = PathMode::Quickest;
        }
    }
    let planner = Planner {
        setting: forces.index().scenario.setting.clone(),
        nav: forces.knowledge[march.side].obstacles.nav().clone(),
        danger: waypoints
            .iter()
            .any(|waypoint| waypoint.path == PathMode::Covered)
            .then(|| forces.danger(march.side)),
        starts_in: 0.0,
        to_the_end: false,
    };
    let unordered = march.circuit().is_some_and(Vec::is_empty);
    (march.route.state, march.route.planned_at) = (RouteState::Searching, now);
    forces.routes.request(march.side, Client::March(march.id), now, move || match unordered {
        true => planner.patrol(marchers.clone(), &waypoints),
        false => planner.plan(marchers.clone(), &waypoints),
    });
}

fn marchers(forces: &Forces, march: &March) -> Marchers {
    let (index, has) =
        (forces.index(), |task: Task| march.waypoints.iter().any(|waypoint| waypoint.task == task));
    let mut units = Vec::from_iter(march.units());
    units.sort_unstable();
    let mut friends: Vec<UnitId> = match has(Task::PickUp) {
        true => index.squads[march.side].clone(),
        false => units.iter().flat_map(|carrier| transport::passengers(forces, *carrier)).collect(),
    };
    friends.extend(index.suppliers[march.side].iter().filter(|_| has(Task::Rearm)));
    friends.retain(|friend| units.binary_search(friend).is_err());
    let living = |units: &[UnitId]| {
        let living = units.iter().filter(|unit| forces.units.body(**unit).status.is_alive());
        living.map(|unit| transport::marcher(forces, *unit)).collect()
    };
    Marchers {
        side: march.side,
        units: living(&units),
        friends: living(&friends),
        procedures: forces.formations.get(march.formation).procedures,
        told_to_walk: march.told_to_walk,
        go_as_they_are: march.run.is_settled || march.motive == Motive::Withdrawal,
        under_fire: units.iter().any(|unit| forces.units.get(*unit).condition.suppression > 0.0),
        from: tail(forces, march),
    }
}

/// The route of a march that is under way starts at its tail, so that all of it stands along the new one.
fn tail(forces: &Forces, march: &March) -> Option<Cell> {
    if march.phase != MarchPhase::Marching || march.route.stuck || march.route.legs.is_empty() {
        return None;
    }
    let (nav, mobility) = (forces.knowledge[march.side].obstacles.nav(), mobility(forces, march));
    let tail = march.route.line.at(march.rear()).0;
    let beside = |member: &Member| {
        let at = forces.units.body(member.unit).at;
        (at - tail).length() < 6.0 && nav.line_clear(at, tail, mobility)
    };
    (nav.passable(tail.cell(), mobility) && march.members.iter().any(beside)).then(|| tail.cell())
}

/// What lies between `to` and the last point `reached`, or without one the march itself.
fn barrier(forces: &Forces, march: &March, reached: Option<&Point>, to: Cell) -> Option<Barrier> {
    let (nav, mobility) = (forces.knowledge[march.side].obstacles.nav(), mobility(forces, march));
    let from = reached
        .map(|end| end.cell())
        .or_else(|| marchers(forces, march).start(forces.index().rules(), mobility))?;
    // A leg can also fail for its task, as when there is no bridge to demolish.
    (!nav.connected(nav.start_for(from, mobility), to, mobility))
        .then(|| Barrier::between(nav, from, to, mobility))
}

/// With `waits`, the legs that have no route are kept, to be tried again.
fn take_delivery(forces: &mut Forces, march: &mut March, plan: FoundRoute, waits: bool) {
    let overtaken = march.route.state.is_doubted();
    march.route.state = RouteState::Sound;
    let mut avoids = None;
    if std::mem::take(&mut march.route.caution.rethinking) {
        let seconds = Vec::from_iter(plan.legs.iter().map(|leg| leg.seconds));
        let whole =
            plan.legs.len() >= march.route.legs.len() && !caution::comes_too_late(forces, march, &seconds);
        if !(whole && caution::is_worth_taking(forces, march, plan.legs.iter().map(|leg| &leg.points[..]))) {
            return caution::accept(forces, march);
        }
        avoids = caution::worst_threat(forces, march).map(|Threat { at, identity, source, .. }| Avoided {
            at,
            identity,
            source,
        });
    }
    if let Some(order) = plan.order {
        let home = plan.legs.first().map(|leg| way_home(leg.points[0].cell(), &march.waypoints[0]));
        let ordered: Vec<_> =
            order.iter().filter_map(|place| march.waypoints.get(*place)).cloned().chain(home).collect();
        if !ordered.is_empty() {
            (march.motive, march.waypoints) = (Motive::Patrol(ordered.clone()), ordered);
        }
    }
    if let Some(beyond) = march.waypoints.get(plan.legs.len()).filter(|_| !waits) {
        let barrier = barrier(forces, march, plan.legs.last().and_then(|leg| leg.points.last()), beyond.to);
        match plan.refusal {
            Some(refusal) => forces.fail(march.formation, refusal),
            None => forces
                .log
                .report(march.side, Event::NoRoute { formation: march.formation, to: beyond.to, barrier }),
        }
        march.route.cut_short = true;
        if march.circuit().is_some() {
            march.motive = Motive::Order;
        }
        march.waypoints.truncate(plan.legs.len().max(1));
    }
    let now = forces.now();
    let seconds_left = |march: &March| march.seconds_ahead(now).iter().sum::<f32>();
    let before = (march.phase == MarchPhase::Marching).then(|| seconds_left(march));
    (march.route.line, march.route.leg_start, march.route.point, march.route.stuck) =
        (RoutePolyline::default(), 0.0, 0.0, false);
    march.route.legs.clear();
    march.route.leg_due = now;
    for leg in plan.legs.into_iter().take(march.waypoints.len()) {
        march.route.line.extend(&leg.points);
        march.route.legs.push((leg, march.route.line.length()));
    }
    if march.route.legs.is_empty() {
        if waits {
            march.route.state = RouteState::Stale;
            if !matches!(march.phase, MarchPhase::Starting | MarchPhase::Mounting { .. }) {
                march.phase = MarchPhase::Planning;
            }
            march
                .units()
                .for_each(|unit| forces.units.get_mut(unit).drive.activity = Activity::AwaitingBridge);
        }
        return;
    }
    march.run.came_from.get_or_insert(march.route.line.at(0.0).0.cell());
    let blocked = overtaken && {
        let (nav, mobility) = (forces.knowledge[march.side].obstacles.nav(), mobility(forces, march));
        march
            .route
            .line
            .stretches(0.0, march.route.line.length())
            .any(|(from, to, _)| !nav.line_clear(from, to, mobility))
    };
    march.route.state = if blocked { RouteState::Stale } else { RouteState::Sound };
    caution::accept(forces, march);
    if march.phase == MarchPhase::Marching {
        shape::fall_in(forces, march, 0.0);
    }
    if let Some(delay) = before
        .map(|before| (seconds_left(march) - before) as i32)
        .filter(|delay| avoids.is_some() || delay.abs() >= 15)
    {
        let at = march.route.line.at(march.route.point).0;
        forces.log.report(march.side, Event::Rerouted { formation: march.formation, at, delay, avoids });
    }
}
