//! The default search: A* with landmark bounds, on a bucket queue.
//!
//! It goes on until every cell of every cheapest path has its true cost, and only then picks one path by a
//! fixed rule. So the answer does not depend on how good the bounds were.

use terrain::Cell;

use super::both_ends;
use super::cost_map::CostMap;
use super::queue::{Frontier, UNREACHED};
use super::steps::STEPS;

/// Buckets are 32 wide, a fifth of a step along a road.
pub(super) const BUCKET_SHIFT: u32 = 5;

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
    // The bounds know nothing of obstacles, so a search does best to start among them and work its way out. A side
    // finds its obstacles near its own units.
    let map = ground.nav.map();
    let (from, to) = (map.index(from), map.index(to));
    let mut path = Frontier::lend(|frontier| {
        flood(frontier, ground, [from, to], visit);
        trace(frontier, ground, from, to)
    })?;
    path.cells.reverse();
    Some(path)
}

/// Runs the search with the best bounds that exist.
fn flood(frontier: &mut Frontier, ground: &CostMap, ends: [usize; 2], visit: impl FnMut(usize)) {
    let landmarks = &ground.costs.landmarks;
    let (mut banks, width) = (landmarks.ready(), ground.costs.steps.width);
    let expanded = match (banks.next(), banks.next()) {
        (Some(a), Some(b)) => {
            flood_by(frontier, ground, ends, visit, |end| landmarks.towards([a, b], end, width))
        }
        (Some(a), None) => flood_by(frontier, ground, ends, visit, |end| landmarks.towards([a], end, width)),
        _ => flood_by(frontier, ground, ends, visit, |_| |_| 0),
    };
    // A confined search is short, and landmarks would spare it little.
    if !ground.is_confined() {
        landmarks.note_search(ground.costs, expanded);
    }
}

/// A cell's column and row.
pub(super) type Place = (i32, i32);

#[inline(always)]
pub(super) fn place(cell: usize, width: usize) -> Place {
    ((cell as u32 % width as u32) as i32, (cell as u32 / width as u32) as i32)
}

fn flood_by<L: Fn(usize) -> u32>(
    frontier: &mut Frontier,
    ground: &CostMap,
    [source, target]: [usize; 2],
    mut visit: impl FnMut(usize),
    landmarks_towards: impl Fn(usize) -> L,
) -> usize {
    let (steps, [straight, diagonal]) = (&*ground.costs.steps, ground.least());
    let bound_to = |end: usize| {
        let (goal, by_landmarks) = (place(end, steps.width), landmarks_towards(end));
        move |cell: usize, (x, y): Place| {
            let (across, down) = (x.abs_diff(goal.0), y.abs_diff(goal.1));
            by_landmarks(cell).max(across.max(down) * straight + across.min(down) * (diagonal - straight))
        }
    };
    if ground.minds_danger() {
        return both_ends::flood(frontier, ground, [source, target], [source, target].map(bound_to), visit);
    }
    let bound = bound_to(target);
    frontier.restart(steps, BUCKET_SHIFT, source, bound(source, place(source, steps.width)));
    let mut expanded = 0;
    while let Some((cell, cost)) = frontier.pop(frontier.cost(target)) {
        let (x, y) = place(cell, steps.width);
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
