//! How a platoon gets to its post: the task, the route and the legs.

use model::plan::Duty;
use model::{Order, Recipient, Shape, Task, Tick, Wait, Waypoint};
use nav::PathMode;
use terrain::{Cell, Metres};

use super::post::Post;
use super::ways;
use super::ways::JudgedRoute;
use crate::estimate::force::{Arm, Platoon};
use crate::estimate::turn::{Turn, step};
use crate::ground::study::across_water;
use crate::ground::survey::KeyTerrain;

/// Infantry walks a shorter way than this, and mounts for a longer.
const WALK: Metres = Metres(350.0);
/// Nobody halts to fire during an assault, so only this last stretch is one.
const FINAL_RUSH: Metres = Metres(350.0);
const LONGEST_CHARGE: Metres = Metres(3500.0);
/// Within this of an enemy or an objective, a platoon moves ready to fight.
const IN_TOUCH: Metres = Metres(1200.0);
/// The most hazard through which a platoon goes just to better its position, and through which the rear follows.
const BOLDNESS: f32 = 6.0;
const REAR_BOLDNESS: f32 = 0.6;
/// The hazard of a cell that is not worth slowing for.
const NEGLIGIBLE: f32 = 0.007;
const BETWEEN_VIAS: Metres = Metres(900.0);
const MOST_VIAS: usize = 24;
/// A safe stretch that is shorter than this is not worth a leg of its own.
const WORTH_HURRYING: Metres = Metres(500.0);

/// None if the post is not worth the danger on the way to it.
pub fn waypoints(turn: &Turn, platoon: &Platoon, post: &Post) -> Option<Vec<Waypoint>> {
    let map = &turn.view.setting.map;
    let (here, goal) = (map.clamp(platoon.at).cell(), post.at.centre());
    if post.duty == Duty::Mine {
        let leg = |to: Cell, task| Waypoint::new(to, PathMode::Quickest, task);
        return Some(vec![
            leg(post.watching.cell(), Task::Move),
            leg(post.at, Task::LayMines),
            leg(here, Task::Move),
        ]);
    }
    if post.duty == Duty::Bridge {
        let way = ways::choose(turn, platoon, post.watching.cell(), PathMode::Quickest);
        return Some(vec![Waypoint::new(post.at, way.path, Task::LayBridge)]);
    }
    if !post.via.is_empty() {
        let path = if turn.doctrine.covered_routes { PathMode::Covered } else { PathMode::Quickest };
        let mut legs = Vec::from_iter(post.via.iter().map(|at| Waypoint::new(*at, path, Task::Advance)));
        legs.push(Waypoint {
            facing: Some(goal.bearing_to(post.watching)),
            ..Waypoint::new(post.at, path, task(turn, platoon, post))
        });
        legs[0].wait = post.start.filter(|start| *start > turn.view.tick).map(Wait::Until);
        return Some(legs);
    }
    // An assault keeps to its own lane, unless that would have it swim under fire or cross the map.
    let wet = across_water(map, platoon.at, goal);
    let charges = post.duty == Duty::Assault && !wet && platoon.at.distance(goal) < LONGEST_CHARGE;
    let path = if charges || post.duty == Duty::Breach { PathMode::Shortest } else { PathMode::Quickest };
    // A way round would bring it in after those with whom it is timed.
    let direct = post.duty == Duty::Breach || (charges && post.start.is_some());
    let way = if direct { JudgedRoute::untried(path) } else { ways::choose(turn, platoon, post.at, path) };
    let boldness = if post.duty == Duty::Follow { REAR_BOLDNESS } else { BOLDNESS };
    if way.hazard > boldness && !is_essential(turn, post) {
        return None;
    }

    let task = task(turn, platoon, post);
    // Even on a covered route it is ready to halt and fire: a column that drives on is shot to pieces.
    let on_the_way = if matches!(task, Task::Move | Task::Scout) { task } else { Task::Advance };
    let abreast = matches!(post.duty, Duty::Assault | Duty::Overwatch | Duty::SupportByFire | Duty::Defend);
    let path = way.path;
    let leg = |to: Cell, task: Task| Waypoint {
        shape: abreast.then_some(Shape::Line),
        ..Waypoint::new(to, path, task)
    };

    let mut legs = Vec::new();
    if post.duty == Duty::Withdraw && platoon.under_fire && platoon.arm == Arm::Tanks {
        let back = map.clamp(step(platoon.at, (goal - platoon.at).direction(), 120.0));
        legs.push(leg(back.cell(), Task::Reverse));
    }
    if platoon.dismounted && here.distance(post.at) > WALK && turn.view.tick > Tick(0) {
        legs.push(leg(here, Task::Mount));
    }
    if way.path == PathMode::Covered || post.duty == Duty::Assemble && !way.route.is_empty() {
        // The wings of a line would stick out of the dead ground, and a column would come out of it singly.
        let via = |to: Cell, task: Task| Waypoint { shape: Some(Shape::Wedge), ..leg(to, task) };
        let mut cells = way.route.iter().map(|point| point.cell()).collect::<Vec<_>>();
        cells.truncate(
            cells.iter().rposition(|cell| cell.distance(post.at) > FINAL_RUSH).map_or(0, |last| last + 1),
        );
        // Where nobody should see it, it makes up time.
        let safe =
            cells.iter().take_while(|cell| is_safe(turn, **cell)).last().filter(|_| on_the_way != Task::Move);
        let safe = safe.filter(|cell| here.distance(**cell) > WORTH_HURRYING);
        legs.extend(safe.map(|cell| via(*cell, Task::Move)));
        // A waypoint every so often keeps it to the way that was judged.
        let rest = &cells[cells.iter().position(|cell| Some(cell) == safe).map_or(0, |last| last + 1)..];
        let every = (BETWEEN_VIAS.cells() as usize).max(rest.len().div_ceil(MOST_VIAS));
        let vias =
            rest.rchunks(every).rev().filter(|stretch| 2 * stretch.len() > every || rest.len() < every);
        legs.extend(vias.filter_map(|stretch| stretch.last()).map(|cell| via(*cell, on_the_way)));
    } else if task == Task::Assault && platoon.at.distance(goal).0 > 1.5 * FINAL_RUSH.0 {
        legs.push(leg(step(goal, (platoon.at - goal).direction(), FINAL_RUSH.0).cell(), Task::Advance));
    }
    let watch = (task == Task::Defend).then(|| map.clamp(post.watching).cell());
    legs.push(Waypoint { facing: Some(goal.bearing_to(post.watching)), watch, ..leg(post.at, task) });
    if let Some(first) = legs.iter_mut().find(|leg| leg.task != Task::Mount) {
        first.wait = post.start.filter(|start| *start > turn.view.tick).map(Wait::Until);
    }
    Some(legs)
}

