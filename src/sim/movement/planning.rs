//! Requesting a march's route, receiving it, and replanning when it is blocked or threatened.

use super::search::{search, way_home};
use crate::command::OrderQueue;
use crate::supply;
use bevy_ecs::prelude::*;
use model::{
    Activity, Avoided, Barrier, Event, ON_FOOT, Party, SideId, Task, Threat, TypeId, Waypoint, landing_zone,
};
use nav::{Mark, Mobility, Mover, PathMode};
use terrain::{Cell, Point};

use super::march::{March, MarchPhase, Member, Motive, RouteState};
use super::polyline::RoutePolyline;
use super::route_queue::{Client, FoundRoute};
use super::{caution, errands, minelaying, shape};
use crate::context::{Forces, ForcesParam, Troops};

/// The fewest seconds between two plans for one march.
const REPLAN_AFTER: u32 = 3;
/// The same for a march that has stuck fast.
const RETRY_AFTER: u32 = 60;
/// The same for one that waits for a bridge.
const AWAIT_BRIDGE: u32 = 10;
/// Cells by which a place for getting out is moved to find ground that men can stand on.
const TO_THE_BANK: u16 = 4;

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
                                && may_be_bridged(
                                    &forces,
                                    &queue,
                                    &marches,
                                    &marches[place],
                                    plan.legs.len(),
                                );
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

/// Whether a leg that has no route may yet get one: a friend is on the way to lay a bridge, or has one to lay before
/// the leg is due to begin.
fn may_be_bridged(troops: &Troops, queue: &OrderQueue, marches: &[March], march: &March, leg: usize) -> bool {
    let index = troops.index();
    let others = marches
        .iter()
        .filter(|other| other.side == march.side && other.id != march.id && !other.route.legs.is_empty())
        .map(|other| &other.waypoints);
    let sent = queue.pending.iter().filter(|sent| sent.side == march.side).map(|sent| &sent.waypoints);
    let searching = marches
        .iter()
        .filter(|other| other.side == march.side && other.id != march.id && other.route.state.is_searching())
        .map(|other| &other.waypoints);
    let has_layer = || {
        index.infos.iter().any(|info| {
            info.side == march.side && index.kind(info.id).span > 0 && troops.units.body(info.id).is_active()
        })
    };
    march.motive == Motive::Order
        && march.waypoints[leg].task != Task::LayBridge
        && (others.chain(sent).chain(searching).flatten().any(|waypoint| waypoint.task == Task::LayBridge)
            || march.waypoints[..=leg].iter().any(|waypoint| waypoint.wait.is_some()) && has_layer())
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
    let mounting = march.waypoints[0].task == Task::Mount
        && !matches!(march.phase, MarchPhase::Planning | MarchPhase::Marching)
        && !kinds.clone().all(|kind| on_foot(&kind));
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
    let Some(party) = party(forces, march) else { return };
    let Some(from) = start(forces, march, Mobility::of_group(&party.movers)) else { return };
    let nav = forces.knowledge[march.side].obstacles.nav().clone();
    let mut waypoints = march.waypoints.clone();
    let mut last = from;
    for waypoint in &mut waypoints {
        waypoint.to = place_for(forces, march, last, waypoint).unwrap_or(waypoint.to);
        last = waypoint.to;
    }
    if march.phase == MarchPhase::Marching && caution::is_committed(forces, march) {
        // An obstacle must not send it on a long way round for the sake of cover.
        let assault = waypoints.iter().position(|waypoint| waypoint.task == Task::Assault).unwrap_or(0);
        for waypoint in waypoints[..=assault].iter_mut().filter(|waypoint| waypoint.path == PathMode::Covered)
        {
            waypoint.path = PathMode::Quickest;
        }
    }
    let danger = waypoints
        .iter()
        .any(|waypoint| waypoint.path == PathMode::Covered)
        .then(|| forces.danger(march.side));
    let span = march.units().map(|unit| forces.index().kind(unit).span).max().unwrap_or(0);
    let unordered = march.circuit().is_some_and(Vec::is_empty);
    (march.route.state, march.route.planned_at) = (RouteState::Searching, forces.now());
    let now = forces.now();
    forces.routes.request(march.side, Client::March(march.id), now, move || {
        search(&nav, danger.as_ref(), from, &waypoints, &party, span, unordered)
    });
}

