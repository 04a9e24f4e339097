//! How a platoon gets to its post: the task, the route and the legs.

use super::danger::Danger;
use super::dispatch::Post;
use super::force::{Arm, Platoon};
use super::ground::{across_water, closeness};
use super::turn::{Turn, step};
use crate::ai::plan::Duty;
use crate::nav::{PathMode, Route};
use crate::scenario::{Shape, Task, Tick, Wait, Waypoint};
use crate::terrain::{Cell, Metres};

/// Infantry walks a shorter way than this, and mounts for a longer.
const WALK: Metres = Metres(350.0);
/// Nobody halts to fire during an assault, so only this last stretch is one.
const FINAL_RUSH: Metres = Metres(350.0);
/// Danger along the straight way that is worth looking for a way round.
const WORTH_AVOIDING: f32 = 0.15;
const LONGEST_CHARGE: Metres = Metres(1500.0);

pub fn waypoints(turn: &Turn, platoon: &Platoon, post: &Post) -> Vec<Waypoint> {
    let map = &turn.view.setting.map;
    let (here, goal) = (map.clamp(platoon.at).cell(), post.at.centre());
    let task = task(turn, platoon, post);
    let on_the_way = if matches!(task, Task::Move | Task::Scout) { task } else { Task::Advance };
    // An assault keeps to its own lane, unless that would have it swim under fire or cross the map.
    let wet = across_water(map, platoon.at, goal);
    let charges = post.duty == Duty::Assault && !wet && platoon.at.distance(goal) < LONGEST_CHARGE;
    let path = if charges || post.duty == Duty::Breach { PathMode::Shortest } else { PathMode::Quickest };
    let abreast = matches!(post.duty, Duty::Assault | Duty::Overwatch | Duty::SupportByFire | Duty::Defend);
    let leg = |to: Cell, task: Task| Waypoint {
        shape: abreast.then_some(Shape::Line),
        ..Waypoint::new(to, path, task)
    };

    let mut legs = Vec::new();
    if post.duty == Duty::Withdraw && platoon.under_fire && platoon.arm == Arm::Tanks {
        legs.push(leg(
            map.clamp(step(platoon.at, (goal - platoon.at).direction(), 120.0)).cell(),
            Task::Reverse,
        ));
    }
    if platoon.dismounted && here.distance(post.at) > WALK && turn.view.tick > Tick(0) {
        legs.push(leg(here, Task::Mount));
    }
    let covered = covered_way(turn, platoon, post, path);
    let last = covered.last().map_or(platoon.at, |cell| cell.centre());
    legs.extend(covered.into_iter().map(|via| leg(via, on_the_way)));
    if task == Task::Assault && last.distance(goal).0 > 1.5 * FINAL_RUSH.0 {
        legs.push(leg(step(goal, (last - goal).direction(), FINAL_RUSH.0).cell(), on_the_way));
    }
    legs.push(Waypoint { facing: Some(goal.bearing_to(post.watching)), ..leg(post.at, task) });
    if let Some(first) = legs.iter_mut().find(|leg| leg.task != Task::Mount) {
        first.wait = post.start.filter(|start| *start > turn.view.tick).map(Wait::Until);
    }
    legs
}

fn task(turn: &Turn, platoon: &Platoon, post: &Post) -> Task {
    // Woods and streets have to be cleared on foot; in the open, vehicles fight their way in.
    let on_foot = || platoon.has_infantry && closeness(&turn.view.setting.map, post.at, Metres(150.0)) > 0.2;
    match post.duty {
        Duty::Scout if turn.intel.near(post.at.centre(), Metres(3000.0)).next().is_some() => Task::Scout,
        Duty::Scout | Duty::Withdraw | Duty::Follow => Task::Move,
        Duty::Overwatch | Duty::SupportByFire | Duty::Defend => Task::Defend,
        Duty::Assault if on_foot() => Task::Assault,
        Duty::Assault | Duty::Assemble | Duty::Reserve | Duty::Claim => Task::Advance,
        Duty::Breach => Task::Breach,
    }
}

/// Points along a covered route, if one is clearly safer than the plain one. It is planned here and
/// not left to the platoon, since the commander remembers enemies that have faded from the map.
fn covered_way(turn: &Turn, platoon: &Platoon, post: &Post, plain: PathMode) -> Vec<Cell> {
    const MOST_POINTS: usize = 10;
    const LEAST_STRIDE: usize = 8;
    if !turn.doctrine.covered_routes
        || post.duty == Duty::Breach
        || platoon.at.distance(post.at.centre()) < WALK
    {
        return Vec::new();
    }
    let danger = Danger::around(turn, platoon.at.lerp(post.at.centre(), 0.5));
    // The way to a crossing may be nowhere near the straight one.
    let (from, to) = (platoon.at, post.at.centre());
    let unsure = !danger.is_none() && across_water(&turn.view.setting.map, from, to);
    if !unsure && danger.short_of(from, to) < WORTH_AVOIDING {
        return Vec::new();
    }
    let chart = danger.chart();
    let route = |mode: PathMode| {
        let open = |cell| chart.nearest_passable(cell, platoon.mover.mobility, 4);
        chart.route(open(platoon.at.cell())?, open(post.at)?, mode, &[platoon.mover])
    };
    // Seconds under fire, where slow going counts against the cover that causes it.
    let under_fire = |route: &Route| {
        let samples = route.cells.iter().step_by(4).map(|cell| danger.at(cell.centre()));
        samples.sum::<f32>() * route.seconds / route.cells.len() as f32
    };
    let Some((plain, covered)) = route(plain).zip(route(PathMode::Covered)) else { return Vec::new() };
    let in_time =
        covered.seconds < (turn.weights().detour_time * plain.seconds).min(0.7 * turn.seconds_left() as f32);
    if !in_time || under_fire(&covered) >= turn.weights().detour_danger * under_fire(&plain) {
        return Vec::new();
    }
    let stride = (covered.cells.len() / MOST_POINTS).max(LEAST_STRIDE);
    let way = covered.cells.into_iter().step_by(stride).skip(1);
    way.take_while(|cell| cell.distance(post.at) > FINAL_RUSH).collect()
}
