//! The search for a chain of waypoints, on a snapshot of a side's map.

use model::{Area, Crossing, DangerPicture, Party, Task, Waypoint, bridgehead};
use nav::{Mobility, NavMap, PathMode};
use terrain::{Cell, Metres, Point};

use super::route_queue::{FoundRoute, Leg};
use crate::ground::OBSTACLES;

/// Legs that begin farther on than this are searched only as they come near, once there are two.
const HORIZON: Metres = Metres(12_000.0);

/// `danger` is wanted only for covered legs. `span` is that of the march's bridge layer, if it has one.
pub fn search(
    nav: &NavMap,
    danger: Option<&DangerPicture>,
    from: Cell,
    waypoints: &[Waypoint],
    party: &Party,
    span: u8,
    patrol: bool,
) -> FoundRoute {
    let (movers, mobility) = (&party.movers, Mobility::of_group(&party.movers));
    let chart = |nav: &NavMap, from: Cell, waypoint: &Waypoint, seconds: f32| match danger {
        Some(danger) if waypoint.path == PathMode::Covered => {
            danger.chart(nav, &party.doing(waypoint.task), [from, waypoint.to], seconds)
        }
        _ => nav.clone(),
    };
    let mut at = nav.start_for(from, mobility);
    let mut plan = FoundRoute::default();
    let mut waypoints = waypoints.to_vec();
    if patrol {
        let points: Vec<Cell> =
            waypoints.iter().map(|w| goal(nav, at, w, mobility).unwrap_or(w.to)).collect();
        let order = chart(nav, at, &waypoints[0], f32::INFINITY)
            .best_order(at, &points, at, waypoints[0].path, movers)
            .unwrap_or_else(|| (0..points.len()).collect());
        let home = way_home(at, &waypoints[0]);
        waypoints = order.iter().map(|place| waypoints[*place].clone()).chain([home]).collect();
        plan.order = Some(order);
    }
    // With the bridges that it is to lay on the way.
    let mut ground = nav.clone();
    let mut planned = Metres(0.0);
    for waypoint in &waypoints {
        if planned > HORIZON && plan.legs.len() >= 2 {
            plan.is_partial = true;
            break;
        }
        let crossing = (waypoint.task == Task::LayBridge)
            .then(|| Crossing::find(&ground, at, waypoint.to, span, mobility))
            .flatten();
        let path = if waypoint.task == Task::LayMines { PathMode::Shortest } else { waypoint.path };
        let waypoint = &Waypoint {
            to: crossing.as_ref().map_or(waypoint.to, |crossing| crossing.near_bank),
            path,
            ..waypoint.clone()
        };
        let opened = (waypoint.task == Task::Breach).then(|| with_lane(&ground, at, waypoint.to));
        let nav = &chart(
            opened.as_ref().unwrap_or(&ground),
            at,
            waypoint,
            plan.legs.iter().map(|leg| leg.seconds).sum(),
        );
        let course = |to| nav.course(at, to, waypoint.path, mobility);
        let direct = (waypoint.task != Task::Demolish).then(|| course(waypoint.to)).flatten();
        let Some(points) = direct.or_else(|| course(goal(nav, at, waypoint, mobility)?)) else { break };
        at = points[points.len() - 1].cell();
        planned.0 += points.windows(2).map(|ends| ends[0].distance(ends[1]).0).sum::<f32>();
        plan.legs.push(Leg {
            seconds: nav.seconds_along(&points, movers) / waypoint.task.pace(),
            points: points.into(),
        });
        crossing.inspect(|crossing| crossing.lay_on(&mut ground));
    }
    plan
}

/// A patrol's last leg, which goes in the manner of its `first`.
pub fn way_home(to: Cell, first: &Waypoint) -> Waypoint {
    let task = if matches!(
        first.task,
        Task::Demolish | Task::LayBridge | Task::LayMines | Task::Rearm | Task::PickUp
    ) {
        Task::Move
    } else {
        first.task
    };
    Waypoint { to, task, wait: None, ..first.clone() }
}

/// The cell that a leg really makes for.
fn goal(nav: &NavMap, from: Cell, waypoint: &Waypoint, mobility: Mobility) -> Option<Cell> {
    match waypoint.task {
        Task::Demolish => bridgehead(nav, from, waypoint.to, mobility),
        _ => nav.goal_for(from, waypoint.to, mobility),
    }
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
