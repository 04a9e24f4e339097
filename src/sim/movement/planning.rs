//! Asking for a march's route, taking delivery, and asking again when news spoils it.

use super::march::{March, Member, Phase};
use super::planner::{Client, Leg, Plan};
use super::rail::Rail;
use super::{errands, shape};
use crate::nav::{Mobility, Mover, NavMap, PathMode};
use crate::scenario::{Area, SideId, Task, Waypoint};
use crate::sim::Event;
use crate::sim::field::Field;
use crate::sim::ground::OBSTACLES;
use crate::terrain::{Cell, Class, Point, Terrain};

/// The fewest seconds between two plans for one march: for an obstacle, and for a new threat.
const REPLAN_AFTER: u32 = 3;
const RETHINK_AFTER: u32 = 20;
/// The same for a march that has stuck fast.
const RETRY_AFTER: u32 = 60;
/// A withdrawal hides from this many of the nearest threats, and leaves the rest of the front out of it.
const FLED_FROM: usize = 6;

pub fn plan(mut field: Field) {
    let now = field.now();
    let mut marches = std::mem::take(&mut field.marches.all);
    for side in SideId::BOTH {
        for (client, plan) in field.planner.collect(side, now) {
            match client {
                Client::Errand(unit) => errands::take_delivery(&mut field, unit, plan),
                Client::March(id) => {
                    if let Ok(place) = marches.binary_search_by_key(&id, |march| march.id) {
                        take_delivery(&mut field, &mut marches[place], plan);
                    }
                }
            }
        }
        let closed = std::mem::take(&mut field.knowledge[side].closed);
        for march in marches.iter_mut().filter(|march| march.side == side) {
            let stuck =
                march.stuck && march.phase == Phase::Marching && now.since(march.planned_at) >= RETRY_AFTER;
            march.stale =
                march.stale || stuck || is_blocked(&field, march, &closed) || is_threatened(&field, march);
            let rested = now.since(march.planned_at) >= REPLAN_AFTER;
            if march.stale && rested && !march.searching && field.planner.has_room(side) {
                ask(&mut field, march);
            }
        }
    }
    field.marches.all = marches;
}

/// The kinds of unit that set a march's pace and choose its ground.
fn movers(field: &Field, march: &March) -> Vec<Mover> {
    let mut movers = Vec::new();
    let mounting = march.waypoints[0].task == Task::Mount
        && march.phase != Phase::Planning
        && march.phase != Phase::Marching;
    for member in march.members.iter().filter(|member| field.units.body(member.unit).is_active()) {
        let mover = field.stage().kind(member.unit).mover();
        if !movers.contains(&mover) {
            movers.push(mover);
        }
    }
    if mounting && movers.iter().any(|mover| mover.mobility.class != Class::Foot) {
        movers.retain(|mover| mover.mobility.class != Class::Foot);
    }
    movers
}

pub fn mobility(field: &Field, march: &March) -> Mobility {
    Mobility::of_group(&movers(field, march))
}

fn is_blocked(field: &Field, march: &March, closed: &[Cell]) -> bool {
    if closed.is_empty() || march.waypoints[0].task == Task::Breach {
        return false;
    }
    if march.searching {
        // The route on its way may have been made without this news, so it is checked on delivery.
        return true;
    }
    if march.legs.is_empty() {
        return false;
    }
    let near = |a: Point, b: Point| {
        let within = |at: f32, a: f32, b: f32| at >= a.min(b) - 1.5 && at <= a.max(b) + 1.5;
        closed.iter().any(|cell| within(cell.centre().x, a.x, b.x) && within(cell.centre().y, a.y, b.y))
    };
    let nav = field.knowledge[march.side].chart.nav();
    let mut stretches =
        march.rail.stretches(march.rear(), march.rail.length()).filter(|(a, b, _)| near(*a, *b)).peekable();
    stretches.peek().is_some() && {
        let mobility = mobility(field, march);
        stretches.any(|(a, b, _)| !nav.line_clear(a, b, mobility))
    }
}