/// Where a leg must end for its task to be done, if that is not just its waypoint.
fn place_for(forces: &Forces, march: &March, from: Cell, waypoint: &Waypoint) -> Option<Cell> {
    let (index, nav, to) = (forces.index(), forces.knowledge[march.side].obstacles.nav(), waypoint.to);
    let carries = || march.units().any(|unit| index.kind(unit).on_foot() || index.kind(unit).seats > 0);
    match waypoint.task {
        Task::Rearm => supply::nearest(forces, march.side, to.centre(), |_| true)
            .map(|supplier| forces.units.body(supplier).at.cell()),
        Task::LayMines => {
            let length = march.units().filter(|unit| forces.units.body(*unit).is_active()).count() as f32;
            let beyond = to.centre()
                + (to.centre() - from.centre()).direction() * (length + 1.0 + minelaying::SAFE_DISTANCE);
            Some(index.map().clamp(beyond).cell())
                .filter(|cell| nav.line_clear(to.centre(), cell.centre(), mobility(forces, march)))
        }
        task if !task.dismounts() && task != Task::PickUp || !carries() => None,
        _ if march.units().any(|unit| index.kind(unit).flies()) => landing_zone(nav, to),
        _ => nav.nearest(to, TO_THE_BANK, |cell| nav.passable(cell, ON_FOOT)),
    }
}

/// The tail of a march that is under way, so that all of it stands along the new route. Otherwise the cell of
/// the member nearest to the middle, among those that the route must suit.
fn start(forces: &Forces, march: &March, mobility: Mobility) -> Option<Cell> {
    if march.phase == MarchPhase::Marching && !march.route.stuck && !march.route.legs.is_empty() {
        let (nav, tail) = (forces.knowledge[march.side].obstacles.nav(), march.route.line.at(march.rear()).0);
        let beside = |member: &Member| {
            let at = forces.units.body(member.unit).at;
            (at - tail).length() < 6.0 && nav.line_clear(at, tail, mobility)
        };
        if nav.passable(tail.cell(), mobility) && march.members.iter().any(beside) {
            return Some(tail.cell());
        }
    }
    let places = || {
        let active = march.members.iter().filter(|member| forces.units.body(member.unit).is_active());
        let suited = active.filter(|member| forces.index().kind(member.unit).class == mobility.class);
        suited.map(|member| forces.units.body(member.unit).at)
    };
    let middle = Point::mean(places())?;
    places().min_by(|a, b| a.distance(middle).0.total_cmp(&b.distance(middle).0)).map(Point::cell)
}

/// What lies between `to` and the last point `reached`, or without one the march itself.
fn barrier(forces: &Forces, march: &March, reached: Option<&Point>, to: Cell) -> Option<Barrier> {
    let (nav, mobility) = (forces.knowledge[march.side].obstacles.nav(), mobility(forces, march));
    let from = reached.map(|end| end.cell()).or_else(|| start(forces, march, mobility))?;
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
        let whole = plan.legs.len() >= march.route.legs.len();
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
        forces.log.report(march.side, Event::NoRoute { formation: march.formation, to: beyond.to, barrier });
        march.route.cut_short = true;
        if march.circuit().is_some() {
            march.motive = Motive::Order;
        }
        march.waypoints.truncate(plan.legs.len().max(1));
    }
    let before = (march.phase == MarchPhase::Marching).then(|| march.view().seconds_left);
    (march.route.line, march.route.leg_start, march.route.point, march.route.stuck) =
        (RoutePolyline::default(), 0.0, 0.0, false);
    march.route.legs.clear();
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
        .map(|before| (march.view().seconds_left - before) as i32)
        .filter(|delay| avoids.is_some() || delay.abs() >= 15)
    {
        let at = march.route.line.at(march.route.point).0;
        forces.log.report(march.side, Event::Rerouted { formation: march.formation, at, delay, avoids });
    }
}
