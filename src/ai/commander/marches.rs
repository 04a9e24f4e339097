//! How a platoon gets to its post: the task, the route and the legs.

use super::danger::Danger;
use super::dispatch::Post;
use super::force::{Arm, Platoon};
use super::ground::{across_water, closeness};
use super::survey::Place;
use super::turn::{Turn, step};
use crate::ai::plan::Duty;
use crate::nav::PathMode;
use crate::scenario::{Shape, Task, Tick, Wait, Waypoint};
use crate::terrain::{Cell, Metres};

/// Infantry walks a shorter way than this, and mounts for a longer.
const WALK: Metres = Metres(350.0);
/// Nobody halts to fire during an assault, so only this last stretch is one.
const FINAL_RUSH: Metres = Metres(350.0);
const LONGEST_CHARGE: Metres = Metres(1500.0);

/// None if the post is not worth the danger on the way to it.
pub fn waypoints(turn: &Turn, platoon: &Platoon, post: &Post) -> Option<Vec<Waypoint>> {
    let map = &turn.view.setting.map;
    let (here, goal) = (map.clamp(platoon.at).cell(), post.at.centre());
    // An assault keeps to its own lane, unless that would have it swim under fire or cross the map.
    let wet = across_water(map, platoon.at, goal);
    let charges = post.duty == Duty::Assault && !wet && platoon.at.distance(goal) < LONGEST_CHARGE;
    let path = if charges || post.duty == Duty::Breach { PathMode::Shortest } else { PathMode::Quickest };
    let way = choose_way(turn, platoon, post, path).unwrap_or_default();
    if way.danger > turn.weights().boldness && !is_essential(turn, post) {
        return None;
    }
    let task = task(turn, platoon, post);
    let on_the_way = match task {
        Task::Move | Task::Scout => task,
        _ if !way.vias.is_empty() && way.danger < turn.weights().worth_avoiding => Task::Move,
        _ if way.danger > turn.weights().bounding && has_time_to_bound(turn, platoon, post) => Task::Bound,
        _ => Task::Advance,
    };
    let task = if (task, on_the_way) == (Task::Advance, Task::Bound) { Task::Bound } else { task };
    // Between the points of a covered route, a quicker way would leave the cover.
    let path = if way.vias.is_empty() { path } else { PathMode::Shortest };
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
    let last = way.vias.last().map_or(platoon.at, |cell| cell.centre());
    // Dead ground is narrow, and the wings of a line would stick out of it.
    legs.extend(
        way.vias.into_iter().map(|via| Waypoint { shape: Some(Shape::Column), ..leg(via, on_the_way) }),
    );
    if task == Task::Assault && last.distance(goal).0 > 1.5 * FINAL_RUSH.0 {
        legs.push(leg(step(goal, (last - goal).direction(), FINAL_RUSH.0).cell(), Task::Advance));
    }
    legs.push(Waypoint { facing: Some(goal.bearing_to(post.watching)), ..leg(post.at, task) });
    if let Some(first) = legs.iter_mut().find(|leg| leg.task != Task::Mount) {
        first.wait = post.start.filter(|start| *start > turn.view.tick).map(Wait::Until);
    }
    Some(legs)
}

fn has_time_to_bound(turn: &Turn, platoon: &Platoon, post: &Post) -> bool {
    platoon.seconds_to(post.at.centre()) / Task::Bound.pace() < turn.seconds_left() as f32
}

fn task(turn: &Turn, platoon: &Platoon, post: &Post) -> Task {
    // Woods and streets have to be cleared on foot; in the open, vehicles fight their way in.
    let on_foot = || platoon.has_infantry && closeness(&turn.view.setting.map, post.at, Metres(150.0)) > 0.2;
    let undefended = || turn.intel.near(post.at.centre(), Metres(400.0)).next().is_none();
    match post.duty {
        Duty::Scout if turn.intel.near(post.at.centre(), Metres(3000.0)).next().is_some() => Task::Scout,
        Duty::Scout | Duty::Withdraw | Duty::Follow => Task::Move,
        Duty::Overwatch | Duty::SupportByFire | Duty::Defend => Task::Defend,
        Duty::Assault | Duty::Claim if turn.is_last_chance(platoon, post.at.centre()) && undefended() => {
            Task::Move
        }
        Duty::Assault if on_foot() => Task::Assault,
        Duty::Assault | Duty::Assemble | Duty::Reserve | Duty::Claim => Task::Advance,
        Duty::Breach => Task::Breach,
    }
}

/// The way that a platoon is to take.
#[derive(Default)]
struct Way {
    /// Points along a covered route; none where the plain one will do.
    vias: Vec<Cell>,
    /// In kilometres under the guns of one platoon.
    danger: f32,
}

/// A covered route is taken if it is clearly safer than the plain one. It is planned here and not left
/// to the platoon, since the commander remembers enemies that have faded from the map.
fn choose_way(turn: &Turn, platoon: &Platoon, post: &Post, plain: PathMode) -> Option<Way> {
    const MOST_POINTS: usize = 16;
    const LEAST_STRIDE: usize = 5;
    let danger = Danger::around(turn, platoon.at.lerp(post.at.centre(), 0.5));
    if danger.is_none() || post.duty == Duty::Breach || platoon.at.distance(post.at.centre()) < WALK {
        return None;
    }
    let (nav, mobility) = (&turn.view.nav, platoon.mover.mobility);
    let from = nav.start_for(platoon.at.cell(), mobility);
    let to = nav.nearest_passable(post.at, mobility, 4)?;
    let plain = nav.course(from, to, plain, mobility)?;
    let direct = Way { vias: Vec::new(), danger: danger.on_route(&plain) };
    if !turn.doctrine.covered_routes || direct.danger < turn.weights().worth_avoiding {
        return Some(direct);
    }
    let slowest = turn.weights().detour_time * nav.seconds_along(&plain, &[platoon.mover]);
    let covered = danger.chart().route(from, to, PathMode::Covered, &[platoon.mover]);
    let in_time = covered.filter(|route| route.seconds < slowest.min(0.7 * turn.seconds_left() as f32));
    let detour = in_time.map(|route| {
        let stride = (route.cells.len() / MOST_POINTS).max(LEAST_STRIDE);
        let vias = route.cells.iter().copied().step_by(stride).skip(1);
        let last_stretch = if post.duty == Duty::Assault { FINAL_RUSH } else { Metres(100.0) };
        Way {
            vias: vias.take_while(|cell| cell.distance(post.at) > last_stretch).collect(),
            danger: danger.on_route(&route.points),
        }
    });
    detour.filter(|detour| detour.danger < turn.weights().detour_danger * direct.danger).or(Some(direct))
}

/// Whether the plan fails unless the platoon gets there. Any other move only betters its position.
fn is_essential(turn: &Turn, post: &Post) -> bool {
    let wanted =
        |place: &Place| place.outside(post.at.centre()).0 <= 0.0 && turn.holder(place) != Some(turn.side);
    matches!(post.duty, Duty::Assault | Duty::Breach | Duty::Claim | Duty::Withdraw)
        || turn.places.is_empty()
        || turn.places.iter().any(wanted)
}