/// Whether a threat has appeared since a covered route was planned, within reach of it.
fn is_threatened(field: &Field, march: &March) -> bool {
    let knowledge = &field.knowledge[march.side];
    let waited = field.now().since(march.planned_at);
    let fresh = knowledge.new_threat.is_some_and(|tick| tick >= march.planned_at);
    fresh
        && (waited >= RETHINK_AFTER && waited.is_multiple_of(5))
        && march.waypoints.iter().any(|waypoint| waypoint.path == PathMode::Covered)
        && march.rail.stretches(march.point, march.rail.length()).any(|(a, b, _)| {
            knowledge.threats.iter().any(|threat| {
                let (at, direction) = (threat.at.centre(), (b - a).direction());
                let nearest = a + direction * (at - a).dot(direction).clamp(0.0, (b - a).length());
                nearest.distance(at) <= threat.reach
            })
        })
}

/// Starts the search for the whole chain of waypoints.
pub fn ask(field: &mut Field, march: &mut March) {
    let movers = movers(field, march);
    let Some(from) = start(field, march, Mobility::of_group(&movers)) else { return };
    let knowledge = &field.knowledge[march.side];
    let mut nav = knowledge.chart.nav().clone();
    if march.withdrawal {
        let mut nearest = knowledge.threats.clone();
        nearest.sort_by_key(|threat| threat.at.distance(from).0 as u32);
        nearest.truncate(FLED_FROM);
        nav.set_threats(nearest);
    }
    let waypoints = march.waypoints.clone();
    let unordered = march.circuit.as_ref().is_some_and(Vec::is_empty);
    (march.searching, march.stale, march.planned_at) = (true, false, field.now());
    let now = field.now();
    field.planner.request(march.side, Client::March(march.id), now, move || {
        search(&nav, from, &waypoints, &movers, unordered)
    });
}

/// The tail of a march that is under way, so that all of it stands along the new route. Otherwise the cell of
/// the member nearest to the middle, among those that the route must suit.
fn start(field: &Field, march: &March, mobility: Mobility) -> Option<Cell> {
    if march.phase == Phase::Marching && !march.stuck && !march.legs.is_empty() {
        let (nav, tail) = (field.knowledge[march.side].chart.nav(), march.rail.at(march.rear()).0);
        let beside = |member: &Member| {
            let at = field.units.body(member.unit).at;
            (at - tail).length() < 6.0 && nav.line_clear(at, tail, mobility)
        };
        if nav.passable(tail.cell(), mobility) && march.members.iter().any(beside) {
            return Some(tail.cell());
        }
    }
    let places = || {
        let active = march.members.iter().filter(|member| field.units.body(member.unit).is_active());
        let suited = active.filter(|member| field.stage().kind(member.unit).class == mobility.class);
        suited.map(|member| field.units.body(member.unit).at)
    };
    let middle = Point::mean(places())?;
    places().min_by(|a, b| a.distance(middle).0.total_cmp(&b.distance(middle).0)).map(Point::cell)
}

fn search(nav: &NavMap, from: Cell, waypoints: &[Waypoint], movers: &[Mover], patrol: bool) -> Plan {
    let mobility = Mobility::of_group(movers);
    let mut at = nav.start_for(from, mobility);
    let mut plan = Plan::default();
    let mut waypoints = waypoints.to_vec();
    if patrol {
        let points: Vec<Cell> =
            waypoints.iter().map(|w| goal(nav, at, w, mobility).unwrap_or(w.to)).collect();
        let order = nav
            .best_order(at, &points, at, waypoints[0].path, movers)
            .unwrap_or_else(|| (0..points.len()).collect());
        let home = way_home(at, &waypoints[0]);
        waypoints = order.iter().map(|place| waypoints[*place].clone()).chain([home]).collect();
        plan.order = Some(order);
    }
    for waypoint in &waypoints {
        let opened = (waypoint.task == Task::Breach).then(|| with_lane(nav, at, waypoint.to));
        let nav = opened.as_ref().unwrap_or(nav);
        let course = |to| nav.course(at, to, waypoint.path, mobility);
        let direct = (waypoint.task != Task::Demolish).then(|| course(waypoint.to)).flatten();
        let Some(points) = direct.or_else(|| course(goal(nav, at, waypoint, mobility)?)) else { break };
        at = points[points.len() - 1].cell();
        plan.legs.push(Leg {
            seconds: nav.seconds_along(&points, movers) / waypoint.task.pace(),
            points: points.into(),
        });
    }
    plan
}