/// The order for a platoon's squads to go in without their carriers, if it has come up to ground that only they can enter.
pub fn on_foot_alone(turn: &Turn, platoon: &Platoon, post: &Post) -> Option<Order> {
    let (nav, mobility) = (&turn.view.nav, platoon.mover.mobility);
    let is_closed = || {
        let goal = nav.goal_for(nav.start_for(platoon.at.cell(), mobility), post.at, mobility);
        goal.is_none_or(|goal| platoon.dismounted && goal != post.at)
    };
    let is_due = post.duty == Duty::Assault
        && platoon.has_infantry
        && platoon.at.distance(post.at.centre()).0 < 2.0 * FINAL_RUSH.0;
    (is_due && is_closed()).then(|| {
        let squads = turn
            .view
            .units_of(platoon.id)
            .iter()
            .filter(|unit| unit.status.is_alive() && turn.view.setting.rules[unit.kind].on_foot());
        Order::Move {
            who: Recipient::Units(squads.map(|unit| unit.id).collect()),
            waypoints: vec![Waypoint::new(post.at, PathMode::Shortest, Task::Assault)],
        }
    })
}

fn is_safe(turn: &Turn, cell: Cell) -> bool {
    turn.hazard_at(cell.centre()) < NEGLIGIBLE
        && turn.intel.near(cell.centre(), IN_TOUCH).next().is_none()
        && turn.places.iter().all(|place| place.outside(cell.centre()) > IN_TOUCH)
}

fn task(turn: &Turn, platoon: &Platoon, post: &Post) -> Task {
    let undefended = || turn.intel.near(post.at.centre(), Metres(400.0)).next().is_none();
    match post.duty {
        Duty::Scout if turn.intel.near(post.at.centre(), Metres(3000.0)).next().is_some() => Task::Scout,
        Duty::Scout | Duty::Withdraw | Duty::Follow => Task::Move,
        Duty::Overwatch | Duty::SupportByFire | Duty::Defend => Task::Defend,
        Duty::Assault | Duty::Claim if turn.is_last_chance(platoon, post.at.centre()) && undefended() => {
            Task::Move
        }
        // Only men on foot find men in trenches, woods and streets.
        Duty::Assault if platoon.has_infantry => Task::Assault,
        Duty::Assault | Duty::Assemble | Duty::Reserve | Duty::Claim => Task::Advance,
        Duty::Breach => Task::Breach,
        Duty::Bridge => Task::LayBridge,
        Duty::Mine => Task::LayMines,
    }
}

/// Whether the plan fails unless the platoon gets there. Any other move only betters its position.
fn is_essential(turn: &Turn, post: &Post) -> bool {
    let wanted = |place: &KeyTerrain| {
        place.outside(post.at.centre()).0 <= 0.0 && turn.holder(place) != Some(turn.side)
    };
    matches!(post.duty, Duty::Assault | Duty::Breach | Duty::Claim | Duty::Withdraw)
        || turn.places.is_empty()
        || turn.places.iter().any(wanted)
}

/// The hazard on what is left of a platoon's march.
pub fn hazard_ahead(turn: &Turn, platoon: &Platoon) -> f32 {
    let Some(party) = turn.party(platoon) else { return 0.0 };
    let under_way =
        turn.view.marches.iter().filter(|march| march.formation == platoon.id && march.starts.is_none());
    let ahead = under_way.flat_map(|march| march.legs_ahead());
    ahead.map(|(route, _)| turn.hazard_of_route(&party, &route)).sum()
}
