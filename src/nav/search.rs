//! The default search: A* with landmark bounds, on a bucket queue.
//!
//! It goes on until every cell of every cheapest path has its true cost, and only then picks one path by a
//! fixed rule. So the answer does not depend on how good the bounds were.

use terrain::Cell;

use super::cost_map::CostMap;
use super::queue::{Frontier, UNREACHED};
use super::steps::STEPS;

/// Buckets are 32 wide, a fifth of a step along a road.
const BUCKET_SHIFT: u32 = 5;

/// A grid path, both ends included.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub cells: Vec<Cell>,
    pub cost: u64,
}

/// The cheapest path. `visit` is told the index of each cell as it is expanded.
pub(super) fn cheapest(ground: &CostMap, from: Cell, to: Cell, visit: impl FnMut(usize)) -> Option<Path> {
    if !ground.may_join(from, to) {
        return None;
    }
    let path = search(ground, from, to, visit);
    if path.is_none() {
        // Obstacles may have cut the map. Learning how spares every later search like this one.
        ground.nav.connected(from, to, ground.mobility);
    }
    path
}

fn search(ground: &CostMap, from: Cell, to: Cell, visit: impl FnMut(usize)) -> Option<Path> {
    // The bounds know nothing of danger or obstacles, so a search does best to start among them and work its way out.
    // A side finds its obstacles near its own units.
    let map = ground.nav.map();
    let (from, to) = (map.index(from), map.index(to));
    let backwards = ground.danger(to) > ground.danger(from);
    let (source, target) = if backwards { (to, from) } else { (from, to) };
    let mut path = Frontier::lend(|frontier| {
        flood(frontier, ground, source, target, visit);
        trace(frontier, ground, source, target)
    })?;
    if !backwards {
        path.cells.reverse();
    }
    Some(path)
}

/// Runs the search with the best bounds that exist.
fn flood(frontier: &mut Frontier, ground: &CostMap, source: usize, target: usize, visit: impl FnMut(usize)) {
    let (landmarks, ends) = (&ground.costs.landmarks, (source, target));
    let (mut banks, width) = (landmarks.ready(), ground.costs.steps.width);
    let expanded = match (banks.next(), banks.next()) {
        (Some(a), Some(b)) => {
            flood_by(frontier, ground, ends, visit, landmarks.towards([a, b], target, width))
        }
        (Some(a), None) => flood_by(frontier, ground, ends, visit, landmarks.towards([a], target, width)),
        _ => flood_by(frontier, ground, ends, visit, |_| 0),
    };
    // A confined search is short, or else its work is in going round danger. Landmarks would spare it little.
    if !ground.is_confined() {
        landmarks.note_search(ground.costs, expanded);
    }
}

fn flood_by(
    frontier: &mut Frontier,
    ground: &CostMap,
    (source, target): (usize, usize),
    mut visit: impl FnMut(usize),
    by_landmarks: impl Fn(usize) -> u32,
) -> usize {
    let steps = &*ground.costs.steps;
    let width = steps.width as u32;
    let place = |cell: usize| ((cell as u32 % width) as i32, (cell as u32 / width) as i32);
    let (goal, [straight, diagonal]) = (place(target), ground.least());
    let bound = |cell: usize, (x, y): (i32, i32)| {
        let (across, down) = (x.abs_diff(goal.0), y.abs_diff(goal.1));
        by_landmarks(cell).max(across.max(down) * straight + across.min(down) * (diagonal - straight))
    };
    frontier.restart(steps, BUCKET_SHIFT, source, bound(source, place(source)));
    let mut expanded = 0;
    while let Some((cell, cost)) = frontier.pop(frontier.cost(target)) {
        let (x, y) = place(cell);
        if !ground.has_room_for(Cell::new(x as u16, y as u16)) {
            continue;
        }
        expanded += 1;
        visit(cell);
        let beyond = |neighbour, step: usize| bound(neighbour, (x + STEPS[step].0, y + STEPS[step].1));
        frontier.expand(ground.costs, (cell, cost), ground.edges(cell), beyond);
    }
    expanded
}

/// Walks from the target to the source. Among equally cheap steps it keeps nearest to the straight line.
fn trace(frontier: &Frontier, ground: &CostMap, source: usize, target: usize) -> Option<Path> {
    let cost = Some(frontier.cost(target)).filter(|cost| *cost != UNREACHED)?;
    let map = ground.nav.map();
    let (first, last) = (map.cell(target), map.cell(source));
    let from_first =
        |cell: Cell| (i32::from(cell.x) - i32::from(first.x), i32::from(cell.y) - i32::from(first.y));
    let line = from_first(last);
    let astray = |cell: &Cell| (from_first(*cell).0 * line.1 - from_first(*cell).1 * line.0).abs();
    let mut cells = vec![first];
    let mut at = target;
    while at != source {
        let leads_back =
            |(next, step): &(usize, u32)| frontier.cost(*next).checked_add(*step) == Some(frontier.cost(at));
        let back = ground.successors(at).filter(leads_back).map(|(next, _)| map.cell(next));
        let next = back.filter(|cell| ground.has_room_for(*cell)).min_by_key(astray)?;
        cells.push(next);
        at = map.index(next);
    }
    Some(Path { cells, cost: cost.into() })
}