/// A patrol's last leg, which goes in the manner of its `first`.
fn way_home(to: Cell, first: &Waypoint) -> Waypoint {
    let task = if first.task == Task::Demolish { Task::Move } else { first.task };
    Waypoint { to, task, wait: None, ..first.clone() }
}

/// The cell that a leg really makes for.
fn goal(nav: &NavMap, from: Cell, waypoint: &Waypoint, mobility: Mobility) -> Option<Cell> {
    let reached = |cell| nav.passable(cell, mobility) && nav.connected(from, cell, mobility);
    if waypoint.task == Task::Demolish {
        // Engineers work from the near bank.
        let bank = |cell: &Cell| nav.map().terrain(*cell) == Terrain::Road && reached(*cell);
        let detour = |cell: &Cell| cell.distance(waypoint.to).0 + 0.9 * cell.distance(from).0;
        return nav.map().around(waypoint.to, 10).filter(bank).min_by(|a, b| detour(a).total_cmp(&detour(b)));
    }
    nav.goal_for(from, waypoint.to, mobility)
}

/// The map as it would be with the obstacles between two cells cleared.
fn with_lane(nav: &NavMap, from: Cell, to: Cell) -> NavMap {
    let mut opened = nav.clone();
    let area = Area::between(from, to);
    let corner = |cell: Cell, by: f32| nav.map().clamp(cell.centre() + Point::new(by, by)).cell();
    for cell in Area::between(corner(area.from, -2.0), corner(area.to, 2.0)).cells() {
        for mark in OBSTACLES.into_iter().filter(|mark| nav.has_mark(cell, *mark)) {
            opened.set_mark(cell, mark, false);
        }
    }
    opened
}

fn take_delivery(field: &mut Field, march: &mut March, plan: Plan) {
    march.searching = false;
    if let Some(order) = plan.order {
        let home = plan.legs.first().map(|leg| way_home(leg.points[0].cell(), &march.waypoints[0]));
        let ordered: Vec<_> =
            order.iter().filter_map(|place| march.waypoints.get(*place)).cloned().chain(home).collect();
        if !ordered.is_empty() {
            (march.circuit, march.waypoints) = (Some(ordered.clone()), ordered);
        }
    }
    if let Some(beyond) = march.waypoints.get(plan.legs.len()) {
        field.log.report(march.side, Event::NoRoute { formation: march.formation, to: beyond.to });
        (march.cut_short, march.circuit) = (true, None);
        march.waypoints.truncate(plan.legs.len().max(1));
    }
    let before = (march.phase == Phase::Marching).then(|| march.view().seconds_left);
    (march.rail, march.leg_start, march.point, march.stuck) = (Rail::default(), 0.0, 0.0, false);
    march.legs.clear();
    for leg in plan.legs.into_iter().take(march.waypoints.len()) {
        march.rail.extend(&leg.points);
        march.legs.push((leg, march.rail.length()));
    }
    if march.legs.is_empty() {
        return;
    }
    march.stale = march.stale && {
        let (nav, mobility) = (field.knowledge[march.side].chart.nav(), mobility(field, march));
        march
            .rail
            .stretches(0.0, march.rail.length())
            .any(|(from, to, _)| !nav.line_clear(from, to, mobility))
    };
    if march.phase == Phase::Marching {
        shape::fall_in(field, march, 0.0);
    }
    if let Some(delay) =
        before.map(|before| (march.view().seconds_left - before) as i32).filter(|delay| delay.abs() >= 15)
    {
        let at = march.rail.at(march.point).0;
        field.log.report(march.side, Event::Rerouted { formation: march.formation, at, delay });
    }
}
